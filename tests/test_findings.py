"""Findings on networks whose truth is planted or recorded, with figures checked by NetworkX."""

import json
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import explorer
from benchmarks.findings import with_planted_ring
from benchmarks.inputs import heavy_tailed
from explorer import Graph
from explorer.progress import Progress
from explorer.results.findings.finding import overlap
from tests.helpers import DEMOS, run

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def graph_of(network):
    u, v, weight = zip(*network.edges(data="weight", default=1), strict=True)
    return Graph.from_edges(u, v, weight)


def town_of_circles(seed, circles=150, size=12):
    """Tight circles of friends. Each also knows the next circle, and hardly anybody else."""
    random, network = np.random.default_rng(seed), nx.Graph()
    for first in range(0, circles * size, size):
        for one, other in zip(*np.triu_indices(2 * size, 1), strict=True):
            if one < size and random.random() < (0.7 if other < size else 0.12):
                network.add_edge(first + one, (first + other) % (circles * size))
    return graph_of(network)


def of_kind(found, kind):
    return next(found[found["kind"] == kind].itertuples())


def percentages(text):
    return [float(each) / 100 for each in re.findall(r"([\d.]+)%", text)]


@pytest.mark.parametrize("seed", range(3))
def test_a_ring_of_strangers_comes_first_among_many_ordinary_circles(seed):
    town = town_of_circles(seed)
    assert "ring" not in set(explorer.findings(town)["kind"])
    graph, ring = with_planted_ring(town, seed)
    first = next(explorer.findings(graph).itertuples())
    assert first.kind == "ring" and overlap(first.members, ring) >= 0.8

    network = graph.to_networkx()
    share = nx.density(network.subgraph(first.members))
    assert percentages(first.evidence) == [pytest.approx(share, abs=0.005)]
    assert f"their {len(nx.node_boundary(network, first.members))} other" in first.evidence


def test_teams_that_play_everybody_else_at_random_are_no_rings():
    league = graph_of(nx.planted_partition_graph(10, 11, 0.85, 0.035, seed=1))
    assert explorer.findings(league)["kind"].tolist() == ["division"]


@pytest.mark.parametrize("seed", range(3))
def test_in_noise_nothing_is_found(seed):
    sparse = graph_of(nx.gnm_random_graph(300, 450 * (seed + 1), seed))
    for graph in (sparse, heavy_tailed(4000, seed)):
        (only,) = explorer.findings(graph).itertuples()
        assert (only.kind, only.members) == ("nothing", []) and "was found" in only.sentence


@pytest.mark.parametrize(("size", "weight"), [(10, 400), (6, 1000), (20, 30)])
def test_the_few_who_hold_most_of_the_weight_are_the_core(size, weight):
    network = nx.complete_graph(100)
    nx.set_edge_attributes(network, dict.fromkeys(nx.complete_graph(size).edges, weight), "weight")
    core = of_kind(explorer.findings(graph_of(network)).head(3), "core")
    held = network.subgraph(range(size)).size("weight") / network.size("weight")
    assert set(core.members) == set(map(str, range(size))) and "level 1." in core.sentence
    assert percentages(core.sentence) == [pytest.approx(held, abs=0.005)]


def test_brokers_have_the_betweenness_that_is_stated():
    broker = of_kind(explorer.findings(DEMOS / "les_miserables.csv"), "broker")
    wanted = pd.Series(nx.betweenness_centrality(nx.les_miserables_graph())).nlargest(3)
    assert broker.members == wanted.index.tolist()
    assert percentages(broker.evidence) == pytest.approx(wanted.tolist(), abs=0.005)


def test_the_demos_lead_with_what_was_planted_in_them():
    swap = explorer.findings(DEMOS / "phone_swap.csv").iloc[0]
    assert swap["kind"] == "change" and "17 Mar 2031" in swap["sentence"]
    assert sorted(swap["members"]) == [f"07700900{new}0{n}" for new in "01" for n in range(9)]

    rows = pd.read_csv(DEMOS / "reviews.csv")
    for two_mode, who in ((True, "18 reviewers and 9 products"), (False, "27 vertices")):
        graph = explorer.load(rows, source="reviewer", target="product", two_mode=two_mode)
        block = explorer.findings(graph).iloc[0]
        assert block["kind"] == "block" and block["sentence"].startswith(who)
        inside = rows[rows[["reviewer", "product"]].isin(block["members"]).all(axis=1)]
        assert (inside["stars"] == 5).all()

    calls = explorer.findings(explorer.load(DEMOS / "calls.csv", nodes=DEMOS / "subscribers.csv"))
    assert "which follow their “district”" in of_kind(calls, "division").sentence
    assert "11, 15 and 19" in of_kind(calls, "group").sentence
    assert of_kind(calls, "service").sentence.startswith("Call centre has 63 contacts")
    assert not {"broker", "central"} & set(calls["kind"])


def test_real_investigations_lead_with_what_the_analysts_knew(networks):
    folder = networks / "investigations"
    caviar = explorer.findings(folder / "caviar").head(3)
    assert {"1", "3", "12"} <= set(
        re.findall(r"\b\d+(?=,| and| are| link)", " ".join(caviar["sentence"]))
    )
    staff = folder / "gastech-email.groups.csv"
    mail = explorer.findings(explorer.load(folder / "gastech-email.csv.gz", nodes=staff))
    assert all(each in mail["sentence"][0] for each in pd.read_csv(staff)["group"])


def test_doubts_about_the_data_come_first(tmp_path):
    rows = pd.read_csv(DEMOS / "les_miserables.csv")
    slip = rows.assign(weight=rows["weight"].mask(rows.index == 40, 10**5))
    first = explorer.findings(slip).iloc[0]
    assert first["kind"] == "doubt" and set(first["members"]) == set(rows.iloc[40, :2])

    rows.to_csv(tmp_path / "north.csv", index=False)
    rows.replace("^", "Mx", regex=True).to_csv(tmp_path / "south.csv", index=False)
    assert "2 files have no" in explorer.findings(tmp_path)["sentence"][0]
    rows.head(30).to_csv(tmp_path / "south.csv", index=False)
    assert "doubt" not in set(explorer.findings(tmp_path)["kind"])

    loops = pd.concat([rows, *[rows.assign(target=rows["source"])] * 3])
    assert explorer.findings(loops)["sentence"][0].startswith("75% of the rows have the same id")


def test_the_words_hold_no_id_name_or_value():
    log = explorer.load_log(DEMOS / "phone_swap.csv", nodes=DEMOS / "phone_swap_subscribers.csv")
    found = explorer.analyze(log.graph).findings(("phone", "phones"), Progress(), log)
    parts = [part for each in found for part in (*each.words, *each.evidence)]
    text = " ".join(part for part in parts if isinstance(part, str))
    assert len({type(part) for part in parts}) == 4
    assert not [word for word in (*log.graph.ids, *log.graph.attributes.stack()) if word in text]


def test_any_small_network_has_a_finding():
    random = np.random.default_rng(0)
    for _ in range(60):
        count = random.integers(2, 30)
        u, v = random.integers(count, size=(2, random.integers(0, 4 * count)))
        weight = random.choice([None, 1, 8]) and np.exp(random.normal(0, 4, len(u)))
        graph = Graph.from_edges(u, v, weight, vertices=count + random.integers(20))
        found = explorer.findings(graph)
        assert len(found) and not re.search(r"\b(nan|inf)\b", found.to_string())
        assert set(found["members"].sum()) <= set(graph.ids)


def test_the_command_leads_with_the_findings():
    wanted = explorer.findings(DEMOS / "phone_swap.csv")
    assert run("analyze", DEMOS / "phone_swap.csv").stdout.startswith(wanted["sentence"][0])
    printed = json.loads(run("analyze", DEMOS / "phone_swap.csv", "--json").stdout)
    assert printed["findings"] == wanted.to_dict("records")


def test_dates_that_could_be_read_in_two_ways_do_not_stop_the_command(tmp_path):
    (tmp_path / "rows.csv").write_text("caller,callee,date\na,b,31-03-01\nb,c,30-03-02\n")
    with pytest.raises(explorer.InputError, match="first"):
        explorer.load_log(tmp_path / "rows.csv")
    assert "3 vertices, 2 edges" in run("analyze", tmp_path / "rows.csv").stdout
