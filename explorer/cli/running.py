"""How a command runs: stages on standard error, errors in words, and a prompt end on Ctrl-C."""

import atexit
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from typing import NoReturn

from explorer.core.errors import InputError, in_words
from explorer.core.folders import remove_abandoned_drafts
from explorer.progress import Cancelled, Progress

GRACE = 2.0  # seconds for interrupted work to tidy up
QUIET = 0.5  # seconds before stages are shown, so that a quick run prints only its result


def run(work: Callable[[Progress], None], stopping_is_normal: bool = False) -> NoReturn:
    """Do `work` on a thread, for a signal reaches neither a kernel nor the compiler."""
    from explorer.core.kernel_cache import COMPILING, is_compiling

    progress, status = Progress(), 0

    def guarded() -> None:
        nonlocal status
        try:
            remove_abandoned_drafts()
            work(progress)
        except Cancelled:
            pass
        except BrokenPipeError:
            status = 1
        except (InputError, OSError, MemoryError) as error:
            status = 1
            print(in_words(error, flags=True), file=sys.stderr)
        except Exception:
            status = 2
            traceback.print_exc()

    for number in _stopping_signals():
        signal.signal(number, lambda *_: progress.cancel())
    worker = threading.Thread(target=guarded, daemon=True)
    worker.start()
    said = {""}
    worker.join(QUIET)
    while worker.is_alive() and not progress.stop[0]:
        for line in (progress.stage, COMPILING if is_compiling() else ""):
            if line not in said:
                said.add(line)
                print(line, file=sys.stderr, flush=True)
        worker.join(0.1)
    if progress.stop[0]:
        worker.join(GRACE)
        print("Stopped.", file=sys.stderr)
        status = 0 if stopping_is_normal else 130
    _exit(status)


def _stopping_signals() -> list[int]:
    """Also a closed terminal, Ctrl-\\ and Ctrl-Break, unless they are ignored, as under nohup.

    Left to itself, Ctrl-\\ would write the memory, with the user's data, to a core file.
    """
    names = ("SIGHUP", "SIGQUIT", "SIGBREAK")
    others = [getattr(signal, name) for name in names if hasattr(signal, name)]
    heeded = [number for number in others if signal.getsignal(number) != signal.SIG_IGN]
    return [signal.SIGINT, signal.SIGTERM, *heeded]


def _exit(status: int) -> NoReturn:
    """Tidy up, but wait neither for kernels that still run nor for the interpreter's teardown."""
    atexit._run_exitfuncs()
    sys.stderr.flush()
    os._exit(status)
