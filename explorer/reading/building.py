"""The second half of the step from rows to a graph: pairs become edges, and rows are counted."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from explorer.core.arrays import BoolArray, FloatArray, IndexArray
from explorer.core.graph import Account, Graph, Sides, repeats_of
from explorer.core.options import COUNT, OF_VERTICES, TIES, RowFilter
from explorer.core.pairs import ROWS, Pairs
from explorer.reading.filtering import dropped_rows, excluded_vertices, failing, persons, selected
from explorer.reading.inputs import chosen_weight, joint_name
from explorer.reading.records import Records
from explorer.reading.sharing import Visits, meetings, shared_pairs
from explorer.reading.table import no_edges
from explorer.reading.weighing import EMPTY, SIGNATURE, Weigher, period_of, scrambled


@dataclass(frozen=True)
class Network:
    """Everything about the input but its rows."""

    name: str
    ids: pd.Index
    attributes: pd.DataFrame
    notes: tuple[str, ...]
    mirrored: str | None
    sides: Sides | None
    filtered_out: BoolArray | bool = False  # the vertices that fail a condition


def build_graph(records: Records, selection: RowFilter | None = None) -> Graph:
    """The graph of the selected rows. It equals what `load` gives for the same options."""
    selection = selection or RowFilter()
    name = joint_name(records.files)
    weight = chosen_weight(selection.weight or records.default_weight, records.weight_choices, name)
    records.raise_fault(weight, selection)
    fails = failing(records, selection, OF_VERTICES)
    network = Network(
        name, records.ids, records.attributes, records.notes, records.mirrored, records.sides, fails
    )
    if records.sharing:
        return _sharing_graph(records, network, weight, selection)
    return assemble(network, *_weighed(records, weight, selection), weight, selection)


def _weighed(records: Records, weight: str, selection: RowFilter) -> tuple[Pairs, Counter[str]]:
    tests_mirrors = records.time is None and records.mirrored is None
    weigher = Weigher(period_of(selection, records.calendar), tests_mirrors)
    rows, dropped = Pairs(records.source, records.target, {}), dropped_rows(records, selection)
    return weigher.weigh(rows, records.numbers.get(weight), records.time, dropped, records.until)


def lists_both_directions(records: Records) -> bool:
    """Whether the rows are a symmetric export, in which each has a mirror of equal weight."""
    return _is_symmetric(_weighed(records, records.default_weight, RowFilter())[0])


def assemble(
    network: Network, pairs: Pairs, skipped: Counter[str], weight: str, selection: RowFilter
) -> Graph:
    """Make the graph of weighed pairs, in which -1 is an empty end."""
    read, notes = int(pairs.total(ROWS).sum()) + skipped.total(), list(network.notes)

    def without(reason: str, unwanted: BoolArray) -> Pairs:
        if not unwanted.any():
            return pairs
        skipped[reason] += int(pairs.total(ROWS)[unwanted].sum())
        return pairs.where(~unwanted)

    pairs = without(EMPTY, (pairs.source < 0) | (pairs.target < 0))
    pairs = without("loop", pairs.source == pairs.target)
    if not len(pairs):
        raise no_edges(network.name)
    once = network.mirrored == "once" and weight != TIES
    if _is_symmetric(pairs):
        once = True
        notes.append(
            "Every row has a mirror of equal weight, so each pair counts once. "
            'To add both directions, set "mirrored" to "sum".'
        )
    pairs.totals.pop(SIGNATURE, None)
    if ROWS in pairs.totals:
        pairs = pairs.where(pairs.totals[ROWS] > 0)
    person, excluded = _people(network, selection)
    if selection.merged:
        pairs = pairs.renumbered(person, person)
        pairs = without("loop", pairs.source == pairs.target)
    if excluded.any():
        pairs = without("excluded vertex", excluded[pairs.source] | excluded[pairs.target])
    heavier = _heavier_direction(pairs, weight) if once else None
    pairs = pairs.undirected()
    pairs = pairs.merged()  # in two steps, so that the directed pairs are let go first
    total = _weights(pairs, weight) if heavier is None else heavier
    if (light := total < selection.min_weight).any():
        pairs, total = without("below the least weight", light), total[~light]
    used = read - skipped.total()
    account = Account(read, used, used - len(pairs), dict(sorted((+skipped).items())), tuple(notes))
    return _graph(network, pairs, total, weight, selection, excluded, account)


def _sharing_graph(records: Records, network: Network, weight: str, selection: RowFilter) -> Graph:
    person, excluded = _people(network, selection)
    is_kept, skipped = selected(records, selection)
    person_of_row = np.where(is_kept, person[records.source], -1)
    is_excluded = is_kept & excluded[person_of_row]
    person_of_row[is_excluded] = -1
    skipped["excluded vertex"] += int(is_excluded.sum())
    pairs, total = shared_edges(records.things.visits.by(person_of_row), weight)
    if (light := total < selection.min_weight).any():
        pairs, total = pairs.where(~light), total[~light]
    notes = (*network.notes, *_crowd_notes(records))
    if not len(pairs):
        notes += ("No two people share enough to be tied.",)
    used = len(records) - skipped.total()
    account = Account(len(records), used, 0, dict(sorted((+skipped).items())), notes)
    return _graph(network, pairs, total, weight, selection, excluded, account)


def shared_edges(visits: Visits, weight: str) -> tuple[Pairs, FloatArray]:
    """The pairs that share something, and what each weighs."""
    if weight == COUNT:
        pairs = Pairs(*meetings(visits)[1:], {}).undirected().merged()
    else:
        pairs = shared_pairs(visits)
    return pairs, _weights(pairs, TIES if weight == TIES else COUNT)


def _crowd_notes(records: Records) -> list[str]:
    assert records.sharing
    crowded = records.things.crowded
    if not len(crowded):
        return []
    _, first, rows = np.unique(crowded.thing, return_index=True, return_counts=True)
    largest = np.argsort(-rows, kind="stable")[:3]
    named = records.name_things(crowded.take(first[largest]))
    listed = ", ".join(
        f'{column} "{thing[:80]}" ({count:,} rows)'
        for column, thing, count in zip(named["column"], named["thing"], rows[largest], strict=True)
    )
    more = f" and {len(rows) - len(largest):,} more" if len(rows) > len(largest) else ""
    at_once = "" if records.sharing.within is None else " at one time"
    return [
        f"What more than {records.sharing.largest_group:,} people share{at_once} ties nobody: "
        f"{listed}{more}. To include it, raise the largest group."
    ]


def _people(network: Network, selection: RowFilter) -> tuple[IndexArray, BoolArray]:
    """Who stands for each vertex, and which vertices leave: the excluded and the merged."""
    person = persons(network, selection, network.sides)
    excluded = (person != np.arange(len(person))) | network.filtered_out
    excluded[person[excluded_vertices(network, selection)]] = True
    return person, excluded


def _graph(
    network: Network,
    pairs: Pairs,
    total: FloatArray,
    weight: str,
    selection: RowFilter,
    excluded: BoolArray,
    account: Account,
) -> Graph:
    graph = Graph(
        network.ids,
        pairs.source,
        pairs.target,
        np.log1p(total) if selection.log_weights else total,
        network.attributes,
        sides=network.sides,
        repeats=repeats_of(pairs) if weight == TIES else None,
    )
    return replace(graph.subgraph(~excluded), account=account)


def _weights(pairs: Pairs, weight: str) -> FloatArray:
    if weight == TIES:
        return np.ones(len(pairs))
    return pairs.total(ROWS).astype(np.float64) if weight == COUNT else pairs.weight()


def _is_symmetric(pairs: Pairs) -> bool:
    """Whether each row cancels against its mirror in a 64-bit checksum."""
    if SIGNATURE not in pairs.totals:
        return False
    source, target = pairs.source.astype(np.int64), pairs.target.astype(np.int64)
    direction = scrambled(source << 32 | target) - scrambled(target << 32 | source)
    signature = pairs.totals[SIGNATURE]
    return bool(signature.any() and (signature * direction).sum() == 0)


def _heavier_direction(pairs: Pairs, weight: str) -> FloatArray:
    """For each undirected pair, in ascending order, the larger of its two directions' totals."""
    lower_first = pairs.undirected()
    marked = 2 * lower_first.target + (pairs.source > pairs.target)
    ways = Pairs(lower_first.source, marked, pairs.totals).merged()
    is_first = (np.diff(ways.source, prepend=-1) != 0) | (
        np.diff(ways.target // 2, prepend=-1) != 0
    )
    return np.maximum.reduceat(_weights(ways, weight), np.flatnonzero(is_first))
