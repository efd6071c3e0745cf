"""`explorer.show`: the app from Python, in a browser tab or inline in a notebook."""

import sys
import time
from contextlib import suppress
from functools import cache
from typing import Any

from explorer.app.listener import in_notebook
from explorer.app.server import Server
from explorer.graph import Graph
from explorer.loading import load
from explorer.viewing.recipe import first_recipe, graph_source


@cache
def _server() -> Server:
    return Server(port=0)


def show(graph: Any, *, level: int = 1, height: int = 720, block: bool | None = None) -> str | None:
    """Open `graph`, or anything that `load` takes, in the app.

    A notebook shows it inline, `height` pixels high. Elsewhere a browser tab opens and its address
    is returned; a script first waits for Ctrl-C, unless `block` is False.
    """
    loaded = graph if isinstance(graph, Graph) else load(graph)
    server = _server()
    view = server.add(first_recipe(graph_source("Network", lambda _: loaded)), {"level": level})
    if in_notebook():
        server.show_inline(height, view=view)
        return None
    address = server.address(view=view)
    print(address, flush=True)
    server.open_browser(view=view)
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    is_interactive = shell is not None or hasattr(sys, "ps1")
    with suppress(KeyboardInterrupt):
        while block or (block is None and not is_interactive):
            time.sleep(1)
    return address
