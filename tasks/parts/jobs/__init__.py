"""The planners of the jobs' reference policies. They know nothing of a world."""
