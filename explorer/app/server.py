"""The running app: its cases, its sessions and its page, behind a private listener."""

import atexit
from collections.abc import Sequence
from pathlib import Path

from explorer.app.exporting import add_export_routes
from explorer.app.listener import LOOPBACK, Listener
from explorer.app.parts.opening import open_given
from explorer.app.play_route import add_play_route
from explorer.app.precompile import help_with_compiling
from explorer.app.routes import add_routes, add_upload_routes
from explorer.app.session import Session
from explorer.app.sessions import Sessions
from explorer.app.uploads import Uploads
from explorer.case import Case
from explorer.case.demos import demos
from explorer.case.store import CaseStore


class Server:
    """Takes its port at once. It answers after `serve`, which needs one `add` before it."""

    def __init__(self, host: str = LOOPBACK, port: int | None = None) -> None:
        self.listener = Listener(host, port)
        self.store, self.sessions = CaseStore(demos()), Sessions()
        self._uploads = Uploads(self.listener.folder)
        self._is_serving = False
        atexit.register(self.stop)
        help_with_compiling()

    def add(self, case: Case | None, paths: Sequence[Path] = ()) -> str:
        """Begin to open a case, or the first demo. A page with the key as `?view=` shows it."""
        session = Session(self.store, self._uploads)
        if case:
            open_given(session, case, paths)
        else:
            session.go_to(self.store.demos[0])
        session.notice = " ".join(filter(None, [session.notice, *self.store.damage]))
        return self.sessions.add(session)

    def serve(self) -> None:
        if not self._is_serving:
            from explorer.app.page import build_page  # Dash loads while the first case opens

            page = build_page(self.listener.prefix)
            add_routes(page.server, self.sessions)
            add_upload_routes(page.server, self._uploads)
            add_export_routes(page.server, self.sessions, self._uploads)
            add_play_route(page.server, self.sessions)
            self.listener.serve(page.server)
            self._is_serving = True

    def stop(self) -> None:
        """Call off the work and remove the uploads. The port closes with the process."""
        self.sessions.cancel_all()
        self.listener.remove_uploads()
