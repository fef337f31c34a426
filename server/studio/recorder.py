"""The recorder's routes: hand out drafts, show one, and connect its page to a session."""

import asyncio

from fastapi import APIRouter, HTTPException, Request, Response, WebSocket
from fastapi.responses import HTMLResponse
from filelock import FileLock, Timeout
from pydantic import BaseModel, Field

from ...actions.vocabulary import MOST_TYPED
from ...engines import Profile, generate
from ...engines.apps.registry import find_engine
from ...engines.rng import TRAINING_SEEDS
from ...sandbox.episode.services import Services
from ...tasks.registry import find_template
from .drafts import Draft
from .events import LONGEST_NAME
from .operator_socket import OperatorSocket
from .operators.visitors import Visitor, suggested_name
from .pages import fragment, missing, respond
from .session import RecordingSession
from .task_queue import TaskQueue

MOST_SESSIONS = 32
_GONE = "This recording has been saved or discarded."
_EMPTY = "The queue is empty: every task is recorded, in hand, or one whose grade you have seen."


class Wanted(BaseModel, extra="forbid", str_strip_whitespace=True):
    """A task, an instruction of one's own, the practice, or else the next job in the queue."""

    operator: str = Field(default="", max_length=LONGEST_NAME)
    practice: bool = False
    task: str | None = None
    seed: int = Field(default=TRAINING_SEEDS.start, ge=0, lt=2**53)
    instruction: str | None = Field(default=None, max_length=MOST_TYPED)
    world: str | None = None
    app: str = "budget"


class Recorder:
    def __init__(self, services: Services, queue: TaskQueue, operator: str) -> None:
        self._services, self._queue, self._operator = services, queue, operator
        self._sessions: dict[str, RecordingSession] = {}

    def add_to(self, router: APIRouter) -> None:
        router.post("/drafts", status_code=201)(self.begin)
        router.get("/drafts/{id}")(self.page)
        router.delete("/drafts/{id}", status_code=204)(self.discard)
        router.websocket("/drafts/{id}/live")(self.connect)

    def begin(self, wanted: Wanted, request: Request, response: Response) -> dict[str, str]:
        visitor = Visitor.of(request)._replace(name=wanted.operator)
        try:
            draft = self._draft_for(wanted, visitor)
        except (ValueError, OSError) as error:
            raise HTTPException(422, str(error)) from None
        if not draft:
            raise HTTPException(409, _EMPTY)
        visitor.remember_browser(response)
        visitor.remember_name(response)
        return {"url": f"/studio/drafts/{draft.id}"}

    def page(self, id: str, request: Request) -> HTMLResponse:
        if not (draft := self._queue.draft(id)):
            return missing(_GONE)
        asked = draft.assignment
        # The first to open a draft is whoever has just asked for it.
        default = suggested_name(request, self._operator) if draft.opened_by else asked.operator
        visitor = Visitor.of(request, default)
        return respond(fragment("recorder", asked=asked, you=visitor.name), visitor=visitor)

    async def discard(self, id: str) -> None:
        await self._dismiss(id, "This recording has been discarded.")
        if not (draft := self._queue.draft(id)):
            raise HTTPException(404, _GONE)
        self._queue.discard(draft)

    async def connect(self, socket: WebSocket, id: str) -> None:
        await socket.accept()
        page = OperatorSocket(socket)
        visitor = Visitor.of(socket)
        by = f", by {visitor.name}" if visitor.name else ""
        await self._dismiss(id, f"This recording has been opened in another tab{by}.")
        if not (draft := self._queue.draft(id)):
            await page.tell("stopped", _GONE)
        elif len(self._sessions) >= MOST_SESSIONS:
            await page.tell("stopped", f"The studio is limited to {MOST_SESSIONS} open recordings.")
        else:
            self._sessions[id] = session = RecordingSession(
                self._services, self._queue, draft, page, visitor.browser
            )
            try:
                with FileLock(draft.folder / "lock", blocking=False):
                    await session.run()
            except Timeout:
                await page.tell("stopped", "This recording is open on another server.")
            finally:
                del self._sessions[id]
        await page.close()

    async def _dismiss(self, id: str, why: str) -> None:
        while session := self._sessions.get(id):
            await session.dismiss(why)
            await asyncio.sleep(0)  # Its handler leaves the table next.

    def _draft_for(self, wanted: Wanted, visitor: Visitor) -> Draft | None:
        queue, operator = self._queue, visitor.name
        if not operator:
            raise ValueError("Give your name first.")
        if wanted.practice:
            return queue.practice(operator)
        if wanted.task:
            return queue.begin(operator, find_template(wanted.task).id, wanted.seed)
        if wanted.instruction is None:
            return queue.next(operator, visitor.browser)
        if not wanted.instruction:
            raise ValueError("Write an instruction first.")
        added = [wanted.app] if find_engine(wanted.app).state else []
        if wanted.world:
            world, seed = self._services.store.world(wanted.world), None
        else:
            world, seed = generate(wanted.seed, Profile(invests=True, apps=added)), wanted.seed
        if added and wanted.app not in world.apps:
            raise ValueError(f"That world does not have the app {wanted.app}.")
        return queue.begin_own(operator, wanted.instruction, world, seed, f"/{wanted.app}/")
