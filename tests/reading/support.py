"""What the tests of reading share."""

from pathlib import Path

import pandas as pd

CASES = Path(__file__).parent / "cases"  # invented files, with their results in expected.json
FIELD_CASES = CASES.with_name("field_cases")  # likewise. All results are model-labelled.
RAW_FILES = CASES.with_name("raw_files")
DEMOS = Path(__file__).parents[2] / "demo_data"


def edges_of(graph):
    """The weights by pair of ids, written as "a-b" in the graph's order of ids."""
    pairs = zip(graph.ids[graph.u], graph.ids[graph.v], graph.weight, strict=True)
    return {f"{u}-{v}": weight for u, v, weight in pairs}


def assert_same(graph, other):
    assert list(graph.ids) == list(other.ids)
    assert edges_of(graph) == edges_of(other)
    assert graph.account == other.account
    assert (graph.sides and graph.sides.names) == (other.sides and other.sides.names)
    pd.testing.assert_frame_equal(graph.attributes, other.attributes, check_column_type=False)
