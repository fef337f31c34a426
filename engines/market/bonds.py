"""Treasury notes and bonds: semiannual coupons, actual/actual, and prices for 100 of face value."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from ..dates import Month
from ..rng import Rng

FACE = 1000


class BondValue(NamedTuple):
    clean: float
    accrued: float
    macaulay: float
    modified: float
    convexity: float


def value_bond(coupon: float, rate: float, coupons: int, elapsed: float = 0) -> BondValue:
    """Values a bond with `coupons` left and `elapsed` of this period gone. Rates are fractions."""
    growth = 1 + rate / 2
    flows = [
        (number - elapsed, 50 * coupon + 100 * (number == coupons))
        for number in range(1, coupons + 1)
    ]
    present = [(periods, flow / growth**periods) for periods, flow in flows]
    dirty, accrued = sum(value for _, value in present), 50 * coupon * elapsed
    macaulay = sum(periods * value for periods, value in present) / dirty / 2
    curved = sum(periods * (periods + 1) * value for periods, value in present)
    return BondValue(
        dirty - accrued, accrued, macaulay, macaulay / growth, curved / dirty / 4 / growth**2
    )


def yield_of(clean: float, coupon: float, coupons: int, elapsed: float = 0) -> float:
    """Returns the yield to maturity at a clean price, by Newton's method."""
    rate = coupon
    for _ in range(8):
        value = value_bond(coupon, rate, coupons, elapsed)
        rate += (value.clean - clean) / (value.modified * (value.clean + value.accrued))
    return rate


@dataclass(frozen=True)
class Treasury:
    coupon: Decimal
    """The annual rate, in percent."""
    maturity: date

    @property
    def symbol(self) -> str:
        return f"UST{self.maturity:%y%m}"

    @property
    def name(self) -> str:
        return f"Treasury {self.coupon:.3f}% {Month.of(self.maturity).short}"

    def pays_on(self, day: date) -> bool:
        months = Month.of(self.maturity).ordinal - Month.of(day).ordinal
        return day.day == self.maturity.day and months >= 0 and months % 6 == 0

    def schedule(self, settles: date) -> tuple[int, float]:
        """The coupons left after `settles`, and how much of the current period has passed."""
        month = Month.of(self.maturity)
        coupons = max((month.ordinal - Month.of(settles).ordinal) // 6, 1)  # At least so many.
        while (last := month.plus(-6 * coupons).day(self.maturity.day)) > settles:
            coupons += 1
        following = month.plus(-6 * (coupons - 1)).day(self.maturity.day)
        return coupons, (settles - last).days / (following - last).days


@lru_cache(maxsize=8)
def treasuries(universe: int) -> dict[str, Treasury]:
    rng = Rng("treasuries", universe)
    maturities = [date(year, month, 15) for year in range(2026, 2037) for month in (5, 11)]
    maturities += [date(year, 2, 15) for year in (2041, 2046, 2055)]
    issues = [Treasury(Decimal(rng.integer(12, 42)) / 8, maturity) for maturity in maturities]
    return {issue.symbol: issue for issue in issues}
