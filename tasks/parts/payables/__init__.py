"""The checks on payment requests, and the ways in which one goes wrong."""
