"""Numbers and durations as people write them."""

import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.arrays import BoolArray, FloatArray
from explorer.reading.text import (
    Text,
    amounts,
    as_text,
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
FLAG = r"[01](?:\.0)?|true|false|yes|no|[yntf]"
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


class NumberFormat(NamedTuple):
    """How one column writes its numbers."""

    column: int
    decimal: str | None  # None if no cell has told it
    point_is_decimal: bool  # whether "1.250" is no doubt even so
    holds_durations: bool
    holds_flags: bool  # yes and no, which weigh 1 and 0
    currency: str | None  # the sign that is passed over; any other makes a cell unreadable
    factor: float = 1.0  # which brings the files' durations to one unit

    def parse(self, cells: pa.Array) -> tuple[FloatArray, BoolArray]:
        """The values, and which of them depend on a decimal mark that is not known."""
        if self.holds_flags and is_text(cells):
            cells = flags_as_digits(cells)
        currency = rf"\s?{re.escape(self.currency)}\s?" if self.currency else CURRENCY
        values = parse_numbers(cells, self.decimal, self.holds_durations, currency)
        is_doubtful = np.zeros(len(cells), np.bool_)
        marks = (b",",) if self.point_is_decimal else (b",", b".")
        if self.decimal is None and is_text(cells) and holds(cells, *marks):
            is_doubtful = matches(bare_numbers(cells), _EITHER)
        if self.factor != 1 and not pa.types.is_duration(cells.type):
            values *= np.where(matches(as_text(cells), r"[\d.,\s]+"), self.factor, 1)
        return values, is_doubtful


def spelling(decimal: str) -> str:
    """The pattern of the numbers that have this decimal mark."""
    grouping = "," if decimal == "." else r"\."
    whole = rf"[1-9]\d{{0,2}}(?:(?:{grouping}|{_GAP})\d{{2,3}})*(?:{grouping}|{_GAP})\d{{3}}"
    return rf"[-+]?{whole}(?:[{decimal}]\d*)?|" + _PLAIN.replace(r"\.", f"[{decimal}]")


def parse_numbers(
    column: pa.Array, decimal: str | None = ".", durations: bool = True, currency: str = CURRENCY
) -> FloatArray:
    """Each cell's value, a duration's in seconds, or NaN. `currency` is a pattern to pass over.

    Without a decimal mark, a cell that cannot be read with a point is read with a comma.
    """
    if pa.types.is_duration(column.type):
        return column.to_numpy(zero_copy_only=False) / np.timedelta64(1, "s")
    if not is_text(column):
        return floats(column)
    if decimal != "," or not holds(column, b"."):
        with suppress(pa.ArrowInvalid):
            floats(column[:10])  # failing on all cells is slow
            return floats(column)
    encoded = column.dictionary_encode()
    text = bare_numbers(encoded.dictionary, currency)
    values = _spelled_numbers(text, decimal or ".", durations)
    if decimal is None and holds(text, b","):
        values = np.where(np.isnan(values), _spelled_numbers(text, ",", durations), values)
    return values[encoded.indices.to_numpy()]


def bare_numbers(text: Text, currency: str = CURRENCY) -> Text:
    """Without currency signs, and with a minus for an accountant's brackets."""
    text = pc.replace_substring_regex(text, "\u00a0", " ")
    text = pc.replace_substring_regex(text, f"(?i)^([-+(]?)(?:{currency})|(?:{currency})$", r"\1")
    return pc.replace_substring_regex(text, r"^\(([\d.,]+)\)$", r"-\1")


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


def is_numeric(sample: Text) -> bool:
    """Whether at least half of the filled cells are numbers, with either decimal mark."""
    cells = filled(sample)[:500]
    return half_of(~np.isnan(parse_numbers(cells, None)) & ~matches(cells, _PHONE_NUMBER))


def _spelled_numbers(text: Text, decimal: str, durations: bool) -> FloatArray:
    text = pc.utf8_trim_whitespace(pc.replace_substring(text, "−", "-"))
    values = np.full(len(text), np.nan)
    is_number = matches(text, spelling(decimal))
    grouping = "," if decimal == "." else r"\."
    plain = pc.replace_substring_regex(text.filter(is_number), f"{grouping}|{_GAP}", "")
    values[is_number] = floats(pc.replace_substring(plain, ",", "."))
    others = np.flatnonzero(~is_number & matches(text, r".*\d.*"))
    for pattern in (_CLOCK, _UNITS) if durations and len(others) else ():
        found, groups = captured(text.take(others), pattern)
        seconds = np.sum([amounts(group) * SECONDS[unit] for unit, group in groups.items()], axis=0)
        values[others[found]] = seconds[found]
    return values
