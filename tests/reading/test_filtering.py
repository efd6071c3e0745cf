import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.core.errors import InputError
from explorer.core.options import Condition, ReadOptions, RowFilter
from explorer.reading import Records, build_graph, read_records
from explorer.reading.filtering import filter_columns, kept_rows


@pytest.fixture
def files(tmp_path):
    random = np.random.default_rng(0)
    ends = random.integers(30, size=(2, 400))
    rows = pd.DataFrame({"caller": ends[0], "callee": ends[1]}).assign(
        type=random.choice(["call", "sms", ""], 400),
        tower=random.integers(100, 120, 400),
        duration=random.integers(1, 900, 400),
    )
    people = pd.DataFrame({"id": range(30), "name": [f"Zoë {n // 2}" for n in range(30)]})
    people = people.assign(department=pd.array([17, 4, None] * 10), age=range(20, 50))
    rows.to_csv(tmp_path / "rows.csv", index=False)
    people.to_csv(tmp_path / "people.csv", index=False)
    return rows, tmp_path / "rows.csv", tmp_path / "people.csv"


def ties(graph):
    pairs = zip(graph.ids[graph.u].astype(int), graph.ids[graph.v].astype(int), strict=True)
    return dict(zip(pairs, graph.weight, strict=True))


def counted(rows):
    ends = pd.DataFrame(np.sort(rows[["caller", "callee"]], axis=1))
    return ends[ends[0] != ends[1]].value_counts().to_dict()


@pytest.mark.parametrize(
    ("options", "query"),
    [
        ({"where": {"type": "sms"}}, "type == 'sms'"),
        ({"where": {"type": [""], "tower": [101, "105"]}}, "type == '' and tower in (101, 105)"),
        ({"where": {"duration": slice(100, 300)}}, "100 <= duration <= 300"),
        ({"where": {"department": 17}}, "caller % 3 == 0 and callee % 3 == 0"),
        ({"where": {"age": slice(None, 30)}}, "caller <= 10 and callee <= 10"),
        ({"exclude": "ZOE 1"}, "caller not in (2, 3) and callee not in (2, 3)"),
    ],
)
def test_filters_keep_what_pandas_keeps(files, options, query):
    rows, log, people = files
    graph = explorer.load(log, nodes=people, weight="count", **options)
    assert ties(graph) == counted(rows.query(query))
    assert graph.account.used + sum(graph.account.skipped.values()) == len(rows)


def test_merged_ids_are_one_person_under_the_first(files):
    rows, log, people = files
    merged = [(9, 2), (5, 2), (11, 12)]
    graph = explorer.load(log, nodes=people, weight="count", merged=merged)
    assert ties(graph) == counted(rows.replace({2: 9, 5: 9, 12: 11}))
    assert graph.vertex_count == 27
    assert not {"9", "2", "5"} & set(explorer.load(log, merged=merged, exclude="5").ids)


def test_a_filter_survives_json(files):
    rows, log, _ = files
    row_filter = RowFilter("count", where=(Condition("type", ("sms",)),), merged=(("1", "2"),))
    again = RowFilter(**json.loads(json.dumps(asdict(row_filter))))
    assert {again} == {row_filter}
    records = read_records(log)
    assert kept_rows(records, again).tolist() == rows.index[rows["type"] == "sms"].tolist()
    assert ties(build_graph(records, again)) == counted(rows.query("type == 'sms'").replace(2, 1))


def test_codes_are_offered_as_categories(files):
    rows, log, people = files
    offered = {c.name: c for c in filter_columns(read_records(log, ReadOptions(nodes=str(people))))}
    assert [name for name, column in offered.items() if column.range] == ["duration", "age"]
    assert offered["department"].values.to_dict() == {"": 10, "17": 10, "4": 10}
    assert offered["type"].values.to_dict() == rows["type"].value_counts().to_dict()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": {"kind": "sms"}}, 'no column "kind".*type, tower'),
        ({"where": {"type": slice(1, 2)}}, "does not hold numbers"),
        ({"merged": ["1", "2"]}, "pairs of ids"),
        ({"merged": [("1", "99")]}, 'no vertex "99"'),
        ({"exclude": "99"}, 'no vertex "99" to exclude'),
    ],
)
def test_a_wrong_filter_is_explained(files, options, message):
    with pytest.raises(InputError, match=message):
        explorer.load(files[1], **options)


def test_a_finished_graph_keeps_its_repeats():
    graph = explorer.Graph.from_edges([0, 1, 1], [1, 0, 2])
    rebuilt = build_graph(Records.of_graph("path", graph))
    assert (rebuilt.weight.tolist(), rebuilt.repeats.tolist()) == ([1, 1], [2, 1])
