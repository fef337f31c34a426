"""Management's discussion of a year or a quarter. Its words follow the figures."""

from decimal import Decimal

from ...market.figures import figure_fact, rounded
from ..text.documents import Paragraph, paragraph
from ..text.grammar import Said, Voice, percent
from ..text.wordings import BAD_YEAR
from .books import FIRST, Books


def discuss(books: Books, period: str) -> list[Paragraph]:
    registrant, year = books.registrant, int(period[2:6])
    before = f"FY{year - 1}{period[6:]}"
    span = "the quarter" if "Q" in period else f"fiscal {year}"
    say = registrant.voice.varied(period, span=span, end=books.periods[period].end)
    if before not in books.periods:
        revenue = books.said(period, "revenue")
        results = [paragraph(say("Revenue for {span} was {revenue}.", revenue=revenue))]
    else:
        middle = _banking if registrant.listing.is_bank else _operations
        results = [
            _revenue(books, say, period, before),
            *middle(books, say, period, before),
            _earnings(books, say, period, before),
        ]
    return [*results, *_liquidity(books, say, period)]


def _revenue(books: Books, say: Voice, period: str, before: str) -> Paragraph:
    registrant, grew = books.registrant, _rose(books, period, before, "revenue")
    trade, rng = registrant.trade, registrant.rng("drivers", period)
    causes = (trade.tailwinds, trade.headwinds) if grew else (trade.headwinds, trade.tailwinds)
    leader = None
    if "Q" not in period:
        now, then = (books.segments(int(one[2:]), "revenue") for one in (period, before))
        segment = (max if grew else min)(registrant.segments, key=lambda s: now[s] - then[s])
        leader = say("The {segment} segment [accounted for|made] the largest part of the change in"
                     " dollars.", segment=segment)  # fmt: skip
    return paragraph(
        say(
            "Revenue for {span} {moved} [a year earlier|in the prior year].",
            moved=books.moved(period, before, "revenue"),
        ),
        say(
            "The {change} [came mainly from|was driven by|chiefly reflects] {cause}, [partly"
            " offset by|tempered by] {offset}.",
            change="increase" if grew else "decrease",
            cause=rng.choice(causes[0]),
            offset=rng.choice(causes[1]),
        ),
        leader,
        heading="Revenue",
    )


def _operations(books: Books, say: Voice, period: str, before: str) -> list[Paragraph]:
    def margins(line: str, ratio: str) -> tuple[Said, str]:
        now, then = (
            rounded(books.figures(one)[line] / books.figures(one)["revenue"] * 100, 1)
            for one in (period, before)
        )
        way = "widened" if now > then else "narrowed" if now < then else "held"
        facts = tuple(
            figure_fact(books.registrant.symbol, one, ratio)
            + FIRST * books.fact(one, line).endswith(FIRST)
            for one in (period, before)
        )
        return Said(f"{way} {'at' if now == then else 'to'} {now}%, against {then}%", facts), way

    gross, way = margins("gross_profit", "gross_margin")
    operating, _ = margins("operating_income", "operating_margin")
    why = {
        "widened": "We paid less for {inputs} [relative to our prices|per unit sold].",
        "narrowed": "The cost of {inputs} [rose faster than our prices|outran our pricing].",
        "held": "Our prices [kept pace with|tracked] the cost of {inputs}.",
    }[way]
    if books.registrant.has("covenant", int(period[2:6])):
        why = books.registrant.voice.pick(BAD_YEAR)
    research = None
    if "research" in books.figures(period):
        moved = books.moved(period, before, "research")
        research = say("Spending on research and development {moved}.", moved=moved)
    pay = "higher" if _rose(books, period, before, "selling") else "lower"
    return [
        paragraph(
            say("Gross profit {moved}.", moved=books.moved(period, before, "gross_profit")),
            say("Gross margin {margin}.", margin=gross),
            say(why),
            heading="Gross profit",
        ),
        paragraph(
            say(
                "Selling, general and administrative expense {moved}, on {pay} [pay and"
                " benefits|marketing costs|professional fees].",
                moved=books.moved(period, before, "selling"),
                pay=pay,
            ),
            research,
            say("Operating income {moved}.", moved=books.moved(period, before, "operating_income")),
            say("Operating margin {margin}.", margin=operating),
            heading="Operating expenses",
        ),
    ]


def _banking(books: Books, say: Voice, period: str, before: str) -> list[Paragraph]:
    def moved(subject: str, line: str) -> Said:
        return say(subject + " {moved}.", moved=books.moved(period, before, line))

    worse = _rose(books, period, before, "provision")
    return [
        paragraph(
            moved("Net interest income", "net_interest_income"),
            moved("The cost of our deposits and debt", "funding_cost"),
            moved("Fee income", "fee_income"),
            heading="Interest and fees",
        ),
        paragraph(
            moved("The provision for credit losses", "provision"),
            say(
                "We [expect|are allowing for] {losses} losses than a year ago.",
                losses="larger" if worse else "smaller",
            ),
            moved("The loan book", "loans"),
            moved("The deposit base", "deposits"),
            heading="Credit",
        ),
    ]


def _earnings(books: Books, say: Voice, period: str, before: str) -> Paragraph:
    figures, other, rate = books.figures(period), None, None
    if "other_income" in figures:
        other = say("Other income {moved}.", moved=books.moved(period, before, "other_income"))
    if figures["pretax_income"] > 0:
        taxed = percent(figures["tax"] / figures["pretax_income"] * 100)
        rate = say("Our effective tax rate was {rate}.", rate=taxed)
    return paragraph(
        other,
        rate,
        say("Net income {moved}.", moved=books.moved(period, before, "net_income")),
        say(
            "{result} per share came to {eps}, on {shares} weighted average shares.",
            result="loss" if figures["eps"] < 0 else "earnings",
            eps=books.said(period, "eps"),
            shares=books.said(period, "shares"),
        ),
        heading="Net income",
    )


def _liquidity(books: Books, say: Voice, period: str) -> list[Paragraph]:
    figures = books.figures(period)

    def flow(pattern: str, line: str) -> Said | None:
        value = figures.get(line, Decimal(0))
        way, sign = ("provided", "") if value > 0 else ("used", "negative ")
        return say(pattern, way=way, sign=sign, size=books.said(period, line)) if value else None

    return [
        paragraph(
            flow("Operating activities {way} {size} of cash in {span}.", "operating_cash_flow"),
            flow("We [spent|invested] {size} on property and equipment.", "capex"),
            flow(
                "Free cash flow, or operating cash flow less that spending, was {sign}{size}.",
                "free_cash_flow",
            ),
            flow("Dividends [took|came to] {size}.", "dividends_paid"),
            flow("We [repurchased|bought back] {size} of our common stock.", "buybacks"),
            heading="Cash flows",
        ),
        paragraph(
            say(
                "At {end} we [had|held] cash and equivalents of {cash} and total debt of {debt}.",
                cash=books.said(period, "cash"),
                debt=books.debt(period),
            ),
            say(
                "We [believe|expect] that our cash, our cash flow and our access to credit will"
                " [meet|cover] our needs for at least the next twelve months."
            ),
            heading="Liquidity",
        ),
    ]


def _rose(books: Books, period: str, before: str, line: str) -> bool:
    return books.figures(period)[line] > books.figures(before)[line]
