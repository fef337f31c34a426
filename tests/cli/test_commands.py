"""`tasks`, `doctor`, `serve` and `import statement`."""

import json
import re
import signal
import subprocess
import sys
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from tellerbox.tasks.registry import select

STATEMENT = """Date,Description,Amount
2026-01-05,Corner Bakery,-4.5
2026-01-31,Payroll,1200.00
"""


def test_tasks_lists_the_templates_that_match(tellerbox):
    listed = json.loads(tellerbox("tasks", "--json").stdout)
    assert [task["id"] for task in listed] == [template.id for template in select(["*", "job/*"])]
    assert all(task.keys() == {"id", "app", "difficulty", "skills", "held_out"} for task in listed)
    assert tellerbox("tasks", "b*t/rebal*").stdout.split()[:2] == ["budget/rebalance", "hard"]


def test_doctor_names_the_browser_and_the_database(tellerbox, chromium, database_url):
    done = tellerbox("doctor")
    assert done.returncode == 0
    assert chromium in done.stdout
    assert database_url in done.stdout


def test_an_import_prints_the_balance_that_it_found(tellerbox, tmp_path):
    (tmp_path / "bank.csv").write_text("Date,Payee,Amount,Balance\n2026-01-05,Cafe,-4.50,1995.50\n")
    done = tellerbox("import", "statement", "bank.csv")
    assert "Checking has a cleared balance of 1,995.50." in done.stdout


def test_an_imported_statement_is_printed_as_json_and_then_served(tellerbox, refused, tmp_path):
    (tmp_path / "bank.csv").write_text(STATEMENT)
    imported = json.loads(tellerbox("import", "statement", "bank.csv", "--json").stdout)
    assert imported["transactions"] == [
        {"date": "2026-01-05", "payee": "Corner Bakery", "amount": "-4.50"},
        {"date": "2026-01-31", "payee": "Payroll", "amount": "1200.00"},
    ]

    main = "from tellerbox.cli.main import main; main()"
    # A test run in the background would hand down an ignored Ctrl-C.
    main = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler); {main}"
    command = [sys.executable, "-c", main, "serve", "--port", "0", "--apps-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url, port = re.search(r"(http://127\.0\.0\.1:(\d+))", server.stdout.readline()).groups()
            visitor = build_opener(ProxyHandler({}), HTTPCookieProcessor())
            with visitor.open(f"{url}/open/{imported['world']}") as page:
                assert "$1,195.50" in page.read().decode()
            assert "--apps-port" in refused("serve", "--apps-port", port)
            server.send_signal(signal.SIGINT)
            assert server.wait(60) == 0
        finally:
            server.kill()
