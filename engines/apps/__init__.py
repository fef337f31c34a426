"""The apps' engines: their registry, the built-in three, and those that packages install."""
