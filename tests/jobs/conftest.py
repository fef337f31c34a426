from functools import cache

import pytest
from tellerbox.rollouts.audit.offline import OfflineTask
from tellerbox.tasks.registry import find_template


@pytest.fixture(scope="session")
def job():
    """Builds a job's task on a seed, once."""
    return cache(lambda name, seed=0: OfflineTask(*find_template(f"job/{name}").build(seed)))


@pytest.fixture(scope="session")
def seed_with(job):
    """Returns the first seed on which a job has a kind of catch."""
    return lambda name, kind: next(n for n in range(60) if kind in job(name, n).task.planted)


@pytest.fixture(scope="session")
def planted(job, seed_with):
    """Returns that seed's task."""
    return lambda name, kind: job(name, seed_with(name, kind))
