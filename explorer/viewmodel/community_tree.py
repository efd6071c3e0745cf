"""The communities as the list shows them: each under the one that it lies in."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.community import Communities

# Of those that colour the picture, the list always has the best few and all with this share of it.
BEST, FAIR_SHARE = 5, 0.015


class TreeRow(NamedTuple):
    community: int
    depth: int
    is_open: bool | None  # None if it has no more rows to show


@dataclass(frozen=True)
class CommunityTree:
    """The number 0 stands for the whole network, which is the root."""

    parent: list[int]
    children: dict[int, list[int]]  # the one that is or holds the best community comes first
    always_listed: frozenset[int]  # the picture's main communities, and all that they lie in

    @property
    def size(self) -> int:
        return len(self.parent)

    def path_to(self, community: int) -> list[int]:
        """The community and all that it lies in, from the inside out."""
        return _path(self.parent, community)

    def rows(self, opened: Set[int]) -> list[TreeRow]:
        """From top to bottom. Under a closed row stand only those that are always listed."""
        rows: list[TreeRow] = []

        def list_inside(outer: int, depth: int) -> None:
            for community in self.children.get(outer, ()):
                if outer == 0 or outer in opened or community in self.always_listed:
                    has_more = not self.always_listed.issuperset(self.children.get(community, ()))
                    rows.append(
                        TreeRow(community, depth, community in opened if has_more else None)
                    )
                    list_inside(community, depth + 1)

        list_inside(0, 0)
        return rows


def community_tree(found: Communities) -> CommunityTree:
    parent = [0, *found.table["parent"].tolist()]
    children, listed = defaultdict[int, list[int]](list), set[int]()
    for best in range(1, len(parent)):
        for community in _path(parent, best):
            if community not in listed:
                listed.add(community)
                children[parent[community]].append(community)
    share = np.bincount(found.primary) / len(found.primary)
    main = [
        each for each in np.flatnonzero(share).tolist() if each <= BEST or share[each] >= FAIR_SHARE
    ]
    always_listed = {each for community in main for each in _path(parent, community)}
    return CommunityTree(parent, dict(children), frozenset(always_listed))


def _path(parent: list[int], community: int) -> list[int]:
    path = []
    while community:
        path.append(community)
        community = parent[community]
    return path
