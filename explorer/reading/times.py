"""Dates and times as people write them, as seconds since 1970. A time without a zone is UTC."""

import re
from calendar import month_name
from contextlib import suppress
from datetime import date
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.arrays import FloatArray
from explorer.core.errors import InputError, Reading
from explorer.reading.numbers import SECONDS, parse_numbers
from explorer.reading.table import Table
from explorer.reading.text import (
    Text,
    amounts,
    captured,
    filled,
    half_of,
    holds,
    is_text,
    mask,
    matches,
    text_of,
)

DAY = SECONDS["days"]
LAST_MOMENT = 253_402_300_800  # the end of the year 9999
_RECENT = (3e8, 4.2e9)  # 1979 to 2103
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_CLOCK = (
    r"(?P<hours>[01]?\d|2[0-4]):(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-6]\d(?:[.,]\d+)?))?"
    r"[\s\x{202f}]*(?:(?P<half>[ap])\.?m\.?)?\s*\(?(?P<zone>z|[a-z]{2,4}t|utc|msk|mes?z)?\s?"
    r"(?:(?P<sign>[-+])(?P<zone_hours>\d\d?):?(?P<zone_minutes>\d\d)?)?\)?"
)
_STAMP = rf"(?P<day>.*?)(?:(?:^|[\sT_,:]+){_CLOCK}(?P<rest>\s[\s\w()]*)?)?"
_PACKED_CLOCK = r"([01]?\d|2[0-3])[.h]?([0-5]\d)[.]?([0-5]\d)"  # 210533 or 21.05.33
_SHORT_CLOCK = r"([01]?\d|2[0-3])[.h]([0-5]\d)"
# Hours ahead of UTC. IST, which is used in India, Ireland and Israel, is not among them.
_ZONES = {"": 0, "z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "bst": 1, "cet": 1, "mez": 1}
_ZONES |= {"cest": 2, "mesz": 2, "eet": 2, "sast": 2, "eest": 3, "msk": 3, "hkt": 8, "sgt": 8}
_ZONES |= {"jst": 9, "kst": 9, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13, "hst": -10}
_ZONES |= {"akst": -9, "akdt": -8, "pst": -8, "pdt": -7, "mst": -7, "mdt": -6, "cst": -6}
_ZONES |= {"cdt": -5, "est": -5, "edt": -4}
_COMPACT = r"^((?:19|20)\d\d)([01]\d)([0-3]\d)[T _]?([0-2]\d)([0-5]\d)([0-6]\d)?(Z?)$"
_DIGITS_DATE = r"(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d(?:[0-2]\d[0-5]\d(?:[0-5]\d)?)?"
_DAY_OR_MONTH_FIRST = r"(?:[a-z]+,? )?(?P<first>\d\d?)[-./] ?(?P<second>\d\d?)[-./] ?\d\d.*"


class Axis(NamedTuple):
    """How numbers stand for times: `ticks` of them make `seconds`, and 1970 begins at `zero`."""

    seconds: int = 1
    ticks: int = 1
    zero: int = 0

    def times(self, numbers: FloatArray) -> FloatArray:
        times = (numbers - self.zero) * self.seconds / self.ticks
        return times.round() if self.seconds > 1 else times


def epoch_axis(sample: Text) -> Axis | None:
    """The axis of numbers that count seconds since 1970, or thousandths and less of them."""
    axes = (Axis(ticks=10**power) for power in (0, 3, 6, 9))
    return next((axis for axis in axes if _are_recent(axis, parse_numbers(sample))), None)


def spreadsheet_axis(sample: Text, name: str) -> Axis | None:
    """The axis of a spreadsheet's day numbers, where fractions or the name show them as such."""
    days, axis = parse_numbers(pc.replace_substring(sample, ",", ".")), Axis(DAY, zero=25569)
    is_evident = "date" in name.lower() or (days > np.floor(days)).any()
    return axis if is_evident and _are_recent(axis, days) else None


def _are_recent(axis: Axis, numbers: FloatArray) -> bool:
    times = axis.times(numbers[np.abs(numbers) < 1e30])
    return len(times) > 0 and ((times >= _RECENT[0]) & (times <= _RECENT[1])).mean() > 0.9


def is_dated(sample: Text) -> bool:
    """Whether at least half of the filled cells are dates."""
    cells = filled(sample)[:50]
    if not matches(cells, rf".*\d.*[-./ T].*|[a-z]+ \d.*|\d+[a-z]+\d+.*|{_DIGITS_DATE}").any():
        return False
    readable = ~np.isnan(parse_dates(cells, "dmy")) | ~np.isnan(parse_dates(cells, "mdy"))
    return half_of(readable)


def has_zones(sample: Text) -> bool:
    """CST is China's time too, so it counts as Chicago's only beside other zones."""
    names = "|".join(zone for zone in _ZONES if zone not in ("", "cst"))
    zone = rf"[\s(]*(?:(?:{names})\b.*|[-+]\d\d?:?(?:\d\d)?(?:\s.*)?)"
    return bool(matches(sample, rf".*:\d\d(?:[.,]\d+)?(?:\s*[ap]m)?{zone}").any())


def is_clock(sample: Text, is_named: bool) -> bool:
    """Bare digits are a time of day only in a column that is named so, or at their full length."""
    bare = rf"\d{{1,6}}|{_SHORT_CLOCK}" if is_named else r"0\d{5}"
    cells = filled(sample)
    is_spelled = half_of(matches(cells, rf"{_CLOCK}|\d\d?\.\d\d\.\d\d"))
    return is_spelled or (half_of(matches(cells, bare)) and not np.isnan(parse_clocks(cells)).any())


def date_order(table: Table, column: int, given: str | None) -> str | None:
    """Whether days or months come first, from the first date that can be read only one way.

    An order that was given for several files yields to dates that all contradict it.
    """
    if not matches(table.sample[column], _DAY_OR_MONTH_FIRST).any():
        return given
    doubt = None
    for piece in table.pieces():
        cells = piece.text(column)
        groups = captured(cells, _DAY_OR_MONTH_FIRST)[1]
        first, second = amounts(groups["first"]), amounts(groups["second"])
        evidence = {"dmy": (first > 12).sum(), "mdy": (second > 12).sum()}
        if any(evidence.values()):
            return given if given and evidence[given] else max(evidence, key=evidence.__getitem__)
        if doubt is None and (first != second).any():
            row = int((first != second).argmax())
            doubt = piece.at(row), cells[row].as_py(), int(first[row]), int(second[row])
    if given or doubt is None:
        return given or "dmy"
    place, cell, one, other = doubt
    raise InputError(
        f'{place}: "{cell}" in column "{table.columns[column]}" may have the day '
        "or the month first.",
        "date_order",
        ("dmy", "mdy"),
        [
            Reading(f"The day is first: {one} {month_name[other]}", {"date_order": "dmy"}),
            Reading(f"The month is first: {month_name[one]} {other}", {"date_order": "mdy"}),
        ],
    )


def parse_dates(column: pa.Array, order: str | None, in_utc: bool = False) -> FloatArray:
    """Each cell's date and time, or NaN. A zone's name counts only if the times are `in_utc`."""
    if not pa.types.is_timestamp(column.type):
        text = column if is_text(column) else column.cast(pa.large_string()).fill_null("")
        for zone in (None, "UTC"):
            with suppress(pa.ArrowInvalid):
                return parse_dates(text.cast(pa.timestamp("us", zone)), order)
        return _spelled_dates(text, order, in_utc)
    return (column.to_numpy(zero_copy_only=False) - np.datetime64(0, "s")) / np.timedelta64(1, "s")


def parse_clocks(text: Text, in_utc: bool = False) -> FloatArray:
    """Each cell's time of day in seconds, or NaN."""
    is_bare = matches(text, r"\d{1,6}")
    if is_bare.any():  # leading zeros get lost; 2105 is 21:05 unless others are longer
        width = 6 if matches(text, r"\d{5,6}").any() else 4
        text = pc.if_else(is_bare, pc.utf8_lpad(text, width, "0"), text)
        text = pc.replace_substring_regex(text, r"^(\d\d)(\d\d)$", r"\1:\2")
    text = pc.replace_substring_regex(text, f"^{_SHORT_CLOCK}$", r"\1:\2")
    text = pc.replace_substring_regex(text, f"^{_PACKED_CLOCK}$", r"\1:\2:\3")
    found, groups = captured(text, _CLOCK)
    return np.where(found, _time_of_day(groups, in_utc), np.nan)


def _spelled_dates(text: Text, order: str | None, in_utc: bool) -> FloatArray:
    text = pc.replace_substring_regex(text, _COMPACT, r"\1-\2-\3 \4:\5:\6\7")
    if not holds(text, b":") or not matches(text, ".*:.*").all():
        dated = r"^(\d+[-./]\d+[-./]\d+)[ T_-]+"
        text = pc.replace_substring_regex(text, rf"{dated}{_PACKED_CLOCK}\b", r"\1 \2:\3:\4")
        text = pc.replace_substring_regex(text, rf"{dated}{_SHORT_CLOCK}$", r"\1 \2:\3")
    groups = captured(pc.utf8_rtrim(text, ":"), _STAMP)[1]
    days = pc.binary_join_element_wise(groups["day"], groups["rest"], text_of([" "])[0])
    encoded = days.dictionary_encode()
    midnights = np.array([_midnight(day, order) for day in encoded.dictionary.to_pylist()])
    return midnights[encoded.indices.to_numpy()] + _time_of_day(groups, in_utc)


def _time_of_day(groups: dict[str, Text], in_utc: bool) -> FloatArray:
    hours, half = amounts(groups["hours"]), pc.utf8_lower(groups["half"])
    hours = np.where(mask(pc.equal(half, "")), hours, hours % 12 + 12 * mask(pc.equal(half, "p")))
    zone = 60 * amounts(groups["zone_hours"]) + amounts(groups["zone_minutes"])
    zone[mask(pc.equal(groups["sign"], "-"))] *= -1
    if in_utc:
        names = pc.utf8_lower(groups["zone"]).dictionary_encode()
        ahead = np.array([_ZONES.get(name, np.nan) for name in names.dictionary.to_pylist()])
        zone += 60 * ahead[names.indices.to_numpy()]
    return 3600 * hours + 60 * (amounts(groups["minutes"]) - zone) + amounts(groups["seconds"])


def _midnight(day: str, order: str | None) -> float:
    day = re.sub(r"^(\d{4})(\d\d)(\d\d) $", r"\1-\2-\3", day.lower()[:60])
    numbers = re.findall(r"[0-9]+", day)
    named = [word[:3] for word in re.findall("[a-z]+", day) if word[:3] in _MONTHS]
    if named and len(numbers) == 2:
        numbers.insert(1, str(_MONTHS.index(named[0]) + 1))
        order = "dmy"
    if len(numbers) != 3 or (order is None and len(numbers[0]) != 4):
        return np.nan
    part = dict(zip("ymd" if len(numbers[0]) == 4 else str(order), numbers, strict=True))
    year = int(part["y"])
    if len(part["y"]) == 2:
        year += 2000 if year < 69 else 1900
    try:
        elapsed = date(year, int(part["m"]), int(part["d"])) - date(1970, 1, 1)
    except (ValueError, OverflowError):
        return np.nan
    return elapsed.total_seconds() if year >= 1000 else np.nan


def parse_bound(bound: object, option: str, calendar: bool) -> float:
    """The first moment of `since`, or the last of `until`."""
    text = text_of([str(bound).strip()])
    moment = parse_dates(text, None, has_zones(text))[0] if calendar else np.nan
    if np.isnan(moment):
        moment = parse_numbers(text)[0]
    elif option == "until" and not matches(text, r".*:.*|\d{8}.+")[0]:
        moment = np.nextafter(moment + DAY, -np.inf)
    if np.isnan(moment):
        wanted = "an ISO date such as 2031-03-01" if calendar else "a number, as the times are"
        raise InputError(f'"{option}" must be {wanted}, not "{bound}".')
    return float(moment)
