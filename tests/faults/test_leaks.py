import gc
from weakref import ref

from tellerbox.engines import generate
from tellerbox.engines.filings.library import Library
from tellerbox.engines.market.generator.universe import universe


def test_no_cache_keeps_a_universe_that_has_been_displaced():
    world = generate(0).copy()

    def study(seed):
        world.brokerage.universe = seed
        market, library = world.coverage(), Library(world)
        symbol = market.listings[0].symbol
        assert market.periods(symbol)
        library.document(library.filings(symbol)[0].id)
        return ref(universe(seed))

    first = study(9000)
    for seed in range(9001, 9018):
        study(seed)
    gc.collect()
    assert first() is None
