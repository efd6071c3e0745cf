"""The routes beside Dash's own. Each tab has its session's key in the path."""

import math
from typing import Annotated, Any, TypeVar

import msgspec
from flask import Flask, Response, abort, request

from explorer.app.jobs import log_if_unexpected
from explorer.app.parts.selection import selection_of
from explorer.app.registry import PARTS
from explorer.app.replies import Request, answer, frame_keys, screen_key
from explorer.app.session import Place
from explorer.app.sessions import Sessions
from explorer.app.uploads import PIECE_SIZE, Uploads
from explorer.core.errors import InputError, in_words
from explorer.core.kernel_cache import is_compiling
from explorer.drawing.picture import Viewport
from explorer.progress import Cancelled
from explorer.viewmodel.frames import frame_of
from explorer.viewmodel.hovering import hover_at, lit_by
from explorer.viewmodel.markup import render

OVERVIEW = 1200, 800
BINARY = "application/octet-stream"
Body = TypeVar("Body")


class FrameRequest(msgspec.Struct, rename="camel"):
    viewport: dict[str, float] | None  # None: the whole picture
    ratio: Annotated[float, msgspec.Meta(ge=0)]
    text_scale: Annotated[float, msgspec.Meta(ge=0.5, le=4)] = 1.0
    covered: list[tuple[float, float, float, float]] = []  # the boxes of the page's controls


class Point(msgspec.Struct):
    x: float
    y: float
    scale: float


class Upload(msgspec.Struct):
    name: str
    size: int


def body_as(kind: type[Body]) -> Body:
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except msgspec.DecodeError as error:
        raise InputError(f"The page sent a request that is not understood: {error}.") from None


def checked_viewport(given: dict[str, float]) -> Viewport:
    viewport = Viewport(*(given.get(name, math.nan) for name in Viewport._fields))
    if not (
        all(map(math.isfinite, viewport)) and 0 < viewport.scale < 1e3 and min(viewport[3:]) >= 1
    ):
        raise InputError("That part of the picture cannot be drawn.")
    return viewport


def add_routes(server: Flask, sessions: Sessions) -> None:
    @server.errorhandler(InputError)
    @server.errorhandler(OSError)
    @server.errorhandler(MemoryError)
    def refuse(error: Exception) -> Response:
        return Response(in_words(error), 400, mimetype="text/plain")

    @server.errorhandler(Cancelled)
    def superseded(_: Cancelled) -> Response:
        return Response(status=204)

    @server.post("/sessions")
    def begin_session() -> dict[str, str]:
        return {"key": sessions.open(body_as(list[str | None]))}

    @server.post("/sessions/<key>/close")
    def close(key: str) -> dict[str, str]:
        sessions.close(key)
        return {}

    @server.post("/sessions/<key>/command")
    def command(key: str) -> Response:
        reply = answer(sessions[key], body_as(Request))
        return Response(msgspec.json.encode(reply), mimetype="application/json")

    @server.post("/sessions/<key>/pulse")
    def pulse(key: str) -> dict[str, Any]:
        is_at_rest = body_as(bool)
        sessions[key].store.refresh()
        with (session := sessions[key]).lock:
            if is_at_rest:  # not sooner, so that the first frame and scores have both cores
                session.settle_layout()
            return {"isCompiling": is_compiling(), "key": screen_key(session)}

    @server.post("/sessions/<key>/parts/<name>")
    def slow_part(key: str, name: str) -> dict[str, str]:
        session, part = sessions.snapshot(key), PARTS.get(name) or abort(404)
        place = body_as(Place | None)  # type: ignore[arg-type]
        if place and session.case and place.revision == session.revision:  # ahead, in a drag
            level = session.view.analysis.checked_level(place.level)
            session.state = session.state.changed(level=level)
        screen = screen_key(session)
        try:
            markup = part.render(session) if part.is_shown(session.state) else ""
        except Cancelled:
            raise
        except Exception as error:
            log_if_unexpected(error)
            markup = render("problem", problem=in_words(error))
        return {"key": screen, "html": markup}

    @server.post("/sessions/<key>/frame")
    def frame(key: str) -> Response:
        asked, view = body_as(FrameRequest), sessions.snapshot(key).view
        viewport = (
            checked_viewport(asked.viewport) if asked.viewport else view.picture.fitted(*OVERVIEW)
        )
        drawn = frame_of(view, viewport, asked.ratio, asked.text_scale, asked.covered)
        drawn.header["keys"] = frame_keys(view)
        return Response(drawn.packed(), mimetype=BINARY)

    @server.post("/sessions/<key>/hover")
    def hover(key: str) -> dict[str, Any]:
        point = body_as(Point)
        return {"hover": hover_at(sessions.snapshot(key).view, point.x, point.y, point.scale)}

    @server.post("/sessions/<key>/lights")
    def lights(key: str) -> dict[str, Any]:
        return lit_by(sessions.snapshot(key).view, *body_as(tuple[str, Any, float]))

    @server.post("/sessions/<key>/selection")
    def selection(key: str) -> dict[str, Any]:
        return selection_of(sessions.snapshot(key))


def add_upload_routes(server: Flask, uploads: Uploads) -> None:
    @server.post("/uploads")
    def begin_upload() -> dict[str, Any]:
        file = body_as(Upload)
        return {"key": uploads.begin(file.name, file.size), "pieceSize": PIECE_SIZE}

    @server.put("/uploads/<key>")
    def continue_upload(key: str) -> dict[str, Any]:
        uploads.append(key, request.stream, request.content_length or 0)
        return {}
