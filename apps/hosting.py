"""Serves the apps over HTTP from a thread of this process."""

import logging
import threading
from typing import Any

from waitress import wasyncore
from waitress.server import create_server

from ..store import Store
from .factory import create_app

# Many episodes at once queue by design, and waitress would warn of each.
logging.getLogger("waitress.queue").setLevel(logging.ERROR)


class AppServer:
    """Listens on loopback from the moment it is built. Port 0 picks a free one."""

    def __init__(self, store: Store, port: int = 0) -> None:
        self.app = create_app(store)
        self._sockets: dict[int, Any] = {}
        self._server: Any = create_server(
            self.app,
            map=self._sockets,
            host="127.0.0.1",
            port=port,
            connection_limit=4096,
            asyncore_use_poll=True,
        )
        self.url = f"http://127.0.0.1:{self._server.effective_port}"
        self._thread = threading.Thread(target=self._server.run, name="apps", daemon=True)
        self._thread.start()

    def wait(self) -> None:
        self._thread.join()

    def close(self) -> None:
        self._server.task_dispatcher.shutdown()
        # The loop ends once it has no socket left, and only its own thread may close them.
        self._server.trigger.pull_trigger(lambda: wasyncore.close_all(self._sockets))
        self._thread.join()
