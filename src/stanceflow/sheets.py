"""Read a small table as people save it from a spreadsheet."""

import csv
import io
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import openpyxl

from stanceflow.errors import UserError
from stanceflow.files import StrPath

MAX_BYTES = 256 * 1024**2
_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 30  # Rows; those above the header are a title.

Headings = Mapping[str, Sequence[str]]  # A column's name: the other headings that it may have.


@dataclass(frozen=True)
class Sheet:
    headings: dict[str, str]  # The heading under which each column was found.
    rows: dict[int, dict[str, str]]  # By the row's number in the file. Empty rows are left out.


def read_sheet(path: StrPath, required: Headings, optional: Headings | None = None) -> Sheet:
    """CSV with any common separator, or xlsx. Every cell is text, and other columns are ignored."""
    if Path(path).stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is over the limit of 256 MiB for a sheet. Is it the right file?")
    wanted = {**required, **(optional or {})}
    for reading in _readings(Path(path)):
        for number, cells in zip(range(1, _HEADER_WITHIN + 1), reading, strict=False):
            header = [" ".join(cell.casefold().replace("_", " ").split()) for cell in cells]
            places = {
                name: [
                    n for n, cell in enumerate(header) if cell in {name.replace("_", " "), *also}
                ]
                for name, also in wanted.items()
            }
            if all(places[name] for name in required):
                for name in (name for name, found in places.items() if len(found) > 1):
                    raise UserError(f"{path}, row {number}: two columns are '{name}'. Keep one.")
                columns = {name: found[0] for name, found in places.items() if found}
                rows = dict(_rows(path, reading, number, header, columns))
                return Sheet({name: header[n] for name, n in columns.items()}, rows)
    raise UserError(f"{path} needs a header row with the columns: {', '.join(required)}.")


def _readings(path: Path) -> Iterator[Iterator[list[str]]]:
    """Each way to read the file: a workbook's sheets, or the text under each separator."""
    if zipfile.is_zipfile(path):
        try:
            book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), data_only=True)
        except (KeyError, OSError):
            raise UserError(f"{path} is not an xlsx workbook. Save it as xlsx or CSV.") from None
        for sheet in book.worksheets:
            yield (["" if cell is None else str(cell) for cell in row] for row in sheet.values)
        return
    text = read_text(path)
    csv.field_size_limit(MAX_BYTES)
    for separator in _SEPARATORS:
        yield csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def read_text(path: StrPath) -> str:
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f'{path} is not UTF-8. Save it again as "CSV UTF-8" or UTF-8.') from None


def _rows(
    path: StrPath, rest: Iterator[list[str]], start: int, header: list[str], columns: dict[str, int]
) -> Iterator[tuple[int, dict[str, str]]]:
    width = max(n for n, heading in enumerate(header, start=1) if heading)
    for number, cells in enumerate(rest, start=start + 1):
        cells = [cell.strip() for cell in cells] + [""] * (width - len(cells))
        if any(cells[width:]):
            raise UserError(
                f"{path}, row {number} has more cells than the header. "
                "Put quotes around a cell that holds the separator."
            )
        row = {name: cells[n] for name, n in columns.items()}
        if any(row.values()) and any(
            row[name].casefold() != header[n] for name, n in columns.items()
        ):
            yield number, row
