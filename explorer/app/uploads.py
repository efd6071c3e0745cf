"""Uploaded files, kept in a private folder. The page knows them by key, never by path."""

import re
import secrets
import shutil
from pathlib import Path
from typing import IO

from explorer.errors import InputError

LARGEST_UPLOAD = 16 << 30
PIECE_SIZE = 16 << 20
_UNSAFE_IN_NAMES = r'[\x00-\x1f/\\:*?"<>|\ud800-\udfff]'


class Uploads:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._files: dict[str, tuple[Path, int]] = {}

    def begin(self, name: str, size: int) -> str:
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
        # The name is kept for its suffix and for messages.
        safe = re.sub(_UNSAFE_IN_NAMES, "_", name).encode()[-200:].decode(errors="ignore")
        path = self.folder / key / (safe.strip(". ") or "upload")
        path.parent.mkdir(mode=0o700)
        path.touch(mode=0o600)
        self._files[key] = path, size
        return key

    def append(self, key: str, piece: IO[bytes], length: int) -> None:
        path, size = self._entry(key)
        try:
            if path.stat().st_size + length > size:
                raise InputError(f"{path.name} grew while it was uploaded. Open it again.")
            with path.open("ab") as file:
                shutil.copyfileobj(piece, file, 1 << 20)
        except (OSError, InputError):
            del self._files[key]
            path.unlink()
            raise

    def path(self, key: str) -> Path:
        path, size = self._entry(key)
        if path.stat().st_size != size:
            raise InputError(f"{path.name} did not arrive whole. Open it again.")
        return path

    def _entry(self, key: str) -> tuple[Path, int]:
        if key not in self._files:
            raise InputError("That upload is not known here. Open the file again.")
        return self._files[key]
