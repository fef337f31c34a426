"""The apps' skins, or visual themes. A skin changes pixels, never behaviour.

Its layout is `templates/shells/<name>.html`, and its style `static/skins/<name>.css`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from importlib.resources import files

from ..engines.dates import MONTH_NAMES, numeric_date, written
from ..engines.rng import TRAINING_SEEDS
from .labels import labels_of

BY_SEED = "seed"
SKIN_COOKIE = "tellerbox_skin"
HELD_OUT = "broadsheet"
"""The skin that no training seed uses, to show how an agent does on a look it has never seen."""

FONTS = {
    "inter": ("fontpkg_inter", "Inter[opsz,wght].ttf"),
    "plex": ("fontpkg_ibm_plex_sans", "IBMPlexSans[wdth,wght].ttf"),
    "arimo": ("fontpkg_arimo", "Arimo[wght].ttf"),
    "source-sans": ("fontpkg_source_sans_3", "SourceSans3[wght].ttf"),
    "source-serif": ("fontpkg_source_serif_4", "SourceSerif4[opsz,wght].ttf"),
}
"""Each font's package and file."""


@dataclass(frozen=True)
class Skin:
    name: str
    fonts: tuple[str, ...]
    date_pattern: str
    tabular: Callable[[date], str]
    """The date format for tables and fields."""
    written: Callable[[date], str]
    """The date format for sentences and headings."""
    labels: Mapping[str, str] = field(default_factory=dict[str, str])


def _day_first(day: date) -> str:
    return f"{day.day:02} {MONTH_NAMES[day.month - 1][:3]} {day.year}"


def _dashed(day: date) -> str:
    return _day_first(day).upper().replace(" ", "-")


_ALL = (
    Skin("standard", ("inter",), "MM/DD/YYYY", numeric_date, written),
    Skin(
        "midnight", ("plex",), "YYYY-MM-DD", date.isoformat, date.isoformat, labels_of("midnight")
    ),
    Skin("classic", ("arimo",), "DD-MON-YYYY", _dashed, _dashed, labels_of("classic")),
    Skin(
        HELD_OUT,
        ("source-sans", "source-serif"),
        "DD Mon YYYY",
        _day_first,
        _day_first,
        labels_of(HELD_OUT),
    ),
)
BY_NAME = {skin.name: skin for skin in _ALL}
SKINS = tuple(BY_NAME)
TRAINING_SKINS = tuple(name for name in SKINS if name != HELD_OUT)


def font_file(name: str) -> str:
    package, file = FONTS[name]
    return str(files(package) / "files" / file)


def checked_skin(skin: str) -> str:
    if skin not in (*SKINS, BY_SEED):
        raise ValueError(
            f"There is no skin {skin!r}. The skins are {', '.join(SKINS)}; {BY_SEED} picks by seed."
        )
    return skin


def skin_for(skin: str, seed: int | None) -> str:
    """Returns an episode's skin, given the `skin` that was asked for and the seed."""
    seed = seed or 0
    offered = TRAINING_SKINS if seed >= TRAINING_SEEDS.start else SKINS
    if skin == BY_SEED:
        return offered[seed % len(offered)]
    if skin == HELD_OUT and skin not in offered:
        raise ValueError(
            f"The {HELD_OUT} skin is kept out of training, and {seed} is a training seed."
            f" Use a seed below {TRAINING_SEEDS.start}, or one of {', '.join(offered)}."
        )
    return skin
