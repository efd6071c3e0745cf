"""One browser tab: the case that it shows, where it looks, its history, and where it is going.

The case belongs to all tabs. A tab's state repeats the case's decisions (how files are read, who
is excluded or merged), because all results are worked out from the state. When a tab changes one,
only that difference goes to the case, and the other tabs follow.
"""

import copy
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from explorer.app.history import History, Step, earlier_settings, words_for
from explorer.app.jobs import Job
from explorer.app.uploads import Uploads
from explorer.case import Case, Notes, PageState
from explorer.case import entries as kinds
from explorer.case.case import vertices_in
from explorer.case.entries import Entries, decision_entries, difference, note_entries
from explorer.case.rereading import Carried, carried_over, respelt
from explorer.case.state import Baseline, Bounds, Invalidates, Lifetime
from explorer.case.store import CaseStore
from explorer.case.stored import StoredCase
from explorer.core.errors import InputError
from explorer.progress import Cancelled, Progress
from explorer.viewmodel.frames import warm_up
from explorer.viewmodel.positions import placement
from explorer.viewmodel.view import View


@dataclass(frozen=True)
class Place:
    """The level and the camera. The browser moves them alone, and tells us with each command."""

    revision: int
    level: int
    camera: Bounds | None


class Destination(NamedTuple):
    """What a tab will show once `job` has prepared it. Until then it keeps what it has."""

    case: Case
    state: PageState
    job: Job
    pending: Entries  # the change that the case gets if the job succeeds
    decisions: Entries  # the case's, with that change
    keeps_place: bool  # the level and camera of that moment carry over
    is_step: bool  # the user asked for it, and not through undo or a talk


class Question(NamedTuple):
    """Files that could not be read with the options of `state`. The Data tab asks for others."""

    case: Case
    state: PageState
    error: InputError
    pending: Entries  # the answers so far, and any new files


class Session:
    """Without `uploads` it is an embedded view, which shows one graph and keeps nothing."""

    def __init__(self, store: CaseStore, uploads: Uploads | None) -> None:
        self.store, self.uploads = store, uploads
        self.lock = threading.Lock()
        self.origin = ""  # the key of the session from which the first page was forked
        self.used_at = 0.0  # when its page last sent a command
        self.case: Case | None = None
        self.state = PageState()
        self.destination: Destination | None = None
        self.question: Question | None = None
        self.offer: Any = None  # an `Offer` of what to do with files that were just opened
        self.history = History()
        self.revision = 0  # counts the times that the server, not the browser, set the place
        self.notice = ""  # these two go out with the next reply
        self.reveals = False  # whether the camera is to find what is picked
        self.before_talk: PageState | None = None  # the user's own state, while a talk covers it
        self._followed: Entries = {}  # the case's decisions, as `state` has them
        self._left_at: dict[str, tuple[PageState, Entries]] = {}  # by the id of the case
        self._way_back: Callable[[Session], None] | None = None  # from the latest destination
        self._settling: Job | None = None
        self._scoring: tuple[Hashable, Progress] = None, Progress()

    def fork(self) -> "Session":
        """For a reloaded or duplicated tab, which goes on from here by itself."""
        other = copy.copy(self)
        other.lock, other._scoring = threading.Lock(), (None, Progress())
        other._settling, other.history = None, self.history.copy()
        other._left_at = dict(self._left_at)
        other.state = replace(self.state, query="")
        if (going := self.destination) and going.job.progress.stop[0]:
            other._start(
                going.case.id, going.state, going.pending, going.keeps_place, going.is_step
            )
        return other

    @property
    def view(self) -> View:
        """What is on the screen. Work for a level or a scope that was left is cancelled."""
        if self.case is None:
            raise InputError("Open a network first.")
        return View(self.case, self.state, self.case.notes, self._scoring[1], accepts_draft=True)

    @property
    def stored(self) -> StoredCase:
        return self.store[self.view.case.id]

    @property
    def intended(self) -> PageState:
        """The state with the changes that are still being worked out."""
        going = self._going_within(self.case)
        return going.state if going else self.state

    @property
    def subject(self) -> tuple[Case, PageState]:
        """What a correction applies to: the files in question, or else the open network."""
        case, state = self.question[:2] if self.question else (self.view.case, self.state)
        going = self._going_within(case)
        return (going.case, going.state) if going else (case, state)

    def pending_for(self, case: Case) -> Entries:
        """What this tab is about to change in a case."""
        if going := self._going_within(case):
            return going.pending
        return self.question.pending if self.question and self.question.case.id == case.id else {}

    def state_of(self, stored: StoredCase) -> tuple[Case, PageState]:
        """Where this tab left a case, or else where the last tab did."""
        return stored.opened(*self._left_at.get(stored.id, (None, {})))

    def move_to(self, place: Place) -> None:
        """Follow the browser, unless it speaks of a place that we have since replaced."""
        if self.case and place.revision == self.revision:
            level = self.view.analysis.checked_level(place.level)
            self._show(self.state.changed(level=level, camera=place.camera))

    def change(self, also: Entries | None = None, **changes: Any) -> None:
        """Change settings: at once, or through a job if the graph or its layout is affected.

        `also` is a change to the case that belongs to the same step.
        """
        before, going = self.intended, self._going_within(self.case)
        after = before.changed(**changes)
        if after.key(Invalidates.LAYOUT) != before.key(Invalidates.LAYOUT):
            decided = difference(decision_entries(before), decision_entries(after))
            pending = (going.pending if going else {}) | decided | (also or {})
            self._start(self.view.case.id, after, pending, keeps_place="level" not in changes)
            return
        if "level" in changes:
            self.view.analysis.checked_level(changes["level"])
            self.revision += 1
        if going:
            self.destination = going._replace(state=after)
        old = self.state
        self._show(old.changed(**changes))
        if self.case and not self.before_talk:
            self._record(self.case.id, {}, {}, self.case, old)
            self._save_settings(old)

    def open(self, case: Case, state: PageState, change: Entries | None = None) -> None:
        """Go to the `subject` with other options, or after a `change` of its files."""
        decided = difference(decision_entries(self.subject[1]), decision_entries(state))
        self._start(case.id, state, self.pending_for(case) | decided | (change or {}))

    def go_to(self, stored: StoredCase, change: Entries | None = None, **settings: Any) -> None:
        """Open a case where it was left, apart from `settings`."""
        self.end_talk()
        stored.refresh()
        is_shown = self.case and self.case.id == stored.id
        left, pending = (
            (self.intended, {}) if is_shown else self._left_at.get(stored.id, (None, {}))
        )
        pending = pending | (change or {})
        state = replace(stored.opened(left, pending)[1], inspected=None, **settings)
        self._start(stored.id, state, pending)

    def annotate(self, notes: Notes, edit: Hashable = None) -> None:
        """Change the case's notes. A run of changes with the same `edit` is undone as one."""
        change = difference(note_entries(self.view.notes), note_entries(notes))
        self.edit(self.stored, change, edit)

    def edit(self, stored: StoredCase, change: Entries, edit: Hashable = None) -> None:
        """Change any case in a way that leaves its network as it is."""
        before = stored.change(change, is_work=kinds.ERASED not in change)
        self._record(stored.id, before, change, self.case, self.state, edit)

    def present(self, state: PageState) -> None:
        """Show a state over the user's own, which is neither changed nor saved meanwhile."""
        self.before_talk = self.before_talk or self.state
        self._start(self.view.case.id, state, {}, is_step=False)
        self._way_back = Session.end_talk

    def end_talk(self, adopts: bool = False) -> None:
        """If it `adopts`, the tab goes on from what is shown, under the case's own decisions."""
        if not (own := self.before_talk):
            return
        shown, self.before_talk = replace(self.state, step=None), None
        self.cancel()
        self._show(own)  # at once, so that a cancelled job leaves nothing of the talk
        self.revision += 1
        self._start(self.view.case.id, shown if adopts else own, {}, is_step=adopts)

    def undo(self) -> None:
        self._retrace(is_undo=True)
        self._way_back = Session.redo

    def redo(self) -> None:
        self._retrace(is_undo=False)
        self._way_back = Session.undo

    def take_back(self, revision: int) -> None:
        """Cancel the job of a page that shows `revision`, also if it has ended in the meantime."""
        if self._way_back and (self.destination or revision != self.revision):
            self._way_back(self)
            self.notice = ""
        self._way_back = None

    def cancel(self) -> None:
        if self.destination:
            self.destination.job.progress.cancel()
        self.destination = None

    @property
    def is_behind(self) -> bool:
        """Whether the case has changed in a way that this tab has yet to follow."""
        if not self.case or self.destination or self.before_talk:
            return False
        stored = self.store.cases.get(self.case.id)
        return not stored or stored.is_erased or stored.decisions != self._followed

    def follow_case(self) -> None:
        """Take up what other tabs and other processes have done to the case."""
        if not self.case:
            return
        if stored := self.store.cases.get(self.case.id):
            stored.refresh()
        if not self.is_behind:
            return
        if stored and not stored.is_erased:
            self._followed = stored.decisions  # also if the job fails, or it would run for ever
            self._start(stored.id, self.state, {}, keeps_place=True, is_step=False)
        else:
            self._start(self.store.instead_of(self.case).id, None, {}, is_step=False)
        self._way_back = None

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
        if self.state.step is None:
            self.before_talk = None  # its first step could not be shown
        if isinstance(error, InputError) and self._may_be_misread(going, error):
            self.question = Question(going.case, going.state, error, going.pending)
            self.state = replace(self.state, panel="data", inspected=going.state.inspected)
            if not self.case or going.case.id != self.case.id:
                self._left_at[going.case.id] = going.state, going.pending
        elif not isinstance(error, Cancelled):
            raise error

    def _going_within(self, case: Case | None) -> Destination | None:
        going = self.destination
        return going if going and case and going.case.id == case.id else None

    def _may_be_misread(self, going: Destination, error: InputError) -> bool:
        reads_anew = (going.case, going.state.options) != (self.case, self.state.options)
        if going.case.source.is_workspace:
            return bool(error.option)
        return bool(going.case.source.paths) and (reads_anew or bool(error.option))

    def _start(
        self,
        case_id: str,
        wanted: PageState | None,
        pending: Entries,
        keeps_place: bool = False,
        is_step: bool = True,
    ) -> None:
        def prepare(progress: Progress) -> Carried:
            carried = carried_over(case, state, reads_anew, progress)
            fitted = replace(state, **carried.settings)
            graph = case.whole(fitted, progress).graph
            if is_own_filter and not graph.edge_count:
                raise InputError("No tie would be left. Widen the filter, or change the weighting.")
            if fitted.scope and not is_own_filter and not len(vertices_in(graph, fitted.scope)):
                carried.settings.update(scopes=(), camera=None)
            warm_up(View(case, replace(state, **carried.settings), case.notes, progress, True))
            return carried

        stored = self.store[case_id]
        case, state = stored.opened(wanted, pending)
        if self.before_talk and wanted:  # a talk has its own exclusions, and changes no case
            case, state, pending, is_step = self.view.case, wanted, {}, False
        reads_anew = (case, state.options) != (self.case, self.state.options)
        is_own_filter = is_step and not reads_anew and state.filter != self.state.filter
        decisions = kinds.applied(stored.decisions, kinds.decisions_in(pending))
        self.cancel()
        job = Job(prepare)
        self.destination = Destination(case, state, job, pending, decisions, keeps_place, is_step)
        if is_step:
            self._way_back = Session.undo

    def _arrive(self, going: Destination) -> None:
        case, was, old, carried = going.case, self.case, self.state, going.job.result
        state, self.notice = replace(going.state, **carried.settings), carried.notice or self.notice
        if going.keeps_place:
            state = self._with_place(case, state)
        state = View.of(case, state).clamped().state
        is_same_case = bool(was and was.id == case.id)
        if was and not is_same_case:
            self._left_at[was.id] = old, {}
        if self._settling and (case is not was or old.scope or state.options != old.options):
            self._settling.progress.cancel()  # that of the whole network goes on behind a scope
        if going.is_step or not is_same_case:
            self.question = None
        self.case, self._settling = case, None
        self.revision += 1
        self._show(state)
        if self.before_talk:
            return
        before, change = self._commit(going, carried)
        if going.is_step and not self._record(case.id, before, change, was, old):
            self._way_back = None  # an undo would take back something else
        if is_same_case:
            self._save_settings(old)

    def _commit(self, going: Destination, carried: Carried) -> tuple[Entries, Entries]:
        """Give the case what was pending, and the ids that are now spelt in another way."""
        decided, notes = replace(going.state, filter=carried.decided), going.case.notes
        spelling = difference(decision_entries(going.state), decision_entries(decided))
        self._followed = kinds.applied(going.decisions, spelling)
        change = going.pending | spelling
        is_work = bool(going.pending.keys() - {("known_by", going.case.source.identity)})
        going.pending.clear()  # tabs that were forked on the way share it, and one is enough
        noted = kinds.applied(note_entries(notes), change)
        respelt_notes = respelt(kinds.notes_in(noted), carried.spellings)
        change |= difference(note_entries(kinds.notes_in(noted)), note_entries(respelt_notes))
        return self.stored.change(change, is_work), change

    def _with_place(self, case: Case, state: PageState) -> PageState:
        """The state at the density and the camera that are shown now."""
        old = self.state
        is_same_picture = (case, state.options, state.layout_name) == (
            self.case,
            old.options,
            old.layout_name,
        )
        state = replace(state, level=old.level, camera=old.camera if is_same_picture else None)
        if state.filter == old.filter or not is_same_picture:
            return state
        state = replace(state, baseline=Baseline(old.filter, old.level))
        change = View.of(case, state).change
        return replace(state, level=change.level) if change else state

    def _show(self, state: PageState) -> None:
        self.state = state
        wanted = self.case, state.key(Invalidates.LAYOUT), state.level, state.dynamics, state.alpha
        if wanted != self._scoring[0]:
            self._scoring[1].cancel()
            self._scoring = wanted, Progress()

    def _save_settings(self, old: PageState) -> None:
        if old.kept(Lifetime.AUTOMATICALLY) != self.state.kept(Lifetime.AUTOMATICALLY):
            self.stored.change(difference(*map(kinds.setting_entries, (old, self.state))))

    def _record(
        self,
        changed_case: str,
        before: Entries,
        change: Entries,
        was: Case | None,
        old: PageState,
        edit: Hashable = None,
    ) -> bool:
        """Make a step of what led from `was` and `old` to now, and say whether it is one."""
        if not (was and self.case):
            return False
        change = {key: change[key] for key in before}
        if was.id == self.case.id:
            words, settings = words_for(change, old, self.state), earlier_settings(old, self.state)
        else:
            words, settings = f"opening “{self.case.name}”", {}
        if words:
            self.history.record(Step(words, changed_case, before, change, was.id, settings), edit)
        return bool(words)

    def _retrace(self, is_undo: bool) -> None:
        going = self.destination
        if going and going.is_step:
            self.cancel()
            return
        if self.question and self.case:
            self.question = None
            return
        if self.before_talk or not (step := self.history.take(is_undo)):
            return
        case, state = (going.case, going.state) if going else (self.view.case, self.state)
        stored, shown = self.store[step.changed_case], self.store[step.shown_case]
        stored.refresh()
        back = kinds.reversal(step.before, step.change, stored.entries)
        before = stored.change(back, is_work=False)
        now = {name: getattr(state, name) for name in step.settings}
        way_back = Step(
            step.words, stored.id, before, {key: back[key] for key in before}, case.id, now
        )
        self.history.put(way_back, is_undo)
        self.notice = f"{'Undone' if is_undo else 'Redone'}: {step.words}."
        if len(back) < len(step.change):
            self.notice += " What another tab has changed since stays as it is."
        if shown.id != case.id:
            is_shown = shown.id == self.view.case.id
            earlier = self.state if is_shown else self.state_of(shown)[1]
            self._start(shown.id, replace(earlier, panel=state.panel), {}, is_step=False)
            return
        earlier = state.changed(**step.settings)
        is_same_network = earlier.key(Invalidates.LAYOUT) == state.key(Invalidates.LAYOUT)
        if going or not is_same_network or shown.decisions != self._followed:
            self._start(shown.id, earlier, {}, is_step=False)
        else:
            self._show(View.of(case, earlier).clamped().state)
            self.revision += "level" in step.settings
            self._save_settings(state)
