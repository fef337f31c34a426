"""The jobs: each is a stretch of one person's work, at any level."""
