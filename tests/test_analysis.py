import runpy
import threading

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.community.traits import traits_of
from explorer.core.memo import Memo
from explorer.progress import Cancelled, Progress
from explorer.results.comparing import compare
from explorer.results.explaining import ties_by_layer
from explorer.results.facts import set_facts
from tests.helpers import DEMOS


@pytest.fixture(scope="module")
def calls():
    return explorer.analyze(explorer.load(DEMOS / "calls.csv", nodes=DEMOS / "subscribers.csv"))


def test_the_demo_has_three_rings_that_merge_and_a_hub_that_is_not_dense(calls):
    levels = calls.chain.levels[:5]
    assert levels["vertices"].tolist() == [11, 26, 45, 47, 50]
    assert levels["clusters"].tolist() == [1, 2, 3, 2, 1]
    hub = np.diff(calls.graph.adjacency.start).argmax()
    assert (calls.graph.attributes["name"][hub], calls.chain.level[hub] > 5) == (
        "Call centre",
        True,
    )


def test_the_stored_call_log_is_what_its_generator_makes():
    calls, _ = runpy.run_path(str(DEMOS / "invent.py"))["call_log"]()
    assert calls.to_csv(index=False, lineterminator="\n") == (DEMOS / "calls.csv").read_text()


def test_ties_by_layer_bracket_the_load_and_ties_leaving_complete_the_degrees(calls):
    for vertex in range(0, calls.graph.vertex_count, 7):
        denser, own, _ = (weight for _, weight in ties_by_layer(calls, vertex).values())
        assert denser <= calls.chain.load[vertex] <= denser + own
    core = calls.chain.level == 1
    leaving = set_facts(calls.graph, np.flatnonzero(core)).edges_leaving
    assert leaving == np.diff(calls.graph.adjacency.start)[core].sum() - 2 * 50


def test_traits_find_what_was_planted_and_not_noise():
    random = np.random.default_rng(0)
    inside = np.arange(1000) < 40
    attributes = pd.DataFrame(
        {
            "town": np.where(inside, "Port", random.choice(["Port", "Hill", "Mill"], 1000)),
            "age": random.normal(40, 10, 1000) - 15 * inside,
            "noise": random.choice(["a", "b"], 1000),
            "constant": 1,
        }
    )
    assert {(t.attribute, t.value) for t in traits_of(attributes, inside)} == {
        ("town", "Port"),
        ("age", None),
    }


def test_a_comparison_names_who_left(calls):
    gone = calls.graph.ids[calls.chain.level == 1]
    after = explorer.analyze(calls.graph.subgraph(calls.chain.level > 1))
    change = compare(calls, 2, after, "density")
    assert (change.level, len(change.entered), set(change.left)) == (1, 0, set(gone))


def test_each_membership_has_the_scores_of_its_community_analysed_alone():
    graph = explorer.load(DEMOS / "les_miserables.csv")
    listed = explorer.analyze(graph).tables()["memberships"]
    assert listed["community"].nunique() > 1
    for community, rows in listed.groupby("community"):
        alone = explorer.analyze(graph, community=community).tables()["vertices"]
        for column in ("id", "level"):
            assert rows[column].tolist() == alone[column].tolist()
        np.testing.assert_allclose(rows["centrality"], alone["centrality"], atol=1e-6)
        np.testing.assert_allclose(rows["share"], alone["share"], atol=1e-6)


def test_the_memo_forgets_the_oldest_and_takes_over_cancelled_work():
    memo, made = Memo(3), []
    for key in "abcadab":
        memo.get(key, lambda key=key: made.append(key), Progress())
    assert made == list("abcdb")

    begun, following = threading.Event(), threading.Event()

    def give_up():
        begun.set()
        following.wait(10)
        raise Cancelled

    def lead():
        progress = Progress()
        progress.report("Working")
        with pytest.raises(Cancelled):
            memo.get("slow", give_up, progress)

    leader = threading.Thread(target=lead)
    leader.start()
    begun.wait(10)
    assert memo.get("slow", lambda: "mine", Progress(lambda _: following.set())) == "mine"
    leader.join()
