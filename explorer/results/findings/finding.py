"""A finding: a lead in plain words, with its members and its evidence.

Its words never hold a name. They hold references, and whoever shows a finding says what each is
called, so that a report can show it without naming anybody.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

import numpy as np

from explorer.core.graph import Graph


@dataclass(frozen=True)
class VertexRef:
    id: str


@dataclass(frozen=True)
class CommunityRef:
    number: int

    def called(self, label: str) -> str:
        return f"community {self.number} ({label})" if label else f"community {self.number}"


@dataclass(frozen=True)
class ValueRef:
    """A value of an attribute, which may identify somebody as well as a name does."""

    attribute: str
    value: str


Reference = VertexRef | CommunityRef | ValueRef
Words = tuple[str | Reference, ...]
Naming = Callable[[Reference], str]


@dataclass(frozen=True)
class Finding:
    kind: str  # `docs/findings.md` lists them
    words: Words  # a sentence or two
    members: tuple[str, ...] = ()  # ids, the most important first
    evidence: Words = ()  # the figures behind it, in further sentences
    is_striking: bool = False  # such findings come before all others
    time: float | None = None  # of a break, as in `Log.time`
    level: int | None = None  # that shows a core


def spelled(words: Words, name: Naming) -> str:
    """The words as text, with a name for each reference."""
    return "".join(part if isinstance(part, str) else name(part) for part in words)


def listed(items: Iterable[str | Reference]) -> Words:
    """The items with commas between them, and "and" before the last.

    >>> listed("abc")
    ('a', ', ', 'b', ' and ', 'c')
    """
    words = [part for item in items for part in (", ", item)][1:]
    if len(words) > 1:
        words[-2] = " and "
    return tuple(words)


def ids_of(graph: Graph, vertices: np.ndarray) -> tuple[str, ...]:
    return tuple(graph.ids[vertices].tolist())


def overlap(one: Iterable[Hashable], other: Iterable[Hashable]) -> float:
    """The Jaccard index of two sets that are not both empty."""
    one, other = set(one), set(other)
    return len(one & other) / len(one | other)


def what_edges_weigh(graph: Graph) -> str:
    """The word after "40% of all"."""
    return "ties" if graph.weight.min() == graph.weight.max() else "weight"
