"""The shape of the source: small folders, no circle of imports, and types that users can see."""

import tomllib
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

ROOT = Path(__file__).parent.parent
PACKAGES = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["package-dir"]
PARTS = {name: folder for name, folder in PACKAGES.items() if name.startswith("tellerbox.")}


def test_no_imports_form_a_circle():
    graph = grimp.build_graph(*PARTS, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert "tellerbox.engines.world" in imports["tellerbox.engines.requests"]
    TopologicalSorter(imports).prepare()  # It raises, and names the circle.


def test_no_folder_holds_more_than_fifteen_modules():
    roots = {*PARTS.values(), "tests", "benchmarks"}
    sizes = Counter(path.parent for root in roots for path in (ROOT / root).rglob("*.py"))
    assert len(sizes) > 50
    assert [str(folder) for folder, size in sizes.items() if size > 15] == []


def test_each_part_is_marked_as_typed():
    assert [part for part in PARTS.values() if not (ROOT / part / "py.typed").exists()] == []
