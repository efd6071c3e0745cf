"""Time and direction on the real page: a swap of phones, and laundering beside a payroll."""

from xml.etree import ElementTree

import pandas as pd
import pytest

from tests.browser.driver import serving
from tests.helpers import DEMOS

OLD, NEW = ({f"07700900{hundred}0{n}" for n in range(9)} for hundred in "01")
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def swap_app():
    with serving(DEMOS / "phone_swap.csv", "--nodes", DEMOS / "phone_swap_subscribers.csv") as app:
        yield app


@pytest.fixture
def swap(open_tab, swap_app):
    return open_tab(swap_app.address).open_panel("filter")


def test_a_finding_leads_to_the_new_ring_and_a_pair_to_a_merge(swap, tmp_path):
    title = swap.click("#break-marks button").text("#comparison-title")
    swap.click("#end-comparison").open_panel("scores").click("#findings button")
    assert swap.having("picked") == OLD | NEW and swap.text("#comparison-title") == title
    swap.click("#changed-list button:has-text('formed')")
    assert swap.having("picked") == NEW
    swap.click("#all-fallers")
    fallers = pd.read_csv(swap.download("#drawer [data-suffix='.csv']", tmp_path), dtype=str)
    assert set(fallers["id"].head(8)) <= OLD
    swap.click("#close-drawer").click("#successor-table button.plain")
    old, new = sorted(swap.having("picked"))
    assert old in OLD and new in NEW
    swap.click("#successor-table button:text-is('Merge')")
    assert new not in swap.vertices() and swap.having("picked") == {old}
    swap.click("#filters .chip")
    assert new in swap.vertices()


def test_time_plays_with_nobody_moving_and_stops_on_a_period(swap):
    def looks():
        return {name: vertex["position"] for name, vertex in swap.vertices().items()}

    before, commands = looks(), sum(url.endswith("command") for url in swap.requests)
    # The later windows never come, so the checks need not outrun the play.
    swap.page.route("**/window", lambda r: r.request.post_data_json["number"] > 8 or r.continue_())
    with swap.page.expect_request(lambda r: (r.post_data or "").startswith('{"number":9,')):
        swap.page.click("#play-time")
    swap.page.wait_for_selector("#window-caption:text-matches('^[0-9:]+ on [3-9] Mar')")
    assert swap.having("highlighted") >= OLD and not swap.having("highlighted") & NEW
    assert sum(url.endswith("command") for url in swap.requests) == commands
    swap.press("Escape")
    assert looks() == before
    *_, vertices, ties = swap.page.text_content("#window-caption").split(" · ")
    assert f"{vertices} · {ties}" in swap.text("#level-summary")
    assert len(swap.having("highlighted")) == int(vertices.split()[0])
    assert swap.value("#since") in swap.text("#filters .chip")
    assert not swap.page.is_visible("#window-caption")


def test_a_first_and_a_last_day_are_one_change(swap):
    swap.type("#since", "2031-03-10", then="Tab").type("#until", "2031-03-12")
    assert "2031-03-10 to 2031-03-12" in swap.text("#filters .chip")
    assert not swap.click("#undo-button").page.is_visible("#filters .chip")


def test_a_ticked_value_filters_and_its_chip_unticks_it(swap):
    swap.choose("#column-select", "district").click("#value-list label:has-text('Harbour')")
    assert swap.text("#filters .chip") == "Only district: Harbour"
    assert set(swap.vertices()) >= OLD and len(swap.vertices()) < 261
    swap.click("#filters .chip")
    assert len(swap.vertices()) == 261
    assert not swap.page.locator("#value-list :checked").count()


def test_arrows_show_their_totals_and_are_in_the_snapshot(swap, tmp_path):
    rows = tmp_path / "transfers.csv"
    rows.write_text("sender,receiver,amount\nora,pim,9500\npim,ora,20\npim,quill,180\n")
    tab = swap.open_anew(rows).open_panel("filter").choose("#weight-select", "amount")
    (x, y), (end_x, end_y) = tab.point_of("ora"), tab.point_of("pim")
    tab.page.mouse.move((x + end_x) / 2, (y + end_y) / 2)
    tab.page.wait_for_selector("#tip:visible")
    assert tab.text("#tip").splitlines() == ["amount", "ora → pim: 9,500", "pim → ora: 20"]
    picture = ElementTree.parse(tab.export(".svg", tmp_path))
    thin, wide = sorted(float(each.get("stroke-width")) for each in picture.iter(f"{SVG}path"))
    assert wide > 4 * thin
    assert len(list(picture.iter(f"{SVG}polygon"))) == 3
