"""The order of ids, and the few ways in which their spelling is mended."""

import re
import unicodedata
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.arrays import BoolArray, IndexArray, IntegerArray
from explorer.core.errors import InputError
from explorer.progress import Progress
from explorer.reading.names import pattern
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

PARTY_TAG = r"(?:from|to): *"  # as phone extractions write before a party
_BESIDE = pattern(r"<beside_hidden> <hidden> [[:punct:]\s] \(\D*\)") + "*"
HIDDEN_NAMES = _BESIDE + pattern("<hidden>") + _BESIDE
# Among numbers, the missing are nobody; among phone numbers and addresses, all of these are.
MISSING = pattern("<missing>")
# Unlike NA and Nan, these are hardly ever names.
NO_THING = r"#?n/a|null|\\N|(?-i:NaN)|#(?:div/0|ref|value)!|[-–—]+"
HIDDEN = rf"{HIDDEN_NAMES}|{MISSING}|[[:punct:]\s–—]*|\+?0+|-\d|x+"
_CASELESS = r"[^@]+@[^@\s]+|0x[0-9a-f]+"
_SPACED_IBAN = r"[a-z]{2}\d\d(?: [a-z0-9]{4,30})+(?: [a-z0-9]{1,3})?"
_PHONE = r"\(?\+?[\d\s().\-/\x{a0}]{7,25}"
# No-break and wide spaces, and the wide letters and digits that East Asian keyboards type.
_AS_ASCII = {0xA0: 0x20, 0x3000: 0x20} | {0xFEE0 + code: code for code in range(0x21, 0x7F)}
_TELLING_DIGITS = 8
_NATIONAL_DIGITS = 10
_COMPARED_PHONES = 20_000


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


def canonical(ids: Text, has_phones: bool) -> Text:
    """What the spellings of one address, wallet, IBAN or phone number have in common."""
    if (is_accented := ~mask(pc.string_is_ascii(ids))).any():  # é may be one sign or two
        spelled = ids.filter(is_accented).to_pylist()
        plain = (unicodedata.normalize("NFC", each.translate(_AS_ASCII)) for each in spelled)
        ids = pc.replace_with_mask(ids, pa.array(is_accented), text_of(plain))
    if holds(ids, b"@", b"0x", b"0X"):
        ids = pc.if_else(matches(ids, _CASELESS), pc.utf8_lower(ids), ids)
    if holds(ids, b" ", b"-"):
        is_spaced = matches(ids, _SPACED_IBAN) | (has_phones and matches(ids, _PHONE))
        joined = pc.replace_substring_regex(ids.filter(is_spaced), r"[\s()/-]", "")
        ids = pc.replace_with_mask(ids, pa.array(is_spaced), pc.utf8_upper(joined))
    return ids


def unified(
    ids: Text, region: str | None, has_phones: bool, progress: Progress | None = None
) -> tuple[Text, IndexArray]:
    """The distinct parties, and each id's number among them. One spelling alone stays as it is."""
    ids = international(ids, region, progress)
    keys = canonical(ids, has_phones)
    if keys is ids and not region:
        return ids, np.arange(len(ids), dtype=np.int32)
    encoded = keys.dictionary_encode()
    number = encoded.indices.to_numpy()
    first = np.unique(number, return_index=True)[1]
    is_respelled = np.bincount(number, mask(pc.not_equal(ids, ids.take(first[number])))) > 0
    return pc.if_else(is_respelled, encoded.dictionary, ids.take(first)), number


def international(ids: Text, region: str | None, progress: Progress | None = None) -> Text:
    """Phone numbers in their one international spelling, if a region is given."""
    if region is None:
        return ids
    import phonenumbers

    if (region := region.upper()) not in phonenumbers.SUPPORTED_REGIONS:
        raise InputError(f'"{region}" is no phone region. Give a country code such as GB or US.')
    own_code = str(phonenumbers.country_code_for_region(region))

    def parsed(spelling: str) -> phonenumbers.PhoneNumber:
        try:
            return phonenumbers.parse(spelling, region)
        except phonenumbers.NumberParseException:
            return phonenumbers.PhoneNumber()

    def respelled(spelling: str) -> str:
        if progress:
            progress.check()
        number = parsed(spelling)
        # Carriers write international numbers without the plus.
        if len(spelling) > _NATIONAL_DIGITS and spelling[0] in "123456789":
            is_odd = spelling.startswith(own_code) or not phonenumbers.is_valid_number(number)
            if is_odd and phonenumbers.is_valid_number(with_plus := parsed(f"+{spelling}")):
                number = with_plus
        verdict = phonenumbers.is_possible_number_with_reason(number)
        if verdict != phonenumbers.ValidationResult.IS_POSSIBLE:
            return spelling
        return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)

    is_phone = matches(ids, _PHONE)
    numbers = text_of(map(respelled, ids.filter(is_phone).to_pylist()))
    return pc.replace_with_mask(ids, pa.array(is_phone), numbers)


def phone_endings(ids: Text) -> Text:
    """The last digits, which all spellings of one phone number share. Other ids stay whole."""
    endings = pc.utf8_slice_codeunits(pc.replace_substring_regex(ids, r"\D", ""), -_TELLING_DIGITS)
    return pc.if_else(matches(ids, _PHONE), endings, ids)


def phone_twins(ids: Text) -> list[tuple[str, str]]:
    """For each phone number that seems to be written in several ways, two of these."""
    lengths = pc.binary_length(ids).to_numpy()
    long_lengths = lengths[lengths >= _TELLING_DIGITS]
    if not len(long_lengths) or long_lengths.min() == long_lengths.max():
        return []
    phones = ids.filter(matches(ids, _PHONE) & (lengths >= _TELLING_DIGITS))
    endings = amounts(phone_endings(phones))
    order = np.argsort(endings, kind="stable")
    twins = {}
    for place in np.flatnonzero(np.diff(endings[order]) == 0)[:_COMPARED_PHONES]:
        pair = sorted(phones.take(order[place : place + 2]).to_pylist(), key=_fullness)
        short, long = (re.sub(r"\D", "", each).lstrip("0") for each in pair)
        if long.endswith(short) and len(long) <= len(short) + 3:
            twins[short[-_TELLING_DIGITS:]] = (pair[0], pair[1])
    # Bare numbers, such as the ids of a web site, may end alike by chance, but few of them will.
    are_many = len(twins) > min(len(phones), _COMPARED_PHONES) / 50
    return [pair for pair in twins.values() if are_many or not all(map(_is_bare, pair))]


def region_of(number: str) -> str | None:
    """The country of a number that is taken to be international."""
    import phonenumbers

    with suppress(phonenumbers.NumberParseException):
        parsed = phonenumbers.parse("+" + number.lstrip("+0("))
        if phonenumbers.is_possible_number(parsed):
            return phonenumbers.region_code_for_country_code(parsed.country_code or 0)
    return None


def _fullness(number: str) -> tuple[int, bool]:
    return len(re.sub(r"\D", "", number).lstrip("0")), number.startswith("+")


def _is_bare(number: str) -> bool:
    return number.isdecimal() and not number.startswith("0")
