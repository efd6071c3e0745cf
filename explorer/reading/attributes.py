"""Joining what tables say about vertices to the vertices' ids."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.options import ReadOptions
from explorer.reading.ids import canonical, international
from explorer.reading.inputs import answered
from explorer.reading.records import Records
from explorer.reading.sniffing.survey import survey_of_vertex_tables
from explorer.reading.table import ID
from explorer.reading.text import Text, as_text
from explorer.reading.vertex_tables import VertexTable, vertex_table


class Joiner(NamedTuple):
    """The ids of a network, and what is known of their spelling."""

    ids: Text
    side_names: tuple[str, str] | None
    phone_region: str | None
    has_phones: bool

    def joined(
        self, attributes: pd.DataFrame, tables: Sequence[VertexTable]
    ) -> tuple[pd.DataFrame, list[str]]:
        """The attributes with those of the tables, and for each table a note of what matched."""
        notes, count = [], len(self.ids)
        for table in tables:
            aligned, remedy = self.aligned(table.rows), ""
            if not len(aligned) and self.side_names:
                aligned, remedy = self._aligned_to_a_side(table, self.side_names)
            attributes = overlaid(attributes, aligned) if len(aligned) else attributes
            notes.append(
                f"{table.name}: {len(aligned):,} of its {len(table.rows):,} rows matched a vertex; "
                f"{count - len(aligned):,} of {count:,} vertices are not in it.{remedy}"
            )
        return attributes, notes

    def aligned(self, described: pd.DataFrame) -> pd.DataFrame:
        """The first row about each vertex, indexed by the vertex's number."""
        keys = international(ids_of(described), self.phone_region)
        found = pc.index_in(keys, self.ids)
        if found.null_count:
            keys, ids = (canonical(each, self.has_phones) for each in (keys, self.ids))
            found = pc.coalesce(found, pc.index_in(keys, ids))
        vertex = pd.Index(found.fill_null(-1).to_numpy())
        return described.drop(columns=ID).set_axis(vertex)[(vertex >= 0) & ~vertex.duplicated()]

    def _aligned_to_a_side(
        self, table: VertexTable, sides: tuple[str, str]
    ) -> tuple[pd.DataFrame, str]:
        """Where an id is on both sides, each has its side's name in front."""

        def aligned_to(side: str) -> pd.DataFrame:
            return self.aligned(table.rows.assign(id=f"{side} " + table.rows[ID]))

        if side := table.side_among(sides):
            return aligned_to(side), ""
        first, second = map(aligned_to, sides)
        if len(first) and len(second):
            remedy = ' Its ids are on both sides. Call their column "{}" or "{}" to choose one.'
            return first[:0], remedy.format(*sides)
        return first if len(first) else second, ""


def with_vertex_tables(records: Records, options: ReadOptions, has_phones: bool) -> Records:
    """Rows that were read earlier, with the tables that `options.nodes` names."""
    ids = ids_of(pd.DataFrame({ID: records.ids}))
    sides = records.sides.names if records.sides else None
    # A table has the ids without a side's name in front.
    bare = [pc.replace_substring(ids, f"{side} ", "", max_replacements=1) for side in sides or ()]
    known = pc.unique(pa.concat_arrays([ids, *bare]))
    tables = [vertex_table(entry, known) for entry in answered(survey_of_vertex_tables(options))]
    joiner = Joiner(ids, sides, records.phone_region, has_phones)
    attributes, notes = joiner.joined(records.attributes, tables)
    return replace(records, attributes=attributes, notes=(*records.notes, *notes))


def ids_of(described: pd.DataFrame) -> Text:
    ids = pa.Table.from_pandas(described[[ID]]).column(ID)
    return pc.utf8_trim_whitespace(as_text(ids.combine_chunks()))


def overlaid(attributes: pd.DataFrame, newer: pd.DataFrame) -> pd.DataFrame:
    newer = newer.reindex(attributes.index)
    for name in attributes.columns.intersection(newer.columns):
        both = newer[name].astype(object).fillna(attributes[name].astype(object)).infer_objects()
        newer[name] = both.astype("str") if both.dtype == object else both
    return pd.DataFrame(dict(attributes.items()) | dict(newer.items()), attributes.index)
