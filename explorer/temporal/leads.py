"""`explorer.changes`: a log's breaks and successors, with their evidence in figures and words."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from explorer.core.arrays import FloatArray, IntegerArray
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

    def __repr__(self) -> str:
        return f"<Changes: {len(self.breaks):,} breaks, {len(self.successors):,} successors>"


def find_changes(log: Log, progress: Progress) -> Changes:
    log.require_times()
    pairs = find_successors(log, progress)
    breaks = find_breaks(log, pairs, progress)
    return Changes(_break_table(log, breaks, pairs), _successor_table(log, pairs))


def _break_table(log: Log, breaks: list[Break], pairs: pd.DataFrame) -> pd.DataFrame:
    time = np.array([each.time for each in breaks])
    counted = ["ties_ended", "ties_began", "ids_ended", "ids_began"]
    table = pd.DataFrame([each.counts for each in breaks], columns=counted, dtype=np.int64)
    table.insert(0, "time", log.dated(time))
    table.insert(1, "score", np.array([each.score for each in breaks]))
    inside = [(pairs["last"] < each.until) & (pairs["first"] >= each.since) for each in breaks]
    table["successors"] = np.array([each.sum() for each in inside], np.int64)
    sentences = map(_break_sentence, table.itertuples(), _in_words(log, time))
    return table.assign(sentence=pd.array(list(sentences), "str"))


def _break_sentence(found: Any, when: str) -> str:
    sentence = (
        f"Around {when}, {_count(found.ties_ended, 'regular tie')} ended and "
        f"{found.ties_began:,} began; {_count(found.ids_ended, 'id')} went quiet and "
        f"{found.ids_began:,} appeared."
    )
    replaced = f" {_count(found.successors, 'id')} may have been replaced."
    return sentence + replaced * bool(found.successors)


def _successor_table(log: Log, pairs: pd.DataFrame) -> pd.DataFrame:
    graph = log.graph
    old, new, last, first = (pairs[name].to_numpy() for name in ("old", "new", "last", "first"))
    successor = np.full(graph.vertex_count, -1)
    successor[old] = new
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
    }
    table = pd.DataFrame(columns)
    names = names_of(graph, old), names_of(graph, new)
    times = _in_words(log, log.time[last]), _in_words(log, log.time[first])
    sentences = map(_successor_sentence, table.itertuples(), *names, *times)
    return table.assign(sentence=pd.array(list(sentences), "str"))


def _successor_sentence(pair: Any, old: str, new: str, went_quiet: str, began: str) -> str:
    if old == new:
        old, new = f"{old} ({pair.old})", f"{new} ({pair.new})"
    through = f" ({pair.through_successors:,} through their own successors)"
    strays = f" This leaves aside {_count(pair.stray_rows, 'stray row')}."
    return (
        f"{new} may have replaced {old}, which went quiet at {went_quiet}. It began at {began}, "
        f"and has {pair.shared_contacts:,} of the old id's {_count(pair.old_contacts, 'contact')}"
        f"{through * bool(pair.through_successors)}.{strays * bool(pair.stray_rows)}"
    )


def _entries(
    start: IntegerArray, values: np.ndarray, vertices: IntegerArray
) -> tuple[IntegerArray, np.ndarray]:
    """The vertices' entries in a CSR array, each with the place of its vertex in `vertices`."""
    place = np.repeat(np.arange(len(vertices)), start[vertices + 1] - start[vertices])
    return place, values[arcs_from(start, vertices)]


def _in_words(log: Log, times: FloatArray) -> list[str]:
    if log.records.calendar:
        return [f"{time:%H:%M} on {time.day} {time:%B %Y}" for time in log.dated(times)]
    return [f"time {time:.12g}" for time in times]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
