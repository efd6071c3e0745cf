"""Dominant sets and centrality: their speed and their quality, beside their peers.

`python -m benchmarks.dominant [points] [graphs] [games] [clustering] [page]` runs only these parts.
"""

import sys
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sklearn import datasets
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score

from benchmarks.inputs import (
    REFERENCE_FOLDER,
    as_igraph,
    circles,
    heavy_tailed,
    reference_graph,
    reviews,
)
from benchmarks.shapes import call_counts
from benchmarks.timing import best_times, print_table
from explorer.core.arrays import FloatArray, IntegerArray
from explorer.core.graph import Graph
from explorer.density import decompose
from explorer.dominant import DYNAMICS, affinities, centrality, cluster_points, dominant_sets
from explorer.progress import Progress
from explorer.results.scores import Scoring, score_level

# DSLib's compiled default on these points, recorded once in Octave 7.3 on a 2-core AMD EPYC.
DSLIB_SECONDS = {2000: 0.57, 5000: 7.0}
LOOP_POINTS = 700
TOLERANCE, THRESHOLD, KAPPA = 1e-8, 1e-4, 10.0
GAMES, PAGE_EDGES = 10_000, 10_000_000


def blob_affinities(count: int) -> FloatArray:
    """Invented points around the three centres of the DSLib paper."""
    centres = np.array([[1, 1], [5, 5], [8, 8]])[np.arange(count) % 3]
    return affinities(centres + np.random.default_rng(0).standard_normal((count, 2)), "dslib")


def plain_equilibrium(matrix: FloatArray, dynamics: str) -> FloatArray:
    share = np.full(len(matrix), 1 / len(matrix))
    payoff = matrix @ share
    while dynamics == "infection":
        mean = share @ payoff
        if np.linalg.norm(np.minimum(share, mean - payoff)) < TOLERANCE:
            return share
        chosen = np.where((share > 0) | (payoff > mean), np.abs(payoff - mean), 0).argmax()
        slope, curvature = payoff[chosen] - mean, mean - 2 * payoff[chosen]
        furthest = 1 if slope > 0 else share[chosen] / (share[chosen] - 1)
        length = min(furthest, -slope / curvature, key=abs) if curvature < 0 else furthest
        share, payoff = (1 - length) * share, (1 - length) * payoff + length * matrix[chosen]
        share[chosen] = 0 if length == furthest < 0 else share[chosen] + length
    while True:
        grown = share * (payoff if dynamics == "replicator" else np.exp(KAPPA * payoff))
        grown[grown < 1e-100] = 0  # subnormal numbers would slow the loop unfairly
        share, previous = grown / grown.sum(), share
        if np.linalg.norm(share - previous) < TOLERANCE:
            return share
        payoff = matrix @ share


def plain_peeling(matrix: FloatArray, dynamics: str) -> IntegerArray:
    labels = np.zeros(len(matrix), np.int64)
    while len(left := np.flatnonzero(labels == 0)) > 1:
        share = plain_equilibrium(matrix[np.ix_(left, left)], dynamics)
        labels[left[share > THRESHOLD]] = labels.max() + 1
    return labels


def as_dslib(matrix: FloatArray, dynamics: str = "infection") -> IntegerArray:
    """The same work as DSLib and the plain loop do: a uniform start and no repair."""
    settings = {"start": "uniform", "repair": False, "max_iterations": 10**7}
    return dominant_sets(matrix, dynamics, threshold=THRESHOLD, kappa=KAPPA, **settings).labels


def against_dslib(count: int) -> dict[str, object]:
    matrix = blob_affinities(count)
    default, same = best_times(partial(dominant_sets, matrix), partial(as_dslib, matrix), rounds=3)
    return {
        "points": count,
        "sets": len(dominant_sets(matrix)),
        "DSLib s (recorded)": DSLIB_SECONDS[count],
        "default s": default,
        "speed-up": DSLIB_SECONDS[count] / default,
        "its settings s": same,
        "speed-up with them": DSLIB_SECONDS[count] / same,
    }


def against_numpy(dynamics: str) -> dict[str, object]:
    matrix, labels = blob_affinities(LOOP_POINTS), []
    [plain] = best_times(lambda: labels.append(plain_peeling(matrix, dynamics)), rounds=1)
    default, same = best_times(
        partial(dominant_sets, matrix, dynamics), partial(as_dslib, matrix, dynamics), rounds=2
    )
    return {
        f"dynamics on {LOOP_POINTS} points": dynamics,
        "NumPy s": plain,
        "default s": default,
        "speed-up": plain / default,
        "its settings s": same,
        "speed-up with them": plain / same,
        "same labels": f"{np.mean(as_dslib(matrix, dynamics) == labels[0]):.1%}",
    }


def against_coreness(name: str, graph: Graph) -> dict[str, object]:
    # Weights that differ by a hair rule out the exact search, and leave the greedy one.
    nearly_equal = replace(graph, weight=np.append(1 + 1e-13, graph.weight[1:]))
    coreness, peeling, greedy, scoring = best_times(
        as_igraph(graph).coreness,
        partial(dominant_sets, graph),
        partial(dominant_sets, nearly_equal),
        partial(centrality, graph),
        rounds=2,
    )
    sets = dominant_sets(graph)
    return {
        "graph": name,
        "edges": graph.edge_count,
        "first set": sets.sizes[0],
        "greedy's": dominant_sets(nearly_equal).sizes[0],
        "proved": f"{sets.proved.mean():.0%}",
        "peeling s": peeling,
        "× greedy": peeling / greedy,
        "× coreness": peeling / coreness,
        "centrality s": scoring,
    }


def asymmetric_games(dynamics: str) -> dict[str, object]:
    """Invented games of 2 to 15 players. Each set is checked against those of the later sets."""
    random, found, converged, wrong = np.random.default_rng(0), 0, 0, 0
    for game in range(GAMES):
        shape = (int(random.integers(2, 16)),) * 2
        weight = [random.integers(1, 10, shape), 10 ** random.uniform(-3, 3, shape)][game % 2]
        matrix = weight * (random.random(shape) < random.uniform(0.1, 1)) * (1 - np.eye(shape[0]))
        with warnings.catch_warnings(action="ignore"):
            sets = dominant_sets(matrix, dynamics)
        found, converged = found + len(sets), converged + int(sets.converged.sum())
        for index in np.flatnonzero(sets.converged):
            share = sets.share * (sets.labels == index + 1)
            excess = matrix @ share / (share @ matrix @ share) - 1
            wrong += max(-excess[share > 0].min(), excess[sets.labels > index].max()) > 1e-6
    return {
        f"dynamics on {GAMES:,} asymmetric games": dynamics,
        "sets": found,
        "converged": converged,
        "of those, no equilibrium": wrong,
    }


def point_tables() -> Iterator[tuple[str, list[tuple[FloatArray, IntegerArray]]]]:
    """Invented blobs, five tables to a size, and three classics as scikit-learn ships them."""
    for count in (100, 1000, 5000):
        shapes = enumerate([(3, 2), (5, 2), (8, 2), (4, 3), (6, 10)], count)
        yield (
            f"blobs of {count:,}",
            [
                datasets.make_blobs(count, features, centers=centres, random_state=seed)
                for seed, (centres, features) in shapes
            ],
        )
    for name in ("iris", "wine", "digits"):
        yield name, [getattr(datasets, f"load_{name}")(return_X_y=True)]


def against_hdbscan(name: str, tables: list[tuple[FloatArray, IntegerArray]]) -> dict[str, Any]:
    def rate(labels_of: Callable[[FloatArray], Any]) -> tuple[float, float]:
        began = time.perf_counter()
        scores = [adjusted_rand_score(truth, labels_of(table)) for table, truth in tables]
        return float(np.mean(scores)), (time.perf_counter() - began) / len(tables)

    ours, seconds = rate(lambda table: cluster_points(table).result.labels)
    peer, peer_seconds = rate(HDBSCAN(copy=True).fit_predict)
    return {
        "points": name,
        "adjusted Rand index": ours,
        "HDBSCAN's": peer,
        "s": seconds,
        "HDBSCAN s": peer_seconds,
    }


def first_page(name: str, graph: Graph) -> dict[str, object]:
    """From a finished chain to the best sets and the fifty most central of a level."""
    chain = decompose(graph)

    def show(level: int) -> None:
        scores = score_level(chain, level, Scoring().for_page(graph), Progress())
        scores.ranking(scores.cluster[0], most=50)

    levels = [1, int(np.quantile(chain.level, 0.5)), int(np.quantile(chain.level, 0.9))]
    seconds = best_times(*(partial(show, k) for k in [*levels, chain.level_count]), rounds=2)
    names = ("level 1 s", "half the vertices s", "nine tenths s", "last level s")
    return {
        "first page of": name,
        "edges": graph.edge_count,
        **dict(zip(names, seconds, strict=True)),
    }


def points() -> None:
    print_table([against_dslib(count) for count in DSLIB_SECONDS])
    print_table([against_numpy(dynamics) for dynamics in DYNAMICS])


def graphs() -> None:
    names = sorted(path.name.split(".")[0] for path in REFERENCE_FOLDER.glob("*.txt.gz"))
    networks = {name: reference_graph(name) for name in names}
    networks["invented"] = heavy_tailed(500_000)
    print_table([against_coreness(name, graph) for name, graph in networks.items()])


def games() -> None:
    print_table([asymmetric_games(dynamics) for dynamics in DYNAMICS])


def clustering() -> None:
    cluster_points(np.arange(50) ** 2)  # loads the kernels
    rows = [against_hdbscan(name, tables) for name, tables in point_tables()]
    mean = {name: np.mean([row[name] for row in rows]) for name in list(rows[0])[1:]}
    print_table([*rows, {"points": "mean", **mean}])


def page() -> None:
    hubs = heavy_tailed(PAGE_EDGES)
    networks = {
        "hubs": hubs,
        "circles": circles(PAGE_EDGES),
        "hubs, weighted": call_counts(hubs),
        "two-mode": reviews(PAGE_EDGES),
    }
    print_table([first_page(name, graph) for name, graph in networks.items()])


def main() -> None:
    parts = {part.__name__: part for part in (points, graphs, games, clustering, page)}
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
