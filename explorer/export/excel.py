"""Tables as the sheets of a workbook, in which text stays text and long numbers stay whole.

A workbook is a zip file of XML (ECMA-376). The libraries for it take a Python call for each cell.
"""

import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.errors import InputError
from explorer.core.provenance import EXCEL_MARK
from explorer.export.xml import DECLARATION, NOT_IN_XML, joined, portions, write_rows, xml_text

MOST_ROWS, MOST_COLUMNS, LONGEST_TEXT, LONGEST_NAME = 1_048_575, 16_384, 32_767, 31
ROUNDED_FROM = 10**15  # Excel keeps 15 digits of a number
ABBREVIATED_FROM = 10**11  # and shows one of 12 digits as 4.47701E+11, unless it has a format
FIRST_YEAR = 1901  # its calendar is wrong in 1900, and has no earlier years
DAY_ZERO, DAY = pd.Timestamp("1899-12-30").as_unit("s"), pd.Timedelta(days=1)
CELL_BYTES = 100  # at most, apart from its text
HEADER_STYLE = 1
FIRST_OWN_FORMAT = 164  # lower numbers stand for Excel's own number formats

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"


class _Styles:
    """The number formats that the cells have asked for. Style 0 is plain, and 1 the header's."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def number_of(self, shown: str) -> int:
        return self._numbers.setdefault(shown, len(self._numbers) + 2)

    def xml(self) -> str:
        numbered = list(enumerate(_escaped(self._numbers), FIRST_OWN_FORMAT))
        formats = "".join(f'<numFmt numFmtId="{n}" formatCode="{code}"/>' for n, code in numbered)
        styles = "".join(f'<xf numFmtId="{n}" applyNumberFormat="1"/>' for n, _ in numbered)
        font = '<sz val="11"/><name val="Calibri"/>'
        fills = (
            f'<fill><patternFill patternType="{kind}"/></fill>' for kind in ("none", "gray125")
        )
        return (
            f"<styleSheet {_MAIN}><numFmts>{formats}</numFmts>"
            f"<fonts><font>{font}</font><font><b/>{font}</font></fonts>"
            f"<fills>{''.join(fills)}</fills><borders><border/></borders>"
            "<cellStyleXfs><xf/></cellStyleXfs>"
            f'<cellXfs><xf/><xf fontId="1" applyFont="1"/>{styles}</cellXfs>'
            '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
            "</styleSheet>"
        )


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
    styles = _Styles()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for path, xml in _structure(list(_sheet_names(tables))).items():
            book.writestr(path, DECLARATION + xml)
        for number, table in enumerate(tables.values(), 1):
            is_huge = CELL_BYTES * table.size + table.memory_usage().sum() > 2**31
            with book.open(f"xl/worksheets/sheet{number}.xml", "w", force_zip64=is_huge) as sheet:
                _write_sheet(table, styles, sheet)
        book.writestr("xl/styles.xml", DECLARATION + styles.xml())


def column_letters(number: int) -> str:
    """As a spreadsheet counts its columns.

    >>> column_letters(0), column_letters(25), column_letters(26)
    ('A', 'Z', 'AA')
    """
    rounds, last = divmod(number, 26)
    return (column_letters(rounds - 1) if rounds else "") + chr(ord("A") + last)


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


def _structure(names: list[str]) -> dict[str, str]:
    """The files that say which sheets there are, and where."""
    parts = {f"worksheets/sheet{n}.xml": "worksheet" for n in range(1, len(names) + 1)}
    parts["styles.xml"] = "styles"
    types = {f"xl/{path}": f"{_TYPE}.{kind}" for path, kind in parts.items()}
    types["xl/workbook.xml"] = f"{_TYPE}.sheet.main"
    types["docProps/core.xml"] = "application/vnd.openxmlformats-package.core-properties"
    overrides = (f'<Override PartName="/{p}" ContentType="{t}+xml"/>' for p, t in types.items())
    sheets = (
        f'<sheet name="{name}" sheetId="{n}" r:id="rId{n}"/>'
        for n, name in enumerate(_escaped(names), 1)
    )
    properties = f"{_SCHEMAS}/package/2006/relationships/metadata/core-properties"
    return {
        "[Content_Types].xml": (
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f"{''.join(overrides)}</Types>"
        ),
        "_rels/.rels": _relationships(
            {"xl/workbook.xml": f"{_RELATIONS}/officeDocument", "docProps/core.xml": properties}
        ),
        "docProps/core.xml": (
            f'<coreProperties xmlns="{_SCHEMAS}/package/2006/metadata/core-properties" '
            'xmlns:dc="http://purl.org/dc/elements/1.1/">'
            f"<dc:description>{EXCEL_MARK}</dc:description></coreProperties>"
        ),
        "xl/workbook.xml": (
            f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><bookViews><workbookView/></bookViews>'
            f"<sheets>{''.join(sheets)}</sheets></workbook>"
        ),
        "xl/_rels/workbook.xml.rels": _relationships(
            {path: f"{_RELATIONS}/{kind}" for path, kind in parts.items()}
        ),
    }


def _relationships(kinds: dict[str, str]) -> str:
    entries = "".join(
        f'<Relationship Id="rId{n}" Type="{kind}" Target="{path}"/>'
        for n, (path, kind) in enumerate(kinds.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{entries}</Relationships>'


def _write_sheet(table: pd.DataFrame, styles: _Styles, file: IO[bytes]) -> None:
    letters = [column_letters(column) for column in range(table.shape[1])]
    widths = "".join(
        f'<col min="{n}" max="{n}" width="{32 if kind.kind == "M" else 20}" customWidth="1"/>'
        for n, kind in enumerate(table.dtypes, 1)
    )
    titles = _text_cells(pd.Series(table.columns.astype("str").str[:LONGEST_TEXT]), HEADER_STYLE)
    header = (f'<c r="{at}1"{title}' for at, title in zip(letters, titles.tolist(), strict=True))
    file.write(
        f'{DECLARATION}<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
        f"</sheetView></sheetViews>{widths and f'<cols>{widths}</cols>'}"
        f'<sheetData><row r="1">{"".join(header)}</row>'.encode()
    )
    columns = [_kept_whole(values) for _, values in table.items()]
    for rows in portions(table):
        row = xml_text(np.arange(rows.start, rows.stop) + 2)
        cells = [
            joined(f'<c r="{letter}', row, '"', _cells(values.iloc[rows], styles))
            for letter, values in zip(letters, columns, strict=True)
        ]
        write_rows(file, '<row r="', row, '">', *cells, "</row>")
    file.write(b"</sheetData></worksheet>")


def _kept_whole(values: pd.Series) -> pd.Series:
    """If one number is too long for Excel all become text, so that the column sorts as one."""
    if values.dtype.kind in "iu" and (values.astype(float).abs() >= ROUNDED_FROM).any():
        return values.astype(object).map(str).where(values.notna()).astype("str")
    return values


def _cells(values: pd.Series, styles: _Styles) -> pa.Array:
    """What follows each cell's address. A missing value stays missing."""
    if values.dtype == object or isinstance(values.dtype, pd.CategoricalDtype):
        return _mixed_cells(values.astype(object), styles)
    if isinstance(values.dtype, pd.StringDtype):
        return _text_cells(values, styles.number_of("@"))
    if values.dtype.kind == "b":
        return joined(' t="b"><v>', xml_text(values.astype("Int8")), "</v></c>", missing=None)

    if values.dtype.kind == "M":
        local = values.dt.tz_localize(None)
        number = ((local - DAY_ZERO) / DAY).where(local.dt.year >= FIRST_YEAR)
        shown = "yyyy-mm-dd hh:mm:ss" + (".000" if local.dt.microsecond.any() else "")
        # A cell has no time zone, so its format names it.
        formats = shown + values.dt.strftime(' "%Z"').fillna("") if values.dt.tz else shown
    elif values.dtype.kind == "m":
        number, formats = (values / DAY).where(values >= pd.Timedelta(0)), "[h]:mm:ss"
    else:
        number = values.astype(float).replace([np.inf, -np.inf], np.nan)
        is_long = number.abs().between(ABBREVIATED_FROM, ROUNDED_FROM) & (number % 1 == 0)
        formats = np.where(is_long, "0", "General") if is_long.any() else "General"
    cells = _number_cells(number, formats, styles)
    if (is_unfit := number.isna() & values.notna()).any():
        cells = pc.coalesce(cells, _cells(values.map(str).where(is_unfit).astype("str"), styles))
    return cells


def _mixed_cells(values: pd.Series, styles: _Styles) -> pa.Array:
    """The values of each type are written as a column of that type would be."""
    cells = np.full(len(values), None, object)
    given = values.reset_index(drop=True).dropna()
    for _, alike in given.groupby(pd.factorize(given.map(type))[0]):
        if type(alike.iloc[0]) is date and min(alike).year >= FIRST_YEAR:
            part = _number_cells((pd.to_datetime(alike) - DAY_ZERO) / DAY, "yyyy-mm-dd", styles)
        else:
            typed = _kept_whole(alike.infer_objects())
            part = _cells(typed.map(str).astype("str") if typed.dtype == object else typed, styles)
        cells[alike.index] = part.to_pylist()
    return pa.array(cells, pa.large_string())


def _number_cells(numbers: pd.Series, formats: object, styles: _Styles) -> pa.Array:
    """`formats` is one number format, or one for each number."""
    which, distinct = pd.factorize(np.atleast_1d(np.asarray(formats, object)))
    style = np.array([styles.number_of(shown) for shown in distinct])[which]
    style = np.broadcast_to(style, len(numbers))
    return joined(' s="', xml_text(style), '"><v>', xml_text(numbers), "</v></c>", missing=None)


def _text_cells(texts: pd.Series, style: int) -> pa.Array:
    if (texts.str.len() > LONGEST_TEXT).any():
        raise InputError(
            f'A text in column "{texts.name}" is longer than the {LONGEST_TEXT:,} characters of '
            "an Excel cell. Choose CSV or Parquet."
        )
    # Excel reads _x0001_ as that character, so text that looks like this is escaped too.
    escaped = f"{NOT_IN_XML}|_x[0-9A-Fa-f]{{4}}"
    if texts.str.contains(escaped).any():
        texts = texts.str.replace(escaped, lambda m: f"_x{ord(m[0][0]):04X}_{m[0][1:]}", regex=True)
    start = f' s="{style}" t="inlineStr"><is><t xml:space="preserve">'
    return joined(start, xml_text(texts), "</t></is></c>", missing=None)


def _escaped(texts: Iterable[str]) -> list[str]:
    return xml_text(pd.Series(list(texts), dtype="str")).to_pylist()
