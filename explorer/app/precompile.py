"""Compiles kernels on a second core during the very first start.

Numba compiles one function at a time in a process. While the app compiles those that it needs
first, another process runs the later steps on a toy graph, and leaves their code in the cache.
"""

import atexit
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np

import explorer
from explorer.community import communities
from explorer.core.graph import Graph
from explorer.core.kernel_cache import has_compiled
from explorer.core.kernels import CORES
from explorer.dominant import centrality, dominant_sets
from explorer.drawing.colourings import by_level
from explorer.drawing.level_map import draw_level_map
from explorer.drawing.paint import Paint
from explorer.drawing.picture import Picture


def help_with_compiling() -> None:
    """Start that process as soon as a kernel is missing from the cache."""

    def start() -> None:
        has_compiled.wait()
        # In a session of its own, it takes no Ctrl-C from the terminal. It ends by itself.
        helper = subprocess.Popen(
            [sys.executable, "-m", __name__],
            cwd=Path(explorer.__file__).parents[1],  # so that it imports this very package
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
        atexit.register(helper.kill)
        helper.wait()

    if CORES > 1:
        threading.Thread(target=start, daemon=True).start()


def _run_later_steps() -> None:
    """In the order in which the first page needs them."""
    u, v = np.triu_indices(8, 1)
    graph = Graph.from_edges([*u, *u + 8, 0], [*v, *v + 8, 8])
    communities(graph)
    level = np.ones(graph.vertex_count, np.int32)
    picture = Picture(graph, level, np.zeros((graph.vertex_count, 2), np.float32))
    paint = Paint(by_level(level, 1), level, np.ones(graph.vertex_count))
    draw_level_map(picture, paint, picture.fitted(10, 10), 1)
    centrality(graph)
    explorer.findings(graph)
    dominant_sets(graph)


if __name__ == "__main__":
    _run_later_steps()
