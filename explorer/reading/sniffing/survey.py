"""What each file and sheet holds, before any is read through: edges, vertices, or a question."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

import pyarrow as pa

from explorer.core.errors import InputError, Reading
from explorer.core.options import (
    ALL_SHEETS,
    COLUMN_OPTIONS,
    EDGES,
    GROUPS,
    MATRIX,
    NEIGHBOURS,
    POINTS,
    ROW,
    SKIP,
    VERTICES,
    ReadOptions,
)
from explorer.reading.files import CodePage
from explorer.reading.formats import sheets_of
from explorer.reading.formats.matrices import is_matrix, matrix_as_edges
from explorer.reading.lists import are_lists_of_ids, lists_as_edges
from explorer.reading.names import columns_called, is_named, names_both_ends, squashed
from explorer.reading.schema import Schema
from explorer.reading.sniffing.columns import CONTACTS, SEARCHED_COLUMNS, Column, Kind, columns_of
from explorer.reading.sniffing.ends import Pair
from explorer.reading.sniffing.roles import sniff_schema
from explorer.reading.table import NoEdges, Sheet, Table
from explorer.reading.text import Text, text_of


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
    schema: Schema | None = None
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
        stated = {} if options.shared else table.stated
        options = options.changed({name: getattr(options, name) or stated[name] for name in stated})
        self.layout = self.schema = self.question = None
        try:
            layout = options.layout or _evident_layout(table, self.columns, options)
            self.edges, columns = table, self.columns
            if layout in (MATRIX, NEIGHBOURS, GROUPS) and table.vertices is None:
                reshape = matrix_as_edges if layout == MATRIX else lists_as_edges
                self.edges = reshape(table, replace(options, layout=layout))
                columns = columns_of(self.edges)
                options = options.changed(dict.fromkeys(COLUMN_OPTIONS))
            if layout not in (VERTICES, POINTS):
                self.schema = sniff_schema(self.edges, columns, options)
            self.layout = layout
        except InputError as question:
            self.question = question

    @property
    def asks_for_ends(self) -> bool:
        option = self.question.option if self.question and self.table else None
        return option == "shared" or (option == "source" and not self.options.source)

    @property
    def pair(self) -> Pair | None:
        """The ends, if they are two of its own columns."""
        if self.schema and self.layout == EDGES and self.schema.source and self.schema.target:
            source, target = self.schema.source[0], self.schema.target[0]
            return Pair(self.columns[source], self.columns[target], self.columns)
        return None

    @property
    def names_ends(self) -> bool:
        return self.table is not None and names_both_ends(self.table.columns)

    @property
    def searched(self) -> list[Column]:
        return self.columns[:SEARCHED_COLUMNS]

    @property
    def kinds(self) -> set[Kind]:
        return {column.kind for column in self.searched}

    @property
    def header(self) -> tuple[str, ...]:
        return tuple(map(squashed, self.table.columns)) if self.table else ()


def survey(sources: Any, options: ReadOptions) -> list[Entry]:
    """Every file and sheet, the vertex table last. Only a path that is unusable raises an error."""
    sources = list(sources) if isinstance(sources, list | tuple) else [sources]
    if not sources:
        raise InputError("No input was given. Name at least one file.")
    paths = [Path(each) for each in (*sources, *options.nodes) if isinstance(each, str | PathLike)]
    code_page = CodePage(paths)
    entries = _examined(sources, options, code_page)
    if options.nodes:
        entries = _with_vertex_tables(entries, options, code_page)
    _leave_out_tables_of_things(entries, options.shared)
    return entries


def survey_of_vertex_tables(options: ReadOptions) -> list[Entry]:
    """Only the files that `options.nodes` names."""
    return _with_vertex_tables([], options, CodePage(list(map(Path, options.nodes))))


def _with_vertex_tables(
    entries: list[Entry], options: ReadOptions, code_page: CodePage
) -> list[Entry]:
    same = ("encoding", "decimal", "phone_region", "key", "label")
    own = ReadOptions(layout=VERTICES, overrides=options.overrides)
    own = own.changed({name: getattr(options, name) for name in same})
    described = _examined(list(options.nodes), own, code_page)
    # The edges may be another sheet of the same workbook.
    described = [entry for entry in described if not entry.names_ends] or described
    names = {entry.name for entry in described}
    entries = [entry for entry in entries if entry.schema or entry.name not in names]
    return entries + [replace(entry, adds_vertices=False) for entry in described]


def _examined(sources: list[Any], options: ReadOptions, code_page: CodePage) -> list[Entry]:
    entries = _listed(sources, options, code_page)
    _choose_named_sheets(entries)
    for entry in _undecided(entries):
        entry.open()
    _keep_columns_that_exist(entries, options)
    for entry in _undecided(entries):
        entry.examine()
    _copy_ends_by_header(entries)
    _find_vertex_tables(entries)
    _choose_among_sheets(entries)
    return entries


def _undecided(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if not entry.layout and not entry.question]


def _listed(sources: list[Any], options: ReadOptions, code_page: CodePage) -> list[Entry]:
    entries: dict[str, Entry] = {}
    for number, source in enumerate(sources, 1):
        sheets = sheets_of(source, options, code_page)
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
        named = [entry for entry in read if entry.names_ends]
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
    is_a_log = Kind.TIME in entry.kinds and not entry.kinds.isdisjoint(CONTACTS)
    return is_a_log or bool(entry.pair and entry.pair.are_linked)


def _sheet_question(sheets: list[Entry], cause: str) -> InputError:
    file, names = sheets[0].file, [str(entry.sheet.name) for entry in sheets]
    readings = [Reading(name, {"sheet": name}, table=file) for name in names]
    readings.append(Reading("All sheets together", {"sheet": ALL_SHEETS}, table=file))
    return InputError(f"{file}: {cause}. Choose one: {', '.join(names)}.", "sheet", names, readings)


def _keep_columns_that_exist(entries: list[Entry], options: ReadOptions) -> None:
    """A column that is named for all files is left to be found in those that lack it."""
    opened = {entry: entry.table for entry in _undecided(entries) if entry.table}
    for option in COLUMN_OPTIONS:
        if (name := getattr(options, option)) is None:
            continue
        lacking = [e for e, table in opened.items() if not columns_called(name, table.columns)]
        for entry in lacking if len(lacking) < len(opened) else ():
            if getattr(entry.options, option) == name:
                entry.options = entry.options.changed({option: None})
    owned = {
        e: [n for n in options.shared if n == ROW or columns_called(n, table.columns)]
        for e, table in opened.items()
    }
    if set(options.shared) == set(chain(*owned.values())):
        for entry, names in owned.items():
            entry.options = entry.options.changed({"shared": names or options.shared})


def _evident_layout(table: Table, columns: list[Column], options: ReadOptions) -> str:
    if (
        table.vertices is not None
        or options.source
        or options.target
        or options.owner
        or options.shared
    ):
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


def _copy_ends_by_header(entries: list[Entry]) -> None:
    """Where the ends are in doubt, take those of a clear table that has the same header."""
    clear = {entry.header: pair for entry in entries if (pair := entry.pair) and pair.one.name}
    for entry in entries:
        if entry.asks_for_ends and (pair := clear.get(entry.header)):
            entry.options = replace(entry.options, source=pair.one.name, target=pair.other.name)
            entry.examine()


def ids_in(entries: list[Entry]) -> Text:
    """The ends in the first rows of the tables of edges."""
    samples = (
        e.edges.sample[end] for e in entries if e.edges and e.schema for end in e.schema.ends
    )
    return pa.concat_arrays([text_of([]), *samples])


def _find_vertex_tables(entries: list[Entry]) -> None:
    """Beside tables of edges, one with a row for each vertex describes them."""
    keys = {entry: _possible_keys(entry) for entry in entries}
    edges = [entry for entry in entries if entry.schema and not keys[entry]]
    ids, headers = Column(0, "", ids_in(edges)), {entry.header for entry in edges}
    for entry in entries if edges else ():
        if entry.table and entry.schema and not entry.table.named:
            # Without a header, "7 2" may be an edge, or say that vertex 7 is in group 2.
            if any(key.shared(ids) > 0.9 * len(ids.values) for key in keys[entry]):
                message = f"{entry.name}: it may hold edges, or describe the vertices."
                entry.question = InputError(message, "layout", (VERTICES, EDGES), readings=())
        elif entry.header in headers:
            continue
        elif keys[entry] and _describes_vertices(entry, keys[entry], ids):
            entry.layout, entry.schema, entry.question = VERTICES, None, None
        elif entry.asks_for_ends and not _may_hold_edges(entry):
            entry.leave_out("it holds no two columns of parties")


def _leave_out_tables_of_things(entries: list[Entry], shared: tuple[str, ...]) -> None:
    """A row for each shared thing, with none of the people, would lend them the things' names."""
    names = set(map(squashed, shared))
    keys = {e: [c for c in e.columns if squashed(c.name) in names and c.is_unique] for e in entries}
    logs = [entry for entry in entries if entry.schema and not keys[entry]]
    people = Column(0, "", ids_in(logs))
    for entry in entries if logs else ():
        is_told = entry.layout == SKIP or entry.options.layout == EDGES
        if not keys[entry] or is_told or entry.header in (each.header for each in logs):
            continue
        others = [c for c in entry.searched if c.may_be_party and c not in keys[entry]]
        if any(c.topic == "party" or c.shared(people) for c in others):
            continue
        if entry.schema and (entry.schema.lists or any(map(_is_named_a_key, others))):
            message = f"{entry.name}: it may name more people, or the things that are shared."
            readings = [Reading("It names people", {"layout": EDGES}, table=entry.name)]
            entry.question = InputError(message, readings=readings)
        else:
            entry.leave_out("it describes the things that are shared")


def _possible_keys(entry: Entry) -> list[Column]:
    """The columns that have a row for each of their values, unless the table plainly has edges."""
    table, pair = entry.table, entry.pair
    if not table or table.vertices is not None or entry.options.layout or entry.names_ends:
        return []
    if pair and not table.named:
        return [pair.one] if pair.one.is_unique and pair.one.count >= 10 else []
    keys = [c for c in entry.searched if c.is_unique and c.is_full]
    if entry.asks_for_ends or (entry.question and entry.question.option == "two_mode"):
        return keys
    has_weak_edges = pair and not pair.are_linked and not entry.options.source
    has_ticks = entry.layout == MATRIX and entry.schema and entry.schema.sides
    return list(filter(_is_named_a_key, keys)) if has_weak_edges or has_ticks else []


def _describes_vertices(entry: Entry, keys: list[Column], ids: Column) -> bool:
    """Whether one of its keys is named like an id, or holds many of the ids in the edges."""
    is_timed = Kind.TIME in entry.kinds  # as a log is, but also people with their birthdays
    is_log = any(is_named(name, "amount", "duration", "direction") for name in entry.header)
    if is_timed and (entry.schema or is_log):
        return False
    if not is_timed and any(map(_is_named_a_key, keys)):
        return True
    named = [key for key in keys if key.kind != Kind.ROW_ID or _is_named_a_key(key)]
    return any(key.shared(ids) >= 0.3 * min(len(key.values), len(ids.values)) for key in named)


def _is_named_a_key(column: Column) -> bool:
    return is_named(column.name, "id", "label")


def _may_hold_edges(entry: Entry) -> bool:
    parties = sum(column.may_be_party for column in entry.searched)
    return parties > 1 or (parties == 1 and not entry.kinds.isdisjoint((*CONTACTS, Kind.TIME)))
