"""A command in, a reply out. `assets/protocol.d.ts` describes both."""

import time
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from explorer.app.jobs import log_if_unexpected
from explorer.app.registry import PARTS, run_command
from explorer.app.session import Place, Session
from explorer.case.case import unfiltered
from explorer.case.state import Invalidates
from explorer.core.errors import in_words
from explorer.core.kernel_cache import COMPILING, is_compiling
from explorer.drawing.picture import bounds_of
from explorer.viewmodel.frames import paint_key
from explorer.viewmodel.listing import filter_list
from explorer.viewmodel.outline import outline_of, title_of
from explorer.viewmodel.view import View

PATIENCE = 0.25  # seconds that a reply waits for a job to end


class Request(msgspec.Struct, rename="camel"):
    name: str
    arguments: dict[str, Any]
    place: Place | None
    outline_key: str | None  # of the outline that the page has


def answer(session: Session, request: Request) -> dict[str, Any]:
    with session.lock:
        session.used_at = time.monotonic()
        error = _attempt(session, request)
        going = session.destination
        reply = {
            "error": error,
            "notice": session.notice,
            "job": going and _stage_of(session),
            "key": screen_key(session),
            "panel": session.state.panel,
            **_parts(session),
            "shown": session.case and _shown(session, request.outline_key),
        }
        session.notice, session.reveals = "", False
        return reply


def _attempt(session: Session, request: Request) -> str:
    """Run the command, and give its job a moment. What went wrong, if anything, in words."""
    try:
        if request.place:
            session.move_to(request.place)
        session.follow_case()
        run_command(session, request.name, request.arguments)
        if session.destination:
            session.destination.job.done.wait(PATIENCE)
        session.finish_job()
        session.follow_case()  # in what changed while the job ran
    except Exception as error:
        log_if_unexpected(error)
        return in_words(error)
    return ""


def _stage_of(session: Session) -> dict[str, Any]:
    assert session.destination
    progress = session.destination.job.progress
    stage = (progress.stage or "Starting") + (f"\n{COMPILING}" if is_compiling() else "")
    return {"stage": stage, "fraction": progress.fraction}


def _parts(session: Session) -> dict[str, Any]:
    """The HTML of the quick parts, and the names of the slow ones that are to be asked for."""
    quick, slow = {}, []
    for name, part in PARTS.items():
        if not (part.is_shown(session.state) and (session.case or not part.needs_case)):
            quick[name] = ""
        elif part.is_slow:
            slow.append(name)
        else:
            quick[name] = part.render(session)
    return {"parts": quick, "slowParts": slow}


def _shown(session: Session, known_outline: str | None) -> dict[str, Any]:
    view = session.view
    state, source = view.state, view.case.source
    outline_key = _text(source, state.key(Invalidates.GRAPH), state.scope)
    placed = view if state.layout == "rings" else view.with_state(unfiltered(state))
    return {
        "revision": session.revision,
        "level": state.level,
        "camera": state.camera,
        "reveals": _bounds_to_reveal(view) if session.reveals else None,
        "isDraft": view.placement.is_draft,
        "isTalk": state.step is not None,
        "title": title_of(view),
        "filters": [text for text, _ in filter_list(view)],
        "bounds": placed.picture.bounds,  # a filter moves nobody, so it must not move the camera
        "outline": None if outline_key == known_outline else outline_of(view),
        "keys": {"outline": outline_key, **frame_keys(view)},
    }


def _bounds_to_reveal(view: View) -> list[float] | None:
    """Those of what is picked, or else of the cluster whose scores are listed."""
    vertices: np.ndarray = view.picked_vertices
    if not view.picked:
        vertices = view.analysis.hierarchy.members(view.cluster, view.state.level)
    return bounds_of(view.picture.positions[vertices]) if len(vertices) else None


def frame_keys(view: View) -> dict[str, str]:
    """What tells the page that it needs new positions, a new level map, or just new labels."""
    state = view.state
    rows = view.case.source, state.options, state.laid_out_by
    layout = rows, state.layout_name, view.placement.is_draft
    paint = paint_key(view), view.picture_key
    labels = paint, state.level, state.anchor, view.notes.entries, state.step
    return {"layout": _text(layout), "paint": _text(paint), "labels": _text(labels)}


def screen_key(session: Session) -> str:
    """Changes with anything that a part may show."""
    case, going, store = session.case, session.destination, session.store
    work = case and (case.notes.serial, session.view.picture_key, session.is_behind)
    cases = [(each.name, each.is_erased, each.has_work) for each in list(store.cases.values())]
    state, asked = replace(session.state, camera=None), session.question and session.question.error
    return _text(case, work, state, going and going.state, asked, *cases, *store.problems)


def _text(*key: Hashable) -> str:
    return str(hash(key))
