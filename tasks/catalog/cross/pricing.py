"""Standing orders whose stocks or prices come out of the filings."""

from decimal import Decimal

from ....engines import GetPortfolio, ListFilings
from ....engines.brokerage.funds import buying_power
from ....engines.brokerage.investor import as_of
from ....engines.dates import written
from ....engines.filings.generator.insiders import dealing_fact, dealings
from ....engines.filings.library import Library
from ....engines.filings.reading import filing_fact
from ....engines.filings.text.lexicon import SUITORS
from ... import Money, Rng, Task, World, dollars, require, template
from ...composing import Goal, compose, each, known
from ...parts import brokerage
from ...parts.brokerage.history import days_ago, hold_among, unsplit
from ...parts.brokerage.setups import held_stock, shares_for, untouched, untouched_stock
from ...parts.filings import notes, viewer
from ...parts.filings.news import announce
from ...parts.filings.subject import subject_of
from ...parts.filings.valuation import NET_DEBT, draw_dcf, work_dcf
from ...solving import Operator, money, plus, see, work_out

RED_FLAGS = ("4.01", "4.02")


@template(
    "hard", "search anomaly calculate form", app="cross", opens="brokerage", max_steps=80, version=3
)
def stops_under_red_flags(world: World, rng: Rng) -> Task:
    """Put stops under the holdings that changed auditor or withdrew statements, past a namesake."""
    since, below = world.month.plus(-rng.integer(6, 34)).first, rng.integer(6, 14)
    feeds = [ListFilings(item=item, start=since) for item in RED_FLAGS]
    filed = [f for f in Library(world).filings() if f.filed >= since and f.topic in RED_FLAGS]
    flagged = sorted({filing.symbol for filing in filed if filing.symbol})
    words = {filing.company.split()[0] for filing in filed if not filing.symbol}
    twins = [one.symbol for one in world.market.listings if one.name.split()[0] in words]
    innocent = [symbol for symbol in twins if symbol not in flagged]
    require(len(flagged) > 1 and innocent)
    hold_among(world, rng, [*rng.sample(flagged, rng.integer(1, 2)), rng.choice(innocent)])
    exposed = [one for one in world.ask(GetPortfolio()).positions if one.symbol in flagged]
    require(1 < len(exposed) < 5)

    async def look_up(ui: Operator) -> list[str]:
        await ui.open("filings", say="The feed can be filtered by date and by 8-K item.")
        await ui.fill("filter.start", f"{since}\n")
        names: set[str] = set()
        for item in RED_FLAGS:
            await viewer.choose_item(ui, item)
            names |= (filers := {row["company"] for row in await ui.read_table("filings")})
            ui.note(f"It was filed by {', '.join(sorted(filers)) or 'nobody'}.")
        await ui.open("brokerage", "positions", say="Only a full name is a match.")
        matches = [row.name for row in await ui.read_table("positions") if row["name"] in names]
        ui.note(f"Of those I hold {', '.join(matches)}.")
        return matches

    def protect(symbol: str) -> Goal:
        last, shares = (brokerage.positions.figure(symbol, one) for one in ("last", "quantity"))
        return brokerage.sell(symbol, shares, stop=(last - last * below / 100).down_to("0.01"))

    symbols, when = [one.symbol for one in exposed], written(since)
    facts = (filing_fact(filing.id) for filing in filed if filing.symbol in symbols)
    briefs = [
        f"Find which of my holdings have filed an 8-K, on or after {when}, about a change of"
        " accountant or non-reliance on earlier statements. For each, place a good-till-canceled"
        f" stop order to sell the whole position at {below}% below its last price, rounded down to"
        " the cent.",
        "Accounting trouble scares me. If a company I own has told the SEC, from"
        f" {when} on, that it changed its auditor or that its past statements can't be relied on, I"
        f" want all my shares in it covered by a plain sell stop, {below}% under the last price"
        " (round down to the cent), that stays until I cancel it. Leave the rest be.",
        f"Screen my positions for 8-K Items 4.01 and 4.02 filed since {when}, that day included."
        f" A GTC sell stop for each stock that has any: full position, stop at {100 - below}% of"
        " last, rounded down to the cent.",
    ]
    stops = each(known(symbols, look_up, *feeds, *facts), protect).today()
    return compose(world, stops, briefs=briefs)


@template("hard", "read calculate form", app="cross", opens="filings", version=3)
def bid_below_dcf_value(world: World, rng: Rng) -> Task:
    """Value a share with a footnote's leases as debt, and bid at a margin of safety."""
    company = rng.choice([one for one in untouched(world) if not one.is_bank])
    symbol, last = company.symbol, world.market.last(company.symbol)
    require(12 < last < 250)
    subject = subject_of(world, symbol)
    year = subject.last_year
    plain, terms = draw_dcf(subject, year, rng)
    leases = subject.registrant.leases(year).scaleb(-6)
    query = plain.model_copy(update={"net_debt": plain.net_debt + leases})

    def bid(value: Decimal, margin: int) -> int:
        return int(value * (100 - margin) / 100)

    value, without = world.ask(query).per_share, world.ask(plain).per_share
    margins = [
        margin
        for margin in range(10, 41)
        # The filing's figures have one decimal, which must not decide the dollar. The leases must.
        if bid(value * Decimal("0.996"), margin) == bid(value * Decimal("1.004"), margin)
        and last / 3 < bid(value, margin) < min(last - 1, bid(without, margin))
    ]
    require(margins)
    margin, shares = rng.choice(margins), shares_for(world, symbol, rng.integer(3000, 9000))

    async def look_up(ui: Operator) -> Money:
        await viewer.open_report(ui, symbol, year)
        (_, issued), flow = await viewer.read_per_share(ui), await viewer.read_cash_flow(ui)
        debts = await viewer.read_net_debt(ui), await notes.read_leases(ui)
        owed = work_out(ui, "Net debt with leases", plus(debts), Decimal)
        worth = await work_dcf(ui, plain, flow, owed, issued)
        return work_out(ui, "The limit", f"{worth} * (1 - {margin}%)", Money, down=1)

    name, lines = subject.named(rng), ("free_cash_flow", "shares", *NET_DEBT)
    sources = *(subject.figure(year, line) for line in lines), subject.disclosure(year, "leases")
    limit = known(dollars(bid(value, margin)), look_up, *sources, query)
    briefs = [
        f"Value a share of {name} by discounted cash flow. {terms[0]} Add to that net debt the"
        " operating lease commitments in the annual report's notes. Then place a"
        f" good-till-canceled limit order to buy {shares} shares at {margin}% below that value,"
        " rounded down to a whole dollar.",
        f"I'd take {shares} shares of {name}, but only with a {margin}% margin of safety, so leave"
        " a buy limit that far under its DCF value until I cancel it, and round the limit down to"
        f" the dollar. Here's how I value it. {terms[1]} I also treat the operating lease"
        " commitments in that year's 10-K as more debt.",
        f"GTC limit buy: {shares} shares of {name}. Limit: {100 - margin}% of the DCF value per"
        f" share, rounded down to whole dollars. {terms[2]} One adjustment: net debt is raised by"
        " the operating lease commitments that the same 10-K discloses.",
    ]
    return compose(world, brokerage.buy(symbol, shares, limit=limit), briefs=briefs)


@template(
    "hard", "search judge calculate form", app="cross", opens="filings", max_steps=50, version=2
)
def follow_the_insider(world: World, rng: Rng) -> Task:
    """Bid at the price of an insider's last purchase, past sales, awards and misstated forms."""
    subject = subject_of(world, untouched_stock(world, rng))
    symbol, registrant, year = subject.symbol, subject.registrant, world.today.year
    made = [one for fiscal in range(year - 2, year + 2) for one in dealings(registrant, fiscal)]
    purchases = [one for one in made if one.code == "P" and one.day <= world.today]
    require(purchases)
    purchase, forms = purchases[-1], [f for f in subject.filings if f.form in ("4", "4/A")][:6]
    sources = [s for f in forms for s in subject.sources(f, dealing_fact(registrant, purchase))]
    require(sources and unsplit(world, symbol, purchase.day))
    price, part = as_of(world, purchase.day).market.last(symbol), rng.choice((1, 2))
    shares = purchase.shares * part // 100
    require(shares > 9 and Money(100).times(price * shares) < buying_power(world))

    async def look_up(ui: Operator) -> list[tuple[int, Money]]:
        await viewer.open_company(ui, symbol)
        await ui.choose("filter.form", "4", say="Insiders report their dealings on Form 4.")
        for row in await ui.read_table("filings"):
            await ui.click(row.control("open"), say="I go from the newest, as corrections count.")
            if see(ui, dealt := await ui.find_row("doc.dealing"), "code") == "P":
                paid, bought = money(see(ui, dealt, "price")), see(ui, dealt, "shares")
                return [(work_out(ui, "Shares to bid for", f"{bought} * {part}%", int), paid)]
            await ui.press("alt", "left", say="That is no purchase.")
        raise LookupError(f"No insider has bought {symbol}.")

    name, bids = subject.named(rng), known([(shares, dollars(price))], look_up, sources[0])
    order = each(bids, lambda bid: brokerage.buy(symbol, bid[0], limit=bid[1]))
    briefs = [
        f"Find the most recent open-market purchase by an insider of {name}. Place a"
        f" good-till-canceled limit order to buy {part}% as many shares as they really bought,"
        " rounded down, at the price that they paid.",
        f"I like to buy where the insiders buy. Go through the Form 4 filings of {name} for the"
        " last time one of them bought on the open market (awards aren't purchases, and a"
        f" correction beats the original). Bid their price for me, for {part}% of the shares"
        " that they bought, rounded down, and keep the order up until I cancel.",
        f"GTC limit buy in {name}, copying its latest insider transaction with code P, as amended"
        f" if it was. Limit: that transaction's price. Quantity: {part}% of its shares, rounded"
        " down.",
    ]
    return compose(world, order, briefs=briefs)


@template(
    "hard", "search judge calculate form", app="cross", opens="filings", max_steps=25, version=2
)
def offer_at_takeover_price(world: World, rng: Rng) -> Task:
    """Offer a whole position just under the takeover price that the company has agreed."""
    subject, (buyer, rival) = subject_of(world, held_stock(world, rng)), rng.sample(SUITORS, 2)
    symbol, lately = subject.symbol, days_ago(world, 60)
    require(unsplit(world, symbol, lately))
    require(not any(f.topic == "denial:takeover" and f.filed > lately for f in subject.filings))
    last, under = Money(100).times(world.market.last(symbol)), Money(rng.integer(2, 9) * 5)
    agreed = last.times(rng.integer(1060, 1140), over=1000) + under
    opening, lapsed, rumored = (agreed.times(share) for share in ("0.96", "1.03", "1.08"))
    source = announce(subject, rng,
        first=("confirms two proposals", f"{buyer} has proposed to buy the company for {opening} a"
               f" share, and {rival} for {lapsed}. The board has accepted neither."),
        last=("agrees to be acquired", f"{rival} has withdrawn its proposal of {lapsed} a share."
              f" The board has signed an agreement with {buyer}, which will pay {agreed} a share in"
              " cash."),
        rumor=("could yet fetch more", f"{rival} may come back with {rumored} a share, traders"
               " said. It has made no such offer."))  # fmt: skip

    async def look_up(ui: Operator) -> Money:
        return dollars(viewer.after("will pay", await viewer.last_word(ui, symbol)))

    name, shares = subject.named(rng), brokerage.positions.figure(symbol, "quantity")
    limit = known(agreed, look_up, source) - under
    briefs = [
        f"{name} is being taken over. Find in the news the price per share that the company has"
        " agreed to, and place a good-till-canceled limit order to sell all of my shares at"
        f" {under} below it.",
        f"I'd rather not wait for the {name} buyout to close. Put my whole holding up for sale,"
        f" until I cancel, with a limit {under} short of the deal price. I mean the signed deal, in"
        " the filings viewer's news, and not proposals or talk.",
        f"GTC limit sell, entire {name} position. Limit: the per-share price of the acquisition"
        f" agreement that the company announced, minus {under}.",
    ]
    return compose(world, brokerage.sell(symbol, shares, limit=limit), briefs=briefs)
