"""The registry of apps. An app is an engine with its pages."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from flask import Blueprint

from ..engines import Engine, World
from ..engines.apps.registry import engines, engines_in
from .skins import SKINS


@dataclass(frozen=True, eq=False)
class App:
    """An app's pages, and how the shell shows it."""

    engine: Engine
    pages: Blueprint
    titles: Mapping[str, str]
    """Its name in each skin's list of apps."""
    icon: str
    labels: Mapping[str, Mapping[str, str]]
    """For each label of its own, that label in each skin."""
    assets: Sequence[str]
    badge: Callable[[World], int] | None
    picture: Callable[[World, str], bytes | None] | None

    @property
    def name(self) -> str:
        return self.engine.name


_apps: dict[str, App] = {}


def register_app(
    engine: Engine,
    pages: Blueprint,
    *,
    title: str | Sequence[str],
    icon: str = "page",
    labels: Mapping[str, Sequence[str]] | None = None,
    assets: Sequence[str] = (),
    badge: Callable[[World], int] | None = None,
    picture: Callable[[World, str], bytes | None] | None = None,
) -> App:
    """Registers the pages that are served under `/<the engine's name>/`.

    `title` is one name, or one for each skin. A label has its names in the skins after the first.
    `assets` are the style sheets and scripts in the blueprint's static folder. `badge` counts
    what awaits the user, for every app's shell to show. `picture` gives the image, if any, that
    goes with a fact in a tool's result.
    """
    if pages.name != engine.name:
        raise ValueError(f"The blueprint of {engine.name} must have that name, not {pages.name}.")
    for asset in assets:
        if not (pages.static_folder and Path(pages.static_folder, asset).is_file()):
            raise ValueError(f"The static folder of {engine.name} has no {asset}.")
    titles = _by_skin([title] * len(SKINS) if isinstance(title, str) else title)
    own = {label: _by_skin([label, *others]) for label, others in (labels or {}).items()}
    _apps[engine.name] = App(engine, pages, titles, icon, own, assets, badge, picture)
    return _apps[engine.name]


def _by_skin(names: Sequence[str]) -> dict[str, str]:
    if len(names) != len(SKINS):
        raise ValueError(f"Give {names[0]!r} a name in each of {', '.join(SKINS)}, or a blank.")
    return {skin: name or names[0] for skin, name in zip(SKINS, names, strict=True)}


def all_apps() -> list[App]:
    return [_apps[engine.name] for engine in engines() if engine.name in _apps]


def apps_in(world: World | None) -> list[App]:
    """Returns a world's apps, or with None those that every world has."""
    return [_apps[engine.name] for engine in engines_in(world) if engine.name in _apps]


def find_app(name: str | None) -> App | None:
    return _apps.get(name or "")
