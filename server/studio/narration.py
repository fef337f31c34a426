"""An operator's narration: that of a step, and that which waits for the step to come."""

from dataclasses import dataclass, field
from typing import NamedTuple

from .events import Narrated


class Note(NamedTuple):
    """The words for one step that was taken."""

    text: str
    later: bool
    by: tuple[str, ...] = ()
    """The names of those who wrote it."""


@dataclass
class PendingNarration:
    """The words for the step to come."""

    text: str = ""
    later: bool = False
    by: tuple[str, ...] = ()
    writing: bool = False
    """Whether the operator is still in the box, and so may add to it."""
    returns: list[str] = field(default_factory=list[str])
    """Each lost step's narration that was made to wait, or "" once a new step has taken it."""

    @property
    def words(self) -> str:
        return self.text.strip()

    def write(self, event: Narrated, operator: str) -> bool:
        """Takes the box's text, after any that came back unseen. Returns whether it is new."""
        unseen = [] if event.returns_seen is None else self.returns[event.returns_seen :]
        earlier, self.writing = self.words, event.writing
        self.text = " ".join(filter(None, [*reversed(unseen), event.text]))
        if not self.words:
            self.later, self.by = False, ()
        elif self.words != earlier:
            self.by += (operator,)
            return True
        return False

    def take(self) -> Note:
        """Hands the words over to a new step."""
        note = Note(self.words, self.later, self.by)
        self.text, self.later, self.by, self.returns = "", False, (), [""] * len(self.returns)
        return note

    def put_back(self, lost: Note, *, later: bool = False) -> None:
        """Makes a lost step's words wait, ahead of any that already do."""
        self.text = f"{lost.text} {self.text}".strip()
        self.returns.append(lost.text)
        self.later |= later or lost.later
        self.by += lost.by

    def drop_extended(self, text: str) -> None:
        """Drops the words that came back last, if `text` goes on from them."""
        if self.returns and text.startswith(self.returns[-1]):
            self.text = self.text.removeprefix(self.returns[-1]).strip()
            self.returns[-1] = ""
