"""The terminal's values, goals and set-ups."""

from .goals import alert_below, buy, cancel, deposit, sell, withdraw
from .history import hold, hold_among
from .setups import drop_orders, held_stock, leave_cash, untouched_stock
from .values import account, positions, price

__all__ = [
    "account", "alert_below", "buy", "cancel", "deposit", "drop_orders", "held_stock", "hold",
    "hold_among", "leave_cash", "positions", "price", "sell", "untouched_stock", "withdraw",
]  # fmt: skip
