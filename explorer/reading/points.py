"""Which columns of a table of points are its features, and which name or class them."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from explorer.core.errors import InputError
from explorer.core.options import POINTS, ReadOptions
from explorer.reading.inputs import answered
from explorer.reading.names import named_like
from explorer.reading.sniffing.columns import Column
from explorer.reading.sniffing.survey import survey
from explorer.reading.vertex_tables import whole_table

_ID = r"(?i)(.*[ _])?id|index|row|no\.?|nr\.?|#|unnamed: 0"
_CLASS = r"(?i)class|label|truth|target|category|cluster|group|species"


class Points(NamedTuple):
    table: pd.DataFrame
    features: pd.DataFrame  # indexed by the id column, if there is one
    classes: pd.Series | None
    names: pd.Series | None  # what to call each point: its name, or else its id


def read_points(
    source: Any,
    options: ReadOptions | None = None,
    features: Sequence[str] = (),
    classes: str | None = None,
) -> Points:
    """Read a table that has a row for each point.

    Parameters
    ----------
    source : path or DataFrame
    options : ReadOptions, optional
        Its header, decimal mark, encoding and sheet, if they need saying.
    features : sequence of str, optional
        The coordinates. By default all columns of numbers are, except ids, running numbers and
        classes.
    classes : str, optional
        The column of known classes.

    Examples
    --------
    >>> table = pd.DataFrame({"Lfd": [1, 2, 3], "x": [0.5, 2, 1], "y": [4, 4.5, 0]})
    >>> list(read_points(table).features)
    ['x', 'y']
    """
    options = (options or ReadOptions()).changed({"layout": POINTS, "nodes": ()})
    entries = answered(survey(source, options))
    table = pd.concat([whole_table(entry) for entry in entries], ignore_index=True)
    name, titles = entries[0].name, list(table.columns)
    for title in (*features, *([classes] if classes else [])):
        if title not in titles:
            raise InputError(f'{name}: there is no column "{title}". It has {", ".join(titles)}.')
    free = [title for title in titles if title not in features]
    ids = [titles[c.index] for c in entries[0].columns if _is_id(c) and titles[c.index] in free]
    class_columns = [classes] if classes else [t for t in free if re.fullmatch(_CLASS, t)]
    labels = [options.label] if options.label in titles else []
    labels += [free[index] for index in named_like("label", free)]
    labels = [title for title in labels if title not in class_columns]
    others = ids + labels + class_columns
    features = features or [t for t in titles if t not in others and _is_mostly_numeric(table[t])]
    if not features:
        raise InputError(f"{name}: there is no column of numbers. Give a column per feature.")
    for title in features:
        bad = pd.to_numeric(table[title], errors="coerce").isna()
        if bad.any():
            value = table[title].astype("str").fillna("").iloc[bad.argmax()]
            raise InputError(
                f'{name}, data row {bad.argmax() + 1}: "{value}" in column "{title}" is no '
                "number. Correct it, or choose the other columns as the features."
            )
    words = [t for t in free if t not in (*features, *others) and table[t].is_unique]
    keys = [title for title in ids + labels + words if table[title].is_unique]
    chosen = table[list(features)].astype(float)
    known = [title for title in class_columns if classes or table[title].notna().all()]
    called = labels + words + ids
    return Points(
        table,
        chosen.set_axis(table[keys[0]]) if keys else chosen,
        table[known[0]] if known else None,
        table[called[0]] if called else None,
    )


def _is_id(column: Column) -> bool:
    """A running number is one in any language, unless it is named like a coordinate."""
    is_running = column.index == 0 and column.count > 2 and column.counts_rows
    is_running = (
        is_running and column.numbers[0] in (0, 1) and not re.fullmatch("[a-zA-Z]", column.name)
    )
    return is_running or bool(re.fullmatch(_ID, column.name))


def _is_mostly_numeric(values: pd.Series) -> bool:
    """One mistyped cell should be pointed out, not take its whole column away."""
    return pd.to_numeric(values, errors="coerce").notna().sum() > values.notna().sum() / 2
