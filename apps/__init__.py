"""The finance apps: server-rendered Flask views on a stored world, which a cookie names.
They keep no state of their own. These names are what an app's pages are written with."""

from .forms import EITHER, act, ask, ask_first, dialog
from .registry import register_app
from .visit import world

__all__ = ["EITHER", "act", "ask", "ask_first", "dialog", "register_app", "world"]
