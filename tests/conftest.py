import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def networks():
    """The folder of real networks with known answers, which is not part of the project."""
    if not (folder := os.environ.get("DENSITY_EXPLORER_NETWORKS")):
        pytest.skip("DENSITY_EXPLORER_NETWORKS names no folder of real networks")
    return Path(folder).resolve()
