"""One migration for each change to the schema."""
