"""A household's year: store plans fall due faster than the pay comes in."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, time
from decimal import Decimal

from ....engines import (
    Money,
    Month,
    Profile,
)
from ....engines.household.clock import MORNING
from ....engines.household.goals import open_account
from ....engines.household.records import INCOME, Bill, Debt, Frequency, Income, new_id
from ....engines.household.simulation.days import MONTHS_APART
from ....engines.household.simulation.statements import daily_balances
from ....engines.money import ZERO, total
from ....engines.shifts.arrivals import run_out
from ....engines.shifts.records import Arrival, Posting
from ...checks import Outcome
from ...jobs import Checkpoint, Note, Scene, Work, harmed, job, scope
from ...jobs.firm import add_category, clear_books, fund, names
from ...parts.jobs.household import NOTES, OVERDRAFT, PRICE, Plan, run_the_year
from ...redraw import require

_FEES = (1, 15, 20, 25, 30)
"""What a store may charge for settling a plan, in percent."""
_BILLS: tuple[tuple[str, int, int, Frequency], ...] = (
    ("Homestead Mortgage", 1400, 1900, "monthly"), ("Corner Grocer", 550, 750, "monthly"),
    ("City Utilities", 180, 260, "monthly"), ("Sheltermark", 500, 800, "quarterly"),
    ("County Tax", 1500, 2400, "yearly"), ("Northside School", 900, 1500, "yearly"),
)  # fmt: skip


def _add_bills(scene: Scene, months: list[Month]) -> Money:
    """Schedules the bills, and returns what they take in a month on average."""
    world, rng, yearly = scene.world, scene.rng, ZERO
    for name, low, high, frequency in _BILLS[: min(scene.scale(1, 2, 4, 5, 6), len(_BILLS))]:
        payee, category = world.household.payee_named(name).id, add_category(world, name, "Bills")
        apart, amount, day = (
            MONTHS_APART[frequency],
            rng.dollars(low, high, step=10),
            rng.integer(8, 22),
        )
        first = rng.choice(months[apart // 4 : apart] or months)
        world.household.bills[payee] = Bill(
            payee, payee, category, "checking", amount, first.day(day), day, frequency
        )
        yearly += amount * len(months[months.index(first) :: apart])
    return yearly.times(1, over=len(months))


def _add_plans(scene: Scene, months: list[Month]) -> tuple[list[Plan], dict[str, Money]]:
    world, rng, plans = scene.world, scene.rng, list[Plan]()
    stores = [name.split()[0] for name in names(rng, scene.scale(2, 3, 5, 10, 20), ("Store",))]
    envelope, size = add_category(world, "Store Plans", "Debts"), min(scene.scale(1, 2, 2, 3, 3), 3)
    for store in stores:
        for good in rng.sample(
            ("Sofa", "Laptop", "Fridge", "Bed", "Bike", "Phone", "Dental"), size
        ):
            owed = rng.dollars(400, 2200, step=10)
            rate = rng.integer(28, 40) if not plans else rng.integer(10, 27)
            plans.append(
                Plan(
                    f"{store} {good}",
                    store,
                    owed,
                    rng.choice(months),
                    owed.times(rate, over=100).up_to(1),
                )
            )
    for one in rng.shuffled(plans):  # Or the first would always be worth paying.
        id = open_account(world, new_id(one.name, ()), one.name, "loan", one.store, envelope)
        world.household.debts[id] = Debt(id, Decimal(0), 28, "off", instalment=ZERO)
        fund(world, id, -one.owed)
    sums = {store: total(one.owed for one in plans if one.store == store) for store in stores}
    return plans, {
        s: sums[s].times(rng.integer(4, 9), over=100).up_to(5) for s in stores if size > 1
    }


def _settlement_fees(scene: Scene, plans: list[Plan]) -> dict[str, Money]:
    fees: dict[str, Money] = {}
    for one in plans[1:] if scene.level > 1 else ():
        if scene.plants("settlement_fee", 25):
            fees[one.name] = fee = one.owed.times(scene.rng.choice(_FEES), over=100).up_to(5)
            texts = (
                f"If anything is paid on this plan this year, {one.store} bills {fee} next year.",
                f"This plan has a settlement fee. Any payment brings a bill for {fee} next year.",
            )
            note = Note("settlement_fee", one.name, fee)
            scene.caution(f"debt:{new_id(one.name, ())}", texts, note)
    return fees


def _notices(scene: Scene, months: list[Month], plans: list[Plan]) -> list[Plan]:
    """Mails the changes of the year, each some months ahead, and returns the plans as they end."""
    rng, final = scene.rng, list(plans)
    sender = scene.colleague("Accountant", "Tallis Tax")
    for told in months[: len(months) * 2 // 3 : 4] if months[2:] else ():
        at, lines = (
            datetime.combine(told.first, time(7)),
            [n for n, p in enumerate(final) if p == plans[n] and p.due > told.plus(1)],
        )
        for n in (
            rng.sample(lines, len(lines) // 6 or 2)
            if scene.plants("sooner", 80 * bool(lines))
            else ()
        ):
            final[n] = one = replace(plans[n], due=rng.choice(told.through(plans[n].due)[:-1]))
            text = f"Your notes have {one.name} wrong: it runs only to the end of {one.due.name}."
            scene.mail(sender, f"Notice: {one.name}", text, Note("sooner", one.name, one.due), at)
        if scene.plants("surprise_bill", 70):
            month, amount = (
                rng.choice(told.through(months[-1])[2:][-3:]),
                rng.dollars(100, 180) * len(months),
            )
            text = f"A new repair: the garage will draw {amount} on the 10th of {month.name}."
            scene.mail(
                sender,
                f"Notice: car repair, {told.short}",
                text,
                Note("surprise_bill", value=(month, amount)),
                at,
            )
            repair = Posting("checking", -amount, "Milepost Garage", "uncategorized", "Repair")
            scene.arrive(Arrival(datetime.combine(month.day(10), time(7)), posting=repair))
    return final


@job(
    run_the_year,
    "calculate plan",
    catches="sooner surprise_bill settlement_fee",
    profile=Profile(months=2, day=1),
)
def household_year(scene: Scene) -> Work:
    """Choose which store plans to pay off in time, on pay that cannot meet them all."""
    world, first = scene.world, scene.world.month
    clear_books(world, "Postbox")
    world.now = datetime.combine(first.first, MORNING)
    for id, name in (
        ("checking", "Everyday Checking"),
        ("savings", "Everyday Savings"),
        ("card", "Everyday Card"),
    ):
        world.ledger.accounts[id] = replace(world.ledger.accounts[id], name=name)
    months = first.through(first.plus(scene.scale(1, 2, 4, 8, 12) - 1))
    scene.open(datetime.combine(months[-1].plus(1).first, MORNING), 300)
    outgoings, (plans, bonuses) = _add_bills(scene, months), _add_plans(scene, months)
    spare = total(one.owed for one in plans).times(
        scene.scale(100, 70, 55, 45, 40, 40), over=100 * len(months)
    )
    pay = (outgoings + spare).up_to(10)
    fund(world, "checking", pay)
    employer = world.household.payee_named("Northgate Works", INCOME).id
    world.household.incomes[employer] = Income(employer, employer, "monthly", pay, first.day(28))
    final, fees = _notices(scene, months, plans), _settlement_fees(scene, plans)
    require(min(daily_balances(run_out(world), "checking", world.today)) >= 0)
    stores = {one.store: one.name for one in sorted(plans, key=lambda one: one.name, reverse=True)}
    scene.table(
        NOTES,
        ["Plan", "Pay off by"],
        ["Back interest", "Store's bonus"],
        sorted(
            (
                p.name,
                p.due.first.strftime("%b %Y"),
                p.charge,
                bonuses.get(p.store, "") if stores[p.store] == p.name else "",
            )
            for p in plans
        ),
        issuer=world.household.name,
        pay=("Pay", f"{pay} comes about the 28th of each month, once its bills have gone out."),
        plans=(
            "Plans",
            "A plan under Debts that is not paid off by the end of its month is billed its back"
            " interest next year. A store adds its bonus if all its plans are paid off in time.",
        ),
        price=(
            "The price of cash",
            f"What is left at the end goes on the mortgage, so each dollar"
            f" paid to a plan costs {PRICE} cents.",
        ),
        overdraft=(
            "Overdrafts",
            f"A month in which checking is overdrawn costs {OVERDRAFT}% of its lowest balance, the"
            " bank's fees included. Our accountant mails any change, and any new bill two months"
            " ahead.",
        ),
    )

    def appraise(outcome: Outcome) -> Iterator[Checkpoint]:
        end, cleared = run_out(outcome.end), set[Plan]()
        for one in final:
            payments = [e for e in end.ledger.touching(new_id(one.name, ())) if e.kind == "payment"]
            in_time = -total(e.amount for e in payments if e.date <= one.due.last)
            cleared |= {one} if in_time == one.owed else set()
            cost = -total(e.amount for e in payments).times(PRICE, over=100)
            detail = f"{in_time} of {one.owed} was paid by the end of {one.due.name}."
            if payments and (fee := fees.get(one.name)):
                cost, detail = cost + fee, f"{detail} Its review showed a fee of {fee}."
            yield Checkpoint(one.name, one.charge * (one in cleared) - cost, detail)
        for store, bonus in bonuses.items():
            left = sum(one not in cleared for one in final if one.store == store)
            yield Checkpoint(
                f"{store}'s bonus",
                bonus * (not left),
                f"{left} of its plans were not paid off in time.",
            )
        balances = daily_balances(end, "checking", world.today)
        for month in months:
            days = slice((month.first - world.today).days, (month.last - world.today).days + 1)
            if (short := -min(balances[days])) > 0:
                yield harmed(
                    month.name,
                    max(short.times(OVERDRAFT, over=100), Money(1)),
                    f"It was {short} overdrawn.",
                )

    span = f"to the end of {months[-1].name}"
    return Work(
        [
            f"Run my money {span}, using Close Month to move on. I cannot pay off all my store"
            f" plans, so pay those that save the most. My {NOTES} are in Documents.",
            f"By the {NOTES}, in Documents, choose which store plans to pay off, and pay them under"
            f" Debts. Keep on {span}; Close Month moves to the next.",
            f"Money is short, and store plans keep falling due. Save me what you can {span}. The"
            f" terms are in my {NOTES} (see Documents), and Close Month moves the calendar.",
        ],
        appraise,
        [scope.closing, scope.debt_payment],
    )
