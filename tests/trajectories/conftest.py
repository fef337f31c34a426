import pytest


@pytest.fixture
def episode(box):
    with box.episode("budget/pay-costliest-debt", seed=7, mode="tools") as episode:
        episode.step({"action": "tool", "name": "list_debts"})
        yield episode


@pytest.fixture
def folder(episode, tmp_path):
    return episode.save(tmp_path / "saved")
