from contextlib import closing, contextmanager

import pytest
from playwright.sync_api import expect


class App:
    """An app in a page, worked by its controls' keys, beside the world that it shows."""

    def __init__(self, page, episode, store):
        self.page, self.episode, self._store = page, episode, store
        self.start = self.world

    def __getitem__(self, key):
        return self.page.locator(f'[data-key="{key}"]')

    @property
    def world(self):
        return self._store.world(self.episode.id)

    @property
    def commands(self):
        return [command.call().name for command in self._store.journal(self.episode.id)]

    @property
    def dialog(self):
        return self.page.get_by_role("dialog")

    def settle(self):
        self.page.evaluate("tellerbox.idle()")

    def click(self, *keys, **options):
        for key in keys:
            self[key].click(**options)
            self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def fill(self, form, **fields):
        for name, text in fields.items():
            self[f"{form}.{name}"].fill(text)

    def choose(self, form, /, **fields):
        for name, value in fields.items():
            self[f"{form}.{name}"].select_option(value)
            self.settle()

    def go(self, line):
        self["command.line"].fill(line)
        self.press("Enter")

    def column(self, table, name):
        return self[table].evaluate(
            """(table, name) => {
              const at = [...table.rows[0].cells].findIndex((cell) => cell.dataset.column === name);
              return [...table.tBodies[0].rows].map((row) => row.cells[at]?.textContent.trim());
            }""",
            name,
        )

    def expect_error(self, field, text):
        expect(self[field]).to_have_attribute("aria-invalid", "true")
        expect(self[field]).to_have_accessible_description(text)


@pytest.fixture(scope="session")
def page(browser):
    """One page for all the tests, since a new one costs more than most of them do."""
    with closing(browser.new_context()) as context:
        context.set_default_timeout(10_000)
        yield context.new_page()


@contextmanager
def opened(task, page, box, store):
    """Fails its test on any console error, uncaught exception or 5xx."""
    faults = []

    def note(message):
        # Chromium logs every 4xx, and 422 is how a form comes back with its errors.
        if message.type == "error" and "status of 422" not in message.text:
            faults.append(message.text)

    listeners = {
        "console": note,
        "pageerror": lambda error: faults.append(str(error)),
        "response": lambda response: response.status >= 500 and faults.append(response.url),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    page.context.clear_cookies()
    page.set_viewport_size({"width": 1280, "height": 800})
    with box.episode(task, seed=7, mode="tools") as episode:
        page.goto(episode.open_url)
        yield App(page, episode, store)
        page.evaluate("tellerbox.idle().then(() => (sessionStorage.clear(), localStorage.clear()))")
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert faults == []


@pytest.fixture
def app(page, box, store):
    with opened("budget/pay-costliest-debt", page, box, store) as app:
        yield app


@pytest.fixture
def terminal(page, box, store):
    with opened("brokerage/buy-within-budget", page, box, store) as app:
        app.click("apps.brokerage")
        yield app


@pytest.fixture
def stock(terminal):
    """A company of which the account holds several lots."""
    brokerage = terminal.start.brokerage
    return max(brokerage.symbols(), key=lambda symbol: len(brokerage.lots_of(symbol)))


@pytest.fixture
def viewer(page, box, store):
    with opened("filings/head-count", page, box, store) as app:
        app.click("apps.filings")
        yield app
