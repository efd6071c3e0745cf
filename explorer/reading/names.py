"""What columns are usually called. Names are compared by their letters and digits alone."""

import re
import unicodedata
from collections.abc import Sequence

_CALLER = (
    "caller|calling|callfrom|originat(?:or|ing)|anumber|aparty|partya|anum|ano|msisdna|amsisdn|"
    "numbera|anrufer|appelant"
)
_CALLEE = (
    "callee|(?:final)?called|callto|dial+ed|terminating|term(?=n)|bnumber|bparty|partyb|bnum|bno|msisdnb|bmsisdn|"
    "numberb|angerufener|appele"
)
_SOURCE = "source|src|from|sender|origin|orig|quelle|von|origen"
_TARGET = "target|tgt|trg|dst|dest|destination|to|recipient|receiver|ziel|nach|cible|destino"
_PHONE = "number|num|no|nr|phone|msisdn|tel|mobile"
_IDENTITY = f"(?:{_PHONE}|id|party|node|vertex|user|account|address|addr|email|ip|digits)*"
_NOUN = "(?:node|vertex|user|id|person|actor|name|member|author|phone|number|character|v|n)"


def _end(stems: str) -> tuple[str, ...]:
    return f"(?:{stems}){_IDENTITY}", f"{_IDENTITY}(?:{stems})", f"(?:{stems})(?:name|label)"


# The patterns of a role, the most telling first.
PATTERNS = {
    "source": (*_end(_CALLER), *_end(_SOURCE), f"{_NOUN}+[1a](?:id)?"),
    "target": (*_end(_CALLEE), *_end(_TARGET), f"{_NOUN}+[2b](?:id)?"),
    "weight": ("(?:edge|link)?weights?", "values?|wt|w|strength|gewicht|poids|peso"),
    "duration": (
        "(?:call|talk|total)?(?:duration|dur|dauer|duree|duracion|talktime|billsec).*",
        "(?:call)?(?:length|seconds|secs?|minutes|mins)(?:in)?(?:s|secs?|seconds)?",
    ),
    "time": (
        "(?:call|event|record)?(?:start|begin|setup)?(?:timestamp|date(?:and)?time|date|time)"
        "(?:utc|gmt|local|ms|s|ofcall)?",
        "(?:call)?(?:start|started|sent|created|when|ts|epoch|unixtime|datum|zeit|fecha)(?:at|on)?",
    ),
    "id": ("id|(?:node|vertex)id", f"(?:{_PHONE}|subscriber|user|node|vertex|person){_IDENTITY}"),
    "label": ("name", "label", "(?:full|display|subscriber|user|customer|node|vertex)name"),
}


def squashed(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def named_like(role: str, columns: Sequence[str]) -> list[int]:
    """The columns whose names suggest the role, the likeliest first."""
    names = [squashed(column) for column in columns]
    found = (
        index
        for pattern in PATTERNS[role]
        for index, name in enumerate(names)
        if re.fullmatch(pattern, name)
    )
    return list(dict.fromkeys(found))


def names_both_ends(columns: Sequence[str]) -> bool:
    return bool(named_like("source", columns) and named_like("target", columns))


def names_a_direction(ends: Sequence[str]) -> bool:
    """Whether the ends are like caller and callee, rather than like node 1 and node 2."""
    return bool(re.search(f"{_CALLER}|{_SOURCE}", squashed(ends[0])))


def names_a_party(column: str) -> bool:
    """Whether the column is a caller or a callee."""
    return bool(re.search(f"{_CALLER}|{_CALLEE}|{_PHONE}$|msisdn|phone", squashed(column)))


def column_called(name: str, columns: Sequence[str]) -> int | None:
    """The column that a user means by a name, in any case, or by a number from 1."""
    name = str(name)
    if name in columns:
        return columns.index(name)
    loose = [squashed(column) for column in columns]
    if squashed(name) in loose:
        return loose.index(squashed(name))
    return int(name) - 1 if name.isdecimal() and 1 <= int(name) <= len(columns) else None
