"""What each file and sheet holds, before any is read through: edges, vertices, or a question."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from explorer.core.errors import InputError, Reading
from explorer.core.options import (
    ALL_SHEETS,
    EDGES,
    GROUPS,
    MATRIX,
    NEIGHBOURS,
    POINTS,
    SKIP,
    VERTICES,
    ReadOptions,
)
from explorer.reading.ends import are_linked, may_be_party
from explorer.reading.formats import sheets_of
from explorer.reading.formats.matrices import is_matrix, matrix_as_edges
from explorer.reading.kinds import CONTACTS, SEARCHED_COLUMNS, Column, Kind, columns_of
from explorer.reading.lists import are_lists_of_ids, lists_as_edges
from explorer.reading.names import column_called, named_like, names_both_ends, squashed
from explorer.reading.roles import Roles, find_roles
from explorer.reading.table import NoEdges, Sheet, Table

_COLUMN_OPTIONS = ("source", "target", "time", "direction")


@dataclass(eq=False)
class Entry:
    """One file or sheet. It has a `layout`, or else a `question`."""

    name: str
    file: str
    sheet: Sheet
    options: ReadOptions  # those that hold for it
    table: Table | None = None  # as it is written
    columns: list[Column] = field(default_factory=list)
    layout: str | None = None
    edges: Table | None = None  # with an edge in each row
    roles: Roles | None = None
    question: InputError | None = None
    left_out: str = ""  # why its layout is "skip"
    is_told: bool = False  # whether the user has said something about this very sheet
    adds_vertices: bool = True  # False for a vertex table that was given apart from the edges

    def leave_out(self, reason: str) -> None:
        self.layout, self.left_out, self.question = SKIP, reason, None

    def open(self) -> None:
        try:
            self.table = replace(self.sheet.open(self.options), name=self.name)
            self.columns = columns_of(self.table)
            has_rows = any(map(len, self.table.sample)) or any(map(len, self.table.pieces()))
            if not has_rows and self.table.vertices is None:
                self.leave_out("it has no rows")
        except NoEdges:
            self.leave_out("it has no rows")
        except InputError as question:
            self.question = question

    def examine(self) -> None:
        """Find its layout and its columns' roles, or the question that stands in the way."""
        assert self.table is not None
        table, options = self.table, self.options
        self.layout = self.roles = self.question = None
        try:
            layout = options.layout or _evident_layout(table, self.columns, options)
            self.edges, columns = table, self.columns
            if layout in (MATRIX, NEIGHBOURS, GROUPS) and table.vertices is None:
                reshape = matrix_as_edges if layout == MATRIX else lists_as_edges
                self.edges = reshape(table, replace(options, layout=layout))
                columns = columns_of(self.edges)
                options = options.changed(dict.fromkeys(_COLUMN_OPTIONS))
            if layout not in (VERTICES, POINTS):
                self.roles = find_roles(self.edges, columns, options)
            self.layout = layout
        except InputError as question:
            self.question = question

    @property
    def asks_for_ends(self) -> bool:
        is_open = self.question is not None and self.question.option == "source"
        return is_open and self.table is not None and not self.options.source

    @property
    def ends(self) -> list[Column]:
        if self.roles is None or self.layout != EDGES:
            return []
        return [self.columns[end] for end in self.roles.ends]

    @property
    def header(self) -> tuple[str, ...]:
        return tuple(map(squashed, self.table.columns)) if self.table else ()


def survey(sources: Any, options: ReadOptions) -> list[Entry]:
    """Every file and sheet, the vertex table last. Only a path that is unusable raises an error."""
    sources = list(sources) if isinstance(sources, list | tuple) else [sources]
    if not sources:
        raise InputError("No input was given. Name at least one file.")
    entries = _listed(sources, options)
    _choose_named_sheets(entries)
    for entry in _undecided(entries):
        entry.open()
    _keep_columns_that_exist(entries, options)
    for entry in _undecided(entries):
        entry.examine()
    _follow_twins(entries)
    _find_vertex_tables(entries)
    _choose_among_sheets(entries)
    if options.nodes:
        own = ReadOptions(layout=VERTICES, overrides=options.overrides)
        own = replace(own, encoding=options.encoding, decimal=options.decimal)
        described = survey(options.nodes, replace(own, phone_region=options.phone_region))
        # The edges may be another sheet of the same workbook.
        plain = [e for e in described if not (e.table and names_both_ends(e.table.columns))]
        described = [replace(entry, adds_vertices=False) for entry in plain or described]
        names = {entry.name for entry in described}
        entries = [entry for entry in entries if entry.roles or entry.name not in names] + described
    return entries


def _undecided(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if not entry.layout and not entry.question]


def _listed(sources: list[Any], options: ReadOptions) -> list[Entry]:
    entries: dict[str, Entry] = {}
    for number, source in enumerate(sources, 1):
        sheets = sheets_of(source, options)
        # Files of one name may come from different folders.
        mark = f" ({number})" if any(sheet.title in entries for sheet in sheets) else ""
        for sheet in sheets:
            name, file = sheet.title + mark, sheet.file + mark
            entry = entries[name] = Entry(name, file, sheet, options.of(file, name))
            entry.is_told = name != file and name in [each[0] for each in options.overrides]
            is_wanted = (name, "layout") in [each[:2] for each in options.overrides]
            is_wanted |= sheet.name is not None and sheet.name == entry.options.sheet
            if entry.options.layout == SKIP:
                entry.leave_out("you chose so")
            elif sheet.left_out and not is_wanted:
                entry.leave_out(sheet.left_out)
    return list(entries.values())


def _workbooks(entries: list[Entry]) -> list[list[Entry]]:
    """The sheets of each file that has any, apart from those that are left out."""
    books = defaultdict(list)
    for entry in entries:
        if entry.sheet.name is not None and entry.layout != SKIP:
            books[entry.file].append(entry)
    return list(books.values())


def _choose_named_sheets(entries: list[Entry]) -> None:
    """A sheet that is named for all workbooks leaves those that lack it to be worked out."""

    def is_chosen(entry: Entry) -> bool:
        return squashed(str(entry.sheet.name)) == squashed(entry.options.sheet or "")

    books = [b for b in _workbooks(entries) if b[0].options.sheet not in (None, ALL_SHEETS)]
    found = {entry.options.sheet for book in books for entry in book if is_chosen(entry)}
    for book in books:
        wanted = book[0].options.sheet
        exact = [entry for entry in book if entry.sheet.name == wanted]
        chosen = exact or list(filter(is_chosen, book))[:1]
        for entry in book:
            if chosen and entry not in chosen and not (entry.is_told and entry.options.layout):
                entry.leave_out("another sheet was chosen")
            elif not chosen and wanted in found:
                entry.options = replace(entry.options, sheet=None)
        if wanted not in found:
            book[0].question = _sheet_question(book, f'no sheet "{wanted}" holds data')


def _choose_among_sheets(entries: list[Entry]) -> None:
    """Sheets with the same columns are one log. With different ones, the user chooses."""
    for book in _workbooks(entries):
        if book[0].options.sheet or book[0].options.layout == VERTICES:
            continue
        read = [entry for entry in book if entry.layout not in (None, VERTICES, SKIP)]
        named = [entry for entry in read if entry.table and names_both_ends(entry.table.columns)]
        for entry in book if named else ():
            is_wanted = entry in named or entry.is_told or entry.layout == VERTICES
            if not is_wanted and not _looks_like_edges(entry):
                entry.leave_out("it does not name two ends, as another sheet does")
        rivals = [entry for entry in book if entry.layout not in (VERTICES, SKIP)]
        is_told = any(entry.is_told for entry in rivals)
        are_matrices = any(entry.layout == MATRIX for entry in rivals)
        is_one_log = len({frozenset(entry.header) for entry in rivals}) == 1 and not are_matrices
        if len(rivals) > 1 and not is_one_log and not is_told:
            rivals[0].question = _sheet_question(rivals, "its sheets hold different tables")


def _looks_like_edges(entry: Entry) -> bool:
    kinds = {column.kind for column in entry.columns[:SEARCHED_COLUMNS]}
    is_a_log = Kind.TIME in kinds and not kinds.isdisjoint(CONTACTS)
    return is_a_log or (len(ends := entry.ends) == 2 and are_linked(*ends))


def _sheet_question(sheets: list[Entry], cause: str) -> InputError:
    file, names = sheets[0].file, [str(entry.sheet.name) for entry in sheets]
    readings = [Reading(name, {"sheet": name}, table=file) for name in names]
    readings.append(Reading("All sheets together", {"sheet": ALL_SHEETS}, table=file))
    return InputError(f"{file}: {cause}. Choose one: {', '.join(names)}.", "sheet", names, readings)


def _keep_columns_that_exist(entries: list[Entry], options: ReadOptions) -> None:
    """A column that is named for all files is left to be found in those that lack it."""
    opened = {entry: entry.table for entry in _undecided(entries) if entry.table}
    for option in _COLUMN_OPTIONS:
        if (name := getattr(options, option)) is None:
            continue
        lacking = [e for e, table in opened.items() if column_called(name, table.columns) is None]
        for entry in lacking if len(lacking) < len(opened) else ():
            if getattr(entry.options, option) == name:
                entry.options = entry.options.changed({option: None})


def _evident_layout(table: Table, columns: list[Column], options: ReadOptions) -> str:
    if table.vertices is not None or options.source or options.target or options.owner:
        return EDGES
    if is_matrix(table):
        return MATRIX
    if table.named or table.directed is not None or not are_lists_of_ids(table.first_rows(200)):
        return EDGES
    first, others = columns[0], Column(1, "", pa.concat_arrays(table.sample[1:]))
    if len(first.values) == len(first.cells) and first.shared(others) > len(first.values) / 5:
        return NEIGHBOURS
    raise InputError(
        f"{table.name}: its rows are of unequal length. They may list neighbours, or groups.",
        "layout",
        (NEIGHBOURS, GROUPS, EDGES),
        readings=(),
    )


def _follow_twins(entries: list[Entry]) -> None:
    """A table that leaves its ends open has those of another with the same header."""
    twins = {e.header: e for e in entries if e.layout == EDGES and e.table and e.table.named}
    for entry in entries:
        twin = twins.get(entry.header)
        if twin and twin.roles and twin.table and entry.asks_for_ends:
            ends = [twin.table.columns[end] for end in twin.roles.ends]
            if len(ends) == 2:
                entry.options = replace(entry.options, source=ends[0], target=ends[1])
                entry.examine()


def _find_vertex_tables(entries: list[Entry]) -> None:
    """Beside tables of edges, one with a row for each vertex describes them."""
    keyed = {entry: keys for entry in entries if (keys := _keys(entry))}
    edges = [entry for entry in entries if entry.roles and entry not in keyed]
    samples = [e.edges.sample[end] for e in edges if e.edges and e.roles for end in e.roles.ends]
    if not samples:
        return
    ids = Column(0, "", pa.concat_arrays(samples))
    headers = {entry.header for entry in edges}
    for entry in entries:
        if entry.table and entry.roles and not entry.table.named:
            # Without a header, "7 2" may be an edge, or say that vertex 7 is in group 2.
            if entry in keyed and keyed[entry][0].shared(ids) > 0.9 * len(ids.values):
                message = f"{entry.name}: it may hold edges, or describe the vertices."
                entry.question = InputError(message, "layout", (VERTICES, EDGES), readings=())
            continue
        if entry.header in headers:
            continue
        if _describes_vertices(entry, keyed.get(entry, []), ids):
            entry.layout, entry.roles, entry.question = VERTICES, None, None
        elif entry.asks_for_ends and not _may_hold_edges(entry):
            entry.leave_out("it holds no two columns of parties")


def _describes_vertices(entry: Entry, keys: list[Column], ids: Column) -> bool:
    """Whether one of its keys is named like an id, or holds many of the ids in the edges."""
    kinds = {column.kind for column in entry.columns[:SEARCHED_COLUMNS]}
    if not keys or Kind.DIRECTION in kinds:
        return False
    is_timed = Kind.TIME in kinds  # as a log is, but also people with their birthdays
    if _is_named_a_key(keys[0]) and not is_timed:
        return True
    has_amounts = any(named_like(role, entry.header) for role in ("amount", "duration"))
    if is_timed and (entry.roles or has_amounts):
        return False
    named = [key for key in keys if key.kind != Kind.ROW_ID or _is_named_a_key(key)]
    return any(key.shared(ids) >= 0.3 * min(len(key.values), len(ids.values)) for key in named)


def _keys(entry: Entry) -> list[Column]:
    """The columns that have a row for each of their values, unless the table plainly has edges."""
    table, roles = entry.table, entry.roles
    is_open = entry.asks_for_ends or entry.layout in (EDGES, MATRIX)
    if not table or not is_open or table.vertices is not None or entry.options.layout:
        return []
    if entry.options.source or names_both_ends(table.columns):
        return []
    if entry.layout == MATRIX and not (roles and roles.sides):
        return []
    if len(ends := entry.ends) == 2 and not table.named:
        return ends[:1] if ends[0].is_unique and ends[0].count >= 10 else []
    if len(ends) == 2 and are_linked(*ends):
        return []
    keys = [column for column in entry.columns[:SEARCHED_COLUMNS] if column.is_unique]
    keys = sorted((key for key in keys if key.is_full), key=lambda key: not _is_named_a_key(key))
    return keys if entry.asks_for_ends or (keys and _is_named_a_key(keys[0])) else []


def _is_named_a_key(column: Column) -> bool:
    return any(named_like(role, [column.name]) for role in ("id", "label"))


def _may_hold_edges(entry: Entry) -> bool:
    columns = entry.columns[:SEARCHED_COLUMNS]
    parties = [column for column in columns if may_be_party(column)]
    is_a_log = any(column.kind in (*CONTACTS, Kind.TIME) for column in columns)
    return len(parties) > 1 or (len(parties) == 1 and is_a_log)
