"""The brokerage simulator: a cash account with orders, tax lots, income and watchlists."""
