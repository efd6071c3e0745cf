"""Two periods, or two networks with the same ids: who rose and fell, and which groups changed.

Weights are compared as shares of their graph's total, so a longer or busier period is no change.
A community is judged by what its members' edges weigh in the other graph. That the search did not
find it there is no evidence.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from explorer.community import communities
from explorer.core.arrays import BoolArray, IntegerArray
from explorer.core.display import notebook_html
from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.core.lookup import names_of, positions_in
from explorer.progress import Progress
from explorer.temporal.log import Log
from explorer.temporal.windows import window

FAINT = 0.2  # edges that weigh less than this share of their other weight are as good as absent
LEAST_EDGES = 8  # that must be absent, or it may be chance
LEAST_GROWTH = 0.2  # the share of a community that must be new to it
FRINGE = 0.4  # a member with less than this share of a well-tied one's edges is only a contact
MOST = 0.6  # "most of its members"

# Each change is found once forwards and once backwards in time.
GAINS = {"whole": "formed", "members": "grew", "parts": "merged"}
LOSSES = {"whole": "went quiet", "members": "shrank", "parts": "split"}
SENTENCES = {
    "formed": "A community of {size:,} formed, with {leader}.",
    "went quiet": "The community of {size:,} with {leader} went quiet.",
    "grew": "The community with {leader} grew from {rest:,} to {size:,} members.",
    "shrank": "The community with {leader} shrank from {size:,} to {rest:,} members.",
    "merged": "Groups of {parts} merged into a community of {size:,} with {leader}.",
    "split": "The community of {size:,} with {leader} split into groups of {parts}.",
}


@dataclass(frozen=True, eq=False)
class Comparison:
    """The differences between two graphs. `docs/time.md` explains the columns.

    Attributes
    ----------
    risers, fallers : DataFrame
        The vertices whose share of the weight rose, or fell, the largest change first.
    communities : DataFrame
        Those that formed, grew, merged, went quiet, shrank or split, the clearest first.
    """

    risers: pd.DataFrame
    fallers: pd.DataFrame
    communities: pd.DataFrame

    def __repr__(self) -> str:
        counts = f"{len(self.risers):,} risers, {len(self.fallers):,} fallers"
        return "\n".join([f"<Comparison: {counts}>", *self.communities["sentence"].head(10)])

    def _repr_html_(self) -> str:
        return notebook_html(self, **vars(self))


class Snapshot(NamedTuple):
    """One of the two graphs, over the vertices of both."""

    share: csr_array  # of the total weight, for each pair
    members: csr_array  # a row for each community


class Gain(NamedTuple):
    """What a community of one graph has that the other graph lacks."""

    kind: str
    edges: float  # how many the other graph lacks
    members: IntegerArray
    parts: list[IntegerArray]  # those who came or left, or the groups that merged or parted


def compare(before: Graph, after: Graph, *, progress: Progress | None = None) -> Comparison:
    """Compare two graphs with the same ids, such as two months, or calls and meetings.

    Parameters
    ----------
    before, after : Graph
        Either may have ids that the other lacks, and their weights may have different units.
    progress : Progress, optional
        Lets another thread stop the work.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> u, v = np.triu_indices(6, 1)
    >>> two = Graph.from_edges([*u, *u + 6], [*v, *v + 6])
    >>> three = Graph.from_edges([*u, *u + 6, *u + 12], [*v, *v + 6, *v + 12])
    >>> compare(two, three).communities["sentence"].tolist()
    ['A community of 6 formed, with 12.']
    """
    for name, graph in (("first", before), ("second", after)):
        if not isinstance(graph, Graph):
            raise InputError("A comparison needs two Graphs. explorer.load makes them.")
        if not graph.edge_count:
            raise InputError(f"The {name} of the two has no ties, so there is nothing to compare.")
    place = positions_in(before.ids, after.ids)
    added = np.flatnonzero(place < 0)
    if len(added) == after.vertex_count:
        raise InputError("The two networks have no id in common. Check how each writes its ids.")
    place[added] = before.vertex_count + np.arange(len(added))
    everyone = np.arange(before.vertex_count)
    table = pd.DataFrame({"id": before.ids.append(after.ids[added])})
    table["name"] = names_of(before, everyone) + names_of(after, added)
    one, other = (
        _snapshot(graph, number, len(table), progress)
        for graph, number in ((before, everyone), (after, place))
    )
    found = _changed_communities(one, other, table)

    table["share_before"], table["share_after"] = one.share.sum(axis=1), other.share.sum(axis=1)
    for name, graph, number in (("before", before, everyone), ("after", after, place)):
        ends = number[np.append(graph.u, graph.v)]
        table[f"weight_{name}"] = np.bincount(ends, np.tile(graph.weight, 2), len(table))
        table[f"contacts_{name}"] = np.bincount(ends, minlength=len(table))
    # The square root makes chance equally large for the busy and the quiet.
    table["change"] = (table["share_after"] ** 0.5 - table["share_before"] ** 0.5).round(12)
    if "name" not in before.attributes and "name" not in after.attributes:
        del table["name"]
    risers = table[table["change"] > 0].sort_values("change", ascending=False, kind="stable")
    fallers = table[table["change"] < 0].sort_values("change", kind="stable")
    return Comparison(risers, fallers, found)


def compare_periods(log: Log, at: Any, *, progress: Progress | None = None) -> Comparison:
    """Compare the rows before a time with those from then on.

    For any other two periods, give `compare` two results of `window`.

    Parameters
    ----------
    log : Log
    at : date, time or number
        Such as the time of a break.
    progress : Progress, optional

    Returns
    -------
    Comparison

    Examples
    --------
    >>> from explorer import load_log
    >>> calls = pd.DataFrame({"source": ["a", "a", "b"], "target": "c", "time": [0, 1, 9]})
    >>> compare_periods(load_log(calls), 5).risers["id"].tolist()
    ['b']
    """
    moment = log.moment(at)
    before = window(log, until=np.nextafter(moment, -np.inf))
    return compare(before, window(log, since=moment), progress=progress)


def _snapshot(
    graph: Graph, number: IntegerArray, count: int, progress: Progress | None
) -> Snapshot:
    ends = number[graph.u], number[graph.v]
    share = csr_array((graph.weight / graph.total_weight, ends), (count, count))
    found = communities(graph, progress)
    community, vertex = found.memberships
    members = csr_array(
        (np.ones(len(vertex)), (community - 1, number[vertex])), (len(found), count)
    )
    # A loose community can be made of chance edges, which any other period would lack.
    return Snapshot(share + share.T, members[~found.table["loose"].to_numpy()])


def _changed_communities(before: Snapshot, after: Snapshot, vertices: pd.DataFrame) -> pd.DataFrame:
    rows = []
    ids, names = vertices["id"].to_numpy(), vertices["name"].to_numpy()
    for own, other, words in ((after, before, GAINS), (before, after, LOSSES)):
        is_told = np.zeros(len(ids), bool)  # nested communities would tell one change many times
        for kind, edges, members, parts in sorted(_gains(own, other), key=_clarity):
            moved = np.concatenate(parts or [members])
            if is_told[moved].mean() >= 0.5:
                continue
            is_told[moved] = True
            leader = members[own.share[members][:, members].sum(axis=1).argmax()]
            sentence = SENTENCES[words[kind]].format(
                size=len(members),
                rest=len(members) - len(moved),
                leader=names[leader],
                parts=" and ".join(f"{len(part):,}" for part in parts),
            )
            listed = [ids[part].tolist() for part in parts]
            rows.append(
                (words[kind], round(edges), ids[leader], ids[members].tolist(), listed, sentence)
            )
    table = pd.DataFrame(rows, columns=["change", "ties", "leader", "members", "parts", "sentence"])
    return table.sort_values("ties", ascending=False, kind="stable", ignore_index=True)


def _clarity(gain: Gain) -> tuple[bool, float]:
    """A community that is new as a whole is not told as the growth of a larger one."""
    return gain.kind == "members", -gain.edges


def _gains(own: Snapshot, other: Snapshot) -> Iterator[Gain]:
    overlap = (own.members @ other.members.T).tocsr()
    other_sizes = np.diff(other.members.indptr)
    for community in range(own.members.shape[0]):
        members = _row(own.members, community)
        here, there = (side.share[members][:, members] for side in (own, other))
        if here.nnz < 2 * LEAST_EDGES:
            continue
        if there.sum() < FAINT * here.sum():
            lacking = here.nnz / 2 * (1 - there.sum() / here.sum())
            yield Gain("whole", lacking, members[_well_tied(here)], [])
            continue
        entries = slice(*overlap.indptr[community : community + 2])
        others, shared = overlap.indices[entries], overlap.data[entries]
        groups = [
            np.flatnonzero(np.isin(members, _row(other.members, each)))
            for each in others[shared >= MOST * other_sizes[others]]
        ]
        if gain := _joined(members, groups, here, there) or _grown(members, here, there):
            yield gain


def _well_tied(inside: csr_array) -> BoolArray:
    """Which members of a community are more than its contacts. If none is, all count."""
    has_edge, is_kept = (inside > 0).astype(np.int32), np.ones(inside.shape[0], bool)
    least = FRINGE * np.quantile(np.diff(inside.indptr), 0.75)
    while (is_fringe := is_kept & (has_edge @ is_kept < least)).any():
        is_kept &= ~is_fringe
    return is_kept if is_kept.any() else ~is_kept


def _joined(
    members: IntegerArray, groups: list[IntegerArray], here: csr_array, there: csr_array
) -> Gain | None:
    """Two groups that make up most of a community, and are apart in the other graph."""
    for one, two in combinations(sorted(groups, key=len, reverse=True)[:6], 2):
        two = np.setdiff1d(two, one)
        if len(two) >= 3 and len(one) + len(two) >= MOST * len(members):
            between = here[one][:, two]
            if between.nnz >= LEAST_EDGES and there[one][:, two].sum() < FAINT * between.sum():
                return Gain("parts", between.nnz, members, [members[one], members[two]])
    return None


def _grown(members: IntegerArray, here: csr_array, there: csr_array) -> Gain | None:
    """The members with several edges to a community, which they all but lack in the other graph."""
    edges = np.diff(here.indptr)
    is_new = (edges >= 2) & (there.sum(axis=1) < FAINT**2 * here.sum(axis=1))
    if is_new.mean() < LEAST_GROWTH or edges[is_new].sum() < LEAST_EDGES:
        return None
    gained = (here.nnz - here[~is_new][:, ~is_new].nnz) / 2
    if here[is_new][:, is_new].nnz / 2 >= MOST * gained:  # they keep to themselves
        return Gain("whole", gained, members[is_new], [])
    return Gain("members", gained, members, [members[is_new]])


def _row(matrix: csr_array, row: int) -> IntegerArray:
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]
