"""The registry of engines. An engine is the part of an app that has no pages."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from ..history.tables import Table, tables_of
from ..requests import Request
from ..rng import Rng
from ..tables import Tables
from ..world import World
from .installed import load_installed_apps
from .states import register_state

_RESERVED = ("blank", "cross", "fonts", "job", "open", "skins", "static")
"""The names that task ids and the apps' addresses already use."""


@dataclass(frozen=True, eq=False)
class Engine:
    """An app's state, rules and daily events."""

    name: str
    requests: Sequence[type[Request]]
    state: type[Tables] | None
    """Its state in `World.apps`. An app with none uses the world's fields, and is in every one."""
    tables: Sequence[Table]
    generate: Callable[[World, Rng], object] | None
    begin_day: Callable[[World], object] | None
    end_day: Callable[[World], object] | None
    version: int


_engines: dict[str, Engine] = {}


def register_engine(
    name: str,
    *,
    requests: Iterable[type[Request]],
    state: type[Tables] | None = None,
    generate: Callable[[World, Rng], object] | None = None,
    begin_day: Callable[[World], object] | None = None,
    end_day: Callable[[World], object] | None = None,
    ungraded: Collection[str] = (),
    tables: Sequence[Table] = (),
    version: int = 1,
) -> Engine:
    """Registers an app's engine.

    `generate` fills an empty `state` in. A change to any field of it is graded, but for those in
    `ungraded`. `tables` are graded too, and stand in for those of the same name.
    """
    if not re.fullmatch("[a-z][a-z0-9]*", name) or name in _RESERVED:
        rule = f"lower-case letters and digits, and none of {', '.join(_RESERVED)}"
        raise ValueError(f"An app's name is {rule}; not {name!r}.")
    if name in _engines and not (state and _origin(_engines[name].state) == _origin(state)):
        raise ValueError(f"There is already an app {name}.")
    offered = tuple(requests)
    if strays := [kind for kind in offered if kind not in Request.kinds.values()]:
        raise TypeError(f"{strays[0]!r} is neither a Command with `apply` nor a Query with `read`.")
    if state:
        register_state(name, state)
    own = {table.name: table for table in (*tables_of(name, state, ungraded), *tables)}
    graded = tuple(own.values())
    _engines[name] = Engine(name, offered, state, graded, generate, begin_day, end_day, version)
    return _engines[name]


def _origin(state: type | None) -> str | None:
    return state and f"{state.__module__}.{state.__qualname__}"


def engines() -> list[Engine]:
    """Returns every engine, installed ones included."""
    load_installed_apps()
    return list(_engines.values())


def find_engine(name: str) -> Engine:
    if name not in _engines and name not in (names := [engine.name for engine in engines()]):
        raise ValueError(f"There is no app {name!r}. The apps are {', '.join(names)}.")
    return _engines[name]


def engines_in(world: World | None) -> list[Engine]:
    """Returns the engines of a world's apps, or with None those that every world has."""
    always = [engine for engine in _engines.values() if not engine.state]
    return [*always, *(_engines[name] for name in (world.apps if world else ()))]


def add_app(world: World, name: str) -> None:
    """Generates an app's records in a world."""
    engine = find_engine(name)
    if engine.state:
        world.apps[name], world.versions[name] = engine.state(), engine.version
    if engine.generate:
        engine.generate(world, Rng(world.seed, name))
