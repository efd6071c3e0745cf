"""The level map: the whole picture as pixels, each of which knows the level that lights it.

A pixel keeps the lowest tone among its vertices, or else its edges, and a shade for how much covers
it. Pixels are handed over grouped by tone, so that a slider step repaints only those that change.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.kernels import CORES, in_parallel, kernel
from explorer.drawing.paint import Paint
from explorer.drawing.picture import SURE_EDGES, Picture, Positions, Viewport

Plane = NDArray[np.float32]
Pixels = NDArray[np.uint32]

STROKE_BUDGET = 60e6  # pixels of line in one map; past it, edges are sampled
BACKGROUND_SHARE = 0.2  # of that budget, behind a small picked set
SHORT_EDGE = 6.0  # in layout units; longer edges are fainter, so that communities show
RIM = 0.28  # a pixel that a disc covers less than this stays with the edges under it
SQUARE_SIDE = 0.886  # of the diameter of a disc of the same area
EMPTY = np.iinfo(np.int32).max


class LevelMap(NamedTuple):
    """Tone `tones[i]` owns `pixels[start[i]:start[i + 1]]`, each `place << 8 | shade`."""

    tones: IntegerArray
    start: IntegerArray
    pixels: Pixels
    edge_stride: int  # above 1: one edge in so many was drawn, apart from the densest levels'


class Canvas(NamedTuple):
    tone: IndexArray
    strokes: Plane  # how many edges cover the pixel
    discs: Plane  # what fraction of it vertices cover


class Pen(NamedTuple):
    thickness: float
    short: float  # pixels; longer edges are fainter
    stride: int  # one edge in so many is drawn,
    sure_tones: int  # but every one with a tone below this


def draw_level_map(picture: Picture, paint: Paint, view: Viewport, ratio: float) -> LevelMap:
    """Rasterise `view`, given in device pixels, `ratio` of which make a line's width."""
    graph, tones = picture.graph, paint.tones
    points = view.project(picture.positions)
    shape = int(view.height), int(view.width)
    canvas = Canvas(
        np.full(shape, EMPTY, np.int32), np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    )
    budget, is_sure = STROKE_BUDGET, ~tones.is_background
    front = paint.foreground
    if front is not None and np.count_nonzero(front[graph.u] & front[graph.v]) <= SURE_EDGES:
        budget *= BACKGROUND_SHARE  # a picked path must not lose an edge, and the rest is faint
    else:
        is_sure &= tones.level <= picture.sure_level
    stride = max(1, int(np.ceil(_stroke_length(points, graph.u, graph.v, 0, *shape) / budget)))
    sure_tones = int(is_sure.sum())  # they come first
    stride = stride if sure_tones < len(tones.level) else 1
    radius = paint.diameter * (view.scale / 2)
    is_square = np.zeros(len(points), bool) if paint.is_square is None else paint.is_square.copy()
    pen = Pen(max(float(ratio), 1.0), SHORT_EDGE * view.scale, stride, sure_tones)
    u, v = (graph.u, graph.v) if view.overlaps(picture.bounds) else (graph.u[:0], graph.v[:0])

    def draw_band(band: int) -> None:
        top, bottom = shape[0] * band // CORES, shape[0] * (band + 1) // CORES
        _draw_edges(canvas, top, bottom, points, u, v, tones.of_edge, pen)
        _draw_discs(canvas, top, bottom, points, radius, is_square, tones.of_vertex)

    in_parallel(draw_band, range(CORES))

    start, pixels = _pixels_by_tone(
        canvas, len(tones.level), *_exposure(canvas, view.scale / ratio)
    )
    used = np.flatnonzero(np.diff(start))
    return LevelMap(used, np.append(start[used], len(pixels)), pixels, stride)


def _exposure(canvas: Canvas, scale: float) -> tuple[float, float]:
    """How many edges give a pixel their full shade, and how strong that is beside a disc's."""
    sample = canvas.strokes[::3, ::3]
    inked = sample[sample > 0]
    fill = len(inked) / sample.size
    darkest = np.quantile(inked, np.interp(fill, [0.1, 0.3], [0.95, 0.995])) if len(inked) else 0
    # Once discs are large enough to tell apart, edges step back; the more so, the thicker they lie.
    behind_discs = np.interp(fill, [0.15, 0.8], [0.8, 0.42])
    return max(float(darkest), 1.1), float(np.interp(scale, [1.5, 6], [0.85, behind_discs]))


@kernel(inline="always")
def _clip(origin: float, change: float, low: float, high: float) -> tuple[float, float]:
    """The part of t in [0, 1] for which `origin + t * change` lies in [low, high]."""
    if change == 0:
        return (0.0, 1.0) if low <= origin <= high else (1.0, 0.0)
    one, other = (low - origin) / change, (high - origin) / change
    return max(min(one, other), 0.0), min(max(one, other), 1.0)


@kernel
def _visible(
    x: float, y: float, dx: float, dy: float, top: int, bottom: int, width: int
) -> tuple[float, float]:
    enter_x, leave_x = _clip(x, dx, -4.0, width + 4.0)
    enter_y, leave_y = _clip(y, dy, top - 4.0, bottom + 4.0)
    return max(enter_x, enter_y), min(leave_x, leave_y)


@kernel
def _stroke_length(
    points: Positions, u: IndexArray, v: IndexArray, top: int, bottom: int, width: int
) -> float:
    """An estimate of the pixels of line in view, from some 50,000 edges."""
    stride = len(u) // 50_000 + 1
    total = 0.0
    for edge in range(0, len(u), stride):
        x, y = points[u[edge], 0], points[u[edge], 1]
        dx, dy = points[v[edge], 0] - x, points[v[edge], 1] - y
        enter, leave = _visible(x, y, dx, dy, top, bottom, width)
        total += max(leave - enter, 0.0) * max(abs(dx), abs(dy))
    return total * stride


@kernel
def _draw_edges(
    canvas: Canvas,
    top: int,
    bottom: int,
    points: Positions,
    u: IndexArray,
    v: IndexArray,
    edge_tone: IndexArray,
    pen: Pen,
) -> None:
    """Wu's lines: each step along the longer axis shares its ink among the pixels across it."""
    thickness, short, stride, sure_tones = pen
    width = canvas.tone.shape[1]
    tones, strokes = canvas.tone.reshape(-1), canvas.strokes.reshape(-1)
    for edge in range(len(u)):
        is_sampled = (edge * 0x9E3779B1 & 0xFFFFFFFF) * stride <= 0xFFFFFFFF
        # The edges are sorted by their first ends, so those are read without waiting for memory.
        if not is_sampled and edge_tone[u[edge]] >= sure_tones:
            continue
        tone = max(edge_tone[u[edge]], edge_tone[v[edge]])
        if not is_sampled and tone >= sure_tones:
            continue
        x, y = points[u[edge], 0], points[u[edge], 1]
        dx, dy = points[v[edge], 0] - x, points[v[edge], 1] - y
        enter, leave = _visible(x, y, dx, dy, top, bottom, width)
        if enter >= leave:
            continue
        ink = min(1.0, np.sqrt(short / np.hypot(dx, dy))) * (1 if tone < sure_tones else stride)
        if abs(dx) >= abs(dy):
            along, run, first, end, step = x, dx, 0, width, 1
            across, rise, low, high, side = y, dy, top, bottom, width
        else:
            along, run, first, end, step = y, dy, top, bottom, width
            across, rise, low, high, side = x, dx, 0, width, 1
        one, other = along + enter * run, along + leave * run
        slope = rise / run
        intercept = across + (0.5 - along) * slope - thickness / 2
        for place in range(max(int(min(one, other)), first), min(int(max(one, other)) + 1, end)):
            exact = intercept + place * slope
            for row in range(max(int(exact), low), min(int(exact + thickness + 1), high)):
                pixel = np.uint64(place * step + row * side)
                strokes[pixel] += ink * (min(row + 1, exact + thickness) - max(row, exact))
                tones[pixel] = min(tones[pixel], tone)


@kernel
def _draw_discs(
    canvas: Canvas,
    top: int,
    bottom: int,
    points: Positions,
    radius: FloatArray,
    is_square: BoolArray,
    tone: IndexArray,
) -> None:
    width = canvas.tone.shape[1]
    for vertex in range(len(points)):
        x, y = points[vertex, 0], points[vertex, 1]
        reach = max(radius[vertex], 0.5) + 0.5
        opacity = min(1.0, 5 * radius[vertex] ** 2 + 0.2)
        for row in range(max(int(y - reach), top), min(int(y + reach) + 1, bottom)):
            for column in range(max(int(x - reach), 0), min(int(x + reach) + 1, width)):
                dx, dy = abs(column + 0.5 - x), abs(row + 0.5 - y)
                away = max(dx, dy) / SQUARE_SIDE if is_square[vertex] else np.sqrt(dx**2 + dy**2)
                cover = min(reach - away, 1.0)
                is_lower = tone[vertex] < canvas.tone[row, column]
                if cover <= 0 or (cover < RIM and not is_lower):
                    continue
                # A disc hides edges, or a highlighted edge would light up vertices that it passes.
                if is_lower or canvas.discs[row, column] == 0:
                    canvas.tone[row, column] = tone[vertex]
                canvas.discs[row, column] += cover * opacity


@kernel
def _pixels_by_tone(
    canvas: Canvas, tone_count: int, darkest: float, edge_shade: float
) -> tuple[IntegerArray, Pixels]:
    tones = canvas.tone.reshape(-1)
    strokes, discs = canvas.strokes.reshape(-1), canvas.discs.reshape(-1)
    start = np.zeros(tone_count + 2, np.int64)
    for tone in tones:
        if tone != EMPTY:
            start[tone + 2] += 1
    for slot in range(tone_count):
        start[slot + 2] += start[slot + 1]
    pixels = np.empty(start[-1], np.uint32)
    for place, tone in enumerate(tones):
        if tone != EMPTY:
            shade = edge_shade * np.sqrt(min(strokes[place] / darkest, 1.0))
            shade += (1 - shade) * min(discs[place], 1.0)
            pixels[start[tone + 1]] = place << 8 | int(255 * shade)
            start[tone + 1] += 1
    return start[:-1], pixels
