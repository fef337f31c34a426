"""From a path to a statement: the checks on the file, and the choice of format."""

import re
import stat
from pathlib import Path

from charset_normalizer import from_bytes

from .csv_export import read_csv
from .ofx import read_ofx
from .options import Options
from .statement import Statement, StatementError

MAX_BYTES = 50_000_000

_OTHER_FORMATS = {
    b"PK\x03\x04": "an Excel workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"%PDF": "a PDF",
    b"\x1f\x8b": "a gzip archive",
    b"!Type:": "a QIF file",
    b"<": "an HTML or XML page",
}
# Left open, detection takes short Western files for Central European ones: £ becomes Ł.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_OFX = re.compile(r"<\??OFX[\s>]|OFXHEADER", re.IGNORECASE)


def read_statement(path: Path, options: Options = Options()) -> Statement:  # noqa: B008
    """Read a CSV, OFX or QFX file. The content decides the format, not the extension."""
    try:
        data = _load(path)
        text = _decode(data, options.encoding)
        if text and _OFX.search(text, 0, 4096):
            return read_ofx(text, options)
        for signature, name in _OTHER_FORMATS.items():
            if data.startswith(signature):
                raise StatementError(f"this is {name}; export the statement as CSV or OFX")
        if text is None:
            raise StatementError(
                "this is not UTF-8, UTF-16 or Windows-1252 text; "
                "if it is a CSV or OFX file, name its encoding with --encoding"
            )
        if not text.strip():
            raise StatementError("the file is empty")
        return read_csv(text, path.stem, options)
    except OSError as error:
        raise StatementError(f"{path}: {error.strerror}") from error
    except StatementError as error:
        raise StatementError(f"{path}: {error}") from None


def _load(path: Path) -> bytes:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        what = "a directory" if path.is_dir() else "a pipe or a device"
        raise StatementError(f"this is {what}, not a statement file")
    if status.st_size > MAX_BYTES:
        raise StatementError(
            f"the file is over the limit of {MAX_BYTES // 10**6} MB; export a shorter period"
        )
    return path.read_bytes()


def _decode(data: bytes, encoding: str | None) -> str | None:
    if encoding is None:
        # OFX headers often declare the wrong charset, and masked card numbers count as noise.
        match = from_bytes(
            data, cp_isolation=_ENCODINGS, preemptive_behaviour=False, threshold=1.0
        ).best()
        return None if match is None else str(match)
    try:
        return data.decode(encoding)
    except (LookupError, UnicodeError) as error:
        raise StatementError(f"--encoding {encoding} cannot read the file: {error}") from None
