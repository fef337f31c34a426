"""The 0-1000 grid, and the viewport that it lies over."""

from typing import NamedTuple

GRID = 1000
SMALLEST_SIDE, LARGEST_SIDE = 360, 3840


class Viewport(NamedTuple):
    width: int = 1280
    height: int = 800

    def pixel(self, point: tuple[int, int]) -> tuple[int, int]:
        """The pixel under a grid point; 1000 means the last one."""
        x, y = point
        return (
            min(x * self.width // GRID, self.width - 1),
            min(y * self.height // GRID, self.height - 1),
        )


def checked_viewport(size: tuple[int, int]) -> Viewport:
    if len(size) != 2 or not all(
        type(side) is int and SMALLEST_SIDE <= side <= LARGEST_SIDE for side in size
    ):
        limit = f"{SMALLEST_SIDE} to {LARGEST_SIDE} pixels"
        raise ValueError(f"A viewport is a width and a height of {limit} each, not {size}.")
    return Viewport(*size)
