"""Rows that repeat others, found in a pass of their own, since a twin may be in any piece."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from explorer.core.arrays import IntegerArray
from explorer.core.options import ReadOptions
from explorer.progress import Progress
from explorer.reading.inputs import Inputs
from explorer.reading.numbering import HashArray, repeated
from explorer.reading.rows import Drops, RowReader
from explorer.reading.table import Part
from explorer.reading.weighing import DUPLICATE, IN_ANOTHER_FILE, scrambled
from explorer.reading.workers import Workers


def repeats_by_piece(
    inputs: Inputs,
    readers: list[RowReader],
    options: ReadOptions,
    workers: Workers,
    progress: Progress,
) -> Iterator[Drops]:
    """For each piece in turn, by reason, the rows to drop."""

    def hashed(
        work: Callable[[RowReader, Part], HashArray], own: list[RowReader]
    ) -> list[list[HashArray]]:
        tables: list[list[HashArray]] = []
        for each, reader in zip(inputs.edges, own, strict=True):
            tables.append([])
            for piece in workers.run((partial(work, reader), part) for part in each.table.parts()):
                progress.report("Looking for rows that repeat")
                tables[-1].append(piece)
        return tables

    found: dict[str, list[IntegerArray]] = {}
    if options.drop_duplicates:
        pieces = [piece for table in hashed(_fingerprints, readers) for piece in table]
        found[DUPLICATE] = _by_piece(repeated(pieces), pieces)
    if not options.periods and (event_readers := inputs.event_readers()):
        tables = hashed(partial(_events, bool(options.region)), event_readers)
        # The second of two like rows in one table is the same event as the second in another.
        events = np.concatenate([_with_ranks(np.concatenate(own)) for own in tables])
        timed = np.flatnonzero(events)
        pieces = [piece for own in tables for piece in own]
        found[IN_ANOTHER_FILE] = _by_piece(timed[repeated([events[timed]])], pieces)
    return (dict(zip(found, drops, strict=True)) for drops in zip(*found.values(), strict=True))


def _fingerprints(reader: RowReader, part: Part) -> HashArray:
    return reader.fingerprints(reader.rows(part))


def _events(by_endings: bool, reader: RowReader, part: Part) -> HashArray:
    return reader.events(reader.rows(part), by_endings)


def _with_ranks(events: HashArray) -> HashArray:
    """Hashes that also tell how many equal ones came before. A 0, for no event, stays."""
    if not len(repeated([events])):
        return events
    order = np.argsort(events, kind="stable")
    ranks = np.empty(len(events), np.int64)
    ranks[order] = np.arange(len(events)) - np.searchsorted(events[order], events[order])
    return np.where(events == 0, events, events + scrambled(ranks).view(np.uint64))


def _by_piece(rows: IntegerArray, pieces: list[HashArray]) -> list[IntegerArray]:
    starts = np.cumsum([0, *map(len, pieces)])[:-1]
    groups = np.split(rows, np.searchsorted(rows, starts[1:]))
    return [group - start for group, start in zip(groups, starts, strict=True)]
