"""The public functions: what they take, and what editors, notebooks and `help` see of them."""

import inspect
import pickle
from contextlib import suppress

import jedi
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer
from tests.helpers import DEMOS, ROOT

FUNCTIONS = [name for name in explorer.__all__ if inspect.isfunction(getattr(explorer, name))]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_public_function_documents_each_parameter_and_gives_an_example(name):
    function = getattr(explorer, name)
    described = function.__doc__.partition("Parameters")[2]
    assert [each for each in inspect.signature(function).parameters if each not in described] == []
    assert ">>> " in described


def test_every_result_has_an_exported_type():
    for name in FUNCTIONS:
        result = inspect.signature(getattr(explorer, name)).return_annotation
        if getattr(result, "__module__", "").startswith("explorer"):
            assert result.__name__ in dir(explorer), name


def test_a_graph_goes_to_networkx_and_scipy_and_back():
    graph = explorer.load(DEMOS / "calls.csv", nodes=DEMOS / "subscribers.csv", weight="count")
    network = graph.to_networkx()
    assert (nx.to_scipy_sparse_array(network, graph.ids) != graph.to_scipy()).nnz == 0
    again = explorer.load(network)
    assert again.ids.equals(graph.ids)
    np.testing.assert_array_equal(again.weight, graph.weight)
    pd.testing.assert_series_equal(again.attributes["name"], graph.attributes["name"])


def test_jedi_completes_every_name_and_knows_signatures_and_results():
    def script(line):
        return jedi.Script(f"import explorer\n{line}", project=jedi.Project(ROOT))

    assert set(explorer.__all__) <= {each.name for each in script("explorer.").complete()}
    (signature,) = script("explorer.betweenness(").get_signatures()
    assert [each.name for each in signature.params] == ["graph", "exact", "progress"]
    assert "Parameters" in signature.docstring()
    assert "levels" in [each.name for each in script("explorer.decompose(x).").complete()]


def test_a_public_function_says_what_it_takes_and_goes_to_other_processes():
    assert "graph: A Graph, a Log, or anything" in explorer.decompose.__doc__
    assert pickle.loads(pickle.dumps(explorer.decompose)) is explorer.decompose


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """One network in each form: Les Misérables, with an invented time for each tie."""
    network = nx.Graph(list(nx.les_miserables_graph().edges))
    rows = nx.to_pandas_edgelist(network, "caller", "callee")
    rows["time"] = pd.date_range("2031-03-01", periods=len(rows), freq="h")
    rows.to_csv(path := tmp_path_factory.mktemp("inputs") / "calls.csv", index=False)
    forms = {"graph": explorer.load(path), "log": explorer.load_log(path)}
    return forms | {"path": str(path), "table": rows, "networkx": network}


NEED_ROWS = {"activity", "changes", "compare_periods", "directed_paths", "flows", "tie_flows"}
NEED_ROWS |= {"window"}
NEED_POINTS = {"affinities", "affinity_graph", "cluster_points", "point_graph", "prototypes"}
NEED_POINTS |= {"select_prototypes"}


@pytest.mark.parametrize("name", sorted(set(FUNCTIONS) - {"embed"}))
def test_every_function_takes_every_input_or_says_what_to_pass(name, inputs, tmp_path, monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda *_, **__: True)
    function, graph = getattr(explorer, name), inputs["graph"]
    others = {
        "after": graph,
        "at": "2031-03-05",
        "block": False,
        "classes": [0, 1],
        "ids": ["Valjean", "Myriel"],
        "label": 1,
        "path": tmp_path / "out.csv",
        "sets": explorer.dominant_sets(graph),
        "text": "val",
        "vertex": "Valjean",
        "vertex_id": "Valjean",
    }
    arguments = {
        key: others[key] for key in others if key in inspect.signature(function).parameters
    }
    accepted = set()
    for form, network in inputs.items():
        with suppress(explorer.InputError):
            function(network, **arguments)
            accepted.add(form)
    if name in NEED_POINTS:
        assert accepted == set()
    elif name in NEED_ROWS:
        assert accepted == {"log", "path", "table"}
    elif name in ("load", "load_log"):
        assert accepted >= {"path", "table", "networkx"}
    else:
        assert accepted == set(inputs)


def test_each_form_of_a_network_gives_the_same_table(inputs):
    tables = [explorer.vertex_scores(network) for network in inputs.values()]
    for table in tables[1:]:
        pd.testing.assert_frame_equal(table, tables[0])
    graph = inputs["graph"]
    assert tables[0].index.equals(graph.ids)
    assert tables[0]["level"].tolist() == explorer.decompose(graph).level.tolist()
    assert tables[0]["centrality"].tolist() == explorer.centrality(graph).tolist()
    assert tables[0]["community"].fillna(0).tolist() == explorer.communities(graph).primary.tolist()


def test_a_matrix_stays_a_matrix_and_points_come_from_a_file():
    matrix = np.array([[0, 0, 1], [0, 0, 0], [1, 0, 0]])
    for given_as in (matrix, matrix.tolist(), pd.DataFrame(matrix, list("cba"), list("cba"))):
        assert explorer.dominant_sets(given_as).labels.tolist() == [1, 0, 1]
    assert len(explorer.cluster_points(DEMOS / "blobs.csv").sets) > 1


def test_a_graph_has_a_length_members_and_a_subgraph_of_a_community():
    graph = explorer.load(DEMOS / "les_miserables.csv")
    assert (len(graph), "Valjean" in graph, "Hamlet" in graph) == (77, True, False)
    members = explorer.communities(graph).members(1)
    assert graph.subgraph(members).ids.equals(graph.ids[members]) and len(members) < 77


@settings(max_examples=25)
@given(first=st.sampled_from([0, 1, 5, 100]), order=st.permutations(range(14)))
def test_no_way_of_giving_vertices_gives_others(first, order):
    """Cliques of 7 and 5 and a tail, whose ids are numbers, but not the vertices' own."""
    network = nx.disjoint_union(nx.complete_graph(7), nx.complete_graph(5))
    nx.add_path(network, [0, 12, 13, 7])
    ids = [first + number for number in order]
    graph = explorer.load(nx.relabel_nodes(network, dict(enumerate(ids))))
    meant, texts = ids[:7], [str(each) for each in ids[:7]]
    chain, table = explorer.decompose(graph), explorer.vertex_scores(graph)
    shuffled = table.reset_index().sample(frac=1, random_state=0)
    part = graph.subgraph(graph.ids != str(ids[13]))  # it numbers the vertices in its own way
    sure = [meant, texts, set(meant), pd.Series(meant), np.array(texts), chain.level == 1]
    sure += [list(chain.level == 1), table["level"] == 1, shuffled["level"] == 1]
    sure += [table[table["level"] == 1], shuffled[shuffled["level"] == 1]]
    results = [explorer.communities(part).members(1), explorer.dominant_sets(part).members(1)]
    results += [explorer.hierarchy(part).members(1, 1), explorer.circle(part, ids[1]).members]
    results += [explorer.shortest_paths(part, [ids[1], ids[12]]).vertices]
    assert set(part.ids[results[3]]) == set(texts)
    doubtful = [np.array(meant), list(np.array(meant)), np.flatnonzero(chain.level == 1)]
    doubtful += [explorer.decompose(part).level == 1, chain.levels]

    def ways(vertices):
        yield graph.subgraph(vertices).ids
        yield explorer.neighbourhood(graph, vertices, hops=0)["id"]
        paths = explorer.shortest_paths(graph, vertices).table
        yield [*paths["source"], *paths["target"]]

    for vertices in sure:
        assert [set(each) for each in ways(vertices)] == [set(texts)] * 3
    for vertices in results:
        assert [set(each) for each in ways(vertices)] == [set(part.ids[vertices])] * 3
    for vertices in doubtful:
        with suppress(explorer.InputError):
            assert [set(each) for each in ways(vertices)] == [set(texts)] * 3


def test_a_notebook_shows_graphs_and_results_as_escaped_tables():
    network = nx.relabel_nodes(nx.les_miserables_graph(), {"Anzelma": "<b>Anzelma"})
    graph = explorer.load(network)
    assert "77 vertices" in graph._repr_html_() and "&lt;b&gt;Anzelma" in graph._repr_html_()
    functions = explorer.decompose, explorer.hierarchy, explorer.communities, explorer.analyze
    for function in (*functions, explorer.dominant_sets):
        assert "<table" in function(graph)._repr_html_(), function.__name__
