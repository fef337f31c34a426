import pytest
from tellerbox.engines import Profile, generate
from tellerbox.engines.filings.library import Library


@pytest.fixture
def world():
    return generate(7, Profile(invests=True))


@pytest.fixture
def library(world):
    return Library(world)


@pytest.fixture
def restated(library):
    """An amendment that restates, and the report that it replaced."""
    amendment = next(f for f in library.filings() if f.topic == "restated")
    own = library.filings(amendment.symbol)
    return amendment, next(f for f in own if (f.form, f.period) == ("10-K", amendment.period))
