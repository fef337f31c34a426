"""Running the screener, and choosing thresholds that no company lies close to."""

from decimal import Decimal

from ...engines.market.figures import rounded
from ...engines.market.lines import LINES
from ..operator import Operator, Row


def cut_between(low: Decimal | None, high: Decimal | None) -> Decimal | None:
    """A round figure clearly between two others, if there is room for one."""
    if low is None or high is None:
        return None
    cuts = (rounded((low + high) / 2, places) for places in (0, 1))
    return next((cut for cut in cuts if low + Decimal("0.04") < cut < high - Decimal("0.04")), None)


async def screen(ui: Operator, year: int, *criteria: tuple[str, str, Decimal]) -> list[Row]:
    """Each criterion is a line, `Above` or `Below`, and a value."""
    await ui.click("nav.screener")
    await ui.choose("screen.year", f"FY{year}")
    for number, (metric, test, value) in enumerate(criteria, 1):
        await ui.choose(f"screen.metric{number}", LINES[metric].label)
        await ui.choose(f"screen.test{number}", test)
        await ui.fill(f"screen.value{number}", value)
    await ui.click("screen.apply")
    return await ui.read_table("screen")
