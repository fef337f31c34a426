"""A job's working hours: what work costs in time, and what arrives meanwhile."""
