"""Opening files, answering questions, and correcting a reading."""

import html
import io
import json
import re

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.case.checksums import files_in
from explorer.case.sources import file_source
from explorer.case.workspace import open_case
from explorer.core.options import ReadOptions
from explorer.export.downloads import write_download
from explorer.progress import Progress
from tests.app.page import Page, new_server
from tests.helpers import DEMOS, ROOT, refusal

FIELD_CASES = ROOT / "tests" / "reading" / "field_cases"
SPELLINGS = (
    "caller,callee,duration\n07700 900001,07700 900002,5\n+447700900001,07700 900003,6\n"
    "07700 900002,07700 900003,7\n07700 900003,07700 900004,8\n07700 900004,07700 900005,9\n"
)


@pytest.fixture
def write(tmp_path):
    def written(name, text):
        (path := tmp_path / "files" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    return written


def answers(page):
    """The question's buttons: their text, and the arguments that they send."""
    found = re.findall(
        r'<button [^>]*?data-command="answer" data-arguments="(.*?)">(.*?)</button>',
        page.part("reading"),
        re.S,
    )
    return {html.unescape(text): json.loads(html.unescape(sent)) for sent, text in found}


def choose(page, words):
    return page.run("answer", **next(v for text, v in answers(page).items() if words in text))


def ties(page):
    graph = page.view.whole.graph
    return {frozenset(pair) for pair in zip(graph.ids[graph.u], graph.ids[graph.v], strict=True)}


def saved(page, path):
    write_download(page.view, path.suffix, file := io.BytesIO())
    path.write_bytes(file.getvalue())
    return path


@pytest.mark.parametrize(
    "name",
    ["bandicoot_records", "phone_log_parties.xlsx", "ragged_rows.csv", "ucinet_two_matrices.dl"],
)
def test_an_answer_gives_the_network_that_it_promises(page, name):
    page.drop(FIELD_CASES / name)
    assert not re.search(r"--\w|\w=['T]", html.unescape(page.part("reading")))
    promise, arguments = next(iter(answers(page).items()))
    page.run("answer", **arguments)
    graph = page.view.whole.graph
    assert (page.view.case.name, page.session.question) == (name, None)
    if name == "bandicoot_records":  # one answer serves all four files, and is shown for the first
        assert (graph.vertex_count, graph.edge_count) == (10, 18)
    else:
        assert f"{graph.vertex_count} vertices and {graph.edge_count} ties" in promise


def test_an_answer_about_one_file_leaves_the_other_alone(page, write):
    rows = 'source,target,weight\n{},x,"1,250"\n'
    page.drop(write("north.csv", rows.format("a")), write("south.csv", rows.format("b")))
    choose(page, "It means 1250")
    assert "south.csv" in str(page.session.question.error)
    choose(page, "It means 1.25")
    assert sorted(page.view.whole.graph.weight) == [1.25, 1250]


def test_an_answer_about_one_files_dates_does_not_misdate_another(page, write):
    rows = "source,target,date\n{},x,02/03/2031\n"
    page.drop(write("north.csv", rows.format("a")), write("south.csv", rows.format("b")))
    choose(page, "The month is first")
    choose(page, "The day is first")
    assert list(page.view.records.rows([0, 1])["time"].dt.month) == [2, 3]


def test_a_bad_time_is_pointed_out_without_holding_up_the_network(page, write):
    rows = "".join(f"a,b{day},2031-03-{day}\n" for day in (21, 22, 23, 24, 25, 45, 26))
    page.drop(write("log.csv", "source,target,date\n" + rows))
    assert len(ties(page)) == 7 and "Not all its times" in page.part("data")
    page.run("change", panel="data", inspected="log.csv")
    choose(page, "Skip and count")
    assert "Not all its times" not in page.part("data")


def test_a_failed_file_leaves_the_network_and_is_resumed_with_its_answers(page, write):
    before = page.view.case
    rows = 'source,target,weight\n{},x,"1,250"\n'
    page.drop(write("north.csv", rows.format("a")), write("south.csv", rows.format("b")))
    choose(page, "It means 1250")
    failed = page.session.question.case
    page.session = page.session.fork()
    assert "south.csv" in page.part("reading")
    page.run("drop_question")
    assert (page.view.case, page.part("reading")) == (before, "")
    page.run("open_case", identity=failed.id)
    choose(page, "It means 1250")
    assert page.view.whole.graph.total_weight == 2500


def test_answers_come_back_in_another_tab_and_another_run(page, tmp_path):
    page.drop(log := FIELD_CASES / "phone_log_one_number.csv")
    page.run("answer", changes={"owner": None, "target": "number"}, table=log.name, owner="Ora")
    for store in (page.session.store, new_server()):
        (other := Page(store, tmp_path)).drop(log)
        assert ties(other) == ties(page) and all("Ora" in tie for tie in ties(other))


def test_an_owner_for_all_files_can_be_taken_back_for_one(page):
    page.drop(FIELD_CASES / "bandicoot_records")
    choose(page, "named after its owner")
    page.run("correct", table="ora.csv", owner="")
    assert page.session.question.error.table == "ora.csv"
    page.run("correct", table="ora.csv", owner="Olive")
    assert {"Olive", "pim", "quill", "rusk"} <= set(page.view.records.ids)


def test_a_bad_weight_can_be_skipped_or_the_weights_ignored(page, write):
    page.drop(write("bad.csv", "source,target,weight\na,b,2\nb,c,-4\n"))
    assert ["1 tie of total weight 2" in text for text in answers(page)] == [True, False, False]
    choose(page, "Every pair weighs the same")
    assert page.view.whole.graph.total_weight == 2


def test_each_workbook_is_asked_about_once_and_a_sheet_can_be_brought_back(page, tmp_path):
    for book in "ab":
        with pd.ExcelWriter(tmp_path / f"{book}.xlsx") as writer:
            for sheet, ends in ((f"{book} calls", ["caller", "callee"]), ("mail", ["from", "to"])):
                frame = pd.DataFrame([[f"{book} {sheet}", "hub"]], columns=ends)
                frame.to_excel(writer, sheet_name=sheet, index=False)
    page.drop(tmp_path / "a.xlsx", tmp_path / "b.xlsx")
    choose(page, "a calls")
    choose(page, "b calls")
    assert len(ties(page)) == 2 and page.part("data").count("Left out") == 2
    page.run("correct", table='a.xlsx, sheet "mail"', layout="edges")
    assert len(ties(page)) == 3
    page.run("change", panel="data", inspected='b.xlsx, sheet "mail"')
    choose(page, "Read it instead")
    assert set(page.view.records.ids) == {"hub", "a a calls", "a mail", "b mail"}


def test_a_phone_region_carries_filters_and_notes_along_and_is_undone(page, write):
    page.drop(write("calls.csv", SPELLINGS))
    for vertex, text in (("07700 900001", "seen"), ("+447700900001", "heard")):
        page.run("pick", ids=[vertex])
        page.run("write_note", text=text)
    page.run("watch", text="07700 900002")
    page.run("exclude_typed", text="07700 900005")
    notes, row_filter = page.view.notes, page.state.filter
    assert not page.run("correct", phone_region="GB")["notice"]
    assert (page.state.filter.exclude, page.view.change) == (("+447700900005",), None)
    assert [(note.members.ids, note.text) for note in page.view.notes.entries] == [
        (("+447700900001",), "seen; heard")
    ]
    page.run("pick_watched")
    assert page.view.picked.ids == ("+447700900002",)
    for _ in range(2):
        page.run("undo")
    assert (set(page.view.notes.entries), page.state.filter) == (set(notes.entries), row_filter)
    page.run("redo")
    assert len(page.view.notes.entries) == 1 and page.view.whole.graph.vertex_count == 4


def test_filters_that_no_longer_apply_are_lifted_and_named(page, write):
    page.drop(write("log.csv", "source,target,via,n\na,b,x,1\nb,c,x,2\nc,d,y,3\nd,e,y,4\n"))
    page.run("weigh", weight="n")
    page.run("exclude_typed", text="a, e")
    notice = page.run("give_role", table="log.csv", column="via", role="target")["notice"]
    assert (page.state.filter.weight, page.state.filter.exclude) == ("n", ("a",))
    assert "the exclusion of e" in notice
    assert (
        "the weighting by n"
        in page.run("give_role", table="log.csv", column="n", role="target")["notice"]
    )


def test_a_wrong_option_ends_the_command_although_the_page_could_ask():
    assert 'no column "dialler"' in refusal(
        "--no-browser", "--port", 0, DEMOS / "calls.csv", "--source", "dialler"
    )


def test_a_list_of_all_pairs_asks_which_are_tied(page, write):
    pairs = [(a, b) for a in range(1, 7) for b in range(a + 1, 7)]
    rows = "".join(f"p{a},p{b},{int(b == a + 1)},{int(a == 1 and b < 5)}\n" for a, b in pairs)
    page.drop(write("pairs.csv", "source,target,golf,kin\n" + rows))
    assert any("Weigh by “kin”" in text and "3 ties" in text for text in answers(page))
    choose(page, "golf")
    assert len(ties(page)) == 5


def test_the_page_cannot_name_a_path(page):
    path = str(DEMOS / "subscribers.csv")
    for name in ("nodes", "overrides"):
        assert "no setting" in page.attempt("correct", **{name: path})["error"]
        assert "no setting" in page.attempt("answer", changes={name: path})["error"]


def test_a_folder_keeps_its_subfolders_and_passes_over_what_is_no_data(page, write):
    page.drop(FIELD_CASES / "parts_by_caller")
    assert {"ora", "pim", "tarn"} <= set(page.view.records.ids)
    folder = write("case/march/calls.csv", "source,target\na,b\n").parents[1]
    write("case/april/calls.csv", "source,target\nb,c\n")
    write("case/empty.csv", "")
    write("case/.hidden.csv", "source,target\nx,y\n")
    page.drop(folder)
    case = page.view.case
    saved(page, folder / "members.csv")
    page.drop(folder)
    assert page.view.case is case and ties(page) == {frozenset("ab"), frozenset("bc")}
    (later := Page(new_server(), folder.parent)).drop(folder)
    assert "Left out: Density Explorer wrote it" in later.part("data")


def test_an_uploaded_folder_stays_in_the_private_folder(page):
    uploads = page.session.uploads
    keys = [uploads.begin(name, 0) for name in ("../../a.csv", "/b/../c.csv", "d/e:f", "d/e?f")]
    files = files_in(uploads.gather(keys))
    assert len(files) == 4
    assert all(path.resolve().is_relative_to(uploads.folder.resolve()) for path in files)


def test_outputs_and_names_change_neither_the_identity_nor_the_files(page, write):
    folder = write("case/calls.csv", SPELLINGS).parent
    source = file_source([folder])
    page.drop(folder)
    assert page.view.case.source.identity == source.identity
    for name in ("members.csv", "case.density"):
        saved(page, folder / name)
    named = ReadOptions(nodes=str(write("names.csv", "phone,name\n07700 900002,Pim\n")))
    assert len(source.read(named, Progress()).checksums) == 2
    assert file_source([folder]).identity == source.identity


def test_a_table_of_names_alone_is_offered_for_the_open_network(page):
    page.drop(DEMOS / "calls.csv")
    case = page.view.case
    page.drop(DEMOS / "subscribers.csv", choice=None)
    assert re.search(r"(\d+) of its first \1 rows", page.part("offer"))
    page.choose("Use as names")
    assert page.view.case.id == case.id and "name" in page.view.records.attributes
    assert "subscribers.csv" not in page.part("menus")
    page.run("remove_input", digest=page.session.stored.inputs[1].digest)
    assert "name" not in page.view.records.attributes


@pytest.mark.parametrize("first", ["id", "No"])
def test_points_give_the_sets_of_cluster_points_also_in_a_workspace(page, tmp_path, first):
    centres = np.repeat([[0, 0], [9, 0], [0, 9]], 12, axis=0)
    table = pd.DataFrame(centres + np.random.default_rng(1).normal(size=(36, 2)), columns=[*"xy"])
    table, names = table.round(2), [f"Site {number}" for number in range(36, 0, -1)]
    listed = pd.concat([pd.DataFrame({first: range(1, 37), "name": names}), table], axis=1)
    listed.to_csv(tmp_path / "sites.csv", index=False)
    expected = dict(zip(names, explorer.cluster_points(table).result.labels, strict=True))

    def sets():
        scores = page.view.scores
        assert page.view.noun == ("point", "points")
        return dict(zip(page.view.names(scores.graph.ids), scores.sets.labels, strict=True))

    page.drop(tmp_path / "sites.csv")
    choose(page, "36 points, with the coordinates x, y<")
    assert sets() == expected
    workspace = saved(page, tmp_path / "sites.density")
    page = Page(new_server(), tmp_path)
    page.drop(tmp_path / "sites.csv")
    assert sets() == expected
    page.open(open_case([tmp_path / "sites.csv"], ReadOptions(layout="points")))
    assert sets() == expected
    page.drop(workspace)
    assert sets() == expected and "open the original files" in page.part("data")


@pytest.mark.parametrize(
    ("rows", "plural"),
    [
        (SPELLINGS, "phones"),
        ("from,to,amount\nA1,B2,5\nB2,C3,7\n", "accounts"),
        ("caller,callee,duration\nOra,Pim,5\nPim,Vex,7\n", "people"),
        ("user_id,company_id\nu1,c1\nu2,c1\n", "users and companies"),
        ("source,target\n123456789,234567891\n234567891,345678912\n", "vertices"),
    ],
)
def test_vertices_are_called_what_the_rows_show_them_to_be(write, rows, plural):
    assert file_source([write("rows.csv", rows)]).read(ReadOptions(), Progress()).noun[1] == plural


def test_any_column_can_be_given_any_role(page, write):
    page.drop(write("log.csv", "from,to,via,p,q\na,b,c,2031-03-14,905\nb,c,d,2031-03-15,1730\n"))

    def give(column, role):
        page.run("give_role", table="log.csv", column=column, role=role)
        return page.view.records.rows(range(len(page.view.records)))

    assert list(give("q", "time_of_day")["time"].dt.hour) == [9, 17]
    assert list(give("from", "target")["target"]) == ["a", "b"]
    assert list(give("via", "more target")["target"]) == ["a", "c", "b", "d"]
    assert "time" not in give("p", "")
    page.run("guess_roles", table="log.csv")
    assert page.state.options == ReadOptions()


def test_a_two_mode_table_can_be_switched_to_ties_by_sharing_and_back(page, write):
    rows = ["ora,a,09:00", "pim,a,09:01", "vex,a,10:00", "vex,b,11:00", "rusk,b,11:00"]
    lines = (row[:-5] + f"2031-03-14 {row[-5:]}" for row in rows)
    page.drop(write("posts.csv", "\n".join(["user,url,time", *lines])))
    two_mode = ties(page)
    assert "the same “url”" in html.unescape(page.part("data"))
    page.run("correct", shared="url")
    assert len(ties(page)) == 4
    assert "“a minute” is no value" in page.attempt("correct", within="a minute")["error"]
    page.run("correct", within="60")
    assert ties(page) == {frozenset(["ora", "pim"]), frozenset(["vex", "rusk"])}
    page.run("correct", shared="")
    assert ties(page) == two_mode


def test_the_label_of_a_table_of_names_can_be_chosen(page, write):
    page.drop(
        write("ties.csv", "source,target\na,b\n"), write("who.csv", "id,alias\na,Ora\nb,Pim\n")
    )
    page.run("give_role", table="who.csv", column="alias", role="label")
    assert list(page.view.records.attributes["name"]) == ["Ora", "Pim"]
