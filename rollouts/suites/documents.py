"""The JSON files of suites: read with one message for any fault, and written an entry to a line."""

import hashlib
import json
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict

from ...sandbox.options import checked
from ...trajectories.files import write_whole

LARGEST_FILE = 200 * 10**6


class Document(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def as_json(self, without: set[str] | None = None) -> dict[str, Any]:
        """Leaves defaults out, so that a field added later changes no digest."""
        return self.model_dump(mode="json", exclude_defaults=True, exclude=without)


D = TypeVar("D", bound=Document)


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def read_json(path: Path, what: str) -> Any:
    if path.stat().st_size > LARGEST_FILE:
        raise ValueError(f"{path} is over the limit of 200 MB for {what}.")
    try:
        return json.loads(path.read_bytes(), object_pairs_hook=_each_key_once)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not {what}: {error}.") from None


def parsed(kind: type[D], fields: Any, path: Path, what: str) -> D:
    try:
        return checked(kind, fields)
    except ValueError as error:
        raise ValueError(f"{path} is not {what}. {error}") from None


def write(path: Path, document: Document, listed: str) -> None:
    """Writes a document, and last the field `listed`, with a line for each of its entries."""
    fields = document.as_json()
    entries = ",\n".join(json.dumps(one, separators=(",", ":")) for one in fields.pop(listed))
    head = "".join(f"{json.dumps(name)}: {json.dumps(value)},\n" for name, value in fields.items())
    write_whole(path, f'{{\n{head}"{listed}": [\n{entries}\n]\n}}\n'.encode())


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A repeated key would show a reader one value, and have another verified."""
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError("an object repeats a key")
    return fields
