"""Rows that were read, taken in another way: files as periods, and people by what they share."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from explorer.core.errors import InputError
from explorer.core.options import ReadOptions
from explorer.reading.building import lists_both_directions
from explorer.reading.records import Records
from explorer.reading.sharing import LARGEST_GROUP, SHARED, Sharing

_MONTHS = (
    "jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)? "
    "sep(?:t|tember)? oct(?:ober)? nov(?:ember)? dec(?:ember)?"
)


def regrouped(records: Records, options: ReadOptions) -> Records:
    """The records as the options `periods`, `shared`, `within` and `largest_group` have them."""
    if options.within is not None and (options.periods or not options.shared):
        raise InputError('"within" needs a column that is shared, and the rows\' own times.')
    if options.periods:
        records = _files_as_periods(records)
    if options.shared:
        limit = options.largest_group or LARGEST_GROUP
        records = _tied_by_sharing(records, Sharing(options.shared, options.within, limit))
    return records


def _files_as_periods(records: Records) -> Records:
    """A row's time becomes the number of its file. Any time of its own stays as a column."""
    if len(records.files) < 2:
        raise InputError(f"{records.files[0]}: periods need several files or sheets, one each.")
    order = _order_of_files(records.files)
    period = (np.argsort(order) + 1).astype(np.float64)
    listed = "; ".join(f"{period[file]:.0f} is {records.files[file]}" for file in order)
    columns = records.columns
    if records.time is not None:
        own_times = pd.Series(records.shown_times(slice(None))).astype("str").fillna("")
        columns = columns.assign(**{"own time": own_times})
    return replace(
        records,
        time=period[records.file],
        until=None,
        calendar=False,
        in_utc=False,
        time_fault=None,
        columns=columns,
        mirrored="once" if lists_both_directions(records) else records.mirrored,
        notes=(*records.notes, f"Each file is a period: {listed}."),
    )


def _order_of_files(names: tuple[str, ...]) -> list[int]:
    """By their numbers and months if the names differ in nothing else, and otherwise as given."""
    stems, keys = set(), []
    for name in map(str.lower, names):
        months = []
        for month, spelling in enumerate(_MONTHS.split()):
            name, found = re.subn(rf"(?<![a-z]){spelling}(?![a-z])", "", name)
            months += [month] * found
        numbers = re.findall(r"\d+", name)
        years = [int(number) for number in numbers if re.fullmatch(r"(?:19|20)\d\d", number)]
        stems.add(re.sub(r"\d+", "", name))
        keys.append((years, months, list(map(int, numbers))))
    files = range(len(names))
    return sorted(files, key=keys.__getitem__) if len(stems) == 1 else list(files)


def _tied_by_sharing(records: Records, sharing: Sharing) -> Records:
    if sharing.within is not None and records.time_fault:
        raise records.time_fault
    return replace(records, sharing=sharing, default_weight=SHARED, faults={}, directed=False)
