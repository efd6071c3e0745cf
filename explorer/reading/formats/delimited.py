"""CSV and its kin: SNAP and KONECT files, and NetworkX's edge lists."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow.compute as pc

from explorer.core.errors import InputError
from explorer.core.options import ReadOptions
from explorer.reading import limits
from explorer.reading.files import File
from explorer.reading.formats.cells import CR, LF, Grid, split_cells
from explorer.reading.formats.headers import find_layout
from explorer.reading.formats.layouts import Layout, comments
from explorer.reading.names import is_column_name, names_both_ends
from explorer.reading.table import Part, Piece, Table, column_names, numbered_columns, sample_of
from explorer.reading.text import Text, as_text, holds, matches

HEAD_BYTES, HEAD_LINES = 1 << 16, 1000
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_LONGEST_QUOTE_LINES = 1000
_ATTRIBUTES = re.compile(rb"[ \t,;]\{(?:'.*)?\}[ \t]*(?:\r|\n|$)")


@dataclass(frozen=True)
class _Dialect:
    name: str
    separator: str
    layout: Layout
    keys: tuple[str, ...] | None  # of the dictionaries that end NetworkX's lines

    def piece(self, block: bytes, first_line: int, fraction: float) -> Piece:
        grid = split_cells(self.name, block, self.separator, self.keys is not None, first_line)
        self._check_quotes(grid)
        piece = self.layout.piece(f"{self.name}, line", grid, fraction)
        if self.keys is None:
            return piece
        return replace(piece, column=partial(self._column, piece), grid=None)

    def _check_quotes(self, grid: Grid) -> None:
        """Two ditto marks in one column make a cell of the whole rows between them."""
        if self.separator == " " or not holds(grid.cells, b"\n"):
            return
        breaks, separators = (
            pc.count_substring(grid.cells, mark).to_numpy() for mark in ("\n", self.separator)
        )
        edge = f"[{self.separator}\r\n]"
        holds_rows = (breaks > 0) & (separators == breaks * (len(self.layout.columns) - 1))
        holds_rows &= matches(grid.cells, f"(?s){edge}.*{edge}") | ((breaks > 2) & (separators > 6))
        if len(self.layout.columns) > 1 and holds_rows.any():
            line = grid.lines[np.searchsorted(grid.first, holds_rows.argmax(), "right") - 1]
            raise InputError(
                f"{self.name}, line {line}: a stray quotation mark makes one cell of the rows "
                "below it. Delete it, and the one that closes it."
            )

    def _column(self, piece: Piece, index: int) -> Text:
        if index < 2 or self.keys is None:
            return piece.text(index)
        key = self.keys[index - 2]
        pattern = rf"'{key}': (?:np\.\w+\()?'?(?P<value>[^,')}}]*)"
        value = pc.struct_field(pc.extract_regex(piece.text(2), pattern), 0)
        return value.fill_null("1") if key == "weight" else as_text(value)


def delimited_table(file: File, options: ReadOptions, edges: bool) -> Table:
    head = b""
    for block, _, _ in _whole_rows(file, HEAD_BYTES):
        head += block
        if _line_ends(head) >= HEAD_LINES or len(head) > 16 * HEAD_BYTES:
            break
    braces = bool(_ATTRIBUTES.search(head[:4096].partition(b"}")[0] + b"}"))
    separator, grid = _split_best(file.name, head, braces, options.separator)
    layout = find_layout(file.name, grid, options, edges, separator == " ")
    columns, keys = layout.columns, None
    if braces and len(columns) == 3 and not layout.header:
        keys = _dictionary_keys(file)
        columns = column_names(["source", "target", *keys])
    dialect = _Dialect(file.name, separator, layout, keys)

    def parts() -> Iterator[Part]:
        return (partial(dialect.piece, *block) for block in _whole_rows(file))

    return Table(
        file.name,
        f"text separated by {SEPARATORS[separator]}",
        columns,
        sample_of(dialect.piece(head, 1, 0.0), len(columns)),
        parts,
        named=columns != numbered_columns(len(columns)),
        point_is_decimal=separator in ", ",
        notes=layout.notes,
    )


def _dictionary_keys(file: File) -> tuple[str, ...]:
    """From the whole file, since the only edges with a weight may be its last."""
    keys: dict[str, None] = {}
    for block, _, _ in _whole_rows(file):
        keys |= dict.fromkeys(re.findall(r"'(\w+)': ", block.decode()))
        remedy = "Write the edges with fewer attributes."
        limits.check(file.name, "the number of attributes", len(keys), limits.COLUMNS, remedy)
    return tuple(keys)


def _split_best(name: str, head: bytes, braces: bool, given: str | None) -> tuple[str, Grid]:
    """Split by the separator that finds a header, or else by the first that splits most rows."""
    grids, refusals = {}, []
    for separator in {"tab": "\t", "space": " "}.get(given, given) if given else SEPARATORS:
        try:
            grids[separator] = split_cells(name, head, separator, braces)
        except InputError as refusal:
            refusals.append(refusal)
    if not grids:
        raise refusals[0]

    def merit(separator: str) -> tuple[bool, bool, float]:
        grid = grids[separator].where(~comments(grids[separator], separator == " "))
        share = np.count_nonzero(grid.width > 1) / max(len(grid), 1)
        # Blanks and decimal commas split many a row that is whole, so they must do clearly better.
        share *= {" ": 0.6, ",": 0.8}.get(separator, 1)
        first_rows = [grid.row(index)[:50] for index in range(min(len(grid), 20))]
        if separator != " " and any(sum(map(is_column_name, row)) > 2 for row in first_rows):
            share *= 2
        has_header = separator != " " and any(map(names_both_ends, first_rows))
        is_even = separator != " " and len(grid) > 2 and grid.width.min() == grid.width.max() > 1
        return has_header, bool(is_even), share

    best = max(grids, key=merit)
    if best == "," and not given and _has_decimal_commas(grids[best]):
        best = " "
    if refusals and (best == " " or not merit(best)[-1]):
        raise refusals[0]
    return best, grids[best]


def _has_decimal_commas(grid: Grid) -> bool:
    """Whether rows split at commas are really like "ora pim 1,5"."""
    rows = [grid.row(index) for index in range(len(grid))[-50:]]
    pattern = re.compile(r"\S+ +\S+ +\d+,\d+")
    return all(pattern.fullmatch(",".join(row)) for row in rows if len(row) > 1)


def _whole_rows(file: File, size: int | None = None) -> Iterator[tuple[bytes, int, float]]:
    """Blocks that end where a row ends, each with its first line and the fraction read."""
    held, line, done = b"", 1, 0.0
    for block, fraction in file.utf8_blocks(size):
        cut = _last_row_end(held)
        if cut:
            rows = held[:cut]
            yield rows, line, done
            line += _line_ends(rows)
        else:
            remedy = "Give each edge a line of its own."
            limits.check(
                file.name, f"the length of line {line}", len(held), limits.LINE_BYTES, remedy
            )
        held, done = held[cut:] + block, fraction
    yield held, line, 1.0


def _last_row_end(text: bytes) -> int:
    """The place after the last line end outside quotes, or 0."""
    line_end = b"\n" if b"\n" in text else b"\r"
    cut = last = text.rfind(line_end, 0, len(text) - (line_end == b"\r")) + 1  # LF may follow CR
    quotes = text.count(b'"', 0, cut) if b'"' in text else 0
    for _ in range(_LONGEST_QUOTE_LINES):
        if quotes % 2 == 0:
            return cut
        earlier = text.rfind(line_end, 0, cut - 1) + 1
        cut, quotes = earlier, quotes - text.count(b'"', earlier, cut)
    return last  # the odd mark is a stray one, as in 5" disk


def _line_ends(text: bytes) -> int:
    codes = np.frombuffer(text, np.uint8)
    ends = codes == LF
    if b"\r" in text:
        ends |= (codes == CR) & ~np.append(ends[1:], False)
    return int(np.count_nonzero(ends))
