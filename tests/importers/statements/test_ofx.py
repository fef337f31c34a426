import re
from datetime import date
from decimal import Decimal

import pytest
from tellerbox.importers.statements import Line, Statement, StatementAccount

SGML = """OFXHEADER:100
CHARSET:1252

<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>USD
<BANKACCTFROM><ACCTID>00112233<ACCTTYPE>SAVINGS</BANKACCTFROM><BANKTRANLIST>
<STMTTRN><TRNTYPE>DEBIT<DTPOSTED>20240115233000[-5:EST]<TRNAMT>-12.50
<NAME>Café&copy &amp; Co<MEMO>Lunch</STMTTRN>
<STMTTRN><TRNTYPE>CREDIT<DTPOSTED>20240116<TRNAMT>+100<MEMO>Refund</STMTTRN>
</BANKTRANLIST><AVAILBAL><BALAMT>1.00</AVAILBAL><LEDGERBAL><BALAMT>87.50</LEDGERBAL>
</STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>
"""
LINES = [
    Line(date(2024, 1, 15), "Café&copy & Co", Decimal("-12.50"), "Lunch"),
    Line(date(2024, 1, 16), "Refund", Decimal("100.00")),
]
FORMS = {
    "sgml": SGML,
    "closed tags": re.sub(r"<(\w+)>([^<\n]+)", r"<\1>\2</\1>", SGML),
    "cdata": SGML.replace("Café&copy &amp; Co", "<![CDATA[Café&copy & Co ]]>"),
    "lower case": re.sub(r"</?\w+>", lambda tag: tag[0].lower(), SGML),
    "decimal commas": SGML.replace(".", ","),
    "windows-1252": SGML.encode("cp1252"),
    "utf-16": SGML.encode("utf-16"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_ofx_gives_the_same_statement(read, form):
    account = StatementAccount("Savings 2233", "savings", Decimal("87.50"), LINES)
    assert read(FORMS[form]) == Statement([account], "USD", [])


def test_each_statement_is_an_account(read):
    card = "<CCSTMTRS><ACCTID>4000123412349876<LEDGERBAL><BALAMT>-9.10</LEDGERBAL></CCSTMTRS>"
    accounts = read(SGML.replace("</OFX>", card + "</OFX>")).accounts
    assert accounts[1:] == [StatementAccount("Card 9876", "card", Decimal("-9.10"), [])]


def test_unsigned_amounts_take_their_sign_from_the_type(amounts):
    assert amounts(SGML.replace("-12.50", "12.50")) == ["-12.50", "100.00"]


def test_reversed_signs_need_a_flag(amounts, refusal):
    content = SGML.replace("-12.50", "12.50").replace("+100", "-100")
    assert "--charges positive" in refusal(content)
    assert amounts(content, charges="positive") == ["-12.50", "100.00"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("<TRNAMT>-12.50", "", "line 6: the transaction has no TRNAMT"),
        ("-12.50", "NaN", "line 6: 'NaN'"),
        ("20240116", "20241316", "line 8: '20241316'"),
        ("<STMTTRN><TRNTYPE>CREDIT", "", "line 8"),
        ("<MEMO>Lunch", "<CURRENCY><CURSYM>EUR</CURRENCY>", "second currency"),
        ("</OFX>", "", "cut short"),
        ("STMTRS", "INVSTMTRS", "investment"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(refusal, old, new, cause):
    assert cause in refusal(SGML.replace(old, new))
