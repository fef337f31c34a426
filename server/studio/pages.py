"""The studio's templates, which build on the viewer's."""

from pathlib import Path

from fastapi.responses import HTMLResponse
from jinja2 import FileSystemLoader

from ...reports import viewer

STATIC = Path(__file__).parent / "static"

_TEMPLATES = viewer.PAGES.overlay(
    loader=FileSystemLoader([Path(__file__).parent / "templates", viewer.TEMPLATES])
)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cache-Control": "no-store",
}


def fragment(name: str, /, **values: object) -> str:
    return _TEMPLATES.get_template(f"studio/{name}.html").render(values)


def respond(html: str, status: int = 200) -> HTMLResponse:
    return HTMLResponse(html.encode(errors="replace"), status, _HEADERS)


def missing(why: str) -> HTMLResponse:
    return respond(fragment("missing", why=why), 404)
