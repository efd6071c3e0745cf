import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from explorer.dominant import DYNAMICS, affinities, dominant_sets, prototypes

DSLIB_DYNAMICS = {"rd": "replicator", "ex": "exponential", "ii": "infection"}


def assert_reproduces_dslib(folder, name, expected_runs):
    points = pd.read_csv(folder / f"{name}_points.csv").drop(columns="truth")
    runs = json.loads((folder / f"{name}_results.json").read_text())["runs"]
    runs = [run for run in runs if not run["any_set_hit_cap"]]
    assert len(runs) == expected_runs
    matrix = affinities(points, "dslib")
    for run in runs:
        sets = dominant_sets(
            matrix,
            DSLIB_DYNAMICS[run["run"][:2]],
            start="uniform",
            repair=False,
            kappa=run["kappa"] or 1,
            threshold=run["support_threshold"],
            tolerance=run["tolerance"],
            max_iterations=run["max_iterations"],
        )
        assert sets.labels.tolist() == run["labels"], run["run"]
        assert sets.cohesiveness == pytest.approx(run["cohesiveness"], abs=1e-4)
        first = np.where(sets.labels == 1, sets.share, 0)
        assert first == pytest.approx(run["first_vector"], abs=2e-4)
        if "prototype_mean" in run:
            found = prototypes(points, sets)
            np.testing.assert_allclose(found.mean, run["prototype_mean"], atol=1e-6)
            np.testing.assert_allclose(
                found.weighted_mean, run["prototype_weighted_mean"], atol=1e-3
            )


@pytest.mark.parametrize(("name", "runs"), [("iris", 6), ("blobs300", 3)])
def test_dslibs_settings_give_its_partitions(name, runs):
    assert_reproduces_dslib(Path(__file__).parent / "dslib", name, runs)


def test_dslibs_settings_give_its_partitions_of_2000_points(networks):
    assert_reproduces_dslib(networks / "dominant-sets", "blobs2000", 2)


@pytest.mark.filterwarnings("ignore::explorer.dominant.ConvergenceWarning")
@pytest.mark.parametrize("alpha", [0, 0.5])
@pytest.mark.parametrize("dynamics", DYNAMICS)
def test_one_step_follows_the_formula(dynamics, alpha):
    matrix = np.random.default_rng(3).random((6, 6)) * (1 - np.eye(6))
    matrix /= matrix.max()
    game, share = matrix - alpha * np.eye(6), np.arange(1, 7) / 21
    payoff = game @ share
    toward = np.eye(6)[np.abs(payoff - share @ payoff).argmax()] - share
    expected = {
        "replicator": share * (payoff + alpha),
        "exponential": share * np.exp(2 * payoff),
        "infection": np.maximum(share - toward * (toward @ payoff) / (toward @ game @ toward), 0),
    }[dynamics]
    sets = dominant_sets(matrix, dynamics, alpha=alpha, start=share, kappa=2, max_iterations=1)
    assert sets.share == pytest.approx(expected / expected.sum())


@pytest.mark.parametrize("kappa", [30, 1e300])
def test_a_kappa_that_overshoots_still_converges(kappa):
    matrix = [[0, 10, 6], [10, 0, 6], [6, 6, 0]]
    sets = dominant_sets(matrix, "exponential", kappa=kappa, start="uniform", repair=False)
    assert sets.share == pytest.approx(np.array([3, 3, 1]) / 7, abs=1e-5)
