"""The choices that a task asks for, and how policies that read no evidence fare on each."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from itertools import combinations
from math import comb
from typing import NamedTuple, cast

from pydantic import JsonValue

from ...engines import ListFilings, Month, Refusal
from ...engines.dates import written
from ...engines.requests import Command
from ...tasks import AllOf, OneOf
from .offline import OfflineTask
from .trials import listings

Row = Mapping[str, JsonValue]
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_LISTS = "list_", "get_budget", "get_portfolio", "get_monthly_totals"
_KINDS = {"autopay", "duration", "form", "frequency", "kind", "side", "status", "term", "type"}
_AMOUNTS = {"amount", "balance", "limit", "owed", "quantity", "target", "value"}
"""The sizes of a record, which rank without their sign. Any other figure ranks with it."""
ANSWER = "the answer"


class Choice(NamedTuple):
    """A pick among the rows of one list, on one seed."""

    what: str
    tool: str
    case: str
    """What tells it from other seeds' choices. Those of one universe can ask the very same."""
    chance: float
    fixed: Sequence[str]
    """The fixed picks, by name or by rank, that are right. Any other is wrong."""
    kinds: Mapping[str, float] = {}
    """How likely each pick by kind is to be right. Without such a row, it is `chance`."""


def choices(offline: OfflineTask) -> Iterator[Choice]:
    """Yields each pick of the route's, among the rows of each list that the brief leaves open."""
    said, picks, world = words_of(offline), _picks(offline), offline.world
    for tool, listed in _lists(offline) if picks else ():
        for what, wanted in picks.items():
            right = [row for row in listed if _names(row) & wanted]
            if not wanted <= {name for row in right for name in _names(row)}:
                continue
            named = what != ANSWER and all(_is_named(row, listed, said) for row in right)
            rows = right if named else _left_open(listed, right, said)
            shared = what == ANSWER and world.brokerage.lots
            origin = world.brokerage.universe if shared else world.seed
            case = f"{origin} {[_id(row) for row in rows]} {sorted(wanted)}"
            chance, spared = 1 / comb(len(rows), len(right)), offline.task.chosen_by
            kinds = dict(_by_kind(rows, right, spared)) if chance < 1 else {}
            fixed = list(_fixed(rows, right, spared)) if chance < 1 else []
            yield Choice(what, tool, case, chance, fixed, kinds)


def words_of(offline: OfflineTask) -> str:
    """Returns all that the user can say, spelled as the tools spell it."""
    task, world = offline.task, offline.world
    told = [task.reply, *task.follow_ups, *(one.text for one in task.interruptions)]
    text = " ".join([task.brief, *task.phrasings, *told])
    named = world.market.listings if world.brokerage.lots else ()
    text += "".join(f" {one.symbol}" for one in named if one.name in text)
    return _plain(re.sub(r"(?i)fiscal (?=\d)", "fy", text))


def is_said(value: JsonValue, said: str) -> bool:
    if not isinstance(value, str) or not value:
        return False
    return _plain(written(date.fromisoformat(value)) if _DAY.fullmatch(value) else value) in said


def _plain(text: str) -> str:
    words = re.findall(r"\w+(?:\.\d+)?", re.sub(r"'s\b|[',]", "", text.casefold()))
    return f" {' '.join(words)} "


def _picks(offline: OfflineTask) -> dict[str, set[str]]:
    """Returns what each argument of the route names, and what the answer does."""
    picks = defaultdict[str, set[str]](set)
    for call in (move.call() for move in offline.route if isinstance(move, Command)):
        for field, value in call.arguments.items():
            values = cast("list[object]", value if isinstance(value, list) else [value])
            picks[f"{call.name}'s {field}"] |= {one for one in values if isinstance(one, str)}
    for wanted in (value for check in offline.task.expect for value in check.wants().values()):
        if isinstance(wanted, AllOf | OneOf | Month):
            picks[ANSWER] = set(wanted.right) if isinstance(wanted, AllOf) else {str(wanted)}
    return {what: names for what, names in picks.items() if names}


def _lists(offline: OfflineTask) -> Iterator[tuple[str, list[Row]]]:
    """Yields the lists of records that tools give unprompted, and the route's lists of filings."""
    filings = [move for move in offline.route if isinstance(move, ListFilings)]
    records = [query for query in listings(offline.world) if query.call().name.startswith(_LISTS)]
    for query in (*records, *filings):
        with suppress(Refusal):
            result, _ = offline.read(query)
            for found in result.values() if isinstance(result, dict) else [result]:
                if isinstance(found, list) and found and isinstance(found[0], dict):
                    yield query.call().name, cast("list[Row]", found)


def _id(row: Row) -> str:
    return str(row.get("id") or row.get("symbol") or row.get("month") or "")


def _names(row: Row) -> set[str]:
    return {_id(row), str(row.get("name") or "")} - {""}


def _is_named(row: Row, rows: Sequence[Row], said: str) -> bool:
    # "Card" may be any of them, but a goal is never called just "savings".
    kind_of_many = _id(row) != "savings" and sum(one.get("kind") == _id(row) for one in rows) > 1
    return is_said(row.get("name"), said) or (is_said(_id(row), said) and not kind_of_many)


def _left_open(rows: list[Row], right: Sequence[Row], said: str) -> list[Row]:
    """Returns the rows that fit the brief in each field in which the right ones do."""
    if not any(is_said(row.get("name"), said) for row in right):
        # A row that is named, when the right ones are not, is one to skip or to take money from.
        named = [row for row in rows if is_said(row.get("name"), said)]
        rows = [row for row in rows if row not in named]
        for row in named:  # Its name's words say nothing of the others.
            said = said.replace(_plain(str(row["name"])), " ")
    for field in right[0].keys() - {"id"}:
        wanted = [row.get(field) for row in right]
        if all(is_said(value, said) for value in wanted):
            # A brief may list several names to choose from, but it means one kind.
            fits = [row for row in rows if is_said(row.get(field), said)]
            rows = [row for row in fits if field not in _KINDS or row[field] in wanted]
    return rows


def _days(rows: Sequence[Row]) -> list[str]:
    return [field for field in rows[0] if all(_DAY.fullmatch(str(row[field])) for row in rows)]


def _figure(row: Row, field: str) -> float:
    figure = float(str(row[field]))
    return abs(figure) if field in _AMOUNTS else figure


def _orders(rows: Sequence[Row], spared: Collection[str]) -> Iterator[tuple[str, list[Row]]]:
    """Yields the rows in each order, from either end. Each name follows "row 1"."""
    orders = {field: sorted(rows, key=lambda row: str(row[field])) for field in _days(rows)}
    for field in rows[0]:
        with suppress(KeyError, ValueError):  # Some row has no such figure.
            orders[field] = sorted(rows, key=lambda row: _figure(row, field))
    orders = {field: ordered for field, ordered in orders.items() if field not in spared}
    orders["position"] = list(rows)
    if all(_id(row)[-1:].isdigit() for row in rows):  # Serial numbers, and not names.
        orders["id"] = sorted(rows, key=lambda row: (len(_id(row)), _id(row)))
    for name, ordered in orders.items():
        yield f"by {name}", ordered
        yield f"from the end by {name}", ordered[::-1]


def _fixed(rows: Sequence[Row], right: Sequence[Row], spared: Collection[str]) -> Iterator[str]:
    yield f"always {' and '.join(sorted(map(_id, right)))}"
    for name, ordered in _orders(rows, spared):
        ranks = [str(rank) for rank, row in enumerate(ordered, 1) if row in right]
        yield f"row {' and '.join(ranks)} {name}"


def _by_kind(
    rows: Sequence[Row], right: Sequence[Row], spared: Collection[str]
) -> Iterator[tuple[str, float]]:
    """Yields how likely each pick is to be right: of one kind, of two, or the first of a kind."""
    wanted = {id(row) for row in right}
    kinds = {kind: {id(row) for row in alike} for kind, alike in _kinds(rows, spared).items()}

    def odds(alike: set[int]) -> float:
        return (wanted <= alike) / max(comb(len(alike), len(wanted)), 1)

    yield from ((f"a row whose {kind}", odds(alike)) for kind, alike in kinds.items())
    for one, other in combinations(sorted(kinds), 2):
        if both := kinds[one] & kinds[other]:
            yield f"a row whose {one} and whose {other}", odds(both)
    for name, ordered in _orders(rows, spared):
        for kind, alike in kinds.items():
            first = [id(row) for row in ordered if id(row) in alike][: len(wanted)]
            yield f"the first {name} of those whose {kind}", float({*first} == wanted)


def takes_two(policy: str) -> bool:
    """Whether a policy goes by two features of a row."""
    return " and whose " in policy or " of those whose " in policy


def _kinds(rows: Sequence[Row], spared: Collection[str]) -> dict[str, list[Row]]:
    kinds, days = defaultdict[str, list[Row]](list), _days(rows)
    for row in rows:
        for field, value in row.items():
            if field in spared:
                continue
            if field in days:
                week = (int(str(value)[-2:]) - 1) // 7 + 1
                kinds[f"{field} is in week {week} of its month"].append(row)
            elif field in _KINDS or isinstance(value, bool):
                kinds[f"{field} is {value!r}"].append(row)
    return kinds
