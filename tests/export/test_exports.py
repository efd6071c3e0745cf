import base64
import gzip
import io
import json
import re
import zipfile
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from explorer.export.workspace import open_workspace
from explorer.viewing.studio import Studio

import explorer
from explorer.export.tables import write_csv
from explorer.progress import Progress
from tests.helpers import DEMOS

NAMES = ["<script>", "=1+1", '"; DROP', "0071", "+1555", "{=A1}", "a&b", "林\n雨", "@x", "NA"]
RELEASED = Path(__file__).parent / "version-1.density"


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
    assert {cell.data_type for cell in sheet["A"] + sheet["I"]} == {"s"}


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
            k: v for k, v in found.items() if k != "label"
        }


def test_igraph_reads_the_graphml_back(graph, members, tmp_path):
    network = igraph.Graph.Read_GraphML(str(saved(graph, tmp_path, ".graphml")))
    assert network.vs["name"] == members["name"].tolist()
    assert network.vs["centrality"] == members["centrality"].tolist()
    assert network.es["weight"] == graph.subgraph(graph.ids != "outsider").weight.tolist()


def reopened(path):
    recipe, choices = open_workspace(path)
    return Studio().view(recipe, Progress()), choices


def test_a_workspace_holds_the_graph_in_json_and_parquet_only(graph, tmp_path):
    path = saved(graph, tmp_path, ".density")
    assert {Path(name).suffix for name in zipfile.ZipFile(path).namelist()} == {".json", ".parquet"}
    again = reopened(path)[0].analysis.graph
    assert again.ids.equals(graph.ids) and again.attributes.equals(graph.attributes)
    assert np.array_equal(again.weight, graph.weight)


def test_a_workspace_of_format_version_1_opens_whole():
    view, choices = reopened(RELEASED)
    summary = view.analysis.summary()
    assert (summary["vertices"], summary["edges"], summary["total_weight"]) == (4, 4, 6)
    assert summary["rows"]["skipped"] == {"excluded vertex": 1, "outside the period": 1}
    assert view.analysis.graph.attributes["name"].tolist() == ["One", "Two", "Three", "Four"]
    assert choices["level"] == 2
    stored = pd.read_parquet(io.BytesIO(zipfile.ZipFile(RELEASED).read("positions.parquet")))
    assert np.array_equal(view.picture.positions, stored[["x", "y"]][:4])


def test_a_damaged_workspace_is_refused_or_unharmed_but_never_misread(tmp_path):
    whole, random = RELEASED.read_bytes(), np.random.default_rng(0)
    summary, refusals = reopened(RELEASED)[0].analysis.summary(), 0
    for place in random.integers(len(whole), size=60):
        flipped = whole[:place] + bytes([whole[place] ^ 0x10]) + whole[place + 1 :]
        for damaged in (flipped, whole[:place]):
            (tmp_path / "case.density").write_bytes(damaged)
            try:
                assert reopened(tmp_path / "case.density")[0].analysis.summary() == summary
            except explorer.InputError as error:
                assert "case.density" in str(error)
                refusals += 1
    assert refusals > 100


def test_a_workspace_from_a_later_version_says_so(tmp_path):
    with zipfile.ZipFile(tmp_path / "later.density", "w") as archive:
        manifest = {"format": "density-explorer workspace", "version": 99}
        archive.writestr("workspace.json", json.dumps(manifest))
    with pytest.raises(explorer.InputError, match="version 99"):
        open_workspace(tmp_path / "later.density")


def test_a_report_holds_no_id_that_it_does_not_show(tmp_path):
    page = saved(explorer.load(DEMOS / "calls.csv"), tmp_path, ".html").read_text(encoding="utf-8")
    frame = gzip.decompress(base64.b64decode(re.search(r'"frame": "(.*?)"', page)[1]))
    header = frame[4 : 4 + int.from_bytes(frame[:4], "little")].decode()
    labels = json.loads(header)["scene"]["vertices"]["label"]
    assert set(re.findall(r"07700900\d{3}", header)) == set(labels)
    assert 0 < len(labels) < 100
