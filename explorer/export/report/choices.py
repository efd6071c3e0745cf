"""What the sender of a report can allow, and what is proposed."""

from collections.abc import Sequence
from typing import NamedTuple

from explorer.core.arrays import IntegerArray
from explorer.core.errors import InputError
from explorer.core.vertices import vertices_named
from explorer.export.report import contents
from explorer.export.report.marking import marked
from explorer.export.report.naming import Disclosure
from explorer.reading.filtering import excluded_vertices
from explorer.viewmodel.view import View

FEW_PICKED = 30  # a larger set is named only if the sender says so


class Group(NamedTuple):
    """Ids that the sender may name for one reason. `role` is a field of `Disclosure`."""

    key: str
    title: str
    role: str
    is_usual: bool
    ids: list[str]


class Words(NamedTuple):
    """A text that the user or the input wrote, and that a report could hold."""

    kind: str  # "name", "caption", "filter", "note" or "remark"
    title: str
    text: str


def groups_of(view: View) -> list[Group]:
    records, notes = view.records, view.notes
    picked = list(view.picked.ids) if view.picked else []
    watched = records.ids[view.matcher.match_list(notes.watch).vertices].tolist()
    noted = [note.members.ids[0] for note in notes.entries if len(note.members.ids) == 1]
    excluded = records.ids[excluded_vertices(records, view.state.filter)].tolist()
    picks = [step.picked for _, step in contents.steps_of(view, view) if step and step.picked]
    shown = [each for pick in picks if len(pick.ids) <= FEW_PICKED for each in pick.ids]
    central = contents.singled_out(view)
    shown = [each for each in shown if each not in central]
    groups = [
        Group("central", "In findings and top scores", "named", True, central),
        Group("shown", "Picked in saved views", "named", False, shown),
        Group("picked", "Picked", "featured", len(picked) <= FEW_PICKED, picked),
        Group("watched", "On the watch list", "featured", False, watched),
        Group("noted", "With a note", "featured", False, noted),
        Group("excluded", "Excluded", "featured", False, excluded),
    ]
    return [group._replace(ids=list(dict.fromkeys(group.ids))) for group in groups if group.ids]


def words_of(view: View) -> list[Words]:
    """Each text once, even if it occurs in several places."""
    words = [Words("name", "Name of the case", view.case.name)]
    checksums = view.case.dataset(view.state, view.progress).checksums
    words += [Words("name", "Name of a file", each.name) for each in checksums]
    words += [Words("filter", "Filter", text) for text, _ in contents.typed_filters(view)]
    for number, (caption, step) in enumerate(contents.steps_of(view, view), 1):
        words.append(Words("caption", f"Caption {number}", caption))
        filters = contents.typed_filters(step) if step else []
        words += [Words("filter", f"Filter in view {number}", text) for text, _ in filters]
    for note in view.notes.entries:
        about = view.title_of(note.members) + (", if named" if len(note.members.ids) == 1 else "")
        texts = {"Alias of": note.alias, "Tag of": note.tag, "Note on": note.text}
        words += [Words("note", f"{what} {about}", text) for what, text in texts.items()]
    words.append(Words("remark", "Remarks on the input", contents.remarks(view)))
    first = {each.text: each for each in reversed(words)}
    return [each for each in dict.fromkeys(words) if each.text and first[each.text] == each]


def proposed_words(view: View) -> list[tuple[Words, list[str], bool]]:
    """For the dialog: each text, its `marked` pieces, and whether it starts ticked."""
    words = words_of(view)
    return [
        (each, pieces, len(pieces) == 1 and each.kind in ("name", "caption"))
        for each, pieces in zip(words, marked(view, [each.text for each in words]), strict=True)
    ]


def usual_disclosure(
    view: View,
    title: str | None = None,
    names: Sequence[str] = (),
    anonymous: bool = False,
    attributes: Sequence[str] = (),
    notes: bool = False,
    own_words: bool = False,
) -> Disclosure:
    """For the command and `save`, where nobody looks first: no words go in unless asked for.

    It names those whom the page would propose, and `names`. An `anonymous` one has only `names`.
    """
    roles = {"named": [], "featured": view.records.ids[_to_name(view, names)].tolist()}
    for group in [] if anonymous else groups_of(view):
        roles[group.role] += group.ids if group.is_usual else []
    columns = (attributes,) if isinstance(attributes, str) else tuple(attributes)
    for column in set(columns).difference(view.records.attributes):
        known = ", ".join(view.records.attributes) or "none"
        raise InputError(f'There is no attribute "{column}" to show. The vertices have {known}.')
    texts = []
    if own_words:
        texts += [each.text for each in words_of(view) if each.kind not in ("note", "remark")]
    if notes:
        texts += [text for note in view.notes.entries for text in (note.alias, note.tag, note.text)]
    words = {text: text for text in texts}
    return Disclosure(title or "", tuple(roles["named"]), tuple(roles["featured"]), columns, words)


def _to_name(view: View, names: Sequence[str]) -> IntegerArray:
    """A text may be an alias too, and a name that several have names them all."""
    texts = [names] if isinstance(names, str) else names
    if not isinstance(texts, list | tuple) or not all(isinstance(each, str) for each in texts):
        graph = view.whole.graph
        texts = graph.ids[vertices_named(graph, names)].tolist()
    matches = view.matcher.match(texts)
    if matches.missing:
        raise InputError(f'There is no vertex "{matches.missing[0]}" to name. Give its id or name.')
    return matches.vertices
