"""Density Explorer: the exact chain of nested densest subgraphs, communities and dominant sets.

>>> import explorer
>>> graph = explorer.Graph.from_edges([0, 0, 1, 2], [1, 2, 2, 3], [2, 2, 2, 1])
>>> explorer.decompose(graph).level.tolist()
[1, 1, 1, 2]
"""

from types import FunctionType

import lazy_loader

__version__ = "0.3.0"

# The names are those of `__init__.pyi`. Each loads on first use, so that `--help` does not wait
# for NumPy, pandas and Numba.
_import, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    found = _import(name)
    if isinstance(found, FunctionType):
        from explorer.api.inputs import taking_any_input

        found = taking_any_input(found)
    globals()[name] = found
    return found
