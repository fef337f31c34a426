"""Running the screener, and choosing thresholds that no company lies close to."""

from decimal import Decimal

from ....engines.market.figures import rounded
from ....engines.market.lines import LINES
from ...solving import Operator, Row
from ..wording import label


def cut_between(low: Decimal | None, high: Decimal | None) -> Decimal | None:
    """A round figure clearly between two others, if there is room for one."""
    if low is None or high is None:
        return None
    cuts = (rounded((low + high) / 2, places) for places in (0, 1))
    return next((cut for cut in cuts if low + Decimal("0.04") < cut < high - Decimal("0.04")), None)


async def screen(ui: Operator, year: int, line: str, bar: Decimal) -> list[Row]:
    """Returns the companies whose line was above a bar in a fiscal year."""
    await ui.click("nav.screener", say=f"Screen fiscal {year} for {label(line)} above {bar}.")
    await ui.choose("screen.year", f"FY{year}")
    await ui.choose("screen.metric1", LINES[line].label)
    await ui.choose("screen.test1", "Above")
    await ui.fill("screen.value1", bar)
    await ui.click("screen.apply")
    return await passing(ui)


async def passing(ui: Operator) -> list[Row]:
    rows = await ui.read_table("screen")
    ui.note(f"It lists {', '.join(row.name for row in rows)}.")
    return rows
