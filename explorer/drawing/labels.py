"""Which vertices get a label, and on which side, so that labels hide nothing that matters."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.core.arrays import FloatArray, IntegerArray
from explorer.drawing.picture import Picture, Positions, Viewport

Names = Callable[[pd.Index], list[str]]  # from ids to what the user calls them

HALF_HEIGHT, LETTER_WIDTH, LONGEST = 7.5, 6.6, 24  # for 12 px type
SIDES = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)])
OUTWARD = SIDES / np.hypot(*SIDES.T)[:, None] ** 2  # at a corner, a label tucks in a little
SMALLEST_SEEN = 4  # pixels across; a label may lie over smaller discs
LEAST_GAP = 1  # pixels between labels
TRIED = 250


class Label(NamedTuple):
    text: str
    offset: list[float]  # of its centre from the vertex, in layout units


def shortened(name: str, longest: int = LONGEST) -> str:
    text = " ".join(name.split())
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _half_width(text: str) -> float:
    letters = sum(2 if c >= "\u2e80" else 1.4 if c.isupper() or c in "mw" else 1 for c in text)
    return (letters + 0.1 * sum(map(str.isdigit, text))) * LETTER_WIDTH / 2


def place_labels(
    picture: Picture,
    candidates: IntegerArray,
    insist: int,
    points: Positions,
    size: FloatArray,
    view: Viewport,
    names: Names,
) -> dict[int, Label]:
    """Label each candidate in turn that has room.

    The first `insist` may lie over discs, and close to each other.
    A label shows from its vertex's level on, so it keeps off the discs that are lit by then.
    """
    closeness = [8, 24]  # an overview gets fewer labels, further apart
    gap, most = (
        np.interp(view.scale, closeness, [12, LEAST_GAP]),
        np.interp(view.scale, closeness, [26, 120]),
    )
    discs = candidates[size[candidates] >= SMALLEST_SEEN]
    disc_centre, disc_radius, disc_level = (
        points[discs],
        size[discs, None] / 2,
        picture.level[discs],
    )
    window = np.array([view.width, view.height])
    labels: dict[int, Label] = {}
    centres, halves = np.empty((0, 2)), np.empty((0, 2))
    tried = candidates[:TRIED].tolist()
    for turn, (vertex, name) in enumerate(zip(tried, names(picture.graph.ids[tried]), strict=True)):
        text = shortened(name)
        half = np.array([_half_width(text), HALF_HEIGHT])
        offsets = SIDES * half + OUTWARD * (size[vertex] / 2 + 1.5)
        if turn < insist:  # one line further off, should all the near places be taken
            offsets = np.vstack([offsets, offsets * [1, 2.3]])
        places = (points[vertex] + offsets)[:, None]
        apart = halves + half + (LEAST_GAP if turn < insist else gap)
        is_free = ~(abs(places - centres) < apart).all(axis=2).any(axis=1)
        is_free &= ((places >= half) & (places <= window - half)).all(axis=(1, 2))
        if not is_free.any():
            continue
        hidden = (abs(places - disc_centre) < half + disc_radius - 1).all(axis=2)
        cost = hidden @ np.where(disc_level <= picture.level[vertex], 1, 1e-3)
        cost[len(SIDES) :] += len(discs)
        side = int(np.where(is_free, cost, np.inf).argmin())
        if cost[side] >= 1 and turn >= insist:
            continue
        labels[vertex] = Label(text, (offsets[side] / view.scale).tolist())
        centres, halves = np.vstack([centres, places[side]]), np.vstack([halves, half])
        if len(labels) >= most:
            break
    return labels
