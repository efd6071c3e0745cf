"""Where vertices are drawn. In every view no two vertices are closer than one unit."""

from explorer.drawing.layout.concentric import concentric_layout
from explorer.drawing.layout.network import draft_layout, network_layout, wants_draft

__all__ = ["concentric_layout", "draft_layout", "network_layout", "wants_draft"]
