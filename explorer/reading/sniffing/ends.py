"""Which two columns are the ends of the edges.

Every pair of columns collects points from the tables of evidence below. The best pair is taken if
it has enough points, and a clear lead over every pair that would give another network.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pyarrow.compute as pc

from explorer.core.memo import cached_property
from explorer.reading.names import has_word, is_named, is_plural, stem, words
from explorer.reading.sniffing.columns import CONTACTS, END_ROLES, IDS, TELLING_ROWS, Column, Kind
from explorer.reading.text import is_blank, mask

ENOUGH, CLEAR_LEAD = 4, 2
_PAIRED_COLUMNS = 20
_ORDINAL = r"\d+|[a-e]|st|nd|rd|th|first|second|third|fourth|fifth|one|two|three"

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
_COLUMN_EVIDENCE: list[tuple[float, str, Callable[[Column], object]]] = [
    (+1, "is named for a party", lambda c: c.topic == "party"),
    (+0.5, "is named for a thing that parties join", lambda c: c.topic == "thing"),
    (+1, "is named like an end", lambda c: is_named(c.name, *END_ROLES)),
    (-2.5, "is named for a detail", lambda c: c.topic == "detail"),
    (-4, "is named for a measure", lambda c: is_named(c.name, "weight", "duration", "time")),
    (
        -3,
        "counts something, as 'posts' does",
        lambda c: c.kind == Kind.INTEGER and is_plural(c.name),
    ),
    (-0.5, "is named for a label", lambda c: has_word(c.name, "name label")),
    (
        -2.5,
        "holds a few categories",
        lambda c: c.is_few and (c.topic != "party" or c.kind == Kind.FLAG),
    ),
    (-4, "is mostly blank", lambda c: not (c.is_full or has_word(c.name, "<relation>"))),
]
_PAIR_EVIDENCE: list[tuple[float, str, Callable[["Pair"], object]]] = [
    # Their names
    (+6, "are named as the two ends", lambda p: p.are_named_ends),
    (+3, "are named like a start and an end of one kind", lambda p: p.are_twins),
    (+3, "are named for a party and a thing", lambda p: p.topics == {"party", "thing"}),
    (+2, "are both named for parties", lambda p: p.topics == {"party"}),
    (-8, "are named as an id and its label", lambda p: p.are_id_and_label),
    (-20, "are two of several numbered columns", lambda p: p.have_siblings),
    # Their contents
    (+2, "draw on the same ids", lambda p: p.are_linked),
    (+1.5, "share ids that chance would not repeat", lambda p: p.are_linked and p.are_distinctive),
    (
        +2,
        "hold many ids, and mostly the same",
        lambda p: p.are_linked and p.likeness > 0.4 and not p.has_few,
    ),
    (+3, "both hold phones, accounts or addresses", lambda p: p.contacts == 2),
    (+1.5, "hold watched phones and others", lambda p: p.contacts == 2 and p.has_watched),
    (+1, "hold numbers of one form", lambda p: p.contacts == 2 and p.have_one_form),
    (
        -2.5,
        "hold a contact and something else",
        lambda p: p.contacts == 1 and "thing" not in p.topics,
    ),
    (-3, "may be times", lambda p: not p.are_linked and any(c.may_be_epoch for c in p.columns)),
    (-3, "include a key of the rows", lambda p: not p.are_linked and p.keys and not p.is_customary),
    (
        -4,
        "are both keys of the rows",
        lambda p: not p.are_linked and p.keys == 2 and len(p.table) > 2 and not p.is_customary,
    ),
    (-2.5, "are an id and its attribute", lambda p: not p.are_linked and p.is_description),
    (-1.5, "often agree in a row, as two people's towns do", lambda p: p.often_agree),
    (-9, "are copies of each other", lambda p: p.are_copies),
    (
        -9,
        "are never filled in one row",
        lambda p: (is_blank(p.one.cells) | is_blank(p.other.cells)).all(),
    ),
    # Their place in the table
    (+4, "are the only columns", lambda p: len(p.table) == 2),
    (+3, "alone could be parties", lambda p: p.are_the_only_parties),
    (+6, "come first, and there is no header", lambda p: p.come_first),
    (+3, "are whole numbers that come first", lambda p: p.is_customary),
    (-9, "come first, but the next two are more alike", lambda p: p.come_first and p.is_shifted),
    (-12, "are like all other columns, as in a matrix", lambda p: p.come_first and p.have_twins),
    (+4, "stand around a verb, as in 'ora knows pim'", lambda p: p.surround_a_verb),
    (+2, "follow a sorted column, as in 'time i j'", lambda p: p.follow_a_time),
]


def points_of(column: Column) -> float:
    """How much one column looks like parties."""
    evidence = (points for points, _, holds in _COLUMN_EVIDENCE if holds(column))
    return _KIND_POINTS[column.kind] + sum(evidence)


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
        evidence = (points for points, _, holds in _PAIR_EVIDENCE if holds(self))
        return points_of(self.one) + points_of(self.other) + sum(evidence)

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

    @property
    def are_twins(self) -> bool:
        are_marked = (_side(self.one), _side(self.other)) == ("first", "second")
        return are_marked and stem(self.one.name) == stem(self.other.name)

    @property
    def are_id_and_label(self) -> bool:
        one, other = (column.name for column in self.columns)
        if is_named(one, "id") and is_named(other, "label"):
            return True
        own_words = set(words(one)) ^ set(words(other))
        return bool(own_words) and own_words <= {"id", "no", "code", "name", "label", "full"}

    @property
    def have_siblings(self) -> bool:
        return any(len(group) > 2 and {*self.columns} & {*group} for group in siblings(self.table))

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
        return shared > 0 and (
            shared >= 0.1 * fewer or (shared >= 10 and self.one.kind != Kind.NAME)
        )

    @property
    def are_wordy(self) -> bool:
        """Whether the ids are more than small numbers."""
        return all(column.kind in (*CONTACTS, Kind.NAME, Kind.CODE) for column in self.columns)

    @property
    def are_distinctive(self) -> bool:
        """Whether the ids are words, or thinly scattered numbers that are mostly the same."""
        if self.are_wordy or self.likeness < 0.4 or self.one.kind != Kind.INTEGER:
            return self.are_wordy
        return bool(np.nanmax(self.one.numbers) > 20 * len(self.one.values)) and not self.has_few

    @property
    def has_few(self) -> bool:
        return self.one.is_few or self.other.is_few

    @property
    def contacts(self) -> int:
        return sum(column.kind in CONTACTS for column in self.columns)

    @property
    def have_one_form(self) -> bool:
        """Whether most values of both begin alike and are of one length."""
        counts = (Counter((v[0], len(v)) for v in c.values[:50].to_pylist()) for c in self.columns)
        return len({forms.most_common(1)[0][0] for forms in counts}) == 1

    @property
    def has_watched(self) -> bool:
        fewer, more = sorted(len(column.values) for column in self.columns)
        return 3 * fewer <= more and self.one.is_full and self.other.is_full

    @property
    def keys(self) -> int:
        return sum(column.is_unique and column.count >= TELLING_ROWS for column in self.columns)

    @property
    def is_description(self) -> bool:
        is_free = self.contacts == 2 or self.is_customary  # a watched phone, or a hub
        return not is_free and (self.other.describes(self.one) or self.one.describes(self.other))

    @property
    def often_agree(self) -> bool:
        """As often as chance would have it. The two ends of an edge hardly ever do."""
        agreeing = self.one.agreement(self.other) * self.one.count if self.shared else 0
        return "party" not in self.topics and agreeing >= max(
            2, 0.4 * self.one.count / max(len(self.one.values), 1)
        )

    @property
    def are_copies(self) -> bool:
        return (
            self.shared > 0
            and min(self.one.agreement(self.other), self.other.agreement(self.one)) > 0.9
        )

    @property
    def are_the_only_parties(self) -> bool:
        """With times, the table may as well be one person's log, with a party and a detail."""
        if len(self.table) == 2 or any(column.kind == Kind.TIME for column in self.table):
            return False
        return not self.are_linked and {c for c in self.table if points_of(c) > 0} == {
            *self.columns
        }

    @property
    def come_first(self) -> bool:
        return not self.one.name and (self.one.index, self.other.index) == (0, 1)

    @property
    def is_customary(self) -> bool:
        """Whether it is an edge list as SNAP's, whose first rows may all belong to a few hubs."""
        kinds = {column.kind for column in self.columns}
        return self.come_first and kinds <= {Kind.INTEGER, Kind.ROW_ID, Kind.FLAG}

    @property
    def is_shifted(self) -> bool:
        if len(self.table) < 3 or len(self.table[2].values) < TELLING_ROWS:
            return False
        return Pair(self.other, self.table[2], self.table).likeness > self.likeness + 0.3

    @property
    def have_twins(self) -> bool:
        rest = self.table[2:]
        if len(rest) > 1 and all((column.numbers == 0).mean() > 0.25 for column in self.columns):
            return True
        may_be_weights = len(rest) == 1 and rest[0].kind == Kind.INTEGER
        are_alike = all(Pair(self.other, column, self.table).likeness > 0.5 for column in rest)
        return bool(rest) and len(self.other.values) > 2 and are_alike and not may_be_weights

    @property
    def follow_a_time(self) -> bool:
        is_second = not self.one.name and (self.one.index, self.other.index) == (1, 2)
        return is_second and self.table[0].is_sorted and not self.one.is_sorted

    @property
    def surround_a_verb(self) -> bool:
        is_outer = not self.one.name and (self.one.index, self.other.index) == (0, 2)
        return is_outer and self.table[1].is_few and self.table[1].kind == Kind.NAME


def _side(column: Column) -> str:
    """Which end one word of its name points to, as in "start station"."""
    return next((side for side in ("first", "second") if has_word(column.name, f"<{side}>")), "")


def ranked_pairs(columns: list[Column], given: Column | None = None) -> list[Pair]:
    """The best first, and only those that give different networks. Each includes `given`."""
    likely = sorted(columns, key=lambda c: (c is not given, -points_of(c)))[:_PAIRED_COLUMNS]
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
    return sorted(
        (c for c in columns if c.kind in IDS and points_of(c) > -1), key=lambda c: -points_of(c)
    )


def clear_party(columns: list[Column]) -> Column | None:
    best, second, *_ = [*ranked_parties(columns), None, None]
    return best if best and (not second or points_of(best) - points_of(second) >= 1) else None


def siblings(columns: list[Column]) -> list[list[Column]]:
    """The groups of columns that are named like "Friend 1" and "Friend 2", or "second choice"."""
    groups = defaultdict(list)
    for column in columns:
        own = words(column.name)
        common = tuple(word for word in own if not re.fullmatch(_ORDINAL, word))
        if common not in ((), ("column",), tuple(own)):
            groups[common].append(column)
    return [group for group in groups.values() if len(group) > 1]


def nominations(columns: list[Column]) -> tuple[Column, list[Column]] | None:
    """A column with a row for each person, and the numbered columns of those whom they name."""
    for group in siblings(columns):
        for person in (
            c for c in columns if c not in group and c.is_unique and c.topic != "detail"
        ):
            pair = Pair(person, group[0], columns)
            is_evident = pair.are_wordy or (
                len(group) > 2 and pair.shared > 0.9 * len(group[0].values)
            )
            if pair.are_linked and is_evident and group[0].may_be_party and not group[0].is_few:
                return person, group
    return None
