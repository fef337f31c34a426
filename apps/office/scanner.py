"""Draws a scanned page: its texts on toned paper, a little askew, with grain."""

import io
import random
from functools import lru_cache

from PIL import Image, ImageChops, ImageDraw, ImageFont, ImageOps

from ...engines import Rng, World
from ...engines.office.records import Document, Office
from ...engines.office.scans import LINE, Block, Scan, Style, scan_of
from ..skins import font_file

MOST_SKEW = 0.6
"""In degrees. With more, an amount would drift toward the line above its item's."""
TOOLS_ZOOM = 125
_FACES = {"colorbar": "plex", "letterhead": "source-serif", "ruled": "arimo"}
_SIZES: dict[Style, int] = {"title": 23, "label": 15, "plain": 15, "strong": 15}
_PAPERS = ((250, 247, 238), (244, 244, 241), (248, 243, 228), (241, 244, 246))
_ANCHORS = {"left": "lm", "center": "mm", "right": "rm"}
_FINENESS = 2
"""It is drawn so many times too large, since turning it at its own size would blur the text."""


def font_of(layout: str, style: Style, scale: float = 1) -> ImageFont.FreeTypeFont:
    # The other layout engine is not on every machine, and sets text differently.
    file, basic = font_file(_FACES[layout]), ImageFont.Layout.BASIC
    font = ImageFont.truetype(file, _SIZES[style] * scale, layout_engine=basic)
    weight = 650 if style in ("title", "strong") else 450
    axes = font.get_variation_axes()
    font.set_variation_by_axes(
        [weight if a.get("name") == b"Weight" else a["default"] or 0 for a in axes]
    )
    return font


def _write(pen: ImageDraw.ImageDraw, block: Block, font: ImageFont.FreeTypeFont, by: float) -> None:
    left, top, right, bottom = (edge * by for edge in block.box)
    x = {"left": left, "center": (left + right) / 2, "right": right}[block.align]
    lines, ink = block.text.splitlines(), 55 if block.style == "label" else 0
    for number, line in enumerate(lines):
        y = (top + bottom) / 2 + (number - (len(lines) - 1) / 2) * LINE * by
        pen.text((x, y), line, ink, font, _ANCHORS[block.align])
    if block.role == "row":
        pen.line((left, bottom, right, bottom), 185 if block.key else 30, round(by))


def _printed(scan: Scan, scale: float) -> Image.Image:
    page = Image.new("L", (round(scan.width * scale), round(scan.height * scale)), 255)
    pen, fonts = ImageDraw.Draw(page), {one: font_of(scan.layout, one, scale) for one in _SIZES}
    for block in (inner for outer in scan.blocks for inner in outer.walk()):
        _write(pen, block, fonts[block.style], scale)
    return page


def size_at(scan: Scan, zoom: int) -> tuple[int, int]:
    return scan.width * zoom // 100, scan.height * zoom // 100


@lru_cache(maxsize=64)
def scanned(document: Document, number: int, zoom: int) -> bytes:
    """Returns a page as JPEG, at a zoom in percent. It depends on its arguments alone."""
    scan, rng = scan_of(document, number), Rng("scan", document.id, number)
    skew = MOST_SKEW * (0.4 + 0.6 * rng.fraction()) * rng.choice((-1, 1))
    page = _printed(scan, zoom / 100 * _FINENESS)
    page = page.rotate(skew, Image.Resampling.BILINEAR, fillcolor=205)
    page = page.resize(size := size_at(scan, zoom), Image.Resampling.BOX)
    noise = random.Random(rng.integer(0, 2**32)).randbytes
    grain = Image.frombytes("L", size, noise(size[0] * size[1])).point(
        [v // 18 for v in range(256)]
    )
    shade = Image.frombytes("L", (3, 4), bytes(v // 22 for v in noise(12)))
    for flaw in (grain, shade.resize(size, Image.Resampling.BILINEAR)):
        page = ImageChops.subtract(page, flaw)
    file = io.BytesIO()
    ImageOps.colorize(page, (24, 24, 32), rng.choice(_PAPERS)).save(file, "JPEG", quality=82)
    return file.getvalue()


def picture(world: World, fact: str) -> bytes | None:
    """Returns the scanned page that a fact names, if it names one."""
    match fact.split(":"):
        case ["page", id, number] if (document := world.state(Office).documents[id]).scanned:
            return scanned(document, int(number), TOOLS_ZOOM)
        case _:
            return None
