"""The sessions of all tabs, each under a key that only its page knows."""

import copy
import secrets
import threading
import time
from collections.abc import Callable

from flask import abort

from explorer.app.session import Session

MOST = 100  # of those that no page has given up; the longest unused go first
GRACE = 60.0  # seconds for which a closed page's session can still be forked, as by a reload


class Sessions:
    """A page that loads forks the session that it names, or else the first of all.

    With `begin`, each page gets a new one instead, from the keys that it names.
    """

    def __init__(self, begin: Callable[[list[str | None]], Session] | None = None) -> None:
        self._begin = begin or self._fork
        self._origins: dict[str, Session] = {}  # which no page uses itself, and which stay
        self._of_pages: dict[str, Session] = {}  # the last used comes last
        self._closed_at: dict[str, float] = {}
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._origins) + len(self._of_pages)

    def add(self, session: Session) -> str:
        session.origin = secrets.token_hex(8)
        self._origins[session.origin] = session
        return session.origin

    def open(self, keys: list[str | None]) -> str:
        session = self._begin(keys)
        with self._lock:
            self._of_pages[key := secrets.token_hex(8)] = session
            self._forget()
        return key

    def latest_from(self, origin: str) -> Session:
        """Of the pages that began at an origin the one last used, or else the origin itself."""
        with self._lock:
            pages = [page for page in self._of_pages.values() if page.origin == origin]
        return max(pages, key=lambda page: page.used_at, default=self._origins[origin])

    def close(self, key: str) -> None:
        with self._lock:
            self._closed_at[key] = time.monotonic()

    def __getitem__(self, key: str) -> Session:
        with self._lock:
            self._forget()
            if session := self._of_pages.pop(key, None):
                self._of_pages[key] = session
            return session or self._origins.get(key) or abort(403)

    def snapshot(self, key: str) -> Session:
        """A copy for slow work, which must not hold up the tab's commands."""
        with (session := self[key]).lock:
            return copy.copy(session)

    def cancel_all(self) -> None:
        for session in [*self._origins.values(), *self._of_pages.values()]:
            session.cancel()

    def _fork(self, keys: list[str | None]) -> Session:
        with self._lock:
            known = self._origins | self._of_pages
        with (earlier := next(known[key] for key in (*keys, *known) if key in known)).lock:
            session = earlier.fork()
        if session.offer and session.offer.taken:
            session.go_to(session.offer.taken)
        return session

    def _forget(self) -> None:
        closed = [key for key, at in self._closed_at.items() if time.monotonic() - at >= GRACE]
        for key in [*closed, *list(self._of_pages)[:-MOST]]:
            self._closed_at.pop(key, None)
            self._of_pages.pop(key, None)
