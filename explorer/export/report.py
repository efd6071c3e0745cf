"""The report: one HTML file with a working slider, which needs no server and no network."""

import base64
import gzip
import re
from itertools import compress
from typing import IO, Any

from explorer import __version__
from explorer.drawing.picture import Viewport
from explorer.resources import ASSETS
from explorer.viewing.frames import frame_of
from explorer.viewing.listing import cluster_rows, score_rows
from explorer.viewing.markup import render
from explorer.viewing.outline import outline_of
from explorer.viewing.view import View

WIDTH, HEIGHT, MARGIN, SHARPNESS = 1100, 640, 30, 2
MOST_CLUSTERS, MOST_ROWS = 6, 15
MODULES = ("dom.js", "theme.js", "colours.js", "summary.js", "level_map.js", "report/report.js")
STYLES = ("theme.css", "report/report.css")


def write_report(view: View, file: IO[bytes]) -> None:
    view = view.with_state(view.state.changed(picked=None, chosen_set=None))
    scores = view.scores
    left, top, scale, *_ = view.picture.fitted(WIDTH - 2 * MARGIN, HEIGHT - 2 * MARGIN)
    viewport = Viewport(left - MARGIN / scale, top - MARGIN / scale, scale, WIDTH, HEIGHT)
    frame = frame_of(view, viewport, SHARPNESS)
    frame.header["scene"] = _labels_only(frame.header["scene"])
    clusters, _ = cluster_rows(view, MOST_CLUSTERS)
    for row in clusters:
        row["rows"] = score_rows(view, scores.ranking(row["cluster"], most=MOST_ROWS))
    page = render(
        "report",
        view=view,
        clusters=clusters,
        outline=outline_of(view),
        viewport=viewport,
        frame=base64.b64encode(gzip.compress(frame.packed(), 1, mtime=0)).decode(),
        # One inline script cannot import, so the modules are joined in the order of their need.
        scripts=re.sub(r"(?m)^import .*;$|^export ", "", _joined(MODULES)),
        styles=_joined(STYLES),
        version=__version__,
    )
    file.write(page.encode())


def _labels_only(scene: dict[str, Any]) -> dict[str, Any]:
    """A report is passed on, so it holds no id or name that it does not show."""
    vertices = scene["vertices"]
    kept = {
        column: list(compress(vertices[column], vertices["label"]))
        for column in ("label", "position", "offset", "level")
    }
    return {"roomy": scene["roomy"], "vertices": kept}


def _joined(names: tuple[str, ...]) -> str:
    return "\n".join((ASSETS / name).read_text(encoding="utf-8") for name in names)
