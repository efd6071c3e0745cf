"""The cluster forest cut down to a few lines, on an axis that has a step for each event."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import IntegerArray
from explorer.density import Hierarchy
from explorer.drawing.colourings import absorptions

MOST_LINES = 12


class Stop(NamedTuple):
    """A cluster at one level, as a place on its line."""

    level: int
    cluster: int
    size: int


class Line(NamedTuple):
    """A cluster from its birth on, with all that it absorbs, until line `heir` absorbs it."""

    stops: list[Stop]  # its birth, and each time that it absorbs one of the other lines
    last: Stop  # at the last level at which it is apart
    heir: int | None


class MergeTree(NamedTuple):
    """Merges crowd into a few levels, so the axis gives equal room to each of `events`."""

    lines: list[Line]
    line_count: int  # of the whole forest
    events: IntegerArray

    def along(self, level: int) -> float:
        """The place of a level on the axis, from 0 to 1."""
        return float(np.interp(level, self.events, np.linspace(0, 1, len(self.events))))


def merge_tree(forest: Hierarchy) -> MergeTree:
    """The lines of the densest and the heaviest clusters, ordered so that none cross."""
    slots = len(forest.founder)
    heir, end = np.zeros(slots, np.int64), np.full(slots, forest.level_count + 1)
    absorbed, levels, heirs = absorptions(forest)
    heir[absorbed], end[absorbed] = heirs, levels
    weight = np.zeros(slots)
    np.maximum.at(weight, forest.founder[1:], forest.clusters["weight"].to_numpy())
    founders = np.unique(forest.founder[1:])
    founders = founders[(weight[founders] > 0) | (founders == 1)]  # a lone vertex needs no line

    heaviest = founders[np.argsort(-weight[founders], kind="stable")]
    shown: set[int] = set()
    for founder in [*founders[: MOST_LINES // 3].tolist(), *heaviest[:MOST_LINES].tolist()]:
        if len(shown) >= MOST_LINES:
            break
        while founder and founder not in shown:
            shown.add(founder)
            founder = int(heir[founder])

    def beneath(parent: int) -> list[int]:
        children = sorted((f for f in shown if heir[f] == parent), key=lambda f: (end[f], f))
        return [line for child in children for line in (child, *beneath(child))]

    def stop(founder: int, level: int) -> Stop:
        line = np.flatnonzero(forest.founder == founder)
        cluster = int(line[np.searchsorted(forest.first_level[line], level, side="right") - 1])
        return Stop(level, cluster, len(forest.members(cluster, level)))

    order, lines = beneath(0), []
    for founder in order:
        merges = {int(end[other]) for other in order if heir[other] == founder}
        stops = [stop(founder, k) for k in sorted({int(forest.first_level[founder]), *merges})]
        absorber = order.index(heir[founder]) if heir[founder] else None
        lines.append(Line(stops, stop(founder, int(end[founder]) - 1), absorber))
    events = [each.level for line in lines for each in line.stops]
    return MergeTree(lines, len(founders), np.unique([*events, forest.level_count]))
