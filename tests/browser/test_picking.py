"""Each way to pick a set, and all that can then be done with it."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import explorer
from tests.browser.driver import CALLS, ROOT, Tab, serving

CALL_CENTRE = "07700900370"


@pytest.fixture(scope="module")
def network():
    return explorer.load(CALLS).to_networkx()


@pytest.fixture(scope="module")
def subscribers():
    return pd.read_csv(ROOT / "demo_data" / "subscribers.csv", dtype=str).set_index("phone")


def with_contacts(network, members):
    return set(members) | nx.node_boundary(network, members)


def read_ids(path):
    return set(pd.read_csv(path, dtype=str)["id"])


def test_a_lassoed_set_can_be_named_exported_grown_focused_and_excluded(tab, network, tmp_path):
    points = tab.points()
    core = np.array([points[name] for name in tab.having("highlighted")])
    (left, top), (right, bottom) = core.min(axis=0).round() - 9, core.max(axis=0).round() + 9
    tab.stroke([(left, top), (right, top), (right, bottom), (left, bottom)], shift=True)
    inside = {name for name, (x, y) in points.items() if left < x < right and top < y < bottom}
    assert tab.having("picked") == inside
    assert tab.having("background") == set(points) - inside
    assert tab.points() == points

    tab.click("#details-button").type("#alias", "The <b>harbour</b> ring", then=None)
    assert tab.text("#picked-title") == "The <b>harbour</b> ring"
    tab.click("#list-button")
    assert read_ids(tab.download("#drawer [data-suffix='.csv']", tmp_path)) == inside

    grown = with_contacts(network, inside)
    assert tab.click("#close-drawer").click("#grow-button").having("picked") == grown
    assert set(tab.click("#focus-button").vertices()) == grown == tab.having("highlighted")
    assert "harbour</b> ring and contacts" in tab.text("#breadcrumb")
    assert read_ids(tab.export(".csv", tmp_path)) == grown
    assert set(tab.click("#grow-scope-button").vertices()) == with_contacts(network, grown)

    tab.click("#back-button").open_panel("notes").click("#note-list button:has-text('harbour')")
    assert not inside & set(tab.click("#exclude-button").vertices())
    assert tab.press("Control+z").having("picked") == inside


def test_shift_clicks_add_and_remove_and_two_show_their_paths_and_shared_contacts(tab, network):
    one = min(tab.having("highlighted"))
    other, third = sorted(tab.drag_to(2).having("layer"))[:2]
    tab.click_vertex(one).click_vertex(third, shift=True).click_vertex(other, shift=True)
    assert tab.having("picked") == {one, other, third}
    assert tab.click_vertex(third, shift=True).having("picked") == {one, other}
    on_paths = set().union(*nx.all_shortest_paths(network, one, other))
    assert tab.open_panel("details").click("#pick-paths").having("picked") == on_paths

    tab.press("Escape").click_vertex(other).click_vertex(third, shift=True).click("#pick-shared")
    assert tab.having("picked") == {other, third, *nx.common_neighbors(network, other, third)}


def test_a_search_and_a_watch_list_pick_their_matches(tab, subscribers):
    owls = set(subscribers.index[subscribers["name"].str.contains("Owl")])
    assert len(owls) > 1 and tab.search("owl").having("picked") == owls
    assert tab.value("#search") == ""
    tab.open_panel("notes").type("#watch", "07700 900370\nsage moth", then=None)
    moth = subscribers.index[subscribers["name"] == "Sage Moth"][0]
    assert tab.click("#pick-watched").having("picked") == {CALL_CENTRE, moth}


def test_a_vertex_leads_to_its_attribute_value_and_its_neighbourhood(tab, network, subscribers):
    district = subscribers["district"][vertex := min(tab.having("highlighted"))]
    tab.click_vertex(vertex).open_panel("details").click(f"#vertex-facts :text-is('{district}')")
    assert tab.having("picked") == set(subscribers.index[subscribers["district"] == district])
    tab.search(vertex).click("#focus-button")
    assert set(tab.vertices()) == with_contacts(network, [vertex])


def test_a_community_becomes_the_scope_and_back_puts_everything_in_its_place(tab):
    graph, places = explorer.load(CALLS), tab.places()
    members = set(graph.ids[explorer.communities(graph).members(2)])
    tab.page.dblclick("#communities tbody tr >> nth=1")
    assert set(tab.settle().vertices()) == members == set(tab.ids("#ranking"))
    assert tab.text("#communities tr[aria-current=true] .rank") == "2"
    assert tab.click("#undo-button").places() == places


def test_a_click_on_a_merge_lands_on_its_level(tab):
    forest = explorer.analyze(explorer.load(CALLS)).hierarchy
    merges = tab.open_panel("hierarchy").page.locator("#tree .merge").count()
    landed = {tab.click(f"#tree .merge >> nth={at}").level for at in range(merges)}
    assert landed == set((forest.last_level[forest.parent > 0] + 1).tolist())


def test_the_keyboard_leads_from_the_search_to_a_scope_and_along_the_hierarchy(tab, network):
    second = tab.type("#search", "owl", then=None).ids("#matches")[1]
    assert tab.press("ArrowDown", "ArrowDown", "Enter").having("picked") == {second}
    assert set(tab.press("f").vertices()) == with_contacts(network, [second])
    assert tab.click("#back-button").having("picked") == {second}

    tab.open_panel("hierarchy").page.focus("#tree g:has(.merge)")
    assert tab.press("Enter").level > 1


def test_the_table_sorts_by_broker_score_and_is_linked_to_the_picture(tab, network):
    tab.click("#table-button").click("#column-menu summary").click("#column-menu :text('broker')")
    tab.press("Escape").click("#drawer th button:has-text('broker')")
    broker = pd.Series(nx.betweenness_centrality(network, weight=None))
    listed = tab.ids("#drawer")
    assert listed[:10] == broker.nlargest(10).index.tolist()
    assert tab.click("#drawer tbody tr >> nth=1").having("picked") == {listed[1]}
    unlisted = min(tab.click("#fit-button").having("highlighted") - set(listed))
    assert unlisted in tab.click_vertex(unlisted).text("#drawer tr[aria-current=true]")


def test_all_contacts_and_all_rows_are_listed_and_exported(tab, network, tmp_path):
    tab.search(CALL_CENTRE).open_panel("details").click("#all-contacts")
    contacts = read_ids(tab.download("#drawer [data-suffix='.csv']", tmp_path))
    assert len(contacts) > 12 and contacts == set(network[CALL_CENTRE])

    calls = pd.read_csv(CALLS, dtype=str)
    own = calls[(calls == CALL_CENTRE).any(axis=1)]
    rows = pd.read_csv(tab.click("#all-rows").download("#drawer [data-suffix='.csv']", tmp_path))
    assert rows["duration"].tolist() == own["duration"].astype(int).tolist()
    assert rows["time"].tolist() == own["time"].tolist()


def test_a_drag_beside_the_vertices_pans_however_slow_the_server(tab):
    before = tab.delay_replies(300).point_of(CALL_CENTRE)
    tab.stroke([(20, 300), (60, 310), (120, 340)])
    assert np.subtract(tab.point_of(CALL_CENTRE), before) == pytest.approx([100, 40], abs=15)
    assert tab.having("picked") == set()


def test_a_dragged_vertex_and_a_note_stay_even_when_the_server_is_killed(browser, tmp_path):
    with serving(home=tmp_path) as app:
        tab = Tab(browser, app.address).settle().open_case("Karate club")
        vertex, places = tab.ids("#ranking")[0], tab.places()
        tab.stroke([tab.point_of(vertex), (200, 200), (100, 150)])
        assert tab.point_of(vertex) == pytest.approx((100, 150), abs=1)
        moved = tab.places()
        assert [name for name in places if places[name] != moved[name]] == [vertex]
        assert tab.press("Control+z").places() == places
        assert tab.press("Control+Shift+z").places() == moved
        tab.click_vertex(vertex).open_panel("details").type("#note", "Seen twice", then=None)
        app.kill()
        tab.context.close()
    with serving(home=tmp_path) as app:
        tab = Tab(browser, app.address).settle().open_case("Karate club")
        assert tab.places() == moved
        assert "Seen twice" in tab.open_panel("notes").text("#note-list")
        tab.context.close()


def test_a_double_click_lifts_one_filter(tab):
    tab.search(CALL_CENTRE).click("#exclude-button").open_panel("filter")
    chip = tab.type("#since", "2031-03-08").page.locator("#filters .chip").first.bounding_box()
    tab.page.mouse.move(chip["x"] + 20, chip["y"] + 10)
    for count in (1, 2):
        tab.page.mouse.down(click_count=count)
        tab.page.mouse.up(click_count=count)
        tab.settle()
    assert tab.page.locator("#filters .chip").count() == 1


def test_text_for_a_panel_that_is_out_of_date_goes_into_nobody_elses_note(tab):
    one, other = sorted(tab.having("highlighted"))[:2]
    tab.click_vertex(one).open_panel("details")
    held = []
    tab.page.route("**/parts/details", lambda route: held.append(route), times=1)
    with tab.page.expect_request("**/parts/details"):
        tab.page.mouse.click(*tab.point_of(other))
    tab.page.click("#alias")
    tab.page.keyboard.type("X")
    tab.page.wait_for_selector("#notice:has-text('not noted')", timeout=10_000)
    held[0].continue_()
    assert other in tab.settle().text("#vertex-facts") and tab.value("#alias") == ""
