"""The user's private folders, and the removal of what an ended process left behind.

Each process keeps its drafts in a folder of its own and holds a lock beside it. The system frees
the lock however the process ends, so a folder whose lock is free belongs to nobody.
"""

import atexit
import os
import re
import secrets
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import platformdirs

NAME = "density-explorer"
ROOT_VARIABLE = "DENSITY_EXPLORER_HOME"  # one folder that takes the place of the system's
DRAFT = ".part"
_claiming = threading.Lock()


def cases_folder() -> Path:
    """For the user's own work. Raises OSError rather than keep it where it would not last."""
    return _private(_root(platformdirs.user_state_path) / "cases")


def kernels_folder() -> Path:
    """For compiled kernels that cannot be kept beside their source."""
    return _disposable("kernels")


def drafts_folder() -> Path:
    """This process's own folder. It goes when the process ends, or else at the next start."""
    with _claiming:
        return _claim_drafts()


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """A hidden name next to `path`. A file of that name goes as `drafts_folder` does."""
    key = secrets.token_hex(6)
    draft, record = path.absolute().with_name(f".{path.name[:50]}.{key}{DRAFT}"), None
    with suppress(OSError):  # a full home must not stop a save to another disk
        record = drafts_folder() / f"{key}.path"
        record.write_bytes(os.fsencode(draft))
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink(missing_ok=True)
            if record:
                record.unlink()


def remove_abandoned_drafts() -> None:
    """Tidy up after processes that were killed. Those that still run are left alone."""
    for place in _places("drafts"):
        with suppress(OSError):
            folders = [path for path in place.iterdir() if path.is_dir()]
            for folder in folders:
                _remove_if_abandoned(_private(place) / folder.name)


def _remove_if_abandoned(folder: Path) -> None:
    from filelock import FileLock  # slow to import, and most commands need no lock

    lock = folder.with_suffix(".lock")
    # The user may have chosen a root that holds a folder of their own called drafts.
    if re.fullmatch("[0-9a-f]{16}", folder.name):
        with suppress(OSError):  # Timeout is one
            with FileLock(lock, blocking=False):
                _remove(folder)
            lock.unlink()


@cache
def _claim_drafts() -> Path:
    from filelock import FileLock

    remove_abandoned_drafts()
    folder = _disposable("drafts") / secrets.token_hex(8)
    lock = FileLock(folder.with_suffix(".lock"), thread_local=False)
    lock.acquire()  # before the folder exists, so that it is never seen without an owner
    folder.mkdir(mode=0o700)
    owner = os.getpid()

    @atexit.register
    def release() -> None:
        if os.getpid() == owner:  # not in a child that the user's program forked
            _remove(folder)
            lock.release()
            folder.with_suffix(".lock").unlink(missing_ok=True)

    return folder


def _remove(folder: Path) -> None:
    for record in folder.glob("*.path"):
        with suppress(OSError):
            draft = Path(os.fsdecode(record.read_bytes()))
            if draft.suffix == DRAFT:  # a record that was cut short could name another file
                draft.unlink()
    shutil.rmtree(folder, ignore_errors=True)


def _root(usual: Callable[..., Path]) -> Path:
    try:
        return Path(os.environ.get(ROOT_VARIABLE) or usual(NAME, appauthor=False)).absolute()
    except RuntimeError as error:
        raise OSError(f"There is no home folder. Name one in {ROOT_VARIABLE}") from error


def _places(name: str) -> Iterator[Path]:
    """For what may be lost: the user's cache, and the temporary folder if that is read-only."""
    with suppress(OSError):
        yield _root(platformdirs.user_cache_path) / name
    with suppress(OSError):
        user = os.getuid() if hasattr(os, "getuid") else "user"  # on Windows each has their own
        yield Path(tempfile.gettempdir(), f"{NAME}-{user}-{name}")


def _disposable(name: str) -> Path:
    for place in _places(name):
        with suppress(OSError):
            return _private(place)
    raise OSError(f"No private folder can be written. Name one in {ROOT_VARIABLE}")


def _private(folder: Path) -> Path:
    """Make `folder` for this user alone, and refuse one that another user made or can redirect."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if hasattr(os, "getuid") and folder.lstat().st_uid != os.getuid():
        raise PermissionError(f"{folder} belongs to another user")
    if folder.stat().st_mode & 0o077:
        folder.chmod(0o700)
    tempfile.TemporaryFile(dir=folder).close()  # only a write shows that it can be written
    return folder
