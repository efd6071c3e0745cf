"""Rows reduced to pairs piece by piece, so that memory follows the pairs."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from explorer.core.errors import about
from explorer.core.pairs import Pairs
from explorer.reading.numbering import HashArray, Numbering, hashes
from explorer.reading.rows import Drops, RowReader, Values
from explorer.reading.table import Part
from explorer.reading.text import Text
from explorer.reading.weighing import DAMAGED, Weigher

WAITING_BYTES = 1 << 27  # of rows that may wait unmerged, however few the pairs are


@dataclass(frozen=True)
class Count:
    """What one piece adds."""

    ids: Text  # may repeat
    hashes: HashArray  # of the ids
    pairs: Pairs  # of places in `ids`
    skipped: Counter[str]
    read: int
    ignored: int
    fraction: float | None
    fingerprints: HashArray | None
    values: Values | None  # of rows that were kept rather than weighed


@dataclass(frozen=True)
class Job:
    """The work on one piece, for a thread or for a cluster's worker."""

    reader: RowReader
    weigher: Weigher | None  # without one the rows are kept as they are
    fingerprinted: bool
    repeats: Drops  # the rows that repeat earlier ones
    travels: bool  # whether the result crosses a network, and so should hold each pair only once

    def __call__(self, part: Part) -> Count:
        with about(self.reader.name):
            piece = self.reader.rows(part)
            source, target, dropped = self.reader.ends(piece)
        values = self.reader.values(piece, {DAMAGED: dropped[DAMAGED]} | self.repeats | dropped)
        ids, places = pa.concat_arrays([source, target]), np.arange(len(piece), dtype=np.int32)
        pairs, skipped = Pairs(places, places + len(piece), {}), Counter[str]()
        if self.weigher:
            if fault := next(iter(values.faults.values()), values.time_fault):
                raise fault
            weight = next(iter(values.numbers.values()), None)
            pairs, skipped = self.weigher.weigh(
                pairs, weight, values.time, values.dropped, values.until
            )
        if self.travels:
            numbering = Numbering()
            number = numbering.numbers(ids)
            ids, pairs = numbering.texts, pairs.renumbered(number, number).merged()
        return Count(
            ids=ids,
            hashes=hashes(ids),
            pairs=pairs,
            skipped=skipped,
            read=len(piece),
            ignored=piece.ignored,
            fraction=piece.fraction,
            fingerprints=self.reader.fingerprints(piece) if self.fingerprinted else None,
            values=None if self.weigher else values,
        )


class Tally:
    """Pairs that, if `merging`, are merged whenever as many wait as are merged already."""

    def __init__(self, merging: bool) -> None:
        self._merging = merging
        self._parts: list[Pairs] = []
        self._waiting = self._merged = 0

    def add(self, pairs: Pairs) -> None:
        if self._merging and self._waiting > max(WAITING_BYTES, self._merged):
            self._parts = [self.pairs().merged()]
            self._merged = self._parts[0].nbytes
        self._parts.append(pairs)
        self._waiting += pairs.nbytes

    def pairs(self) -> Pairs:
        """Hand over all that was added, and keep none of it."""
        parts, self._parts = self._parts, []
        self._waiting = self._merged = 0
        return Pairs.joined(parts)
