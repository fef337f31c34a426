"""Commands and queries as tools for a model."""

import ast
import inspect
import sys
from functools import cache
from itertools import pairwise
from typing import Any, cast, get_type_hints

from pydantic import BaseModel, JsonValue, TypeAdapter

from .household.clock import Wait
from .requests import Query, Request
from .world import World

_ENGINES = __name__.rpartition(".")[0]
_NESTING = frozenset({dict, list})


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
            for field, text in _field_notes(kind).items():
                schema["properties"][field]["description"] = text
            description = " ".join(str(inspect.getdoc(kind)).split())
            listed.append(Tool(name=name, description=description, parameters=schema))
    return listed


def _field_notes(kind: type[Request]) -> dict[str, str]:
    """The docstring under each field. pydantic would read them at import, which takes a second."""
    notes: dict[str, str] = {}
    for owner in (base for base in kind.__mro__[::-1] if base.__module__.startswith(_ENGINES)):
        for statements in pairwise(_classes(owner.__module__).get(owner.__name__, ())):
            match statements:
                case ast.AnnAssign(ast.Name(field)), ast.Expr(ast.Constant(str(text))):
                    notes[field] = inspect.cleandoc(text)
                case _:
                    pass
    return notes


@cache
def _classes(module: str) -> dict[str, list[ast.stmt]]:
    tree = ast.parse(inspect.getsource(sys.modules[module]))
    return {node.name: node.body for node in tree.body if isinstance(node, ast.ClassDef)}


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
