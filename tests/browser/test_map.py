from itertools import combinations


def names(tab):
    return tab.page.locator("#names > div").evaluate_all(
        "all => all.map((each) => [each.textContent, each.getBoundingClientRect().toJSON()])"
    )


def test_communities_carry_their_names_which_keep_apart_and_follow_a_pan(tab):
    before = names(tab)
    assert len(before) > 6
    for (_, one), (_, other) in combinations(before, 2):
        is_beside = one["right"] < other["left"] or other["right"] < one["left"]
        assert is_beside or one["bottom"] < other["top"] or other["bottom"] < one["top"]
    tab.page.route("**/frame", lambda _: None)  # never answered
    tab.page.keyboard.press("Shift+ArrowLeft")
    assert [
        round(box["x"] - old["x"]) for (_, box), (_, old) in zip(names(tab), before, strict=True)
    ] == [80] * len(before)


def test_a_row_lights_its_vertices_under_the_pointer_and_under_the_keyboard(tab):
    row = tab.page.locator("#communities [data-lights]").first
    row.hover()
    tab.page.wait_for_selector("#lights.lit")
    tab.page.mouse.move(5, 5)
    tab.page.wait_for_selector("#lights", state="hidden")
    tab.page.keyboard.press("Tab")
    row.locator("button").last.focus()
    tab.page.wait_for_selector("#lights.lit")


def test_folding_leaves_a_disc_for_each_community_and_unfolding_moves_nobody(tab):
    before = tab.places()
    assert "on a band" in tab.click("#fold-button").text("#legend")
    assert 3 < len(tab.vertices()) < 20 and len(names(tab)) > 6
    assert tab.click("#fold-button").places() == before


def test_a_double_click_puts_a_dragged_vertex_back(tab):
    before = tab.places()
    vertex = min(tab.having("highlighted"))
    assert tab.stroke([tab.point_of(vertex), (30, 120)]).places() != before
    with tab.page.expect_request(lambda request: "put_back" in (request.post_data or "")):
        tab.page.mouse.dblclick(30, 120)
    assert tab.settle().places() == before


def test_moves_ask_for_no_frame_while_one_is_on_its_way_and_then_for_the_last_viewport(tab):
    held = []
    tab.page.route("**/frame", lambda route: held.append(route), times=1)
    with tab.page.expect_request("**/frame"):
        tab.page.click("#zoom-in-button")
    asked = len(tab.requests)
    for _ in range(3):
        tab.page.click("#zoom-in-button")
    assert not any(url.endswith("/frame") for url in tab.requests[asked:])
    held[0].continue_()
    style = tab.settle().page.get_attribute("#level-map", "style")
    assert "translate(0px, 0px) scale(1)" in style
