"""The Dash app: the page's fixed frame, which the parts fill, around the Cytoscape view."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from unittest import mock

from dash import Dash, _get_app, _get_paths, _pages, html
from flask import Response, request

import explorer.app.parts  # noqa: F401 - each module registers its parts and commands
from explorer.app.elements import action, named
from explorer.app.registry import TABS
from explorer.app.stage import stage
from explorer.core.kernel_cache import COMPILING
from explorer.core.resources import ASSETS

INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="assets/icon.svg">{%css%}
LINKS</head>
<body>{%app_entry%}{%config%}{%scripts%}{%renderer%}
<script type="module" src="assets/main.js"></script></body>
</html>"""

# A tab holds the part of its own name. These hold several, so that a slow one holds up no other.
SECTIONS = {
    "filter": ("period", "break-marks", "conditions"),
    "data": ("inputs", "data"),
}


def _side() -> html.Aside:
    panels = [
        html.Div(
            [html.Div(id=each, className="stack") for each in SECTIONS.get(name, [name])],
            id=f"{name}-panel",
            role="tabpanel",
            className="stack",
            tabIndex=0,
            hidden=True,
            **named(aria_labelledby=f"{name}-tab"),
        )
        for name in TABS
    ]
    compiling = html.P(COMPILING, id="compiling", className="card", role="status", hidden=True)
    tabs = html.Div(id="tabs", role="tablist")
    lists = [html.Section(id="findings"), html.Section(id="communities")]
    return html.Aside([tabs, *lists, *panels, compiling], id="side")


def _levels() -> html.Footer:
    marker = html.Div(html.Div(className="level-marker"), id="level-axis", className="axis")
    curves = [html.Div(id="density-chart"), html.Div(id="centrality-chart")]
    chart = html.Div([*curves, marker], id="level-chart")
    return html.Footer(
        [
            html.Div(id="caption-bar"),
            action("", "play", "Play the levels", id="play"),
            html.Div([chart, html.Div(id="track")], id="level-controls"),  # and the slider
            html.Div(id="bounds"),
            html.Div(id="level-summary"),
        ],
        id="levels",
    )


def _links() -> str:
    """The theme comes first, for the other style sheets build on it."""
    files = sorted(ASSETS.iterdir(), key=lambda path: (path.stem != "theme", path.name))
    relations = {".css": "stylesheet", ".js": "modulepreload"}
    return "".join(
        f'<link rel="{relations[path.suffix]}" href="assets/{path.name}">'
        for path in files
        if path.suffix in relations
    )


@contextmanager
def _beside_other_apps() -> Iterator[None]:
    """Dash takes the app made last for the only one, and the user may have an app of their own."""
    earlier = _get_app.APP, _get_paths.CONFIG, _pages.CONFIG
    with mock.patch.dict(os.environ):
        os.environ.pop("DASH_URL_BASE_PATHNAME", None)
        yield
    if earlier[0]:
        _get_app.APP, _get_paths.CONFIG, _pages.CONFIG = earlier


def build_page(prefix: str) -> Dash:
    """The app as it is served under the path `prefix`."""
    with _beside_other_apps():
        app = Dash(
            __name__,
            title="Density Explorer",
            update_title="",
            index_string=INDEX.replace("LINKS", _links()),
            assets_folder=str(ASSETS),
            include_assets_files=False,  # Dash would not load them as modules
            requests_pathname_prefix=prefix,
            routes_pathname_prefix="/",
            add_log_handler=False,
        )
    # Cytoscape warns on the console about any value of this, even dash-cytoscape's default.
    app.renderer = f"delete dash_cytoscape.Cytoscape.defaultProps.wheelSensitivity; {app.renderer}"
    toolbar = html.Header(
        [html.Div(id="unsaved"), html.Div(id="menus", className="row"), html.Div(id="matches")],
        id="top",
    )
    offer = html.Section(id="offer", **named(aria_live="polite"))
    drawers = (
        html.Section(id="drawer"),
        html.Section([html.Div(id="comparison-heading"), html.Div(id="comparison")], id="compared"),
    )
    app.layout = html.Div([toolbar, offer, stage(), *drawers, _levels(), _side()], id="page")

    @cache  # not before the first request, since `csp_hashes` claims the scripts of all Dash apps
    def policy() -> str:
        """It makes the browser itself refuse any request to another host."""
        return (
            f"default-src 'self'; script-src 'self' {' '.join(app.csp_hashes())}; "
            "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
            "base-uri 'none'; form-action 'none'"
        )

    @app.server.after_request
    def protect(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = policy()
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        if not request.path.startswith(("/assets/", "/_dash-component-suites/")):
            response.headers["Cache-Control"] = "no-store"
        return response

    return app
