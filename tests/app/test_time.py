"""Time, direction, merges and conditions as the page offers them, checked against pandas."""

import html
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from explorer.case import Case, PageState
from explorer.case.sources import file_source
from explorer.case.state import TableView
from explorer.core.options import ReadOptions, RowFilter
from explorer.drawing.picture import Viewport
from explorer.viewmodel.frames import ACTIVE, frame_of, paint_of
from explorer.viewmodel.hovering import hover_at
from explorer.viewmodel.listing import filter_list, located_rows
from explorer.viewmodel.playing import playback_of, window_frame
from explorer.viewmodel.tables import table_of
from explorer.viewmodel.timeline import axis_of, period_fields, seconds_of
from tests.app.page import Page, new_server
from tests.helpers import DEMOS

OLD, NEW = ([f"07700900{hundred}0{n}" for n in range(9)] for hundred in "01")
CALLS = pd.read_csv(DEMOS / "phone_swap.csv", dtype={"caller": str, "callee": str})
TRANSFERS = pd.read_csv(DEMOS / "transfers.csv")
FILTER_TAB = ("period", "break-marks", "conditions")


def show(page, path, weight=None, **options):
    row_filter = RowFilter(weight=weight)
    state = PageState(ReadOptions(**options), row_filter, row_filter)
    page.open(Case(file_source([path]), state))
    if page.session.offer:
        page.choose("Open")
    return page


@pytest.fixture
def blank(home, tmp_path):
    return Page(new_server(), tmp_path)


@pytest.fixture
def swap(blank):
    return show(blank, DEMOS / "phone_swap.csv", nodes=str(DEMOS / "phone_swap_subscribers.csv"))


@pytest.fixture
def bank(blank):
    return show(blank, DEMOS / "transfers.csv", "amount")


@pytest.fixture
def written(blank, tmp_path):
    def opened(text, name="rows.csv", **options):
        (tmp_path / name).write_text(text)
        return show(blank, tmp_path / name, **options)

    return opened


def table(page, kind, *about):
    return table_of(page.view, TableView(kind, about)).rows


def ties(graph):
    return set(map(frozenset, zip(graph.ids[graph.u], graph.ids[graph.v], strict=True)))


def pairs(rows):
    return set(map(frozenset, zip(rows["caller"], rows["callee"], strict=True)))


def test_a_break_leads_to_the_ring_on_its_old_and_its_new_phones(swap):
    assert "17 Mar 2031" in swap.part("findings") and "17 Mar 2031" in swap.part("break-marks")
    swap.run("follow_finding", number=0)
    assert list(swap.view.picked.ids) == OLD + NEW and "went quiet" in swap.part("findings")
    assert swap.part("comparison").count(">Merge<") == 9
    contrast = swap.state.contrast
    swap.run("undo")
    assert not swap.state.contrast and not swap.state.picked
    swap.run("compare_at", time=seconds_of(table(swap, "breaks")["time"]).item())
    assert swap.state.contrast == contrast
    for number, change in table(swap, "changed")["change"].items():
        swap.run("pick_changed", number=number)
        assert list(swap.view.picked.ids) == {"formed": NEW, "went quiet": OLD}[change]
    assert set(table(swap, "risers")["id"].head(8)) <= set(NEW)
    assert set(table(swap, "fallers")["id"].head(8)) <= set(OLD)
    used = 0
    for side in (0, 1):
        swap.run("show_side", side=side)
        used += swap.view.whole.graph.account.used
        assert "went quiet" in swap.part("comparison")
    assert used == len(CALLS)


@pytest.mark.parametrize("side", ["before", "after"])
def test_a_period_is_compared_with_the_time_beside_it(swap, side):
    swap.run("set_period", since="2031-03-10", until="2031-03-19")
    swap.run("compare_period", side=side)
    day = CALLS["time"].str[:10]
    beside = CALLS[day < "2031-03-10" if side == "before" else day > "2031-03-19"]
    rows = pd.concat([table(swap, "risers"), table(swap, "fallers")]).set_index("id")
    assert rows.loc[NEW[1 if side == "after" else 0], f"contacts_{side}"] == sum(
        NEW[1 if side == "after" else 0] in pair for pair in pairs(beside)
    )


def test_another_case_is_compared_if_it_shares_ids(written):
    meetings = written(
        "source,target\nora,pim\npim,quill\nquill,rusk\n", "meetings.csv"
    ).session.case
    strangers = written("source,target\nx,y\n", "strangers.csv").session.case
    page = written("source,target\nora,pim\nora,quill\nora,tarn\n")
    assert "meetings.csv" in page.part("period")
    page.run("compare_case", identity=meetings.id)
    assert set(table(page, "risers")["id"]) == {"ora", "tarn"}
    assert "rusk" in page.part("comparison")
    page.run("compare_case", identity=strangers.id)
    assert "no id in common" in page.part("comparison")


@pytest.mark.parametrize("in_scope", [False, True])
def test_a_window_shows_what_its_period_then_keeps(swap, in_scope):
    if in_scope:
        swap.run("pick", ids=OLD + NEW)
        swap.run("focus")
    view, steps = swap.view, len(swap.session.history.undoable)
    viewport = view.picture.fitted(600, 400)
    first, last = (window_frame(view, n, viewport, 1).header["scene"]["vertices"] for n in (0, 90))
    assert all(first[name] == last[name] for name in first.keys() - {"level"})
    assert len(swap.session.history.undoable) == steps
    lit = {each for each, level in zip(last["id"], last["level"], strict=True) if level == ACTIVE}
    assert set(NEW) <= lit and not lit & set(OLD[2:])

    shown = swap.run("keep_window", number=90)["shown"]
    since, until = swap.state.filter.since, swap.state.filter.until
    wanted = pairs(CALLS[CALLS["time"].between(since, until)])
    wanted = {pair for pair in wanted if not in_scope or pair <= {*OLD, *NEW}}
    assert ties(swap.view.analysis.graph) == wanted
    assert shown["outline"]["vertices"][shown["level"] - 1] == len(lit)
    assert np.array_equal(swap.view.picture.positions, view.picture.positions)
    assert playback_of(swap.view).period(0) == (since, until)  # Play goes on from there


@pytest.mark.parametrize(
    "times",
    [
        [7, 7, 7],
        [0, 1, 9],
        [1990, 1991, 2020],
        [0.1, 0.25, 0.7],
        [-50, 0, 2_400_000],
        ["2031-03-01", "2031-03-02", "2031-03-03"],
        ["2031-03-01 10:00:00.25", "2031-03-01 10:00:01.5", "2031-03-01 10:00:02.75"],
        ["1961-03-01", "1990-01-01", "2031-03-03"],
    ],
)
def test_the_windows_miss_no_row_on_any_scale_of_time(written, times):
    page = written("source,target,time\n" + "".join(f"a,b{n},{t}\n" for n, t in enumerate(times)))
    playback = playback_of(page.view)
    graphs = [playback.graph(number) for number in range(playback.count)]
    assert len(set().union(*map(ties, graphs))) == 3
    assert "play-time" in "".join(map(page.part, FILTER_TAB))
    for number in [n for n, graph in enumerate(graphs) if not graph.edge_count][:1]:
        assert "Nothing happened" in page.attempt("keep_window", number=number)["error"]


@pytest.mark.parametrize("layout", ["network", "rings"])
def test_stopping_the_play_recolours_and_moves_nobody(swap, layout):
    swap.run("change", layout=layout)
    before = swap.view
    swap.run("keep_window", number=90)
    after = swap.view
    assert np.array_equal(after.picture.positions, before.picture.positions)
    assert np.array_equal(after.colours.of_vertex, before.colours.of_vertex)


def test_a_row_dated_1970_flattens_no_chart_and_hides_no_swap(written):
    rows = CALLS.assign(time=CALLS["time"].mask(CALLS.index == 50, "1970-01-01 00:00:00"))
    page = written(rows.to_csv(index=False))
    assert axis_of(page.view).ends == ["1 Mar 2031", "28 Mar 2031"]
    assert "leaves out 1 row" in page.part("period")
    assert "9 phones seem to have been replaced around 17 Mar" in page.part("findings")


def test_seconds_are_shown_and_typed_as_days(written):
    seconds = (pd.to_datetime(CALLS["time"]) - pd.Timestamp("2031-03-01")).dt.total_seconds()
    page = written(CALLS.assign(time=seconds.astype(int)).to_csv(index=False))
    assert "replaced around day 16" in page.part("findings")  # by the rhythm of day and night
    page.run("set_period", since="3", until="5")
    assert page.view.whole.graph.account.used == (seconds // 86400).between(3, 5).sum()
    assert period_fields(page.view, page.state.filter) == ("3", "5")
    page.run("change", in_days=False)
    assert period_fields(page.view, page.state.filter) == ("259200", "518399")
    assert page.attempt("set_period", since="soon", until="")["error"].startswith('"from" must')


def test_numbered_periods_play_one_by_one(written):
    page = written("source,target,time\n" + "".join(f"a,b{n},{n}\n" for n in range(1, 12)))
    playback = playback_of(page.view)
    assert [playback.period(n) for n in range(playback.count)] == [
        (str(n), str(n)) for n in range(1, 12)
    ]
    assert axis_of(page.view).ends == ["time 1", "time 11"]


def test_risers_show_the_share_by_which_they_are_ranked(swap):
    swap.run("follow_finding", number=0)
    risers, fallers = table(swap, "risers"), table(swap, "fallers")
    assert (risers["share_after"] > risers["share_before"]).all()
    assert (fallers["share_after"] < fallers["share_before"]).all()
    assert f">{risers['share_after'].iloc[0]:.1%}<" in swap.part("comparison")


def test_only_amounts_pass_through_whatever_the_weight(blank):
    mule = TRANSFERS["receiver"][TRANSFERS["sender"] == "Lantern Imports"].iloc[0]
    got, sent = (
        TRANSFERS["amount"][TRANSFERS[end] == mule].sum() for end in ("receiver", "sender")
    )
    page = show(blank, DEMOS / "transfers.csv", "ties")
    page.run("pick", ids=[mule])
    assert int(re.search(r'"pass-through">(\d+)%', page.part("details"))[1]) == pytest.approx(
        100 * sent / got, abs=1.5
    )
    page = show(blank, DEMOS / "phone_swap.csv", "duration")
    page.run("pick", ids=OLD[:1])
    assert "passes through" not in page.part("details")


def test_a_merged_id_is_found_watched_and_annotated_as_the_person(swap):
    old, new = OLD[0], NEW[0]
    swap.run("pick", ids=[new])
    swap.run("write_note", tag="burner")
    swap.run("watch_picked")
    swap.run("merge", ids=[old, new])
    assert swap.view.picked.ids == (old,)
    assert "burner" in swap.part("details")
    (row,) = located_rows(swap.view, [new])
    assert (row["name"], row["absence"]) == ("Ash Elk = Teal Moth", "")
    assert table(swap, "watched")[["id", "tag"]].values.tolist() == [[old, "burner"]]
    assert len(table(swap, "rows", old)) == CALLS.isin([old, new]).any(axis=1).sum()
    assert "already" in swap.attempt("merge", ids=[new, old])["error"]
    swap.run("lift_entry", field="merged", place=0)
    assert swap.view.picked.ids == (new,)


def test_a_merge_keeps_the_id_that_is_in_the_scope(swap):
    swap.run("pick", ids=NEW)
    swap.run("focus")
    swap.run("merge", ids=[OLD[0], NEW[0]])
    assert list(swap.view.analysis.graph.ids) == NEW


def test_conditions_on_rows_and_on_attributes_add_up_and_can_name_nobody(swap):
    people = pd.read_csv(DEMOS / "phone_swap_subscribers.csv", dtype=str)
    duration, district = 0, 2
    swap.run("keep_range", place=duration, low="60", high="")
    for value in ("Harbour", "Mill Lane", "Northfield"):
        swap.run("keep_value", place=district, value=value)
    swap.run("keep_value", place=district, value="Mill Lane", kept=False)
    kept = set(people["phone"][people["district"].isin(["Harbour", "Northfield"])])
    wanted = {pair for pair in pairs(CALLS[CALLS["duration"] >= 60]) if pair <= kept}
    assert ties(swap.view.whole.graph) == wanted
    assert "never" in swap.attempt("keep_value", place=district, value="Atlantis")["error"]
    assert "empty" in swap.attempt("keep_range", place=duration, low="5", high="-1")["error"]

    swap.run("merge", ids=[OLD[0], NEW[0]])
    swap.run("exclude_typed", text="Gold Pike")
    named, plain = (str(filter_list(swap.view, names_nobody)) for names_nobody in (False, True))
    for word in ("Teal Moth", "Ash Elk", "Gold Pike", "Harbour"):
        assert word in named and word not in plain


@pytest.mark.parametrize("in_scope", [False, True])
def test_arrows_carry_the_totals_of_each_way(bank, in_scope):
    bank.run("pick", ids=["Millstone Bakery"])
    if in_scope:
        bank.run("focus")
    view, totals = bank.view, TRANSFERS.groupby(["sender", "receiver"])["amount"].sum()
    arrows, graph = paint_of(view).arrows, view.analysis.graph
    assert len(arrows.edges) == 45
    one, other = graph.ids[graph.u[arrows.edges]], graph.ids[graph.v[arrows.edges]]
    for weight, ends in ((arrows.forward, [one, other]), (arrows.backward, [other, one])):
        assert np.allclose(weight, totals.reindex(pd.MultiIndex.from_arrays(ends), fill_value=0))
    x, y = arrows.ends(view.picture)[:, 0].mean(axis=0)
    tip = html.unescape(hover_at(view, x, y, 1000)["html"])
    assert f"{one[0]} → {other[0]}" in tip and f"{other[0]} → {one[0]}" in tip
    contacts = table(bank, "contacts", "Millstone Bakery").set_index("id")
    paid = totals["Millstone Bakery"]
    assert np.allclose(contacts["weight_out"][paid.index], paid)


def test_the_mules_alone_have_the_colour_of_passing_through(bank):
    bank.run("change", colour="flow")
    entry = paint_of(bank.view).colouring.entry
    mules = TRANSFERS["receiver"][TRANSFERS["sender"] == "Lantern Imports"]
    assert set(bank.view.analysis.graph.ids[entry == entry.max()]) == set(mules)


def test_paths_follow_direction_and_then_time(written):
    rows = ["a,z1,5", "z,z1,6", "a,b,4", "b,c,3", "c,z,9", "a,d,1", "d,e,2", "e,f,3", "f,z,4"]
    page = written("sender,receiver,time\n" + "\n".join(rows))
    page.run("pick", ids=["a", "z"])
    for follows, via in (("ties", "z1"), ("direction", "b → c"), ("time", "d → e → f")):
        page.run("change", paths=follows)
        assert table(page, "paths")["via"].tolist() == [via]
    page.run("pick_paths")
    assert page.view.picked.ids == ("a", "d", "e", "f", "z")


def test_a_file_without_time_and_direction_shows_neither(blank):
    page = show(blank, DEMOS / "karate.csv")
    assert paint_of(page.view).arrows is None
    assert not "".join(map(page.part, FILTER_TAB[:2])).strip()
    for ids in (["1"], ["1", "2"]):
        page.run("pick", ids=ids)
        details = page.part("details")
        assert not any(word in details for word in ("strip", "passes", "paths follow", "rows in"))


@pytest.mark.parametrize(
    ("rows", "has_arrows"),
    [
        ("source,target\na,b\nb,c\n", False),
        ("source,target\na,b\nb,a\nb,c\nc,b\n", False),
        ("source,target\na,b\nb,a\nb,c\n", True),
        ("sender,receiver\na,b\nb,c\n", True),
    ],
)
def test_the_header_of_any_edge_list_is_no_sign_of_direction(written, rows, has_arrows):
    assert bool(paint_of(written(rows).view).arrows) == has_arrows


def test_rows_with_open_starts_and_filters_that_leave_no_time_break_no_part(written):
    edges = '<edge source="a" target="b" end="3"/><edge source="b" target="c" start="2" end="9"/>'
    edges += '<edge source="c" target="a" start="8"/>'
    nodes = "".join(f'<node id="{each}"/>' for each in "abc")
    graph = f'<graph mode="dynamic"><nodes>{nodes}</nodes><edges>{edges}</edges></graph>'
    page = written(f'<gexf xmlns="http://gexf.net/1.3" version="1.3">{graph}</gexf>', "spells.gexf")
    page.run("keep_window", number=0)
    assert ties(page.view.whole.graph) == {frozenset("ab"), frozenset("bc")}
    page.run("compare_period", side="after")
    assert all(map(page.part, (*FILTER_TAB, "details")))

    page = written("caller,callee,time,kind\na,b,1,sms\nb,c,2,sms\nc,d,,call\nd,e,3,sms\n")
    page.run("keep_value", place=0, value="call")
    page.run("exclude_typed", text="a\nb")
    for ids in (["a"], ["a", "b"], ["c"], ["c", "d"]):
        page.run("pick", ids=ids)
        assert "id" in "".join(map(page.part, (*FILTER_TAB, "details")))


def test_merges_and_conditions_come_back_with_the_same_files(swap, tmp_path):
    swap.run("merge", ids=[OLD[0], NEW[0]])
    swap.run("keep_range", place=0, low="", high="600")
    swap.run("keep_value", place=2, value="Harbour")
    later = Page(new_server(), tmp_path)
    show(later, DEMOS / "phone_swap.csv", nodes=str(DEMOS / "phone_swap_subscribers.csv"))
    assert later.state.filter == swap.state.filter != RowFilter()


def test_the_second_side_is_square_in_the_map_the_scene_and_the_legend(written):
    view = written("person,film\nora,x\n", two_mode=True).view
    picture = replace(view.picture, positions=np.array([[1, 1], [9, 1]], np.float32))
    view.__dict__["picture"] = picture
    frame = frame_of(view, Viewport(0, 0, 60, 600, 120), 1)
    vertices = frame.header["scene"]["vertices"]
    assert dict(zip(vertices["id"], vertices["isSquare"], strict=True)) == {"ora": False, "x": True}
    assert "square" in frame.header["legend"]
    painted = set(np.frombuffer(frame.pixels, "<u4") >> 8)
    off = int(60 * vertices["radius"][0] * 0.82)  # in the corner of a square as large as the disc
    corners = [(60 + off) * 600 + x + off for x in (60, 540)]
    assert [corner in painted for corner in corners] == [False, True]
