"""The budgeting app's templates."""
