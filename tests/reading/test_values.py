from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pytest

from explorer.api.loading import load
from explorer.core.errors import InputError
from explorer.core.options import ReadOptions, RowFilter
from explorer.reading import build_graph, read_records
from explorer.reading.numbers import parse_numbers
from explorer.reading.text import text_of
from tests.reading.support import DEMOS, edges_of

MOMENT = datetime(2031, 3, 14, 21, 5, tzinfo=UTC).timestamp()


def log(*times, header="time"):
    return f"caller\tcallee\t{header}\n" + "".join(f"a\tb\t{time}\n" for time in times)


@pytest.mark.parametrize(
    ("cell", "mark", "value"),
    [
        ("1,234.5", ".", 1234.5),
        ("1.234,5", ",", 1234.5),
        ("1\u202f234,5", ",", 1234.5),
        ("1'234", ".", 1234),
        ("12,34,567", ".", 1234567),
        ("1,5E+03", ",", 1500),
        ("−2", ".", -2),
        ("01:02:03", ".", 3723),
        ("2:03", ".", 123),
        ("1 day, 0:00:01", ".", 86401),
        ("1h 2m 3s", ".", 3723),
        ("2 min", ".", 120),
        ("PT1M5S", ".", 65),
        ("1,5", ".", np.nan),
        ("1.5", ",", np.nan),
        ("5 ms", ".", np.nan),
        ("0x10", ".", np.nan),
        ("", ".", np.nan),
    ],
)
def test_numbers_and_durations(cell, mark, value):
    np.testing.assert_equal(parse_numbers(text_of([cell]), mark), [value])


def test_a_decimal_mark_is_settled_by_any_row_or_by_the_option(write, small_pieces):
    doubtful = "source;target;weight\n" + "a;b;1.250\n" * 1200
    with pytest.raises(InputError, match=r'line 2: "1\.250".*1250 or 1\.25') as question:
        load(write(doubtful))
    assert (question.value.option, question.value.choices) == ("decimal", (".", ","))
    assert load(write(doubtful), decimal=",").total_weight == 1200 * 1250
    assert load(write(doubtful + "a;b;0.5\n")).total_weight == 1500.5
    assert load(write(doubtful.replace(";", ","))).total_weight == 1500


@pytest.mark.parametrize(
    "cell",
    [
        "2031-03-14 21:05",
        "2031-03-14T21:05:00.000Z",
        "2031-03-14T22:35:00+01:30",
        "2031-03-14 16:05:00 -0500",
        "2031/3/14 21:05:00 UTC",
        "14/03/2031 21:05",
        "3/14/31 9:05 PM",
        "14.03.2031, 21:05",
        "14-Mar-31 21:05:00",
        "14MAR2031:21:05:00",
        "March 14th, 2031 at 9:05 p.m.",
        "Fri, 14 Mar 2031 21:05:00 GMT",
        "Fri Mar 14 21:05:00 2031",
        "20310314210500",
        "20310314T210500Z",
        f"{MOMENT:.0f}",
        f"{MOMENT:.0f}000",
        "47921,87847222",
    ],
)
def test_spellings_of_one_moment(write, cell):
    records = read_records(write(log(cell)))
    assert (records.time.tolist(), records.calendar) == ([MOMENT], True)


def test_a_date_and_a_time_of_day_may_stand_apart(write):
    assert read_records(write(log("9:05 PM\t14/03/2031", header="Time\tDate"))).time[0] == MOMENT


def test_day_or_month_first_is_settled_by_any_row_or_by_the_option(write, small_pieces):
    doubtful = ["01/01/2031", *["02/03/2031"] * 1200]
    with pytest.raises(InputError, match='line 3: "02/03/2031"') as question:
        read_records(write(log(*doubtful)))
    assert (question.value.option, question.value.choices) == ("date_order", ("dmy", "mdy"))
    assert load(write(log(*doubtful))).edge_count == 1  # the times play no part
    told = read_records(write(log(*doubtful)), ReadOptions(date_order="mdy"))
    shown = read_records(write(log(*doubtful, "31/03/2031")))
    assert [each.rows([1]).time[0].month for each in (told, shown)] == [2, 3]


def test_a_period_includes_both_of_its_ends(write):
    path = write(
        log("2031-03-01 23:59:59", "2031-03-02 00:00", "2031-03-03 23:59:59", "2031-03-04")
    )
    assert load(path, weight="count", since="2031-03-02", until="2031-03-03").total_weight == 2
    assert load(path, weight="count", until="2031-03-02 00:00").total_weight == 2
    assert load(write(log(5, 6, 7)), weight="count", since=6).total_weight == 2
    with pytest.raises(InputError, match='"since" must be a number'):
        load(write(log(5)), since="2031-03-02")


def test_a_bad_value_is_an_error_only_when_its_column_is_used(write):
    path = write("caller,callee,time,duration\na,b,2031-03-01,5\nb,c,soon,-1\n")
    records = read_records(path)
    assert build_graph(records).edge_count == 2
    with pytest.raises(InputError, match=r'edges\.csv, line 3: the weight "-1".*negative'):
        build_graph(records, RowFilter("duration"))
    with pytest.raises(InputError, match='line 3: the time "soon"'):
        build_graph(records, RowFilter(since="2031-01-01"))
    assert load(path, since="2031-01-01", skip_bad_rows=True).account.skipped == {"bad time": 1}


@pytest.mark.parametrize(
    ("separator", "date_format", "encoding", "line_end"),
    [
        (";", "%d.%m.%Y %H:%M:%S", "cp1252", "\r\n"),
        (",", "%m/%d/%Y %I:%M:%S %p", "utf-8-sig", "\r\n"),
        ("\t", "%d-%b-%y %H:%M:%S", "utf-16", "\r"),
    ],
)
def test_the_demo_call_log_survives_a_spreadsheet(
    write, separator, date_format, encoding, line_end
):
    calls = pd.read_csv(DEMOS / "calls.csv", dtype=str)
    calls["time"] = pd.to_datetime(calls["time"]).dt.strftime(date_format)
    calls["remark"] = ""
    text = calls.rename(columns=str.upper).to_csv(sep=separator, index=False, lineterminator="\n")
    text = f"Relevé des appels{separator * 4}\n{separator * 4}\n{text}"
    saved = read_records(write(text.replace("\n", line_end).encode(encoding)))
    original, by_duration = read_records(DEMOS / "calls.csv"), RowFilter("duration")
    assert saved.time.tolist() == original.time.tolist()
    assert edges_of(build_graph(saved, by_duration)) == edges_of(build_graph(original, by_duration))
