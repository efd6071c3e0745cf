"""Invented logs with daily and weekly rhythms, and changes planted in any log.

A log is a table with the columns `time` (seconds), `source` and `target` (integers).
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import ArrayLike

from explorer.core.arrays import FloatArray
from explorer.reading import read_records

DAY = 86400
MONDAY = np.datetime64("2031-03-03T00:00:00")
NEW = 10_000_000  # is added to an id when its owner changes phones
HOURS = np.arange(24)
OFFICE = np.outer([1, 1, 1, 1, 1, 0, 0], (HOURS >= 8) & (HOURS < 18))
WEEKEND = np.outer([0, 0, 0, 0, 0, 1, 1], HOURS >= 10)
ANY_DAY = np.outer([1, 1, 1, 1, 1.2, 0.6, 0.4], 0.02 + np.exp(-(((HOURS - 16) / 5) ** 2)))


def calls_on(
    ties: ArrayLike,
    rates: FloatArray,
    rhythm: FloatArray,
    days: int,
    random: Generator,
    first_day: int = 0,
) -> pd.DataFrame:
    """Calls on each tie at its own daily rate, spread over the hours of the week by `rhythm`."""
    hours = np.resize(np.roll(rhythm, -first_day, axis=0).ravel(), 24 * days).astype(float)
    tie = np.repeat(np.arange(len(ties)), random.poisson(rates * days, len(ties)) * hours.any())
    hour = np.cumsum(hours).searchsorted(random.random(len(tie)) * hours.sum())
    source, target = random.permuted(np.asarray(ties)[tie], axis=1).T
    time = (24 * first_day + hour) * 3600 + random.integers(3600, size=len(tie))
    return pd.DataFrame({"time": time, "source": source, "target": target})


def town(
    seed: int,
    people: int = 400,
    days: int = 28,
    rate: float = 0.3,
    churn: float = 0.0,
    replies: float = 0.0,
    first_day: int = 0,
) -> pd.DataFrame:
    """A steady log. People have colleagues, weekend friends and others whom they call any day.

    With `churn`, that share of the people stay only for a while. A call is followed by `replies`
    more on average.
    """
    random = np.random.default_rng(seed)
    parts = []
    for rhythm in (OFFICE, WEEKEND, ANY_DAY):
        seat = random.permutation(people)
        one = (people * random.random(people * 3 // 2) ** 1.5).astype(int)
        ties = seat[np.column_stack([one, (one + random.integers(1, 12, len(one))) % people])]
        rates = rate * random.lognormal(-0.5, 1, len(ties))
        parts.append(calls_on(ties, rates, rhythm, days, random, first_day))
    log = pd.concat(parts, ignore_index=True)
    log = log.loc[log.index.repeat(random.geometric(1 / (1 + replies), len(log)))]
    log["time"] += random.integers(900, size=len(log))
    arrives = random.uniform(-days, days, people) + first_day
    stays = random.random(people) >= churn
    for end in ("source", "target"):
        since = log["time"] / DAY - arrives[log[end]]
        log = log[stays[log[end]] | ((since > 0) & (since < days))]
    return log.sort_values("time", ignore_index=True)


def with_ring(
    log: pd.DataFrame,
    seed: int,
    size: int = 6,
    outside: int = 4,
    rate: float = 1.0,
    closeness: float = 0.4,
) -> tuple[pd.DataFrame, list[int]]:
    """Add a ring whose leader, the first id returned, calls nobody but the other members."""
    random = np.random.default_rng(seed)
    people = log[["source", "target"]].max(axis=None) + 1
    leader, *members = ring = list(range(people, people + size))
    ties = [(leader, member) for member in members]
    ties += [(a, b) for a in members for b in members if a < b and random.random() < closeness]
    ties += [(a, b) for a in members for b in random.choice(people, outside, replace=False)]
    first_day, last_day = log["time"].min() // DAY, (log["time"].max() - 900) // DAY
    rates = rate * random.uniform(0.3, 1.2, len(ties))
    calls = calls_on(ties, rates, ANY_DAY, last_day - first_day + 1, random, first_day)
    return pd.concat([log, calls]).sort_values("time", ignore_index=True), ring


def swapped(
    log: pd.DataFrame, moments: dict[int, float], strays: int = 0, seed: int = 0
) -> pd.DataFrame:
    """Give each id in `moments` a new one from its moment on, but for some stray rows each way."""
    random, log = np.random.default_rng(seed), log.copy()
    for vertex, moment in moments.items():
        rows = np.flatnonzero((log["source"] == vertex) | (log["target"] == vertex))
        is_new = log["time"].to_numpy()[rows] >= moment
        for side in (np.flatnonzero(is_new), np.flatnonzero(~is_new)):
            is_new[random.choice(side, min(strays, len(side) // 8), replace=False)] ^= True
        for end in ("source", "target"):
            changed = log.index[rows[is_new & (log[end].to_numpy()[rows] == vertex)]]
            log.loc[changed, end] += NEW
    return log


def with_swaps(log: pd.DataFrame, seed: int, least_contacts: int) -> tuple[pd.DataFrame, pd.Series]:
    """Swap 20 ids, each in the middle of its own rows, and count the contacts that each kept."""
    random, counts = np.random.default_rng(seed), contact_counts(log)
    vertices = random.choice(counts.index[counts >= least_contacts], 20, replace=False)
    moments, kept = middle_moments(log, vertices, random), {}
    for vertex, moment in moments.items():
        own = log[(log["source"] == vertex) | (log["target"] == vertex)]
        contact, is_later = own["source"] + own["target"] - vertex, own["time"] >= moment
        kept[vertex] = len(set(contact[is_later]) & set(contact[~is_later]))
    return swapped(log, moments), pd.Series(kept)


def is_planted(successors: pd.DataFrame) -> pd.Series:
    return successors["new"].astype(int) == successors["old"].astype(int) + NEW


def real_log(path: Path) -> pd.DataFrame:
    records = read_records(path)
    time = (records.time - records.time.min()).astype(np.int64)
    return pd.DataFrame({"time": time, "source": records.source, "target": records.target})


def middle_moments(
    log: pd.DataFrame, vertices: Iterable[int], random: Generator
) -> dict[int, float]:
    """For each vertex, a moment in the middle of its own rows."""
    return {
        vertex: log["time"][(log["source"] == vertex) | (log["target"] == vertex)].quantile(
            random.uniform(0.3, 0.7)
        )
        for vertex in vertices
    }


def contact_counts(log: pd.DataFrame) -> pd.Series:
    ties = pd.DataFrame(np.sort(log[["source", "target"]], axis=1)).drop_duplicates()
    return ties.stack().value_counts().sort_index()


def dated(log: pd.DataFrame) -> pd.DataFrame:
    return log.assign(time=MONDAY + log["time"].to_numpy().astype("timedelta64[s]"))
