"""`explorer.changes`: a log's breaks and successors, with their evidence in figures and words."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from explorer.core.arrays import IntegerArray
from explorer.core.display import notebook_html
from explorer.core.lookup import names_of
from explorer.links.contacts import arcs_from
from explorer.progress import Progress
from explorer.temporal.breaks import Break, find_breaks
from explorer.temporal.log import Log
from explorer.temporal.successors import find_successors


@dataclass(frozen=True, eq=False)
class Changes:
    """What changed in a log. Both tables are best first, and `docs/time.md` explains them.

    Attributes
    ----------
    breaks : DataFrame
        The times at which the structure changed.
    successors : DataFrame
        Pairs of an `old` and a `new` id that may be one person.
    """

    breaks: pd.DataFrame
    successors: pd.DataFrame
    details: list[Break]  # for each break, the edges and vertices that its row counts

    def __repr__(self) -> str:
        return f"<Changes: {len(self.breaks):,} breaks, {len(self.successors):,} successors>"

    def _repr_html_(self) -> str:
        return notebook_html(self, breaks=self.breaks, successors=self.successors)


def find_changes(log: Log, progress: Progress) -> Changes:
    log.require_times()
    pairs = find_successors(log, progress)
    breaks = find_breaks(log, pairs, progress)
    return Changes(_break_table(log, breaks), _successor_table(log, pairs), breaks)


def _break_table(log: Log, breaks: list[Break]) -> pd.DataFrame:
    def counts(field: str) -> IntegerArray:
        return np.array([len(getattr(each, field)) for each in breaks], np.int64)

    columns = {
        "time": log.dated([each.time for each in breaks]),
        "score": np.array([each.score for each in breaks]),
        "ties_ended": counts("edges_ended"),
        "ties_began": counts("edges_began"),
        "ids_ended": counts("vertices_ended"),
        "ids_began": counts("vertices_began"),
        "successors": counts("successors"),
        "sentence": pd.array([_break_sentence(log, each) for each in breaks], "str"),
    }
    return pd.DataFrame(columns)


def _break_sentence(log: Log, found: Break) -> str:
    sentence = f"Around {log.clock.in_words(found.time)}, {what_changed(found)}."
    if len(found.successors):
        sentence += f" {_count(len(found.successors), 'id')} may have been replaced."
    return sentence


def what_changed(found: Break) -> str:
    return (
        f"{_count(len(found.edges_ended), 'regular tie')} ended and "
        f"{len(found.edges_began):,} began; {_count(len(found.vertices_ended), 'id')} went quiet "
        f"and {len(found.vertices_began):,} appeared"
    )


def _successor_table(log: Log, pairs: pd.DataFrame) -> pd.DataFrame:
    graph = log.graph
    old, new, last, first = (pairs[name].to_numpy() for name in ("old", "new", "last", "first"))
    successor = np.full(graph.vertex_count, -1)
    successor[old] = new
    # A key `pair << 32 | contact` says that an id of that pair has that contact.
    pair, contact = _entries(*graph.adjacency[:2], old)
    new_pair, new_contact = _entries(*graph.adjacency[:2], new)
    known = new_pair << 32 | new_contact
    is_direct = np.isin(pair << 32 | contact, known)
    is_shared = is_direct | np.isin(pair << 32 | successor[contact], known)
    # A phone that rang a contact's old and new numbers had one contact, not two.
    is_twice = np.isin(pair << 32 | successor[contact], pair << 32 | contact)
    old_pair, old_row = _entries(*log.histories[:2], old)
    new_pair, new_row = _entries(*log.histories[:2], new)

    def counts(which: IntegerArray) -> IntegerArray:
        return np.bincount(which, minlength=len(old))

    columns = {
        "old": graph.ids[old],
        "new": graph.ids[new],
        "score": pairs["score"].to_numpy(),
        "shared_contacts": counts(pair[is_shared & ~is_twice]),
        "through_successors": counts(pair[is_shared & ~is_direct & ~is_twice]),
        "old_contacts": counts(pair[~is_twice]),
        "went_quiet": log.dated(log.time[last]),
        "began": log.dated(log.time[first]),
        "stray_rows": counts(old_pair[old_row > last[old_pair]])
        + counts(new_pair[new_row < first[new_pair]]),
        "still_used": pairs["still_used"].to_numpy(),
    }
    table = pd.DataFrame(columns)
    names = names_of(graph, old), names_of(graph, new)
    times = (map(log.clock.in_words, log.time[rows]) for rows in (last, first))
    sentences = map(_successor_sentence, table.itertuples(), *names, *times)
    return table.assign(sentence=pd.array(list(sentences), "str"))


def _successor_sentence(pair: Any, old: str, new: str, went_quiet: str, began: str) -> str:
    if old == new:
        old, new = f"{old} ({pair.old})", f"{new} ({pair.new})"
    if pair.still_used:
        lead = f"{new} may be a second id of {old}, which is still used for other contacts."
    else:
        lead = f"{new} may have replaced {old}, which went quiet at {went_quiet}."
    sentence = f"{lead} It began at {began}, and {shared_contacts_in_words(pair)}."
    if pair.stray_rows and not pair.still_used:
        sentence += f" This leaves aside {_count(pair.stray_rows, 'stray row')}."
    return sentence


def shared_contacts_in_words(pair: Any) -> str:
    """For a row of `Changes.successors`."""
    words = f"has {pair.shared_contacts:,} of the old id's {_count(pair.old_contacts, 'contact')}"
    if pair.through_successors:
        words += f" ({pair.through_successors:,} through their own successors)"
    return words


def _entries(
    start: IntegerArray, values: np.ndarray, vertices: IntegerArray
) -> tuple[IntegerArray, np.ndarray]:
    """The vertices' entries in a CSR array, each with the place of its vertex in `vertices`."""
    place = np.repeat(np.arange(len(vertices)), start[vertices + 1] - start[vertices])
    return place, values[arcs_from(start, vertices)]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
