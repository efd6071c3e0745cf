"""What the name of a column says about it. The words themselves are in `words.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files

WORDS = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))
_REMEMBERED_NAMES = 1 << 12


@cache
def pattern(alternatives: str) -> str:
    """One regular expression for a text that is written as those in `words.toml` are."""
    joined = "|".join(alternatives.split())
    return re.sub(r"<(\w+)>", lambda found: pattern(WORDS["lists"][found[1]]), f"(?:{joined})")


@lru_cache(maxsize=_REMEMBERED_NAMES)
def squashed(name: str) -> str:
    """A name's letters and digits, in lower case and without accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def words(name: str) -> list[str]:
    """The words of "nameOrig", "From Bank" or "user_1", in lower case."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def named_like(role: str, columns: Sequence[str]) -> list[int]:
    """The columns whose names suggest the role, the likeliest first."""
    names = [squashed(column) for column in columns]
    found = (
        index
        for like in map(re.compile, map(pattern, WORDS["roles"][role]))
        for index, name in enumerate(names)
        if like.fullmatch(name)
    )
    return list(dict.fromkeys(found))


@lru_cache(maxsize=_REMEMBERED_NAMES)
def is_named(name: str, *roles: str) -> bool:
    return any(named_like(role, [name]) for role in roles)


def names_both_ends(columns: Sequence[str]) -> bool:
    pairs = (("source", "target"), ("one_end", "other_end"))
    return any(named_like(one, columns) and named_like(other, columns) for one, other in pairs)


@lru_cache(maxsize=_REMEMBERED_NAMES)
def has_word(name: str, alternatives: str) -> bool:
    """Whether one of a name's words, or its singular, is among the alternatives."""
    return any(re.fullmatch(f"{pattern(alternatives)}s?", word) for word in words(name))


@lru_cache(maxsize=_REMEMBERED_NAMES)
def topic(name: str) -> str:
    """Whether a column is named for a "party", a "thing" that parties join, or a "detail"."""
    for spelling in (squashed(name), name):  # whole first, since "message id" is no message
        for each in ("detail", "thing", "party"):
            if has_word(spelling, f"<{each}>"):
                return each
    return ""


@lru_cache(maxsize=_REMEMBERED_NAMES)
def stem(name: str) -> str:
    """A name without the words that tell one end from the other: "bank" for "From Bank"."""
    return " ".join(word for word in words(name) if not has_word(word, r"<first> <second> \d+"))


def is_plural(name: str) -> bool:
    return bool(re.search(r"[a-z]{2}[^sui\W]s$", name.lower())) and not has_word(name, "id")


def is_column_name(cell: str) -> bool:
    """Whether a cell has words that headers have. Single letters and numbers do not count."""
    is_known = topic(cell) or is_named(cell, *WORDS["roles"]) or has_word(cell, "<source> <target>")
    return bool(is_known) and (len(cell) > 2 or cell.lower() in ("id", "to") or not cell.isascii())


def column_called(name: str, columns: Sequence[str]) -> int | None:
    """The column that a user means by a name, in any case, or by a number from 1."""
    name = str(name)
    if name in columns:
        return columns.index(name)
    loose = [squashed(column) for column in columns]
    if squashed(name) in loose:
        return loose.index(squashed(name))
    return int(name) - 1 if name.isdecimal() and 1 <= int(name) <= len(columns) else None


def columns_called(name: str, columns: Sequence[str]) -> list[int]:
    """The same for one column, or for several as in "To+Cc". None if any of them is missing."""
    parts = [name] if name in columns else str(name).split("+")
    found = [column_called(part.strip(), columns) for part in parts]
    return [] if None in found else [index for index in found if index is not None]


def said(alternatives: str) -> str:
    """The pattern of a short cell that has one of the words, as "SMS-MT" has "MT"."""
    gap = r"[[:punct:]\s\d]"
    return rf"(?:(?:\S+ ){{0,2}}\S*{gap})?{pattern(alternatives)}(?:{gap}.{{0,20}})?"


INCOMING = said("<incoming> <faintly_incoming>")
OUTGOING = said("<outgoing> <faintly_outgoing>")
