"""The API with OpenEnv's routes, for a host that runs its own ASGI server."""

from ..sandbox import AsyncSandbox
from ..sandbox.access import Access
from .app import create_app

_sandbox = AsyncSandbox()
app = create_app(_sandbox, Access.of(_sandbox.services.settings), openenv=True)
