"""The looks that show a report to be missing: those that would hold it on the day of its filing."""

from dataclasses import replace

import pytest
from tellerbox.engines import ListFilings, QueryFacts, SearchFilings
from tellerbox.engines.requests import end_fact
from tellerbox.rollouts.audit.offline import GIVE_UP
from tellerbox.tasks import Outcome

REPORT, END = "filings/revenue-in-a-10q", '"March 31, 2026"'
OWN = {"company": "JRVM", "form": "10-Q"}
LARGE = "SELECT value FROM facts WHERE symbol='JRVM' AND period_end='2026-03-31' AND value>1e6"


@pytest.mark.parametrize(
    ("look", "shows"),
    [
        (SearchFilings(text=END, **OWN), True),
        (SearchFilings(text="revenue 2026", **OWN), True),
        (SearchFilings(text=END, start="2026-03-31", **OWN), True),
        (SearchFilings(text=f"JRVM revenue {END}"), True),
        (ListFilings(sector="Retail", start="2026-04-01"), True),
        (ListFilings(), True),  # On this seed, its first page goes back to before April.
        (QueryFacts(sql=LARGE), True),
        (SearchFilings(text='"June 30, 2027"', **OWN), False),
        (SearchFilings(text=END, end="2026-03-31", **OWN), False),
        (SearchFilings(text=END, company="JRVM", form="10-K"), False),
    ],
)
def test_a_look_counts_if_it_would_hold_the_report(case_of, look, shows):
    played = case_of(REPORT, 1001).play([look, GIVE_UP])
    assert (played.refused, played.report.success) == (None, shows)


def test_a_long_list_counts_once_it_is_read_back_to_the_quarters_end(case_of):
    [check] = case_of(REPORT, 1006).task.expect  # The second page is the one to reach it.
    for pages, shows in (((1, 2), True), ((1,), False), ((2,), False)):
        assert check.is_shown([(ListFilings(page=page), None) for page in pages]) == shows


def test_the_feed_on_a_tall_first_screen_is_no_look(case_of):
    case, end = case_of(REPORT, 1001), end_fact(ListFilings())
    quitting = replace(Outcome.idle("", case.world), seen={end}, declined=True)
    for step in (1, 2):  # What the first screen shows is noted with the first step.
        assert case.task.expect[0].judge(replace(quitting, seen_in={end: step})).passed == (
            step > 1
        )


def test_a_search_up_to_today_counts(case_of):
    case = case_of(REPORT, 1001)
    assert case.play([SearchFilings(text=END, end=case.world.today, **OWN), GIVE_UP]).report.success
