"""Charges a shift's time for each page that is opened."""

from collections.abc import Callable

from flask import Response, g, make_response, request
from flask.typing import ResponseReturnValue

from ..engines.shifts.costs import cost_of_a_look
from .visit import NOTICE_COOKIE, commit, known_world

OPENS_PAGE = "X-Opens-Page"
"""The header of a request that is neither for a dialog nor only to keep the clock."""


def timed(handle: Callable[[], ResponseReturnValue]) -> ResponseReturnValue:
    """Runs a handler on the world as it will be once its page has been opened.

    A redirect and an error cost nothing, and nor does the page that reports on a command.
    """
    opens = OPENS_PAGE in request.headers and NOTICE_COOKIE not in request.cookies
    world = known_world() if opens and request.method == "GET" else None
    if not (world and (cost := cost_of_a_look(world))):
        return handle()
    g.world = world.after(*cost)
    response: Response = make_response(handle())
    if response.status_code == 200:
        commit(*cost)
    return response
