"""What belongs to one visitor: the world and skin that their cookies name, and any notice."""

import secrets
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote, unquote, urlencode, urlsplit

from flask import Response, abort, after_this_request, current_app, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from ..engines import Profile, World, generate
from ..engines.apps.registry import engines
from ..engines.history.snapshot import Snapshot
from ..engines.requests import Command
from ..engines.rng import TRAINING_SEEDS
from ..store.store import Store, UnknownWorld
from .skins import BY_NAME, SKIN_COOKIE, SKINS, Skin

WORLD_COOKIE, NOTICE_COOKIE, DEMO_COOKIE = "tellerbox_world", "tellerbox_notice", "tellerbox_demo"
LONGEST_NOTICE = 300


class Notice(NamedTuple):
    kind: str
    text: str


def _store() -> Store:
    return current_app.extensions["store"]


def _set_cookie(name: str, value: str | None) -> None:
    @after_this_request
    def set_it(response: Response) -> Response:
        if value is None:
            response.delete_cookie(name)
        else:
            response.set_cookie(name, value, httponly=True, samesite="Lax")
        return response


def known_world() -> World | None:
    """Returns the world that the visitor's cookie names, if there is one."""
    if "world" not in g:
        g.world_id = request.cookies.get(WORLD_COOKIE, "")
        with suppress(UnknownWorld):
            g.world, g.length = _store().head(g.world_id)
    return g.get("world")


def world() -> World:
    """Returns the visitor's world. One who comes without any gets a demo world, with every app."""
    if "world" not in g and not known_world():
        if request.method == "POST":
            raise UnknownWorld(g.world_id)
        seed, added = secrets.choice(TRAINING_SEEDS[:1000]), [e.name for e in engines() if e.state]
        g.world = generate(seed, Profile(invests=True, invoices=True, apps=added))
        g.world_id, g.length = _store().create(Snapshot.of(g.world), scratch=True), 0
        _set_cookie(WORLD_COOKIE, g.world_id)
        _set_cookie(DEMO_COOKIE, g.world_id)
    return g.world


def latest_world() -> World:
    """Returns the visitor's world, with what this request has committed."""
    world()
    return _store().world(g.world_id)


def app_name() -> str | None:
    """Returns the name of the app that this request is for."""
    return request.blueprints[-1] if request.blueprints else None


def skin() -> Skin:
    if (worn := g.get("skin")) is None:
        worn = g.skin = BY_NAME.get(request.cookies.get(SKIN_COOKIE, ""), BY_NAME[SKINS[0]])
    return worn


def skins_on_offer() -> tuple[str, ...]:
    """Returns the skins to choose from: none outside a demo, so an agent cannot change its own."""
    fresh = g.world_id != request.cookies.get(WORLD_COOKIE)
    return SKINS if fresh or g.world_id == request.cookies.get(DEMO_COOKIE) else ()


def _wear(name: str) -> None:
    if name not in SKINS:
        abort(404, f"There is no such skin. The skins are {', '.join(SKINS)}.")
    _set_cookie(SKIN_COOKIE, name)


def change_skin(name: str) -> ResponseReturnValue:
    _wear(name)
    return redirect(_came_from())


def open_world(world: str) -> ResponseReturnValue:
    _store().world(world)
    if "skin" in request.args:
        _wear(request.args["skin"])
    _set_cookie(WORLD_COOKIE, world)
    return redirect(url_for("home"))


def journal_length() -> int:
    """How many commands the world had seen when this request read it."""
    world()
    return g.length


def commands_since(length: int) -> list[Command]:
    return _store().journal(g.world_id, since=length) if length < journal_length() else []


def commit(*commands: Command) -> list[str]:
    """Applies commands to the very world that this request read, and returns their receipts.

    If one would be refused, none is applied. Raises `Overtaken` if the world has changed since.
    """
    if commands[1:]:
        world().after(*commands)
    places = enumerate(commands, journal_length())
    return [_store().submit(g.world_id, command, at=at) for at, command in places]


def go_back(notice: Notice, to: str | None = None) -> ResponseReturnValue:
    """Redirect to the page that the request came from, which then shows the notice."""
    text = notice.text[:LONGEST_NOTICE] + "…" * (len(notice.text) > LONGEST_NOTICE)
    _set_cookie(NOTICE_COOKIE, f"{notice.kind}:{quote(text)}")
    return redirect(to or _came_from(), 303)


def _came_from() -> str:
    address = urlsplit(request.referrer or "")
    return f"/{address.path.lstrip('/')}?{address.query}".rstrip("?")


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
