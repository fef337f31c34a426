"""Screenshots as JPEG, or at another size. The trajectory keeps them as they were captured."""

from dataclasses import dataclass
from io import BytesIO
from typing import Literal, get_args

from PIL import Image

from ..actions.grid import LARGEST_SIDE, Viewport

FrameFormat = Literal["png", "jpeg"]
SMALLEST_FRAME = 32
JPEG_QUALITY = 85


@dataclass(frozen=True)
class Frames:
    format: FrameFormat
    size: tuple[int, int]

    def convert(self, png: bytes) -> bytes:
        image, converted = Image.open(BytesIO(png)).convert("RGB"), BytesIO()
        image = image.resize(self.size, Image.Resampling.LANCZOS)  # pyright: ignore[reportUnknownMemberType]
        image.save(converted, self.format, quality=JPEG_QUALITY, compress_level=1)
        return converted.getvalue()


def checked_frames(
    format: FrameFormat, size: tuple[int, int] | None, viewport: Viewport
) -> Frames | None:
    """None where the capture will do as it is."""
    if format not in get_args(FrameFormat):
        raise ValueError(f"frame_format is png or jpeg, not {format!r}.")
    size = viewport if size is None else size
    if len(size) != 2 or not all(
        type(side) is int and SMALLEST_FRAME <= side <= LARGEST_SIDE for side in size
    ):
        limit = f"{SMALLEST_FRAME} to {LARGEST_SIDE} pixels"
        raise ValueError(f"frame_size is a width and a height of {limit} each, not {size}.")
    frames = Frames(format, (size[0], size[1]))
    return None if frames == Frames("png", viewport) else frames
