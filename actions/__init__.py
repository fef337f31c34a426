"""The `computer_use` action vocabulary, on a 0-1000 grid over the viewport.
Actions are pydantic models; anything that is not one raises `ActionError`."""

from .vocabulary import Action, ActionError

__all__ = ["Action", "ActionError"]
