"""The one place where whatever a user passes becomes what an algorithm takes.

The algorithms take a `Graph` or a `Log`. `explorer/__init__.py` hands each public function out
through `taking_any_input`, so that it takes a path, a DataFrame or a NetworkX graph as well.
"""

import inspect
from collections.abc import Callable
from functools import wraps
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from explorer.api.loading import load, load_records
from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.core.lookup import Named
from explorer.core.options import ReadOptions, RowFilter
from explorer.density import Chain, decompose
from explorer.progress import Progress
from explorer.reading import read_points
from explorer.temporal import Log


def as_graph(given: Any, progress: Progress | None = None) -> Graph:
    """A Graph, a Log, or anything that `explorer.load` reads."""
    if isinstance(given, Graph):
        return given
    return given.graph if isinstance(given, Log) else load(given, progress=progress)


def as_log(given: Any, progress: Progress | None = None) -> Log:
    """A Log, or anything that `explorer.load_log` reads."""
    if isinstance(given, Log):
        return given
    if isinstance(given, Graph):
        raise InputError(
            "A Graph has no times and no directions. Pass the file or the DataFrame itself, "
            "or what explorer.load_log makes of it."
        )
    return Log(*load_records(given, ReadOptions(), RowFilter(), progress))


def as_graph_or_log(given: Any, progress: Progress | None = None) -> Graph | Log:
    """A Graph, a Log, or anything that `explorer.load_log` reads."""
    return given if isinstance(given, Graph) else as_log(given, progress)


def _as_chain(given: Any, progress: Progress | None = None) -> Chain:
    """A Chain, a Graph, a Log, or anything that `explorer.load` reads."""
    return given if isinstance(given, Chain) else decompose(as_graph(given, progress), progress)


def _as_graph_or_matrix(given: Any, progress: Progress | None = None) -> Any:
    """A matrix, a Graph, a Log, or anything that `explorer.load` reads."""
    if isinstance(given, pd.DataFrame):
        is_matrix = given.index.equals(given.columns)
    elif isinstance(given, list | tuple):
        is_matrix = not any(isinstance(each, str | PathLike | pd.DataFrame) for each in given)
    else:
        is_matrix = isinstance(given, np.ndarray) or hasattr(given, "tocoo")
    return given if is_matrix else as_graph(given, progress)


def _as_points(given: Any, progress: Progress | None = None) -> Any:
    """An array, a DataFrame, or the path of a table."""
    if isinstance(given, str | PathLike):
        return read_points(given).features
    if not (isinstance(given, list | tuple | range) or hasattr(given, "__array__")):
        raise InputError(
            f"A {type(given).__name__} is no table of points. Pass an array, a DataFrame or a "
            "file with a row of numbers for each point. For a network, use explorer.dominant_sets."
        )
    return given


# By a parameter's type, or else by its name. Each converter's docstring goes into `help`.
CONVERTERS: dict[object, Callable[[Any, Progress | None], Any]] = {
    Graph: as_graph,
    Named: as_graph,
    Log: as_log,
    Chain: _as_chain,
    "graph_or_matrix": _as_graph_or_matrix,
    "points": _as_points,
    "features": _as_points,
}


def taking_any_input(function: Callable[..., Any]) -> Callable[..., Any]:
    """`function` with its inputs converted first, and with a signature and help that say so."""
    signature = inspect.signature(function)
    converters = {
        name: converter
        for name, parameter in signature.parameters.items()
        if (converter := CONVERTERS.get(parameter.annotation) or CONVERTERS.get(name))
    }
    if not converters:
        return function

    @wraps(function)
    def public(*args: Any, **kwargs: Any) -> Any:
        call = signature.bind(*args, **kwargs)
        for name, convert in converters.items():
            call.arguments[name] = convert(call.arguments[name], call.arguments.get("progress"))
        return function(*call.args, **call.kwargs)

    parameters = [
        parameter.replace(annotation=Any) if name in converters else parameter
        for name, parameter in signature.parameters.items()
    ]
    public.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    notes = "\n".join(f"{name}: {convert.__doc__}" for name, convert in converters.items())
    public.__doc__ = f"{inspect.getdoc(function)}\n\nAccepted inputs\n---------------\n{notes}"
    public.__module__ = "explorer"  # where pickle must find it
    return public
