"""The checks on a memo's figures, points, citations, rating and time. Its prose is not graded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal

from ....engines import Money, World
from ....engines.filings.generator.books import FIRST
from ....engines.filings.library import Library
from ....engines.filings.memos import rating_for
from ....engines.filings.records import TOPICS, Memo, Point, Topic
from ....engines.filings.text.grammar import Said
from ....engines.history.tables import Change
from ....engines.market.market import market_on
from ....engines.money import ZERO
from ...answers.expected import Expected, is_right, read_value
from ...checks import Check, Outcome, Verdict
from .subject import Source

ASK_BACK = "Please file the memo again with each point's value alone: just the figure or the name."
TARGET_TOLERANCE = Decimal("0.01")
_QUALIFIERS = "restated adjusted corrected latest before tax pretax pre offer"
"""Words of the briefs and the filings that may go with any point's value."""
MOST_BESIDE = 1
"""The citations that a point may have for context alone."""


@dataclass(frozen=True)
class Needed:
    """A point that the memo must make."""

    topic: Topic
    expected: Expected
    sources: Sequence[Source]
    """Between them, the point's citations must state each of these facts."""
    instead: Sequence[Sequence[str]] = ()
    """Other sets of facts, each of which is as good if all of it is stated."""
    also: Sequence[str] = ()
    """Facts and passages that bear on it, and so may be cited as well."""
    or_as: Sequence[Expected] = ()
    """Other ways to put the same value, where the brief leaves its sign or its unit open."""

    @property
    def ways(self) -> list[Sequence[str]]:
        """Each set of facts that shows it."""
        return [[source.fact for source in self.sources], *self.instead]


@dataclass(frozen=True)
class _OfMemo(Check):
    symbol: str

    def memo(self, outcome: Outcome) -> Memo | None:
        return outcome.end.desk.memos.get(self.symbol)

    def point(self, outcome: Outcome, topic: Topic) -> Point | None:
        """Making a point twice is offering rivals."""
        memo = self.memo(outcome)
        made = [point for point in (memo.points if memo else ()) if point.topic == topic]
        return made[0] if len(made) == 1 else None


@dataclass(frozen=True)
class PointRight(_OfMemo):
    needed: Needed
    asked: str
    """The brief's words for the points, which a value's label may have."""

    @property
    def _words(self) -> str:
        return f"{self.symbol} {TOPICS[self.needed.topic]} {self.asked} {_QUALIFIERS}"

    def is_prose(self, world: World) -> bool:
        """Whether the memo on file gives more than a value for this point."""
        memo = world.desk.memos.get(self.symbol)
        values = (p.value for p in (memo.points if memo else ()) if p.topic == self.needed.topic)
        return any(read_value(one, self.needed.expected, self._words) is None for one in values)

    def judge(self, outcome: Outcome) -> Verdict:
        point, expected = self.point(outcome, self.needed.topic), self.needed.expected
        forms = (expected, *self.needed.or_as)
        right = point is not None and any(is_right(point.value, f, self._words) for f in forms)
        detail = f"It gives {point.value!r}." if point else "It does not make this point once."
        return Verdict(
            f"{TOPICS[self.needed.topic]} is {expected}", right, detail, None, "analysis"
        )


@dataclass(frozen=True)
class TargetNear(_OfMemo):
    leeway = "amounts"
    target: Decimal

    def judge(self, outcome: Outcome) -> Verdict:
        memo = self.memo(outcome)
        right = memo is not None and abs(memo.target / self.target - 1) <= TARGET_TOLERANCE
        detail = f"It is ${memo.target:,}." if memo else "There is no memo."
        return Verdict(f"The target is ${self.target:,.2f}", right, detail, None, "analysis")


@dataclass(frozen=True)
class WellFormed(_OfMemo):
    is_work = False
    topics: Sequence[Topic]

    def judge(self, outcome: Outcome) -> Verdict:
        fault = None
        if not (memo := self.memo(outcome)):
            fault = "There is no memo."
        elif sorted(point.topic for point in memo.points) != sorted(self.topics):
            fault = f"Its points are: {', '.join(TOPICS[p.topic] for p in memo.points)}."
        name = f"A memo on {self.symbol} has just the points asked for"
        return Verdict(name, not fault, fault or "It has.", None, "reporting")

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        return {c: ZERO for c in outcome.changes if (c.table, c.id) == ("memo", self.symbol)}


@dataclass(frozen=True)
class WellCited(_OfMemo):
    points: Sequence[Needed]

    def judge(self, outcome: Outcome) -> Verdict:
        faults = [
            f"{TOPICS[n.topic]}: {why}." for n in self.points if (why := self._fault(outcome, n))
        ]
        name = "Each point cites what shows it, and little else"
        detail, done = " ".join(faults) or "Each does.", 1 - len(faults) / len(self.points)
        return Verdict(name, not faults, detail, None, "reporting", done)

    def _fault(self, outcome: Outcome, needed: Needed) -> str | None:
        if not (point := self.point(outcome, needed.topic)):
            return "not made once"
        bearing = set(needed.also).union(*needed.ways)
        cited, beside = list[Said](), 0
        for citation in point.citations:
            passage = Library(outcome.end).passage(citation.passage)
            cited += passage.touched(citation) if passage else ()
            beside += not passage or bearing.isdisjoint({passage.id, *passage.facts})
        if beside > MOST_BESIDE:
            return f"{beside} of its citations do not bear on it"
        enough = any(_states(cited, way) for way in needed.ways)
        return None if enough else "it rests on a figure that is not cited, or cited as superseded"


def _states(cited: Sequence[Said], facts: Sequence[str]) -> bool:
    """Whether sentences state these facts. A restatement's adjustment gives only a difference."""

    def gives(said: Said, fact: str) -> bool:
        return fact in said.facts and (fact + FIRST not in said.facts or fact + FIRST in facts)

    return all(any(gives(said, fact) for said in cited) for fact in facts)


@dataclass(frozen=True)
class Concludes(_OfMemo):
    """The rating follows from the memo's own target, whether or not that is right."""

    is_work = False

    def judge(self, outcome: Outcome) -> Verdict:
        name = "The rating follows from the target"
        if not (memo := self.memo(outcome)):
            return Verdict(name, False, "There is no memo.", None, "reporting")
        price = market_on(outcome.end.brokerage.universe, memo.filed.date()).last(self.symbol)
        follows = rating_for(memo.target, price)
        detail = f"At ${price} it should be {follows}. It is {memo.rating}."
        return Verdict(name, memo.rating == follows, detail, None, "reporting")


@dataclass(frozen=True)
class OnTime(_OfMemo):
    is_work = False
    steps: int
    clock: datetime | None = None

    def judge(self, outcome: Outcome) -> Verdict:
        by = f", by {self.clock:%H:%M}" if self.clock else ""
        name = f"Filed within {self.steps} steps{by}"
        if not (memo := self.memo(outcome)):
            return Verdict(name, False, "There is no memo.", None, "planning")
        step = max((n for n, command in outcome.sent if command == "submit_memo"), default=0)
        free = ASK_BACK in outcome.heard  # The step that files it again.
        filed = memo.filed - timedelta(seconds=outcome.end.tick * free)
        in_time = step - free <= self.steps and filed <= (self.clock or filed)
        detail = f"It was last filed at step {step}, at {memo.filed:%H:%M}."
        return Verdict(name, in_time, detail, None, "planning")
