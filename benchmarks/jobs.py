"""A job's step 500 against its step 5, and the time that each job takes to draw.

python benchmarks/jobs.py [--level 5]

An old episode and a young one take the same round in turns: two pages and a payment.
"""

import argparse
import asyncio
import time
from functools import partial
from statistics import median
from timeit import timeit

from tellerbox.sandbox import AsyncEpisode, AsyncSandbox
from tellerbox.tasks.registry import select

TASK, AGE, ROUNDS = "job/household-year@5", 500, 15
ROUND = ("nav.bills", "nav.debts", ".pay", "0.01\n", "payment.confirm")


async def take(episode: AsyncEpisode, move: str) -> float:
    """Types a text, or clicks the first control whose key ends so. Returns the step's seconds."""
    nodes = episode.observation.tree.walk()
    point = next((node.center for node in nodes if (node.key or "").endswith(move)), None)
    action = {"action": "left_click", "coordinate": point}
    began = time.perf_counter()
    await episode.step({"action": "type", "text": move} if move.endswith("\n") else action)
    return time.perf_counter() - began


async def length(sandbox: AsyncSandbox) -> None:
    seconds = {move: (list[float](), list[float]()) for move in ROUND}
    async with sandbox.episode(TASK, 0, tree=True) as old:
        for move in ("apps.budget", *ROUND * (AGE // len(ROUND))):
            await take(old, move)
        for _ in range(ROUNDS):
            async with sandbox.episode(TASK, 0, tree=True) as young:
                for move in ("apps.budget", *ROUND):
                    await take(young, move)
                for move in ROUND:
                    for episode, taken in zip((young, old), seconds[move], strict=True):
                        taken.append(await take(episode, move))
    early, late = (sum(median(pair[side]) for pair in seconds.values()) for side in (0, 1))
    print(f"From step {AGE}, against steps 7-11: {late / early:.2f}x", end=" ")
    print(f"({late / len(ROUND) * 1000:.0f} ms against {early / len(ROUND) * 1000:.0f} ms)")


def draws(level: int) -> None:
    for template in select([f"job/*@{level}"]):
        spent = [
            timeit(partial(template.build, seed), timer=time.process_time, number=1)
            for seed in range(5)
        ]
        print(f"{template.id}: median {median(spent):.2f} s, longest {max(spent):.2f} s")


async def main(level: int) -> None:
    draws(level)
    async with AsyncSandbox() as sandbox:
        await length(sandbox)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--level", type=int, default=5, choices=range(1, 6))
    asyncio.run(main(parser.parse_args().level))
