"""The audit of a solution on screen: that it passes, and what it says on the way."""
