"""Where a grid's titles end, and whether a header follows."""

import re
from collections import Counter
from itertools import chain, groupby, takewhile, zip_longest

from explorer.core.errors import InputError, Reading
from explorer.core.options import GROUPS, NEIGHBOURS, ROW, ReadOptions
from explorer.reading import limits
from explorer.reading.formats.cells import Grid
from explorer.reading.formats.layouts import Layout, comments, is_value
from explorer.reading.lists import are_lists_of_ids
from explorer.reading.names import (
    is_column_name,
    is_named,
    named_like,
    names_both_ends,
    squashed,
    words,
)
from explorer.reading.table import column_names, no_edges, numbered_columns

TITLE_ROWS = 100
Row = list[str]
_is_flag = re.compile("(?i)true|false|yes|no").fullmatch
_has_digits = re.compile(r"[\d@]").search  # as ids such as "u17" and addresses do


def find_layout(
    name: str, grid: Grid, options: ReadOptions, edges: bool, spaced: bool = False
) -> Layout:
    """Lay out a table, of edges or of other things, from its first rows."""
    remedy = "Give each edge a row of its own."
    limits.check(name, "the number of columns", grid.width.max(initial=0), limits.COLUMNS, remedy)
    grid = grid.unguarded()
    is_comment = comments(grid, spaced)
    plain = grid.where(~is_comment)
    rows = [plain.row(index) for index in range(min(len(plain), 3 * TITLE_ROWS))]
    if not rows:
        raise no_edges(name)
    is_listing = options.layout in (NEIGHBOURS, GROUPS)
    if not any(_names_the_ends(row, options) for row in rows[:TITLE_ROWS]) and not options.header:
        has_names = set(rows[0]).isdisjoint(chain(*rows[1:]))
        if (is_listing or (edges and are_lists_of_ids(rows))) and not has_names:
            return Layout(numbered_columns(int(plain.width.max())), (), 0, spaced, ())
    start = _first_table_row(rows, options)
    remark = _last_remark(grid.where(is_comment & (grid.lines < plain.lines[start])))
    if options.header is None and not start and _is_header_in_a_comment(remark, rows):
        return Layout(column_names(remark), (), int(plain.lines[0]), spaced, ())
    line, first, body = int(plain.lines[start]), rows[start], rows[start + 1 :]
    notes: tuple[str, ...] = ()
    if start:
        notes += (f"{name}: title lines skipped above the table: {start:,}.",)
    has_header = options.header
    lower = body[0] if len(body) > 1 and _continues_a_header(first, *body[:2]) else []
    body = body[bool(lower) :]
    if has_header is None and (
        lower or _names_the_ends(first, options) or _heads_a_matrix(first, body)
    ):
        has_header = True
    elif has_header is None and any(map(is_value, first)):
        has_header = _counts_columns(first) and not any(is_value(row[0]) for row in body or [first])
    elif has_header is None:
        has_header = not edges or _is_header(f"{name}, line {line}", first, body)
        notes += (f"{name}: line {line} was read as {'a header' if has_header else 'data'}.",)
    if has_header and _counts_columns(first):
        return Layout(numbered_columns(len(first)), (), line + 1, spaced, notes)
    if has_header:
        header = ["", *first] if _lacks_its_corner(first, body) else first
        names = header
        if lower:
            both = zip_longest(header, lower, fillvalue="")
            names, line = [" ".join(dict.fromkeys(c)) for c in both], int(plain.lines[start + 1])
        return Layout(column_names(names), tuple(header), line + 1, spaced, notes)
    usual = Counter(plain.width[start:].tolist()).most_common(1)[0][0]
    width = int(plain.width[start:].max()) if spaced and usual > 2 else max(usual, len(first))
    return Layout(numbered_columns(width), (), line, spaced, notes)


def _continues_a_header(upper: Row, lower: Row, below: Row) -> bool:
    """Whether a header has a second row, as cells that are merged down or across show."""
    is_merged_down = any(one and one == other for one, other in zip(upper[:2], lower, strict=False))
    heads_values = any(
        cell and not is_value(cell) and is_value(own)
        for cell, own in zip(lower, below, strict=False)
    )
    is_merged_across = "" in upper[1:] and all(lower) and sum(map(is_column_name, lower)) > 1
    return ((is_merged_down and heads_values) or is_merged_across) and not any(map(is_value, lower))


def _is_header_in_a_comment(remark: Row, rows: list[Row]) -> bool:
    """As "# source target weight" and "# index, name" are, above rows of as many cells."""
    if not len(remark) == max(map(len, rows[:20])) > 1 or names_both_ends(rows[0]):
        return False
    return names_both_ends(remark) or named_like("id", remark)[:1] == [0]


def _last_remark(remarks: Grid) -> Row:
    """The words of the last comment, which may be a header, as in "# source target weight"."""
    marked, *others = remarks.row(len(remarks) - 1) if len(remarks) else [""]
    return list(filter(None, [marked.lstrip("#% "), *others]))


def _first_table_row(rows: list[Row], options: ReadOptions) -> int:
    """The first row that names the ends, or else the first that is no title by its looks."""
    for index, row in enumerate(rows[:TITLE_ROWS]):
        is_header = options.header is not False and _names_the_ends(row, options)
        is_amid_data = index and _recurs(row, rows[:index]) and _recurs(row, rows[index + 1 :])
        if is_header and not is_amid_data:
            return index
    filled = [sum(map(bool, row)) for row in rows]
    usual = Counter(filled[::-1]).most_common(1)[0][0]
    for index, row in enumerate(rows[:TITLE_ROWS]):
        body = rows[index + 1 :]
        holds_ids = all(map(is_value, filter(None, row[:2]))) or _recurs(row, body)
        if filled[index] >= usual or holds_ids or _heads_a_matrix(row, body):
            return index
    return 0


def _names_the_ends(row: Row, options: ReadOptions) -> bool:
    # "From,2031-03-01,To,2031-03-09" is a title, but "source,target,2030,2031" a header.
    row = list(takewhile(lambda cell: not is_value(cell), row))
    ends = (str(end).split("+") for end in (options.source, options.target) if end)
    given = set(map(squashed, chain(*ends, options.shared))) - {squashed(ROW)}
    if given and given <= set(map(squashed, row)):
        return True
    could_be_ids = all(re.fullmatch(r"\w+\d", cell) for cell in row[:2])  # "user1", "user2"
    return names_both_ends(row) and not could_be_ids


def _is_header(place: str, row: Row, body: list[Row]) -> bool:
    """Whether a first row of words, which does not name the ends, is unlike the rows below it."""
    if _recurs(row, body):
        return False
    for index, cell in enumerate(row):
        below = [other[index] for other in body if index < len(other) and other[index]][:20]
        is_flags = all(map(_is_flag, below)) and not _is_flag(cell)
        is_unlike = (
            is_flags
            or all(map(is_value, below))
            or (all(map(_has_digits, below)) and not _has_digits(cell))
        )
        if cell and below and is_unlike:
            return True
    ends = Counter(cell for other in body for cell in other[:2])
    is_alike = all(_shape(cell) in map(_shape, ends) for cell in row[:2]) and row not in body
    if is_alike and _has_digits(row[0]):
        return False
    if sum(map(is_column_name, row)) > 1 or any(is_named(cell, "weight", "id") for cell in row):
        return True
    # Ids that seldom recur say nothing by their absence, and only their shape is left to go by.
    are_rare = sum(count == 1 for count in ends.values()) > len(body) / 2
    is_telling = len(_shape(row[0])) > 2 and set(words(row[0])).isdisjoint(words(row[-1]))
    if len(body) < 3 or (are_rare and is_alike and is_telling):
        return False
    raise InputError(
        f'{place}: "{", ".join(row)[:80]}" may be a header or the first edge.',
        "header",
        ("true", "false"),
        [
            Reading("It names the columns", {"header": True}),
            Reading("It is an edge", {"header": False}),
        ],
    )


def _recurs(row: Row, body: list[Row]) -> bool:
    """Whether one of a row's first two cells is an end of a different row."""
    ends = {cell for other in body if other != row for cell in other[:2] if cell}
    return not ends.isdisjoint(row[:2])


def _shape(cell: str) -> str:
    """Such as "Aa Aa" for a full name, and "a0" for "user17"."""
    signs = (
        "0" if s.isdigit() else "A" if s.isupper() else "a" if s.isalpha() else s for s in cell
    )
    return "".join(sign for sign, _ in groupby(signs))


def _counts_columns(row: Row) -> bool:
    """Whether the row is 0, 1, 2 and so on, as pandas heads columns that have no names."""
    return row == [str(number) for number in range(len(row))]


def _heads_a_matrix(row: Row, body: list[Row]) -> bool:
    """Whether the row leaves its corner to the labels of the rows, or lists those labels."""
    labels = [other[0] for other in body]
    is_uniform = len({bool(is_value(cell)) for cell in row[1:]}) == 1
    has_corner = len(row) > 2 and not row[0] and is_uniform and len(set(labels)) == len(labels)
    lists_labels = len(labels) > 2 and labels == row[1 : len(labels) + 1]
    lists_labels |= (
        len(row) > 2 and not any(map(is_value, row)) and {o[-1] for o in body} == set(row)
    )
    is_distinct = len(set(row)) == len(row)
    return (is_distinct and (has_corner or lists_labels)) or _lacks_its_corner(row, body)


def _lacks_its_corner(row: Row, body: list[Row]) -> bool:
    """Whether the rows below begin with their own names or numbers, as R writes them."""
    if len(row) < 2 or len(body) < 2 or any(len(other) != len(row) + 1 for other in body):
        return False
    labels = [other[0] for other in body]
    counted = [str(number + 1) for number in range(len(body))]
    if len(row) > 3 and len(set(labels)) == len(labels) > 3 and not any(map(is_value, row)):
        return True
    return labels == row[: len(body)] or (labels == counted and names_both_ends(row))
