"""Questions that are answered by reaching the right passage, past the wrong ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from ....engines import HighlightPassage
from ....engines.dates import ONE_DAY, numeric_date, written
from ....engines.filings.generator.events import SYSTEMS
from ....engines.filings.text.documents import Filing
from ....engines.filings.text.grammar import millions
from ... import Rng, Task, World, require, template
from ...answers.expected import OneOf
from ...answers.tolerance import near
from ...checks import Check, Move, Outcome, Verdict
from ...composing import answer, compose, known
from ...parts import filings
from ...parts.filings import notes, viewer
from ...parts.filings.subject import Source, Subject, reading
from ...parts.wording import label
from ...solving import Operator, compare, day


@template("medium", "search read", app="filings", max_steps=25, version=3)
def head_count(world: World, rng: Rng) -> Task:
    """Find the number of employees."""
    # A column gives a stale count.
    subject, year = Subject.with_year(world, rng)
    who = subject.named(rng)
    asks = [
        f"By its own account, how many employees did {who} have when fiscal {year} ended?",
        f"Give the head count that {who} itself reported for the end of fiscal {year}.",
        f"I need the size of the workforce at {who} as fiscal {year} closed. How many employees"
        " does the company's own filing state?",
    ]
    require(subject.registrant.employees(year) != subject.registrant.employees(year - 1))
    return compose(world, answer(filings.head_count(subject.symbol, year)), briefs=asks)


@template("medium", "search read", app="filings", max_steps=25, version=2)
def largest_customer(world: World, rng: Rng) -> Task:
    """Find a figure that stands only in a footnote."""
    subject, year = Subject.with_year(world, rng)
    who = subject.named(rng)
    asks = [
        f"What share of its fiscal {year} revenue did {who} get from one buyer, its biggest?",
        f"{who}, fiscal {year}: what percent of revenue came from the largest customer?",
        f"I am worried about customer concentration at {who}. In fiscal {year}, how much of its"
        f" revenue did its top customer account for?",
    ]
    found = filings.customer_share(subject.symbol, year)
    return compose(world, answer(found, "percent", "0.05"), briefs=asks)


def _annual(subject: Subject, year: int) -> list[Filing]:
    return [f for f in subject.filings if f.form.startswith("10-K") and f.period == f"FY{year}"]


def _amended_alike(restated: Subject, year: int, rng: Rng) -> tuple[Subject, int]:
    """Returns a report that only had Part III added, and is the nearest to a restated one.

    A restatement's own 8-K takes an accession number, so the gap between the two would tell.
    """

    def gap(subject: Subject, year: int) -> int:
        first, second = (int(filing.id.replace("-", "")) for filing in _annual(subject, year))
        return abs(first - second)

    amended = [
        (subject, one)
        for subject in rng.shuffled(Subject.every(restated.world))
        for one in range(year - 2, year + 3)
        if len(_annual(subject, one)) == 2 and not subject.registrant.has("restatement", one)
    ]
    require(amended)
    wanted = gap(restated, year)
    return min(amended, key=lambda one: (abs(gap(*one) - wanted), abs(one[1] - year)))


@template("medium", "search judge", app="filings", max_steps=25, version=3)
def report_in_force(world: World, rng: Rng) -> Task:
    """Tell a restatement from an amendment that only adds Part III."""
    # Some amendments restate the figures, and some only add Part III.
    subject, year = Subject.with_finding(world, rng, "restatement")
    subject.report(year)
    require(len(_annual(subject, year)) == 2)
    # The coin is tossed apart, since far more draws of one side are made again.
    if Rng(world.seed, "part III").chance(50):
        subject, year = _amended_alike(subject, year, rng)
    annual = _annual(subject, year)
    right = subject.report(year).id

    async def look_up(ui: Operator) -> str:
        await viewer.open_report(ui, subject.symbol, year)
        return await ui.read("reader.id")

    who = subject.named(rng)
    asks = [
        f"I need the fiscal {year} financial statements of {who} as they stand today. Give me the"
        " accession number of the one filing that I should take them from.",
        f"Which single filing holds the financial statements of {who} for fiscal {year} that are"
        " now in force? Reply with its accession number only.",
        f"{who} filed more than once for fiscal {year}. Could you find the filing whose annual"
        " financial statements still stand, and tell me its accession number and no other?",
    ]
    note = subject.opening(annual[0], "note")
    numbers = {way: f.id for f in subject.filings for way in (f.id, f.id.replace("-", ""))}
    numbers |= {way.lstrip("0"): id for way, id in numbers.items()}
    return compose(world, answer(known(OneOf(right, numbers), look_up, note)), briefs=asks)


@template("easy", "search read judge", app="filings", max_steps=40, version=2)
def figure_in_force(world: World, rng: Rng) -> Task:
    """Give a figure that, unannounced, has been restated."""
    # The brief does not say that there was a restatement.
    subject, year = Subject.with_finding(world, rng, "restatement")
    line = rng.choice(("revenue", "operating_income", "net_income", "receivables"))
    expected, how = near(subject.amount(year, line), "millions")

    async def look_up(ui: Operator) -> str:
        await viewer.open_report(ui, subject.symbol, year)
        return await ui.read(f"doc.restatement.{line}:restated")

    who = subject.named(rng)
    asks = [
        f"For my model I need the correct fiscal {year} {label(line)} of {who}. What is it?",
        f"{who}, fiscal {year}: give the {label(line)} that I should rely on today.",
        f"What was the {label(line)} of {who} for fiscal {year}? It goes into a client report, so"
        f" it has to be right.",
    ]
    found = known(expected, look_up, subject.figure(year, line))
    return compose(world, answer(found), briefs=[f"{ask} {how}" for ask in asks])


@template("medium", "search read judge", app="filings", version=3)
def guidance_in_force(world: World, rng: Rng) -> Task:
    """Give the guidance, past a denied rumor."""
    # The newest figure in the news on that day is a rumor.
    subject = Subject.draw(world, rng)
    require(denials := [f for f in subject.filings if f.topic == "denial:guidance"][:4])
    asked = rng.choice(denials).filed + ONE_DAY * rng.integer(1, 12)
    require(asked <= world.today)
    release = next(f for f in subject.filings if f.topic == "results" and f.filed <= asked)
    expected, how = near(release.figure.scaleb(-6), "millions")
    # No guidance of another day may pass for it.
    others = [f.figure for f in subject.filings if f.topic == "results" and f is not release]
    require(all(abs(one.scaleb(-6) - expected.value) > expected.tolerance for one in others))

    async def look_up(ui: Operator) -> Decimal:
        await viewer.open_company(ui, subject.symbol)
        await viewer.choose_item(ui, "2.02")
        await ui.fill("filter.end", f"{numeric_date(asked)}\n", say="Later ones do not count.")
        await viewer.open_first(ui)
        return await viewer.read_guidance(ui)

    who = subject.named(rng)
    asks = [
        f"As of {written(asked)}, what revenue was {who} guiding to for the full year? Give the"
        f" midpoint alone.",
        f"Find the full-year revenue guidance from {who} that was in force on {written(asked)},"
        f" and report only the middle of the range.",
        f"Suppose it is {written(asked)}. Going by what {who} has itself said so far, what is the"
        f" midpoint of its revenue outlook for the full year? Just that figure, please.",
    ]
    source = subject.guidance(release)
    found = known(expected, look_up, source)
    return compose(world, answer(found), briefs=[f"{ask} {how}" for ask in asks])


@template("easy", "search judge", app="filings", max_steps=40, version=2)
def jobs_really_cut(world: World, rng: Rng) -> Task:
    """Give the filed size of a layoff, not the rumored one."""
    subject = Subject.draw(world, rng)
    rumor, plan = subject.latest("layoffs"), subject.latest("2.05")
    require(rumor.filed < plan.filed and rumor.filed.year >= 2023)

    async def look_up(ui: Operator) -> Decimal:
        await viewer.open_latest(ui, subject.symbol, "2.05")
        return viewer.after("eliminate", await ui.read("doc.2.05-1", "eliminate"))

    who = subject.named(rng)
    asks = [
        f"On {written(rumor.filed)} the press wrote of layoffs at {who}. How many jobs were in"
        " fact to go?",
        f"A news story of {written(rumor.filed)} said that {who} would cut staff. What number of"
        " jobs did the company's own plan turn out to eliminate?",
        f"Give the true size, in jobs, of the layoff at {who} that the press reported on"
        f" {written(rumor.filed)}.",
    ]
    source = subject.source(plan, subject.registrant.fact("layoffs", rumor.filed))
    return compose(world, answer(known(int(plan.figure), look_up, source)), briefs=asks)


@template("easy", "search read", app="filings", max_steps=40, version=2)
def finance_chief_on_a_day(world: World, rng: Rng) -> Task:
    """Tell who held a post, between announcement and effect."""
    # An appointment is announced well before it takes effect.
    subject = Subject.draw(world, rng)
    registrant, filing = subject.registrant, subject.latest("5.02")
    change = next(one for one in registrant.appointments if one.announced == filing.filed)
    asked = change.effective + ONE_DAY * rng.integer(-40, 30)
    require(asked <= world.today)

    async def look_up(ui: Operator) -> str:
        await viewer.open_latest(ui, subject.symbol, "5.02")
        text = await ui.read("doc.5.02-1")
        new, _, rest = text.partition("appointed ")[2].partition(" to the post, effective ")
        began = datetime.strptime(rest.partition(".")[0], "%B %d, %Y").date()
        ui.note(f"The change {'had' if began <= asked else 'had not'} taken effect by then.")
        return new if began <= asked else text.partition(" has told")[0]

    people = [registrant.chief, *(one.name for one in registrant.appointments)]
    among = {way: name for name in people for way in (name, name.split()[1])}
    who = subject.named(rng)
    asks = [
        f"Who held the post of chief financial officer at {who} on {written(asked)}?",
        f"Name the CFO of {who} who was in office on {written(asked)}.",
        f"I have a letter dated {written(asked)} from the then chief financial officer of {who},"
        " and cannot read the signature. Who was serving on that day?",
    ]
    source = subject.source(filing, registrant.fact("finance-chief", change.name))
    found = known(OneOf(registrant.finance_chief(asked), among), look_up, source)
    return compose(world, answer(found), briefs=asks)


@template("easy", "search", app="filings", max_steps=40, version=2)
def who_was_hacked(world: World, rng: Rng) -> Task:
    """Find a disclosure by full-text search."""
    everyone = Subject.every(world)
    year = rng.integer(2023, world.today.year)
    struck = [
        (s, f) for s in everyone for f in s.filings if (f.topic, f.filed.year) == ("1.05", year)
    ]
    sources = [(s, s.opening(f, "1.05")) for s, f in struck]
    system = rng.choice(SYSTEMS)
    matching = [(s, source) for s, source in sources if system in source.passage.text]
    require(len(matching) == 1 and len(struck) > 1)

    async def look_up(ui: Operator) -> str:
        hits = await viewer.search(ui, f'intruder "{system}"', "8-K")
        compare(ui, hits, "filed")
        return next(row["company"] for row in hits if day(row["filed"]).year == year)

    asks = [
        f"In {year} one listed company disclosed a break-in to its {system} system. Which?",
        f"Which listed company told investors in {year} that an intruder had got into its {system}"
        " system?",
        f"I remember a cybersecurity incident disclosed in {year} that hit a listed company's"
        f" {system} system. Could you find out whose it was?",
    ]
    found = known(matching[0][0].as_answer(), look_up, matching[0][1])
    return compose(world, answer(found), briefs=asks)


@dataclass(frozen=True)
class Highlighted(Check):
    """The only highlight has these words of this fact's sentence, and nothing beyond it."""

    source: Source
    words: str

    def judge(self, outcome: Outcome) -> Verdict:
        made, name = list(outcome.end.desk.highlights.values()), f"Highlighted {self.words}"
        if len(made) != 1:
            return Verdict(name, False, f"There are {len(made)} highlights.", None, "reporting")
        passage, quote = self.source.passage, made[0].quote
        figure = self.words.removeprefix("$")
        touched = list(passage.touched(made[0])) if made[0].passage == passage.id else []
        right = len(touched) == 1 and self.source.fact in touched[0].facts and figure in quote
        return Verdict(name, right, f"The highlight is {quote[:200]!r}.", None, "reporting")

    def route(self) -> Sequence[Move]:
        marking = HighlightPassage(passage=self.source.passage.id, quote=self.words)
        return [*reading([self.source]), marking]


@template("medium", "search drag", app="filings", version=3)
def highlight_legal_exposure(world: World, rng: Rng) -> Task:
    """Highlight one amount in a footnote, by drag."""
    subject, year = Subject.with_year(world, rng)
    require(not subject.registrant.has("restatement", year))
    require(subject.annual(year).telling("possible-loss") == "prose")
    source = subject.disclosure(year, "possible-loss")

    async def solve(ui: Operator) -> None:
        await viewer.open_report(ui, subject.symbol, year)
        amount, key = await notes.read_lawsuits(ui)
        paragraph = ui.text(key)
        await viewer.find(ui, f"${amount:,}", "the amount alone")
        while paragraph not in ui.text("doc.current"):
            await ui.click("find.next", say="That is another figure of the same size.")
        await viewer.cite_match(ui)

    who = subject.named(rng)
    asks = [
        f"In the fiscal {year} annual report of {who}, highlight the amount that its lawsuits"
        " might cost beyond what it has set aside. Leave that one highlight, and keep it within"
        " that sentence.",
        f"{who} says in its annual report for fiscal {year} how much more it could lose on"
        " lawsuits than it has accrued. Please highlight that amount, without running past its"
        " sentence, and leave no other highlights.",
        "One highlight only, inside one sentence: the possible legal loss in excess of the"
        f" accrual. Mark that amount in the fiscal {year} annual report of {who}.",
    ]
    words = millions(subject.registrant.possible_loss(year)).text.split()[0]
    expect = [Highlighted(source, words)]
    return Task(
        brief=asks[0], phrasings=asks[1:], expect=expect, solve=solve, evidence=[source.fact]
    )
