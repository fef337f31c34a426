"""The list of documents, and the viewer with its paging, zoom and find."""

from base64 import b64encode
from itertools import count
from typing import get_args

from flask import Blueprint, render_template, request
from markupsafe import Markup, escape

from ...engines import FindInDocument, ListDocuments, ReadDocument
from ...engines.office.printing import layout_of
from ...engines.office.records import DocumentKind, Office
from ...engines.office.scans import scan_of
from ...engines.office.viewer import pattern_of
from ..forms import Form, ask
from ..visit import world
from .scanner import scanned, size_at

pages = Blueprint("documents", __name__)
ZOOMS = (50, 75, 100, 125, 150)


@pages.get("/documents")
def index() -> str:
    form, documents = ask(ListDocuments, "files")
    kinds = [(kind, kind.capitalize()) for kind in get_args(DocumentKind)]
    return render_template("office/documents.html", form=form, documents=documents, kinds=kinds)


def _image(id: str, number: int, zoom: int) -> dict[str, object]:
    """Returns the attributes of a scan's image, which is drawn at its zoom so as to be sharp."""
    document = world().state(Office).documents[id]
    width, height = size_at(scan_of(document, number), zoom)
    source = f"data:image/jpeg;base64,{b64encode(scanned(document, number, zoom)).decode()}"
    return {"src": source, "width": width, "height": height}


@pages.get("/documents/<id>")
def view(id: str) -> str:
    words, zoom = request.args.get("find", "").strip()[:200], request.args.get("zoom", type=int)
    matches = world().ask(FindInDocument(document=id, text=words)) if words else []
    # The find box asks for the next match of the words that it `found`. Others start at the first.
    is_same = request.args.get("found", words) == words
    at = request.args.get("match", 0, type=int) % max(len(matches), 1) if is_same else 0
    number = request.args.get("page", matches[at].page if matches else 1, type=int)
    page = world().ask(ReadDocument(document=id, page=max(number, 1)))
    zoom = zoom if zoom in ZOOMS else 100
    numbers = count(sum(match.page < page.number for match in matches))

    def marked(text: str) -> Markup:
        """Marks the words that are sought. It must be given the page's texts in their order."""
        if not words or not pattern_of(words).search(text):
            return escape(text)
        mark = Markup("<mark data-current>{}</mark>" if next(numbers) == at else "<mark>{}</mark>")
        pieces = enumerate(pattern_of(words).split(text))
        return Markup().join(mark.format(piece) if n % 2 else piece for n, piece in pieces)

    return render_template(
        "office/viewer.html", page=page, layout=layout_of(page.document.issuer), marked=marked,
        form=Form("viewer", {"find": words}), matches=matches, at=at, zooms=ZOOMS,
        zoom=zoom, image=_image(id, page.number, zoom) if page.document.scanned else None,
    )  # fmt: skip
