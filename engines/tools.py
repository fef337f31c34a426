"""Commands and queries as tools for a model."""

import inspect
from collections.abc import Iterator
from functools import cache
from typing import Any, cast, get_type_hints

from pydantic import BaseModel, JsonValue, TypeAdapter

from .household.clock import Wait
from .requests import Query, Request
from .world import World


class Tool(BaseModel, frozen=True):
    name: str
    description: str
    parameters: dict[str, Any]
    """A JSON schema of the arguments."""


@cache
def tools() -> list[Tool]:
    """Every request but `wait`, which is an action of its own."""
    listed: list[Tool] = []
    for name, kind in sorted(Request.kinds.items()):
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


def facts_in(result: JsonValue) -> Iterator[str]:
    if isinstance(result, dict):
        if "fact" in result:
            yield cast(str, result["fact"])
        result = list(result.values())
    if isinstance(result, list):
        for item in result:
            if isinstance(item, dict | list):
                yield from facts_in(item)
