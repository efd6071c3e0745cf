"""All the cases that a server knows: those on the disk, those just opened, and the demos."""

import hashlib
import secrets
import threading
import time
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from explorer.case import entries as kinds
from explorer.case import old_notes
from explorer.case.cache import Cache
from explorer.case.case import Case
from explorer.case.entries import ERASED, NAME, Entries
from explorer.case.inputs import Input
from explorer.case.state import PageState
from explorer.case.storage import Storage, saved_ids
from explorer.case.stored import StoredCase
from explorer.case.workspace import case_of_files
from explorer.core.errors import InputError
from explorer.core.folders import cases_folder

DAYS_ERASED = 30  # for which an erased case can be restored


class CaseStore:
    """Without `is_lasting`, it neither reads nor writes the user's folder."""

    def __init__(
        self, demos: Sequence[Case] = (), cache: Cache | None = None, is_lasting: bool = True
    ) -> None:
        self.cache, self.is_lasting = cache or Cache(), is_lasting
        self.cases: dict[str, StoredCase] = {}  # by id
        self.damage: list[str] = []  # old notes that could not be read
        self._lock = threading.RLock()
        self._without_files: dict[str, Case] = {}  # graphs and demos, by identity
        self._of_files: dict[Hashable, Case] = {}
        self._demos = list(demos)
        if is_lasting:
            with suppress(OSError):  # without a private folder, the first change says so
                self._import_old_notes()
                self.refresh()
                self._tidy()

    def __getitem__(self, case_id: str) -> StoredCase:
        if case_id not in self.cases:
            raise InputError("That case is no longer there.")
        return self.cases[case_id]

    @property
    def demos(self) -> list[StoredCase]:
        return list(map(self.without_files, self._demos))

    @property
    def own(self) -> list[StoredCase]:
        """All but the demos, the latest first. Those of this run that are not saved lead."""
        demos = self.demos
        listed = [case for case in list(self.cases.values()) if case not in demos and case.name]
        return sorted(listed, key=lambda case: (case.has_work, -case.saved_at))

    @property
    def problems(self) -> list[str]:
        """Why some work is not being saved, or could not be read."""
        return list(
            dict.fromkeys(filter(None, (case.problem for case in list(self.cases.values()))))
        )

    def refresh(self) -> None:
        """Take up what other processes have saved."""
        with self._lock, suppress(OSError):
            for case_id in saved_ids() if self.is_lasting else ():
                if case_id not in self.cases:
                    self.cases[case_id] = self._stored(case_id, {})
                self.cases[case_id].refresh()

    def known_by(self, identity: str) -> list[StoredCase]:
        """The cases that were opened with this data, the latest first."""
        cases = [case for case in list(self.cases.values()) if not case.is_erased]
        found = [case for case in cases if ("known_by", identity) in case.entries]
        return sorted(found, key=lambda case: -case.saved_at)

    def without_files(self, given: Case) -> StoredCase:
        """The one case of a graph or a demo."""
        with self._lock:
            given.cache = self.cache
            self._without_files[given.source.identity] = given
            return next(iter(self.known_by(given.source.identity)), None) or self.begin(given, [])

    def instead_of(self, erased: Case) -> StoredCase:
        """What a tab shows when its case is gone: the same graph without the work, or a demo."""
        plain = self._without_files.get(erased.source.identity)
        return self.without_files(plain) if plain else self.demos[0]

    def begin(self, given: Case, inputs: Sequence[Input]) -> StoredCase:
        """A new case, with the notes and the settings that `given` brings."""
        identity = given.source.identity
        entries = (
            {NAME: given.name, ("known_by", identity): True}
            | kinds.input_entries(*inputs)
            | kinds.decision_entries(given.start)
            | kinds.setting_entries(given.start)
            | kinds.note_entries(given.notes)
        )
        with self._lock:
            # Two servers that begin with the same data, read in the same way, get the same case.
            case_id = _id_of(identity + str(sorted(kinds.sheets_in(entries))))
            case_id = secrets.token_hex(8) if case_id in self.cases else case_id
            self.cases[case_id] = stored = self._stored(case_id, entries)
        return stored

    def adopt(self, given: Case, inputs: Sequence[Input]) -> None:
        """Use the source of a case that was made from files, whose reading may have begun."""
        plain = given.start if given.source.is_workspace else PageState()
        key = frozenset((Path(each.path), each.digest) for each in inputs)
        self._of_files.setdefault(key, replace(given, start=plain, cache=self.cache))

    def delete(self, case_id: str) -> None:
        """For good."""
        with self._lock:
            if self[case_id].revision:
                self[case_id].storage.delete()
            del self.cases[case_id]

    def _stored(self, case_id: str, entries: Entries) -> StoredCase:
        return StoredCase(case_id, entries, self._plain_case, self.is_lasting)

    def _plain_case(self, stored: StoredCase, entries: Entries) -> Case:
        if paths := stored.locations(entries, of_names=False):
            inputs = kinds.inputs_in(entries)
            key = frozenset((stored.storage.location(each), each.digest) for each in inputs)
            if key not in self._of_files:
                self._of_files[key] = replace(case_of_files(paths), cache=self.cache)
            return self._of_files[key]
        for (identity,), _ in kinds.of_kind(entries, "known_by"):
            if identity in self._without_files:
                return self._without_files[identity]
        raise InputError(f"“{stored.name}” has no files here. Open them, and its notes are back.")

    def _import_old_notes(self) -> None:
        for path in cases_folder().with_name("notes").glob("*.json"):
            try:
                entries = old_notes.entries_of(path)
            except ValueError:
                aside = path.replace(path.with_suffix(".damaged"))
                self.damage.append(f"Some earlier notes are damaged. See {aside}.")
            else:
                Storage(_id_of(f"{path.name} {path.stat().st_mtime_ns}")).write({}, entries)
                path.unlink()

    def _tidy(self) -> None:
        for case in list(self.cases.values()):
            if time.time() - case.entries.get(ERASED, time.time()) > DAYS_ERASED * 24 * 3600:
                self.delete(case.id)
            elif not case.problem:
                case.storage.remove_spare_copies(case.inputs)


def _id_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
