"""Questions that ask which company has something wrong with it, or which story does."""

from collections import defaultdict
from datetime import date
from decimal import Decimal

from ....engines import ComparePeers, ListFilings
from ....engines.dates import ONE_DAY, numeric_date, written
from ....engines.filings.text.lexicon import AUDITORS
from ....engines.filings.text.wordings import AUDITOR_ENGAGED
from ....engines.market.figures import figure_fact
from ... import Rng, Task, World, require, template
from ...answers.expected import OneOf
from ...composing import answer, compose, known
from ...parts.filings import notes, phrases, viewer
from ...parts.filings.subject import Subject
from ...solving import Operator, day, work_out
from .trends import clear_leader

AUDITOR_NAMES = {way: name for name in AUDITORS for way in (name, name.removesuffix(" LLP"))}


def growth(subject: Subject, year: int, line: str) -> Decimal:
    subject.report(year)
    periods = subject.world.market.periods(subject.symbol)
    now, then = (periods[f"FY{one}"].figures[line] or Decimal(1) for one in (year, year - 1))
    return (now / then - 1) * 100


@template("medium", "compare calculate anomaly", app="filings", max_steps=60, version=2)
def receivables_outrun_sales(world: World, rng: Rng) -> Task:
    """Find whose receivables outran its sales."""
    subject, year = Subject.with_finding(world, rng, "receivables")
    peers, lines = Subject.every(world, subject.sector), ("receivables", "revenue")
    gaps = {p.symbol: growth(p, year, lines[0]) - growth(p, year, lines[1]) for p in peers}
    require(len(peers) > 2 and clear_leader(gaps, 20) == subject.symbol)

    async def look_up(ui: Operator) -> object:
        owed = await viewer.peers(ui, subject.sector, "receivables")
        sold = await viewer.peers(ui, subject.sector, "revenue", here=True)

        now, then = f"FY{year}", f"FY{year - 1}"

        def gap(symbol: str) -> Decimal:
            grew = (f"{t[symbol][now]} / {t[symbol][then]}" for t in (owed, sold))
            return work_out(ui, f"How far {symbol}'s outran its sales", " - ".join(grew), Decimal)

        return max(filter(None, owed), key=gap)

    asks = [
        f"In fiscal {year}, what customers owed one listed {subject.sector} company grew far"
        " faster than its sales. Which company?",
        f"Name the listed {subject.sector} company whose receivables growth most outran its"
        f" revenue growth in fiscal {year}.",
        f"I worry that one of the listed {subject.sector} companies had trouble collecting in"
        f" fiscal {year}: its accounts receivable rose much faster than revenue. Could you tell me"
        " which it was?",
    ]
    wanted = [(one, line) for one in (year, year - 1) for line in lines]
    asked = [ComparePeers(symbol=peers[0].symbol, year=one, metric=line) for one, line in wanted]
    facts = [figure_fact(subject.symbol, f"FY{one}", line) for one, line in wanted]
    return compose(world, answer(known(subject.as_answer(), look_up, *asked, *facts)), briefs=asks)


@template("medium", "search anomaly", app="filings", version=3)
def covenant_breach(world: World, rng: Rng) -> Task:
    """Find who in a sector broke a covenant."""
    # A universe has few breaches. Each place that one has in its sector's list is as likely.
    places = defaultdict[int, list[tuple[Subject, int]]](list)
    for one in Subject.every(world):
        if finding := one.registrant.company.finding("covenant"):
            peers = [x.symbol for x in world.market.listings if x.sector.name == one.sector]
            if len(peers) > 2:
                places[peers.index(one.symbol)].append((one, finding.year))
    subject, year = rng.choice(rng.choice(list(places.values())))
    require(subject.covenant(year).is_broken)
    source = subject.disclosure(year, "leverage")

    async def look_up(ui: Operator) -> str:
        symbol = await viewer.open_filer(ui, subject.sector, "1.01", year)
        test = await notes.read_covenant(ui)
        return symbol if test.ratio > test.limit else "None"

    asks = [
        f"Which listed {subject.sector} company broke a debt covenant at the end of its fiscal"
        f" {year}?",
        f"One listed company in the {subject.sector} sector ended fiscal {year} out of compliance"
        " with a covenant on its debt. Name it.",
        f"I am reviewing credit risk in {subject.sector}. At the fiscal {year} year end, who among"
        " the listed companies failed to meet a debt covenant?",
    ]
    query = ListFilings(sector=subject.sector, item="1.01")
    return compose(world, answer(known(subject.as_answer(), look_up, query, source)), briefs=asks)


@template("easy", "search anomaly", app="filings", max_steps=40, version=2)
def incoming_auditor(world: World, rng: Rng) -> Task:
    """Find an auditor change, past a namesake's."""
    # Unlisted namesakes change their auditors too.
    subject, year = Subject.with_finding(world, rng, "auditor")
    filing, peers = subject.latest("4.01"), Subject.every(world, subject.sector)
    when = filing.filed.year
    require(sum((f.topic, f.filed.year) == ("4.01", when) for p in peers for f in p.filings) == 1)

    async def look_up(ui: Operator) -> object:
        await ui.choose("filter.sector", subject.sector, say="The feed can be filtered for this.")
        await viewer.choose_item(ui, "4.01")
        await viewer.open_filed_in(ui, when)
        return (await phrases.read(ui, "doc.4.01-1", AUDITOR_ENGAGED))["new"]

    asks = [
        f"In {when} one listed {subject.sector} company parted with its auditor after a dispute."
        " Which audit firm took over?",
        f"Name the new audit firm at the listed {subject.sector} company that changed auditors in"
        f" {when}, following a disagreement.",
        f"I recall a falling-out between a listed {subject.sector} company and its auditor in"
        f" {when}. Could you find out who was engaged as the replacement?",
    ]
    source = subject.source(filing, subject.registrant.fact(f"FY{year}", "auditor"))
    expected = OneOf(subject.registrant.auditor(year), AUDITOR_NAMES)
    query = ListFilings(sector=subject.sector, item="4.01")
    return compose(world, answer(known(expected, look_up, query, source)), briefs=asks)


@template("medium", "search judge anomaly", app="filings", max_steps=60, version=2)
def rumor_that_held(world: World, rng: Rng) -> Task:
    """Tell which of four rumors came true."""
    drawn = rng.sample(Subject.every(world), 12)
    stories = {s: f for s in drawn for f in s.filings[::-1] if f.topic == "layoffs"}
    stories = {s: f for s, f in stories.items() if f.filed < world.today - ONE_DAY * 15}

    def held(subject: Subject) -> bool:
        return any(f.topic == "2.05" and f.filed > stories[subject].filed for f in subject.filings)

    true, false = ([s for s in stories if held(s) == wanted] for wanted in (True, False))
    require(true and len(false) > 2)
    subject, named = true[0], rng.shuffled([true[0], *false[:3]])

    async def look_up(ui: Operator) -> object:
        await viewer.choose_item(ui, "2.05")
        since = numeric_date(min(stories[one].filed for one in named))
        await ui.fill("filter.start", f"{since}\n", say="A true story is followed by a filing.")
        plans = {r["company"]: day(r["filed"]) for r in (await ui.read_table("filings"))[::-1]}
        (right,) = [s for s in named if plans.get(s.name, date.min) > stories[s].filed]
        ui.note(f"Of the four, only {right.name} filed a plan after its story.")
        await viewer.open_first(ui, company=right.name)
        return right.name

    listed = "; ".join(f"{one.name} on {written(stories[one].filed)}" for one in named)
    asks = [
        f"The press reported job cuts at each of these: {listed}. At which did it turn out to be"
        " true?",
        f"Layoff stories ran in the news about {listed}. Only one was later borne out by the"
        " company's own filing. Name that company.",
        f"Which of these reports of job cuts did the company go on to confirm? {listed}. Give that"
        " company alone.",
    ]
    fact = subject.registrant.fact("layoffs", stories[subject].filed)
    source = subject.source(subject.latest("2.05"), fact)
    return compose(world, answer(known(subject.as_answer(), look_up, source)), briefs=asks)


@template("hard", "search calculate anomaly", app="filings", version=2)
def fact_check_column(world: World, rng: Rng) -> Task:
    """Measure how stale a columnist's figure is."""
    subject = Subject.draw(world, rng)
    column = subject.latest("column")
    story = subject.opening(column, "story")
    report = next(f for f in subject.filings if f.form == "10-K" and f.filed < column.filed)
    year = int(str(report.period)[2:])
    true = subject.amount(year, "revenue")
    expected = (viewer.amounts(story.passage.text)[0] / true - 1) * 100

    async def look_up(ui: Operator) -> object:
        await viewer.open_company(ui, subject.symbol)
        await ui.choose("filter.form", "News", say="First, what does the column say?")
        await viewer.open_first(ui, filed=numeric_date(column.filed), title=column.title)
        quoted = viewer.amounts(await ui.read("doc.story-1", "$"))[0]
        await viewer.open_report(ui, subject.symbol, year)
        filed = viewer.amounts(await viewer.read_on(ui, "Revenue for fiscal", "the revenue"))[0]
        return work_out(ui, "The percent error", f"({quoted} / {filed} - 1) * 100", Decimal)

    asks = [
        f'The column "{column.title}" of {written(column.filed)} quotes a figure for revenue in'
        f" the latest year, which was fiscal {year}. By what percent is it off the figure in"
        f" force? Too low is negative.",
        f'Please fact-check "{column.title}", a column dated {written(column.filed)}. It gives a'
        f" revenue figure for fiscal {year}. What is its error, as a percent of the filed figure"
        f" now in force, and negative if it understates?",
        f"Take the fiscal {year} revenue quoted in the {written(column.filed)} column"
        f' "{column.title}". Give its signed percent difference from the company\'s figure in'
        f" force (below it is negative).",
    ]
    found = known(expected, look_up, story, subject.figure(year, "revenue"))
    return compose(world, answer(found, "percent"), briefs=asks)
