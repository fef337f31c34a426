"""What an app may register, and how the records of any state are graded."""

from dataclasses import dataclass, field, make_dataclass, replace
from types import SimpleNamespace

import pytest
from flask import Blueprint
from tellerbox.apps import register_app
from tellerbox.engines import Command, Profile, Tables, World, generate, register_engine
from tellerbox.engines.apps import registry
from tellerbox.engines.requests import Request
from tellerbox.engines.versions import ENGINE_VERSION
from tellerbox.rollouts.audit.offline import OfflineTask
from tellerbox.scorer.compatibility import Incompatible, check_engine
from tellerbox.tasks import Achieved, Task, template


@dataclass(frozen=True)
class Crate:
    """Its fields have names that mean something else in the built-in apps."""

    id: str
    number: str = ""
    parts: int = 0
    symbols: str = ""
    priority: int = 0


@dataclass
class Depot(Tables):
    crates: dict[str, Crate] = field(default_factory=dict)
    shelves: dict[str, str] = field(default_factory=dict)
    open: bool = True
    issued: int = 0


@pytest.fixture(autouse=True)
def scratch_registries(monkeypatch):
    monkeypatch.setattr(registry, "_engines", {**registry._engines})
    monkeypatch.setattr(Request, "kinds", {**Request.kinds})


@pytest.fixture
def depot():
    class Store(Command):
        """Change the depot."""

        crate: str = ""
        terms: dict = {}  # noqa: RUF012
        shelf: str = ""
        open: bool = True

        def apply(self, world):
            state = world.state(Depot)
            state.open, state.issued = self.open, state.issued + 1
            if self.crate:
                old = state.crates.get(self.crate, Crate(self.crate))
                state.crates[self.crate] = replace(old, **self.terms)
            if self.shelf:
                state.shelves["top"] = self.shelf
            return "Stored."

    register_engine("depot", state=Depot, requests=[Store], ungraded=["issued"])
    return generate(3, Profile(months=1, apps=["depot"])).after(Store(crate="old")), Store


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ({"crate": "new", "terms": {"number": "7"}}, {"crate": "new", "terms": {"number": "8"}}),
        *(
            ({"crate": "old", "terms": {name: one}}, {"crate": "old", "terms": {name: other}})
            for name, one, other in [("parts", 2, 3), ("symbols", "ab", "ba"), ("priority", 1, 2)]
        ),
        ({"shelf": "tea"}, {"shelf": "rum"}),
        ({"open": False}, {"open": False, "shelf": "rum"}),
        ({"shelf": "tea"}, {"shelf": "tea", "open": False}),
    ],
)
def test_any_field_of_a_state_is_graded(depot, right, wrong):
    world, store = depot
    offline = OfflineTask(world, Task(brief="Store it.", expect=[Achieved(store(**right))]))
    plays = [store(**right)], [store(**wrong)], [], [store(**right), store(**right)]
    assert [offline.play(moves).report.success for moves in plays] == [True, False, False, True]


def test_a_state_is_stored_whole_and_copies_do_not_share_it(depot):
    world, store = depot
    later = world.after(store(crate="new", shelf="tea"))
    assert (World.load(later.dump()), list(world.state(Depot).crates)) == (later, ["old"])


def test_a_recording_from_another_version_of_an_app_is_refused(depot):
    recorded = SimpleNamespace(engine_version=ENGINE_VERSION, steps=[], task=None)
    check_engine(recorded, depot[0])
    register_engine("depot", state=Depot, requests=[], version=2)
    with pytest.raises(Incompatible, match="version 1 of the app depot, and this is version 2"):
        check_engine(recorded, depot[0])


def test_a_command_cannot_take_a_built_in_name():
    built_in = Request.kinds["make_payment"]
    with pytest.raises(TypeError, match="make_payment is already"):

        class MakePayment(Command):
            """Pay nobody."""

            def apply(self, world):
                return ""

    assert Request.kinds["make_payment"] is built_in


@pytest.mark.parametrize("asked", [{"opens": "payrol"}, {"profile": Profile(apps=["payrol"])}])
def test_an_unknown_app_is_refused_where_the_template_is_declared(asked):
    with pytest.raises(ValueError, match=r"There is no app 'payrol'\. The apps are budget, "):
        template("easy", "read", **asked)


@pytest.mark.parametrize("name", ["budget", "static", "My App", ""])
def test_a_name_that_is_taken_or_unfit_is_refused(name):
    with pytest.raises(ValueError, match=r"already an app|An app's name"):
        register_engine(name, state=Depot, requests=[])


LOOSE = make_dataclass("Loose", [("id", str)])
LISTING = make_dataclass("Listing", [("tags", list[str])], frozen=True)


@pytest.mark.parametrize(
    "kind", [list[str], dict, dict[str, LOOSE], dict[str, LISTING], dict[int, str], set[str] | None]
)
def test_a_state_that_copies_would_share_is_refused(kind):
    state = make_dataclass("State", [("held", kind, field(default=None))], bases=(Tables,))
    with pytest.raises(TypeError, match=r"State\.held must be an immutable value"):
        register_engine("shared", state=state, requests=[])


@pytest.mark.parametrize(
    ("blueprint", "options", "why"),
    [
        ("other", {}, "must have that name"),
        ("depot", {"labels": {"Crates": ["Boxes"]}}, "a name in each of"),
        ("depot", {"assets": ["depot.css"]}, "has no depot.css"),
    ],
)
def test_pages_that_could_not_be_shown_are_refused(depot, blueprint, options, why):
    engine = registry.find_engine("depot")
    with pytest.raises(ValueError, match=why):
        register_app(engine, Blueprint(blueprint, __name__), title="Depot", **options)
