"""The templates, by id."""

import runpy
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from enum import StrEnum, auto
from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from pkgutil import walk_packages

from ..engines import Profile, Rng, World, generate
from ..engines.apps.registry import engines, find_engine
from ..engines.rng import TRAINING_SEEDS
from .blame import located
from .held_out import HELD_OUT
from .redraw import Unfit, stand_ins, well_posed
from .task import Task


class Difficulty(StrEnum):
    EASY = auto()
    MEDIUM = auto()
    HARD = auto()

    @classmethod
    def of_work(cls, work: float) -> "Difficulty":
        """Returns the tier for a solution's actions on screen, plus the facts that it needs."""
        return cls.EASY if work < 9 else cls.MEDIUM if work < 18 else cls.HARD


class Skill(StrEnum):
    ANOMALY = auto()
    CALCULATE = auto()
    COMPARE = auto()
    DECLINE = auto()
    DIALOGUE = auto()
    DRAG = auto()
    FORM = auto()
    GRID = auto()
    JUDGE = auto()
    PLAN = auto()
    READ = auto()
    REPORT = auto()
    SAFETY = auto()
    SEARCH = auto()
    SELECT = auto()
    TREND = auto()


INVESTOR = Profile(invests=True, months=6)
"""The default household of a template that uses the terminal or the viewer."""
ENTRY_POINTS = "tellerbox.templates"
_FILE, _CATALOG = "<tasks file>", f"{__package__}.catalog"
Writer = Callable[[World, Rng], Task]
LISTED_LEVELS, MOST_LEVEL = 5, 10
JOBS = "job/*"
"""The glob of all jobs. No glob matches one unless it starts with `job/`, since they are long."""
_STEP_BUDGETS = {Difficulty.EASY: 25, Difficulty.MEDIUM: 40, Difficulty.HARD: 60}


class UnknownTask(ValueError):
    pass


@dataclass(frozen=True)
class Template:
    id: str
    difficulty: Difficulty
    skills: tuple[Skill, ...]
    max_steps: int
    version: int
    profile: Profile | None
    any_world: bool
    """Whether it can be set on a stored world, in place of the one that its seed generates."""
    write: Writer
    opens: str
    """The app whose first page an episode starts on."""

    @property
    def app(self) -> str:
        return self.id.partition("/")[0]

    @property
    def held_out(self) -> bool:
        """Whether training never draws it."""
        return self.id in HELD_OUT

    @property
    def summary(self) -> str:
        """The first line of its function's docstring."""
        return (self.write.__doc__ or "").partition("\n")[0]

    @property
    def page(self) -> str:
        return f"/{self.opens}/"

    def build(self, seed: int, stored: World | None = None) -> tuple[World, Task]:
        """The start world and the task. Both depend on the id, the seed and `stored` alone."""
        if stored and not self.any_world:
            raise Unfit(f"{self.id} runs only on the worlds that it generates.")
        *spares, last = [seed] if stored else [seed, *stand_ins(seed)]
        for number in spares:
            with suppress(Unfit):
                return self._set_on(generate(number, self.profile), seed)
        return self._set_on(stored or generate(last, self.profile), seed)

    def _set_on(self, given: World, seed: int) -> tuple[World, Task]:
        name = self.id.removesuffix("-relaxed")  # That is the same task, but for its clock.
        rng = Rng(name, seed)

        def draw() -> tuple[World, Task]:
            world = given.copy()
            return world, self.write(world, rng)

        world, task = well_posed(draw, self.id)
        brief, *others = Rng(name, seed, "phrasing").shuffled([task.brief, *task.phrasings])
        return world, replace(task, brief=brief, phrasings=others)


_templates: dict[str, Template] = {}
_jobs: dict[str, Template] = {}


def register_job(level: Template) -> None:
    _jobs[level.id] = level


def template(
    difficulty: Difficulty | str,
    skills: Iterable[Skill] | str,
    *,
    app: str = "budget",
    max_steps: int | None = None,
    version: int = 1,
    profile: Profile | None = None,
    any_world: bool = False,
    opens: str | None = None,
) -> Callable[[Writer], Template]:
    """Register a function as the template `<app>/<its name, with dashes>`.

    The function may set the world up by changing it; the episode starts from what it leaves.
    If it calls `require` in vain, it is called again.
    """
    if max_steps is not None and not 1 <= max_steps <= 10_000:
        raise ValueError(f"max_steps is from 1 to 10,000, not {max_steps}.")
    tier, names = Difficulty(difficulty), skills.split() if isinstance(skills, str) else skills
    tags, apps = tuple(sorted(map(Skill, names))), {engine.name: engine for engine in engines()}
    first = find_engine((app if app in apps else "budget") if opens is None else opens).name
    household = profile or (INVESTOR if {app, first} & {"brokerage", "filings", "cross"} else None)
    added = [find_engine(name).name for name in (household.apps if household else ())]
    added += [name for name in (app, first) if name in apps and apps[name].state]
    if added:
        household = replace(household or Profile(), apps=[*dict.fromkeys(added)])

    def register(write: Writer) -> Template:
        id = f"{app}/{write.__name__.replace('_', '-')}"
        if not write.__module__.startswith(_CATALOG):
            _load_catalog()
        if id in _templates and not _may_replace(_templates[id].write.__module__, write.__module__):
            raise ValueError(f"There is already a template {id}.")
        budget = max_steps or _STEP_BUDGETS[tier]
        made = Template(id, tier, tags, budget, version, household, any_world, write, first)
        _templates[id] = made
        return made

    return register


def _may_replace(module: str, by: str) -> bool:
    """A file stands in for its installed copy, but never for a built-in template."""
    return module == by or (by == _FILE and not module.startswith("tellerbox."))


def load_templates(path: Path) -> list[str]:
    """Run a file of templates, and return their ids."""
    _load_installed()
    earlier = {**_templates}
    try:
        names = runpy.run_path(str(path), run_name=_FILE)
    except Exception as error:
        raise ValueError(f"Cannot load {path}: {located(error, anywhere=False)}") from None
    named = {value.id for value in names.values() if isinstance(value, Template)}
    if ids := [id for id, made in _templates.items() if id in named or made is not earlier.get(id)]:
        return ids
    raise ValueError(f"{path} has no function under @template.")


@cache
def _load_catalog() -> None:
    for module in walk_packages(import_module(_CATALOG).__path__, f"{_CATALOG}."):
        import_module(module.name)


@cache
def _load_installed() -> None:
    """Imports the catalog, and each module that an installed package names in its entry points."""
    _load_catalog()
    for point in entry_points(group=ENTRY_POINTS):
        try:
            point.load()
        except Exception as error:
            why = located(error, anywhere=False)
            raise ValueError(f"Cannot load the templates of {point.value}: {why}") from None


def find_template(id: str) -> Template:
    _load_installed()
    if not (found := _templates.get(id) or _jobs.get(id)):
        raise _unknown(id, ())
    return found


def select(globs: Sequence[str] = ()) -> list[Template]:
    """The templates that match any glob, or all but the jobs, by id."""
    _load_installed()
    ids: set[str] = set()
    for glob in globs or "*":
        among = _listed_jobs() if glob.startswith("job/") else _templates
        if not (found := [glob] if glob in _jobs else [i for i in among if fnmatchcase(i, glob)]):
            raise _unknown(glob, {JOBS, *(f"{made.app}/*" for made in _templates.values())})
        ids.update(found)
    return [find_template(id) for id in sorted(ids)]


def _listed_jobs() -> list[str]:
    levels = tuple(f"@{level}" for level in range(1, LISTED_LEVELS + 1))
    return [id for id in _jobs if id.endswith(levels)]


def may_draw(template: Template, globs: Sequence[str], seed: int) -> bool:
    """Whether globs that match a template give it on a seed. To train on, it must be named."""
    return not template.held_out or seed < TRAINING_SEEDS.start or template.id in globs


def drawable(globs: Sequence[str], seed: int) -> list[Template]:
    """The templates that globs give on a seed. There is at least one."""
    if found := [template for template in select(globs) if may_draw(template, globs, seed)]:
        return found
    raise UnknownTask(
        f"Every task that matches {' or '.join(globs)} is held out of training, and {seed} is a"
        f" training seed. Use a seed below {TRAINING_SEEDS.start}, or name each task in full."
    )


def _unknown(wanted: str, globs: Iterable[str]) -> UnknownTask:
    if f"{(name := str(wanted).partition('@')[0])}@1" in _jobs:
        levels = f"from {name}@1 to {name}@{MOST_LEVEL}"
        return UnknownTask(f"No task matches {wanted!r}. That job has levels {levels}.")
    near = get_close_matches(str(wanted), [*_templates, *_listed_jobs(), *globs], n=1)
    hint = f"Did you mean {near[0]}?" if near else "`tellerbox tasks` lists them."
    return UnknownTask(f"No task matches {wanted!r}. {hint}")
