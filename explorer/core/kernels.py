"""How kernels are compiled and spread over the cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache, partial
from typing import Any, TypeVar, overload

from numba import njit

from explorer.core.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Compile a function with Numba: cached on disk, and free of the GIL while it runs."""
    if function is None:
        return partial(kernel, **options)
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    compiled: Any = njit(**options)(function)
    with suppress(RuntimeError):  # where nothing can be written, each start compiles anew
        compiled._cache = KernelCache(function)
    return compiled


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Run kernels on threads. Numba's own `parallel=True` aborts when two threads enter it.

    The caller takes items too, and waits only for helpers that have begun, so calls may nest.
    """
    waiting, results = deque(enumerate(items)), dict[int, Result]()

    def take_turns() -> None:
        try:
            while turn := _next_of(waiting):
                results[turn[0]] = work(turn[1])
        finally:
            waiting.clear()  # after an error, nobody begins another item

    pool = _kept_threads(os.getpid())
    helpers = [pool.submit(take_turns) for _ in range(min(CORES, len(waiting)) - 1)]
    try:
        take_turns()
    finally:
        wait(begun := [helper for helper in helpers if not helper.cancel()])
    for helper in begun:
        helper.result()
    return [results[place] for place in range(len(results))]


@cache
def _kept_threads(process: int) -> ThreadPoolExecutor:
    """Starting a thread takes longer than a small kernel does. A forked process needs its own."""
    return ThreadPoolExecutor(4 * CORES)


def _next_of(waiting: deque[Item]) -> Item | None:
    with suppress(IndexError):
        return waiting.popleft()
    return None
