"""Dialogues, requests that should be declined, and hazards, in every app."""
