"""What the user has written about a case. All browser tabs that show the case share it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from explorer.case.state import VertexSet


@dataclass(frozen=True)
class Note:
    """An alias, a tag and a text, for one vertex or for a set."""

    members: VertexSet
    alias: str = ""
    tag: str = ""
    text: str = ""


@dataclass(frozen=True)
class SavedView:
    """A step of a talk. `settings` is a `PageState` as JSON."""

    caption: str
    settings: dict[str, Any]


@dataclass(frozen=True)
class Notes:
    watch: str = ""  # the watch list, as it was typed
    entries: tuple[Note, ...] = ()
    views: tuple[SavedView, ...] = ()
    # Where dragged vertices lie, by the name of the layout and then by id.
    moved: dict[str, dict[str, tuple[float, float]]] = field(default_factory=dict)

    @cached_property
    def aliases(self) -> dict[str, str]:
        """The aliases of single vertices, by id."""
        single = (note for note in self.entries if len(note.members.ids) == 1)
        return {note.members.ids[0]: note.alias for note in single if note.alias}

    def about(self, members: VertexSet) -> Note:
        return next((note for note in self.entries if note.members == members), Note(members))

    def name_of(self, members: VertexSet) -> str:
        return self.about(members).alias or members.name

    def with_note(self, note: Note) -> "Notes":
        """These notes with `note` in place of the one on the same vertices. An empty one goes."""
        by_members = {each.members: each for each in (*self.entries, note)}
        kept = tuple(each for each in by_members.values() if each.alias or each.tag or each.text)
        return replace(self, entries=kept)
