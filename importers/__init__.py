"""Outside data as worlds.
`statements` reads a bank's export, and `household` builds a world around it."""
