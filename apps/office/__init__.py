"""The office: mail and documents, with one module for each."""

from flask import Blueprint

from ...engines.apps.office import ENGINE
from ...engines.office.records import Office
from ..registry import register_app
from . import documents, mail, scanner

blueprint = Blueprint("office", __name__, template_folder="templates", static_folder="static")
blueprint.register_blueprint(mail.pages)
blueprint.register_blueprint(documents.pages)

APP = register_app(
    ENGINE,
    blueprint,
    title=("Office", "Mail", "Correspondence", "Post"),
    icon="envelope",
    labels={
        "Inbox": ("", "Received Items", "In tray"),
        "Sent": ("Outgoing", "Sent Items", "Out tray"),
        "Documents": ("Files", "Document Archive", "Papers"),
        "Contacts": ("People", "Address Book", "Directory"),
        "New message": ("Compose", "Create Message", "Write"),
        "Mark unread": ("Keep unread", "Mark As Unread", ""),
    },
    assets=("office.css", "office.js"),
    picture=scanner.picture,
    badge=lambda world: len(world.state(Office).unread(world.now)),
)
