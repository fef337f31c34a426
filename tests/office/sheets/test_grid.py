"""The grid in a real browser, worked from an Excel user's habits."""

import re

import pytest


class Screen:
    def __init__(self, episode):
        self.episode = episode

    def node(self, key):
        cell = re.fullmatch(r"([A-Z])(\d+)", key)
        return self.episode.observation.tree.find(f"grid.{cell[2]}:{cell[1]}" if cell else key)

    def __getitem__(self, keys):
        nodes = [self.node(key) for key in keys.split()]
        return [node and (node.name if node.value is None else node.value) for node in nodes]

    def click(self, *keys, action="left_click", **more):
        for key in keys:
            self.episode.step({"action": action, "coordinate": self.node(key).center, **more})

    def drag(self, start, end):
        start, end = self.node(start).center, self.node(end).center
        self.episode.step(
            {"action": "left_click_drag", "start_coordinate": start, "coordinate": end}
        )

    def type(self, text):
        self.episode.step({"action": "type", "text": text})

    def press(self, chords):
        self.episode.step([{"action": "key", "keys": one.split("+")} for one in chords.split()])


@pytest.fixture
def screen(box):
    with box.episode("office/total-by-weekday", 1, tree=True, max_steps=200) as episode:
        yield Screen(episode)


@pytest.fixture
def blank(screen):
    screen.click("nav.sheets")
    screen.click("books.new", action="double_click")
    return screen


def test_typing_pointing_filling_and_undoing(blank):
    blank.type("Été\t10\n<b>\t$2.50\n")
    assert blank["A1 B1 A2 B2 sheet.name"] == ["Été", "10", "<b>", "$2.50", "A3"]
    blank.click("C1")
    blank.type("=")
    blank.press("left")
    blank.type("*")
    blank.click("B2")
    blank.press("f4 enter up")
    assert blank["C1 sheet.formula"] == ["$25.00", "=B1*$B$2"]
    blank.click("grid.handle", action="double_click")
    blank.click("C3")
    blank.press("alt+= enter")
    assert blank["C2 C3"] == ["$6.25", "$31.25"]
    blank.drag("B1", "C2")
    assert blank["sheet.status"] == ["Average: 10.9375 · Count: 4 · Sum: 43.75"]
    blank.press("delete ctrl+z ctrl+z")
    assert blank["C1 C3 sheet.name"] == ["$25.00", "", "C3"]
    blank.click("B1", action="double_click")
    blank.type("0\n")
    blank.type("lost")
    blank.press("esc ctrl+home ctrl+right shift+right shift+right ctrl+r")
    assert blank["B1 B2 C1 sheet.name"] == ["100", "$2.50", "$250.00", "C1:E1"]
    assert blank["E1"] == ["$1,562.50"]
    blank.press("ctrl+z ctrl+y ctrl+f")
    blank.type("1,562\n")
    assert blank["sheet.name sheet.status"] == ["E1", "Match 1 of 1"]
    blank.click("sheet.name")
    blank.type("c1\n")
    blank.click("sheet.formula")
    blank.press("ctrl+a")
    blank.type("kept")
    blank.click("nav.sheets", "workbooks.w1.open")
    assert blank["C1 workbooks.w2"] == ["kept", None]


def test_copy_cut_and_pointing_across_sheets(blank):
    blank.type("2\t=A1*3\n5\n")
    blank.click("B1")
    blank.press("ctrl+c down ctrl+v right ctrl+shift+v")
    assert blank["B2 C2 sheet.formula"] == ["15", "6", "6"]
    blank.click("A2")
    blank.press("ctrl+x down ctrl+v")
    blank.click("B2")
    assert blank["A2 A3 sheet.formula"] == ["", "5", "=A3*3"]
    blank.click("sheet.addSheet")
    blank.type("=sum(")
    blank.click("tabs.Sheet1")
    blank.drag("B1", "B2")
    blank.type("\n")
    blank.click("tabs.Sheet1", action="double_click")
    blank.type("My data\n")
    blank.click("tabs.Sheet2", "A1")
    assert blank["A1 sheet.formula"] == ["21", "=SUM('My data'!B1:B2)"]


def test_autosum_sorting_and_pasting_harm_no_neighbor(blank):
    blank.type("Name\tSize\tTwice\nb\t1\t=B2*2\na\t3\t=B3*2\n")
    blank.drag("B4", "C4")
    blank.press("alt+=")
    blank.drag("B2", "C2")
    blank.press("alt+=")
    assert blank["B3 B4 C4 D2"] == ["3", "4", "8", "3"]
    blank.click("A2", "sheet.ascending")
    assert blank["A2 A3 B4"] == ["a", "b", "4"]
    blank.click("grid.3.head")
    blank.press("ctrl+c")
    blank.click("grid.2.head")
    blank.press("ctrl+shift+= ctrl+v")
    blank.click("C2")
    assert blank["sheet.formula"] == ["=B2*2"]
    blank.click("grid.2.head", action="right_click")
    assert blank["menu.delete_rows menu.delete_columns"] == ["Delete rows", None]
    blank.press("esc")
    blank.click("F1", "sheet.percent")
    blank.type("0.4\n=sq\tF1*1000\n")
    assert blank["F1 F2"] == ["0.40%", "2"]


def test_a_table_is_pasted_then_sorted_and_filtered(screen):
    screen.click("apps.budget", "accounts.card")
    rows = [row.key for row in screen.node("register").children if row.key]
    payee, amount = screen[f"{rows[0]}:payee {rows[0]}:amount"]
    screen.click(f"{rows[0]}:amount", action="right_click")
    screen.click("menu.copy_table", "apps.office", "nav.sheets", "books.new")
    screen.press("ctrl+v")
    assert screen["B1 E1 B2 E2"][2:] == [payee, amount.lstrip("+")]
    screen.click("E5", "sheet.ascending", "sheet.filter")
    sizes = [float(re.sub("[$,]", "", text)) for text in screen["E2 E3 E4 E5"]]
    assert sizes == sorted(sizes)
    screen.click("grid.filter.B")
    screen.type(f"{payee}\n")
    shown = [row.key[5:] for row in screen.node("grid").children if row.key]
    assert {*screen[" ".join(f"B{row}" for row in shown[1:])]} == {payee, ""}


def test_undo_in_another_field_never_reopens_a_cell_in_a_parent_or_its_fork(blank):
    blank.type("4\n")
    with blank.episode.fork() as twin:
        for one in (Screen(twin), blank):
            one.click("sheet.find")
            one.press("ctrl+z")
            one.type("9\n")
            assert one["A1 A2 sheet.find"] == ["4", "", "9"]


def test_a_fork_is_exact_in_the_middle_of_an_edit(screen):
    screen.click("apps.budget", "accounts.card", "report.sheets")
    scroll = {"action": "scroll", "direction": "down", "amount": 1500}
    screen.episode.step({**scroll, "coordinate": screen.node("C9").center})
    row = next(row.key[5:] for row in screen.node("grid").children[::-1] if row.key)
    screen.click(f"F{int(row) - 5}")
    screen.press("ctrl+c right")
    screen.type("=1+")
    screen.press("left")
    with screen.episode.fork() as twin:
        assert twin.observation.screenshot == screen.episode.observation.screenshot
        for one in (Screen(twin), screen):
            one.type("\n")
            one.press("ctrl+v")
        assert twin.observation.screenshot == screen.episode.observation.screenshot
