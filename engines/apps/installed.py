"""The loader of the apps that installed packages name in their entry points."""

from functools import cache
from importlib import import_module
from importlib.metadata import entry_points

ENTRY_POINTS = "tellerbox.apps"


@cache
def load_installed_apps() -> None:
    """Imports each such module, which registers its app. One that is being imported is let be."""
    for point in sorted(entry_points(group=ENTRY_POINTS), key=lambda point: point.name):
        try:
            import_module(point.module)
        except Exception as error:
            why = f"{type(error).__name__}: {error}"
            raise ValueError(
                f"Cannot load the app {point.name} from {point.module}. {why}"
            ) from error
