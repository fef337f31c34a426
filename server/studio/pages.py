"""The studio's templates, which build on the viewer's."""

from pathlib import Path

from fastapi.responses import HTMLResponse
from jinja2 import FileSystemLoader

from ...reports import viewer
from .operators.visitors import Visitor

STATIC = Path(__file__).parent / "static"

_TEMPLATES = viewer.PAGES.overlay(
    loader=FileSystemLoader([Path(__file__).parent / "templates", viewer.TEMPLATES])
)
_POLICY = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"


def fragment(name: str, /, **values: object) -> str:
    return _TEMPLATES.get_template(f"studio/{name}.html").render(values)


def respond(
    html: str, status: int = 200, *, visitor: Visitor | None = None, inline_styles: bool = False
) -> HTMLResponse:
    policy = f"{_POLICY}; style-src 'unsafe-inline'" if inline_styles else _POLICY
    headers = {"Content-Security-Policy": policy, "Cache-Control": "no-store"}
    response = HTMLResponse(html.encode(errors="replace"), status, headers)
    if visitor:
        visitor.remember_browser(response)
    return response


def missing(why: str) -> HTMLResponse:
    return respond(fragment("missing", why=why), 404)
