"""The listener in odd surroundings: hosted notebooks, a wrong registry, many open files."""

import http.client
import mimetypes
import os
import sys
import threading
import types
from contextlib import ExitStack, closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import flask
import IPython.display
import pytest

from explorer.app.listener import Listener
from explorer.core.resources import ASSETS

HUB = {"Host": "hub.example", "Origin": "https://hub.example"}


def listening():
    app = flask.Flask(__name__, static_folder=ASSETS, static_url_path="/assets")
    app.add_url_rule("/", "page", lambda: flask.request.args.to_dict(), methods=["GET", "POST"])
    listener = Listener(port=0)
    listener.serve(app)
    return listener


def ask(port, path, method="GET", **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        response.body = response.read()
    return response


@pytest.fixture
def shown(monkeypatch):
    """What a notebook was given to display."""
    monkeypatch.setattr(IPython, "get_ipython", lambda: types.SimpleNamespace(kernel=1))
    monkeypatch.setattr(IPython.display, "display", (frames := []).append)
    return frames


class Proxy(BaseHTTPRequestHandler):
    """Takes its prefix off the path and passes the headers on, as jupyter-server-proxy does."""

    def do_POST(self):
        path = self.path.removeprefix(f"/user/ann/proxy/{self.server.target}")
        answer = ask(self.server.target, path, self.command, **self.headers)
        self.send_response_only(answer.status)
        self.end_headers()
        self.wfile.write(answer.body)


def test_jupyterhub_reaches_the_page_through_its_proxy_and_nobody_else_does(shown, monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/ann/")
    listener = listening()
    listener.show_inline(500, case="7")
    address, root = shown[0].src, f"/user/ann/proxy/{listener.port}/"
    assert address == f"{listener.prefix}?case=7" and address.startswith(root)
    with HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        proxy.target = listener.port
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()

        def post(path, **headers):
            return ask(proxy.server_port, path, "POST", **headers)

        assert post(root, Host="early.example").status == 403  # and its name is not learnt
        assert post(address, **HUB).body.strip() == b'{"case":"7"}'
        for refused in (
            post(root, **HUB),
            post(address, Host="early.example"),
            post(address, Host="hub.example", Origin="https://elsewhere.example"),
            post(address, Host="hub.example", Origin="null", **{"Sec-Fetch-Site": "cross-site"}),
        ):
            assert refused.status == 403
        proxy.shutdown()


def test_colab_is_asked_to_frame_the_port_and_may_change_the_host(shown, monkeypatch):
    def frame(port, path, height):
        shown.append((port, path))

    output = types.SimpleNamespace(serve_kernel_port_as_iframe=frame)
    monkeypatch.setitem(sys.modules, "google.colab", types.SimpleNamespace(output=output))
    listening().show_inline(500)
    ((port, path),) = shown
    headers = {"Host": "runtime.example:8007", "Origin": "https://page.example"}
    for site, status in (("same-origin", 200), ("same-site", 403), ("cross-site", 403)):
        assert ask(port, path, "POST", **headers, **{"Sec-Fetch-Site": site}).status == status


def test_outside_a_notebook_no_proxy_is_trusted(monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/ann/")
    listener = listening()
    own_page = {"Origin": "https://hub.example", "Sec-Fetch-Site": "same-origin"}
    statuses = [ask(listener.port, listener.prefix, **h).status for h in (HUB, own_page, {})]
    assert statuses == [403, 403, 200]


def test_our_files_have_their_types_whatever_the_registry_says():
    files = {path.suffix: path for path in ASSETS.rglob("*") if path.is_file()}
    right = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
    for suffix in right:
        mimetypes.add_type("text/plain", suffix)
    listener = listening()
    for suffix, media_type in right.items():
        name = files[suffix].relative_to(ASSETS).as_posix()
        answer = ask(listener.port, f"{listener.prefix}assets/{name}")
        assert answer.headers.get_content_type() == media_type


def test_it_answers_with_more_than_1024_files_open():
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= limits[1] < 2048:
        pytest.skip("this system allows too few open files")
    with ExitStack() as stack:
        resource.setrlimit(resource.RLIMIT_NOFILE, (2048, limits[1]))
        for _ in range(1100):
            stack.callback(os.close, os.open(os.devnull, os.O_RDONLY))
        listener = listening()
        assert ask(listener.port, listener.prefix).status == 200
