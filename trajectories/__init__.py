"""The recorded format: a folder that holds an episode's steps, frames, start state and report.
`Trajectory.load(folder)` reads one."""

from .report import CheckResult, Report, SideEffect
from .trajectory import Step, Trajectory, TrajectoryError

__all__ = ["CheckResult", "Report", "SideEffect", "Step", "Trajectory", "TrajectoryError"]
