"""Ties by sharing, against a self-join in pandas."""

import json

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.core.errors import InputError
from explorer.core.options import ReadOptions, RowFilter
from explorer.reading import Records, build_graph, read_records, sharing
from tests.reading.support import assert_same, edges_of


def visits(seed, rows=300, people=25):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "account": [f"p{each:04}" for each in random.integers(people, size=rows)],
            "device": random.choice([*"abcdefghijklmnopqrst", ""], rows),
            "address": random.choice([*"abcdefghijklmnopqrstuvwxyz", ""], rows),
            "time": random.integers(400, size=rows),
        }
    )


def self_join(rows, columns, within=None):
    things = rows.melt(["account", "time"], columns).query("value != ''")
    pairs = things.merge(things, on=["variable", "value"]).query("account_x < account_y")
    if within is not None:
        pairs = pairs[(pairs["time_x"] - pairs["time_y"]).abs() <= within]
    pairs = pairs.drop_duplicates(["account_x", "account_y", "variable", "value"])
    return (pairs["account_x"] + "-" + pairs["account_y"]).value_counts().to_dict()


def load(rows, shared="device", **options):
    return explorer.load(rows, source="account", shared=shared, time="time", **options)


@pytest.mark.parametrize("within", [None, 0, 7, 60])
@pytest.mark.parametrize("columns", [["device"], ["device", "address"]])
def test_ties_equal_a_self_join(columns, within):
    for seed in range(3):
        rows = visits(seed)
        graph = load(rows, columns, within=within)
        assert edges_of(graph) == self_join(rows, columns, within)
        assert_same(graph, load(rows.sample(frac=1, random_state=0), columns, within=within))


def test_edges_ascend_among_thousands_of_people():
    rows = visits(0, rows=9000, people=9000)
    rows["device"] = [f"d{each}" for each in np.random.default_rng(1).integers(1500, size=9000)]
    graph = load(rows)
    assert graph.vertex_count > 4096  # more than one word of words of bits
    assert edges_of(graph) == self_join(rows, ["device"])
    assert (np.diff(graph.u.astype(np.int64) << 32 | graph.v) > 0).all()


@pytest.mark.parametrize("within", [None, 20])
def test_filters_and_merges_act_on_the_rows(within):
    rows = visits(4)
    graph = load(
        rows,
        within=within,
        since=50,
        until=350,
        exclude=["p0003"],
        merged=[("p0001", "p0002")],
        where={"address": list("abcdefghijklmnopqrst")},
        min_weight=2 if within is None else 0,
    )
    kept = rows.query("50 <= time <= 350 and account != 'p0003' and 'a' <= address <= 't'")
    expected = self_join(kept.replace("p0002", "p0001"), ["device"], within)
    least = 2 if within is None else 1
    assert edges_of(graph) == {pair: n for pair, n in expected.items() if n >= least}
    assert graph.account.used == (kept["device"] != "").sum()
    assert graph.account.read == len(rows)


def test_other_weightings():
    times = [0, 5, 100, 101, 200, 0, 1, 0, 9]
    rows = pd.DataFrame({"account": list("ababcabbc"), "device": list("xxxxxyyzz"), "time": times})
    assert edges_of(load(rows, within=10)) == {"a-b": 2, "b-c": 1}
    assert edges_of(load(rows, within=10, weight="count")) == {"a-b": 3, "b-c": 1}
    ties = load(rows, within=10, weight="ties")
    assert (ties.weight.tolist(), ties.repeats.tolist()) == ([1, 1], [2, 1])


def test_exactly_the_span_counts_among_fractions_of_seconds():
    start = pd.Timestamp("2031-03-01") + pd.to_timedelta(np.arange(50) * 1_000_137, "ms")
    first = pd.DataFrame({"account": "a", "device": [f"d{n}" for n in range(50)], "time": start})
    later = first.assign(account="b", time=start + pd.Timedelta(100, "ms"))
    assert edges_of(load(pd.concat([first, later]), within=0.1)) == {"a-b": 50}


@pytest.mark.parametrize(
    "missing",
    ["n/a", "#NA", "#N/A", "(null)", "#REF!", "Not available", "(not set)", "NO_DATA", "undefined"],
)
def test_a_value_that_is_not_known_is_not_shared(missing):
    devices = ["x", "x", "Unknown", "Unknown", missing, missing, "-", "-", None, None]
    graph = load(pd.DataFrame({"account": list("abcdefghij"), "device": devices, "time": 0}))
    assert edges_of(graph) == {"a-b": 1}
    assert graph.account.skipped == {"nothing to share": 8}


def test_the_spellings_of_an_address_are_one_thing():
    addresses = ["ora@x.org", "Ora@X.org", "x.org/Ab", "x.org/ab"]
    graph = load(pd.DataFrame({"account": list("abcd"), "device": addresses, "time": 0}))
    assert edges_of(graph) == {"a-b": 1}


def test_a_thing_that_too_many_share_is_left_out_and_named():
    crowd = pd.DataFrame({"account": [f"p{n}" for n in range(1001)], "device": "all", "time": 0})
    rows = pd.concat([crowd, crowd[:2].assign(device="x"), crowd[:1].assign(device="x")])
    graph = load(rows)
    assert edges_of(graph) == {"p0-p1": 1}
    assert graph.account.skipped == {"shared by too many": 1001}
    assert 'device "all" (1,001 rows)' in graph.account.notes[-1]
    assert load(rows, largest_group=1001).edge_count == 1001 * 500
    assert edges_of(load(rows[1001:], largest_group=2)) == {"p0-p1": 1}  # people count, not rows


def test_within_a_span_only_a_crowd_at_one_time_is_left_out():
    times = [0, 1, 2, 3, 100, 101, 200, 206, 212, 218]
    rows = pd.DataFrame({"account": list("abcdefghij"), "device": "mast", "time": times})
    graph = load(rows, within=10, largest_group=3)
    assert set(edges_of(graph)) == {"e-f", "g-h", "h-i", "i-j"}
    assert graph.account.skipped == {"shared by too many": 4}


def test_the_account_says_when_nothing_is_shared():
    graph = load(visits(0).assign(device=lambda rows: rows["account"]))
    assert (graph.edge_count, graph.account.notes[-1][:19]) == (0, "No two people share")


def test_what_cannot_be_done_is_refused(monkeypatch):
    rows = visits(0)
    with pytest.raises(InputError, match="time"):
        explorer.load(rows.drop(columns="time"), source="account", shared="device", within=5)
    monkeypatch.setattr(sharing, "MOST_EDGES", 10)
    with pytest.raises(InputError, match="past the limit"):
        load(rows)


def test_the_records_survive_being_saved():
    options = ReadOptions(
        source="account", shared=("device", "address"), time="time", within=90, largest_group=5
    )
    records = read_records(visits(2), options)
    tables, facts = records.to_tables()
    restored = Records.from_tables(tables, json.loads(json.dumps(facts)))
    assert "more than 5 people" in build_graph(records).account.notes[-1]
    assert_same(build_graph(restored), build_graph(records))


@pytest.mark.parametrize(
    "names", [("phase2", "phase10", "phase11"), ("nov 2030", "dec 2030", "Feb 2031")]
)
def test_files_are_periods_in_the_order_of_their_names(write, names):
    for number, name in enumerate(names):
        folder = write(
            f"source,target,weight\na,b,1\nb,a,1\nb,{number},2\n{number},b,2", f"{name}.csv"
        ).parent
    records = read_records(folder, ReadOptions(periods=True))
    for number in range(3):
        period = RowFilter(since=str(number + 1), until=str(number + 1))
        assert edges_of(build_graph(records, period)) == {f"{number}-b": 2, "a-b": 1}
    assert f"1 is {names[0]}.csv; 2 is {names[1]}.csv" in records.notes[-1]
