"""The routes that write a download, and the form that comes before a report."""

import tempfile
from dataclasses import replace

import msgspec
import pandas as pd
from flask import Flask, Response, request
from werkzeug.wsgi import wrap_file

from explorer.app.routes import BINARY, body_as
from explorer.app.session import Place
from explorer.app.sessions import Sessions
from explorer.app.uploads import Uploads
from explorer.export.downloads import extent_of, write_download
from explorer.export.report import Disclosure
from explorer.export.report.choices import groups_of, proposed_words
from explorer.viewmodel.markup import render
from explorer.viewmodel.view import View

MOST_LISTED = 2000  # in one group of the form
EXAMPLES = 3  # of an attribute's values


class ExportRequest(msgspec.Struct):
    suffix: str
    place: Place
    table: bool = False
    directed: bool = False
    disclosure: Disclosure | None = None


def add_export_routes(server: Flask, sessions: Sessions, uploads: Uploads) -> None:
    def view_at(key: str, place: Place) -> View:
        """With a progress of its own, which no move of the slider cancels."""
        with (session := sessions[key]).lock:
            session.move_to(place)
            return View.of(session.view.case, session.state)

    @server.post("/sessions/<key>/report-form")
    def report_form(key: str) -> str:
        view = view_at(key, body_as(Place))
        # Without aliases, since a report has the names of the data unless an alias is ticked.
        plain = replace(view, notes=replace(view.notes, entries=()))
        attributes = view.records.attributes.drop(columns="name", errors="ignore")
        return render(
            "report_form",
            view=view,
            names=plain.names,
            groups=groups_of(view),
            words=proposed_words(view),
            attributes={name: _examples(values) for name, values in attributes.items()},
            most_listed=MOST_LISTED,
        )

    @server.post("/sessions/<key>/export")
    def export(key: str) -> Response:
        asked = body_as(ExportRequest)
        view = view_at(key, asked.place)
        file = tempfile.TemporaryFile(dir=uploads.folder)  # noqa: SIM115 - the response closes it
        write_download(view, asked.suffix, file, asked.table, asked.directed, asked.disclosure)
        file.seek(0)
        body, headers = wrap_file(request.environ, file), {"Extent": extent_of(view)}
        return Response(body, headers=headers, mimetype=BINARY, direct_passthrough=True)


def _examples(values: pd.Series) -> list[object]:
    return values.value_counts().index[:EXAMPLES].tolist()
