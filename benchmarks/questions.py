"""Counts distinct research questions, and finds the best constant answer to each template.

python benchmarks/questions.py [--seeds 7000]

These are the very questions that the templates ask on those seeds. Two are the same if their
briefs are, whatever the universe.
"""

import argparse
from collections import Counter
from datetime import datetime
from functools import partial
from itertools import accumulate

from rich.console import Console
from rich.progress import track
from rich.table import Table
from tellerbox.engines import Rng, generate
from tellerbox.engines.generator import start_date
from tellerbox.engines.market.generator.universe import WORLDS_IN_A_UNIVERSE
from tellerbox.tasks import Near
from tellerbox.tasks.answers.expected import Expected
from tellerbox.tasks.redraw import well_posed
from tellerbox.tasks.registry import INVESTOR, select

_MODULES = "fundamentals", "prices", "screens"
QUESTIONS = {
    t.id: t.write for t in select(["brokerage/*"]) if t.write.__module__.endswith(_MODULES)
}


def best_constant(answers: list[Expected]) -> float:
    """The largest share that one reply gets right: for numbers, the most ranges that overlap."""
    ranges = [
        (a.value - a.tolerance, a.value + a.tolerance) for a in answers if isinstance(a, Near)
    ]
    if not ranges:
        return Counter(map(str, answers)).most_common(1)[0][1] / len(answers)
    edges = sorted([*((low, False) for low, _ in ranges), *((high, True) for _, high in ranges)])
    return max(accumulate(-1 if closes else 1 for _, closes in edges)) / len(answers)


def count(seeds: int) -> None:
    briefs: dict[str, set[str]] = {id: set() for id in QUESTIONS}
    answers: dict[str, list[Expected]] = {id: [] for id in QUESTIONS}
    world = generate(0, INVESTOR)  # A question reads only its market, so one household serves.
    for seed in track(range(seeds), "Seeds", console=Console(stderr=True)):
        world.brokerage.universe = seed // WORLDS_IN_A_UNIVERSE
        world.now = datetime.combine(start_date(seed, INVESTOR), world.now.time())
        for id, ask in QUESTIONS.items():
            question = well_posed(partial(ask, world, Rng(id, seed)), id)
            briefs[id].add(question.brief)
            answers[id].append(question.expect[0].expected)
    table = Table("Template", "Distinct", "Best constant answer")
    for id in sorted(QUESTIONS):
        table.add_row(id, f"{len(briefs[id]):,}", f"{best_constant(answers[id]):.1%}")
    table.add_row(f"All, on {seeds:,} seeds", f"{sum(map(len, briefs.values())):,}")
    Console(width=100).print(table)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Count the research questions.")
    parser.add_argument("--seeds", type=int, default=7000)
    count(parser.parse_args().seeds)
