"""What to call a community: a trait that nearly all of it has, or else some of its members."""

from typing import NamedTuple

import numpy as np

from explorer.community.figures import weights_inside
from explorer.community.sets import Sets
from explorer.community.traits import Trait
from explorer.core.arrays import IndexArray
from explorer.core.graph import Graph
from explorer.core.lookup import names_of
from explorer.core.memo import cached_property
from explorer.progress import Progress

NEARLY_ALL = 0.8
BARE_ANSWERS = {"true", "false", "yes", "none", "other", "unknown"}


class CommunityName(NamedTuple):
    """The parts of a name. `name._replace(members=())` names nobody."""

    number: int
    attribute: str  # that the trait is a value of
    trait: str  # "Facilities" or "floor 4"; empty if there is none
    ids: tuple[str, ...]  # of the members that it names; none if the trait says enough
    members: tuple[str, ...]  # what those are called

    @property
    def label(self) -> str:
        """The name without the number. It says who is in the community, never who runs it."""
        company = f"with {' and '.join(self.members)}" if self.members else ""
        return ", ".join(filter(None, [self.trait, company]))

    def __str__(self) -> str:
        return f"Community {self.number}" + (f" ({self.label})" if self.label else "")


class Namer:
    """Names communities from the root down, so that none is called as a larger one."""

    def __init__(
        self, graph: Graph, sets: Sets, parent: IndexArray, traits: dict[int, list[Trait]]
    ) -> None:
        """Communities count from 1, and their places in the arguments from 0."""
        self._graph, self._sets, self._parent, self._traits = graph, sets, parent, traits
        self._sizes = sets.sizes
        self._paths: dict[int, list[CommunityName]] = {0: []}

    def path(self, number: int) -> list[CommunityName]:
        """The names of all that a community lies in, and last its own."""
        if number not in self._paths:
            above = self.path(int(self._parent[number - 1]))
            self._paths[number] = [*above, self._new_name(number, above)]
        return self._paths[number]

    def _new_name(self, number: int, above: list[CommunityName]) -> CommunityName:
        members = self._sets.members(number - 1)
        name = CommunityName(number, "", "", (), ())
        if trait := _shared_trait(self._traits.get(number - 1, []), len(members)):
            name = name._replace(attribute=trait.attribute, trait=_in_words(trait))
            # A trait that mostly lies elsewhere would give several communities one name.
            is_new = all(name.label != other.label for other in above)
            if is_new and 2 * trait.holders > trait.all_holders:
                return name
        leading = _leading_members(self._graph, members)
        taken = [set(self.path(other)[-1].ids) for other in self._larger_with(leading[0], number)]
        first, *others = leading[: len(taken) + 2]
        for second in others:
            ids = tuple(self._graph.ids[[first, second]])
            if set(ids) not in taken:
                break
        return name._replace(ids=ids, members=tuple(names_of(self._graph, [first, second])))

    def _larger_with(self, vertex: int, number: int) -> list[int]:
        """The communities that hold the vertex and are larger, or as large and better."""
        others, sizes = self._holders.members(vertex), self._sizes
        own = sizes[number - 1]
        comes_first = (sizes[others] > own) | ((sizes[others] == own) & (others < number - 1))
        return (others[comes_first] + 1).tolist()

    @cached_property
    def _holders(self) -> Sets:
        return self._sets.transposed()


def _shared_trait(traits: list[Trait], size: int) -> Trait | None:
    """The most striking value that nearly all members have, and most other vertices lack."""
    for trait in traits:
        if trait.value and trait.holders >= NEARLY_ALL * size and trait.outside < 0.5:
            return trait
    return None


def _in_words(trait: Trait) -> str:
    """A number, a code or a "yes" means nothing without its attribute."""
    value = trait.value or ""
    is_word = sum(map(str.isalpha, value)) >= 3 and value.lower() not in BARE_ANSWERS
    return value if is_word else f"{trait.attribute} {value}"


def _leading_members(graph: Graph, vertices: IndexArray) -> IndexArray:
    """Those with much strength inside and little outside, unlike a shop that everybody pays."""
    adjacency = graph.strength_adjacency
    inside = weights_inside(adjacency, Sets.of(vertices), Progress())[1]
    own_share = inside / graph.total_strengths[vertices]
    return vertices[np.argsort(-inside * own_share, kind="stable")]
