"""Read a small table as people save it from a spreadsheet."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path

import openpyxl
from openpyxl.cell import Cell

from stanceflow.errors import UserError
from stanceflow.files import StrPath

MAX_BYTES = 256 * 1024**2
_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 30  # Rows; those above the header are a title.

Headings = Mapping[str, Sequence[str]]  # A column's name: the other headings that it may have.
Reading = Iterator[list[str] | None]  # None for a row whose quotes do not pair up.


@dataclass(frozen=True)
class Sheet:
    headings: dict[str, str]  # The heading under which each column was found.
    ignored: list[str]  # The other headings.
    rows: dict[int, dict[str, str]]  # By the row's number in the file. Empty rows are left out.
    header: list[str]  # As it is written.
    whole_rows: dict[int, list[str]]  # If they were asked for: every cell, as it is written.


def read_sheet(
    path: StrPath, required: Headings, optional: Headings | None = None, whole_rows: bool = False
) -> Sheet:
    """CSV with any common separator, or xlsx. Every cell is text."""
    if Path(path).stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is over the limit of 256 MiB for a sheet. Is it the right file?")
    wanted = required, optional or {}, whole_rows
    sheets = filter(None, (_sheet(path, reading, *wanted) for reading in _readings(Path(path))))
    if (sheet := next(sheets, None)) is None:
        raise UserError(f"{path} needs a header row with the columns: {', '.join(required)}.")
    if zipfile.is_zipfile(path) and any(other.rows for other in sheets):
        raise UserError(f"{path} has this table on more than one tab. Put all its rows on one.")
    return sheet


def _sheet(
    path: StrPath, reading: Reading, required: Headings, optional: Headings, whole: bool
) -> Sheet | None:
    for number, cells in zip(range(1, _HEADER_WITHIN + 1), reading, strict=False):
        header = list(map(_heading, cells or []))
        places = {
            name: [n for n, cell in enumerate(header) if cell == name.replace("_", " ")]
            or [n for n, cell in enumerate(header) if cell in also]
            for name, also in {**required, **optional}.items()
        }
        if all(places[name] for name in required):
            for name in (name for name, found in places.items() if len(found) > 1):
                raise UserError(f"{path}, row {number}: two columns are '{name}'. Keep one.")
            columns = {name: found[0] for name, found in places.items() if found}
            rows, whole_rows = {}, {}
            for at, written in _rows(path, reading, number, header):
                row = {name: written[n].strip() for name, n in columns.items()}
                is_header = all(_heading(row[name]) == header[n] for name, n in columns.items())
                if any(map(str.strip, written if whole else row.values())) and not is_header:
                    rows[at] = row
                    if whole:
                        whole_rows[at] = written
            return Sheet(
                {name: header[n] for name, n in columns.items()},
                [cell for n, cell in enumerate(header) if cell and n not in columns.values()],
                rows,
                cells or [],
                whole_rows,
            )
    return None


def _heading(cell: str) -> str:
    return " ".join(cell.casefold().replace("_", " ").split())


def _readings(path: Path) -> Iterator[Reading]:
    """Each way to read the file: a workbook's sheets, or the text under each separator."""
    if zipfile.is_zipfile(path):
        try:
            shown, typed = (
                openpyxl.load_workbook(io.BytesIO(path.read_bytes()), data_only=computed)
                for computed in (True, False)
            )
        except (KeyError, OSError):
            raise UserError(f"{path} is not an xlsx workbook. Save it as xlsx or CSV.") from None
        for one, other in zip(shown.worksheets, typed.worksheets, strict=True):
            yield (list(map(_text, *rows)) for rows in zip(one.rows, other.rows, strict=True))
        return
    text = read_text(path)
    csv.field_size_limit(MAX_BYTES)
    for separator in _SEPARATORS:
        yield _records(text, separator)


def _records(text: str, separator: str) -> Reading:
    if separator == "\t" and _is_unquoted(text):
        yield from (line.split("\t") for line in text.split("\n"))
        return
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        try:
            yield from rows
            return
        except csv.Error:
            yield None


def _is_unquoted(text: str) -> bool:
    """Files with tabs are often written with no quoting. Every line then has as many cells."""
    lines = [line.split("\t") for line in text.split("\n") if line.strip()]
    rows = list(dropwhile(lambda cells: len(cells) == 1, lines))
    opening = (cell for cells in rows for cell in cells if cell.startswith('"'))
    stray = not all(re.fullmatch(r'"([^"]|"")*+"', cell) for cell in opening)
    return stray and len(set(map(len, rows))) == 1


def _text(shown: Cell, typed: Cell) -> str:
    """A text that starts with = was taken for a formula, which then has no value."""
    lost = shown.data_type == "e" or (shown.value is None and shown.data_type != "str")
    value = typed.value if lost else shown.value
    return "" if value is None else str(value)


def read_text(path: StrPath) -> str:
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f'{path} is not UTF-8. Save it again as "CSV UTF-8" or UTF-8.') from None


def _rows(
    path: StrPath, rest: Reading, start: int, header: list[str]
) -> Iterator[tuple[int, list[str]]]:
    """Each with as many cells as the header."""
    width = max(n for n, heading in enumerate(header, start=1) if heading)
    for number, cells in enumerate(rest, start=start + 1):
        if cells is None:
            raise UserError(
                f"{path}, row {number} opens a quotation that does not end with its cell. Put "
                "quotes around the whole cell, and double those inside it."
            )
        if len(cells) > len(header) and any(map(str.strip, cells[width:])):
            raise UserError(
                f"{path}, row {number} has more cells than the header. "
                "Put quotes around a cell that holds the separator."
            )
        yield number, (cells + [""] * len(header))[: len(header)]
