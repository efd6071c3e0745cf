"""Long work on a thread, so that the page can watch it and call it off."""

import logging
import threading
from collections.abc import Callable
from typing import Any

from explorer.core.errors import InputError
from explorer.progress import Cancelled, Progress

EXPECTED = (Cancelled, InputError, OSError, MemoryError)


class Job:
    def __init__(self, work: Callable[[Progress], object]) -> None:
        self.progress = Progress()
        self.result: Any = None
        self.error: Exception | None = None
        self.done = threading.Event()
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def _run(self, work: Callable[[Progress], object]) -> None:
        try:
            self.result = work(self.progress)
        except Exception as error:
            log_if_unexpected(error)
            # The traceback and the cause would keep the half-read data alive.
            error.__cause__ = error.__context__ = None
            self.error = error.with_traceback(None)
        self.done.set()


def log_if_unexpected(error: Exception) -> None:
    if not isinstance(error, EXPECTED):
        logging.getLogger(__name__).error("Density Explorer has a bug here", exc_info=error)
