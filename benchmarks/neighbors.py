"""How long one client's steps wait while another client keeps the server busy.

python benchmarks/neighbors.py

One client makes 64 `close_month` calls and then 32 forks. Meanwhile another takes `tools` steps,
one after the other, and times each. It exits 1 if any took 2 seconds or more.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from serving import server
from tellerbox.actions.vocabulary import MOST_ACTIONS
from tellerbox.sandbox import Episode, Sandbox
from tellerbox.trajectories.trajectory import MOST_STEPS

TASK, SEED = "budget/pay-costliest-debt", 1001
CLOSE = {"action": "tool", "name": "close_month"}
LOOK = {"action": "tool", "name": "list_debts"}
LIMIT_SECONDS = 2
PAUSE_SECONDS = 0.05


def step(episode: Episode, actions: object) -> None:
    if error := episode.step(actions).observation.error:
        raise RuntimeError(error)


def close_months(episode: Episode, months: int) -> None:
    """Closes them in as few steps as the limit on a step allows, which is the hardest case."""
    for done in range(0, months, MOST_ACTIONS):
        step(episode, [CLOSE] * min(MOST_ACTIONS, months - done))


def longest_wait(name: str, work: Callable[[], object], neighbor: Episode) -> float:
    """Times the neighbor's steps for as long as `work` runs, and prints a row."""
    waits, began = list[float](), time.perf_counter()
    with ThreadPoolExecutor(1) as thread:
        working = thread.submit(work)
        while not (waits and working.done()):
            sent = time.perf_counter()
            step(neighbor, LOOK)
            waits.append(time.perf_counter() - sent)
            time.sleep(PAUSE_SECONDS)
        working.result()
    print(
        f"{name}, {time.perf_counter() - began:.1f} s: {len(waits)} steps beside it,"
        f" median {statistics.median(waits) * 1000:.0f} ms, longest {max(waits) * 1000:.0f} ms"
    )
    return max(waits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--months", type=int, default=64)
    parser.add_argument("--forks", type=int, default=32)
    asked = parser.parse_args()
    with server() as (url, *_), Sandbox(url=url) as one, Sandbox(url=url) as other:
        busy, neighbor = (
            box.episode(TASK, SEED, mode="tools", max_steps=MOST_STEPS) for box in (one, other)
        )
        phases = {
            "Nothing": lambda: time.sleep(2),
            f"{asked.months} close_month calls": lambda: close_months(busy, asked.months),
            f"{asked.forks} forks": lambda: busy.forks(asked.forks),
        }
        longest = max(longest_wait(name, work, neighbor) for name, work in phases.items())
    print(f"Longest wait: {longest:.2f} s. The limit is {LIMIT_SECONDS} s.")
    sys.exit(longest >= LIMIT_SECONDS)


if __name__ == "__main__":
    main()
