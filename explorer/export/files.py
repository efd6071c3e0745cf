"""Writing files so that they are all whole or not there, and never over an input."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from explorer.core.errors import InputError
from explorer.core.folders import draft_beside
from explorer.core.provenance import is_own_output


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file, readable by its owner alone, that takes the place of `path` once it is complete."""
    with replacing_all([path], place=path) as (file,):
        yield file


@contextmanager
def replacing_all(paths: Sequence[Path], place: Path) -> Iterator[list[IO[bytes]]]:
    """Files that take the places of all `paths` or of none. An error in writing names `place`."""
    try:
        with ExitStack() as cleanup:
            drafts = [cleanup.enter_context(draft_beside(path)) for path in paths]
            with ExitStack() as writing:
                files = [writing.enter_context(_create(draft)) for draft in drafts]
                yield files
                for file in files:
                    file.flush()
                    os.fsync(file.fileno())
            _replace(paths, drafts)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(place)) from error


def _create(path: Path) -> IO[bytes]:
    path.parent.mkdir(parents=True, exist_ok=True)
    return open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600))


def _replace(paths: Sequence[Path], drafts: Sequence[Path]) -> None:
    """Earlier files are copied, not moved aside, so that a kill leaves no name without a file."""
    with ExitStack() as copies, ExitStack() as undo:
        for path, draft in zip(paths, drafts, strict=True):
            copy = None
            try:
                if path != paths[-1] and path.exists():  # nothing can fail after the last
                    copy = copies.enter_context(draft_beside(path))
                    _create(copy).close()
                    shutil.copy2(path, copy)
                draft.replace(path)
            except PermissionError:
                raise InputError(
                    f"{path} cannot be replaced, so nothing was saved. If it is open in Excel or "
                    "another program, close it and try again. Otherwise check its permissions."
                ) from None
            if copy:
                undo.callback(copy.replace, path)
            else:
                undo.callback(path.unlink)
        undo.pop_all()


def refuse_to_overwrite(inputs: Iterable[str | Path], outputs: Iterable[Path]) -> None:
    """An input may be a folder. All files in it are inputs, except for our own earlier outputs."""
    sources = [Path(source) for source in inputs]
    named = {mark for source in sources for mark in _identities(source)}
    found = {mark for source in sources for path in source.rglob("*") for mark in _identities(path)}
    for output in outputs:
        marks = _identities(output)
        if marks & named or (marks & found and not is_own_output(output)):
            raise InputError(f"{output} is an input and would be overwritten. Write elsewhere.")


def _identities(path: Path) -> set[object]:
    """What two paths to one file have in common.

    The file's number sees through links. Some shared drives give none that can be relied on, and
    they ignore letter case, so the name in lower case counts too.
    """
    real = Path(os.path.realpath(path))
    marks: set[object] = {str(real).casefold()}
    if os.path.exists(real) and (status := real.stat()).st_ino:  # noqa: PTH110 - it never raises
        marks.add((status.st_dev, status.st_ino))
    return marks
