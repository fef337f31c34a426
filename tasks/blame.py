"""Puts an exception at the line of the user's template or agent that led to it."""

import sysconfig
import traceback
from pathlib import Path
from types import FrameType

_INSTALLED = ("<", *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")))


def located(error: BaseException, *, anywhere: bool = True) -> str:
    """An exception in one line. If no line is the user's, `anywhere` names where it was raised."""
    if isinstance(error.__cause__, StopIteration):  # Python wraps one that leaves a coroutine.
        error = error.__cause__
    calls = list(traceback.walk_tb(error.__traceback__))
    what = type(error).__name__
    if blamed := [call for call in calls if _is_users(call[0])] or calls * anywhere:
        frame, line = blamed[-1]
        what += f" in {Path(frame.f_code.co_filename).name}, line {line}"
    return f"{what}: {error}" if str(error) else what


def _is_users(frame: FrameType) -> bool:
    ours = str(frame.f_globals.get("__name__")).startswith("tellerbox.")
    return not (ours or frame.f_code.co_filename.startswith(_INSTALLED))
