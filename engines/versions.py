"""The engine's versions, part by part, so that a change to one spares recordings of the others."""

from collections.abc import Iterable

PART_VERSIONS = {
    "household": 2,
    "payables": 2,
    "market": 2,
    "days": 3,
    "brokerage": 3,
    "filings": 4,
}
"""The engine version in which each part's results last changed. A part is a folder of this package,
and the modules beside them count as the household. `days` is what befalls a household as days pass.
A change sets its part to the next version."""
ENGINE_VERSION = max(PART_VERSIONS.values())


def changed_since(version: int, used: Iterable[str]) -> list[str]:
    """Returns the parts that have changed since an engine version, of those that `used` rests on.

    Names in `used` that are no part are passed over.
    """
    parts = {"household", *used}
    parts |= {"market"} if parts & {"brokerage", "filings"} else set()
    return [part for part, since in PART_VERSIONS.items() if part in parts and since > version]
