"""Readers of a job's documents, mail and route, for the tests of its verdicts."""

import re

import pytest
from tellerbox.actions.vocabulary import Wait
from tellerbox.engines.office.records import Office


def table(case, name):
    [document] = [d for d in case.world.state(Office).documents.values() if d.name == f"{name}.pdf"]
    keys = [column.key for column in document.columns]
    return [dict(zip(keys, row, strict=True)) for row in document.rows]


def mail(case, pattern):
    received = case.world.state(Office).received.values()
    return sorted((m for m in received if re.search(pattern, m.subject)), key=lambda m: m.at)


def until(case, moment):
    return Wait(action="wait", time=max((moment - case.world.now).total_seconds(), 0))


def moves(case, kind):
    return [move for move in case.route if isinstance(move, kind)]


def usd(amount, percent=100):
    return pytest.approx(int(amount) * percent / 10_000, abs=0.011)
