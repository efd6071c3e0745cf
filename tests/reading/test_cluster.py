"""The same counts on a Dask cluster of two worker processes on loopback."""

import os
import signal

import pandas as pd
import pytest

from explorer.api.loading import load
from explorer.core.errors import InputError
from explorer.progress import Progress
from explorer.reading import files
from tests.reading.support import CASES, DEMOS, assert_same

distributed = pytest.importorskip("distributed")
dask_frames = pytest.importorskip("dask.dataframe")

OPTIONS = {"weight": "duration", "since": "2031-03-05", "log_weights": True}


@pytest.fixture(scope="module")
def cluster():
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, processes=True, **settings) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def calls():
    """The demo log with fractions to add up, repeated rows, and ends to skip."""
    calls = pd.read_csv(DEMOS / "calls.csv", dtype={"caller": str, "callee": str})
    calls["duration"] /= 7
    calls.loc[::50, "caller"] = "WITHHELD"
    return pd.concat([calls, calls[::9]], ignore_index=True)


class Killer(Progress):
    """Kills a worker of the test's own cluster when a third of the input is read."""

    def __init__(self, victim):
        super().__init__()
        self.victim = victim

    def report(self, stage, fraction=None):
        if self.victim and (fraction or 0) > 1 / 3:
            os.kill(self.victim, getattr(signal, "SIGKILL", signal.SIGTERM))
            self.victim = None


def test_a_killed_worker_changes_neither_the_graph_nor_the_account(cluster, calls):
    with distributed.Client(cluster) as client:
        before = set(client.run(os.getpid).values())
        killer = Killer(min(before))
        graph = load(dask_frames.from_pandas(calls, npartitions=24), progress=killer, **OPTIONS)
        assert killer.victim is None
        assert min(before) not in client.run(os.getpid).values()
        assert any(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    assert_same(graph, load(calls, **OPTIONS))


def test_files_are_counted_at_a_scheduler_s_address(cluster, calls, write, monkeypatch):
    monkeypatch.setattr(files, "BLOCK_BYTES", 1 << 14)
    path, options = write(calls.to_csv(index=False)), OPTIONS | {"drop_duplicates": True}
    assert_same(load(path, scheduler=cluster.scheduler_address, **options), load(path, **options))


def test_a_worker_s_refusal_arrives_whole(cluster):
    with pytest.raises(InputError, match=r"ambiguous_thousands\.csv, line 2") as question:
        load(CASES / "ambiguous_thousands.csv", scheduler=cluster.scheduler_address)
    assert question.value.option == "decimal"


def test_a_dask_frame_needs_no_cluster(calls):
    assert_same(load(dask_frames.from_pandas(calls, npartitions=3)), load(calls))
