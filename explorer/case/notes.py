"""What the user has written about a case. All browser tabs that show the case share it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd

from explorer.case.state import Lifetime, PageState, VertexSet, parse_settings
from explorer.core.lookup import positions_in

_serials = count()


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

    @classmethod
    def of(cls, caption: str, state: PageState) -> "SavedView":
        """How the files are read is no part of a view, so that mending it mends all views."""
        settings = state.to_json(Lifetime.IN_VIEWS)
        return cls(caption, {name: settings[name] for name in settings if name != "options"})

    def applied_to(self, state: PageState) -> PageState:
        """What a view does not mention has its default."""
        defaults = PageState(laid_out_by=state.laid_out_by).kept(Lifetime.IN_VIEWS)
        return state.changed(
            **defaults | parse_settings(self.settings) | {"options": state.options}
        )


@dataclass(frozen=True)
class Notes:
    watch: str = ""  # the watch list, as it was typed
    entries: tuple[Note, ...] = ()
    views: tuple[SavedView, ...] = ()
    # Where dragged vertices lie, by the name of the layout and then by id.
    moved: dict[str, dict[str, tuple[float, float]]] = field(default_factory=dict)

    @cached_property
    def serial(self) -> int:
        """Tells these notes from all others, more cheaply than comparing them."""
        return next(_serials)

    @cached_property
    def aliases(self) -> dict[str, str]:
        """The aliases of single vertices, by id."""
        single = (note for note in self.entries if len(note.members.ids) == 1)
        return {note.members.ids[0]: note.alias for note in single if note.alias}

    def about(self, members: VertexSet) -> Note:
        return next((note for note in self.entries if note.members == members), Note(members))

    def about_vertex(self, vertex_id: str) -> Note:
        return self.about(VertexSet((vertex_id,)))

    def name_of(self, members: VertexSet) -> str:
        return self.about(members).alias or members.name

    def with_note(self, note: Note) -> "Notes":
        """These notes with `note` in place of the one on the same vertices. An empty one goes."""
        by_members = {each.members: each for each in (*self.entries, note)}
        kept = tuple(each for each in by_members.values() if each.alias or each.tag or each.text)
        return replace(self, entries=kept)

    def columns(self, ids: pd.Index) -> dict[str, Any]:
        """The alias, tag and note of each id. What is said of a set is said of each member."""
        columns = {}
        for title, name in (("alias", "alias"), ("tag", "tag"), ("note", "text")):
            texts = np.full(len(ids), "", object)
            for note in filter(attrgetter(name), self.entries):
                places = positions_in(ids, note.members.ids)
                places = places[places >= 0]
                joint = np.where(texts[places] == "", "", "; ").astype(object)
                texts[places] += joint + getattr(note, name)
            columns[title] = pd.Series(texts, dtype="str").mask(texts == "").array
        return columns
