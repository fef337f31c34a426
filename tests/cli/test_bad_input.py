import pytest

slow = pytest.mark.slow


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("run budget/rebalanse", "Did you mean budget/rebalance?"),
        ("run --seeds 9-0", "rising ranges"),
        ("run --mode voice", "--mode"),
        ("run --agent missing:Agent", "No module named 'missing'"),
        ("replay nowhere", "no trajectory.json"),
        ("import statement nowhere.csv", "nowhere.csv"),
        pytest.param("run --seeds 0-99999999999", "limited to", marks=slow),
        pytest.param("run --viewport 100x100", "360 to 3840", marks=slow),
        pytest.param("run --max-steps 0", "max_steps", marks=slow),
        pytest.param("run --skin neon", "no skin 'neon'", marks=slow),
        pytest.param("fly", "No such command", marks=slow),
    ],
)
def test_bad_input_exits_2_with_one_line_and_writes_nothing(refused, tmp_path, command, reason):
    assert reason in refused(*command.split())
    assert list(tmp_path.iterdir()) == []


def test_an_ambiguous_statement_names_the_flag_that_settles_it(refused, tmp_path):
    (tmp_path / "bank.csv").write_text("Date,Description,Amount\n02/03/2026,Bakery,-4.50\n")
    assert "--dates" in refused("import", "statement", "bank.csv", "--json")


def test_a_missing_browser_says_how_to_get_one(refused, tmp_path):
    line = refused("run", TELLERBOX_CHROMIUM=str(tmp_path / "nothing"))
    assert "is not a program" in line
    assert "playwright install" in line
    assert list(tmp_path.iterdir()) == []


def test_a_database_that_cannot_be_opened_is_named(refused):
    assert "database" in refused("run", TELLERBOX_DATABASE_URL="nonsense").lower()
