"""`explorer.embed`: our own page in a frame of somebody's Dash app, served by their server.

The frame keeps styles, keys and element ids apart. `assets/host.js` joins it to three stores.
"""

import io
import secrets
from contextvars import copy_context
from typing import Any
from urllib.parse import urlencode

from dash import Dash, dcc, html
from flask import Flask, Response, abort, request

from explorer.api.inputs import as_graph_or_log
from explorer.app.page import build_page
from explorer.app.parts.opening import open_given
from explorer.app.play_route import add_play_route
from explorer.app.routes import add_routes
from explorer.app.session import Session
from explorer.app.sessions import Sessions
from explorer.case import Cache, Case
from explorer.case.case import case_of
from explorer.case.store import CaseStore
from explorer.core.errors import InputError

FOLDER = "_density-explorer/"  # under the host's own prefix
MOST_GRAPHS = 100  # a layout that is a function may bring a new one with every visit
SEVERAL_PROCESSES = (
    "Density Explorer keeps each visitor's view in memory, so it needs one server process with "
    "threads, and this server has several processes. With gunicorn, use --workers 1 --threads 8."
)


def embed(app: Dash, graph: Any, *, id: str = "explorer", height: int | str = 600) -> html.Div:
    """The picture, the slider and the scores, as a part of a Dash app's layout.

    Three stores come with it: `ID-level` holds a number, and `ID-picked` and `ID-scope` hold lists
    of ids. The `data` of each can be an `Input` or an `Output` of a callback. An empty scope is
    the whole network.

    Parameters
    ----------
    app : dash.Dash
        The host. Its Flask server serves the view, behind whatever login it has.
    graph : Graph, Log, or anything that `load_log` takes
    id : str
        The id of the component, and the beginning of those of its stores.
    height : int or str
        In pixels, or as CSS.

    Returns
    -------
    dash.html.Div

    Examples
    --------
    >>> import explorer
    >>> app = Dash()
    >>> app.layout = embed(app, explorer.Graph.from_edges([0, 1, 2], [1, 2, 0]), id="net")
    >>> app.layout["net-level"].data
    1
    """
    if not isinstance(server := getattr(app, "server", None), Flask):
        raise InputError("The first argument of embed is a Dash app that runs on Flask.")
    case = case_of(as_graph_or_log(graph))
    route = app.config.routes_pathname_prefix + FOLDER
    if route not in server.extensions:
        server.extensions[route] = _Guest(server, route, app.get_relative_path(f"/{FOLDER}"))
    frame = html.Iframe(
        src=server.extensions[route].address_of(case, id),
        title="Density Explorer",
        style={"display": "block", "width": "100%", "height": "100%", "border": 0},
    )
    first: dict[str, int | list[str]] = {"level": 1, "picked": [], "scope": []}
    stores = [dcc.Store(f"{id}-{name}", data=value) for name, value in first.items()]
    return html.Div([frame, *stores], id=id, style={"height": height})


class _Guest:
    """All that one host app has embedded, behind one route of its server."""

    def __init__(self, host: Flask, route: str, prefix: str) -> None:
        self._prefix, self._cache = prefix, Cache()
        self._keys: dict[str, str] = {}  # by the identity of the graph; the last used comes last
        self._cases: dict[str, Case] = {}  # by a key that only the host's layout gives away
        self._page = build_page(prefix).server
        add_routes(self._page, sessions := Sessions(self._begin))
        add_play_route(self._page, sessions)
        try:
            host.add_url_rule(route, route, self._answer, defaults={"path": ""})
            host.add_url_rule(f"{route}<path:path>", route, self._answer, methods=["GET", "POST"])
        except AssertionError:  # which is how Flask refuses a route after its first request
            raise InputError("Call embed at least once before the server starts.") from None

    def address_of(self, case: Case, component: str) -> str:
        key = self._keys.pop(case.source.identity, None) or secrets.token_hex(16)
        self._keys[case.source.identity] = key
        self._cases.setdefault(key, case)
        for identity in list(self._keys)[:-MOST_GRAPHS]:
            del self._cases[self._keys.pop(identity)]
        return f"{self._prefix}?{urlencode({'view': key, 'host': component})}"

    def _begin(self, keys: list[str | None]) -> Session:
        """Each visitor has a store of their own, so that nobody sees what another does."""
        case = next((self._cases[key] for key in keys if key in self._cases), None) or abort(403)
        session = Session(CaseStore(cache=self._cache, is_lasting=False), uploads=None)
        open_given(session, case, [])
        return session

    def _answer(self, path: str) -> Any:
        if request.environ.get("wsgi.multiprocess"):
            return Response(SEVERAL_PROCESSES, 500, mimetype="text/plain")
        body = io.BytesIO(request.get_data())  # which the host's login may have read already
        environ = request.environ | {"PATH_INFO": f"/{path}", "wsgi.input": body}
        # Dash notes the current app in a context variable, which must stay the host's.
        return copy_context().run(Response.from_app, self._page, environ)
