"""Items 7 and 7A: the parts of the annual discussion that a quarter's lacks, and market risk."""

from decimal import Decimal

from ....market.figures import rounded, total_debt
from ...text.documents import Blocks, Paragraph, paragraph
from ...text.grammar import Said, Voice, millions, percent
from ..books import FIRST, Books
from ..discussion import discuss
from .report import Report


def results(report: Report) -> Blocks:
    books, say, year = report.books, report.say, report.year
    return [
        *_overview(books, say, year),
        *discuss(books, report.period),
        *_segment_results(books, say, year),
    ]


def _overview(books: Books, say: Voice, year: int) -> list[Paragraph]:
    period, earlier = f"FY{year}", f"FY{year - 2}"
    pace = None
    if earlier in books.periods:
        now, then = (books.figures(one)["revenue"] for one in (period, earlier))
        rate = rounded(((now / then).sqrt() - 1) * 100, 1)
        pace = say(
            "Over two years the business has {grown} by {rate} a year.",
            grown="grown" if rate >= 0 else "shrunk",
            rate=percent(abs(rate)),
        )
    return [
        paragraph(
            say("This discussion [should be read with|accompanies] the statements in Item 8."),
            say(
                "It contains statements about the future, which rest on [assumptions|expectations]"
                " that may prove wrong for the reasons given under Item 1A."
            ),
            say("We do not undertake to update them."),
            pace,
            heading="Overview",
        )
    ]


def _segment_results(books: Books, say: Voice, year: int) -> list[Paragraph]:
    registrant, periods = books.registrant, books.reported(f"FY{year}", f"FY{year - 1}")
    if len(periods) < 2:
        return []
    now, then = (books.segments(int(period[2:]), "revenue") for period in periods)

    def sales(period: str, segment: str) -> Said:
        wrong = books.fact(period, "revenue").endswith(FIRST)
        value = (now if period == periods[0] else then)[segment]
        return millions(value, registrant.fact(period, "revenue", segment) + FIRST * wrong)

    def tell(segment: str) -> Paragraph:
        grew, trade = now[segment] > then[segment], registrant.trade
        own = say.varied(segment, year, segment=segment)
        cause = registrant.rng("cause", segment, year).choice(
            trade.tailwinds if grew else trade.headwinds
        )
        share = percent(now[segment] / books.figures(periods[0])["revenue"] * 100)
        return paragraph(
            own(
                "{segment} [had sales of|brought in] {now}, {way} from {then}.",
                now=sales(periods[0], segment),
                then=sales(periods[1], segment),
                way="up" if grew else "down",
            ),
            own("The change [reflects|owes most to|followed from] {cause}.", cause=cause),
            own("Before eliminations, that is {share} of the company's total.", share=share),
            heading=f"{segment} results",
        )

    return [tell(segment) for segment in registrant.segments]


def trends(report: Report) -> Blocks:
    rng, trade = report.registrant.rng("trends", report.year), report.registrant.trade
    outlook = paragraph(
        report.anew(
            "In the year ahead we expect [some help|to benefit] from {tailwind}, and are"
            " [watching|planning for] {headwind}.",
            tailwind=rng.choice(trade.tailwinds),
            headwind=rng.choice(trade.headwinds),
        ),
        report.anew(
            "The cost of {inputs} [is hard to forecast|may stay volatile|seems to be settling]."
        ),
        report.say("We give our forecast with each quarter's results, and not in this report."),
        heading="Known trends",
    )
    return [outlook, *report.prose("discussion/drivers")]


def resources(report: Report) -> Blocks:
    figures = report.figures
    if report.is_bank:
        lent = percent(figures["loans"] / figures["deposits"] * 100)
        capital = percent(figures["equity"] / figures["total_assets"] * 100)
        return report.prose("discussion/resources", lent=lent, capital=capital)
    stock, payable = (
        round(figures[line] / figures["cost_of_revenue"] * 365)
        for line in ("inventory", "payables")
    )
    return report.prose("discussion/resources", stock_days=stock, payable_days=payable)


def market_risk(report: Report) -> Blocks:
    figures, nil = report.figures, Decimal(0)
    return report.prose(
        "items/market-risk",
        cash_point=millions(figures["cash"] / 100),
        debt_point=millions(total_debt(figures) / 100),
        cost_point=millions(figures.get("cost_of_revenue", nil) / 100),
        deposit_point=millions(figures.get("deposits", nil) / 1000),
    )
