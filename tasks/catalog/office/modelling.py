"""Spreadsheet models to build or to mend."""

import re
from collections import Counter
from dataclasses import replace
from decimal import Decimal

from ....engines import ListDocuments, ListMail, dollars
from ....engines.office.filing import add_contact
from ....engines.office.mailbox import message_fact
from ....engines.office.sheets.calculation import Calculation
from ....engines.office.sheets.notation import CURRENCY, NUMBER, PERCENT
from ....engines.office.sheets.ranges import name_of
from ....engines.office.sheets.records import Cell
from ....engines.office.sheets.references import copied
from ....engines.office.viewer import page_fact
from ... import Rng, Task, World, require, template
from ...parts.brokerage.routines import go
from ...parts.brokerage.statements import LAST_YEAR, Need
from ...parts.office import routines as office
from ...parts.office import workbooks as books
from ...parts.office.models import Modelled
from ...parts.office.setups import HOME, add_policy, reading, write
from ...parts.office.workbooks import Entry, Rows, bold, sheet
from ...registry import INVESTOR
from ...solving import Operator, number

_MONEY, _RATE, _FIGURE = Cell(format=CURRENCY), Cell(format=PERCENT), Cell(format=NUMBER)
_CLIENTS = (
    "Abara", "Bellweather", "Castellan", "Dunmore", "Eklund", "Farrow", "Greaves", "Halloran",
    "Ishikawa", "Jansen", "Kowalczyk", "Lindqvist", "Moreau", "Nakamura", "Okafor", "Pryce",
)  # fmt: skip


def _rate(percent: float) -> Cell:
    return Cell(round(percent / 100, 6), format=PERCENT)


def _forecast(at: Rows) -> dict[str, tuple[str, str, list[str]]]:
    """Returns each line's formulas for the first month and the second, and slips in the second."""
    cash, sales, growth, costs, rent, tax = (
        f"$B${at[label]}"
        for label in (
            "Opening cash", "First month's sales", "Monthly growth", "Cost of goods, of sales",
            "Monthly overheads", "Tax rate",
        )
    )  # fmt: skip
    return {
        "Sales": (f"={sales}", f"=B12*(1+{growth})", [f"=$B12*(1+{growth})", f"=B12*(1+{tax})"]),
        "Cost of goods": (f"=B12*{costs}", f"=C12*{costs}", [f"=B12*{costs}", f"=C12*{tax}"]),
        "Overheads": (f"={rent}", f"={rent}", []),
        "Profit": ("=B12-B13-B14", "=C12-C13-C14", ["=C12-C13", "=C12-B13-C14"]),
        "Tax": (f"=B15*{tax}", f"=C15*{tax}", [f"=C12*{tax}", f"=B15*{tax}"]),
        "Closing cash": (f"={cash}+B15-B16", "=B17+C15-C16", ["=B17+C15+C16", "=B17+C15"]),
    }


@template("medium", "anomaly grid", app="office", profile=HOME, max_steps=60, version=4)
def mend_a_forecast(world: World, rng: Rng) -> Task:
    """Find the few cells of a forecast that break their row's pattern, and put them right."""
    given = [
        ["Opening cash", rng.dollars(8_000, 30_000, step=500)],
        ["First month's sales", rng.dollars(30_000, 60_000, step=500)],
        ["Monthly growth", _rate(rng.integer(15, 60) / 10)],
        ["Cost of goods, of sales", _rate(rng.integer(32, 48))],
        ["Monthly overheads", rng.dollars(6_000, 11_000, step=100)],
        ["Tax rate", _rate(rng.integer(18, 27))],
    ]
    top = [bold("Cash forecast"), [], bold("Assumption", "Value"), *rng.shuffled(given), []]
    lines, months = (
        _forecast(books.rows_of(sheet("", *top))),
        world.month.through(world.month.plus(4)),
    )
    body = [
        [
            label,
            *(replace(_MONEY, formula=f) for f in (first, *(copied(then, 0, n) for n in range(4)))),
        ]
        for label, (first, then, _) in lines.items()
    ]
    sound = sheet("Forecast", *top, bold("Line", *(month.short for month in months)), *body)
    values, broken, fixes = Calculation((sound,), world.today), sound, list[Entry]()
    for row, (*_, slips) in sorted(rng.sample([*enumerate(lines.values(), 12)], rng.integer(2, 3))):
        place = row, rng.integer(4, 6)
        wrong = replace(_MONEY, value=round(float(values.at(0, place).value), 2))
        if slips and rng.chance(65):
            wrong = replace(_MONEY, formula=copied(rng.choice(slips), 0, place[1] - 3))
        broken = broken.put({place: wrong})
        fixes.append(Entry(name_of(place), sound.cell(place).formula))
    book = books.file_workbook(world, rng, "Shop forecast", broken)
    mended = Modelled(
        world, rng, book, books.entering(book, fixes), [f"B{n}" for n in range(4, 10)]
    )

    async def solve(ui: Operator) -> None:
        await books.open_workbook(ui, book.name)
        at = await books.read_labels(ui)
        await ui.click("sheet.view", say="A slip shows best among the formulas of its row.")
        await ui.click("menu.show_formulas")
        for row in range(at["Line"] + 1, max(at.values()) + 1):
            keys = [f"grid.{row}:{column}" for column in "CDEF"]
            texts = [ui.text(key) or await ui.read(key) for key in keys]
            [(usual, _)] = Counter(copied(t, 0, 3 - n) for n, t in enumerate(texts)).most_common(1)
            for n, text in enumerate(texts):
                if (right := copied(usual, 0, n - 3)) != text:
                    why = f"{'CDEF'[n]}{row} has {text}, unlike the other months."
                    await books.enter(ui, [Entry(f"{'CDEF'[n]}{row}", right, why)])

    return Task(
        brief=f"The workbook {book.name} in the office has mistakes in some of its monthly figures."
        " Mend them, so that every month follows from the assumptions, which are right.",
        phrasings=[
            f"Someone has damaged a few cells of the {book.name} spreadsheet. Leave its assumptions"
            " alone, and repair the months: they must all respond when an assumption changes.",
            f"Audit the formulas in the office's {book.name} workbook, and correct each one that is"
            " wrong or has been typed over. The assumptions are not in doubt.",
        ],
        expect=[mended],
        solve=solve,
        route=[*books.looking(book), *mended.route()],
        evidence=[books.top_fact(book)],
    )


def _schedule(at: Rows, amount: str, rate: str, years: str) -> list[Entry]:
    loan, yearly, months = (f"$B${at[name]}" for name in ("Amount", "Yearly rate", "Months"))
    pay, top = f"B{at['Monthly payment']}", at["Month"] + 1
    end = top + 11
    return [
        Entry(loan.replace("$", ""), amount, "First, the terms of the offer."),
        Entry(yearly.replace("$", ""), rate),
        Entry(months.replace("$", ""), f"={years}*12", "The term is in years."),
        Entry(pay, f"=PMT({yearly}/12,{months},-{loan})", "The payment is a level annuity."),
        Entry(f"B{top}", f"={loan}", "The first month opens with the whole loan."),
        Entry(f"C{top}:C{end}", f"=B{top}*{yearly}/12", "Interest is on the opening balance."),
        Entry(f"D{top}:D{end}", f"=$B${pay[1:]}-C{top}", "The rest of the payment is principal."),
        Entry(f"E{top}:E{end}", f"=B{top}-D{top}", "That comes off the balance."),
        Entry(f"B{top + 1}:B{end}", f"=E{top}", "Each later month opens as the last one closed."),
    ]


@template("hard", "read calculate grid drag", app="office", profile=HOME, version=4)
def build_a_loan_schedule(world: World, rng: Rng) -> Task:
    """Enter a lender's latest offer, and build the payment and a year's schedule on it."""
    lender = add_contact(world, "Pinecrest Lending", "Lender", "Pinecrest Lending", "offers")
    amount, years = rng.dollars(9_000, 38_000, step=250), rng.integer(3, 7)
    first, rate = (f"{Decimal(n) / 20:.2f}%" for n in rng.sample(range(90, 190), 2))
    revised, subject = rng.chance(50), "Your loan offer"
    text = f"We can lend you {amount} over {years} years, at {first if revised else rate} a year."
    mail = write(world, lender, rng.integer(5, 9), subject, text)
    text = f"We have looked at your file again, and the rate is now {rate}. The rest is as before."
    text = text if revised else f"Our offer stands. New applicants are now quoted {first}."
    later = write(world, lender, rng.integer(1, 4), f"Re: {subject}", text)
    terms = rng.shuffled([["Amount", _MONEY], ["Yearly rate", _RATE], ["Months"]])
    model = sheet(
        "Loan", bold("Term", "Value"), *terms, ["Monthly payment", _MONEY], [],
        bold("Month", "Opening", "Interest", "Principal", "Closing"),
        *([month, *[_MONEY] * 4] for month in range(1, 13)),
    )  # fmt: skip
    book = books.file_workbook(world, rng, "Loan schedule", model)
    edits = books.entering(book, _schedule(books.rows_of(model), amount.plain, rate, str(years)))
    edits[2] = edits[2].model_copy(update={"rows": [[str(years * 12)]]})
    built = Modelled(world, rng, book, edits, ["B2", "B3", "B4"], slack=0.15)

    async def solve(ui: Operator) -> None:
        [row] = await office.search_mail(ui, "Pinecrest")
        news = await office.open_thread(ui, row)
        offer = await ui.read("message.2.body")
        [(lent, term, quoted)] = re.findall(r"you (\S+) over (\d) years, at (\S+)", offer)
        quoted = next(iter(re.findall(r"rate is now (\S+%)", news)), quoted)
        ui.note(f"So my rate is {quoted}.")
        await books.open_workbook(ui, book.name)
        await books.enter(ui, _schedule(await books.read_labels(ui), lent, quoted, term))

    rules = "Interest is a twelfth of the yearly rate, and every figure is positive."
    return Task(
        brief=f"Complete the workbook {book.name} for the loan that {lender.name} has offered me by"
        f" mail: its terms, the monthly payment and the first twelve months. {rules} It must follow"
        " if I change the terms.",
        phrasings=[
            f"Put the terms of my offer from {lender.name} into the {book.name} spreadsheet, and"
            f" fill in the rest with formulas that depend on them. {rules}",
            f"I want to try other terms in {book.name}, so build its payment and schedule from its"
            f" three inputs. Start with what {lender.name} now offers me by mail. {rules}",
        ],
        expect=[built],
        solve=solve,
        route=[ListMail(search="Pinecrest"), *reading(mail), *books.looking(book), *edits],
        evidence=[message_fact(mail.id), message_fact(later.id)],
    )


def _valuation(at: Rows, revenue: str) -> list[Entry]:
    base, growth, margin, rate, lasting, debt, shares = (
        f"$B${at[label]}"
        for label in (
            "Last revenue", "Revenue growth", "Cash flow margin", "Discount rate",
            "Terminal growth", "Net debt", "Shares",
        )
    )  # fmt: skip
    top, result = at["Year"] + 1, at["Result"] + 1
    end = top + 4
    terminal = f"=C{end}*(1+{lasting})/({rate}-{lasting})"
    return [
        Entry(base.replace("$", ""), revenue, "First, the revenue that I read."),
        Entry(f"B{top}:B{end}", f"={base}*(1+{growth})^A{top}", "Revenue compounds by the year."),
        Entry(f"C{top}:C{end}", f"=B{top}*{margin}", "Cash flow is a share of it."),
        Entry(f"D{top}:D{end}", f"=C{top}/(1+{rate})^A{top}", "Each flow comes at its year's end."),
        Entry(f"B{result}", terminal, "The sixth year's flow is capitalized."),
        Entry(
            f"B{result + 1}", f"=SUM(D{top}:D{end})+B{result}/(1+{rate})^5", "Discount that too."
        ),
        Entry(f"B{result + 2}", f"=(B{result + 1}-{debt})/{shares}", "Lenders are paid first."),
    ]


@template("hard", "read calculate grid drag", app="office", profile=INVESTOR, version=4)
def build_a_valuation(world: World, rng: Rng) -> Task:
    """Build a discounted cash flow model on a company's revenue from the terminal."""
    listing = rng.choice(world.market.listings)
    need = Need(listing.symbol, LAST_YEAR - rng.integer(0, 1), "revenue")
    debts = ("short_term_debt", "long_term_debt", "cash", "shares")
    short, long, cash, shares = (need._replace(line=line).value(world.market) for line in debts)
    require((revenue := need.value(world.market)) > max(short + long, Decimal(500)) and shares > 20)
    given = [
        ["Last revenue", _FIGURE],
        ["Revenue growth", _rate(rng.integer(3, 12))],
        ["Cash flow margin", _rate(rng.integer(8, 16))],
        ["Discount rate", _rate(rng.integer(16, 22) / 2)],
        ["Terminal growth", _rate(rng.integer(3, 6) / 2)],
        ["Net debt", round(short + long - cash, 1)],
        ["Shares", round(shares, 1)],
    ]
    model = sheet(
        "DCF", bold("Input", "Value"), *rng.shuffled(given), [],
        bold("Year", "Revenue", "Cash flow", "Present value"),
        *([year, *[_FIGURE] * 3] for year in range(1, 6)), [],
        bold("Result", "Figure"), ["Terminal value at year 5", _FIGURE],
        ["Enterprise value", _FIGURE], ["Value per share", _MONEY], [],
        ["Figures are in millions. Flows come at each year's end, and the first has grown once."],
        ["Round nothing on the way."],
    )  # fmt: skip
    book = books.file_workbook(world, rng, f"{listing.symbol} valuation", model)
    edits = books.entering(book, _valuation(books.rows_of(model), f"{revenue:.2f}"))
    inputs = [f"B{row}" for row in range(2, 9)]
    built = Modelled(world, rng, book, edits, inputs, rounding=0.06)

    async def solve(ui: Operator) -> None:
        await go(ui, f"{need.symbol} FA", say="I need its revenue.")
        figure = number(await ui.read(f"figures.income.revenue:{need.period}"))
        await books.open_workbook(ui, book.name)
        await books.enter(ui, _valuation(await books.read_labels(ui), str(figure)))

    source = f"{need.symbol}'s revenue for fiscal {need.year}, as the terminal has it"
    return Task(
        brief=f"Finish the office's workbook {book.name}. Its last revenue is {source}. Use"
        " formulas on its inputs for the five years and the results, with a terminal value by"
        " perpetual growth.",
        phrasings=[
            f"The spreadsheet {book.name} lacks one input: {source}. Enter it, and build the rest"
            " of the DCF so that it follows every input. In the end, cash flow grows for ever.",
            f"Build out the {book.name} workbook as a live discounted cash flow model, with a"
            f" Gordon growth terminal value. Start from {source}.",
        ],
        expect=[built],
        solve=solve,
        route=[need.query(), *books.looking(book), *edits],
        evidence=[books.top_fact(book)],
    )


def _fees(at: Rows, rates: list[str], floors: list[str], least: str, sliced: bool) -> list[Entry]:
    tier, top, end = at["Tier"] + 1, at["Client"] + 1, at["Total"] - 1
    (_, second, third), (low, middle, high) = ([f"${c}${tier + n}" for n in range(3)] for c in "BC")
    yearly = f"B{top}*LOOKUP(B{top},$B${tier}:{third},{low}:{high})"
    why = "All of a client's assets pay the rate of the tier that they reach."
    if sliced:
        above = f"MAX(B{top}-{second},0)*({middle}-{low})+MAX(B{top}-{third},0)*({high}-{middle})"
        yearly, why = f"(B{top}*{low}+{above})", "Each tier's rate is on the assets within it."
    smallest = at["Minimum per quarter"]
    return [
        *(Entry(f"B{tier + n}", floor) for n, floor in enumerate(floors, 1)),
        *(Entry(f"C{tier + n}", rate) for n, rate in enumerate(rates)),
        Entry(f"B{smallest}", least),
        Entry(f"C{top}:C{end}", f"=MAX({yearly}/4,$B${smallest})", why),
        Entry(f"C{end + 1}", f"=SUM(C{top}:C{end})", "Then the total."),
    ]


@template("hard", "read judge calculate grid", app="office", profile=HOME, version=5)
def bill_tiered_fees(world: World, rng: Rng) -> Task:
    """Turn a fee schedule's wording into inputs and a formula, for every client."""
    floors = rng.dollars(200_000, 400_000, step=50_000), rng.dollars(900_000, 1_500_000, step=10**5)
    rates = [f"{rng.integer(low, low + 3) / 20:.2f}%" for low in (20, 14, 8)]
    least, sliced = rng.dollars(200, 400, step=25), rng.chance(50)
    tiers = (
        f"{rates[0]} below {floors[0]}; {rates[1]} from {floors[0]}; {rates[2]} from {floors[1]}"
    )
    basis = "only on the part of the assets that lies within it" if sliced else "on all the assets"
    policy = add_policy(
        world, "Fee schedule", "Harbor Lane Advisers",
        rates=("Yearly rates", f"There are three tiers: {tiers}."),
        basis=("Basis", f"{'Each' if sliced else 'The highest'} tier reached is charged {basis}."),
        billing=("Billing", f"We bill a fourth of that each quarter, and at least {least}."),
    )  # fmt: skip
    sizes = [(20, 60), (30, 70), (100, 190), (410, 600), (600, 880), (1600, 2200), (2200, 4000)]
    assets = [*floors, *(rng.cents(low * 1000, high * 1000) for low, high in sizes)]
    clients = zip(sorted(rng.sample(_CLIENTS, len(assets))), rng.shuffled(assets), strict=True)
    model = sheet(
        "Fees", bold("Tier", "From", "Yearly rate"), ["First", dollars(0), _RATE],
        ["Second", _MONEY, _RATE], ["Third", _MONEY, _RATE], [],
        bold("Limit", "Amount"), ["Minimum per quarter", _MONEY], [],
        bold("Client", "Assets", "Quarter's fee"), *([*client, _MONEY] for client in clients),
        ["Total", "", _MONEY],
    )  # fmt: skip
    book = books.file_workbook(world, rng, "Quarterly fees", model)
    entries = _fees(books.rows_of(model), rates, [f.plain for f in floors], least.plain, sliced)
    edits, inputs = books.entering(book, entries), ["B3:B4", "C2:C4", "B7", "B10:B18"]
    built = Modelled(world, rng, book, edits, inputs, slack=0.05, trials=len(assets))

    async def solve(ui: Operator) -> None:
        await office.open_file(ui, "Fee schedule")
        told, how, billed = [await ui.read(f"doc.{key}") for key in ("rates", "basis", "billing")]
        edges, [minimum] = office.amounts_in(told)[1:], office.amounts_in(billed)
        await books.open_workbook(ui, book.name)
        terms = re.findall(r"[\d.]+%", told), [edge.plain for edge in edges], minimum.plain
        await books.enter(ui, _fees(await books.read_labels(ui), *terms, "within" in how))

    return Task(
        brief=f"Complete the workbook {book.name} from the fee schedule in the office's documents:"
        " its tiers and minimum, then each client's fee and the total, as formulas on those cells.",
        phrasings=[
            f"Our fee schedule is on file. Enter its terms in the {book.name} spreadsheet, and work"
            " out the fees and their total there. They must follow if a term or a balance changes.",
            f"Make the office's {book.name} workbook bill this quarter as the fee schedule says."
            " Fill in the terms, fees and total, and type no result: the terms and assets will"
            " change.",
        ],
        expect=[built],
        solve=solve,
        route=[ListDocuments(kind="policy"), *reading(policy), *books.looking(book), *edits],
        evidence=[page_fact(policy)],
    )
