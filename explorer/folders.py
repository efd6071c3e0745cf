"""The user's private folders, and the removal of what an ended process left behind.

Each process keeps its drafts in a folder of its own and holds a lock beside it. The system frees
the lock however the process ends, so a folder whose lock is free belongs to nobody.
"""

import atexit
import os
import secrets
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import platformdirs

NAME = "density-explorer"
ROOT_VARIABLE = "DENSITY_EXPLORER_HOME"  # one folder that takes the place of the system's
_claiming = threading.Lock()


def notes_folder() -> Path:
    """For the user's own work. Raises OSError rather than keep it where it would not last."""
    return _private(_root(platformdirs.user_state_path(NAME, appauthor=False)) / "notes")


def kernels_folder() -> Path:
    """For compiled kernels that cannot be kept beside their source."""
    return _disposable("kernels")


def drafts_folder() -> Path:
    """This process's own folder. It goes when the process ends, or else at the next start."""
    with _claiming:
        return _claim_drafts()


@contextmanager
def draft_beside(path: Path, suffix: str = ".part") -> Iterator[Path]:
    """A hidden name next to `path`. A file of that name goes as `drafts_folder` does."""
    key = secrets.token_hex(6)
    draft = path.absolute().with_name(f".{path.name[:50]}.{key}{suffix}")
    record = drafts_folder() / f"{key}.path"
    with suppress(OSError):  # a full home must not stop a save to another disk
        record.write_bytes(os.fsencode(draft))
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink(missing_ok=True)
            record.unlink()


def remove_abandoned_drafts() -> None:
    """Tidy up after processes that were killed. Those that still run are left alone."""
    with suppress(OSError):
        for folder in [path for path in _disposable("drafts").iterdir() if path.is_dir()]:
            from filelock import FileLock  # slow to import, and most starts find nothing here

            lock = folder.with_suffix(".lock")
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
            Path(os.fsdecode(record.read_bytes())).unlink()
    shutil.rmtree(folder, ignore_errors=True)


def _root(usual: Path) -> Path:
    return Path(os.environ.get(ROOT_VARIABLE) or usual).absolute()


def _disposable(name: str) -> Path:
    """A folder in the user's cache or, if that cannot be written, in the temporary folder."""
    try:
        return _private(_root(platformdirs.user_cache_path(NAME, appauthor=False)) / name)
    except OSError:
        user = os.getuid() if hasattr(os, "getuid") else "user"  # Windows has one for each user
        return _private(Path(tempfile.gettempdir(), f"{NAME}-{user}-{name}"))


def _private(folder: Path) -> Path:
    """Make `folder` for this user alone, and refuse one that another user made or can redirect."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if hasattr(os, "getuid") and folder.lstat().st_uid != os.getuid():
        raise PermissionError(f"{folder} belongs to another user")
    if folder.stat().st_mode & 0o077:
        folder.chmod(0o700)
    tempfile.TemporaryFile(dir=folder).close()  # only a write shows that it can be written
    return folder
