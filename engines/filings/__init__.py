"""What companies file and what is said of them, and the analyst's desk that reads it."""
