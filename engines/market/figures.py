"""A period's figures: quarters summed into years, shares restated for splits, and ratios."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

from .fundamentals import Quarter
from .lines import BALANCES

Figures = Mapping[str, Decimal | None]
"""By line. A line that the company does not have is absent; one that is not meaningful is None."""


@dataclass(frozen=True)
class Period:
    id: str
    """`FY2024`, or `FY2024Q3`."""
    end: date
    reported: date
    figures: Figures


def rounded(value: Decimal | float, places: int) -> Decimal:
    return Decimal(value).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP) + 0


def statements(quarters: Sequence[Quarter], factor: int) -> dict[str, Decimal | None]:
    """One quarter's lines, or a year's. `factor` is the company's splits to date."""
    last = quarters[-1]
    cents = {
        line: last.cents[line] if line in BALANCES else sum(q.cents[line] for q in quarters)
        for line in last.cents
    }
    if "deposits" not in cents:
        cents["free_cash_flow"] = cents["operating_cash_flow"] + cents["capex"]
    shares = sum(q.shares * factor // q.factor for q in quarters) // len(quarters)
    paid = sum(Decimal(q.dividend * q.factor) / (q.split * factor) for q in quarters)
    figures: dict[str, Decimal | None] = {k: Decimal(v).scaleb(-2) for k, v in cents.items()}
    return figures | {
        "shares": Decimal(shares),
        "eps": rounded(Decimal(cents["net_income"]) / shares / 100, 2),
        "dividends_per_share": rounded(Decimal(paid) / 100, 2),
    }


def ratios(year: Figures, before: Figures | None, price: Decimal) -> dict[str, Decimal | None]:
    """A ratio over zero or over a negative figure, such as a P/E on a loss, is not meaningful."""
    f = {line: value for line, value in year.items() if value is not None}

    def times(top: Decimal, bottom: Decimal) -> Decimal | None:
        return rounded(top / bottom, 2) if bottom > 0 else None

    def percent(top: Decimal, bottom: Decimal) -> Decimal | None:
        return times(top * 100, bottom)

    revenue, income, value = f["revenue"], f["net_income"], price * f["shares"]
    debt = f["long_term_debt"] + f.get("short_term_debt", 0)
    earlier = before["revenue"] if before else None
    shared = {
        "revenue_growth": percent(revenue - earlier, earlier) if earlier else None,
        "net_margin": percent(income, revenue),
        "roe": percent(income, f["equity"]),
        "roa": percent(income, f["total_assets"]),
        "debt_to_equity": times(debt, f["equity"]),
        "payout": percent(-f["dividends_paid"], income),
        "pe": times(price, f["eps"]),
        "pb": times(value, f["equity"]),
    }
    if "deposits" in f:
        return shared | {
            "net_interest_margin": percent(f["net_interest_income"], f["loans"] + f["securities"]),
            "efficiency": percent(f["selling"] + f["depreciation"], revenue),
        }
    return shared | {
        "gross_margin": percent(f["gross_profit"], revenue),
        "operating_margin": percent(f["operating_income"], revenue),
        "fcf_margin": percent(f["free_cash_flow"], revenue),
        "current_ratio": times(f["current_assets"], f["current_liabilities"]),
        "interest_cover": times(f["operating_income"], f["interest_expense"]),
        "ev_ebitda": times(value + debt - f["cash"], f["operating_income"] + f["depreciation"]),
    }
