"""Ready-made values, goals and set-ups, by app."""
