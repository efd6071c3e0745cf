"""Everything can be read: by a screen reader, and in a small window."""

import os

import numpy as np
import pytest

from demo_data.invent import social_network
from explorer.app.registry import TABS
from tests.browser.driver import ROOT

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
AXE_OPTIONS = "{ preload: false, resultTypes: ['violations'] }"

CLIPPED = """() => {
  const whole = "th, .number, .bar, dd, [role=tab], [role=tabpanel], #level-summary, "
    + "#top, #levels, #side, #page, :is(#communities, #scores) :is(td, td button)";
  return [...document.querySelectorAll(whole)]
    .filter((each) => each.checkVisibility() && each.scrollWidth > each.clientWidth)
    .map((each) => `${each.closest("[id]").id}: ${each.innerText.slice(0, 60)}`);
}"""


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_axe_finds_nothing_serious_on_any_tab(tab, theme):
    if not AXE.exists() and not os.environ.get("CI"):
        pytest.skip("axe-core is not installed; `npm install` brings it")
    tab.page.evaluate(AXE.read_text(encoding="utf-8"))
    if theme == "light":
        tab.click("#theme-button")
    tab.drag_to(3).open_sets().click("#ranking tbody tr").click("#list-button")
    tab.open_panel("notes").type("#watch", "Pearl Owl\nnobody", then=None)
    faults = []
    for panel in (*TABS, "page"):
        if panel in TABS:
            tab.open_panel(panel)
        else:
            tab.open_panel("scores").type("#search", "owl", then=None)
        holder = f"{panel}-panel" if panel in TABS else panel
        found = tab.page.evaluate(f"axe.run('#{holder}', {AXE_OPTIONS})")["violations"]
        serious = [v for v in found if v["impact"] in ("serious", "critical")]
        faults += [(panel, v["id"], v["nodes"][0]["html"]) for v in serious]
    assert faults == []


def test_the_network_has_half_of_the_window_and_the_communities_are_on_the_first_screen(tab):
    stage = tab.page.locator("#stage").bounding_box()
    assert stage["width"] * stage["height"] >= 1280 * 720 / 2
    listed = tab.page.locator("#communities").bounding_box()
    third = tab.page.locator("#communities tbody tr").nth(2).bounding_box()
    assert third["y"] + third["height"] <= listed["y"] + listed["height"] < 720


@pytest.mark.parametrize("has_large_numbers", [False, True])
def test_no_figure_is_cut_off_in_a_small_window(
    open_tab, serve, demo_app, tmp_path, has_large_numbers
):
    address = demo_app.address
    if has_large_numbers:
        payments = social_network(3000).astype(str).radd("GB29NWBK6016133")
        payments["weight"] = np.random.default_rng(0).integers(1, 10**10, len(payments))
        payments.to_csv(
            path := tmp_path / f"{'payments of the first quarter ' * 3}.csv", index=False
        )
        address = serve(path)
    tab, clipped = open_tab(address, size=(1024, 640)), set()
    for step in (
        lambda: tab.drag_to(tab.last_level).open_sets(),
        lambda: (
            tab.click("#communities tbody tr").click("#ranking tbody tr").click("#table-button")
        ),
    ):
        step()
        for panel in reversed(TABS):
            clipped |= set(tab.open_panel(panel).page.evaluate(CLIPPED))
    assert clipped == set()
