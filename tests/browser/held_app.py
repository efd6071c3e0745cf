"""The app, in which every chain but the demo's waits while the file named first exists.

A test of work under way must not depend on how fast the machine ends it.
"""

import sys
import time
from pathlib import Path

from explorer.cli import main
from explorer.results import analysis

DEMO_VERTICES = 595


def held(graph, progress, decompose=analysis.decompose):
    while graph.vertex_count != DEMO_VERTICES and hold.exists():
        progress.check()
        time.sleep(0.01)
    return decompose(graph, progress)


if __name__ == "__main__":
    hold, analysis.decompose = Path(sys.argv.pop(1)), held
    main()
