"""Questions about what has changed from one period to the next."""

from decimal import Decimal
from itertools import pairwise

from ....engines import CompareFilings, ComparePeers
from ....engines.filings.text.boilerplate import headings
from ....engines.market.figures import figure_fact
from ... import Rng, Task, World, require, template
from ...answers.expected import OneOf
from ...answers.tolerance import near
from ...composing import answer, compose, known
from ...parts.filings import viewer
from ...parts.filings.subject import Subject
from ...parts.wording import label
from ...solving import Operator, compare, number, see, work_out


def clear_leader(values: dict[str, Decimal], margin: int | Decimal) -> str:
    first, second, *_ = sorted(values, key=values.__getitem__, reverse=True)
    require(values[first] - values[second] >= margin)
    return first


@template("medium", "read trend calculate", app="filings", version=4)
def fastest_growing_segment(world: World, rng: Rng) -> Task:
    """Compare the segments' growth."""
    subject = Subject.draw(world, rng)
    year, names = subject.some_year(rng), subject.registrant.segments
    now, then = (subject.books(year).segments(one, "revenue") for one in (year, year - 1))
    best = clear_leader({name: now[name] / then[name] * 100 for name in names}, 1)
    # The report names the segment that moved most in dollars, and lists them all by size. Neither
    # may tell, so the best's place is drawn apart: 0 is that segment, and the rest are by size.
    grew = sum(now.values()) > sum(then.values())
    mover = (max if grew else min)(names, key=lambda name: now[name] - then[name])
    places = sorted(names, key=lambda name: (name != mover, now[name]))
    require(places[int(Rng(world.seed, "place").fraction() * len(names))] == best)

    async def look_up(ui: Operator) -> object:
        await viewer.open_report(ui, subject.symbol, year)
        await ui.click("contents.segments", say="I need each segment's revenue in both years.")
        *rows, _eliminations, _total = await ui.read_table("doc.segment-revenue")
        ratios = {row["line"]: f"{row[f'FY{year}']} / {row[f'FY{year - 1}']}" for row in rows}
        return max(ratios, key=lambda name: work_out(ui, name, ratios[name], Decimal))

    who = subject.named(rng)
    asks = [
        f"In which segment of {who} did revenue do best in fiscal {year}, in percent on the year"
        " before?",
        f"Rank the segments of {who} by the percent change in their revenue in fiscal {year},"
        " against the year before. Name the top one alone.",
        f"Which part of {who} had the best year-on-year revenue growth rate in fiscal {year}? I"
        " need just the name of the segment.",
    ]
    facts = [
        subject.registrant.fact(f"FY{y}", "revenue", n) for y in (year, year - 1) for n in names
    ]
    sources = [subject.source(subject.report(year), fact) for fact in facts]
    return compose(world, answer(known(OneOf(best, names), look_up, *sources)), briefs=asks)


@template("medium", "compare trend", app="filings", version=3)
def changed_risk_factor(world: World, rng: Rng) -> Task:
    """Find the risk factor that a 10-K added or dropped."""
    subject, added = Subject.draw(world, rng), rng.chance(60)
    year, registrant = subject.some_year(rng), subject.registrant
    has, lacks = (year, year - 1) if added else (year - 1, year)
    (heading,) = set(registrant.risks(has)) - set(registrant.risks(lacks))

    async def look_up(ui: Operator) -> str:
        await viewer.open_report(ui, subject.symbol, year)
        await ui.click("tabs.redline", say="I need what changed since the year before.")
        row = await ui.find_row("redline", status="Added" if added else "Removed")
        see(ui, row, "status")
        return row["heading"]

    who = subject.named(rng)
    asks = [
        f"Which risk factor did {who} {'add to' if added else 'drop from'} its annual report for"
        f" fiscal {year}, compared with the year before? Give its heading.",
        f"Compare the risk factors in the fiscal {year} annual report of {who} with those of the"
        f" year before. Give the heading of the one that {'is new' if added else 'is gone'}.",
        f"I hear that one risk factor {'appeared in' if added else 'vanished from'} the annual"
        f" report of {who} for fiscal {year}, having been {'absent' if added else 'there'} a year"
        " earlier. What is its heading?",
    ]
    compared = CompareFilings(filing=subject.report(year).id)
    subject.report(has)
    fact = registrant.fact(f"FY{has}", "risk", heading)
    found = known(
        OneOf(heading, [*headings("risks/standing"), *headings("risks/passing")]),
        look_up,
        compared,
        fact,
    )
    return compose(world, answer(found), briefs=asks)


@template("hard", "search trend calculate", app="filings", version=2)
def guidance_drift(world: World, rng: Rng) -> Task:
    """Compare a year's first guidance with its last."""
    subject, year = Subject.with_year(world, rng)
    releases = [subject.latest("results", one) for one in (f"FY{year - 1}Q4", f"FY{year}Q3")]
    expected, how = near((releases[1].figure / releases[0].figure - 1) * 100, "percent")

    async def look_up(ui: Operator) -> object:
        middles: list[Decimal] = []
        for period in (f"FY{year - 1} Q4", f"FY{year} Q3"):
            await viewer.open_release(ui, subject.symbol, period)
            middles.append(await viewer.read_guidance(ui))
        return work_out(ui, "The change", f"({middles[1]} / {middles[0]} - 1) * 100", Decimal)

    who = subject.named(rng)
    asks = [
        f"By what percent did the midpoint of the revenue guidance that {who} gave for fiscal"
        f" {year} move, from its first to its last? A cut is negative.",
        f"Find the first and the last revenue guidance that {who} issued for fiscal {year}. What"
        " is the percent change from the first midpoint to the last, negative if it was lowered?",
        f"How far did {who} revise its fiscal {year} revenue outlook? Give its final midpoint as a"
        f" signed percent change on its initial one.",
    ]
    sources = [subject.guidance(f) for f in releases]
    found = known(expected, look_up, *sources)
    return compose(world, answer(found), briefs=[f"{ask} {how}" for ask in asks])


@template("medium", "compare trend", app="filings", version=3)
def steady_improver(world: World, rng: Rng) -> Task:
    """Find the peer whose ratio moved one way twice."""
    sector, last = Subject.draw(world, rng).sector, rng.integer(2024, 2025)
    line = rng.choice(("gross_margin", "operating_margin", "net_margin", "roe", "current_ratio"))
    sign, peers = rng.choice((1, -1)), Subject.every(world, sector)
    years = [f"FY{year}" for year in range(last - 2, last + 1)]

    def steady(values: list[Decimal]) -> bool:
        return all((later - earlier) * sign > 0 for earlier, later in pairwise(values))

    series: dict[Subject, list[Decimal]] = {}
    for peer in peers:
        periods = world.market.periods(peer.symbol)
        series[peer] = [v for y in years if y in periods and (v := periods[y].figures[line])]
        require(len(series[peer]) == len(years) and peer.report(last))
    # A ratio that is level as shown has moved in its later digits, and could make a second answer.
    require(all(a != b for values in series.values() for a, b in pairwise(values)))
    found = [peer for peer, values in series.items() if steady(values)]
    require(len(found) == 1 and len(peers) > 2)

    async def look_up(ui: Operator) -> str:
        rows = await viewer.peers(ui, sector, line)
        compare(ui, [row for symbol, row in rows.items() if symbol], *years)
        return next(s for s, row in rows.items() if s and steady([number(row[y]) for y in years]))

    asks = [
        f"At which listed {sector} company did the {label(line)} {'rise' if sign > 0 else 'fall'}"
        f" in both fiscal {last - 1} and fiscal {last}?",
        f"Name the listed {sector} company whose {label(line)} went {'up' if sign > 0 else 'down'}"
        f" two years running, in fiscal {last - 1} and again in fiscal {last}.",
        f"I am looking for a trend among the listed {sector} companies. Only one had"
        f" {'higher' if sign > 0 else 'lower'} {label(line)} than the year before in fiscal"
        f" {last - 1} and also in fiscal {last}. Which is it?",
    ]
    asked = [ComparePeers(symbol=peers[0].symbol, year=int(y[2:]), metric=line) for y in years]
    facts = [figure_fact(found[0].symbol, year, line) for year in years]
    return compose(world, answer(known(found[0].as_answer(), look_up, *asked, *facts)), briefs=asks)
