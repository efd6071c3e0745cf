"""Somebody's Dash app, with a path prefix, a login and two embedded views."""

import dash
from dash import Input, Output, callback, dcc, html
from flask import abort, request

import explorer
from tests.helpers import DEMOS

app = dash.Dash(__name__, url_base_pathname="/team/")
server = app.server


@server.before_request
def require_login():
    request.get_data()  # as a login that looks at the body does
    if request.cookies.get("login") != "yes":
        abort(401)


def layout():
    views = [
        explorer.embed(app, DEMOS / "les_miserables.csv", id="left", height=520),
        explorer.embed(app, DEMOS / "karate.csv", id="right", height=520),
    ]
    controls = [dcc.Input(id="level"), html.Button("Scope", id="scope"), html.P(id="heard")]
    halves = {"display": "grid", "gridTemplateColumns": "1fr 1fr", "gap": 8}
    return html.Div([*controls, html.Div(views, style=halves)])


app.layout = layout


@callback(Output("heard", "children"), Input("left-level", "data"), Input("left-picked", "data"))
def hear(level, picked):
    return f"{level} {picked} {dash.get_relative_path('/')} {dash.get_app() is app}"


@callback(Output("right-level", "data"), Input("level", "value"))
def set_level(text):
    return int(text or 2)


@callback(Output("left-scope", "data"), Input("scope", "n_clicks"), prevent_initial_call=True)
def set_scope(_):
    return ["Valjean", "Javert", "Cosette", "Marius"]
