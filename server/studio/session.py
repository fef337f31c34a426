"""A recording session: events go to disk, then to the live page, then to the script."""

import asyncio
import shutil
from functools import partial
from itertools import groupby

from pydantic import ValidationError

from ...reports.viewer_words import in_words
from ...sandbox import SandboxError
from ...sandbox.episode.retries import with_retries
from ...sandbox.episode.services import Services
from ...sandbox.errors import as_sandbox_error
from ...trajectories.trajectory import AND
from .drafts import Draft
from .events import MESSAGE, Acted, Attached, Drawn, Event, GradeSeen, Performed, Saved
from .folding import Folded
from .inbox import Inbox
from .live.input import Input, InputEffect, Moved, Rested, Wheeled
from .live.page import LivePage
from .operator_socket import OperatorSocket
from .operators import practice
from .operators.visitors import Visitor
from .pages import fragment
from .script import Refused
from .task_queue import TaskQueue
from .verification import STAGING, VerifiedRun, verify

QUIET_SECONDS = 0.2
_RETRACING = "Retracing your steps…"


class RecordingSession:
    def __init__(
        self,
        services: Services,
        queue: TaskQueue,
        draft: Draft,
        socket: OperatorSocket,
        browser: str,
    ) -> None:
        self._services, self._queue, self._draft, self._socket = services, queue, draft, socket
        self._inbox, self._over = Inbox(), asyncio.Event()
        self._page: LivePage | None = None
        self._verified: VerifiedRun | None = None
        self._dismissed: str | None = None
        self._visitor, self._saw_grade = Visitor(draft.assignment.operator, browser), False
        self._heard = 0
        """The number of messages that have come from the page."""

    async def run(self) -> None:
        tasks: list[asyncio.Task[None]] = []
        try:
            self._spec = await asyncio.to_thread(self._draft.spec)
            self._script = self._draft.restore(self._spec)
            shutil.rmtree(self._draft.folder / STAGING, ignore_errors=True)
            tasks += map(asyncio.create_task, (self._listen(), self._socket.stream()))
            with as_sandbox_error("sandbox"):
                await self._work()
        except (SandboxError, ValueError, OSError) as fault:
            self._dismissed = f"The recorder stopped, and your steps are kept. {fault}"
        finally:
            for task in tasks:
                task.cancel()
            try:
                await self._drop_page()
                if self._dismissed:
                    await self._socket.tell("stopped", self._dismissed)
            finally:
                self._over.set()

    async def dismiss(self, why: str) -> None:
        """Returns once the events already received are dealt with."""
        self._dismissed = why
        self._inbox.close()
        await self._over.wait()

    async def _listen(self) -> None:
        try:
            while (text := await self._socket.receive()) is not None and not self._inbox.closed:
                try:
                    message = MESSAGE.validate_json(text)
                except ValidationError as error:
                    await self._socket.tell("refused", _why_refused(error))
                    message = None
                if isinstance(message, Drawn):
                    self._socket.drawn()
                elif isinstance(message, Saved):
                    self._inbox.put(self._draft.received, message)
                elif message and not self._draft.has(message):
                    self._receive(message)
                else:
                    self._inbox.wake()  # The page waits to hear that it is dealt with.
                self._heard += 1
        except OSError as error:
            self._dismissed = f"Cannot write to {self._draft.folder}: {error.strerror}."
        finally:
            self._inbox.close()

    def _receive(self, event: Event) -> None:
        if isinstance(event, Attached):
            name = event.operator or self._draft.assignment.operator
            self._visitor, self._saw_grade = self._visitor._replace(name=name), False
            self._inbox.put(self._draft.receive(event), event)
        # A grade can be opened in another tab at any time, so this is asked before each action.
        asked = self._draft.assignment
        moot = self._saw_grade or asked.practice or isinstance(event, Moved | Rested | Wheeled)
        if not moot and (asked.task, asked.seed) in self._queue.grades.shown_to(self._visitor):
            self._saw_grade, notice = True, GradeSeen(time=event.time)
            self._inbox.put(self._draft.receive(notice), notice)
        if not isinstance(event, Attached):
            self._inbox.put(self._draft.receive(event), event)

    async def _work(self) -> None:
        while True:
            while waiting := self._inbox.take():
                number, event = waiting
                if not isinstance(event, Saved):
                    await self._perform(number, event)
                elif await self._save():
                    return
            if self._inbox.closed:
                return
            dealt_with = self._heard
            await self._report()
            await self._socket.update("dealt", dealt_with)
            page = await self._live()
            await self._review()
            await self._socket.update("busy", None)
            await self._socket.update("cursor", await page.tab.cursor())
            if not await self._inbox.wait(QUIET_SECONDS):
                # Chromium drops frames under load, and the last could be among them.
                self._socket.show(await page.tab.capture())
                await self._inbox.wait()

    async def _perform(self, number: int, event: Event) -> None:
        script, effect = self._script, InputEffect()
        try:
            script.check(event)
        except Refused as refusal:
            self._draft.log(Performed(upto=number, event=event))
            if not isinstance(event, Moved | Rested):
                await self._socket.tell("refused", str(refusal))
            return
        if isinstance(event, Input | Acted):
            page = await self._live()
            if self._spec.start.world.tick:
                # The clock moves before a step's input, as in an episode. A hover or a turn of the
                # wheel asks nothing of the world, so its tick can wait until it is known as a step.
                page.reach_step(script.steps_with(event))
            if isinstance(event, Acted):
                effect = await page.act(event.action)
            else:
                effect = await page.feed(event)
                if page.tab.copied:
                    await self._socket.tell("copied", page.tab.copied)
        elif script.outdates_page(event):
            await self._socket.update("busy", _RETRACING)
            await self._drop_page()
        self._draft.log(Performed(upto=number, event=event, effect=effect))
        script.apply(event, effect)
        if isinstance(event, Attached):
            await self._socket.update("count", await asyncio.to_thread(self._count))
        if not isinstance(event, Moved):
            await self._report()

    async def _live(self) -> LivePage:
        if not self._page:
            steps = [group.actions for group in self._script.groups()]
            await self._socket.update("busy", _RETRACING if steps else "Opening…")
            opening = partial(LivePage.open, self._services, self._spec, steps, self._socket.show)
            self._page = await with_retries(self._services, opening)
        return self._page

    async def _drop_page(self) -> None:
        page, self._page = self._page, None
        if page:
            await page.close()

    async def _review(self) -> VerifiedRun | None:
        groups = self._script.groups() if self._script.ended else None
        if not groups:
            self._verified = None
        elif not self._verified or self._verified.actions != [group.actions for group in groups]:
            page = await self._live()
            await self._socket.update("review", None)
            await self._socket.update("busy", "Running your steps again…")
            # The last frame may have been dropped, and no quiet moment comes until this is over.
            self._socket.show(await page.tab.capture())
            self._verified = await verify(self._services, self._spec, groups, page)
            if self._draft.assignment.practice:
                self._queue.grades.note_jobs(self._visitor, {(practice.TASK, practice.SEED)})
        await self._socket.update("review", self._verified and self._summary(self._verified))
        return self._verified

    def _summary(self, verified: VerifiedRun) -> str:
        """Returns what the operator did, to look over. Only in practice does it hold the grade."""
        report = verified.report
        if self._draft.assignment.practice:
            return fragment("practiced", report=report)
        done = {"answer": report.answer, "changes": report.changes}
        return fragment("review", differences=verified.differences, graded=report.graded, **done)

    def _count(self) -> dict[str, int]:
        queue = self._queue
        done, total = queue.progress()
        own = queue.counts.of(self._script.operator, queue.saved())
        return {**own._asdict(), "done": done, "total": total}

    async def _save(self) -> bool:
        if self._draft.assignment.practice:
            await self._socket.tell("refused", "Practice is not saved.")
            return False
        if not (verified := await self._review()):
            await self._socket.tell("refused", "End the task first: finish, answer or decline.")
            return False
        self._inbox.close()
        staged = await verified.episode.save(self._draft.folder / STAGING)
        place = self._queue.free_folder(self._draft.assignment)
        saved = verified.save(self._draft, self._script, staged, place)
        for visitor in (self._visitor, *map(Visitor, self._script.operators)):
            self._queue.grades.note(visitor, [saved])
        self._draft.delete()
        if saved.report and saved.report.graded:
            await self._socket.tell("verdict", "passed" if saved.report.success else "failed")
        await self._socket.tell("saved", place.relative_to(self._queue.out).as_posix())
        return True

    async def _report(self) -> None:
        script = self._script
        steps = [
            {
                "id": part.id,
                "number": number,
                "joined": part is not group.parts[0],
                "words": _words(part),
                "narration": note.text if (note := script.notes.get(part.id)) else "",
                "later": bool(note and group.narration and group.narration.later),
                "reply": group.reply if part is group.parts[-1] else None,
            }
            for number, group in enumerate(script.groups())
            for part in group.parts
        ]
        task = {"brief": self._spec.task.brief, "budget": self._spec.max_steps}
        state = {"ended": script.ended, "source": script.source}
        state |= {"pending": script.pending.text, "returns": len(script.pending.returns)}
        at_work = [] if script.ended else [script.operator]
        who = {
            "by": AND.join(dict.fromkeys([*script.operators, *at_work])),
            "others": AND.join(name for name in script.operators if name != script.operator),
            "gradeSeen": script.grade_seen or (script.operator_saw_grade and not script.ended),
        }
        if self._draft.assignment.practice:
            await self._socket.update("lessons", practice.lessons(script))
        tick = self._spec.start.world.tick
        await self._socket.update("state", {**task, **state, **who, "tick": tick, "steps": steps})


def _why_refused(error: ValidationError) -> str:
    fault = error.errors()[0]
    if limit := fault.get("ctx", {}).get("max_length"):
        return f"That was not recorded: it is longer than the limit of {limit}."
    return (
        f"That was not recorded: its {fault['loc'][-1] if fault['loc'] else 'form'} is not valid."
    )


def _words(part: Folded) -> str:
    runs = groupby(in_words(action, part.target) for action in part.actions)
    counted = ((words, len(list(run))) for words, run in runs)
    return ", ".join(f"{words} {times} times" if times > 1 else words for words, times in counted)
