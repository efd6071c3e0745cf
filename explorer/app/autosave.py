"""Notes and settings, saved in the user's private folder as they change. The rows never are."""

import time
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from explorer.case.case import Case
from explorer.case.notes import Notes
from explorer.case.state import Lifetime, PageState
from explorer.core.errors import InputError
from explorer.core.folders import notes_folder
from explorer.export.files import replacing

VERSION = 1


class Work(msgspec.Struct):
    version: int
    name: str
    settings: dict[str, Any]
    notes: Notes


class Entry(NamedTuple):
    identity: str
    name: str
    saved: str


def _path(identity: str) -> Path:
    return notes_folder() / f"{identity}.json"


def save(case: Case, state: PageState) -> None:
    work = Work(VERSION, case.source.name, state.to_json(Lifetime.AUTOMATICALLY), case.notes)
    with replacing(_path(case.source.identity)) as file:
        file.write(msgspec.json.encode(work))


def version_of(identity: str) -> int | None:
    """A number that changes whenever the work is saved."""
    path = _path(identity)
    return path.stat().st_mtime_ns if path.exists() else None


def recall(identity: str) -> Work | None:
    path = _path(identity)
    try:
        return msgspec.json.decode(path.read_bytes(), type=Work)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError:
        aside = path.replace(path.with_suffix(".damaged"))  # or the next save would overwrite it
        raise InputError(f"Earlier notes on this network are damaged. See {aside}.") from None


def entries() -> list[Entry]:
    """All that is kept, the latest first."""
    listed = []
    for path in sorted(notes_folder().glob("*.json"), key=lambda each: -each.stat().st_mtime):
        try:
            name = msgspec.json.decode(path.read_bytes(), type=Work).name
        except msgspec.DecodeError:
            name = "(damaged)"
        saved = time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime))
        listed.append(Entry(path.stem, name, saved))
    return listed


def erase(identity: str) -> None:
    for path in notes_folder().iterdir():
        if path.stem == identity:
            path.unlink()
