"""A run's folder: one writer at a time, one set of settings, and results that survive a kill."""

import re
from collections.abc import Generator, Iterable
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import ValidationError

from ...tasks.held_out import HELD_OUT
from ...trajectories.files import sole_writer, write_whole, writing_to
from ...trajectories.results import RESULTS, SETTINGS, Result, RunSettings
from ...trajectories.trajectory import INDEX, Trajectory, TrajectoryError

LOCK = ".lock"


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.results: dict[str, Result] = {}
        """The latest result of each episode, by its folder."""

    @contextmanager
    def writing(self, settings: RunSettings) -> Generator[None]:
        self.path.mkdir(parents=True, exist_ok=True)
        names = {path.name for path in self.path.iterdir()} - {LOCK, f"{SETTINGS}.new"}
        if names and SETTINGS not in names:
            raise ValueError(f"{self.path} holds files, but no {SETTINGS}. Choose another --out.")
        with sole_writer(self.path, self.path / LOCK):
            if (self.path / SETTINGS).exists():
                self._agree_on(self.read(), settings)
            write_whole(self.path / SETTINGS, settings.model_dump_json(indent=2).encode())
            self._write_results()
            try:
                yield
            finally:
                self._write_results()

    def read(self) -> RunSettings:
        """Loads the results so far, and returns the settings. A run may be writing meanwhile."""
        if not (self.path / SETTINGS).is_file():
            raise ValueError(f"{self.path} is not a run's folder: it has no {SETTINGS}.")
        try:
            settings = RunSettings.model_validate_json((self.path / SETTINGS).read_bytes())
            self._read_results()
        except ValidationError as error:
            name = SETTINGS if error.title == RunSettings.__name__ else RESULTS
            raise ValueError(
                f"{self.path / name} is damaged: {error.errors()[0]['msg']}."
            ) from None
        return settings

    def add(self, result: Result) -> None:
        self.results[result.folder] = result
        with writing_to(path := self.path / RESULTS), path.open("a", encoding="utf-8") as lines:
            lines.write(f"{result.model_dump_json()}\n")

    def forget_damaged(self, names: Iterable[str]) -> list[str]:
        """Drops the results whose trajectory is there but unreadable, and returns the reasons.

        One that was deleted, as to save space, keeps its result.
        """
        reasons: list[str] = []
        for name in names:
            if name in self.results and (self.path / name / INDEX).exists():
                try:
                    Trajectory.load(self.path / name)
                except TrajectoryError as error:
                    reasons.append(str(error))
                    del self.results[name]
        if reasons:
            self._write_results()
        return reasons

    def forget_deleted(self) -> int:
        """Drops the scored results whose trajectory is gone, and returns their number."""
        scored = [name for name, result in self.results.items() if result.status == "ok"]
        gone = [name for name in scored if not (self.path / name / INDEX).exists()]
        for name in gone:
            del self.results[name]
        self._write_results()
        return len(gone)

    def in_order(self) -> list[Result]:
        return sorted(self.results.values(), key=lambda r: (r.task, r.seed, r.attempt))

    def _agree_on(self, earlier: RunSettings, settings: RunSettings) -> None:
        for name, before in earlier:
            if name == "base_url" or before == (now := getattr(settings, name)):
                continue
            if self.results and all(r.error_kind == "provider" for r in self.results.values()):
                self.results.clear()  # Nothing was scored, as after a mistyped model name.
                return
            raise ValueError(
                f"{self.path} was run with {name} {before}, not {now}. Choose another --out."
            )

    def _read_results(self) -> None:
        path = self.path / RESULTS
        *lines, last = re.split(rb"[\r\n]", path.read_bytes() if path.exists() else b"")
        results = [Result.model_validate_json(line) for line in lines if line.strip()]
        with suppress(ValidationError):  # With no newline after it, a kill may have cut it short.
            results.append(Result.model_validate_json(last))
        # Version 0.1.0 did not write `held_out`.
        self.results = {
            result.folder: result.model_copy(update={"held_out": result.task in HELD_OUT})
            for result in results
        }

    def _write_results(self) -> None:
        lines = (f"{result.model_dump_json()}\n" for result in self.in_order())
        write_whole(self.path / RESULTS, "".join(lines).encode())
