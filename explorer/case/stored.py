"""A case as all tabs share it. Each change is saved at once."""

import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from explorer.case import entries as kinds
from explorer.case.case import Case
from explorer.case.entries import ERASED, NAME, Entries, applied, inputs_in, with_decisions
from explorer.case.inputs import Input
from explorer.case.state import PageState
from explorer.case.storage import Storage
from explorer.core.errors import in_words

# From a case and its entries to its data as they open without anybody's work.
Opener = Callable[["StoredCase", Entries], Case]


class StoredCase:
    """It reaches the disk with its first change. Another process may change it there too.

    A `Case` is one version of it: what one list of inputs gives.
    """

    def __init__(self, case_id: str, entries: Entries, opener: Opener, is_lasting: bool) -> None:
        self.id, self.storage, self._opener = case_id, Storage(case_id), opener
        self.revision, self.saved_at = 0, 0.0  # of what is on the disk
        self._is_lasting = is_lasting
        self.problem = ""  # why changes are not being saved
        self._unsaved: Entries = {}
        self._versions: dict[Case, Case] = {}  # by the plain case that each stems from
        self._lock = threading.RLock()
        self._set(entries)

    @property
    def name(self) -> str:
        return self.entries.get(NAME, "")

    @property
    def is_erased(self) -> bool:
        return ERASED in self.entries

    @property
    def has_work(self) -> bool:
        return bool(self.revision or self._unsaved)

    @property
    def inputs(self) -> list[Input]:
        return inputs_in(self.entries)

    @property
    def settings(self) -> dict[str, Any]:
        """The lasting settings of the tab that last changed one."""
        return kinds.settings_in(self.entries)

    @property
    def was_opened(self) -> bool:
        """In this process."""
        return bool(self._versions)

    def opened(self, state: PageState | None, pending: Entries) -> tuple[Case, PageState]:
        """The case as it would be after `pending`, and `state` under its decisions.

        Without a state, it is the one in which the case was last left.
        """
        with self._lock:
            entries = applied(self.entries, pending)
            plain = self._opener(self, entries)
            if plain not in self._versions:
                self._versions[plain] = replace(plain, id=self.id, name=self.name, notes=self.notes)
        nodes = (*plain.start.options.nodes, *map(str, self.locations(entries, True)))
        if state is None:
            first = with_decisions(plain.start, entries, nodes)
            state = replace(first, **kinds.settings_in(entries))
        return self._versions[plain], with_decisions(state, entries, nodes)

    def locations(self, entries: Entries, of_names: bool) -> list[Path]:
        chosen = (each for each in inputs_in(entries) if each.holds_names == of_names)
        return list(map(self.storage.location, chosen))

    def change(self, change: Entries, is_work: bool = True) -> Entries:
        """Make a change, and return what its entries held before.

        Without `is_work`, the change is no reason to begin keeping the case on the disk.
        """
        with self._lock:
            self.refresh()
            change = {key: new for key, new in change.items() if self.entries.get(key) != new}
            before = {key: self.entries.get(key) for key in change}
            if change:
                self._set(applied(self.entries, change))
                if is_work or self.has_work:
                    self._unsaved |= change
                    self.refresh()
            return before

    def refresh(self) -> None:
        """Save what is not saved yet, and take up what another process has saved."""
        with self._lock:
            try:
                if self._is_lasting:
                    self._exchange()
                self.problem = ""
            except OSError as error:
                if self._unsaved:
                    self.problem = f"Your work is not being saved. {in_words(error)}"
                elif not self.entries:
                    self.problem = f"A case cannot be read. {in_words(error)}"

    def _exchange(self) -> None:
        expected = self.revision + bool(self._unsaved)
        if self._unsaved:
            revision, saved_at = self.storage.write(self._unsaved, self.entries)
            self._unsaved = {}
        else:
            revision, saved_at = self.storage.revision()
        if revision and revision != expected:
            self._set(self.storage.read())
        self.revision, self.saved_at = revision, saved_at

    def _set(self, entries: Entries) -> None:
        self.entries, self.decisions = entries, kinds.decisions_in(entries)
        self.notes = kinds.notes_in(entries)
        for case in self._versions.values():
            case.name, case.notes = self.name, self.notes
