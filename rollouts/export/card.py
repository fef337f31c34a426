"""An export's dataset card, which tells `datasets` its files and columns, and people its origin."""

import json
from pathlib import Path
from typing import Any

from ...agents.models.history import SCREENSHOTS
from ...trajectories.trajectory import VERSION
from .rows import COLUMNS
from .selection import Exported

CARD = "README.md"
_TITLE = "# Tellerbox export: "
_REPLY_ONLY = """
Earlier replies in a row may be slips, so train on the last message alone. For TRL:

```python
rows = datasets.load_dataset(FOLDER, split="train").map(
    lambda messages: {"prompt": messages[:-1], "completion": messages[-1:]},
    input_columns="messages",
    remove_columns="messages",
)
```
"""


def is_card(path: Path, format: str | None = None) -> bool:
    """Returns whether a file is the card of an export, in this format if one is given."""
    title = f"\n{_TITLE}{format}\n" if format else f"\n{_TITLE}"
    return path.is_file() and title in path.read_text("utf-8", errors="replace")


def card(format: str, files: str, exported: Exported, dialect: str, screenshots: int | None) -> str:
    header = {
        "configs": [{"config_name": "default", "data_files": [{"split": "train", "path": files}]}],
        "dataset_info": {"features": _fields(COLUMNS[format])},
    }
    sources = ", ".join(f"{count:,} {source}" for source, count in exported.by_source.items())
    lines = [f"{exported.rows:,} rows from trajectories ({sources}), by Tellerbox {VERSION}."]
    if format != "grounding":
        window = screenshots or (SCREENSHOTS if format == "sft" else "all")
        lines.append(f"Dialect: `{dialect}`. Screenshots in a row: {window}.")
    # JSON is YAML.
    front = "\n".join(f"{name}: {json.dumps(value)}" for name, value in header.items())
    body = "\n".join([*lines, *exported.credits])
    return f"---\n{front}\n---\n{_TITLE}{format}\n\n{body}\n{_REPLY_ONLY * (format == 'sft')}"


def _fields(columns: dict[str, Any]) -> list[dict[str, Any]]:
    return [{"name": name, **_field(kind)} for name, kind in columns.items()]


def _field(kind: Any) -> dict[str, Any]:
    match kind:
        case str():
            return {"dtype": kind}
        case [item]:
            return {"list": item if isinstance(item, str) else _fields(item)}
        case _:
            return {"struct": _fields(kind)}
