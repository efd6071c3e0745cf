"""Who replaced whom: one id goes quiet, and another begins with the same contacts.

A pair's score is the logarithm of the odds that it is one person, against chance. Time is counted
in rows of the log, so that nights and weekends, which have few rows, are short.
"""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, min_weight_full_bipartite_matching

from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.kernels import in_parallel, kernel
from explorer.links.contacts import arcs_from
from explorer.progress import Progress
from explorer.temporal.log import Histories, Log, bisect

LEAST_SCORE = 3.0
TENTATIVE_SCORE = -3.0  # such a pair is not reported, but may help to pair its contacts
LEAST_SILENCE = 2.0  # in rows that would have been expected
CIRCLE = 2000  # people pick their contacts among about this many, however large the log
MOST_ROUNDS = 12
SCANNED = 48  # newcomers for each contact, so that a hub costs no more than anyone else
CANDIDATES = 24  # newcomers that are scored in full for each id that went quiet
MOST_ROWS = 2000  # of an id's last or first rows are compared
LOYALTIES = (0.1, 0.4, 0.8)  # the shares of a new id's first contacts that may be old ones
BATCH = 4096
GROUPS = 512


class Newcomers(NamedTuple):
    """For each vertex in CSR form, its contacts that began late, in the order in which they did."""

    start: IntegerArray
    vertex: IndexArray
    began: IndexArray


def find_successors(log: Log, progress: Progress) -> pd.DataFrame:
    """The likely pairs, best first: `old`, `new`, `score`, and the `last` and `first` regular rows.

    Each round pairs ids one to one. In the next, a contact's successor counts as that contact,
    which is how the leader of a ring is found when all of its contacts are new as well.
    """
    graph, rows = log.graph, len(log.time)
    count, arcs = graph.vertex_count, graph.adjacency
    histories = log.histories
    quiet, late, began = _quiet_and_late(histories, rows)
    newcomers = Newcomers(*_newcomers(arcs.start, arcs.neighbour, late, began))
    circles = max(count / CIRCLE, 1)
    popularity = np.minimum(circles * np.diff(arcs.start) / len(arcs.neighbour), 1)
    rivals = 1 + len(late) / circles
    successor, predecessor = np.full((2, count), -1, np.int32)

    def scored(batch: IntegerArray) -> FloatArray:
        progress.check()
        return _score_pairs(batch, histories, newcomers, popularity, successor, predecessor, rivals)

    pairs = chosen = np.empty((0, 5))
    stale = quiet
    for _ in range(MOST_ROUNDS):
        progress.report("Looking for successors")
        batches = np.array_split(stale, min(len(stale) // BATCH + 1, 16))
        pairs = np.concatenate([pairs[~np.isin(pairs[:, 0], stale)], *in_parallel(scored, batches)])
        chosen, before = _pair_off(pairs), successor.copy()
        old, new = chosen[:, :2].T.astype(np.int32)
        successor[:] = predecessor[:] = -1
        successor[old], predecessor[new] = new, old
        touched = arcs.neighbour[arcs_from(arcs.start, np.flatnonzero(before != successor))]
        stale = quiet[np.isin(quiet, touched)]
        if not len(stale):
            break
    table = pd.DataFrame(chosen, columns=["old", "new", "score", "last", "first"])
    table = table[table["score"] >= LEAST_SCORE].reset_index(drop=True)
    return table.astype(dict.fromkeys(table.columns.drop("score"), np.int64))


def _pair_off(pairs: FloatArray) -> FloatArray:
    """The pairs, best first, that have the most evidence in all and use no id twice."""
    pairs = pairs[np.lexsort((pairs[:, 1], pairs[:, 0], -pairs[:, 2]))]
    # The solver takes quadratic time, so it gets a few groups of competing pairs at a time.
    end, ends = pd.factorize(np.append(pairs[:, 0], -1 - pairs[:, 1]))
    old, new = end.reshape(2, -1)
    rivalry = csr_array((np.ones(len(old)), (old, new)), (len(ends),) * 2)
    batch = connected_components(rivalry, directed=False)[1][old] // GROUPS
    is_chosen = np.zeros(len(pairs), bool)
    for places in pd.Series(batch).groupby(batch).indices.values():
        is_chosen[places] = _best_matching(pairs[places])
    return pairs[is_chosen]


def _best_matching(pairs: FloatArray) -> BoolArray:
    (old, olds), (new, news) = pd.factorize(pairs[:, 0]), pd.factorize(pairs[:, 1])
    # Each old id gets a column of its own too, which stands for having no successor.
    alone = np.arange(len(olds))
    places = np.append(old, alone), np.append(new, len(news) + alone)
    gain = 1 + np.append(np.logaddexp(0, pairs[:, 2]), np.zeros(len(olds)))
    gains = csr_array((gain, places), (len(olds), len(news) + len(olds)))
    _, column = min_weight_full_bipartite_matching(gains, maximize=True)
    return column[old] == new


def _quiet_and_late(
    histories: Histories, rows: int
) -> tuple[IntegerArray, IntegerArray, IndexArray]:
    """Those who went quiet early; and those who began late, in order, with the rows where."""
    active = np.flatnonzero(np.diff(histories.start) >= 2)
    first, last = histories.start[active], histories.start[active + 1] - 1
    strays = _most_strays(last - first + 1)
    position, regular = histories.position, last - first - strays
    ended, began = position[last - strays], position[first + strays]
    is_quiet = _silence(regular, ended - position[first], rows - ended) >= LEAST_SILENCE
    is_late = _silence(regular, position[last] - began, began) >= LEAST_SILENCE
    order = np.argsort(began[is_late], kind="stable")
    return active[is_quiet], active[is_late][order], began[is_late][order]


@kernel
def _most_strays(rows: Any) -> Any:
    """How many of an id's rows may fall on the wrong side of the change."""
    return np.minimum(rows // 4, 3 + rows // 20)


@kernel
def _silence(gaps: Any, active: Any, silent: Any) -> Any:
    """Minus the logarithm of the chance that a steady id has no row in the silent stretch."""
    return gaps * np.log1p(silent / (active + 1))


@kernel
def _newcomers(
    arc_start: IntegerArray, neighbour: IndexArray, late: IntegerArray, began: IndexArray
) -> tuple[IntegerArray, IndexArray, IndexArray]:
    start = np.zeros(len(arc_start) + 1, np.int64)
    for newcomer in late:
        for contact in neighbour[arc_start[newcomer] : arc_start[newcomer + 1]]:
            start[contact + 2] += 1
    for contact in range(len(start) - 1):
        start[contact + 1] += start[contact]
    vertex, since = np.empty(start[-1], np.int32), np.empty(start[-1], np.int32)
    for place, newcomer in enumerate(late):
        for contact in neighbour[arc_start[newcomer] : arc_start[newcomer + 1]]:
            vertex[start[contact + 1]], since[start[contact + 1]] = newcomer, began[place]
            start[contact + 1] += 1
    return start[:-1], vertex, since


@kernel
def _score_pairs(
    quiet: IntegerArray,
    histories: Histories,
    newcomers: Newcomers,
    popularity: FloatArray,
    successor: IndexArray,
    predecessor: IndexArray,
    rivals: float,
) -> FloatArray:
    """A row (old, new, score, last, first) for each promising successor of the quiet ids."""
    start, position, contact = histories
    count, rows = len(popularity), len(position) // 2
    old_habit, new_habit, promise = np.zeros(count), np.zeros(count), np.zeros(count)
    old_list, new_list = np.empty(MOST_ROWS, np.int32), np.empty(MOST_ROWS, np.int32)
    candidates = np.empty(2 * MOST_ROWS * SCANNED, np.int32)
    found, total = np.empty((len(quiet) * CANDIDATES, 5)), 0
    for old in quiet:
        old_rows = position[start[old] : start[old + 1]]
        ended = old_rows[-1 - _most_strays(len(old_rows))]
        old_contacts = _habit(contact, start[old + 1] - 1, start[old] - 1, old_habit, old_list)
        listed = 0
        for other in old_contacts:
            for same in (other, successor[other]):
                if same < 0 or popularity[same] == 1:  # a call centre suggests nobody
                    continue
                gain = math.log1p(old_habit[other] / popularity[same])
                high = newcomers.start[same + 1]
                low = bisect(newcomers.began, newcomers.start[same], high, ended)
                for new in newcomers.vertex[low : min(high, low + SCANNED)]:
                    if promise[new] == 0:
                        candidates[listed] = new
                        listed += 1
                    promise[new] += gain
        promise[old] = 0.0
        for _ in range(min(CANDIDATES, listed)):
            new = candidates[0]
            for rival in candidates[:listed]:
                if promise[rival] > promise[new]:
                    new = rival
            if promise[new] == 0:
                break
            at_best, promise[new] = promise[new] - math.log(rivals), 0.0
            score, last, first = _timing(old_rows, position[start[new] : start[new + 1]], rows)
            if score + at_best < TENTATIVE_SCORE:
                continue
            # Either id's contacts can be predicted from the other's. Both measure the same thing.
            new_contacts = _habit(contact, start[new], start[new + 1], new_habit, new_list)
            score += _resemblance(new, new_contacts, old, old_habit, popularity, predecessor) / 2
            score += _resemblance(old, old_contacts, new, new_habit, popularity, successor) / 2
            score -= math.log(rivals)
            if score >= TENTATIVE_SCORE:
                for column, value in enumerate((1.0 * old, 1.0 * new, score, last, first)):
                    found[total, column] = value
                total += 1
            for other in new_contacts:
                new_habit[other] = 0.0
        for new in candidates[:listed]:
            promise[new] = 0.0
        for other in old_contacts:
            old_habit[other] = 0.0
    return found[:total]


@kernel
def _habit(
    contact: IndexArray, first: int, end: int, habit: FloatArray, contacts: IndexArray
) -> IndexArray:
    """List an id's contacts from the change outwards, and put the share of each into `habit`.

    Rows near the change count more, and many rows with one contact less than in proportion.
    """
    known, total, step = 0, 0.0, 1 if end > first else -1
    for age in range(min(abs(end - first), MOST_ROWS)):
        other = contact[first + step * age]
        if habit[other] == 0:
            contacts[known] = other
            known += 1
        habit[other] += 1 / (age + 10)
    for other in contacts[:known]:
        habit[other] = math.sqrt(habit[other])
        total += habit[other]
    for other in contacts[:known]:
        habit[other] /= total
    return contacts[:known]


@kernel
def _timing(old: IndexArray, new: IndexArray, rows: int) -> tuple[float, float, float]:
    """How well the new id's rows continue the old one's, and the two rows around the change."""
    best, last, first = -np.inf, 0.0, 0.0
    for late in range(_most_strays(len(old)) + 1):
        ended = old[len(old) - 1 - late]
        early = bisect(new, 0, len(new), ended + 1)
        if early > _most_strays(len(new)):
            continue
        began, old_gaps, new_gaps = new[early], len(old) - 1 - late, len(new) - 1 - early
        old_span, new_span = ended - old[0], new[-1] - began
        usual_gap = (old_span + new_span + 1) / (old_gaps + new_gaps)
        # People's pauses are spread over many orders of magnitude, up to a few usual gaps.
        gap = began - ended + usual_gap / 200
        score = math.log(rows / gap / 8) - math.log1p(gap / usual_gap / 10)
        score -= 2.5 * math.log1p(late + early) + (late + early) / 4
        # One person is about as busy, and about as long in the log, under either id.
        rows_ratio = (old_gaps + 1) / (new_gaps + 1)
        rate_ratio = rows_ratio * (new_span + usual_gap) / (old_span + usual_gap)
        score -= math.log((1 + math.log(rows_ratio) ** 2) * (1 + math.log(rate_ratio) ** 2))
        # A silence that chance explains is no sign of a change.
        score -= math.log1p(100 * math.exp(-_silence(old_gaps, old_span, rows - ended)))
        score -= math.log1p(100 * math.exp(-_silence(new_gaps, new_span, began)))
        if score > best:
            best, last, first = score, 1.0 * ended, 1.0 * began
    return best, last, first


@kernel
def _resemblance(
    chooser: int,
    contacts: IndexArray,
    model: int,
    habit: FloatArray,
    popularity: FloatArray,
    partner: IndexArray,
) -> float:
    """The evidence that `chooser` picks its contacts by the habit of `model`, not by popularity."""
    total = -np.inf
    for loyalty in LOYALTIES:
        evidence = 0.0
        for rank, contact in enumerate(contacts):
            # If these two were taken from two other pairs, the remaining ids would pair up.
            same = partner[chooser] if partner[contact] == model else partner[contact]
            share = habit[contact] + (habit[same] if same >= 0 else 0.0)
            chance = loyalty / (1 + rank * (1 - loyalty) / 3)  # later ones are more often new
            evidence += math.log(1 - chance + chance * share / popularity[contact])
        total = np.logaddexp(total, evidence)
    return total
