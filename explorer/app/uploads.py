"""Uploaded files, kept in a private folder. The page knows them by key, never by path."""

import hashlib
import re
import secrets
import shutil
from pathlib import Path
from typing import IO, Any, NamedTuple

from explorer.case.checksums import remember_checksum
from explorer.core.errors import InputError

LARGEST_UPLOAD = 16 << 30
PIECE_SIZE = 16 << 20
_UNSAFE_IN_NAMES = r'[\x00-\x1f/\\:*?"<>|\ud800-\udfff]'


class Upload(NamedTuple):
    path: Path
    size: int
    folders: list[str]  # those that it lay in, within what the user dropped
    sha256: Any  # of the bytes so far, so that nobody has to read them again for it


class Uploads:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._files: dict[str, Upload] = {}

    def begin(self, name: str, size: int) -> str:
        """The name of a file from a folder has the folders in front, with slashes."""
        if not 0 <= size <= LARGEST_UPLOAD:
            raise InputError(
                f"{name} is past the limit of {LARGEST_UPLOAD >> 30} GB for an upload. "
                "Name it on the command line instead."
            )
        if size > shutil.disk_usage(self.folder).free:
            raise InputError(
                f"There is no room on the disk for {name}. Free some, or name the file on the "
                "command line, which needs no copy."
            )
        key = secrets.token_hex(8)
        *folders, own = map(_safe, name.split("/"))
        path = self.folder / key / own
        path.parent.mkdir(mode=0o700)
        path.touch(mode=0o600)
        self._files[key] = Upload(path, size, folders, hashlib.sha256())
        return key

    def append(self, key: str, piece: IO[bytes], length: int) -> None:
        path, size, _, sha256 = self._entry(key)
        try:
            if path.stat().st_size + length > size:
                raise InputError(f"{path.name} grew while it was uploaded. Open it again.")
            with path.open("ab") as file:
                while block := piece.read(1 << 20):
                    file.write(block)
                    sha256.update(block)
        except (OSError, InputError):
            del self._files[key]
            path.unlink()
            raise

    def path(self, key: str) -> Path:
        path, size, *_ = self._entry(key)
        if path.stat().st_size != size:
            raise InputError(f"{path.name} did not arrive whole. Open it again.")
        return path

    def gather(self, keys: list[str]) -> list[Path]:
        """The files and folders as they were dropped."""
        arrived = {key: self.path(key) for key in keys}
        root, dropped = self.folder / secrets.token_hex(8), []
        root.mkdir(mode=0o700)
        for key, path in arrived.items():
            upload = self._files.pop(key)
            if upload.folders:
                place = root.joinpath(*upload.folders, path.name)
                place.parent.mkdir(parents=True, exist_ok=True)
                # Two names may have become one on the way, or be one to this file system.
                path = path.rename(
                    place.with_name(f"{key} {path.name}") if place.exists() else place
                )
            dropped.append(root / upload.folders[0] if upload.folders else path)
            remember_checksum(path, upload.sha256.hexdigest())
        return list(dict.fromkeys(dropped))

    def _entry(self, key: str) -> Upload:
        if key not in self._files:
            raise InputError("That upload is not known here. Open the file again.")
        return self._files[key]


def _safe(name: str) -> str:
    """One step of a path, which leads nowhere else. The reader needs names, as do messages."""
    plain = re.sub(_UNSAFE_IN_NAMES, "_", name).encode()[-200:].decode(errors="ignore")
    return plain.rstrip(". ").lstrip() or "upload"
