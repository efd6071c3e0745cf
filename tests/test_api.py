"""What editors, type checkers and `help` see of the package."""

import inspect

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import explorer
from tests.helpers import DEMOS

FUNCTIONS = [name for name in explorer.__all__ if inspect.isfunction(getattr(explorer, name))]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_public_function_documents_each_parameter_and_gives_an_example(name):
    function = getattr(explorer, name)
    described = function.__doc__.partition("Parameters")[2]
    assert [each for each in inspect.signature(function).parameters if each not in described] == []
    assert ">>> " in described


def test_every_result_has_an_exported_type():
    for name in FUNCTIONS:
        result = inspect.signature(getattr(explorer, name)).return_annotation
        if getattr(result, "__module__", "").startswith("explorer"):
            assert result.__name__ in dir(explorer), name


def test_a_graph_goes_to_networkx_and_scipy_and_back():
    graph = explorer.load(DEMOS / "calls.csv", nodes=DEMOS / "subscribers.csv", weight="count")
    network = graph.to_networkx()
    assert (nx.to_scipy_sparse_array(network, graph.ids) != graph.to_scipy()).nnz == 0
    again = explorer.load(network)
    assert again.ids.equals(graph.ids)
    np.testing.assert_array_equal(again.weight, graph.weight)
    pd.testing.assert_series_equal(again.attributes["name"], graph.attributes["name"])
