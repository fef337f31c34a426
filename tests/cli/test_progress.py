import pytest
from tellerbox.cli.terminal import progress_bar


@pytest.mark.parametrize("total", [1, 7, 40, 1003])
def test_a_log_gets_few_lines_of_progress_and_the_last_one_once(capsys, monkeypatch, total):
    monkeypatch.setenv("TTY_COMPATIBLE", "0")
    with progress_bar("Episodes") as update:
        for done in [*range(total + 1), total]:
            update(done, total)
    said = capsys.readouterr()
    *earlier, last = said.err.splitlines()
    assert last == f"Episodes {total}/{total}"
    assert last not in earlier
    assert min(total, 20) - 1 <= len(earlier) <= 20
    assert not said.out
