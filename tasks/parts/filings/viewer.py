"""What a solution does again and again in the filings viewer."""

import re
from decimal import Decimal

from ....engines.filings.generator.events import ITEMS
from ....engines.filings.text.lexicon import COMPANY_RELEASE
from ....engines.market.lines import LINES
from ...solving import Operator, Row, day, number, plus, work_out
from ..wording import label


def amounts(text: str) -> list[Decimal]:
    """Each dollar amount of a text, in millions if that is how it is written."""
    return [number(found) for found in re.findall(r"\$([\d,]+(?:\.\d+)?)", text)]


def after(words: str, text: str) -> Decimal:
    """The first number that follows some words."""
    return number(re.findall(r"\d[\d,]*(?:\.\d+)?", text[text.index(words) + len(words) :])[0])


async def open_company(ui: Operator, company: str, *, say: str | None = None) -> None:
    ui.note(say or f"I need what {company} has filed.")
    await ui.open("filings")
    await ui.fill("lookup.text", f"{company}\n")


async def open_first(ui: Operator, **cells: object) -> Row:
    """Opens the newest listed filing that has these cells, and returns its row."""
    row = await ui.find_row("filings", **cells)
    await ui.click(row.control("open"), say=f"The newest that fits is of {row.shown['filed']}.")
    return row


async def open_filed_in(ui: Operator, year: int) -> None:
    row = next(row for row in await ui.read_table("filings") if day(row["filed"]).year == year)
    await ui.click(row.control("open"), say=f"The one filed in {year} is of {row.shown['filed']}.")


async def choose_item(ui: Operator, item: str) -> None:
    await ui.choose("filter.item", f"{item} {ITEMS[item]}", say="That event has its own item.")


async def open_latest(ui: Operator, company: str, item: str) -> Row:
    """Open a company's newest 8-K under an item, and return its row in the index."""
    await open_company(ui, company)
    await choose_item(ui, item)
    return await open_first(ui)


async def open_report(ui: Operator, symbol: str, year: int | None = None) -> tuple[int, bool]:
    """Open the annual report in force. Returns its year, and whether it is a restatement."""
    await open_company(ui, symbol)
    await ui.choose("filter.form", "10-K", say="I want the annual report.")
    rows = await ui.read_table("filings")
    year = year or max(int(row["period"][2:]) for row in rows)
    *amendments, original = [row for row in rows if row["period"] == f"FY{year}"]
    for amendment in amendments:
        await ui.click(amendment.control("open"), say="It was amended. Do the figures change?")
        if "Part III" not in await ui.read("doc.note-1", " "):
            return year, True
        await ui.press("alt", "left", say="No, so the original stands.")
    await ui.click(original.control("open"), say=f"Open the report for fiscal {year}.")
    return year, False


async def open_release(ui: Operator, symbol: str, period: str) -> None:
    await open_company(ui, symbol)
    await choose_item(ui, "2.02")
    await open_first(ui, period=period)


async def find(ui: Operator, words: str, why: str) -> str | None:
    """The first paragraph of the open document that has these words."""
    await ui.fill("reader.find", f"{words}\n", say=f"I am looking for {why}.")
    if ui.text("find.count") != "Not found":
        return await ui.read("doc.current", words)
    ui.note("Those words are not in it.")
    return None


async def read_on(ui: Operator, words: str, why: str) -> str:
    """The text from these words to the end of their paragraph."""
    text = str(await find(ui, words, why))
    return text[text.index(words) :]


async def last_word(ui: Operator, company: str) -> str:
    """The text of a company's newest release."""
    await open_company(ui, company, say=f"What {company} itself last said counts, not the press.")
    await open_first(ui, id=COMPANY_RELEASE)
    return await ui.read("doc.story-1")


async def read_guidance(ui: Operator) -> Decimal:
    """The midpoint, in millions, from the open results release."""
    low, high = amounts(await read_on(ui, "revenue of", "the guidance"))
    return work_out(ui, "The midpoint in millions", f"({low} + {high}) / 2", Decimal)


async def read_pay_support(ui: Operator) -> Decimal:
    """In percent of the votes for and against, from the open Item 5.07."""
    yes, no = [number(await ui.read(f"doc.votes.pay:{way}")) for way in ("for", "against")]
    return work_out(ui, "The percent in favor", f"{yes} * 100 / ({yes} + {no})", Decimal)


async def _saved(ui: Operator) -> str:
    return re.findall(r"H\d+", await ui.read("notice"))[0]


async def cite_match(ui: Operator) -> str:
    """Highlight the words just found, and return the highlight's id."""
    await ui.sweep("find.current", 0.03, 0.97, say="Highlight it, to cite.")
    await ui.click("reader.cite")
    return await _saved(ui)


async def cite_cell(ui: Operator, key: str) -> tuple[Decimal, str]:
    value = number(await ui.read(key))
    await ui.click(key, say="Cite this figure.")
    await ui.click("fact.cite")
    return value, await _saved(ui)


async def cite_paragraph(ui: Operator, key: str) -> str:
    await ui.click(f"{key}.cite", say="Cite it.")
    return await _saved(ui)


async def cite_story(ui: Operator) -> str:
    return await cite_paragraph(ui, "doc.story-1")


async def open_filer(ui: Operator, sector: str, item: str, year: int) -> str:
    """Opens the report of the sector's company that filed an 8-K item about a fiscal year.

    Returns its symbol.
    """
    await ui.choose("filter.sector", sector, say="The company had to announce that.")
    await choose_item(ui, item)
    rows = await ui.read_table("filings")
    for row in sorted(rows, key=lambda row: abs(day(row["filed"]).year - year)):
        await ui.click(row.control("open"), say=f"Is the one of {row.shown['filed']} about {year}?")
        if after("fiscal", await ui.read(f"doc.{item}-1", "fiscal")) == year:
            break
        await ui.press("alt", "left", say="That is another year.")
    symbol = ui.text("title").split()[0]
    await open_report(ui, symbol, year)
    return symbol


async def search(ui: Operator, words: str, form: str) -> list[Row]:
    await ui.click("nav.search", say=f"Search the text of every {form}.")
    await ui.choose("search.form", form)
    await ui.fill("search.text", f"{words}\n")
    return await ui.read_table("hits")


async def peers(ui: Operator, sector: str, line: str, *, here: bool = False) -> dict[str, Row]:
    """The peer table's rows by symbol, with the median's under an empty one."""
    if not here:
        await ui.click("nav.peers", say=f"Compare the {sector} companies.")
        await ui.choose("peers.sector", sector)
    await ui.choose("peers.metric", LINES[line].label, say=f"I need their {label(line)}.")
    return {row["symbol"]: row for row in await ui.read_table("peers")}


async def value_share(ui: Operator, method: str, **inputs: object) -> Decimal:
    await ui.click("nav.worksheet", say="Work the value out.")
    if method == "multiple":
        await ui.click("tabs.multiple")
        await ui.choose("multiple.basis", str(inputs.pop("basis")))
    for name, value in inputs.items():
        await ui.fill(f"{method}.{name}", value)
    await ui.click(f"{method}.submit")
    return number(await ui.read("value.share"))


async def read_net_debt(ui: Operator) -> Decimal:
    cash, debt = amounts(await read_on(ui, "cash and equivalents of", "its cash and debt"))
    return work_out(ui, "Net debt in millions", f"{debt} - {cash}", Decimal)


async def read_per_share(ui: Operator) -> tuple[Decimal, Decimal]:
    """Earnings per share, and shares in millions."""
    text = await read_on(ui, "per share came to", "the earnings per share and the share count")
    return amounts(text)[0], after(", on", text)


async def read_ebitda(ui: Operator, year: int) -> Decimal:
    await ui.click("contents.income", say="EBITDA comes from the income statement.")
    cells = [f"doc.income.{line}:FY{year}" for line in ("depreciation", "operating_income")]
    return work_out(ui, "EBITDA", plus([number(await ui.read(cell)) for cell in cells]), Decimal)


async def read_cash_flow(ui: Operator) -> Decimal:
    return amounts(await read_on(ui, "Free cash flow, or", "the free cash flow"))[0]
