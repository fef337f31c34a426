"""The filings viewer's values."""

from .values import customer_share, earnings_per_share, head_count

__all__ = ["customer_share", "earnings_per_share", "head_count"]
