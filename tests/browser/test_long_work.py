"""Work that is under way: it shows its stage, can be cancelled, and survives a reload."""

import sys
from contextlib import ExitStack

import pytest

from tests.browser.driver import ROOT, Tab, serving


@pytest.fixture
def hold(tmp_path):
    """Openings do not end until this file is removed."""
    (path := tmp_path / "hold").touch()
    return path


@pytest.fixture
def start(browser, hold):
    command = [sys.executable, "-m", "tests.browser.held_app", hold]

    def started(*files):
        tab = Tab(browser, running.enter_context(serving(*files, command=command)).address)
        running.callback(tab.context.close)
        return tab

    with ExitStack() as running:
        yield started


def await_stage(tab):
    tab.page.wait_for_selector("#progress-stage:has-text('Finding the levels')")
    return tab


def test_an_opening_can_be_cancelled_and_goes_on_through_an_export_and_a_reload(start, hold):
    def open_karate():
        tab.page.click("#case-menu summary")
        tab.page.click("#case-menu button:has-text('Karate')")
        return await_stage(tab)

    tab = start().settle()
    open_karate().click("#cancel-button")
    assert tab.press("ArrowRight").summary.startswith("Level 2 of 13 · 26 phones")

    open_karate().page.click("#export-menu summary")
    with tab.page.expect_download():
        tab.page.click("#export-menu [data-suffix='.csv']")
    tab.page.reload()
    await_stage(tab)
    hold.unlink()
    assert tab.settle().text("#case-menu summary").startswith("Karate")
    assert tab.complaints == []


def test_a_file_named_on_the_command_line_can_be_resumed_after_a_cancel(start, hold):
    tab = await_stage(start(ROOT / "demo_data" / "karate.csv")).click("#cancel-button")
    assert tab.page.is_visible("#empty")
    hold.unlink()
    assert len(tab.open_case("karate.csv").vertices()) == 34
    assert tab.complaints == []
