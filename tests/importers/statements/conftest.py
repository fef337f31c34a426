import pytest
from tellerbox.importers.statements import Options, StatementError, read_statement


@pytest.fixture
def read(tmp_path):
    """Read text or bytes as a statement file, with options as keywords."""

    def read(content, **options):
        path = tmp_path / "export.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_statement(path, Options(**options))

    return read


@pytest.fixture
def lines(read):
    return lambda content, **options: [
        line for account in read(content, **options).accounts for line in account.lines
    ]


@pytest.fixture
def amounts(lines):
    return lambda content, **options: [str(line.amount) for line in lines(content, **options)]


@pytest.fixture
def refusal(read):
    """The message with which a file is refused, checked to be one line that names the file."""

    def refusal(content, **options):
        with pytest.raises(StatementError) as caught:
            read(content, **options)
        message = str(caught.value)
        assert "export.txt" in message
        assert "\n" not in message
        return message

    return refusal
