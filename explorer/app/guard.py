"""The gate before every route: the right token, a known Host and the page's own Origin.

The printed address carries the token as a query and leads on to `/TOKEN/`, under which the whole
app lives. A cookie would be sent to every other port of the machine, and withheld in a notebook.
"""

import hmac
import ipaddress
import secrets
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import urlencode
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Request, Response
from werkzeug.utils import redirect

REFUSAL = "This is a private Density Explorer. Open the address that it printed, token and all."


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def _name_of(host: str) -> str:
    return (host if host.endswith("]") else host.rsplit(":", 1)[0]).strip("[]").lower()


class Guard:
    def __init__(
        self, app: WSGIApplication, token: str, names: set[str], shared: bool, proxied: bool = False
    ) -> None:
        """`names` are the host names to answer to; a `shared` server takes any IP address too.

        A `proxied` server cannot know its proxy's name beforehand. It learns that one name from
        the first request that brings the token under it.
        """
        self._app, self._token, self._names = app, token, set(names)
        self._shared, self._proxied, self._awaits_proxy = shared, proxied, proxied
        self._tickets: set[str] = set()

    def ticket(self) -> str:
        """A token good for one visit, for a browser's command line, which other users can read."""
        self._tickets.add(ticket := secrets.token_urlsafe(24))
        return ticket

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        return self._route(Request(environ))(environ, start_response)

    def _route(self, request: Request) -> WSGIApplication:
        refusal = Response(REFUSAL, 403, mimetype="text/plain")
        if not self._is_from_own_page(request):
            return refusal
        name = _name_of(request.headers.get("Host", ""))
        first, _, rest = request.environ["PATH_INFO"].removeprefix("/").partition("/")
        has_token = _same(first, self._token)
        if has_token and self._awaits_proxy and not self._knows(name):
            self._awaits_proxy = False
            self._names.add(name)
        if not self._knows(name):
            return refusal
        if has_token:
            request.environ.update(SCRIPT_NAME=f"/{first}", PATH_INFO=f"/{rest}")
            return self._app
        query = request.args.to_dict()
        if request.path == "/" and self._admits(query.pop("token", "")):
            return redirect(f"/{self._token}/" + (f"?{urlencode(query)}" if query else ""))
        return refusal

    def _is_from_own_page(self, request: Request) -> bool:
        """A proxy may add TLS or change the Host. Then the browser's own verdict counts."""
        host = request.headers.get("Host", "")
        if request.origin in (None, f"http://{host}"):
            return True
        is_same_origin = request.headers.get("Sec-Fetch-Site") == "same-origin"
        return self._proxied and (request.origin == f"https://{host}" or is_same_origin)

    def _admits(self, token: str) -> bool:
        with suppress(KeyError):
            self._tickets.remove(token)
            return True
        return _same(token, self._token)

    def _knows(self, name: str) -> bool:
        """A foreign name is how a web page would reach a local server, by DNS rebinding."""
        try:
            return ipaddress.ip_address(name).is_loopback or self._shared
        except ValueError:
            return name in self._names
