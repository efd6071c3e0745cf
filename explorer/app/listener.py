"""Serves a web app privately: the socket, the guard before it, and the addresses to it."""

import errno
import ipaddress
import logging
import mimetypes
import os
import secrets
import shutil
import socket
import sys
import tempfile
import threading
import webbrowser
from pathlib import Path
from urllib.parse import urlencode
from wsgiref.types import WSGIApplication

import waitress

from explorer.app.guard import Guard
from explorer.app.uploads import PIECE_SIZE
from explorer.core.errors import InputError
from explorer.core.folders import drafts_folder

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8050
# Python takes these from the Windows registry, where other programs leave wrong ones.
MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".ico": "image/vnd.microsoft.icon",
    ".js": "text/javascript",
    ".json": "application/json",
    ".map": "application/json",
    ".mjs": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}


def in_notebook() -> bool:
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


def _listen(host: str, port: int | None) -> socket.socket:
    """Without a `port`, the usual one or else any that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use. Choose another with --port, or leave it out."
            ) from None
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port."
        ) from None


class Listener:
    """Takes a port at once. Build the app for `prefix`, and hand it to `serve`.

    `folder` is a private place for uploads, which does not outlast the process.
    """

    def __init__(self, host: str = LOOPBACK, port: int | None = None) -> None:
        self._socket = _listen(host, port)
        bound, self.port = self._socket.getsockname()[:2]
        self._address = ipaddress.ip_address(bound)
        self._host = socket.gethostname() if self._address.is_unspecified else host
        self._token = secrets.token_hex(24)
        self.folder = Path(tempfile.mkdtemp(dir=drafts_folder()))

        # A hosted notebook runs on another machine than its browser, which reaches this port
        # through a proxy: Colab's own, or jupyter-server-proxy on JupyterHub.
        self._in_colab = in_notebook() and "google.colab" in sys.modules
        self._hub = os.environ.get("JUPYTERHUB_SERVICE_PREFIX", "") if in_notebook() else ""
        proxy = f"{self._hub.rstrip('/')}/proxy/{self.port}" if self._hub else ""
        self.prefix = f"{proxy}/{self._token}/"

    def serve(self, app: WSGIApplication) -> None:
        """Answer on a thread from now on. The port closes with the process."""
        for suffix, media_type in MEDIA_TYPES.items():
            mimetypes.add_type(media_type, suffix)
        self._guard = Guard(
            app,
            self._token,
            names={"localhost", self._host.lower()},
            shared=not self._address.is_loopback,
            proxied=self._in_colab or bool(self._hub),
        )
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._waitress = waitress.create_server(
            self._guard,
            sockets=[self._socket],
            threads=16,
            connection_limit=400,
            asyncore_use_poll=True,  # select() fails once the process has 1,024 files open
            max_request_body_size=2 * PIECE_SIZE,
            # Spooling to the disk would fail out of our sight when that is full.
            inbuf_overflow=2 * PIECE_SIZE,
            outbuf_overflow=1 << 28,
            recv_bytes=1 << 18,
            ident="",
        )
        threading.Thread(target=self._waitress.run, daemon=True).start()

    def address(self, **query: str) -> str:
        """The address to print. The page gets `query` as its own."""
        return self._entrance(self._token, query)

    def open_browser(self, **query: str) -> None:
        address = self._entrance(self._guard.ticket(), query)
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    def show_inline(self, height: int, **query: str) -> None:
        """Show the page as the output of the running notebook cell."""
        from IPython.display import IFrame, display

        # Jupyter would take a `token` in the query for its own, so a proxy gets the page's path.
        path = self.prefix + (f"?{urlencode(query)}" if query else "")
        if self._in_colab:
            from google.colab import output

            output.serve_kernel_port_as_iframe(self.port, path=path, height=height)
        else:
            address = path if self._hub else self.address(**query)
            display(IFrame(address, "100%", height, extras=['title="Density Explorer"']))

    def remove_uploads(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _entrance(self, token: str, query: dict[str, str]) -> str:
        host = f"[{self._host}]" if ":" in self._host else self._host
        return f"http://{host}:{self.port}/?{urlencode({'token': token} | query)}"
