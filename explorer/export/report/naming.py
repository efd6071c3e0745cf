"""The one place that knows what a report may tell.

A report is not cleaned of names. It is built on a view that gives out only what the sender allowed.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from explorer.case import Note, Notes
from explorer.export.excel import column_letters
from explorer.results.findings import CommunityRef, Reference, VertexRef
from explorer.viewmodel.frames import LegendEntry
from explorer.viewmodel.looks import ATTRIBUTE, chosen_colour
from explorer.viewmodel.view import View


@dataclass(frozen=True)
class Disclosure:
    """What the sender allows. The default is nothing."""

    title: str = ""
    named: tuple[str, ...] = ()  # ids that are called by their names where they come up
    featured: tuple[str, ...] = ()  # ids that also get a row of their own
    attributes: tuple[str, ...] = ()  # the columns whose values may appear
    words: dict[str, str] = field(default_factory=dict)  # the user's texts, and what goes out
    with_views: bool = True

    @property
    def everyone(self) -> list[str]:
        return list(dict.fromkeys([*self.featured, *self.named]))

    def said(self, text: str) -> str:
        """A caption, a note or a file's name as the sender approved it, or else nothing."""
        return self.words.get(text, "").strip()

    def note(self, note: Note) -> Note:
        return Note(note.members, *map(self.said, (note.alias, note.tag, note.text)))


@dataclass(frozen=True, eq=False)
class DiscreetView(View):
    """Whoever is not named gets a letter, which is the same in all views of one report."""

    allowed: Disclosure = field(default_factory=Disclosure)
    _letters: dict[str, dict[str, str]] = field(default_factory=dict)

    @classmethod
    def over(cls, sender: View, allowed: Disclosure) -> "DiscreetView":
        entries = tuple(map(allowed.note, sender.notes.entries))
        notes = Notes(entries=entries, moved=sender.notes.moved)
        state = sender.state.changed(picked=None, chosen_set=None, camera=None)
        return cls(sender.case, state, notes, sender.progress, allowed=allowed)

    def names(self, ids: ArrayLike) -> list[str]:
        wanted, named = [str(each) for each in np.asarray(ids, object)], {*self.allowed.everyone}
        return [
            name if each in named else self._stand_in(self.noun[0].capitalize(), each)
            for each, name in zip(wanted, super().names(wanted), strict=True)
        ]

    def community_names(self, numbers: Iterable[int]) -> list[str]:
        """An approved alias, or else the parts of the name that are allowed. It may be empty."""
        named = {*self.allowed.everyone}
        sets = (note for note in self.notes.entries if note.alias and len(note.members.ids) > 1)
        aliases = {self.community_with(note.members): note.alias for note in sets}
        labels = []
        for name in self.communities.names(numbers):
            trait = name.trait if name.attribute in self.allowed.attributes else ""
            members = tuple(self.names([each for each in name.ids if each in named]))
            labels.append(
                aliases.get(name.number, name._replace(trait=trait, members=members).label)
            )
        return labels

    def name_in_finding(self, reference: Reference) -> str:
        if isinstance(reference, VertexRef):
            return self.name_of(reference.id)
        if isinstance(reference, CommunityRef):
            return reference.called(self.community_names([reference.number])[0])
        if reference.attribute in self.allowed.attributes:
            return reference.value
        return self._stand_in(reference.attribute, reference.value)

    def legend(self, entries: list[LegendEntry]) -> list[LegendEntry]:
        """The colours of an attribute are explained only if its values are allowed."""
        colour = chosen_colour(self)
        if colour.startswith(ATTRIBUTE) and colour[len(ATTRIBUTE) :] not in self.allowed.attributes:
            return [entry for entry in entries if not entry.colour]
        return entries

    def _stand_in(self, kind: str, withheld: str) -> str:
        """Such as "Phone A" or "district B". A number could be taken for an id."""
        letters = self._letters.setdefault(kind, {})
        return f"{kind} {letters.setdefault(withheld, column_letters(len(letters)))}"
