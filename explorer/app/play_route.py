"""The route that hands out the windows of time, one after another, while they play."""

from typing import Annotated

import msgspec
from flask import Flask, Response

from explorer.app.routes import BINARY, body_as, checked_viewport
from explorer.app.sessions import Sessions
from explorer.viewmodel.playing import window_frame


class WindowRequest(msgspec.Struct):
    number: int
    viewport: dict[str, float]
    ratio: Annotated[float, msgspec.Meta(gt=0)]


def add_play_route(server: Flask, sessions: Sessions) -> None:
    @server.post("/sessions/<key>/window")
    def window(key: str) -> Response:
        asked, view = body_as(WindowRequest), sessions.snapshot(key).view
        frame = window_frame(view, asked.number, checked_viewport(asked.viewport), asked.ratio)
        return Response(frame.packed(), mimetype=BINARY)
