"""The brokerage terminal's engine."""

from dataclasses import replace
from datetime import date
from typing import Any

from ..brokerage.investor import give_portfolio
from ..brokerage.sessions import begin_day, end_day
from ..history.tables import Change, Table
from ..money import ZERO
from ..requests import requests_in
from ..world import World
from .registry import register_engine


class _Records(Table):
    def noun(self, world: World, id: str, record: Any) -> str:
        if self.name == "alert":
            return f"the alert for {record.symbol} at or {record.test} {record.price}"
        if self.name == "order":
            return f"the order to {record.terms}"
        return super().noun(world, id, record)

    def terms(self, world: World, change: Change) -> list[str]:
        is_new_list = self.name == "watchlist" and change.before is None
        return [*change.after.symbols] if is_new_list else []


class _Orders(_Records):
    def is_incidental(self, before: Any, after: Any) -> bool:
        return before is None and not (after.live or after.filled)

    def is_gone(self, before: Any, after: Any) -> bool:
        return after is None or (before.live and not after.live and after.filled == before.filled)

    def contents(self, record: Any) -> Any:
        """Of a live order, just what is left to fill counts."""
        if not record.live:
            return replace(record, id="")
        unfilled = {"quantity": record.remaining, "filled": 0, "value": ZERO, "status": "working"}
        return replace(record, id="", placed=date.min, **unfilled)


ENGINE = register_engine(
    "brokerage",
    requests=requests_in("brokerage", "market"),
    generate=lambda world, _: give_portfolio(world),
    begin_day=begin_day,
    end_day=end_day,
    tables=[
        _Orders("order", lambda world: world.brokerage.orders),
        _Records("watchlist", lambda world: world.brokerage.watchlists),
        _Records("alert", lambda world: world.brokerage.alerts),
    ],
)
