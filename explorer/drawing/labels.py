"""Where labels go, so that they keep clear of each other and hide nothing that matters."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.core.arrays import FloatArray, IntegerArray
from explorer.drawing.areas import Areas
from explorer.drawing.coverage import SMALLEST_SEEN, Coverage
from explorer.drawing.paint import Paint, at_scale
from explorer.drawing.picture import Picture, Viewport

TEXT_SIZE = 12  # pixels
LONGEST = 24  # letters
SIDES = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)])
OUTWARD = SIDES / np.hypot(*SIDES.T)[:, None]
LABEL_REACH = np.array([2.5, 14, 28, 44])  # pixels from its disc at which a label is tried
NAME_REACH = np.array([0, 0.4, 0.75, 1.05, 1.35])  # likewise from a community's centre, in radii
PICKED_RING = 5  # pixels around a picked vertex
LEAST_GAP = np.array([9, 1])  # pixels across and down; two numbers that lie closer read as one
ALL_SEEN_FROM = 6  # pixels per layout unit; further out, only large discs get a label

# By the pixels per layout unit: an overview gets fewer labels, further apart.
TRIED_LABELS = {3: 16, 8: 26, 20: 56, 30: 120}
LETTERS = {3: 60, 8: 130, 20: 220, 60: 700}  # of all labels together, so that long ones are fewer
GAP = {8: 16, 24: 2}


Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, top, right and bottom


class Label(NamedTuple):
    """Its centre and the size of its type are in pixels of the viewport."""

    text: str
    x: float
    y: float
    size: float
    level: int = 0  # from which it is lit
    colour: str = ""  # only a community's name has one; it begins with the community's number
    vertex: int | None = None
    line_start: Point | None = None  # a line joins a vertex to a label that lies far from it
    line_end: Point | None = None


def short_forms(names: list[str], longest: int) -> list[str]:
    """Without the domains of mail addresses, and cut off, unless two would then look alike."""
    short = [_shortened(name, longest) for name in names]
    looks = Counter(text for text, _ in set(zip(short, names, strict=True)))
    return [text if looks[text] == 1 else name for text, name in zip(short, names, strict=True)]


def _short_name(name: str) -> str:
    """Of a community: its trait, or else its first member. Its number tells it from the others."""
    return _shortened(re.sub(r"^(with .+?) and .*|, with .*", r"\1", name), LONGEST)


def _shortened(name: str, longest: int) -> str:
    text = " ".join(re.sub(r"(?<=\S)@[\w.-]+", "", name).split())
    return text if len(text) <= longest else text[: longest - 1] + "…"


def half_size(text: str, size: float) -> FloatArray:
    """Half the width and height of a text, in a wide typeface."""
    widths = (2 if c >= "\u2e80" else 1.35 if c.isupper() or c in "mw@…+" else 1 for c in text)
    return size * np.array([0.275 * (sum(widths) + 0.16 * sum(map(str.isdigit, text))), 0.63])


def _around(point: np.ndarray, half: FloatArray, distances: FloatArray) -> FloatArray:
    """The centres of a box on every side of a point, at each of the distances."""
    return point + np.vstack([SIDES * half + OUTWARD * distance for distance in distances])


def _fits(half: FloatArray, radius: float) -> bool:
    return np.hypot(half[0], half[1] / 2) <= radius


class Labeller:
    """Places the labels of one viewport in turn. Each takes the best spot that is still free."""

    def __init__(
        self,
        picture: Picture,
        paint: Paint,
        view: Viewport,
        text_scale: float,
        covered: Sequence[Box],
    ) -> None:
        """`covered` are the parts of the viewport that the page's controls hide."""
        self.labels: list[Label] = []
        self._level, self._view, self._text_scale = picture.level, view, text_scale
        self._points, self._radius = view.project(picture.positions), paint.radii(view.scale)
        self._window = np.array([view.width, view.height])
        low, high = np.reshape(covered, (-1, 2, 2)).swapaxes(0, 1)
        self._centres, self._halves = (low + high) / 2, (high - low) / 2  # of the boxes taken
        self._ring = 0 if paint.foreground is None else PICKED_RING
        self._coverage = Coverage(paint, view, self._points, self._radius)

    def add_communities(self, areas: Areas, names: list[str], colours: list[str]) -> None:
        """A name lies on its community or beside it, wherever it hides least."""
        centres, radii = self._view.project(areas.centre), areas.radius * self._view.scale
        size = TEXT_SIZE * self._text_scale
        names, is_fine = list(map(_short_name, names)), np.isfinite(areas.outer_radius)
        for own, name in enumerate(names):
            if is_fine[own] and name in names[:own]:
                continue
            text = f"{areas.community[own]} {name}".strip()
            half = half_size(text, size) * (1.12, 1.25) + (size / 2, 0)  # bold, and with a badge
            beside = _around(centres[own], half, 3 + NAME_REACH * radii[own])
            spots = np.vstack([centres[own], beside])
            reach = np.append(0, NAME_REACH.repeat(len(SIDES)))
            # A reader gives a name to the community whose rim is nearest to it.
            to_rim = np.hypot(*(spots[:, None] - centres).T) - radii[:, None]
            is_misleading = to_rim[own] > np.maximum(to_rim.min(axis=0), 0)
            cost = np.sqrt(self._coverage.under(spots, half)) / 2.5 + reach**2 + 2.5 * is_misleading
            cost += np.maximum(to_rim[own], 0) / half[0]
            cost += 4 * (1 - reach).clip(0) * half.prod() / radii[own] ** 2  # on a small one
            if is_fine[own]:  # with no colour of its own, it is known only by its place
                cost[reach > 0.5] = np.inf
            if (best := self._take_best(spots, half, cost, gap=3)) is not None:
                x, y = spots[best].tolist()
                self.labels.append(Label(text, x, y, size, colour=colours[own]))

    def add_inside(self, texts: list[str]) -> None:
        """Write on the first discs, where they are large enough."""
        size = TEXT_SIZE * self._text_scale
        for vertex, text in enumerate(texts):
            if _fits(half_size(text, size), self._radius[vertex]):
                x, y = self._points[vertex].tolist()
                self.labels.append(Label(text, x, y, size, int(self._level[vertex]), "", vertex))

    def add_vertices(self, vertices: IntegerArray, names: list[str], insist: int) -> None:
        """Label each vertex in turn that has room. The first `insist` get one in any case."""
        scale, size = self._view.scale / self._text_scale, TEXT_SIZE * self._text_scale
        gap, letters_left = at_scale(GAP, scale), at_scale(LETTERS, scale)
        for turn, text in enumerate(short_forms(names, LONGEST)):
            vertex, half = int(vertices[turn]), half_size(text, size)
            point, radius = self._points[vertex], self._radius[vertex]
            is_speck = radius < SMALLEST_SEEN and scale < ALL_SEEN_FROM
            if turn >= insist and (is_speck or letters_left <= 0):
                continue
            reach = LABEL_REACH if turn < insist else LABEL_REACH[:1]
            spots = _around(point, half, radius + reach + self._ring * (turn < insist))
            cost = self._coverage.under(spots, half) + reach.repeat(len(SIDES)) / 20
            if _fits(half, radius):
                spots, cost = np.vstack([spots, point]), np.append(cost, -1)
            if turn >= insist:
                cost[cost >= radius**2 / 2] = np.inf  # it would hide more than it names
            if (best := self._take_best(spots, half, cost, 0 if turn < insist else gap)) is None:
                continue
            x, y = spots[best].tolist()
            label = Label(text, x, y, size, int(self._level[vertex]), "", vertex)
            nearest = np.clip(point, spots[best] - half, spots[best] + half)
            if np.hypot(*nearest - point) > radius + self._ring + 8:
                label = label._replace(
                    line_start=tuple(point.tolist()), line_end=tuple(nearest.tolist())
                )
            self.labels.append(label)
            letters_left -= len(text)

    def _take_best(
        self, spots: FloatArray, half: FloatArray, cost: FloatArray, gap: float
    ) -> int | None:
        """The cheapest of the spots that are free, which is then taken."""
        is_free = np.isfinite(cost) & ((spots >= half) & (spots <= self._window - half)).all(axis=1)
        if is_free.any():
            apart = self._halves + half + np.maximum(LEAST_GAP, gap)
            is_free &= ~(abs(spots[:, None] - self._centres) < apart).all(axis=2).any(axis=1)
        if not is_free.any():
            return None
        best = int(np.where(is_free, cost, np.inf).argmin())
        self._centres = np.vstack([self._centres, spots[best]])
        self._halves = np.vstack([self._halves, half])
        return best
