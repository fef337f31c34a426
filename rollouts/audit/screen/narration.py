"""The checks on a solution's narration: each step says something, and nothing from nowhere."""

import re
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal

from ....actions.vocabulary import Answer, Type, read_step
from ....agents import Reply
from ....agents.oracle import Oracle
from ....apps.skins import BY_NAME
from ....sandbox import Observation
from ....tasks import Task
from ....tasks.solving.cells import DATE

_FIGURE = r"(?<![\w.])\d[\d,]*(?:\.\d+)?"
_RESULT = re.compile(rf"= -?\$?({_FIGURE})(?:, rounded \w+ to -?\$?({_FIGURE}))?")
_CONSTANTS = {*range(101), 120, 365, 1000, 10_000, 1_000_000}


def _figures(text: str) -> set[Decimal]:
    return {Decimal(found.replace(",", "")) for found in re.findall(_FIGURE, text)}


class CheckedOracle(Oracle):
    """The oracle, with a record of the faults in its narration."""

    def __init__(self, task: Task, skin: str) -> None:
        super().__init__(task)
        self.faults, self._steps = list[str](), 0
        self._renamed, self._texts = BY_NAME[skin].labels, set[str]()
        self._known = set(map(Decimal, _CONSTANTS))

    def act(self, observation: Observation) -> Reply:
        nodes = tree.walk() if (tree := self.see(observation).tree) else ()
        shown = {observation.instruction, observation.message or ""}
        shown.update(text for node in nodes for text in (node.name, node.value or ""))
        self._learn(_figures(" ".join(shown - self._texts)))
        self._texts |= shown
        reply, self._steps = super().act(observation), self._steps + 1
        self.faults += (f"step {self._steps} {fault}" for fault in self._check(reply))
        return reply

    def _learn(self, figures: set[Decimal]) -> None:
        """A figure that is known may be given with fewer decimals."""
        places = [Decimal(10) ** -count for count in range(3)]
        near = (f.quantize(p, ROUND_HALF_UP) for f in figures if f < 10**20 for p in places)
        self._known |= {*figures, *near, *(round(f, 2) for f in figures if f < 10**20)}

    def _check(self, reply: Reply) -> Iterator[str]:
        if not (said := reply.narration):
            yield "says nothing."
            return
        typed = " ".join(a.text for a in read_step(reply.output) if isinstance(a, Type | Answer))
        self._learn(_figures(" ".join(" ".join(result) for result in _RESULT.findall(said))))
        if unknown := _figures(DATE.sub("", f"{said} {typed}")) - self._known:
            yield f"has {min(unknown)}, which was neither on screen nor worked out: {said!r}"
        seen = "\n".join([*self._texts, typed])
        labels = [*re.findall(r'(?<!\w)"([^"]+)"(?!\w)', said)]
        labels += (one for one in self._renamed if re.search(rf"[a-z,] {re.escape(one)}\b", said))
        if unseen := [label for label in labels if label not in seen]:
            yield f"names {unseen[0]!r}, which the screen has not shown: {said!r}"
