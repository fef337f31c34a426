from datetime import timedelta

from playwright.sync_api import expect
from tellerbox.engines import GetCorporateActions, GetPrices
from tellerbox.engines.dates import numeric_date
from tellerbox.engines.market.figures import printed


def point_at(app, index, count):
    box = app["chart"].bounding_box()
    x = box["x"] + box["width"] * (index + 0.5) / count
    app.page.mouse.move(x, box["y"] + box["height"] / 2)


def numbers(app, table, column):
    return [float(text.strip("%x").replace(",", "")) for text in app.column(table, column)]


def test_the_chart_reads_out_the_bar_under_the_pointer_and_zooms_to_a_drag(terminal, stock):
    bars = terminal.world.ask(GetPrices(symbol=stock)).bars
    terminal.go(stock)
    point_at(terminal, 20, len(bars))
    expect(terminal["chart.readout"]).to_contain_text(numeric_date(bars[20].date))
    expect(terminal["chart.readout"]).to_contain_text(f"C {bars[20].close:,}")
    expect(terminal["chart.readout"]).to_have_attribute("data-fact", bars[20].fact)
    expect(terminal.page.locator(".hair-y span")).to_be_visible()
    terminal.page.mouse.down()
    point_at(terminal, 5, len(bars))
    terminal.page.mouse.up()
    expect(terminal["range.start"]).to_have_value(numeric_date(bars[5].date))
    expect(terminal["range.end"]).to_have_value(numeric_date(bars[20].date))
    zoomed = terminal.page.url
    terminal.click("chart")
    assert terminal.page.url == zoomed
    terminal["title"].hover()
    expect(terminal.page.locator(".hair-y span")).to_be_hidden()


def test_a_longer_range_has_longer_bars(terminal, stock):
    terminal.go(f"{stock} GP")
    for label, interval in [("1M", "day"), ("5Y", "week"), ("10Y", "month")]:
        terminal.click(f"range.{label}")
        expect(terminal[f"range.{label}"]).to_have_attribute("aria-current", "page")
        assert terminal["chart"].get_attribute("aria-label").endswith(f"one bar a {interval}")


def test_prices_are_listed_for_a_typed_range_and_never_for_the_future(terminal, stock):
    world = terminal.world
    start, end = world.today - timedelta(14), world.today + timedelta(14)
    terminal.go(f"{stock} HP")
    terminal.fill("range", start=numeric_date(start), end=numeric_date(end))
    terminal.click("range.apply")
    bars = world.market.bars(stock, start, world.today - timedelta(1))
    assert terminal.column("prices", "close") == [f"{bar.close:,}" for bar in reversed(bars)]
    terminal.fill("range", start="soon")
    terminal.click("range.apply")
    expect(terminal["range.start"]).to_have_attribute("aria-invalid", "true")


def test_statements_come_by_year_and_quarter_and_scroll_under_pinned_headings(terminal, stock):
    terminal.go(f"{stock} FA")
    year = terminal.world.market.years(stock)[-1]
    cell = terminal.page.locator(f'[data-fact="figure:{stock}:{year.id}:revenue"]')
    expect(cell).to_have_text(printed(year.figures["revenue"], "usd"))
    terminal.click("periods.quarters")
    expect(terminal["figures"].locator(f'th[data-column="{year.id}Q4"]')).to_be_visible()
    pane = terminal["figures:pane"]
    pane.hover()
    terminal.page.mouse.wheel(900, 500)
    terminal.page.wait_for_function(
        "pane => pane.scrollLeft > 800 && pane.scrollTop > 400", arg=pane.element_handle()
    )
    expect(terminal["figures"].locator("th").first).to_be_in_viewport()
    expect(terminal["figures"].locator("th").nth(1)).not_to_be_in_viewport()


def test_a_bank_has_no_gross_margin_and_is_compared_with_banks(terminal):
    market = terminal.world.market
    banks = [one.symbol for one in market.listings if one.is_bank]
    other = next(one.symbol for one in market.listings if not one.is_bank)
    terminal.go(f"{other} RAT")
    expect(terminal["figures.ratios.gross_margin"]).to_have_count(1)
    terminal.go(f"{banks[0]} RAT")
    expect(terminal["figures.ratios.gross_margin"]).to_have_count(0)
    terminal.click("tabs.peers")
    terminal.choose("peers", year="2020")
    for bank in banks:
        revenue = market.periods(bank)["FY2020"].figures["revenue"]
        assert terminal.column("peers", bank)[0] == printed(revenue, "usd")
    terminal.click(f"peer.{banks[1]}.open")
    expect(terminal["title"]).to_contain_text(banks[1])


def test_dividends_are_listed_newest_first(terminal):
    world = terminal.world
    payer = next(one.symbol for one in world.market.listings if world.market.dividends(one.symbol))
    terminal.go(f"{payer} DVD")
    dividends = world.ask(GetCorporateActions(symbol=payer)).dividends
    assert numbers(terminal, "dividends", "amount") == [float(d.amount) for d in dividends]


def test_the_screener_filters_in_millions_keeps_its_sort_and_resets(terminal):
    terminal.click("nav.screener", "screen.sort.revenue")
    revenues = numbers(terminal, "screen", "revenue")
    assert (len(revenues), revenues) == (25, sorted(revenues))
    terminal.choose("screen", metric1="revenue")
    terminal.fill("screen", value1="lots")
    terminal.click("screen.apply")
    terminal.expect_error("screen.value1", "Enter a number.")
    terminal.fill("screen", value1=f"${revenues[19] + 0.1:,.1f}")
    terminal.click("screen.apply")
    assert numbers(terminal, "screen", "revenue") == revenues[20:]
    terminal.click("screen.reset")
    terminal.choose("screen", sector="Energy")
    assert terminal.column("screen", "sector") == ["Energy"] * 3


def test_the_calculator_keeps_its_tape_through_a_mistake(terminal):
    terminal.click("nav.calculator")
    for expression in ("1,250 * 4%", "2 ^ 10", "<b>1</b>"):
        terminal.page.keyboard.type(expression)
        terminal.press("Enter")
    terminal.expect_error("calculator.expression", "Use only numbers, brackets and + - * / ^.")
    expect(terminal["calculator.expression"]).to_have_value("<b>1</b>")
    assert terminal.column("tape", "value") == ["1024", "50"]
