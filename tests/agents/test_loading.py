import sys

import pytest
from tellerbox.agents.loading import load_agent


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("orcale", "use oracle, oracle:varied, noop, random, openai:MODEL, .* or module:Class"),
        ("no_such_module:Agent", "ModuleNotFoundError"),
        ("json:Agent", "AttributeError"),
        ("json:JSONDecoder", "not a class with an act"),
    ],
)
def test_a_bad_name_is_refused_with_the_reason(name, reason):
    with pytest.raises(ValueError, match=reason):
        load_agent(name)


def test_a_class_in_the_working_folder_is_built_afresh_with_no_arguments(tmp_path):
    (tmp_path / "looker.py").write_text("class Agent:\n  tree = True\n  def act(self, seen): ...")
    kind = load_agent("looker:Agent")
    assert (kind.tree, kind.source) == (True, "model")
    assert kind.build("task", "rng") is not kind.build("task", "rng")
