"""Values from a list of records that a query returns and a page shows as a table."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...engines import Query, World, dollars, find
from ..answers.expected import OneOf
from ..redraw import require
from ..solving import Operator, Row, highest, lowest, money, see
from .value import Given, Lookup, Value, read


class Column(NamedTuple):
    """A column of figures, and what a brief calls it."""

    words: str
    parse: Callable[[str], Any] = money
    """The reader of its cells: `money`, `count`, `number` or `day`."""
    field: str = ""
    """The query's field, if it has another name than the column."""


@dataclass(frozen=True)
class Records:
    """The table `table` on the page `nav.<page>` of an app. Its records go by their ids."""

    app: str
    page: str
    table: str
    query: Query[Any]
    noun: str
    columns: Mapping[str, Column]
    rows: Callable[[Any], Sequence[Any]] = list
    """The records in the query's result."""
    id_field: str = "id"
    name_field: str = "name"

    def all(self, world: World) -> dict[str, Any]:
        """Returns the query's records by id."""
        return {getattr(one, self.id_field): one for one in self.rows(world.ask(self.query))}

    def named(self, world: World, id: str) -> str:
        return getattr(find(self.all(world), id, self.noun), self.name_field)

    async def row(self, ui: Operator, record: Given[str]) -> Row:
        """Goes to the table, and returns a record's row."""
        id = await read(ui, record)
        await ui.open(self.app, self.page, say=f"I need the {self.noun}'s row.")
        return await ui.find_row(self.table, id)

    def figure(self, record: Given[str], column: str) -> Value[Any]:
        """One record's figure in a column."""
        words, parse, field = self._column(column)

        def truth(look: Lookup) -> Any:
            look.need(self.query, one := find(self.all(look.world), look(record), self.noun))
            require((figure := getattr(one, field or column)) is not None)
            return dollars(figure) if parse is money else figure

        async def reading(ui: Operator) -> Any:
            return parse(see(ui, await self.row(ui, record), column))

        return Value(truth, reading, lambda say: f"the {words} of {say(record, self.named)}")

    def highest(self, column: str) -> Value[str]:
        """The record with the highest figure in a column. A tie has the template drawn again."""
        return self._first(column, highest)

    def lowest(self, column: str) -> Value[str]:
        return self._first(column, lowest)

    def name(self, record: Value[str]) -> Value[OneOf]:
        """A record's name, for an answer."""

        def truth(look: Lookup) -> OneOf:
            names = [getattr(one, self.name_field) for one in self.all(look.world).values()]
            return OneOf(self.named(look.world, look(record)), names)

        async def reading(ui: Operator) -> str:
            return (await self.row(ui, record))[self.name_field]

        return Value(truth, reading, lambda say: f"the name of {say(record)}")

    def _first(self, column: str, pick: Callable[..., Row]) -> Value[str]:
        what, parse, field = self._column(column)
        words = f"the {self.noun} with the {pick.__name__} {what}"

        def truth(look: Lookup) -> str:
            listed = self.all(look.world)
            figures = {
                id: f
                for id, one in listed.items()
                if (f := getattr(one, field or column)) is not None
            }
            best, *rest = sorted(figures, key=figures.__getitem__, reverse=pick is highest)
            require(not rest or figures[best] != figures[rest[0]], f"There is a tie for {words}.")
            look.need(self.query, listed[best])
            return best

        async def reading(ui: Operator) -> str:
            await ui.open(self.app, self.page, say=f"Which is {words}?")
            rows = [
                row for row in await ui.read_table(self.table) if ":" not in row.id
            ]  # No totals.
            return pick(ui, [row for row in rows if row[column]], column, parse).id

        return Value(truth, reading, lambda _: words)

    def _column(self, column: str) -> Column:
        if column not in self.columns:
            raise ValueError(f"A {self.noun} has {', '.join(self.columns)}; not {column!r}.")
        return self.columns[column]
