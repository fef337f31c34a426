"""The office in a real browser: the badge, sending once, the viewer, and forks mid-message."""

import pytest

HOSTILE = """"'><blink x=1>{{7*7}}</blink>"""


class Screen:
    def __init__(self, episode):
        self.episode = episode

    def __getitem__(self, key):
        return self.episode.observation.tree.find(key)

    def click(self, key, action="left_click"):
        self.episode.step({"action": action, "coordinate": self[key].center})

    def fill(self, key, text):
        self.click(key)
        self.episode.step({"action": "type", "text": text})

    def rows(self, table):
        return [row.key for row in self[table].children if row.key]


@pytest.fixture
def screen(box):
    with box.episode("office/ask-for-my-share", 1, tree=True) as episode:
        yield Screen(episode)


def test_an_answer_shows_in_another_apps_badge_and_a_double_click_sends_once(screen):
    name = next(filter(lambda row: screen[f"{row}:role"].name == "Cousin", contacts(screen)))
    screen.click(f"{name}.write")
    screen.fill("compose.cc", "ana@elsewhere.example")
    screen.fill("compose.subject", HOSTILE)
    screen.fill("compose.body", f"How much?\n{HOSTILE}")
    with screen.episode.fork() as twin:
        assert twin.observation.screenshot == screen.episode.observation.screenshot
    screen.click("compose.submit", "double_click")
    screen.click("apps.budget")
    unread = int(screen["apps.office.badge"].name)
    screen.episode.step({"action": "wait", "time": 7200})
    assert int(screen["apps.office.badge"].name) == unread + 1
    screen.click("apps.office")
    screen.click(f"{screen.rows('threads')[0]}.open")
    assert int(screen["apps.office.badge"].name) == unread
    assert screen["thread.subject"].name == HOSTILE
    assert screen["message.2.body"].name == f"How much? {HOSTILE}"
    assert screen["message.3.body"] is None
    for button, copies in (("reply", ""), ("reply-all", "ana@elsewhere.example")):
        screen.click(f"message.2.{button}")
        assert screen["compose.cc"].value == copies
        screen.click("compose.cancel")
    screen.click("thread.unread")
    assert int(screen["apps.office.badge"].name) == unread + 1


def test_keys_write_a_message_as_in_outlook_and_the_open_inbox_shows_its_answer(screen):
    row = next(filter(lambda row: screen[f"{row}:role"].name == "Cousin", contacts(screen)))
    name = screen[f"{row}:name"].name
    screen.click("nav.inbox")
    screen.click("mail.new")
    screen.episode.step({"action": "type", "text": f"{name[:-1]}\n\nMy share\nHow much?"})
    screen.episode.step({"action": "key", "keys": ["esc"]})
    assert screen["compose.body"].value == "How much?"
    screen.episode.step({"action": "key", "keys": ["ctrl", "enter"]})
    screen.episode.step({"action": "wait", "time": 7200})
    assert screen[f"{screen.rows('threads')[0]}.open"].name == "My share, unread"


def contacts(screen):
    screen.click("nav.contacts")
    return screen.rows("contacts")


def test_find_turns_to_the_page_of_its_match_and_zoom_keeps_it(screen):
    screen.click("nav.documents")
    rows = screen.rows("documents")
    longest = max(rows, key=lambda row: int(screen[f"{row}:pages"].name))
    pages = screen[f"{longest}:pages"].name
    screen.click(f"{longest}.open")
    screen.fill("viewer.find", "g balance\n")
    assert (screen["viewer.matches"].name, screen["viewer.page"].name[:6]) == ("1 of 2", "Page 1")
    for number in (2, 1):
        screen.episode.step({"action": "key", "keys": ["enter"]})
        assert screen["viewer.matches"].name == f"{number} of 2"
    screen.click("viewer.later")
    assert screen["viewer.page"].name == f"Page {pages} of {pages}" != "Page 1 of 1"
    left, _, right, _ = screen["doc.closing"].box
    screen.click("viewer.larger")
    wider = screen["doc.closing"].box
    assert (wider[2] - wider[0]) / (right - left) == pytest.approx(1.25, abs=0.06)
    screen.click("viewer.find", "triple_click")
    screen.episode.step({"action": "type", "text": "description\n"})
    assert screen["viewer.matches"].name == f"1 of {pages}"
