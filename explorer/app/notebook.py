"""`explorer.show`: the app from Python, in a browser tab or inline in a notebook."""

import sys
import time
from contextlib import suppress
from functools import cache
from typing import Any, Self

from explorer.api.inputs import as_graph_or_log
from explorer.app.listener import in_notebook
from explorer.app.parts.selection import select, selection_of
from explorer.app.server import Server
from explorer.app.session import Session
from explorer.app.sessions import Sessions
from explorer.case.case import case_of


class Viewer(str):
    """An open page, which can be asked what it shows and be told what to show.

    As a string it is the page's address. If the page is open twice, the one last used counts.

    Attributes
    ----------
    level : int
    picked, scope : list of str
        Ids. To set them, give any vertices, such as a community's members. An empty scope is
        the whole network.
    """

    _sessions: Sessions
    _key: str

    @classmethod
    def of(cls, server: Server, key: str) -> Self:
        viewer = cls(server.listener.address(view=key))
        viewer._sessions, viewer._key = server.sessions, key
        return viewer

    def __repr__(self) -> str:
        return "<Viewer: read or set its level, picked and scope>"

    @property
    def level(self) -> int:
        return self._get("level")

    @level.setter
    def level(self, level: int) -> None:
        self._set("level", level)

    @property
    def picked(self) -> list[str]:
        return self._get("picked")

    @picked.setter
    def picked(self, vertices: Any) -> None:
        self._set("picked", vertices)

    @property
    def scope(self) -> list[str]:
        return self._get("scope")

    @scope.setter
    def scope(self, vertices: Any) -> None:
        self._set("scope", vertices)

    def _get(self, name: str) -> Any:
        with (session := self._sessions.latest_from(self._key)).lock:
            return selection_of(_at_rest(session))[name]

    def _set(self, name: str, value: Any) -> None:
        with (session := self._sessions.latest_from(self._key)).lock:
            select(_at_rest(session), name, value)
            _at_rest(session)


def _at_rest(session: Session) -> Session:
    while session.destination:
        session.destination.job.done.wait()
        session.finish_job()
    return session


@cache
def _server() -> Server:
    return Server(port=0)


def show(graph: Any, *, level: int = 1, height: int = 720, block: bool | None = None) -> Viewer:
    """Open a network in the app: inline in a notebook, and elsewhere in a browser tab.

    Parameters
    ----------
    graph : Graph, Log, or anything that `load_log` takes
    level : int
        The level to open at.
    height : int
        The height of the page in a notebook, in pixels.
    block : bool, optional
        Whether to wait for Ctrl-C. By default a script does, and an interactive shell does not.

    Returns
    -------
    Viewer
        Its `level`, `picked` and `scope` can be read and set. As a string it is the address.

    Examples
    --------
    >>> viewer = show("calls.csv", block=False)  # doctest: +SKIP
    >>> viewer.level = 3  # doctest: +SKIP
    """
    case = case_of(as_graph_or_log(graph))
    case.start = case.start.changed(level=max(level, 1))
    server = _server()
    viewer = Viewer.of(server, view := server.add(case))
    server.serve()
    if in_notebook():
        server.listener.show_inline(height, view=view)
        return viewer
    print(viewer, flush=True)
    server.listener.open_browser(view=view)
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    is_interactive = shell is not None or hasattr(sys, "ps1")
    with suppress(KeyboardInterrupt):
        while block or (block is None and not is_interactive):
            time.sleep(1)
    return viewer
