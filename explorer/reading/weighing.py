"""The first half of the step from rows to a graph: what each row adds to its pair."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import BoolArray, FloatArray, IntegerArray
from explorer.core.errors import InputError
from explorer.core.options import RowFilter
from explorer.core.pairs import ROWS, Pairs, Totals, weight_digits
from explorer.reading.times import parse_bound

SIGNATURE = "signature"  # the sum of a hash of each row's weight, by which mirrors are known
DROPS = DAMAGED, DUPLICATE, IN_ANOTHER_FILE, EMPTY, FURTHER_SPELL = (
    "damaged row",
    "identical row",
    "also in another file",
    "empty end",
    "further spell",  # of the edge above: skipped if an earlier spell of it is in the period
)
CROWDED = "shared by too many"
BAD_TIME = "bad time"
Period = tuple[float, float]


def select_rows(
    count: int,
    dropped: dict[str, IntegerArray],
    weight: FloatArray | None,
    period: Period | None,
    time: FloatArray | None,
    until: FloatArray | None,
) -> tuple[BoolArray, Counter[str]]:
    """Which rows are kept, and how many are skipped, each for the first reason that holds."""
    kept, skipped = np.ones(count, np.bool_), Counter[str]()

    def skip(reason: str, unwanted: BoolArray | IntegerArray) -> None:
        skipped[reason] += int(np.count_nonzero(kept[unwanted]))
        kept[unwanted] = False

    for reason, indices in dropped.items():
        if reason != FURTHER_SPELL:
            skip(reason, indices)
    if weight is not None:
        skip("bad weight", ~(np.isfinite(weight) & (weight >= 0)))
        skip("zero weight", weight == 0)
    if period and time is not None:
        skip(BAD_TIME, np.isnan(time))
        last = time if until is None else until
        skip("outside the period", (last < period[0]) | (time > period[1]))
    if FURTHER_SPELL in dropped:
        spells = dropped[FURTHER_SPELL]
        skip(FURTHER_SPELL, spells[kept[spells - 1]])
    return kept, skipped


@dataclass(frozen=True)
class Weigher:
    """What is the same for all rows: the period, and whether they could be a symmetric export."""

    period: Period | None
    tests_mirrors: bool

    def weigh(
        self,
        rows: Pairs,
        weight: FloatArray | None,
        time: FloatArray | None,
        dropped: dict[str, IntegerArray],
        until: FloatArray | None = None,
    ) -> tuple[Pairs, Counter[str]]:
        """A pair for each row, and the count of skipped rows, which add nothing to theirs."""
        kept, skipped = select_rows(len(rows), dropped, weight, self.period, time, until)
        totals: Totals = {}
        if weight is not None:
            totals |= weight_digits(np.where(kept, weight, 0.0))
            if self.tests_mirrors:
                totals[SIGNATURE] = scrambled(weight.view(np.int64)) * kept
        if skipped.total():
            totals[ROWS] = kept.astype(np.int64)
        return Pairs(rows.source, rows.target, totals), skipped


def period_of(selection: RowFilter, calendar: bool) -> Period | None:
    if not has_period(selection):
        return None
    since, until = selection.since, selection.until
    first = -np.inf if since is None else parse_bound(since, "since", calendar)
    last = np.inf if until is None else parse_bound(until, "until", calendar)
    if first > last:
        raise InputError(f"The period is empty: its start, {since}, is after its end, {until}.")
    return first, last


def has_period(selection: RowFilter) -> bool:
    return selection.since is not None or selection.until is not None


def scrambled(values: IntegerArray) -> IntegerArray:
    """A hash of each integer: the finaliser of SplitMix64."""
    bits = values.view(np.uint64)
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB
    return (bits ^ bits >> 31).view(np.int64)
