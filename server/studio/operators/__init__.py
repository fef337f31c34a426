"""The people who record: who they are, what they have been shown, their practice and counts."""
