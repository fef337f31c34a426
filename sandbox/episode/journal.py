"""An episode's state, kept in step with its world's journal in the store."""

from copy import deepcopy
from typing import Any, Self

from pydantic import JsonValue

from ...engines.requests import Command, Query
from ...scorer.state import EpisodeState, StepInProgress
from ...store.store import Head, Store
from .spec import EpisodeSpec


class JournaledState(EpisodeState):
    def __init__(self, store: Store, spec: EpisodeSpec) -> None:
        reward, max_actions = spec.options.reward, spec.options.max_actions
        super().__init__(spec.task, spec.start.world, spec.max_steps, reward, max_actions)
        self.world_id = store.create(spec.start, scratch=True)
        self.shared = spec.options.mode == "gui"
        """Whether a browser can write to the world, so that only the journal knows its state."""
        self._store, self._journal_length = store, 0
        self._digested = spec.start.world, spec.start.digest

    @property
    def digest(self) -> str:
        if self.world is not self._digested[0]:
            self._digested = self.world, self.world.digest()
        return self._digested[1]

    def copy(self) -> Self:
        task, start = self.grader.task, self.grader.timeline.start
        unchanging = self._store, self._digested, start, task, *task.interruptions, *self.steps
        shared: dict[int, Any] = {id(one): one for one in unchanging}
        return deepcopy(self, shared | {id(self.grader.seen): {*self.grader.seen}})

    def copied_to(self, new: "JournaledState", source: str) -> Self:
        """Returns a copy in the world of a new state. The journal of `source` begins as its own."""
        self._store.copy_journal(source, new.world_id, Head(self.world, self._journal_length))
        twin = self.copy()
        twin.world_id, twin.shared = new.world_id, new.shared
        return twin

    def unread(self) -> list[Command]:
        """Returns the commands that browsers have sent since the last `catch_up`."""
        return self._store.journal(self.world_id, since=self._journal_length) if self.shared else []

    def catch_up(self, step: StepInProgress) -> bool:
        """Applies the unread commands, and returns whether there were any."""
        commands = self.unread()
        for command in commands:
            super().submit(command, step)
        self._journal_length += len(commands)
        return bool(commands)

    def submit(self, command: Command, step: StepInProgress) -> str:
        if self.shared:
            receipt = self._store.submit(self.world_id, command)
            self.catch_up(step)
        else:  # Nobody else writes, so the store need not apply it too.
            receipt = super().submit(command, step)
            self._store.append(self.world_id, self._journal_length, command)
            self._journal_length += 1
        return receipt

    def read(self, query: Query[Any], step: StepInProgress) -> tuple[JsonValue, list[str]]:
        self.catch_up(step)
        return super().read(query, step)
