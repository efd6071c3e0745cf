"""A log of people who share things."""

import pytest

import explorer
from tests.reading.support import edges_of
from tests.reading.test_sharing import visits


@pytest.mark.parametrize("within", [None, 15])
@pytest.mark.parametrize("weight", [None, "count", "ties"])
def test_a_window_equals_the_graph_of_its_period(within, weight):
    options = {"source": "account", "shared": "device", "time": "time", "exclude": ["p0003"]}
    options |= {"within": within, "weight": weight, "merged": [("p0001", "p0002")]}
    log = explorer.load_log(visits(0), **options)
    expected = explorer.load(visits(0), since=100, until=250, **options)
    assert edges_of(explorer.window(log, 100, 250)) == edges_of(expected)
    assert set(log.edge) == set(range(log.graph.edge_count))
