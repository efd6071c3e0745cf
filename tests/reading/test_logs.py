"""Logs as carriers and banks export them, and several files with a reading each."""

import pandas as pd
import pytest

from explorer.api.loading import load
from explorer.core.errors import InputError, in_words
from explorer.core.options import ReadOptions
from explorer.export.tables import write_csv
from explorer.reading import build_graph, previews, read_graph, read_points, read_records
from tests.reading.support import FIELD_CASES, edges_of

A, B, C, D = (f"0770090010{digit}" for digit in range(4))
CALLS = f"{A},{B},2031-03-10 09:00,30\n{B},{C},2031-03-11 09:00,31\n{C},{A},2031-03-12 09:00,32\n"
HEADER = "caller,callee,time,duration\n"


def calls_of(path, **options):
    rows = (records := read_records(path, ReadOptions(**options))).rows(range(len(records)))
    return list(zip(rows.source, rows.target, strict=True))


def question_about(sources, options=None):
    with pytest.raises(InputError) as raised:
        read_records(sources, options)
    return raised.value


def book(path, **sheets):
    with pd.ExcelWriter(path) as writer:
        for title, columns in sheets.items():
            pd.DataFrame(columns).to_excel(writer, sheet_name=title, index=False)
    return path


@pytest.mark.parametrize(
    ("header", "out", "into"),
    [
        ("Target,Direction,Other Party", "Outgoing", "Incoming"),
        ("A Number,Type,B Number", "SMS-MO", "SMS-MT"),
        ("Eigene,Art,Gegenstelle", "abgehend", "ankommend"),
        ("Абонент,Тип,Собеседник", "исходящий", "входящий"),
    ],
)
def test_a_direction_turns_a_watched_phone_s_rows_round(write, header, out, into):
    path = write(f"{header}\n{A},{out},{B}\n{A},{into},{C}\n{A},{out},{D}\n")
    assert calls_of(path) == [(A, B), (C, A), (A, D)]


def test_a_direction_leaves_caller_and_callee_as_they_are(write):
    path = write(f"Calling,Type,Called\n{A},OUT,{B}\n{C},IN,{A}\n{A},OUT,{D}\n")
    assert calls_of(path) == [(A, B), (C, A), (A, D)]


def test_one_person_s_log_opens_once_its_owner_is_known(write):
    path = write(f"number,type,seconds\n{B},out,5\n{C},in,9\n{B},in,7\n")
    assert "say whose" in str(question_about(path))
    assert calls_of(path, owner=A) == [(A, B), (C, A), (B, A)]


def test_one_answer_makes_each_file_s_name_its_owner():
    folder = FIELD_CASES / "bandicoot_records"
    likeliest = question_about(folder).readings[0]
    graph = read_graph(folder, ReadOptions().changed(likeliest.changes, likeliest.table))
    assert (graph.vertex_count, graph.edge_count) == (10, 18)


@pytest.mark.parametrize(
    "cell",
    [
        "b@x.org, c@x.org",
        "b@x.org;c@x.org;",
        'Dorr, Pim <b@x.org>; ""Tane"" <c@x.org>',
        "['b@x.org', 'c@x.org']",
    ],
)
def test_a_cell_may_list_recipients(write, cell):
    path = write(f'From,To\nOra <a@x.org>,"{cell}"\nb@x.org,a@x.org\n')
    assert edges_of(load(path, weight="count")) == {"a@x.org-b@x.org": 2, "a@x.org-c@x.org": 1}


def test_phones_are_split_at_commas_but_not_at_their_thousands(write):
    path = write(f'{HEADER}{CALLS}{A},"{B},{D}"\n{A},"7,700,900,111"\n')
    assert set(load(path).ids) == {A, B, C, D, "7,700,900,111"}


@pytest.mark.parametrize("hidden", ["Restricted", "No Caller ID", "<unbekannt>", "N/A", "-", "0"])
def test_a_hidden_number_is_nobody_but_a_named_sender_is_somebody(write, hidden):
    more = f"{hidden},{A},2031-03-13 09:00,5\nMyBank,{B},2031-03-13 09:00,0\n"
    graph = load(write(HEADER + CALLS + more))
    assert (list(graph.ids), graph.account.skipped) == ([A, B, C, "MyBank"], {"empty end": 1})


@pytest.mark.parametrize(
    "stray",
    [
        "Total,,,93",
        "Total calls:,3",
        "Gesamt,3,,93",
        "Printed on,2031-04-01",
        "*** End of report ***",
        "3 records were found",
        "Page 1 of 2,,,",
        "------,------,----,--",
        "(number),(number),(local),(s)",
        "Made by,the office,which,says,a lot,more",
    ],
)
@pytest.mark.parametrize("place", [0, 3, 6])
def test_a_row_unlike_its_columns_is_no_record(write, stray, place):
    lines = (CALLS * 2).splitlines()
    lines.insert(place, stray)
    graph = load(write(HEADER + "\n".join(lines)), weight="duration")
    assert (list(graph.ids), graph.total_weight, graph.account.read) == ([A, B, C], 186, 6)
    assert "footers skipped: 1." in " ".join(graph.account.notes)


@pytest.mark.parametrize("last", ["hub,gateway,4", "Ora de la Vell,ora,4"])
@pytest.mark.parametrize("rows", ["ora,pim,2\npim,vex,3\n", "1,2,2\n2,3,3\n3,4,1\n"])
def test_an_unusual_last_edge_is_still_an_edge(write, rows, last):
    graph = load(write(f"source,target,weight\n{rows}{last}\n"))
    assert graph.edge_count == rows.count("\n") + 1


def test_a_long_name_without_a_time_is_no_footer(write):
    rows = "ora,pim,2031-03-01\npim,vex,2031-03-02\nvex,ora,2031-03-03\n" * 3
    assert "Tarn de la Vell" in load(write(f"from,to,date\n{rows}Tarn de la Vell,pim,\n")).ids


def test_a_vertex_may_be_called_total(write):
    assert "Total" in load(write("source,target,weight\nEni,BP,2\nTotal,Eni,4\n")).ids


@pytest.mark.parametrize(
    ("cells", "total"),
    [
        ("$1,000.50|$2", 1002.5),
        ("1.000,50 €|2 €", 1002.5),
        ("EUR 1 000,5|EUR 2", 1002.5),
        ("£1,000|£2,000", 3000),
    ],
)
def test_a_currency_sign_is_formatting(write, cells, total):
    text = "from,to,amount\n" + "".join(f'a,b,"{cell}"\n' for cell in cells.split("|"))
    assert load(write(text), weight="amount").total_weight == total


def test_two_currencies_are_not_added(write):
    with pytest.raises(InputError, match=r"line 3.*another currency"):
        load(write("from,to,amount\na,b,$5\nb,c,€5\n"), weight="amount")


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        *(
            ("Date,Time", f"14/03/2031,{c}")
            for c in ("090500", "90500", "09.05.00", "0905", "9h05")
        ),
        ("Datum,Uhrzeit", "14.03.2031,9.05"),
        ("time", "2031-03-14 09.05.00"),
        ("time", "2031-03-14 090500"),
        ("time", "2031-03-14 04:05:00 EST"),
        ("time", "14/03/2031 10:05:00(UTC+1)"),
        ("time", "Fri Mar 14 02:05:00 PDT 2031"),
        ("Date,Time", "14/03/2031,10:05 CET"),
    ],
)
def test_times_as_carriers_write_them(write, header, cells):
    records = read_records(write(f"caller,callee,{header}\na,b,{cells}\n"))
    assert records.rows([0]).time[0] == pd.Timestamp("2031-03-14 09:05")


def test_an_unreadable_time_of_day_is_not_midnight(write):
    path = write("caller,callee,date,time\na,b,2031-03-14,09:05\na,c,2031-03-14,noon\n")
    with pytest.raises(InputError, match=r'line 3: the time "2031-03-14 noon"'):
        load(path, since="2031-03-01")


def test_a_call_in_two_files_is_one_but_twice_in_one_file_is_two(write):
    north = write(HEADER + CALLS + CALLS, "north.csv")
    south = write(
        f"Own,Direction,Other,Start,Duration (min)\n+44{B[1:]},in,{A},10 Mar 2031 09:00,0.5\n"
        f"+44{B[1:]},out,{C},11 Mar 2031 09:00,2\n+44{B[1:]},out,{C},15 Mar 2031 09:00,1\n",
        "south.csv",
    )
    graph = load([north, south], weight="duration", phone_region="GB")
    assert graph.account.skipped == {"also in another file": 1}
    assert graph.total_weight == 2 * 93 + 120 + 60


def test_an_answer_about_one_file_s_dates_leaves_another_s_alone(write):
    paths = [write(f"{HEADER}a,{name},02/03/2031,5\n", f"{name}.csv") for name in ("uk", "us")]
    options = ReadOptions()
    for name, answer in (("uk.csv", 0), ("us.csv", 1)):
        question = question_about(paths, options)
        assert question.table == name
        reading = question.readings[answer]
        options = options.changed(reading.changes, reading.table)
    assert list(read_records(paths, options).rows([0, 1]).time.dt.month) == [3, 2]
    evident = write(f"{HEADER}a,b,03/14/2031,5\n")
    records = read_records([paths[0], evident], ReadOptions(date_order="dmy"))
    assert list(records.rows([0, 1]).time.dt.day) == [2, 14]


def test_each_file_has_its_own_columns_and_encoding(write):
    first = write("p,q,r\nora,pim,vex\npim,vex,ora\nvex,ora,pim\n", "first.csv")
    second = write("source,target\nИван,ora\n".encode("cp1251"), "second.csv")
    own = {"first.csv": {"source": "p", "target": "r"}, "second.csv": {"encoding": "cp1251"}}
    graph = load([first, second], per_file=own)
    assert (graph.edge_count, "Иван" in graph.ids) == (4, True)
    assert "second.csv was read as text in the encoding cp1251." in graph.account.notes


def test_a_question_shows_its_table_and_what_each_reading_gives(write):
    good, open_ = write(HEADER + CALLS, "good.csv"), FIELD_CASES / "tweets_source_is_the_app.csv"
    question = question_about([good, open_])
    assert (question.table, question.columns[2]) == (open_.name, "author_id")
    assert question.rows[0][2] == "9322"
    assert "--source" in in_words(question, flags=True) and "--" not in in_words(question)
    assert [each.question is None for each in previews([good, open_])] == [True, False]
    for label, changes, outcome, table in question.readings:
        graph = read_graph([good, open_], ReadOptions().changed(changes, table))
        assert f" {graph.edge_count - 3} edges" in outcome or graph.edge_count == 3, label


def test_workbooks_with_different_sheets_are_answered_one_by_one(tmp_path):
    calls, mails = {"caller": ["a"], "callee": ["b"]}, {"from": ["c"], "to": ["d"], "size": [5]}
    paths = [book(tmp_path / f"{n}.xlsx", **{f"Calls{n}": calls, f"Mail{n}": mails}) for n in "12"]
    options = ReadOptions()
    for answer in (0, 1):
        reading = question_about(paths, options).readings[answer]
        options = options.changed(reading.changes, reading.table)
    graph = read_graph(paths, options)
    assert edges_of(graph) == {"a-b": 1, "c-d": 1}
    assert '1.xlsx, sheet "Mail1" was left out: another sheet was chosen.' in graph.account.notes
    assert load(paths[0], sheet="*").edge_count == 2
    brought_back = options.changed({"layout": "edges"}, '1.xlsx, sheet "Mail1"')
    shown = [(each.sheet, each.layout) for each in previews(paths[0], brought_back)]
    assert shown == [("Calls1", "edges"), ("Mail1", "edges")]


def test_a_sheet_of_notes_is_left_out_but_another_log_is_asked_about(tmp_path):
    calls, notes = {"caller": [A], "callee": [B]}, {"Case": ["Officer"], "KX-9": ["Vell"]}
    graph = load(book(tmp_path / "one.xlsx", Calls=calls, Notes=notes))
    assert edges_of(graph) == {f"{A}-{B}": 1}
    assert 'sheet "Notes" was left out' in graph.account.notes[-1]
    more = {"own": [A, A], "other": [C, D], "day": ["2031-03-01", "2031-03-02"]}
    assert question_about(book(tmp_path / "two.xlsx", Calls=calls, More=more)).option == "sheet"


def test_labels_without_a_header_are_not_taken_for_more_edges(write):
    edges = write("".join(f"{n % 12} {(5 * n + 1) % 12}\n" for n in range(30)), "edges.txt")
    labels = write("".join(f"{n} {n % 3}\n" for n in range(12)), "labels.txt")
    reading = question_about([edges, labels]).readings[0]
    graph = read_graph([edges, labels], ReadOptions().changed(reading.changes, reading.table))
    assert edges_of(graph) == edges_of(load(edges))
    assert graph.attributes.iloc[:4, 0].tolist() == [0, 1, 2, 0]


def test_the_account_lists_every_file_and_an_empty_one_spoils_nothing(write, tmp_path):
    for name, text in {
        "a.csv": HEADER + CALLS,
        "b.csv": "",
        "c.csv": HEADER,
        "README": "Hi",
    }.items():
        write(text, name)
    notes = load(tmp_path).account.notes
    assert "a.csv: rows read: 3." in notes
    assert {note.split()[0] for note in notes if "left out" in note} == {"b.csv", "c.csv", "README"}


def test_a_log_that_is_unclear_is_not_passed_over_beside_a_clear_one(write):
    unclear = write(f"ref,number,when\nr1,{A},2031-03-01\nr2,{A},2031-03-02\n", "unclear.csv")
    assert question_about([write(HEADER + CALLS), unclear]).table == "unclear.csv"


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("id,name,team\n1,ora,red\n2,pim,red\n3,vex,blue\n4,rusk,red\n5,wren,blue\n", "vertices"),
        (f"phone,name\n{A},Ora\n{B},Pim\n{C},Vex\n", "not clear"),
        ("first name,last name,age\nOra,Pim,5\nPim,Vex,9\nVex,Ora,7\nRusk,Pim,7\n", "not clear"),
        ("Art,Kontakt,Tag\nRuf,ora,2031-03-01\nSMS,pim,2031-03-02\nRuf,pim,2031-03-02\n", "whose"),
        ("name,value\nlimit,high\nmode,slow\nunit,euro\n", "not clear"),
        ("x,y\n0.5,1.5\n2.5,1.25\n4,3.5\n", "points"),
        ("0.5 1.5\n2.5 1.25\n4.5 3.5\n", "points"),
        ("x,y\n5,15\n25,5\n4,35\n15,4\n", "not clear"),
    ],
)
def test_a_table_of_names_or_points_alone_is_asked_about(write, text, hint):
    assert hint in str(question_about(write(text)))


@pytest.mark.parametrize("key", ["id", "No", "Lfd. Nr", "№"])
def test_points_keep_their_names_and_a_running_number_is_no_coordinate(write, key):
    points = read_points(write(f"{key},name,x,y\n1,ora,1,5\n2,pim,2,0\n3,vex,3,7\n"))
    assert (list(points.features), list(points.names)) == (["x", "y"], ["ora", "pim", "vex"])


def test_our_own_csv_reads_back_with_its_ids_unchanged(tmp_path):
    ids = ["+44 7700 900001", "=1+1", "-a", "@pim", "O'Dorr", "'tis", "0071", "+15550101", "a,b"]
    with (tmp_path / "own.csv").open("wb") as file:
        write_csv(pd.DataFrame({"source": ids, "target": "hub"}), file)
    assert set(load(tmp_path / "own.csv").ids) == {*ids, "hub"}


@pytest.mark.parametrize(
    ("layout", "edges"), [("neighbours", "a-b a-c b-d"), ("groups", "a-b a-c b-c b-d")]
)
def test_rows_may_list_neighbours_or_groups(write, small_pieces, layout, edges):
    graph = load(write("a,b,c\nb,d\ne\n" * 100), layout=layout)
    assert (list(edges_of(graph)), list(graph.ids)) == (edges.split(), list("abcde"))


def test_groups_that_share_no_member_are_not_taken_for_neighbours(write):
    groups = "1 2 3 4 5 6\n7 8\n9 10 11\n12 13 14 15 16\n"
    assert question_about(write(groups)).option == "layout"


def test_a_list_of_all_pairs_asks_which_column_ties_them(write):
    rows = [
        f"{i},{j},{int(abs(i - j) == 1)},{int(i + j == 5)}\n" for i in range(6) for j in range(6)
    ]
    path = write("ego,alter,likes,helps\n" + "".join(rows))
    for read in (load, lambda path: build_graph(read_records(path))):
        with pytest.raises(InputError, match="every possible pair") as question:
            read(path)
        assert question.value.choices == ("likes", "helps", "ties")
    assert load(path, weight="likes").edge_count == 5


def test_numbered_names_may_head_a_matrix(write):
    graph = load(write("id1,id2,id3,id4\n0,1,0,0\n0,0,1,0\n0,0,0,1\n0,0,0,0\n"))
    assert list(edges_of(graph)) == ["id1-id2", "id2-id3", "id3-id4"]


def test_numbers_in_differently_named_columns_may_be_two_kinds_of_thing(write):
    path = write("pupil_id,lesson_id\n1,1\n2,1\n3,2\n2,2\n")
    assert question_about(path).option == "two_mode"
    assert [load(path, two_mode=each).vertex_count for each in (True, False)] == [5, 3]
