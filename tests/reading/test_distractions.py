"""A known log among distracting columns gives the right graph or a question, never another."""

import os
import random
from collections import Counter

import pandas as pd
import pytest

from explorer.api.loading import load
from explorer.core.errors import InputError
from explorer.reading import previews

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "90"))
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


def digits(count):
    return each(lambda chance: chance.randrange(10 ** (count - 1), 10**count))


def money(chance):
    return f"{chance.expovariate(0.002):.2f}"


def moment(chance):
    return f"2031-03-{chance.randrange(1, 29):02} 09:{chance.randrange(60):02}"


TOWNS = [
    f"{start}{end}"
    for start in ("Ash", "Elm", "Oak", "Fen")
    for end in ("by", "ton", "wick", "ley")
]
# Invented columns as exports have them: their names, and how their cells are made.
DISTRACTIONS = {
    "No|Record|Sl. No": lambda chance, rows: range(1, rows + 1),
    "txn_id|Seq": lambda chance, rows: sorted(chance.sample(range(10 * rows), rows)),
    "Reference|auth_code|Session": each(lambda chance: f"TX{chance.randrange(16**9):09X}"),
    "UTR Number|Receipt No|invoice": digits(10),
    "IMEI|card_number": digits(15),
    "Amount|fee|Charge": each(money),
    "oldBalSender,oldBalRecipient|balance_before,balance_after": each(money),
    "Paid": each(lambda chance: f"${chance.randrange(10**6) / 100:,.2f}"),
    "Duration|risk|sender_age,receiver_age": each(lambda chance: chance.randrange(60)),
    "Bytes|Quantity|src_port,dst_port": each(lambda chance: chance.randrange(2000)),
    "Date|booked,settled": each(moment),
    "card_type|Funding|Method": few("credit", "debit"),
    "country|Market|from_country,to_country": few("IN", "IN", "IN", "US", "GB"),
    "status|Result|Outcome": few("sent", "received", "failed", "pending"),
    "Currency|paid_in,received_in": few("EUR", "USD", "JPY"),
    "role|sender_role,receiver_role": few("nurse", "doctor", "patient", "clerk"),
    "Cell|First Cell,Last Cell": few(*(f"K{number}" for number in range(6))),
    "Branch|Place|origin_city,destination_city": few(*TOWNS),
    "Source|Channel": few("Web App", "Phone App", "Desk"),
    "priority|Layer": few(1, 2, 3),
    "isFraud|flagged": few(0, 1),
    "Roaming|verified": few("true", "false"),
}
END_NAMES = [
    ("caller", "callee"),
    ("From", "To"),
    ("nameOrig", "nameDest"),
    ("Account", "Account"),
    ("Suspect", "Associate"),
    ("debit_account", "credit_account"),
]


def distracting_log(chance):
    """The text of a log and its pairs. One log in three is in a language that is not known."""
    rows, party = chance.choice([20, 60, 300]), chance.choice(list(PARTIES.values()))
    people = sorted({party(chance) for _ in range(chance.choice([rows // 2, rows // 5 + 6]))})
    calls = [chance.sample(people, 2) for _ in range(rows)]
    if party in (PARTIES["phones"], PARTIES["addresses"]) and chance.random() < 0.5:
        calls = [(people[0], chance.choice(people[1:])) for _ in range(rows)]  # one is watched
    is_foreign = chance.random() < 1 / 3
    names = chance.choice([chance.choice(END_NAMES), (word(chance), word(chance, 4))])
    columns = list(zip(names, zip(*calls, strict=True), strict=True))
    for titles, make in chance.sample(list(DISTRACTIONS.items()), chance.randrange(1, 7)):
        own = chance.choice(titles.split("|")).split(",")
        columns += [(title, list(make(chance, rows))) for title in own]
    chance.shuffle(columns)
    titles, cells = zip(*columns, strict=True)
    titles = [word(chance, 5) for _ in titles] if is_foreign else titles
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
            assert "direction" not in previews(path)[0].roles, text[:400]
            results["right"] += 1
        except InputError as question:
            assert question.readings, text[:400]
            answers = [reading.changes for reading in question.readings]
            is_offered = any(
                ties(load(path, **changes | {"two_mode": False})) == known
                for changes in answers
                if changes.keys() & {"source", "two_mode"} and "shared" not in changes
            )
            results["offered" if is_offered else "asked"] += 1
    assert results["right"] > 0.75 * results.total(), results
    assert results["asked"] < 0.05 * results.total(), results


def timed_table(seed, **columns):
    """Each column draws on the values that it is given."""
    chance = random.Random(seed)
    cells = {"Date": [moment(chance) for _ in range(200)]}
    return pd.DataFrame(cells | {name: chance.choices(own, k=200) for name, own in columns.items()})


def some(kind, count=30):
    chance = random.Random(count)
    return [PARTIES[kind](chance) for _ in range(count)]


@pytest.mark.parametrize("kind", ["names", "accounts"])
def test_a_log_of_who_went_where_needs_no_known_word(kind):
    table = timed_table(0, Kunde=some("names", 40), Werkstatt=some(kind), Status=["a", "b"])
    graph = load(table.assign(Beleg=[f"B{row}" for row in range(200)]))
    assert ties(graph) == set(map(frozenset, zip(table["Kunde"], table["Werkstatt"], strict=True)))
    assert (graph.sides is not None) == (kind != "names")


@pytest.mark.parametrize(
    "columns",
    [
        {"Nummer": some("phones"), "Ort": TOWNS},
        {"Payee": some("names"), "Place": TOWNS},
        {"Contact": some("names"), "Place": TOWNS},
        {"Name": some("names"), "Place": TOWNS, "Direction": ["in", "out"]},
        {"Name": some("names"), "Vorgang": ["Karte", "Bar", "Zins"]},
    ],
)
def test_what_may_be_one_persons_log_is_asked_about_with_the_owner_first(write, columns):
    with pytest.raises(InputError) as raised:
        load(write(timed_table(1, **columns).to_csv(index=False)))
    assert "owner" in raised.value.readings[0].changes


def test_a_log_of_people_and_things_gets_no_vertex_from_how_it_was_saved(write):
    table = timed_table(2, Guest=some("names"), Room=list(map(str, range(100, 120))))
    text = table[["Guest", "Room", "Date"]].to_csv(index=False)
    guest, room, date = table.loc[0, ["Guest", "Room", "Date"]]
    more = [f"{guest},{nothing},{date}" for nothing in ("N/A", "-", "NaN", "#REF!")]
    more += [f"{guest.replace(' ', chr(0xA0))},{room},{date}", "Total,14104,"]
    assert ties(load(write(text + "\n".join(more)))) == ties(load(write(text)))
