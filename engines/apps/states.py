"""The state that an added app keeps in a world: what it may hold, and its form in JSON."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import fields, is_dataclass
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from pydantic import BaseModel, PlainSerializer, PlainValidator, TypeAdapter

from ..tables import Tables
from .installed import load_installed_apps

_ADAPTERS: dict[str, TypeAdapter[Any]] = {}


class UnknownApp(ValueError):
    """The error for a stored world that has an app which is not installed."""


def register_state(app: str, state: type[Tables]) -> None:
    """Refuses a state that the copies of a world would share, or that cannot be stored."""
    adapter = TypeAdapter(state)
    if not (issubclass(state, Tables) and is_dataclass(state)):  # pyright: ignore[reportUnnecessaryIsInstance]
        raise TypeError(f"The state of {app} must be a dataclass that derives from Tables.")
    for name, kind in _fields(state).items():
        keys, held = get_args(kind) if get_origin(kind) is dict else (str, kind)
        if keys is not str or _is_mutable(held, set()):
            raise TypeError(
                f"{state.__name__}.{name} must be an immutable value, or a dict of such values by"
                " str id. Use frozen dataclasses, and tuples for lists."
            )
    _ADAPTERS[app] = adapter


def _fields(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {field.name: hints[field.name] for field in fields(kind)}


def _is_mutable(kind: Any, visited: set[Any]) -> bool:
    base: Any = get_origin(kind) or kind
    if base in (list, dict, set, bytearray, Any, object, Mapping, Sequence, Set):
        return True
    if not isinstance(kind, type) or kind in visited:
        return any(_is_mutable(argument, visited) for argument in get_args(kind))
    if is_dataclass(kind):
        inner = (_is_mutable(field, visited | {kind}) for field in _fields(kind).values())
        return not base.__dataclass_params__.frozen or any(inner)
    return issubclass(kind, BaseModel)


def _adapter(app: str) -> TypeAdapter[Any]:
    if app not in _ADAPTERS:
        load_installed_apps()
    if app not in _ADAPTERS:
        raise UnknownApp(f"Its world has the app {app}, which is not installed.")
    return _ADAPTERS[app]


def _loaded(stored: dict[str, Any]) -> dict[str, Tables]:
    return {app: _adapter(app).validate_python(state) for app, state in stored.items()}


def _dumped(states: dict[str, Tables]) -> dict[str, Any]:
    return {
        app: _adapter(app).dump_python(state, mode="json", exclude_defaults=True)
        for app, state in states.items()
    }


States = Annotated[dict[str, Tables], PlainValidator(_loaded), PlainSerializer(_dumped)]
