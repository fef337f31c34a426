"""The version of each app's pages: a digest of the files that draw them."""

import hashlib
from functools import cache
from pathlib import Path

from ..engines import World
from .registry import App, apps_in

_ROOT = Path(__file__).resolve().parent


def page_versions(world: World) -> dict[str, str]:
    return {app.name: _digest(app) for app in apps_in(world)}


@cache
def _digest(app: App) -> str:
    """Digests an app's own folder, and all that the apps share."""
    shared = *_ROOT.glob("*"), *(_ROOT / "static").rglob("*"), *(_ROOT / "templates").rglob("*")
    folder = Path(app.pages.root_path)
    own = [*folder.rglob("*.py")] if (folder / "__init__.py").exists() else []
    for files in (app.pages.template_folder, app.pages.static_folder):
        own += (folder / files).rglob("*") if files else ()
    digest = hashlib.sha256()
    for path in (*sorted(shared), *sorted(own)):
        if path.suffix in (".py", ".html", ".css", ".js"):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def app_at(url: str | None) -> str:
    """Returns the name of the app that serves a path."""
    return (url or "").lstrip("/").partition("/")[0]
