"""Where pieces are worked on: this machine's threads, or a Dask cluster."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from explorer.core.errors import InputError
from explorer.core.kernels import CORES
from explorer.reading.formats.objects import Partition
from explorer.reading.table import Part

Result = TypeVar("Result")
CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Workers:
    submit: Callable[[Callable[[Part], Any], Part], Any]  # gives a future
    width: int
    remote: bool = False

    def run(self, tasks: Iterable[tuple[Callable[[Part], Result], Part]]) -> Iterator[Result]:
        """The results in order. Few are under way at a time, which bounds the memory."""
        under_way: deque[Any] = deque()
        for work, part in tasks:
            under_way.append(self.submit(work, part))
            if len(under_way) > 2 * self.width:
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()


@contextmanager
def threads() -> Iterator[Workers]:
    with ThreadPoolExecutor(CORES) as pool:
        yield Workers(pool.submit, CORES)


@contextmanager
def cluster(scheduler: Any) -> Iterator[Workers]:
    """The workers of a Dask scheduler, given by its address or by a client."""
    try:
        from dask import delayed
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise InputError("--scheduler needs Dask. Install density-explorer[dask].") from error
    with ExitStack() as stack:
        client = scheduler
        if not isinstance(client, Client):
            try:
                client = stack.enter_context(Client(scheduler, timeout=CONNECT_SECONDS))
            except (OSError, ValueError) as error:
                raise InputError(
                    f"No Dask scheduler answers at {scheduler}. Check the address given to "
                    "--scheduler, which is like tcp://127.0.0.1:8786."
                ) from error

        def submit(work: Callable[[Part], Any], part: Part) -> Any:
            if isinstance(part, Partition):
                return client.compute(
                    delayed(_on_frame)(work, replace(part, frame=None), part.frame)
                )
            return client.submit(work, part, pure=False)

        try:
            yield Workers(submit, max(sum(client.nthreads().values()), 1), remote=True)
        except KilledWorker as error:
            raise InputError(
                "One piece of the input made several Dask workers die, most likely for want of "
                "memory. Use smaller partitions or larger workers."
            ) from error


def _on_frame(work: Callable[[Part], Result], part: Partition, frame: Any) -> Result:
    return work(replace(part, frame=frame))


def current_client(sources: Any) -> Any:
    """The client on which a Dask DataFrame among the sources would compute, if there is one."""
    listed = sources if isinstance(sources, list | tuple) else [sources]
    is_lazy = any(hasattr(source, "__dask_graph__") for source in listed)
    if not is_lazy or "distributed" not in sys.modules:
        return None
    try:
        return sys.modules["distributed"].get_client()
    except ValueError:
        return None
