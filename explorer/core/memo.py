"""A bounded cache that threads share: each value is worked out once, by whoever asks first."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

from explorer.progress import Progress

Value = TypeVar("Value")


class cached_property(Generic[Value]):
    """As in Python 3.12. Before, one lock served all instances, so a slow one held up the rest."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        return vars(instance).setdefault(self._compute.__name__, self._compute(instance))


class Memo(Generic[Value]):
    """Keeps the latest values whose `cost` sums to at most `budget`, and always the last three."""

    def __init__(self, budget: float, cost: Callable[[Value], float] = lambda _: 1) -> None:
        self._budget, self._cost = budget, cost
        self._values: OrderedDict[Hashable, Value] = OrderedDict()
        self._under_way: dict[Hashable, Progress] = {}
        self._changed = threading.Condition()

    def peek(self, key: Hashable) -> Value | None:
        """The value if it is at hand."""
        return self._values.get(key)

    def get(self, key: Hashable, make: Callable[[], Value], progress: Progress) -> Value:
        """If another thread is at work on `key`, follow it, and take over should it give up."""
        with self._changed:
            while leader := self._under_way.get(key):
                progress.report(leader.stage, leader.fraction)
                self._changed.wait(0.1)
            if key in self._values:
                self._values.move_to_end(key)
                return self._values[key]
            self._under_way[key] = progress
        try:
            value = make()
            with self._changed:
                self._values[key] = value
                kept = self._values
                while len(kept) > 3 and sum(map(self._cost, kept.values())) > self._budget:
                    kept.popitem(last=False)
            return value
        finally:
            with self._changed:
                del self._under_way[key]
                self._changed.notify_all()
