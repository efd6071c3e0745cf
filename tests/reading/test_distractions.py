"""A known log among distracting columns gives the right graph or a question, never another."""

import os
import random
from collections import Counter

import pandas as pd
import pytest

from explorer.api.loading import load
from explorer.core.errors import InputError

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "150"))
SYLLABLES = ["ka", "lo", "mi", "ru", "ven", "tor", "sha", "pel", "dri", "gun"]


def word(chance, length=3):
    return "".join(chance.choices(SYLLABLES, k=length))


PARTIES = {
    "phones": lambda chance: f"+4477009{chance.randrange(10**5):05}",
    "bare phones": lambda chance: f"7700{chance.randrange(10**6):06}",
    "addresses": lambda chance: f"{word(chance)}@example.org",
    "names": lambda chance: f"{word(chance, 2)} {word(chance)}".title(),
    "accounts": lambda chance: f"C{chance.randrange(16**7):07X}",
    "numbers": lambda chance: str(chance.randrange(2000)),
}


def few(*values):
    return lambda chance, rows: chance.choices(values, k=rows)


def each(cell):
    return lambda chance, rows: [cell(chance) for _ in range(rows)]


DISTRACTIONS = [
    lambda chance, rows: range(1, rows + 1),
    lambda chance, rows: sorted(chance.sample(range(10 * rows), rows)),
    each(lambda chance: f"TX{chance.randrange(16**9):09X}"),
    each(lambda chance: chance.randrange(10**9, 10**10)),
    each(lambda chance: f"{chance.expovariate(0.01):.2f}"),
    each(lambda chance: f"${chance.randrange(10**6) / 100:,.2f}"),
    each(lambda chance: chance.randrange(60)),
    each(lambda chance: chance.randrange(2000)),
    each(lambda chance: f"2031-03-{chance.randrange(1, 29):02} 09:{chance.randrange(60):02}"),
    few("0.0", "100.0", "250.5", "900.0"),
    few("Incoming", "Outgoing"),
    few("Euro", "Dollar", "Yen"),
    few("nurse", "doctor", "patient", "clerk"),
    few(*(f"K{number}" for number in range(6))),
    few(*(f"Region {letter}" for letter in "ABCDEFGHIJKLMN")),
    few(1, 2, 3),
    few(0, 1),
    few("true", "false"),
]
END_NAMES = [("caller", "callee"), ("From", "To"), ("nameOrig", "nameDest"), ("Account", "Account")]


def distracting_log(chance):
    rows, party = chance.choice([20, 60, 300]), chance.choice(list(PARTIES.values()))
    people = sorted({party(chance) for _ in range(chance.choice([rows // 2, rows // 5 + 6]))})
    calls = [chance.sample(people, 2) for _ in range(rows)]
    if party in (PARTIES["phones"], PARTIES["addresses"]) and chance.random() < 0.5:
        calls = [(people[0], chance.choice(people[1:])) for _ in range(rows)]  # one is watched
    names = chance.choice([None, None, chance.choice(END_NAMES)]) or (word(chance), word(chance, 4))
    columns = list(zip(names, zip(*calls, strict=True), strict=True))
    for _ in range(chance.randrange(1, 6)):
        make = chance.choice(DISTRACTIONS)
        twins = chance.choice([1, 1, 2])  # as a balance before and after, or the class of each end
        columns += [(word(chance, 5), list(make(chance, rows))) for _ in range(twins)]
    chance.shuffle(columns)
    titles, cells = zip(*columns, strict=True)
    text = pd.DataFrame(zip(*cells, strict=True), columns=titles).to_csv(index=False)
    return text, set(map(frozenset, calls))


def ties(graph):
    return set(map(frozenset, zip(graph.ids[graph.u], graph.ids[graph.v], strict=True)))


@pytest.mark.parametrize("seed", range(3))
def test_distracting_columns_never_give_another_graph(write, seed):
    chance, results = random.Random(seed), Counter()
    for _ in range(ROUNDS // 3):
        text, known = distracting_log(chance)
        path = write(text)
        try:
            assert ties(load(path)) == known, text[:400]
            results["right"] += 1
        except InputError as question:
            assert question.readings, text[:400]
            answers = [reading.changes for reading in question.readings]
            is_offered = any(
                ties(load(path, **changes, two_mode=False)) == known
                for changes in answers
                if "source" in changes
            )
            results["offered" if is_offered else "asked"] += 1
    assert results["right"] > 0.75 * results.total(), results
    assert results["asked"] < 0.05 * results.total(), results
