import xml.etree.ElementTree as ET

import pytest

from tests.browser.driver import ROOT, Tab, serving

FIELD_CASES = ROOT / "tests" / "reading" / "field_cases"
HOSTILE = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "=1+1",
    '"; DROP',
    "__proto__",
]


@pytest.fixture
def write(tmp_path):
    def written(name, text):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    return written


def drag_in(tab, *paths):
    """Drop files or folders as the desktop does."""
    browser = tab.context.new_cdp_session(tab.page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    with tab.page.expect_request("**/uploads"):
        for kind in ("dragEnter", "dragOver", "drop"):
            browser.send(
                "Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 300, "data": data}
            )
    return tab.settle()


def test_two_logs_that_are_misread_are_each_mended_on_the_page(tab, write):
    # The first names its offices like ends, and the second has three columns of the same people.
    wrong = (
        "source,target,clerk,client\nLeeds,York,ora,pim\nYork,Hull,pim,vex\nHull,Leeds,vex,ora\n"
    )
    unclear = (
        "user,friend,peer\nora,pim,tarn\npim,tarn,wren\ntarn,wren,ora\nwren,ora,pim\nora,tarn,pim\n"
    )
    tab.drop(write("north.csv", wrong), write("south.csv", unclear))
    assert "south.csv" in tab.text("#question")
    assert tab.reload().cells("#first-rows")[0] == ["ora", "pim", "tarn"]
    tab.choose("[data-column=user]", "from").choose("[data-column=peer]", "to")
    assert not tab.page.is_visible("#question") and "Leeds" in tab.vertices()

    tab.click("#files button:has-text('north.csv')")
    tab.choose("[data-column=clerk]", "from").choose("[data-column=client]", "to")
    roles = [tab.value(f"[data-column={column}]") for column in ("source", "clerk", "client")]
    assert roles == ["", "source", "target"]
    tab.click("#close-reading")
    assert set(tab.vertices()) == {"ora", "pim", "vex", "tarn", "wren"}
    assert "5 vertices, 5 ties" in tab.text("#account")
    assert sum(url.endswith("/uploads") for url in tab.requests) == 2
    assert "Hull" in tab.click("#undo-button").vertices()


def test_a_broken_file_leaves_the_network_and_can_be_taken_up_again(tab, write):
    summary, drawn = tab.text("#level-summary"), tab.vertices()
    tab.drop(write("broken.csv", "source,target,weight\na,b,1\nb,c,-4\n"))
    assert "broken.csv, line 3" in tab.text("#question")
    tab.click("text=Keep the open network").drop(write("noise.xlsx", "PK\x03\x04 no workbook"))
    assert "noise.xlsx" in tab.text("#question")
    tab.click("text=Keep the open network")
    assert (tab.text("#level-summary"), tab.vertices()) == (summary, drawn)
    tab.open_case("broken.csv").click("#answers button:has-text('Skip and count')")
    assert "1: bad weight" in tab.open_panel("data").text("#account")


def test_a_folder_opens_when_it_is_dropped_or_chosen(tab, write):
    folder = write("case/march/calls.csv", "source,target\na,b\n").parents[1]
    write("case/april/calls.csv", "source,target\nb,c\n")
    write("case/empty.csv", "")
    assert set(drag_in(tab, folder).vertices()) == {"a", "b", "c"}
    assert "april/calls.csv" in tab.open_panel("data").text("#files")
    tab.page.click("#case-menu summary")
    with tab.page.expect_file_chooser() as asked:
        tab.page.click("#folder-button")
    with tab.page.expect_request("**/uploads"):
        asked.value.set_files(FIELD_CASES / "parts_by_caller")
    tab.settle().click("#offer button:has-text('Open as a new case')")
    assert {"ora", "pim", "tarn"} <= set(tab.vertices())


def test_a_question_from_the_command_line_is_asked_on_the_page(serve, open_tab):
    tab = open_tab(serve(FIELD_CASES / "phone_log_one_number.csv"))
    tab.type("#owner", "Ora")
    assert len(tab.vertices()) == 13 and "Ora" in tab.vertices()


def test_a_bad_weight_in_a_column_chosen_later_can_be_skipped_from_the_page(tab, write):
    tab.drop(write("missed.csv", "caller,callee,duration\na,b,30\nb,c,-1\nc,a,5\n"))
    tab.open_panel("filter").choose("#weight-select", "duration")
    assert "line 3" in tab.text("#question")
    tab.choose("#read-skip_bad_rows", "yes")
    assert all(words in tab.text("#account") for words in ("1: bad weight", "total weight 35"))


def test_names_stay_text_everywhere(tab, write, tmp_path):
    quoted = ['"' + name.replace('"', '""') + '"' for name in HOSTILE]
    rows = [f"{a},{b}\n" for at, a in enumerate(quoted) for b in quoted[:at]]
    page = tab.drop(write("names.csv", "source,target\n" + "".join(rows))).page
    assert {row[0] for row in tab.cells("#ranking")} == set(HOSTILE) == tab.having("highlighted")
    page.mouse.move(*tab.point_of(HOSTILE[1]))
    assert tab.text("#tip b") == HOSTILE[1]
    assert HOSTILE[1] in tab.click_vertex(HOSTILE[1]).open_panel("details").text("#details")
    tab.open_panel("data").click("#files button")
    assert tab.cells("#first-rows")[0] == [HOSTILE[1], HOSTILE[0]]
    assert page.locator("#page img, #page script").count() == 0

    labels = {vertex["label"] for vertex in tab.vertices().values()} - {""}
    svg = ET.parse(tab.export(".svg", tmp_path))
    assert any(label.startswith("<") for label in labels)
    assert labels <= {text.text for text in svg.findall(".//{*}text")}
    assert not svg.findall(".//{*}script")


def test_an_open_page_says_so_when_its_server_is_replaced(browser):
    with serving() as first:
        tab = Tab(browser, first.address).settle()
    port = first.address.split(":")[2].split("/")[0]
    with serving("--port", port) as second:
        tab.page.wait_for_selector("#notice:has-text('Open the address that it printed')")
        tab.page.goto(second.address)
        assert len(tab.settle().open_case("Karate club").having("highlighted")) == 16
    tab.context.close()
