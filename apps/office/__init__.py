"""The office: mail, documents and sheets, with one module for each."""

from flask import Blueprint

from ...engines.apps.office import ENGINE
from ...engines.office.records import Office
from ..registry import register_app
from . import documents, mail, scanner, sheets

blueprint = Blueprint("office", __name__, template_folder="templates", static_folder="static")
blueprint.register_blueprint(mail.pages)
blueprint.register_blueprint(documents.pages)
blueprint.register_blueprint(sheets.pages)
_SHEETS = (
    "popup",
    "tables",
    "grid",
    "draw",
    "editor",
    "actions",
    "clipboard",
    "menus",
    "keys",
    "pointer",
)

APP = register_app(
    ENGINE,
    blueprint,
    title=("Office", "Mail", "Correspondence", "Post"),
    icon="envelope",
    labels={
        "Inbox": ("", "Received Items", "In tray"),
        "Sent": ("Outgoing", "Sent Items", "Out tray"),
        "Documents": ("Files", "Document Archive", "Papers"),
        "Sheets": ("Workbooks", "Spreadsheets", "Worksheets"),
        "Contacts": ("People", "Address Book", "Directory"),
        "New message": ("Compose", "Create Message", "Write"),
        "Mark unread": ("Keep unread", "Mark As Unread", ""),
    },
    assets=(
        "office.css",
        "office.js",
        "sheets/sheets.css",
        *(f"sheets/{name}.js" for name in _SHEETS),
    ),
    picture=scanner.picture,
    badge=lambda world: len(world.state(Office).unread(world.now)),
)
