"""A case outlives its files: they grow, are added and go, while the work on them stays."""

import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest

from explorer.app.uploads import Uploads
from explorer.case import Note, VertexSet
from explorer.case.storage import Storage
from explorer.case.workspace import open_case
from explorer.core.options import ReadOptions, RowFilter
from explorer.export.downloads import write_download
from tests.app.page import Page, new_server
from tests.helpers import DEMOS

NORTH = "source,target\nora,pim\npim,quill\nquill,ora\nquill,rusk\n"
SOUTH = "source,target\nrusk,tarn\ntarn,vex\n"
NAMES = "id,name\nora,Ora Elk\npim,Pim Owl\n"


@pytest.fixture
def write(tmp_path):
    def written(name, text):
        (tmp_path / "data").mkdir(exist_ok=True)
        (path := tmp_path / "data" / name).write_text(text)
        return path

    return written


@pytest.fixture
def start(home, tmp_path):
    """Starts the program anew, on files or without any. The uploads of the last run are gone."""

    def started(*paths, row_filter=None, **options):
        shutil.rmtree(uploads := tmp_path / "uploads", ignore_errors=True)
        uploads.mkdir()
        page = Page(new_server(), uploads)
        if paths:
            page.open(open_case(paths, ReadOptions(**options), row_filter), *paths)
        return page

    return started


def note(page, vertex, text):
    page.run("pick", ids=[vertex])
    page.run("write_note", text=text)


def noted(page):
    return {each.members.ids[0]: each.text for each in page.view.notes.entries}


def ids(page):
    return set(page.view.whole.graph.ids)


def saved(page, path):
    with path.open("wb") as file:
        write_download(page.view, path.suffix, file)
    return path


@pytest.mark.parametrize("name", ["north.csv", "North (2).csv", "march and april.csv"])
def test_a_log_that_has_grown_gets_an_offer_to_go_on(start, write, name):
    note(start(write("north.csv", NORTH)), "ora", "leads")
    page = start(write(name, NORTH + "rusk,wren\n"))
    assert page.offered == ["Go on with “north.csv”", "Open as a new case"]
    page.choose("Go on")
    assert (noted(page), "wren" in ids(page)) == ({"ora": "leads"}, True)
    assert page.view.whole.graph.account.read == 5
    assert page.part("menus").count("erase_case") == 1
    assert noted(start(write(name, NORTH + "rusk,wren\n"))) == {"ora": "leads"}


def test_a_declined_offer_leaves_the_earlier_case_as_it_was(start, write):
    note(start(write("north.csv", NORTH)), "ora", "leads")
    page = start(write("north (1).csv", SOUTH))
    page.choose("Open")
    assert noted(page) == {}
    assert noted(start(write("north.csv", NORTH))) == {"ora": "leads"}


def test_a_case_from_the_menu_reads_its_files_as_they_are_now(start, write):
    note(first := start(write("north.csv", NORTH)), "ora", "leads")
    write("north.csv", NORTH + "rusk,wren\n")
    for page in (first, start()):
        page.run("open_case", identity=first.view.case.id)
        assert (noted(page), "wren" in ids(page)) == ({"ora": "leads"}, True)


def test_a_corrected_table_of_names_and_another_way_to_give_it_get_the_offer(start, write):
    log, names = write("north.csv", NORTH), write("names.csv", NAMES)
    note(start(log, nodes=names), "ora", "leads")
    (page := start(log, write("names.csv", NAMES.replace("Elk", "Fox")))).choose("Go on")
    assert (noted(page), page.view.name_of("ora")) == ({"ora": "leads"}, "Ora Fox")
    (page := start(log, nodes=write("names.csv", NAMES))).choose("Go on")
    assert (noted(page), page.view.name_of("ora")) == ({"ora": "leads"}, "Ora Elk")


@pytest.mark.parametrize("is_workspace", [False, True])
def test_a_further_log_is_added_or_opened_alone(start, write, tmp_path, is_workspace):
    note(page := start(write("north.csv", NORTH), nodes=write("names.csv", NAMES)), "ora", "leads")
    if is_workspace:
        page = start(saved(page, tmp_path / "north.density"))
    case = page.view.case.id
    page.drop(write("south.csv", SOUTH), choice="Open")
    assert (ids(page), noted(page)) == ({"rusk", "tarn", "vex"}, {})
    page.run("undo")
    page.drop(write("west.csv", SOUTH + "vex,wren\n"), choice="Add")
    (later := start()).run("open_case", identity=case)
    for each in (page, later):
        assert (len(ids(each)), each.view.whole.graph.edge_count) == (7, 7)
        assert (noted(each), each.view.name_of("ora")) == ({"ora": "leads"}, "Ora Elk")


@pytest.mark.parametrize("with_log", [False, True])
def test_names_can_be_added_to_a_workspace_and_are_saved_with_it(start, write, tmp_path, with_log):
    note(page := start(write("north.csv", NORTH), nodes=write("names.csv", NAMES)), "ora", "leads")
    page = start(saved(page, tmp_path / "north.density"))
    if with_log:
        page.drop(write("south.csv", SOUTH), choice="Add")
    places = page.view.picture.positions
    more = write("more.csv", "id,name\npim,Pim Fox\nquill,Quill Bat\nwren,Wren Eel\n")
    page.drop(more, choice="Use as names")
    assert (page.view.picture.positions == places).all()
    again = saved(page, tmp_path / "again.density")
    (later := start()).run("open_case", identity=page.view.case.id)
    for each in (page, later, start(again)):
        assert each.view.names(["ora", "pim", "quill"]) == ["Ora Elk", "Pim Fox", "Quill Bat"]
        assert noted(each) == {"ora": "leads"} and "wren" not in ids(each)
    later.run("remove_input", digest=later.session.stored.inputs[-1].digest)
    assert later.view.names(["pim", "quill"]) == ["Pim Owl", "quill"]


def test_a_question_about_a_workspaces_new_names_can_be_answered(start, write, tmp_path):
    page = start(saved(start(write("a.csv", "source,target\n1,2\n2,3\n")), tmp_path / "a.density"))
    rows = "".join(f"{name},{number % 3 + 1}\n" for number, name in enumerate("abcdef"))
    page.drop(write("staff.csv", "name,floor\n" + rows), role="nodes")
    assert "The ids are in" in page.part("reading")
    page.run("answer", changes={"key": "floor"}, table="staff.csv")
    assert page.view.names(["1", "2"]) == ["a", "b"]


def test_names_reach_one_side_of_a_two_mode_workspace(start, write, tmp_path):
    rows = "".join(f"{user},{film}\n" for user in range(1, 13) for film in range(1, user % 7 + 5))
    page = start(saved(start(write("seen.csv", "userId,movieId\n" + rows)), tmp_path / "a.density"))
    films = "".join(f"Film {n},{n}\n" for n in range(1, 15))
    page.drop(write("films.csv", "title,movieId\n" + films), role="nodes")
    assert page.view.names(["movieId 3", "userId 3"]) == ["Film 3", "userId 3"]


def test_decisions_wait_while_their_file_is_away(start, write):
    page = start(write("north.csv", NORTH), south := write("south.csv", SOUTH))
    page.run("exclude_typed", text="vex")
    page.run("merge", ids=["rusk", "tarn"])
    reply = page.run("remove_input", digest=page.session.stored.inputs[1].digest)
    assert "vex" in reply["notice"] and ids(page) == {"ora", "pim", "quill", "rusk"}
    page.run("exclude_typed", text="pim")
    page.drop(south, role="more")
    assert ids(page) == {"ora", "quill", "rusk"}


@pytest.mark.parametrize("more", ["", 'b,x,"2,500"\n'])
def test_answers_follow_a_file_to_its_next_copy(start, write, more):
    rows = 'source,target,weight\na,x,"1,250"\n'
    (page := start()).drop(write("south.csv", rows))
    page.run("answer", changes={"decimal": ","}, table="south.csv")
    case = page.view.case.id
    for each in (page, start()):
        each.drop(write("south (1).csv", rows + more), choice="Go on")
        assert (each.view.case.id, each.view.whole.graph.weight[0]) == (case, 1.25)


def test_two_sheets_of_a_workbook_are_two_cases(start, tmp_path):
    book = openpyxl.Workbook()
    for title, rows in (("A", NORTH), ("B", SOUTH)):
        sheet = book.create_sheet(title)
        for row in rows.split():
            sheet.append(row.split(","))
    book.save(path := tmp_path / "book.xlsx")
    note(start(path, sheet="A"), "rusk", "secret")
    other = start(path, sheet="B")
    assert (other.session.offer, noted(other)) == (None, {})
    workspace = zipfile.ZipFile(saved(other, tmp_path / "b.density"))
    assert b"secret" not in workspace.read("workspace.json")
    assert noted(start(path, sheet="A")) == {"rusk": "secret"}


def test_a_workspace_that_is_dropped_again_is_either_as_saved_or_as_left(start, write, tmp_path):
    note(page := start(write("north.csv", NORTH)), "ora", "early")
    page.run("exclude_typed", text="rusk")
    page.drop(workspace := saved(page, tmp_path / "north.density"))
    note(page, "ora", "late")
    page.run("readmit", vertex="rusk")
    page.drop(workspace, choice="Go on")
    assert (noted(page), "rusk" in ids(page)) == ({"ora": "late"}, True)
    page.drop(workspace, choice="Open it as it was saved")
    assert (noted(page), "rusk" in ids(page)) == ({"ora": "early"}, False)


def test_two_tables_of_names_are_both_kept(start, write):
    page = start(log := write("north.csv", NORTH))
    page.drop(write("names.csv", NAMES), role="nodes")
    page.drop(write("more.csv", "id,name\nquill,Quill Bat\n"), role="nodes")
    for each in (page, start(log)):
        assert each.view.names(["ora", "quill"]) == ["Ora Elk", "Quill Bat"]


@pytest.mark.parametrize("is_workspace", [False, True])
def test_a_merge_outlasts_a_restart_with_options(start, write, tmp_path, is_workspace):
    path, given = write("north.csv", NORTH), RowFilter(weight="count")
    if is_workspace:
        path, given = saved(start(path), tmp_path / "north.density"), None
    start(path, row_filter=given).run("merge", ids=["ora", "rusk"])
    page = start(path, row_filter=given)
    assert page.state.filter.merged == (("ora", "rusk"),)
    assert page.state.filter.weight == (given and "count")


def test_an_erased_case_can_be_brought_back_until_it_is_deleted(start, write, home):
    (page := start()).drop(write("north.csv", NORTH))
    assert not list(home.glob("cases/*")), "nothing is kept of what was only looked at"
    note(page, "ora", "leads")
    case = page.view.case.id
    page.run("erase_case", identity=case)
    assert page.view.case.id != case
    page.run("undo")
    assert noted(page) == {"ora": "leads"}
    page.run("erase_case", identity=case)

    (page := start()).open_demo("Karate")
    assert "north.csv" not in page.part("menus") and "north.csv" in page.part("notes")
    page.run("restore_case", identity=case)
    page.run("open_case", identity=case)
    assert noted(page) == {"ora": "leads"}
    page.run("erase_case", identity=case)
    page.run("delete_case", identity=case)
    assert not list(home.glob("cases/*"))


def test_a_file_that_failed_to_open_can_be_removed(page, write, home):
    page.drop(write("empty.csv", "source,target\n"))
    failed = page.session.question.case.id
    page.run("erase_case", identity=failed)
    assert "empty.csv" not in page.part("menus") + page.part("notes") + page.part("reading")
    assert not list(home.glob("cases/*"))


def test_the_warning_stays_until_the_work_is_saved(start, write, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    page = start(log := write("north.csv", NORTH))
    with monkeypatch.context() as patch:
        patch.setattr(Storage, "write", full)
        note(page, "ora", "leads")
        assert "not being saved" in page.run("pick", ids=[])["parts"]["unsaved"]
    assert page.run("refresh")["parts"]["unsaved"] == ""
    assert noted(start(log)) == {"ora": "leads"}


def test_a_damaged_case_is_pointed_out_and_left_alone(start, write, home):
    note(start(log := write("north.csv", NORTH)), "ora", "leads")
    (database,) = home.glob("cases/*/case.sqlite")
    database.write_bytes(damaged := b"x" + database.read_bytes())
    note(page := start(log), "pim", "new")
    assert "cannot be read" in page.part("unsaved")
    assert (database.read_bytes(), noted(start(log))) == (damaged, {"pim": "new"})


def test_notes_of_version_1_come_back_whole(start, home):
    shutil.copytree(Path(__file__).with_name("notes-version-1"), home / "notes")
    for _ in range(2):
        page = start(DEMOS / "les_miserables.csv")
        state, notes = page.state, page.view.notes
        assert state.options == ReadOptions(
            drop_duplicates=True, overrides=(("les_miserables.csv", "header", True),)
        )
        assert state.filter == RowFilter(
            "ties", exclude=("Napoleon",), merged=(("Cosette", "Marius"),), min_weight=1
        )
        assert (state.colour, notes.watch) == ("level", "Valjean\nFantine")
        assert notes.entries == (
            Note(VertexSet(("Valjean",)), "24601", "convict", "Stole a loaf."),
            Note(VertexSet(("Enjolras", "Gavroche")), text="Met in June."),
        )
        assert notes.moved == {"network": {"Myriel": (4.5, -7.0)}}
        assert [view.caption for view in notes.views] == ["Without the inspector", "All"]
        page.run("present")
        assert (page.state.level, page.state.filter.exclude) == (3, ("Javert",))


def test_a_merge_keeps_the_note_on_the_absorbed_id(start, write, tmp_path):
    note(page := start(write("north.csv", NORTH)), "rusk", "the old phone")
    page.run("merge", ids=["ora", "rusk"])
    assert "the old phone" in saved(page, tmp_path / "members.csv").read_text()
    page.run("undo")
    assert noted(page) == {"rusk": "the old phone"}


def test_a_workspace_with_a_bad_weight_can_skip_it(start, write, tmp_path):
    rows = "".join(f"a,b{n},{n}\n" for n in range(1, 30))
    log = write("log.csv", f"caller,callee,duration\n{rows}a,c,-4\n")
    page = start(saved(start(log), tmp_path / "log.density"))
    page.run("weigh", weight="duration")
    assert "Skip" in page.part("reading")
    page.run("answer", changes={"skip_bad_rows": True})
    graph = page.view.whole.graph
    assert (graph.total_weight, sum(graph.account.skipped.values())) == (435, 1)


def test_uploads_are_no_longer_needed_once_there_is_work(start, write, tmp_path):
    page = Page(new_server(), tmp_path)
    page.session.uploads = Uploads(uploads := write("x", "").parent)
    (folder := tmp_path / "carrier").mkdir()
    (folder / "north.csv").write_text(NORTH)
    page.drop(folder)
    page.run("rename_case", name="Harbour")
    shutil.rmtree(uploads)
    (later := start()).run("open_case", identity=page.view.case.id)
    assert (later.view.case.name, len(ids(later))) == ("Harbour", 4)
