import html
import json
import re
import types
from urllib.parse import urljoin
from urllib.request import urlopen

import IPython.display
import pandas as pd

import explorer
from explorer.app import notebook


def test_a_notebook_gets_the_app_inline_behind_the_token(monkeypatch):
    monkeypatch.setattr(IPython, "get_ipython", lambda: types.SimpleNamespace(kernel=1))
    monkeypatch.setattr(IPython.display, "display", (shown := []).append)
    assert "token" not in repr(explorer.show(pd.DataFrame({"source": ["a"], "target": ["b"]})))
    address = html.unescape(re.search(r'src="(.*?)"', shown[0]._repr_html_())[1])
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=\w{48}&view=\w+", address)
    with urlopen(address) as page:
        assert page.url.endswith(address.split("&")[1])


def test_on_jupyterhub_all_that_the_page_loads_lies_under_the_proxy(monkeypatch):
    """Dash's own route is the notebook server's base, then /proxy/PORT/."""
    monkeypatch.setattr(IPython, "get_ipython", lambda: types.SimpleNamespace(kernel=1))
    monkeypatch.setattr(IPython.display, "display", (shown := []).append)
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/ann/")
    monkeypatch.setattr(notebook, "_server", notebook._server.__wrapped__)
    explorer.show(pd.DataFrame({"source": ["a"], "target": ["b"]}))
    root, port, path = re.fullmatch(r"(/user/ann/proxy/(\d+))(/.*)", shown[0].src).groups()

    def through_proxy(address):
        assert address.startswith(f"{root}/")
        with urlopen(f"http://127.0.0.1:{port}{address.removeprefix(root)}") as response:
            return response.read().decode()

    page = through_proxy(root + path)
    links = re.findall(r'(?:src|href)="(.*?)"', page)
    prefix = json.loads(re.search('"requests_pathname_prefix": ?(".*?")', page)[1])
    assert len(links) > 10
    for link in (*links, f"{prefix}_dash-layout"):
        assert through_proxy(urljoin(root + path, link))
