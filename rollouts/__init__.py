"""Jobs over many episodes: running an agent on tasks and seeds, and replaying what was recorded.
They are reached through the command line."""
