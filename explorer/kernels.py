"""How kernels are compiled and spread over the cores."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, overload

from numba import njit

from explorer.kernel_cache import KernelCache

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
    """Run kernels on threads. Numba's own `parallel=True` aborts when two threads enter it."""
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(work, items))
