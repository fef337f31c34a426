"""Measures each template's work from the oracle's runs on screen, and writes `work.json`.

    tellerbox run --suite core-1 --out runs/oracle
    python benchmarks/difficulty.py runs/oracle

Templates that the runs lack keep their figures. It lists those whose tier must change.
"""

import json
import sys
from pathlib import Path
from statistics import fmean

from tellerbox.rollouts.run.folder import RunFolder
from tellerbox.tasks.registry import Difficulty, find_template
from tellerbox.trajectories.rates import grouped
from tellerbox.trajectories.results import Result

FILE = Path(__file__).parents[1] / "tests/tasks/every_template/work.json"


def work(result: Result) -> int:
    """The solution's actions, and the facts that the task needs."""
    _, task = find_template(result.task).build(result.seed)
    return (result.actions or 0) + len(set(task.evidence))


def main(runs: list[str]) -> None:
    solved: list[Result] = []
    for run in runs:
        settings = (folder := RunFolder(Path(run))).read()
        if (settings.agent, settings.mode) != ("oracle", "gui"):
            sys.exit(f"{run} is not a run of the oracle on screen.")
        solved += [result for result in folder.in_order() if result.success]
    measured = json.loads(FILE.read_text()) if FILE.exists() else {}
    for task, results in grouped(solved, lambda result: result.task).items():
        measured[task] = round(fmean(map(work, results)), 1)
        if (tier := Difficulty.of_work(measured[task])) != find_template(task).difficulty:
            print(task, tier)
    FILE.write_text(json.dumps(measured, indent=1, sort_keys=True) + "\n")


if __name__ == "__main__":
    main(sys.argv[1:])
