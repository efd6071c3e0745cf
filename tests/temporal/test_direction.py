from itertools import pairwise, permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.core.errors import InputError
from explorer.reading import Records
from explorer.temporal import Log
from tests.helpers import DEMOS


def random_rows(seed, count):
    random = np.random.default_rng(seed)
    source, target, time, amount = random.integers([0, 0, 0, 1], [10, 10, 12, 50], (count, 4)).T
    rows = pd.DataFrame({"sender": source, "receiver": target, "time": time, "amount": amount})
    return rows.query("sender != receiver").astype({"sender": str, "receiver": str})


def is_in_time(path, times):
    now = -1
    for step in pairwise(path):
        now = min((time for time in times[step] if time >= now), default=np.inf)
    return now < np.inf


@pytest.mark.parametrize("in_time", [False, True])
def test_paths_equal_those_of_a_search_through_all_paths(in_time):
    for seed in range(12):
        rows = random_rows(seed, 15 + 2 * seed)
        log = explorer.load_log(rows)
        times = rows.groupby(["sender", "receiver"])["time"].agg(list).to_dict()
        reference, ends = nx.DiGraph(list(times)), list(log.graph.ids[:4])
        expected = []
        for pair in permutations(ends, 2):
            paths = nx.all_simple_paths(reference, *pair)
            paths = [path for path in paths if not in_time or is_in_time(path, times)]
            expected.append(sorted(p for p in paths if len(p) == min(map(len, paths))))
        found = explorer.directed_paths(log, ends, in_time=in_time, listed=100)
        assert found.listed == [path for paths in expected for path in paths]
        assert found.table["paths"].tolist() == list(map(len, expected))
        graph = log.graph
        edges = zip(graph.ids[graph.u[found.edges]], graph.ids[graph.v[found.edges]], strict=True)
        assert set(edges) == {tuple(sorted(s)) for path in found.listed for s in pairwise(path)}


@pytest.mark.parametrize("seed", range(3))
def test_flows_equal_sums_and_a_maximum_flow(seed):
    rows = random_rows(seed, 80)
    log = explorer.load_log(rows, weight="amount")
    for vertex in explorer.flows(log, within=2).itertuples():
        received, sent = (rows[rows[end] == vertex.id] for end in ("receiver", "sender"))
        assert (vertex.weight_in, vertex.weight_out) == (sum(received.amount), sum(sent.amount))
        assert (vertex.senders, vertex.receivers) == (
            received.sender.nunique(),
            sent.receiver.nunique(),
        )
        network = nx.DiGraph()
        network.add_edges_from(("in", row, {"capacity": a}) for row, a in received.amount.items())
        network.add_edges_from((row, "out", {"capacity": a}) for row, a in sent.amount.items())
        network.add_edges_from(
            (a, b)
            for a in received.index
            for b in sent.index
            if 0 <= rows.time[b] - rows.time[a] <= 2
        )
        assert vertex.passed_on == nx.maximum_flow_value(network, "in", "out")

    totals = rows.groupby(["sender", "receiver"])["amount"].sum()
    for tie in explorer.tie_flows(log).itertuples():
        assert tie.weight == totals[tie.source, tie.target]
        assert tie.weight >= tie.weight_back == totals.get((tie.target, tie.source), 0)


def test_mules_pass_it_on_and_a_payroll_does_not():
    rows = pd.read_csv(DEMOS / "transfers.csv")
    share = explorer.flows(explorer.load_log(rows, weight="amount")).set_index("id")["pass_through"]
    paid = rows.groupby("sender")["receiver"].unique()
    assert set(share.index[share > 0.9]) == set(paid["Lantern Imports"])
    assert share[paid["Millstone Bakery"]].max() < 0.3


def test_a_network_without_direction_or_times_is_refused():
    log = Log(Records.of_graph("path", explorer.Graph.from_edges([0, 1], [1, 2])))
    with pytest.raises(InputError, match="does not say which way"):
        explorer.flows(log)
    with pytest.raises(InputError, match="has no times"):
        explorer.directed_paths(log, ["0", "2"], in_time=True)
