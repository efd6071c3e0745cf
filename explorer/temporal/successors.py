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
MOST_LOOKALIKES = 6  # newcomers that would have all of a pair's shared contacts by chance
LEAST_FOLLOWED = 3  # replaced contacts that a second id must have taken over
BRIEF, MOSTLY_BRIEF = 0.02, 0.75  # of the log; and of a side's rows, if its ids are events
BATCH = 4096  # quiet ids for one thread
GROUPS = 512  # of competing pairs for one call of the solver
PAIR_COLUMNS = ["old", "new", "score", "last", "first"]


class Late(NamedTuple):
    """The ids that began late, in the order in which they did."""

    vertex: IntegerArray
    row: IndexArray


class Model(NamedTuple):
    """What a pair is scored against."""

    rows: int  # in the log
    rivals: float  # how many newcomers could be anybody's successor
    popularity: FloatArray  # the chance that each vertex is picked as a contact
    successor: IndexArray  # by the pairs so far, or -1
    predecessor: IndexArray


class Newcomers(NamedTuple):
    """For each vertex in CSR form, its contacts that began late, in the order in which they did."""

    start: IntegerArray
    vertex: IndexArray
    began: IndexArray
    total: int  # of the ids that began late


def find_successors(log: Log, progress: Progress) -> pd.DataFrame:
    """The likely pairs, best first.

    The columns are `old`, `new`, `score`, the old id's `last` and the new id's `first` regular
    row, and whether the old id is `still_used` for other contacts.
    """
    progress.report("Looking for successors")
    late = _began_late(log)
    nobody = np.empty((0, 5))
    replaced = _pairs(log, log.histories, _went_quiet(log, log.histories), late, nobody, progress)
    second = _second_ids(log, late, replaced, progress)
    table = pd.DataFrame(np.concatenate([replaced, second]), columns=PAIR_COLUMNS)
    table = table.astype(dict.fromkeys(table.columns.drop("score"), np.int64))
    table["still_used"] = table.index >= len(replaced)
    return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def _pairs(
    log: Log,
    histories: Histories,
    quiet: IntegerArray,
    late: Late,
    known: FloatArray,
    progress: Progress,
) -> FloatArray:
    """Pair quiet ids with late ones, given some `known` pairs. Each row has the `PAIR_COLUMNS`.

    Each round pairs ids one to one. In the next, a contact's successor counts as that contact,
    which is how the leader of a ring is found when all of its contacts are new as well.
    """
    arcs, count = log.graph.adjacency, log.graph.vertex_count
    newcomers = Newcomers(*_newcomers(arcs.start, arcs.neighbour, *late), len(late.vertex))
    circles = max(count / CIRCLE, 1)
    popularity = np.minimum(circles * np.diff(arcs.start) / len(arcs.neighbour), 1)
    successor, predecessor = np.full((2, count), -1, np.int32)
    model = Model(len(log.time), 1 + len(late.vertex) / circles, popularity, successor, predecessor)

    def scored(batch: IntegerArray) -> FloatArray:
        progress.check()
        return _score_pairs(batch, histories, newcomers, model)

    def adopt(pairs: FloatArray) -> None:
        old, new = np.concatenate([known, pairs])[:, :2].T.astype(np.int32)
        successor[:] = predecessor[:] = -1
        successor[old], predecessor[new] = new, old

    scores = chosen = np.empty((0, 5))
    adopt(chosen)
    stale = quiet  # those whose contacts have been paired anew since they were scored
    for _ in range(MOST_ROUNDS):
        batches = np.array_split(stale, min(len(stale) // BATCH + 1, 16))
        still_valid = scores[~np.isin(scores[:, 0], stale)]
        scores = np.concatenate([still_valid, *in_parallel(scored, batches)])
        chosen, before = _pair_off(scores), successor.copy()
        adopt(chosen)
        touched = arcs.neighbour[arcs_from(arcs.start, np.flatnonzero(before != successor))]
        stale = quiet[np.isin(quiet, touched)]
        if not len(stale):
            break
    return chosen[chosen[:, 2] >= LEAST_SCORE]


def _second_ids(log: Log, late: Late, replaced: FloatArray, progress: Progress) -> FloatArray:
    """Those who follow their contacts to new ids, but keep the old one for other people.

    Among the rows with replaced ids alone, such a person goes quiet like any other.
    """
    count, (start, position, contact) = log.graph.vertex_count, log.histories
    arcs = log.graph.adjacency
    old, new = replaced[:, :2].T.astype(np.int64)
    is_paired = np.zeros(count, bool)
    is_paired[old] = is_paired[new] = True

    def unpaired_contacts(vertices: IntegerArray) -> BoolArray:
        edges = np.bincount(arcs.neighbour[arcs_from(arcs.start, vertices)], minlength=count)
        return (edges >= LEAST_FOLLOWED) & ~is_paired

    is_candidate = unpaired_contacts(new)[late.vertex]
    if not is_candidate.any():
        return replaced[:0]
    kept = np.flatnonzero(is_paired[contact])
    histories = Histories(kept.searchsorted(start), position[kept], contact[kept])
    quiet = _went_quiet(log, histories)
    late = Late(late.vertex[is_candidate], late.row[is_candidate])
    pairs = _pairs(log, histories, quiet[unpaired_contacts(old)[quiet]], late, replaced, progress)

    def follows_enough(pair: FloatArray) -> bool:
        """Whether it has the successors of several contacts, who changed at the same time."""
        earlier, later = (contact[start[each] : start[each + 1]] for each in pair[:2].astype(int))
        coincides = np.maximum(replaced[:, 3], pair[3]) < np.minimum(replaced[:, 4], pair[4])
        return (coincides & np.isin(old, earlier) & np.isin(new, later)).sum() >= LEAST_FOLLOWED

    return pairs[list(map(follows_enough, pairs))]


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


def _went_quiet(log: Log, histories: Histories) -> IntegerArray:
    """Those whose regular rows end well before the log does."""
    vertex, first, last, strays = _extents(histories)
    began, ended = histories.position[first], histories.position[last - strays]
    silence = _silence(last - first - strays, ended - began, len(log.time) - ended)
    return vertex[(silence >= LEAST_SILENCE) & (log.time[ended] < log.time[-1])]


def _began_late(log: Log) -> Late:
    """Those whose regular rows begin well after the log does."""
    vertex, first, last, strays = _extents(log.histories)
    began, ended = log.histories.position[first + strays], log.histories.position[last]
    silence = _silence(last - first - strays, ended - began, began)
    is_late = (silence >= LEAST_SILENCE) & (log.time[began] > log.time[0])
    late = np.flatnonzero(is_late & ~_are_events(log, vertex, began, ended))
    late = late[np.argsort(began[late], kind="stable")]
    return Late(vertex[late], began[late])


def _are_events(log: Log, vertex: IntegerArray, began: IndexArray, ended: IndexArray) -> BoolArray:
    """Which ids are on a side of meetings, votes or posts, where one always follows another."""
    if log.graph.sides is None:
        return np.zeros(len(vertex), bool)
    time, side = log.time, log.graph.sides.is_second[vertex].astype(np.int64)
    span = time.searchsorted(time[ended], "right") - time.searchsorted(time[began])
    is_brief = (time[began] == time[ended]) | (span < BRIEF * len(time))
    rows = np.diff(log.histories.start)[vertex]
    brief_rows = np.bincount(side, rows * is_brief, 2)
    return (brief_rows > MOSTLY_BRIEF * np.bincount(side, rows, 2))[side]


def _extents(histories: Histories) -> tuple[IntegerArray, ...]:
    """The ids with two rows or more, their first and last entries, and their allowed strays."""
    vertex = np.flatnonzero(np.diff(histories.start) >= 2)
    first, last = histories.start[vertex], histories.start[vertex + 1] - 1
    return vertex, first, last, _most_strays(last - first + 1)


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
    quiet: IntegerArray, histories: Histories, newcomers: Newcomers, model: Model
) -> FloatArray:
    """A row with the `PAIR_COLUMNS` for each promising successor of the quiet ids."""
    start, position, contact = histories
    rows, rivals, popularity, successor, predecessor = model
    count = len(popularity)
    old_habit, new_habit, promise = np.zeros(count), np.zeros(count), np.zeros(count)
    old_list, new_list = np.empty(MOST_ROWS, np.int32), np.empty(MOST_ROWS, np.int32)
    candidates = np.empty(2 * MOST_ROWS * SCANNED, np.int32)
    found, total = np.empty((len(quiet) * CANDIDATES, 5)), 0
    for old in quiet:
        old_rows = position[start[old] : start[old + 1]]
        ended = old_rows[-1 - _most_strays(len(old_rows))]
        old_contacts = _habit(contact, start[old + 1] - 1, start[old] - 1, old_habit, old_list)

        # A newcomer's promise is a rough measure of the contacts that it shares with the old id.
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

        # Score the most promising ones in full.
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

            # Among the customers of one shop, somebody always begins as another goes quiet.
            lookalikes = 1.0 * newcomers.total
            for other in new_contacts:
                if old_habit[other] or (predecessor[other] >= 0 and old_habit[predecessor[other]]):
                    known_to = newcomers.start[other + 1] - newcomers.start[other]
                    lookalikes *= known_to / newcomers.total
            if lookalikes > MOST_LOOKALIKES:
                score = min(score, 0.0)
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
    example: int,
    habit: FloatArray,
    popularity: FloatArray,
    partner: IndexArray,
) -> float:
    """The evidence that `chooser` picks its contacts by the habit of `example`, not at random."""
    total = -np.inf
    for loyalty in LOYALTIES:
        evidence = 0.0
        for rank, contact in enumerate(contacts):
            # If these two were taken from two other pairs, the remaining ids would pair up.
            same = partner[chooser] if partner[contact] == example else partner[contact]
            share = habit[contact] + (habit[same] if same >= 0 else 0.0)
            chance = loyalty / (1 + rank * (1 - loyalty) / 3)  # later ones are more often new
            evidence += math.log(1 - chance + chance * share / popularity[contact])
        total = np.logaddexp(total, evidence)
    return total
