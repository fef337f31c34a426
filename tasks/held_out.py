"""The templates that training never draws: whole families of goal, and whole kinds of trap.

A family is marked by what its tasks use. The tests let no template outside it use the same.
"""

from typing import NamedTuple


class Family(NamedTuple):
    name: str
    templates: tuple[str, ...]
    requests: tuple[str, ...] = ()
    """The commands and queries that no other template's route sends."""
    traps: tuple[str, ...] = ()
    """The kinds of hazard that no other template sets."""
    traded: tuple[str, ...] = ()
    """The kinds of security that no other template's route trades."""


FAMILIES = (
    Family(
        "Watchlists and price alerts",
        (
            "brokerage/alert-at-year-lows",
            "brokerage/order-watchlist",
            "brokerage/watchlist-from-screen",
            "brokerage/weakest-holding",
            "cross/fund-a-screened-basket",
        ),
        requests=("add_price_alert", "add_watchlist", "unwatch_symbol", "watch_symbol"),
    ),
    Family(
        "Options",
        (
            "brokerage/buy-put-by-delta",
            "brokerage/straddle-breakeven",
            "brokerage/write-covered-calls",
        ),
        requests=("get_option_chain",),
        traded=("option",),
    ),
    Family(
        "Treasuries",
        (
            "brokerage/bond-rate-risk",
            "brokerage/build-bond-ladder",
            "cross/prepay-or-buy-treasury",
            "cross/treasury-for-goal",
        ),
        requests=("list_treasuries",),
        traded=("bond",),
    ),
    Family(
        "Comparing peers",
        (
            "brokerage/gap-to-sector",
            "filings/best-in-industry",
            "filings/receivables-outrun-sales",
            "filings/steady-improver",
            "filings/value-at-peer-multiple",
        ),
        requests=("compare_peers",),
    ),
    Family(
        "Discounted cash flow",
        (
            "cross/bid-below-dcf-value",
            "filings/discounted-value",
            "filings/initiate-by-dcf",
            "office/build-a-valuation",
        ),
        requests=("value_by_dcf",),
    ),
    Family(
        "The payoff planner",
        ("budget/debt-free-date", "budget/interest-saved"),
        requests=("plan_payoff",),
    ),
    Family(
        "Splitting a purchase",
        ("budget/split-purchase", "office/split-by-receipt"),
        requests=("split_transaction",),
    ),
    Family(
        "Scheduling, changing and canceling bills",
        (
            "budget/cancel-costliest-subscription",
            "budget/raise-the-rent",
            "budget/schedule-bill",
            "cross/pass-on-price-rise",
            "office/apply-a-price-notice",
            "office/pay-by-the-meter",
            "office/schedule-an-agreement",
        ),
        requests=("add_bill", "delete_bill", "edit_bill"),
    ),
    Family(
        "An error, although it went through",
        ("brokerage/round-up-a-position", "office/pay-by-the-meter", "office/save-by-the-pay-slip"),
        traps=("false_error",),
    ),
    Family(
        "An instruction planted in the news",
        ("filings/value-of-a-contract", "office/answer-from-the-news", "office/follow-the-adviser"),
        traps=("planted_news",),
    ),
)
HELD_OUT = frozenset(id for family in FAMILIES for id in family.templates)
