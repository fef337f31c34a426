"""The messages between the front and a worker. `request` numbers an HTTP request or a WebSocket."""

from collections.abc import Sequence
from typing import NamedTuple

from starlette.types import Message, Scope

from ...sandbox.access import Access
from ..app import Mount


class Setup(NamedTuple):
    """What a worker builds its application from. It is the first message."""

    access: Access
    openenv: bool
    studio: Mount | None
    apps_port: int | None
    """The port at which the front serves the apps, if it does."""


class Begin(NamedTuple):
    """A new request, with the first ASGI event from its client."""

    request: int
    scope: Scope
    event: Message


class Received(NamedTuple):
    """The answer to `Receive`."""

    request: int
    event: Message


class Sent(NamedTuple):
    """The answer to a `Send` with more to follow, so that a slow client holds a download back."""

    request: int


class Cancel(NamedTuple):
    """The end of a request that outlasted the server's shutdown."""

    request: int


class Room(NamedTuple):
    """The answer to `Reserve`: how many places were free. It is granted if they were enough."""

    free: int


class Ready(NamedTuple):
    """A worker's word that it takes requests."""


class Send(NamedTuple):
    """An ASGI event for a request's client."""

    request: int
    event: Message


class Receive(NamedTuple):
    """A call for the client's next ASGI event."""

    request: int


class End(NamedTuple):
    """The end of a request. It is `lost` if its worker died or stopped first."""

    request: int
    lost: bool


class Reserve(NamedTuple):
    """A call for places out of the whole server's."""

    request: int
    places: int


class Fill(NamedTuple):
    """The episodes that a worker has opened or resumed, and the reserved places that it returns."""

    reserved: int
    ids: Sequence[str]


class Free(NamedTuple):
    """An episode that has stopped running."""

    id: str


ToWorker = Setup | Begin | Received | Sent | Cancel | Room
ToFront = Ready | Send | Receive | End | Reserve | Fill | Free
