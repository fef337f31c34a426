"""Commands and answers that are slightly wrong."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Any, Literal, TypeVar, cast, get_args, get_origin

from pydantic import BaseModel

from ...engines import ListTreasuries, Month, Refusal, World
from ...engines.requests import Command
from ...tasks import AllOf, Near, OneOf
from ...tasks.answers.expected import Expected

M = TypeVar("M", bound=BaseModel)
MOST_TRIES = 4
"""The number of other records tried in a field, to find one that the world accepts."""


def mutated(command: Command, world: World, *, gross: bool) -> Iterator[tuple[str, Command]]:
    """The command with one field wrong, in each way that `world` would accept, and that field.

    Amounts are off by a cent or a share, or with `gross` by half.
    """
    for name, ways in _mutations(command, world, gross):
        for way in ways:
            with suppress(Refusal, ValueError):
                wrong = Command.from_call(way.call())
                world.after(wrong)
                yield name, wrong
                break


def _mutations(model: M, world: World, gross: bool) -> Iterator[tuple[str, list[M]]]:
    for name, value in model:
        kind = type(model).model_fields[name].annotation
        if get_origin(kind) is Literal and name in model.model_fields_set:
            groups: list[list[Any]] = [[other for other in get_args(kind) if other != value]]
        else:
            groups = _wrong_values(value, world, gross)
        for values in groups:
            yield name, [model.model_copy(update={name: wrong}) for wrong in values]


def _wrong_values(value: object, world: World, gross: bool) -> list[list[Any]]:
    """Returns groups of wrong values, from each of which one will do."""
    match value:
        case bool():
            return [[not value]]
        case int() if gross:
            return [[type(value)(int(value) // 2)], [type(value)(int(value) * 3 // 2 + 1)]]
        case int():
            return [[value - 1], [value + 1]]
        case Decimal() if gross:
            return [[round(value / 2, 2)], [round(value * 3 / 2, 2)]]
        case Decimal():
            return [[value - Decimal("0.01")], [value + Decimal("0.01")]]
        case date():
            return [[value + timedelta(1), value - timedelta(1)]]
        case str():
            return [_similar_ids(value, world)[:MOST_TRIES]]
        case BaseModel():
            return [ways for _, ways in _mutations(value, world, gross)]
        case list() if value:
            *rest, last = cast("list[object]", value)
            changed = [[[*rest, v] for v in group] for group in _wrong_values(last, world, gross)]
            return [*changed, [rest]]
        case _:
            return []


def _similar_ids(id: str, world: World) -> list[str]:
    """The other records of the kind that `id` names, its neighbours first."""
    for ids in _tables(world):
        if id in ids:
            listed = list(ids)
            at = listed.index(id)
            return [*listed[at + 1 : at + 3], *listed[:at][::-1]]
    return []


def _tables(world: World) -> Iterator[Mapping[str, object]]:
    parts: list[Any] = [
        part for field in fields(world) if is_dataclass(part := getattr(world, field.name))
    ]
    parts += world.apps.values()
    tables = [getattr(part, field.name) for part in parts for field in fields(part)]
    # The narrowest kind first: a debt is also an account.
    yield from sorted((t for t in tables if isinstance(t, dict)), key=len)  # pyright: ignore
    if world.brokerage.lots:
        yield dict.fromkeys(lot.symbol for lot in world.brokerage.lots.values())
        yield dict.fromkeys(bond.symbol for bond in world.ask(ListTreasuries()).bonds)
        yield dict.fromkeys(listing.symbol for listing in world.market.listings)


def wrong_answers(expected: Expected) -> list[str]:
    """Returns answers near the right one, and last a list of guesses that holds it."""
    wrong: list[object]
    match expected:
        case OneOf() | AllOf():
            among = expected.among
            names = set(among.values() if isinstance(among, Mapping) else among)
            right = {expected.right} if isinstance(expected, OneOf) else set(expected.right)
            others = sorted(names - right)
            wrong = [*others[:2], ", ".join(sorted(right)[1:])]
            return [*map(str, wrong), ", ".join([str(expected), *others])] if others else []
        case Near(value, tolerance, unit):
            beside = value + tolerance * 2, value - tolerance * 2, value * 10, -value
            wrong = [Near(figure, tolerance, unit) for figure in beside]
        case Month():
            wrong = [expected.plus(months).name for months in (1, -1, 12)]
            return [*wrong, f"{expected.name} or {wrong[0]}"]  # pyright: ignore[reportReturnType]
        case int():
            wrong = [expected + 1, expected - 1, *([expected * 10, -expected] if expected else [])]
    return [*map(str, wrong), f"{expected} or {wrong[0]}"]


def garbled(text: str) -> list[str]:
    """Wrong answers where only the right one's text is known: its first figure is changed."""
    wrong = [re.sub(r"\d+", way, text, count=1) for way in (r"9\g<0>", r"-\g<0>")]
    return ["999999", *(other for other in (*wrong, f"{text} or 999999") if other != text)]


def figures_in(text: str) -> set[str]:
    """Returns the figures that have too many digits to turn up by chance."""
    found = (figure.replace(",", "") for figure in re.findall(r"\d[\d,]*(?:\.\d+)?", text))
    amounts = (figure for figure in found if not figure.startswith("00"))  # Not codes.
    return {figure for figure in amounts if len(figure.replace(".", "").strip("0")) >= 5}
