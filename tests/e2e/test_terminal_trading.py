from playwright.sync_api import expect
from tellerbox.engines import GetOptionChain, GetPortfolio, ListGains, ListTreasuries, dollars


def newest_order(app):
    return list(app.world.brokerage.orders.values())[-1]


def send(app, **fields):
    app.fill("ticket", **fields)
    app.click("ticket.submit", "ticket.confirm")
    expect(app.dialog).to_be_hidden()


def test_an_order_is_refused_previewed_changed_and_sent_only_on_confirming(terminal, stock):
    terminal.click("nav.positions", "session.trade")
    terminal.fill("ticket", symbol=stock.lower(), quantity="900,000")
    terminal.click("ticket.submit")
    expect(terminal["ticket.quantity"]).to_have_attribute("aria-invalid", "true")
    expect(terminal.dialog).to_contain_text("your buying power is")
    terminal.fill("ticket", quantity="3")
    terminal.click("ticket.submit")
    expect(terminal.dialog).to_contain_text(f"Buy 3 {stock}")
    terminal.click("ticket.back")
    expect(terminal["ticket.quantity"]).to_have_value("3")
    assert terminal.commands == []
    send(terminal, quantity="5")
    held = terminal.start.brokerage.position(stock) + 5
    rows = (terminal.column("positions", name) for name in ("symbol", "quantity"))
    assert dict(zip(*rows, strict=True))[stock] == f"{held:,}"
    assert terminal.commands == ["place_order"]


def test_a_stop_limit_order_is_placed_replaced_and_canceled(terminal, stock):
    terminal.click("nav.positions", f"positions.{stock}.sell")
    expect(terminal["ticket.stop"]).to_be_hidden()
    terminal.choose("ticket", type="stop_limit", duration="gtc")
    terminal.fill("ticket", quantity="2", stop="9,999", limit="1.50")
    terminal.click("ticket.submit")
    expect(terminal["ticket.stop"]).to_have_attribute("aria-invalid", "true")
    send(terminal, stop="2")
    old = newest_order(terminal)
    assert old.terms == f"sell 2 {stock} at stop 2.00, limit 1.50 (GTC)"
    terminal.click("nav.orders", f"orders.{old.id}.replace")
    terminal.fill("replace", quantity="4", limit="1.75")
    terminal.click("replace.submit", "replace.confirm")
    new = newest_order(terminal)
    assert new.terms == f"sell 4 {stock} at stop 2.00, limit 1.75 (GTC)"
    terminal.click(f"orders.{new.id}.cancel", "cancel.submit")
    expect(terminal[f"orders.{new.id}"]).to_have_count(0)
    terminal.click("show.all")
    assert terminal.column("orders", "status")[:2] == ["Canceled", "Replaced"]


def test_a_price_and_a_lot_that_the_ticket_has_hidden_again_are_not_sent(terminal, stock):
    lot = terminal.world.brokerage.lots_of(stock)[-1]
    terminal.click("nav.lots", f"lots.{lot.id}.sell")
    terminal.choose("ticket", type="limit")
    terminal.fill("ticket", limit="1")
    terminal.choose("ticket", type="market", side="buy")
    send(terminal, quantity="1")
    order = newest_order(terminal)
    assert (order.side, order.limit, order.lots) == ("buy", None, ())


def test_selling_a_chosen_lot_spares_the_oldest_and_shows_in_gains_and_activity(terminal, stock):
    *older, lot = terminal.world.brokerage.lots_of(stock)
    terminal.click("nav.lots", f"lots.{lot.id}.sell", "ticket.submit", "ticket.back")
    expect(terminal["ticket.lots"]).to_have_value(lot.id)
    send(terminal)
    assert terminal.world.brokerage.lots_of(stock) == older
    expect(terminal[f"lots.{lot.id}"]).to_have_count(0)
    terminal.click("nav.gains")
    gains = terminal.world.ask(ListGains())
    expect(terminal["gains.short"]).to_have_text(str(gains.short_term))
    assert stock in terminal.column("sales", "symbol")
    terminal.click("nav.activity")
    terminal.fill("filter", symbol=stock.lower())
    terminal.choose("filter", kind="sell")
    assert terminal.column("activity", "quantity")[0] == f"-{lot.quantity:,}"
    assert set(terminal.column("activity", "kind")) == {"Sell"}
    assert set(terminal.column("activity", "symbol")) == {stock}


def test_a_put_is_bought_from_the_chain_and_cannot_be_written(terminal, stock):
    expiry = terminal.world.ask(GetOptionChain(symbol=stock)).expiries[1]
    puts = terminal.world.ask(GetOptionChain(symbol=stock, right="put", expiry=expiry)).contracts
    put = puts[len(puts) // 2].symbol
    terminal.go(f"{stock} OMON")
    terminal.click(f"expiries.{expiry}", "rights.put", f"chain.{put}.sell")
    terminal.fill("ticket", quantity="1")
    terminal.click("ticket.submit")
    terminal.expect_error("ticket.side", "This account cannot write puts.")
    terminal.choose("ticket", side="buy")
    send(terminal)
    terminal.click("nav.positions")
    assert put in terminal.column("positions", "symbol")


def test_a_treasurys_preview_gives_what_it_then_costs(terminal):
    bond = next(bond for bond in terminal.world.ask(ListTreasuries()).bonds if bond.accrued)
    terminal.click("nav.bonds", f"bonds.{bond.symbol}.buy")
    terminal.fill("ticket", quantity="2")
    terminal.click("ticket.submit")
    estimate = terminal.dialog.locator("dd").last.inner_text()
    terminal.click("ticket.confirm")
    before, after = (world.ask(GetPortfolio()).cash for world in (terminal.start, terminal.world))
    assert estimate == str(before - after)
    assert terminal.world.brokerage.position(bond.symbol) == 2


def test_the_next_day_settles_a_sale_and_expires_day_orders(terminal, stock):
    terminal.click("nav.positions", f"positions.{stock}.sell")
    send(terminal, quantity="1")
    expect(terminal["account.settled"]).not_to_have_text(terminal["account.cash"].inner_text())
    terminal.click(f"positions.{stock}.buy")
    terminal.choose("ticket", type="limit")
    send(terminal, quantity="1", limit="1")
    order, today = newest_order(terminal), terminal["today"].inner_text()
    terminal.click("session.advance", "advance.submit")
    expect(terminal["today"]).not_to_have_text(today)
    expect(terminal["account.settled"]).to_have_text(terminal["account.cash"].inner_text())
    assert terminal.world.brokerage.orders[order.id].status == "expired"


def test_money_moved_in_the_terminal_shows_in_the_budgeting_app(terminal):
    terminal.click("nav.positions", "funding.withdraw")
    terminal.fill("funding", amount="9,000,000")
    terminal.click("funding.submit")
    expect(terminal["funding.amount"]).to_have_attribute("aria-invalid", "true")
    terminal.fill("funding", amount="500")
    terminal.click("funding.submit", "funding.confirm", "funding.deposit")
    terminal.fill("funding", amount="120")
    terminal.click("funding.submit", "funding.confirm")
    cash = terminal.start.ask(GetPortfolio()).cash - dollars(380)
    expect(terminal["account.cash"]).to_have_text(str(cash))
    terminal.click("apps.budget")
    checking = terminal.start.ledger.balance("checking") + dollars(380)
    expect(terminal["accounts.checking"]).to_contain_text(str(checking))
    expect(terminal["accounts.brokerage"]).to_contain_text(str(cash))
    expect(terminal["overview.net_worth"]).to_have_text(str(terminal.start.ledger.net_worth()))
