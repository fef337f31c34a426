"""How `serve --processes N` shares out its work, and its CPU a step against one process's.

python benchmarks/processes.py

It starts both servers, and gives each the same groups of episodes in turns. It exits 1 if a
worker's share is a fifth off an even one, or if a step takes over 1.2 times the CPU.
"""

import argparse
import asyncio
import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import AsyncExitStack, suppress

import psutil
from serving import Server, server
from tellerbox.sandbox import AsyncEpisode, AsyncSandbox
from tellerbox.trajectories.trajectory import MOST_STEPS

TASK, FIRST_SEED = "budget/pay-costliest-debt", 1000
LAPS = {
    "tools": [{"action": "tool", "name": "list_debts"}] * 100,
    "gui": [
        {"action": "left_click", "coordinate": [60, 327]},
        {"action": "key", "keys": ["tab"]},
        {"action": "left_click", "coordinate": [60, 290]},
        {"action": "screenshot"},
    ],
}
"""What each episode does in a turn: the cheapest of queries, or two links and two lesser steps."""
MOST_CPU, MOST_UNEVEN = 1.2, 0.2


def cpu(served: Server) -> Counter[str]:
    """The CPU seconds so far of a server's whole process tree, and of each child's."""
    trees = {"all": served.process} | {str(one.pid): one for one in served.process.children()}
    return Counter({name: seconds([p, *p.children(True)]) for name, p in trees.items()})


def seconds(processes: Iterable[psutil.Process]) -> float:
    total = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])  # Its own, and that of children that have exited.
    return total


async def open_groups(box: AsyncSandbox, mode: str, groups: int, size: int) -> list[AsyncEpisode]:
    async def group(seed: int) -> list[AsyncEpisode]:
        first = await box.episode(TASK, seed, mode=mode, max_steps=MOST_STEPS)
        return [first, *(await first.forks(size - 1) if size > 1 else [])]

    opened = await asyncio.gather(*(group(FIRST_SEED + number) for number in range(groups)))
    return [episode for episodes in opened for episode in episodes]


async def lap(episode: AsyncEpisode, mode: str) -> None:
    for action in LAPS[mode]:
        if error := (await episode.step(action)).observation.error:
            raise RuntimeError(error)


async def compare(one: Server, many: Server, mode: str, asked: argparse.Namespace) -> bool:
    """Prints a mode's row, and returns whether it is within the limits."""
    spent = {served.url: Counter[str]() for served in (one, many)}
    async with AsyncExitStack() as stack:
        episodes: dict[str, list[AsyncEpisode]] = {}
        for url in spent:
            box = await stack.enter_async_context(AsyncSandbox(url=url))
            episodes[url] = await open_groups(box, mode, asked.groups, asked.size)
        for turn in range(asked.turns + 1):
            for served in (one, many) if turn % 2 else (many, one):
                before = cpu(served)
                await asyncio.gather(*(lap(episode, mode) for episode in episodes[served.url]))
                if turn:  # The first warms up.
                    spent[served.url] += cpu(served) - before
    steps = asked.turns * asked.groups * asked.size * len(LAPS[mode])
    alone, together = (spent[served.url].pop("all") / steps for served in (one, many))
    workers = [spent[many.url][str(worker.pid)] / steps for worker in many.process.children()]
    shares = [worker / sum(workers) for worker in workers]
    print(
        f"{mode}, {steps:,} steps: {alone * 1000:.2f} ms of CPU a step with 1 process and"
        f" {together * 1000:.2f} ms with {len(workers)}, or {together / alone:.2f}x."
        f" The workers' shares are {', '.join(f'{share:.0%}' for share in shares)},"
        f" and the front takes {1 - sum(workers) / together:.0%} of the whole."
    )
    even = all(abs(share * len(shares) - 1) <= MOST_UNEVEN for share in shares)
    return even and together / alone <= MOST_CPU


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--processes", type=int, default=2)
    parser.add_argument("--mode", choices=LAPS, help="just one")
    parser.add_argument("--groups", type=int, default=4)
    parser.add_argument("--size", type=int, default=2, help="a group's episode and its forks")
    parser.add_argument("--turns", type=int, default=8)
    asked = parser.parse_args()
    if asked.processes < 2 or min(asked.groups, asked.size, asked.turns) < 1:
        parser.error("--processes is at least 2, and the other counts at least 1")
    with server(1) as one, server(asked.processes) as many:
        modes = [asked.mode] if asked.mode else LAPS
        within = [asyncio.run(compare(one, many, mode, asked)) for mode in modes]
    sys.exit(not all(within))


if __name__ == "__main__":
    main()
