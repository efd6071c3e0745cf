"""Which columns of numbers are measures, and which are codes."""

import re

import pandas as pd

FEW_VALUES = 12  # numbers with no more distinct values than this are always categories
CODE_USES = 5  # whole numbers that on average recur this often may be codes
MEASURE_WORDS = re.compile(
    r"(?<![a-z])(?:age|years?|count|total|amount|income|salary|score|size|duration)(?![a-z])"
)


def is_measure(values: pd.Series) -> bool:
    """Whether ranges and means make sense. They do not for codes: whole numbers that recur."""
    if not pd.api.types.is_numeric_dtype(values) or (distinct := values.nunique()) <= FEW_VALUES:
        return False
    if MEASURE_WORDS.search(str(values.name).lower()):
        return True
    known = values.dropna()
    return bool((known % 1 != 0).any()) or distinct * CODE_USES > len(known)
