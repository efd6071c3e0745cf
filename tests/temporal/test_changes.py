import json

import numpy as np
import pandas as pd
import pytest

import explorer
from benchmarks import stories
from benchmarks.stories import DAY, MONDAY, dated, is_planted, swapped, town, with_ring
from explorer.core.errors import InputError
from tests.helpers import DEMOS, refusal, run

TOWNS = [{}, {"churn": 0.4}, {"replies": 2}, {"days": 10, "first_day": 3}, {"rate": 0.05}]


def days_in(times):
    return ((times - MONDAY).dt.total_seconds() / DAY).tolist()


@pytest.mark.parametrize(("seed", "shape"), list(enumerate(TOWNS, 20)))
def test_a_ring_is_dated_and_paired_and_a_steady_log_has_no_break(seed, shape):
    log, ring = with_ring(town(seed, people=200, **shape), seed)
    assert explorer.changes(dated(log)).breaks.empty

    night = log["time"].median() // DAY + 1 / 8
    found = explorer.changes(dated(swapped(log, dict.fromkeys(ring, night * DAY), strays=1)))
    assert days_in(found.breaks["time"]) == pytest.approx([night], abs=0.5)
    assert is_planted(found.successors)[:6].tolist() == [True] * 6
    leader = found.successors.set_index("old").loc[str(ring[0])]
    assert leader["shared_contacts"] == 5 and leader["through_successors"] > 0


def test_volume_is_no_break_but_a_change_of_ties_is():
    log = town(3, people=200, rate=0.6)
    is_late = log["time"] > 15.125 * DAY
    thinned = log[~is_late | (np.random.default_rng(0).random(len(log)) < 0.3)]
    assert explorer.changes(dated(thinned)).breaks.empty
    rewired = pd.concat(
        [log[~is_late], town(4, people=200, rate=0.6).query(f"time > {15.125 * DAY}")]
    )
    assert days_in(explorer.changes(dated(rewired)).breaks["time"]) == pytest.approx(
        [15.125], abs=0.5
    )


def test_copenhagen_swaps_that_kept_five_contacts_come_before_any_wrong_pair(networks):
    log = stories.real_log(networks / "phone" / "copenhagen_sms.csv")
    planted, kept = stories.with_swaps(log, seed=7, least_contacts=7)
    pairs = explorer.changes(planted).successors
    ahead = pairs["old"][is_planted(pairs).cummin()].astype(int)
    assert set() < set(kept.index[kept >= 5]) <= set(ahead)


def test_half_of_the_swaps_in_a_busy_log_are_in_the_first_twenty(networks):
    log = stories.real_log(networks / "phone" / "college-messages.txt.gz")
    planted, _ = stories.with_swaps(log, seed=7, least_contacts=40)
    assert is_planted(explorer.changes(planted).successors)[:20].sum() >= 10


def test_the_evidence_is_what_the_rows_say():
    calls = pd.read_csv(DEMOS / "phone_swap.csv", dtype=str, parse_dates=["time"])
    pairs = explorer.changes(calls).successors
    assert sorted(zip(pairs["old"], pairs["new"], strict=True)) == [
        (f"0770090000{n}", f"0770090010{n}") for n in range(9)
    ]
    both_ways = pd.concat([calls, calls.rename(columns={"caller": "callee", "callee": "caller"})])
    both_ways["person"] = both_ways["callee"].replace(pairs["new"].tolist(), pairs["old"].tolist())
    for pair in pairs.itertuples():
        old, new = (both_ways[both_ways["caller"] == each] for each in (pair.old, pair.new))
        assert pair.old_contacts == old["person"].nunique()
        assert pair.shared_contacts == len(set(old["person"]) & set(new["person"]))
        strays = (old["time"] > pair.went_quiet).sum() + (new["time"] < pair.began).sum()
        assert pair.stray_rows == strays
        assert f"{pair.new} may have replaced {pair.old}" in pair.sentence

    merged = explorer.changes(calls, merged=pairs[["old", "new"]].to_numpy().tolist())
    assert merged.successors.empty and merged.breaks.empty
    shuffled = explorer.changes(calls.sample(frac=1, random_state=0))
    pd.testing.assert_frame_equal(shuffled.successors, pairs)


@pytest.mark.parametrize("days", [1, 2, 28])
def test_the_order_of_rows_with_equal_times_plays_no_part(days):
    log, ring = with_ring(town(5, people=200), 5)
    log = swapped(log, dict.fromkeys(ring, 14 * DAY))
    log = dated(log.assign(time=log["time"] * days // (28 * DAY + 900) * DAY))
    by_caller = explorer.changes(log.sort_values(["source", "target"]))
    shuffled = explorer.changes(log.sample(frac=1, random_state=0))
    pd.testing.assert_frame_equal(by_caller.breaks, shuffled.breaks)
    pd.testing.assert_frame_equal(by_caller.successors, shuffled.successors)
    assert is_planted(by_caller.successors).tolist() == [True] * (6 if days > 1 else 0)
    assert len(by_caller.breaks) == (days > 1)


@pytest.mark.parametrize(
    ("customers", "shops", "people"), [(300, 1, 0), (40, 1, 300), (300, 3, 300)]
)
def test_the_customers_of_a_shop_do_not_replace_each_other(customers, shops, people):
    random = np.random.default_rng(customers + shops)
    customer = np.arange(customers).repeat(random.integers(2, 7, customers))
    time = random.integers(27 * DAY, size=customers)[customer]
    time += random.integers(3 * 3600, size=len(customer))
    shop = 900 + random.integers(shops, size=len(customer))
    calls = pd.DataFrame({"time": time, "source": 1000 + customer, "target": shop})
    if people:
        calls = pd.concat([calls, town(1, people=people, churn=0.4)])
    assert explorer.changes(dated(calls)).successors.empty


@pytest.mark.parametrize(("meetings", "hours"), [(12, 0), (30, 0), (300, 0), (300, 5)])
def test_meetings_do_not_replace_each_other(meetings, hours):
    random = np.random.default_rng(meetings)
    rows = pd.DataFrame(
        [
            (f"p{club}.{member}", f"m{day}", day * DAY + hours * 3600 * random.random())
            for day, club in enumerate(random.integers(3, size=meetings))
            for member in np.flatnonzero(random.random(12) < 0.8)
        ],
        columns=["person", "meeting", "time"],
    )
    log = explorer.load_log(rows, source="person", target="meeting", two_mode=True)
    assert explorer.changes(log).successors.empty


@pytest.mark.parametrize("seed", range(3))
def test_a_leader_who_keeps_his_old_phone_for_others_is_found(seed):
    log, ring = with_ring(town(seed, people=200), seed, size=5)
    log = swapped(log, dict.fromkeys(ring, 14.125 * DAY), strays=seed % 2)
    random = np.random.default_rng(seed)
    family = stories.calls_on([(ring[0], n) for n in range(6)], 1.0, stories.ANY_DAY, 28, random)
    found = explorer.changes(dated(pd.concat([log, family])))
    assert is_planted(found.successors).tolist() == [True] * 5
    (leader,) = found.successors.query("still_used").itertuples()
    assert (leader.old, leader.shared_contacts) == (str(ring[0]), 4)
    assert "may be a second id" in leader.sentence
    (change,) = found.breaks.itertuples()
    assert change.ids_ended + 1 == change.ids_began == change.successors >= 4


@pytest.mark.parametrize("times", [[5], [5, 5, 5], [1, 2, 3], [0, 0, 1e9]])
def test_a_tiny_log_has_no_changes(times):
    found = explorer.changes(pd.DataFrame({"source": "a", "target": "b", "time": times}))
    assert found.breaks.empty and found.successors.empty


def test_a_log_without_times_is_refused():
    assert "karate.csv has no times" in refusal("changes", DEMOS / "karate.csv")
    with pytest.raises(InputError, match="No row with a time is left"):
        explorer.changes(DEMOS / "calls.csv", min_weight=1e9)


def test_the_command_prints_and_writes_the_tables(tmp_path):
    done = run("changes", DEMOS / "phone_swap.csv", "--json", "--out", tmp_path)
    found = json.loads(done.stdout)
    assert [each["time"][:10] for each in found["breaks"]] == ["2031-03-17"]
    written = pd.read_csv(tmp_path / "successors.csv", dtype={"old": str, "new": str})
    columns = ["old", "new", "shared_contacts"]
    assert written[columns].equals(pd.DataFrame(found["successors"])[columns])
    assert len(written) == 9 and len(pd.read_csv(tmp_path / "breaks.csv")) == 1
