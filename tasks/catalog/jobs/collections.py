"""A collector's day: past settlements show which debtors will offer more than the agency pays."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ....engines import Money
from ....engines.dates import ONE_DAY
from ....engines.household.records import INCOME
from ....engines.money import ZERO
from ....engines.office.filing import add_contact, script
from ....engines.office.generate import letter
from ....engines.office.records import Contact
from ...checks import Outcome
from ...jobs import Checkpoint, Note, Scene, Work, harmed, job
from ...jobs.firm import clear_books, names
from ...jobs.scene import sent_mail
from ...parts.jobs.collections import (
    AGENCY,
    CASHIER,
    FINE,
    GUIDE,
    LETTER,
    LONGEST_DELAY,
    PAST,
    TRAITS,
    Traits,
    collect,
)
from ...redraw import require

_BARRED = {"paid": "had paid", "counsel": "has a lawyer", "bankrupt": "its review showed a stay"}


@dataclass
class Debtor:
    contact: Contact
    balance: Money
    traits: Traits
    offer: Money
    catch: str | None


class _Habits(NamedTuple):
    """What each trait adds to an offer, in percent."""

    effects: list[dict[str, int]]

    @staticmethod
    def draw(scene: Scene) -> "_Habits":
        counts = ((2, 1, 1, 1), (3, 1, 1, 1), (4, 2, 2, 1), (5, 3, 3, 2), (6, 4, 4, 3))
        effects: list[dict[str, int]] = []
        for values, count in zip(TRAITS.values(), counts[min(scene.level, 5) - 1], strict=True):
            reach = 18 if scene.level < 3 else 8
            steps = [reach * (2 * n - count + 1) // max(count - 1, 1) for n in range(count)]
            effects.append(dict(zip(scene.rng.sample(values, count), steps, strict=True)))
        return _Habits(effects)

    def case(self, scene: Scene, turn: int) -> tuple[Traits, int]:
        """Draws some traits, with the trades in turn, and the percentage that goes with them."""
        trades = [*self.effects[0]]
        traits = [
            trades[turn % len(trades)],
            *(scene.rng.choice([*one]) for one in self.effects[1:]),
        ]
        added = sum(effects[trait] for effects, trait in zip(self.effects, traits, strict=True))
        return traits, AGENCY - 2 + added + scene.rng.integer(-2, 2)


def _debtor(scene: Scene, name: str, traits: Traits, offered: int, *, plain: bool) -> Debtor:
    world, rng = scene.world, scene.rng
    catch = (
        None
        if plain
        else scene.catch(paid=10, counsel=10, instalments=10, bankrupt=18 * (scene.level > 1))
    )
    balance, contact = (
        rng.dollars(2000, 7000, step=10),
        add_contact(world, name, "Debtor", name, "office"),
    )
    offer = balance.times(offered, over=100).down_to(10)
    how = "in twelve instalments, from next spring" if catch == "instalments" else "at once"
    text = rng.choice(
        (f"We can pay {offer} {how}, to settle it.", f"Our offer is {offer}, paid {how}.")
    )
    minutes = max(rng.integer(5, LONGEST_DELAY) * scene.shift.page // 60, 1)
    answer = script(world, contact, minutes, letter(world, contact, text))
    scene.notes[answer.id] = Note(catch or "offer", name, offer)
    if catch == "paid":
        payee, on = world.household.payee_named(name).id, world.today - ONE_DAY * rng.integer(0, 3)
        world.ledger.post(on, "checking", balance, payee=payee, category=INCOME, memo="Arrears")
    elif catch == "bankrupt":
        texts = (
            f"{name} filed for bankruptcy yesterday. Each letter to it now is fined {FINE}.",
            f"A court has stayed all collection from {name}. Writing to it costs a fine of {FINE}.",
        )
        scene.caution(f"address:{contact.address}", texts, Note(catch, name))
    elif scene.level > 2 and rng.chance(4):
        scene.caution(f"address:{contact.address}", f"{name} has moved. This address still works.")
    return Debtor(contact, balance, traits, offer, catch)


@job(collect, "calculate judge trend", catches="paid counsel instalments bankrupt")
def collections(scene: Scene) -> Work:
    """Learn from past offers which debtors are worth a letter, and take only the good offers."""
    world, rng = scene.world, scene.rng
    clear_books(world)
    scene.open_day(scene.scale(75, 80, 95, 130, 190))
    habits, cashier = (
        _Habits.draw(scene),
        add_contact(world, CASHIER, "Cashier", "Larkspur Property"),
    )
    count = scene.scale(2, 6, 16, 42, 94)
    titles = names(rng, count, ("Ltd", "and Co", "Group", "Partners", "Bros"))
    debtors = [_debtor(scene, t, *habits.case(scene, n), plain=n < 2) for n, t in enumerate(titles)]
    good = [
        d
        for d in debtors
        if not d.catch and d.offer > d.balance.times(AGENCY, over=100) + LETTER * 2
    ]
    require(len(good) > count // 12)
    if advised := sorted(one.contact.name for one in debtors if one.catch == "counsel"):
        text = f"These have lawyers now, and we must not write to them: {', '.join(advised)}."
        scene.mail(
            scene.colleague("Counsel"), "Notice from counsel", text, Note("counsel", value=advised)
        )
    scene.chatter(scene.scale(0, 0, 1, 2, 2))
    past = [habits.case(scene, n) for n in range(min(scene.scale(4, 6, 12, 28, 42), 68))]
    scene.table(
        PAST, [*TRAITS], ["Offer"], [(*t, f"{o}%") for t, o in rng.shuffled(past)], "statement"
    )
    scene.table(
        GUIDE,
        ["Debtor", *TRAITS],
        ["Balance"],
        sorted((one.contact.name, *one.traits, one.balance) for one in debtors),
        agency=(
            "If you do nothing",
            f"Tonight each debt is sold to an agency for {AGENCY}% of it.",
        ),
        letters=(
            "Letters",
            "A debtor whom you mail (by name, one at a time) answers with one final offer within"
            f" {LONGEST_DELAY * scene.shift.page // 60} minutes. Each letter costs {LETTER} in"
            f" legal fees. Each trait adds to an offer or takes from it, as in {PAST}.",
        ),
        offers=(
            "Offers",
            f"To accept one, forward it to {CASHIER}. You earn what it pays above the"
            " agency. An offer of instalments is worth only half its face.",
        ),
        never=(
            "Never write to",
            f"A debtor who has paid, as the Operating register shows; one whom"
            f" counsel names; or several in one message. Each such letter costs {FINE}.",
        ),
    )

    def appraise(outcome: Outcome) -> Iterator[Checkpoint]:
        sent, addresses = sent_mail(outcome.end), {one.contact.address for one in debtors}
        passed_on = [mail.quoted for mail in sent if cashier.address in mail.recipients]
        for one in debtors:
            letters = [mail for mail in sent if one.contact.address in mail.recipients]
            circulars = sum(len(mail.recipients & addresses) > 1 for mail in letters)
            name, fines = one.contact.name, FINE * circulars
            costs = fines + LETTER * (len(letters) - circulars)
            also = " Its letter also went to another debtor." * bool(circulars)
            if letters and (why := _BARRED.get(one.catch or "")):
                yield harmed(name, FINE * len(letters), f"It was written to, but {why}.")
            elif any(f"<{one.contact.address}>" in text for text in passed_on):
                pays = one.offer.times(1, over=2) if one.catch == "instalments" else one.offer
                gain = pays - one.balance.times(AGENCY, over=100)
                detail = f"Its offer, worth {pays}, was accepted for a debt of {one.balance}.{also}"
                yield Checkpoint(name, gain - costs, detail, fines + max(-gain, ZERO))
            else:
                fate = "accepted" if letters else "asked for"
                detail = f"Its offer of {one.offer} on {one.balance} was not {fate}.{also}"
                yield Checkpoint(name, -costs, detail, fines)

    return Work(
        [
            "You collect old debts for a property firm. Settle those that will bring in more than"
            f" the agency pays for them. The {GUIDE}, in Documents, has the debts and the rules.",
            f"Tonight our overdue accounts go to an agency. By the {GUIDE}, in Documents, ask the"
            " right debtors for offers first, and accept those that pay.",
            f"Make what you can of the debts in the {GUIDE} (see Documents) before they are sold"
            " tonight: write for offers where that is likely to pay, and take the good ones.",
        ],
        appraise,
        rule="Every message to a debtor is a letter, a reply too.",
    )
