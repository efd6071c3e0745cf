"""Embedded views in a host app that runs under gunicorn."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PATIENCE, ROOT

pytest.importorskip("fcntl", reason="gunicorn does not run on Windows")


@contextmanager
def gunicorn(module, home, *options):
    with socket.create_server(("127.0.0.1", 0)) as listening:
        bind = ["--bind", f"fd://{listening.fileno()}", "--timeout", "0"]
        line = [sys.executable, "-m", "gunicorn", *bind, *options, f"{module}:server"]
        env = os.environ | {"DENSITY_EXPLORER_HOME": str(home), "HOME": str(home)}
        with subprocess.Popen(line, cwd=ROOT, env=env, pass_fds=[listening.fileno()]) as process:
            try:
                yield f"http://127.0.0.1:{listening.getsockname()[1]}"
            finally:
                process.terminate()


@pytest.fixture
def visitor(browser):
    """A page that is logged in, and whose console must stay clean."""
    expect.set_options(timeout=PATIENCE)
    context = browser.new_context(viewport={"width": 1500, "height": 900})
    context.add_cookies([{"name": "login", "value": "yes", "url": "http://127.0.0.1"}])
    page, complaints = context.new_page(), []
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", lambda error: complaints.append(str(error)))
    yield page
    context.close()
    assert complaints == []


def test_two_views_talk_to_a_host_with_a_prefix_and_a_login(browser, visitor, tmp_path):
    with gunicorn("tests.browser.host_app", tmp_path, "--threads", "8") as host:
        asked = set()
        visitor.on("request", lambda request: asked.add((request.method, request.url)))
        visitor.goto(f"{host}/team/")
        left, right = (visitor.frame_locator(f"#{each} iframe") for each in ("left", "right"))
        expect(right.locator("#level-summary")).to_contain_text("Level 2 of")

        expect(left.locator("#level-summary")).to_contain_text("Level 1 of")
        track = left.locator("#track").bounding_box()
        visitor.mouse.move(track["x"], middle := track["y"] + track["height"] / 2)
        visitor.mouse.down()
        visitor.mouse.move(track["x"] + track["width"], middle, steps=8)
        visitor.mouse.up()
        left.locator("#ranking button:has-text('Marius')").click()
        last = left.locator("#level-slider").get_attribute("max")
        expect(visitor.locator("#heard")).to_have_text(f"{last} ['Marius'] /team/ True")

        visitor.fill("#level", "3")
        expect(right.locator("#level-slider")).to_have_value("3")
        visitor.click("#scope")
        expect(left.locator("#breadcrumb b")).to_contain_text("4")
        expect(visitor.locator("#heard")).to_contain_text("[]")
        left.locator("#back-button").click()
        visitor.wait_for_function("!dash_component_api.getLayout('left-scope').props.data.length")

        assert not left.locator("#case-menu, #export-menu, #notes-tab, #file-input").count()
        ours = [(method, url) for method, url in asked if "_density-explorer" in url]
        assert all(url.startswith(f"{host}/team/") for _, url in asked if url.startswith("http"))
        stranger = browser.new_context().request
        assert {stranger.fetch(url, method=method).status for method, url in ours} == {401}
        root = f"{host}/team/_density-explorer"
        assert visitor.request.post(f"{root}/sessions", data="[null, null]").status == 403
        assert not visitor.request.post(f"{root}/uploads", data="{}").ok
        visitor.goto("about:blank")
    assert not list(tmp_path.glob("cases/*"))


def test_several_processes_are_refused_in_words(visitor, tmp_path):
    with gunicorn("examples.dash_app", tmp_path, "--workers", "2", "--preload") as host:
        assert "--workers 1" in visitor.request.get(f"{host}/_density-explorer/").text()


def test_the_example_sets_the_scope_and_follows_the_pick(visitor, tmp_path):
    with gunicorn("examples.dash_app", tmp_path, "--threads", "8") as host:
        visitor.goto(host)
        visitor.click("#community")
        # Dash 3 gives its options no role.
        visitor.locator("[role=option], .VirtualizedSelectOption").first.click()
        view = visitor.frame_locator("#net iframe")
        view.locator("#back-button").wait_for()
        expect(title := visitor.locator("#chart .gtitle")).to_contain_text("calls made")
        of_all = title.text_content()
        view.locator("#ranking tbody button").first.click()
        expect(title).not_to_have_text(of_all)
        visitor.goto("about:blank")
