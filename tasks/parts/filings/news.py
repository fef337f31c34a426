"""The announcements that a set-up plants in the news."""

from datetime import datetime, time, timedelta

from ....engines import Rng
from ....engines.filings.library import Library, bulletin_fact
from ....engines.filings.records import Bulletin
from ....engines.filings.text.lexicon import COLUMNS, COMPANY_RELEASE
from ..brokerage.history import days_ago
from .subject import Source, Subject

News = tuple[str, str]
"""A headline, which follows the company's name, and a story."""


def announce(subject: Subject, rng: Rng, *, first: News, last: News, rumor: News) -> Source:
    """The company speaks twice, and then the press has it wrong. Returns its last word."""
    world = subject.world
    wire = (
        (days_ago(world, rng.integer(2, 6)), time(7, rng.integer(0, 55)), COMPANY_RELEASE, first),
        (world.today, time(7, rng.integer(0, 55)), COMPANY_RELEASE, last),
        (world.today, time(8, rng.integer(5, 50)), rng.choice(COLUMNS), rumor),
    )
    ids = [f"B-{number}" for number in sorted(rng.sample(range(1000, 1400), len(wire)))]
    for id, (day, at, source, (headline, text)) in zip(ids, wire, strict=True):
        world.desk.bulletins[id] = Bulletin(
            datetime.combine(day, at), subject.symbol, source, f"{subject.name} {headline}", text
        )
    return subject.source(Library(world).document(ids[1]).filing, bulletin_fact(ids[1]))


def post_story(subject: Subject, rng: Rng, id: str, source: str, headline: str, text: str) -> None:
    """Puts a story on this morning's wire. Its headline follows the company's name."""
    at = subject.world.now - timedelta(minutes=rng.integer(10, 110))
    story = Bulletin(at, subject.symbol, source, f"{subject.name} {headline}", text)
    subject.world.desk.bulletins[id] = story
