"""The running app: its cases, its sessions and its page, behind a private listener."""

import atexit

from explorer.app.exporting import add_export_routes
from explorer.app.listener import LOOPBACK, Listener
from explorer.app.play_route import add_play_route
from explorer.app.precompile import help_with_compiling
from explorer.app.routes import Sessions, add_routes
from explorer.app.session import Session
from explorer.app.store import CaseStore
from explorer.app.uploads import Uploads
from explorer.case import Case


class Server:
    """Takes its port at once. It answers after `serve`, which needs one `add` before it."""

    def __init__(self, host: str = LOOPBACK, port: int | None = None) -> None:
        self.listener = Listener(host, port)
        self.store, self.sessions = CaseStore(), Sessions()
        self._uploads = Uploads(self.listener.folder)
        self._is_serving = False
        atexit.register(self.stop)
        help_with_compiling()

    def add(self, case: Case | None) -> str:
        """Begin to open a case, or the first demo. A page with the key as `?view=` shows it."""
        session = Session(self.store, self._uploads)
        if case:
            session.add(case)
        else:
            session.open(self.store.demos[0])
        return self.sessions.add(session)

    def serve(self) -> None:
        if not self._is_serving:
            from explorer.app.page import build_page  # Dash loads while the first case opens

            page = build_page(self.listener.prefix)
            add_routes(page.server, self.sessions, self._uploads)
            add_export_routes(page.server, self.sessions, self._uploads)
            add_play_route(page.server, self.sessions)
            self.listener.serve(page.server)
            self._is_serving = True

    def stop(self) -> None:
        """Call off the work and remove the uploads. The port closes with the process."""
        self.sessions.cancel_all()
        self.listener.remove_uploads()
