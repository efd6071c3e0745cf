"""A report's pictures. Each is a level map, which holds no id, and labels for the named."""

import base64
import gzip
from typing import Any

from explorer.drawing.scene import FEW_PICKED
from explorer.export.report.naming import DiscreetView
from explorer.export.still import still_of
from explorer.viewmodel.frames import labels_of

TEXT_SCALES = {"wide": 1.25, "narrow": 2.7}  # `report.css` shows one of the two sets of labels


def picture_of(view: DiscreetView, sharpness: float) -> dict[str, Any]:
    """The few who are picked get a label too, if only with their letters."""
    still, picked = still_of(view, sharpness), view.picked.ids if view.picked else ()
    ids = [*(picked if len(picked) <= FEW_PICKED else ()), *view.allowed.everyone]
    return {
        "still": still._replace(legend=view.legend(still.legend)),
        "frame": base64.b64encode(gzip.compress(still.frame.packed(), 4, mtime=0)).decode(),
        "level": view.state.level,
        "labels": {
            size: labels_of(view, still.viewport, scale, ids) for size, scale in TEXT_SCALES.items()
        },
    }
