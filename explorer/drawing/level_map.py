"""The level map: the whole picture as pixels, each of which knows the level that lights it.

A pixel keeps the style of the foremost thing that covers it, and a shade for how much covers it.
Pixels are handed over grouped by style, so that a slider step repaints only those that change.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.kernels import CORES, in_parallel, kernel
from explorer.drawing.paint import Paint
from explorer.drawing.picture import SURE_EDGES, Picture, Positions, SingleArray, Viewport

Pixels = NDArray[np.uint32]

STROKE_BUDGET = 8e6  # pixels of line in one map; past it, faint edges are sampled
MEASURED_EDGES = 10_000  # to estimate those pixels
SHORT_EDGE = 8.0  # in layout units; longer edges are fainter, so that communities show
CROSSING, BEHIND = 0.6, 0.3  # what is left of an edge between colours, or behind a picked set
PASSING = 0.25  # likewise of one that has neither end in view
LONGEST_EDGE = 1e9  # pixels
FEW_PICKED_EDGES = 60  # so few are drawn wider
FRINGE = 0.28  # a pixel that a disc covers less than this stays with the edges under it
OUTLINED_FROM = 3  # pixels of radius; such a disc clears a line around itself
SQUARE_SIDE = 0.886  # of the diameter of a disc of the same area

# A pixel's owner is `depth << STYLE_BITS | style`, and the least owner wins. Discs have depth 0,
# and edges up to 31. Behind a picked set both lie 32 deeper.
STYLE_BITS, DEEPEST_EDGE = 25, 30
STYLE_MASK, EMPTY = (1 << STYLE_BITS) - 1, np.iinfo(np.int32).max


class LevelMap(NamedTuple):
    """Style `styles[i]` owns `pixels[start[i]:start[i + 1]]`, each `place << 8 | shade`."""

    styles: IntegerArray
    start: IntegerArray
    pixels: Pixels
    drawn_share: float  # of the edges in view


class Canvas(NamedTuple):
    owner: IndexArray
    strokes: SingleArray  # the summed opacity of the edges that cover the pixel
    discs: SingleArray  # what fraction of it vertices cover


class Marks(NamedTuple):
    """The vertices, in pixels."""

    points: Positions
    radius: SingleArray
    is_square: BoolArray
    style: IndexArray
    crossing_style: IndexArray
    entry: IntegerArray  # of the palette, for each style
    lateness: FloatArray  # for each style, the share of the vertices that are lit before it


class Pen(NamedTuple):
    thinnest: float
    widest: float
    picked_width: float  # the least, in the foreground
    short: float  # pixels; longer edges are fainter
    height: int  # of the window
    front_styles: int  # the styles from here on are behind a picked set
    sure_styles: int  # every edge with a style below this is drawn,
    threshold: float = 0.0  # but of the others that are fainter than this, only a sample


def draw_level_map(picture: Picture, paint: Paint, view: Viewport, ratio: float) -> LevelMap:
    """Rasterise `view`, given in device pixels, `ratio` of which make a pixel of the page."""
    graph, styles = picture.graph, paint.styles
    height, width = shape = int(view.height), int(view.width)
    canvas = Canvas(
        np.full(shape, EMPTY, np.int32), np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    )
    marks = Marks(
        view.project(picture.positions),
        paint.radii(view.scale / ratio) * np.float32(ratio),
        np.zeros(graph.vertex_count, bool) if paint.is_square is None else paint.is_square.copy(),
        styles.of_vertex,
        styles.of_crossing,
        styles.entry,
        paint.lit_share[styles.level - 1],
    )
    edges = slice(graph.edge_count if view.overlaps(picture.bounds) else 0)
    u, v, (opacity, heaviness) = graph.u[edges], graph.v[edges], paint.edge_looks(picture)
    pen = _pen(picture, paint, view, ratio)
    threshold, drawn_share = _sampling(u, v, opacity, marks, pen, shape, STROKE_BUDGET * ratio)
    pen = pen._replace(threshold=threshold)

    def draw_band(band: int) -> None:
        top, bottom = height * band // CORES, height * (band + 1) // CORES
        _draw_edges(canvas, top, bottom, marks, u, v, opacity, heaviness, pen)
        _draw_discs(canvas, top, bottom, marks, pen)

    in_parallel(draw_band, range(CORES))

    start, pixels = np.zeros(len(styles.level) + 2, np.int64), np.empty(width * height, np.uint32)
    _group_by_style(canvas, *_exposure(canvas, view.scale / ratio), start, pixels)
    used = np.flatnonzero(np.diff(start[:-1]))
    return LevelMap(used, np.append(start[used], start[-1]), pixels[: start[-1]], drawn_share)


def _pen(picture: Picture, paint: Paint, view: Viewport, ratio: float) -> Pen:
    styles, thinnest = paint.styles, max(float(ratio), 1.0)
    is_sure, picked_edges = ~styles.is_behind, paint.picked_edges(picture)
    if picked_edges > SURE_EDGES:
        is_sure &= styles.level <= picture.sure_level
    return Pen(
        thinnest,
        widest=thinnest * paint.widest_edge(view.scale / ratio),
        picked_width=thinnest * (2.0 if picked_edges <= FEW_PICKED_EDGES else 1.0),
        short=np.inf if paint.all_ties else SHORT_EDGE * view.scale,
        height=int(view.height),
        front_styles=int(np.count_nonzero(~styles.is_behind)),
        sure_styles=int(is_sure.sum()),
    )


def _sampling(
    u: IndexArray,
    v: IndexArray,
    opacity: SingleArray,
    marks: Marks,
    pen: Pen,
    shape: tuple[int, int],
    budget: float,
) -> tuple[float, float]:
    """The least threshold that keeps to the budget, and the share of the edges that it leaves."""
    stride = len(u) // MEASURED_EDGES + 1
    length, drawn_opacity = np.zeros((2, -(-len(u) // stride)))
    _measure_edges(marks, u, v, opacity, pen, 0, *shape, stride, length, drawn_opacity)
    if stride * length.sum() <= budget:
        return 0.0, 1.0
    length, drawn_opacity = length[length > 0], drawn_opacity[length > 0]
    threshold = drawn_opacity.min()
    while stride * (length @ (chance := np.minimum(drawn_opacity / threshold, 1))) > budget:
        threshold *= 1.3
    return float(threshold), float(chance.mean())


def _exposure(canvas: Canvas, scale: float) -> tuple[float, float]:
    """The strokes that give a pixel its full shade, and how strong that is beside a disc's."""
    strokes, owner = canvas.strokes[::3, ::3], canvas.owner[::3, ::3]
    in_front = strokes[(strokes > 0) & (owner >> STYLE_BITS <= DEEPEST_EDGE)]
    fill = len(in_front) / strokes.size
    darkest = np.quantile(in_front, np.interp(fill, [0.1, 0.3], [0.9, 0.99])) if fill else 0
    # Once discs are large enough to tell apart, edges step back; the more so, the thicker they lie.
    behind_discs = np.interp(fill, [0.1, 0.8], [0.8, 0.45])
    return max(float(darkest), 1.0), float(np.interp(scale, [1.5, 6], [0.8, behind_discs]))


@kernel(_nrt=False, no_cpython_wrapper=True)
def _clip(origin: float, change: float, low: float, high: float) -> tuple[float, float]:
    """The part of t in [0, 1] for which `origin + t * change` lies in [low, high], or nearly."""
    low, high = low - 16, high + 16
    if change == 0:
        return (0.0, 1.0) if low <= origin <= high else (1.0, 0.0)
    one, other = (low - origin) / change, (high - origin) / change
    return max(min(one, other), 0.0), min(max(one, other), 1.0)


@kernel(_nrt=False, no_cpython_wrapper=True)
def _edge_in_window(
    marks: Marks, tail: int, head: int, opacity: float, pen: Pen, top: int, bottom: int, width: int
) -> tuple[float, float, int, float]:
    """The part of an edge that is in view, from 0 to 1; its style; and its opacity as drawn."""
    x, y = marks.points[tail, 0], marks.points[tail, 1]
    dx, dy = marks.points[head, 0] - x, marks.points[head, 1] - y
    enter_x, leave_x = _clip(x, dx, 0.0, float(width))
    enter_y, leave_y = _clip(y, dy, float(top), float(bottom))
    enter, leave = max(enter_x, enter_y), min(leave_x, leave_y)
    length = np.sqrt(dx * dx + dy * dy)
    if not (enter < leave and 0 < length < LONGEST_EDGE):  # any other would have no valid pixels
        return 1.0, 0.0, 0, 0.0
    style = max(marks.style[tail], marks.style[head])
    opacity *= min(1.0, np.sqrt(pen.short / length))
    has_tail = 0 <= x < width and 0 <= y < pen.height
    if not (has_tail or (0 <= x + dx < width and 0 <= y + dy < pen.height)):
        opacity *= PASSING
    if marks.entry[marks.style[tail]] != marks.entry[marks.style[head]]:
        style = max(marks.crossing_style[tail], marks.crossing_style[head])
        opacity *= CROSSING
    if style >= pen.front_styles:
        opacity *= BEHIND
    elif pen.picked_width > pen.thinnest:
        opacity = 1.0
    return enter, leave, style, opacity


@kernel(_nrt=False)
def _measure_edges(
    marks: Marks,
    u: IndexArray,
    v: IndexArray,
    opacity: SingleArray,
    pen: Pen,
    top: int,
    bottom: int,
    width: int,
    stride: int,
    length: FloatArray,
    drawn_opacity: FloatArray,
) -> None:
    for place in range(len(length)):
        edge = place * stride
        enter, leave, style, drawn_opacity[place] = _edge_in_window(
            marks, u[edge], v[edge], opacity[edge], pen, top, bottom, width
        )
        dx = marks.points[v[edge], 0] - marks.points[u[edge], 0]
        dy = marks.points[v[edge], 1] - marks.points[u[edge], 1]
        if enter < leave and style >= pen.sure_styles:
            length[place] = (leave - enter) * max(abs(dx), abs(dy))


@kernel(_nrt=False)
def _draw_edges(
    canvas: Canvas,
    top: int,
    bottom: int,
    marks: Marks,
    u: IndexArray,
    v: IndexArray,
    opacities: SingleArray,
    heaviness: SingleArray,
    pen: Pen,
) -> None:
    """Wu's lines: each step along the longer axis covers the pixels across it, in part or whole."""
    width = canvas.owner.shape[1]
    for edge in range(len(u)):
        lot = (edge * 0x9E3779B1 & 0xFFFFFFFF) / 2**32 * pen.threshold
        # The edges are sorted by their first ends, so those are read without waiting for memory.
        if lot > opacities[edge] and marks.style[u[edge]] >= pen.sure_styles:
            continue
        enter, leave, style, opacity = _edge_in_window(
            marks, u[edge], v[edge], opacities[edge], pen, top, bottom, width
        )
        if enter >= leave or (lot > opacity and style >= pen.sure_styles):
            continue
        # Strong edges lie over faint ones, and early levels over late ones.
        depth = min(1 + int(8 * marks.lateness[style] - 2 * np.log2(opacity + 1e-9)), DEEPEST_EDGE)
        thickness = pen.thinnest + (pen.widest - pen.thinnest) * heaviness[edge]
        if style < pen.front_styles:
            thickness = max(thickness, pen.picked_width)
        else:
            depth += 32
        if style >= pen.sure_styles:
            opacity = max(opacity, pen.threshold)  # it stands for those that were left out

        x, y = marks.points[u[edge], 0], marks.points[u[edge], 1]
        dx, dy = marks.points[v[edge], 0] - x, marks.points[v[edge], 1] - y
        is_flat = abs(dx) >= abs(dy)
        along, run, first, end = (x, dx, 0, width) if is_flat else (y, dy, top, bottom)
        across, rise, low, high = (y, dy, top, bottom) if is_flat else (x, dx, 0, width)
        one, other, slope = along + enter * run, along + leave * run, rise / run
        if thickness > pen.thinnest:
            thickness *= np.sqrt(1 + slope * slope)
        intercept, owner = (
            across + (0.5 - along) * slope - thickness / 2,
            depth << STYLE_BITS | style,
        )
        for place in range(max(int(min(one, other)), first), min(int(max(one, other)) + 1, end)):
            exact = intercept + place * slope
            for side in range(max(int(exact), low), min(int(exact + thickness + 1), high)):
                cover = min(side + 1, exact + thickness) - max(side, exact)
                row, column = (side, place) if is_flat else (place, side)
                pixel = np.uint64(row), np.uint64(column)  # no check for negative indices
                canvas.strokes[pixel] += opacity * cover
                canvas.owner[pixel] = min(canvas.owner[pixel], owner)


@kernel(_nrt=False)
def _draw_discs(canvas: Canvas, top: int, bottom: int, marks: Marks, pen: Pen) -> None:
    width = canvas.owner.shape[1]
    for vertex in range(len(marks.points)):
        x, y, radius = marks.points[vertex, 0], marks.points[vertex, 1], marks.radius[vertex]
        margin = radius + pen.thinnest + 1
        if not (top - margin < y < bottom + margin and -margin < x < width + margin):
            continue
        style = marks.style[vertex]
        owner = style if style < pen.front_styles else 32 << STYLE_BITS | style
        outline = pen.thinnest if radius >= OUTLINED_FROM * pen.thinnest else 0.0
        opacity = min(1.0, 2 * radius**2 + 0.2)
        radius = max(radius, 0.5) + 0.5
        reach = radius + outline
        for row in range(max(int(y - reach), top), min(int(y + reach) + 1, bottom)):
            for column in range(max(int(x - reach), 0), min(int(x + reach) + 1, width)):
                dx, dy = abs(column + 0.5 - x), abs(row + 0.5 - y)
                is_square = marks.is_square[vertex]
                away = max(dx, dy) / SQUARE_SIDE if is_square else np.sqrt(dx**2 + dy**2)
                cover, former = min(radius - away, 1.0), canvas.owner[row, column]
                if owner > former:
                    if former >> STYLE_BITS == owner >> STYLE_BITS and outline == 0 < cover:
                        canvas.discs[row, column] += cover * opacity
                elif outline > 0 and away < reach:
                    kept = 1 - min(reach - away, 1.0)
                    canvas.strokes[row, column] *= kept
                    canvas.discs[row, column] = max(cover, kept * canvas.discs[row, column])
                    canvas.owner[row, column] = owner if cover > 0 else former
                elif cover >= FRINGE or (cover > 0 and former == EMPTY):
                    canvas.owner[row, column] = owner
                    canvas.discs[row, column] += cover * opacity


@kernel(_nrt=False)
def _group_by_style(
    canvas: Canvas, darkest: float, edge_shade: float, start: IntegerArray, pixels: Pixels
) -> None:
    """A counting sort, after which style s has the pixels from `start[s]` to `start[s + 1]`."""
    height, width = canvas.owner.shape
    for owner in canvas.owner.flat:
        if owner != EMPTY:
            start[(owner & STYLE_MASK) + 2] += 1
    for slot in range(2, len(start)):
        start[slot] += start[slot - 1]
    for row in range(height):
        for column in range(width):
            owner = canvas.owner[row, column]
            if owner != EMPTY:
                shade = edge_shade * np.sqrt(min(canvas.strokes[row, column] / darkest, 1.0))
                shade += (1 - shade) * min(canvas.discs[row, column], 1.0)
                slot = (owner & STYLE_MASK) + 1
                pixels[start[slot]] = (row * width + column) << 8 | int(255 * shade)
                start[slot] += 1
