"""One browser tab: the case that it shows, its state, its history, and where it is going."""

import copy
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from explorer.app.jobs import Job
from explorer.app.store import CaseStore
from explorer.app.uploads import Uploads
from explorer.case import Case, PageState
from explorer.case.rereading import Carried, carried_over, respelt
from explorer.case.state import Baseline, Bounds, Invalidates, Lifetime
from explorer.core.errors import InputError, in_words
from explorer.progress import Cancelled, Progress
from explorer.viewmodel.frames import warm_up
from explorer.viewmodel.positions import placement
from explorer.viewmodel.view import View

LONGEST_HISTORY = 500


@dataclass(frozen=True)
class Place:
    """The level and the camera. The browser moves them alone, and tells us with each command."""

    revision: int
    level: int
    camera: Bounds | None


class HistoryEntry(NamedTuple):
    """A state to go back to, the earlier values of some fields of the case's notes, or both."""

    case: Case
    state: PageState | None
    notes: dict[str, Any]


class Destination(NamedTuple):
    """What a tab will show once `job` has prepared it. Until then it keeps what it has."""

    case: Case
    state: PageState
    job: Job
    keeps_place: bool  # the level and camera of that moment carry over
    is_new: bool  # not reached by undo or redo


class Question(NamedTuple):
    """Files that could not be read with the options of `state`. The Data tab asks for others."""

    case: Case
    state: PageState
    error: InputError


class Session:
    def __init__(self, store: CaseStore, uploads: Uploads) -> None:
        self.store, self.uploads = store, uploads
        self.lock = threading.Lock()
        self.case: Case | None = None
        self.state = PageState()
        self.destination: Destination | None = None
        self.question: Question | None = None
        self.undoable: list[HistoryEntry] = []
        self.redoable: list[HistoryEntry] = []
        self.revision = 0  # counts the times that the server, not the browser, set the place
        self.notice = ""  # these two go out with the next reply
        self.reveals = False  # whether the camera is to find what is picked
        self._left_at: dict[Case, PageState] = {}
        self._edit: Hashable = None
        self._way_back: Callable[[Session], None] | None = None  # from the latest destination
        self._settling: Job | None = None
        self._scoring: tuple[Hashable, Progress] = None, Progress()

    def fork(self) -> "Session":
        """For a reloaded or duplicated tab, which goes on from here by itself."""
        other = copy.copy(self)
        other.lock, other._scoring = threading.Lock(), (None, Progress())
        other._settling = None
        other.undoable, other.redoable = list(self.undoable), list(self.redoable)
        other._left_at = dict(self._left_at)
        other.state = replace(self.state, query="")
        if (going := self.destination) and going.job.progress.stop[0]:
            other._start(going.case, going.state, going.keeps_place, going.is_new)
        return other

    @property
    def view(self) -> View:
        """What is on the screen. Work for a level or a scope that was left is cancelled."""
        if self.case is None:
            raise InputError("Open a network first.")
        return View(self.case, self.state, self.case.notes, self._scoring[1], accepts_draft=True)

    @property
    def intended(self) -> PageState:
        """The state with the changes that are still being worked out."""
        going = self.destination
        return going.state if going and going.case is self.case else self.state

    @property
    def subject(self) -> tuple[Case, PageState]:
        """What a correction applies to: the files in question, or else the open network."""
        case, state = self.question[:2] if self.question else (self.view.case, self.state)
        going = self.destination
        return case, going.state if going and going.case is case else state

    def move_to(self, place: Place) -> None:
        """Follow the browser, unless it speaks of a place that we have since replaced."""
        if self.case and place.revision == self.revision:
            level = self.view.analysis.checked_level(place.level)
            self._show(self.state.changed(level=level, camera=place.camera))

    def change(self, **changes: Any) -> None:
        """Change settings: at once, or through a job if the graph or its layout is affected."""
        before = self.intended
        after = before.changed(**changes)
        if after.key(Invalidates.LAYOUT) != before.key(Invalidates.LAYOUT):
            self._start(self.view.case, after, keeps_place="level" not in changes)
            return
        if "level" in changes:
            self.view.analysis.checked_level(changes["level"])
            self.revision += 1
        if self.destination and self.destination.case is self.case:
            self.destination = self.destination._replace(state=after)
        self._show(self.state.changed(**changes))

    def open(self, case: Case, state: PageState | None = None) -> None:
        """Go to a case: to `state`, or else to where this tab left it."""
        self.store.recall(case)
        self._start(case, state or self.state_of(case))

    def state_of(self, case: Case) -> PageState:
        """Where this tab is in a case, or where it left it."""
        return self.state if case is self.case else self._left_at.get(case, case.start)

    def add(self, case: Case) -> None:
        """Open a case that was made from files or a graph."""
        known, state, self.notice = self.store.add(case)
        is_plain = case.start == PageState() and not self.notice
        self.open(known, None if is_plain else state)

    def annotate(self, edit: Hashable = None, **changes: Any) -> None:
        """Change fields of the notes. A run of changes with the same `edit` is undone as one."""
        case = self.view.case
        if all(getattr(case.notes, name) == value for name, value in changes.items()):
            return
        earlier = self._swap_notes(case, changes)
        if edit is None or edit != self._edit:
            self._record(earlier)
        self._edit = edit

    def undo(self) -> None:
        self._way_back = Session.redo
        self._retrace(self.undoable, self.redoable)

    def redo(self) -> None:
        self._way_back = Session.undo
        self._retrace(self.redoable, self.undoable)

    def take_back(self, revision: int) -> None:
        """Cancel the job of a page that shows `revision`, also if it has ended in the meantime."""
        if self._way_back and (self.destination or revision != self.revision):
            self._way_back(self)
        self._way_back = None

    def cancel(self) -> None:
        if self.destination:
            self.destination.job.progress.cancel()
        self.destination = None

    def settle_layout(self) -> None:
        """Work out the final layout behind a draft. The next reply after that shows it."""
        if self.case and not self._settling and not self.destination:
            case, state = self.case, self.state
            if self.view.placement.is_draft:
                self._settling = Job(lambda progress: placement(case, state, progress))

    def finish_job(self) -> None:
        """Go to the destination if it is ready. If its job failed, raise why, and stay."""
        going = self.destination
        if going is None or not going.job.done.is_set():
            return
        self.destination, error = None, going.job.error
        if error is None:
            self._arrive(going)
            return
        self._way_back = None
        if isinstance(error, InputError) and self._may_be_misread(going, error):
            self.question = Question(going.case, going.state, error)
            self.state = replace(self.state, panel="data", inspected=going.state.inspected)
            if going.case is not self.case:
                self._left_at[going.case] = going.state  # with the answers given so far
        elif not isinstance(error, Cancelled):
            raise error

    def _may_be_misread(self, going: Destination, error: InputError) -> bool:
        reads_anew = (going.case, going.state.options) != (self.case, self.state.options)
        return bool(going.case.source.paths) and (reads_anew or bool(error.option))

    def _start(
        self, case: Case, state: PageState, keeps_place: bool = False, is_new: bool = True
    ) -> None:
        def prepare(progress: Progress) -> Carried:
            carried = carried_over(case, state, progress) if reads_anew else Carried({}, {}, "")
            fitted = replace(state, **carried.settings)
            view = View(case, fitted, case.notes, progress, accepts_draft=True)
            if keeps_place and state.filter != shown.filter and not view.whole.graph.edge_count:
                raise InputError("No tie would be left. Widen the filter, or change the weighting.")
            warm_up(view)
            return carried

        shown = self.state
        is_other = (case, state.options) != (self.case, shown.options)
        reads_anew = is_new and is_other and bool(case.source.paths)
        self.cancel()
        self.destination = Destination(case, state, Job(prepare), keeps_place, is_new)
        if is_new:
            self._way_back = Session.undo

    def _arrive(self, going: Destination) -> None:
        case, was, old, carried = going.case, self.case, self.state, going.job.result
        state, self.notice = replace(going.state, **carried.settings), carried.notice or self.notice
        respellings = respelt(case.notes, carried.spellings)
        if going.keeps_place:
            state = self._carried_over(case, state)
        state = View.of(case, state).clamped().state
        earlier = {name: getattr(case.notes, name) for name in respellings if case is was}
        if was:
            self._left_at[was] = old
        if going.is_new:
            if was and (case, state.key(Invalidates.LAYOUT)) != (was, old.key(Invalidates.LAYOUT)):
                self._record(HistoryEntry(was, old, earlier))
            else:
                self._way_back = None  # an undo would take back something else
        if case is not self.case:
            self.case, self.state = case, case.start  # so that `_show` sees what is worth saving
        if self._settling and (case is not was or old.scope or state.options != old.options):
            self._settling.progress.cancel()  # that of the whole network goes on behind a scope
        self.question = self._settling = None
        self.revision += 1
        self._show(state)
        if respellings:
            self._swap_notes(case, respellings)

    def _carried_over(self, case: Case, state: PageState) -> PageState:
        old = self.state
        is_same_picture = (state.options, state.layout_name) == (old.options, old.layout_name)
        state = replace(state, level=old.level, camera=old.camera if is_same_picture else None)
        if state.filter == old.filter or not is_same_picture:
            return state
        state = replace(state, baseline=Baseline(old.filter, old.level))
        change = View.of(case, state).change
        return replace(state, level=change.level) if change else state

    def _show(self, state: PageState) -> None:
        old, self.state = self.state, state
        wanted = self.case, state.key(Invalidates.LAYOUT), state.level, state.dynamics, state.alpha
        if wanted != self._scoring[0]:
            self._scoring[1].cancel()
            self._scoring = wanted, Progress()
        if self.case and state.kept(Lifetime.AUTOMATICALLY) != old.kept(Lifetime.AUTOMATICALLY):
            self._autosave(self.case)

    def _record(self, entry: HistoryEntry) -> None:
        self.undoable = [*self.undoable[-LONGEST_HISTORY:], entry]
        self.redoable, self._edit = [], None

    def _retrace(self, source: list[HistoryEntry], other: list[HistoryEntry]) -> None:
        going, self._edit = self.destination, None
        if going and going.is_new:
            self.cancel()
            return
        if self.question and self.case:
            self.question = None
            return
        if not source:
            return
        entry = source.pop()
        if entry.state is None:
            other.append(self._swap_notes(entry.case, entry.notes))
        else:
            case, state = (going.case, going.state) if going else (self.view.case, self.state)
            notes = self._swap_notes(case, entry.notes).notes if entry.notes else {}
            other.append(HistoryEntry(case, state, notes))
            earlier = replace(entry.state, panel=state.panel, step=state.step, inspected=None)
            if entry.case is case:
                earlier = replace(earlier, table=state.table, **state.preferences())
            self._start(entry.case, earlier, is_new=False)

    def _swap_notes(self, case: Case, changes: dict[str, Any]) -> HistoryEntry:
        """Change the notes, and return the entry that changes them back."""
        earlier = {name: getattr(case.notes, name) for name in changes}
        case.notes = replace(case.notes, **changes)
        self._autosave(case)
        return HistoryEntry(case, None, earlier)

    def _autosave(self, case: Case) -> None:
        try:
            self.store.keep(case, self.state)
        except OSError as error:
            self.notice = f"Your work is not being kept, so save a workspace. {in_words(error)}"
