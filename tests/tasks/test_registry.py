import pytest
from tellerbox.tasks.registry import UnknownTask, find_template, select


def test_overlapping_globs_select_each_template_once():
    chosen = select(["budget/pay-*-debt", "*/pay-costliest-*", "budget/rebalance"])
    assert [t.id for t in chosen] == ["budget/pay-costliest-debt", "budget/rebalance"]


def test_a_mistyped_id_gets_the_nearest_match():
    with pytest.raises(UnknownTask, match="Did you mean budget/rebalance"):
        find_template("budget/rebalanse")


def test_a_glob_that_matches_nothing_is_an_error_even_beside_one_that_does():
    with pytest.raises(UnknownTask, match="zzz"):
        select(["budget/*", "zzz*"])
