"""Time and peak memory of `tellerbox evaluate` on 100,000 predictions.

    python benchmarks/evaluate.py SPLIT [--examples N]

The split's own lines are repeated under new ids, in a folder with no images at all. Each
prediction is its example's ground truth, once as actions and once as a model's text.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from tellerbox.actions.vocabulary import read_step
from tellerbox.actions.writing import written


def write(split: Path, folder: Path, count: int) -> None:
    examples = [json.loads(line) for line in (split / "test.jsonl").read_bytes().splitlines()]
    bodies = {"test": [], "actions": [], "text": []}
    for example in examples:
        del example["id"]
        truth = example["ground_truth"]
        text = {"output": written(read_step(truth), "Go on."), "dialect": "qwen"}
        for name, fields in (("test", example), ("actions", {"actions": truth}), ("text", text)):
            bodies[name].append(json.dumps(fields, separators=(",", ":"))[1:])
    for name, lines in bodies.items():
        with (folder / f"{name}.jsonl").open("w") as file:
            for number, body in zip(range(count), cycle(lines)):
                file.write(f'{{"id":"{number}",{body}\n')


def measure(folder: Path, name: str) -> None:
    command = [sys.executable, "-c", "from tellerbox.cli.main import main; main()", "evaluate"]
    start = time.perf_counter()
    child = subprocess.Popen(
        [*command, folder, folder / f"{name}.jsonl", "--json"], stdout=subprocess.PIPE
    )
    assert child.stdout
    found = json.load(child.stdout)
    _, _, usage = os.wait4(child.pid, 0)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(
        f"{found['examples']:>7,} as {name:7}  {time.perf_counter() - start:5.1f} s"
        f"  ({usage.ru_utime + usage.ru_stime:.1f} s of CPU)  peak {megabytes:.0f} MB"
        f"  accuracy {found['accuracy']:.3f}"
        f"  test.jsonl {(folder / 'test.jsonl').stat().st_size / 1e6:,.0f} MB"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", type=Path)
    parser.add_argument("--examples", type=int, default=100_000)
    options = parser.parse_args()
    for count in (options.examples // 100, options.examples):
        with tempfile.TemporaryDirectory() as scratch:
            write(options.split, Path(scratch), count)
            for name in ("actions", "text"):
                measure(Path(scratch), name)
