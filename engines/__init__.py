"""The seeded simulators. A world changes only by commands, and is read by queries.
Nothing here touches files, the network or the wall clock."""

from .brokerage.funding import DepositFunds, WithdrawFunds
from .brokerage.orders import CancelOrder, ListOrders, PlaceOrder, ReplaceOrder
from .brokerage.portfolio import GetPortfolio, ListActivity, ListGains, ListLots
from .brokerage.watching import (
    AddPriceAlert,
    AddWatchlist,
    DeletePriceAlert,
    DeleteWatchlist,
    ListPriceAlerts,
    ListWatchlists,
    UnwatchSymbol,
    WatchSymbol,
)
from .calculator import Compute
from .dates import Month
from .filings.facts import GetFactHistory
from .filings.memos import HighlightPassage, ListMemos, RemoveHighlight, SubmitMemo, WithdrawMemo
from .filings.reading import FindFilers, ListFilings, ReadFiling
from .filings.redline import CompareFilings
from .filings.search import SearchFilings
from .filings.sql import QueryFacts
from .filings.valuation import ValueByDcf, ValueByMultiple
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
from .household.clock import CloseMonth, GetForecast, NextTradingDay, Wait
from .household.debts import ListDebts, MakePayment, PlanPayoff, SetAutopay
from .household.goals import AddGoal, DeleteGoal, EditGoal, FundGoals, ListGoals, MoveGoal
from .household.overview import DismissAlert, GetOverview, ListAccounts
from .household.payees import EditPayee, ListPayees, MergePayees
from .household.register import ListTransactions
from .household.reports import GetMonthlyTotals, GetSpending
from .household.transfers import TransferFunds, pay_out
from .market.research import ComparePeers, GetRatios, GetStatement, ListCompanies, ScreenStocks
from .market.tape import GetCorporateActions, GetOptionChain, GetPrices, GetQuote, ListTreasuries
from .money import Money, PositiveMoney, dollars
from .office.mailbox import ListContacts, ListMail, MarkMail, ReadMail
from .office.sending import ForwardMail, SendMail
from .office.sheets.commands.copying import CopyCells, FillCells
from .office.sheets.commands.entering import FormatCells, SetCells
from .office.sheets.commands.history import UndoEdit
from .office.sheets.commands.reports import OpenReport
from .office.sheets.commands.sorting import FilterRows, RemoveDuplicates, SortRows
from .office.sheets.commands.structure import (
    AddSheet,
    DeleteLines,
    DeleteSheet,
    InsertLines,
    RenameSheet,
)
from .office.sheets.commands.workbooks import (
    CreateWorkbook,
    DeleteWorkbook,
    ListWorkbooks,
    ReadCells,
    RenameWorkbook,
)
from .office.viewer import FindInDocument, ListDocuments, ReadDocument
from .payables.approvals import ApprovePayment, PreparePayment, RejectPayment, WithdrawPayment
from .payables.invoices import GetInvoice, ListInvoices, ListPaymentRequests
from .refusals import Refusal, find
from .requests import Command, Query
from .rng import Rng
from .tables import Tables
from .world import World

# isort: off
# The audit reads queries in the order they are defined, which importing this earlier would change.
from .generator import Profile, generate

# The built-in apps come in this order, and once all their requests are defined.
from .apps import budget as _budget, brokerage as _brokerage, filings as _filings  # noqa: F401 # pyright: ignore[reportUnusedImport]
from .apps import office as _office  # noqa: F401 # pyright: ignore[reportUnusedImport]
from .apps.registry import Engine, register_engine
# isort: on

__all__ = [
    "AddBill",
    "AddCategory",
    "AddGoal",
    "AddPriceAlert",
    "AddSheet",
    "AddTransaction",
    "AddWatchlist",
    "AllocateBudget",
    "ApprovePayment",
    "CancelOrder",
    "CategorizeTransactions",
    "ClearTransactions",
    "CloseMonth",
    "Command",
    "CompareFilings",
    "ComparePeers",
    "Compute",
    "CopyCells",
    "CreateWorkbook",
    "DeleteBill",
    "DeleteCategory",
    "DeleteGoal",
    "DeleteLines",
    "DeletePriceAlert",
    "DeleteSheet",
    "DeleteTransactions",
    "DeleteWatchlist",
    "DeleteWorkbook",
    "DepositFunds",
    "DismissAlert",
    "EditBill",
    "EditCategory",
    "EditGoal",
    "EditPayee",
    "EditTransaction",
    "Engine",
    "FillCells",
    "FilterRows",
    "FindFilers",
    "FindInDocument",
    "FormatCells",
    "ForwardMail",
    "FundGoals",
    "GetBudget",
    "GetCorporateActions",
    "GetFactHistory",
    "GetForecast",
    "GetInvoice",
    "GetMonthlyTotals",
    "GetOptionChain",
    "GetOverview",
    "GetPortfolio",
    "GetPrices",
    "GetQuote",
    "GetRatios",
    "GetSpending",
    "GetStatement",
    "HighlightPassage",
    "HoldIncome",
    "InsertLines",
    "ListAccounts",
    "ListActivity",
    "ListBills",
    "ListCompanies",
    "ListContacts",
    "ListDebts",
    "ListDocuments",
    "ListFilings",
    "ListGains",
    "ListGoals",
    "ListInvoices",
    "ListLots",
    "ListMail",
    "ListMemos",
    "ListOrders",
    "ListPayees",
    "ListPaymentRequests",
    "ListPriceAlerts",
    "ListTransactions",
    "ListTreasuries",
    "ListWatchlists",
    "ListWorkbooks",
    "MakePayment",
    "MarkMail",
    "MergePayees",
    "Money",
    "Month",
    "MoveBudget",
    "MoveGoal",
    "NextTradingDay",
    "OpenReport",
    "PayBill",
    "PlaceOrder",
    "PlanPayoff",
    "PositiveMoney",
    "PreparePayment",
    "Profile",
    "Query",
    "QueryFacts",
    "ReadCells",
    "ReadDocument",
    "ReadFiling",
    "ReadMail",
    "ReconcileAccount",
    "Refusal",
    "RejectPayment",
    "RemoveDuplicates",
    "RemoveHighlight",
    "RenameSheet",
    "RenameWorkbook",
    "ReplaceOrder",
    "Rng",
    "ScreenStocks",
    "SearchFilings",
    "SendMail",
    "SetAutopay",
    "SetCells",
    "SortRows",
    "SplitTransaction",
    "SubmitMemo",
    "Tables",
    "TransferFunds",
    "UndoEdit",
    "UnlockTransaction",
    "UnwatchSymbol",
    "ValueByDcf",
    "ValueByMultiple",
    "Wait",
    "WatchSymbol",
    "WithdrawFunds",
    "WithdrawMemo",
    "WithdrawPayment",
    "World",
    "dollars",
    "find",
    "generate",
    "pay_out",
    "register_engine",
]
