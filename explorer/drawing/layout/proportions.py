"""What differs between the pictures of a small and a large component."""

from typing import NamedTuple

import numpy as np


class Proportions(NamedTuple):
    area: float  # of the picture, per vertex
    diameter: float  # of a plain vertex under the forces, which can squeeze it somewhat
    repulsion: float
    looseness: float  # what is left of the strength of a spring between regions
    dense_room: float  # extra room for dense vertices, so that their ties can be read
    dense_gravity: float  # extra pull on dense vertices toward the middle of the picture


# In a small graph single ties can be followed; a large one is read by the gaps between its parts.
SMALL = Proportions(
    area=7.6, diameter=1.45, repulsion=0.18, looseness=0.3, dense_room=2.4, dense_gravity=0.5
)
LARGE = Proportions(
    area=12.0, diameter=1.65, repulsion=0.38, looseness=0.1, dense_room=0.0, dense_gravity=0.0
)


def proportions_for(vertex_count: int) -> Proportions:
    """`SMALL` up to 600 vertices, `LARGE` from 6,000, and a blend in between."""
    blend = float(np.clip(np.log10(vertex_count / 600), 0, 1))
    return Proportions(*(a + blend * (b - a) for a, b in zip(SMALL, LARGE, strict=True)))
