"""What a `RowFilter` does to rows and vertices: conditions, words, exclusions and merges."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from explorer.core.arrays import BoolArray, IndexArray, IntegerArray
from explorer.core.errors import InputError
from explorer.core.graph import Sides
from explorer.core.lookup import Matcher, Named, folded_text
from explorer.core.measures import is_measure
from explorer.core.options import OF_ROWS, OF_VERTICES, Condition, RowFilter
from explorer.core.vertices import vertices_named
from explorer.reading.records import Records
from explorer.reading.sharing import Visits, meetings
from explorer.reading.text import Text, mask, text_of
from explorer.reading.weighing import BAD_TIME, CROWDED, period_of, select_rows


class FilterColumn(NamedTuple):
    """A column to filter by. A measure has a `range`; any other has `values`, commonest first."""

    name: str
    of: str
    values: pd.Series | None  # how often each text occurs
    range: tuple[float, float] | None


def filter_columns(records: Records) -> list[FilterColumn]:
    """What can be filtered by: the columns of the rows, and then the vertices' attributes."""
    columns = []
    for name, of in _columns(records):
        numbers = _numbers(records, name, of)
        if numbers is not None and is_measure(numbers):
            columns.append(FilterColumn(name, of, None, (numbers.min(), numbers.max())))
        else:
            codes, texts = _categories(_cells(records, name, of))
            counts = pd.Series(np.bincount(codes, minlength=len(texts))).groupby(texts).sum()
            counts = counts[counts > 0].sort_values(ascending=False, kind="stable")
            columns.append(FilterColumn(name, of, counts, None))
    return columns


def dropped_rows(records: Records, row_filter: RowFilter) -> dict[str, IntegerArray]:
    """By reason, the rows that are unusable or that fail a condition."""
    dropped = dict(records.dropped)
    if records.sharing:
        is_idle, crowded = np.ones(len(records), np.bool_), records.things.crowded.row
        is_idle[records.things.visits.row] = False
        if records.sharing.within is not None and records.time is not None:
            dropped[BAD_TIME] = np.flatnonzero(~np.isfinite(records.time))
        dropped[CROWDED] = np.union1d(dropped.get(CROWDED, crowded[:0]), crowded[is_idle[crowded]])
        dropped["nothing to share"] = np.flatnonzero(is_idle)
    fails = failing(records, row_filter, OF_ROWS)
    if row_filter.words:
        fails |= ~holding_words(records, row_filter.words)
    return dropped | {"filtered out": np.flatnonzero(fails)}


def selected(records: Records, row_filter: RowFilter) -> tuple[BoolArray, Counter[str]]:
    """Which rows are usable, in the period and meet the conditions; and why the others are not."""
    weight = row_filter.weight or records.default_weight
    return select_rows(
        len(records),
        dropped_rows(records, row_filter),
        None if records.sharing else records.numbers.get(weight),
        period_of(row_filter, records.calendar),
        records.time,
        records.until,
    )


def kept_rows(records: Records, row_filter: RowFilter) -> IntegerArray:
    return np.flatnonzero(selected(records, row_filter)[0])


def kept_visits(records: Records, row_filter: RowFilter) -> Visits:
    """Who had which thing in the kept rows. Ids that were merged are one person."""
    is_kept, _ = selected(records, row_filter)
    person = persons(records, row_filter)
    return records.things.visits.by(np.where(is_kept, person[records.source], -1))


def events(records: Records, row_filter: RowFilter) -> tuple[IntegerArray, IndexArray, IndexArray]:
    """The kept rows, and who stands at their two ends; -1 is an empty end.

    An undirected edge among directed ones comes once each way. Where people share things, a row
    comes once for each other person who had its thing before.
    """
    if records.sharing:
        row, source, target = meetings(kept_visits(records, row_filter))
        return row.astype(np.int64), source, target
    rows = kept_rows(records, row_filter)
    person = np.append(persons(records, row_filter), np.int32(-1))
    source, target = person[records.source[rows]], person[records.target[rows]]
    if (back := records.goes_both_ways[rows]).any():
        source, target = np.append(source, target[back]), np.append(target, source[back])
        rows = np.append(rows, rows[back])
    return rows, source, target


def holding_words(records: Records, query: str) -> BoolArray:
    """Which rows hold every word or "quoted phrase" of the query, each in any column.

    Case and accents are ignored. The ids and names at a row's ends count as its columns.
    """
    query = folded_text(text_of([query]))[0].as_py()
    words = [quoted or bare for quoted, bare in re.findall(r'"([^"]+)"|([^\s"]+)', query)]
    found = np.zeros((len(words), len(records)), np.bool_)
    for codes, texts in _searched_columns(records):
        for word, is_found in zip(words, found, strict=True):
            if (holds := _holds_word(texts, word)).any():
                is_found |= np.append(holds, False)[codes]
    return np.logical_and.reduce(found)


def _searched_columns(records: Records) -> Iterator[tuple[np.ndarray, Text]]:
    """Each column as its rows' numbers into some folded texts."""
    names = [records.attributes["name"]] if "name" in records.attributes else []
    for labels in (records.ids, *names):
        texts = folded_text(text_of(labels.astype("str").fillna("")))
        yield records.source, texts
        yield records.target, texts
    for _, cells in records.columns.items():
        codes, distinct = _categories(cells)
        yield codes, folded_text(text_of(distinct))


def _holds_word(texts: Text, word: str) -> BoolArray:
    """Latin letters must begin a word, so that "arise" is not found in "summarised"."""
    holds = mask(pc.match_substring(texts, word))
    if "a" <= word[0] <= "z" and holds.any():
        at_start = "(?:^|[^a-z])" + re.escape(word).replace(r"\ ", " ")
        holds[holds] = mask(pc.match_substring_regex(texts.filter(holds), at_start))
    return holds


def failing(records: Records, row_filter: RowFilter, of: str) -> BoolArray:
    """Which rows, or which vertices, fail one of the conditions on them."""
    fails = np.zeros(len(records) if of == OF_ROWS else len(records.ids), np.bool_)
    for condition in row_filter.where:
        if _subject(records, condition) == of:
            fails |= ~_meets(records, condition, of)
    return fails


def excluded_vertices(network: Named, row_filter: RowFilter) -> IntegerArray:
    """All that the entries of `exclude` stand for: a name that two phones share means both."""
    matches = Matcher(network.ids, network.attributes).match(row_filter.exclude)
    if matches.missing:
        raise InputError(
            f'There is no vertex "{matches.missing[0]}" to exclude. Give its id or its name.'
        )
    return matches.vertices


def persons(network: Named, row_filter: RowFilter, sides: Sides | None = None) -> IndexArray:
    """For each vertex, the one that stands for it: of those merged, the first that was named."""
    person = np.arange(len(network.ids), dtype=np.int32)
    if not row_filter.merged:
        return person
    entries, names = pd.factorize(np.ravel(row_filter.merged))
    vertices = np.concatenate([vertices_named(network, [name]) for name in names])[entries]
    codes, named = pd.factorize(vertices)
    links = coo_array((np.ones(len(codes) // 2), (codes[::2], codes[1::2])), (len(named),) * 2)
    _, group = connected_components(links, directed=False)
    person[named] = named[np.unique(group, return_index=True)[1]][group]
    if sides and (sides.is_second != sides.is_second[person]).any():
        raise InputError(
            "Two vertices of different kinds ({}, {}) cannot be merged.".format(*sides.names)
        )
    return person


def _columns(records: Records) -> Iterator[tuple[str, str]]:
    yield from (
        (str(name), OF_ROWS) for name in dict.fromkeys([*records.columns, *records.numbers])
    )
    yield from ((str(name), OF_VERTICES) for name in records.attributes)


def _subject(records: Records, condition: Condition) -> str:
    """Whether a condition is about rows or vertices."""
    for name, of in _columns(records):
        if name == condition.column and condition.of in (None, of):
            return of
    known = ", ".join(name for name, of in _columns(records) if condition.of in (None, of))
    remedy = f"Choose one of: {known}." if known else "The input has none."
    raise InputError(f'There is no column "{condition.column}" to filter by. {remedy}')


def _meets(records: Records, condition: Condition, of: str) -> BoolArray:
    if condition.values is not None:
        codes, texts = _categories(_cells(records, condition.column, of))
        return texts.isin(condition.values)[codes]
    numbers = _numbers(records, condition.column, of)
    if numbers is None:
        raise InputError(f'"{condition.column}" does not hold numbers. List the values to keep.')
    low = -np.inf if condition.low is None else condition.low
    high = np.inf if condition.high is None else condition.high
    return numbers.between(low, high).to_numpy(np.bool_, na_value=False)


def _cells(records: Records, name: str, of: str) -> pd.Series:
    if of == OF_VERTICES:
        return records.attributes.rename(columns=str)[name]
    return records.columns[name] if name in records.columns else pd.Series(records.numbers[name])


def _numbers(records: Records, name: str, of: str) -> pd.Series | None:
    if of == OF_ROWS:
        return pd.Series(records.numbers[name], name=name) if name in records.numbers else None
    cells = _cells(records, name, of)
    return cells if pd.api.types.is_numeric_dtype(cells) else None


def _categories(cells: pd.Series) -> tuple[IntegerArray, pd.Index]:
    """A code for each cell, and each code's text. A blank is "", and 17.0 is "17"."""
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    texts = pd.Index(distinct).astype("str").fillna("")
    return codes, texts.str.removesuffix(".0") if cells.dtype.kind == "f" else texts
