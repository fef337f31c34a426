"""The parts of the office's templates: checks on mail, set-ups and runs of clicks."""
