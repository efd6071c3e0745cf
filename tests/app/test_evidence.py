"""The drawer's tables of rows, of shared things and of sets."""

from dataclasses import replace

import pandas as pd
import pytest

import explorer
from explorer.case import Case, PageState, Scope, VertexSet
from explorer.case.notes import Note
from explorer.case.sources import file_source
from explorer.case.state import TableView
from explorer.case.workspace import open_case
from explorer.core.options import ReadOptions, RowFilter
from explorer.export.downloads import write_download
from explorer.viewmodel.tables import table_of, word_matches
from explorer.viewmodel.view import View
from tests.app.page import Page, new_server
from tests.reading.support import assert_same
from tests.reading.test_sharing import visits

MAILS = """from,to,date,subject
ora@x.org,"pim@x.org, vex@x.org",2031-03-01 09:00,ARISE: a call
pim@x.org,ora@x.org,2031-03-02 09:00,Re: arise in the café
vex@x.org,tarn@x.org,2031-03-03 09:00,The minutes summarised
tarn@x.org,wren@x.org,2031-03-04 09:00,A call (urgent) to the cafe
"""
ORA, PIM, VEX, TARN, WREN = (f"{name}@x.org" for name in ("ora", "pim", "vex", "tarn", "wren"))


@pytest.fixture
def view_of(tmp_path, home):
    def opened(text=MAILS, options=None, notes=(), watch="", **settings):
        (tmp_path / "rows.csv").write_text(text, encoding="utf-8")
        case = Case(file_source([tmp_path / "rows.csv"]))
        case.notes = replace(case.notes, entries=notes, watch=watch)
        return View.of(case, PageState(options or ReadOptions(), **settings))

    return opened


def table(view, kind, *about):
    return table_of(view, TableView(kind, about)).rows


@pytest.mark.parametrize(
    ("words", "lines"),
    [
        ("arise", [2, 3]),
        ("CAFÉ", [3, 5]),
        ("cafe ora@", [3]),
        ('"a call"', [2, 5]),
        ('"call a"', []),
        ("(urgent)", [5]),
    ],
)
def test_words_are_found_in_any_column(view_of, words, lines):
    view = view_of()
    assert table(view, "words", words)["line"].tolist() == lines
    assert word_matches(view, words).lines == len(lines)


def test_words_give_their_rows_people_and_network(view_of, tmp_path):
    view = view_of(filter=RowFilter(exclude=(VEX,), until="2031-03-01"))
    rows = table(view, "words", "arise")
    assert rows["target"].tolist() == [f"{PIM}; {VEX}", ORA]
    assert rows["left out"].tolist() == [f"{VEX} is excluded", "not used"]
    assert view.records.ids[word_matches(view, "arise").vertices].tolist() == [ORA, PIM, VEX]
    graph = explorer.load(tmp_path / "rows.csv", words="arise")
    assert (graph.edge_count, graph.account.skipped) == (2, {"filtered out": 2})


def test_tables_carry_aliases(view_of):
    view = view_of(notes=(Note(VertexSet((PIM,)), alias="The clerk"),))
    assert table(view, "contacts", ORA).set_index("id")["alias"].dropna().to_dict() == {
        PIM: "The clerk"
    }
    assert table(view, "scope").columns[:2].tolist() == ["id", "alias"]
    assert table(view, "rows", ORA)["target alias"].tolist() == ["The clerk", ""]


def test_a_set_keeps_its_members_outside_the_scope_and_after_a_click(view_of):
    scope = Scope(VertexSet.of([VEX, TARN, WREN]))
    view = view_of(watch=f"{ORA}\n{TARN}", scopes=(scope,), picked=VertexSet((PIM,)))
    for rows in (table(view, "picked", ORA, TARN), table(view, "watched")):
        assert rows["id"].tolist() == [TARN, ORA]
        assert rows["level"].tolist() == [view.analysis.chain.level[0], pd.NA]
        assert rows["absent"].iloc[1] == "outside the scope"
    assert table(view, "shared", ORA, TARN)["id"].tolist() == [VEX]


@pytest.mark.parametrize("within", [None, 30])
def test_what_two_people_share_equals_a_join(view_of, within):
    rows = visits(1).assign(line=lambda rows: rows.index + 2)
    options = ReadOptions(source="account", shared=("device",), time="time", within=within)
    view = view_of(rows.drop(columns="line").to_csv(index=False), options)
    held = rows.query("device != ''")
    join = held.query("account == 'p0000'").merge(held.query("account != 'p0000'"), on="device")
    join = join[(join["time_x"] - join["time_y"]).abs() <= (within or 1000)]
    contacts = table(view, "contacts", "p0000").set_index("id")
    assert contacts["shared"].to_dict() == join.groupby("account_y")["device"].nunique().to_dict()
    for other, met in list(join.groupby("account_y"))[:4]:
        things = table(view, "things", "p0000", other).set_index("thing")
        holders = held[held["device"].isin(met["device"])].groupby("device")["account"].nunique()
        assert things["people"].to_dict() == holders.to_dict()
        assert set(contacts.loc[other, "what"].split("; ")) <= {*things.index, "…"}
        lines = table(view, "rows", "p0000", other)["line"]
        assert set(lines) == {*met["line_x"], *met["line_y"]}
        assert things["rows"].sum() == len(lines)


def test_the_page_leads_from_words_to_rows_people_and_a_filter(view_of, tmp_path):
    page = Page(new_server(), tmp_path)
    page.open(view_of().case)
    page.run("pick_searched")
    assert (page.view.picked, page.state.table) == (None, None)
    page.run("change", query="arise")
    assert "2 rows with “arise”" in page.part("matches")
    page.run("pick_matches")
    assert (page.view.picked.ids, page.state.table.kind) == ((ORA, PIM, VEX), "words")
    page.run("list_picked", kind="picked")
    page.run("pick", ids=[ORA, PIM])
    page.run("sort_table", column="id", descending=True)
    assert table_of(page.view, page.state.table).rows["id"].tolist() == [VEX, PIM, ORA]
    assert "2 rows" in page.part("details")
    page.run("keep_words", words="arise")
    assert page.view.whole.graph.edge_count == 2
    assert "No row holds" in page.attempt("keep_words", words="kelp")["error"]


def test_a_workspace_keeps_what_people_share_and_can_be_filtered_anew(view_of, tmp_path):
    options = ReadOptions(source="account", shared=("device", "address"), time="time", within=40)
    row_filter = RowFilter(merged=(("p0001", "p0002"),), since="100")
    view = view_of(visits(3).to_csv(index=False), options, filter=row_filter)
    with (path := tmp_path / "case.density").open("wb") as file:
        write_download(view, ".density", file)
    assert_same(explorer.load(path), view.whole.graph)
    case = open_case([path])
    reopened = View.of(case, case.start.changed(filter=RowFilter()))
    pd.testing.assert_frame_equal(
        table(reopened, "things", "p0001", "p0005"),
        table(view.with_state(view.state.changed(filter=RowFilter())), "things", "p0001", "p0005"),
    )
