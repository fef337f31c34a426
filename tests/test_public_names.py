"""Users import these names. One may be added, but none may go."""

import re
import tomllib
from importlib import import_module
from inspect import ismodule
from pathlib import Path

import pytest
from tellerbox.engines.requests import Request

ROOT = Path(__file__).parent.parent
PACKAGES = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["package-dir"]
PARTS = {name: folder for name, folder in PACKAGES.items() if name.startswith("tellerbox.")}
PUBLIC = {
    "tellerbox.actions": "Action ActionError parse",
    "tellerbox.agents": "Agent Conversation ProviderError Reply Usage",
    "tellerbox.engines": """Command Engine Money Month PositiveMoney Profile Query Refusal Rng
        Tables World dollars find generate pay_out register_engine""",
    "tellerbox.apps": "EITHER act ask ask_first dialog register_app world",
    "tellerbox.rollouts.adapters.inspect": "finance",
    "tellerbox.rollouts.adapters.trl": "ScreenEnvironment ToolsEnvironment",
    "tellerbox.sandbox": """AsyncEpisode AsyncSandbox Episode EpisodeEnded Node Observation Sandbox
        SandboxError ServerFull StepResult""",
    "tellerbox.tasks": """Achieved After AllOf Answered Asked BeforeAnswering By Canceled Check
        Column Curriculum Declined Difficulty Funded Given Goal Hazard Interruption Money Near
        OneOf Operator Outcome Paid Records Revised Rng Row Skill Task Traded TradedAtMarket
        TrainingSeeds
        Transferred Value Verdict Working World answer compare compose count day dollars each
        highest known lowest money number percent read require see template withheld work_out""",
    "tellerbox.trajectories": "CheckResult Report SideEffect Step Trajectory TrajectoryError",
}
REQUESTS = """
    AddBill AddCategory AddGoal AddPriceAlert AddTransaction AddWatchlist AllocateBudget
    ApprovePayment CancelOrder CategorizeTransactions ClearTransactions CloseMonth CompareFilings
    ComparePeers Compute DeleteBill DeleteCategory DeleteGoal DeletePriceAlert DeleteTransactions
    DeleteWatchlist DepositFunds DismissAlert EditBill EditCategory EditGoal EditPayee
    EditTransaction FindFilers FundGoals GetBudget GetCorporateActions GetFactHistory GetForecast
    GetInvoice GetMonthlyTotals GetOptionChain GetOverview GetPortfolio GetPrices GetQuote GetRatios
    GetSpending GetStatement HighlightPassage HoldIncome ListAccounts ListActivity ListBills
    ListCompanies ListDebts ListFilings ListGains ListGoals ListInvoices ListLots ListMemos
    ListOrders ListPayees ListPaymentRequests ListPriceAlerts ListTransactions ListTreasuries
    ListWatchlists MakePayment MergePayees MoveBudget MoveGoal NextTradingDay PayBill PlaceOrder
    PlanPayoff PreparePayment QueryFacts ReadFiling ReconcileAccount RejectPayment RemoveHighlight
    ReplaceOrder ScreenStocks SearchFilings SetAutopay SplitTransaction SubmitMemo TransferFunds
    UnlockTransaction UnwatchSymbol ValueByDcf ValueByMultiple Wait WatchSymbol WithdrawFunds
    WithdrawMemo WithdrawPayment
    FindInDocument ForwardMail ListContacts ListDocuments ListMail MarkMail ReadDocument ReadMail
    SendMail AddSheet CopyCells CreateWorkbook DeleteLines DeleteSheet DeleteWorkbook FillCells
    FilterRows FormatCells InsertLines ListWorkbooks OpenReport ReadCells RemoveDuplicates
    RenameSheet RenameWorkbook SetCells SortRows UndoEdit
"""


@pytest.mark.parametrize("part", PARTS)
def test_a_part_offers_its_public_names_and_no_other(part):
    module = import_module(part)
    pinned = f"{PUBLIC.get(part, '')} {REQUESTS if part == 'tellerbox.engines' else ''}".split()
    held = {name for name, value in vars(module).items() if name[0] != "_" and not ismodule(value)}
    assert sorted(getattr(module, "__all__", [])) == sorted(pinned)
    assert held == set(pinned)


def test_every_command_and_query_is_public():
    assert {kind.__name__ for kind in Request.kinds.values()} == set(REQUESTS.split())


def test_the_manual_lists_the_same_names():
    table = (ROOT / "docs/python.md").read_text().partition("## Public names")[2]
    rows = re.findall(r"^\| `([\w.]+)` \|(.*)", table, re.M)
    listed = {part: sorted(re.findall(r"`(\w+)`", names)) for part, names in rows}
    assert listed == {part: sorted(names.split()) for part, names in PUBLIC.items()}
