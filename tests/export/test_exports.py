import io

import igraph
import networkx as nx
import openpyxl
import pandas as pd
import pytest

import explorer
from explorer.export.tables import write_csv

NAMES = ["<script>", "=1+1", '"; DROP', "0071", "+1555", "{=A1}", "a&b", "林\n雨", "@x", "NA"]
LOOK = ("label", "x", "y", "r", "g", "b", "color", "viz")


@pytest.fixture(scope="module")
def graph():
    network = nx.relabel_nodes(nx.complete_graph(len(NAMES)), dict(enumerate(NAMES)))
    for number, (_, _, edge) in enumerate(network.edges(data=True)):
        edge["weight"] = 1 + number / 300
    for number, name in enumerate(NAMES):
        network.nodes[name].update(name=f"={name}", level=number)
    network.add_edge("0071", "outsider", weight=0.1)
    return explorer.load(network)


@pytest.fixture(scope="module")
def members(graph):
    table = explorer.analyze(graph).tables(1)["vertices"]
    table.insert(8, "community", explorer.analyze(graph).primary_communities())
    return table[table["level"] == 1].reset_index(drop=True)


def saved(graph, folder, suffix):
    explorer.save(graph, folder / f"out{suffix}", level=1)
    return folder / f"out{suffix}"


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_pandas_reads_the_members_back(graph, members, tmp_path, suffix):
    path = saved(graph, tmp_path, suffix)
    as_text = {"dtype": {"id": str}, "keep_default_na": False, "na_values": [""]}
    if suffix == ".csv":
        table = pd.read_csv(path, **as_text).replace(r"^'", "", regex=True)
    else:
        table = (
            pd.read_excel(path, engine="openpyxl", **as_text)
            if suffix == ".xlsx"
            else pd.read_parquet(path)
        )
    assert set(table["id"]) == set(NAMES)
    pd.testing.assert_frame_equal(
        table.convert_dtypes(), members.convert_dtypes(), check_dtype=False
    )


def test_excel_cells_of_text_are_text(graph, tmp_path):
    sheet = openpyxl.load_workbook(saved(graph, tmp_path, ".xlsx"))["vertices"]
    assert {cell.data_type for cell in sheet["A"] + sheet["J"]} == {"s"}


def test_csv_defuses_formulas_in_cells_and_headers_but_not_numbers():
    texts = ["=1", "+a", "-2+3", "@x", "\tx", "\rx", "+1\n=2", "+1555", "-1.5e3", "a=b"]
    file = io.BytesIO()
    write_csv(pd.DataFrame({"=head": texts, "n": -1}), file)
    table = pd.read_csv(io.BytesIO(file.getvalue()), dtype=str)
    assert table["'=head"].tolist() == ["'" + text for text in texts[:7]] + texts[7:]
    assert set(table["n"]) == {"-1"}


@pytest.mark.parametrize("suffix", [".graphml", ".gexf"])
def test_networkx_reads_the_subgraph_back(graph, members, tmp_path, suffix):
    read = nx.read_graphml if suffix == ".graphml" else nx.read_gexf
    network = read(saved(graph, tmp_path, suffix))
    network = nx.relabel_nodes(network, lambda id_: network.nodes[id_].pop("original_id", id_))
    core = graph.subgraph(graph.ids != "outsider")
    edges = zip(core.ids[core.u], core.ids[core.v], core.weight, strict=True)
    assert {frozenset(e[:2]): e[2] for e in network.edges(data="weight")} == {
        frozenset(e[:2]): e[2] for e in edges
    }
    for row in members.to_dict("records"):
        found = network.nodes[row.pop("id")]
        assert {k: v for k, v in row.items() if not pd.isna(v)} == {
            k: v for k, v in found.items() if k not in LOOK
        }


def test_igraph_reads_the_graphml_back(graph, members, tmp_path):
    network = igraph.Graph.Read_GraphML(str(saved(graph, tmp_path, ".graphml")))
    assert network.vs["name"] == members["name"].tolist()
    assert network.vs["centrality"] == members["centrality"].tolist()
    assert network.es["weight"] == graph.subgraph(graph.ids != "outsider").weight.tolist()
