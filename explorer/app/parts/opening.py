"""Opening files: as a new case, as the next version of an earlier one, or as more for this one."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.case import Case, PageState
from explorer.case.case import weighting_of
from explorer.case.choices import Choice, choices_for, replacing
from explorer.case.entries import ERASED, Entries, applied, input_entries, inputs_in
from explorer.case.inputs import Input
from explorer.case.sources import has_points
from explorer.case.stored import StoredCase
from explorer.case.workspace import open_case
from explorer.core.errors import InputError
from explorer.core.options import VERTICES, RowFilter
from explorer.viewmodel.markup import render
from explorer.viewmodel.readings import tables_of

RECALLED = "Your earlier work on “{}” is back."


@dataclass(eq=False)
class Offer:
    """Files that could belong to more than one case. Tabs that were forked share it."""

    given: Case
    inputs: list[Input]
    choices: list[Choice]
    new: StoredCase | None = None  # if it is shown while the offer waits
    taken: StoredCase | None = None


def open_given(
    session: Session, given: Case, paths: Sequence[Path], were_dropped: bool = False
) -> None:
    """Open a case that was made from `paths`, or else from a graph."""
    store = session.store
    if not paths:
        stored = store.without_files(given)
        session.go_to(stored, level=given.start.level)
        session.notice = RECALLED.format(stored.name) if stored.has_work else ""
        return
    given.source.identity  # noqa: B018 - waits for the checksums, which are then known
    inputs = [Input.of(path, was_dropped=were_dropped) for path in paths]
    inputs += [Input.of(Path(path), holds_names=True) for path in given.start.options.nodes]
    store.adopt(given, inputs)
    current = session.stored if session.case and _takes_files(session.stored) else None
    choices = choices_for(store, given, inputs, current)
    if choices[-1].case is None and (detail := _as_names(session, given)):
        names = input_entries(replace(inputs[0], holds_names=True))
        label = f"Use as names and attributes for “{session.stored.name}”"
        choices = [Choice(label, detail, session.stored, names), choices[-1]]
    offer = session.offer = Offer(given, inputs, choices)
    if len(choices) == 1:
        take_offer(session, 0)
    elif not session.case:
        offer.new = store.begin(given, inputs)
        session.go_to(offer.new)


@part("offer", needs_case=False)
def offer(session: Session) -> str:
    if not session.offer or session.offer.taken:
        return ""
    return render("offer", offer=session.offer, may_go_back=not session.offer.new)


@command
def take_offer(session: Session, number: int) -> None:
    offer: Offer | None = session.offer
    if not offer or not 0 <= number < len(offer.choices):
        raise InputError("That has been settled. Open the files again.")
    choice, store = offer.choices[number], session.store
    stored = choice.case or offer.new or store.begin(offer.given, offer.inputs)
    session.go_to(stored, choice.change, **(_given_settings(session, offer, stored)))
    is_shown = session.case and session.case.id == stored.id
    if choice.case and stored.has_work and not is_shown:
        session.notice = RECALLED.format(stored.name)
    if choice.case and offer.new and not offer.new.has_work:
        offer.new.change({ERASED: time.time()}, is_work=False)
    offer.taken, session.offer = stored, None


@command
def drop_offer(session: Session) -> None:
    session.offer = None


def _given_settings(session: Session, offer: Offer, stored: StoredCase) -> dict[str, Any]:
    """Filters from the command line win over those that the case was left with."""
    given = offer.given.start.filter
    if offer.given.source.is_workspace or given == RowFilter():
        return {}
    values = {each.name: getattr(given, each.name) for each in fields(given)}
    named = {name: value for name, value in values.items() if value != getattr(RowFilter(), name)}
    row_filter = replace(stored.settings.get("filter", PageState().filter), **named)
    return {"filter": row_filter, "laid_out_by": weighting_of(row_filter)}


def _takes_files(stored: StoredCase) -> bool:
    return any(not each.holds_names for each in stored.inputs)


def _as_names(session: Session, given: Case) -> str:
    """Why a single table without ties seems to describe the open network, if it does."""
    if not (given.source.paths and takes_names(session)):
        return ""
    tables = tables_of(given, given.start.options)
    if len(tables) != 1 or not ((table := tables[0]).layout == VERTICES or table.question):
        return ""
    columns = zip(*table.rows, strict=False)
    known = max((len(session.view.matcher.match(cells).found) for cells in columns), default=0)
    return f"{known} of its first {len(table.rows)} rows are found there." if known else ""


def takes_names(session: Session) -> bool:
    """Whether a table of names can be added to the open network."""
    if not (case := session.case) or has_points(session.state.options):
        return False
    return bool(case.source.paths) or case.source.is_workspace


@part("inputs", is_slow=True, is_shown=lambda state: state.panel == "data", needs_case=False)
def inputs(session: Session) -> str:
    if not (session.case or session.question):
        return ""
    case = session.subject[0]
    listed = _inputs_of(session)
    logs = sum(not each.holds_names for each in listed)
    return render("inputs", case=case, inputs=listed, logs=logs, takes_names=takes_names(session))


def _inputs_of(session: Session) -> list[Input]:
    """With those that are still being read, or are in question."""
    case = session.subject[0]
    return inputs_in(applied(session.store[case.id].entries, session.pending_for(case)))


def _input_with(session: Session, digest: str) -> Input:
    for each in _inputs_of(session):
        if each.digest == digest:
            return each
    raise InputError("That file is no longer part of the case.")


def _change_files(session: Session, change: Entries) -> None:
    case, state = session.subject
    session.open(case, state.changed(inspected=None), change)


@command
def open_uploads(session: Session, keys: list[str], role: str) -> None:
    """`role` is "network", "more", "nodes", or the digest of the input that they replace."""
    if not (paths := session.uploads.gather(keys) if session.uploads else []):
        raise InputError("There are no files in that folder.")
    if role == "network":
        open_given(session, open_case(paths), paths, were_dropped=True)
        return
    if role == "nodes" and not takes_names(session):
        raise InputError("Names can be added only to a network that is read from files of ties.")
    dropped = [Input.of(path, role == "nodes", was_dropped=True) for path in paths]
    known = {each.digest for each in _inputs_of(session)}
    if not (new := [each for each in dropped if each.digest not in known]):
        raise InputError("The case has that file already.")
    change = input_entries(*new)
    if role not in ("more", "nodes"):
        change |= replacing(
            session.store[session.subject[0].id], _input_with(session, role), new[0]
        )
    _change_files(session, change)


@command
def remove_input(session: Session, digest: str) -> None:
    removed = _input_with(session, digest)
    if [removed] == [each for each in _inputs_of(session) if not each.holds_names]:
        raise InputError("A case needs one file of ties. Replace it, or erase the case.")
    _change_files(session, {("input", removed.path): None})
