"""The attribute values that are typical of sets of vertices."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.community.sets import Sets
from explorer.core.arrays import BoolArray, FloatArray, IntegerArray
from explorer.core.measures import is_measure

LEAST_SURPRISE = 3.0  # standard errors between a set and the rest
LEAST_VERTICES = 3  # that must have a value before it is typical
LEAST_SHARE = 0.25  # of a set that must have a value before a summary names it


class Trait(NamedTuple):
    """A value's frequency, or without `value` an attribute's mean, in a set and elsewhere."""

    surprise: float
    attribute: str
    value: str | None
    inside: float
    outside: float
    holders: int  # the set's members that have the value, or any number
    all_holders: int  # the same in the whole network

    def __str__(self) -> str:
        if self.value is None:
            mean = f"{self.inside:,.0f}" if abs(self.inside) >= 100 else f"{self.inside:.3g}"
            return f"{self.attribute}: mean {mean}"
        return f"{self.attribute}: {self.value} ({self.inside:.0%})"


def traits_of(attributes: pd.DataFrame, inside: BoolArray) -> list[Trait]:
    """The attribute values that chance would hardly bring together, the most striking first.

    Parameters
    ----------
    attributes : DataFrame
        A row per vertex, as in `Graph.attributes`.
    inside : array of bool
        Which vertices are in the set.

    Examples
    --------
    >>> staff = pd.DataFrame({"department": [4] * 10 + [7] * 30})
    >>> [str(trait) for trait in traits_of(staff, np.arange(40) < 10)]
    ['department: 4 (100%)']
    """
    return traits_of_sets(attributes, Sets.of(np.flatnonzero(inside))).get(0, [])


def summaries(found: dict[int, list[Trait]], count: int) -> list[str]:
    """Each set's three most striking traits as one line of text, which may be empty."""
    lines = [""] * count
    for number, traits in found.items():
        typical = [trait for trait in traits if trait.value is None or trait.inside >= LEAST_SHARE]
        lines[number] = "; ".join(map(str, typical[:3]))
    return lines


def traits_of_sets(attributes: pd.DataFrame, sets: Sets) -> dict[int, list[Trait]]:
    """The traits of every set that has any, with at most three values of each attribute."""
    traits: dict[int, list[Trait]] = {}
    for name, values in attributes.items():
        compare = _compare_means if is_measure(values) else _compare_frequencies
        with np.errstate(divide="ignore", invalid="ignore"):
            columns = compare(values, sets)
        for number, surprise, *rest in zip(*(column.tolist() for column in columns), strict=True):
            traits.setdefault(number, []).append(Trait(surprise, str(name), *rest))
    return {number: sorted(found, key=lambda t: -t.surprise) for number, found in traits.items()}


def _error_scale(inside: IntegerArray, everywhere: int) -> FloatArray:
    return np.sqrt(1 / inside + 1 / (everywhere - inside))


def _compare_means(values: pd.Series, sets: Sets) -> tuple[np.ndarray, ...]:
    number = values.to_numpy(np.float64, na_value=np.nan)
    is_known = np.isfinite(number)
    known, counts = number[is_known], is_known[sets.vertex]
    owner, slots = sets.owner[counts], len(sets.sizes)
    size = np.bincount(owner, minlength=slots)
    total = np.bincount(owner, number[sets.vertex[counts]], slots)
    here, there = total / size, (known.sum() - total) / (len(known) - size)
    surprise = abs(here - there) / known.std(ddof=1) / _error_scale(size, len(known))
    kept = np.flatnonzero((surprise >= LEAST_SURPRISE) & (size >= LEAST_VERTICES))
    no_value, everywhere = np.full(len(kept), None), np.full(len(kept), len(known))
    return kept, surprise[kept], no_value, here[kept], there[kept], size[kept], everywhere


def _compare_frequencies(values: pd.Series, sets: Sets) -> tuple[np.ndarray, ...]:
    code, distinct = pd.factorize(values)
    everywhere = np.bincount(code[code >= 0], minlength=len(distinct))
    known, counts = int(everywhere.sum()), code[sets.vertex] >= 0
    owner = sets.owner[counts]
    pair, count = np.unique(owner << 32 | code[sets.vertex[counts]], return_counts=True)
    number, value = pair >> 32, pair & 0xFFFFFFFF
    size, overall = np.bincount(owner)[number], everywhere[value] / known
    here, there = count / size, (everywhere[value] - count) / (known - size)
    surprise = (here - there) / np.sqrt(overall * (1 - overall)) / _error_scale(size, known)
    kept = np.flatnonzero((surprise >= LEAST_SURPRISE) & (count >= LEAST_VERTICES))
    kept = kept[np.lexsort((-surprise[kept], number[kept]))]
    kept = kept[np.arange(len(kept)) - np.searchsorted(number[kept], number[kept]) < 3]
    # Whole numbers are floats in a column with gaps.
    ending = ".0" if pd.api.types.is_float_dtype(values) else ""
    text = np.array([str(v).removesuffix(ending) for v in distinct[value[kept]]], dtype=object)
    holders = count[kept], everywhere[value[kept]]
    return number[kept], surprise[kept], text, here[kept], there[kept], *holders
