"""A question's likely readings, each with the network that it would give."""

from dataclasses import replace
from typing import Any

import pyarrow as pa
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
    SKIP,
    VERTICES,
)
from explorer.reading.ends import are_linked, likely_pairs, likely_parties, may_be_party
from explorer.reading.ids import without_tags
from explorer.reading.kinds import CONTACTS, NUMBERS, SEARCHED_COLUMNS, Column, Kind
from explorer.reading.numbers import is_numeric
from explorer.reading.rows import make_plan
from explorer.reading.survey import Entry
from explorer.reading.table import SAMPLE_ROWS, SHOWN_ROWS, typed_piece
from explorer.reading.text import is_blank, mask, text_of

OFFERED_PAIRS = 4
_LAYOUTS = {
    NEIGHBOURS: "Each row is a vertex and its neighbours",
    GROUPS: "Each row is a group whose members all know each other",
    EDGES: "Each row is an edge between its first two cells",
    MATRIX: "It is a matrix that links its rows to its columns",
    VERTICES: "Each row describes a vertex",
    POINTS: "Each row is a point, and near points are linked",
}
Answer = tuple[str, dict[str, Any]]


def posed(entry: Entry, entries: list[Entry]) -> InputError:
    """An entry's question, with its rows and its readings."""
    asked = entry.question
    assert asked is not None
    message, readings = str(asked), list(asked.readings)
    if asked.option in ("source", "target") and entry.table:
        message += _what_it_holds(entry) if entry.asks_for_ends else ""
        readings = [Reading(*answer) for answer in _ways_to_edges(entry)]
    elif asked.option == "layout":
        readings = [Reading(_LAYOUTS[each], {"layout": each}) for each in asked.choices]
    elif asked.option == "two_mode":
        labels = {True: "They are different kinds of thing", False: "They are the same vertex"}
        readings = [Reading(label, {"two_mode": value}) for value, label in labels.items()]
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


def holds_points(columns: list[Column]) -> bool:
    """Whether its rows may be points: it has columns of measures, and no times or contacts."""
    measures = [column for column in columns if column.kind in NUMBERS and column.topic != "party"]
    return len(measures) > 1 and not any(c.kind in (*CONTACTS, Kind.TIME) for c in columns)


def _what_it_holds(entry: Entry) -> str:
    assert entry.table is not None
    columns = entry.columns[:SEARCHED_COLUMNS]
    listed = ", ".join(f"{entry.table.columns[c.index]} ({c.description})" for c in columns[:12])
    parties = likely_parties(columns)
    hint = ""
    if holds_points(columns) and not any(column.kind == Kind.INTEGER for column in parties):
        hint = " It looks like a table of points."
    elif _has_an_owner(columns):
        hint = " If it is one person's log or list, say whose."
    elif parties and parties[0].is_unique:
        hint = " If it describes vertices, open it together with their edges."
    return f" It has: {listed}{' and more' * (len(columns) > 12)}.{hint}"


def _has_an_owner(columns: list[Column]) -> bool:
    parties = likely_parties(columns)
    is_log = any(column.kind in (Kind.DIRECTION, Kind.TIME) for column in columns)
    contacts = [party for party in parties if party.kind in CONTACTS]
    if len(parties) > 1 and are_linked(*likely_pairs(columns)[0]):
        return len(contacts) == 1 and is_log
    return bool(parties) and (is_log or len(contacts) == 1 or len(columns) == 1)


def _ways_to_edges(entry: Entry) -> list[Answer]:
    assert entry.table is not None
    columns, titles = entry.columns[:SEARCHED_COLUMNS], entry.table.columns
    answers: list[Answer] = [
        (
            f'"{titles[one.index]}" and "{titles[other.index]}" are the ends',
            {"source": titles[one.index], "target": titles[other.index]},
        )
        for one, other in likely_pairs(columns)[:OFFERED_PAIRS]
    ]
    if _has_an_owner(columns):
        party = titles[likely_parties(columns)[0].index]
        label = f'The file is named after its owner, and "{party}" is the other party'
        answers.insert(0, (label, {"owner": FILE_NAME, "target": party}))
    if sum(may_be_party(c) and are_linked(columns[0], c) for c in columns[1:]) > len(columns) / 2:
        answers[:0] = [(_LAYOUTS[each], {"layout": each}) for each in (NEIGHBOURS, GROUPS)]
    if len(columns) > 2 and all(is_numeric(column.cells) for column in columns[1:]):
        answers.append((_LAYOUTS[MATRIX], {"layout": MATRIX}))
    if holds_points(columns):
        is_likely = any(column.kind == Kind.AMOUNT for column in columns)
        answers.insert(0 if is_likely else len(answers), (_LAYOUTS[POINTS], {"layout": POINTS}))
    return answers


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
    table, roles = entry.edges, entry.roles
    if table is None or roles is None:
        return ""
    rows = pa.table(table.sample, table.columns)
    plan = make_plan(table, roles, replace(entry.options, skip_bad_rows=True), {}, with_time=False)
    source, target, _ = plan.ends(plan.rows(lambda: typed_piece(table.name, rows)))
    is_edge = ~is_blank(source) & ~is_blank(target)
    is_edge &= bool(roles.sides) | mask(pc.not_equal(source, target))
    ends = list(zip(*(end.filter(is_edge).to_pylist() for end in (source, target)), strict=True))
    if not ends:
        return ""
    sided = [((0, one), (int(bool(roles.sides)), other)) for one, other in ends]
    vertices, edges = {end for pair in sided for end in pair}, set(map(frozenset, sided))
    part = f" in the first {len(rows):,} rows" if len(rows) >= SAMPLE_ROWS / 5 else ""
    one, other = (end[:40] for end in without_tags(text_of(ends[0])).to_pylist())
    return f"{len(vertices):,} vertices and {len(edges):,} edges{part}, such as {one} – {other}"
