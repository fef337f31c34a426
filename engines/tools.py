"""Commands and queries as tools for a model."""

import inspect
from collections.abc import Mapping
from functools import cache
from typing import Any, cast, get_type_hints

from pydantic import BaseModel, JsonValue, TypeAdapter

from .apps.registry import Engine, engines_in
from .household.clock import Wait
from .requests import Query, Request
from .world import World

_NESTING = frozenset({dict, list})


class Tool(BaseModel, frozen=True):
    name: str
    description: str
    parameters: dict[str, Any]
    """A JSON schema of the arguments."""


def requests_of(world: World) -> Mapping[str, type[Request]]:
    """Returns the commands and queries of a world's apps, by name."""
    return _requests(*engines_in(world))


@cache
def _requests(*engines: Engine) -> dict[str, type[Request]]:
    offered = {kind for engine in engines for kind in engine.requests}
    return {name: kind for name, kind in Request.kinds.items() if kind in offered}


def tools(world: World) -> list[Tool]:
    """Returns a tool for each request of a world's apps but `wait`, which is an action."""
    return _tools(*engines_in(world))


@cache
def _tools(*engines: Engine) -> list[Tool]:
    listed: list[Tool] = []
    for name, kind in sorted(_requests(*engines).items()):
        if kind is not Wait:
            schema = kind.model_json_schema()
            del schema["title"], schema["description"]
            description = " ".join(str(inspect.getdoc(kind)).split())
            listed.append(Tool(name=name, description=description, parameters=schema))
    return listed


@cache
def _result_type(kind: type[Query[Any]]) -> TypeAdapter[Any]:
    return TypeAdapter(get_type_hints(kind.read)["return"])


def read_as_json(world: World, query: Query[Any]) -> JsonValue:
    return _result_type(type(query)).dump_python(query.read(world), mode="json")


def facts_in(result: JsonValue) -> list[str]:
    facts: list[str] = []
    nested: list[Any] = [[result]]
    for held in nested:  # It grows as it is read, which is quicker than recursion.
        if type(held) is dict:
            record = cast("dict[str, Any]", held)
            if "fact" in record:
                facts.append(record["fact"])
            held = record.values()
        for item in held:
            if type(item) in _NESTING:
                nested.append(item)
    return facts
