"""Knowing input files again: by their checksums, and by noticing that they have changed."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from explorer.core.errors import InputError
from explorer.reading.files import input_files


class Checksum(NamedTuple):
    name: str
    size: int
    sha256: str


def checksums_of(paths: Sequence[Path], known: Mapping[Path, str] | None = None) -> list[Checksum]:
    """Of the files that would be read. Those whose SHA-256 is `known` are not hashed again."""

    def sha256(path: Path) -> str:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    return [
        Checksum(path.name, path.stat().st_size, (known or {}).get(path) or sha256(path))
        for path in _files(paths)
    ]


def identity_of(checksums: Sequence[Checksum]) -> str:
    return hashlib.sha256("".join(sorted(each.sha256 for each in checksums)).encode()).hexdigest()


def unchanged(paths: Sequence[Path]) -> Callable[[], None]:
    """A check that the files are as they are now, or old results would be mixed with new rows."""

    def stamps() -> list[tuple[int, int]]:
        return [(file.stat().st_size, file.stat().st_mtime_ns) for file in _files(paths)]

    def check() -> None:
        if stamps() != first:
            raise InputError(f"{paths[0].name} has changed since it was opened. Open it again.")

    first = stamps()
    return check


def _files(paths: Sequence[Path]) -> list[Path]:
    """The reader says what is wrong with a path that is missing, or is a pipe."""
    return [path for path in input_files(paths) if path.is_file()]
