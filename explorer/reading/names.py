"""What columns are usually called. Names are compared by their letters and digits alone."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

_CALLER = (
    "caller|calling|callfrom|originat(?:or|ing)|anumber|aparty|partya|anum|ano|msisdna|amsisdn|"
    "numbera|anrufer|appelant|llamante|chamador|chiamante|arayan|主叫(?:号码)?"
)
_CALLEE = (
    "callee|(?:final)?called|callto|dial+ed|terminating|term(?=n)|bnumber|bparty|partyb|bnum|bno|"
    "msisdnb|bmsisdn|numberb|angerufener|appele|llamado|chamado|chiamato|aranan|被叫(?:号码)?"
)
_SOURCE = (
    "source|src|from|sender|sending|payer|debtor|remitter|follower|citing|buyer|lender|requester|"
    "origin|orig|"
    "start(?=node|vertex|id)|quelle|von|absender|expediteur|origen|origem|remitente|mittente|"
    "отправитель"
)
_TARGET = (
    "target|tgt|trg|dst|dest|destination|to|recipients?|receiver|receiving|payee|creditor|"
    "beneficiary|bene|followee|followed|cited|seller|borrower|responder|"
    "end(?=node|vertex|id)|ziel|nach|an$|empfanger|cible|"
    "destinataire|destino|destinatario|получатель"
)
_PHONE = "number|num|no|nr|phone|msisdn|tel|mobile"
_IDENTITY = (
    f"(?:{_PHONE}|id|party|node|vertex|user|account|acct|acc|iban|address|addr|email|ip|digits)*"
)
_NOUN = "(?:node|vertex|user|id|person|actor|name|member|author|phone|number|character|v|n)"


def _end(stems: str) -> tuple[str, ...]:
    return (
        f"(?:{stems}){_IDENTITY}",
        f"{_IDENTITY}(?:{stems})",
        f"(?:{stems})(?:name|label)|name(?:{stems})",
    )


# The patterns of a role, the most telling first.
PATTERNS = {
    "source": (*_end(_CALLER), *_end(_SOURCE), f"{_NOUN}+[1aiu](?:id)?(?<!uid)|ego(?:id)?"),
    "target": (*_end(_CALLEE), *_end(_TARGET), f"{_NOUN}+[2bjv](?:id)?(?<!vid)|alter(?:id)?"),
    "weight": ("(?:edge|link)?weights?", "values?|wt|w|strength|gewicht|poids|peso"),
    "duration": (
        "(?:call|talk|total)?(?:duration|dur|dauer|duree|duracion|talktime|billsec).*",
        "(?:call)?(?:length|seconds|secs?|minutes|mins)(?:in)?(?:s|secs?|seconds|mins?|minutes)?",
        ".*(?:dauer|длительность|时长).*",
    ),
    "time": (
        "(?:call|event|record)?(?:start|begin|setup)?(?:timestamp|date(?:and)?time|date|time)"
        "(?:utc|gmt|local|ms|s|ofcall|ofday)?",
        "(?:call)?(?:start|started|sent|created|when|ts|epoch|unixtime(?:stamp)?)(?:at|on)?|"
        "datum|(?:uhr)?zeit|fecha|hora|heure|дата|время",
    ),
    "clock": (
        "(?:call|event)?(?:start|begin)?time(?:utc|gmt|local|ofcall|ofday|hh.*)?",
        "(?:uhr)?zeit|hora|heure|ora|tijd|godzina|saat|время|时间",
    ),
    "direction": ("(?:call|traffic)?(?:direction|dir|richtung|sens|sentido|inout|направление)",),
    "amount": (".*(?:amount|betrag|montant|importe|сумма).*",),
    "tie": ("(?:is|has|are)?(?:edge|tie|link|linked|connected|connection|adjacent|friends?)",),
    "id": (
        "id|(?:node|vertex)id",
        f"(?:{_PHONE}|subscriber|user|node|vertex|person){_IDENTITY}|index",
    ),
    "label": ("name", "label", "(?:full|display|subscriber|user|customer|node|vertex)name"),
}
# What the cells of a column of directions say, and the labels of rows of totals.
INCOMING = (
    r"(?:.*[[:punct:]\s\d])?(?:in|inc|incoming|inbound|inbox|mtc?|sm[st]?mt|smt|smsin|terminat\S+|"
    r"received|missed|credit|cr|eingehend|ankommend|eingang|entrante?|re[çc]u|recibida|recebida|"
    r"entrada|inkomend|gelen|przychodz\S+|входящ\S*|вх|被叫|呼入|着信)(?:[[:punct:]\s\d].*)?|i"
)
OUTGOING = (
    r"(?:.*[[:punct:]\s\d])?(?:out|outgoing|outbound|moc?|sm[st]?mo|smo|smsout|originat\S+|sent|dial+ed|"
    r"debit|dr|ausgehend|abgehend|ausgang|sortante?|[ée]mis|saliente|sa[ií]da|uscita|uitgaand|"
    r"giden|wychodz\S+|исходящ\S*|исх|主叫|呼出|発信)(?:[[:punct:]\s\d].*)?|o"
)
TOTAL = (
    r"(?:grand |sub-?)?(?:tota+l[se]?|sum|summe|summa|suma|somme|gesamt\w*|razem|celkem|toplam|"
    r"итого|всего|合计|总计|合計):?"
)
# Single words of a name. The first group that has one of them says what the column is about.
_TOPICS = {
    "detail": "type kind status state class category group role gender sex age flag is has code "
    "cell cgi lac tower antenna imei imsi smsc msc port protocol bank branch currency country lang "
    "language amount balance price cost fee charge total sum count score rating rank size length "
    "bytes duration year month day hour step time date lat lon latitude longitude subject text "
    "direction message body comment description note remark",
    "thing": "event item movie film product paper article book song artist club page tag topic "
    "course project board committee meeting venue business company organization organisation "
    "merchant",
    "party": "account acct iban user username person people member customer client "
    "subscriber owner contact party counterparty correspondent partner peer friend author actor "
    "employee manager node vertex phone msisdn caller callee sender recipient receiver email ip",
}
_PART_OF_A_NAME = "(?:first|last|given|family|middle|sur|vor|nach)name|prenom|cognome|apellidos?"
_MARKERS = (
    f"{_SOURCE}|{_TARGET}|start|end|home|away|exporter|importer|"
    "first|second|last|left|right|[0-9]+|[abijuvxy]"
)


@lru_cache(maxsize=1 << 12)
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


def names_an_end(name: str) -> bool:
    return bool(named_like("source", [name]) or named_like("target", [name]))


def marked_end(name: str) -> str | None:
    """The end that one word of a name points to, as in "start station"."""
    stems = {"source": f"{_SOURCE}|start|home|exporter", "target": f"{_TARGET}|end|away|importer"}
    marked = (end for end in stems for word in words(name) if re.fullmatch(stems[end], word))
    return next(marked, None)


def words(name: str) -> list[str]:
    """The words of "nameOrig", "From Bank" or "user_1", in lower case."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def topic(name: str) -> str:
    """Whether a column is named for a "party", a "thing" that parties join, or a "detail"."""
    if re.fullmatch(_PART_OF_A_NAME, squashed(name)):
        return "detail"
    own = {form for word in words(name) for form in (word, word.removesuffix("s"))}
    return next((key for key, known in _TOPICS.items() if own & set(known.split())), "")


def stem(name: str) -> str:
    """A name without the words that tell one end from the other: "bank" for "From Bank"."""
    return " ".join(word for word in words(name) if not re.fullmatch(_MARKERS, word))


def names_a_direction(source: str) -> bool | None:
    """True for "caller", False for "node 1", and None for a name that tells neither."""
    if re.fullmatch(PATTERNS["source"][-1], squashed(source)):
        return False
    return True if named_like("source", [source]) else None


def names_a_party(column: str) -> bool:
    """Whether the column is a caller or a callee."""
    return bool(re.search(f"{_CALLER}|{_CALLEE}|(?:{_PHONE})$|msisdn|phone", squashed(column)))


def column_called(name: str, columns: Sequence[str]) -> int | None:
    """The column that a user means by a name, in any case, or by a number from 1."""
    name = str(name)
    if name in columns:
        return columns.index(name)
    loose = [squashed(column) for column in columns]
    if squashed(name) in loose:
        return loose.index(squashed(name))
    return int(name) - 1 if name.isdecimal() and 1 <= int(name) <= len(columns) else None
