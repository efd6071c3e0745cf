"""Which two columns are the ends of the edges. Without one clear reading there is none.

The evidence, strongest first: the columns' names; that they alone hold phone numbers or addresses;
that they draw on the same ids; that nothing else in the table could be a party.
"""

from collections import Counter
from itertools import combinations, product

from explorer.reading.kinds import CONTACTS, Column, Kind
from explorer.reading.names import (
    marked_end,
    named_like,
    names_a_direction,
    names_a_party,
    names_an_end,
    squashed,
    stem,
    words,
)
from explorer.reading.text import half_of, matches

Pair = tuple[Column, Column]
# How much a kind of column looks like parties. Other kinds cannot hold any.
_RANKS = {Kind.PHONE: 3, Kind.ADDRESS: 3, Kind.NAME: 2, Kind.CODE: 2, Kind.INTEGER: 1}
_PAIRED_COLUMNS = 30


def find_ends(columns: list[Column], given: Column | None, is_timed: bool) -> Pair | None:
    """The source and the target among the columns that are free; `given` must be one of them."""
    pair = _likeliest_ends(columns, given, is_timed)
    return None if pair and not given and _groups_other_ends(pair, columns) else pair


def _groups_other_ends(pair: Pair, columns: list[Column]) -> bool:
    """Whether two finer columns could be the ends, as banks could beside their countries."""
    if any(end.kind not in (Kind.NAME, Kind.CODE) or names_an_end(end.name) for end in pair):
        return False
    others = [c for c in columns[:_PAIRED_COLUMNS] if c.kind in _RANKS and c not in pair]
    finer = (
        [c for c in others if end.describes(c) and len(c.values) > 1.5 * len(end.values)]
        for end in pair
    )
    return any(one is not other and are_linked(one, other) for one, other in product(*finer))


def _likeliest_ends(columns: list[Column], given: Column | None, is_timed: bool) -> Pair | None:
    parties = [column for column in columns if may_be_party(column) or column is given]
    every = combinations(parties[:_PAIRED_COLUMNS], 2)
    pairs = [pair for pair in every if given in (None, *pair) and not _are_copies(*pair)]
    if not any(column.name for column in columns):
        return _by_position(columns, parties, pairs, given)
    if named := _named_pairs(columns, parties, given):
        return named[0] if _outranks(named[0], named[1:]) else None
    if [(squashed(c.name), c.kind) for c in columns] == [("x", Kind.INTEGER), ("y", Kind.INTEGER)]:
        return None  # they may be points
    if len(columns) == 2 and are_linked(*columns) and _rank(columns[1]) and parties:
        return columns[0], columns[1]
    return (
        _only_contacts(columns, pairs)
        or _only_linked(parties, pairs)
        or _only_parties(columns, parties, pairs, is_timed)
    )


def likely_pairs(columns: list[Column]) -> list[Pair]:
    """The pairs to offer in a question, the likeliest first."""
    parties = [column for column in columns if column.kind in (*_RANKS, Kind.ROW_ID)]
    named = _named_pairs(columns, parties, None)

    def merit(pair: Pair) -> float:
        hints = 4 * are_linked(*pair) + 2 * _are_named_alike(pair) + sum(map(may_be_party, pair))
        is_coarse = are_linked(*pair) and _groups_other_ends(pair, columns)
        doubts = 6 * _are_copies(*pair) + 3 * is_coarse
        return hints + min(map(_rank, pair)) / 2 + _likeness(*pair) - doubts

    def is_fit(pair: Pair) -> bool:
        if all(map(may_be_party, pair)):
            return all(map(_rank, pair))
        return min(map(_rank, pair)) > 1 and are_linked(*pair)  # whatever their names suggest

    pairs = combinations(parties[:_PAIRED_COLUMNS], 2)
    others = [pair for pair in pairs if set(pair) not in map(set, named)]
    others.sort(key=merit, reverse=True)
    return named + (list(filter(is_fit, others)) or others[:1])


def likely_parties(columns: list[Column]) -> list[Column]:
    """The columns that may hold the other party of one person's log, the likeliest first."""
    parties = [column for column in columns if may_be_party(column) and column.is_full]
    parties = parties or [column for column in columns if column.kind == Kind.NAME][:1]
    return sorted(
        parties,
        key=lambda column: (column.kind not in CONTACTS, column.topic != "party", -_rank(column)),
    )


def may_be_party(column: Column) -> bool:
    return column.kind in _RANKS and column.topic != "detail"


def are_linked(one: Column, other: Column) -> bool:
    """Whether two columns draw on the same ids, and one is no mere copy of the other."""
    shared, fewer = one.shared(other), min(len(one.values), len(other.values))
    if Kind.INTEGER in (one.kind, other.kind) and one.name:  # small numbers meet by chance
        is_enough = shared >= 0.3 * fewer and _likeness(one, other) >= 0.15
    else:  # and so do a few first names and surnames
        is_enough = shared >= 0.1 * fewer or (shared >= 10 and one.kind != Kind.NAME)
    return shared > 0 and is_enough and not _are_copies(one, other)


def _rank(column: Column) -> int:
    return 0 if column.is_few else _RANKS.get(column.kind, 0)


def _likeness(one: Column, other: Column) -> float:
    """Jaccard's index of the two sets of values."""
    shared = one.shared(other)
    return shared / max(len(one.values) + len(other.values) - shared, 1)


def _are_copies(one: Column, other: Column) -> bool:
    return min(one.agreement(other), other.agreement(one)) > 0.9


def _are_named_alike(pair: Pair) -> bool:
    """As "Account" and "Account (5)" are, or "customer" and "merchant"."""
    stems, topics = {stem(column.name) for column in pair}, {column.topic for column in pair}
    is_twin = len(stems) == 1 and "" not in stems
    return is_twin or ("party" in topics and topics <= {"party", "thing"})


def _describes(pair: Pair, ends: Pair) -> bool:
    """Whether a pair only says something about the ends, such as their classes or names."""
    return all(any(column is end or column.describes(end) for end in ends) for column in pair)


def _named_pairs(columns: list[Column], parties: list[Column], given: Column | None) -> list[Pair]:
    """The pairs that are named like the two ends and whose contents allow it, the best first."""
    names = [column.name for column in columns]
    sources, targets = ([columns[i] for i in named_like(e, names)] for e in ("source", "target"))
    pairs = list(product(sources, targets)) or _twins(columns, parties)
    pairs = [pair for pair in pairs if given in (None, *pair) and not _is_misnamed(pair, parties)]
    third = {stem(name) for name in names if words(name)[-1:] == ["3"]}  # as in a list of members
    pairs = [
        pair for pair in pairs if names_a_direction(pair[0].name) or stem(pair[0].name) not in third
    ]
    return sorted(pairs, key=lambda pair: (not all(c.is_full for c in pair), _are_few(pair)))


def _twins(columns: list[Column], parties: list[Column]) -> list[Pair]:
    """Pairs like "start station" and "end station"; countries only for want of any party."""
    if any(column.kind in CONTACTS for column in parties):
        return []
    has_parties = any(_rank(column) > 1 or column.topic == "party" for column in parties)
    usable = [c for c in (parties if has_parties else columns) if c.kind in (Kind.NAME, Kind.CODE)]
    marked = [[c for c in usable if marked_end(c.name) == end] for end in ("source", "target")]
    return [(one, other) for one, other in product(*marked) if stem(one.name) == stem(other.name)]


def _are_few(pair: Pair) -> bool:
    return all(column.is_few for column in pair)


def _is_misnamed(pair: Pair, parties: list[Column]) -> bool:
    """Whether "Source" is rather an app, or "From" and "To" a period."""
    others = [column for column in parties if column not in pair and _rank(column)]
    if not others or all(names_a_party(column.name) for column in pair):
        return all(column.kind in (Kind.TIME, Kind.CLOCK) for column in pair)
    if _is_period(pair) and len(others) > 1:
        return True
    has_phones = any(other.kind == Kind.PHONE and names_a_party(other.name) for other in others)
    if has_phones and squashed(pair[1].name) == "destination" and pair[1].kind == Kind.NAME:
        return True  # the places on a phone bill
    if are_linked(*pair) and pair[0].kind in _RANKS:
        return False
    if any(column.kind in (Kind.TIME, Kind.CLOCK, Kind.AMOUNT, Kind.FLAG) for column in pair):
        return True
    contacts = [column for column in pair if column.kind in CONTACTS]
    if len(contacts) == 1:
        is_category = any(column.is_few for column in pair)
        return is_category or any(other.kind == contacts[0].kind for other in others)
    return len(others) > 1 and _are_few(pair)


def _is_period(pair: Pair) -> bool:
    is_bare = squashed(pair[0].name) in ("from", "von", "start")
    are_years = half_of(matches(pair[0].values, r"(?:1[5-9]|20)\d\d"))
    return is_bare and are_years and not (pair[0].numbers > pair[1].numbers).any()


def _outranks(best: Pair, others: list[Pair]) -> bool:
    """Whether no other named pair is a different network, as cities are beside senders."""
    if squashed(best[0].name) == "source" or all(column.kind in CONTACTS for column in best):
        return True
    rivals = [pair for pair in others if not set(pair) & set(best) and are_linked(*pair)]
    return all(
        _describes(pair, best) or _are_few(pair) or stem(pair[0].name) == "name" for pair in rivals
    )


def _only_contacts(columns: list[Column], pairs: list[Pair]) -> Pair | None:
    """The one pair of phone numbers or of addresses, as a watched phone and the other party."""
    alike = [pair for pair in pairs if pair[0].kind == pair[1].kind in CONTACTS]
    alike = [pair for pair in alike if all(column.is_full for column in pair)]
    if len(alike) > 1:  # a reference number is long too, but it never repeats
        alike = [pair for pair in alike if are_linked(*pair) or not any(c.is_unique for c in pair)]
    if len(alike) != 1:
        return None
    one, other = pair = alike[0]
    if are_linked(one, other):
        return pair
    if one.is_unique and other.is_unique:  # as a person's home and work numbers are
        return None
    has_direction = any(column.kind == Kind.DIRECTION for column in columns)
    is_watched = has_direction and any(3 * len(column.values) <= column.count for column in pair)
    is_spelled = all(column.kind == Kind.ADDRESS or _has_prefixes(column) for column in pair)
    is_spelled |= _usual_form(one) == _usual_form(other)
    return pair if _are_named_alike(pair) or is_watched or is_spelled else None


def _has_prefixes(column: Column) -> bool:
    """Whether its numbers are written as only phone numbers are."""
    return half_of(matches(column.values, r"[+0(].*"))


def _usual_form(column: Column) -> tuple[str, int]:
    """The first sign and the length of most of its values."""
    forms = Counter((value[0], len(value)) for value in column.values[:50].to_pylist())
    return max(forms, key=forms.__getitem__)


def _only_linked(parties: list[Column], pairs: list[Pair]) -> Pair | None:
    """The one pair that draws on the same ids, if the other columns hold no better parties."""
    linked: list[Pair] = []
    for pair in sorted(pairs, key=lambda pair: -max(len(column.values) for column in pair)):
        if are_linked(*pair) and not any(_describes(pair, wider) for wider in linked):
            linked.append(pair)
    rank = max((max(map(_rank, pair)) for pair in linked), default=0)
    # Contacts go before all else, and anything goes before a few categories.
    best = [pair for pair in linked if max(map(_rank, pair)) >= (3 if rank == 3 else min(rank, 1))]
    if len(best) > 1:
        best = [pair for pair in best if _are_named_alike(pair) and pair[0].topic == "party"]
    if len(best) != 1:
        return None
    pair = best[0]
    if pair[0].topic == "party" and _are_named_alike(pair):
        return pair
    # Names share their values for a reason, but small numbers and categories may by chance.
    others = [c for c in parties if c not in pair and not any(c.describes(end) for end in pair)]
    if rank < 2:
        others = [column for column in others if not column.is_sorted]  # as times and ids are
        return None if any(_rank(column) or not rank for column in others) else pair
    stronger = [column for column in others if _rank(column) > rank and not column.is_unique]
    wider = [c for c in others if _rank(c) >= rank and len(c.values) > len(pair[0].values)]
    return None if stronger or len(wider) > 1 else pair


def _only_parties(
    columns: list[Column], parties: list[Column], pairs: list[Pair], is_timed: bool
) -> Pair | None:
    """Two columns that share no ids, such as people and clubs, when nothing else is a party."""
    if sum(column.kind in CONTACTS for column in parties) == 1:
        pairs = [pair for pair in pairs if {column.topic for column in pair} == {"party", "thing"}]
    # A table with a row for each of its first column's values describes them.
    pairs = [pair for pair in pairs if not (pair[0].is_unique and pair[0].count >= 5)]
    named = [pair for pair in pairs if _are_named_alike(pair) and not pair[1].describes(pair[0])]
    if len(named) == 1:
        return named[0]
    if is_timed:  # it may be one person's log, with the other party and a detail
        return None
    if len(columns) == 2 and all(map(_may_count, columns)) and pairs:
        return pairs[0]
    wide = [column for column in parties if not column.is_few and not _may_count(column)]
    # A thing's name beside its id is no further party.
    wide = [c for c in wide if not any(_are_synonyms(c, o) for o in wide if o.index < c.index)]
    if len(wide) != 2 or (wide[0], wide[1]) not in pairs:
        return None
    one, other = wide
    if any(are_linked(end, column) for end in wide for column in parties if column not in wide):
        return None
    numbers = [column for column in parties if _may_count(column) and not column.is_few]
    is_lesser = other.describes(one) or (numbers and not one.topic + other.topic)
    is_lesser = is_lesser or (other.is_unique and len(columns) > 2)
    return None if is_lesser or len(one.values) in (1, one.count) else (one, other)


def _may_count(column: Column) -> bool:
    return column.kind == Kind.INTEGER and "id" not in squashed(column.name)


def _are_synonyms(one: Column, other: Column) -> bool:
    return one.describes(other) and other.describes(one)


def _are_all_alike(columns: list[Column]) -> bool:
    """Whether the later columns are like the first two, as in a matrix or in a list of teams."""
    _, other, *rest = columns
    if len(rest) > 1 and all((column.numbers == 0).mean() > 0.25 for column in columns[:2]):
        return True
    may_be_weights = len(rest) == 1 and rest[0].kind == Kind.INTEGER
    is_varied = len(other.values) > 2
    return is_varied and not may_be_weights and all(_likeness(other, c) > 0.5 for c in rest)


def _by_position(
    columns: list[Column], parties: list[Column], pairs: list[Pair], given: Column | None
) -> Pair | None:
    """Without a header, custom puts the ends first, and numbers that follow are their weights."""
    if len(columns) < 2:
        return None
    one, other, *rest = columns
    is_fit = all(c.kind in (*_RANKS, Kind.ROW_ID, Kind.FLAG) for c in (one, other))
    if not rest:
        return (one, other) if is_fit or are_linked(one, other) else None
    if given not in (None, one, other):
        return _only_linked(parties, pairs)
    if _are_all_alike(columns):
        return None
    third = rest[0]
    # As in "time i j": a sorted column, and then two that are much more alike.
    lead = _likeness(other, third) - _likeness(one, other)
    is_shifted = lead > 0.3 and len(third.values) > 4 and are_linked(other, third)
    if is_shifted and one.kind not in (Kind.NAME, Kind.ADDRESS) and third.kind == Kind.INTEGER:
        is_apart = max(one.shared(other) + one.shared(third), 4) < len(one.values)
        return (other, third) if one.is_sorted and is_apart and not other.is_sorted else None
    if is_fit and are_linked(one, other) and one.agreement(other) < 0.5:
        is_outdone = sum(_rank(column) > max(_rank(one), _rank(other), 1) for column in rest) > 1
        if not is_outdone:
            return one, other
    wordy = [pair for pair in pairs if pair[1].kind != Kind.INTEGER]
    if found := _only_contacts(columns, wordy) or _only_linked(parties, wordy):
        return found
    has_others = any(_rank(column) > 1 and column.kind != Kind.PHONE for column in rest)
    are_ids = all(c.kind in _RANKS for c in (one, other)) and one.agreement(other) < 0.5
    is_one_sided = (one.kind in CONTACTS) != (other.kind in CONTACTS) and one.kind != Kind.INTEGER
    is_plain = are_ids and len(rest) <= 2 and not has_others and not is_one_sided
    return (one, other) if is_plain else None
