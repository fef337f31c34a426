import re
import subprocess
import sys
from pathlib import Path

import pytest
from tellerbox.tasks.registry import select

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {
    f"{page.name}:{number}": code
    for page in PAGES
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text(), re.S), 1)
}


@pytest.mark.parametrize("example", EXAMPLES)
def test_example_runs(example, tmp_path, chromium):
    done = subprocess.run(
        [sys.executable, "-c", EXAMPLES[example]], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_every_template_is_listed_with_its_difficulty_and_step_budget():
    listed = re.findall(
        r"^\| `(\w+/[\w-]+)` \| (\w+) \| (\d+) \|", (ROOT / "docs/tasks.md").read_text(), re.M
    )
    built_in = [t for t in select() if t.write.__module__.startswith("tellerbox.")]
    assert sorted(listed) == [(t.id, t.difficulty, str(t.max_steps)) for t in built_in]


def test_the_example_template_is_solved_through_pixels(tellerbox, tmp_path, chromium):
    [example] = [code for code in EXAMPLES.values() if code.startswith("# mine.py")]
    (tmp_path / "mine.py").write_text(example)
    done = tellerbox("run", "--tasks-file", "mine.py")
    assert done.stdout.startswith("1 of 1 episodes succeeded")
