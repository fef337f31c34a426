from functools import cache

import pytest
from tellerbox.rollouts.audit.offline import OfflineTask
from tellerbox.tasks.registry import find_template


@pytest.fixture(scope="session")
def job():
    """Builds a job's task on a seed, once."""
    return cache(lambda name, seed=0: OfflineTask(*find_template(f"job/{name}").build(seed)))


@pytest.fixture(scope="session")
def planted(job):
    """Returns the first task of a job that has a kind of catch."""

    def find(name, kind):
        return next(case for seed in range(60) if kind in (case := job(name, seed)).task.planted)

    return find
