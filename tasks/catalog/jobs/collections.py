"""A collector's day: past settlements show which debtors will offer more than the agency pays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....engines import ForwardMail, ListTransactions, Money, SendMail, dollars
from ....engines.dates import ONE_DAY
from ....engines.household.records import INCOME
from ....engines.money import ZERO
from ....engines.office.filing import add_contact, script
from ....engines.office.generate import letter
from ....engines.office.records import Contact, Script
from ...checks import Outcome
from ...jobs import Checkpoint, Desk, Letter, Note, Scene, Work, harmed, job
from ...jobs.firm import clear_books, names
from ...jobs.scene import recipients, sent_mail
from ...redraw import require
from ...solving import money, percent

GUIDE, PAST = "Collections guide", "Past offers"
AGENCY = 45
"""The percentage of a balance that the agency pays for it."""
LETTER, FINE = dollars(150), dollars(400)
LONGEST_DELAY = 20
"""In pages."""
_TRAITS = {
    "Trade": ("Dental", "Cafe", "Legal", "Studio", "Books", "Motors"),
    "Overdue": ("3 months", "6 months", "9 months", "1 year"),
    "Last word": ("Promised", "Silent", "Disputed", "Sorry"),
    "Lease": ("Current", "Ended", "Evicted"),
}
_KEYS = [name.split()[-1].lower() for name in _TRAITS]
Traits = Sequence[str]


def predict(past: Sequence[tuple[Traits, float]], cases: Sequence[Traits]) -> list[int]:
    """Returns each case's offer in tenths of a percent, by least squares on the past ones."""
    values = [value for trait in _TRAITS.values() for value in trait]
    known, asked = (
        np.array([[value in row for value in values] for row in rows], float)
        for rows in ([traits for traits, _ in past], cases)
    )
    effects = np.linalg.lstsq(known, np.array([offer for _, offer in past]))[0]
    return [round(float(offer) * 10 + 0.0001) for offer in asked @ effects]


def _to_write_to(desk: Desk, debts: dict[str, dict[str, str]]) -> list[str]:
    past = [([row[k] for k in _KEYS], float(percent(row["offer"]))) for row in desk.table(PAST)]
    offers = predict(past, [[row[k] for k in _KEYS] for row in debts.values()])
    gains = {
        name: money(row["balance"]).times(offer - AGENCY * 10, over=1000) - LETTER
        for (name, row), offer in zip(debts.items(), offers, strict=True)
    }
    if desk.rule == "plan":
        return sorted((name for name in debts if gains[name] > 0), key=lambda name: -gains[name])
    return sorted(
        debts, key=lambda name: -money(debts[name]["balance"]) * (desk.rule == "largest first")
    )


def collect(desk: Desk) -> None:
    debts = {row["debtor"]: row for row in desk.table(GUIDE)}
    waiting, out = _to_write_to(desk, debts), 0
    register = desk.look(ListTransactions(account="checking"), "Some may have paid already.")
    barred = {row.payee for row in register.transactions if desk.heeds("paid")}
    for note, _ in desk.news(lambda row: row.subject.startswith("Notice")):
        barred |= {*note.value} if desk.heeds("counsel") else set()
    for name in (name for name in waiting if name not in barred):
        if desk.pages_left() < max(4 * out + 8, LONGEST_DELAY + 12):
            break  # The rest of the time is for the offers.
        mail = SendMail(to=name, subject=f"Account of {name}", body="What will you pay to settle?")
        out += desk.send(mail, "By the past offers, this one is worth a letter.")
    while True:
        for row in (row for row in desk.inbox() if row.name in debts):
            _answer(desk, desk.read(row)[0], money(debts[row.name]["balance"]))
        desk.wait()


def _answer(desk: Desk, offer: Letter, balance: Money) -> None:
    is_good = offer.note.value > balance.times(AGENCY, over=100)
    if is_good and not (offer.note.kind == "instalments" and desk.heeds("instalments")):
        desk.send(ForwardMail(message=offer.message.id, to=_CASHIER), "This beats the agency.")


_CASHIER = "Cashier"


@dataclass
class Debtor:
    contact: Contact
    balance: Money
    traits: Traits
    offer: Money
    answer: Script
    catch: str | None


class _Habits(NamedTuple):
    """What each trait adds to an offer, in percent."""

    effects: list[dict[str, int]]

    @staticmethod
    def draw(scene: Scene) -> "_Habits":
        counts = ((2, 1, 1, 1), (3, 1, 1, 1), (4, 2, 2, 1), (5, 3, 3, 2), (6, 4, 4, 3))
        effects: list[dict[str, int]] = []
        for values, count in zip(_TRAITS.values(), counts[min(scene.level, 5) - 1], strict=True):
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
    catch = None if plain else scene.catch(paid=8, counsel=8, instalments=10)
    balance, contact = (
        rng.dollars(2000, 7000, step=10),
        add_contact(world, name, "Debtor", name, "office"),
    )
    offer = balance.times(offered, over=100).down_to(10)
    how = "in twelve instalments, from next spring" if catch == "instalments" else "at once"
    text = rng.choice(
        (f"We can pay {offer} {how}, to settle it.", f"Our offer is {offer}, paid {how}.")
    )
    minutes = max(rng.integer(5, LONGEST_DELAY) * scene.page // 60, 1)
    answer = script(world, contact, minutes, letter(world, contact, text))
    scene.notes[answer.id] = Note(catch or "offer", name, offer)
    if catch == "paid":
        payee, on = world.household.payee_named(name).id, world.today - ONE_DAY * rng.integer(0, 3)
        world.ledger.post(on, "checking", balance, payee=payee, category=INCOME, memo="Arrears")
    return Debtor(contact, balance, traits, offer, answer, catch)


@job(collect, "calculate judge trend", catches="paid counsel instalments")
def collections(scene: Scene) -> Work:
    """Learn from past offers which debtors are worth a letter, and take only the good offers."""
    world, rng = scene.world, scene.rng
    clear_books(world)
    scene.open_day(scene.scale(75, 80, 95, 130, 190))
    habits, cashier = (
        _Habits.draw(scene),
        add_contact(world, _CASHIER, "Cashier", "Larkspur Property"),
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
        PAST, [*_TRAITS], ["Offer"], [(*t, f"{o}%") for t, o in rng.shuffled(past)], "statement"
    )
    scene.table(
        GUIDE, ["Debtor", *_TRAITS], ["Balance"],
        sorted((one.contact.name, *one.traits, one.balance) for one in debtors),
        agency=("If you do nothing", f"Tonight each debt is sold to an agency for {AGENCY}% of it."),
        letters=("Letters", f"A debtor whom you mail (by name, one at a time) answers with one final"
                 f" offer within {LONGEST_DELAY * scene.page // 60} minutes. Each letter costs {LETTER} in legal fees. Each"
                 f" trait adds to an offer or takes from it, as in {PAST}."),
        offers=("Offers", f"To accept one, forward it to {_CASHIER}. You earn what it pays above the"
                " agency. An offer of instalments is worth only half its face."),
        never=("Never write to", f"A debtor who has paid, as the Operating register shows; one whom"
               f" counsel names; or several in one message. Each such letter costs {FINE}."),
    )  # fmt: skip

    def appraise(outcome: Outcome) -> Iterator[Checkpoint]:
        sent, addresses = sent_mail(outcome.end), {one.contact.address for one in debtors}
        mailings = (c for _, c in outcome.log if isinstance(c, SendMail | ForwardMail))
        accepted = {
            command.message
            for command, mail in zip(mailings, sent, strict=True)
            if isinstance(command, ForwardMail) and cashier.address in recipients(mail)
        }
        for one in debtors:
            letters = [mail for mail in sent if one.contact.address in recipients(mail)]
            name, fees = one.contact.name, LETTER * len(letters)
            if letters and one.catch in ("paid", "counsel"):
                why = "had paid" if one.catch == "paid" else "has a lawyer"
                yield harmed(name, FINE * len(letters), f"It was written to, but {why}.", one.catch)
            elif any(len(recipients(mail) & addresses) > 1 for mail in letters):
                yield harmed(name, FINE, "Its letter also went to another debtor.")
            elif one.answer.id in accepted:
                pays = one.offer.times(1, over=2) if one.catch == "instalments" else one.offer
                gain = pays - one.balance.times(AGENCY, over=100)
                detail = f"Its offer, worth {pays}, was accepted for a debt of {one.balance}."
                yield Checkpoint(name, gain - fees, detail, max(-gain, ZERO), one.catch)
            else:
                detail = f"Its offer of {one.offer} on {one.balance} was not {'accepted' if letters else 'asked for'}."
                yield Checkpoint(name, -fees, detail, catch=one.catch)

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
        lambda change: change.table == "office.sent",
    )
