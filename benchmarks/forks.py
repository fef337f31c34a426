"""Forks at a random step of each solution: which way each took, and whether it stayed exact.

python benchmarks/forks.py [TASK...] [--seed 0]

Each takes the rest of the solution beside its parent, and then goes back three pages and on one.
"""

import argparse
import asyncio
from collections import Counter
from statistics import quantiles
from typing import Any
from unittest.mock import patch

from tellerbox.actions.vocabulary import read_step
from tellerbox.agents.oracle import Oracle
from tellerbox.engines import Rng
from tellerbox.sandbox import AsyncSandbox
from tellerbox.sandbox.episode import restore
from tellerbox.tasks.registry import select

HISTORY = [{"action": "key", "keys": ["alt", way]} for way in ("left", "left", "left", "right")]


async def solution(sandbox: AsyncSandbox, task: str, seed: int) -> list[Any]:
    """Returns a solution's steps, up to the one that would end the episode."""
    async with sandbox.episode(task, seed, tree=True, skin="seed") as episode:
        oracle, steps = Oracle(episode.spec.task), list[Any]()
        while True:
            step = read_step(oracle.act(episode.observation).output)
            if (await episode.step(step)).terminated:
                return steps
            steps.append(step)


async def trial(sandbox: AsyncSandbox, task: str, seed: int) -> tuple[str, int]:
    """Returns how a fork fared, and how many steps it first ran again."""
    steps, replayed, replay = await solution(sandbox, task, seed), list[int](), restore._replayed
    at = Rng(task, seed).integer(min(1, len(steps)), len(steps))

    async def counted(runtime: Any, *rest: Any) -> Any:
        replayed.append(at - len(runtime.state.steps))
        return await replay(runtime, *rest)

    async with sandbox.episode(task, seed, skin="seed", max_steps=len(steps) + 9) as parent:
        for step in steps[:at]:
            await parent.step(step)
        with patch.object(restore, "_replayed", counted):
            twin = await parent.fork()
        way = "fell back" if replayed[1:] else "fast"
        for number, step in enumerate([*steps[at:], *HISTORY], at):
            results = await asyncio.gather(parent.step(step), twin.step(step))
            if results[0] != results[1] or parent.last_step != twin.last_step:
                way = f"differed at step {number}"
                break
        if way == "fast" and await parent.finish() != await twin.finish():
            way = "differed in its report"
        await twin.close()
    if way != "fast":
        print(f"{task}, forked at step {at}, {way}", flush=True)
    return way.split(" at ")[0], replayed[0]


async def main(tasks: list[str], seed: int) -> None:
    async with AsyncSandbox() as sandbox:
        ids = [template.id for template in select(tasks)]
        trials = [await trial(sandbox, id, seed + n % 8) for n, id in enumerate(ids)]
    print(dict(Counter(way for way, _ in trials)))
    cuts = quantiles([count for _, count in trials] * 2, n=20, method="inclusive")
    print(f"Steps run again: median {cuts[9]:g}, p95 {cuts[18]:g}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", help="Ids or globs. Default: every template.")
    parser.add_argument("--seed", type=int, default=0, help="The first of the eight that are used.")
    options = parser.parse_args()
    asyncio.run(main(options.tasks, options.seed))
