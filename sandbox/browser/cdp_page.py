"""A Chromium page in a context of its own, driven over CDP with a timeout."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import quote

from playwright.async_api import Browser, BrowserContext, CDPSession, Error, Page

from ...actions.grid import Viewport
from ...apps.skins import SKIN_COOKIE
from ...apps.visit import WORLD_COOKIE
from ..access import TOKEN_COOKIE
from ..errors import PermanentError, SandboxError
from .time_limit import time_limit

T = TypeVar("T")

TIMEOUT_SECONDS = 30
"""Seconds after which a page that has not answered is taken to have hung."""

_SCRIPT = "\n".join(
    Path(__file__).with_name(name).read_text() for name in ("tree.js", "settle.js", "checkpoint.js")
)


class CdpPage:
    def __init__(self, page: Page, cdp: CDPSession, viewport: Viewport) -> None:
        self.page, self.cdp, self.viewport = page, cdp, viewport
        self.loads = 0
        self.gone = False
        self._waits: set[asyncio.Timeout] = set()
        page.on("crash", self._lose)
        page.on("close", self._lose)

    @classmethod
    async def open(cls, browser: Browser, viewport: Viewport) -> Self:
        async with time_limit(TIMEOUT_SECONDS):
            context = await browser.new_context(
                viewport={"width": viewport.width, "height": viewport.height},
                locale="en-US",
                timezone_id="UTC",
                accept_downloads=False,
            )
        try:
            async with time_limit(TIMEOUT_SECONDS):
                # A script added while the page is being made can miss it.
                await context.add_init_script(_SCRIPT)
                page = await context.new_page()
                return cls(page, await context.new_cdp_session(page), viewport)
        except BaseException:
            await _close(context)
            raise

    async def load(self, url: str, world: str, skin: str, token: str | None) -> None:
        """Open the apps on a world, in a new document, with no other cookie and no history."""
        context, root = self.page.context, "/".join(url.split("/")[:3])
        cookies = {WORLD_COOKIE: world, SKIN_COOKIE: skin}
        if token:
            cookies[TOKEN_COOKIE] = quote(token, safe="")
        self.loads += 1
        await self.send("Network.clearBrowserCookies")
        jar = [{"name": name, "value": value, "url": root} for name, value in cookies.items()]
        await self.send("Network.setCookies", cookies=jar)
        response = await self.within_timeout(self.page.goto(url, timeout=0))
        if response is None or not response.ok:
            status = response and response.status
            raise SandboxError(f"The apps did not serve {url} (status {status}).")
        kept, _ = await asyncio.gather(
            self.within_timeout(context.cookies()), self.send("Page.resetNavigationHistory")
        )
        if world not in [cookie.get("value") for cookie in kept]:
            raise PermanentError(f"The apps at {root} do not use this sandbox's database.")

    async def evaluate(self, expression: str) -> str:
        """Returns an expression's value, as JSON."""
        well_formed = "(_, v) => v?.toWellFormed?.() ?? v"
        reply = await self.send(
            "Runtime.evaluate",
            expression=f"(async () => JSON.stringify({expression}, {well_formed}))()",
            awaitPromise=True,
        )
        if "exceptionDetails" in reply:
            raise SandboxError(f"The page failed: {reply['result'].get('description')}")
        return reply["result"]["value"]

    async def send(self, method: str, **parameters: Any) -> dict[str, Any]:
        cdp: Any = self.cdp
        return await self.within_timeout(cdp.send(method, parameters))

    async def within_timeout(self, work: Awaitable[T]) -> T:
        try:
            async with time_limit(TIMEOUT_SECONDS) as wait:
                if self.gone:
                    wait.reschedule(0)
                self._waits.add(wait)
                try:
                    return await work
                finally:
                    self._waits.discard(wait)
        except TimeoutError:
            if self.gone:
                raise SandboxError("The page crashed, or its browser did.") from None
            raise PermanentError(
                f"The page did not answer within {TIMEOUT_SECONDS} seconds."
            ) from None

    async def close(self) -> None:
        await _close(self.page.context)

    def _lose(self, _: Page) -> None:
        """Fails every call in progress, since Chromium never answers those of a dead page."""
        self.gone = True
        for wait in self._waits:
            if not wait.expired():
                wait.reschedule(0)


async def _close(context: BrowserContext) -> None:
    with suppress(Error, TimeoutError):  # The browser may be gone already.
        await asyncio.wait_for(context.close(), TIMEOUT_SECONDS)
