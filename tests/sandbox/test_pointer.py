import time

import pytest

LISTEN = """
window.events = [];
for (const type of ["mousedown", "mouseup", "mousemove"])
  addEventListener(type, (e) => events.push({
    type, at: [e.clientX, e.clientY], button: e.button, buttons: e.buttons, count: e.detail,
    held: ["ctrl", "alt", "shift", "meta"].filter((name) => e[name + "Key"]),
  }), true)
"""


def events(screen, type):
    return [event for event in screen.evaluate("events.splice(0)") if event["type"] == type]


def goals(screen):
    return [row.key for row in screen["goals"].walk() if row.role == "row" and row.key]


@pytest.mark.parametrize(
    ("viewport", "pixels"),
    [
        ((1280, 800), [[0, 0], [640, 400], [1278, 799], [1279, 799]]),
        ((360, 2000), [[0, 0], [180, 1000], [359, 1998], [359, 1999]]),
    ],
)
def test_the_grid_spans_the_viewport(screens, viewport, pixels):
    screen = screens(viewport=viewport)
    screen.evaluate(LISTEN)
    screen.episode.step(
        [{"action": "left_click", "coordinate": [n, n]} for n in (0, 500, 999, 1000)]
    )
    assert [event["at"] for event in events(screen, "mousedown")] == pixels
    assert (int.from_bytes(screen.frame[16:20]), int.from_bytes(screen.frame[20:24])) == viewport


def test_each_click_sends_its_button_count_and_modifiers_where_the_pointer_is(screen):
    screen.evaluate(LISTEN)
    screen.do("mouse_move", coordinate=[500, 10])
    for action, modifiers, sent in [
        ("left_click", ["shift", "alt"], [(0, 1, ["alt", "shift"])]),
        ("left_click", ["cmd"], [(0, 1, ["ctrl"])]),
        ("middle_click", [], [(1, 1, [])]),
        ("right_click", [], [(2, 1, [])]),
        ("double_click", [], [(0, 1, []), (0, 2, [])]),
        ("triple_click", [], [(0, 1, []), (0, 2, []), (0, 3, [])]),
    ]:
        screen.do(action, modifiers=modifiers)
        downs = events(screen, "mousedown")
        assert [(e["button"], e["count"], e["held"]) for e in downs] == sent
        assert all(e["at"] == [640, 8] for e in downs)


def test_a_link_that_would_open_another_tab_opens_in_this_one(screen):
    screen.click("nav.goals", action="middle_click")
    assert screen.url == "/budget/goals"
    for modifier, page in [("ctrl", "bills"), ("shift", "debts"), ("alt", "payees")]:
        screen.click(f"nav.{page}", modifiers=[modifier])
        assert screen.url == f"/budget/{page}"


def test_shift_click_selects_a_range_and_double_click_opens_a_row(screen):
    screen.click("accounts.checking")
    rows = [row.key for row in screen["register"].walk() if row.role == "row" and row.key]
    screen.click(f"{rows[0]}.pick")
    screen.click(f"{rows[3]}.pick", modifiers=["shift"])
    assert screen["bulk.count"].name == "4 selected"
    screen.click(f"{rows[0]}:date", action="double_click")
    assert screen["transaction"].role == "dialog"


def test_hovering_shows_a_charts_figures(screen):
    assert "tooltip" not in str(screen.episode.observation.tree)
    screen.click("chart.networth", action="mouse_move")
    assert "Net worth: " in str(screen["chart.networth"])


def test_a_drag_and_a_held_button_both_reorder_rows(screen):
    screen.click("nav.goals")
    first, second, third, *rest = goals(screen)
    grip, below = screen[f"{first}.grip"].center, screen[f"{third}.grip"].center
    screen.do("left_click_drag", start_coordinate=grip, coordinate=below)
    assert goals(screen) == [second, third, first, *rest]
    screen.do("left_mouse_down")
    screen.do("mouse_move", coordinate=grip)
    screen.do("left_mouse_up")
    assert goals(screen) == [first, second, third, *rest]


def test_a_drag_passes_through_its_path_with_the_button_down(screen):
    screen.evaluate(LISTEN)
    path = [[500, 500], [750, 250]]
    screen.do("left_click_drag", start_coordinate=[500, 10], path=path, coordinate=[250, 750])
    held = [event["at"] for event in events(screen, "mousemove") if event["buttons"]]
    assert held == [[640, 400], [960, 200], [320, 600]]


def test_the_wheel_moves_the_pane_under_the_pointer_by_pixels_on_both_axes(screens):
    screen = screens(viewport=(700, 600))
    screen.click("nav.transactions")
    for direction, amount, up, left in [
        ("down", 300, 300, 0), ("up", 120, 180, 0), ("right", 40, 180, 40), ("left", 15, 180, 25),
    ]:  # fmt: skip
        screen.do("scroll", coordinate=[650, 600], direction=direction, amount=amount)
        hidden = screen["register:pane"].overflow
        assert (hidden.up, hidden.left) == (up, left)
    assert screen["page"].overflow.left == 0
    screen.do("scroll", coordinate=[650, 130], direction="right", amount=70)
    assert screen["page"].overflow.left == 70


def test_an_open_drop_down_scrolls_and_takes_a_grid_click(screen):
    screen.click("nav.transactions", "filter.category")
    options = screen["filter.category"].children
    assert not screen.shows("filter.category=water")
    screen.do("scroll", coordinate=options[3].center, direction="down", amount=2000)
    screen.click("filter.category=water")
    assert screen.url == "/budget/transactions?category=water"


def test_a_scrollbar_pages_once_however_long_it_is_held_and_its_thumb_drags(screen):
    screen.click("nav.transactions")
    _, top, right, bottom = screen["register:pane"].box
    screen.do(
        "left_click_drag", start_coordinate=[right - 4, top + 60], coordinate=[right - 4, top + 90]
    )
    dragged = screen["register:pane"].overflow.up
    assert 0 < dragged < 200
    screen.do("left_mouse_down", coordinate=[right - 4, bottom - 25])
    frame = screen.frame
    assert screen["register:pane"].overflow.up > dragged + 300
    time.sleep(0.5)
    assert screen.do("screenshot").observation.screenshot == frame


@pytest.mark.slow
def test_a_thumb_ends_where_it_is_dragged_to_however_fast_the_moves_come(screen):
    screen.click("nav.transactions")
    _, top, right, _ = screen["register:pane"].box
    start, *path, end = ([right - 4, top + down] for down in range(60, 220, 10))
    reached = set()
    for _ in range(8):
        screen.do("left_click_drag", start_coordinate=start, path=path, coordinate=end)
        reached.add(screen["register:pane"].overflow.up)
        screen.do("scroll", coordinate=[600, 600], direction="up", amount=2000)
    screen.do("left_mouse_down", coordinate=start)
    screen.do("left_mouse_up", coordinate=end)
    assert reached == {screen["register:pane"].overflow.up} != {0}


def test_an_arrow_held_at_the_end_of_its_range_does_not_scroll_back_after_a_key(screen):
    screen.click("nav.transactions")
    _, top, right, _ = screen["register:pane"].box
    screen.do("left_click", coordinate=[600, 600])
    screen.do("left_mouse_down", coordinate=[right - 4, top + 8])
    screen.press("pagedown")
    frame = screen.frame
    time.sleep(0.5)
    assert screen.do("screenshot").observation.screenshot == frame
    assert screen["register:pane"].overflow.up > 300


def test_selecting_text_past_a_panes_edge_does_not_scroll_it_by_the_wall_clock(screen):
    screen.click("nav.transfers")
    screen.do("left_mouse_down", coordinate=[500, 400])
    for y in (600, 995, 1000):
        screen.do("mouse_move", coordinate=[500, y])
    time.sleep(0.3)
    screen.do("left_mouse_up")
    assert screen["moves:pane"].overflow.up == 0
    screen.click("title", action="double_click")
    assert screen.evaluate("getSelection().toString()") == "Transfers"
