"""Excel workbooks. A sheet becomes a grid of text, and is then laid out like a CSV file."""

import io
import re
import zipfile
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import cache, partial
from typing import Any

import numpy as np

from explorer.core.errors import InputError
from explorer.core.options import POINTS, VERTICES, ReadOptions
from explorer.reading import limits
from explorer.reading.files import ARCHIVE_DAMAGE, ZIP_MAGIC, File, refusing
from explorer.reading.formats.cells import Grid
from explorer.reading.formats.headers import find_layout
from explorer.reading.table import SAMPLE_ROWS, Sheet, Table, sample_of

OLD_EXCEL_MAGIC = b"\xd0\xcf\x11\xe0"
_EXCEL_DIGITS = 15
_DAY_ZERO = datetime(1899, 12, 31)
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")  # the stream that holds a locked workbook
_OTHER_PACKAGES = {
    "xl/workbook.bin": "Excel's binary .xlsb",
    "mimetype": "OpenDocument",
    "[Content_Types].xml": "an Office document other than a workbook",
}
_STRAY_CELLS = "Delete stray cells far from the table, or save it as CSV."
_SHARED_TEXT = re.compile(rb"""\bt=["']s["'][^<>]*+>\s*<(?:\w+:)?v>(\d{1,15})""")
_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Za-z]{1,9}\d{1,15})[^<>]*+(?<!/)>""")
_FILLED_ROW = re.compile(rb"""[<:]row\s[^<>]*?\br=["'](\d{1,15})[^<>]*+>\s*<(?![^<>]*\br=|/)""")


def workbook_sheets(file: File) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError

    content = file.whole(as_utf8=False)
    if content.startswith(ZIP_MAGIC):
        _check_size(file.name, content, file.allowance)
    elif _ENCRYPTED in content:
        raise _locked(file.name)
    with refusing(file.name, CalamineError, OSError, ValueError, OverflowError):
        try:
            book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        except PasswordError as error:
            raise _locked(file.name) from error
        return [_sheet(file.name, len(content), book, about) for about in book.sheets_metadata]


def _sheet(file: str, file_bytes: int, book: Any, about: Any) -> Sheet:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    name, cells, left_out = Sheet.title_of(file, about.name), None, ""
    if about.typ == SheetTypeEnum.WorkSheet:
        cells = book.get_sheet_by_name(about.name, load_merged_cells=True)
        area = cells.height * cells.width  # which an .xls file does not tell beforehand
        limits.check_area(name, "its area, in cells,", area, file_bytes, _STRAY_CELLS)
    if cells is None or not cells.height:
        cells, left_out = None, "it has no cells"
    elif about.visible != SheetVisibleEnum.Visible:
        left_out = "it is hidden"
    grid = cache(partial(_grid, name, cells))
    return Sheet(file, about.name, partial(_table, name, grid), left_out=left_out)


def _table(name: str, grid: Callable[[], Grid], options: ReadOptions) -> Table:
    head = grid().where(slice(SAMPLE_ROWS))
    layout = find_layout(name, head, options, options.layout not in (VERTICES, POINTS))
    # A cell beside the table shifts nothing here, so no row is overfull.
    piece = replace(layout.piece(f"{name}, row", grid(), 1.0), overfull=np.empty(0, np.int64))
    part = partial(replace, piece)
    sample, named = sample_of(part(), len(layout.columns)), bool(layout.header)
    return Table(name, "Excel", layout.columns, sample, lambda: [part], named, notes=layout.notes)


def _grid(name: str, sheet: Any) -> Grid:
    """The rows that hold anything, under the numbers that Excel gives them."""
    if sheet is None:
        return Grid.of([])
    top, left = sheet.start
    with refusing(name, ValueError, OverflowError):
        every = enumerate(sheet.to_python(), top)
        rows = {number: row for number, row in every if row.count("") < len(row)}
    numbers = list(rows)
    # A merged cell goes down only: across, it would make a title look like a header.
    for (first, column), (last, _) in sheet.merged_cell_ranges or []:
        if first in rows and 0 <= (column := column - left) < sheet.width:
            for below in range(bisect_right(numbers, first), bisect_right(numbers, last)):
                if rows[numbers[below]][column] != "" or rows[first][column] == "":
                    break
                rows[numbers[below]][column] = rows[first][column]
    _mend_durations(list(rows.values()))
    grid = Grid.of([[_text(cell) for cell in row] for row in rows.values()])
    return replace(grid, lines=np.array(numbers, np.int64)[grid.lines - 1] + 1)


def _mend_durations(rows: list[list[Any]]) -> None:
    """A duration of a day or more comes as a date in 1900, unless its format is [h]:mm."""
    for column, cells in enumerate(zip(*rows, strict=True)):
        if all(cell.year <= 1900 for cell in cells if isinstance(cell, date)):
            for row, cell in zip(rows, cells, strict=True):
                if isinstance(cell, date):
                    row[column] = datetime.fromisoformat(str(cell)) - _DAY_ZERO


def _text(cell: Any) -> str:
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell).total_seconds(), 3), 60)
        sign = "-" * (cell.days < 0)
        clock = f"{sign}{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
        return clock.removesuffix(".000")
    if isinstance(cell, float | int) and abs(cell) >= 10**_EXCEL_DIGITS:
        return f"{cell:.15E}"  # a fair weight, but an id that has lost its digits
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return str(cell).strip()


def _locked(name: str) -> InputError:
    return InputError(f"{name}: it is locked with a password. Save a copy without one in Excel.")


def _other_package(name: str, members: list[str]) -> InputError:
    for member, format in _OTHER_PACKAGES.items():
        if member in members:
            return InputError(
                f"{name}: its format, {format}, is not read. Save it as .xlsx or CSV."
            )
    return InputError(f"{name}: an archive inside another is not read. Unpack it first.")


def _check_size(name: str, content: bytes, allowance: float) -> None:
    """Calamine fills the rectangle around a sheet's cells, however few they are."""
    with refusing(name, *ARCHIVE_DAMAGE), zipfile.ZipFile(io.BytesIO(content)) as archive:
        if not any(member.endswith("workbook.xml") for member in archive.namelist()):
            raise _other_package(name, archive.namelist())
        unpacked = sum(member.file_size for member in archive.infolist())
        limits.check_unpacked(name, unpacked, allowance)
        limits.check_document(name, unpacked)
        parts = {member: archive.read(member) for member in archive.namelist()}
    area, filled = map(sum, zip(*map(_extent, parts.values()), strict=True))
    limits.check_area(name, "the area of its sheets, in cells,", area, filled, _STRAY_CELLS)
    # A cell may refer to a shared text, and gets a copy of it.
    shared = next((xml for path, xml in parts.items() if "sharedstrings" in path.lower()), b"")
    lengths = [len(text) for text in re.split(rb"</(?:\w+:)?si>", shared)]
    if max(lengths) * filled > limits.UNPACKED_PER_BYTE * allowance:
        used = (int(number) for xml in parts.values() for number in _SHARED_TEXT.findall(xml))
        limits.check_unpacked(name, sum(lengths[n % len(lengths)] for n in used), allowance)


def _extent(xml: bytes) -> tuple[int, int]:
    """The area from A1 to a sheet's last cell, and how many cells are filled."""
    places, unplaced = _FILLED_CELL.findall(xml), _FILLED_ROW.findall(xml)
    letters = {place.rstrip(b"0123456789").upper() for place in places}
    columns = [sum((c - 64) * 26**i for i, c in enumerate(word[::-1])) for word in letters]
    rows = [int(place.upper().lstrip(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ")) for place in places + unplaced]
    filled = len(places)
    if unplaced:  # a cell may leave out its place, and then follows the one before it
        widths = [len(re.findall(rb"[<:]c[\s/>]", row)) for row in xml.split(b"row>")]
        columns, filled = [max(columns, default=0) + max(widths)], sum(widths)
    return max(columns, default=0) * max(rows, default=0), filled
