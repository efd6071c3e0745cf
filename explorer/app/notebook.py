"""`explorer.show`: the app from Python, in a browser tab or inline in a notebook."""

import sys
import time
from contextlib import suppress
from functools import cache
from typing import Any

from explorer.api.loading import load
from explorer.app.listener import in_notebook
from explorer.app.server import Server
from explorer.case import Case, PageState
from explorer.case.sources import graph_source
from explorer.core.graph import Graph


@cache
def _server() -> Server:
    return Server(port=0)


def show(graph: Any, *, level: int = 1, height: int = 720, block: bool | None = None) -> str | None:
    """Open a network in the app: inline in a notebook, and elsewhere in a browser tab.

    Parameters
    ----------
    graph : Graph, or anything that `load` takes
    level : int
        The level to open at.
    height : int
        The height of the page in a notebook, in pixels.
    block : bool, optional
        Whether to wait for Ctrl-C. By default a script does, and an interactive shell does not.

    Returns
    -------
    str or None
        The page's address, unless it is shown inline.

    Examples
    --------
    >>> show(Graph.from_edges([0, 1, 2], [1, 2, 0]), block=False)  # doctest: +SKIP
    """
    loaded = graph if isinstance(graph, Graph) else load(graph)
    server = _server()
    view = server.add(Case(graph_source(loaded), PageState(level=max(level, 1))))
    server.serve()
    if in_notebook():
        server.listener.show_inline(height, view=view)
        return None
    address = server.listener.address(view=view)
    print(address, flush=True)
    server.listener.open_browser(view=view)
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    is_interactive = shell is not None or hasattr(sys, "ps1")
    with suppress(KeyboardInterrupt):
        while block or (block is None and not is_interactive):
            time.sleep(1)
    return address
