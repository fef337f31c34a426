"""Moves a world's clock, and delivers each arrival of its shift on the way."""

from dataclasses import replace
from datetime import datetime

from ..household.simulation.days import advance
from ..world import World
from .records import Arrival, Posting


def pass_time(world: World, until: datetime) -> None:
    while (shift := world.shift) and shift.arrivals and shift.arrivals[0].at <= until:
        advance(world, shift.arrivals[0].at)
        world.shift = replace(shift, arrivals=shift.arrivals[1:])
        _deliver(world, shift.arrivals[0])
    advance(world, until)


def run_out(world: World) -> World:
    """Returns the world as its shift would end, if nothing more were done."""
    if not world.shift or world.now >= world.shift.ends:
        return world
    pass_time(ended := world.copy(), world.shift.ends)
    return ended


def _deliver(world: World, arrival: Arrival) -> None:
    if invoice := arrival.invoice:
        world.payables.invoices[invoice.id] = invoice
    if request := arrival.request:
        world.payables.requests[request.id] = request
    if arrival.posting:
        _post(world, arrival.posting)


def _post(world: World, posting: Posting) -> None:
    if posting.charge and -posting.amount > world.ledger.balance(posting.account):
        account, amount = world.ledger.accounts[posting.account].name, world.show(-posting.amount)
        text = f"{account} could not pay {amount} to {posting.payee}."
        world.household.alert(world.today, "late", f"{text} The late charge is {posting.charge}.")
    else:
        world.ledger.post(
            world.today, posting.account, posting.amount, category=posting.category,
            payee=world.household.payee_named(posting.payee).id, memo=posting.memo,
        )  # fmt: skip
