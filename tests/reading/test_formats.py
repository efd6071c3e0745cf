import json

import networkx as nx
import pandas as pd
import pytest
import scipy.sparse

from explorer.api.loading import load
from explorer.core.errors import InputError
from explorer.reading import read_records
from tests.reading import writers
from tests.reading.support import edges_of


def assert_equals(graph, original, weighted=True):
    ends = zip(graph.ids[graph.u], graph.ids[graph.v], strict=True)
    assert set(graph.ids) == set(original)
    assert dict(zip(map(frozenset, ends), graph.weight, strict=True)) == {
        frozenset(ends): weight if weighted else 1
        for *ends, weight in original.edges(data="weight")
    }


@pytest.mark.parametrize("name", writers.WRITERS)
def test_random_graphs_come_back_from_every_format(tmp_path, name):
    for seed in range(4):
        original = writers.random_graph(seed, numbered=name in writers.NUMBERED)
        writers.WRITERS[name](original, tmp_path / name)
        graph = load(tmp_path / name)
        assert_equals(graph, original, weighted=name != "graph.sif")
        if name in writers.GRAPH_FILES:
            attributes = graph.attributes[["team", "age"]].to_dict("records")
            assert attributes == [original.nodes[each] for each in graph.ids]


@pytest.mark.parametrize(
    "convert", [nx.Graph, nx.DiGraph, writers.as_igraph, writers.edge_frame, nx.to_pandas_adjacency]
)
def test_random_graphs_come_back_from_objects(convert):
    for seed in range(4):
        assert_equals(load(convert(writers.random_graph(seed))), writers.random_graph(seed))


def test_a_sparse_matrix_is_symmetric_directed_or_two_sided():
    assert edges_of(load(scipy.sparse.csr_array([[0, 2], [2, 0]]))) == {"0-1": 2}
    assert edges_of(load(scipy.sparse.csr_matrix([[0, 2], [3, 0]]))) == {"0-1": 5}
    assert edges_of(load(scipy.sparse.coo_array([[4, 0]]))) == {"column 0-row 0": 4}


def test_a_data_frame_s_types_are_respected():
    frame = pd.DataFrame(
        {
            "caller": [447700900001.0, None, 2.0],
            "callee": pd.Series([2, "x", "x"], dtype=object),
            "time": pd.to_datetime(["2031-03-01 01:00"] * 3).tz_localize("Europe/Paris"),
            "duration": pd.to_timedelta([90, 1, 2], unit="s"),
            "cell": pd.Categorical(["a", "b", None]),
            "route": [[1], [2, 3], []],
        }
    )
    assert edges_of(load(frame, weight="duration")) == {"2-447700900001": 90, "2-x": 2}
    assert read_records(frame).rows([0]).time[0] == pd.Timestamp("2031-03-01")
    assert edges_of(load(pd.DataFrame([[5, 6, 0.5]]))) == {"5-6": 0.5}
    with pytest.raises(InputError, match=r"row 1: the id 9\.0072e\+18.*lost its digits"):
        load(pd.DataFrame({"source": [9007199254740993001.0], "target": [1]}))


def test_unknown_objects_and_clashing_ids_are_refused():
    with pytest.raises(InputError, match="A dict cannot be read"):
        load({"a": "b"})
    with pytest.raises(InputError, match="not distinct"):
        load(nx.Graph([(1, "1")]))


def test_a_folder_of_parquet_parts_is_one_table(tmp_path, write):
    original = writers.random_graph(0)
    write("", "_SUCCESS")
    for part in range(3):
        writers.edge_frame(original)[part::3].to_parquet(tmp_path / f"part-{part}.parquet")
    writers.edge_frame(original)[:0].to_parquet(tmp_path / "part-3.parquet")
    assert_equals(load(tmp_path), original)


@pytest.mark.parametrize("name", ["_late.csv", "_late/calls.csv"])
def test_a_file_that_an_underscore_sets_aside_is_named(tmp_path, write, name):
    write("source,target\nora,pim\n")
    write("source,target\npim,vex\n", name)
    write("", "_SUCCESS")
    graph = load(tmp_path)
    assert list(graph.ids) == ["ora", "pim"]
    assert [note.split()[0] for note in graph.account.notes if "left out" in note] == [name]


def test_a_workbook_s_sheet_is_found_or_asked_for(tmp_path):
    def book(**sheets):
        with pd.ExcelWriter(tmp_path / "book.xlsx") as writer:
            for title, columns in sheets.items():
                pd.DataFrame(columns).to_excel(writer, sheet_name=title, index=False)
        return tmp_path / "book.xlsx"

    march = {"caller": ["a"], "callee": ["b"], "when": [pd.Timestamp("2031-03-01 09:30")]}
    path = book(People={"phone": ["a"], "name": ["Ora"]}, March=march)
    assert load(path, nodes=path).attributes["name"][0] == "Ora"
    assert read_records(path).rows([0]).time[0] == march["when"][0]
    path = book(March=march, April={"caller": ["c"], "callee": [9007199254740993001]})
    with pytest.raises(InputError, match="Choose one") as question:
        load(path)
    assert question.value.choices == ("March", "April")
    with pytest.raises(InputError, match=r'sheet "April", row 2: the id.*lost its digits'):
        load(path, sheet="april")


def test_graphml_keeps_nested_graphs_and_yed_labels(write):
    graph = load(
        write(
            '<graphml><graph><node id="a"><data key="d"><y:NodeLabel>Ora</y:NodeLabel></data>'
            '<graph><node id="b"/><node id="c"/><edge source="b" target="c"/></graph></node>'
            '<edge source="a" target="b"/></graph></graphml>'
        )
    )
    assert (edges_of(graph), graph.attributes["name"][0]) == ({"a-b": 1, "b-c": 1}, "Ora")


def test_pajek_goes_on_after_a_blank_line(write):
    text = '*Vertices 3\r\n\r\n*Arcs :1 "calls"\r\n1 2 2.5\r\n\r\n*Edges\r\n2 3'
    assert edges_of(load(write(text))) == {"1-2": 2.5, "2-3": 1}


def test_json_links_may_name_nodes_by_their_place(write):
    document = {"nodes": [{"name": "ora"}, {"name": "pim"}], "links": [{"source": 1, "target": 0}]}
    assert edges_of(load(write(json.dumps(document)))) == {"ora-pim": 1}
