"""The seeded generators of the demos about time and direction. Nobody real is behind any row.

`python demo_data/invent_cases.py` writes the files again.
"""

from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
from invent import ANIMALS, COLOURS, DAYS, FIRST_DAY, Ring, Town

DAY = 86400
SWAP = FIRST_DAY + np.timedelta64(16 * 24 + 3, "h")
RING_SIZE = 9
MULES = STAFF = 20


def phone_swap(seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A month of calls and the subscribers: a town, two clubs and a ring that changes phones.

    The ring is phones 000 to 008, and then 100 to 108. Its leader, 000, calls nobody outside it.
    """
    random = np.random.default_rng(seed)
    town = Town(random)
    leader, *members = ring = town.add_phones(RING_SIZE, district=0, prepaid=1)
    districts = [town.add_district(n, size) for n, size in enumerate([50, 60, 45, 55])]
    for here, there in combinations(districts, 2):
        town.tie(*town.pick(here), *town.pick(there))
    clubs = [
        town.add_ring(Ring(*club, (0, DAYS), 2 + n)) for n, club in enumerate([(14, 62), (18, 66)])
    ]
    for club, district in zip(clubs, districts[2:], strict=True):
        for member, friend in zip(town.pick(club, 4), town.pick(district, 4), strict=True):
            town.tie(member, friend)
    (broker,) = town.add_phones(1, district=1, prepaid=0)
    town.ties = {tie: (2 * calls, days) for tie, (calls, days) in town.ties.items()}

    for one, other in combinations(ring, 2):
        if one == leader or random.random() < 0.9:
            town.tie(one, other, calls=22)
    for member in members:
        for district in random.choice(len(districts), 2, replace=False):
            town.tie(member, *town.pick(districts[district][10:]), calls=16)
    for group in (members, *clubs):
        for member in town.pick(group, 2):
            town.tie(broker, member, calls=12)

    new_phones = town.add_phones(RING_SIZE, district=0, prepaid=1)
    count = len(town.phones)
    others = random.permutation(np.arange(200, 1000))[: count - 2 * RING_SIZE]
    endings = [*ring, *others, *np.add(ring, 100)]
    numbers = np.array([f"07700900{ending:03}" for ending in endings])
    calls = town.calls(numbers)
    later = calls.index[calls["time"] >= SWAP]
    stray = later[calls.loc[later, "callee"] == numbers[members[0]]][3]  # rings an old phone
    for end, rows in (("caller", later), ("callee", later.drop(stray))):
        calls.loc[rows, end] = calls.loc[rows, end].replace(numbers[ring], numbers[new_phones])

    aliases = [" ".join(words) for words in product(COLOURS.split(), ANIMALS.split())]
    subscribers = pd.DataFrame(town.phones, columns=["district", "plan"])
    subscribers.insert(0, "name", random.permutation(aliases)[:count])
    subscribers.insert(0, "phone", numbers)
    return calls, subscribers.sort_values("phone")


def transfers(seed: int = 0) -> pd.DataFrame:
    """A month of bank transfers, in which two firms each pay 20 people every week.

    Those whom Lantern Imports pays send nearly all of it on to one account within a day and a
    half. Those whom Millstone Bakery pays spend some of it, slowly, in the same shops as anyone.
    """
    random = np.random.default_rng(seed)
    aliases = [" ".join(words) for words in product(COLOURS.split(), ANIMALS.split())]
    people = random.permutation(aliases)[:160]
    mules, staff = people[:MULES], people[MULES : MULES + STAFF]
    shops = ["Corner Shop", "Fuel Stop", "Green Grocer", "Town Power", "Town Water", "Book Barn"]
    rows = []
    for week in range(DAYS // 7):
        for mule in mules:
            day, amount = 7 * week + random.uniform(2.35, 4.7), random.uniform(9000, 9900)
            rows.append((day, "Lantern Imports", mule, amount))
            onward = day + random.uniform(0.05, 1.5)
            rows.append((onward, mule, "Quayside Holdings", amount * random.uniform(0.95, 0.98)))
        for place, worker in enumerate(staff):
            rows.append((7 * week + 6.375, "Millstone Bakery", worker, 420 + 15 * place))
    for person in people:
        for shop in random.choice(shops, 2, replace=False):
            for day in random.uniform(0, DAYS, 1 + random.poisson(1.5)):
                rows.append((day, person, shop, random.lognormal(4, 0.7)))
    for payer, payee in random.choice(people, (120, 2)):
        if payer != payee:
            rows.append((random.uniform(0, DAYS), payer, payee, random.lognormal(3.5, 0.8)))
    for day, shop in product(range(3, DAYS, 7), shops[:3]):
        rows.append((day + 0.4, shop, "Millstone Bakery", random.uniform(3500, 4500)))

    table = pd.DataFrame(rows, columns=["time", "sender", "receiver", "amount"])
    table["time"] = FIRST_DAY + (table["time"].to_numpy() * DAY).astype("timedelta64[s]")
    return table.sort_values(list(table.columns))


if __name__ == "__main__":
    calls, subscribers = phone_swap()
    tables = {"phone_swap": calls, "phone_swap_subscribers": subscribers, "transfers": transfers()}
    for name, table in tables.items():
        path = Path(__file__).parent / f"{name}.csv"
        table.to_csv(path, index=False, float_format="%.2f", lineterminator="\n")
