"""The files of a case, and telling whether another file is a later version of one."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from explorer.case.checksums import checksums_of, files_in, identity_of

SKETCHED_BYTES = 1 << 18
SKETCH_SIZE = 32


@dataclass(frozen=True)
class Input:
    """A file or a folder."""

    path: str  # where it was when it joined the case
    digest: str
    size: int
    sketch: tuple[int, ...]  # the least hashes of its first lines
    holds_names: bool = False  # it describes vertices, and adds no ties
    was_dropped: bool = False  # on the page, so that `path` is only our own passing copy

    @classmethod
    def of(cls, path: Path, holds_names: bool = False, was_dropped: bool = False) -> "Input":
        checksums = checksums_of([path])
        size = sum(each.size for each in checksums)
        absolute = str(path.absolute())
        return cls(absolute, identity_of(checksums), size, _sketch(path), holds_names, was_dropped)

    @property
    def name(self) -> str:
        return Path(self.path).name

    def resemblance(self, other: "Input") -> int:
        """0 if nothing suggests that they are versions of one file, and more with more reason."""
        common = len(set(self.sketch) & set(other.sketch))
        signs = (
            plain_name(self.name) == plain_name(other.name),
            common > 1 and 2 * common > min(len(self.sketch), len(other.sketch)),
            self.path == other.path,
            self.digest == other.digest,
        )
        return sum(1 << place for place, holds in enumerate(signs) if holds)


def plain_name(name: str) -> str:
    """Without what browsers and file managers add to the name of a copy.

    >>> plain_name("South (1).csv"), plain_name("south - Copy.csv")
    ('south.csv', 'south.csv')
    """
    return re.sub(r"(?: ?\(\d+\)|(?: -)? copy(?: \d+)?)+(?=\.|$)", "", name.lower())


def earlier_versions(given: Sequence[Input], known: Sequence[Input]) -> dict[Input, Input]:
    """For those given inputs that resemble a known one, the closest. None is taken twice."""
    pairs = [(new.resemblance(old), new, old) for new in given for old in known]
    earlier: dict[Input, Input] = {}
    for resemblance, new, old in sorted(pairs, key=lambda pair: -pair[0]):
        if resemblance and new not in earlier and old not in earlier.values():
            earlier[new] = old
    return earlier


def _sketch(path: Path) -> tuple[int, ...]:
    """Files that share most rows share most of their least hashes. Headers are left out."""
    hashes: set[int] = set()
    for each in files_in([path])[:SKETCH_SIZE]:
        with each.open("rb") as file:
            hashes.update(map(zlib.crc32, file.read(SKETCHED_BYTES).splitlines()[1:]))
    return tuple(sorted(hashes)[:SKETCH_SIZE])
