"""Tables as the sheets of a workbook, in which text stays text and long numbers stay whole."""

import io
import math
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime, timedelta
from functools import cache
from typing import IO, Any

import numpy as np
import pandas as pd
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from explorer.core.errors import InputError
from explorer.core.folders import drafts_folder
from explorer.core.provenance import EXCEL_MARK

MOST_ROWS, MOST_COLUMNS, LONGEST_TEXT, LONGEST_NAME = 1_048_575, 16_384, 32_767, 31
ROUNDED_FROM = 10**15  # Excel keeps 15 digits of a number
ABBREVIATED_FROM = 10**11  # and shows one of 12 digits as 4.47701E+11, unless it has a format
FIRST_YEAR = 1901  # its calendar is wrong in 1900, and has no earlier years
TEXT = "@"


def write_excel(tables: Mapping[str, pd.DataFrame], file: IO[bytes]) -> None:
    """One sheet for each table. A column may mix types, as the values of settings do."""
    for name, table in tables.items():
        for count, most, what in zip(
            table.shape, (MOST_ROWS, MOST_COLUMNS), ("rows", "columns"), strict=True
        ):
            if count > most:
                raise InputError(
                    f"The {name} table has {count:,} {what}, and an Excel sheet holds "
                    f"{most:,}. Choose a lower level, or CSV or Parquet."
                )
    packed = io.BytesIO()
    # XlsxWriter leaves its drafts behind if it fails.
    with tempfile.TemporaryDirectory(dir=drafts_folder(), ignore_cleanup_errors=True) as drafts:
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": drafts})
        book.set_properties({"comments": EXCEL_MARK})
        for name, table in zip(_sheet_names(tables), tables.values(), strict=True):
            _add_sheet(book, name, table)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
    file.write(packed.getvalue())


def _sheet_names(names: Iterable[str]) -> Iterator[str]:
    """The nearest names that Excel allows."""
    taken = {"", "history"}
    for wanted in names:
        name = stem = re.sub(r"[\[\]:*?/\\\x00-\x1f]", "_", wanted)[:LONGEST_NAME].strip("'")
        number = 1
        while name.lower() in taken:
            number += 1
            name = f"{stem[: LONGEST_NAME - 5]} {number}"
        taken.add(name.lower())
        yield name


def _add_sheet(book: Any, name: str, table: pd.DataFrame) -> None:
    """Each type is written by name, for `write` would take "{=1}" for a formula."""
    style = cache(lambda shown: book.add_format({"num_format": shown}) if shown else None)
    bold, sheet = book.add_format({"bold": True}), book.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    for column, (title, values) in enumerate(table.items()):
        sheet.set_column(column, column, 32 if values.dtype.kind == "M" else 20)
        _write_text(sheet, 0, column, str(title)[:LONGEST_TEXT], bold)
    columns = [_cells(values) for _, values in table.items()]
    for row, cells in enumerate(zip(*columns, strict=True), 1):
        for column, value in enumerate(cells):
            if value is None:
                continue
            shown = _number_format(value)
            if shown == TEXT and len(str(value)) > LONGEST_TEXT:
                raise InputError(
                    f'A text in column "{table.columns[column]}" is longer than the '
                    f"{LONGEST_TEXT:,} characters of an Excel cell. Choose CSV or Parquet."
                )
            if shown == TEXT:
                _write_text(sheet, row, column, str(value), style(TEXT))
            elif isinstance(value, bool):
                sheet.write_boolean(row, column, value)
            elif isinstance(value, int | float):
                sheet.write_number(row, column, value, style(shown))
            else:
                local = value.replace(tzinfo=None) if isinstance(value, datetime) else value
                sheet.write_datetime(row, column, local, style(shown))


def _cells(values: pd.Series) -> list[Any]:
    """Python's own values, with None for a missing one."""
    if values.dtype.kind in "iu" and (values.astype(float).abs() >= ROUNDED_FROM).any():
        values = values.astype(object).map(str).where(values.notna())  # so the column sorts as one
    cells = values.astype(object).where(values.notna(), None)
    return [cell.item() if isinstance(cell, np.number | np.bool_) else cell for cell in cells]


def _number_format(value: Any) -> str:
    """How Excel is to show `value`. What it cannot hold exactly becomes text."""
    if isinstance(value, int) and abs(value) >= ROUNDED_FROM:
        return TEXT
    if isinstance(value, int | float) and math.isfinite(value):
        return "0" if ABBREVIATED_FROM <= abs(value) < ROUNDED_FROM and value % 1 == 0 else ""
    if isinstance(value, datetime) and value.year >= FIRST_YEAR:
        fraction = ".000" if value.microsecond else ""
        zone = f' "{value.tzname()}"' if value.tzname() else ""  # a cell has no time zone
        return f"yyyy-mm-dd hh:mm:ss{fraction}{zone}"
    if isinstance(value, date) and value.year >= FIRST_YEAR:
        return "yyyy-mm-dd"
    if isinstance(value, timedelta) and value >= timedelta(0):
        return "[h]:mm:ss"
    return TEXT


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would copy such text into the sheet as XML. In pieces it is escaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)
