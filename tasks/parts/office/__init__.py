"""The parts of the office's templates: checks on mail, goals, set-ups, traps and runs of clicks."""
