"""The mean time of a reset, and in the filings of a first search too, by how seeds are drawn.

python benchmarks/seeds.py

The three ways take turns in `tools` mode, on universes that the process has not built.
"""

import random
import resource
import time
from itertools import count
from statistics import fmean
from tempfile import TemporaryDirectory

from tellerbox.engines.rng import TRAINING_SEEDS
from tellerbox.sandbox import Sandbox
from tellerbox.tasks import TrainingSeeds

RESETS, SCATTERED = 200, 10
SEARCH = {"action": "tool", "name": "search_filings", "arguments": {"text": "supplier"}}
TASKS = {"brokerage/annual-figure": None, "filings/size-of-workforce": SEARCH}


def reset_ms(sandbox: Sandbox, task: str, seed: int) -> float:
    started = time.perf_counter()
    with sandbox.episode(task, seed, mode="tools") as episode:
        if TASKS[task] and (error := episode.step(TASKS[task]).observation.error):
            raise RuntimeError(error)
        return (time.perf_counter() - started) * 1000


with TemporaryDirectory() as folder, Sandbox(database_url=f"sqlite:///{folder}/db") as sandbox:
    for number, task in enumerate(TASKS, 1):
        reset_ms(sandbox, task, 0)
        ordered, drawn, rng = count(10_000 * number), TrainingSeeds(number), random.Random(number)
        times = [
            [reset_ms(sandbox, task, next(s)) for s in (ordered, drawn)] for _ in range(RESETS)
        ]
        base, ours = map(fmean, zip(*times, strict=True))
        wide = fmean(reset_ms(sandbox, task, rng.choice(TRAINING_SEEDS)) for _ in range(SCATTERED))
        print(
            f"{task}: ordered {base:.0f} ms, drawn {ours / base:.2f}x, scattered {wide / base:.1f}x"
        )
print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")
