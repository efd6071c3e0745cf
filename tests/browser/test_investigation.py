from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import explorer
from tests.browser.driver import CALLS, KEYSTROKE, ROOT

CALL_CENTRE = "07700900370"


def test_the_whole_job_from_hierarchy_to_reopened_workspace(open_tab, serve, tmp_path):
    tab = open_tab(serve())
    first_places = tab.places()
    tab.open_panel("hierarchy").click("#tree .birth >> nth=2")
    assert tab.level == 3
    assert tab.click("#pick-layer").having("picked") == tab.having("layer")
    assert tab.open_panel("details").cells("#trait-table")[0][:2] == ["district: Riverside", "100%"]

    tab.open_panel("notes").type("#watch", "Sage Moth\nPearl Owl, 07700900370\n0123", then=None)
    assert tab.cells("#watch-table") == [
        ["Sage Moth", "level 1"],
        ["Pearl Owl", "level 2"],
        ["Call centre", "level 8"],
    ]
    assert tab.text("#not-found") == "1 not found: 0123"

    tab.click("#watch-table >> text=Call centre").click("#exclude-button")
    assert "Without Call centre" in tab.text("#filters")
    assert tab.having("picked") == set()
    assert tab.places() == {n: at for n, at in first_places.items() if n != CALL_CENTRE}
    summary, rings = tab.summary, tab.having("highlighted")
    assert len(rings) == 45

    chart = tab.open_panel("filter").page.locator("#time-chart .nsewdrag").bounding_box()
    tab.stroke([(chart["x"] + along * chart["width"], chart["y"] + 40) for along in (0.7, 0.97)])
    tab.page.wait_for_selector("#filters :text('From')")
    period = {name: tab.settle().value(f"#{name}") for name in ("since", "until")}
    narrowed = explorer.load(CALLS, exclude=[CALL_CENTRE], **period)
    lit = set(narrowed.ids[explorer.decompose(narrowed).level <= tab.level])
    assert tab.having("highlighted") == lit
    assert rings - lit and tab.text("#left-button") == f"{len(rings - lit)} left"

    tab.click("#undo-button")
    assert (tab.summary, tab.having("highlighted")) == (summary, rings)

    members = pd.read_excel(tab.export(".xlsx", tmp_path), "vertices", dtype=str, engine="openpyxl")
    assert set(members["id"]) == rings
    assert tab.export(".png", tmp_path).read_bytes().startswith(b"\x89PNG")
    scores = tab.open_panel("scores").cells("#scores")
    reopened = open_tab(serve(tab.export(".density", tmp_path)))
    assert reopened.summary == summary
    assert reopened.cells("#scores") == scores
    assert reopened.places() == tab.places()
    assert "Without Call centre" in reopened.text("#filters")
    assert "Sage Moth" in reopened.open_panel("notes").text("#watch-table")


def test_exports_hold_the_scope_and_state_the_filters(tab, tmp_path):
    tab.search(CALL_CENTRE).click("#exclude-button").drag_to(3)
    ring = (
        tab.choose("#cluster-select", "15 in cluster 2").click("#focus-cluster-button").vertices()
    )
    assert len(ring) == 15
    assert set(pd.read_csv(tab.export(".csv", tmp_path), dtype=str)["id"]) == set(ring)
    sheets = pd.read_excel(tab.export(".xlsx", tmp_path), None, dtype=str, engine="openpyxl")
    assert set(sheets["vertices"]["id"]) == set(ring)
    assert "Without Call centre" in sheets["settings"].to_string()
    caption = " ".join(ElementTree.parse(tab.export(".svg", tmp_path)).getroot().itertext())
    assert "15 phones" in caption and "Without Call centre" in caption


def test_a_reload_keeps_the_place_and_another_tab_keeps_its_own(tab, open_tab, demo_app):
    other = open_tab(demo_app.address)
    tab.open_case("Les Misérables").drag_to(5).click("#zoom-in-button")
    tab.click("#ranking >> text=Valjean").open_panel("details")
    before, point = tab.text("#page"), tab.point_of("Valjean")
    other.drag_to(2)
    assert tab.reload().text("#page") == before
    assert tab.point_of("Valjean") == pytest.approx(point, abs=0.5)
    assert other.summary.startswith("Level 2 of 13 · 26 phones")


def test_colour_and_size_can_follow_other_things_and_the_view_menu_stays_open(tab):
    plan = pd.read_csv(ROOT / "demo_data" / "subscribers.csv", dtype=str).set_index("phone")["plan"]
    assert "prepaid" in tab.drag_to(13).choose_look("colour", "plan").text("#legend")
    newest = tab.having("layer")
    pairs = {(plan[n], v["colour"]) for n, v in tab.vertices().items() if n not in newest}
    assert len(pairs) == len({colour for _, colour in pairs}) == 3
    assert tab.click("#view-menu label").page.is_visible("#size-select")

    def largest():
        return max(tab.vertices().values(), key=lambda vertex: vertex["size"])["id"]

    tab.drag_to(5)
    assert largest() == CALL_CENTRE
    tab.choose_look("size", "centrality")
    assert largest() == tab.ids("#ranking")[0]
    for colour, words in (("dominant set", "dominant set at level 5"), ("level", "colour: level")):
        assert words in tab.choose_look("colour", colour).text("#legend")


def test_rings_put_the_densest_level_in_the_middle(tab):
    places = tab.choose_look("layout", "rings").places()
    radius = {name: np.hypot(*place.values()) for name, place in places.items()}
    core = tab.having("highlighted")
    assert max(radius[n] for n in core) < min(r for n, r in radius.items() if n not in core)


def test_a_filter_that_cannot_be_applied_says_why_and_changes_nothing(tab):
    summary = tab.open_panel("filter").summary
    for field, typed, words in (("#since", "soon", "soon"), ("#min-weight", "5", "No tie would")):
        assert words in tab.type(field, typed).notice
        assert (tab.value(field), tab.page.get_attribute(field, "aria-invalid")) == (typed, "true")
        assert tab.press("Escape").value(field) == ""
    assert (tab.summary, tab.text("#filters")) == (summary, "")


@pytest.mark.parametrize("delay", [0, 400])
def test_nothing_typed_is_lost_while_the_first_date_is_applied(tab, delay):
    tab.open_panel("filter").delay_replies(delay).page.click("#since")
    typed = ["2031-03-08", "2031-03-20 12:30"]
    for text, key in zip(typed, ("Tab", "Enter"), strict=True):
        tab.page.keyboard.type(text, delay=2 * KEYSTROKE)
        tab.page.keyboard.press(key)
    assert [tab.settle().value(field) for field in ("#since", "#until")] == typed
    assert "From 2031-03-08 to 2031-03-20 12:30" in tab.text("#filters")


def test_what_is_being_typed_outlasts_the_steps_of_play(tab):
    tab.open_panel("filter").page.click("#play")
    tab.page.click("#since")
    tab.page.keyboard.type("2031-03", delay=KEYSTROKE)
    tab.page.wait_for_function("() => document.getElementById('level-slider').value >= 3")
    assert tab.value("#since") == "2031-03"


def test_undo_brings_back_who_had_entered_and_left(tab):
    movers = tab.drag_to(3).search("Sage Moth").click("#exclude-button").text("#movers")
    assert "1 left" in movers
    tab.open_panel("filter").type("#since", "2031-03-20")
    assert tab.text("#movers") != movers
    assert tab.press("Control+z").text("#movers") == movers


def test_a_tab_that_is_left_while_its_reply_is_on_the_way_fills_when_it_is_opened_again(tab):
    held = []
    tab.page.route("**/parts/details", lambda route: held.append((route, route.fetch())), times=1)
    tab.page.click("#details-tab")
    while not held:
        tab.page.wait_for_timeout(20)
    tab.page.click("#scores-tab")
    tab.page.wait_for_selector("#scores-tab[aria-selected=true]")
    route, response = held[0]
    route.fulfill(response=response)
    assert "Cluster 1" in tab.settle().open_panel("details").text("#details")
