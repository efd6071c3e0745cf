"""The vertices of all tables together: their ids, their order and their attributes."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.arrays import BoolArray, IndexArray
from explorer.core.errors import InputError, Reading
from explorer.core.graph import Sides
from explorer.core.options import NONE, ReadOptions
from explorer.core.pairs import Pairs
from explorer.progress import Progress
from explorer.reading import ids as spelling
from explorer.reading.attributes import Joiner, ids_of, overlaid
from explorer.reading.numbering import Numbering
from explorer.reading.schema import Schema
from explorer.reading.table import SECOND, Table
from explorer.reading.text import Text, filled, holds, is_blank, mask, matches, prefixed
from explorer.reading.vertex_tables import VertexTable


class Vertices(NamedTuple):
    ids: pd.Index
    attributes: pd.DataFrame
    numbers: tuple[IndexArray, IndexArray]  # of each id as a source and as a target; -1 if empty
    sides: Sides | None
    notes: tuple[str, ...]


class VertexIndex:
    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._schemas: list[Schema] = []
        self._numbering = Numbering()
        self._described: list[pd.DataFrame] = []
        self._notes: list[str] = []

    @property
    def known(self) -> Text:
        return self._numbering.texts

    def enrol(self, table: Table, schema: Schema, spelled: Text, pairs: Pairs) -> Pairs:
        """Take a table's pairs, of numbers into `spelled`, and give them the index's numbers."""
        ids = pc.utf8_trim_whitespace(spelled)
        self._schemas.append(schema)
        if table.vertices is not None:
            self._described.append(table.vertices)
            self._numbering.numbers(ids_of(table.vertices))
        elif schema.hidden:
            ids = spelling.without_tags(ids)
            if (hidden := spelling.stand_ins(ids, schema.hidden)).any():
                found = ", ".join(sorted(set(ids.filter(hidden).to_pylist())))
                self._notes.append(f"{table.name}: {found} counted as empty.")
                ids = pc.if_else(hidden, "", ids)
        if table.vertices is None and holds(ids, b".0"):
            return pairs.renumbered(
                self._mended(table, schema.ends[0], ids, pairs.source),
                self._mended(table, schema.ends[-1], ids, pairs.target),
            )
        number = self._numbering.numbers(ids)
        is_unchanged = (number == np.arange(len(number))).all()
        return pairs if is_unchanged else pairs.renumbered(number, number)

    def add_if_complete(self, described: pd.DataFrame) -> None:
        """A table that numbers all vertices is the graph's own list, so its others are isolated."""
        listed = ids_of(described)
        is_numbered = matches(listed, r"\d{1,9}").all()  # and no directory of phones or names
        if is_numbered and mask(pc.is_in(filled(self.known), listed)).all():
            self._numbering.numbers(listed)

    def close(
        self,
        pairs: Pairs,
        side_names: tuple[str, str] | None,
        vertex_tables: list[VertexTable],
        progress: Progress,
    ) -> Vertices:
        """Put the ids in order, and join what the files and the vertex table say about them."""
        ids, notes = self._numbering.texts, self._notes
        number = np.arange(len(ids), dtype=np.int32)
        if (region := self._options.region) or not all(each.declares_ids for each in self._schemas):
            progress.report("Matching spellings")
            ids, number = spelling.unified(ids, region, self._has_phones, progress)
            if region or len(ids) < len(number):
                merged = "phone numbers" if region else "ids"
                notes.append(f"Spellings of {merged} merged: {len(number) - len(ids):,}.")
        numbers, is_second = (number, number), None
        if side_names:
            ids, shift, is_second = self._parted(ids, pairs.renumbered(number, number), side_names)
            numbers = shift[0][number], shift[1][number]
        order = spelling.natural_order(ids)
        order = order[~is_blank(ids)[order]]
        rank = np.full(len(ids), -1, np.int32)
        rank[order] = np.arange(len(order))
        ids = ids.take(order)
        if self._has_phones and not self._options.phone_region:
            self._check_phones(ids)
        attributes = pd.DataFrame(index=range(len(ids)))
        joiner = Joiner(ids, side_names, region, self._has_phones)
        for described in self._described:
            attributes = overlaid(attributes, joiner.aligned(described))
        attributes, matched = joiner.joined(attributes, vertex_tables)
        sides = (
            Sides(side_names, is_second[order]) if side_names and is_second is not None else None
        )
        attributes = attributes.drop(columns=SECOND, errors="ignore")
        numbers = rank[numbers[0]], rank[numbers[1]]
        return Vertices(pd.Index(ids, dtype="str"), attributes, numbers, sides, (*notes, *matched))

    @property
    def _has_phones(self) -> bool:
        return any(schema.has_phones for schema in self._schemas)

    def _check_phones(self, ids: Text) -> None:
        """Which spellings are one number depends on the country, and only the user knows that."""
        if not (twins := spelling.phone_twins(ids)):
            return
        found = 'Some ids look like one phone number written in two ways, such as "{}" and "{}".'
        if len(twins) == len(self._schemas) == 1:
            self._notes.append(found.format(*twins[0]) + " A phone region would merge them.")
            return
        regions = Counter(filter(None, (spelling.region_of(full) for _, full in twins[:20])))
        readings = [
            Reading(f"They are one phone, and the country is {region}", {"phone_region": region})
            for region, _ in regions.most_common(2)
        ]
        readings.append(Reading("Keep them apart", {"phone_region": NONE}))
        question = found.format(*twins[0]) + " Which country are the phones from?"
        raise InputError(question, "phone_region", readings=readings)

    def _parted(
        self, ids: Text, pairs: Pairs, names: tuple[str, str]
    ) -> tuple[Text, IndexArray, BoolArray]:
        """The ids of a two-mode network, the old ids' new numbers on each side, and the sides."""
        on_side = np.zeros((2, len(ids)), np.bool_)
        on_side[0, pairs.source] = on_side[1, pairs.target] = True
        for described in self._described:
            if SECOND in described:
                stated = ids_of(described)
                on_side[:, mask(pc.is_in(ids, stated))] = False
                on_side[1] |= mask(pc.is_in(ids, stated.filter(described[SECOND].to_numpy(bool))))
        on_side[0] |= ~on_side[1]
        blank = is_blank(ids)
        if not (on_side.all(axis=0) & ~blank).any():
            return ids, np.tile(np.arange(len(ids), dtype=np.int32), (2, 1)), on_side[1]
        named = [pc.if_else(blank, "", prefixed(f"{name} ", ids)) for name in names]
        numbers = (np.cumsum(on_side, dtype=np.int32) - 1).reshape(on_side.shape)
        is_second = np.repeat([False, True], on_side.sum(axis=1))
        return pa.concat_arrays(named).filter(on_side.ravel()), numbers, is_second

    def _mended(self, table: Table, column: int, ids: Text, ends: IndexArray) -> IndexArray:
        """The index's number for each id as one column spells it."""
        present = np.zeros(len(ids), np.bool_)
        present[ends] = True
        own = ids.filter(present)
        if spelling.ends_in_point_zero(own):
            own = spelling.without_point_zero(own)
            title = table.columns[column]
            self._notes.append(f'{table.name}: ".0" was taken off every id in column "{title}".')
        number = np.zeros(len(ids), np.int32)
        number[present] = self._numbering.numbers(own)
        return number
