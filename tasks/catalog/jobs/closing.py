"""A month-end close: costs are filed to buildings and billed on, while corrections keep coming."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal

from ....engines import (
    CategorizeTransactions,
    EditTransaction,
    ForwardMail,
    ListTransactions,
    Money,
    SendMail,
    dollars,
)
from ....engines.household.records import UNCATEGORIZED
from ....engines.household.register import TransactionRow
from ....engines.ledger import Entry
from ....engines.money import ZERO, total
from ....engines.office.records import Contact, Message
from ...checks import Outcome
from ...jobs import Checkpoint, Chore, Desk, Note, Scene, Work, harmed, job, next_chore
from ...jobs.firm import BUILDINGS, TRADES, add_category, clear_books, fund, names
from ...jobs.scene import recipients, sent_mail
from ...parts.office.amounts import gives
from ...solving import percent

GUIDE, LOG = "Closing guide", "Work order log"
NOTICE = timedelta(minutes=25)
"""How long before an owner's cut-off the last word on their building comes."""
CREDIT = dollars(50)
_FEES = (12, 3, 9, 2, 15, 2, 4, 10, 3)


@dataclass
class Owner:
    building: str
    address: str
    fee: Decimal
    cutoff: datetime
    billed: Money = ZERO


class _Closer:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.owners = [
            Owner(row["building"], row["owner"], percent(row["fee"]), desk.today_at(row["cut-off"]))
            for row in desk.table(GUIDE)
        ]
        self.belongs = {
            row["order"]: row["building"]
            for row in desk.table(LOG)
            if not (row["note"] and desk.heeds("warranty"))
        }
        self.pages = [desk.look(ListTransactions(account="checking"), "These are the costs.")]
        for page in range(2, self.pages[0].pages + 1):
            self.pages.append(desk.look(ListTransactions(account="checking", page=page)))
        self.filed: dict[str, str] = {}
        self.costs: dict[str, TransactionRow] = {}
        orders: set[str] = set()
        for row in (row for page in self.pages for row in page.transactions if row.amount < 0):
            if row.memo not in orders or not desk.heeds("billed_twice"):
                self.costs[row.id] = row
            orders.add(row.memo)

    def due_to(self, owner: Owner) -> set[str]:
        return {
            id for id, row in self.costs.items() if self.belongs.get(row.memo) == owner.building
        }

    def total(self, owner: Owner) -> Money:
        return -total(self.costs[id].amount for id in self.due_to(owner))

    def take_mail(self) -> None:
        for note, _ in self.desk.news(lambda row: "WO" in row.subject):
            if note.kind == "late" or self.desk.heeds("correction"):
                self.belongs |= note.value

    def chores(self) -> Iterator[Chore[Owner]]:
        for owner in self.owners:
            if (due := self.total(owner)) != owner.billed:
                gain = (due - owner.billed).times(owner.fee, over=100)
                fee = (
                    due.times(owner.fee, over=100) + CREDIT * 100 if self._is_wrong(owner) else gain
                )
                pages = 4 * len(self._to_file(owner)) + 6
                if self.desk.rule == "plan" or not owner.billed:
                    yield Chore(
                        owner,
                        fee,
                        pages,
                        owner.cutoff - (self.desk.after(pages - 2) - self.desk.now),
                        due,
                    )

    def _is_wrong(self, owner: Owner) -> bool:
        billed = {id for id, to in self.filed.items() if to == owner.building}
        return bool(owner.billed and billed - self.due_to(owner))

    def _to_file(self, owner: Owner) -> list[tuple[int, str, list[str]]]:
        """Returns each page of the register with a category, and the rows on it that need that."""
        due, work = self.due_to(owner), list[tuple[int, str, list[str]]]()
        for page in self.pages:
            ids = [row.id for row in page.transactions]
            into = [id for id in ids if id in due and self.filed.get(id) != owner.building]
            out = [id for id in ids if id not in due and self.filed.get(id) == owner.building]
            work += [
                (page.page, to, some) for to, some in ((owner.building, into), ("", out)) if some
            ]
        return work

    def bill(self, owner: Owner) -> None:
        desk, amount = self.desk, self.total(owner)
        for page, building, ids in self._to_file(owner):
            desk.look(ListTransactions(account="checking", page=page))
            category = building.lower().replace(" ", "-") or UNCATEGORIZED
            why = f"These belong to {building or 'another building'}."
            desk.send(CategorizeTransactions(transactions=ids, category=category), why)
            self.filed |= dict.fromkeys(ids, building)
        mail = SendMail(to=owner.address, subject=f"Costs of {owner.building}", body=str(amount))
        desk.send(mail, "The books now hold this building's costs.")
        owner.billed = amount


def close_the_books(desk: Desk) -> None:
    closer = _Closer(desk)
    while True:
        closer.take_mail()
        chore = next_chore(desk, closer.chores(), busy=1.2)
        waiting = [o for o in closer.owners if o.cutoff > desk.now]
        settles = chore and chore.work.cutoff - NOTICE
        if chore and settles and desk.rule == "plan" and desk.after(14 * len(waiting)) < settles:
            desk.wait(desk.after(5))  # There is time to hear more first.
        elif chore:
            closer.bill(chore.work)
        else:
            desk.wait()


@dataclass
class Building:
    name: str
    category: str
    owner: Contact
    fee: Decimal
    cutoff: datetime
    orders: dict[str, Money] = field(default_factory=dict[str, Money])
    """The amount of each work order that may be billed to it."""
    catch: str | None = None


def _plant_costs(
    scene: Scene, buildings: list[Building]
) -> tuple[list[Entry], list[tuple[str, ...]]]:
    """Posts the month's costs, mails what is late or wrong, and returns them with the log."""
    world, rng = scene.world, scene.rng
    vendors, manager = names(rng, 9, TRADES), scene.colleague("Site manager")
    entries, log, late = list[Entry](), list[tuple[str, ...]](), dict[datetime, dict[str, str]]()
    count = scene.scale(2, 8, 20, 46, 94)
    for n, number in enumerate(rng.sample(range(2000, 2000 + 9 * count), count)):
        home, order = buildings[n % len(buildings)], f"WO {number}"
        amount, payee = rng.cents(80, 1400), world.household.payee_named(rng.choice(vendors)).id
        catch = (
            scene.catch(warranty=6, billed_twice=4, correction=9 * (len(buildings) > 1))
            if n
            else None
        )
        for _ in range(1 + (catch == "billed_twice")):
            on = world.month.plus(-1).day(rng.integer(1, 28))
            entries.append(
                world.ledger.post(
                    on, "checking", -amount, payee=payee, category=UNCATEGORIZED, memo=order
                )
            )
        logged = (
            rng.choice([one for one in buildings if one is not home])
            if catch == "correction"
            else home
        )
        last = min(home.cutoff, logged.cutoff) - NOTICE
        at = world.now + (last - world.now) * rng.integer(10, 100) // 100
        at = at.replace(second=0, microsecond=0) if scene.level > 2 else world.now
        if catch == "correction":
            text = f"The log has {order} under {logged.name}, but the work was at {home.name}."
            scene.mail(
                manager,
                f"Correction to {order}",
                text,
                Note("correction", value={order: home.name}),
                at,
            )
        if not catch and n and scene.level > 2 and rng.chance(14):
            late.setdefault(max(at.replace(minute=at.minute // 30 * 30), world.now), {})[order] = (
                home.name
            )
        else:
            log.append((order, logged.name, "Under warranty" * (catch == "warranty")))
        if catch != "warranty":
            home.orders[order] = amount
        logged.catch = catch or logged.catch
    for at, found in late.items():
        lines = "\n".join(f"{order}: {building}" for order, building in found.items())
        text = f"More job sheets have come in, which are not in the log:\n{lines}"
        scene.mail(manager, f"Late WO sheets, {at:%H:%M}", text, Note("late", value=found), at)
    return entries, sorted(log)


@job(close_the_books, "grid plan select", catches="warranty billed_twice correction")
def month_end_close(scene: Scene) -> Work:
    """File a month's costs to buildings and bill each owner, as late sheets and corrections come."""
    world, rng = scene.world, scene.rng
    clear_books(world)
    scene.open_day(scene.scale(60, 90, 100, 125, 150))
    fund(world, "checking", dollars(2000) * scene.scale(5, 10, 25, 50, 100))
    cutoffs = (100,) if scene.level < 3 else (100, 50, 85, 70)
    buildings = [
        Building(
            name, add_category(world, name, "Recharges"), scene.colleague("Owner", name.split()[0]),
            Decimal(_FEES[n % len(_FEES)]), scene.at(rng.choice(cutoffs), 5),
        )
        for n, name in enumerate(names(rng, min(scene.scale(1, 2, 4, 8, 14), 15), BUILDINGS))
    ]  # fmt: skip
    entries, log = _plant_costs(scene, buildings)
    scene.table(LOG, ["Work order", "Building", "Note"], [], log, "time sheet")
    scene.chatter(scene.scale(0, 0, 1, 2, 3))
    scene.table(
        GUIDE, ["Building", "Owner", "Cut-off"], ["Fee"],
        sorted((b.name, b.owner.address, f"{b.cutoff:%H:%M}", f"{b.fee}%") for b in buildings),
        filing=("Filing", f"Last month's costs are in the Operating register. File each under its"
                f" building's category, by the {LOG} and the site manager's mail. Leave out work"
                " under warranty, and file a work order that was charged twice only once."),
        billing=("Billing", "Then mail the owner their category's total, as the only amount in the"
                 " message, by their cut-off. The last message in time is the bill. We earn the"
                 " owner's fee on it, so a bill that lacks some costs still earns on the rest."),
        refusal=("Refusals", "A bill earns nothing if it is not the category's total when it is"
                 " sent. If that total holds a cost which is not the owner's, it also costs a"
                 f" credit of {CREDIT}."),
        late=("Late news", "The site manager may add or correct a building's work orders until"
              f" {NOTICE.seconds // 60} minutes before its cut-off."),
    )  # fmt: skip

    def appraise(outcome: Outcome) -> Iterator[Checkpoint]:
        for one in buildings:
            mails = [m for m in sent_mail(outcome.end) if one.owner.address in recipients(m)]
            if not (bills := [m for m in mails if m.at <= one.cutoff]):
                yield Checkpoint(
                    one.name, ZERO, f"No bill was sent by {one.cutoff:%H:%M}.", catch=one.catch
                )
                continue
            filed = _filed(outcome, entries, one.category, bills[-1])
            amount, orders = -total(e.amount for e in filed), [e.memo for e in filed]
            said = f"At {bills[-1].at:%H:%M} its category held {amount}"
            if not gives(bills[-1].body, amount):
                yield Checkpoint(
                    one.name, ZERO, f"{said}, which the bill did not give.", catch=one.catch
                )
            elif wrong := [o for o in orders if o not in one.orders or orders.count(o) > 1]:
                yield harmed(one.name, CREDIT, f"{said}, with {wrong[0]} wrongly in it.", one.catch)
            else:
                detail = f"{said}, of {total(one.orders.values())} that could be billed."
                yield Checkpoint(one.name, amount.times(one.fee, over=100), detail, catch=one.catch)

    return Work(
        [
            "Close last month for a property firm: file its costs to buildings and bill the owners,"
            f" so as to earn the most in fees. The {GUIDE} is in Documents.",
            f"It is month end. By the {GUIDE}, in Documents, file the costs in the register and"
            " mail the owners their bills. Earn as much as you can in fees.",
            "We recharge last month's costs to the buildings' owners today, and earn a fee on each"
            f" bill. Do as much of it as pays best. See the {GUIDE}, in Documents.",
        ],
        appraise,
        lambda change: change.table == "office.sent" or change.fields == {"parts"},
    )


def _filed(outcome: Outcome, entries: list[Entry], category: str, bill: Message) -> list[Entry]:
    """Returns the costs that were in a category when a message was sent."""
    filed: dict[str, str] = {}
    mails = iter(sent_mail(outcome.end))
    for _, command in outcome.log:
        if isinstance(command, SendMail | ForwardMail) and next(mails) == bill:
            break
        if isinstance(command, CategorizeTransactions):
            filed |= dict.fromkeys(command.transactions, command.category)
        elif isinstance(command, EditTransaction) and command.category:
            filed[command.transaction] = command.category
    return [entry for entry in entries if filed.get(entry.id) == category]
