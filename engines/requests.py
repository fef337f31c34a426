"""Base classes: commands change a world and queries read it. Forms and tool calls share them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Annotated, Any, ClassVar, Generic, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints, ValidationError
from pydantic.alias_generators import to_snake

from .refusals import Refusal, find
from .world import World

T = TypeVar("T")
_END = "end:"


def _one_line(text: str) -> str:
    return " ".join(text.split())


def required(text: str) -> str:
    if not text:
        raise ValueError("This is required.")
    return text


Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=80),
    # Python takes more characters for white space than pydantic strips.
    AfterValidator(lambda text: required(_one_line(text))),
]
Memo = Annotated[str, StringConstraints(max_length=500), AfterValidator(_one_line)]


class Call(BaseModel, frozen=True):
    """A request as the journal, a trajectory and a tool call write it."""

    name: str
    arguments: dict[str, Any] = {}


class Request(BaseModel, ABC):
    """A command or query, named by its class in snake case. Its docstring goes to the model."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
    kinds: ClassVar[dict[str, type["Request"]]] = {}

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        if cls.__abstractmethods__:
            return
        name = to_snake(cls.__name__)
        if (taken := Request.kinds.get(name, cls)).__module__ != cls.__module__:
            raise TypeError(f"The tool {name} is already {taken.__module__}.{taken.__name__}.")
        if not cls.__doc__:
            raise TypeError(f"{cls.__name__} needs a docstring, which describes it to a model.")
        Request.kinds[name] = cls

    @staticmethod
    def from_call(call: Call) -> "Request":
        return find(Request.kinds, call.name, "tool").model_validate(call.arguments)

    def call(self) -> Call:
        arguments = self.model_dump(mode="json", exclude_defaults=True)
        return Call(name=to_snake(type(self).__name__), arguments=arguments)


class Command(Request):
    @abstractmethod
    def apply(self, world: World) -> str:
        """Make the change and return a receipt. `World.apply` undoes it all on a refusal."""

    @staticmethod
    def from_call(call: Call) -> "Command":
        request = Request.from_call(call)
        if not isinstance(request, Command):
            raise Refusal(f"{call.name} is not a command.")
        return request


class Query(Request, Generic[T]):
    @abstractmethod
    def read(self, world: World) -> T:
        """Returns the result as dataclasses. Those with a `fact` field count as seen by agents."""


def end_fact(query: Query[Any]) -> str:
    """Returns the fact that a page puts at the end of a query's list, to show what it lacks."""
    return _END + query.call().model_dump_json()


def read_to_the_end(facts: Iterable[str]) -> Iterator[Request]:
    """Yields the queries whose `end_fact` is among these."""
    for fact in facts:
        if fact.startswith(_END):
            # A saved trajectory may name a query that this version lacks.
            with suppress(Refusal, ValidationError):
                yield Request.from_call(Call.model_validate_json(fact.removeprefix(_END)))


def requests_in(*parts: str) -> list[type[Request]]:
    """Returns the requests that these modules or folders of this package have defined."""
    prefixes = tuple(f"{__package__}.{part}" for part in parts)
    return [kind for kind in Request.kinds.values() if kind.__module__.startswith(prefixes)]


def row_of(kind: type[T], record: object, **others: object) -> T:
    """Builds a row of a result. Each field that is not among `others` is the record's own."""
    own = {name: getattr(record, name) for name in kind.__annotations__ if name not in others}
    return kind(**own, **others)
