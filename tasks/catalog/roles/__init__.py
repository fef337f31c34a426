"""Two roles in one world: a maker prepares payments, and a checker decides them."""
