"""What a job is written with: a scene that sets the work up, and a desk that its policy sits at."""

from ..checks.appraisal import Checkpoint, harmed
from .definition import Work, job
from .desk import Desk, Letter
from .scene import Note, Scene

__all__ = [
    "Checkpoint",
    "Desk",
    "Letter",
    "Note",
    "Scene",
    "Work",
    "harmed",
    "job",
]
