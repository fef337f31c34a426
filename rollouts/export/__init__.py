"""Trajectories as training data, or as animations."""
