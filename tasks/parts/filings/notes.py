"""How a solution reads the open annual report: in a sentence, a table or a correction."""

import re
from decimal import Decimal
from typing import NamedTuple

from ....engines.filings.text import wordings
from ...solving import Operator, compare, highest, number, plus, work_out
from . import phrases, viewer

NIL = Decimal(0)


class Gain(NamedTuple):
    """A one-off gain and its tax in millions, which are nil in most years."""

    before_tax: Decimal
    tax: Decimal
    place: str
    """The key of the paragraph or the figure that states it."""


class Test(NamedTuple):
    """A covenant's limit and the ratio, which are nil if it was suspended."""

    limit: Decimal
    ratio: Decimal
    place: str
    """The key of the paragraph or the figure that states the ratio."""


async def cite(ui: Operator, place: str) -> str:
    """Highlights a paragraph or a figure, and returns the highlight's id."""
    if re.search(r"-\d+$", place):
        return await viewer.cite_paragraph(ui, place)
    return (await viewer.cite_cell(ui, place))[1]


async def read_staff(ui: Operator) -> int:
    await ui.click("contents.people", say="The head count is with the people.")
    return int(number((await phrases.read(ui, "doc.people-1", wordings.STAFF))["staff"]))


async def read_supplier_lost(ui: Operator) -> bool:
    await ui.click("contents.supply", say="What does it say of its suppliers?")
    if not await phrases.says(ui, "doc.supply-2", wordings.SUPPLIER_NOTICE):
        await ui.read("doc.supply-2")
        ui.note("No principal supplier chose to leave.")
        return False
    outcome = await phrases.read(
        ui, "doc.supply-2", wordings.NOTICE_STANDS + wordings.NOTICE_WITHDRAWN
    )
    stands = phrases.found(outcome[0], wordings.NOTICE_STANDS) is not None
    ui.note(
        f"So a principal supplier gave notice, {'which stands' if stands else 'but is staying'}."
    )
    return stands


async def read_customer_share(ui: Operator) -> Decimal:
    """Returns the largest customer's percent of revenue, or nil if the report gives none."""
    await ui.fill("reader.find", "and Concentrations\n", say="I need the note on customers.")
    if ui.text("find.count") == "Not found":
        ui.note("It has no such note.")
        return NIL
    if stated := await phrases.says(ui, "doc.customers-2", wordings.CUSTOMER):
        return number(stated["share"])
    if await phrases.says(ui, "doc.customers-2", wordings.CUSTOMER_TABLE):
        return number(highest(ui, await ui.read_table("doc.concentration"), "sales")["sales"])
    await ui.read("doc.customers-2")
    return NIL


async def read_past_due(ui: Operator, days: int, year: int) -> Decimal:
    """Returns the millions that were more than some days late."""
    await ui.click("contents.customers", say="The note on receivables should age them.")
    thousands = "in thousands" in await ui.read("doc.customers-1", "of dollars")
    rows = [row for row in await ui.read_table("doc.aging") if "late" in row["line"]]
    late = [row for row in rows if viewer.after("", row["line"]) >= max(days, 1)]
    compare(ui, late, f"FY{year}")
    total = plus(row[f"FY{year}"] for row in late)
    return work_out(ui, "In millions", f"({total}) / 1000" if thousands else total, Decimal)


async def read_gain(ui: Operator, year: int) -> Gain:
    key = "doc.other-income-1"
    await ui.click("contents.other-income", say="A one-off gain would be in other income.")
    if stated := await phrases.says(ui, key, wordings.GAIN):
        tax = await phrases.read(ui, key, wordings.GAIN_TAX)
        return Gain(number(stated["gain"]), number(tax["tax"]), key)
    if await phrases.says(ui, key, wordings.NO_GAIN):
        return Gain(NIL, NIL, key)
    gain, tax = [number(await ui.read(f"doc.other.{row}:FY{year}")) for row in ("gain", "taxed")]
    return Gain(gain, tax, f"doc.other.gain.FY{year}")


async def read_covenant_note(ui: Operator) -> Test:
    """Returns the test as the note on debt has it. Only its ratio is ever corrected."""
    key = "doc.debt-3"
    await ui.click("contents.debt", say="The covenant is in the note on debt.")
    if limit := await phrases.says(ui, key, wordings.LIMIT):
        ratio = await phrases.read(ui, key, wordings.RATIO)
        return Test(number(limit["limit"]), number(ratio["ratio"]), key)
    if not await phrases.says(ui, key, wordings.COVENANT_TABLE):
        await ui.read(key)
        return Test(NIL, NIL, key)
    most, was = [number(await ui.read(f"doc.covenant.{row}:times")) for row in ("limit", "ratio")]
    return Test(most, was, "doc.covenant.ratio.times")


async def read_covenant(ui: Operator) -> Test:
    test = await read_covenant_note(ui)
    if not test.limit:
        return test
    said, key = await _last_word(ui, wordings.RATIO_REVISED + wordings.RATIO_STANDS)
    if revised := said.groupdict().get("ratio"):
        test = Test(test.limit, number(revised), key)
    elif test.ratio > test.limit:
        await ui.click("contents.debt", say="The note on debt stands, then.")
    ui.note(f"So {test.ratio} is {'over' if test.ratio > test.limit else 'within'} {test.limit}.")
    return test


async def read_leases(ui: Operator) -> Decimal:
    await ui.click("contents.commitments", say="Leases are among the commitments.")
    if stated := await phrases.says(ui, "doc.commitments-1", wordings.LEASES):
        owed = number(stated["amount"])
    else:
        owed = number(await ui.read("doc.rents.all:due"))
    said, _ = await _last_word(ui, wordings.LEASES_REVISED + wordings.LEASES_STAND)
    return number(said["amount"]) if "amount" in said.groupdict() else owed


async def read_lawsuits(ui: Operator) -> tuple[Decimal, str]:
    """Returns the possible loss as the note on lawsuits has it, and its paragraph's key."""
    await ui.click("contents.commitments", say="Lawsuits are among the contingencies.")
    tabled = phrases.found(ui.text("doc.commitments-1"), wordings.LEASES_TABLE)
    key = f"doc.commitments-{3 if tabled else 2}"
    return number((await phrases.read(ui, key, wordings.POSSIBLE_LOSS))["amount"]), key


async def read_possible_loss(ui: Operator) -> Decimal:
    first, _ = await read_lawsuits(ui)
    moved = wordings.LOSS_RAISED + wordings.LOSS_LOWERED
    said, _ = await _last_word(ui, wordings.LOSS_REPLACED + moved + wordings.LOSS_STANDS)
    if "change" in said.groupdict():
        sign = "+" if phrases.found(said[0], wordings.LOSS_RAISED) else "-"
        return work_out(ui, "As it now stands", f"{first} {sign} {said['change']}", Decimal)
    return number(said["amount"]) if "amount" in said.groupdict() else first


async def read_new_auditor(ui: Operator) -> str | None:
    await ui.click("contents.9", say="Did the auditor change?")
    if changed := await phrases.says(ui, "doc.9-1", wordings.AUDITOR_CHANGED):
        return changed["new"]
    await ui.read("doc.9-1")
    return None


async def _last_word(ui: Operator, ways: wordings.Ways) -> tuple[re.Match[str], str]:
    """Returns what the last note says on one matter, and its paragraph's key."""
    await ui.click("contents.later", say="It refers to the last note, which may revise it.")
    for key in ("doc.later-2", "doc.later-3"):
        if said := await phrases.says(ui, key, ways):
            return said, key
    return await phrases.read(ui, "doc.later-4", ways), "doc.later-4"
