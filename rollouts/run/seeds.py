"""A list of seeds as people write it."""

import re

MOST_EPISODES = 1_000_000


def read_seeds(text: str) -> list[int]:
    seeds: dict[int, None] = {}
    for part in text.split(","):
        found = re.fullmatch(r"\s*(\d{1,18})\s*(?:-\s*(\d{1,18})\s*)?", part)
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not span:
            raise ValueError(
                f"--seeds takes numbers and rising ranges, as in 0-4,10; not {text!r}."
            )
        if len(seeds) + len(span) > MOST_EPISODES:
            raise ValueError(f"A run is limited to {MOST_EPISODES:,} episodes.")
        seeds |= dict.fromkeys(span)
    return list(seeds)
