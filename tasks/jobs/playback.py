"""Repeats a policy's turns at an agent's own pace: through tools, or on screen."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime, time

from ... import engines
from ...actions.vocabulary import Wait
from ...engines import Money, Query, World
from ...engines.requests import Command
from ...engines.shifts.cautions import cautions_on, standing_cautions
from ...engines.shifts.costs import cost_of_a_look, with_cost
from ...engines.shifts.records import Caution
from ..checks import Move
from ..solving import Operator, money
from .desk import Turn
from .pages import Gesture, Sight

FEW_ROWS = 3
"""Up to so many new rows are sought one by one. For more, the whole table is read."""


def through_tools(start: World, turns: Sequence[Turn]) -> list[Move]:
    moves, world, shown = list[Move](), start.copy(), set[Caution]()
    for turn in turns:
        if isinstance(request := turn.request, engines.Wait):
            continue  # It only went to a page.
        if early := max((turn.not_before - world.now).total_seconds(), 0):
            moves.append(Wait(action="wait", time=early))
            world.apply(engines.Wait(seconds=early))
        if isinstance(request, Command) and not shown.issuperset(cautions_on(world, request)):
            moves.append(request)  # It is held, and gives every caution.
            shown |= {*standing_cautions(world)}
        if turn.backs_out:
            continue
        moves.append(request)
        is_command = isinstance(request, Command)
        for command in with_cost(world, request) if is_command else cost_of_a_look(world):
            world.apply(command)
    return moves


async def on_screen(ui: Operator, start: World, turns: Sequence[Turn]) -> None:
    """Opens each page that the policy looked at, checks what it shows, and fills in each form."""
    seen, world = dict[tuple[str, str], Mapping[str, object]](), start
    for turn in turns:
        ui.note(turn.why)
        if turn.not_before.date() == world.today and (early := _until(ui, turn.not_before)) > 0:
            await ui.wait(early, say="There is nothing to do until more comes in.")
        for gesture in (*turn.links, *(turn.form.gestures if turn.form else ())):
            await _make(ui, gesture)
        for caution in turn.cautions:
            _compare("checks", await ui.read("checks"), caution.text)
        if form := turn.form:
            for gesture in form.backing_out if turn.backs_out else [Gesture(form.confirm)]:
                await _make(ui, gesture)
        if isinstance(turn.request, engines.CloseMonth | engines.NextTradingDay):
            world = world.after(turn.request)
        if turn.sight and isinstance(turn.request, Query):
            await _check(ui, turn.sight, seen)


def _until(ui: Operator, moment: datetime) -> int:
    shown = re.findall(r"\d\d:\d\d(?::\d\d)?", ui.text("today"))[-1]
    now = datetime.combine(moment.date(), time.fromisoformat(shown))
    return round((moment - now).total_seconds())


async def _make(ui: Operator, gesture: Gesture) -> None:
    if gesture.choice:
        await ui.choose(gesture.key, gesture.choice)
    elif gesture.typed:
        await ui.fill(gesture.key, gesture.typed)
    else:
        await ui.click(gesture.key)


async def _check(
    ui: Operator, sight: Sight, seen: dict[tuple[str, str], Mapping[str, object]]
) -> None:
    """Brings into view all that is new to the policy, and raises if the screen differs."""
    table = sight.table
    new = {id: cells for id, cells in sight.rows.items() if seen.get((table, id)) != cells}
    seen |= {(table, id): cells for id, cells in new.items()}
    if len(new) > FEW_ROWS:
        rows = {row.id: row for row in await ui.read_table(table)}
    else:
        rows = {id: await ui.find_row(table, id) for id in new}
    for id, cells in new.items():
        for column, value in cells.items():
            _compare(f"{table}.{id}:{column}", rows[id][column] if id in rows else "", value)
    for key, text in sight.texts.items():
        _compare(key, await ui.read(key), text)


def _compare(key: str, shown: str, value: object) -> None:
    if isinstance(value, Money):
        same = bool(shown) and money(shown) == value
    else:
        same = "".join(str(value).split()) in "".join(shown.split())
    if not same:
        raise ValueError(f"{key} shows {shown!r}, where its query gave {str(value)!r}.")
