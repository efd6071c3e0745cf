"""A talk from start to end, and a report from its dialog to the reader's screen and printer."""

import hashlib
import re

import networkx as nx
import pytest

import explorer
from explorer.case.demos import demos
from tests.browser.driver import Tab
from tests.browser.firefox import ARROW_RIGHT, firefox_path, running_firefox
from tests.helpers import DEMOS

TOUR = demos()[0].notes.views
PICTURE = "document.getElementById('level-map').toDataURL()"
SUMMARY = "document.getElementById('level-summary')?.textContent"
COLOUR_COUNTS = """[...document.querySelectorAll("canvas")].map((canvas) => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return new Set(new Uint32Array(data.buffer)).size;
})"""


def test_one_key_leads_through_the_tour_in_large_type_on_the_whole_screen(tab):
    tab.click("#present-button")
    assert tab.page.evaluate("document.fullscreenElement !== null")
    assert not tab.page.is_visible("#side") and not tab.page.is_visible("#top")
    assert tab.page.evaluate("parseFloat(getComputedStyle(caption).fontSize)") >= 24
    assert tab.press("ArrowDown").level == TOUR[0].settings["level"] - 1
    tab.press("PageDown", "ArrowLeft")
    for step in TOUR:
        assert (tab.text("#caption"), tab.level) == (step.caption, step.settings["level"])
        members = step.settings.get("scopes", [{}])[0].get("members", {}).get("ids")
        if members:
            assert set(tab.vertices()) == set(members)
        else:
            assert (len(tab.vertices()) < 50) == step.settings.get("folded", False)
        tab.press("Space")
    tab.page.wait_for_function("() => document.fullscreenElement === null")
    assert tab.page.is_visible("#side") and not tab.page.is_visible("#caption")
    tab.click("#present-button").press("Escape")
    assert tab.page.is_visible("#side")


def test_the_sender_chooses_who_is_named_and_the_report_works_from_disk(tab, browser, tmp_path):
    tab.type("#search", "Call centre")
    tab.click("#export-menu summary").click("#export-menu [data-suffix='.html']")
    tab.press("Escape")
    assert not tab.page.is_visible("#report-form") and "Call centre" in tab.text("#picked")
    tab.click("#export-menu summary").click("#export-menu [data-suffix='.html']")
    tab.type("#report-title", "Three <rings>", then=None)
    tab.click("#report-central legend input")
    assert tab.text("#report-count") == "1"
    tab.click("#report-central label:has-text('Sage Moth')")
    assert tab.text("#report-count") == "2"
    assert (
        tab.text("#report-words .words:has-text('Caption 1') [contenteditable]") == TOUR[0].caption
    )
    tab.type("#report-words .words:has-text('Caption 1') [contenteditable]", "Hello", then=None)
    tab.page.check("#report-words .words:has-text('Caption 1') input")
    tab.page.uncheck("#report-words .words:has-text('Caption 2') input")
    path = tab.download("#report-write", tmp_path)
    assert path.name == "Three-rings.html"

    report = Tab(browser, path.as_uri())
    report.page.wait_for_selector("#level-summary:has-text('Level 1 of 13')")
    assert report.text("h1") == "Three <rings>"
    assert report.cells("#featured")[0][0] == "Call centre 07700900370"
    names = [row[0] for row in report.cells("#scores table:first-of-type")]
    assert [name for name in names if not name.startswith("Phone ")] == ["Sage Moth"]
    assert set(re.findall(r"07700900\d{3}", path.read_text(encoding="utf-8"))) == {"07700900370"}
    assert report.text(".step .written >> nth=0") == "1. Hello"
    assert [step.caption in report.text("main") for step in TOUR[:2]] == [False, False]
    assert [count > 20 for count in report.page.evaluate(COLOUR_COUNTS)] == [True] * (1 + len(TOUR))
    checksum = hashlib.sha256((DEMOS / "calls.csv").read_bytes()).hexdigest()
    assert checksum in report.text("#provenance")
    before = report.page.evaluate(PICTURE)
    report.drag_to(13, release=False)
    assert report.text("#level-summary").startswith("Level 13 of 13 · 595 phones")
    assert report.page.evaluate(PICTURE) != before

    report.page.set_viewport_size({"width": 340, "height": 700})
    assert report.page.evaluate("document.documentElement.scrollWidth") <= 340
    label = report.page.locator("#picture .picture > span:visible").first
    assert label.evaluate("label => parseFloat(getComputedStyle(label).fontSize)") >= 9
    report.page.emulate_media(media="print")
    assert not report.page.is_visible("#level-slider")
    assert (report.requests, report.complaints) == ([path.as_uri()], [])
    report.context.close()


def test_the_menu_offers_directions_only_where_the_rows_have_them(tab, tmp_path):
    tab.click("#export-menu summary")
    network = nx.read_gexf(tab.download("[data-suffix='.gexf'][data-directed]", tmp_path))
    assert network.is_directed() and network.to_undirected().size() == 50 < network.size()
    assert not tab.open_case("Karate").page.locator("[data-directed]").count()


@pytest.mark.skipif(not firefox_path(), reason="Firefox is not installed")
def test_the_sliders_of_the_app_and_of_the_report_work_in_firefox(demo_app, tmp_path):
    explorer.save(explorer.load(DEMOS / "calls.csv"), report := tmp_path / "report.html")
    with running_firefox(tmp_path) as firefox:
        for address in (demo_app.address, report.as_uri()):
            firefox.open(address)
            firefox.wait_for(f"{SUMMARY}?.startsWith('Level 1 of 13')")
            firefox.wait_for("document.getElementById('level-map').dataset.level === '1'")
            pictures = {firefox.evaluate(PICTURE)}
            firefox.drag("#track", 0, 0.5)
            firefox.wait_for("document.getElementById('level-map').dataset.level === '7'")
            pictures.add(firefox.evaluate(PICTURE))
            firefox.press(ARROW_RIGHT)
            firefox.wait_for("document.getElementById('level-map').dataset.level === '8'")
            assert firefox.evaluate(SUMMARY).startswith("Level 8 of 13 · 175 ")
            assert len({*pictures, firefox.evaluate(PICTURE)}) == 3
        assert firefox.errors == []
