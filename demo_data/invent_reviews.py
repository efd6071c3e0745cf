"""The seeded generator of the two-mode demo. No real reviewer or product is behind any row.

`python demo_data/invent_reviews.py` writes the file again.
"""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from invent import ANIMALS, COLOURS, DAYS, FIRST_DAY

BRANDS = ["Arvo", "Belm", "Cadra", "Dovik", "Elun", "Ferro", "Galt", "Hesta"]
DEPARTMENTS = {
    "kitchen": "kettle pan knife toaster grinder teapot",
    "garden": "spade hose shears rake trowel planter",
    "outdoors": "tent stove lantern rucksack flask compass",
    "office": "stapler notebook lamp chair folder pen",
}
CUSTOMERS, GANG, TARGETS = 420, 18, 9


def reviews(seed: int = 0) -> tuple[pd.DataFrame, list[str]]:
    """A month of reviews in a shop, and the names of the gang's accounts and of its products.

    Customers mostly keep to one department. The gang praises obscure products from all of them,
    and hides by reviewing as many popular ones.
    """
    random = np.random.default_rng(seed)
    things = " ".join(DEPARTMENTS.values()).split()
    products = np.array([f"{brand} {thing}" for thing, brand in product(things, BRANDS)])
    department = np.arange(len(products)) * len(DEPARTMENTS) // len(products)
    popularity = random.lognormal(0, 1, len(products))
    aliases = ["_".join(words).lower() for words in product(COLOURS.split(), ANIMALS.split())]
    names = random.choice(aliases, CUSTOMERS + GANG, replace=False)

    def pick(count: int, appeal: np.ndarray) -> np.ndarray:
        return random.choice(products, count, replace=False, p=appeal / appeal.sum())

    def stars() -> int:
        return random.choice(5, p=[0.07, 0.08, 0.15, 0.3, 0.4]) + 1

    rows = []
    for name in names[:CUSTOMERS]:
        appeal = popularity * np.where(department == random.integers(len(DEPARTMENTS)), 4, 1)
        count = min(random.geometric(0.22), 30)
        rows += [(name, bought, stars()) for bought in pick(count, appeal)]
    targets = pick(TARGETS, 1.0 * (popularity < np.median(popularity)))
    for name in names[CUSTOMERS:]:
        praised = targets[random.random(TARGETS) < 0.75]
        cover = pick(len(praised), popularity * ~np.isin(products, targets))
        rows += [(name, target, 5) for target in praised]
        rows += [(name, bought, stars()) for bought in cover]

    table = pd.DataFrame(rows, columns=["reviewer", "product", "stars"])
    table["time"] = FIRST_DAY + random.integers(DAYS * 86400, size=len(table)).astype("m8[s]")
    return table.sort_values(["time", "reviewer"]), [*names[CUSTOMERS:], *targets]


if __name__ == "__main__":
    reviews()[0].to_csv(Path(__file__).parent / "reviews.csv", index=False, lineterminator="\n")
