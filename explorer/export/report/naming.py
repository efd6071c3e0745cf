"""A view that names only those whom the sender chose. Everybody else gets a letter."""

import re
from dataclasses import dataclass, field
from string import ascii_uppercase

import numpy as np
from numpy.typing import ArrayLike

from explorer.core.lookup import positions_in
from explorer.viewmodel.view import View

MOST_PIECES = 40  # in an id or a name that is looked for in a text
_PIECE = re.compile(r"\d+|[^\W\d_]+|\S")
# Anything shorter is more likely a word or a figure, unless it stands in quotes or as a leader.
_TELLING = re.compile(r"(?=.*[^\W\d]).{3,}|(?:\D*\d){5}.*")
_ANNOUNCED = re.compile(r'(?:["“]|\baround )\Z')
_PHONE = re.compile(r"\+?\d(?:[ -]?\d){6,14}")


def mentions(view: View, text: str) -> list[tuple[slice, list[str]]]:
    """Where a text spells an id, a name, an alias or a phone number, and for which ids."""
    pieces = [match.span() for match in _PIECE.finditer(text)]
    spans = [
        slice(start, end)
        for first, (start, _) in enumerate(pieces)
        for _, end in reversed(pieces[first : first + MOST_PIECES])
        if _TELLING.fullmatch(text, start, end) or _ANNOUNCED.search(text, max(start - 8, 0), start)
    ]
    records, phrases = view.records, {text[span] for span in spans}
    owners: dict[str, list[str]] = {}
    for spelled in (records.ids, records.attributes.get("name", records.ids[:0]).astype("str")):
        for vertex in np.flatnonzero(spelled.isin(phrases)):
            owners.setdefault(spelled.array[vertex], []).append(records.ids[vertex])
    for number, vertices in view.matcher.match(filter(_PHONE.fullmatch, phrases)).found.items():
        owners.setdefault(number, records.ids[vertices].tolist())
    for vertex_id, alias in view.case.notes.aliases.items():  # a proposed caption uses them
        owners.setdefault(alias, []).append(vertex_id)
    found: list[tuple[slice, list[str]]] = []
    for span in spans:
        if text[span] in owners and not (found and span.start < found[-1][0].stop):
            found.append((span, owners[text[span]]))
    return found


@dataclass(frozen=True, eq=False)
class DiscreetView(View):
    """All names come from `names`, so whatever is built on this view keeps to `named`."""

    named: frozenset[str] = frozenset()
    _letters: dict[str, str] = field(default_factory=dict)  # shared by the views of one report

    def names(self, ids: ArrayLike) -> list[str]:
        wanted = [str(each) for each in np.asarray(ids, object)]
        return [
            name if each in self.named else self._stand_in(each)
            for each, name in zip(wanted, super().names(wanted), strict=True)
        ]

    def redacted(self, text: str) -> str:
        """A caption, a file's name or a remark without those who are not named."""
        for span, ids in reversed(mentions(self, text)):
            if self.named.isdisjoint(ids):
                text = text[: span.start] + self._stand_in(ids[0]) + text[span.stop :]
        return text

    def redacted_value(self, value: str) -> str:
        """A text that may be one id as a whole, however short."""
        is_id = positions_in(self.records.ids, [value])[0] >= 0
        return self.name_of(value) if is_id else self.redacted(value)

    def _stand_in(self, vertex_id: str) -> str:
        letters = self._letters.setdefault(vertex_id, _letters(len(self._letters)))
        return f"{self.noun[0].capitalize()} {letters}"


def _letters(number: int) -> str:
    """As a spreadsheet counts its columns. A number could be taken for an id.

    >>> _letters(0), _letters(25), _letters(26)
    ('A', 'Z', 'AA')
    """
    rounds, last = divmod(number, len(ascii_uppercase))
    return (_letters(rounds - 1) if rounds else "") + ascii_uppercase[last]
