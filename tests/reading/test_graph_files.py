"""What each format says beyond its edges, on small invented files."""

import json
import math
from datetime import datetime

import igraph
import networkx as nx
import pytest

from explorer.api.loading import load
from explorer.core.errors import InputError
from explorer.core.options import ReadOptions, RowFilter
from explorer.reading import read_records
from explorer.reading.filtering import events
from explorer.reading.formats import sheets_of
from tests.reading import writers
from tests.reading.support import edges_of

PATH = {"ora-pim": 2, "pim-tarn": 3}
PLAIN_PATH = dict.fromkeys(PATH, 1)
NUMBERED_PATH = {"1-2": 2, "2-3": 3}
NAMES = '*Vertices 3\n1 "ora"\n2 "pim"\n3 "tarn"\n'
LABELS = "labels:\nora,pim,tarn\n"
NEO4J = [
    {"type": "node", "id": "0", "labels": ["Person"], "properties": {"name": "Ora", "id": "x"}},
    {"type": "node", "id": "1", "labels": ["Person"]},
    {"type": "relationship", "id": "0", "label": "KNOWS", "start": {"id": "0"}, "end": {"id": "1"}},
]

# Those without a telling name are known by their content.
FILES = {
    "DL full matrix": (f"DL N=3\n{LABELS}DATA:\n0 2 0\n2 0\n3 0 3 0", PATH),
    "DL lower half": (f"dl n=3 format=lh diagonal=absent\n{LABELS}data:\n2\n0 3", PATH),
    "DL upper half": (f"dl n = 3, format = upperhalf\n{LABELS}data:\n0 2 1E+38\n0 3\n0", PATH),
    "DL embedded": (
        "dl n=3 labels embedded data:\nora pim tarn\nora 0 2 0 pim 0 0 3 tarn 0 0 0",
        PATH,
    ),
    "DL edge list": ("dl n=3 format=edgelist1 labels embedded\ndata:\nora pim 2\nPIM tarn 3", PATH),
    "DL node list": (f"dl n=3 format=nodelist1\n{LABELS}data:\n2 1 3", PLAIN_PATH),
    "DL labels with blanks": ("DL N=2\nLABELS:\nOra K\nPim L\nDATA:\n0 1\n0 0", {"Ora K-Pim L": 1}),
    "DL two modes": ("dl nr=1 nc=2 format=edgelist2\ndata:\n1 1", {"column 1-row 1": 1}),
    "Pajek after a remark": (f"Invented\n{NAMES}*Arcslist\n2 1 3", PLAIN_PATH),
    "Pajek matrix": (f"{NAMES}*Matrix :1 advice\n0 2 0\n0 0 3\n0 0 0", PATH),
    "Pajek drawing": (f'{NAMES}*Edges\n1 2 2 c Red\n2 3 l "x"', {"ora-pim": 2, "pim-tarn": 1}),
    "Pajek two modes": ("*Vertices 3 1\n*Matrix\n2 3", {"1-2": 2, "1-3": 3}),
    "VNA": (
        '*Node data\nID age\nora 3\n*Tie data\nfrom to strength\nora pim 2\n"pim" tarn 3',
        PATH,
    ),
    "GDF": ("nodedef>name VARCHAR\nora\nedgedef>a,b,weight DOUBLE\nora,pim,2\n'pim',tarn,3", PATH),
    "METIS": ("% invented\n3 2 1\n2 2\n1 2 3 3\n2 3\n", NUMBERED_PATH),
    "like METIS": ("5 3\n2 3\n1 3\n1 2\n", {"1-2": 1, "1-3": 1, "2-3": 1, "3-5": 1}),
    "DIMACS": ("c invented\np sp 3 2\na 1 2 2\na 2 3 3\n", NUMBERED_PATH),
    "KONECT": ("% asym positive\n% 2 3 3\n1 2 2\n2 3\n", {"1-2": 2, "2-3": 1}),
    "a.tgf": ("ora Ora K\npim\n#\nora pim knows well\npim tarn", PLAIN_PATH),
    "a.adjlist": ("pim: ora, tarn\nora: pim\n", PLAIN_PATH),
    "JSON lines": (
        '{"caller": {"id": "ora"}, "callee": {"id": "pim"}, "weight": 2}\n\n'
        '{"weight": 3, "callee": {"id": "tarn"}, "caller": {"id": "pim"}}',
        PATH,
    ),
    "JSON rows": ("[[1, 2, 2], [2, 3, 3]]", NUMBERED_PATH),
    "Neo4j JSON lines": ("\n".join(map(json.dumps, NEO4J)), {"0-1": 1}),
    "Neo4j query": (json.dumps([{"path": NEO4J}] * 2), {"0-1": 1}),
    "Neo4j APOC": (
        "_id,_labels,_start,_end,weight\n1,:A,,,\n2,:A,,,\n,,1,2,2\n,,2,3,3",
        NUMBERED_PATH,
    ),
    "Neo4j import": (
        ":START_ID(Person),weight:int,:END_ID(Film),:TYPE\n1,2,1,SAW",
        {"Film 1-Person 1": 2},
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_format_gives_its_edges(write, name):
    content, edges = FILES[name]
    assert edges_of(load(write(content, name))) == edges


@pytest.mark.parametrize("name", FILES)
def test_a_file_that_is_cut_short_never_crashes(write, name):
    content = FILES[name][0]
    for end in range(0, len(content), 5):
        try:
            assert load(write(content[:end], name)).edge_count
        except InputError as refusal:
            assert name in str(refusal)


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.adjlist", nx.write_adjlist),
        ("a.json", writers.as_json(nx.adjacency_data)),
        ("a.lgl", lambda graph, path: writers.as_igraph(graph).write_lgl(str(path))),
        (
            "a.jsonl",
            lambda g, path: writers.edge_frame(g).to_json(path, orient="records", lines=True),
        ),
    ],
)
def test_what_other_programs_write_comes_back(tmp_path, name, save):
    original = writers.random_graph(1, numbered=True)
    save(original, tmp_path / name)
    pairs = {frozenset(pair.split("-")) for pair in edges_of(load(tmp_path / name))}
    assert pairs == set(map(frozenset, original.edges))


@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        ("a.txt", "// invented\nstrict digraph G {\na -> b\nb -> c\n}", "Graphviz DOT"),
        ("a.g6", "D?{\n", "graph6"),
        ("a.txt", "LEDA.GRAPH\nstring\nint\n2\n1 2 0\n", "LEDA"),
        ("a.txt", '(tlp "2.0"\n(edge 0 0 1)\n)', "Tulip"),
        ("a.txt", "<urn:a> <urn:knows> <urn:b> .\n", "RDF"),
        ("a.txt", "CREATE (a)-[:KNOWS]->(b), (b)-[:KNOWS]->(c)\n", "Cypher"),
        ("a.csv", "version https://git-lfs.github.com/spec/v1\nsize 12\n", "Git LFS"),
        ("a.csv", b"SQLite format 3\0", "SQLite"),
        ("a.txt", '<graph label="x"><node id="1"/></graph>', "<graph>"),
        ("a.txt", "<network>\n <tie>a b</tie>\n <tie>b c</tie>\n</network>", "<network>"),
        ("a.txt", "p cnf 3 2\n1 2 0\n2 3 0\n", "DIMACS"),
        ("a.adjlist", "1 2\n2 {}\n3 {}\n", "multiline adjacency"),
    ],
)
def test_a_format_that_is_not_read_is_refused_by_its_name(write, name, content, format):
    with pytest.raises(InputError, match=format):
        load(write(content, name))


@pytest.mark.parametrize("first", ["dl", "graph", "p", "c", "create", "nodes", "from"])
def test_an_edge_list_may_begin_with_a_format_s_word(write, first):
    graph = load(write(f"{first} ora\nora pim\npim {first}\n", "a.txt"), header=False)
    assert set(graph.ids) == {first, "ora", "pim"}


@pytest.mark.parametrize(
    ("content", "choices"),
    [
        (
            f"*Network talk\n{NAMES}*Edges\n1 3\n*Network calls\n{NAMES}*Edges\n1 2 2\n2 3 3",
            ("talk", "calls"),
        ),
        (
            f'{NAMES}*Arcs :1 "talk"\n1 3\n*Arcs :2 "calls"\n1 2 2\n*Arcs\n2: 2 3 3',
            ("all relations", "talk", "calls"),
        ),
        (
            f"DL N=3 NM=2 FORMAT=EDGELIST1\n{LABELS}matrix labels: talk calls\n"
            "DATA:\n1 3\n!\n1 2 2\n2 3 3",
            ("talk", "calls"),
        ),
    ],
)
def test_several_networks_in_one_file_need_a_choice(write, content, choices):
    with pytest.raises(InputError) as question:
        load(write(content))
    assert (question.value.option, question.value.choices) == ("sheet", choices)
    assert edges_of(load(write(content), sheet="Calls")) == PATH


def test_a_pajek_project_s_partitions_and_vectors_describe_its_vertices(write):
    partition, vector = (
        "*Partition team\n*Vertices 3\n1\n1\n2\n",
        "*Vector age\n*Vertices 3\n.5\n2\n3",
    )
    graph = load(write(f"{partition}*Network talk\n{NAMES}*Edges\n1 2\n{vector}"))
    assert graph.attributes.to_dict("list") == {"team": [1, 1, 2], "age": [0.5, 2, 3]}


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize(
    "name", ["graph.graphml", "graph.gexf", "graph.gml", "graph.json", "igraph.net"]
)
def test_a_file_says_its_direction_and_its_sides(tmp_path, name, directed):
    original = (nx.DiGraph if directed else nx.Graph)([("a", "x"), ("y", "a"), ("b", "x")])
    nx.set_node_attributes(original, {"a": 0, "b": 0, "x": 1, "y": 1}, "bipartite")
    if name == "igraph.net":
        other = igraph.Graph.Bipartite([0, 0, 1, 1], [(0, 2), (3, 0), (1, 2)], directed)
        other.write_pajek(str(tmp_path / name))
    else:
        writers.WRITERS[name](original, tmp_path / name)
    records = read_records(tmp_path / name)
    assert records.directed == directed
    assert list(records.sides.is_second) == [False, False, True, True]


def gexf(edges, nodes="", graph=""):
    weight = '<attributes class="edge"><attribute id="w" title="Weight" type="float"/></attributes>'
    return (
        f"<gexf><graph {graph}>{weight}<nodes>{nodes}</nodes><edges>{edges}</edges></graph></gexf>"
    )


def spells_in(path):
    """The (start, end) of each row, where None is an open bound."""
    table = sheets_of(path, ReadOptions())[0].open(ReadOptions())
    (piece,) = table.pieces()
    starts, ends = (piece.column(column).to_pylist() for column in (table.since, table.until))
    return list(zip(starts, ends, strict=True))


@pytest.mark.parametrize(
    ("edge", "spells"),
    [
        ('end="4">', [(None, 4)]),
        ('startopen="1" end="Infinity">', [(math.nextafter(1, 2), None)]),
        ('timestamps="&lt;[1, 3]&gt;">', [(1, 1), (3, 3)]),
        ('intervals="&lt;[1, 2]; [5.5, 6]&gt;">', [(1, 2), (5.5, 6)]),
        ('><spells><spell start="7"/><spell start="1" end="2"/></spells>', [(1, 2), (7, None)]),
        (">", [(3, 5)]),  # while both of its ends exist
    ],
)
def test_gexf_s_ways_to_give_a_time(write, edge, spells):
    nodes = '<node id="a" start="3"/><node id="b" end="5"/>'
    assert spells_in(write(gexf(f'<edge source="a" target="b" {edge}</edge>', nodes))) == spells


def test_a_date_in_gexf_lasts_all_day(write):
    edge = '<edge source="a" target="b" start="2031-03-01T10:00:00+01:00" end="2031-03-02"/>'
    last = datetime(2031, 3, 2, 23, 59, 59, 999_000)
    assert spells_in(write(gexf(edge))) == [(datetime(2031, 3, 1, 9), last)]


@pytest.mark.parametrize("format", ["Pajek", "GEXF", "GDF", "JSON"])
def test_an_undirected_edge_among_directed_ones_runs_both_ways_and_counts_once(write, format):
    edges = [{"source": "1", "target": "2"}, {"source": "2", "target": "3", "undirected": True}]
    texts = {
        "Pajek": "*Vertices 3\n*Arcs\n1 2\n*Edges\n2 3",
        "GEXF": gexf('<edge source="1" target="2" type="directed"/><edge source="2" target="3"/>'),
        "GDF": "nodedef>name\nedgedef>a,b,directed BOOLEAN\n1,2,true\n2,3,false",
        "JSON": json.dumps({"options": {"type": "mixed"}, "nodes": [], "edges": edges}),
    }
    records = read_records(path := write(texts[format]))
    _, source, target = events(records, RowFilter())
    assert (records.ids[source] + records.ids[target]).tolist() == ["12", "23", "32"]
    assert edges_of(load(path, weight="count")) == {"1-2": 1, "2-3": 1}


def test_neo4j_s_spaces_of_ids_may_have_any_name(write):
    graph = load(write(":START_ID(Actor-ID),role,:END_ID(Movie ID){id-type:long}\n1,lead,1\n"))
    assert edges_of(graph) == {"Actor-ID 1-Movie ID 1": 1}


def test_a_mutual_edge_runs_both_ways(write):
    edges = '<edge source="a" target="b" type="mutual"/><edge source="b" target="c"/>'
    rows = read_records(write(gexf(edges, graph='defaultedgetype="directed"'))).rows([0, 1, 2])
    assert list(rows.source + rows.target) == ["ab", "ba", "bc"]


def test_pajek_s_time_marks(write):
    text = '*Vertices 3\n1 "a" [2-*]\n2 "b" [1-9]\n3 "c"\n*Edges\n1 2\n2 3 5 [1-2,4]'
    assert spells_in(write(text)) == [(2, 9), (1, 2), (4, 4)]


def test_an_edge_counts_once_in_a_period_and_changing_weights_add_up(write):
    spells = '<spell end="2"/><spell start="4" end="5"/><spell start="8"/>'
    weights = '<attvalue for="w" value="1" end="3"/><attvalue for="w" value="6" startopen="3"/>'
    path = write(
        gexf(
            f'<edge source="a" target="b" weight="5"><spells>{spells}</spells></edge>'
            f'<edge source="b" target="c"><attvalues>{weights}</attvalues></edge>'
        )
    )
    assert edges_of(load(path)) == {"a-b": 5, "b-c": 7}
    assert edges_of(load(path, since="4")) == {"a-b": 5, "b-c": 6}
    assert edges_of(load(path, since="3", until="3")) == {"b-c": 1}
    assert edges_of(load(path, until="-9")) == {"a-b": 5, "b-c": 1}


def test_konect_s_fourth_column_is_the_time(write):
    path = write("% sym positive\n1 2 2 7\n2 3 3 9\n")
    assert edges_of(load(path, since="8")) == {"2-3": 3}
