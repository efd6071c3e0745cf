"""What carries over when a case gets other files, or its files are read in another way."""

import textwrap
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import pandas as pd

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
    settings: dict[str, Any]  # those of the state that had to change
    decided: RowFilter  # all exclusions and merges, respelt; also those that do not apply now
    spellings: Spellings
    notice: str


def read_with(state: PageState, options: ReadOptions) -> PageState:
    """Points are first shown whole, in the colours of their dominant sets."""
    if has_points(options) == has_points(state.options):
        return state.changed(options=options)
    look = PageState(level=LAST_LEVEL, colour="set") if has_points(options) else PageState()
    return state.changed(options=options, level=look.level, colour=look.colour)


def carried_over(case: Case, state: PageState, is_new_reading: bool, progress: Progress) -> Carried:
    """Fit a state to its rows. The decisions about ids that are absent now are kept for later."""
    records = case.dataset(state, progress).records
    decided = _respelt_decisions(state.filter, records)
    kept, lifted = _applicable(decided, records)
    settings: dict[str, Any] = {"filter": kept}
    if _applicable(state.laid_out_by, records)[1]:
        settings["laid_out_by"] = weighting_of(state.laid_out_by)
    if state.baseline and (is_new_reading or _applicable(state.baseline.filter, records)[1]):
        settings["baseline"] = None
    if not is_new_reading:
        return Carried(settings, decided, {}, "")
    kept, unsuited = _fitted(kept, records)
    plain, lifted = weighting_of(kept), lifted + unsuited
    if kept != plain and not case.graph(replace(state, filter=kept), progress).edge_count:
        kept, lifted = plain, ["all filters, which would leave no tie"]
    settings["filter"] = kept
    if _fitted(state.laid_out_by, records)[1]:
        settings["laid_out_by"] = plain
    notice = f"Lifted, since it does not fit the rows as they are now: {'; '.join(lifted)}."
    spellings = _spellings(_ids_in(case.notes), records)
    return Carried(settings, decided, spellings, notice if lifted else "")


def _respelt_decisions(row_filter: RowFilter, records: Records) -> RowFilter:
    """The command line may have given names for ids."""
    named = {*row_filter.exclude, *chain(*row_filter.merged)}
    if not (spellings := _spellings(named, records, records.attributes)):
        return row_filter
    merged = []
    for pair in row_filter.merged:
        first, *others = _now(pair, spellings)
        merged += [(first, other) for other in others]
    return replace(row_filter, exclude=_now(row_filter.exclude, spellings), merged=tuple(merged))


def _applicable(row_filter: RowFilter, records: Records) -> tuple[RowFilter, list[str]]:
    """Without the exclusions and merges that these rows do not allow, and those in words."""
    absent = set(_absent({*row_filter.exclude, *chain(*row_filter.merged)}, records))
    exclude = tuple(each for each in row_filter.exclude if each not in absent)
    merged = tuple(pair for pair in row_filter.merged if absent.isdisjoint(pair))
    if records.sides:
        merged = tuple(pair for pair in merged if _suits(RowFilter(merged=(pair,)), records))
    lifted = [f"the merging of {a} and {b}" for a, b in row_filter.merged if (a, b) not in merged]
    if gone := [each for each in row_filter.exclude if each in absent]:
        lifted.append(f"the exclusion of {textwrap.shorten(', '.join(gone), 200)}")
    return replace(row_filter, exclude=exclude, merged=merged), lifted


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
    return replace(kept, where=where), lifted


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


def _absent(ids: set[str], records: Records) -> list[str]:
    if not (listed := sorted(ids)):
        return []
    places = positions_in(records.ids, listed)
    return [each for each, place in zip(listed, places, strict=True) if place < 0]


def _spellings(
    ids: set[str], records: Records, attributes: pd.DataFrame | None = None
) -> Spellings:
    """An id that is gone without a trace is left as it is, so that its notes are not lost."""
    if not (gone := _absent(ids, records)):
        return {}
    found = Matcher(records.ids, attributes).match(gone).found
    return {old: records.ids[vertices].tolist() for old, vertices in found.items()}


def _now(ids: Iterable[str], spellings: Spellings) -> tuple[str, ...]:
    return tuple(dict.fromkeys(new for old in ids for new in spellings.get(old, [old])))


def respelt(notes: Notes, spellings: Spellings) -> Notes:
    """The watch list needs no change: it is matched as it was typed."""

    def in_json(value: Any, key: str = "") -> Any:
        if key == "ids":
            return sorted(_now(value, spellings))
        if isinstance(value, dict):
            return {key: in_json(inner, key) for key, inner in value.items()}
        return list(map(in_json, value)) if isinstance(value, list | tuple) else value

    if not spellings:
        return notes
    entries: dict[VertexSet, Note] = {}
    for note in notes.entries:
        ids = _now(note.members.ids, spellings)
        for group in [(each,) for each in ids] if len(note.members.ids) == 1 else [ids]:
            members = VertexSet.of(group, note.members.name)
            entries[members] = entries.get(members, Note(members)).joined(note)
    views = tuple(replace(view, settings=in_json(view.settings)) for view in notes.views)
    moved = {
        layout: {_now([old], spellings)[0]: at for old, at in places.items()}
        for layout, places in notes.moved.items()
    }
    return Notes(notes.watch, tuple(entries.values()), views, moved)
