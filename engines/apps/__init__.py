"""The apps' engines: their registry, the built-in ones, and those that packages install."""
