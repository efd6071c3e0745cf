"""What the page calls the vertices, where the rows leave little doubt."""

import pyarrow as pa

from explorer.reading import Records
from explorer.reading.names import named_like, topic, words
from explorer.reading.sniffing.columns import Column, Kind

Noun = tuple[str, str]
VERTICES = ("vertex", "vertices")
PEOPLE = ("person", "people")
PHONES = ("phone", "phones")
ACCOUNTS = ("account", "accounts")
ADDRESSES = ("address", "addresses")
POINTS = ("point", "points")
TIE = ("tie", "ties")
_JUDGED_IDS = 500
_OF_PEOPLE = {"gender", "sex", "birthday", "surname"}


def counted(count: int, noun: Noun) -> str:
    """A number with its noun.

    >>> counted(1, PEOPLE), counted(1200, PEOPLE)
    ('1 person', '1,200 people')
    """
    return f"{count:,.0f} {noun[1] if count != 1 else noun[0]}"


def noun_of(records: Records) -> Noun:
    if records.sides:
        return _of_both(*records.sides.names)
    ids = records.ids[:: len(records.ids) // _JUDGED_IDS + 1]
    kind = Column(0, "vertex", pa.array(ids.tolist(), pa.large_string())).kind
    has_durations = bool(named_like("duration", list(map(str, records.columns))))
    # Account numbers and the ids of web sites are as long as phone numbers.
    is_dialled = records.phone_region or ids.str.startswith("+").any()
    if kind == Kind.PHONE and (has_durations or is_dialled):
        return PHONES
    if kind == Kind.ADDRESS:
        return ADDRESSES
    if records.directed and any("amount" in words(name) for name in records.numbers):
        return ACCOUNTS
    described = {word for name in records.attributes for word in words(str(name))}
    is_of_people = records.sharing and kind == Kind.NAME
    return (
        PEOPLE
        if is_of_people or described & _OF_PEOPLE or (kind == Kind.NAME and has_durations)
        else VERTICES
    )


def _of_both(first: str, second: str) -> Noun:
    """The sides `user_id` and `movie_id` give "user or movie". Unknown words give no noun."""
    known = [[w for w in words(side) if topic(w) in ("party", "thing")] for side in (first, second)]
    if not all(known) or known[0][0] == known[1][0]:
        return VERTICES
    one, other = (_inflected(each[0]) for each in known)
    return f"{one[0]} or {other[0]}", f"{one[1]} and {other[1]}"


def _inflected(word: str) -> Noun:
    for irregular in (PEOPLE, VERTICES, ("business", "businesses")):
        if word in irregular:
            return irregular
    word = word.removesuffix("s")
    return word, f"{word[:-1]}ies" if word.endswith("y") else f"{word}s"
