"""A look at each file and sheet, which works even when reading them raises a question."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from explorer.core.errors import InputError
from explorer.core.options import COLUMN_OPTIONS, EDGES, VERTICES, ReadOptions
from explorer.reading.names import columns_called
from explorer.reading.sniffing.keys import key_and_label
from explorer.reading.sniffing.questions import network_in_words, posed
from explorer.reading.sniffing.survey import Entry, ids_in, survey
from explorer.reading.table import SHOWN_ROWS


@dataclass(frozen=True)
class Preview:
    """One file or sheet as it is being read. `ReadOptions.changed(changes, name)` corrects it."""

    name: str
    file: str
    sheet: str | None  # or the title of one network among several in its file
    format: str
    layout: str | None  # one of `options.LAYOUTS`, or None while there is a question
    left_out: str  # why its layout is "skip"
    columns: tuple[str, ...]
    kinds: tuple[str, ...]  # what each column holds, such as "addresses"
    roles: tuple[str, ...]  # one of `options.COLUMN_OPTIONS`, "shared", "weight" or ""
    rows: tuple[tuple[str, ...], ...]
    has_header: bool
    encoding: str | None  # None for Unicode
    given: ReadOptions  # what the user has said that holds for this table
    outcome: str  # the network of its first rows, in a few words
    question: InputError | None


def previews(sources: Any, options: ReadOptions | None = None) -> list[Preview]:
    """Every file and sheet of what `load` takes, from their first rows alone.

    Parameters
    ----------
    sources : path, DataFrame or a list of them
        Only a path that cannot be opened at all raises `InputError`.
    options : ReadOptions, optional
        What the user has said so far.

    Examples
    --------
    >>> import pandas as pd
    >>> calls = pd.DataFrame({"caller": ["ora", "pim"], "callee": ["pim", "vex"]})
    >>> previews(calls)[0].outcome
    '3 vertices and 2 edges, such as ora – pim'
    """
    entries = survey(sources, options or ReadOptions())
    return [_preview(entry, entries) for entry in entries]


def _preview(entry: Entry, entries: list[Entry]) -> Preview:
    table, question = entry.table, entry.question and posed(entry, entries)
    columns = table.columns if table else question.columns if question else ()
    kinds = {column.index: column.description for column in entry.searched}
    role_of: dict[Any, str] = {}
    if entry.schema and entry.layout == EDGES:
        role_of = entry.schema.by_column()
    elif table and entry.layout == VERTICES:
        with suppress(InputError):
            key, label = key_and_label(entry, list(table.sample), ids_in(entries))
            role_of = {label: "label", key: "key"}
    elif table:  # what the user has said so far
        said = [(role, getattr(entry.options, role)) for role in COLUMN_OPTIONS]
        said += [("shared", name) for name in entry.options.shared]
        role_of = {at: role for role, name in said if name for at in columns_called(name, columns)}
    return Preview(
        name=entry.name,
        file=entry.file,
        sheet=entry.sheet.name,
        format=table.format if table else "",
        layout=None if question else entry.layout,
        left_out=entry.left_out,
        columns=columns,
        kinds=tuple(kinds.get(column, "") for column in range(len(columns))),
        roles=tuple(role_of.get(column, "") for column in range(len(columns))),
        rows=table.first_rows(SHOWN_ROWS) if table else question.rows if question else (),
        has_header=bool(table and table.named),
        encoding=table.encoding() if table else None,
        given=entry.options,
        outcome="" if entry.left_out else network_in_words(entry),
        question=question,
    )
