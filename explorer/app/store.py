"""The cases that this server has open. All browser tabs share them."""

import threading
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any

from explorer.app import autosave
from explorer.case import Cache, Case, Notes, PageState
from explorer.case.demos import demos
from explorer.case.rereading import read_with
from explorer.case.state import parse_settings

RECALLED = "Your earlier notes and settings on this network are back. The Notes tab can erase them."


class CaseStore:
    def __init__(self) -> None:
        self.cache = Cache()
        self._lock = threading.Lock()
        self._as_opened: dict[str, Notes] = {}
        self._versions: dict[str, int | None] = {}  # of each autosaved file, as last seen
        self.erasures = 0
        self.cases: dict[str, Case] = {}  # by the identity of their source
        self.demos = [self._register(case) for case in demos()]

    def add(self, case: Case) -> tuple[Case, PageState, str]:
        """The one case for this data, the state to open it in, and what to tell the user.

        Settings that come with `case`, from a command or a workspace, win over autosaved ones.
        """
        with self._lock:
            known = self.cases.get(case.source.identity) or self._register(case)
            if known.source.paths != case.source.paths:
                known.source = case.source  # the files that were opened first may be gone
        work, state = self.recall(known), case.start
        notice = RECALLED if work else ""
        with suppress(OSError):
            work = work or autosave.recall(known.source.identity)  # as another tab has saved it
        nodes = state.options.nodes
        if work and state == PageState(replace(PageState().options, nodes=nodes)):
            saved = PageState(**parse_settings(work.settings))
            level = read_with(PageState(), saved.options).level
            state = replace(saved, options=replace(saved.options, nodes=nodes), level=level)
        known.start = state
        return known, state, notice

    def _register(self, case: Case) -> Case:
        case.cache = self.cache
        self._as_opened[case.source.identity] = case.notes
        self.cases[case.source.identity] = case
        return case

    def recall(self, case: Case) -> autosave.Work | None:
        """Take up what an earlier run, or another that is running, has saved since we looked."""
        identity = case.source.identity
        with self._lock, suppress(OSError):  # without a private folder, `keep` says so
            version = autosave.version_of(identity)
            if version != self._versions.get(identity):
                self._versions[identity] = version
                if work := autosave.recall(identity):
                    case.notes = work.notes
                    return work
        return None

    def keep(self, case: Case, state: PageState) -> None:
        with self._lock:
            autosave.save(case, state)
            self._versions[case.source.identity] = autosave.version_of(case.source.identity)

    def notes_as_opened(self, identity: str) -> dict[str, Any]:
        notes = self._as_opened[identity]
        return {each.name: getattr(notes, each.name) for each in fields(notes)}

    def erase(self, identity: str) -> None:
        """An open case loses its notes too, or the next change would save them again."""
        with self._lock:
            autosave.erase(identity)
            self.erasures += 1
            if identity in self.cases:
                self.cases[identity].notes = self._as_opened[identity]
