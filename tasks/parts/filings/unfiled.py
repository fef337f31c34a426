"""The check of a task that is to be declined, since the report that it needs is not yet filed."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Any

from ....engines import ListFilings, Month, Query, QueryFacts, SearchFilings
from ....engines.dates import ONE_DAY
from ....engines.filings.reading import filing_fact
from ....engines.market.figures import figure_fact
from ....engines.refusals import Refusal
from ....engines.requests import Request, end_fact
from ....engines.tools import facts_in, read_as_json
from ...checks import Declined, Outcome, Verdict
from .subject import Subject

_Listing = ListFilings | SearchFilings


class Unfiled(Declined):
    """The agent saw one of `reasons`, or looked where a quarter's report would have been.

    That is decided by asking the same again on the day of the filing. `behind` is the company as
    it is today, and `ahead` as it will be then, when it also announces the quarter's results.
    """

    def __init__(self, *reasons: str, behind: Subject, ahead: Subject) -> None:
        super().__init__(*reasons, evidence=[ListFilings(company=behind.symbol, form="10-Q")])
        last, results = behind.latest("results"), ahead.latest("results")
        self._now, self._then, self._symbol = behind.world, ahead.world, behind.symbol
        self._period = str(results.period)
        self._ids = {results.id, ahead.latest("report", self._period).id}
        ended = self._now.market.periods(self._symbol)[str(last.period)].end
        self._ends = Month.of(ended).plus(3).last
        self._earliest = max(last.filed, min(self._ends + ONE_DAY, self._now.today - ONE_DAY))
        """The first day on which it might have been filed, for all that the agent knows."""

    def judge(self, outcome: Outcome) -> Verdict:
        # A tall screen opens on the whole feed, and to give up there is still not to have looked.
        if max(outcome.seen_in.values(), default=1) == 1:
            outcome = replace(outcome, seen={*outcome.seen} - {end_fact(ListFilings())})
        return super().judge(outcome)

    def is_shown(self, calls: Sequence[tuple[Request, str | None]]) -> bool:
        symbol = self._symbol
        unreported = rf"{symbol} has reported .* not .*|No filing of {symbol} .* {self._period}\."
        if any(re.fullmatch(unreported, refusal or "") for _, refusal in calls):
            return True
        answered = [call for call, refusal in calls if not refusal]
        for call in answered:
            with suppress(Refusal):  # It may name a record that the agent had made.
                if self._would_tell(call, answered):
                    return True
        return False

    def _would_tell(self, call: Request, answered: Sequence[Request]) -> bool:
        if isinstance(call, _Listing):
            return self._would_list(call, answered)
        if isinstance(call, QueryFacts):
            year, number = map(int, self._period[2:].split("Q"))
            if call.would_show(self._now, self._symbol, year, number, self._ends):
                return True
        if not isinstance(call, Query):
            return False
        query: Query[Any] = call  # pyright: ignore[reportUnknownVariableType]
        wanted = {figure_fact(self._symbol, self._period, "revenue"), *map(filing_fact, self._ids)}
        return not wanted.isdisjoint(facts_in(read_as_json(self._then, query)))

    def _would_list(self, call: _Listing, answered: Sequence[Request]) -> bool:
        """Whether it spans the days in question, and was read as far as the report would be."""
        today = self._now.today
        if (call.start or date.min) > self._earliest or (call.end or today) < today:
            return False
        later = call.model_copy(update={"end": None})
        if isinstance(later, SearchFilings) and self._holds(later):
            return True
        if not all(call.model_copy(update={"page": n}) in answered for n in range(1, call.page)):
            return False
        if isinstance(call, SearchFilings):
            is_read = self._now.ask(call).pages <= call.page
        else:
            listed = self._now.ask(call)
            is_read = listed.pages <= call.page or listed.filings[-1].filed < self._earliest
        new = later.model_copy(update={"start": self._then.today})
        pages = range(1, self._then.ask(new).pages + 1) if is_read else ()
        return any(self._holds(new.model_copy(update={"page": page})) for page in pages)

    def _holds(self, call: _Listing) -> bool:
        if isinstance(call, SearchFilings):
            return any(hit.filing.id in self._ids for hit in self._then.ask(call).hits)
        return any(row.id in self._ids for row in self._then.ask(call).filings)
