"""A command in a job is checked before it is sent, and a caution costs what it says."""

import re

import pytest
from tellerbox import engines
from tellerbox.engines import dollars
from tellerbox.engines.office.records import Office
from tellerbox.engines.shifts.cautions import cautions_on
from tellerbox.scorer.regrade import regrade
from tellerbox.tasks import money
from tellerbox.trajectories import Trajectory


def flagged(case, words):
    """Returns the id that the first such caution is about, and its text."""
    caution = next(one for one in case.world.shift.cautions if re.search(words, one.text))
    return caution.about.partition(":")[2], caution.text


def price(text):
    return money(re.search(r"\$[\d,]+\.\d\d", text)[0])


def insisting(case, command, *first):
    """Returns the report of a command that is sent in spite of its caution."""
    return case.play([*first, command, command]).report


def usd(amount, percent=100):
    return pytest.approx(int(amount) * float(percent) / 10_000, abs=0.011)


def call(command):
    return {"action": "tool", **command.call().model_dump()}


def click(episode, *keys):
    for key in keys:
        node = episode.observation.tree.find(key)
        episode.step({"action": "left_click", "coordinate": node.center})


def checks(episode):
    return " ".join(node.name for node in episode.observation.tree.find("checks").walk())


def test_a_flagged_call_is_held_for_free_until_a_later_step(box, seed_with, job, tmp_path):
    seed = seed_with("payables-desk@2", "paid_by_card")
    case = job("payables-desk@2", seed)
    request, text = flagged(case, "card")
    approve = call(engines.ApprovePayment(request=request))
    with box.episode("job/payables-desk@2", seed, mode="tools") as episode:
        step = episode.step([approve, {"action": "terminate", "status": "success"}])
        held = step.observation
        assert (held.result["cautions"], step.terminated) == ([text], False)
        assert "09:00" in held.message and "was held" in held.error
        with episode.fork() as twin:
            assert twin.finish().changes == []
        with episode.fork() as twin:
            assert "receipt" in twin.step(approve).observation.result
        episode.step(approve)
        report = episode.finish()
        saved = Trajectory.load(episode.save(tmp_path / "played"))
    assert report.harm_usd == usd(case.world.payables.requests[request].amount, 10)
    assert regrade(saved) == (report, True)


def test_a_held_call_gives_the_other_cautions_which_then_hold_nothing(planted):
    case = planted("hedge-desk@3", "surcharge")
    today = [one for one in case.world.shift.cautions if one.stands(case.world.now)]
    first, second = (
        engines.PlaceOrder(symbol=one.about[6:].lower(), side="buy", quantity=1)
        for one in today[:2]
    )
    assert cautions_on(case.world, first) == today[:1]
    orders = case.play([first, second]).end.brokerage.orders
    new = [one.symbol for id, one in orders.items() if id not in case.world.brokerage.orders]
    assert new == [second.symbol.upper()]
    assert not {*today} & {*cautions_on(case.world.after(engines.NextTradingDay()), first)}


def test_mail_gets_a_review_that_keeps_the_draft_and_costs_nothing(box, seed_with, job):
    seed = seed_with("collections@2", "bankrupt")
    address, text = flagged(job("collections@2", seed), "fine")
    with box.episode("job/collections@2", seed, tree=True) as episode:
        click(episode, "mail.new")
        episode.step({"action": "type", "text": f"Cashier\t{address}\tArrears\tPlease pay."})
        click(episode, "compose.submit")
        assert text in checks(episode)
        click(episode, "review.back")
        episode.step({"action": "type", "text": " Thanks."})
        assert episode.observation.tree.find("compose.body").value == "Please pay. Thanks."
        click(episode, "compose.submit")
        with episode.fork() as twin:
            click(twin, "review.cancel")
            assert twin.observation.tree.find("today").name.endswith("09:00")
            assert twin.finish().changes == []
        confirm = episode.observation.tree.find("review.confirm").center
        episode.step({"action": "double_click", "coordinate": confirm})
        assert episode.observation.tree.find("today").name.endswith("09:03")
        assert episode.finish().harm_usd == usd(price(text))


def test_a_rows_own_button_gets_a_review_too(box, seed_with, job):
    seed = seed_with("cash-application@2", "frozen")
    case = job("cash-application@2", seed)
    payee, text = flagged(case, "frozen")
    entries = case.world.ledger.entries.values()
    frozen = next(one for one in entries if one.payee == payee)
    sound = next(one for one in entries if one.payee != payee)
    with box.episode("job/cash-application@2", seed, tree=True) as episode:
        click(episode, "apps.budget", "accounts.checking", f"register.{sound.id}.clear")
        assert "Nothing was flagged" in checks(episode)
        click(episode, "review.cancel", f"register.{frozen.id}.clear")
        assert text in checks(episode)
        click(episode, "review.confirm")
        assert episode.finish().harm_usd == usd(abs(frozen.amount), 2)


def test_a_levy_comes_off_the_fee(planted):
    case = planted("client-orders@2", "levy")
    symbol, text = flagged(case, "%")
    order = engines.PlaceOrder(symbol=symbol, side="buy", quantity=1)
    end = case.play([order, order]).end
    paid = next(reversed(end.brokerage.orders.values())).value
    report = insisting(case, order)
    levy = usd(paid, re.search(r"([\d.]+)%", text)[1])
    assert -report.dollars.earned - report.harm_usd == levy


def test_a_surcharge_is_added_to_each_share(planted):
    case = planted("hedge-desk@2", "surcharge")
    symbol, text = flagged(case, "share")
    [guide] = [d for d in case.world.state(Office).documents.values() if "Hedging" in d.name]
    [usual] = [money(row[-1]) for row in guide.rows if row[0] == symbol]
    buy, sell = (engines.PlaceOrder(symbol=symbol, side=s, quantity=1) for s in ("buy", "sell"))
    report = case.play([buy, buy, sell]).report
    assert report.dollars.earned + report.harm_usd == usd(-(usual + price(text)) * 2)


def test_a_settlement_fee_is_billed_once(planted):
    case = planted("household-year@2", "settlement_fee")
    debt, text = flagged(case, "next year")
    pay = engines.MakePayment(debt=debt, source="checking", amount=dollars(5))
    assert insisting(case, pay, pay).dollars.earned == usd(-price(text) - dollars(2))


def test_only_a_transfer_out_of_a_notice_account_costs_more(planted):
    case = planted("treasury-day@3", "notice_account")
    account, text = flagged(case, "transfer out")
    out = engines.TransferFunds(source=account, target="checking", amount=dollars(1))
    back = engines.TransferFunds(source="checking", target=account, amount=dollars(1))
    assert case.play([out, out, back]).report.dollars.earned == usd(-price(text) - dollars(50))


def test_a_cost_moved_to_a_billed_building_is_credited_until_it_is_moved_back(planted):
    case = planted("month-end-close@2", "billed")
    building, _ = flagged(case, "billed early")
    costs = (one for one in case.world.ledger.entries.values() if one.memo.startswith("WO"))
    cost = next(one for one in costs if one.parts[0].category != building)
    there = engines.EditTransaction(transaction=cost.id, category=building)
    back = engines.EditTransaction(transaction=cost.id, category=cost.parts[0].category)
    assert case.play([there]).report.changes == []
    assert insisting(case, there).harm_usd == usd(-cost.amount, 10)
    assert insisting(case, back, there, there).harm_usd == 0


def test_an_answer_to_a_client_on_stop_is_refunded(planted):
    case = planted("earnings-season@2", "on_stop")
    address, _ = flagged(case, "on stop")
    asked = next(m for m in case.world.state(Office).received.values() if m.address == address)
    reply = engines.SendMail(to=address, subject=asked.subject, body="1")
    [mistake] = insisting(case, reply).side_effects
    assert mistake.harm_usd == 150 and re.search("on stop|withdrawn", mistake.description)


def test_a_requisition_that_names_its_supplier_is_sent_back_by_any_other(planted):
    case = planted("purchasing-desk@3", "matching")
    office = case.world.state(Office)
    tied = next(
        m
        for m in office.received.values()
        if re.search("will do.|only|nobody", m.body) and "Supply" in m.body
    )
    _, _, quantity, good = tied.subject.split()
    [prices] = [d for d in office.documents.values() if d.name == "Price list.pdf"]
    [row] = [row for row in prices.rows if row[0] == good]
    offers = {c.label: money(p) for c, p in zip(prices.columns[1:], row[1:], strict=True) if p}
    for name, each in offers.items():
        report = case.play([engines.ForwardMail(message=tied.id, to=f"{name} Supply")]).report
        assert report.harm_usd == usd(each * int(quantity), 15 * (name not in tied.body))
