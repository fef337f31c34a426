"""What belongs to one visitor: the world that their cookie names, and the notice awaiting them."""

import secrets
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote, unquote, urlencode, urlsplit

from flask import Response, after_this_request, current_app, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from ..engines import Profile, World, generate
from ..engines.requests import Command
from ..engines.snapshot import Snapshot
from ..store import Store, UnknownWorld

WORLD_COOKIE, NOTICE_COOKIE = "tellerbox_world", "tellerbox_notice"


class Notice(NamedTuple):
    kind: str
    text: str


def _store() -> Store:
    return current_app.extensions["store"]


def _set_cookie(name: str, value: str | None) -> None:
    def set_it(response: Response) -> Response:
        if value is None:
            response.delete_cookie(name)
        else:
            response.set_cookie(name, value, httponly=True, samesite="Lax")
        return response

    after_this_request(set_it)


def world() -> World:
    """The visitor's world. One who comes without any gets a fresh demo world."""
    if "world" not in g:
        g.world_id = request.cookies.get(WORLD_COOKIE, "")
        with suppress(UnknownWorld):
            g.world = _store().world(g.world_id)
        if "world" not in g:
            if request.method == "POST":
                raise UnknownWorld(g.world_id)
            g.world = generate(1000 + secrets.randbelow(1000), Profile(invests=True))
            g.world_id = _store().create(Snapshot.of(g.world), scratch=True)
            _set_cookie(WORLD_COOKIE, g.world_id)
    return g.world


def open_world(world: str) -> ResponseReturnValue:
    _store().world(world)
    _set_cookie(WORLD_COOKIE, world)
    return redirect(url_for("home"))


def commit(command: Command) -> str:
    world()
    return _store().submit(g.world_id, command)


def go_back(notice: Notice, to: str | None = None) -> ResponseReturnValue:
    """Redirect to the page that the request came from, which then shows the notice."""
    _set_cookie(NOTICE_COOKIE, f"{notice.kind}:{quote(notice.text[:240])}")
    came_from = urlsplit(request.referrer or "")
    here = f"/{came_from.path.lstrip('/')}?{came_from.query}".rstrip("?")
    return redirect(to or here, 303)


def take_notice() -> Notice | None:
    kind, _, text = request.cookies.get(NOTICE_COOKIE, "").partition(":")
    if not text:
        return None
    _set_cookie(NOTICE_COOKIE, None)
    return Notice(kind, unquote(text))


def url_with(**changes: object) -> str:
    """This page's address with some arguments changed; None takes one away."""
    arguments = {**request.args.to_dict(), **changes}
    kept = {name: value for name, value in arguments.items() if value not in (None, "")}
    return f"{request.path}?{urlencode(kept)}".rstrip("?")
