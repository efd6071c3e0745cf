"""Which two columns are the ends of the edges.

Every pair of columns collects points by its names, its contents and its place. The best pair is
taken if it has enough points, and a clear lead over every pair that would give another network.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product

import numpy as np
import pyarrow.compute as pc

from explorer.core.memo import cached_property
from explorer.reading.names import has_word, is_named, is_plural, stem, words
from explorer.reading.sniffing.columns import CONTACTS, END_ROLES, IDS, TELLING_ROWS, Column, Kind
from explorer.reading.text import is_blank, mask

ENOUGH, CLEAR_LEAD = 4, 2
_PAIRED_COLUMNS = 20
_ORDINAL = r"\d+|[a-e]|st|nd|rd|th|first|second|third|fourth|fifth|one|two|three"
_WORDS_FOR_IDS = {"id", "no", "code", "name", "label", "full"}
Evidence = list[tuple[float, object]]  # points, and whether they are given

_KIND_POINTS = {
    Kind.PHONE: 1.5,
    Kind.ADDRESS: 1.5,
    Kind.NAME: 0.5,
    Kind.CODE: 0.5,
    Kind.INTEGER: 0,
    Kind.ROW_ID: -1,
    Kind.FLAG: -1.5,
    Kind.TEXT: -2,
    Kind.AMOUNT: -3.5,
    Kind.TIME: -6,
    Kind.CLOCK: -6,
    Kind.EMPTY: -9,
}


def points_of(column: Column) -> float:
    """How much one column looks like parties."""
    name, topic, kind = column.name, column.topic, column.kind
    is_an_answer = kind in (Kind.FLAG, Kind.INTEGER) and len(column.values) <= 3  # "spouse": 1, 2
    evidence = [
        # Its name
        (+1, topic == "party"),
        (+0.5, topic == "thing"),
        (+1, is_named(name, *END_ROLES)),
        (-0.5, has_word(name, "name label")),  # an id is better
        (-2.5, topic == "detail"),
        (-3, kind == Kind.INTEGER and is_plural(name)),  # it counts, as "posts" does
        (-4, is_named(name, "weight", "duration", "time")),
        # Its contents
        (-2.5, column.is_few and (topic != "party" or is_an_answer)),
        (-4, not column.is_full and not has_word(name, "<relation>")),
    ]
    return _KIND_POINTS[kind] + sum(points for points, holds in evidence if holds)


@dataclass(frozen=True, eq=False)
class Pair:
    """Two columns that may be the source and the target."""

    one: Column
    other: Column
    table: list[Column]

    @property
    def columns(self) -> tuple[Column, Column]:
        return self.one, self.other

    @cached_property
    def points(self) -> float:
        evidence = [*self._by_names(), *self._by_contents(), *self._by_place()]
        return sum(map(points_of, self.columns)) + sum(
            points for points, holds in evidence if holds
        )

    def _by_names(self) -> Evidence:
        one, other = self.one.name, self.other.name
        are_marked = (_side(self.one), _side(self.other)) == ("first", "second")
        differences = set(words(one)) ^ set(words(other))
        series = [_series(column.name) for column in self.table]
        return [
            (+6, self.are_named_ends),
            (+3, are_marked and stem(one) == stem(other)),  # "start station", "end station"
            (+3, self.topics == {"party", "thing"}),
            (+2, self.topics == {"party"}),
            (-8, is_named(one, "id") and is_named(other, "label")),
            (-8, differences and differences <= _WORDS_FOR_IDS),  # "author", "author id"
            (-20, any(own and series.count(own) > 2 for own in map(_series, (one, other)))),
        ]

    def _by_contents(self) -> Evidence:
        one, other = self.columns
        contacts = sum(column.kind in CONTACTS for column in self.columns)
        fewer, more = sorted(len(column.values) for column in self.columns)
        evidence: Evidence = [
            (+3, contacts == 2),
            (+1, contacts == 2 and _usual_form(one) == _usual_form(other)),
            (
                +1.5,
                contacts == 2 and 3 * fewer <= more and one.is_full and other.is_full,
            ),  # watched
            (-2.5, contacts == 1 and "thing" not in self.topics),
            (-9, self.shared and min(one.agreement(other), other.agreement(one)) > 0.9),  # copies
            (-9, (is_blank(one.cells) | is_blank(other.cells)).all()),
        ]
        if self.are_linked:
            are_alike = self.likeness > 0.4 and not (one.is_few or other.is_few)
            are_scattered = one.kind == Kind.INTEGER and np.nanmax(one.numbers) > 20 * more
            # Two people's towns agree as often as chance has it. Two ends hardly ever do.
            often_agree = one.agreement(other) >= max(2 / one.count, 0.4 / len(one.values))
            return [
                *evidence,
                (+2, True),
                (+2, are_alike),
                (+1.5, self.are_wordy or (are_alike and are_scattered)),  # which is no chance
                (-1.5, often_agree and "party" not in self.topics),
            ]
        if self._is_customary:
            return evidence
        keys = sum(column.is_unique and column.count >= TELLING_ROWS for column in self.columns)
        return [
            *evidence,
            (-3, keys > 0),  # the table describes that column's values
            (-4, keys == 2 and len(self.table) > 2),
            (-2.5, contacts < 2 and (one.describes(other) or other.describes(one))),
            (-3, one.may_be_epoch or other.may_be_epoch),
        ]

    def _by_place(self) -> Evidence:
        table, places = self.table, (self.one.index, self.other.index)
        if len(table) == 2:
            return [(+4, True), (+6, self.come_first), (+3, self._is_customary)]
        # With times, the table may as well be one person's log, with a party and a detail.
        is_timed = any(column.kind == Kind.TIME for column in table)
        are_alone = all((points_of(column) > 0) == (column in self.columns) for column in table)
        is_affiliation = self.is_affiliation and len(self._recurring_ids) == 2
        evidence: Evidence = [
            (+3, not self.are_linked and (is_affiliation if is_timed else are_alone))
        ]
        if self.one.name:
            return evidence
        first, second, third = table[:3]
        if not self.come_first:
            return [
                *evidence,
                (+2, places == (1, 2) and first.is_sorted and not second.is_sorted),  # time i j
                (+4, places == (0, 2) and second.is_few and second.kind == Kind.NAME),  # a knows b
            ]
        likenesses = [Pair(second, column, table).likeness for column in table[2:]]
        are_weighed = len(table) == 3 and third.kind == Kind.INTEGER
        have_zeros = all((column.numbers == 0).mean() > 0.25 for column in self.columns)
        return [
            *evidence,
            (+6, True),
            (+3, self._is_customary),
            (-9, len(third.values) >= TELLING_ROWS and likenesses[0] > self.likeness + 0.3),
            (-12, min(likenesses) > 0.5 and len(second.values) > 2 and not are_weighed),  # teams
            (-12, have_zeros and len(table) > 3),  # a matrix
        ]

    def restates(self, ends: "Pair") -> bool:
        """Whether it only says more about those ends, as their names or their countries do."""

        def is_about(column: Column, end: Column) -> bool:
            is_same_side = _side(column) and _side(column) == _side(end)
            return column is end or column.describes(end, least_repeats=0 if is_same_side else 3)

        return all(any(is_about(column, end) for end in ends.columns) for column in self.columns)

    def groups(self, ends: "Pair") -> bool:
        """Whether it holds categories of those ends, as countries are of banks."""
        both = zip(self.columns, ends.columns, strict=True)
        is_coarser = (1.5 * len(c.values) < len(end.values) and c.describes(end) for c, end in both)
        return not self.are_named_ends and ends.are_linked and all(is_coarser)

    @property
    def topics(self) -> set[str]:
        return {self.one.topic, self.other.topic}

    @property
    def are_named_ends(self) -> bool:
        one, other = self.one.name, self.other.name
        is_directed = is_named(one, "source") and is_named(other, "target")
        return is_directed or (is_named(one, "one_end") and is_named(other, "other_end"))

    @cached_property
    def shared(self) -> int:
        return self.one.shared(self.other)

    @property
    def likeness(self) -> float:
        """Jaccard's index of the two sets of values."""
        return self.shared / max(len(self.one.values) + len(self.other.values) - self.shared, 1)

    @cached_property
    def are_linked(self) -> bool:
        """Whether ids of one column recur in the other, and not only within a row."""
        if not self.shared:
            return False
        differ = ~mask(pc.equal(self.one.cells, self.other.cells))
        one, other = (Column(0, "", column.cells.filter(differ)) for column in self.columns)
        shared, fewer = one.shared(other), min(len(one.values), len(other.values))
        if self.one.name and not self.are_wordy:  # small numbers meet by chance
            return shared > 0 and shared >= 0.3 * fewer and self.likeness >= 0.15
        # So do a few first names and surnames.
        least = 0.1 * fewer if self.one.kind == Kind.NAME else min(0.1 * fewer, 10)
        return shared > 0 and shared >= least

    @cached_property
    def is_affiliation(self) -> bool:
        """Whether many go with many, as guests with rooms, with no sign of one person's log."""
        one, other = self.columns
        has_other_party = any(
            is_named(column.name, "target", "direction") or has_word(column.name, "<relation>")
            for column in self.table
        )
        if has_other_party or not {one, other} <= self._recurring_ids:
            return False
        has_phone = Kind.PHONE in (one.kind, other.kind) and "thing" not in self.topics
        return not has_phone and one.varies_with(other) and other.varies_with(one)

    @property
    def _recurring_ids(self) -> set[Column]:
        ids = (column for column in self.table if column.name and points_of(column) > 0)
        return {column for column in ids if column.is_varied and not column.is_unique}

    @property
    def are_wordy(self) -> bool:
        """Whether the ids are more than small numbers."""
        return all(column.kind in (*CONTACTS, Kind.NAME, Kind.CODE) for column in self.columns)

    @property
    def come_first(self) -> bool:
        return not self.one.name and (self.one.index, self.other.index) == (0, 1)

    @property
    def _is_customary(self) -> bool:
        """Whether it is an edge list as SNAP's, whose first rows may all belong to a few hubs."""
        kinds = {column.kind for column in self.columns}
        return self.come_first and kinds <= {Kind.INTEGER, Kind.ROW_ID, Kind.FLAG}


def _usual_form(column: Column) -> tuple[str, int]:
    """The first sign and the length of most of its values."""
    forms = Counter((value[0], len(value)) for value in column.values[:50].to_pylist())
    return forms.most_common(1)[0][0]


def _side(column: Column) -> str:
    """Which end one word of its name points to, as in "start station"."""
    return next((side for side in ("first", "second") if has_word(column.name, f"<{side}>")), "")


def ranked_pairs(columns: list[Column], given: Column | None = None) -> list[Pair]:
    """The best first, and only those that give different networks. Each includes `given`."""
    likely = sorted(columns, key=lambda c: (c is not given, -points_of(c)))[:_PAIRED_COLUMNS]
    likely = likely[:2] + [column for column in likely[2:] if points_of(column) >= -ENOUGH]
    pairs = []
    for one, other in combinations(sorted(likely, key=lambda column: column.index), 2):
        is_turned = _side(one) == "second" != _side(other) or _side(other) == "first" != _side(one)
        if is_turned or (is_named(one.name, "target") and is_named(other.name, "source")):
            one, other = other, one
        if given in (None, one, other):
            pairs.append(Pair(one, other, columns))
    best, ranked = sorted(pairs, key=lambda pair: -pair.points)[:_PAIRED_COLUMNS], list[Pair]()
    for pair in best:
        if not any(map(pair.restates, ranked)) and not any(map(pair.groups, best)):
            ranked.append(pair)
    return ranked


def clear_pair(columns: list[Column], given: Column | None, is_told: bool) -> Pair | None:
    """The ends, unless they are in doubt. `is_told` says that there are two for certain."""
    if not (ranked := ranked_pairs(columns, given)):
        return None
    best, *rivals = ranked
    if is_told and len(columns) == 2:
        return best
    is_enough = best.points >= (ENOUGH / 2 if is_told else ENOUGH)
    has_lead = not rivals or best.points - rivals[0].points >= CLEAR_LEAD
    return best if is_enough and has_lead else None


def ranked_parties(columns: list[Column]) -> list[Column]:
    """The columns that may hold the people, where a row has only one. The best is first."""
    parties = [column for column in columns if column.kind in IDS and points_of(column) > -1]
    return sorted(parties, key=points_of, reverse=True)


def clear_party(columns: list[Column]) -> Column | None:
    best, second, *_ = [*ranked_parties(columns), None, None]
    return best if best and (not second or points_of(best) - points_of(second) >= 1) else None


@lru_cache(maxsize=1 << 12)
def _series(name: str) -> str:
    """What "Friend 1" and "second friend" have in common. Empty for a name without a number."""
    common = [word for word in words(name) if not re.fullmatch(_ORDINAL, word)]
    return "" if common in (["column"], words(name)) else " ".join(common)


def siblings(columns: list[Column]) -> list[list[Column]]:
    """The groups of numbered columns that may hold parties."""
    groups = defaultdict(list)
    for column in columns:
        groups[_series(column.name)].append(column)
    numbered = (group for series, group in groups.items() if series and len(group) > 1)
    return [group for group in numbered if group[0].may_be_party and not group[0].is_few]


def nominations(columns: list[Column]) -> tuple[Column, list[Column]] | None:
    """A column with a row for each person, and the numbered columns of those whom they name."""
    people = [column for column in columns if column.is_unique and column.topic != "detail"]
    for group, person in product(siblings(columns), people):
        pair = Pair(person, group[0], columns)
        # Two columns of numbers beside the rows' own ids are rather an edge list.
        are_all_known = len(group) > 2 and pair.shared > 0.9 * len(group[0].values)
        if person not in group and pair.are_linked and (pair.are_wordy or are_all_known):
            return person, group
    return None
