"""The market simulator: a universe of companies, their statements and prices, bonds and options."""
