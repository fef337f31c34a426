"""The filings viewer's values."""

from .values import (
    customer_share,
    earnings_per_share,
    head_count,
    losing_supplier,
    past_due,
    possible_loss,
)

__all__ = [
    "customer_share", "earnings_per_share", "head_count", "losing_supplier", "past_due",
    "possible_loss",
]  # fmt: skip
