"""Where the user's own words may name somebody. The marks guide the sender, and decide nothing."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.viewmodel.view import View

LONGEST_PHRASE = 8  # words
SHORTEST_VALUE = 4  # characters; a shorter value of an attribute is more likely an ordinary word
PLAIN_WORDS = {"the", "and", "for", "with", "from", "not", "call", "phone", "account", "group"}
_WORD = re.compile(r"[^\W\d_]+|\d+")
_PHONE_OR_MAIL = re.compile(r"[+(]*\d(?:[ ()./-]{0,2}\d){6,}|\S+@\S+")
_DATE = re.compile(r"\d{4}-\d\d-\d\d( \d\d)?|\d\d?[./]\d\d?[./]\d{4}")


def marked(view: View, texts: Sequence[str]) -> list[list[str]]:
    """Each text cut into pieces, of which every second one is a likely name."""
    spans = [_phrases(text) for text in texts]
    phrases = _folded(text[span] for text, own in zip(texts, spans, strict=True) for span in own)
    is_telling = iter(pc.is_in(phrases, _telling(view, phrases)).to_pylist())
    cut = []
    for text, own in zip(texts, spans, strict=True):
        is_marked = np.zeros(len(text), bool)
        for span in own:
            is_marked[span] |= next(is_telling)
        for match in _PHONE_OR_MAIL.finditer(text):
            is_marked[match.start() : match.end()] |= not _DATE.fullmatch(match[0])
        bounds = [0, *np.flatnonzero(np.diff(is_marked, prepend=False)), len(text)]
        cut.append([text[start:end] for start, end in pairwise(bounds)])
    return cut


def _phrases(text: str) -> list[slice]:
    words = [match.span() for match in _WORD.finditer(text)]
    return [
        slice(start, end)
        for first, (start, _) in enumerate(words)
        for _, end in words[first : first + LONGEST_PHRASE]
    ]


def _telling(view: View, phrases: pa.Array) -> pa.Array:
    """Those that are an id, a name, an alias or an attribute's value, or a word of a name."""
    records, found = view.records, set()
    names = [records.ids, records.attributes.get("name", []), list(view.notes.aliases.values())]
    for column in map(_folded, names):
        found.update(column.filter(pc.is_in(column, phrases)).to_pylist())
        words = pc.list_flatten(pc.utf8_split_whitespace(column))
        counts = words.filter(pc.is_in(words, phrases)).to_pandas().value_counts()
        # A word that most ids have, as "user" in "user_12", tells nobody apart.
        rare = counts.index[counts <= max(len(records.ids) / 2, 1)]
        found.update(word for word in rare if len(word) > 2 and word not in PLAIN_WORDS)
    for _, values in records.attributes.items():
        column = _folded(values.drop_duplicates())
        matching = column.filter(pc.is_in(column, phrases)).to_pylist()
        found.update(value for value in matching if len(value) >= SHORTEST_VALUE)
    return pa.array(found, pa.large_string())


def _folded(values: Iterable[object]) -> pa.Array:
    """Words and numbers in lower case and without accents, parted by single spaces."""
    text = pa.array(pd.Series(values, dtype="str"), pa.large_string())
    text = pc.replace_substring_regex(pc.utf8_normalize(pc.utf8_lower(text), "NFKD"), r"\pM", "")
    text = pc.replace_substring_regex(text, r"[^\pL\d]*(\pL+|\d+)[^\pL\d]*", r"\1 ")
    return pc.utf8_rtrim_whitespace(text)
