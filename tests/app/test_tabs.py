"""Tabs share a case. Each undoes its own steps, and a talk changes nothing."""

import random
from dataclasses import dataclass, field

import pytest

from explorer.app import sessions
from explorer.app.registry import run_command
from explorer.app.replies import Request, answer
from explorer.case.workspace import open_case
from tests.app.page import Page, new_server


@pytest.fixture(params=["tab", "server"])
def other(request, page, tmp_path):
    """Another tab on the first demo, of this server or of a second one."""
    other = Page(page.session.store if request.param == "tab" else new_server(), tmp_path)
    other.open_demo("Call log")
    return other


def note(page, name, **texts):
    page.run("pick", ids=[page.id_of(name)])
    page.run("write_note", **texts)


def on_disk():
    return [case.entries for case in new_server().cases.values()]


def test_undo_takes_back_only_the_own_note(page, other):
    note(page, "Sage Moth", text="mine")
    note(other, "Sage Moth", tag="theirs")
    note(other, "Ash Owl", text="theirs too")
    page.run("watch", text="Sage Moth")
    other.run("watch_picked")
    page.run("undo")
    assert page.run("undo")["notice"] == "Undone: the change to a note."
    other.run("refresh")
    for notes in (page.view.notes, other.view.notes):
        assert [(each.tag, each.text) for each in notes.entries] == [
            ("theirs", ""),
            ("", "theirs too"),
        ]
        assert notes.watch == page.id_of("Ash Owl")


def test_undo_leaves_what_another_tab_has_rewritten(page, other):
    note(page, "Sage Moth", text="mine")
    note(other, "Sage Moth", text="mine, and more")
    assert "another tab" in page.run("undo")["notice"]
    assert page.view.notes.entries[0].text == "mine, and more"


def test_merges_exclusions_and_the_reading_are_the_same_in_all_tabs(page, other, tmp_path):
    note(page, "Ash Owl", alias="Boss")
    page.run("merge", ids=[page.id_of("Ash Owl"), page.id_of("Sage Moth")])
    page.run("exclude_typed", text="07700900370")
    page.run("correct", phone_region="GB")
    page.run("weigh", weight="count")
    other.run("pick", ids=[])
    note(other, "Boss", tag="driver")
    (later := Page(new_server(), tmp_path)).open_demo("Call log")
    page.run("refresh")
    for each in (page, other, later):
        assert each.state.filter.exclude == ("+447700900370",)
        assert each.view.whole.graph.vertex_count == 593
        assert [(n.members.ids, n.alias, n.tag) for n in each.view.notes.entries] == [
            ((each.state.filter.merged[0][0],), "Boss", "driver")
        ]
    assert (other.state.filter.weight, later.state.filter.weight) == (None, "count")


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("grow", {}, "and contacts”"),
        ("pick_paths", {}, "paths between them"),
        ("change", {"colour": "level"}, "the change of colour"),
        ("exclude_picked", {}, "excluding 07700900"),
    ],
)
def test_undo_takes_back_what_was_just_done_and_says_so(page, name, arguments, words):
    note(page, "Sage Moth", text="stays")
    page.run("pick", ids=[page.id_of("Ash Owl")], adds=True)
    before = page.state
    page.run(name, **arguments)
    after = page.state
    assert words in page.run("undo")["notice"]
    assert (page.state, len(page.view.notes.entries)) == (before, 1)
    assert words in page.run("redo")["notice"]
    assert page.state == after != before


def test_exclusions_that_overtake_each_other_all_count(page):
    for name in ("Sage Moth", "Ash Owl"):
        run_command(page.session, "exclude_typed", {"text": name})  # whose job is not awaited
    page.run("refresh")
    assert page.view.whole.graph.vertex_count == 593


@pytest.mark.parametrize("steps", [0, 2, 99])
def test_a_talk_leaves_the_screen_and_the_disk_as_they_were(page, steps):
    page.run("exclude_typed", text="07700900370")
    page.run("merge", ids=[page.id_of("Ash Owl"), page.id_of("Sage Moth")])
    page.run("weigh", weight="count")
    page.run("choose_community", community=1)
    before = page.state, on_disk(), list(page.session.history.undoable)
    page.run("present")
    assert page.state.filter.merged == before[0].filter.merged
    page.run("change", colour="level")
    for _ in range(steps):
        page.run("step_talk", by=1)
    page.run("end_talk")
    assert (page.state, on_disk(), page.session.history.undoable) == before


def test_work_can_go_on_from_a_view_with_its_table_and_its_comparison(page):
    page.run("set_period", since="2031-03-20", until="")
    page.run("compare_period", side="before")
    page.run("change", table=["risers"])
    shown = page.state
    page.run("save_view", caption="")
    page.run("end_comparison")
    page.run("lift", names=["since"])
    page.run("exclude_typed", text="Sage Moth")
    page.run("present", number=len(page.view.notes.views) - 1)
    assert "595 phones" in page.part("caption-bar")  # which is composed, since it has no caption
    page.run("end_talk", adopts=True)
    assert shown.contrast and (page.state.contrast, page.state.table) == (
        shown.contrast,
        shown.table,
    )
    assert (page.state.filter.since, len(page.state.filter.exclude)) == ("2031-03-20", 1)


def test_the_sessions_of_closed_pages_are_let_go(page, monkeypatch):
    monkeypatch.setattr(sessions, "GRACE", 0)
    known = sessions.Sessions()
    known.add(page.session)
    for _ in range(5):
        known.close(known.open([]))
    used = known.open([])
    assert len(known) == 2
    for _ in range(2 * sessions.MOST):
        known.open([])
        answer(known[used], Request("refresh", {}, None, None))
    assert len(known) == sessions.MOST + 1


PEOPLE = [f"p{number}" for number in range(14)]
PICK = "pick", None, None  # a step that changes nothing in the model


@dataclass
class Tab:
    """What the model knows of one tab. Each step in `steps` is (key, old value, new value)."""

    page: Page
    weight: str | None = None
    steps: list = field(default_factory=list)


@pytest.mark.parametrize("seed", range(2))
def test_two_tabs_and_restarts_agree_with_a_simple_model(home, tmp_path, seed):
    """The model is one dictionary. Undo puts a value back unless it has changed since."""
    chance, model = random.Random(seed), {}
    rows = {"log.csv": [(a, b) for a in PEOPLE for b in PEOPLE if a < b and chance.random() < 0.6]}

    def written(name):
        lines = [f"{a},{b}\n" for a, b in rows[name]]
        (path := tmp_path / name).write_text("source,target\n" + "".join(lines))
        return path

    def restart():
        store, tabs = new_server(), []
        for _ in range(2):
            page = Page(store, tmp_path)
            page.open(open_case([written("log.csv")]))
            if page.session.offer:
                page.choose("Go on")
            page.run("rename_case", name="Model")  # so that there is a case to come back to
            tabs.append(Tab(page, model.get("weight")))
        return tabs

    def step(tab, key, value):
        tab.steps.append((key, model.get(key), value))
        model[key] = value

    def marked(kind):
        return {key[1] for key, value in model.items() if key[0] == kind and value}

    def act(tab, number):
        page, kind = tab.page, chance.choice("nnnxxmwuuuutf")
        is_merged = {each for pair in marked("merge") for each in pair}
        free = [each for each in PEOPLE if each not in is_merged | marked("exclude")]
        if kind == "n":
            if page.state.picked:  # as an undo has left it
                page.run("pick", ids=[])
                tab.steps.append(PICK)
            page.run("pick", ids=[vertex := chance.choice(PEOPLE[:4])])
            page.run("write_note", text=f"note {number}")
            page.run("pick", ids=[])
            tab.steps.append(PICK)
            step(tab, ("note", vertex), f"note {number}")
            tab.steps.append(PICK)
        elif kind == "x" and len(marked("exclude")) < 3:
            page.run("exclude_typed", text=(vertex := chance.choice(free)))
            step(tab, ("exclude", vertex), True)
        elif kind == "x":
            page.run("readmit", vertex=(vertex := min(marked("exclude"))))
            step(tab, ("exclude", vertex), None)
        elif (
            kind == "m"
            and len(marked("merge")) < 2
            and len(late := sorted(set(free) - set(PEOPLE[:4]))) > 1
        ):
            page.run("merge", ids=(pair := tuple(chance.sample(late, 2))))
            step(tab, ("merge", pair), True)
        elif kind == "w":
            weight = "ties" if tab.weight == "count" else "count"
            page.run("weigh", weight=weight)
            tab.steps.append(("weight", tab.weight, weight))
            tab.weight = model["weight"] = weight
        elif kind == "u" and tab.steps:
            while tab.steps[-1] == PICK and len(tab.steps) > 1:
                page.run("undo")
                tab.steps.pop()
            page.run("undo")
            key, old, new = tab.steps.pop()
            if key == "weight":
                tab.weight = model["weight"] = old
            elif model.get(key) == new:
                model[key] = old
        elif kind == "t":
            if not marked("view"):
                page.run("save_view", caption="talk")
                step(tab, ("view", "talk"), True)
            page.run("present")
            page.run("weigh", weight="count")
            page.run("end_talk")
        elif kind == "f" and len(marked("file")) < 3:
            name = f"carrier {number}.csv"
            rows[name] = [(chance.choice(PEOPLE), f"guest{number}")]
            page.drop(written(name), choice="Add")
            step(tab, ("file", name), True)

    def expected_edges():
        person = {other: kept for kept, other in marked("merge")}
        excluded = {person.get(each, each) for each in marked("exclude")}
        pairs = (pair for name in ["log.csv", *marked("file")] for pair in rows[name])
        ends = (frozenset(person.get(each, each) for each in pair) for pair in pairs)
        return {pair for pair in ends if len(pair) == 2 and not pair & excluded}

    tabs = restart()
    for number in range(150):
        if number % 40 == 39:
            rows["log.csv"].append((chance.choice(PEOPLE), f"newcomer{number}"))
            tabs = restart()
        act(chance.choice(tabs), number)
        for tab in tabs:
            tab.page.run("refresh")
            view = tab.page.view
            graph = view.whole.graph
            edges = zip(graph.ids[graph.u], graph.ids[graph.v], strict=True)
            assert set(map(frozenset, edges)) == expected_edges()
            assert {each.members.ids[0]: each.text for each in view.notes.entries} == {
                vertex: model["note", vertex] for vertex in marked("note")
            }
            assert (view.state.filter.weight, view.state.step) == (tab.weight, None)
            assert len(view.notes.views) == len(marked("view"))
