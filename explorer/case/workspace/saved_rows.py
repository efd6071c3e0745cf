"""What can still be done to a workspace's rows, whose files are no longer at hand."""

from dataclasses import replace

import numpy as np
import pandas as pd

from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.core.errors import InputError
from explorer.core.lookup import Matcher, positions_in
from explorer.core.options import TIES
from explorer.reading import Records
from explorer.reading.weighing import IN_ANOTHER_FILE


def with_bad_cells_skipped(records: Records) -> Records:
    """A cell that could not be read was saved as NaN, and such a row is skipped and counted."""

    def stays(fault: InputError | None) -> bool:
        return fault is not None and fault.option != "skip_bad_rows"

    faults = {name: fault for name, fault in records.faults.items() if stays(fault)}
    time_fault = records.time_fault if stays(records.time_fault) else None
    return replace(records, faults=faults, time_fault=time_fault)


def appended(saved: Records, more: Records) -> Records:
    """The saved rows, and after them those of further files."""
    if any(each.sides or each.sharing for each in (saved, more)):
        raise InputError(
            "Files cannot be added to a workspace where one of them ties people to things. "
            "Open the original files together."
        )
    is_timed = [each.time is not None for each in (saved, more)]
    if all(is_timed) and (saved.calendar, saved.in_utc) != (more.calendar, more.in_utc):
        raise InputError(
            f"The times of {more.files[0]} are of another kind than the workspace's: only one of "
            "them has dates, or time zones. Open the original files together."
        )
    ids, number = _joint_ids(saved, more)
    attributes = more.attributes.set_axis(number[:-1])
    attributes = saved.attributes.combine_first(attributes[~attributes.index.duplicated()])
    faults = more.faults | saved.faults
    for name in saved.numbers.keys() ^ more.numbers.keys():
        faults[name] = InputError(f'Not all files have "{name}". Weigh by something else.')
    time_fault = saved.time_fault or more.time_fault
    if any(is_timed) and not all(is_timed):
        time_fault = InputError("Not all files have times, so no period can be chosen.")

    def joined(first: FloatArray | None, second: FloatArray | None) -> FloatArray:
        parts = zip((first, second), (len(saved), len(more)), strict=True)
        return np.concatenate([np.full(n, np.nan) if part is None else part for part, n in parts])

    ends = [each.time if each.until is None else each.until for each in (saved, more)]
    records = replace(
        saved,
        ids=ids,
        attributes=attributes.reindex(range(len(ids))),
        source=np.append(saved.source, number[more.source]),
        target=np.append(saved.target, number[more.target]),
        time=joined(saved.time, more.time) if any(is_timed) else None,
        until=None if saved.until is None and more.until is None else joined(*ends),
        calendar=saved.calendar or more.calendar,
        numbers={
            name: joined(saved.numbers.get(name), more.numbers.get(name))
            for name in saved.numbers | more.numbers
        },
        default_weight=saved.default_weight if saved.default_weight in more.numbers else TIES,
        files=saved.files + more.files,
        file=np.append(saved.file, more.file + np.int32(len(saved.files))),
        line=np.append(saved.line, more.line),
        faults=faults,
        time_fault=time_fault,
        notes=saved.notes + more.notes,
        directed=saved.directed and more.directed,
        columns=pd.concat([saved.columns, more.columns], ignore_index=True).fillna(""),
    )
    dropped = dict(saved.dropped)
    for reason, rows in [*more.dropped.items(), (IN_ANOTHER_FILE, _repeats(records, len(saved)))]:
        dropped[reason] = np.union1d(dropped.get(reason, rows[:0]), rows + len(saved))
    return replace(records, dropped=dropped)


def _joint_ids(saved: Records, more: Records) -> tuple[pd.Index, IndexArray]:
    """All ids, and the new number of each in `more`, with a last -1 for its empty ends."""
    number = positions_in(saved.ids, more.ids).astype(np.int32)
    unknown = more.ids[number < 0]
    phones = unknown[unknown.str.fullmatch(r"[+(]?[\d ().-]{7,}")]  # which carriers spell their way
    for spelling, vertices in Matcher(saved.ids).match(phones).found.items():
        if len(vertices) == 1:
            number[more.ids.get_loc(spelling)] = vertices[0]
    is_new = number < 0
    number[is_new] = len(saved.ids) + np.arange(is_new.sum())
    return saved.ids.append(more.ids[is_new]), np.append(number, np.int32(-1))


def _repeats(records: Records, first: int) -> IntegerArray:
    """Of the rows from `first` on, the timed ones that are among those before."""
    if records.time is None:
        return np.empty(0, np.int64)
    events = pd.MultiIndex.from_arrays([records.source, records.target, records.time])
    return np.flatnonzero(events[first:].isin(events[:first]) & ~np.isnan(records.time[first:]))
