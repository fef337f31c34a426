"""Visitors to the studio, who are known by the name that they gave and by their browser."""

import secrets
from typing import NamedTuple
from urllib.parse import quote, unquote

from fastapi import Response
from fastapi.requests import HTTPConnection

from ....sandbox.access import is_loopback
from ..events import LONGEST_NAME

_NAME, _BROWSER = "tellerbox_operator", "tellerbox_browser"
_YEAR = 365 * 86_400


class Visitor(NamedTuple):
    name: str
    """Empty if they have given none."""
    browser: str = ""

    @classmethod
    def of(cls, connection: HTTPConnection, default_name: str = "") -> "Visitor":
        name = unquote(connection.cookies.get(_NAME, "")).strip()[:LONGEST_NAME]
        return cls(name or default_name, connection.cookies.get(_BROWSER) or secrets.token_hex(8))

    def remember_browser(self, response: Response) -> None:
        response.set_cookie(_BROWSER, self.browser, _YEAR, path="/studio", httponly=True)

    def remember_name(self, response: Response) -> None:
        response.set_cookie(_NAME, quote(self.name, safe=""), path="/studio")


def suggested_name(connection: HTTPConnection, operator: str) -> str:
    """Returns `--operator` to a visitor on this machine. Others must give names of their own."""
    return operator if connection.client and is_loopback(connection.client.host) else ""
