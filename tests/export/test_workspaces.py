"""Workspaces of every released version open whole. All their data is invented."""

import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.case import Note, Notes, PageState, SavedView, Scope, VertexSet
from explorer.case.store import CaseStore
from explorer.case.workspace import open_case
from explorer.core.options import Condition, ReadOptions, RowFilter
from explorer.export.downloads import write_download
from explorer.viewmodel.view import View
from tests.app.page import Page
from tests.helpers import DEMOS

HERE = Path(__file__).parent
RELEASED = HERE / "version-1.density"


def reopened(path):
    case = open_case([path])
    return View.of(case, case.start)


def saved(view, path):
    with path.open("wb") as file:
        write_download(view, ".density", file)
    return path


def stored_positions(path, member, view):
    table = pd.read_parquet(io.BytesIO(zipfile.ZipFile(path).read(f"{member}.parquet")))
    return table.set_index("id").loc[view.analysis.graph.ids].to_numpy()


def test_version_1_opens_whole():
    view = reopened(RELEASED)
    summary = view.analysis.summary()
    assert (summary["vertices"], summary["edges"], summary["total_weight"]) == (4, 4, 6)
    assert summary["rows"]["skipped"] == {"excluded vertex": 1, "outside the period": 1}
    assert view.analysis.graph.attributes["name"].tolist() == ["One", "Two", "Three", "Four"]
    assert view.state.level == 2
    assert np.array_equal(view.picture.positions, stored_positions(RELEASED, "positions", view))


def test_the_focus_of_version_1_becomes_the_scope_and_its_watch_list_a_note():
    view = reopened(path := HERE / "version-1-focus.density")
    assert view.state.scope.ids == tuple("pqrstu")
    assert (view.analysis.chain.level <= view.state.level).all()
    assert (view.picked.ids, view.notes.watch) == (("p",), "Person A\nq\nnobody")
    assert np.array_equal(view.picture.positions, stored_positions(path, "shown_positions", view))
    assert view.state.scopes[0].outer_level == 2
    whole = view.with_state(replace(view.state, scopes=()))
    assert whole.analysis.chain.levels["vertices"].tolist() == [6, 12, 14]
    assert np.array_equal(whole.picture.positions, stored_positions(path, "positions", whole))


def test_version_1_keeps_its_rings_filters_look_and_scoring():
    view = reopened(HERE / "version-1-rings.density")
    state = view.state
    assert state.filter == RowFilter("seconds", True, ("z",), "2031-03-02", "2031-03-08", 61)
    assert (state.layout, state.colour, state.size) == ("rings", "attribute:team", "centrality")
    assert (state.level, state.sort, view.scoring[:2]) == (2, "set", ("replicator", 0.5))
    densities = [6.201368471798598, 5.168251513758455, 5.0195204953708314]  # as 0.1 gave them
    assert view.analysis.chain.levels["density"].tolist() == pytest.approx(densities)
    radius = np.hypot(*view.picture.positions.T)
    assert radius[view.picture.level == 1].max() < radius[view.picture.level == 3].min()


def test_version_1_keeps_a_table_of_points():
    view = reopened(HERE / "version-1-points.density")
    assert (view.noun, view.state.colour) == (("point", "points"), "set")
    assert view.analysis.graph.total_weight == pytest.approx(53.028010239204384)
    assert list(view.analysis.graph.attributes) == ["x", "y"]


def test_version_2_opens_whole():
    view = reopened(HERE / "version-2.density")
    state, notes = view.state, view.notes
    assert (state.scope.ids, state.picked.ids) == (tuple("pqrstu"), ("p",))
    where, merged = (Condition("seconds", low=60),), (("x", "y"),)
    assert state.filter == RowFilter("count", exclude=("z",), where=where, merged=merged)
    assert (view.whole.graph.vertex_count, view.whole.graph.total_weight) == (13, 29)
    assert (notes.watch, notes.entries) == ("Person A", (Note(state.picked, "Boss", "red", "林"),))
    views = [(saved.caption, saved.applied_to(state).scopes) for saved in notes.views]
    assert views == [("All", ()), ("The ring", state.scopes)]
    assert view.picture.positions[0].tolist() == [4.5, -7]
    assert view.records.directed and list(view.records.columns) == ["seconds"]


def test_version_3_opens_whole():
    view = reopened(HERE / "version-3.density")
    state, notes = view.state, view.notes
    assert (state.scope.ids, state.picked.ids) == (tuple("pqrst"), ("p",))
    assert (state.options.shared, state.options.within) == (("url",), 60)
    assert state.filter == RowFilter(exclude=("z",))
    # Five accounts share three links, and one of them shares a fourth with a sixth account.
    assert (view.whole.graph.edge_count, view.whole.graph.total_weight) == (11, 31)
    assert (notes.watch, notes.entries) == ("p", (Note(state.picked, "Boss", "red", "林"),))
    views = [(saved.caption, saved.applied_to(state).scopes) for saved in notes.views]
    assert views == [("All", ()), ("The ring", state.scopes)]
    assert view.picture.positions[0].tolist() == [4.5, -7]


@pytest.mark.parametrize("path", sorted(HERE.glob("*.density")), ids=lambda path: path.stem)
def test_every_released_workspace_can_be_loaded_saved_again_and_reported(path, tmp_path):
    first = reopened(path)
    again = reopened(saved(first, tmp_path / "again.density"))
    assert (again.state, again.notes) == (first.state, first.notes)
    assert np.array_equal(again.picture.positions, first.picture.positions)
    assert explorer.analyze(explorer.load(path)).summary() == again.whole.summary()
    write_download(again, ".html", io.BytesIO())


def test_a_workspace_keeps_notes_views_dragged_positions_scope_and_filters(tmp_path):
    nodes = ReadOptions(nodes=str(DEMOS / "subscribers.csv"))
    where = (Condition("duration", low=5), Condition("plan", ("prepaid", "contract")))
    row_filter = RowFilter("count", exclude=("07700900274",), since="2031-03-03", where=where)
    case = open_case([DEMOS / "calls.csv"], nodes, row_filter)
    members = View.of(case, case.start).community_set(1)
    one = VertexSet(members.ids[:1])
    scopes = (Scope(members, 3, (0, 0, 9, 9)),)
    state = case.start.changed(scopes=scopes, picked=one, camera=(1, 2, 3, 4), colour="level")
    case.notes = Notes(
        "Sage Moth",
        (Note(one, "<b>Boss</b>", "=1+1", "林\n雨"), Note(members, "The ring")),
        (SavedView.of("All", case.start), SavedView.of("The ring", state)),
        {state.layout_name: {one.ids[0]: (40.5, -7.0)}},
    )
    view = View.of(case, state)
    path = saved(view, tmp_path / "case.density")
    again = reopened(path)

    assert again.state == replace(state, options=ReadOptions())
    assert (again.state.scope.name, again.state.scopes[0].outer_level) == (members.name, 3)
    assert replace(again.notes, views=()) == replace(case.notes, views=())
    for before, after in zip(case.notes.views, again.notes.views, strict=True):
        assert after.caption == before.caption
        assert after.applied_to(PageState()) == before.applied_to(PageState())
    assert np.array_equal(again.picture.positions, view.picture.positions)
    assert again.picture.positions[0].tolist() == [40.5, -7.0]
    assert again.whole.summary() == view.whole.summary()
    assert {Path(name).suffix for name in zipfile.ZipFile(path).namelist()} == {".json", ".parquet"}
    assert str(DEMOS) not in zipfile.ZipFile(path).read("workspace.json").decode()


def test_the_notes_of_one_case_never_reach_the_workspace_of_another(tmp_path):
    page = Page(CaseStore(is_lasting=False), tmp_path)

    def opened(name, rows):
        (tmp_path / name).write_text(f"source,target\n{rows}")
        page.drop(tmp_path / name)

    opened("first.csv", "suspect,b\nb,c\nc,suspect\n")
    page.run("pick", ids=["suspect"])
    page.run("write_note", alias="suspect")
    page.run("watch", text="suspect")
    page.run("save_view", caption="suspect")
    first = saved(page.view, tmp_path / "first.density")
    opened("second.csv", "b,c\nc,d\n")
    second = saved(page.view, tmp_path / "second.density")
    assert b"suspect" in zipfile.ZipFile(first).read("workspace.json")
    assert b"suspect" not in second.read_bytes()
    assert reopened(second).notes == Notes()


def test_a_damaged_workspace_is_refused_or_unharmed_but_never_misread(tmp_path):
    whole, random = RELEASED.read_bytes(), np.random.default_rng(0)
    summary, refusals = reopened(RELEASED).analysis.summary(), 0
    for place in random.integers(len(whole), size=60):
        flipped = whole[:place] + bytes([whole[place] ^ 0x10]) + whole[place + 1 :]
        for damaged in (flipped, whole[:place]):
            (tmp_path / "case.density").write_bytes(damaged)
            try:
                assert reopened(tmp_path / "case.density").analysis.summary() == summary
            except explorer.InputError as error:
                assert "case.density" in str(error)
                refusals += 1
    assert refusals > 100


def test_a_workspace_from_a_later_version_says_so(tmp_path):
    with zipfile.ZipFile(tmp_path / "later.density", "w") as archive:
        manifest = {"format": "density-explorer workspace", "version": 99}
        archive.writestr("workspace.json", json.dumps(manifest))
    with pytest.raises(explorer.InputError, match="version 99"):
        explorer.load(tmp_path / "later.density")
