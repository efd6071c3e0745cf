"""What may be done with files that were just opened: go on with a case, add to one, or begin."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from explorer.case import entries as kinds
from explorer.case.case import Case
from explorer.case.entries import Entries
from explorer.case.inputs import Input, earlier_versions, plain_name
from explorer.case.store import CaseStore
from explorer.case.stored import StoredCase

MOST_OFFERED = 3  # of the earlier cases that the files resemble


class Choice(NamedTuple):
    """To open `case` after making `change`. Without a case, to begin a new one."""

    label: str
    detail: str
    case: StoredCase | None
    change: Entries


def choices_for(
    store: CaseStore, given: Case, inputs: Sequence[Input], current: StoredCase | None
) -> list[Choice]:
    """The likeliest comes first. If there is only one, nobody needs to be asked.

    `current` is the case that the files were dropped on, if it can take more.
    """
    store.refresh()
    is_workspace = given.source.is_workspace
    new = Choice("Open as a new case", "It begins without notes.", None, {})
    if is_workspace:
        new = Choice("Open it as it was saved", "It becomes a case of its own.", None, {})
    if same := _same_case(store, given, inputs):
        going_on = _going_on(same, given, inputs)
        digests = {each.digest for each in inputs}
        has_more = any(not each.holds_names and each.digest not in digests for each in same.inputs)
        if is_workspace and same.has_work and inputs[0].was_dropped:
            return [going_on._replace(detail="With all that you have done since."), new]
        return [going_on, new] if has_more and inputs[0].was_dropped else [going_on]
    if is_workspace:
        return [new]
    if current and _holds(current, inputs):
        return [_going_on(current, given, inputs), new]
    others = [case for case in store.own if case.has_work and not case.is_erased]
    similar = [
        case
        for case in others
        if case is not current and _suits(case, given) and _resembles(case, given, inputs)
    ]
    choices = [_going_on(case, given, inputs) for case in similar[:MOST_OFFERED]]
    if current:
        if earlier_versions(inputs, current.inputs):
            choices = [_going_on(current, given, inputs), _adding(current, inputs), *choices]
        else:
            choices.append(_adding(current, inputs))
    return [*choices, new]


def replacing(case: StoredCase, old: Input, new: Input) -> Entries:
    """The new file takes over the role of the old one, and the answers that were given about it."""
    change: Entries = {("input", old.path): None}
    change |= kinds.input_entries(replace(new, holds_names=old.holds_names))
    for (table, option), value in kinds.of_kind(case.entries, "override"):
        if table.startswith(old.name) and not table[len(old.name) :][:1].isalnum():
            change["override", table, option] = None
            change["override", new.name + table.removeprefix(old.name), option] = value
    return change


def as_they_are_now(case: StoredCase) -> Entries:
    """The change that follows the case's own files, which may have grown since it was open."""
    present = (each for each in case.inputs if not each.was_dropped and Path(each.path).exists())
    now = (Input.of(Path(each.path), each.holds_names) for each in present)
    return kinds.input_entries(*(each for each in now if each not in case.inputs))


def _same_case(store: CaseStore, given: Case, inputs: Sequence[Input]) -> StoredCase | None:
    """The latest that has just these files, or that was opened with them and still has them."""

    def contents(listed: Sequence[Input]) -> set[tuple[str, bool]]:
        return {(each.digest, each.holds_names) for each in listed}

    known = store.known_by(given.source.identity)
    known += [c for c in store.own if not c.is_erased and contents(c.inputs) == contents(inputs)]
    return next((case for case in known if _suits(case, given) and _holds(case, inputs)), None)


def _going_on(case: StoredCase, given: Case, inputs: Sequence[Input]) -> Choice:
    """Options that come with the files win over the case's own, but take nothing else away."""
    change = {} if given.source.is_workspace else kinds.decision_entries(given.start)
    change |= as_they_are_now(case) | {("known_by", given.source.identity): True}
    earlier, said = earlier_versions(inputs, case.inputs), []
    for new in inputs:
        if not (old := earlier.get(new)):
            change |= kinds.input_entries(new)
            said.append(f"{new.name} is added.")
        elif old.digest != new.digest or not _is_intact(case, old):
            change |= replacing(case, old, new)
            replaced = "the earlier one" if old.name == new.name else old.name
            said.append(f"{new.name} replaces {replaced}.")
    detail = " ".join([*said, "Its notes, answers and views stay."])
    return Choice(f"Go on with “{case.name}”", detail, case, change)


def _adding(case: StoredCase, inputs: Sequence[Input]) -> Choice:
    digests = {each.digest for each in case.inputs}
    change = kinds.input_entries(*(each for each in inputs if each.digest not in digests))
    return Choice(f"Add to “{case.name}”", "All its files stay, and its notes.", case, change)


def _is_intact(case: StoredCase, given: Input) -> bool:
    path = case.storage.location(given)
    return path.exists() and (given.was_dropped or Input.of(path).digest == given.digest)


def _holds(case: StoredCase, inputs: Sequence[Input]) -> bool:
    """Notes from before cases had inputs know their files by their identity alone."""
    digests = {each.digest for each in case.inputs}
    return not digests or all(each.digest in digests for each in inputs)


def _suits(case: StoredCase, given: Case) -> bool:
    sheets = kinds.sheets_in(kinds.decision_entries(given.start))
    return not sheets or sheets == kinds.sheets_in(case.entries)


def _resembles(case: StoredCase, given: Case, inputs: Sequence[Input]) -> bool:
    if case.inputs:
        return bool(earlier_versions(inputs, case.inputs))
    return plain_name(case.name) == plain_name(given.name)
