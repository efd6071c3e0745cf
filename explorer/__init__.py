"""Density Explorer: the exact chain of nested densest subgraphs, and dominant sets."""

from importlib import import_module
from typing import Any

# Names load on first use, so that `--help` does not wait for NumPy, pandas and Numba.
_HOMES = {
    "Graph": "explorer.graph",
    "InputError": "explorer.errors",
    "load": "explorer.loading",
    "decompose": "explorer.density",
    "hierarchy": "explorer.density",
    "communities": "explorer.community",
    "centrality": "explorer.dominant",
    "dominant_sets": "explorer.dominant",
    "circle": "explorer.dominant",
    "share_history": "explorer.dominant",
    "affinities": "explorer.dominant",
    "affinity_graph": "explorer.dominant",
    "prototypes": "explorer.dominant",
    "select_prototypes": "explorer.dominant",
    "cluster_points": "explorer.dominant",
    "analyze": "explorer.analysis",
    "save": "explorer.export.saving",
    "show": "explorer.app.showing",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'explorer' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
