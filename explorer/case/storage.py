"""Cases in the user's private folder. Each has an SQLite file, and copies of its dropped files."""

import os
import re
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path

import msgspec

from explorer.case.entries import KINDS, Entries, Key, inputs_in
from explorer.case.inputs import Input
from explorer.core.folders import cases_folder

VERSION = 2
DATABASE, COPIES = "case.sqlite", "files"
_TABLES = (
    "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE IF NOT EXISTS revision (number INTEGER NOT NULL, time REAL NOT NULL)",
)
_PUT = "INSERT INTO entries VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value"
_UNSAVED = 0, 0.0


def saved_ids() -> list[str]:
    found = (path.parent.name for path in cases_folder().glob(f"*/{DATABASE}"))
    return [name for name in found if re.fullmatch("[0-9a-f]{16}", name)]


class Storage:
    """One case's folder. Whatever goes wrong with it raises OSError."""

    def __init__(self, case_id: str) -> None:
        self._id = case_id

    @cached_property
    def _folder(self) -> Path:
        return cases_folder() / self._id

    def revision(self) -> tuple[int, float]:
        """How many changes were saved, and when the last one was."""
        if not (self._folder / DATABASE).exists():
            return _UNSAVED
        with self._transaction("DEFERRED") as database:
            return _revision(database)

    def read(self) -> Entries:
        entries = {}
        with self._transaction("DEFERRED") as database:
            for text, value in database.execute("SELECT key, value FROM entries ORDER BY rowid"):
                key = msgspec.json.decode(text, type=Key)
                entries[key] = msgspec.json.decode(value, type=KINDS[key[0]])
        return entries

    def write(self, change: Entries, first: Entries) -> tuple[int, float]:
        """Save a change, whole or not at all. If the case is new here, `first` goes before it."""
        (cases_folder() / self._id).mkdir(mode=0o700, exist_ok=True)  # both may have been deleted
        (self._folder / DATABASE).touch(mode=0o600)
        with self._transaction("IMMEDIATE") as database:
            number, _ = _revision(database)
            if not number:
                change = first | change
                for statement in (*_TABLES, f"PRAGMA user_version = {VERSION}"):
                    database.execute(statement)
            for each in filter(None, inputs_in(change)):
                self._keep_copy(each)
            rows = {_json(key): value for key, value in change.items()}
            gone = [(key,) for key, value in rows.items() if value is None]
            database.executemany("DELETE FROM entries WHERE key = ?", gone)
            database.executemany(_PUT, ((k, _json(v)) for k, v in rows.items() if v is not None))
            revision = number + 1, time.time()
            database.execute("DELETE FROM revision")
            database.execute("INSERT INTO revision VALUES (?, ?)", revision)
        return revision

    def location(self, given: Input) -> Path:
        """Where an input can be read now."""
        if given.was_dropped and not Path(given.path).exists():
            with suppress(OSError):
                return self._copy_of(given)
        return Path(given.path)

    def remove_spare_copies(self, inputs: list[Input]) -> None:
        """Those of files that left the case. They stay for a day, since a tab may undo that."""
        wanted = {self._copy_of(each).parent for each in inputs}
        if time.time() - self.revision()[1] > 24 * 3600:
            for folder in set(self._folder.glob(f"{COPIES}/*")) - wanted:
                shutil.rmtree(folder)

    def delete(self) -> None:
        if self._folder.exists():
            shutil.rmtree(self._folder)

    def _copy_of(self, given: Input) -> Path:
        return self._folder / COPIES / given.digest[:16] / given.name

    def _keep_copy(self, given: Input) -> None:
        """The upload goes when the program ends, and the page cannot know where the file was."""
        if not given.was_dropped or (copy := self._copy_of(given)).exists():
            return
        original, draft = Path(given.path), copy.with_name(f".{copy.name}.part")
        copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if original.is_dir():
            shutil.copytree(original, draft, copy_function=_link_or_copy, dirs_exist_ok=True)
        else:
            _link_or_copy(original, draft)
        draft.rename(copy)

    @contextmanager
    def _transaction(self, kind: str) -> Iterator[sqlite3.Connection]:
        path = self._folder / DATABASE
        try:
            with closing(sqlite3.connect(path, isolation_level=None)) as database, database:
                database.execute("PRAGMA secure_delete = ON")
                database.execute(f"BEGIN {kind}")
                yield database
        except (sqlite3.Error, msgspec.DecodeError) as error:
            raise OSError(0, str(error).capitalize(), str(path)) from None


def _revision(database: sqlite3.Connection) -> tuple[int, float]:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        raise sqlite3.NotSupportedError("a later version of this program saved it")
    return database.execute("SELECT * FROM revision").fetchone() if version else _UNSAVED


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _link_or_copy(original: str | Path, copy: str | Path) -> None:
    """A link takes neither time nor room, but only works within one disk."""
    Path(copy).unlink(missing_ok=True)
    try:
        os.link(original, copy)
    except OSError:
        shutil.copy2(original, copy)
