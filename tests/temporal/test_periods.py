from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest

import explorer
from benchmarks.stories import DAY, dated, town
from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.temporal import Log, activity_strips, time_bins
from tests.helpers import DEMOS

CALLS = DEMOS / "calls.csv"


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"weight": "duration", "log_weights": True, "min_weight": 100},
        {"weight": "count", "mirrored": "once", "exclude": "07700900286"},
        {"weight": "count", "merged": [("07700900286", "07700900384")]},
    ],
)
def test_a_window_is_the_graph_of_that_period(options):
    period = {"since": "2031-03-05 12:00", "until": "2031-03-11"}
    expected = explorer.load(CALLS, **period, **options)
    found = explorer.window(explorer.load_log(CALLS, **options), **period)
    assert found.ids.equals(expected.ids)
    for column in ("u", "v", "weight"):
        assert getattr(found, column) == pytest.approx(getattr(expected, column))


def test_a_log_can_be_about_a_subgraph():
    whole = explorer.load_log(CALLS, weight="count")
    scope = whole.graph.subgraph(np.arange(whole.graph.vertex_count) % 2 == 0)
    log = Log(whole.records, whole.row_filter, scope)
    assert explorer.window(log).weight.tolist() == scope.weight.tolist()


def test_activity_counts_each_row_once():
    rows = pd.read_csv(CALLS, dtype=str, parse_dates=["time"])
    log, ids = explorer.load_log(CALLS), ["07700900286", "07700900384"]
    own = rows[rows["caller"].isin(ids) | rows["callee"].isin(ids)]
    strip = explorer.activity(log, ids)
    assert strip[strip > 0].to_dict() == own["time"].dt.floor("D").value_counts().to_dict()
    assert explorer.activity(log).sum() == len(rows)
    strips = activity_strips(log, log.graph.ids.get_indexer(ids), time_bins(log.time))
    assert strips.tolist() == [explorer.activity(log, each).tolist() for each in ids]


def cliques(*groups, also=()):
    steady = [range(start, start + 8) for start in range(100, 180, 8)]
    ties = [tie for group in (*groups, *steady) for tie in combinations(group, 2)]
    return Graph.from_edges(*np.array([*ties, *also]).T)


@pytest.mark.parametrize(
    ("before", "after", "forwards", "backwards", "parts"),
    [
        ([], [range(12)], "formed", "went quiet", []),
        ([range(8)], [range(12)], "grew", "shrank", [range(8, 12)]),
        ([range(7), range(7, 12)], [range(12)], "merged", "split", [range(7), range(7, 12)]),
    ],
)
def test_each_change_of_a_community_is_told_once(before, after, forwards, backwards, parts):
    one, other = cliques(*before), cliques(*after)
    for graphs, word in (((one, other), forwards), ((other, one), backwards)):
        (found,) = explorer.compare(*graphs).communities.itertuples()
        assert (found.change, found.members) == (word, list(map(str, range(12))))
        assert found.parts == [list(map(str, part)) for part in parts]
        assert word in found.sentence


def test_vertices_are_matched_by_id_and_units_do_not_matter():
    before = cliques(also=[(0, 100)]).subgraph(np.arange(180) != 1)
    after = cliques(also=product([1], range(100, 110)))
    found = explorer.compare(before, replace(after, weight=after.weight * 60))
    assert (found.risers["id"].iloc[0], found.fallers["id"].iloc[0]) == ("1", "0")
    assert found.risers[["weight_before", "weight_after"]].iloc[0].tolist() == pytest.approx(
        [0, 600]
    )
    same = explorer.compare(after, replace(after, weight=after.weight * 7))
    assert same.risers.empty and same.fallers.empty and same.communities.empty


@pytest.mark.parametrize("weight", ["ties", "count"])
def test_no_community_changes_in_a_steady_log(weight):
    log = explorer.load_log(dated(town(1)), weight=weight)
    assert explorer.compare_periods(log, log.time[0] + 7 * DAY).communities.empty


def test_a_ring_that_changes_phones_goes_quiet_and_forms_again():
    found = explorer.compare_periods(explorer.load_log(DEMOS / "phone_swap.csv"), "2031-03-17")
    members = found.communities.set_index("change")["members"]
    assert sorted(members.index) == ["formed", "went quiet"]
    assert {f"0770090000{n}" for n in range(9)} <= set(members["went quiet"])
    assert {f"0770090010{n}" for n in range(9)} <= set(members["formed"])


def test_an_empty_period_is_explained():
    log = explorer.load_log(CALLS)
    with pytest.raises(InputError, match="first of the two has no ties"):
        explorer.compare_periods(log, "2030-01-01")
    with pytest.raises(InputError, match="period is empty"):
        explorer.window(log, "2031-03-09", "2031-03-02")
