"""From rows to a graph, against the rules written out plainly."""

import io
import json
import math
import random
import tracemalloc
from collections import Counter, defaultdict

import numpy as np
import pandas as pd
import pytest

from explorer.api.loading import load
from explorer.core.errors import InputError
from explorer.core.options import ReadOptions, RowFilter
from explorer.progress import Cancelled, Progress
from explorer.reading import (
    Records,
    accumulating,
    build_graph,
    files,
    read_graph,
    read_records,
    tally,
)
from tests.reading.support import CASES, DEMOS, assert_same, edges_of


def by_the_rules(rows, reading, selection):
    skipped, seen, pairs = Counter(), set(), defaultdict(list)
    first_file = Counter(rows[:100])
    for number, row in enumerate(rows):
        time, caller, callee, duration = row
        reasons = {
            "identical row": reading.drop_duplicates and row in seen,
            "also in another file": number >= 100 and first_file[row] and "" not in row,
            "empty end": "" in (caller, callee),
            "bad weight": selection.weight == "duration" and duration < 0,
            "zero weight": selection.weight == "duration" and duration == 0,
            "outside the period": selection.since is not None and time < int(selection.since),
            "loop": caller == callee,
            "excluded vertex": {caller, callee} & set(selection.exclude),
        }
        seen.add(row)
        first_file[row] -= number >= 100 and first_file[row] > 0
        if reason := next((reason for reason, holds in reasons.items() if holds), None):
            skipped[reason] += 1
        else:
            pairs["-".join(sorted((caller, callee)))].append(duration)
    edges = {}
    for pair, durations in pairs.items():
        total = {"ties": 1, "count": len(durations), "duration": sum(durations)}[selection.weight]
        if total < selection.min_weight:
            skipped["below the least weight"] += len(durations)
        else:
            edges[pair] = math.log1p(total) if selection.log_weights else total
    return edges, skipped


@pytest.mark.parametrize("seed", range(30))
def test_streamed_and_kept_rows_give_the_graph_that_the_rules_give(write, small_pieces, seed):
    pick = random.Random(seed).choice
    ends, durations = ["", *"abcdef"], [-1, 0, 0.1, 0.7, 5, 1e12]
    rows = [(pick(range(4)), pick(ends), pick(ends), pick(durations)) for _ in range(200)]
    header, lines = "time,caller,callee,duration\n", [",".join(map(str, row)) for row in rows]
    paths = [write(header + "\n".join(lines[n : n + 100]), f"{n}.csv") for n in (0, 100)]
    reading = ReadOptions(drop_duplicates=pick([True, False]), skip_bad_rows=True)
    selection = RowFilter(
        weight=pick(["ties", "count", "duration"]),
        log_weights=pick([True, False]),
        exclude=pick([(), ("c",)]),
        since=pick([None, "2"]),
        min_weight=pick([0, 0, 6.95]),
    )
    graph = read_graph(paths, reading, selection)
    assert_same(graph, build_graph(read_records(paths, reading), selection))
    edges, skipped = by_the_rules(rows, reading, selection)
    assert edges_of(graph) == pytest.approx(edges, rel=1e-14)
    assert list(graph.ids) == [each for each in "abcdef" if each not in selection.exclude]
    account = graph.account
    assert (account.read, account.skipped) == (200, skipped)
    assert account.used == 200 - skipped.total() == account.merged + len(edges)


@pytest.mark.parametrize(
    ("rows", "options", "weight"),
    [
        ("a,b,2\nb,a,2\na,a,9", {}, 2),
        ("a,b,2\nb,a,2\na,b,3\nb,a,3", {}, 5),
        ("a,b,2\nb,a,2", {"mirrored": "sum"}, 4),
        ("a,b,2\nb,a,2", {"weight": "count"}, 2),
        ("a,b,2\nb,a,3", {"mirrored": "once"}, 3),
        ("a,b,1\na,b,3\nb,a,2\nb,a,2", {}, 8),
        ("a,b,2\nb,a,2\nb,c,1", {"exclude": ["c"]}, 4),
        ("a,b,2,1930000000\nb,a,2,1930000000", {}, 4),
    ],
)
def test_only_a_symmetric_export_counts_each_pair_once(write, rows, options, weight):
    assert edges_of(load(write(rows), **options)) == {"a-b": weight}


def test_identical_rows_are_pointed_out_and_dropped_on_request():
    path = CASES / "same_call_twice.csv"
    assert "exactly: 1." in load(path).account.notes[0]
    assert load(path, drop_duplicates=True).account.skipped == {"identical row": 1}


def test_a_mistyped_exclusion_is_refused():
    with pytest.raises(InputError, match='no vertex "orra"'):
        load(CASES / "event_log.csv", exclude="orra")


def test_memory_follows_the_pairs_and_not_the_rows(write, monkeypatch):
    monkeypatch.setattr(files, "BLOCK_BYTES", 1 << 14)
    monkeypatch.setattr(tally, "WAITING_BYTES", 1 << 16)
    monkeypatch.setattr(accumulating, "COMPARED_ROWS", 1000)
    monkeypatch.setattr("explorer.reading.workers.CORES", 2)
    thousand = "".join(f"{n % 37},{n % 41},0.5\n" for n in range(1000))
    load(write(thousand))  # kernels
    path = write(thousand * 1000)
    tracemalloc.start()
    graph = load(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert graph.account.read == 1_000_000
    assert peak < 8 * graph.account.read  # less than the rows' ends alone


def test_reading_reports_its_progress_and_can_be_cancelled(small_pieces):
    progress = Progress(on_stage=lambda stage: progress.cancel())
    with pytest.raises(Cancelled):
        load(DEMOS / "calls.csv", progress=progress)
    assert progress.stage == "Reading calls.csv"


def stored(records):
    tables, facts = records.to_tables()
    parquet = {name: io.BytesIO(table.to_parquet()) for name, table in tables.items()}
    return {name: pd.read_parquet(f) for name, f in parquet.items()}, json.loads(json.dumps(facts))


def test_records_survive_parquet_and_json():
    options = ReadOptions(nodes=str(DEMOS / "subscribers.csv"), drop_duplicates=True)
    records, selection = read_records(DEMOS / "calls.csv", options), RowFilter("duration", True)
    restored = Records.from_tables(*stored(records))
    assert_same(build_graph(restored, selection), build_graph(records, selection))
    pd.testing.assert_frame_equal(restored.rows([0, 7]), records.rows([0, 7]))
    with pytest.raises(InputError, match="line 4"):
        build_graph(Records.from_tables(*stored(read_records(CASES / "negative_weight.csv"))))


@pytest.mark.parametrize(
    ("table", "column", "value"),
    [
        ("rows", "source", 99),
        ("rows", "file", -1),
        ("rows", "target", 0.5),
        ("vertices", "id", "a"),
    ],
)
def test_stored_records_that_do_not_fit_together_are_refused(table, column, value):
    tables, facts = stored(read_records(CASES / "event_log.csv"))
    tables[table][column] = value
    with pytest.raises(InputError, match="saved network"):
        Records.from_tables(tables, facts)


def test_rows_are_shown_as_they_were_read():
    shown = read_records(CASES / "cdr_wide.csv").rows(np.array([2])).iloc[0].tolist()
    moment = pd.Timestamp("2031-03-01 10:00")
    assert shown == ["cdr_wide.csv", 4, "07700900002", "07700900003", moment, "3", "20", "K2"]


@pytest.mark.parametrize(
    ("rows", "ids"),
    [
        ("1,x\n2,x\n2,y\n,y", ["1", "2", "x", "y"]),
        ("1,1\n2,1\n2,3\n4,", ["event 1", "event 3", "person 1", "person 2", "person 4"]),
    ],
)
def test_two_mode_ids_get_their_side_s_name_only_if_they_clash(write, rows, ids):
    path = write("person,event\n" + rows)
    graph = load(path, two_mode=True, header=True)
    assert (list(graph.ids), graph.edge_count) == (ids, 3)
    assert graph.sides.names == ("person", "event")
    assert list(graph.sides.is_second) == [each[0] in "xye" for each in ids]
    records = read_records(path, ReadOptions(two_mode=True, header=True))
    restored = build_graph(Records.from_tables(*stored(records)))
    assert_same(restored, graph)
    assert list(restored.sides.is_second) == list(graph.sides.is_second)
