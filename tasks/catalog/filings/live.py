"""Workflows in which each step takes a minute, and the wire keeps running."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple

from ....actions.vocabulary import Wait
from ....engines import ListFilings, ReadFiling, ValueByMultiple
from ....engines.filings.library import Library, bulletin_fact
from ....engines.filings.records import Bulletin
from ....engines.filings.text.lexicon import COLUMNS, COMPANY_RELEASE, SUITORS
from ....engines.market.figures import rounded
from ... import Rng, Task, World, require, template
from ...composing import compose
from ...parts.filings import viewer
from ...parts.filings.memos import Draft, Points, file_memo, in_millions, multiple_for, per_share
from ...parts.filings.subject import Source, Subject
from ...parts.filings.valuation import net_debt
from ...solving import Operator, plus, work_out
from .coverage import borrowings, cite_earnings, earnings

TICK, CUTOFF, DUE = 60, 30, timedelta(hours=2)
"""Seconds a step; the minutes until the wire ends; and the time until the memo is due."""
CLOCK = (
    "It is 09:00, each of your steps takes a minute, and announcements will keep arriving until"
    " 09:30. You can wait."
)


class Story(NamedTuple):
    about: Subject
    source: str
    headline: str
    text: str


class Wire:
    """Stories in order, spread over the first half hour among other companies' news."""

    def __init__(self, world: World, rng: Rng, stories: Sequence[Story]) -> None:
        others = [one for one in Subject.every(world) if one.symbol != stories[0].about.symbol]
        mixed = list(stories)
        for other, (headline, text) in zip(rng.shuffled(others), _FILLERS, strict=False):
            mixed.insert(rng.integer(0, len(mixed)), Story(other, COMPANY_RELEASE, headline, text))
        minutes = sorted(rng.sample(range(2, CUTOFF), len(mixed)))
        self._ids = {story: f"wire-{n}" for n, story in enumerate(mixed, 1)}
        self._bulletins = {
            self._ids[story]: Bulletin(
                world.now + timedelta(minutes=minute), story.about.symbol, story.source,
                f"{story.about.name} {story.headline}", f"{story.about.name} {story.text}",
            )
            for minute, story in zip(minutes, mixed, strict=True)
        }  # fmt: skip
        self._ended = world.copy()
        self._ended.now += timedelta(minutes=CUTOFF)
        self._ended.desk.bulletins = self._bulletins

    def source(self, story: Story) -> Source:
        document = Library(self._ended).document(self._ids[story])
        return Source(bulletin_fact(self._ids[story]), document.filing, next(document.paragraphs()))

    def stage(self, *stories: Story) -> list[object]:
        listing = ListFilings(company=stories[0].about.symbol, form="News")
        reads = [ReadFiling(filing=self._ids[story]) for story in stories]
        facts = (self.source(story).fact for story in stories)
        return [Wait(action="wait", time=CUTOFF * 60), listing, *reads, *facts]

    def releases(self, stories: Sequence[Story]) -> list[str]:
        """The facts of those stories that the company itself put out."""
        return [self.source(story).fact for story in stories if story.source == COMPANY_RELEASE]

    def start(self, world: World) -> None:
        world.tick, world.desk.bulletins = TICK, self._bulletins


_FILLERS = (
    ("sets the date of its investor day", "will hold an investor day next quarter."),
    ("reaffirms its guidance", "said that its guidance for the year stands as last given."),
    ("names a director", "has added an independent director to its board."),
    ("comments on a report", "said that it has received no offer, and is in no talks."),
)


async def _releases(ui: Operator, symbol: str) -> AsyncIterator[str]:
    """Wait for the wire to end, then open this morning's releases one by one, the last first."""
    hour, minute = map(int, (await ui.read("clock")).split()[0].split(":"))
    if (left := CUTOFF - (hour - 9) * 60 - minute) > 0:
        await ui.wait(left * 60, say="More may come before 09:30.")
    await viewer.open_company(ui, symbol, say="What has the company itself said?")
    await ui.fill("filter.start", f"{ui.text('today').removeprefix('Today: ')}\n")
    for row in await ui.read_table("filings"):
        if row["id"] == COMPANY_RELEASE:
            await ui.click(row.control("open"), say="I go from the latest release back.")
            yield await ui.read("doc.story-1")
            await ui.press("alt", "left", say="That does not settle it.")


@template("hard", "plan report search judge calculate form", app="filings", max_steps=95, version=3)
def live_guidance(world: World, rng: Rng) -> Task:
    """Workflow, live: value a company on its last word, among rumors and corrections."""
    subject = Subject.draw(world, rng)
    year, standing = subject.last_year, subject.latest("results").figure.scaleb(-6)
    debt, shares = borrowings(subject, year), subject.per_share(year, "shares")
    guesses = [
        rounded(standing * (100 + n) / 100, -1) for n in rng.sample((-12, -9, -6, -3, 3, 6, 9), 4)
    ]
    require(standing > 1500 and shares > 25)

    def guides(middle: Decimal) -> str:
        return f"full-year revenue of ${middle - 20:,.0f} million to ${middle + 20:,.0f} million."

    def rumor(middle: Decimal) -> Story:
        text = f"will guide to {guides(middle)} So says a person who has seen a draft."
        return Story(subject, rng.choice(COLUMNS), "said to be revising its guidance", text)

    def release(text: str) -> Story:
        return Story(subject, COMPANY_RELEASE, "issues a statement on its guidance", text)

    def update(middle: Decimal) -> Story:
        return release(f"now expects {guides(middle)} This replaces all earlier guidance.")

    final = update(guesses[0])
    stories = [rumor(guesses[1]), final]
    if rng.chance(60):
        stories.insert(1, update(guesses[2]))
        final = stories[-1] = release(f"has corrected an error, and expects {guides(guesses[0])}")
    if rng.chance(60):
        stories += [
            rumor(guesses[3]),
            release("denied the latest press story on its guidance. Its last figures stand."),
        ]
    wire, owed = Wire(world, rng, stories), net_debt(subject, year)
    multiple = multiple_for(subject, guesses[0] / shares, rng, plus=-owed / shares)
    query = ValueByMultiple(
        basis="revenue", figure=guesses[0], multiple=multiple, net_debt=owed, shares=shares
    )
    require(query.read(world).equity_value > guesses[0] * multiple / 2)

    async def research(ui: Operator) -> Draft:
        await viewer.open_report(ui, subject.symbol, year)
        _, count = await viewer.read_per_share(ui)
        net, first = await viewer.read_net_debt(ui), await viewer.cite_match(ui)
        text = await anext(t async for t in _releases(ui, subject.symbol) if "revenue of" in t)
        guided = work_out(ui, "The midpoint", f"({plus(viewer.amounts(text))}) / 2", Decimal)
        second = await viewer.cite_story(ui)
        inputs = {"figure": guided, "multiple": multiple, "net_debt": net, "shares": count}
        target = await viewer.value_share(ui, "multiple", basis="Revenue", **inputs)
        return Draft(subject.symbol, target, {
            "guidance": (f"${guided} million", second), "net_debt": (f"{net} million", first),
        })  # fmt: skip

    who = subject.named(rng)
    wanted = "guidance (the midpoint) and net debt"
    guidance = in_millions("guidance", guesses[0], wire.source(final))
    points = [replace(guidance, also=wire.releases(stories)), debt]
    target = query.read(world).per_share
    stages = [*debt.sources, subject.figure(year, "shares")], wire.stage(final)
    memo = file_memo(
        subject, wanted, points, target, research, *stages, valuation=query, by=world.now + DUE
    )
    asks = [
        f"{who} is due to update its guidance this morning. {CLOCK} First take its net debt"
        f" (total debt less cash) and weighted average shares from its fiscal {year} annual"
        f" report. Next, value the enterprise at {multiple} times the midpoint of the"
        " company's last word on revenue, and set the target at what that leaves for a share.",
        f"{CLOCK} We expect new guidance from {who} in that time. Please start with its fiscal"
        f" {year} annual report, for net debt (total debt less cash) and weighted average"
        " shares. Once the company has had its last word on revenue, put the enterprise at"
        f" {multiple} times the midpoint; your target is the equity value per share that"
        " follows.",
        f"Company: {who}, which updates its guidance this morning. {CLOCK} Inputs:"
        f" net debt (total debt less cash) and weighted average shares from the fiscal {year}"
        " annual report; the midpoint of the company's own final revenue guidance. Target:"
        f" {multiple} times that midpoint, less net debt, per share.",
    ]
    wire.start(world)
    return compose(world, memo, briefs=asks)


@template("hard", "plan report search judge calculate", app="filings", max_steps=95, version=3)
def live_takeover(world: World, rng: Rng) -> Task:
    """Workflow, live: follow a bidding war, and weigh the best offer that stands."""
    subject = Subject.draw(world, rng)
    year, price = subject.last_year, world.market.last(subject.symbol)
    (eps, reported), (first, second, third) = earnings(subject, year), rng.sample(SUITORS, 3)
    low, middle, high, rumored = (
        rounded(price * (100 + n) / 100, 1) for n in sorted(rng.sample(range(8, 50, 4), 4))
    )

    def release(text: str) -> Story:
        return Story(subject, COMPANY_RELEASE, "issues a statement on takeover talks", text)

    def offer(suitor: str, amount: Decimal) -> Story:
        return release(f"has received an offer of ${amount:,.2f} a share in cash from {suitor}.")

    bids = {low: offer(first, low), middle: offer(second, middle), high: offer(first, high)}
    gossip = f"will get ${rumored:,.2f} a share from {third}, according to a banker."
    stories = [
        *bids.values(),
        release(f"said that it has had no approach from {third}, despite a report this morning."),
    ]
    stories.insert(
        rng.integer(1, 3), Story(subject, rng.choice(COLUMNS), "said to draw a richer bid", gossip)
    )
    # One bidder always leaves, so that the count of releases does not tell which offer stands.
    leaver, best = rng.choice(((first, middle), (second, high)))
    stories.append(release(f"said that {leaver} has withdrawn from the bidding altogether."))
    wire, odds = Wire(world, rng, stories), rng.integer(5, 8) * 10
    multiple = multiple_for(subject, eps * (100 - odds) / 100, rng, plus=best * odds / 100)
    require(multiple >= 4)

    async def research(ui: Operator) -> Draft:
        await viewer.open_report(ui, subject.symbol, year)
        earned, cited = await cite_earnings(ui)
        gone = list[str]()
        async for text in _releases(ui, subject.symbol):
            gone += [suitor for suitor in SUITORS if f"{suitor} has withdrawn" in text]
            if "received an offer" in text and not any(suitor in text for suitor in gone):
                bid = viewer.amounts(text)[0]  # Each offer tops the one before.
                points: Points = {"offer": (f"${bid}", await viewer.cite_story(ui)), "eps": cited}
                blend = f"{bid} * {odds}% + {earned} * {multiple} * {100 - odds}%"
                return Draft(subject.symbol, work_out(ui, "The target", blend, Decimal), points)
        raise LookupError("The company confirmed no offer.")

    who = subject.named(rng)
    wanted = "takeover offer (a share) and earnings per share (as last filed)"
    standing = per_share("offer", best, wire.source(bids[best]))
    points = [replace(standing, also=wire.releases(stories)), reported]
    target = (best * odds + eps * multiple * (100 - odds)) / 100
    stages = reported.sources, wire.stage(bids[best], stories[-1])
    memo = file_memo(subject, wanted, points, target, research, *stages, by=world.now + DUE)
    asks = [
        f"{who} is in play. {CLOCK} First take its earnings per share from its fiscal {year}"
        f" annual report. Next, set the target at {odds}% of the best offer that the company"
        f" has confirmed and that still stands at 09:30, plus {100 - odds}% of {multiple}"
        " times those earnings.",
        f"{CLOCK} Bidders are circling {who}. Please start with the earnings per share in its"
        f" fiscal {year} annual report. Your target is a blend: {100 - odds}% weight on"
        f" {multiple} times those earnings, and {odds}% on the highest offer, confirmed by the"
        " company, that is still on the table at 09:30.",
        f"Company: {who}, a takeover candidate. {CLOCK} Inputs: earnings per share"
        f" from the fiscal {year} annual report; the top company-confirmed offer still"
        f" standing at 09:30. Target: that offer weighted {odds}%, plus {multiple} times those"
        f" earnings weighted {100 - odds}%.",
    ]
    wire.start(world)
    return compose(world, memo, briefs=asks)
