"""The communities as the list shows them: each under the one that it lies in."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.community import Communities


class TreeRow(NamedTuple):
    community: int
    depth: int
    is_open: bool | None  # None if nothing lies inside


@dataclass(frozen=True)
class CommunityTree:
    """The number 0 stands for the whole network, which is the root."""

    parent: list[int]
    children: dict[int, list[int]]  # the one that is or holds the best community comes first
    open_at_first: frozenset[int]  # those above the communities that colour the picture

    @property
    def size(self) -> int:
        return len(self.parent)

    def path_to(self, community: int) -> list[int]:
        """The community and all that it lies in, from the inside out."""
        return _path(self.parent, community)

    def rows(self, toggled: Set[int]) -> list[TreeRow]:
        """All that are not hidden in a closed one, from top to bottom."""
        opened = self.open_at_first ^ toggled
        rows: list[TreeRow] = []

        def list_inside(outer: int, depth: int) -> None:
            for community in self.children.get(outer, ()):
                is_open = community in opened if community in self.children else None
                rows.append(TreeRow(community, depth, is_open))
                if is_open:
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
    coloured = np.flatnonzero(np.bincount(found.primary)).tolist()
    above = {outer for community in coloured for outer in _path(parent, parent[community])}
    return CommunityTree(parent, dict(children), frozenset(above))


def _path(parent: list[int], community: int) -> list[int]:
    path = []
    while community:
        path.append(community)
        community = parent[community]
    return path
