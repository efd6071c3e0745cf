from dataclasses import replace

import numpy as np
import pytest

from benchmarks.certificate import flaw
from benchmarks.inputs import heavy_tailed
from explorer import Graph, decompose
from explorer.core.errors import InputError
from explorer.density.rounding import rounded_weights
from explorer.density.units import choose_unit

SCALES = [1e-300, 1e-9, 1 / 130, 0.01, np.pi, 1e15, 1e290]


def counted_calls(least=1, most=130):
    graph = heavy_tailed(2000)
    counts = np.random.default_rng(0).integers(least, most + 1, graph.edge_count)
    return replace(graph, weight=counts.astype(np.float64))


def with_logarithms(graph):
    return replace(graph, weight=np.log1p(graph.weight))


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("counts", [(1, 1), (1, 4), (1, 130), (1000, 1010), (10**5, 10**7)])
def test_scaling_whole_weights_changes_no_level_and_rounds_nothing(scale, counts):
    graph = counted_calls(*counts)
    plain, scaled = decompose(graph), decompose(replace(graph, weight=graph.weight * scale))
    assert (scaled.level == plain.level).all()
    assert scaled.load / scale == pytest.approx(plain.load, rel=1e-12)
    assert scaled.rounding_error == 0


@pytest.mark.parametrize("scale", SCALES)
def test_scaling_rounded_weights_changes_no_level(scale):
    graph = with_logarithms(counted_calls())
    scaled = replace(graph, weight=graph.weight * scale)
    assert (decompose(scaled).level == decompose(graph).level).all()


def test_a_tenth_and_two_tenths_tie_with_three_tenths():
    chain = decompose(Graph.from_edges([0, 2, 4], [1, 3, 5], [0.1 + 0.2, 0.3, 0.2]))
    assert chain.level.tolist() == [1, 1, 1, 1, 2, 2]
    assert chain.rounding_error == 0


def test_the_error_of_long_decimal_sums_invents_no_level():
    graph = counted_calls(1, 5000)
    summed = np.full(5000, 0.1).cumsum()[graph.weight.astype(int) - 1]
    chain = decompose(replace(graph, weight=summed))
    assert (chain.level == decompose(graph).level).all()
    assert 0 < chain.rounding_error < 1e-12


def test_a_cent_in_a_hundred_billion_is_a_level():
    chain = decompose(Graph.from_edges([0, 2], [1, 3], [100000000000.01, 100000000000.00]))
    assert (chain.level.tolist(), chain.rounding_error) == ([1, 1, 2, 2], 0)


@pytest.mark.parametrize("vertices", [4, 5000])
@pytest.mark.parametrize("digits", range(6, 16))
def test_weights_that_differ_in_their_last_digit_are_two_levels_or_not_exact(digits, vertices):
    random = np.random.default_rng(digits)
    for exponent in [-300, *range(-20, 4), 280]:
        for number in (10 ** (digits - 1), int(random.integers(10 ** (digits - 1), 10**digits))):
            weight = [float(f"{number + step}e{exponent}") for step in (0, 1)]
            chain = decompose(Graph.from_edges([0, 2], [1, 3], weight, vertices=vertices))
            assert chain.level[0] > chain.level[2] or chain.rounding_error > 0


def test_a_sum_of_large_whole_weights_that_is_off_by_one_is_no_exact_tie():
    graph = Graph.from_edges([0, 1, 0, 3], [1, 2, 2, 4], [4e15] * 3 + [8e15 + 1], vertices=5000)
    chain = decompose(graph)
    assert chain.level[0] > chain.level[3] or chain.rounding_error > 0


@pytest.mark.parametrize(
    "weight", [[1e300, 1e-300, 1e300], [9e307, 5e-324, 9e306], [3.3e307, 3.1e307, 3.2e307]]
)
def test_extreme_weights_give_finite_figures(weight):
    chain = decompose(Graph.from_edges([0, 1, 2], [1, 2, 3], weight))
    assert np.isfinite([chain.rounding_error, *chain.levels.to_numpy().ravel()]).all()


@pytest.mark.parametrize("weight", [[1.7e308, 1.7e308], [1.797e308, 1]])
def test_weights_whose_total_could_overflow_are_refused(weight):
    with pytest.raises(InputError, match="Scale them down"):
        Graph.from_edges([0, 2], [1, 3], weight)


def test_large_amounts_in_cents_are_not_rounded():
    cents = counted_calls(10**9, 10**10)
    chain = decompose(replace(cents, weight=cents.weight / 100))
    assert flaw(cents, chain.level) is None
    assert chain.rounding_error == 0


def test_logarithms_are_rounded_a_little_and_the_chain_is_exact_for_that():
    graph = with_logarithms(counted_calls())
    chain = decompose(graph)
    unit = choose_unit(graph.vertex_count, graph.u, graph.v, graph.weight)
    whole = np.rint(rounded_weights(graph.weight, unit) / unit.size)
    assert 0 < chain.rounding_error < 1e-9
    assert chain.rounding_error == pytest.approx(
        np.abs(whole * unit.size / graph.weight - 1).max(), 1e-4
    )
    assert flaw(replace(graph, weight=whole), chain.level) is None
    assert "rounded" in repr(chain)


def test_the_logarithm_of_a_product_ties_with_the_sum_of_logarithms():
    """Beside a heavy pair, one vertex has ties of log a and log b, and the next one of log ab."""
    a, b = np.array(np.triu_indices(12)) + 2
    split, whole = 2 + 2 * np.arange(len(a)), 3 + 2 * np.arange(len(a))
    u, v = np.repeat([0, 0, 1, 0], [1, len(a), len(a), len(a)]), np.r_[1, split, split, whole]
    chain = decompose(Graph.from_edges(u, v, np.r_[1000, np.log(np.r_[a, b, a * b])]))
    assert (chain.level[split] == chain.level[whole]).all()
    assert chain.level_count == 1 + len(set(a * b))


def test_whole_weights_whose_flow_would_overflow_are_rounded_and_say_so():
    graph = counted_calls(10**14, 10**15)
    chain = decompose(graph)
    assert 0 < chain.rounding_error < 1e-9
    smaller = decompose(replace(graph, weight=np.rint(graph.weight / 10**5)))
    assert chain.load == pytest.approx(smaller.load * 10**5, rel=1e-8)


def test_light_and_heavy_parts_of_one_graph_are_both_resolved():
    graph = counted_calls()
    count, plain = graph.vertex_count, decompose(graph)
    scales = (1e15, 1.0, 1e-9)
    u, v = (np.concatenate([end + copy * count for copy in range(3)]) for end in (graph.u, graph.v))
    weight = np.concatenate([graph.weight * scale for scale in scales])
    chain = decompose(Graph.from_edges(u, v, weight))
    expected = np.concatenate([plain.load * scale for scale in scales])
    assert chain.load == pytest.approx(expected, rel=1e-9, abs=0)
    assert chain.rounding_error < 1e-9
    assert (chain.level[-count:] - chain.level[-count:].min() + 1 == plain.level).all()


@pytest.mark.parametrize("exponents", [(-9, 15), (-300, 300), (-323, -315)])
@pytest.mark.parametrize("seed", range(20))
def test_weights_of_every_magnitude_give_every_vertex_its_load(brute_force, exponents, seed):
    random = np.random.default_rng(seed)
    u, v = random.integers(8, size=(2, 9))
    graph = Graph.from_edges(u, v, 10 ** random.uniform(*exponents, len(u)))
    chain, (load, _) = decompose(graph), brute_force(graph)
    assert chain.load == pytest.approx(load, rel=1e-5, abs=1e-323)
    assert (np.diff(chain.levels["load"]) <= 0).all()
