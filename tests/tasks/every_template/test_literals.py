"""A check asks for no text, amount or date that the agent could not have known."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import cache

import pytest
from pydantic import BaseModel, ValidationError
from tellerbox.engines import GetQuote, Money, Month, Refusal
from tellerbox.engines.dates import written
from tellerbox.engines.requests import Command, Query
from tellerbox.engines.tools import read_as_json
from tellerbox.rollouts.audit.offline import OfflineTask, answer
from tellerbox.rollouts.audit.trials import listings
from tellerbox.tasks import Near, Skill
from tellerbox.tasks.registry import find_template, select

ALL = [template.id for template in select()]
COMPUTING = {Skill.CALCULATE, Skill.PLAN, Skill.REPORT}
"""A template with one of these has the agent work amounts out."""


def literals(value):
    if isinstance(value, BaseModel):
        for name in value.model_dump(exclude_defaults=True):
            # A place in a list follows from the order that was asked for.
            if name not in ("position", "priority"):
                yield from ((name, leaf) for _, leaf in literals(getattr(value, name)))
    elif isinstance(value, list | tuple):
        yield from (found for item in value for found in literals(item))
    elif isinstance(value, str | date | int | Decimal) and not isinstance(value, bool):
        yield "", value


def holds(text, value):
    if isinstance(value, Month):
        return value.name in text or value in text
    if isinstance(value, date):
        return written(value) in text or str(value) in text
    if isinstance(value, str):
        return value.casefold() in text.casefold()
    number = abs(Decimal(value.plain if isinstance(value, Money) else value))
    plain = re.escape(f"{number.normalize():f}") + (r"0*" if number % 1 else r"(\.0+)?")
    # Face value is given in dollars, and bought by the thousand.
    return bool(re.search(rf"(?<![\d.]){plain}(000)?(?!\.?\d)", re.sub(r"(?<=\d),", "", text)))


def on_screen(case):
    queries = [*listings(case.world), *(move for move in case.route if isinstance(move, Query))]
    queries += [GetQuote(symbol=m.symbol) for m in case.route if getattr(m, "symbol", None)]
    results = []
    for query in queries:
        with suppress(Refusal):
            results.append(read_as_json(case.world, query))
    if transcript := case.task.transcript:  # A scan's words are in its picture.
        pages = [one["fact"] for one in results if isinstance(one, dict) and "document" in one]
        results += [b.text for page in pages for top in transcript(page).blocks for b in top.walk()]
    return json.dumps(results, ensure_ascii=False)


def must_be_copied(case, at, name, text):
    """Not if any words would do, nor if it picks one of the records or choices on offer."""
    command = case.route[at]
    if getattr(command, name) != text:
        return False
    try:
        other = command.model_validate({**dict(command), name: f"{text[:-1]}#"})
    except ValidationError:
        return False
    played = case.play([*case.route[:at], other, *case.route[at + 1 :]])
    return not played.refused and not played.report.success


def unknowable(case, *, computes):
    task, screen, faults = case.task, cache(lambda: on_screen(case)), []
    later = " ".join([task.reply, *task.follow_ups, *(one.text for one in task.interruptions)])
    commands = [(at, move) for at, move in enumerate(case.route) if isinstance(move, Command)]
    for at, command in commands:
        for name, value in literals(command):
            said = [holds(f"{brief} {later}", value) for brief in (task.brief, *task.phrasings)]
            is_figure = isinstance(value, int | Decimal) or re.fullmatch(r"\$[\d,.]+", str(value))
            if all(said) or (computes and is_figure):
                continue
            if holds(screen(), value):
                continue
            if type(value) is not str or must_be_copied(case, at, name, value):
                faults.append(f"{type(command).__name__}.{name}: {value}")
    return faults


@pytest.mark.parametrize("id", ALL)
def test_each_literal_of_the_route_is_said_shown_or_worked_out(case_of, id):
    computes = not COMPUTING.isdisjoint(find_template(id).skills)
    assert unknowable(case_of(id, 0), computes=computes) == []


def test_a_literal_left_out_of_one_phrasing_is_caught(case_of):
    case = case_of("budget/record-check", 0)
    vague = OfflineTask(case.world, replace(case.task, phrasings=["Enter the check that I wrote."]))
    assert {"AddTransaction.payee", "AddTransaction.amount", "AddTransaction.memo"} <= {
        fault.partition(":")[0] for fault in unknowable(vague, computes=False)
    }


@pytest.mark.parametrize("id", ALL)
def test_a_tolerance_is_stated_and_finding_nothing_is_graded_as_wrong(case_of, id):
    case = case_of(id, 0)
    if any(isinstance(getattr(check, "expected", None), Near) for check in case.task.expect):
        for brief in (case.task.brief, *case.task.phrasings):
            assert "within" in " ".join([brief, *case.task.follow_ups]).lower()
    for text in ("", "Not found"):
        report = case.play([answer(text)] * (len(case.task.follow_ups) + 1)).report
        assert (report.success, report.score) == (False, 0)
