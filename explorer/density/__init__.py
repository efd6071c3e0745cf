"""The exact chain of nested densest subgraphs, and the hierarchy of its clusters."""

from explorer.density.chain import Chain, decompose, hierarchy
from explorer.density.hierarchy import Hierarchy

__all__ = ["Chain", "Hierarchy", "decompose", "hierarchy"]
