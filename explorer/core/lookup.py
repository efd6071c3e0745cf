"""Between vertex numbers and the text that users know vertices by."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from explorer.core.arrays import BoolArray, IntegerArray

PHONE_DIGITS = 7  # anything shorter is an ordinary id, which must be typed as it is
PARTIAL_DIGITS = 5  # from here on, a search for part of a number ignores how it is spaced

_PHONE = r"^\(?\+?[0-9 ().\-/]+$"
_IP_ADDRESS = r"^[0-9]{1,3}(\.[0-9]{1,3}){3}$"
# Unicode does not take these apart into a plain letter and an accent.
_PLAIN = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ς": "σ"}
_PLAIN |= {"’": "'", "‐": "-", "–": "-"}
# A pasted list is cut at each of these in turn. A space parts only whole phone numbers.
_SEPARATORS = (r"[\r\n]", r'[;\t"]', ",", r"(?<=\d{7}) +(?=\+?\d{7})")


class Named(Protocol):
    """A `Graph` or `Records`."""

    @property
    def ids(self) -> pd.Index: ...
    @property
    def attributes(self) -> pd.DataFrame: ...


def _text(values: pd.Index | pd.Series | Sequence[str]) -> pa.Array:
    text = pa.array(pd.Series(values, dtype="str"), pa.large_string())
    return text.combine_chunks() if isinstance(text, pa.ChunkedArray) else text


def names_of(graph: Named, vertices: ArrayLike) -> list[str]:
    """Each vertex's name, or its id where it has none."""
    vertices = np.asarray(vertices, np.int64)
    ids = graph.ids[vertices].tolist()
    if "name" not in graph.attributes:
        return ids
    names = graph.attributes["name"].iloc[vertices].astype("str").fillna("")
    return [name or vertex_id for name, vertex_id in zip(names, ids, strict=True)]


def home_domain(graph: Named) -> str:
    """The commonest mail domain among the ids, as "@example.org", if names can do without it.

    They cannot if an address without it would read like somebody's id or name.
    """
    ids = _text(graph.ids)
    addresses = ids.filter(pc.match_substring(ids, "@"))
    parts = pc.extract_regex(addresses, r"^[^@]+(?P<domain>@[^@]+)$").drop_null()
    if not len(parts):
        return ""
    domain = str(parts.field("domain").to_pandas().mode()[0])
    at_home = addresses.filter(pc.ends_with(addresses, domain))
    short = pc.utf8_slice_codeunits(at_home, 0, -len(domain))
    names = [ids, *([_text(graph.attributes["name"])] if "name" in graph.attributes else [])]
    return "" if any(pc.any(pc.is_in(each, short)).as_py() for each in names) else domain


def positions_in(known: pd.Index | pd.Series, wanted: pd.Index | Sequence[str]) -> IntegerArray:
    """Where each wanted text stands among the known ones, or -1."""
    # Only the wanted texts are hashed: they are often a handful among millions.
    distinct = pc.dictionary_encode(_text(wanted))
    match = pc.index_in(_text(known), value_set=distinct.dictionary).fill_null(-1).to_numpy()
    position = np.full(len(distinct.dictionary), -1)
    matched = np.flatnonzero(match >= 0)[::-1]
    position[match[matched]] = matched
    return position[distinct.indices.to_numpy()]


def vertex_with(graph: Named, vertex_id: str | None) -> int | None:
    number = int(positions_in(graph.ids, [vertex_id])[0]) if vertex_id else -1
    return number if number >= 0 else None


def vertex_table(graph: Named, vertices: ArrayLike, **columns: ArrayLike) -> pd.DataFrame:
    """A row for each vertex, indexed by its number: id, name if there are names, and `columns`."""
    vertices = np.asarray(vertices, np.int64)
    named = {"id": graph.ids.array.take(vertices)}
    if "name" in graph.attributes:
        named["name"] = graph.attributes["name"].array.take(vertices)
    return pd.DataFrame(named | columns, index=pd.Index(vertices, name="vertex"))


class Matches(NamedTuple):
    """What the entries of a list stand for, in the list's order."""

    found: dict[str, IntegerArray]
    missing: list[str]

    @property
    def vertices(self) -> IntegerArray:
        return pd.unique(np.concatenate([np.empty(0, np.int64), *self.found.values()]))


class Matcher:
    """Finds vertices by what people type. Keep it: it prepares each column once, on first need.

    An entry that is exactly an id means that vertex alone. Any other entry means all vertices
    with that id, name or alias, whatever the case and accents, and all with that phone number,
    however it is written. `aliases` maps ids to further names.
    """

    def __init__(
        self,
        ids: pd.Index,
        attributes: pd.DataFrame | None = None,
        aliases: Mapping[str, str] | None = None,
    ) -> None:
        self._ids = ids
        self._attributes = pd.DataFrame() if attributes is None else attributes
        self._aliases = dict(aliases or {})

    def match(self, entries: Iterable[str]) -> Matches:
        """Look up each entry as a whole."""
        wanted = list(dict.fromkeys(entry.strip() for entry in entries))
        return _in_order(wanted, self._look_up(wanted))

    def match_list(self, pasted: str) -> Matches:
        """Look up a pasted list. Names may hold commas, so only what matches nothing is cut up."""
        entries = [pasted]
        found: dict[str, IntegerArray] = {}
        tried: set[str] = set()
        for separator in _SEPARATORS:
            entries = [
                piece.strip()
                for entry in entries
                for piece in ([entry] if entry in found else re.split(separator, entry))
                if piece.strip()
            ]
            found |= self._look_up(list(set(entries) - tried))
            tried.update(entries)
        return _in_order(list(dict.fromkeys(entries)), found)

    def search(self, query: str) -> IntegerArray:
        """The vertices whose id, name or attributes hold the query, with whole matches first."""
        folded = folded_text(_text([query]))[0].as_py()
        if not folded:
            return np.empty(0, np.int64)
        partial, whole = np.zeros((2, len(self._ids)), bool)
        for column in (*self._names, *self._other_columns):
            hits = np.flatnonzero(_mask(pc.match_substring(column, folded)))
            partial[hits] = True
            whole[hits[_mask(pc.equal(column.take(hits), folded))]] = True
        partial |= self._hold_digits(folded)
        meant = self.match([query]).vertices
        whole[meant] = partial[meant] = False
        return np.concatenate([meant, np.flatnonzero(whole), np.flatnonzero(partial & ~whole)])

    def _hold_digits(self, typed: str) -> BoolArray:
        """Which ids hold part of a phone number. With a country code, it is their beginning."""
        digits = _phone_digits(_text([typed]))[0].as_py() or ""
        number = digits and typed.startswith(("+", "00")) and _parsed(typed)
        national = str(number.national_number) if number else digits
        if len(national) < PARTIAL_DIGITS:
            return np.zeros(len(self._ids), bool)
        if not number:
            return _mask(pc.match_substring(self._digits, digits))
        has_code = _mask(pc.match_substring_regex(self._names[0], r"^\(?(\+|00)"))
        is_in_country = _mask(pc.starts_with(self._digits, f"{number.country_code}{national}"))
        return is_in_country | (_mask(pc.starts_with(self._digits, national)) & ~has_code)

    def _look_up(self, entries: list[str]) -> dict[str, IntegerArray]:
        if not entries:
            return {}
        exact = dict(zip(entries, positions_in(self._ids, entries), strict=True))
        found = {entry: np.array([vertex]) for entry, vertex in exact.items() if vertex >= 0}
        others = [entry for entry in entries if entry not in found]
        if not others:
            return found
        folded = folded_text(_text(others))
        by_name, by_number = _holders(self._names, folded), self._by_phone_number(folded)
        for entry, key in zip(others, folded.to_pylist(), strict=True):
            if vertices := by_name[key] + by_number[key]:
                found[entry] = np.unique(vertices)
        return found

    def _by_phone_number(self, folded: pa.Array) -> defaultdict[str, list[int]]:
        """All spellings of a number end alike, so only ids with the same ending are compared."""
        found = defaultdict[str, list[int]](list)
        endings = _endings(_phone_digits(folded))
        if endings.null_count < len(endings):
            alike = _holders([self._endings], endings)
            for typed, ending in zip(folded.to_pylist(), endings.to_pylist(), strict=True):
                found[typed] = [
                    vertex
                    for vertex in alike[ending]
                    if _same_number(typed, self._names[0][vertex].as_py())
                ]
        return found

    @cached_property
    def _names(self) -> list[pa.Array]:
        """The folded ids, and then the names and aliases if there are any."""
        columns = [self._ids]
        if "name" in self._attributes:
            columns.append(self._attributes["name"])
        if self._aliases:
            places = positions_in(list(self._aliases), self._ids)
            columns.append(pd.array(list(self._aliases.values())).take(places, allow_fill=True))
        return [folded_text(_text(column)) for column in columns]

    @cached_property
    def _other_columns(self) -> list[pa.Array]:
        columns = []
        for name, values in self._attributes.items():
            if name != "name":
                codes, distinct = pd.factorize(values)
                text = _text(distinct) if distinct.dtype == object else pa.array(distinct)
                folded = folded_text(text.cast(pa.large_string()))
                columns.append(folded.take(pa.array(codes, mask=codes < 0)))
        return columns

    @cached_property
    def _digits(self) -> pa.Array:
        return _phone_digits(self._names[0])

    @cached_property
    def _endings(self) -> pa.Array:
        return _endings(self._digits)


def find(graph: Named, text: str) -> pd.DataFrame:
    """Find vertices as the app's search box does.

    Case and accents are ignored, and a phone number is found however it is written.

    Parameters
    ----------
    graph : Graph
    text : str
        All or part of an id, a name or an attribute's value.

    Returns
    -------
    DataFrame
        The `id` and any `name` of each vertex, indexed by its number. Whole matches come first.

    Examples
    --------
    >>> import pandas as pd, explorer
    >>> graph = explorer.load(pd.DataFrame({"source": ["07700900274"], "target": ["Zoë"]}))
    >>> find(graph, "+44 7700 900274")["id"].tolist(), find(graph, "zoe")["id"].tolist()
    (['07700900274'], ['Zoë'])
    """
    return vertex_table(graph, Matcher(graph.ids, graph.attributes).search(str(text)))


def _in_order(entries: list[str], found: dict[str, IntegerArray]) -> Matches:
    missing = [entry for entry in entries if entry not in found]
    return Matches({entry: found[entry] for entry in entries if entry in found}, missing)


def _mask(condition: pa.Array) -> BoolArray:
    return condition.fill_null(False).to_numpy(zero_copy_only=False)


def _holders(columns: list[pa.Array], keys: pa.Array) -> defaultdict[str, list[int]]:
    """For each key, the vertices that have it in any of the columns."""
    holders = defaultdict[str, list[int]](list)
    for column in columns:
        hits = np.flatnonzero(_mask(pc.is_in(column, keys, skip_nulls=True)))
        for vertex, key in zip(hits.tolist(), column.take(hits).to_pylist(), strict=True):
            if key:
                holders[key].append(vertex)
    return holders


def folded_text(text: pa.Array) -> pa.Array:
    """Lower case, without accents and invisible marks, and with one space between words."""
    text = pc.utf8_lower(text)
    if not pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        text = pc.utf8_normalize(text, "NFKD")
        text = pc.replace_substring_regex(text, r"[\x{300}-\x{36f}\p{Cf}]", "")
        for letter, plain in _PLAIN.items():
            text = pc.replace_substring(text, letter, plain)
    if any(pc.any(pc.match_substring(text, joint)).as_py() for joint in "-_"):
        text = pc.replace_substring_regex(text, r"(\pL)[-_]", r"\1 ")
    if pc.any(pc.match_substring(text, "  ")).as_py():
        text = pc.replace_substring_regex(text, "  +", " ")
    return pc.utf8_trim_whitespace(text)


def _phone_digits(folded: pa.Array) -> pa.Array:
    """The digits of whatever could be a phone number, without leading zeros; else null."""
    digits = pc.ascii_ltrim(folded, "+0")
    is_spaced = pc.invert(pc.ascii_is_decimal(digits)).fill_null(False)
    spaced = folded.filter(is_spaced)  # few, as a rule, and regular expressions are slow
    is_phone = pc.and_not(
        pc.match_substring_regex(spaced, _PHONE), pc.match_substring_regex(spaced, _IP_ADDRESS)
    )
    bare = pc.replace_substring_regex(pc.if_else(is_phone, spaced, None), r"\D", "")
    return pc.replace_with_mask(digits, is_spaced, pc.ascii_ltrim(bare, "0"))


def _endings(digits: pa.Array) -> pa.Array:
    is_long = pc.greater_equal(pc.binary_length(digits), PHONE_DIGITS)
    return pc.if_else(is_long, pc.utf8_slice_codeunits(digits, -PHONE_DIGITS), None)


def _parsed(spelling: str, country_code: int | None = None) -> Any:
    """The number as dialled in that country. Without one, it must begin with its country code."""
    import phonenumbers

    if country_code is None:
        spelling = "+" + spelling.lstrip("(+").removeprefix("00")
    try:
        return phonenumbers.parse(
            spelling, phonenumbers.region_code_for_country_code(country_code or 0)
        )
    except phonenumbers.NumberParseException:
        return None


def _same_number(one: str, other: str) -> bool:
    """Whether the digits agree, or one is the other's international form."""
    import phonenumbers

    if re.sub(r"\D", "", one).lstrip("0") == re.sub(r"\D", "", other).lstrip("0"):
        return True
    return any(
        (number := _parsed(international))
        and phonenumbers.is_possible_number_with_reason(number)
        == phonenumbers.ValidationResult.IS_POSSIBLE
        and number == _parsed(rest, number.country_code)
        for international, rest in ((one, other), (other, one))
    )
