import http.client
import json
from urllib.parse import parse_qs, urlsplit

import pytest
from werkzeug import Response
from werkzeug.test import Client

from explorer.app.guard import Guard
from explorer.app.server import Server
from explorer.app.uploads import LARGEST_UPLOAD


@pytest.fixture(scope="module")
def server():
    server = Server(port=0)
    server.add(None)
    server.serve()
    server.token = parse_qs(urlsplit(server.listener.address()).query)["token"][0]
    yield server
    server.stop()


def ask(server, path, method="GET", body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.listener.port, timeout=120)
    if isinstance(body, dict):
        body, headers = json.dumps(body), headers | {"Content-Type": "application/json"}
    connection.request(method, path, body, headers)
    response = connection.getresponse()
    response.body = response.read()
    connection.close()
    return response


def test_it_listens_on_loopback_only(server):
    assert server.listener._waitress.effective_host == "127.0.0.1"


def test_every_route_wants_the_token_the_host_and_the_origin(server):
    rules = list(server.listener._guard._app.url_map.iter_rules())
    assert len(rules) > 10
    for rule in rules:
        method = min(rule.methods - {"HEAD", "OPTIONS"})
        path = rule.rule.replace("<", "").replace(">", "")
        for refused in (
            ask(server, path, method),
            ask(server, f"/{server.token[:-1]}x{path}", method),
            ask(server, f"/{server.token}{path}", method, Host="elsewhere.example"),
            ask(server, f"/{server.token}{path}", method, Origin="http://elsewhere.example"),
            ask(server, f"/{server.token}{path}", method, Origin="null"),
        ):
            assert refused.status == 403, rule
            assert server.token.encode() not in refused.body


def test_the_printed_address_leads_to_a_page_that_may_reach_no_other_host(server):
    page = ask(server, ask(server, f"/?token={server.token}").getheader("Location"))
    assert page.status == 200
    assert page.getheader("Content-Security-Policy").startswith("default-src 'self';")
    assert ask(server, "/?token=wrong").status == 403


def test_the_browsers_ticket_works_once(server):
    path = f"/?token={server.listener._guard.ticket()}"
    assert [ask(server, path).status for _ in range(2)] == [302, 403]


@pytest.mark.parametrize(
    ("host", "private", "shared"),
    [
        ("localhost:8050", 200, 200),
        ("[::1]:8050", 200, 200),
        ("192.0.2.7:8050", 403, 200),
        ("127.0.0.1.example:8050", 403, 403),
    ],
)
def test_a_room_is_served_under_addresses_but_never_without_the_token(host, private, shared):
    for is_shared, status in ((False, private), (True, shared)):
        client = Client(Guard(Response("page"), "secret", {"localhost"}, is_shared))  # no socket
        assert client.get("/secret/", headers={"Host": host}).status_code == status
        assert client.get("/", headers={"Host": host}).status_code == 403


def test_the_page_cannot_name_a_path(server, tmp_path):
    secret = tmp_path / "secret.csv"
    secret.write_text("source,target\nhidden,words\n")
    key = json.loads(ask(server, f"/{server.token}/sessions", "POST", "[]").body)["key"]

    def error_of(name, **arguments):
        body = {"name": name, "arguments": arguments, "place": None, "outlineKey": None}
        reply = ask(server, f"/{server.token}/sessions/{key}/command", "POST", body)
        return json.loads(reply.body)["error"]

    for role in ("network", "nodes"):
        assert "not known here" in error_of("open_uploads", keys=[str(secret)], role=role)
    assert "no setting" in error_of("change", options={"nodes": str(secret)})
    assert "no setting" in error_of("answer", changes={"nodes": str(secret)})
    assert ask(server, f"/{server.token}/assets/../pyproject.toml").status == 404


def test_an_upload_stays_in_the_private_folder_and_within_its_size(server):
    def begin(name, size):
        return ask(server, f"/{server.token}/uploads", "POST", {"name": name, "size": size})

    key = json.loads(begin("../../escape.csv", 4).body)["key"]
    assert ask(server, f"/{server.token}/uploads/{key}", "PUT", b"a b\n").status == 200
    path = server._uploads.path(key)
    assert path.resolve().parent.parent == server.listener.folder.resolve()
    assert (path.read_bytes(), path.stat().st_mode & 0o077) == (b"a b\n", 0)
    assert ask(server, f"/{server.token}/uploads/{key}", "PUT", b"more").status == 400
    assert b"past the limit" in begin("huge.csv", LARGEST_UPLOAD + 1).body
