"""Every demo opens, and every figure in the captions of the tours is true."""

import re

import networkx as nx
import pandas as pd
import pytest

import explorer
from explorer.case.demos import demos
from explorer.export.report.choices import groups_of
from explorer.viewmodel.contrasting import around_break
from explorer.viewmodel.findings import findings_in
from explorer.viewmodel.view import View
from tests.helpers import DEMOS


def opened(name):
    case = next(case for case in demos() if name in case.source.name)
    return View.of(case, case.start)


def tour(name):
    """The views, and the numbers in each caption."""
    start = opened(name)
    views = [start.with_state(saved.applied_to(start.state)) for saved in start.notes.views]
    assert all(view.state.level <= view.analysis.chain.level_count for view in views)
    assert views[-1].state.filter == start.state.filter and not views[-1].state.scopes
    assert "captioned" not in [group.key for group in groups_of(start)]
    numbers = [re.findall(r"\d+(?:\.\d+)?", saved.caption) for saved in start.notes.views]
    return views, [list(map(float, found)) for found in numbers]


def lit(view):
    graph = view.analysis.graph
    return graph.subgraph(view.analysis.chain.level <= view.state.level).to_networkx()


def test_the_tour_of_the_call_log_is_true():
    views, numbers = tour("Call log")
    town, _, core, rings, joined, _, last = map(lit, views)
    busiest = max(town, key=town.degree)
    assert (views[1].picked.ids, views[1].name_of(busiest)) == ((busiest,), "Call centre")
    assert not town.subgraph(town[busiest]).size()
    sizes = sorted(map(len, nx.connected_components(rings)))
    assert set(joined) - set(rings) == set(views[4].picked.ids) and nx.is_connected(joined)
    whole = views[0].analysis
    assert set(joined) == set(whole.graph.ids[whole.chain.level <= views[3].state.level + 2])
    assert len(town) == len(last) == whole.graph.vertex_count
    assert numbers == [
        [len(town)],
        [town.degree(busiest)],
        [len(core), core.size(), round(core.size() / len(core), 1), views[2].state.level],
        [views[3].state.level, *sizes],
        [len(joined) - len(rings)],
        [],
        [],
    ]


def test_the_tour_of_the_swap_is_true():
    views, numbers = tour("swap")
    calls = pd.read_csv(DEMOS / "phone_swap.csv", dtype=str)
    old, new = (set(view.picked.ids) for view in views[1:3])
    assert set(views[0].picked.ids) == old | new
    before, after = calls[calls["time"] < "2031-03-17"], calls[calls["time"] >= "2031-03-17"]
    assert (views[1].state.filter.until, views[2].state.filter.since) == (
        "2031-03-16",
        "2031-03-17",
    )

    def ends(rows, phones):
        return rows[["caller", "callee"]].isin(phones).sum(axis=1)

    assert not ends(before, new).any()
    assert new <= set(after[after["time"] < "2031-03-18"][["caller", "callee"]].stack())
    town = lit(views[0])
    outsiders = nx.node_boundary(town, old) - new
    assert set(views[3].picked.ids) == outsiders <= nx.node_boundary(town, new)
    found = explorer.changes(DEMOS / "phone_swap.csv")
    pairs = set(zip(found.successors["old"], found.successors["new"], strict=True))
    assert set(views[5].state.filter.merged) == pairs
    first = findings_in(views[6])[0]
    assert views[4].state.contrast == around_break(views[6], first.time)
    assert [time.day for time in found.breaks["time"]] == [17]
    assert numbers == [
        [len(town), len(old)],
        [16, len(old), (ends(before, old) == 2).sum(), len(new)],
        [17, len(old), (ends(after, old) > 0).sum(), len(new), (ends(after, new) == 2).sum()],
        [len(outsiders)],
        [],
        [len(pairs)],
        [],
    ]


@pytest.mark.parametrize(
    ("name", "weight", "sides"),
    [("transfers", "amount", None), ("reviews", "ties", ("reviewer", "product"))],
)
def test_the_demos_without_a_tour_open_as_their_data_asks(name, weight, sides):
    view = opened(name).clamped()
    graph = view.analysis.graph
    assert (view.weighting(), graph.sides and graph.sides.names) == (weight, sides)
    assert len(view.communities)
