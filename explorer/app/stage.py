"""The part of the page's frame that holds the picture."""

import dash_cytoscape
from dash import html

from explorer.app.elements import action, named


def stage() -> html.Main:
    scene = dash_cytoscape.Cytoscape(
        id="graph",
        elements=[],  # `assets/scene.js` owns them
        layout={"name": "preset", "fit": False},
        style={"position": "absolute", "inset": 0},
        autoRefreshLayout=False,
        autoungrabify=True,
        autounselectify=True,
        boxSelectionEnabled=False,
    )
    zooming = [
        action("Fit", "fit", "Fit the network to the window", id="fit-button"),
        action("+", "zoomIn", "Zoom in; Shift and the arrow keys pan", id="zoom-in-button"),
        action("−", "zoomOut", "Zoom out", id="zoom-out-button"),
    ]
    bar = html.Progress(id="progress-bar", **named(aria_label="Progress"))
    cancel = html.Button("Cancel", id="cancel-button", **named(data_action="cancel"))
    progress = [
        html.P(id="progress-stage", role="status"),
        html.Div([bar, cancel], className="row"),
    ]
    notice = [
        html.P(id="notice-text", className="grows"),
        html.Button("Close", **named(data_action="dismiss")),
    ]
    drawing = html.Div(id="drawing")
    key = [drawing, html.Div(id="legend"), html.Div(id="sampling", className="words")]
    return html.Main(
        [
            html.Canvas(id="overview-map", hidden=True),
            html.Canvas(id="level-map", hidden=True, role="img", **named(aria_label="Network")),
            scene,
            html.Div(id="names"),
            html.Canvas(id="lights"),
            html.Canvas(id="gesture"),
            html.P("Drop a file here, or choose a network above.", id="empty"),
            html.Div([html.Div(id="filters"), html.Div(id="picked")], id="changes"),
            html.Div(id="look", className="corner row"),
            html.Div(key, id="key", className="corner"),
            html.Div(zooming, id="zoom-controls", className="corner row"),
            html.Div(id="tip", className="corner", hidden=True),
            html.Section(id="reading", **named(aria_label="How a file is read")),
            html.Div(progress, id="progress", className="card stack", hidden=True),
            html.Div(notice, id="notice", className="card row", role="alert", hidden=True),
        ],
        id="stage",
    )
