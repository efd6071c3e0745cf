"""Numbers and durations as people write them."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.arrays import FloatArray
from explorer.core.errors import InputError, Reading
from explorer.reading.names import words
from explorer.reading.table import Piece, Table
from explorer.reading.text import (
    Text,
    amounts,
    captured,
    filled,
    floats,
    half_of,
    holds,
    is_text,
    matches,
)

CURRENCY = (
    r"\s?(?:[a-z]{0,2}[$€£¥₹₽₩₺₪₴₦฿元円]|usd|eur|gbp|chf|jpy|cny|inr|aud|cad|sek|nok|dkk|pln|"
    r"rub|brl|zar|kr\.?|zł|kč|rs\.?|руб\.?)\s?"
)
_PLAIN = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf|infinity)"
_GAP = r"[ '’\x{a0}\x{202f}]"
_EITHER = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"
_PHONE_NUMBER = r"[+0]\d{6,}"
_AMOUNT = r"\d+(?:[.,]\d+)?"
_CLOCK = (
    r"(?:(?P<days>\d+) days?,? )?"
    r"(?:(?P<hours>\d+):)?(?P<minutes>\d+):(?P<seconds>[0-5]\d(?:[.,]\d+)?)"
)
_UNITS = (
    rf"(?:PT)?(?:(?P<hours>{_AMOUNT}) ?h(?:ours?|rs?)? ?)?"
    rf"(?:(?P<minutes>{_AMOUNT}) ?m(?:ins?|inutes?)? ?)?"
    rf"(?:(?P<seconds>{_AMOUNT}) ?s(?:ecs?|econds?)?)?"
)
SECONDS = {"days": 86400, "hours": 3600, "minutes": 60, "seconds": 1}
_UNIT_WORDS = {
    "ms|millis.*|msecs?": 0.001,
    "s|secs?|seconds?|ss": 1.0,
    "mins?|minut.*|мин|分钟": 60.0,
    "h|hrs?|hours?|std|stunden": 3600.0,
}


def _spelling(decimal: str) -> str:
    grouping = "," if decimal == "." else r"\."
    whole = rf"[1-9]\d{{0,2}}(?:(?:{grouping}|{_GAP})\d{{2,3}})*(?:{grouping}|{_GAP})\d{{3}}"
    return rf"[-+]?{whole}(?:[{decimal}]\d*)?|" + _PLAIN.replace(r"\.", f"[{decimal}]")


def parse_numbers(
    column: pa.Array, decimal: str = ".", durations: bool = True, currency: str = CURRENCY
) -> FloatArray:
    """Each cell's value, a duration's in seconds, or NaN. `currency` is a pattern to pass over."""
    if pa.types.is_duration(column.type):
        return column.to_numpy(zero_copy_only=False) / np.timedelta64(1, "s")
    if not is_text(column):
        return floats(column)
    if decimal == "." or not holds(column, b"."):
        try:
            return floats(column)
        except pa.ArrowInvalid:
            pass
    encoded = column.dictionary_encode()
    text = _without(currency, encoded.dictionary)
    return _spelled_numbers(text, decimal, durations)[encoded.indices.to_numpy()]


def _without(currency: str, text: Text) -> Text:
    text = pc.replace_substring_regex(text, "\u00a0", " ")
    text = pc.replace_substring_regex(text, f"(?i)^([-+(]?)(?:{currency})|(?:{currency})$", r"\1")
    return pc.replace_substring_regex(text, r"^\(([\d.,]+)\)$", r"-\1")  # as accountants write


def flags_as_digits(text: Text) -> Text:
    for words_for, digit in (("true|yes|[ty]", "1"), ("false|no|[fn]", "0")):
        text = pc.replace_substring_regex(text, f"(?i)^(?:{words_for})$", digit)
    return text


def currency_of(sample: Text) -> str | None:
    """The first currency sign in a column."""
    found, groups = captured(sample, rf"[-+(]?(?:[\d.,\s\x{{a0}}]*)(?P<sign>{CURRENCY})[-\d.,\s)]*")
    return groups["sign"][int(found.argmax())].as_py().strip() if found.any() else None


def holds_durations(sample: Text) -> bool:
    """Whether the cells show themselves as durations. A lone "m" may as well mean millions."""
    cells = filled(sample)
    is_spelled = matches(cells, _CLOCK) | (matches(cells, _UNITS) & ~matches(cells, r".*\d ?m"))
    return bool(is_spelled.any())


def seconds_per_unit(name: str) -> float:
    """The unit in a column's name, as in "Duration (min)"."""
    units = (
        unit
        for word in words(name)[::-1]
        for like, unit in _UNIT_WORDS.items()
        if re.fullmatch(like, word)
    )
    return next(units, 1.0)


def _spelled_numbers(text: Text, decimal: str, durations: bool) -> FloatArray:
    text = pc.utf8_trim_whitespace(pc.replace_substring(text, "−", "-"))
    values = np.full(len(text), np.nan)
    is_number = matches(text, _spelling(decimal))
    grouping = "," if decimal == "." else r"\."
    plain = pc.replace_substring_regex(text.filter(is_number), f"{grouping}|{_GAP}", "")
    values[is_number] = floats(pc.replace_substring(plain, ",", "."))
    others = np.flatnonzero(~is_number & matches(text, r".*\d.*"))
    for pattern in (_CLOCK, _UNITS) if durations and len(others) else ():
        found, groups = captured(text.take(others), pattern)
        seconds = np.sum([amounts(group) * SECONDS[unit] for unit, group in groups.items()], axis=0)
        values[others[found]] = seconds[found]
    return values


def is_numeric(sample: Text) -> bool:
    """Whether at least half of the filled cells are numbers, with either decimal mark."""
    cells = filled(sample)
    readable = ~np.isnan(parse_numbers(cells))
    if not readable.all() and holds(cells, b","):
        readable |= ~np.isnan(parse_numbers(cells, ","))
    return half_of(readable & ~matches(cells, _PHONE_NUMBER))


def decimal_mark(table: Table, column: int, given: str | None) -> str | None:
    """The mark of a column whose first rows use one, from the first cell that leaves no doubt.

    A mark that was given for several files yields to one that reads every first row, if it cannot.
    """
    if given:
        cells = _without(CURRENCY, filled(table.sample[column]))
        other = "," if given == "." else "."
        is_refuted = matches(cells, _spelling(other)).all() > matches(cells, _spelling(given)).all()
        return other if is_refuted else given
    if not holds(table.sample[column], b".", b","):
        return None
    if mark := _evident_mark(table.sample[column]):
        return mark
    for piece in table.pieces():
        cells = piece.column(column)
        if mark := _evident_mark(cells) if is_text(cells) else ".":
            return mark
    return None


def piece_mark(piece: Piece, cells: pa.Array, name: str, point_is_decimal: bool) -> str:
    """The mark of a piece whose table has not told it; a question if the piece does not either."""
    if not is_text(cells) or not holds(cells, b".", b","):
        return "."
    if mark := _evident_mark(cells):
        return mark
    if point_is_decimal and matches(cells, r".*[$£].*").any():
        return "."
    cells = _without(CURRENCY, cells)
    doubtful = matches(cells, _EITHER)
    if not doubtful.any() or (point_is_decimal and not holds(cells, b",")):
        return "."
    row = int(doubtful.argmax())
    value = cells[row].as_py()
    whole, fraction = value.replace(",", ".").split(".")
    meanings = {value[-4]: f"{float(f'{whole}.{fraction}'):g}"}
    readings = [
        Reading(f"It means {meanings.get(mark, whole + fraction)}", {"decimal": mark})
        for mark in ".,"
    ]
    raise InputError(
        f'{piece.at(row)}: "{value}" in column "{name}" may mean {whole}{fraction} or '
        f"{meanings[value[-4]]}. Which is the decimal mark?",
        "decimal",
        (".", ","),
        readings,
    )


def _evident_mark(cells: Text) -> str | None:
    """The mark by which more of the cells can be read."""
    distinct = _without(CURRENCY, cells.unique())
    point, comma = (int(matches(distinct, _spelling(mark)).sum()) for mark in ".,")
    return None if point == comma else "." if point > comma else ","
