"""The office's engine. What is sent is graded, and so are the workbooks that were on file."""

from typing import Any

from ..history.tables import Change, Table
from ..office.generate import begin_day, generate
from ..office.records import Office
from ..office.sheets.filed import FILED
from ..requests import requests_in
from ..world import World
from .registry import register_engine


class _Sent(Table):
    def change(self, start: World, end: World, id: str, before: Any, after: Any) -> Change:
        names = [end.state(Office).documents[file].name for file in after.attachments]
        files = f", with {' and '.join(names)}" if names else ""
        text = f"Mailed {after.subject!r} to {', '.join([*after.to, *after.cc])}{files}"
        return Change(self.name, id, before, after, frozenset(), text)

    def terms(self, world: World, change: Change) -> list[str]:
        return []


ENGINE = register_engine(
    "office",
    state=Office,
    requests=requests_in("office"),
    generate=generate,
    begin_day=begin_day,
    ungraded=("address", "contacts", "received", "read", "scripts", "documents"),
    tables=[_Sent("office.sent", lambda world: world.state(Office).sent), FILED],
)
