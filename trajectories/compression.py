"""A finished trajectory's frames as lossless WebP, which is format 2, and as PNG again."""

import hashlib
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path, PurePosixPath

from PIL import Image

from .files import writing_to
from .trajectory import Trajectory, TrajectoryError

# A lower quality, which here means effort, nearly doubles the size. A higher method gains nothing.
_WEBP = {"lossless": True, "method": 1, "quality": 75}


def compress(folder: Path) -> None:
    """Replaces a recording's PNG frames by one WebP file for each screen that differs.

    The PNG files go last, so the folder is a whole trajectory whenever this is cut short.
    """
    trajectory = Trajectory.load(folder)
    names, first_with = dict[str, str](), dict[bytes, str]()
    for frame in trajectory.frames:
        digest = hashlib.sha256(trajectory.read(frame)).digest()
        if digest not in first_with:
            first_with[digest] = _with_suffix(frame, ".webp")
            with writing_to(path := folder / first_with[digest]):
                trajectory.image(frame).save(path, "WEBP", **_WEBP)
        names[frame] = first_with[digest]
    if names:
        renamed(trajectory, names, format=2).write(folder)
    for frame in names:
        (folder / frame).unlink()


def png_names(trajectory: Trajectory) -> dict[str, str]:
    """Returns the path that each frame has in a copy whose frames are PNG."""
    packed = trajectory.format == 2
    return {frame: _with_suffix(frame, ".png") if packed else frame for frame in trajectory.frames}


def as_png(trajectory: Trajectory, frame: str) -> bytes:
    if trajectory.format == 1:
        png = trajectory.read(frame)
        try:
            Image.open(BytesIO(png), formats=["PNG"]).verify()
        except (OSError, SyntaxError, Image.DecompressionBombError):
            raise TrajectoryError(f"{trajectory.folder / frame} is not a PNG image.") from None
        return png
    trajectory.image(frame).save(written := BytesIO(), "PNG")
    return written.getvalue()


def renamed(trajectory: Trajectory, names: Mapping[str, str], format: int) -> Trajectory:
    """Returns the index with other paths for its frames."""
    steps = [
        step.model_copy(update={"screenshot": names.get(step.screenshot or "")})
        for step in trajectory.steps
    ]
    last = names.get(trajectory.final_screenshot or "")
    return trajectory.model_copy(
        update={"format": format, "steps": steps, "final_screenshot": last}
    )


def _with_suffix(frame: str, suffix: str) -> str:
    return str(PurePosixPath(frame).with_suffix(suffix))
