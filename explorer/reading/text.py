"""Columns of text as Arrow arrays without nulls, and the views of them that kernels take."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from explorer.core.arrays import BoolArray, FloatArray, IntegerArray

Text: TypeAlias = pa.LargeStringArray
ByteArray = NDArray[np.uint8]


def text_of(values: Iterable[str]) -> Text:
    return pa.array(values, pa.large_string())


def is_text(column: pa.Array) -> bool:
    return column.type == pa.large_string()


def as_text(column: pa.Array) -> Text:
    text = column.cast(pa.large_string())
    return text.fill_null("") if text.null_count else text


def prefixed(prefix: str, text: Text) -> Text:
    return pc.binary_replace_slice(text, 0, 0, prefix)


def from_buffers(offsets: IntegerArray, data: ByteArray) -> Text:
    return Text.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(data))


def to_buffers(text: Text) -> tuple[IntegerArray, ByteArray]:
    """Cell i is `data[offsets[i]:offsets[i + 1]]`. Always read-only: one signature to compile."""
    _, offset_buffer, data_buffer = text.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64, len(text) + 1, 8 * text.offset)
    data = np.frombuffer(data_buffer or b"", np.uint8)
    offsets.flags.writeable = data.flags.writeable = False
    return offsets, data


def holds(text: Text, *fragments: bytes) -> bool:
    """Whether any fragment is somewhere in the cells' bytes: a quick test before a slow search."""
    offsets, data = to_buffers(text)
    joined = data[offsets[0] : offsets[-1]].tobytes()
    return any(fragment[:1] in joined and fragment in joined for fragment in fragments)


def mask(flags: pa.BooleanArray) -> BoolArray:
    return flags.to_numpy(zero_copy_only=False)


def is_blank(text: Text) -> BoolArray:
    offsets = to_buffers(text)[0]
    return offsets[1:] == offsets[:-1]


def filled(text: Text) -> Text:
    return text.filter(~is_blank(text))


def half_of(flags: BoolArray) -> bool:
    """Whether at least half of the flags are set, and any at all."""
    return bool(len(flags) and flags.mean() >= 0.5)


def matches(text: Text, pattern: str) -> BoolArray:
    """Which cells the pattern matches in full, whatever their case."""
    return mask(pc.match_substring_regex(text, f"(?i)^(?:{pattern})$"))


def unless_matched(flags: BoolArray, text: Text, pattern: str) -> BoolArray:
    """`flags & ~matches(text, pattern)`, for a long pattern, which Arrow compiles in every call."""
    kept = flags.copy()
    if flags.any():
        kept[flags] = ~matches(text.filter(flags), pattern)
    return kept


def floats(column: pa.Array) -> FloatArray:
    """Numbers, or text that is known to spell them; nulls become NaN."""
    return np.array(column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False))


def captured(text: Text, pattern: str) -> tuple[BoolArray, dict[str, Text]]:
    """Which cells match in full, and the text of each named group: empty where it is absent."""
    found = pc.extract_regex(text, f"(?i)^(?:{pattern})$")
    groups = {field.name: as_text(pc.struct_field(found, field.name)) for field in found.type}
    return mask(found.is_valid()), groups


def amounts(digits: Text) -> FloatArray:
    """The numbers in a captured group, with 0 for an absent one."""
    return floats(prefixed("0", pc.replace_substring(digits, ",", ".")))
