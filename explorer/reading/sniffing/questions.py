"""A question's likely readings, each with the network that it would give."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pyarrow.compute as pc

from explorer.core.errors import InputError, Reading
from explorer.core.options import (
    ALL_SHEETS,
    EDGES,
    FILE_NAME,
    GROUPS,
    MATRIX,
    NEIGHBOURS,
    POINTS,
    ROW,
    SHEET_NAME,
    SKIP,
    VERTICES,
)
from explorer.reading.ids import without_tags
from explorer.reading.lists import listed_values
from explorer.reading.rows import RowReader
from explorer.reading.sniffing.columns import CONTACTS, NUMBERS, Column, Kind
from explorer.reading.sniffing.ends import (
    ENOUGH,
    Pair,
    points_of,
    ranked_pairs,
    ranked_parties,
    siblings,
)
from explorer.reading.sniffing.roles import separator_of
from explorer.reading.sniffing.survey import Entry
from explorer.reading.table import SAMPLE_ROWS, SHOWN_ROWS, Table
from explorer.reading.text import filled, is_blank, mask, text_of

OFFERED_PAIRS = 4
_NO_ENDS = {Kind.TIME, Kind.CLOCK, Kind.AMOUNT, Kind.FLAG, Kind.EMPTY}
_LAYOUTS = {
    NEIGHBOURS: "Each row is a vertex and its neighbours",
    GROUPS: "Each row is a group whose members all know each other",
    EDGES: "Each row is an edge between its first two cells",
    MATRIX: "It is a matrix that links its rows to its columns",
    VERTICES: "Each row describes a vertex",
    POINTS: "Each row is a point, and near points are linked",
}


def posed(entry: Entry, entries: list[Entry]) -> InputError:
    """An entry's question, with its rows and its readings."""
    asked = entry.question
    assert asked is not None
    message, readings = str(asked), list(asked.readings)
    if asked.option in ("source", "target") and entry.table:
        message += _what_it_holds(entry) if entry.asks_for_ends else ""
        # Ties by sharing hold for all tables.
        is_alone = all(other.header == entry.header for other in entries if other.schema)
        offers = sorted(_offers(entry, entry.table, entries), key=lambda offer: -offer[0])
        readings = [each for _, each in offers if is_alone or "shared" not in each.changes]
    elif asked.option == "layout":
        readings = list(map(_as_layout, asked.choices))
    readings = [
        each._replace(outcome=_outcome(entry, each, entries), table=_scope(entry, each, entries))
        for each in readings
    ]
    if asked.option in ("source", "target"):
        readings = [each for each in readings if each.outcome or each.changes == {"layout": POINTS}]
    if sum(each.layout != SKIP for each in entries) > 1 and asked.option != "sheet":
        if asked.option == "source":
            readings.append(Reading(_LAYOUTS[VERTICES], {"layout": VERTICES}, "", entry.name))
        readings.append(Reading("Leave it out", {"layout": SKIP}, "", entry.name))
    option = asked.option or ("layout" if readings else "")
    question = InputError(message, option, asked.choices, readings, entry.name)
    shown = entry.table or _tried(entry, {"header": False}).table
    if shown:
        question.columns, question.rows = shown.columns, shown.first_rows(SHOWN_ROWS)
    return question


def _what_it_holds(entry: Entry) -> str:
    assert entry.table is not None
    columns, hint = entry.searched, ""
    listed = ", ".join(f"{entry.table.columns[c.index]} ({c.description})" for c in columns[:12])
    if _may_be_points(entry) and Kind.AMOUNT in entry.kinds and not ranked_parties(columns):
        hint = " It looks like a table of points."
    elif _may_have_an_owner(entry):
        hint = " If it is one person's log or list, say whose."
    elif any(column.is_unique and column.kind not in NUMBERS for column in columns[:2]):
        hint = " If it describes vertices, open it together with their edges."
    return f" It has: {listed}{' and more' * (len(columns) > 12)}.{hint}"


def _may_be_points(entry: Entry) -> bool:
    """Whether it has columns of measures, and no times or contacts."""
    measures = sum(c.kind in NUMBERS and c.topic != "party" for c in entry.searched)
    return measures > 1 and entry.kinds.isdisjoint((*CONTACTS, Kind.TIME))


def _may_have_an_owner(entry: Entry) -> bool:
    parties = ranked_parties(entry.searched)
    contacts = sum(party.kind in CONTACTS for party in parties)
    is_log = Kind.TIME in entry.kinds or bool(entry.options.owner)
    return bool(parties) and (is_log or contacts == 1 or len(entry.columns) == 1)


def _offers(entry: Entry, table: Table, entries: list[Entry]) -> Iterator[tuple[float, Reading]]:
    """The readings of a table whose ends are in doubt, each with its points."""
    columns, titles, parties = entry.searched, table.columns, ranked_parties(entry.searched)
    if entry.options.shared:
        for title in (titles[party.index] for party in parties[:OFFERED_PAIRS]):
            yield 0, Reading(f'"{title}" holds the people', {"source": title})
        return
    pairs = [p for p in ranked_pairs(columns) if _NO_ENDS.isdisjoint((p.one.kind, p.other.kind))]
    if "target" in table.stated or _may_have_an_owner(entry):
        title = table.stated.get("target") or titles[parties[0].index]
        points = 0 if pairs and pairs[0].is_affiliation else ENOUGH - 0.5
        has_twins = sum((e.file, e.header) == (entry.file, entry.header) for e in entries) > 1
        for owner in [SHEET_NAME, FILE_NAME] if has_twins else [FILE_NAME]:
            label = f'The {owner[1:-1]} is named after its owner, and "{title}" is the other party'
            yield points, Reading(label, {"owner": owner, "target": title})
    if table.stated:
        return

    for pair in pairs[:OFFERED_PAIRS]:
        if pair is pairs[0] or pair.points > 0:
            source, target = titles[pair.one.index], titles[pair.other.index]
            label = f'"{source}" and "{target}" are the ends'
            yield pair.points, Reading(label, {"source": source, "target": target})
    for pair in pairs[:1]:
        person, thing = sorted(pair.columns, key=lambda c: (c.topic != "party", c.topic == "thing"))
        if not (pair.are_linked or thing.is_unique or person.is_few or person.topic == "detail"):
            source, shared = titles[person.index], titles[thing.index]
            label = f'Those in "{source}" are tied if they have the same "{shared}"'
            yield pair.points, Reading(label, {"source": source, "shared": shared})

    for group in _lists_of_people(columns):
        source = "+".join(titles[column.index] for column in group)
        label = f'"{source}" lists a group, whose members are all tied'
        yield ENOUGH + points_of(group[0]), Reading(label, {"source": source, "shared": ROW})
    linked = [c for c in columns[1:] if Pair(columns[0], c, columns).are_linked and not c.is_few]
    if len(linked) > 1 and table.named and columns[0].is_unique:
        target = "+".join(titles[column.index] for column in linked)
        label = f'"{titles[0]}" is tied to each of "{target}"'
        yield (
            pairs[0].points + 1 if pairs else 0,
            Reading(label, {"source": titles[0], "target": target}),
        )
    elif len(linked) > max(len(columns) / 2, 1):
        yield from ((ENOUGH, _as_layout(layout)) for layout in (NEIGHBOURS, GROUPS))
    if len(columns) > 2 and all(column.kind in (*NUMBERS, Kind.FLAG) for column in columns[1:]):
        yield 0, _as_layout(MATRIX)
    if _may_be_points(entry):
        yield (ENOUGH / 2 if Kind.AMOUNT in entry.kinds else 0), _as_layout(POINTS)


def _as_layout(layout: str) -> Reading:
    return Reading(_LAYOUTS[layout], {"layout": layout})


def _lists_of_people(columns: list[Column]) -> Iterator[list[Column]]:
    """Single columns whose cells are lists, and numbered columns that draw on the same ids."""
    for column in columns:
        is_fit = column.kind not in _NO_ENDS and column.topic != "detail"
        if separator := is_fit and separator_of(column, []):
            listed = listed_values(column.cells, separator)[0]
            yield from [[column]] if len(listed) > 1.2 * len(column.cells) else []
    yield from (
        group for group in siblings(columns) if Pair(group[0], group[1], columns).are_linked
    )


def _scope(entry: Entry, reading: Reading, entries: list[Entry]) -> str:
    """One answer about owners serves all files, if they are alike."""
    if reading.changes.get("owner") and all(e.header in ((), entry.header) for e in entries):
        return ""
    return reading.table or entry.name


def _tried(entry: Entry, changes: dict[str, Any]) -> Entry:
    trial = replace(entry, options=entry.options.changed(changes), layout=None, question=None)
    if trial.table is None:
        trial.open()
    if trial.table and not trial.layout and not trial.question:
        trial.examine()
    return trial


def _outcome(entry: Entry, reading: Reading, entries: list[Entry]) -> str:
    if sheet := reading.changes.get("sheet"):
        own = [e for e in entries if e.file == entry.file and e.sheet.name == sheet]
        return "" if sheet == ALL_SHEETS or not own else network_in_words(_tried(own[0], {}))
    trial = _tried(entry, reading.changes)
    if trial.question and trial.question.option == "two_mode":
        trial = _tried(trial, {"two_mode": False})
    return network_in_words(trial)


def network_in_words(entry: Entry) -> str:
    """The size of the network in the first rows, and one of its edges."""
    table, schema = entry.edges, entry.schema
    if table is None or schema is None:
        return ""
    piece = (reader := RowReader(table.name, schema, skip_bad_rows=True)).rows(lambda: table.head)
    source, target, _ = reader.ends(piece)
    rows = len(table.head)
    part = f" in the first {rows:,} rows" if rows >= SAMPLE_ROWS / 5 else ""
    if not schema.target:
        people = [person[:40] for person in filled(source).unique().to_pylist()]
        return f"{len(people):,} vertices{part}, such as {people[0]}" if people else ""
    is_edge = ~is_blank(source) & ~is_blank(target)
    is_edge &= bool(schema.sides) | mask(pc.not_equal(source, target))
    ends = list(zip(*(end.filter(is_edge).to_pylist() for end in (source, target)), strict=True))
    if not ends:
        return ""
    sided = [((0, one), (int(bool(schema.sides)), other)) for one, other in ends]
    vertices, edges = {end for pair in sided for end in pair}, set(map(frozenset, sided))
    one, other = (end[:40] for end in without_tags(text_of(ends[0])).to_pylist())
    return f"{len(vertices):,} vertices and {len(edges):,} edges{part}, such as {one} – {other}"
