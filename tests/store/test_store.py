from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from sqlalchemy import func, select
from tellerbox.engines import CloseMonth, Refusal, TransferFunds, generate
from tellerbox.engines.history.snapshot import Snapshot
from tellerbox.store.store import UnknownWorld
from tellerbox.store.tables import commands, starts, steps, worlds


@pytest.fixture(scope="module")
def start():
    return Snapshot.of(generate(0))


def withdrawal(amount, memo=""):
    return TransferFunds(source="savings", target="checking", amount=amount, memo=memo)


def count(database, table):
    return database.scalar(select(func.count()).select_from(table))


def test_a_store_catches_up_with_what_another_has_written(store, open_store, start):
    other, id = open_store(), store.create(start, scratch=True)
    assert other.world(id).digest() == start.digest
    history = [withdrawal(5, "Café \0 🙂"), CloseMonth(), withdrawal(7)]
    for writer, command in zip((store, other, store), history, strict=True):
        writer.submit(id, command)
    digests = {reader.world(id).digest() for reader in (store, other, open_store())}
    assert digests == {start.world.after(*history).digest()}
    assert other.journal(id, since=1) == history[1:]


def test_a_refused_command_is_not_journalled(store, start):
    id = store.create(start, scratch=True)
    with pytest.raises(Refusal):
        store.submit(id, withdrawal(10**9))
    assert (store.journal(id), store.world(id).digest()) == ([], start.digest)


def test_concurrent_writers_share_one_history_and_cannot_spend_money_twice(open_store, start):
    stores = [open_store() for _ in range(4)]
    id = stores[0].create(start, scratch=True)
    twentieth = start.world.ledger.balance("savings").times("0.049")

    def spend(number):
        with suppress(Refusal):
            return stores[number % 4].submit(id, withdrawal(twentieth, str(number)))

    with ThreadPoolExecutor(8) as pool:
        receipts = list(pool.map(spend, range(32)))
    journal = stores[0].journal(id)
    assert sorted(int(c.memo) for c in journal) == [n for n, r in enumerate(receipts) if r]
    assert len(journal) == 20
    assert {s.world(id).digest() for s in stores} == {start.world.after(*journal).digest()}


def test_worlds_share_a_start_until_the_last_is_deleted(store, database, start):
    first, second = (store.create(start, scratch=True) for _ in range(2))
    store.submit(first, withdrawal(5))
    assert (store.world(second).digest(), count(database, starts)) == (start.digest, 1)
    store.delete(first)
    assert (count(database, starts), count(database, commands)) == (1, 0)
    store.delete(second)
    assert count(database, starts) == 0


def test_an_episodes_steps_come_back_in_order_and_go_with_its_world(store, database, start):
    id = store.create(start, scratch=True)
    store.add_episode(id, "{}")
    for number in (1, 0):
        store.add_step(id, number, f"step {number}")
    assert store.steps(id) == ["step 0", "step 1"]
    store.delete(id)
    assert count(database, steps) == 0


def test_an_episode_moves_to_a_new_world_once_and_drops_its_unacknowledged_steps(store, start):
    id, new, late = (store.create(start, scratch=True) for _ in range(3))
    store.add_episode(id, "{}", ["step 0", "step 1"])
    assert store.move_episode(id, id, new, kept=1)
    assert not store.move_episode(id, id, late, kept=0)
    store.finish_episode(id)
    found = store.episode(id)
    assert (found[:3], found.start.digest) == ((new, "{}", True), start.digest)
    assert store.steps(id) == ["step 0"]
    with pytest.raises(UnknownWorld):
        store.submit(id, withdrawal(5))
    store.delete(new)
    assert store.episode(id) is None


def test_opening_prunes_only_scratch_worlds_over_a_week_old(store, open_store, database, start):
    made = {}
    for scratch, days in ((True, 8), (True, 6), (False, 800)):
        made[days] = id = store.create(start, scratch=scratch)
        aged = worlds.update().values(created=worlds.c.created - days * 86_400)
        database.execute(aged.where(worlds.c.id == id))
    assert open_store().world(made[800]).digest() == start.digest
    assert set(database.scalars(select(worlds.c.id))) == {made[6], made[800]}


@pytest.mark.parametrize("id", ["w0", "", "w\0", "\ud800"], ids=ascii)
def test_an_unknown_world_is_named(store, id):
    with pytest.raises(UnknownWorld, match="no world"):
        store.world(id)


def test_a_world_deleted_elsewhere_is_not_shown_and_takes_no_more_commands(
    store, open_store, start
):
    id = store.create(start, scratch=True)
    open_store().delete(id)
    with pytest.raises(UnknownWorld, match=id):
        store.world(id)
    with pytest.raises(UnknownWorld, match=id):
        store.submit(id, withdrawal(5))
