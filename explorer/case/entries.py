"""A case as many small entries, so that a change to one of them leaves all others alone.

Each entry has a key, whose first word is its kind. A change gives new values for some keys, and
None for those that go. It is all that is saved, shared with other tabs, or undone.
"""

from collections.abc import Iterator
from dataclasses import fields, replace
from operator import attrgetter
from typing import Any

import msgspec

from explorer.case.inputs import Input
from explorer.case.notes import Note, Notes, SavedView
from explorer.case.rereading import read_with
from explorer.case.state import Lifetime, PageState, VertexSet, parse_settings
from explorer.core.options import ReadOptions

Key = tuple[str, ...]
Entries = dict[Key, Any]

# The type of each kind's value, and what follows the kind in its key.
KINDS: dict[str, Any] = {
    "name": str,
    "erased": float,  # the time at which it was
    "known_by": bool,  # the identity of data that the case was opened with
    "input": Input,  # path
    "option": Any,  # a field of `ReadOptions`
    "override": Any,  # table, option
    "exclude": bool,  # id
    "merge": bool,  # id, id
    "watch": str,
    "note": tuple[VertexSet, str],  # digest of the members, field
    "view": SavedView,  # id
    "moved": tuple[float, float],  # layout, id
    "setting": Any,  # a field of `PageState`, as some tab last had it
}
NAME, ERASED, WATCH = ("name",), ("erased",), ("watch",)
_DECISIONS = ("input", "option", "override", "exclude", "merge")
_NOTE_FIELDS = ("alias", "tag", "text")


def difference(before: Entries, after: Entries) -> Entries:
    """The change that turns one into the other."""
    gone = dict.fromkeys(key for key in before if key not in after)
    return gone | {key: value for key, value in after.items() if before.get(key) != value}


def applied(entries: Entries, change: Entries) -> Entries:
    return {key: value for key, value in (entries | change).items() if value is not None}


def of_kind(entries: Entries, kind: str) -> Iterator[tuple[Key, Any]]:
    """The rest of each key, with its value."""
    return ((key[1:], value) for key, value in entries.items() if key[0] == kind)


def decisions_in(entries: Entries) -> Entries:
    """Those entries that decide what the network is, in every tab."""
    return {key: value for key, value in entries.items() if key[0] in _DECISIONS}


def inputs_in(entries: Entries) -> list[Input]:
    return [each for _, each in of_kind(entries, "input")]


def sheets_in(entries: Entries) -> set[str]:
    """The sheets that were chosen. Two sheets of one workbook need have nothing in common."""
    options = (*of_kind(entries, "option"), *of_kind(entries, "override"))
    return {value for key, value in options if key[-1] == "sheet"}


def input_entries(*inputs: Input) -> Entries:
    return {("input", each.path): each for each in inputs}


def decision_entries(state: PageState) -> Entries:
    """How a state reads the files, and whom it excludes and merges."""
    options, entries = state.options, Entries()
    for each in fields(options):
        value = getattr(options, each.name)
        if each.name not in ("nodes", "overrides") and value != each.default:
            entries["option", each.name] = _as_json(value)
    for table, option, value in options.overrides:
        entries["override", table, option] = _as_json(value)
    entries |= {("exclude", each): True for each in state.filter.exclude}
    return entries | {("merge", *pair): True for pair in state.filter.merged}


def with_decisions(state: PageState, entries: Entries, nodes: tuple[str, ...]) -> PageState:
    """The inverse of `decision_entries`. `nodes` are the paths of the tables of names."""
    given = {name: value for (name,), value in of_kind(entries, "option")}
    overrides = sorted((*key, value) for key, value in of_kind(entries, "override"))
    options = msgspec.convert(given | {"overrides": overrides, "nodes": nodes}, ReadOptions)
    exclude = tuple(each for (each,), _ in of_kind(entries, "exclude"))
    merged = tuple((kept, other) for (kept, other), _ in of_kind(entries, "merge"))
    row_filter = replace(state.filter, exclude=exclude, merged=merged)
    return replace(read_with(state, options), filter=row_filter)


def setting_entries(state: PageState) -> Entries:
    """A tab's lasting settings, with which the next tab begins."""
    own = replace(state, filter=replace(state.filter, exclude=(), merged=()))
    settings = own.to_json(Lifetime.AUTOMATICALLY)
    return {("setting", name): value for name, value in settings.items() if name != "options"}


def settings_in(entries: Entries) -> dict[str, Any]:
    return parse_settings({name: value for (name,), value in of_kind(entries, "setting")})


def note_entries(notes: Notes) -> Entries:
    entries: Entries = {WATCH: notes.watch} if notes.watch else {}
    for note in notes.entries:
        texts = {name: getattr(note, name) for name in _NOTE_FIELDS if getattr(note, name)}
        for name, text in texts.items():
            entries["note", note.members.digest, name] = note.members, text
    for place, view in enumerate(notes.views):
        numbered = view if view.id else replace(view, id=str(place), rank=place)
        entries["view", numbered.id] = numbered
    for layout, positions in notes.moved.items():
        entries |= {("moved", layout, vertex): tuple(at) for vertex, at in positions.items()}
    return entries


def notes_in(entries: Entries) -> Notes:
    """The inverse of `note_entries`."""
    notes: dict[str, Note] = {}
    for (digest, name), (members, text) in of_kind(entries, "note"):
        notes[digest] = replace(notes.get(digest) or Note(members), **{name: text})
    moved: dict[str, dict[str, tuple[float, float]]] = {}
    for (layout, vertex), position in of_kind(entries, "moved"):
        moved.setdefault(layout, {})[vertex] = position
    views = sorted((view for _, view in of_kind(entries, "view")), key=attrgetter("rank", "id"))
    return Notes(entries.get(WATCH, ""), tuple(notes.values()), tuple(views), moved)


def reversal(before: Entries, change: Entries, now: Entries) -> Entries:
    """What takes `change` back, but for the entries that somebody has changed again since."""
    back = {key: before[key] for key, value in change.items() if now.get(key) == value}
    if WATCH in change and WATCH not in back:  # one text, of which each line is a matter of its own
        old, new, lines = ((each.get(WATCH) or "").splitlines() for each in (before, change, now))
        kept = [line for line in lines if line in old or line not in new]
        restored = [line for line in old if line not in new and line not in lines]
        back[WATCH] = "\n".join(kept + restored) or None
    return back


def _as_json(value: Any) -> Any:
    """As it comes back from the disk, so that the two compare equal."""
    return msgspec.json.decode(msgspec.json.encode(value))
