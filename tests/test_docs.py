import re
import shutil
import subprocess
from pathlib import Path
from zipfile import ZipFile

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {
    f"{page.name}:{number}": code
    for page in PAGES
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text(), re.S), 1)
}
SERVER = "http://127.0.0.1:7860"
"""An example that names this address is given the tests' own server."""


@pytest.mark.parametrize("example", [n for n, code in EXAMPLES.items() if "def test_" not in code])
def test_example_runs(example, python, chromium, request):
    code = EXAMPLES[example]
    if SERVER in code:
        server = request.getfixturevalue("served_with_openenv" if "openenv" in code else "served")
        code = code.replace(SERVER, server.url)
    # Each page's first example shows that its imports suffice.
    done = python(code, fresh=example.endswith(":1"))
    assert (done.returncode, done.stderr) == (0, "")


def test_the_pytest_playwright_example_passes(python, tmp_path, chromium):
    [example] = [code for code in EXAMPLES.values() if "def test_" in code]
    (tmp_path / "test_mine.py").write_text(example)
    (tmp_path / "conftest.py").write_text(
        "import pytest\n@pytest.fixture(scope='session')\n"
        f"def browser_type_launch_args(): return dict(executable_path={chromium!r})"
    )
    plugins = "--disable-plugin-autoload", "-p", "playwright"
    done = python("import pytest; pytest.main()", *plugins)
    assert "1 passed" in done.stdout, done.stdout


@pytest.mark.skipif(not all(map(shutil.which, ["curl", "jq"])), reason="needs curl and jq")
def test_the_curl_example_runs(served, tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.S)
    script = "".join(block for block in blocks if "curl" in block).replace(SERVER, served.url)
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines() == re.findall(r"# prints (.*)", script)
    assert (tmp_path / "first.png").read_bytes().startswith(b"\x89PNG")
    assert "trajectory.json" in ZipFile(tmp_path / "episode.zip").namelist()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_catalog_is_what_the_registry_prints(python):
    printed = python((ROOT / "docs/catalog.py").read_text()).stdout
    assert printed == (ROOT / "docs/catalog.md").read_text()
    assert "|  |" not in printed


def test_the_example_templates_are_solved_through_pixels(tellerbox, tmp_path, chromium):
    examples = [code for code in EXAMPLES.values() if "@template" in code]
    (tmp_path / "mine.py").write_text("\n".join(examples))
    done = tellerbox("audit", "--tasks-file", "mine.py", "--narration")
    assert done.stdout == "3 of 3 tasks passed the audit.\n"


def test_each_test_that_the_pitfalls_name_exists():
    rows = re.findall(r"^\| (?!Fault).*", (ROOT / "docs/pitfalls.md").read_text(), re.M)
    assert rows
    for row in rows:
        named = re.findall(r"`(\S+\.py)::(\w+)`", row)
        assert named, row
        for path, name in named:
            assert f"\ndef {name}(" in (ROOT / "tests" / path).read_text(), name


def test_the_architecture_names_files_and_classes_that_exist():
    text = (ROOT / "docs/architecture.md").read_text()
    named = re.findall(r"`(\w+/[\w/]+\.\w+)`(?:, `(\w+)`)?", text)
    assert len(named) > 20
    for path, name in named:
        source = (ROOT / path).read_text()
        assert not name or re.search(rf"(class|def) {name}\b", source), (path, name)
