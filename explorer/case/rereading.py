"""What carries over when the same files are read in another way."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from explorer.case.case import Case, weighting_of
from explorer.case.notes import Note, Notes
from explorer.case.sources import has_points
from explorer.case.state import LAST_LEVEL, PageState, VertexSet
from explorer.core.errors import InputError
from explorer.core.lookup import Matcher, positions_in
from explorer.core.options import OF_ROWS, OF_VERTICES, ReadOptions, RowFilter
from explorer.progress import Progress
from explorer.reading import Records
from explorer.reading.filtering import failing, persons
from explorer.reading.inputs import chosen_weight
from explorer.reading.weighing import has_period, period_of

Spellings = dict[str, list[str]]  # for an earlier id, the ids that stand for it now


class Carried(NamedTuple):
    """The settings that had to change, the ids that did, and what to tell the user."""

    settings: dict[str, Any]
    spellings: Spellings
    notice: str


def read_with(state: PageState, options: ReadOptions) -> PageState:
    """Points are first shown whole, in the colours of their dominant sets."""
    if has_points(options) == has_points(state.options):
        return state.changed(options=options)
    look = PageState(level=LAST_LEVEL, colour="set") if has_points(options) else PageState()
    return state.changed(options=options, level=look.level, colour=look.colour)


def carried_over(case: Case, state: PageState, progress: Progress) -> Carried:
    """Fit the filter and the notes, which may stem from another reading, to the state's rows."""
    records = case.dataset(state, progress).records
    kept, lifted = _fitted(state.filter, records)
    plain = weighting_of(kept)
    if kept != plain and not case.graph(replace(state, filter=kept), progress).edge_count:
        kept, lifted = plain, ["all filters, which would leave no tie"]
    settings = {"filter": kept} if kept != state.filter else {}
    if _fitted(state.laid_out_by, records)[1]:
        settings["laid_out_by"] = plain
    notice = f"Lifted, since the files are now read in another way: {'; '.join(lifted)}."
    return Carried(settings, _spellings(_ids_in(case.notes), records), notice if lifted else "")


def _fitted(row_filter: RowFilter, records: Records) -> tuple[RowFilter, list[str]]:
    """The filter without what these rows cannot answer, and that in words."""
    lifted, kept = [], row_filter
    if kept.weight and not _suits(RowFilter(weight=kept.weight), records):
        lifted.append(f"the weighting by {kept.weight}")
        kept = replace(kept, weight=None, min_weight=0.0)
    if not _suits(RowFilter(since=kept.since, until=kept.until), records):
        lifted.append("the period")
        kept = replace(kept, since=None, until=None)
    where = tuple(each for each in kept.where if _suits(RowFilter(where=(each,)), records))
    lifted += [f"the filter by {each.column}" for each in kept.where if each not in where]

    matcher = Matcher(records.ids, records.attributes)
    excluded = matcher.match(kept.exclude)
    if excluded.missing:
        lifted.append(f"the exclusion of {', '.join(excluded.missing)}")
    found = matcher.match(each for pair in kept.merged for each in pair).found
    merged: list[tuple[str, str]] = []
    for pair in kept.merged:
        ids = list(dict.fromkeys(each for end in pair for each in records.ids[found.get(end, [])]))
        pairs = tuple((ids[0], other) for other in ids[1:])
        if found.keys() >= set(pair) and _suits(RowFilter(merged=pairs), records):
            merged += pairs
        else:
            lifted.append("the merging of {} and {}".format(*pair))
    exclude = tuple(records.ids[excluded.vertices])
    return replace(kept, where=where, exclude=exclude, merged=tuple(merged)), lifted


def _suits(row_filter: RowFilter, records: Records) -> bool:
    """A bad or doubtful cell does not count against a filter: the user is asked about that."""
    if has_period(row_filter) and records.time is None:
        return False
    try:
        chosen_weight(row_filter.weight or records.default_weight, records.weight_choices, "")
        period_of(row_filter, records.calendar)
        if row_filter.merged:
            persons(records, row_filter, records.sides)
        for of in (OF_ROWS, OF_VERTICES) if row_filter.where else ():
            failing(records, row_filter, of)
    except InputError:
        return False
    return True


def _ids_in(notes: Notes) -> set[str]:
    ids = {each for note in notes.entries for each in note.members.ids}
    ids.update(*notes.moved.values())
    return ids.union(*(_ids_of_view(view.settings) for view in notes.views))


def _sets_of_view(settings: dict[str, Any]) -> list[dict[str, Any]]:
    scopes = [scope["members"] for scope in settings.get("scopes", ())]
    return [members for members in (settings.get("picked"), *scopes) if members]


def _ids_of_view(settings: dict[str, Any]) -> set[str]:
    return {each for members in _sets_of_view(settings) for each in members["ids"]}


def _spellings(ids: set[str], records: Records) -> Spellings:
    """An id that is gone without a trace is left as it is, so that its notes are not lost."""
    if not (listed := sorted(ids)):
        return {}
    places = positions_in(records.ids, listed)
    gone = [each for each, place in zip(listed, places, strict=True) if place < 0]
    found = Matcher(records.ids).match(gone).found
    return {old: records.ids[vertices].tolist() for old, vertices in found.items()}


def respelt(notes: Notes, spellings: Spellings) -> dict[str, Any]:
    """The fields of the notes that change. The watch list needs none: it is matched as typed."""

    def now(ids: Iterable[str]) -> list[str]:
        return sorted({new for old in ids for new in spellings.get(old, [old])})

    def in_json(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: now(v) if key == "ids" else in_json(v) for key, v in value.items()}
        return list(map(in_json, value)) if isinstance(value, list | tuple) else value

    if not spellings:
        return {}
    entries: dict[VertexSet, Note] = {}
    for note in notes.entries:
        ids = now(note.members.ids)
        for group in [[each] for each in ids] if len(note.members.ids) == 1 else [ids]:
            members = VertexSet.of(group, note.members.name)
            entries[members] = _joined(members, entries.get(members, note), note)
    return {
        "entries": tuple(entries.values()),
        "views": tuple(replace(view, settings=in_json(view.settings)) for view in notes.views),
        "moved": {
            layout: {now([old])[0]: at for old, at in places.items()}
            for layout, places in notes.moved.items()
        },
    }


def _joined(members: VertexSet, one: Note, other: Note) -> Note:
    """Two spellings of a number may each have had a note."""
    both = ((one.alias, other.alias), (one.tag, other.tag), (one.text, other.text))
    return Note(members, *("; ".join(filter(None, dict.fromkeys(texts))) for texts in both))
