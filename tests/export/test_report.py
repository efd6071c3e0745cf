"""A report holds no id or name but those that its sender chose, wherever one could hide."""

import base64
import gzip
import html
import io
import json
import re
from dataclasses import replace

import pandas as pd
import pytest

import explorer
from explorer.case import Case, Note, Notes, SavedView, Scope, VertexSet
from explorer.case.sources import graph_source
from explorer.case.workspace import open_case
from explorer.core.options import Condition, ReadOptions, RowFilter
from explorer.export.report import Disclosure, groups_of, usual_disclosure, write_report
from explorer.viewmodel.view import View
from tests.helpers import DEMOS, refusal, run

NAMES = pd.read_csv(DEMOS / "subscribers.csv", dtype=str).set_index("phone")["name"]
EXCLUDED, WATCHED, NOTED, PICKED, CAPTIONED, MERGED, GONE, OWNER, MISSPELT = NAMES.index[:9]


def written(view, disclosure):
    write_report(view, disclosure, file := io.BytesIO())
    return file.getvalue().decode()


def all_text(page):
    """The page with the headers of its frames unpacked."""

    def header(match):
        frame = gzip.decompress(base64.b64decode(match[1]))
        return json.dumps(json.loads(frame[4 : 4 + int.from_bytes(frame[:4], "little")]))

    return html.unescape(re.sub(r'data-frame="(.*?)"', header, page))


def people_in(page):
    text = all_text(page)
    assert "@" not in re.sub(r"(?s)<(style|script type=.module.)>.*?</", "", text)
    return {each for each, name in NAMES.items() if each[1:] in text or name in text}


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    """A case with an id in every place that a report draws on."""
    folder = tmp_path_factory.mktemp("case")
    calls = (DEMOS / "calls.csv").read_text() + f"2031-03-02 10:00:00,+44{MISSPELT[1:]},{OWNER},5\n"
    (log := folder / f"calls44{OWNER[1:]}.csv").write_text(calls)
    people = NAMES.to_frame().assign(email=NAMES.str.replace(" ", "") + "@example.org")
    people.to_csv(folder / "people.csv")
    options = ReadOptions(
        nodes=str(folder / "people.csv"), overrides=((log.name, "date_order", "dmy"),)
    )
    row_filter = RowFilter(
        exclude=(NAMES[EXCLUDED],),
        merged=((MERGED, GONE),),
        where=(Condition("email", tuple(people["email"][:-1])), Condition("duration", low=2)),
    )
    case = open_case([log], options, row_filter)
    state = case.start.changed(level=3, picked=VertexSet((PICKED,)), colour="attribute:email")
    ring = View.of(case, state).community_set(1)
    inside = state.changed(scopes=(Scope(ring),), level=1)
    broken = SavedView("Lost", {"filter": {"exclude": [f"{WATCHED}0x"]}})
    case.notes = Notes(
        WATCHED,
        (
            Note(VertexSet((NOTED,)), "The Boss", "courier", f"Met {NAMES[WATCHED]}."),
            Note(ring, "Harbour gang", text="<i>A secret</i>"),
        ),
        (SavedView.of(f"Watch {NAMES[CAPTIONED]}'s calls", inside), broken),
    )
    assert MISSPELT in " ".join(View.of(case, state).records.notes)
    return View.of(case, state)


def test_a_report_that_names_nobody_holds_no_id_and_no_name(view):
    page = written(view, Disclosure())
    assert people_in(page) == set()
    assert not re.search("Boss|courier|gang|secret", all_text(page))
    for shown in ("around Phone A have", "Without 1 phone", "Only duration: 2 or more", "Lost"):
        assert shown in page
    assert page.index('<meta name="generator" content="Density Explorer">') < 900


def test_a_report_names_exactly_those_whom_the_sender_was_shown(view):
    groups = {group.key: group.ids for group in groups_of(view)}
    expected = {"captioned": [CAPTIONED], "picked": [PICKED], "watched": [WATCHED]}
    assert groups.items() >= (expected | {"noted": [NOTED], "excluded": [EXCLUDED]}).items()
    usual = usual_disclosure(view)
    assert people_in(written(view, usual)) == set(usual.everyone)
    assert set(usual.everyone) == {*groups["central"], CAPTIONED, PICKED}
    fewer = replace(usual, named=usual.named[1::2], featured=(EXCLUDED, WATCHED), with_views=False)
    fewer = replace(fewer, named=tuple(set(fewer.named) - {CAPTIONED}))
    assert people_in(page := written(view, fewer)) == set(fewer.everyone)
    assert "Watch " not in all_text(page)


def test_notes_go_in_only_if_chosen_and_only_on_the_named(view):
    assert "Boss" not in all_text(written(view, Disclosure(featured=(NOTED,))))
    assert "courier" not in all_text(written(view, Disclosure(with_notes=True)))
    page = written(view, Disclosure("<b>", featured=(NOTED,), with_notes=True))
    assert people_in(page) == {NOTED}
    for shown in ("<h1>&lt;b&gt;</h1>", "The Boss", "courier", "Met Phone", "&lt;i&gt;A secret"):
        assert shown in page


def test_a_report_is_about_the_scope_whatever_that_was_called(view):
    ring = view.community_set(2)
    for members, title in ((ring, "Community 2"), (VertexSet(ring.ids[1:], OWNER), "picked out")):
        inside = view.with_state(view.state.changed(scopes=(Scope(members),), level=1))
        page = written(inside, Disclosure(with_views=False))
        assert re.search(f"<h1>callsPhone \\w+.csv › .*{title}</h1>", page)
        assert f"This report is about {len(members.ids)} phones" in page
        assert people_in(page) == set()
        assert set(groups_of(inside)[0].ids) <= set(members.ids)


def test_short_ids_are_found_as_leaders_but_not_taken_for_figures():
    case = Case(graph_source(explorer.load(DEMOS / "karate.csv")))
    case.notes = Notes(views=(SavedView.of("These 12 people around 33 have 5 ties.", case.start),))
    page = written(View.of(case, case.start), Disclosure())
    assert re.search(r"These 12 people around Vertex \w+ have 5 ties", page)


@pytest.mark.parametrize("ends", [([0], [1]), ([0, 0, 0], [1, 2, 3])])
def test_the_smallest_networks_have_a_report(ends, tmp_path):
    explorer.save(explorer.Graph.from_edges(*ends, vertices=4), tmp_path / "small.html")
    assert "The network has 4 vertices" in (tmp_path / "small.html").read_text(encoding="utf-8")


def test_a_scope_without_ties_has_a_report(view):
    alone = view.with_state(view.state.changed(scopes=(Scope(VertexSet((PICKED,))),), level=1))
    assert "This is a single phone." in written(alone, usual_disclosure(alone))


def test_the_command_says_who_is_named_and_save_chooses_alike(tmp_path):
    calls, nodes, out = DEMOS / "calls.csv", DEMOS / "subscribers.csv", tmp_path / "report.html"
    arguments = ["report", calls, "--nodes", nodes, "--out", out, "--title", "March"]
    said = run(*arguments, "--community", 2, "--alpha", 0.5, "--name", PICKED, check=True).stdout
    page = out.read_text(encoding="utf-8")
    assert people_in(page) == people_in(said) and len(people_in(said)) == 16
    assert "<h1>March</h1>" in page and "<dt>granularity</dt><dd>0.5</dd>" in page
    assert 'no vertex "nobody" to name' in refusal(*arguments, "--name", "nobody")
    explorer.save(explorer.load(calls, nodes=nodes), out, names=[NAMES[PICKED]], anonymous=True)
    assert people_in(out.read_text(encoding="utf-8")) == {PICKED}
