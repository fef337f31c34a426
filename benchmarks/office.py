"""A step in a sheet of 5,000 filled cells, and in a document, against one in the register.

python benchmarks/office.py [ROUNDS]

The three episodes take turns action by action. It needs an idle machine.
"""

import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from itertools import zip_longest
from statistics import geometric_mean, median
from typing import Any

from tellerbox.engines import CreateWorkbook, ListDocuments, Profile, World, generate
from tellerbox.engines.history.snapshot import Snapshot
from tellerbox.sandbox import Sandbox
from tellerbox.store.store import Store

Stop = tuple[str, str]
"""What a step does, and the end of its element's key or the text that it types."""
Step = tuple[str, dict[str, Any]]


def big_world() -> World:
    """Has a workbook of 500 rows by 10 columns, of which two are formulas."""
    world = generate(1000, Profile(apps=["office"]))
    rows = [
        [
            *(str(n), f"03/{n % 28 + 1}/2026", f"Payee {n % 61}", f"Category {n % 12}", "Cleared"),
            *(f"${n * 7 % 400}.25", str(n % 9), "8.25%", f"=F{n}*G{n}", f"=ROUND(I{n}*H{n},2)"),
        ]
        for n in range(1, 501)
    ]
    world.apply(CreateWorkbook(rows=rows))
    return world


def tours(world: World) -> dict[str, tuple[list[str], list[Stop]]]:
    """Returns each page's clicks on the way in, and its round. A stop with no kind is not timed."""
    longest = max(world.ask(ListDocuments()), key=lambda one: one.pages)
    text = "pennywhistle grocery"
    return {
        "Register": ([], [
            ("link", "accounts.checking"), ("click", ".pick"), ("submit", ".clear"),
            ("click", "filter.search"), ("type", text), ("scroll", "register:pane"),
            ("", "nav.dashboard"),
        ]),
        "Sheet": (["apps.office", "nav.sheets"], [
            ("link", "w1.open"), ("", "sheet.name"), ("", "C1\n"), ("click", "grid.5:F"),
            ("submit", "sheet.more"), ("", "sheet.undo"), ("click", "grid.7:C"), ("type", text),
            ("submit", "grid.9:C"), ("", "sheet.undo"), ("scroll", "grid:pane"), ("", "nav.sheets"),
        ]),
        "Document": (["apps.office", "nav.documents"], [
            ("link", f"{longest.id}.open"), ("submit", "viewer.next"), ("click", "viewer.find"),
            ("type", text), ("scroll", "doc:pane"), ("", "nav.documents"),
        ]),
    }  # fmt: skip


def aimed(episode: Any, stops: list[Stop]) -> list[Step]:
    """Takes each stop with the tree, checks that it has an effect, and returns the actions."""
    steps: list[Step] = []
    for kind, given in stops:
        before, action = episode.observation, dict[str, Any](action="type", text=given)
        if node := next((n for n in before.tree.walk() if (n.key or "").endswith(given)), None):
            action = {"action": "left_click", "coordinate": node.center}
        elif kind != "type" and "\n" not in given:
            raise RuntimeError(f"There is no {given}.")
        if kind == "scroll":
            action |= {"action": "scroll", "direction": "down", "amount": 300}
        if episode.step(action).observation.screenshot == before.screenshot:
            raise RuntimeError(f"The {kind} on {given} changes nothing.")
        steps.append((kind, action))
    return steps


def main(rounds: int, database_url: str) -> None:
    start, store = Snapshot.of(big_world()), Store(database_url)
    times = defaultdict[tuple[str, str], list[float]](list)
    with Sandbox(database_url=database_url) as sandbox, ExitStack() as stack:

        def opened(**options: Any) -> Any:
            world = store.create(start, scratch=True)
            episode = sandbox.episode(world=world, instruction="Look.", max_steps=9999, **options)
            return stack.enter_context(episode)

        walks: list[list[tuple[str, Any, Step]]] = []
        for page, (way, stops) in tours(start.world).items():
            steps = aimed(opened(tree=True), [*(("", key) for key in way), *stops])
            episode, steps = opened(), steps[: len(way)] + steps[len(way) :] * rounds
            walks.append([(page, episode, step) for step in steps])
        for turn in zip_longest(*walks):
            for page, episode, (kind, action) in filter(None, turn):
                began = time.perf_counter()
                episode.step(action)
                times[page, kind].append(1000 * (time.perf_counter() - began))
    kinds = "click", "type", "scroll", "link", "submit"
    print("| Median ms |", " | ".join(map(str.title, kinds)), "| Against the register |")
    for page in tours(start.world):
        own, base = ([median(times[name, kind]) for kind in kinds] for name in (page, "Register"))
        ratio = geometric_mean([a / b for a, b in zip(own, base, strict=True)])
        print(f"| {page} |", " | ".join(f"{ms:.0f}" for ms in own), f"| {ratio:.2f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(int(sys.argv[1]) if sys.argv[1:] else 20, f"sqlite:///{folder}/bench.db")
