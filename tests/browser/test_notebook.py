import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import explorer
from tests.browser.driver import Tab
from tests.helpers import DEMOS


def test_the_app_works_in_a_frame_of_another_site_as_in_a_notebook(browser, demo_app, tmp_path):
    frame = f'<iframe src="{demo_app.address}" width="1000" height="600"></iframe>'
    (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{frame}')
    files = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as notebook:
        threading.Thread(target=notebook.serve_forever, daemon=True).start()
        tab = Tab(browser, f"http://localhost:{notebook.server_port}/")
        inside = tab.page.frame_locator("iframe")
        assert "Sage Moth" in inside.locator("#ranking").inner_text()
        inside.locator("#level-slider").press("ArrowRight")
        inside.locator("#cluster-select").wait_for()
        assert tab.complaints == []
        tab.context.close()
        notebook.shutdown()


def test_python_reads_and_sets_what_the_page_shows(browser, monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda _: None)
    graph = explorer.load(DEMOS / "les_miserables.csv")
    viewer = explorer.show(graph, level=2, block=False)
    viewer.picked = "Javert"
    tab = Tab(browser, viewer).settle()
    assert (tab.level, tab.text("#picked-title")) == (2, "Javert")
    tab.drag_to(5).search("Marius")
    assert (viewer.level, viewer.picked, viewer.scope) == (5, ["Marius"], [])
    viewer.scope = members = explorer.communities(graph).members(1)
    viewer.level = 1
    tab.page.wait_for_selector("#back-button")
    assert (tab.settle().level, set(tab.vertices())) == (1, set(graph.ids[members]))
    assert viewer.scope == sorted(graph.ids[members])
    assert tab.complaints == []
    tab.context.close()
