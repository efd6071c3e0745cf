"""One module for each region of the page, with the commands that its controls run."""

from explorer.app.parts import (
    communities,
    data,
    details,
    drawer,
    filters,
    hierarchy,
    levels,
    notes,
    opening,
    picking,
    scopes,
    scores,
    talk,
    timeline,
    toolbar,
)

__all__ = [
    "communities",
    "data",
    "details",
    "drawer",
    "filters",
    "hierarchy",
    "levels",
    "notes",
    "opening",
    "picking",
    "scopes",
    "scores",
    "talk",
    "timeline",
    "toolbar",
]
