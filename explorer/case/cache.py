"""The costly steps of all open cases, kept for as long as memory allows."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from explorer.core.graph import Graph
from explorer.core.memo import Memo
from explorer.progress import Progress

BUDGET = 12e6  # rows, edges or vertices for each kind of step
OVERHEAD = 0.6e6  # charged for every entry, so that small ones are bounded in number too


Value = TypeVar("Value")


def _cost(kept: object) -> float:
    """A value says how large it is by `size`, a graph by its edges."""
    return OVERHEAD + (kept.edge_count if isinstance(kept, Graph) else getattr(kept, "size", 0))


class Cache:
    """Whatever is dropped from here can be made again from a case's source and a `PageState`."""

    def __init__(self) -> None:
        self._memos: dict[str, Memo[Any]] = defaultdict(lambda: Memo(BUDGET, _cost))

    def get(self, kind: str, key: Hashable, make: Callable[[], Value], progress: Progress) -> Value:
        return self._memos[kind].get(key, make, progress)

    def peek(self, kind: str, key: Hashable) -> Any:
        """The value if it is at hand, and else None."""
        return self._memos[kind].peek(key)
