"""A case's files, its steps and its talks, with real clicks and keys."""

from tests.browser.driver import CALLS

FIRST, SECOND = "07700900286", "07700900384"


def test_entries_typed_while_a_job_runs_stay_apart(tab):
    tab.open_panel("filter").delay_replies(300)
    tab.page.click("#exclude-more")
    tab.page.keyboard.type(f"{FIRST}\n{SECOND}\n", delay=5)
    assert tab.settle().page.locator("#excluded button").count() == 2
    assert (tab.notice, tab.value("#exclude-more")) == ("", "")
    tab.type("#exclude-more", "nobody")
    assert "nobody" in tab.notice and tab.value("#exclude-more") == "nobody"


def test_both_ends_of_a_period_are_one_change(tab):
    tab.open_panel("filter").type("#since", "2031-03-10", then="Tab")
    assert tab.text("#filters") == ""
    tab.page.keyboard.type("2031-03-20\n")
    assert "left" in tab.settle().text("#movers")
    tab.click("#undo-button")
    assert (tab.notice, tab.text("#filters")) == ("Undone: the change of filter.", "")


def test_a_second_log_joins_the_case_and_another_tab_follows(serve, open_tab, tmp_path):
    header, *rows = CALLS.read_text().splitlines(keepends=True)
    for name, part in (("north.csv", rows[:300]), ("south.csv", rows[300:])):
        (tmp_path / name).write_text("".join([header, *part]))
    address = serve(tmp_path / "north.csv")
    one, other = open_tab(address), open_tab(address)
    one.drop(tmp_path / "south.csv").click("#offer button:has-text('Add to')")
    one.open_panel("data").type("#case-name", "Harbour")
    other.page.wait_for_selector("#case-menu summary:has-text('Harbour')")
    other.page.wait_for_selector("#breadcrumb:has-text('All 595')")
    one.click("[aria-label='Remove south.csv']")
    assert "595" not in one.text("#breadcrumb")
