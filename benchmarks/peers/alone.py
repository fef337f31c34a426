"""The rows that measure Tellerbox against itself."""

import asyncio
import os
import random
import subprocess
import sys
import time
from collections import Counter, defaultdict
from contextlib import ExitStack
from itertools import cycle
from typing import Any

from measures import Bench, Figure, Stopwatch, console, pss_mb
from rich.progress import Progress
from tellerbox.engines import Profile, generate
from tellerbox.engines.history.snapshot import Snapshot
from tellerbox.sandbox.episode.local import LocalEpisode
from tours import KINDS, SEED, Tour, tour_of

LONGEST_DELAY = 0.3


async def fork(bench: Bench) -> list[Figure]:
    """Times forks at each stop of a round, from step 10 on and from step 300 on, in turns."""
    watch, late = Stopwatch(), bench.scaled(300)
    for tour in bench.tours:
        async with tour.episode(bench.sandbox) as young, tour.episode(bench.sandbox) as old:
            rounds = round((late - 10) / len(tour.stops))
            await tour.walk(young, 10)
            await tour.walk(old, 10 + rounds * len(tour.stops))
            await (await young.fork()).close()  # Each side then gets a page that has been used.
            for stop in tour.first(10 + 2 * len(tour.stops))[10:]:
                async with watch.timing(tour.app, "fork", "Reset"):
                    fresh = await tour.episode(bench.sandbox)
                await fresh.close()
                for name, episode in (("Early", young), ("Late", old)):
                    async with watch.timing(tour.app, "fork", name):
                        twin = await episode.fork()
                    await twin.close()
                    await episode.step(stop.action)
    watch.show("Reset", ["fork"])
    return [
        Figure(
            f"Fork at step {late}, against {words}", f"{watch.ratio('Late', base, ['fork']):.2f}x"
        )
        for base, words in (("Early", "at step 10"), ("Reset", "a reset"))
    ]


async def memory(bench: Bench) -> list[Figure]:
    count = bench.scaled(100)

    async def worked(tour: Tour) -> None:
        await tour.walk(await tour.episode(bench.sandbox), count)

    await worked(bench.tours[0])
    one = pss_mb()
    await asyncio.gather(*map(worked, bench.tours))
    each = (pss_mb() - one) / len(bench.tours)
    console.print(f"PSS with one episode: {one:.0f} MB, Python and the driver included")
    measure = f"Each further episode, after {count} steps"
    return [Figure(measure, f"{each:.0f} MB")]


async def crowd(bench: Bench) -> list[Figure]:
    """Measures throughput by open episodes. Counts go up and then down, to cancel drift."""
    tour, most = bench.tours[0], bench.scaled(64, least=2)
    counts = [*(count for count in (1, 4, 16) if count < most), most]
    episodes, steps, seconds = list[LocalEpisode](), Counter[int](), defaultdict[int, float](float)
    for count in [*counts, *reversed(counts)]:
        while len(episodes) > count:
            await episodes.pop().close()
        new = [await tour.episode(bench.sandbox) for _ in range(count - len(episodes))]
        await asyncio.gather(*(tour.walk(episode, len(tour.stops)) for episode in new))
        episodes += new
        each = len(tour.stops) * max(bench.scaled(16 if count > 1 else 4) // count, 1)
        started = time.perf_counter()
        await asyncio.gather(*(tour.walk(episode, each) for episode in episodes))
        seconds[count] += (taken := time.perf_counter() - started)
        steps[count] += count * each
        console.print(f"{count} open: {count * each / taken:.1f} steps a second, {pss_mb():.0f} MB")
    rates = {count: steps[count] / seconds[count] for count in counts}
    share = rates[most] / max(rates.values())
    measure = f"Steps a second with {most} open, against the best"
    return [Figure(measure, f"{share:.0%}")]


async def length(bench: Bench) -> list[Figure]:
    """Times an old episode's steps against a young one's, whose page one round has warmed."""
    tour, watch = bench.tours[0], Stopwatch()
    one_round = len(tour.stops)
    async with tour.episode(bench.sandbox) as old:
        await tour.walk(old, age := -(-bench.scaled(500) // one_round) * one_round)
        for _ in range(bench.scaled(5)):
            async with tour.episode(bench.sandbox) as young:
                await tour.walk(young, one_round)
                await _in_turns(watch, Young=(tour, young), Old=(tour, old))
    watch.show("Young", KINDS)
    measure = f"From step {age}, against steps {one_round + 1}-{2 * one_round}"
    return [Figure(measure, f"{watch.ratio('Old', 'Young', KINDS):.2f}x")]


async def size(bench: Bench) -> list[Figure]:
    """Times steps on the register against the same household with ten times the past."""
    sandbox, watch, runners, counts = bench.sandbox, Stopwatch(), {}, []
    for label, months in (("Usual", 12), ("Large", 12 + bench.scaled(118))):
        world = generate(SEED, Profile(months=months))
        counts.append(len(world.ledger.entries))
        stored = sandbox.services.store.create(Snapshot.of(world), scratch=True)
        tour = await tour_of(sandbox, "budget", stored)
        runners[label] = tour, await tour.episode(sandbox)
    for _ in range(bench.scaled(5)):
        await _in_turns(watch, **runners)
    watch.show("Usual", KINDS)
    measure = f"Step with {counts[1]:,} transactions, against {counts[0]:,}"
    return [Figure(measure, f"{watch.ratio('Large', 'Usual', KINDS):.2f}x")]


async def _in_turns(watch: Stopwatch, **runners: tuple[Tour, LocalEpisode]) -> None:
    for stops in zip(*(tour.stops for tour, _ in runners.values()), strict=True):
        for stop, (label, (tour, episode)) in zip(stops, runners.items(), strict=True):
            async with watch.timing(tour.app, stop.kind, label):
                await episode.step(stop.action)


async def stale(bench: Bench) -> list[Figure]:
    """Counts stale frames: those that differ from one captured well after the same step."""
    total, each = bench.scaled(10_000), min(bench.scaled(10_000), 25)
    right = {tour.app: await _at_leisure(bench, tour, each) for tour in bench.tours}
    app, rng = bench.sandbox.services.server.app, random.Random(0)
    serve, wrong = app.wsgi_app, list[str]()

    def slowly(*request: Any) -> Any:
        time.sleep(rng.choice([0, rng.uniform(0, LONGEST_DELAY)]))
        return serve(*request)

    async def work() -> None:
        for begun, tour in jobs:
            async with tour.episode(bench.sandbox) as episode:
                for stop, frame in zip(tour.first(total - begun), right[tour.app], strict=False):
                    if (await episode.step(stop.action)).observation.screenshot != frame:
                        wrong.append(f"{tour.app}, step {episode.steps} ({stop.kind})")
                        console.print(f"Stale: {wrong[-1]}")
                    progress.advance(bar)

    app.wsgi_app, jobs = slowly, zip(range(0, total, each), cycle(bench.tours))
    with ExitStack() as stack, Progress(console=console, transient=True) as progress:
        for _ in range(bench.spinners):
            spin = f"import os\nwhile os.getppid() == {os.getpid()}: pass"
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, "-c", spin])).kill)
        bar = progress.add_task("Steps", total=total)
        await asyncio.gather(*(work() for _ in range(8)))
    return [Figure(f"Stale frames in {total:,} steps", str(len(wrong)))]


async def _at_leisure(bench: Bench, tour: Tour, count: int) -> list[bytes]:
    frames = []
    async with tour.episode(bench.sandbox) as episode:
        for stop in tour.first(count):
            await episode.step(stop.action)
            await asyncio.sleep(0.4)
            frames.append(await episode._runtime.tab.capture())
    return frames
