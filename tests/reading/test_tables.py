"""Layouts and spellings that must all give the same small network."""

import zipfile

import numpy as np
import pytest

from explorer.api.loading import load
from explorer.core.errors import InputError
from explorer.core.options import ReadOptions
from explorer.reading import previews, read_points
from tests.reading.support import CASES, edges_of

PATH = {"ora-pim": 2, "pim-quill": 3}
TIES = {"ora-pim": 1, "pim-quill": 1}


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\nsource;target;weight\nora;pim;2\npim;quill;3",
        "Report,,\nFrom,2031-03-01,To,2031-03-09\n,,\nTarget,Weight,Source\nora,2,pim\npim,3,quill",
        "source|target|weight|\nora|pim|2|\n\n# a remark\npim|quill|3|\n",
        "source,target,weight\nora,pim,2\npim,quill,3\nTotal,,5\n",
        "source,target,weight\nora,pim,2\n\ufeffSource,Target,Weight\npim,quill,3\n",
        ",source,target,weight\n0,ora,pim,2\n1,pim,quill,3\n",
        "0,1,2\nora,pim,2\npim,quill,3\n",
        "# target weight source\nora 2 pim\npim 3 quill\n",
        '"from" "to" "weight"\n"1" "ora" "pim" 2\n"2" "pim" "quill" 3\n',
        "  ora \t pim   2  \n% remark\npim quill 3e0\n",
        "ora pim 2,0\npim quill 3,00\n",
        "ora\tpim\t2,0\npim\tquill\t3,0\n",
        "ora pim {'colour': 'a, b', 'weight': 2}\npim quill {'weight': np.float64(3.0)}\n",
        "ora,pim,{'weight': 2, 'size': 7}\npim,quill,{'weight': 3}\n",
        "Person,Friend,Value\nora,pim,2\npim,quill,3\n",
        ",ora,pim,quill\nora,0,2,0\npim,2,0,3\nquill,0,3,0\nTotal,2,5,3\n",
        "name,Ora,Pim,Quill\nquill,,,\nora,,2,\npim,,,3\n",
        "quill,pim,ora,name\n0,2,0,ora\n3,0,2,pim\n0,3,0,quill\n",
        "ora,pim,quill\n0,2,0\n2,0,3\n0,3,0\n",
        '"ora" "pim" "quill"\n"ora" 0 2 0\n"pim" 2 0 3\n"quill" 0 3 0\n',
        ",pim\u00a0,rusk\nora,2,0\nquill,3,0\n",
    ],
)
def test_weighted_layouts(write, text):
    assert edges_of(load(write(text))) == PATH


@pytest.mark.parametrize(
    "text",
    [
        "ora pim {}\npim quill {}\n",
        "ora knows pim\npim knows quill\n",
        "1930000000,ora,pim\n1930000009,pim,quill\n",
        "2031-03-01 09:00,ora,pim\n2031-03-01 09:30,pim,quill\n",
        "No,Kind,Who,Whom\n1,sms,ora,pim\n2,sms,pim,quill\n",
        "Caller Name,Calling Party Number,Called No.,Cell\nO,ora,pim,1\nP,pim,quill,2\n",
        "source,target,2030,2031\nora,pim,5,6\npim,quill,7,8\n",
        "start,end\nora,pim\npim,quill\n",
        "node1,node2\nora,pim\npim,quill\n",
    ],
)
def test_unweighted_layouts(write, text):
    assert edges_of(load(write(text))) == TIES


@pytest.mark.parametrize("first", ["user1,user2", "gateway,user3"])
def test_ids_that_look_like_column_names_are_data(write, first):
    assert load(write(f"{first}\nuser3,user4\nuser5,user6\n")).edge_count == 3


def test_a_matrix_header_that_is_too_short_is_not_taken_for_a_title(write):
    with pytest.raises(InputError, match="not clear"):
        load(write("quill,pim,ora,\n0,2,0,ora\n3,0,2,pim\n0,3,0,quill\n"))


def test_a_day_without_calls_does_no_harm(write):
    days = [write("caller,callee,time\n", "sunday.csv"), CASES / "timed_callback.csv"]
    assert load(days, since="2031-03-02").edge_count == 1


def test_a_vertex_table_of_words_has_a_header(write):
    teams = write("Who,self\nora,red\npim,red\nquill,red\n")
    assert list(load(CASES / "event_log.csv", nodes=teams).attributes["self"]) == ["red"] * 3


def test_a_first_row_that_may_be_a_header_is_a_question_that_an_option_settles(write):
    path = write("Cat,Dog\nora,pim\npim,quill\nquill,ora\n")
    with pytest.raises(InputError, match=r"line 1.*may be a header") as question:
        load(path)
    assert question.value.option == "header"
    assert previews(path)[0].rows[0] == ("Cat", "Dog")
    assert [load(path, header=header).edge_count for header in (True, False)] == [3, 4]


def test_a_row_with_too_many_cells_is_refused_or_skipped_whole(write):
    path = write("source,target\nora,pim\nVell, Ora,pim\npim,quill\n")
    with pytest.raises(InputError, match="line 3: the row has more cells"):
        load(path)
    graph = load(path, skip_bad_rows=True)
    assert (list(graph.ids), graph.account.skipped) == (["ora", "pim", "quill"], {"damaged row": 1})


def test_columns_are_chosen_by_name_in_any_case_or_by_number(write):
    path = write("a,b,c,d\nx,ora,pim,2\ny,pim,quill,3\n")
    assert edges_of(load(path, source="B", target="3", weight="D")) == PATH
    with pytest.raises(InputError, match=r'no column "e".*a, b, c, d'):
        load(path, source="e")
    with pytest.raises(InputError, match="ties, count, d"):
        load(path, source="b", target="c", weight="e")


def test_carriers_may_name_their_columns_differently(write):
    first = write("A Number,B Number,Duration\nora,pim,2\n", "first.csv")
    second = write("dur_secs;called;calling\n00:00:03;quill;pim\n", "second.csv")
    assert edges_of(load([first, second], weight="duration", source="A Number")) == PATH
    with pytest.raises(InputError, match=r'third\.csv: there is no column "Duration"'):
        load([first, write("caller,callee\na,b\n", "third.csv")], weight="duration")


def test_an_archive_of_edges_and_vertices_is_one_network(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("README.txt", "Some words about it")
        archive.writestr("__MACOSX/._edges.csv", b"\0\1")
        archive.writestr("edges.csv", "Source,Target\nora,pim\npim,quill\n")
        archive.writestr("nodes.csv", "Id,Label\nora,Ora Vell\npim,Pim Dorr\n")
    graph = load(tmp_path / "all.zip")
    assert edges_of(graph) == TIES
    assert graph.attributes["name"].fillna("").tolist() == ["Ora Vell", "Pim Dorr", ""]


def test_a_vertex_table_is_joined_by_the_column_that_holds_the_ids(write):
    calls = write("caller,callee\n07700900001,07700900002\n07700900002,07700900003\n")
    people = write(
        "id;Full name;Mobile;age;postcode\n1;Pim;+44 7700 900002;31,5;0150\n"
        "2;Rusk;07700900009;;0151",
        "people.csv",
    )
    graph = load(calls, nodes=people, phone_region="GB")
    assert graph.attributes.iloc[1].tolist() == ["Pim", 1, 31.5, "0150"]
    assert "people.csv: 1 of its 2 rows matched" in graph.account.notes[-1]
    assert [each.layout for each in previews([people, calls])] == ["vertices", "edges"]


@pytest.mark.parametrize("as_nodes", [True, False])
def test_numbered_people_and_things_each_get_their_own_names(write, as_nodes):
    rows = "".join(f"{user},{film}\n" for user in range(1, 13) for film in range(1, user % 7 + 5))
    log = write("userId,movieId\n" + rows, "ratings.csv")
    tables = [
        write("movieId,title\n" + "".join(f"{n},Film {n}\n" for n in range(1, 15)), "films.csv"),
        write("id,name\n" + "".join(f"{n},Person {n}\n" for n in range(1, 12)), "users.csv"),
    ]
    files, options = (log, {"nodes": tables}) if as_nodes else ([log, *tables], {})

    def names(**more):
        graph = load(files, **options, **more)
        return graph.attributes["name"].set_axis(graph.ids).fillna("").to_dict()

    assert (names()["movieId 3"], names()["userId 3"]) == ("Film 3", "Person 3")
    people = {str(number): f"Person {number}" for number in range(1, 12)}
    assert names(shared="movieId") == people | {"12": ""}


def test_a_table_named_after_neither_side_goes_by_its_ids_or_says_why_not(write):
    log = write("userId,movieId\n1,1\n1,70\n2,70\n2,80\n3,1\n", "ratings.csv")
    graph = load(log, nodes=write("id,name\n70,Ash\n80,Elm\n", "list.csv"), two_mode=True)
    names = graph.attributes["name"].set_axis(graph.ids).dropna()
    assert names.to_dict() == {"movieId 70": "Ash", "movieId 80": "Elm"}
    graph = load(log, nodes=write("id,name\n1,Oak\n70,Ash\n", "list.csv"), two_mode=True)
    assert "name" not in graph.attributes
    assert any('Call their column "userId" or "movieId"' in note for note in graph.account.notes)


def test_a_list_of_who_holds_each_thing_is_never_dropped_in_silence(write):
    log = write("account,device\na1,d1\na2,d1\na3,d2\na1,d2\n", "logins.csv")
    rows = "Ora Vell,d1\nPim Dorr,d2\n"
    assert "Ora Vell" in load([log, write("suspect,device\n" + rows)], shared="device").ids
    with pytest.raises(InputError, match="more people") as raised:
        load([log, write("name,device\n" + rows)], shared="device")
    assert [each.changes["layout"] for each in raised.value.readings] == ["edges", "skip"]
    told = {"edges.csv": {"layout": "edges"}}
    assert "Ora Vell" in load([log, write("name,device\n" + rows)], shared="device", per_file=told)


def test_a_phone_region_merges_spellings_which_are_else_pointed_out():
    assert "phone region" in load(CASES / "phone_variants.csv").account.notes[0]
    graph = load(CASES / "phone_variants.csv", phone_region="gb", exclude="07700 900004")
    assert list(graph.ids) == ["+447700900001", "+447700900002", "+447700900003"]


def test_placeholders_are_ids_outside_call_logs(write):
    assert "UNKNOWN" in load(write("source,target\nUNKNOWN,NA\n")).ids


def test_vertices_come_in_natural_order(write):
    ids = ["2", "010", "10", "9007199254740993001", "9007199254740993002", "a", "a2", "a10", "b1"]
    path = write("source,target\n" + "".join(f"{each},a\n" for each in reversed(ids)))
    assert list(load(path).ids) == ids


def test_a_table_of_points_has_its_numbers_parsed(write):
    points = read_points(write("x;y;kind\n1,5;2;a\n-0,25;;b\n"), features=["x"]).table
    assert points.fillna(9).to_numpy().tolist() == [[1.5, 2, "a"], [-0.25, 9, "b"]]
    assert read_points(write("1.5 2\n3 4\n")).features.to_numpy().tolist() == [[1.5, 2], [3, 4]]


def test_a_preview_names_each_column_s_role():
    [shown] = previews(CASES / "cdr_wide.csv", ReadOptions())
    assert shown.roles == ("", "time", "source", "target", "duration", "")
    assert shown.rows[0][2] == "07700900001"


@pytest.mark.parametrize("path", ["missing.csv", "https://example.invalid/edges.csv", "a\0b"])
def test_only_files_that_exist_are_read(path):
    with pytest.raises(InputError, match="Check the path"):
        load(path)


def test_a_weight_that_first_appears_late_in_a_networkx_edge_list_counts(tmp_path):
    path = tmp_path / "late.edgelist"
    path.write_text("".join(f"a{n} b{n} {{}}\n" for n in range(90_000)) + "x y {'weight': 7}\n")
    assert load(path).total_weight == 90_007


def test_countries_are_not_taken_for_the_ends_beside_their_banks(write):
    ties = np.random.default_rng(0).choice(30, (200, 2))
    rows = [
        f"bank {a},{'ABCDEFGHIJKL'[a % 12]}X,bank {b},{'ABCDEFGHIJKL'[b % 12]}X" for a, b in ties
    ]
    header = "originator_bank,originator_iso,beneficiary_bank,beneficiary_iso"
    with pytest.raises(InputError) as question:
        load(write("\n".join([header, *rows])))
    ends = {"source": "originator_bank", "target": "beneficiary_bank"}
    assert question.value.readings[0].changes == ends


def test_a_statement_ties_its_own_iban_to_the_others(write):
    own, *others = (f"XK{98 - int(f'{n}332000') % 97:02}{n}" for n in range(10**15, 10**15 + 13))
    rows = [
        f"{own};{day:02}.03.2031;RE{day:016};{others[day % 12]};-{day},50" for day in range(1, 29)
    ]
    graph = load(write("\n".join(["Konto;Buchungstag;Zweck;Gegenkonto;Betrag", *rows])))
    assert edges_of(graph) == {f"{min(own, each)}-{max(own, each)}": 1 for each in others}


def test_a_message_centre_is_no_party(write):
    rows = [
        f"7700900000,{'IN' if day % 3 else 'OUT'},77009001{day % 9:02},2031-03-{day:02},7700900999"
        for day in range(1, 29)
    ]
    graph = load(write("\n".join(["Target No,Call Type,B Party No,Date,SMSC No", *rows])))
    assert edges_of(graph) == {f"7700900000-77009001{other:02}": 1 for other in range(9)}
