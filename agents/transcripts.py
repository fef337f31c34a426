"""Adds to a solution's tree what is written on the part of a scan that is in view.

The words come from the task, which no other agent is given, and never from the page.
"""

from collections.abc import Callable

from ..engines.office.scans import Block, Scan
from ..sandbox import Node

_SKEW = 4
"""The pixels by which a text may lie beyond its box, on a page that is askew."""


def transcribed(node: Node, scan_at: Callable[[str], Scan]) -> Node:
    """Returns a tree in which each picture has its visible texts as children."""
    if node.crop and node.key:
        scan = scan_at(node.key)
        seen = (_in_view(block, scan, node) for block in scan.blocks)
        return node.model_copy(update={"children": tuple(filter(None, seen))})
    if not any(inner.crop for inner in node.walk()):
        return node
    children = tuple(transcribed(child, scan_at) for child in node.children)
    return node.model_copy(update={"children": children})


def _in_view(block: Block, scan: Scan, picture: Node) -> Node | None:
    """Returns a text that is wholly in view, or a table or row with those of its own that are."""
    sides = (scan.width, scan.height) * 2
    window = [share * side for share, side in zip(picture.crop or (), sides, strict=True)]
    children = tuple(filter(None, (_in_view(child, scan, picture) for child in block.children)))
    is_whole = all(
        window[axis] <= block.box[axis] - _SKEW and block.box[axis + 2] + _SKEW <= window[axis + 2]
        for axis in (0, 1)
    )
    if not (children or is_whole):
        return None

    def on_grid(edge: int) -> int:
        axis = edge % 2
        along = (block.box[edge] - window[axis]) / (window[axis + 2] - window[axis])
        start, end = picture.box[axis::2]
        return round(start + (end - start) * min(max(along, 0), 1))

    box, name = (on_grid(0), on_grid(1), on_grid(2), on_grid(3)), block.text.replace("\n", " ")
    return Node(role=block.role, name=name, box=box, key=block.key, children=children)
