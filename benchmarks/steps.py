"""Step and reset latency, beside a plain Playwright loop on the same pages.

    python benchmarks/steps.py [--rounds 60]

The two take turns, action by action, so that whatever slows the machine slows both.
"""

import argparse
import asyncio
import os
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from typing import Any

from playwright.async_api import Browser, Page, async_playwright
from rich.console import Console
from rich.table import Table
from tellerbox.actions.grid import Viewport
from tellerbox.sandbox import AsyncEpisode, AsyncSandbox

TASK = "budget/pay-costliest-debt"
VIEWPORT = Viewport()
Step = tuple[str | None, dict[str, Any]]
"""What the action is timed as, if it is, and the action."""


class Stopwatch:
    def __init__(self) -> None:
        self.times: defaultdict[tuple[str, str], list[float]] = defaultdict(list)

    @asynccontextmanager
    async def timing(self, measure: str | None, runner: str) -> AsyncGenerator[None]:
        started = time.perf_counter()
        yield
        if measure:
            self.times[measure, runner].append((time.perf_counter() - started) * 1000)

    def table(self) -> Table:
        table = Table("ms", "Tellerbox median", "p95", "Plain median", "p95", "Ratio")
        for measure in dict.fromkeys(measure for measure, _ in self.times):
            ours, plain = (self.times[measure, runner] for runner in ("ours", "plain"))
            figures = [
                f"{f(times):.0f}" for times in (ours, plain) for f in (statistics.median, p95)
            ]
            ratio = statistics.median(plain) / statistics.median(ours)
            table.add_row(measure, *figures, f"{ratio:.2f}x")
        return table


def p95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


async def one_round(sandbox: AsyncSandbox) -> list[Step]:
    """Actions on the checking register, the heaviest page, aimed with the help of the tree."""
    steps: list[Step] = []
    async with sandbox.episode(TASK, tree=True) as episode:

        async def do(measure: str | None, key_ending: str | None = None, **action: Any) -> None:
            tree = episode.observation.tree
            if key_ending and tree:
                node = next(n for n in tree.walk() if (n.key or "").endswith(key_ending))
                action = {"action": "left_click", "coordinate": node.center, **action}
            steps.append((measure, action))
            await episode.step(action)

        await do("Link", "accounts.checking")
        await do("In-page click", ".pick")
        await do("In-page click", ".pick")
        await do("Submit", ".clear")
        await do(None, "filter.search")
        await do("Type 20 characters", action="type", text="pennywhistle grocery")
        await do("Scroll", "register:pane", action="scroll", direction="down", amount=300)
        await do(None, "nav.dashboard")
    return steps


async def plain_step(page: Page, action: dict[str, Any], fetches: bool) -> bytes:
    """Act, wait as a Playwright script must for its frame to be current, and take a screenshot."""
    if action["action"] == "type":
        await page.keyboard.type(action["text"])
    elif action["action"] == "scroll":
        await page.mouse.move(*VIEWPORT.pixel(action["coordinate"]))
        await page.mouse.wheel(0, action["amount"])
    else:
        await page.mouse.click(*VIEWPORT.pixel(action["coordinate"]))
    await page.wait_for_load_state()
    if fetches:
        await page.evaluate("tellerbox.idle()")
    return await page.screenshot()


async def plain_reset(browser: Browser, world: AsyncEpisode) -> Page:
    page = await browser.new_page(viewport={"width": VIEWPORT.width, "height": VIEWPORT.height})
    await page.goto(world.open_url)
    await page.screenshot()
    return page


async def measure(rounds: int, database_url: str) -> None:
    watch = Stopwatch()
    async with AsyncSandbox(database_url=database_url) as sandbox, async_playwright() as playwright:
        steps = await one_round(sandbox)
        browser = await playwright.chromium.launch(
            executable_path=sandbox.services.chromium, args=["--disable-background-networking"]
        )
        async with (
            sandbox.episode(TASK, max_steps=10_000) as episode,
            sandbox.episode(TASK, mode="tools") as world,
        ):
            page = await plain_reset(browser, world)
            for _ in range(rounds):
                for name, action in steps:
                    async with watch.timing(name, "ours"):
                        await episode.step(action)
                    async with watch.timing(name, "plain"):
                        await plain_step(page, action, fetches=name in ("Link", "Submit", None))
            await page.close()
        for seed in range(1000, 1000 + max(rounds // 2, 2)):
            async with watch.timing("Reset, unseen seed", "ours"):
                episode = await sandbox.episode(TASK, seed)
            await episode.close()
            # The plain loop needs a world too, so making one counts on both sides.
            async with watch.timing("Reset, unseen seed", "plain"):
                world = await sandbox.episode(TASK, seed + 100_000, mode="tools")
                page = await plain_reset(browser, world)
            await page.close()
            await world.close()
        console = Console(width=100)
        console.print(watch.table())
        console.print(f"Chromium {browser.version}, {os.cpu_count()} cores, {rounds} rounds")
        await browser.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time steps and resets.")
    parser.add_argument("--rounds", type=int, default=60)
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(parser.parse_args().rounds, f"sqlite:///{folder}/benchmark.db"))
