"""A recording's steps as they stand: the folded input, with the operator's edits."""

from dataclasses import dataclass, field, replace
from types import EllipsisType
from typing import NamedTuple

from ...actions import Action, ActionError
from ...actions import vocabulary as acts
from ...actions.grid import Viewport
from ...sandbox.episode.spec import EpisodeSpec
from ...scorer.user import Speech, User
from ...trajectories.trajectory import MOST_STEPS, Source, Target
from .events import Acted, Attached, Event, GradeSeen, Joined, Narrated, Undone
from .folding import Folded, InputFolder
from .live.input import Input, InputEffect
from .narration import Note, PendingNarration


class Refused(ValueError):
    """The error for an event that changes nothing."""


class Narration(NamedTuple):
    text: str
    later: bool


@dataclass
class Group:
    """One step of the trajectory."""

    parts: list[Folded] = field(default_factory=list[Folded])
    narration: Narration | None = None
    reply: str | None = None
    ends: bool = False

    @property
    def actions(self) -> list[Action]:
        return [action for part in self.parts for action in part.actions]

    @property
    def targets(self) -> list[Target | EllipsisType]:
        """The targets that were noted at the time: that of each part's first action."""
        return [
            part.target if part.target and not number else ...
            for part in self.parts
            for number in range(len(part.actions))
        ]

    @property
    def world(self) -> str | None:
        return self.parts[-1].world


class Script:
    def __init__(self, spec: EpisodeSpec, owner: str = "") -> None:
        self.operator = self._owner = owner
        """Whoever is at the recorder now."""
        self.operator_saw_grade = False
        self.has_undone = False
        self.pending = PendingNarration()
        self.notes: dict[int, Note] = {}
        self._spec, self._folder = spec, InputFolder(Viewport(*spec.options.viewport))
        self._joined: set[int] = set()
        self._automated: set[bool] = set()
        self._grade_told = False
        self._credits: list[tuple[int, str]] = []
        """Each step's id, with the name of someone who took or narrated it."""
        self._after_grade: set[int] = set()
        self._interruptions: dict[int, str] = {}

    @property
    def operators(self) -> list[str]:
        """The names of those whose steps or narration stand, in the order that they joined in."""
        standing = {step.id for step in self._folder.steps}
        names = [name for step, name in self._credits if step in standing]
        if self.ended:  # The words that wait go to the last step.
            names += self.pending.by
        return list(dict.fromkeys(names))

    @property
    def grade_seen(self) -> bool:
        """Whether any step that stands came with or after work by someone who saw the grade."""
        return any(step.id in self._after_grade for step in self._folder.steps)

    @property
    def source(self) -> Source:
        return "human" if self._automated == {False} else "scripted"

    @property
    def ended(self) -> bool:
        steps = self._folder.steps
        return bool(steps) and isinstance(steps[-1].actions[-1], Speech) and self.groups()[-1].ends

    def groups(self) -> list[Group]:
        groups: list[Group] = []
        user = User(self._spec.task)
        for part in self._folder.steps:
            if part.id not in self._joined:
                groups.append(Group())
            group = groups[-1]
            if note := self.notes.get(part.id):
                # Words for the middle of a group were said with its first actions' results in view.
                said = [group.narration.text] if group.narration else []
                later = note.later or bool(group.parts)
                group.narration = Narration(" ".join([*said, note.text]), later)
            group.parts.append(part)
            if isinstance(last := part.actions[-1], Speech):
                group.reply, group.ends = user.hear(last), bool(user.ended_by)
            if not group.ends and (interruption := self._interruptions.get(part.id)):
                group.reply = "\n".join(filter(None, [group.reply, interruption]))
        if groups and groups[-1].ends and self.pending.words:  # No step is left to take them.
            said = [last.text] if (last := groups[-1].narration) else []
            groups[-1].narration = Narration(" ".join([*said, self.pending.words]), later=True)
        return groups

    def steps_with(self, event: Input | Acted) -> int:
        """Returns the number of steps once `event` is in, leaving a new hover or scroll aside."""
        if isinstance(event, Acted):
            return len(self._folder.steps) + 1 - len(self._joined)
        ahead = self._folder.copy()
        ahead.feed(event, InputEffect(scrolled=(0, 0)))
        return len(ahead.steps) - len(self._joined)

    def outdates_page(self, event: Event) -> bool:
        """Whether the live page must be rebuilt from the steps once this edit is in."""
        if self._spec.start.world.tick:
            return isinstance(event, Undone | Joined)
        undone = self.groups()[-1].actions if isinstance(event, Undone) else []
        if undone and self._spec.task.interruptions:
            return True  # The live page's user must be able to say them again.
        return not all(isinstance(action, Speech) for action in undone)

    def check(self, event: Event) -> None:
        steps = self._folder.steps
        match event:
            case Attached() | GradeSeen() | Narrated():
                pass
            case Undone():
                if not steps:
                    raise Refused("There is nothing to undo.")
            case Joined():
                if not self._stands(event.step):
                    raise Refused("That step has been undone.")
                self._check_join(event)
            case _ if self.ended:
                raise Refused("The task has ended. Undo the last step to go on.")
            case _ if len(steps) >= MOST_STEPS:
                raise Refused(f"A trajectory is limited to {MOST_STEPS:,} steps.")
            case _:
                pass

    def apply(self, event: Event, effect: InputEffect) -> None:
        """Applies an event that has passed `check`."""
        folder = self._folder
        if isinstance(event, GradeSeen):
            self.operator_saw_grade = True
            return None
        if isinstance(event, Attached | Narrated | Joined | Undone):
            folder.close()
            return self._edit(event)
        before = folder.steps[-1].id if folder.steps else -1
        if isinstance(event, Acted):
            folder.add(event.action, effect)
        else:
            folder.feed(event, effect)
        latest = [step.id for step in folder.steps[-3:]]
        if before not in latest and before in self.notes:  # Folded away; its words wait.
            self._put_back(before)
        if latest and effect.said:
            self._interruptions[latest[-1]] = effect.said
        if latest and latest[-1] > before:
            self._claim(folder.steps[-1])
        return None

    def _claim(self, step: Folded) -> None:
        """Gives a new step its operator, and the narration that waits for it."""
        action = step.actions[-1]
        if isinstance(action, acts.MouseMove):
            return  # A pointer comes to rest by chance, as its owner reads or writes.
        self._credits.append((step.id, self.operator))
        self._grade_told |= self.operator_saw_grade  # Undone, their step has still been read.
        if self._grade_told:
            self._after_grade.add(step.id)
        if self.pending.words and not (self.pending.writing and isinstance(action, acts.Scroll)):
            self.notes[step.id] = note = self.pending.take()
            self._credits += [(step.id, name) for name in note.by]

    def _put_back(self, step: int, *, later: bool = False) -> None:
        if lost := self.notes.pop(step, None):
            self.pending.put_back(lost, later=later)

    def _narrate_past(self, step: int, text: str) -> None:
        before = self.notes.get(step, Note("", later=True))
        if not text:
            self.notes.pop(step, None)
        elif text != before.text:
            self._grade_told |= self.operator_saw_grade
            self.notes[step] = Note(text, later=True, by=(*before.by, self.operator))
            if self._stands(step):
                self._credits.append((step, self.operator))
            else:  # It was undone meanwhile, so these wait in place of the words that they extend.
                self.pending.drop_extended(text)
                self._put_back(step)

    def _stands(self, step: int) -> bool:
        return any(standing.id == step for standing in self._folder.steps)

    def _edit(self, event: Attached | Narrated | Joined | Undone) -> None:
        match event:
            case Attached():
                self._automated.add(event.automated)
                self.operator, self.operator_saw_grade = event.operator or self._owner, False
            case Narrated(step=int(step)):
                self._narrate_past(step, event.text.strip())
            case Narrated():
                if self.pending.write(event, self.operator):
                    self._grade_told |= self.operator_saw_grade
            case Joined():
                (self._joined.add if event.joined else self._joined.discard)(event.step)
                if self._spec.start.world.tick:  # It now happens at another time.
                    self._folder.steps[-1] = replace(self._folder.steps[-1], world=None)
            case _:
                self.has_undone = True
                first, *rest = self.groups()[-1].parts
                for part in (*reversed(rest), first):
                    self._folder.steps.pop()
                    self._put_back(part.id, later=part is not first)
                    self._joined.discard(part.id)

    def _check_join(self, event: Joined) -> None:
        # Any earlier one would move the clock under frames that the operator has acted on.
        if self._spec.start.world.tick and event.step != self._folder.steps[-1].id:
            raise Refused("Here the clock moves with each step, so only the last can be regrouped.")
        if not event.joined:
            return
        groups = self.groups()
        at = next((at for at, group in enumerate(groups) if group.parts[0].id == event.step), None)
        if not at:
            raise Refused("There is no step before that one to group it with.")
        if groups[at - 1].reply:
            raise Refused("The user replies between those steps, so they stay apart.")
        try:
            acts.read_step([*groups[at - 1].actions, *groups[at].actions])
        except ActionError as error:
            raise Refused(str(error)) from None
