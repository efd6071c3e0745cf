"""What a tab can undo: small steps, each with words that say what it was."""

import textwrap
from collections.abc import Hashable
from dataclasses import fields
from typing import Any, NamedTuple

from explorer.case.entries import Entries
from explorer.case.state import Invalidates, PageState

LONGEST = 500
# What an entry's change is called when it is set, and when it goes. The first that fits is used.
_WORDS = {
    "erased": ("erasing the case", "restoring the case"),
    "input": ("the change of files",) * 2,
    "option": ("the change in how the files are read",) * 2,
    "override": ("the change in how a file is read",) * 2,
    "merge": ("merging {}", "parting {}"),
    "exclude": ("excluding {}", "bringing back {}"),
    "note": ("the change to a note", "deleting a note"),
    "watch": ("the change to the watch list",) * 2,
    "view": ("the change to the saved views", "deleting a saved view"),
    "moved": ("the drag", "putting back what was dragged"),
    "name": ("the new name",) * 2,
}
# The tab's own settings whose change is a step. Moving the slider or turning a page is none.
_SETTING_WORDS = {
    "filter": "the change of filter",
    "scopes": "the change of scope",
    "laid_out_by": "the new layout",
    "layout": "the change of layout",
    "contrast": "the comparison",
    "picked": "the pick",
    "chosen_set": "the choice of a dominant set",
    "table": "the change of table",
    "columns": "the choice of columns",
    "paths": "the kind of paths",
    "colour": "the change of colour",
    "size": "the change of size",
    "folded": "the folding of communities",
    "all_ties": "the choice of ties",
    "dynamics": "the change of dynamics",
    "alpha": "the change of granularity",
}
_PLACE = {"level", "camera", "baseline"}
_NEVER_UNDONE = {"panel", "inspected", "query", "step"}


class Step(NamedTuple):
    """A change of a case's entries, of the tab's own settings, of the case on show, or of all."""

    words: str
    changed_case: str  # its id
    before: Entries
    change: Entries
    shown_case: str  # before the step
    settings: dict[str, Any]  # as they were before it


class History:
    def __init__(self) -> None:
        self.undoable: list[Step] = []
        self.redoable: list[Step] = []
        self._edit: Hashable = None

    def copy(self) -> "History":
        other = History()
        other.undoable, other.redoable = list(self.undoable), list(self.redoable)
        return other

    def record(self, step: Step, edit: Hashable = None) -> None:
        """A run of steps with the same `edit`, such as the keys of one text, counts as one."""
        if edit is not None and edit == self._edit:
            last = self.undoable.pop()
            step = step._replace(before=step.before | last.before, change=last.change | step.change)
        self.undoable = [*self.undoable[-LONGEST:], step]
        self.redoable, self._edit = [], edit

    def take(self, is_undo: bool) -> Step | None:
        steps, self._edit = self.undoable if is_undo else self.redoable, None
        return steps.pop() if steps else None

    def put(self, step: Step, is_undo: bool) -> None:
        """Keep the way back from an undo, or from a redo."""
        (self.redoable if is_undo else self.undoable).append(step)


def words_for(change: Entries, old: PageState, new: PageState) -> str:
    """What a step is called. Nothing, if it is not worth undoing: a look at another page, say."""
    for kind, (when_set, when_gone) in _WORDS.items():
        if keys := [key for key in change if key[0] == kind]:
            words = when_gone if all(change[key] is None for key in keys) else when_set
            ids = " and ".join(each for key in keys[:9] for each in key[1:])
            return words.format(textwrap.shorten(ids, 60, placeholder=" …"))
    name = next((each for each in _SETTING_WORDS if getattr(old, each) != getattr(new, each)), "")
    if name == "picked" and new.picked and new.picked.name:
        return f"picking “{new.picked.name}”"
    return _SETTING_WORDS.get(name, "")


def earlier_settings(old: PageState, new: PageState) -> dict[str, Any]:
    """What leads back from `new` to `old`. Another network also needs its level and camera."""
    names = {f.name for f in fields(old) if getattr(old, f.name) != getattr(new, f.name)}
    if old.key(Invalidates.LAYOUT) != new.key(Invalidates.LAYOUT):
        names |= _PLACE
    return {name: getattr(old, name) for name in names - _NEVER_UNDONE}
