"""The household simulator: budget, accounts, bills, debts and goals, and the passing of time."""
