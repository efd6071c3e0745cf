"""XML written a column at a time, which is many times quicker than an element at a time."""

from collections.abc import Iterator
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

ROWS_AT_A_TIME = 100_000
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
_ESCAPES |= {"\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}  # a reader would turn them into spaces
NOT_IN_XML = "[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\ufffe\uffff]"
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


def portions(table: pd.DataFrame) -> Iterator[slice]:
    """Runs of rows that bound the memory used."""
    for first in range(0, len(table), ROWS_AT_A_TIME):
        yield slice(first, min(first + ROWS_AT_A_TIME, len(table)))


def xml_text(values: pd.Series | np.ndarray) -> pa.Array:
    """Values as XML text; a missing one stays missing."""
    values = pd.Series(values)
    if values.dtype.kind in "iufb":
        text = pa.array(values).cast(pa.large_string())
        # Java's spelling, which Python reads too.
        return pc.replace_substring(text, "inf", "Infinity") if values.dtype.kind == "f" else text
    text = pa.array(values.astype("str"), pa.large_string())
    if isinstance(text, pa.ChunkedArray):
        text = text.combine_chunks()
    for character, entity in _ESCAPES.items():
        text = pc.replace_substring(text, character, entity)
    return pc.replace_substring_regex(text, NOT_IN_XML, "\ufffd")


def joined(*parts: str | pa.Array, missing: str | None = "") -> pa.Array:
    """Join row by row. A row with a missing part becomes `missing`."""
    typed = [_scalar(p) if isinstance(p, str) else p for p in (*parts, "")]
    return pc.binary_join_element_wise(*typed).fill_null(missing)


def write_rows(file: IO[bytes], *parts: str | pa.Array) -> None:
    lines = joined(*parts, "\n")
    whole = pc.binary_join(pa.LargeListArray.from_arrays([0, len(lines)], lines), _scalar(""))
    file.write(whole[0].as_buffer())


def _scalar(text: str) -> pa.Scalar:
    return pa.scalar(text, pa.large_string())
