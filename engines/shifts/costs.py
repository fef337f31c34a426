"""What work costs in a shift. The time is a `Wait` in the journal, so a replay needs no rule."""

from pydantic.alias_generators import to_snake

from ..brokerage.orders import PlaceOrder
from ..dates import written
from ..household.clock import ClockCommand, Wait
from ..office.mailbox import MarkMail
from ..office.records import Office
from ..refusals import Refusal
from ..requests import Command, requests_in
from ..world import World


def is_over(world: World) -> bool:
    return bool(world.shift and world.now >= world.shift.ends)


def time_check(world: World) -> str:
    """Returns the time of day, and how much mail is unread."""
    time = world.shift.time_of(world.now) if world.shift else f"{world.now:%H:%M}"
    unread = len(world.state(Office).unread(world.now))
    return f"It is {written(world.today)}, {time}. Unread messages: {unread}."


def with_cost(world: World, command: Command) -> list[Command]:
    """Returns a command and then the time that it takes, or refuses one that may not be sent.

    It takes effect at the time on the clock, so nothing arrives between a look and the deed.
    """
    kind, shift = type(command), world.shift
    if not shift or kind is MarkMail or kind in requests_in("office.sheets"):
        return [command]
    if is_over(world):
        raise Refusal("The time for this work is over.")
    if to_snake(kind.__name__) in shift.barred:
        raise Refusal("Your role does not allow this.")
    if isinstance(command, PlaceOrder) and command.duration == "gtc":  # Each day is judged alone.
        raise Refusal("Your role allows only day orders.", field="duration")
    is_free = isinstance(command, ClockCommand) or not shift.command
    return [command] if is_free else [command, Wait(seconds=shift.command)]


def cost_of_a_look(world: World) -> list[Command]:
    """Returns the time that passes before a page or a query's result is shown."""
    return [Wait(seconds=world.shift.page)] if world.shift and world.shift.page else []
