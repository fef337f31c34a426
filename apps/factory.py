"""Builds the Flask application that serves every app."""

import zlib
from functools import cache
from pathlib import Path
from typing import Any

from flask import (
    Flask,
    Response,
    abort,
    current_app,
    g,
    redirect,
    render_template,
    request,
    send_file,
    url_for,
)
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException, NotFound

from ..engines import Refusal
from ..store.store import Overtaken, Store, UnknownWorld
from . import brokerage as brokerage
from . import budget as budget
from . import charts, display, visit
from . import filings as filings
from . import office as office
from .compiled import CompiledTemplates
from .registry import all_apps, apps_in, find_app
from .relabel import Relabel, term
from .skins import FONTS, font_file
from .timing import timed

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline';"
    " img-src 'self' data:; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}
_COMPILED = CompiledTemplates()
_GONE = "That is no longer there: it has been paid or deleted already. Nothing more was done."


class _App(Flask):
    def dispatch_request(self) -> ResponseReturnValue:
        """Runs a handler, and again if its world changed before it could commit."""
        while True:
            try:
                return timed(super().dispatch_request)
            except Overtaken:
                g.pop("world")


def create_app(store: Store) -> Flask:
    # Flask cannot work out an instance path for a package that is mapped from another folder.
    app = _App(__name__, instance_path=str(Path(__file__).resolve().parent))
    app.config.update(MAX_CONTENT_LENGTH=1_000_000, SEND_FILE_MAX_AGE_DEFAULT=86_400)  # pyright: ignore[reportUnknownMemberType]
    app.jinja_options = {
        "undefined": StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
        "extensions": [Relabel],
        "bytecode_cache": _COMPILED,
    }
    app.extensions["store"] = store
    for name, function in display.FILTERS.items():
        app.add_template_filter(function, name)
    for function in (
        apps_in, charts.plot, display.clock_runs, display.session_state, term, visit.skin,
        visit.skins_on_offer, visit.take_notice, visit.url_with, visit.known_world,
    ):  # fmt: skip
        app.add_template_global(function)
    app.url_defaults(_name_the_edition)
    app.before_request(_refuse_other_sites)
    app.after_request(_add_headers)
    app.register_error_handler(HTTPException, _error_page)
    app.register_error_handler(Refusal, _missing)
    app.register_error_handler(UnknownWorld, _missing)
    app.add_url_rule("/", "home", _home)
    app.add_url_rule("/blank", "blank", lambda: render_template("document.html"))
    app.add_url_rule("/open/<world>", view_func=visit.open_world)
    app.add_url_rule("/skins/<name>", view_func=visit.change_skin)
    app.add_url_rule("/fonts/<name>.ttf", "font", _font)
    app.before_request(_refuse_absent_apps)
    app.context_processor(lambda: {"world": visit.world(), "app": find_app(visit.app_name())})
    for one in all_apps():
        app.register_blueprint(one.pages, url_prefix=f"/{one.name}")
    return app


def _refuse_absent_apps() -> None:
    shown, static = find_app(visit.app_name()), str(request.endpoint).endswith(".static")
    if shown and shown.engine.state and not static and shown.name not in visit.world().apps:
        abort(404)


def _home() -> ResponseReturnValue:
    return redirect(url_for("budget.dashboard.index"))


def _font(name: str) -> ResponseReturnValue:
    return send_file(font_file(name)) if name in FONTS else abort(404)


def _name_the_edition(endpoint: str, values: dict[str, Any]) -> None:
    """Adds a checksum to a static file's URL, since browsers cache one for a day."""
    owner, _, view = endpoint.rpartition(".")
    if view == "static":
        folder = (current_app.blueprints[owner] if owner else current_app).static_folder
        values["v"] = _checksum(str(folder), values["filename"])


@cache
def _checksum(folder: str, filename: str) -> int:
    return zlib.crc32(Path(folder, filename).read_bytes())


def _refuse_other_sites() -> None:
    if request.method == "POST" and request.origin not in (None, request.host_url.rstrip("/")):
        abort(403, "Another site cannot post to this one.")


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _error_page(error: HTTPException) -> ResponseReturnValue:
    # Rendered without an app's shell, whose context needs the very world that may be gone.
    page = current_app.jinja_env.get_template("error.html").render(error=error)
    return page, error.code or 500


def _missing(error: Exception) -> ResponseReturnValue:
    """Renders an uncaught refusal as a 404, since its URL names something that is gone."""
    if request.method == "POST" and isinstance(error, Refusal):
        return visit.go_back(visit.Notice("error", _GONE))
    return _error_page(NotFound(str(error)))
