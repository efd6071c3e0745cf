"""Knowing input files again: by their checksums, and by noticing that they have changed."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from explorer.core.errors import InputError
from explorer.reading.files import input_files

Stamp = tuple[Path, int, int]  # a file with its size and the time of its last change
_known: dict[Stamp, str] = {}


class Checksum(NamedTuple):
    name: str
    size: int
    sha256: str


def checksums_of(paths: Sequence[Path]) -> list[Checksum]:
    """Of the files that would be read. A file is hashed again only if it has changed."""
    return [Checksum(path.name, path.stat().st_size, _sha256(path)) for path in files_in(paths)]


def remember_checksum(path: Path, sha256: str) -> None:
    """For a file that was hashed as it was written."""
    _known[_stamp(path)] = sha256


def identity_of(checksums: Sequence[Checksum]) -> str:
    return hashlib.sha256("".join(sorted(each.sha256 for each in checksums)).encode()).hexdigest()


def unchanged(paths: Sequence[Path]) -> Callable[[], None]:
    """A check that the files are as they are now, or old results would be mixed with new rows."""
    first = list(map(_stamp, files_in(paths)))

    def check() -> None:
        if list(map(_stamp, files_in(paths))) != first:
            raise InputError(f"{paths[0].name} has changed since it was opened. Open it again.")

    return check


def files_in(paths: Sequence[Path]) -> list[Path]:
    """The reader says what is wrong with a path that is missing, or is a pipe."""
    return [path for path in input_files(paths) if path.is_file()]


def _stamp(path: Path) -> Stamp:
    facts = path.stat()
    return path.absolute(), facts.st_size, facts.st_mtime_ns


def _sha256(path: Path) -> str:
    if (stamp := _stamp(path)) not in _known:
        with path.open("rb") as file:
            _known[stamp] = hashlib.file_digest(file, "sha256").hexdigest()
    return _known[stamp]
