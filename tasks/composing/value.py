"""A value: its truth on the engine, its reading on screen, its evidence and its words."""

from __future__ import annotations

import re
from collections.abc import Awaitable, Callable
from decimal import Decimal
from typing import Any, Generic, TypeVar, cast
from weakref import WeakKeyDictionary

from ...actions.vocabulary import AskUser
from ...engines import Money, Query, World
from ...engines.calculator import evaluate
from ..checks import Check, Move
from ..redraw import IllPosed
from ..solving import Operator, money, work_out
from ..solving.arithmetic import SIGNS, Multiple, settled
from ..task import Stage

T = TypeVar("T")
Found = TypeVar("Found", covariant=True)


class Value(Generic[Found]):
    """Something that a task's agent has to find out, such as a balance or which debt to pay.

    It is found once, by the first goal that uses it. Values and numbers combine with + - * / //.
    """

    def __init__(
        self,
        truth: Callable[[Lookup], Found],
        reading: Callable[[Operator], Awaitable[object]],
        words: Callable[[Wording], str] | None = None,
    ) -> None:
        self.truth, self.reading, self.words = truth, reading, words
        self.readings = WeakKeyDictionary[Operator, Any]()

    def on(self, world: World) -> Found:
        """Returns its truth in a world as it stands, for a set-up."""
        return Lookup(world)(self)

    def down_to(self, step: int | str) -> Value[Any]:
        return _Sum(self, down=step)

    def up_to(self, step: int | str) -> Value[Any]:
        return _Sum(self, up=step)

    def __add__(self, other: object) -> Value[Any]:
        return _Sum(self, "+", other)

    def __sub__(self, other: object) -> Value[Any]:
        return _Sum(self, "-", other)

    def __mul__(self, other: object) -> Value[Any]:
        return _Sum(self, "*", other)

    def __truediv__(self, other: object) -> Value[Any]:
        return _Sum(self, "/", other)

    def __floordiv__(self, other: object) -> Value[Any]:
        return _Sum(self, "/", other, down=1)

    def __rsub__(self, other: object) -> Value[Any]:
        return _Sum(other, "-", self)

    def __rtruediv__(self, other: object) -> Value[Any]:
        return _Sum(other, "/", self)

    def __rfloordiv__(self, other: object) -> Value[Any]:
        return _Sum(other, "/", self, down=1)

    __radd__, __rmul__ = __add__, __mul__

    def __format__(self, _: str) -> str:
        raise TypeError("A value has no text yet. For its truth at the start, use `.on(world)`.")


Given = Value[T] | T
"""A value, or something that the brief states."""


class Lookup:
    """The engine's side of a composition. Calling it gives a value's truth in `world`."""

    def __init__(self, world: World) -> None:
        self.start = self.world = world
        self.moves, self.facts = list[Move](), list[str]()
        self.done = dict[object, tuple[Check, World]]()
        """By each earlier goal's `do`: its last check, and the world that it began in."""
        self.truths, self.replies, self.stages = dict[object, Any](), list[str](), list[Stage]()

    def __call__(self, given: Given[T]) -> T:
        if not isinstance(given, Value):
            return given
        if (value := cast("Value[T]", given)) not in self.truths:
            self.truths[value] = value.truth(self)
        return self.truths[value]

    def ask(self, query: Query[T]) -> T:
        """Answers a query, and puts it in the route through tools."""
        self.need(query)
        return self.world.ask(query)

    def need(self, *evidence: Any) -> None:
        """Notes queries for the route, and facts as evidence: by id, or what has a `fact`."""
        for item in evidence:
            if isinstance(item, Move):
                self.moves += [item] * (item not in self.moves)
            else:
                self.facts.append(item if isinstance(item, str) else item.fact)
                self.need(*getattr(item, "queries", ()))


async def read(ui: Operator, given: Given[T]) -> T:
    """Returns a value as the screen shows it. A solution reads each only once."""
    if not isinstance(given, Value):
        return given
    if ui not in given.readings:
        given.readings[ui] = await given.reading(ui)
    return given.readings[ui]


class Wording:
    """The brief's side of a composition. Calling it gives a value's letter, and defines that."""

    def __init__(self, world: World) -> None:
        self.world, self.definitions, self.steps = world, list[str](), dict[object, int]()
        self._said, self._letters = dict[object, str](), iter("ABCDEFGHJKLMNPQRSTUVWXYZ")

    def __call__(self, given: object, name: Callable[[World, Any], str] | None = None) -> str:
        """`name` words a record that is given by its id."""
        if not isinstance(given, Value):
            return name(self.world, given) if name else str(given)
        if not (value := cast("Value[Any]", given)).words:
            raise ValueError("A value has no words of its own, so give `compose` the briefs.")
        if value not in self._said:
            words, self._said[value] = value.words(self), next(self._letters)
            self.definitions.append(f"{self._said[value]} is {words}.")
        return self._said[value]


class _Sum(Value[Any]):
    """Arithmetic on values. Nothing is rounded until the end, or until it is asked for."""

    def __init__(self, *terms: Any, down: Multiple = None, up: Multiple = None) -> None:
        super().__init__(self._truth, self._reading, self._words)
        self._terms, (self._down, self._up) = terms, (getattr(s, "plain", s) for s in (down, up))
        self._unit, self._in_cents = "", False

    def _is_inline(self, term: object) -> bool:
        return isinstance(term, _Sum) and not (term._down or term._up)

    def _operands(self) -> list[Any]:
        inline = (t._operands() if self._is_inline(t) else [t] for t in self._terms[::2])
        return [operand for operands in inline for operand in operands]

    def _formula(self, operands: list[Any]) -> tuple[str, type[Any]]:
        """Returns its text and its kind of result, and uses its operands up."""
        texts, kinds, sign = list[str](), list[type[Any]](), "".join(self._terms[1:2])
        for term in self._terms[::2]:
            if self._is_inline(term):
                text, kind = term._formula(operands)
            else:
                text, kind = str(operands[0]), cast("type[Any]", type(operands.pop(0)))
            loose = " " in text and (
                texts or (sign in ("*", "/") and "".join(term._terms[1:2]) in "+-")
            )
            texts.append(f"({text})" if loose else text)
            kinds.append(kind)
        formula, (left, *_, right) = f" {sign} ".join(texts), [kind is Money for kind in kinds * 2]
        dollars = {"*": left + right, "/": left - right}.get(sign, left if left == right else -1)
        if dollars not in (0, 1):
            raise TypeError(f"{formula} is no amount of money, and no number.")
        whole = type(self._down or self._up) is int or ({*kinds} == {int} and sign != "/")
        return formula, Money if dollars else int if whole else Decimal

    def _truth(self, look: Lookup) -> Any:
        text, kind = self._formula([look(operand) for operand in self._operands()])
        try:
            exact = evaluate(text)
        except ArithmeticError:
            raise IllPosed(f"{text} is undefined.") from None
        self._unit, self._in_cents = "$" * (kind is Money), kind is Money and exact * 100 % 1 != 0
        return settled(exact, kind, self._down, self._up)

    async def _reading(self, ui: Operator) -> Any:
        text, kind = self._formula([await read(ui, operand) for operand in self._operands()])
        return work_out(ui, "That makes", text, kind, down=self._down, up=self._up)

    def _words(self, say: Wording) -> str:
        text = self._formula([say(operand) for operand in self._operands()])[0].translate(SIGNS)
        if step := self._down or self._up:
            multiple = (
                "a whole number"
                if step == 1 and not self._unit
                else f"a multiple of {self._unit}{step}"
            )
            return f"{text}, rounded {'up' if self._up else 'down'} to {multiple}"
        return text + ", to the nearest cent" * self._in_cents


def known(truth: T, reading: Callable[[Operator], Awaitable[object]], *evidence: Any) -> Value[T]:
    """A value whose truth a template has worked out itself. `evidence` is as for `Lookup.need`."""
    return Value(lambda look: look.need(*evidence) or truth, reading)


def withheld(truth: T, words: str, question: str) -> Value[T]:
    """An amount or a count that only the user knows, and gives when asked."""

    def told(look: Lookup) -> T:
        look.need(AskUser(action="ask_user", text=question))
        look.replies.append(f"{words[0].upper()}{words[1:]} is {truth}.")
        return truth

    async def ask(ui: Operator) -> Money | int:
        reply = await ui.ask(question, say=f"Only the user knows {words}.")
        figure = re.findall(r"[$\d][\d,.]*(?=\.)", reply.rpartition(f"{words[1:]} is ")[2])[0]
        return money(figure) if "$" in figure else int(figure)

    return Value(told, ask, lambda _: words)
