import atexit
import os
import shutil
import signal
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

# Set before any import of the package, and inherited by every command that a test starts.
os.environ["DENSITY_EXPLORER_HOME"] = _home = tempfile.mkdtemp(prefix="density-explorer-tests-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)

# A job in the background ignores these, and so would every command that a test starts.
if os.name == "posix":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGQUIT, signal.SIG_DFL)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def networks():
    """The folder of real networks with known answers, which is not part of the project."""
    if not (folder := os.environ.get("DENSITY_EXPLORER_NETWORKS")):
        pytest.skip("DENSITY_EXPLORER_NETWORKS names no folder of real networks")
    return Path(folder).resolve()
