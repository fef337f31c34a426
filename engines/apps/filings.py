"""The filings viewer's engine. Highlighting counts as reading, and is not graded."""

from typing import Any

from ..filings.records import Point
from ..history.tables import Change, Table
from ..requests import requests_in
from ..world import World
from .registry import register_engine


class _Memos(Table):
    def shown(self, world: World, value: Any) -> str:
        match value:
            case [Point(), *others]:
                return f"{len(others) + 1} points"
            case _:
                return super().shown(world, value)

    def terms(self, world: World, change: Change) -> list[str]:
        return []


ENGINE = register_engine(
    "filings",
    requests=requests_in("filings"),
    tables=[_Memos("memo", lambda world: world.desk.memos)],
)
