"""A fork is handed its parent's observation, so each test compares frames captured afresh."""

import pytest


def mid_form(screen):
    screen.click("nav.debts", "debts.student-loan.pay")
    screen.type("12.5")
    screen.press("left", "shift+left")
    return [{"action": "type", "text": "0"}, {"action": "key", "keys": ["enter"]}]


def mid_scroll(screen):
    screen.click("nav.transactions")
    screen.do("scroll", coordinate=[650, 600], direction="down", amount=437)
    return [{"action": "scroll", "direction": "down", "amount": 90}, click(screen, "nav.goals")]


def menu_open(screen):
    screen.click("nav.transactions", "filter.category")
    option = screen["filter.category"].children[3].center
    screen.do("scroll", coordinate=option, direction="down", amount=60)
    return [{"action": "key", "keys": ["down"]}, {"action": "left_click"}]


def mid_drag(screen):
    screen.click("nav.transactions")
    _, top, right, _ = screen["register:pane"].box
    screen.do("left_mouse_down", coordinate=[right - 4, top + 60])
    screen.do("mouse_move", coordinate=[right - 4, top + 90])
    assert screen["register:pane"].overflow.up
    return [
        {"action": "mouse_move", "coordinate": [right - 4, top + 140]},
        {"action": "left_mouse_up"},
    ]


def click(screen, key):
    return {"action": "left_click", "coordinate": screen[key].center}


@pytest.mark.parametrize("arrive", [mid_form, mid_scroll, menu_open, mid_drag])
def test_a_fork_looks_and_behaves_as_its_parent_does(screen, screens, arrive):
    onward = arrive(screen)
    twin, frames = screens(screen.episode.fork()), {screen.frame}
    assert twin.do("screenshot").observation == screen.episode.observation
    history = [{"action": "key", "keys": ["alt", way]} for way in ("left", "left", "right")]
    for action in [*onward, *history]:
        assert twin.episode.step(action) == screen.episode.step(action), action
        frames.add(screen.frame)
    assert len(frames) >= 3


@pytest.mark.slow
@pytest.mark.parametrize("where", ["box", "remote_box"])
def test_what_a_fork_does_leaves_its_parent_and_sibling_as_they_were(
    screens, store, where, request
):
    screen = screens(
        request.getfixturevalue(where).episode("budget/pay-costliest-debt", 7, tree=True)
    )
    screen.click("nav.debts", "debts.student-loan.pay")
    screen.type("12")
    screen.press("ctrl+a", "ctrl+c")
    before = screen.frame
    busy, idle = map(screens, screen.episode.forks(2))
    busy.type("34")
    busy.press("ctrl+a", "ctrl+c", "enter")
    busy.click("payment.confirm")
    for other in (screen, idle):
        assert other.do("screenshot").observation.screenshot == before
        other.press("backspace", "ctrl+v")
        assert other["payment.amount"].value == "12"
    assert [len(store.journal(s.episode.id)) for s in (busy, idle, screen)] == [1, 0, 0]
