"""Any column can be given any role, and the kinds of table that once gave a wrong network."""

import random
from datetime import UTC, datetime, timedelta

import pandas as pd
import pytest

from explorer.api.loading import load
from explorer.core.errors import InputError
from explorer.core.options import ReadOptions
from explorer.reading import files, read_records
from explorer.reading.text import text_of
from explorer.reading.times import parse_dates
from tests.reading.support import RAW_FILES, edges_of


def times_of(sources, **options):
    records = read_records(sources, ReadOptions(**options))
    return records.rows(range(len(records))).time.astype("str").tolist()


def question_about(sources, **options):
    with pytest.raises(InputError) as raised:
        read_records(sources, ReadOptions(**options))
    return raised.value


@pytest.mark.parametrize(
    ("spelling", "order"),
    [
        ("%d/%m/%Y %H:%M:%S", "dmy"),
        ("%m/%d/%y %I:%M:%S %p", "mdy"),
        ("%y.%m.%d %H.%M.%S", "ymd"),
        ("%a, %d %b %Y %H:%M:%S +0000 (UTC)", None),
        ("%A, %B %d, %Y at %I:%M:%S%p", None),
        ("%Y年%m月%d日 %H:%M:%S", None),
        ("%d/%b/%Y:%H:%M:%S +0000", None),
        ("%Y%m%d%H%M%S", None),
        ("%a %b %d %Y %H:%M:%S GMT+0000 (Coordinated Universal Time)", None),
    ],
)
def test_random_moments_are_read_as_they_were_written(spelling, order):
    chance, start = random.Random(0), datetime(1970, 1, 1, tzinfo=UTC)
    moments = [start + timedelta(seconds=chance.randrange(3 * 10**9)) for _ in range(300)]
    cells = [f"{moment:{spelling}}" for moment in moments]
    cells = [cell.replace(" 0", " ") for cell in cells[:150]] + cells[150:]
    assert parse_dates(text_of(cells), order).tolist() == [each.timestamp() for each in moments]


@pytest.mark.parametrize("cell", ["31/02/2031", "1/13/2031", "1/1/2031 25:00", "1/1/031", "soon"])
def test_a_date_that_does_not_exist_is_not_read(cell):
    assert pd.isna(parse_dates(text_of([cell]), "dmy")).all()


def test_the_parts_of_a_time_may_have_any_names(write):
    path = write("from,to,p,q,r,s\nora,pim,2031,March,14,905\npim,vex,2031,April,2,2110\n")
    found = times_of(path, year="p", month="q", day="r", time_of_day="s")
    assert found == ["2031-03-14 09:05:00", "2031-04-02 21:10:00"]


def test_a_period_may_be_open_and_a_guess_can_be_turned_off(write):
    path = write("from,to,start,end\nora,pim,2031-01-01,2031-02-01\npim,vex,2031-01-05,\n")
    assert edges_of(load(path, since="2031-03-01")) == {"pim-vex": 1}
    assert load(path, since="2031-01-10").edge_count == 2
    assert load(path, since="2031-01-03", end_time="none").edge_count == 1
    assert read_records(path, ReadOptions(time="none")).time is None


def test_durations_under_any_name_are_read_as_such(write):
    path = write("from,to,kesto\nora,pim,5m\npim,vex,2m\n")
    assert load(path, duration="kesto", weight="kesto").total_weight == 420


def test_local_times_beside_utc_need_their_zone(write):
    zoned = write("from,to,time\nora,pim,2031-07-01T12:00Z\n", "zoned.csv")
    local = write("from,to,time\npim,vex,2031-07-01 12:00\nora,vex,2031-01-01 12:00\n", "local.csv")
    question = question_about([zoned, local])
    assert (question.option, question.table) == ("time_zone", "local.csv")
    hours = [time[11:16] for time in times_of([zoned, local], time_zone="Europe/Paris")]
    assert hours == ["12:00", "10:00", "11:00"]
    assert times_of(local, time_zone="+05:30")[0] == "2031-07-01 06:30:00"
    assert "no time zone" in str(question_about(local, time_zone="Mars/Base"))
    mixed = write(zoned.read_text() + "pim,vex,2031-07-01 12:00\n")
    assert question_about(mixed).option == "time_zone"


@pytest.mark.parametrize(
    ("header", "cells", "in_utc"),
    [
        ("Time (UTC)", "2031-07-01 12:00", "12:00"),
        ("Time (UTC+2)", "2031-07-01 12:00", "10:00"),
        ("Date/Time GMT -05:00", "2031-07-01 12:00", "17:00"),
        ("Time (UTC−3.30)", "2031-07-01 12:00", "15:30"),
        ("Time (UTC–5)", "2031-07-01 12:00", "17:00"),
        ("Time (GMT+5.5)", "2031-07-01 12:00", "06:30"),
        ('"Time (GMT+5,75)"', "2031-07-01 12:00", "06:15"),
        ("Date,Time (UTC+0530)", "2031-07-01,12:00", "06:30"),
        ("Time (UTC+2)", "2031-07-01 12:00+01:00", "11:00"),
    ],
)
def test_a_header_s_offset_holds_for_times_that_name_none(write, header, cells, in_utc):
    path = write(f"from,to,{header}\nora,pim,{cells}\n")
    assert times_of(path) == [f"2031-07-01 {in_utc}:00"]


@pytest.mark.parametrize("offset", ["+25", "+5.3", "+5:99", "+12345"])
def test_a_header_s_odd_offset_is_asked_about(write, offset):
    path = write(f"from,to,Time (UTC{offset})\nora,pim,2031-07-01 12:00\n")
    with pytest.raises(InputError) as raised:
        times_of(path)
    assert raised.value.option == "time_zone" and f"UTC{offset}" in str(raised.value)
    assert times_of(path, time_zone="+05:30") == ["2031-07-01 06:30:00"]


def test_a_year_may_come_first():
    question = question_about(path := RAW_FILES / "two_digit_years.csv")
    assert question.readings[-1].label == "The year is first: 1 March 2031"
    assert times_of(path, date_order="ymd")[0] == "2031-03-01"


def test_unsorted_large_numbers_over_recurring_pairs_may_be_times_or_weights(write):
    path = write("".join(f"{n % 3} {n % 4 + 5} {n * 7919 % 31 * 10_000 + 1}\n" for n in range(30)))
    times, weights = question_about(path).readings
    assert load(path, **times.changes).total_weight == 12
    assert load(path, **weights.changes).total_weight > 1e6


def test_an_end_may_have_several_columns(write):
    path = write('From,To,Cc\na@x.org,b@x.org,"c@x.org, d@x.org"\nb@x.org,,c@x.org\nd@x.org,,\n')
    graph = load(path, target="To+Cc")
    assert (graph.edge_count, graph.account.skipped) == (4, {"empty end": 1})


def test_numbered_columns_of_members_are_offered_as_a_group(write):
    path = write("member 1,member 2,member 3\nora,pim,vex\npim,rusk,\nvex,ora,wren\nrusk,ora,\n")
    assert load(path, **question_about(path).readings[0].changes).edge_count == 7


def test_a_mail_to_everybody_is_left_out_and_counted(write):
    everybody = ";".join(f"p{number}@x.org" for number in range(6))
    graph = load(write(f"From,To\na@x.org,{everybody}\na@x.org,p1@x.org\n"), largest_group=5)
    assert (graph.edge_count, graph.account.skipped) == (1, {"shared by too many": 6})


def test_shared_things_may_be_listed_and_spelled_in_several_ways(write):
    path = write("user,mail\nora,A@x.org\npim,a@x.org; b@x.org\nvex,B@X.org\n")
    assert list(edges_of(load(path, shared="MAIL"))) == ["ora-pim", "pim-vex"]


@pytest.mark.parametrize("header", ["Suspect,Associate", "source_handle,target_handle"])
def test_a_header_is_known_although_no_id_recurs(write, header):
    rows = "".join(f"\n{one}ka,{one}lo" for one in "BCDEFG")
    assert load(write(header + rows)).edge_count == 6
    assert question_about(write("Kissa,Koira" + rows)).option == "header"


def test_the_separator_may_be_given(write):
    path = write("ora;x,pim;y\npim;y,vex;z\n")
    assert list(load(path, separator=",").ids) == ["ora;x", "pim;y", "vex;z"]


def test_out_of_area_is_nobody(write):
    graph = load(write("caller,callee\nOut of area,Ora\nOra,Privat Bank\nPrivate Number,Ora\n"))
    assert list(graph.ids) == ["Ora", "Privat Bank"]


@pytest.mark.parametrize(
    ("one", "other", "joined"),
    [
        ("0x" + "AB" * 20, "0x" + "ab" * 20, "0x" + "ab" * 20),
        ("07700 900-001", "07700900001", "07700900001"),
        ("Ora@X.org", "Ora@X.org", "Ora@X.org"),
        ("\uff10\uff17\uff17\uff10\uff10900001", "07700900001", "07700900001"),
        ("林\u3000花", "林 花", "林 花"),
    ],
)
def test_spellings_of_one_identifier_are_one_vertex(write, one, other, joined):
    names = write(f"id,name\n{other.upper()},Ora\n", "names.csv")
    graph = load(write(f"from,to\n{one},07700900002\n07700900003,{other}\n"), nodes=names)
    assert graph.vertex_count == 3
    assert graph.attributes["name"][graph.ids.get_loc(joined)] == "Ora"


def test_two_spellings_of_phones_are_joined_or_kept_apart_by_the_answer():
    answers = question_about(folder := RAW_FILES / "two_carriers_two_spellings").readings
    assert [each.changes["phone_region"] for each in answers] == ["GB", "none"]
    joined, apart = (load(folder, **each.changes).vertex_count for each in answers)
    assert joined == 8 < apart


def test_a_letter_across_the_end_of_a_block_is_still_utf_8(write, monkeypatch):
    text = "source,target\nora,Zoé\n"
    monkeypatch.setattr(files, "BLOCK_BYTES", len(text) - 1)
    assert list(load(write(text)).ids) == ["Zoé", "ora"]


def test_files_that_come_together_share_their_code_page():
    assert load(sorted((RAW_FILES / "one_code_page_two_files").iterdir())).vertex_count == 3


def test_names_are_not_joined_on_a_column_whose_values_recur(write):
    edges = write("source,target\n1,2\n2,3\n3,4\n")
    rows = "".join(f"{n + 2},{name},{n % 4 + 1}\n" for n, name in enumerate("abcdefgh"))
    names = write("badge,who,floor\n" + rows, "names.csv")
    found = load(edges, nodes=names, label="who").attributes["name"]
    assert found.fillna("").tolist() == ["", "a", "b", "c"]
    others = write("who,floor\n" + "".join(row[2:] for row in rows.splitlines(True)), "others.csv")
    assert question_about(edges, nodes=others).option == "key"
    assert load(edges, nodes=others, key="floor").attributes["who"][0] == "a"


def test_several_tables_of_names_are_all_joined(write):
    tables = [write("id,name\nora,Ora\n", "a.csv"), write("id,name,age\npim,Pim,5\n", "b.csv")]
    graph = load(write("source,target\nora,pim\n"), nodes=tables)
    assert graph.attributes["name"].tolist() == ["Ora", "Pim"]


@pytest.mark.parametrize("place", ["{} Elm St, Ashby, UK", "Browser/{} (Desk; 64 bit; en)"])
def test_a_value_with_commas_or_semicolons_is_no_list(write, place):
    rows = "".join(f'p{n},"{place.format(n // 2)}"\n' for n in range(12))
    assert load(write("user,via\n" + rows), shared="via").edge_count == 6


def test_an_accent_may_be_a_sign_of_its_own(write):
    assert list(load(write("source,target\nZo\u00eb,ora\nZoe\u0308,pim\n")).ids) == [
        "Zoë",
        "ora",
        "pim",
    ]


def test_nominations_may_be_lettered_or_have_names_of_their_own(write):
    rows = "ora,f,pim,vex\npim,m,vex,rusk\nvex,f,ora,wren\nrusk,m,wren,pim\nwren,f,ora,rusk\n"
    assert load(write("name,sex,choice A,choice B\n" + rows)).edge_count == 7
    path = write("name,sex,likes,trusts\n" + rows)
    assert load(path, **question_about(path).readings[0].changes).edge_count == 7


def test_each_sheet_may_be_the_log_of_the_phone_that_it_is_named_after(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "logs.xlsx") as writer:
        for owner, other in (("07700900001", "07700900002"), ("07700900003", "07700900001")):
            log = pd.DataFrame({"number": [other], "date": ["2031-03-14"]})
            log.to_excel(writer, sheet_name=owner, index=False)
    assert load(path, **question_about(path).readings[0].changes).vertex_count == 3


@pytest.mark.parametrize(
    "header",
    ["Origin,,Destination,\nId,Name,Id,Name", "Left,Name,Reached,2031\nLeft,Name,Reached,Movers"],
)
def test_a_header_may_have_two_rows(write, header):
    path = write(f"{header}\nA1,Ash,B2,5\nB2,Elm,C3,6\nC3,Oak,A1,7\n")
    assert list(load(path, source="1", target="3").ids) == ["A1", "B2", "C3"]


def test_a_table_of_names_may_lie_beside_shared_things(write):
    logins = write("account,device\nora,d1\npim,d1\npim,d2\n", "logins.csv")
    names = write("account,name\nora,Ora\npim,Pim\n", "names.csv")
    graph = load([logins, names], source="account", shared="device")
    assert (graph.edge_count, graph.attributes["name"].tolist()) == (1, ["Ora", "Pim"])
