"""The simulation of a household's life: its past and each day."""
