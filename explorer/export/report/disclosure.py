"""What the sender of a report chooses to tell, and whom there is to choose from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from explorer.core.errors import InputError
from explorer.export.report.contents import singled_out
from explorer.export.report.naming import mentions
from explorer.reading.filtering import excluded_vertices
from explorer.viewmodel.view import View

FEW_PICKED = 30  # a larger set is named only if the sender says so


@dataclass(frozen=True)
class Disclosure:
    """The `named` are called by their names where they come up. The `featured` also get a row."""

    title: str = ""
    named: tuple[str, ...] = ()
    featured: tuple[str, ...] = ()
    with_views: bool = True
    with_notes: bool = False

    @property
    def everyone(self) -> list[str]:
        return list(dict.fromkeys([*self.featured, *self.named]))


class Group(NamedTuple):
    """Ids that the sender may name for one reason. `role` is a field of `Disclosure`."""

    key: str
    title: str
    role: str
    is_usual: bool
    ids: list[str]


def groups_of(view: View) -> list[Group]:
    records, notes = view.records, view.notes
    picked = list(view.picked.ids) if view.picked else []
    watched = records.ids[view.matcher.match_list(notes.watch).vertices].tolist()
    noted = [note.members.ids[0] for note in notes.entries if len(note.members.ids) == 1]
    excluded = records.ids[excluded_vertices(records, view.state.filter)].tolist()
    captions = "\n".join(saved.caption for saved in notes.views)
    captioned = [each for _, ids in mentions(view, captions) for each in ids]
    groups = [
        Group("central", "Leaders and top scores", "named", True, singled_out(view)),
        Group("captioned", "Named in captions", "named", True, captioned),
        Group("picked", "Picked", "featured", len(picked) <= FEW_PICKED, picked),
        Group("watched", "On the watch list", "featured", False, watched),
        Group("noted", "With a note", "featured", False, noted),
        Group("excluded", "Excluded", "featured", False, excluded),
    ]
    return [group._replace(ids=list(dict.fromkeys(group.ids))) for group in groups if group.ids]


def usual_disclosure(
    view: View,
    title: str | None = None,
    names: Sequence[str] = (),
    anonymous: bool = False,
    notes: bool = False,
) -> Disclosure:
    """What the page proposes, and `names`. An `anonymous` report has only those."""
    matches = view.matcher.match([names] if isinstance(names, str) else map(str, names))
    if matches.missing:
        raise InputError(f'There is no vertex "{matches.missing[0]}" to name. Give its id or name.')
    roles = {"named": [], "featured": view.records.ids[matches.vertices].tolist()}
    for group in [] if anonymous else groups_of(view):
        roles[group.role] += group.ids if group.is_usual else []
    return Disclosure(title or "", tuple(roles["named"]), tuple(roles["featured"]), True, notes)
