"""The order of ids, and the few ways in which their spelling is mended."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.arrays import BoolArray, IntegerArray
from explorer.core.errors import InputError
from explorer.progress import Progress
from explorer.reading.text import (
    Text,
    amounts,
    from_buffers,
    holds,
    is_blank,
    mask,
    matches,
    text_of,
    to_buffers,
)

EMAIL = r"""[^\s@,;<>"'\[\](){}][^\s@,;<>"\[\]()]*@[^\s@,;<>"'\[\](){}]+"""
PARTY_TAG = r"(?:from|to): *"  # as phone extractions write before a party
# What carriers write for a party that is not known, in the languages of their exports.
HIDDEN_NAMES = (
    r"[[:punct:]\s]*(?:(?:number|caller|id|num[eé]ro|nummer|номер) )?"
    r"(?:withheld|unknown|priv(?:ate?|é|ado|ato)|an[oó]n[iy]m(?:ous|e|o)?|restri(?:cted|ngido|to)|"
    r"blocked|hidden|unavailable|undisclosed|suppressed|no (?:caller|number|id|cli|data)|"
    r"not (?:available|known|provided)|unbekannt|unterdrückt|inconnu|masqué|oc+ult[oa]|"
    r"descon(?:ocido|hecido)|sconosciuto|nascosto|onbekend|okänt|ukjent|ukendt|zastrzeżony|"
    r"nieznany|gizli|bilinmeyen|скрыт\S*|неизвест\S*|未知|隐藏|非通知|不明)"
    r"(?:[\s:(),.>\]_-][^\d@]*|号码)?"
)
# Among numbers, these are nobody; among phone numbers and addresses, all of these are.
MISSING = r"[(<\[]?(?:n[/.]?a\.?|nan|null|none|nil)[)>\]]?|\\N|#(?:n/a|div/0!|ref!|value!)"
HIDDEN = rf"{HIDDEN_NAMES}|{MISSING}|[[:punct:]\s–—]*|\+?0+|-\d|x+"
_PHONE = r"\(?\+?[\d\s().\-/\x{a0}]{7,25}"
_TELLING_DIGITS = 9


def natural_order(ids: Text) -> IntegerArray:
    """The order by text, except that a number at the end counts as a number: 2, 10, a2, a10."""
    offsets, data = to_buffers(ids)
    stems = pc.ascii_rtrim(ids, "0123456789")
    cuts = np.repeat(offsets, 2)[:-1]
    cuts[1::2] += pc.binary_length(stems).to_numpy()
    number = amounts(from_buffers(cuts, data).take(np.arange(1, 2 * len(ids), 2)))
    encoded = stems.dictionary_encode()
    keys = {"stem": pc.rank(encoded.dictionary).take(encoded.indices), "number": number, "id": ids}
    order = pc.sort_indices(pa.table(keys), [(key, "ascending") for key in keys])
    return order.to_numpy().astype(np.int64)


def ends_in_point_zero(ids: Text) -> bool:
    """Whether all ids are digits plus ".0", as after an export through floats."""
    if not pc.any(pc.ends_with(ids, ".0")).as_py():
        return False
    return bool(matches(ids, r"\d+\.0|").all())


def without_point_zero(ids: Text) -> Text:
    return pc.replace_substring_regex(ids, r"^(\d+)\.0$", r"\1")


def stand_ins(ids: Text, pattern: str) -> BoolArray:
    """Which ids stand in for a hidden party."""
    found = ~mask(pc.ascii_is_decimal(pc.ascii_ltrim(ids, "+0"))) & ~is_blank(ids)
    found[found] = matches(ids.filter(found), pattern)
    return found


def without_tags(ids: Text) -> Text:
    has_tags = holds(ids, b": ")
    return pc.replace_substring_regex(ids, f"(?i)^{PARTY_TAG}", "") if has_tags else ids


def international(ids: Text, region: str | None, progress: Progress | None = None) -> Text:
    """Phone numbers in their one international spelling, if a region is given."""
    if region is None:
        return ids
    import phonenumbers

    if region.upper() not in phonenumbers.SUPPORTED_REGIONS:
        raise InputError(f'"{region}" is no phone region. Give a country code such as GB or US.')

    def respelled(spelling: str) -> str:
        if progress:
            progress.check()
        try:
            number = phonenumbers.parse(spelling, region.upper())
        except phonenumbers.NumberParseException:
            return spelling
        verdict = phonenumbers.is_possible_number_with_reason(number)
        if verdict != phonenumbers.ValidationResult.IS_POSSIBLE:
            return spelling
        return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)

    is_phone = matches(ids, _PHONE)
    numbers = text_of(map(respelled, ids.filter(is_phone).to_pylist()))
    return pc.replace_with_mask(ids, pa.array(is_phone), numbers)


def phone_endings(ids: Text) -> Text:
    """The last letters and digits, which all spellings of one phone number share."""
    return pc.utf8_slice_codeunits(pc.replace_substring_regex(ids, r"\W", ""), -_TELLING_DIGITS)


def spelling_notes(ids: Text) -> list[str]:
    """Point out ids that look like one phone number written in two ways."""
    lengths = pc.binary_length(ids).to_numpy()
    long_lengths = lengths[lengths >= _TELLING_DIGITS]
    if not len(long_lengths) or long_lengths.min() == long_lengths.max():
        return []
    phones = ids.filter(matches(ids, _PHONE) & (lengths >= _TELLING_DIGITS))
    digits = pc.ascii_ltrim(pc.replace_substring_regex(phones, r"\D", ""), "0")
    endings = amounts(phone_endings(digits))
    order = np.argsort(endings, kind="stable")
    alike = [
        (phones[order[place]], phones[order[place + 1]])
        for place in np.flatnonzero(np.diff(endings[order]) == 0)[:1000]
        if _is_ending(digits[order[place]].as_py(), digits[order[place + 1]].as_py())
    ]
    if not alike:
        return []
    return [
        f'Some ids look like one phone number written in two ways, such as "{alike[0][0]}" and '
        f'"{alike[0][1]}". A phone region would merge them.'
    ]


def _is_ending(one: str, other: str) -> bool:
    return one.endswith(other) or other.endswith(one)
