import io
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import igraph
import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from PIL import Image

import explorer
from explorer.case import Note, Notes, Scope, VertexSet
from explorer.case.state import TableView
from explorer.case.workspace import open_case
from explorer.core.options import RowFilter
from explorer.core.provenance import is_own_output
from explorer.export.downloads import SPACING, write_download
from explorer.export.tables import write_csv
from explorer.viewmodel.view import View
from tests.helpers import DEMOS, ROOT, run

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


def calls_view(weight="count", **changes):
    case = open_case([DEMOS / "calls.csv"], row_filter=RowFilter(weight, exclude=("07700900370",)))
    return View.of(case, case.start.changed(**changes))


def downloaded(view, suffix, **options):
    write_download(view, suffix, file := io.BytesIO(), **options)
    file.seek(0)
    return file


def test_graph_files_have_the_places_and_the_colours_of_the_picture():
    def colours(view):
        return dict(nx.read_graphml(downloaded(view, ".graphml")).nodes(data="color"))

    # Three clusters have a colour each, and have merged by level 5.
    for level, count in ((3, 3), (5, 1)):
        assert (
            len(set(colours(calls_view("ties", level=level, colour="cluster")).values())) == count
        )
    view = calls_view("ties", level=3)
    first = view.community_set(1).ids
    assert {colours(view)[each] for each in first} == {view.colours.of_community(1)}
    nodes = nx.read_gexf(downloaded(view, ".gexf")).nodes(data="viz")
    found = [[viz["position"]["x"], -viz["position"]["y"]] for _, viz in nodes]
    assert np.allclose(found, SPACING * view.picture.positions[view.picture.level <= 3], atol=0.1)


def test_exports_hold_what_is_bright():
    view = calls_view(level=1)
    graph, level = view.analysis.graph, view.analysis.chain.level
    network, some = graph.to_networkx(), graph.ids[level > 1][:212]
    for picked, bright in ((some, {*some}), (some[:1], {some[0], *network[some[0]]})):
        shown = view.with_state(view.state.changed(picked=VertexSet.of(picked)))
        assert set(pd.read_csv(downloaded(shown, ".csv"), dtype=str)["id"]) == bright
        for directed in (False, True):
            written = nx.read_gexf(downloaded(shown, ".gexf", directed=directed))
            assert set(written) == bright
            assert written.to_undirected().size() == network.subgraph(bright).size() > 0


def test_a_table_of_the_drawer_keeps_its_aliases():
    view = calls_view(table=TableView("scope"))
    leader = view.analysis.graph.ids[0]
    view = replace(view, notes=Notes(entries=(Note(VertexSet((leader,)), "The Boss"),)))
    table = pd.read_csv(downloaded(view, ".csv", of_table=True), dtype=str).set_index("id")
    assert table["alias"].dropna().to_dict() == {leader: "The Boss"}


def test_the_picture_comes_as_an_image_and_as_a_figure_without_a_browser(tmp_path):
    images = []
    for level in (1, 9):
        out = tmp_path / "picture.png"
        explorer.save(DEMOS / "les_miserables.csv", out, level)
        images.append(np.asarray(Image.open(out), int))
    assert (255 - images[0]).sum() != (255 - images[1]).sum()
    assert len(np.unique(images[0].reshape(-1, 3)[::7], axis=0)) > 100

    network = nx.relabel_nodes(nx.karate_club_graph(), {33: "<b>John"})
    drawn = explorer.figure(network, colour="club")
    assert set(drawn.data[0].customdata) == set(map(str, network))
    assert "&lt;b&gt;John" in [label.text for label in drawn.layout.annotations]
    assert "Officer" in drawn.layout.title.text
    assert drawn.layout.images[0].source.startswith("data:image/png")
    with pytest.raises(explorer.InputError, match=r"Choose .*club"):
        explorer.figure(network, colour="clubs")


def test_a_directed_graph_file_has_the_weight_of_each_direction(tmp_path):
    calls = pd.read_csv(path := DEMOS / "calls.csv", dtype={"caller": str, "callee": str})
    calls = calls[calls["time"] >= "2031-03-10"]
    log = explorer.load_log(path, weight="duration", since="2031-03-10")
    explorer.save(log, tmp_path / "api.gexf", community=1, directed=True)
    options = ["--weight", "duration", "--since", "2031-03-10", "--community", 1, "--directed"]
    run("export", path, "--out", tmp_path / "command.graphml", *options, check=True)
    members = log.graph.ids[explorer.communities(log.graph).members(1)]
    inside = calls[calls["caller"].isin(members) & calls["callee"].isin(members)]
    expected = inside.groupby(["caller", "callee"])["duration"].sum().to_dict()
    for network in (
        nx.read_gexf(tmp_path / "api.gexf"),
        nx.read_graphml(tmp_path / "command.graphml"),
    ):
        assert network.is_directed() and set(network) == set(members)
        assert nx.get_edge_attributes(network, "weight") == expected


def test_directions_are_refused_where_there_are_none(graph, tmp_path):
    log = explorer.load_log(nx.path_graph(3))
    for data, name, reason in (
        (graph, "out.gexf", "load_log"),
        (log, "out.gexf", "which way"),
        (log, "out.csv", "only a graph file"),
    ):
        with pytest.raises(explorer.InputError, match=reason):
            explorer.save(data, tmp_path / name, directed=True)
    assert not list(tmp_path.iterdir())


def test_excel_has_the_scope_its_ties_its_communities_and_the_settings():
    view = calls_view(alpha=0.5)
    view = view.with_state(view.state.changed(scopes=(Scope(view.community_set(1)),)))
    view = view.with_state(view.state.changed(level=view.analysis.chain.level_count))
    sheets = pd.read_excel(downloaded(view, ".xlsx"), None, dtype=str, engine="openpyxl")
    members, ties = set(view.state.scope.ids), sheets["ties"]
    assert set(sheets["vertices"]["id"]) == {*ties["source"], *ties["target"]} == members
    assert ties["weight"].astype(float).sum() == view.analysis.graph.total_weight
    assert sheets["communities"]["community"].iloc[0] == "1"
    settings = dict(sheets["settings"].to_numpy())
    assert (settings["scope"], settings["alpha"]) == (view.state.scope.name, "0.5")
    assert "Without 07700900370" in settings["filters"] and settings["weight"] == "count"


def test_no_table_of_the_drawer_or_of_changes_is_read_back_from_a_folder(tmp_path):
    shutil.copy(DEMOS / "phone_swap.csv", tmp_path)
    before = explorer.load(tmp_path)
    case, ids = open_case([tmp_path]), ("07700900000", "07700900100")
    about = {"contacts": ids[:1], "similar": ids[:1], "rows": ids[:1]}
    for kind in ("scope", "picked", "shared", "paths", "movers", "communities", "clusters", *about):
        state = case.start.changed(
            picked=VertexSet(ids), table=TableView(kind, about.get(kind, ()))
        )
        for suffix in (".csv", ".xlsx"):
            file = downloaded(View.of(case, state), suffix, of_table=True)
            (tmp_path / f"{kind}{suffix}").write_bytes(file.read())
    run("changes", tmp_path / "phone_swap.csv", "--out", tmp_path, check=True)
    assert "density_explorer" not in (tmp_path / "successors.csv").read_text(encoding="utf-8")
    assert [path.name for path in tmp_path.iterdir() if not is_own_output(path)] == [
        "phone_swap.csv"
    ]
    assert explorer.load(tmp_path).account.read == before.account.read
    assert open_case([tmp_path]).source.identity == case.source.identity  # so its notes come back


def test_saving_a_table_of_a_graph_imports_no_drawing_or_page_code(tmp_path):
    program = """
import sys, explorer
for suffix in ("csv", "xlsx", "parquet"):
    explorer.save(explorer.Graph.from_edges([0, 0, 1], [1, 2, 2]), f"{sys.argv[1]}/out.{suffix}")
print(*sys.modules)"""
    printed = subprocess.check_output(
        [sys.executable, "-c", program, tmp_path], cwd=ROOT, text=True
    )
    assert "explorer.export.excel" in printed and len(list(tmp_path.iterdir())) == 3
    assert not re.search(r"explorer\.(drawing|viewmodel|app)|\b(dash|plotly|jinja2)\b", printed)


def test_more_ties_than_a_sheet_holds_do_not_cost_the_workbook(tmp_path, monkeypatch):
    monkeypatch.setattr("explorer.export.results.MOST_ROWS", 70)
    explorer.save(explorer.load(DEMOS / "karate.csv"), tmp_path / "club.xlsx")
    sheets = pd.read_excel(tmp_path / "club.xlsx", None, engine="openpyxl")
    assert (len(sheets["vertices"]), "ties" in sheets) == (34, False)
    assert "78 rows" in sheets["settings"].set_index("setting")["value"]["sheet ties"]
