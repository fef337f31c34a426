from playwright.sync_api import expect
from tellerbox.apps.brokerage.command_line import SCREENS, STOCK_PAGES
from tellerbox.engines import GetPortfolio


def watched(app, id):
    return list(app.world.brokerage.watchlists[id].symbols)


def test_every_code_opens_its_page_and_changes_nothing(terminal, stock):
    for code, screen in SCREENS.items():
        terminal.go(code.lower())
        expect(terminal["title"]).to_have_text(screen.label)
        expect(terminal[f"nav.{screen.key}"]).to_have_attribute("aria-current", "page")
    for code, screen in STOCK_PAGES.items():
        terminal.go(f"{stock} {code}")
        expect(terminal["title"]).to_contain_text(stock)
        expect(terminal[f"tabs.{screen.key}"]).to_have_attribute("aria-current", "page")
    assert terminal.commands == []


def test_the_command_line_suggests_companies_and_takes_their_names(terminal):
    first, second, third, *_ = terminal.world.market.listings
    suggestions = terminal.page.get_by_role("listbox").get_by_role("option")
    terminal.press("/")
    terminal.page.keyboard.type(first.name)
    expect(suggestions).to_have_text([f"{first.symbol} · {first.name}"])
    terminal.press("ArrowDown", "Enter")
    expect(terminal["title"]).to_contain_text(first.name)
    terminal["command.line"].fill(second.name)
    suggestions.click()
    expect(terminal["title"]).to_contain_text(second.name)
    terminal.go(f"{third.name.lower()} rat")
    expect(terminal["title"]).to_contain_text(third.name)
    expect(terminal["tabs.ratios"]).to_have_attribute("aria-current", "page")


def test_a_line_that_names_no_one_company_is_explained_on_the_same_page(terminal):
    terminal.click("nav.lots")
    for line, problem in [("ZZZZZ FA", "Type a symbol"), ("e", "E could be"), ("", "Type a")]:
        terminal.go(line)
        expect(terminal["notice"]).to_contain_text(problem)
        expect(terminal["title"]).to_have_text("Tax Lots")


def test_the_monitor_shows_the_account_its_orders_and_the_whole_market(terminal, stock):
    world = terminal.world
    expect(terminal["account.value"]).to_have_text(str(world.ask(GetPortfolio()).value))
    assert set(terminal.column("working", "terms")) == {
        order.terms for order in world.brokerage.live_orders()
    }
    changes = [float(text.rstrip("%")) for text in terminal.column("market", "change")]
    assert (len(changes), changes) == (25, sorted(changes, reverse=True))
    terminal.click(f"market.{stock}.open")
    expect(terminal["quote.last"]).to_have_text(f"{world.market.last(stock):,}")


def test_a_watchlist_is_ordered_by_drag_and_by_arrow_keys(terminal):
    terminal.click("lists.core")
    first, second, third, *rest = before = watched(terminal, "core")
    terminal[f"watchlist.{first}.grip"].drag_to(terminal[f"watchlist.{third}.grip"])
    terminal.settle()
    assert terminal.column("watchlist", "symbol") == [second, third, first, *rest]
    terminal[f"watchlist.{first}.grip"].focus()
    terminal.press("ArrowUp", "ArrowUp", "ArrowUp")
    assert watched(terminal, "core") == before


def test_a_watchlist_is_made_filled_emptied_and_deleted(terminal, stock):
    terminal.click("watchlist.new")
    terminal.fill("newlist", name="core")
    terminal.click("newlist.submit")
    terminal.expect_error("newlist.name", "core already exists.")
    terminal.fill("newlist", name="<b>Tech</b>")
    terminal.click("newlist.submit")
    id = list(terminal.world.brokerage.watchlists)[-1]
    expect(terminal[f"lists.{id}"]).to_have_text("<b>Tech</b>")
    terminal.click(f"lists.{id}")
    for symbol, notice in [(stock.lower(), "number 1"), (stock, "already"), ("ZZZZZ", "no stock")]:
        terminal.fill("watch", symbol=symbol)
        terminal.click("watch.submit")
        expect(terminal["notice"]).to_contain_text(notice)
    assert terminal.column("watchlist", "symbol") == [stock]
    terminal.click(f"watchlist.{stock}.remove")
    assert watched(terminal, id) == []
    terminal.click("watchlist.delete", "delete.submit")
    expect(terminal["lists.ideas"]).to_have_attribute("aria-current", "page")
    assert terminal.world.brokerage.watchlists == terminal.start.brokerage.watchlists


def test_an_alert_is_refused_at_a_price_already_met_then_added_and_deleted(terminal, stock):
    terminal.go(stock)
    terminal.click("stock.alert")
    expect(terminal["alert.price"]).to_be_focused()
    terminal.fill("alert", price="1")
    terminal.click("alert.submit")
    last = terminal.world.market.last(stock)
    terminal.expect_error("alert.price", f"{stock} is already at {last}.")
    terminal.choose("alert", test="below")
    terminal.click("alert.submit", "nav.alerts", "alerts.add")
    expect(terminal["alert.symbol"]).to_be_focused()
    terminal.click("alert.cancel")
    (id,) = terminal.world.brokerage.alerts.keys() - terminal.start.brokerage.alerts.keys()
    expect(terminal[f"alerts.{id}"]).to_contain_text("At or below")
    terminal.click(f"alerts.{id}.delete")
    assert terminal.world.brokerage.alerts == terminal.start.brokerage.alerts
