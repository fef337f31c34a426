"""The seeded simulators. A world changes only by commands, and is read by queries.
Nothing here touches files, the network or the wall clock."""

from .dates import Month
from .household.bills import AddBill, DeleteBill, EditBill, ListBills, PayBill
from .household.bookkeeping import (
    AddTransaction,
    CategorizeTransactions,
    ClearTransactions,
    DeleteTransactions,
    EditTransaction,
    ReconcileAccount,
    SplitTransaction,
    UnlockTransaction,
)
from .household.budget import (
    AddCategory,
    AllocateBudget,
    DeleteCategory,
    EditCategory,
    GetBudget,
    HoldIncome,
    MoveBudget,
)
from .household.clock import CloseMonth, GetForecast, Wait
from .household.debts import ListDebts, MakePayment, PlanPayoff, SetAutopay
from .household.generate import Profile, generate
from .household.goals import AddGoal, DeleteGoal, EditGoal, FundGoals, ListGoals, MoveGoal
from .household.overview import DismissAlert, GetOverview, ListAccounts
from .household.payees import EditPayee, ListPayees, MergePayees
from .household.register import ListTransactions
from .household.reports import GetMonthlyTotals, GetSpending
from .household.transfers import TransferFunds
from .money import Money, dollars
from .requests import Refusal
from .rng import Rng
from .world import World

__all__ = [
    "AddBill",
    "AddCategory",
    "AddGoal",
    "AddTransaction",
    "AllocateBudget",
    "CategorizeTransactions",
    "ClearTransactions",
    "CloseMonth",
    "DeleteBill",
    "DeleteCategory",
    "DeleteGoal",
    "DeleteTransactions",
    "DismissAlert",
    "EditBill",
    "EditCategory",
    "EditGoal",
    "EditPayee",
    "EditTransaction",
    "FundGoals",
    "GetBudget",
    "GetForecast",
    "GetMonthlyTotals",
    "GetOverview",
    "GetSpending",
    "HoldIncome",
    "ListAccounts",
    "ListBills",
    "ListDebts",
    "ListGoals",
    "ListPayees",
    "ListTransactions",
    "MakePayment",
    "MergePayees",
    "Money",
    "Month",
    "MoveBudget",
    "MoveGoal",
    "PayBill",
    "PlanPayoff",
    "Profile",
    "ReconcileAccount",
    "Refusal",
    "Rng",
    "SetAutopay",
    "SplitTransaction",
    "TransferFunds",
    "UnlockTransaction",
    "Wait",
    "World",
    "dollars",
    "generate",
]
