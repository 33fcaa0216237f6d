"""Users' tables: CSV, TSV and xlsx."""

import csv
import io
import os
import unicodedata
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from espnet_shadower.data.errors import InputError, raise_all
from espnet_shadower.data.files import read_text

MAX_ROWS = 100_000
MAX_BYTES = 100_000_000  # for xlsx, unpacked
_HEADER_WITHIN = 20  # rows; a title or notes may stand above the header
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u202a\u202c\ufeff"))


@dataclass
class Row:
    table: Path
    number: int  # as a spreadsheet shows it
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        """The cell's text with each run of spaces made one; empty where there is no such cell."""
        return " ".join(self.cells.get(column, "").split())

    def __str__(self) -> str:
        return f"{self.table.name}, row {self.number}"

    def path(self, column: str) -> Path:
        """The file that a cell names, relative to the table. It is only ever opened, never run."""
        text = self.cells[column]
        # Windows writes backslashes, and macOS stores accents and kana decomposed.
        spellings = [
            text,
            *(unicodedata.normalize(f, text.replace("\\", "/")) for f in ("NFC", "NFD")),
        ]
        paths = [self.table.parent / spelling for spelling in spellings]
        return next((path for path in paths if os.path.isfile(path)), paths[0])


def read_table(path: Path, required: Sequence[str], optional: Sequence[str]) -> list[Row]:
    """The rows that hold anything. Column names ignore case, and other columns are ignored."""
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    _limit_size(path, path.stat().st_size)
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: save it as xlsx or CSV")
    is_workbook = path.suffix.lower() in (".xlsx", ".xlsm")
    grid = _workbook(path, required) if is_workbook else _delimited(path, required)
    if len(grid) > MAX_ROWS + _HEADER_WITHIN:
        raise InputError(f"{path}: more than the limit of {MAX_ROWS} rows")
    found, top = _header(grid, required)
    header = _names(grid[top]) if grid else []
    if found < len(required):
        missing = ", ".join(name for name in required if name not in header)
        raise InputError(
            f"{path}: no column named {missing}; found {', '.join(filter(None, header)) or 'none'}"
        )
    known = [name for name in (*required, *optional) if name in header]
    problems = [f"{path}: two columns are named {name}" for name in known if header.count(name) > 1]
    rows = []
    for number, line in enumerate(grid[top + 1 :], top + 2):
        cells = [cell.translate(_INVISIBLE).strip() for cell in line] + [""] * len(header)
        row = Row(path, number, {name: cells[header.index(name)] for name in known})
        if any(cells[len(header) :]):
            problems.append(
                f"{row}: more cells than the header has; quote a script that holds the separator"
            )
        elif any(row.cells.values()):
            rows.append(row)
    raise_all(problems)
    if not rows:
        raise InputError(f"{path}: there is no row below the header")
    return rows


def _limit_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_BYTES // 10**6} MB")


def _names(row: list[str]) -> list[str]:
    return [
        unicodedata.normalize("NFKC", cell.translate(_INVISIBLE)).strip().lower() for cell in row
    ]


def _header(rows: Iterable[list[str]], required: Sequence[str]) -> tuple[int, int]:
    """How many required names the best of the first rows has, and which row that is."""
    counts = [len(set(_names(row)) & set(required)) for row in islice(rows, _HEADER_WITHIN)] or [0]
    return max(counts), counts.index(max(counts))


def _delimited(path: Path, required: Sequence[str]) -> list[list[str]]:
    text = read_text(path)
    head = text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN]
    separator = max(
        ",;\t",
        key=lambda s: _header((line.replace('"', "").split(s) for line in head), required)[0],
    )
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[list[str]] = []
    try:
        rows.extend(islice(reader, 2 * MAX_ROWS))
    except csv.Error as error:
        if separator == "\t":  # typed by hand, where a quotation mark is only that
            return [line.split("\t") for line in text.split("\n")]
        raise InputError(
            f"{path}, row {len(rows) + 1}: a quoted cell is not closed properly ({error})"
        ) from error
    return rows


def _workbook(path: Path, required: Sequence[str]) -> list[list[str]]:
    """The one sheet that has the columns."""
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            _limit_size(path, sum(member.file_size for member in archive.infolist()))
        book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
        sheets = {}
        for sheet in book:
            sheet.reset_dimensions()  # some programs state them wrongly
            values = islice(sheet.iter_rows(values_only=True), 2 * MAX_ROWS)
            grid = [["" if value is None else str(value) for value in row] for row in values]
            while grid and not any(grid[-1]):
                grid.pop()
            width = max(map(len, grid), default=0)
            sheets[sheet.title] = [row + [""] * (width - len(row)) for row in grid]
    except (zipfile.BadZipFile, KeyError, SyntaxError, OSError) as error:
        raise InputError(f"{path}: damaged, or not an xlsx workbook") from error
    found = {title: _header(grid, required)[0] for title, grid in sheets.items()}
    complete = [title for title in found if found[title] == len(required)]
    if len(complete) > 1:
        raise InputError(f"{path}: the sheets {' and '.join(complete)} each hold a table; keep one")
    return sheets[max(found, key=found.__getitem__)]
