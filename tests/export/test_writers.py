"""The writers of each format, read back by other libraries, and the marks that they leave."""

import io
import re
from datetime import date, datetime, timedelta
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import explorer
from explorer.core.errors import InputError
from explorer.core.provenance import ORIGINAL_ID, is_own_output, unescaped_id
from explorer.export import xml
from explorer.export.excel import write_excel
from explorer.export.graph_files import write_gexf, write_graphml
from explorer.export.saving import SUFFIXES
from explorer.export.tables import write_csv, write_parquet
from tests.helpers import DEMOS, run

VERTICES = pd.DataFrame(
    {"id": ["a", "b", "c"], "name": ["Ann & co", None, "Cy"], "x": ["mine", "ours", None]},
    index=[7, 3, 5],
)
EDGES = pd.DataFrame(
    {"source": [0, 1, 2], "target": [1, 0, 0], "weight": [0.1, 2, 3], "calls": [4, None, 6]},
    index=[9, 8, 1],
).astype({"calls": "Int64"})
LOOK = {
    "positions": np.array([[1, 2], [3.5, -4], [0, 0]], np.float32),
    "colours": np.array([[255, 0, 16], [1, 2, 3], [0, 0, 0]], np.uint8),
}
KEY_TAGS = ("key", "attribute")
GRAPH_FORMATS = [(write_graphml, nx.read_graphml), (write_gexf, nx.read_gexf)]


def written(write, *tables, **options):
    write(*tables, file := io.BytesIO(), **options)
    file.seek(0)
    return file


@pytest.mark.parametrize(("write", "read"), GRAPH_FORMATS)
def test_graph_files_keep_direction_labels_and_edge_columns(write, read, monkeypatch):
    monkeypatch.setattr(xml, "ROWS_AT_A_TIME", 2)
    network = read(written(write, VERTICES, EDGES, directed=True, **LOOK))
    assert network.is_directed()
    assert dict(network.nodes(data="label")) == {"a": "Ann & co", "b": "b", "c": "Cy"}
    ties = {(u, v): (tie["weight"], tie.get("calls")) for u, v, tie in network.edges(data=True)}
    assert ties == {("a", "b"): (0.1, 4), ("b", "a"): (2, None), ("c", "a"): (3, 6)}
    assert not read(written(write, VERTICES, EDGES[:0])).is_directed()
    assert len(read(written(write, VERTICES[:0], EDGES[:0]))) == 0


def test_positions_and_colours_stand_where_gephi_looks_with_y_upward():
    node = nx.read_graphml(written(write_graphml, VERTICES, EDGES, **LOOK)).nodes["a"]
    assert [node[key] for key in "xyrgb"] == [1, -2, 255, 0, 16]
    assert (node["color"], node["x_attribute"]) == ("#ff0010", "mine")
    viz = nx.read_gexf(written(write_gexf, VERTICES, EDGES, **LOOK)).nodes["a"]["viz"]
    assert viz["position"] == {"x": 1, "y": -2, "z": 0}
    assert [viz["color"][key] for key in "rgb"] == [255, 0, 16]


@pytest.mark.parametrize("write", [write_graphml, write_gexf])
@settings(max_examples=25)
@given(ids=st.lists(st.text(min_size=1) | st.text("_x02B+ ", min_size=1), min_size=2, unique=True))
@example(ids=["+", "_x002B_", "a\x01", "a\x02", " a", "😀", "Zoë"])
def test_any_ids_give_distinct_valid_nodes_and_can_be_had_back(write, ids):
    root = ElementTree.parse(written(write, pd.DataFrame({"id": ids}), EDGES[:1])).getroot()
    found = [node.get("id") for node in root.findall(".//{*}node")]
    edge = root.find(".//{*}edge")
    assert [edge.get("source"), edge.get("target")] == found[:2]
    is_escaped = any(root.findall(f".//{{*}}{tag}[@id='{ORIGINAL_ID}']") for tag in KEY_TAGS)
    assert (list(map(unescaped_id, found)) if is_escaped else found) == ids
    if write is write_graphml:
        assert not re.search(r"[^A-Za-z0-9._:\-\xb7-\ud7ff]", "".join(found))


def test_ids_that_graphml_allows_stay_as_they_are():
    ids = ["0071", "Zoë", "林", "a_x002B_.b-c"]
    assert list(nx.read_graphml(written(write_graphml, pd.DataFrame({"id": ids}), EDGES))) == ids


def cells(values):
    book = openpyxl.load_workbook(written(write_excel, {"table": pd.DataFrame({"a": values})}))
    return book["table"]["A"][1:]


def test_excel_keeps_long_numbers_whole():
    long = pd.array([8944500102198304826, 7, None, -(10**15) - 1], "Int64")
    expected = ["8944500102198304826", "7", None, "-1000000000000001"]
    assert [cell.value for cell in cells(long)] == expected
    assert [cell.value for cell in cells([10**30 + 1, 7])] == [str(10**30 + 1), "7"]
    (phone,) = cells([447700900274])
    assert (phone.value, phone.number_format) == (447700900274, "0")


def test_excel_gets_times_as_times_with_their_zone():
    moment = datetime(2024, 7, 1, 12, 30, 5)
    times = pd.to_datetime([moment, None, datetime(1850, 1, 1)])
    assert [cell.value for cell in cells(times)] == [moment, None, "1850-01-01 00:00:00"]
    (zoned,) = cells(times[:1].tz_localize("Europe/London"))
    assert (zoned.value, zoned.number_format) == (moment, 'yyyy-mm-dd hh:mm:ss "BST"')
    assert cells([timedelta(hours=30)])[0].value == timedelta(hours=30)


def test_excel_keeps_each_type_in_a_mixed_column_and_text_as_text():
    texts = ["=1+1", "{=A1}", "007", "https://example.org", "<r><t>a & b</t></r>"]
    found = cells([*texts, 2.5, np.int64(3), True, date(2024, 1, 2), np.inf])
    assert [cell.value for cell in found] == [*texts, 2.5, 3, True, datetime(2024, 1, 2), "inf"]
    assert "".join(cell.data_type for cell in found) == "sssssnnbds"


def test_excel_keeps_control_characters_and_what_looks_like_their_escapes(monkeypatch):
    monkeypatch.setattr(xml, "ROWS_AT_A_TIME", 2)
    table = pd.DataFrame({"text": ["a\x01", "_x0041_", " b\n", None, "é"], "n": [1, None, 3, 4, 5]})
    again = pd.read_excel(written(write_excel, {"table": table}), engine="calamine")
    pd.testing.assert_frame_equal(again, table)


def test_csv_drops_the_noise_of_sums_but_no_digit_that_counts():
    values = [237.99999999999997, 0.1 + 0.2, 1 / 3, 490154203200001.0, 1e-20, np.inf, np.nan]
    again = pd.read_csv(written(write_csv, pd.DataFrame({"a": values})))
    np.testing.assert_array_equal(again["a"], [238, 0.3, *values[2:]])


def test_columns_that_gephi_would_draw_with_get_another_title():
    vertices = VERTICES.assign(size=["S", "M", "L"], Z=1, nodelabel="x")
    node = nx.read_graphml(written(write_graphml, vertices, EDGES)).nodes["a"]
    assert {"size_attribute", "Z_attribute", "nodelabel_attribute", "x_attribute"} <= set(node)
    assert {"size", "Z", "nodelabel", "x"}.isdisjoint(node)


def test_excel_takes_any_tables_under_any_names():
    twice = pd.DataFrame([[1, 2, 3]], columns=["a", "a", 5])
    tables = {"a/b": twice, "A:B": pd.DataFrame(), "long " * 9: twice[:0], "": twice}
    book = openpyxl.load_workbook(written(write_excel, tables))
    assert len(book.sheetnames) == 4
    assert list(book["a_b"].values) == [("a", "a", "5"), (1, 2, 3)]
    with pytest.raises(InputError, match="Choose CSV or Parquet"):
        cells(["a" * 40_000])


@pytest.mark.parametrize("kind", ["str", "object", "category", "string[python]"])
def test_csv_defuses_text_of_every_type(kind):
    table = pd.DataFrame({"note": ["=1", None]}, dtype=kind)
    lines = written(write_csv, table).read().splitlines()
    assert [line.split(b",")[0] for line in lines] == [b"note", b'"\'=1"', b""]


def test_every_export_is_known_as_our_own(tmp_path):
    graph = explorer.load(DEMOS / "karate.csv")
    for suffix in SUFFIXES:
        explorer.save(graph, tmp_path / f"export{suffix}")
    assert [path.name for path in tmp_path.iterdir() if not is_own_output(path)] == []


def test_every_table_of_the_commands_is_known_as_our_own(tmp_path):
    (points := tmp_path / "points.csv").write_text("x,y\n0,0\n0,1\n1,0\n9,9\n9,8\n8,9\n")
    run("analyze", DEMOS / "karate.csv", "--out", tmp_path / "network", check=True)
    run("cluster", points, "--out", tmp_path / "points", check=True)
    tables = list(tmp_path.glob("*/*.csv"))
    assert len(tables) >= 7
    assert [path.name for path in tables if not is_own_output(path)] == []


def test_the_marks_do_not_depend_on_the_columns(tmp_path):
    for name, file in {
        "ties.parquet": written(write_parquet, EDGES.assign(mixed=[1, "a", None])),
        "ties.csv": written(write_csv, EDGES),
        "empty.csv": written(write_csv, EDGES[:0]),
        "ties.XLSX": written(write_excel, {"ties": EDGES}),
        "ties.graphml": written(write_graphml, VERTICES, EDGES),
        "ties.gexf": written(write_gexf, VERTICES, EDGES),
    }.items():
        (tmp_path / name).write_bytes(file.read())
        assert is_own_output(tmp_path / name), name


def test_the_unmarked_exports_of_version_0_1_are_known(tmp_path):
    members = pd.DataFrame({"id": ["a"], "level": [1], "load": [0.5]})
    members.to_parquet(tmp_path / "old.parquet")
    with pd.ExcelWriter(tmp_path / "old.xlsx") as book:
        for name in ("vertices", "levels", "clusters", "dominant_sets"):
            members.to_excel(book, sheet_name=name)
    texts = {
        "old.graphml": '<key id="w" for="edge" attr.name="weight" attr.type="double"/>\n'
        '<key id="k0" for="node" attr.name="level" attr.type="long"/>\n',
        "old.gexf": '<attribute id="0" title="level" type="long"/>\n'
        '<attribute id="1" title="load" type="double"/>\n',
        "old.html": "<title>calls.csv · Density Explorer</title>",
        "saved again.csv": '\ufeff"id";"level";"load"\r\n',
    }
    for name, text in texts.items():
        (tmp_path / name).write_bytes(text.encode())
    assert [path.name for path in tmp_path.iterdir() if not is_own_output(path)] == []


def test_the_users_own_files_are_not_taken_for_ours(tmp_path):
    network = nx.Graph([("Density Explorer", "b")])
    nx.set_node_attributes(network, 1, "level")
    nx.write_graphml(network, tmp_path / "theirs.graphml")
    nx.write_gexf(network, tmp_path / "theirs.gexf")
    EDGES.to_parquet(tmp_path / "theirs.parquet")
    EDGES.to_excel(tmp_path / "theirs.xlsx", sheet_name="vertices")
    headers = ["source,target,weight", "community,id", "id,level,loader", "file,line,caller", ""]
    for number, header in enumerate(headers):
        (tmp_path / f"{number}.csv").write_text(header)
    for name in ("damaged.xlsx", "damaged.parquet"):
        (tmp_path / name).write_bytes(b"PK\x03\x04")
    paths = [*tmp_path.iterdir(), *DEMOS.iterdir(), tmp_path, tmp_path / "missing.csv"]
    assert [path.name for path in paths if is_own_output(path)] == []
