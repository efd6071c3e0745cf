"""Dates and times as people write them, as seconds since 1970.

A column has few shapes, such as "00/00/0000 0:00 PM". Each shape is parsed once, into a matrix that
takes a cell's digits to its year, month and so on. So every spelling is read about as fast as ISO.
"""

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from explorer.core.arrays import FloatArray
from explorer.core.errors import InputError
from explorer.reading.names import WORDS
from explorer.reading.numbers import SECONDS, parse_numbers
from explorer.reading.text import (
    Text,
    as_text,
    filled,
    from_buffers,
    half_of,
    is_blank,
    matches,
    text_of,
    to_buffers,
)

DAY = SECONDS["days"]
_LAST_MOMENT = 253_402_300_800  # the end of the year 9999
_LONGEST_DATE = 80  # bytes
_FIELDS = ("y", "m", "d", "century", "hour", "minute", "second", "half", "offset")
_MONTH_STARTS = np.arange("1000-01", "10000-02", dtype="M8[M]").astype("M8[D]").astype(np.int32)
_ZONES = {
    name: int(hours)
    for hours, names in WORDS["calendar"]["zones"].items()
    for name in names.split()
}
_CST = -6  # in America. China's time has the same name.

# These match shapes, in which every digit is a 0.
_AFTER_CLOCK = (
    r"(?:[.,](?P<fraction>0+))?[\s\x80-\xff]*(?:(?P<half>[ap])\.?m\b\.?)?\s*\(?"
    rf"(?:(?P<zone>{'|'.join(_ZONES)}|cst)(?![a-z]))?\s?"
    r"(?:(?P<sign>[-+])(?P<zone_hours>00?):?(?P<zone_minutes>00)?(?!0))?(?:\s*\([a-z ]*\))?"
)
_CLOCK = r"(?<!0)(?P<hour>00?):(?P<minute>00)(?::(?P<second>00))?(?!0)"
_PACKED_CLOCK = r"(?P<hour>00?)[.h]?(?P<minute>00)(?:\.?(?P<second>00))?(?!0)"  # 2105, 21.05.33
_WHOLE_DATE = r"0+[-./]0+[-./]0+[ t_-]+|0{8}(?:[ t_-]|(?=0000(?:00)?(?!0)))"


class Axis(NamedTuple):
    """How numbers stand for times: `ticks` of them make `seconds`, and 1970 begins at `zero`."""

    seconds: int = 1
    ticks: int = 1
    zero: int = 0

    def times(self, numbers: FloatArray) -> FloatArray:
        times = (numbers - self.zero) * self.seconds / self.ticks
        return times.round() if self.seconds > 1 else times


class TimeFormat(NamedTuple):
    """How one table writes its times."""

    order: str | None = None  # of day, month and year, where they are all numbers
    axis: Axis | None = None  # where times are numbers
    calendar: bool = True  # False for plain numbers
    in_utc: bool = False  # whether every time is brought to UTC, or else taken as it is written
    zone: str | None = None  # of the times that name none
    clock_digits: int = 0  # of a time of day like 90500, which has lost its leading zero
    is_local: bool = False  # whether some times of day are in a zone that is not known


class Moments(NamedTuple):
    """Seconds, each NaN where a cell does not tell them."""

    midnight: FloatArray
    time_of_day: FloatArray
    offset: FloatArray  # ahead of UTC


def parse_times(dates: pa.Array, clocks: Text | None, spelling: TimeFormat) -> FloatArray:
    """Each row's time, or NaN. `clocks` has the times of day, if they stand apart."""
    if spelling.axis:
        local = spelling.axis.times(parse_numbers(dates, None))
        offset = np.full(len(dates), np.nan)
    else:
        midnight, time_of_day, offset = moments(dates, spelling.order, spelling.in_utc)
        local = midnight + np.nan_to_num(time_of_day)
        if spelling.in_utc and not spelling.zone and clocks is None:
            offset[np.isnan(time_of_day)] = 0  # a date alone needs no zone
    if not spelling.calendar:
        return np.where(np.isinf(local), np.nan, local)
    if clocks is not None:
        _, time_of_day, offset = clock_moments(clocks, spelling.clock_digits, spelling.in_utc)
        local = np.where(is_blank(clocks), local, local // DAY * DAY + time_of_day)
    local[np.abs(local) >= _LAST_MOMENT] = np.nan
    has_no_zone = np.isnan(offset)
    if spelling.zone:
        offset[has_no_zone] = _offsets(local[has_no_zone], spelling.zone)
    return local - offset if spelling.in_utc else np.where(has_no_zone, local, np.nan)


def parse_dates(column: pa.Array, order: str | None = None) -> FloatArray:
    """Each cell's time, or NaN. One that names a zone is in UTC, and any other as it is written."""
    midnight, time_of_day, offset = moments(column, order)
    return midnight + np.nan_to_num(time_of_day) - np.nan_to_num(offset)


def parse_bound(bound: object, option: str, calendar: bool) -> float:
    """The first moment of `since`, or the last of `until`."""
    text = text_of([str(bound).strip()])
    moment = parse_dates(text)[0] if calendar else np.nan
    if np.isnan(moment):
        moment = parse_numbers(text)[0]
    elif option == "until" and not matches(text, r".*:.*|\d{8}.+")[0]:
        moment = np.nextafter(moment + DAY, -np.inf)
    if np.isnan(moment):
        wanted = "an ISO date such as 2031-03-01" if calendar else "a number, as the times are"
        raise InputError(f'"{option}" must be {wanted}, not "{bound}".')
    return float(moment)


def is_dated(sample: Text) -> bool:
    """Whether at least half of the first filled cells are dates, in any order of their parts."""
    cells = filled(sample)[:50]
    is_recent = ~matches(cells, r"\d+") | matches(cells, r"(?:19|20)\d+")
    readable = [np.isfinite(moments(cells, order).midnight) for order in ("dmy", "mdy", "ymd")]
    return half_of(np.any(readable, axis=0) & is_recent)


def moments(column: pa.Array, order: str | None, in_utc: bool = False) -> Moments:
    """Take dates apart. CST counts as a zone only with `in_utc`, which other zones bring about."""
    if not pa.types.is_timestamp(column.type):
        column = as_text(column)
        for zone in (None, "UTC") if matches(column[:1], r"\d{4}-\d\d-\d\d.+").any() else ():
            with suppress(pa.ArrowInvalid):
                column[:1].cast(iso := pa.timestamp("us", zone))  # failing on all cells is slow
                return moments(column.cast(iso), order)
        return _by_shape(column, order, in_utc, is_clock=False)
    seconds = (column.to_numpy(zero_copy_only=False) - np.datetime64(0, "s")) / np.timedelta64(
        1, "s"
    )
    midnight = np.floor(seconds / DAY) * DAY
    return Moments(
        midnight, seconds - midnight, np.full(len(column), 0 if column.type.tz else np.nan)
    )


def clock_moments(clocks: Text, digits: int, in_utc: bool = False) -> Moments:
    if digits:
        clocks = pc.if_else(is_blank(clocks), clocks, pc.utf8_lpad(clocks, digits, "0"))
    return _by_shape(clocks, "dmy", in_utc, is_clock=True)


def _offsets(local: FloatArray, zone: str) -> FloatArray:
    """How far a zone's clocks are ahead of UTC. An hour that comes twice is taken as the first."""
    stamps = pd.DatetimeIndex(np.nan_to_num(local).astype("M8[s]"))
    try:
        placed = stamps.tz_localize(zone, np.ones(len(stamps), np.bool_), pd.Timedelta(hours=1))
    except (KeyError, ValueError, OSError) as error:
        message = f'There is no time zone "{zone}". Write it like Europe/London, UTC or +05:30.'
        raise InputError(message, "time_zone") from error
    return np.asarray((stamps - placed.tz_convert(None)).total_seconds())


def _by_shape(text: Text, order: str | None, in_utc: bool, is_clock: bool) -> Moments:
    offsets, data = to_buffers(text)
    offsets, data = offsets - offsets[0], data[offsets[0] : offsets[-1]]
    digits = data - np.uint8(ord("0"))
    shapes = from_buffers(offsets, data - digits * (digits < 10)).dictionary_encode()
    codes = shapes.indices.to_numpy().astype(np.min_scalar_type(len(shapes.dictionary)))
    by_shape = np.argsort(codes, kind="stable")
    starts, data = to_buffers(text.take(by_shape))
    fields, first = np.full((len(_FIELDS), len(text)), np.nan), 0
    for shape, count in zip(shapes.dictionary.to_pylist(), np.bincount(codes), strict=True):
        last = first + count
        if len(shape) <= _LONGEST_DATE:
            places, weights, constants = _spelling(shape, order, in_utc, is_clock)
            cells = data[starts[first] : starts[last]].reshape(count, -1)
            fields[:, first:last] = weights @ (cells.T[places] - np.uint8(ord("0"))) + constants
        first = last
    found = np.empty((3, len(text)))
    for own, values in zip(found, _moments_of(fields), strict=True):
        own[by_shape] = values
    return Moments(*found)


def _moments_of(fields: FloatArray) -> Moments:
    year, month, day, century, hour, minute, second, half, offset = fields
    if century.any():
        year = year + century + 100 * ((century > 0) & (year < 69))
    is_month = (year >= 1000) & (month >= 1) & (month <= 12)
    months = np.where(is_month, 12 * (year - 1000) + month - 1, 0).astype(np.intp)
    days = _MONTH_STARTS[months] + day - 1
    is_date = is_month & (day >= 1) & (days < _MONTH_STARTS[months + 1])
    hour = hour + 12 * ((half > 0) & (hour < 12)) - 12 * ((half < 0) & (hour == 12))
    is_no_clock = (hour > 24) | (minute > 59) | (second >= 61)
    time_of_day = np.where(is_no_clock, np.nan, 3600 * hour + 60 * minute + second)
    return Moments(np.where(is_date & ~is_no_clock, days * DAY, np.nan), time_of_day, offset)


@lru_cache(maxsize=1 << 12)
def _spelling(
    shape: str, order: str | None, in_utc: bool, is_clock: bool
) -> tuple[np.ndarray, csr_array, FloatArray]:
    """The places of a shape's digits, their worth in each field, and the fields' constants."""
    shape = shape.lower().encode().decode("latin-1")  # a letter for each byte
    weights = {field: np.zeros(len(shape)) for field in _FIELDS}
    constants = dict.fromkeys(_FIELDS, 0.0) | dict.fromkeys(("y", "hour", "offset"), np.nan)

    def read(field: str, span: tuple[int, int], unit: float = 1) -> None:
        start, end = span
        weights[field][start:end] = unit * 10.0 ** np.arange(end - start)[::-1]
        constants[field] = 0.0

    before = f"(?:{_WHOLE_DATE})?" if is_clock else f"(?:{_WHOLE_DATE})"
    clock = re.search(_CLOCK + _AFTER_CLOCK, shape)
    clock = clock or re.match(before + _PACKED_CLOCK + _AFTER_CLOCK, shape)
    if is_clock and shape in ("0", "00"):
        read("hour", (0, len(shape)))
    elif clock:
        for field in ("hour", "minute", "second"):
            read(field, clock.span(field))
        read("second", clock.span("fraction"), 0.1 ** len(clock["fraction"] or ""))
        constants["half"] = {"a": -1, "p": 1, None: 0}[clock["half"]]
        if clock["sign"]:  # which says it all, also in "EST-0500"
            sign = -1 if clock["sign"] == "-" else 1
            read("offset", clock.span("zone_hours"), 3600 * sign)
            read("offset", clock.span("zone_minutes"), 60 * sign)
        elif clock["zone"] in _ZONES or (clock["zone"] and in_utc):
            constants["offset"] = 3600 * _ZONES.get(clock["zone"], _CST)
        start, end = clock.start("hour"), clock.end()
        shape = shape[:start] + " " * (end - start) + shape[end:]

    spans, month = _date_parts(shape, order)
    constants |= {"m": month, "d": 1}
    for field, span in spans.items():
        read(field, span)
    if spans and spans["y"][1] - spans["y"][0] == 2:
        constants["century"] = 1900
    matrix = np.array(list(weights.values()))
    places = np.flatnonzero(matrix.any(axis=0))
    # A dense product would wake the threads of BLAS, which then spin beside ours.
    return places, csr_array(matrix[:, places]), np.array(list(constants.values()))[:, None]


def _date_parts(shape: str, order: str | None) -> tuple[dict[str, tuple[int, int]], int]:
    """Where a shape has "y", "m" and "d", and the month if it is a word. Empty if it is no date."""
    spans = [found.span() for found in re.finditer("0+", shape)]
    lengths = [end - start for start, end in spans]
    text = shape.encode("latin-1").decode(errors="ignore")
    names = re.findall(r"[^\W\d_]{3,}", text)
    month = next(filter(None, map(_month, names[::-1])), 0)
    if len(names) > 3 or (re.match("[a-z]+0", shape) and not month):
        return {}, 0
    if lengths == [8]:
        start = spans[0][0]
        return {
            "y": (start, start + 4),
            "m": (start + 4, start + 6),
            "d": (start + 6, start + 8),
        }, 0
    order = "ymd" if lengths[:1] == [4] else order
    if month:
        order = "y" if lengths == [4] else "yd" if order == "ymd" else "dy"
    elif re.fullmatch("0000[-/]00", shape):
        order = "ym"
    if order is None or len(order) != len(spans):
        return {}, 0
    allowed = {"y": (2, 4), "m": (1, 2), "d": (1, 2)}
    fits = all(length in allowed[part] for part, length in zip(order, lengths, strict=True))
    return dict(zip(order, spans, strict=True)) if fits else {}, month


def _month(word: str) -> int:
    """The number of the month whose name begins with the word, or 0."""
    months = enumerate(WORDS["calendar"]["months"], 1)
    return next((number for number, names in months if f" {word}" in f" {names}"), 0)
