"""Draws a household from a seed, and gives it a past by running the simulator."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache

from .apps.registry import add_app
from .dates import ONE_DAY, Month
from .household.clock import MORNING
from .household.goals import open_account, open_goal
from .household.interest import card_minimum, instalment, monthly_interest
from .household.records import (
    BANK_FEES,
    INCOME,
    Bill,
    Category,
    Debt,
    Habit,
    Household,
    Income,
    PaySchedule,
    Risks,
    built_in_categories,
    new_id,
)
from .household.simulation import catalog
from .household.simulation.days import MONTHS_APART
from .household.simulation.draws import PAYDAYS_A_YEAR
from .household.simulation.past import live_through_past
from .ledger import Ledger
from .market.calendar import on_or_after
from .market.generator.universe import WORLDS_IN_A_UNIVERSE
from .money import ZERO, Money, dollars, total
from .payables.office import staff_office
from .rng import Rng
from .world import World


@dataclass(frozen=True)
class Profile:
    """What a task needs of its household. The seed decides whatever is None."""

    day: int | None = None
    """Today's day of the month; otherwise from 14 to 22."""
    schedule: PaySchedule | None = None
    variable_income: bool | None = None
    surplus: int | None = None
    """By how many percent income exceeds the monthly plan; otherwise from 2 to 6."""
    manual_bills: bool = True
    """Whether some bills are paid by hand."""
    months: int = 12
    """The months of history. Simulating them is most of the cost of a reset."""
    invests: bool = False
    """Whether it has a portfolio. Today is then a trading day."""
    invoices: bool = False
    """Whether it has invoices, and payments that await approval."""
    apps: Sequence[str] = ()
    """The apps that it has beside the three in every world: the office, and installed ones."""

    def __post_init__(self) -> None:
        if isinstance(self.apps, str):
            raise TypeError(f"apps is a list of names, such as [{self.apps!r}].")
        object.__setattr__(self, "apps", tuple(self.apps))  # A profile is a cache's key.


def generate(seed: int, profile: Profile | None = None) -> World:
    return _generate(seed, profile or Profile()).copy()


def start_date(seed: int, profile: Profile) -> date:
    rng = Rng(seed, "calendar")
    month, day = Month("2026-02").plus(rng.integer(0, 9)), rng.integer(14, 22)
    today = month.day(profile.day or day)
    return on_or_after(today) if profile.invests else today


@lru_cache(maxsize=32)
def _generate(seed: int, profile: Profile) -> World:
    today = start_date(seed, profile)
    founding = _Founding(seed, profile, Month.of(today).plus(-profile.months))
    founding.add_bills()
    founding.add_habits()
    founding.add_reserves()
    founding.add_debts()
    founding.add_goals()
    founding.add_income()
    live_through_past(founding.world, today, founding.savings)
    founding.world.brokerage.universe = seed // WORLDS_IN_A_UNIVERSE
    for app in dict.fromkeys(["brokerage"] * profile.invests + [*profile.apps]):
        add_app(founding.world, app)
    if profile.invoices:
        staff_office(founding.world)
    return founding.world


class _Founding:
    """The builder of a household as it stood on the first day of its history."""

    def __init__(self, seed: int, profile: Profile, since: Month) -> None:
        self.seed, self.profile, self.since = seed, profile, since
        rng = Rng(seed, "identity")
        name = f"{rng.choice(catalog.FIRST_NAMES)} {rng.choice(catalog.LAST_NAMES)}"
        self.household = Household(name, "checking", since, built_in_categories())
        self.household.risks = Risks(medical=15, repair=20)
        self.ledger = Ledger()
        self.world = world = World(
            seed, datetime.combine(since.first, MORNING), self.ledger, self.household
        )
        bank = rng.choice(catalog.BANKS)
        open_account(world, "checking", "Everyday Checking", "checking", bank)
        self.savings = open_account(world, "savings", "Everyday Savings", "savings", bank)
        self._open(self.savings, rng.cents(1500, 5200))
        self.card = open_account(world, "card", rng.choice(catalog.EVERYDAY_CARDS), "card", bank)

    def add_bills(self) -> None:
        rng = Rng(self.seed, "bills")
        for kind in catalog.BILLS:
            if not rng.chance(kind.chance):
                continue
            is_rent, small = kind.category == "Rent", kind.high < 100
            amount = rng.dollars(kind.low, kind.high, step=25 if is_rent else 1)
            amount += 0 if is_rent else rng.choice((0, 49, 50, 95, 99))
            months = MONTHS_APART[kind.frequency]
            day = 3 if is_rent else rng.integer(4, 28)
            by_hand = self.profile.manual_bills and kind.category in ("Water", "Phone", "Gym")
            category = self._category(kind.category, catalog.FIXED, amount.times(1, over=months))
            payee = self.household.payee_named(rng.choice(kind.payees), category).id
            self.household.bills[payee] = Bill(
                payee,
                payee,
                category,
                self.card if small and not by_hand else "checking",
                amount,
                due=self.since.plus(rng.integer(months // 2, months - 1)).day(day),
                day=day,
                frequency=kind.frequency,
                autopay=not by_hand,
                varies=kind.varies,
            )

    def add_habits(self) -> None:
        rng = Rng(self.seed, "habits")
        for kind in catalog.HABITS:
            times, amount = rng.integer(*kind.times), rng.cents(*kind.price)
            category = self._category(kind.category, kind.group, (amount * times).up_to(10))
            payees = tuple(self.household.payee_named(name, category).id for name in kind.payees)
            account = self.card if kind.on_card else "checking"
            habit = Habit(category, category, account, payees, times, amount)
            self.household.habits[category] = habit

    def add_reserves(self) -> None:
        self._category("Medical", catalog.RESERVES, dollars(100))
        self._category("Repairs", catalog.RESERVES, dollars(90))
        self.household.categories[BANK_FEES] = Category(BANK_FEES, "Bank Fees", catalog.RESERVES)
        self._category("Cash Buffer", catalog.RESERVES, ZERO)

    def add_debts(self) -> None:
        rng = Rng(self.seed, "debts")
        rates: list[Decimal] = []

        def rate(low: int, high: int) -> Decimal:
            """Draws a rate well apart from the others, so "the highest" never rests on rounding."""
            steps = [Decimal(quarter * 25 - 1) / 100 for quarter in range(low * 4, high * 4 + 1)]
            rates.append(rng.choice([r for r in steps if all(abs(r - o) >= 1 for o in rates)]))
            return rates[-1]

        costly = rng.sample(catalog.DEBT_KINDS[:3], rng.integer(2, 3))
        for kind in rng.shuffled(costly + rng.sample(catalog.DEBT_KINDS[3:], rng.integer(1, 2))):
            name, balance, apr = rng.choice(kind.names), rng.cents(*kind.balance), rate(*kind.apr)
            level = instalment(balance, apr, kind.months) if kind.months else None
            minimum = level or card_minimum(balance, monthly_interest(balance, apr))
            id = self._category(name, catalog.DEBTS, level or minimum.times("1.05").up_to(5))
            open_account(self.world, id, name, "loan" if level else "card", kind.bank, envelope=id)
            self._open(id, -balance)
            limit = None if level else balance.times(rng.integer(115, 220), over=100).up_to(500)
            due_day = rng.integer(8, 27)
            debt = Debt(id, apr, due_day, "minimum", level, limit, balance, minimum)
            self.household.debts[id] = debt
        # The everyday card is paid in full, and so costs nothing. Its rate is never the highest.
        apr = max(rates) - Decimal(rng.integer(5, 16)) / 4
        limit = rng.dollars(7000, 12000, step=500)
        self.household.debts[self.card] = Debt(self.card, apr, 25, "statement", limit=limit)

    def add_goals(self) -> None:
        rng = Rng(self.seed, "goals")
        kinds = [(catalog.EMERGENCY_FUND, 9000, 15000), *rng.sample(catalog.GOAL_KINDS, 3)]
        for name, low, high in rng.shuffled(kinds):
            target = rng.dollars(low, high, step=100)
            id = open_goal(self.world, name, target, self.since.plus(rng.integer(26, 54))).id
            self._open(id, target.times(rng.integer(2, 14), over=100))
            plan = min(target.times(1, over=90), dollars(150)).up_to(5)
            self.household.categories[id] = replace(self.household.categories[id], plan=plan)

    def add_income(self) -> None:
        rng, profile = Rng(self.seed, "income"), self.profile
        plan = total(category.plan for category in self.household.categories.values())
        surplus, variable = rng.integer(2, 6), rng.chance(35)
        schedules: list[PaySchedule] = ["biweekly", "biweekly", "semimonthly", "weekly", "monthly"]
        schedule = rng.choice(schedules)
        monthly = plan.times(100 + (profile.surplus or surplus), over=100)
        if variable if profile.variable_income is None else profile.variable_income:
            side = monthly.times(rng.integer(35, 50), over=100)
            self._income(rng, rng.choice(catalog.CLIENTS), "semimonthly", side, swing=40)
            monthly -= side
        self._income(rng, rng.choice(catalog.EMPLOYERS), profile.schedule or schedule, monthly)
        # They live on last month's income, so the whole plan can be assigned on the first.
        self._open("checking", rng.around(plan.times("1.4"), 5))

    def _income(
        self, rng: Rng, payer: str, schedule: PaySchedule, monthly: Money, swing: int = 0
    ) -> None:
        payee = self.household.payee_named(payer, INCOME).id
        amount = monthly.times(12, over=PAYDAYS_A_YEAR[schedule])
        friday = self.since.day(rng.integer(8, 21))
        friday += ONE_DAY * ((4 - friday.weekday()) % 7)
        self.household.incomes[payee] = Income(payee, payee, schedule, amount, friday, swing)

    def _category(self, name: str, group: str, plan: Money) -> str:
        """Add a category, or add to the plan of the one that has this name."""
        id, categories = new_id(name, ()), self.household.categories
        plan = (plan + categories[id].plan if id in categories else plan).up_to(1)
        categories[id] = Category(id, name, group, plan, flexible=group == catalog.FLEXIBLE)
        return id

    def _open(self, account: str, balance: Money) -> None:
        payee = self.household.payee_named("Starting Balance").id
        self.ledger.post(
            self.since.first, account, balance, payee=payee, category=INCOME, kind="opening"
        )
