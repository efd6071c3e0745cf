"""What to call a community: a trait that nearly all of it has, or else some of its members."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from explorer.community.figures import weights_inside
from explorer.community.sets import Sets
from explorer.community.traits import Trait
from explorer.core.arrays import IndexArray
from explorer.core.graph import Graph
from explorer.core.lookup import names_of
from explorer.progress import Progress

NEARLY_ALL = 0.8
NAMED_MEMBERS = 2
BARE_ANSWERS = {"true", "false", "yes", "none", "other", "unknown"}


class CommunityName(NamedTuple):
    """The parts of a name. `name._replace(members=())` names nobody."""

    number: int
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


def community_names(
    graph: Graph,
    members: dict[int, IndexArray],
    traits: dict[int, list[Trait]],
    display: Callable[[list[str]], Iterable[str]] | None,
) -> list[CommunityName]:
    """A name for each community in `members`. The keys of `traits` count from 0."""
    words, leading = [], []
    for number, vertices in members.items():
        trait = _shared_trait(traits.get(number - 1, []), len(vertices))
        words.append(_in_words(trait) if trait else "")
        # A trait that mostly lies elsewhere would give several communities one name.
        says_enough = trait and 2 * trait.holders > trait.all_holders
        leading.append(vertices[:0] if says_enough else _leading_members(graph, vertices))

    named = np.concatenate([np.empty(0, np.int32), *leading])
    ids = graph.ids[named].tolist()
    shown = list(display(ids)) if display else names_of(graph, named)
    names, first = [], 0
    for number, word, vertices in zip(members, words, leading, strict=True):
        run = slice(first, first := first + len(vertices))
        names.append(CommunityName(number, word, tuple(ids[run]), tuple(shown[run])))
    return names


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
    return vertices[np.argsort(-inside * own_share, kind="stable")[:NAMED_MEMBERS]]
