"""A report holds no id or name but those that its sender chose, wherever one could hide."""

import base64
import gzip
import html
import io
import json
import re
import string
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.case import Case, Note, Notes, SavedView, Scope, VertexSet
from explorer.case.sources import graph_source
from explorer.case.workspace import open_case
from explorer.core.options import Condition, ReadOptions, RowFilter
from explorer.export.downloads import write_download
from explorer.export.report import Disclosure, usual_disclosure, write_report
from explorer.export.report.choices import groups_of, proposed_words, words_of
from explorer.export.report.marking import marked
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
        nodes=(str(folder / "people.csv"),), overrides=((log.name, "date_order", "dmy"),)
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
    broken = SavedView.of("Lost", state.changed(scopes=(Scope(VertexSet((f"{WATCHED}0x",))),)))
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


def test_a_report_that_names_nobody_holds_no_id_no_name_and_none_of_the_users_words(view):
    page = written(view, Disclosure())
    assert people_in(page) == set()
    assert not re.search("Boss|courier|Harbour gang|secret|Watch |Lost|calls44", all_text(page))
    for shown in ("Phone A", "Without 1 phone", "Filtered by duration", "cannot be drawn"):
        assert shown in page
    assert page.index('<meta name="generator" content="Density Explorer">') < 900


def test_a_report_names_exactly_those_whom_the_sender_was_shown(view):
    groups = {group.key: group.ids for group in groups_of(view)}
    expected = {"picked": [PICKED], "watched": [WATCHED], "noted": [NOTED], "excluded": [EXCLUDED]}
    assert groups.items() >= expected.items()
    usual = usual_disclosure(view)
    assert people_in(written(view, usual)) == set(usual.everyone) == {*groups["central"], PICKED}
    fewer = replace(usual, named=usual.named[1::2], featured=(EXCLUDED, WATCHED), with_views=False)
    assert people_in(page := written(view, fewer)) == set(fewer.everyone)
    assert "Step by step" not in page


def test_notes_go_in_only_if_chosen_and_only_on_the_named(view):
    assert "Boss" not in all_text(written(view, Disclosure(featured=(NOTED,))))
    page = written(view, usual_disclosure(view, anonymous=True, notes=True))
    assert "Harbour gang" in page and not re.search("Boss|courier|Watch ", page)
    page = written(view, usual_disclosure(view, "<b>", [NOTED], anonymous=True, notes=True))
    for shown in ("<h1>&lt;b&gt;</h1>", "The Boss", "courier", "&lt;i&gt;A secret"):
        assert shown in page


def test_words_go_out_exactly_as_the_sender_left_them(view):
    texts = {each.title: each.text for each in words_of(view)}
    edited = {texts["Caption 1"]: "Around 300 calls", texts["Name of the case"]: "March"}
    page = written(view, Disclosure(words=edited))
    assert "<h1>March</h1>" in page and "</b> Around 300 calls</p>" in page
    assert people_in(page) == set()
    asked_for = all_text(written(view, usual_disclosure(view, anonymous=True, own_words=True)))
    assert texts["Caption 1"] in asked_for and "Only duration: 2 or more" in asked_for
    assert "secret" not in asked_for and MISSPELT not in asked_for


def test_the_dialog_proposes_no_note_and_no_text_with_a_likely_name(view):
    proposed = proposed_words(view)
    assert [each.text for each, _, is_ticked in proposed if is_ticked] == ["people.csv", "Lost"]
    assert {each.kind for each, *_ in proposed} == {"name", "filter", "caption", "note", "remark"}


def test_the_command_takes_a_workspaces_words_only_if_asked(view, tmp_path):
    with (workspace := tmp_path / "case.density").open("wb") as file:
        write_download(view, ".density", file)
    arguments = ["report", workspace, "--out", (out := tmp_path / "report.html"), "--anonymous"]
    run(*arguments, check=True)
    assert people_in(out.read_text("utf-8")) == set()
    run(*arguments, "--own-words", check=True)
    assert f"Watch {NAMES[CAPTIONED]}'s calls" in all_text(out.read_text("utf-8"))


def test_a_report_is_about_the_scope_whatever_that_was_called(view):
    ring = view.community_set(2)
    for members, title in ((ring, "Community 2"), (VertexSet(ring.ids[1:], OWNER), "picked out")):
        inside = view.with_state(view.state.changed(scopes=(Scope(members),), level=1))
        page = written(inside, Disclosure(with_views=False))
        assert re.search(f"<h1>.*{title}</h1>", page)
        assert re.search(f"{len(members.ids)} phones and .* out of a network of", page)
        assert people_in(page) == set()
        assert set(groups_of(inside)[0].ids) <= set(members.ids)


@pytest.fixture(scope="module")
def shared_holder(tmp_path_factory):
    """A table in which four phones of the first ring have one holder."""
    graph = explorer.load(DEMOS / "calls.csv")
    ring = graph.ids[explorer.communities(graph).members(1)]
    people = NAMES.to_frame().assign(holder=NAMES, address=NAMES.index.str[-3:] + " Quay Lane")
    people["imei"] = 490154203200000 + np.arange(len(people))
    people.loc[ring[:4], ["holder", "address", "imei"]] = (
        "Orvin Tolk",
        "7 Mill Yard",
        356938035643809,
    )
    people.to_csv(path := tmp_path_factory.mktemp("holder") / "people.csv")
    return path


def test_what_a_ring_shares_stays_out_unless_its_column_is_asked_for(shared_holder, tmp_path):
    out = tmp_path / "report.html"
    arguments = ["report", DEMOS / "calls.csv", "--nodes", shared_holder, "--out", out]
    assert "names nobody" in run(*arguments, "--anonymous", check=True).stdout
    assert not re.search("Tolk|Mill Yard|3569380|calls.csv", all_text(out.read_text("utf-8")))
    graph = explorer.load(DEMOS / "calls.csv", nodes=shared_holder)
    explorer.save(graph, out, anonymous=True, attributes=["address"])
    assert re.findall("Tolk|Mill Yard|3569380", all_text(out.read_text("utf-8")))[-1:] == [
        "Mill Yard"
    ]
    with pytest.raises(explorer.InputError, match='no attribute "adress"'):
        explorer.save(graph, out, attributes=["adress"])


def test_a_legend_has_values_only_if_their_column_is_allowed(shared_holder):
    case = open_case([DEMOS / "calls.csv"], ReadOptions(nodes=(str(shared_holder),)))
    view = View.of(case, case.start.changed(colour="attribute:address"))
    assert "Mill Yard" in all_text(written(view, Disclosure(attributes=("address",))))
    assert not re.search("Mill Yard|Quay Lane", all_text(written(view, Disclosure())))


def test_a_view_without_a_caption_gets_a_sentence_without_the_leaders_alias():
    case = Case(graph_source(explorer.load(DEMOS / "karate.csv")))
    entries = tuple(Note(VertexSet((leader,)), "The Sensei") for leader in ("0", "33"))
    view = replace(
        View.of(case, case.start),
        notes=Notes(entries=entries, views=(SavedView.of("", case.start),)),
    )
    page = written(view, usual_disclosure(view, anonymous=True, own_words=True))
    assert "Sensei" not in page and re.search(r"<b>1.</b> \w+", page)


def test_likely_names_are_marked_however_they_are_spelled():
    people = pd.DataFrame({"name": ["Pearl Lynx", "Zoë Owl", None], "town": ["Old Quay", "A", "A"]})
    graph = explorer.load(nx.path_graph(["07700900803", "200", "user_7"]))
    case = Case(graph_source(replace(graph, attributes=people)))
    expected = {
        "pearl lynx calls ZOE": ["pearl lynx", "ZOE"],
        "Ring (07700) 900803 or 0770 0999 999": ["(07700) 900803", "0770 0999 999"],
        "200 is the boss, not 2000": ["200"],
        "pearl_owl_calls.csv": ["pearl", "owl"],
        "Ask user 7, a@b.org or the old quay": ["user 7", "a@b.org", "old quay"],
        "A ring of 11 met on 2031-03-17": [],
    }
    found = marked(View.of(case, case.start), list(expected))
    assert {"".join(pieces): pieces[1::2] for pieces in found} == expected


def test_a_step_shows_the_label_the_ring_and_the_arrows_of_the_talk():
    case = open_case([DEMOS / "calls.csv"], ReadOptions(nodes=(str(DEMOS / "subscribers.csv"),)))
    saved = SavedView.of("", case.start.changed(picked=VertexSet((PICKED,))))
    view = replace(View.of(case, case.start), notes=Notes(views=(saved,)))
    assert view.analysis.chain.level[view.number_of(PICKED)] > 1  # the slider has not reached it
    assert PICKED in [each for group in groups_of(view) for each in group.ids]
    for named, label in (((PICKED,), NAMES[PICKED]), ((), r"Phone \w+")):
        step = written(view, Disclosure(named=named)).partition('class="step"')[2]
        step = step.partition("</figure>")[0]
        assert re.search(f">{label}</span>", step)
        assert step.count("<circle") == 1 and "<polygon" in step


@pytest.mark.parametrize("seed", range(3))
def test_no_unique_word_of_somebody_unticked_is_in_any_report(seed, tmp_path):
    random, owners = np.random.default_rng(seed), {}

    def word(*whose):
        text = "".join(random.choice(list(string.ascii_lowercase), 10))
        owners[text] = set(whose)
        return text

    network = nx.planted_partition_graph(4, 12, 0.7, 0.03, seed=seed)
    ids = [word(vertex) for vertex in range(len(network))]
    shared = [word() for _ in range(8)]  # each by a whole community, or by half of one
    people = pd.DataFrame({"id": ids, "name": [word(vertex) for vertex in range(len(network))]})
    people["street"], people["device"] = np.repeat(shared[:4], 12), np.repeat(shared[::-1], 6)
    people["email"] = [word() for _ in ids]
    ends = random.permuted(np.array(ids)[np.repeat(list(network.edges), 6, axis=0)], axis=1)
    rows = pd.DataFrame(random.permutation(ends), columns=["caller", "callee"])
    rows["time"] = pd.date_range("2031-03-01", periods=len(rows), freq="h")
    rows["memo"] = random.choice(memos := [word() for _ in range(9)], len(rows))
    rows.loc[len(rows) // 2 :, ["caller", "callee"]] = rows.iloc[len(rows) // 2 :, :2].replace(
        ids[5], word()
    )
    rows.to_csv(log := tmp_path / f"{word()}.csv", index=False)
    people.to_csv(table := tmp_path / f"{word()}.csv", index=False)

    options = ReadOptions(nodes=(str(table),), overrides=((log.name, "date_order", "dmy"),))
    where = (Condition("memo", tuple(memos[1:])),)
    case = open_case([log], options, RowFilter(exclude=(ids[1],), merged=(ids[2:4],), where=where))
    plain = View.of(case, case.start)
    group = VertexSet(plain.community_set(1).ids, word())
    looks = [{"colour": f"attribute:{column}"} for column in ("street", "device", "email")]
    looks += [{"picked": VertexSet((ids[0],), word())}, {"picked": group}, {"folded": True}]
    looks += [{"scopes": (Scope(group),)}, {"filter": replace(case.start.filter, words=memos[1])}]
    states = [case.start.changed(**look) for look in looks]
    entries = [Note(VertexSet((ids[n],)), word(n), word(n), word(n)) for n in network]
    entries.append(Note(group, word(), word(), word()))
    views = tuple(SavedView.of(word() if n % 2 else "", state) for n, state in enumerate(states))
    notes = Notes(" ".join(ids[:9]), tuple(entries), views)
    view = replace(View.of(case, states[random.integers(len(states))]), notes=notes)

    # This one goes first, so that whatever it leaves in a cache would show in the others.
    everything = usual_disclosure(view, None, ids, False, list(people)[2:], True, True)
    text = all_text(written(view, everything))
    assert sum(each in text for each in owners) > 4 * len(ids)
    text = all_text(written(view, Disclosure()))
    assert [each for each in owners if each in text] == []
    ticked = {int(vertex) for vertex in random.choice(len(ids), 8)}
    words = {text: text for text in everything.words if owners.get(text)}  # notes on anybody
    allowed = Disclosure(featured=tuple(ids[vertex] for vertex in ticked), words=words)
    text = all_text(written(view, allowed))
    assert {frozenset(owners[each]) for each in owners if each in text} == {
        frozenset({vertex}) for vertex in ticked
    }


@pytest.mark.parametrize("ends", [([0], [1]), ([0, 0, 0], [1, 2, 3])])
def test_the_smallest_networks_have_a_report(ends, tmp_path):
    explorer.save(explorer.Graph.from_edges(*ends, vertices=4), tmp_path / "small.html")
    assert "4 vertices and" in (tmp_path / "small.html").read_text(encoding="utf-8")


def test_a_scope_without_ties_has_a_report(view):
    alone = view.with_state(view.state.changed(scopes=(Scope(VertexSet((PICKED,))),), level=1))
    assert "1 phone and 0 ties" in written(alone, usual_disclosure(alone))


def test_the_command_says_who_is_named_and_save_chooses_alike(tmp_path):
    calls, nodes, out = DEMOS / "calls.csv", DEMOS / "subscribers.csv", tmp_path / "report.html"
    arguments = ["report", calls, "--nodes", nodes, "--out", out, "--title", "March"]
    said = run(*arguments, "--community", 2, "--alpha", 0.5, "--name", PICKED, check=True).stdout
    page = out.read_text(encoding="utf-8")
    assert people_in(page) == people_in(said) > {PICKED}
    assert "<h1>March</h1>" in page and "<dt>granularity</dt><dd>0.5</dd>" in page
    assert 'no vertex "nobody" to name' in refusal(*arguments, "--name", "nobody")
    explorer.save(explorer.load(calls, nodes=nodes), out, names=[NAMES[PICKED]], anonymous=True)
    assert people_in(out.read_text(encoding="utf-8")) == {PICKED}
