"""How a set's shares evolve, replayed for a chart that explains the method."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.errors import InputError
from explorer.core.kernels import kernel
from explorer.core.vertices import numbered_in
from explorer.dominant.dynamics import evolve
from explorer.dominant.matrix import Matrix, Scratch, add_rows, game_among, scratch_for
from explorer.dominant.sets import DominantSets
from explorer.dominant.validation import (
    INFECTION,
    Settings,
    checked_affinities,
    checked_settings,
    require_count,
)
from explorer.progress import Progress

MOST_ROWS, MOST_STEPS, WORK = 150, 100_000, 100_000_000
VISIBLE = 0.005  # a chart cannot show shares that differ from the set's by less than this in all
HEAD_STARTS = (0.0, 0.5, 0.8, 0.95)


@dataclass(frozen=True, eq=False, repr=False)
class ShareHistory:
    """`shares[r, c]` is the share of `vertices[c]` after `iterations[r]` steps.

    Members come first, by descending final share, and then the rivals. `converged` says whether
    the last row has reached the set; the replay of a very large set may end before that.
    """

    vertices: IntegerArray
    is_member: BoolArray
    iterations: IntegerArray
    shares: FloatArray
    converged: bool

    def __repr__(self) -> str:
        members = np.count_nonzero(self.is_member)
        return (
            f"<ShareHistory: {members} members and {len(self.vertices) - members} rivals "
            f"over {self.iterations[-1]:,} iterations>"
        )


def share_history(
    graph_or_matrix: Any,
    sets: DominantSets,
    label: int,
    *,
    rivals: int = 4,
    max_members: int = 24,
    progress: Progress | None = None,
) -> ShareHistory:
    """Replay the dynamics, without the repair, on one set's members and its strongest rivals.

    All start with equal shares. If they would then end in another set, the members get a head
    start.

    Parameters
    ----------
    graph_or_matrix
        The graph or matrix in which the sets were found.
    sets
        The result of `dominant_sets`. Its dynamics and granularity are used again.
    label
        The set to replay.
    rivals
        How many of the losing neighbours take part.
    max_members
        Every member takes part, but only this many are returned, spread from the largest share
        to the least.
    progress
        Receives the stage of the work, and can cancel it.

    Examples
    --------
    >>> from explorer import Graph, dominant_sets
    >>> graph = Graph.from_edges([0, 0, 1, 2], [1, 2, 2, 3])
    >>> history = share_history(graph, dominant_sets(graph), 1)
    >>> history.shares[[0, -1]].round(1).tolist()
    [[0.2, 0.2, 0.2, 0.2], [0.3, 0.3, 0.3, 0.0]]
    """
    progress = progress or Progress()
    progress.report("Replaying the dynamics")
    affinities = checked_affinities(graph_or_matrix)
    if affinities.vertex_count != len(sets.labels):
        raise InputError("These sets belong to another graph. Give the one they were found in.")
    require_count("rivals", rivals, least=0)
    require_count("max_members", max_members)
    settings = checked_settings(affinities, sets.dynamics, sets.alpha, kappa=sets.kappa)
    members = np.asarray(sets.members(label))
    members = members[np.argsort(-sets.share[members].astype(np.float32), kind="stable")]
    losers = _strongest_losers(affinities.matrix, settings, sets, members)[:rivals]
    players = np.append(members, losers)
    goal = np.append(sets.share[members], np.zeros(len(losers)))
    start = np.full(len(players), 1 / len(players))
    if np.abs(start - goal).sum() < 10 * VISIBLE:  # equal shares would have nowhere to go
        start *= np.linspace(1.5, 0.5, len(players))
    spread = np.linspace(0, len(members) - 1, min(max_members, len(members))).round()
    shown = np.append(spread.astype(np.int64), np.arange(len(members), len(players)))
    # The early steps matter most, so the rows grow further apart.
    marks = np.unique(np.geomspace(1, MOST_STEPS, 8 * MOST_ROWS).astype(np.int64))
    marks, rows = np.append(0, marks), np.empty((len(marks) + 1, len(shown)))
    place, scratch = np.full(len(sets.labels), -1, np.int32), scratch_for(affinities.matrix)
    for head_start in HEAD_STARTS:
        share = (1 - head_start) * start + head_start * goal
        replay = (players, share, goal, shown, marks, rows)
        count, gap, at_rest = _replay(
            affinities.matrix, settings, place, scratch, *replay, progress.stop
        )
        progress.check()
        if gap < VISIBLE or not (at_rest or len(losers)):
            break
    kept = np.linspace(0, count - 1, min(count, MOST_ROWS)).round().astype(np.int64)
    vertices = numbered_in(affinities.ids, players[shown])
    return ShareHistory(vertices, shown < len(members), marks[kept], rows[kept], gap < VISIBLE)


def _strongest_losers(
    matrix: Matrix, settings: Settings, sets: DominantSets, members: IntegerArray
) -> IntegerArray:
    """The neighbours that were still in play and earn less than the mean, so that they die out."""
    payoff, share = np.zeros(len(sets.labels)), sets.share[members]
    add_rows(matrix, members, share, payoff)
    mean = share @ payoff[members] - settings.alpha * (share @ share)
    in_play = (sets.labels == 0) | (sets.labels > sets.labels[members[0]])
    losers = np.flatnonzero(in_play & (payoff > 0) & (payoff < 0.999 * mean))
    return losers[np.argsort(-(payoff[losers] / mean).astype(np.float32), kind="stable")]


@kernel(_nrt=False)
def _replay(
    matrix: Matrix,
    settings: Settings,
    place: IndexArray,
    scratch: Scratch,
    players: IntegerArray,
    share: FloatArray,
    goal: FloatArray,
    shown: IntegerArray,
    marks: IntegerArray,
    rows: FloatArray,
    stop: BoolArray,
) -> tuple[int, float, bool]:
    """Fill a row at each mark. Returns their number, the distance left, and whether x rests."""
    game, size = game_among(matrix, players, settings.alpha, place, scratch), len(players)
    step_work = size + (0 if settings.dynamics == INFECTION else game.matrix.start[size])
    row, kappa, at_rest = 0, settings.kappa, False
    while True:
        gap = 0.0
        for i in range(size):
            gap += abs(share[i] - goal[i])
        for column in range(len(shown)):
            rows[row, column] = share[shown[column]]
        row += 1
        if gap < VISIBLE or at_rest or row == len(marks) or marks[row] * step_work > WORK:
            return row, gap, at_rest
        _, at_rest, kappa = evolve(game, share, settings, kappa, marks[row] - marks[row - 1], stop)
