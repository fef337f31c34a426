"""A fork is handed its parent's observation, so each test compares frames captured afresh."""

import pytest
from tellerbox.sandbox.episode.runtime import EpisodeRuntime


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


def with_a_past(screen):
    """Has a clipboard, a page ahead in its history, and one behind that was scrolled."""
    screen.click("nav.transactions", "filter.search")
    screen.type("market")
    screen.press("ctrl+a", "ctrl+x")
    screen.do("scroll", coordinate=[650, 600], direction="down", amount=437)
    screen.click("nav.goals", "nav.transactions", "nav.debts")
    screen.press("alt+left")
    return [click(screen, "filter.category"), click(screen, "filter.search"), key("ctrl+v")]


def after_typing(screen):
    """After a key, Chromium rings the option that opening a list focuses."""
    screen.click("nav.transactions", "filter.search")
    screen.type("market\n")
    return [click(screen, "filter.category"), key("esc"), key("tab")]


def after_picking(screen):
    """Once an option has been clicked, it rings nothing."""
    after_typing(screen)
    screen.click("filter.status", "filter.status=cleared")
    return [click(screen, "filter.category"), key("esc")]


def key(chord):
    return {"action": "key", "keys": chord.split("+")}


@pytest.fixture
def repeated(monkeypatch):
    """The steps that have been run again."""
    steps, repeat = [], EpisodeRuntime.repeat

    def noted(runtime, step, **options):
        steps.append(step)
        return repeat(runtime, step, **options)

    monkeypatch.setattr(EpisodeRuntime, "repeat", noted)
    return steps


@pytest.mark.parametrize(
    ("arrive", "since_its_page"),
    [
        (mid_form, 4), (mid_scroll, 1), (menu_open, 2), (mid_drag, 2), (with_a_past, 0),
        (after_typing, 0), (after_picking, 0),
    ],
)  # fmt: skip
def test_a_fork_looks_and_behaves_as_its_parent_does(
    screen, screens, arrive, since_its_page, repeated
):
    onward = arrive(screen)
    twin, frames = screens(screen.episode.fork()), {screen.frame}
    assert len(repeated) == since_its_page
    assert twin.do("screenshot").observation == screen.episode.observation
    history = [{"action": "key", "keys": ["alt", way]} for way in ("left", "left", "right")]
    for action in [*onward, *history]:
        assert twin.episode.step(action) == screen.episode.step(action), action
        frames.add(screen.frame)
    assert len(frames) >= 3


def test_a_fork_of_a_fork_and_a_recovery_hold_a_payment_once(screen, screens, store, repeated):
    screen.pay("student-loan", 25)
    child = screens(screen.episode.fork())
    screen.episode.close()
    twin = screens(child.episode.fork())
    assert len(store.journal(twin.episode.id)) == 1
    child.episode._loop.run(child.episode._episode._runtime.tab.page.close())
    assert child.do("screenshot") == twin.do("screenshot")
    assert (child.episode.finish(), repeated) == (twin.episode.finish(), [])


def test_a_checkpoint_that_draws_another_frame_gives_way_to_a_whole_replay(
    screen, screens, repeated
):
    screen.click("nav.goals", "nav.debts")
    runtime = screen.episode._episode._runtime
    tab = runtime.checkpoint.tab
    damaged = tab._replace(page=tab.page.replace("Student Loan", "Nothing"))
    runtime.checkpoint = runtime.checkpoint._replace(tab=damaged)
    twin = screens(screen.episode.fork())
    assert (twin.do("screenshot").observation.screenshot, len(repeated)) == (screen.frame, 2)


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
