from functools import cache

import pytest
from tellerbox.rollouts.audit.offline import OfflineTask
from tellerbox.tasks.registry import find_template


@pytest.fixture(scope="session")
def case_of():
    """Builds a template's task on a seed, once."""
    return cache(lambda id, seed: OfflineTask(*find_template(id).build(seed)))
