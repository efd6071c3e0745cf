"""`explorer.load_log` and `explorer.changes`: any input as a log."""

from typing import Any

from explorer.api.inputs import as_log
from explorer.api.loading import load_records
from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.core.options import split_options
from explorer.progress import Progress
from explorer.temporal import Changes, Log, find_changes


def load_log(sources: Any, /, *, progress: Progress | None = None, **options: Any) -> Log:
    """Read a network and keep its rows, with their times and directions.

    Parameters
    ----------
    sources, progress, **options
        As for `explorer.load`, but for `scheduler`: all rows are held in this machine's memory.

    Returns
    -------
    Log

    Examples
    --------
    >>> import pandas as pd
    >>> load_log(pd.DataFrame({"caller": ["ora", "pim"], "callee": ["pim", "ora"]}))
    <Log: 2 rows among 2 vertices>
    """
    if options.pop("scheduler", None):
        raise InputError("Time and direction need all rows here. Leave out the scheduler.")
    if isinstance(sources, Graph | Log):
        if options:
            raise InputError("This has been read already. Give the options with the file itself.")
        return as_log(sources)
    return Log(*load_records(sources, *split_options(options), progress))


def changes(sources: Any, /, *, progress: Progress | None = None, **options: Any) -> Changes:
    """Find when the structure of a log changed, and which ids may have replaced which.

    A break is a time at which unusually many ties or ids end for good, or begin. A successor is
    an id that begins when another goes quiet, and has its contacts. Both are leads, not proof.

    Parameters
    ----------
    sources : what `explorer.load` takes, or a Log
        Its rows need times. Their weights play no part.
    progress, **options
        As for `explorer.load_log`.

    Returns
    -------
    Changes

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> hour = np.arange(600)
    >>> calls = pd.DataFrame({"time": hour, "caller": hour % 10, "callee": 10 + hour % 50})
    >>> calls.loc[(calls["caller"] == 7) & (hour > 300), "caller"] = 99
    >>> changes(calls).successors[["old", "new", "shared_contacts"]].values.tolist()
    [['7', '99', 5]]
    """
    return find_changes(load_log(sources, progress=progress, **options), progress or Progress())
