"""A tab's state, scope and history, and what belongs to a case."""

import gc
import io
import threading
import weakref
from dataclasses import replace

import pandas as pd
import pytest

import explorer
from explorer.app.parts.opening import open_given
from explorer.app.replies import Request, answer
from explorer.app.session import Place
from explorer.case import Case, PageState
from explorer.case.sources import computed_source, file_source
from explorer.case.state import TableView
from explorer.core.errors import InputError
from explorer.export.downloads import write_download
from explorer.progress import Cancelled, Progress
from explorer.viewmodel.frames import warm_up
from explorer.viewmodel.outline import level_at_density, outline_of
from explorer.viewmodel.tables import table_of
from explorer.viewmodel.view import View
from tests.helpers import DEMOS


def exported(page, suffix):
    write_download(page.view, suffix, file := io.BytesIO())
    file.seek(0)
    return file


def test_a_scope_is_what_the_chain_the_scores_and_the_exports_are_about(page):
    page.run("score_cluster", cluster=2, level=3)
    shown = page.run("focus_cluster")["shown"]
    assert shown["outline"]["vertices"][shown["level"] - 1] == 15
    members = pd.read_csv(exported(page, ".csv"), dtype={"id": str})
    assert set(members["id"]) == set(page.view.picture.graph.ids) == set(page.state.scope.ids)
    assert page.view.scores.graph.vertex_count == 15


def test_back_restores_the_level_and_the_camera(page):
    camera = (1.0, 2.0, 30.0, 20.0)
    answer(page.session, Request("refresh", {}, Place(page.session.revision, 5, camera), None))
    assert page.run("choose_community", community=1)["shown"]["camera"] is None
    page.run("choose_community", community=2)
    assert len(page.state.scopes) == 1
    shown = page.run("go_back", depth=0)["shown"]
    assert (shown["level"], shown["camera"]) == (5, camera)


def test_a_place_from_before_the_scope_changed_is_ignored(page):
    stale = Place(page.session.revision, 13, None)
    level = page.run("choose_community", community=1)["shown"]["level"]
    reply = answer(page.session, Request("refresh", {}, stale, None))
    assert (reply["error"], reply["shown"]["level"]) == ("", level)


def test_undo_brings_back_who_had_entered_and_left(page):
    page.run("exclude_typed", text="Sage Moth")
    before = page.state, page.part("filters")
    assert "left" in before[1]
    page.run("weigh", weight="count")
    page.run("undo")
    assert (page.state, page.part("filters")) == before
    page.run("redo")
    assert page.state.filter.weight == "count"


def test_a_filter_that_leaves_nothing_is_refused_and_changes_nothing(page):
    before = page.state
    assert "No tie would be left" in page.attempt("set_least_weight", least="5")["error"]
    assert (page.state, page.session.history.undoable) == (before, [])


def test_each_case_has_its_own_notes_and_keeps_them_while_another_is_open(page, tmp_path):
    page.run("watch", text="Sage Moth")
    page.run("weigh", weight="count")
    page.open_demo("Karate")
    assert page.view.notes.watch == ""
    (saved := tmp_path / "karate.density").write_bytes(exported(page, ".density").read())
    assert b"Sage Moth" not in saved.read_bytes()
    page.open_demo("Call log")
    assert (page.view.notes.watch, page.state.filter.weight) == ("Sage Moth", "count")
    page.drop(saved)
    assert page.view.whole.graph.vertex_count == 34
    page.run("undo")
    assert (page.view.notes.watch, page.state.filter.weight) == ("Sage Moth", "count")


def test_a_run_of_keystrokes_is_undone_as_one(page):
    page.run("pick", ids=[vertex := page.id_of("Sage Moth")])
    for alias in ("B", "Bo", "Boss"):
        page.run("write_note", alias=alias)
    page.run("write_note", tag="driver")
    assert page.view.name_of(vertex) == "Boss"
    page.run("undo")
    assert [(note.alias, note.tag) for note in page.view.notes.entries] == [("Boss", "")]
    page.run("undo")
    assert page.view.notes.entries == ()


def test_users_text_stays_text_in_every_part(page):
    attack = '"><img src=x onerror=alert(1)></textarea>'
    page.run("pick", ids=[page.id_of("Sage Moth")])
    page.run("write_note", alias=attack, tag=attack, text=attack)
    page.run("watch", text=attack)
    page.run("save_view", caption=attack)
    parts = page.run("change", query=attack, table=["scope"])["parts"]
    slow = ["scores", "details", "hierarchy", "notes", "conditions", "picked", "matches", "drawer"]
    for markup in (*parts.values(), *map(page.part, slow)):
        assert "<img" not in markup
    assert "&lt;img" in page.part("notes")


def test_an_excluded_person_is_called_so_and_can_be_found_by_number(page):
    number = page.id_of("Sage Moth")
    page.run("exclude_typed", text=f"+44 {number[1:5]} {number[5:]}")
    page.run("watch", text="SAGE MOTH\nNo One")
    notes = page.part("notes")
    assert notes.index("1 not found") < notes.index("excluded")


def test_a_job_goes_on_through_a_reload_and_can_be_resumed_after_a_cancel(page):
    may_end = threading.Event()

    def slow(progress):
        while not may_end.wait(0.01):
            progress.check()
        return explorer.Graph.from_edges([0, 1, 2], [1, 2, 0])

    open_given(page.session, Case(computed_source("slow", slow)), [])
    case = page.session.destination.case
    page.session = page.session.fork()
    assert answer(page.session, Request("refresh", {}, None, None))["job"]
    assert page.run("take_back", revision=page.session.revision)["shown"]["title"].startswith(
        "Call log"
    )
    assert "slow" in page.part("menus")
    may_end.set()
    assert page.run("open_case", identity=case.id)["shown"]["title"] == "slow"


def test_a_cancel_that_crosses_the_end_of_its_job_still_counts_and_only_once(page):
    page.open_demo("Karate")
    seen = page.session.revision
    page.open_demo("Les Mis")
    for _ in range(2):
        assert page.run("take_back", revision=seen)["shown"]["title"].startswith("Karate")


@pytest.mark.parametrize("has_ended", [False, True])
def test_a_cancelled_undo_leaves_the_history_as_it_was(page, has_ended):
    page.open_demo("Karate")
    page.open_demo("Les Mis")
    seen = page.session.revision
    page.run("undo") if has_ended else page.session.undo()
    assert page.run("take_back", revision=seen)["shown"]["title"].startswith("Les Mis")
    assert page.run("undo")["shown"]["title"].startswith("Karate")
    assert page.run("undo")["shown"]["title"].startswith("Call log")


def test_scores_for_a_level_that_was_left_are_called_off_but_only_in_that_tab(page):
    page.run("change", level=7)
    earlier, other = page.view, page.session.fork()
    page.run("change", level=8)
    with pytest.raises(Cancelled):
        earlier.scores  # noqa: B018
    assert other.view.scores.level == 7


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("change", {"options": {"nodes": "/etc/hostname"}}),
        ("change", {"level": "many"}),
        ("change", {"level": 99}),
        ("choose_community", {"community": 10**6}),
        ("go_to_bound", {"density": "1,5,4"}),
        ("go_to_bound", {"density": "99"}),
        ("go_to_bound", {"size": "2"}),
        ("pick", {"unknown": 1}),
        ("unknown", {}),
    ],
)
def test_a_wrong_command_is_refused_in_words(page, name, arguments):
    before, error = page.state, page.attempt(name, **arguments)["error"]
    assert error
    assert "bug" not in error
    assert page.state == before


@pytest.mark.parametrize("unit", [1e-7, 1, 1000, 1e9])
def test_typing_a_displayed_density_leads_to_its_level(unit):
    weights = [unit * (1 + step**2 / 1e5) for step in range(60)]
    graph = explorer.Graph.from_edges(range(0, 120, 2), range(1, 120, 2), weights)
    view = View.of(Case(computed_source("pairs", lambda _: graph)), PageState())
    outline = outline_of(view)
    shown = [f"{d:.{n - 1}e}" for d, n in zip(outline["density"], outline["digits"], strict=True)]
    assert [level_at_density(view.analysis.chain, float(text)) for text in shown] == [*range(1, 61)]


def test_play_lingers_where_the_rings_begin(page):
    pauses = pd.Series([0, *outline_of(page.view)["playTime"]]).diff().to_numpy()[1:]
    assert pauses[:3].min() > 3 * pauses.min()


def test_a_large_network_shows_a_draft_and_settles_once(page, monkeypatch):
    monkeypatch.setattr("explorer.viewmodel.positions.wants_draft", lambda graph: True)
    monkeypatch.setattr("explorer.viewmodel.positions.MOST_EDGES_AWAITED", 0)
    draft = page.open_demo("Karate")["shown"]
    page.session.settle_layout()
    assert page.session._settling.done.wait(120)
    final = page.run("refresh")["shown"]
    assert (draft["isDraft"], final["isDraft"]) == (True, False)
    assert draft["keys"]["layout"] != final["keys"]["layout"]
    assert (
        page.run("exclude_typed", text=page.view.records.ids[0])["shown"]["keys"]["layout"]
        == final["keys"]["layout"]
    )


def test_a_file_that_changed_on_disk_is_not_mixed_with_earlier_results(tmp_path):
    (path := tmp_path / "edges.txt").write_text("a b\nb c\n")
    case = Case(file_source([path]))
    assert len(case.dataset(case.start, Progress()).records) == 2
    path.write_text("a b\nb d\nd e\n")
    state = case.start.changed(options=replace(case.start.options, drop_duplicates=True))
    with pytest.raises(InputError, match="has changed"):
        case.dataset(state, Progress())


def test_a_case_that_is_let_go_frees_its_data_without_waiting_for_the_collector():
    view = View.of(Case(file_source([DEMOS / "calls.csv"])), PageState())
    warm_up(view)
    assert view.scores
    kept = [weakref.ref(part) for part in (view.analysis.graph.u, view.records.source)]
    gc.disable()
    try:
        del view
        assert [reference() for reference in kept] == [None, None]
    finally:
        gc.enable()


@pytest.mark.parametrize("kind", ["contacts", "similar", "rows"])
def test_an_open_table_follows_its_vertex_into_a_merge(page, kind):
    kept, merged = page.id_of("Sage Moth"), page.id_of("Ash Owl")
    page.run("merge", ids=[kept, merged])
    of_kept, of_merged = (table_of(page.view, TableView(kind, (i,))).rows for i in (kept, merged))
    assert len(of_kept) and of_merged.equals(of_kept)


def test_what_needs_an_excluded_vertex_says_so_in_the_pages_words(page):
    ids, said = (
        [page.id_of("Sage Moth"), page.id_of("Ash Owl")],
        " in the network under these filters",
    )
    page.run("change", table=["contacts", ids[:1]])
    page.run("exclude_typed", text="\n".join(ids))
    with pytest.raises(InputError, match=f"“Sage Moth” is not{said}"):
        page.part("drawer")
    page.run("pick", ids=ids)
    for name in ("focus", "grow", "exclude_picked"):
        assert page.attempt(name)["error"] == f"“2 phones” has nobody{said}."


def test_ids_of_another_network_do_not_spoil_an_exclusion(page):
    page.run("pick", ids=[page.id_of("Sage Moth"), "only in the compared file"])
    page.run("exclude_picked")
    assert page.state.filter.exclude == (page.id_of("Sage Moth"),)
