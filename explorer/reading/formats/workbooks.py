"""Excel workbooks. A sheet becomes a grid of text, and is then laid out like a CSV file."""

import io
import re
import zipfile
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import cache, partial
from itertools import chain
from string import ascii_letters, digits
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.errors import InputError
from explorer.core.options import POINTS, VERTICES, ReadOptions
from explorer.reading import limits
from explorer.reading.files import ARCHIVE_DAMAGE, ZIP_MAGIC, File, refusing
from explorer.reading.formats.cells import Grid
from explorer.reading.formats.headers import find_layout
from explorer.reading.table import SAMPLE_ROWS, Sheet, Table, sample_of
from explorer.reading.text import Text, as_text, is_blank, text_of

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
_FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]{1,9}+\d{1,15}+)[^<>]*+(?<!/)>""")
_FILLED_ROW = re.compile(rb"""row\s[^<>]*?\br=["'](\d{1,15})[^<>]*+>\s*<(?![^<>]*\br=|/)""")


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
        return Grid(text_of([]), *np.empty((3, 0), np.int64))
    top, left = sheet.start
    with refusing(name, ValueError, OverflowError):
        rows = sheet.to_python()
    # A merged cell goes down only: across, it would make a title look like a header.
    for (first, column), (last, _) in sheet.merged_cell_ranges or []:
        first, column = first - top, column - left
        if 0 <= first < len(rows) and 0 <= column < sheet.width and rows[first][column] != "":
            for below in rows[first + 1 : last - top + 1]:
                if below[column] != "":
                    break
                below[column] = rows[first][column] if any(below) else ""
    height, width = len(rows), len(rows[0])
    columns = [_column_text([row[column] for row in rows]) for column in range(width)]
    cells = pa.concat_arrays(columns).take(np.arange(width * height).reshape(width, -1).T.ravel())
    filled = (~is_blank(cells).reshape(height, width) * np.arange(1, width + 1)).max(axis=1)
    grid = Grid(cells, np.arange(height) * width, filled, np.arange(height) + top + 1)
    return grid.where(filled > 0)


def _column_text(cells: list[Any]) -> Text:
    """A column's cells as text. Those of one type are converted together, which is far quicker."""
    types = np.fromiter(map(type, cells), object, len(cells))
    places = {kind: np.flatnonzero(types == kind) for kind in set(types)}
    values = np.fromiter(cells, object, len(cells))
    # A duration of a day or more comes as a date in 1900, unless its format is [h]:mm.
    dates = (values[places[kind]] for kind in (date, datetime) if kind in places)
    are_durations = all(cell.year <= 1900 for cell in chain(*dates))
    texts = [_text(values[own], kind, are_durations) for kind, own in places.items()]
    return pa.concat_arrays(texts).take(np.argsort(np.concatenate(list(places.values()))))


def _text(cells: np.ndarray, kind: type, are_durations: bool) -> Text:
    if kind is str:
        return pc.utf8_trim_whitespace(text_of(cells))
    if kind in (float, int):
        numbers = cells.astype(np.float64)
        is_whole = (numbers == np.floor(numbers)) & (np.abs(numbers) < 10**_EXCEL_DIGITS)
        whole = as_text(pa.array(np.where(is_whole, numbers, 0).astype(np.int64)))
        # A larger number is a fair weight, but an id that has lost its digits.
        others = (f"{n:.15E}" if abs(n) >= 10**_EXCEL_DIGITS else str(n) for n in cells[~is_whole])
        return pc.replace_with_mask(whole, pa.array(~is_whole), text_of(others))
    if kind in (date, datetime) and are_durations:
        return text_of(_clock(datetime.fromisoformat(str(cell)) - _DAY_ZERO) for cell in cells)
    if kind is datetime:
        return pc.replace_substring(as_text(pa.array(cells, pa.timestamp("us"))), ".000000", "")
    return text_of(map(_clock if kind is timedelta else str, cells))


def _clock(duration: timedelta) -> str:
    minutes, seconds = divmod(round(abs(duration).total_seconds(), 3), 60)
    sign = "-" * (duration.days < 0)
    return f"{sign}{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")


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
    places = pa.array(_FILLED_CELL.findall(xml), pa.string())
    unplaced = _FILLED_ROW.findall(xml) if xml.count(b"c>") != len(places) else []
    letters = pc.ascii_upper(pc.ascii_rtrim(places, digits)).unique().to_pylist()
    columns = [sum((ord(c) - 64) * 26**i for i, c in enumerate(word[::-1])) for word in letters]
    last_row = pc.max(pc.ascii_ltrim(places, ascii_letters).cast(pa.int64())).as_py() or 0
    filled = len(places)
    if unplaced:  # a cell may leave out its place, and then follows the one before it
        widths = [len(re.findall(rb"[<:]c[\s/>]", row)) for row in xml.split(b"row>")]
        columns, filled = [max(columns, default=0) + max(widths)], sum(widths)
    return max(columns, default=0) * max([last_row, *map(int, unplaced)]), filled
