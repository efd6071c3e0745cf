"""By which column a table of vertices is joined to the edges, and which one labels them."""

from dataclasses import replace

import pyarrow.compute as pc

from explorer.core.errors import InputError, Reading
from explorer.reading.ids import canonical, phone_endings, without_point_zero
from explorer.reading.names import named_like, squashed
from explorer.reading.sniffing.columns import NUMBERS, named
from explorer.reading.sniffing.roles import given_columns
from explorer.reading.sniffing.survey import Entry
from explorer.reading.text import Text, filled, mask


def key_and_label(entry: Entry, cells: list[Text], known: Text) -> tuple[int, int | None]:
    """`cells` are the table's columns, and `known` the ids in the edges."""
    table, options = entry.table, entry.options
    assert table is not None
    given = given_columns(table, entry.columns, "key", options.key) if options.key else []
    key = given[0].index if given else _key(entry, cells, known)
    if options.label:
        labels = [c.index for c in given_columns(table, entry.columns, "label", options.label)]
    else:
        # A film's title names it, but a person's does not.
        titles = [c.index for c in entry.columns if squashed(c.name) == "title" and c.is_unique]
        labels = named_like("label", table.columns) + titles
    return key, next((label for label in labels if label != key), None)


def _key(entry: Entry, cells: list[Text], known: Text) -> int:
    """The column with most of the ids. If its values recur, people would get others' names."""

    def loosely(ids: Text) -> Text:
        ids = canonical(without_point_zero(ids), has_phones=True)
        return phone_endings(ids) if entry.options.region else ids

    known = loosely(filled(known))
    columns = [replace(column, cells=loosely(cells[column.index])) for column in entry.columns]
    by_name = named("id", columns)
    found = {c: int(mask(pc.is_in(known, c.values)).sum()) for c in [*by_name, *columns]}
    ranked = sorted(found, key=lambda column: -found[column])
    most = found[ranked[0]]
    for column in ranked:
        # Names and phone numbers do not match by chance, even if a person has several rows.
        is_sure = column in by_name or not (column.kind in NUMBERS or column.is_few)
        if (column.is_unique or is_sure) and found[column] >= most / 2:
            return column.index
    assert entry.table is not None
    choices = [entry.table.columns[column.index] for column in ranked[:4]]
    raise InputError(
        f'{entry.name}: the ids are in "{choices[0]}", but several rows have the same. '
        "Which column says whom a row describes?",
        "key",
        choices,
        [Reading(f'The ids are in "{choice}"', {"key": choice}) for choice in choices],
    )
