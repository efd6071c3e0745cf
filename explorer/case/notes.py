"""What the user has written about a case. All browser tabs that show the case share it."""

import secrets
import time
from collections.abc import Mapping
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

    def joined(self, other: "Note") -> "Note":
        """With what `other` says and this one does not."""
        texts = (self.alias, other.alias), (self.tag, other.tag), (self.text, other.text)
        return Note(self.members, *(_both(*pair) for pair in texts))


@dataclass(frozen=True)
class SavedView:
    """A step of a talk. `settings` is a `PageState` as JSON."""

    caption: str
    settings: dict[str, Any]
    id: str = ""  # the same in all tabs, whatever comes before it
    rank: float = 0.0  # views are shown in ascending order of this

    @classmethod
    def of(cls, caption: str, state: PageState) -> "SavedView":
        """How files are read and who is who are no part of it, so mending them mends all views."""
        settings = replace(state, filter=replace(state.filter, merged=())).to_json(
            Lifetime.IN_VIEWS
        )
        del settings["options"]
        return cls(caption, settings, secrets.token_hex(6), time.time())

    def applied_to(self, state: PageState) -> PageState:
        """What a view does not mention has its default. Another case is for its caller to find."""
        defaults = PageState(laid_out_by=state.laid_out_by).kept(Lifetime.IN_VIEWS)
        shown = state.changed(
            **defaults | parse_settings(self.settings) | {"options": state.options}
        )
        merged = tuple(dict.fromkeys(state.filter.merged + shown.filter.merged))
        return replace(shown, filter=replace(shown.filter, merged=merged)).without_other_case()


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

    def with_merge(self, kept: str, absorbed: str) -> "Notes":
        """Whatever is said of the absorbed id is now said of the kept one too."""
        return self.with_note(self.about_vertex(kept).joined(self.about_vertex(absorbed)))

    def columns(self, ids: pd.Index, merged: Mapping[str, str]) -> dict[str, Any]:
        """The alias, tag and note of each id. What is said of a set is said of each member.

        `merged` has, for each id that was absorbed, the one that stands for it.
        """
        columns = {}
        for title, name in (("alias", "alias"), ("tag", "tag"), ("note", "text")):
            texts = np.full(len(ids), "", object)
            for note in filter(attrgetter(name), self.entries):
                places = positions_in(ids, [merged.get(each, each) for each in note.members.ids])
                places = places[places >= 0]
                texts[places] = [_both(text, getattr(note, name)) for text in texts[places]]
            columns[title] = pd.Series(texts, dtype="str").mask(texts == "").array
        return columns


def _both(one: str, other: str) -> str:
    is_said = f"; {other}; " in f"; {one}; "
    return one if is_said else "; ".join(filter(None, (one, other)))
