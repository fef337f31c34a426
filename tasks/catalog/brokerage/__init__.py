"""The terminal's templates."""
