"""The rows that set Tellerbox beside its peers. All take turns, so what slows one slows all."""

import asyncio
import json
import sys
import time
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from measures import Bench, Figure, Stopwatch, console
from tellerbox.actions.grid import Viewport
from tellerbox.apps.visit import WORLD_COOKIE
from tellerbox.sandbox.episode.local import LocalEpisode
from tours import KINDS, SEED, Stop, Tour

OURS, FLOOR, PLAIN = "Tellerbox", "Floor", "Plain Playwright"
FASTEST, DEFAULTS = "BrowserGym, fastest", "BrowserGym, defaults"
_WHEEL = {"up": (0, -1), "down": (0, 1), "right": (1, 0)}


class PeerFailed(Exception):
    pass


class Peer:
    def __init__(self, bench: Bench, process: asyncio.subprocess.Process) -> None:
        self._sandbox, self._process = bench.sandbox, process
        self._world: LocalEpisode | None = None
        self._url, self._commands = "", 0

    async def ask(self, *call: object) -> Any:
        self._process.stdin.write(f"{json.dumps(call)}\n".encode())
        reply = json.loads(await self._process.stdout.readline())
        if "error" in reply:
            raise PeerFailed(reply["error"])
        return reply["value"]

    async def reset(self, tour: Tour, seed: int = SEED) -> None:
        """Resets the peer on a new world, so that making one is timed on both sides."""
        if self._world:
            await self._world.close()
        self._world = await self._sandbox.episode(tour.task, seed, mode="tools")
        apps, self._commands = self._sandbox.services.apps_url, 0
        cookie = {"name": WORLD_COOKIE, "value": self._world.id, "url": apps}
        await self.ask("reset", apps + self._world.spec.page, cookie)

    async def step(self, stop: Stop) -> None:
        action = dict(stop.action)
        if "coordinate" in action:
            action["pixel"] = Viewport().pixel(action["coordinate"])
        if "direction" in action:
            action["wheel"] = [unit * action["amount"] for unit in _WHEEL[action["direction"]]]
        self._url = await self.ask("step", action, _fetches(stop))

    def check(self, stop: Stop) -> None:
        """Raises if the peer's input missed, since it would then be timed on other work."""
        here, there = ((u.path, parse_qsl(u.query)) for u in map(urlsplit, (self._url, stop.url)))
        if here != there:
            raise PeerFailed(f"It is on {self._url}, and not on {stop.url}.")
        self._commands += stop.commands
        if len(self._sandbox.services.store.journal(self._world.id)) != self._commands:
            raise PeerFailed("Its form was not sent.")

    async def try_out(self, tour: Tour, *, loads: bool) -> float:
        """Seconds for a round's links and forms; infinity if any fails or gives a stale frame."""
        await self.reset(tour)
        await self.ask("choose", loads)
        seconds = 0.0
        with suppress(PeerFailed):
            for stop in tour.stops:
                started = time.perf_counter()
                await self.step(stop)
                if _fetches(stop):
                    seconds += time.perf_counter() - started
                    self.check(stop)
                    if await self.ask("stale"):
                        raise PeerFailed("The frame is stale.")
            return seconds
        return float("inf")


def _fetches(stop: Stop) -> bool:
    return stop.kind in ("link", "submit", "return")


@asynccontextmanager
async def _peers(bench: Bench) -> AsyncGenerator[dict[str, Peer]]:
    await bench.sandbox.services.browser()
    script, pipe = Path(__file__).with_name("peer.py"), asyncio.subprocess.PIPE
    async with AsyncExitStack() as stack:
        peers = {}
        for label, python, name in (
            (PLAIN, sys.executable, "plain"),
            (FASTEST, bench.browsergym, "fastest"),
            (DEFAULTS, bench.browsergym, "defaults"),
        ):
            process = await asyncio.create_subprocess_exec(
                python, script, name, bench.sandbox.services.chromium, stdin=pipe, stdout=pipe
            )
            stack.push_async_callback(process.wait)
            stack.callback(process.stdin.close)
            peers[label] = Peer(bench, process)
        yield peers


async def steps(bench: Bench) -> list[Figure]:
    watch, rounds = Stopwatch(), bench.scaled(8)
    async with _peers(bench) as peers:
        for tour in bench.tours:
            async with tour.episode(bench.sandbox) as episode:
                await tour.walk(episode, len(tour.stops))
                await _make_ready(peers, tour)
                for number in range(rounds):
                    for stop in tour.stops:
                        async with watch.timing(tour.app, stop.kind, OURS):
                            await episode.step(stop.action)
                        if stop.kind == "click":
                            async with watch.timing(tour.app, stop.kind, FLOOR):
                                await episode._runtime.tab.capture()
                        for label, peer in peers.items():
                            # The defaults mostly sleep, so they vary little and take long.
                            if label != DEFAULTS or number % 8 == min(4, rounds - 1):
                                async with watch.timing(tour.app, stop.kind, label):
                                    await peer.step(stop)
                                peer.check(stop)
    watch.show(OURS, KINDS)
    ratios = {peer: watch.ratio(peer, OURS, KINDS) for peer in (DEFAULTS, FASTEST, PLAIN)}
    return [
        *(Figure(f"Step, against {peer}", f"{r:.2f}x faster") for peer, r in ratios.items()),
        Figure("In-page click, against the floor", f"{watch.ratio(OURS, FLOOR, ['click']):.2f}x"),
    ]


async def _make_ready(peers: dict[str, Peer], tour: Tour) -> None:
    """Sets each peer to page loads or swaps. BrowserGym's defaults get what suits its fastest."""
    loads = False
    for label, peer in peers.items():
        if label != DEFAULTS:
            by_load, by_swap = [await peer.try_out(tour, loads=way) for way in (True, False)]
            loads = by_load < by_swap
            console.print(f"{tour.app}, {label}: loads {_tried(by_load)}, swaps {_tried(by_swap)}")
        if label == DEFAULTS or loads or by_swap == float("inf"):
            await peer.reset(tour)
            await peer.ask("choose", loads)


def _tried(seconds: float) -> str:
    return "went wrong" if seconds == float("inf") else f"took {seconds:.2f} s"


async def reset(bench: Bench) -> list[Figure]:
    """Times a reset, from an episode's end to the next one's first screenshot, on a new seed."""
    watch, seeds = Stopwatch(), count(SEED + 1)
    async with _peers(bench) as peers:
        for tour in bench.tours:
            episode = await tour.episode(bench.sandbox)
            for peer in peers.values():
                await peer.reset(tour)
            for number in range(bench.scaled(5)):
                async with watch.timing(tour.app, "reset", OURS):
                    await episode.close()
                    episode = await bench.sandbox.episode(tour.task, next(seeds))
                for label, peer in peers.items():
                    if label != DEFAULTS or number % 5 == 0:
                        async with watch.timing(tour.app, "reset", label):
                            await peer.reset(tour, next(seeds))
            await episode.close()
    watch.show(OURS, ["reset"])
    return [
        Figure(f"Reset, against {FASTEST}", f"{watch.ratio(FASTEST, OURS, ['reset']):.2f}x faster")
    ]
