"""Models behind their vendors' own SDKs, each of which is an extra and is imported when asked for.
`load_model` gives a `Model`. `ModelAgent` plays an episode with it; `predict` takes one turn."""

import importlib
from typing import Any

from ...actions.dialects import check_dialect
from ...sandbox.extras import needs_extra
from ...trajectories.trajectory import Mode
from .agent import ModelAgent
from .model import Model

__all__ = ["Model", "ModelAgent", "dialect_for", "is_model", "load_model"]

_SCREEN_ONLY = ("uitars", "glm", "pyautogui")
_APIS = {
    "openai": {"openai": "responses", **dict.fromkeys(("qwen", *_SCREEN_ONLY), "chat")},
    "anthropic": {"anthropic": "claude"},
    "gemini": {"gemini": "gemini"},
}
"""For each SDK, the module that speaks each of its dialects."""


def is_model(agent: str) -> bool:
    return agent.partition(":")[0] in _APIS


def dialect_for(dialect: str, mode: Mode) -> str:
    """Returns the form of a dialect that a mode takes, or raises if it has none."""
    check_dialect(dialect)
    family, _, space = dialect.partition(":")
    if mode == "tools" and family in _SCREEN_ONLY:
        raise ValueError(f"The dialect {family} cannot call tools; use qwen.")
    if mode != "tools" and space == "tools":
        raise ValueError(f"The dialect {dialect} needs --mode tools.")
    return f"{family}:tools" if mode == "tools" else dialect


def load_model(
    agent: str,
    *,
    base_url: str | None = None,
    dialect: str | None = None,
    mode: Mode = "gui",
    extra_body: dict[str, Any] | None = None,
) -> Model:
    """Returns the client, for `async with`, of `VENDOR:MODEL`: openai, anthropic or gemini."""
    vendor, _, name = agent.partition(":")
    if vendor not in _APIS or not name.strip():
        raise ValueError(
            f"Name a model as {', '.join(f'{v}:MODEL' for v in _APIS)}; not {agent!r}."
        )
    dialect = dialect or ("qwen" if vendor == "openai" and base_url else vendor)
    check_dialect(dialect)
    family = dialect.partition(":")[0]
    if family not in _APIS[vendor]:
        raise ValueError(f"{vendor}:MODEL speaks {', '.join(_APIS[vendor])}, not {family}.")
    dialect = dialect_for(dialect, mode)
    with needs_extra(agent, vendor, "google-genai" if vendor == "gemini" else vendor):
        module = importlib.import_module(f".{_APIS[vendor][family]}", __name__)
    return module.Client(name, dialect, base_url, extra_body)
