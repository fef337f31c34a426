import time

from tellerbox.trajectories import Trajectory


def test_observing_leaves_an_open_menu_its_pixels_and_its_focus(screen):
    screen.click("nav.transactions", "filter.category")
    before = screen.episode.observation
    assert "expanded" in screen["filter.category"].states
    for _ in range(3):
        assert screen.do("screenshot").observation == before


def test_with_the_apps_slowed_a_steps_frame_equals_a_later_one(box, screen, monkeypatch):
    flask_app = box._sandbox.services.server.app
    serve = flask_app.wsgi_app

    def slowly(*request):
        time.sleep(0.15)
        return serve(*request)

    monkeypatch.setattr(flask_app, "wsgi_app", slowly)
    for key in ("nav.budget", "envelopes.rent.rollover", "budget.hold"):
        before = screen.frame
        screen.click(key)
        frame = screen.frame
        time.sleep(0.35)
        assert before != frame == screen.do("screenshot").observation.screenshot


def test_the_tree_is_opt_in(box):
    with box.episode("budget/pay-costliest-debt") as episode:
        assert episode.observation.screenshot.startswith(b"\x89PNG")
        assert episode.observation.tree is None


def test_the_tree_has_grid_boxes_and_its_text_has_no_keys(screen):
    screen.click("nav.debts")
    tree = screen.episode.observation.tree
    for left, top, right, bottom in (node.box for node in tree.walk()):
        assert 0 <= left <= right <= 1000
        assert 0 <= top <= bottom <= 1000
    assert f"link 'Goals' {list(screen['nav.goals'].box)}" in str(tree)
    keys = [node.key for node in tree.walk() if "." in (node.key or "")]
    assert len(keys) > 30
    assert [key for key in keys if key in str(tree)] == []


def test_steps_record_their_targets_and_only_the_facts_in_view(screen, tmp_path):
    box = screen["nav.transactions"].box
    screen.click("nav.transactions")
    screen.do("scroll", coordinate=[600, 600], direction="down", amount=5000)
    screen.do("screenshot")
    opened, scrolled, looked = Trajectory.load(screen.episode.save(tmp_path)).steps
    (target,) = opened.targets
    assert (target.key, target.role, target.name, target.box) == (
        "nav.transactions", "link", "All Transactions", box,
    )  # fmt: skip
    assert (scrolled.targets[0].key, looked.targets) == ("register:pane", [None])
    rows = screen.evaluate(
        "[...document.querySelectorAll('tr[data-fact]')].map(r => r.dataset.fact)"
    )
    assert rows[0] in opened.seen
    assert rows[-1] in set(scrolled.seen) - set(opened.seen)
    assert rows[25] not in opened.seen + scrolled.seen
    assert looked.seen == []
