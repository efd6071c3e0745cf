"""People tied by the things that they share: a paper, a device, a mast within a minute.

A *visit* says that a row's person had a thing. With the visits sorted by thing, those that meet
one visit stand next to it, so the work follows the pairs that exist and no join is ever stored.
"""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numba.cpython.unsafe.numbers import trailing_zeros

from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.errors import InputError
from explorer.core.kernels import CORES, in_parallel, kernel
from explorer.core.pairs import ROWS, Pairs
from explorer.reading.ids import unified
from explorer.reading.names import pattern
from explorer.reading.numbering import Numbering
from explorer.reading.text import as_text, matches

SHARED = "shared"
LARGEST_GROUP = 1000  # people, who make half a million edges
MOST_EDGES = 200_000_000
MOST_MEETINGS = 50_000_000
# Two accounts whose device is not known do not share a device.
_NOT_KNOWN = rf"[(<\[]?(?:|#?{pattern('<missing> <not_known>')}|[-–—?.]+)[)>\]]?"
_lowest_bit: Any = trailing_zeros


class Sharing(NamedTuple):
    """Which columns name the things, and when two people count as sharing one."""

    columns: tuple[str, ...]
    within: float | None
    largest_group: int


@dataclass(frozen=True)
class Visits:
    row: IndexArray
    thing: IndexArray
    person: IndexArray
    time: FloatArray  # zeros if the rows have no times
    within: float | None

    def __len__(self) -> int:
        return len(self.row)

    def take(self, chosen: np.ndarray) -> "Visits":
        arrays = self.row, self.thing, self.person, self.time
        row, thing, person, time = (array[chosen] for array in arrays)
        return Visits(row, thing, person, time, self.within)

    def by(self, person_of_row: IndexArray) -> "Visits":
        """The visits with other numbers for their people, without the rows that have -1."""
        visits = replace(self, person=person_of_row[self.row])
        is_kept = visits.person >= 0
        return visits if is_kept.all() else visits.take(is_kept)

    def in_order_of_time(self) -> "Visits":
        return self.take(np.lexsort((self.person, self.time, self.thing)))

    def spans(self) -> tuple[IndexArray, IndexArray]:
        """For sorted visits: the first one that each meets, and the one after its last."""
        # Seconds since 1970 hold their fractions only roughly, and exactly `within` must count.
        reach = np.inf
        if self.within is not None:
            reach = self.within + 2 * np.spacing(np.abs(self.time).max(initial=0.0))
        first, end = np.empty((2, len(self)), np.int32)
        _spans(self.thing, self.time, reach, first, end)
        return first, end

    def meet(self, is_marked: BoolArray) -> BoolArray:
        """For sorted visits: which of them meet a marked one."""
        first, end = self.spans()
        marked_before = np.append(0, is_marked.cumsum())
        return marked_before[end] > marked_before[first]


class Things(NamedTuple):
    """All that the rows name. Things are numbered column after column."""

    column: IndexArray  # of each thing
    visits: Visits  # those that can tie people
    crowded: Visits  # those that cannot, since too many people share the thing


def things_in(
    columns: list[pd.Series],
    person: IndexArray,
    time: FloatArray | None,
    sharing: Sharing,
    phone_region: str | None,
) -> Things:
    """Find the things in some columns. A row whose person is -1 has none."""
    counts, rows, things = list[int](), [], []
    for cells in columns:
        codes, is_thing = _numbered(cells, phone_region)
        rows.append(np.flatnonzero(is_thing[codes] & (person >= 0)))
        things.append(codes[rows[-1]] + sum(counts))
        counts.append(len(is_thing))
    row, thing = (np.concatenate(parts, dtype=np.int32) for parts in (rows, things))
    times = np.zeros(len(row)) if time is None else time[row]
    visits = Visits(row, thing, person[row], times, sharing.within)
    column = np.repeat(np.arange(len(columns), dtype=np.int32), counts)
    return Things(column, *_split_off_crowds(visits, sharing.largest_group))


def _numbered(cells: pd.Series, phone_region: str | None) -> tuple[np.ndarray, BoolArray]:
    """A number for each cell, one for all spellings of a thing, and which numbers are things."""
    if cells.dtype.kind == "i":
        codes, distinct = pd.factorize(cells)
        return codes, np.ones(len(distinct), np.bool_)
    numbering, written = Numbering(), pa.table({"cells": cells})["cells"]
    pieces = [as_text(chunk) for chunk in written.chunks]
    codes = np.concatenate([numbering.numbers(piece) for piece in pieces])
    texts, number = unified(numbering.texts, phone_region, has_phones=False)
    return number[codes], ~matches(texts, _NOT_KNOWN)


def _split_off_crowds(visits: Visits, largest_group: int) -> tuple[Visits, Visits]:
    """A crowd is more people than the limit with one thing, all within the span of time."""
    is_busy = (np.bincount(visits.thing) > largest_group)[visits.thing]
    if not is_busy.any():
        return visits, visits.take(is_busy)
    busy = np.flatnonzero(is_busy)
    busy = busy[np.lexsort((visits.time[busy], visits.thing[busy]))]
    first, _ = visits.take(busy).spans()
    last = np.flatnonzero(_group_sizes(visits.person[busy], first) > largest_group)
    # Each crowd adds 1 at its first visit, and takes it away again after its last.
    steps = np.bincount(first[last], minlength=len(busy) + 1)
    steps[last + 1] -= 1
    is_crowded = np.zeros(len(visits), np.bool_)
    is_crowded[busy] = steps.cumsum()[:-1] > 0
    return visits.take(~is_crowded), visits.take(is_crowded)


def shared_pairs(visits: Visits) -> Pairs:
    """Each pair once, in ascending order. Its total of rows is the number of things it shares."""
    if visits.within is None:
        keys = visits.thing.astype(np.int64) << 32 | visits.person
        keys.sort()
        thing, visitor = (keys >> 32).astype(np.int32), keys.astype(np.int32)
        first = np.arange(1, len(keys) + 1, dtype=np.int32)  # only higher people come after it
        end = np.bincount(thing).cumsum(dtype=np.int32)[thing]
    else:
        visits = visits.in_order_of_time()
        thing, visitor, (first, end) = visits.thing, visits.person, visits.spans()
    people = int(visitor.max(initial=0)) + 1
    start, work = np.zeros(people + 2, np.int32), np.zeros(people, np.int64)
    own = np.empty((len(visits), 3), np.int32)
    _group_by_person(visitor, thing, first, end, start, own, work)
    room = np.minimum(work, np.arange(people)[::-1])
    _check_size(int(room.sum()), MOST_EDGES, "ties")
    degree = np.zeros(people, np.int64)

    def edges_from(bounds: tuple[int, int]) -> tuple[IndexArray, IndexArray]:
        low, high = bounds
        target, things = np.empty((2, room[low:high].sum()), np.int32)
        _count_shared(low, high, start, own, visitor, degree, target, things)
        count = degree[low:high].sum()
        return target[:count], things[:count]

    cuts = work.cumsum().searchsorted(np.linspace(0, work.sum(), 2 * CORES + 1)[:-1])
    targets, counts = zip(*in_parallel(edges_from, pairwise([*cuts, people])), strict=True)
    source = np.repeat(np.arange(people, dtype=np.int32), degree)
    return Pairs(source, np.concatenate(targets), {ROWS: np.concatenate(counts, dtype=np.int64)})


def meetings(visits: Visits) -> tuple[IndexArray, IndexArray, IndexArray]:
    """Each time that someone comes to a thing that another has had: the row, and the two people."""
    visits = visits.in_order_of_time()
    first, _ = visits.spans()
    others = _group_sizes(visits.person, first) - 1
    _check_size(int(others.sum()), MOST_MEETINGS, "meetings to follow through time")
    earlier = np.empty(others.sum(), np.int32)
    _list_earlier(visits.person, first, earlier)
    return np.repeat(visits.row, others), np.repeat(visits.person, others), earlier


def _check_size(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(
            f"What is shared makes up to {count:,} {what}, past the limit of {limit:,}. "
            "Lower the largest group, or give a shorter span of time to share within."
        )


@kernel
def _group_by_person(
    visitor: IndexArray,
    thing: IndexArray,
    first: IndexArray,
    end: IndexArray,
    start: IndexArray,
    own: IndexArray,
    work: IntegerArray,
) -> None:
    """Each person's visits in CSR form: the thing, and the range of the visits that it meets."""
    for person in visitor:
        start[person + 2] += 1
    for person in range(len(work)):
        start[person + 2] += start[person + 1]
    for visit, person in enumerate(visitor):
        place = start[person + 1]  # a cursor that ends up as the next person's start
        own[place, 0], own[place, 1], own[place, 2] = thing[visit], first[visit], end[visit]
        start[person + 1] += 1
        work[person] += end[visit] - first[visit]


@kernel
def _count_shared(
    low: int,
    high: int,
    start: IndexArray,
    own: IndexArray,
    visitor: IndexArray,
    degree: IntegerArray,
    target: IndexArray,
    things: IndexArray,
) -> None:
    """Gustavson's sparse product, for the people from `low` to `high` and the upper triangle.

    A bit for each person met, and one for each word of those bits, give them back in order.
    """
    people, edge = len(degree), 0
    count, last_thing = np.zeros(people, np.int32), np.zeros(people, np.int32)
    met, used_words = np.zeros(people // 64 + 1, np.int64), np.zeros(people // 4096 + 1, np.int64)
    for person in range(low, high):
        reached = 0  # the ranges ascend, and may overlap
        for visit in range(start[person], start[person + 1]):
            thing, first, end = own[visit, 0], own[visit, 1], own[visit, 2]
            for place in range(max(first, reached), end):
                other = np.uint32(visitor[np.uint32(place)])
                if other <= person:
                    continue
                if count[other] == 0:
                    met[other >> 6] |= 1 << (other & 63)
                    used_words[other >> 12] |= 1 << (other >> 6 & 63)
                    count[other] = 1
                elif last_thing[other] != thing:
                    count[other] += 1
                last_thing[other] = thing
            reached = end

        first_edge = edge
        for block in range(person >> 12, len(used_words)):
            while used_words[block]:
                word = block << 6 | _lowest_bit(used_words[block])
                used_words[block] &= used_words[block] - 1
                while met[word]:
                    found = word << 6 | _lowest_bit(met[word])
                    met[word] &= met[word] - 1
                    target[edge], things[edge] = found, count[found]
                    count[found] = 0
                    edge += 1
        degree[person] = edge - first_edge


@kernel
def _spans(
    thing: IndexArray, time: FloatArray, reach: float, first: IndexArray, end: IndexArray
) -> None:
    oldest = 0
    for visit in range(len(thing)):
        while thing[oldest] != thing[visit] or time[visit] - time[oldest] > reach:
            end[oldest] = visit
            oldest += 1
        first[visit] = oldest
    for visit in range(oldest, len(thing)):
        end[visit] = len(thing)


def _group_sizes(person: IndexArray, first: IndexArray) -> IndexArray:
    """For each visit, how many different people there are from its `first` up to itself."""
    sizes = np.empty_like(person)
    _count_people(person, first, np.zeros(person.max(initial=0) + 1, np.int32), sizes)
    return sizes


@kernel
def _count_people(
    person: IndexArray, first: IndexArray, in_span: IndexArray, sizes: IndexArray
) -> None:
    oldest = size = 0
    for visit in range(len(person)):
        size += in_span[person[visit]] == 0
        in_span[person[visit]] += 1
        while oldest < first[visit]:
            in_span[person[oldest]] -= 1
            size -= in_span[person[oldest]] == 0
            oldest += 1
        sizes[visit] = size


@kernel
def _list_earlier(person: IndexArray, first: IndexArray, earlier: IndexArray) -> None:
    """Visit by visit, the other people from its `first` up to itself."""
    latest = np.empty(len(person), np.int32)  # the last visit of each of those people
    size = listed = 0
    for visit in range(len(person)):
        kept = 0
        for place in range(size):
            other = latest[place]
            if other >= first[visit] and person[other] != person[visit]:
                latest[kept], earlier[listed] = other, person[other]
                kept += 1
                listed += 1
        latest[kept] = visit
        size = kept + 1
