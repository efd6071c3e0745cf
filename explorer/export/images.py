"""The picture without a browser: as a PNG file, or as a Plotly figure."""

from contextlib import suppress
from functools import cache
from html import escape
from typing import IO, TYPE_CHECKING, Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from explorer.core.provenance import CREATOR
from explorer.drawing.colours import THEMES
from explorer.export.still import HEIGHT, THEME, WIDTH, Still, still_of
from explorer.viewmodel.frames import labels_of
from explorer.viewmodel.view import View

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

SHARPNESS = 2  # an image's pixels per pixel of the page
TEXT_SCALE = 1.15
LINE, LEGEND_SIZE, INDENT = 22, 12, 14  # pixels
MOST_HOVERED = 5000  # vertices of a figure
FONTS = ("DejaVuSans.ttf", "arial.ttf", "Arial.ttf")  # of Linux, Windows and macOS
STAGE, TEXT, MUTED = THEMES[THEME]


def write_png(view: View, file: IO[bytes]) -> None:
    still = still_of(view, SHARPNESS)
    entries = _legend_places(view, still)
    height = round(entries[-1][1]) + SHARPNESS * LINE
    image = Image.new("RGB", (SHARPNESS * WIDTH, height), STAGE)
    image.paste(_without_text(view, still))
    pen = ImageDraw.Draw(image)
    for label in labels_of(view, still.viewport, TEXT_SCALE):
        if label.line_start and label.line_end:
            pen.line(_sharp(*label.line_start, *label.line_end), MUTED, SHARPNESS)
        place, font = _sharp(label.x, label.y), _font(label.size)
        if label.colour:
            box = np.add(pen.textbbox(place, label.text, font, "mm"), _sharp(-6, -4, 6, 4))
            pen.rounded_rectangle(box.tolist(), 8 * SHARPNESS, STAGE, label.colour, 2 * SHARPNESS)
        pen.text(place, label.text, TEXT, font, "mm", stroke_width=4, stroke_fill=STAGE)
    for x, y, text, colour in entries:
        pen.text((x, y), text, colour, _font(LEGEND_SIZE), "lm")
    mark = PngInfo()
    mark.add_text("Software", CREATOR)
    image.save(file, "PNG", pnginfo=mark)


def figure_of(view: View) -> "Figure":
    """The map is an image. Labels, legend and what shows under the pointer are Plotly's own."""
    from plotly.graph_objects import Figure

    still, picture = still_of(view, SHARPNESS), view.picture
    vertices = picture.by_importance[:MOST_HOVERED]
    x, y = still.viewport.project(picture.positions[vertices]).T
    ids = picture.graph.ids[vertices].tolist()
    tips = [
        f"{escape(name)}<br>level {level}"
        for name, level in zip(view.names(ids), picture.level[vertices], strict=True)
    ]
    figure = Figure()
    figure.add_scatter(x=x, y=y, customdata=ids, hovertext=tips, hoverinfo="text")
    figure.update_traces(mode="markers", marker_opacity=0)
    figure.add_layout_image(source=_without_text(view, still), x=0, y=0, sizex=WIDTH, sizey=HEIGHT)
    figure.update_layout_images(xref="x", yref="y", layer="below")
    labels = [
        {"x": label.x, "y": label.y, "text": escape(label.text), "bgcolor": "rgba(255,255,255,0.7)"}
        | {"showarrow": False, "bordercolor": label.colour or None, "borderwidth": 2}
        for label in labels_of(view, still.viewport, TEXT_SCALE)
    ]
    legend = "   ".join(
        f'<span style="color:{colour}">{escape(text)}</span>'
        for text, colour in _legend_words(view, still)
    )
    return figure.update_layout(
        annotations=labels,
        title={"text": legend, "font_size": LEGEND_SIZE, "x": 0.01, "y": 0.02},
        xaxis={"range": [0, WIDTH], "visible": False},
        yaxis={"range": [HEIGHT, 0], "visible": False, "scaleanchor": "x"},
        margin={"l": 0, "r": 0, "t": 0, "b": LINE},
        height=HEIGHT + LINE,
        template="simple_white",
    )


def _without_text(view: View, still: Still) -> Image.Image:
    image = Image.fromarray(still.frame.image(view.state.level, THEME))
    pen = ImageDraw.Draw(image)
    for corners, colour in still.heads:
        pen.polygon(_sharp(*corners), colour)
    for x, y, radius in still.rings:
        pen.circle(_sharp(x, y), SHARPNESS * radius, None, TEXT, 2 * SHARPNESS)
    return image


def _legend_words(view: View, still: Still) -> list[tuple[str, str]]:
    """Each entry's text and colour. A swatch is a character before the text."""
    words = [(f"Level {view.state.level} of {view.analysis.chain.level_count}", TEXT)]
    for text, colour, shape in still.legend:
        swatch = "■ " if shape == "square" else "● " if colour else ""
        words.append((swatch + text, colour or MUTED))
    note = still.frame.header["map"]["note"]
    return [*words, (note, MUTED)] if note else words


def _legend_places(view: View, still: Still) -> list[tuple[float, float, str, str]]:
    """The entries in lines under the picture, in the image's pixels."""
    places, (indent, line, x, y) = [], _sharp(INDENT, LINE, INDENT, HEIGHT + LINE / 2)
    for text, colour in _legend_words(view, still):
        width = _font(LEGEND_SIZE).getlength(text)
        if x + width > SHARPNESS * WIDTH - indent:
            x, y = indent, y + line
        places.append((x, y, text, colour))
        x += width + indent
    return places


def _sharp(*lengths: float) -> Any:
    return tuple(SHARPNESS * length for length in lengths)


@cache
def _font(size: float) -> Any:
    """Pillow's own font is the last choice, since it has few letters beyond English."""
    for name in FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, SHARPNESS * size)
    return ImageFont.load_default(SHARPNESS * size)
