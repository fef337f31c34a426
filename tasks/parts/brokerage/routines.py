"""Runs of clicks in the terminal that several solutions share."""

from ...solving import Operator


async def go(ui: Operator, line: str, *, say: str) -> None:
    ui.note(say)
    await ui.open("brokerage")
    await ui.fill("command.line", f"{line}\n")


async def open_quote(ui: Operator, symbol: str) -> None:
    if not (ui.text("stock.buy") and ui.text("title").startswith(f"{symbol} ")):
        await go(ui, symbol, say=f"I need the quote of {symbol}.")


async def send(
    ui: Operator,
    opener: str,
    quantity: int | None = None,
    *,
    stop: object = None,
    limit: object = None,
) -> None:
    """Opens a ticket with its button, fills it in and sends it. One with a price stands."""
    await ui.click(opener)
    if quantity:
        await ui.fill("ticket.quantity", quantity)
    if stop or limit:
        kind = "Stop limit" if stop and limit else "Stop" if stop else "Limit"
        await ui.choose("ticket.type", kind, say="It is to wait for its price.")
        for key, price in (("ticket.stop", stop), ("ticket.limit", limit)):
            if price:
                await ui.fill(key, price)
        await ui.choose("ticket.duration", "Good till canceled", say="It must outlast today.")
    await ui.click("ticket.submit")
    await ui.click("ticket.confirm", say="The preview agrees with what I entered.")
