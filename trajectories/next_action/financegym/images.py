"""The images of a split, each stored once however many rows show it."""

import hashlib
from io import BytesIO
from pathlib import Path

from PIL import Image
from pydantic import BaseModel

from ...files import writing_to

IMAGES = "images"
_SUFFIXES = {"PNG": "png", "JPEG": "jpg", "WEBP": "webp"}
"""The formats that every model's API takes."""
Content = bytes


class Picture(BaseModel, frozen=True, strict=True):
    """An image as `datasets` stores it: its content, its file's name, or both."""

    bytes: Content | None = None
    path: str | None = None


class ImageFolder:
    def __init__(self, split: Path, source: Path) -> None:
        """`source` is the only folder from which a picture that has just a path is read."""
        self._split, self._source = split, source.resolve()
        self._names: dict[str, str] = {}
        self.sizes: dict[str, tuple[int, int]] = {}
        (split / IMAGES).mkdir()

    def add(self, picture: Picture) -> str:
        """Returns the picture's path within the split."""
        content = picture.bytes or self._read(picture.path or "")
        if (digest := hashlib.sha256(content).hexdigest()[:32]) not in self._names:
            kind, size = _checked(content)
            name = self._names[digest] = f"{IMAGES}/{digest}.{_SUFFIXES.get(kind, 'jpg')}"
            self.sizes[name] = size
            with writing_to(self._split):
                (self._split / name).write_bytes(content)
        return self._names[digest]

    def _read(self, name: str) -> bytes:
        # A file from elsewhere must not get this machine's pictures sent to a model's server.
        path = (self._source / name).resolve()
        if not (path.is_relative_to(self._source) and path.is_file()):
            raise ValueError(
                f"an image has no bytes, and its path {name[:200]!r} is no file under"
                f" {self._source}. Give its folder as --images"
            )
        return path.read_bytes()


def _checked(content: bytes) -> tuple[str, tuple[int, int]]:
    """Returns an image's format and size."""
    try:
        image = Image.open(BytesIO(content), formats=list(_SUFFIXES))
        # Only PNG has checksums, which are far quicker to test than its pixels are to decode.
        image.verify() if image.format == "PNG" else image.load()
    except (OSError, SyntaxError, Image.DecompressionBombError):
        raise ValueError("an image is damaged, or is not PNG, JPEG or WebP") from None
    return image.format or "", image.size
