"""Density Explorer inside a Dash app: a dropdown sets the scope, and a chart follows the pick.

Run it with `python examples/dash_app.py`. The calls are invented.
"""

from pathlib import Path

import dash
import pandas as pd
import plotly.express as px
from dash import Input, Output, dcc, html
from plotly.graph_objects import Figure

import explorer

DATA = Path(__file__).parents[1] / "demo_data"
calls = pd.read_csv(DATA / "calls.csv", dtype={"caller": str, "callee": str})
graph = explorer.load(calls, nodes=DATA / "subscribers.csv")
found = explorer.communities(graph)

app = dash.Dash(__name__)
server = app.server  # for: gunicorn --workers 1 --threads 8 examples.dash_app:server
app.layout = html.Div(
    [
        dcc.Dropdown(found.table["community"].tolist(), id="community", placeholder="Community"),
        explorer.embed(app, graph, id="net"),
        dcc.Graph(id="chart"),
    ]
)


@app.callback(Output("net-scope", "data"), Input("community", "value"))
def set_scope(community: int | None) -> list[str]:
    return graph.ids[found.members(community)].tolist() if community else []


@app.callback(Output("chart", "figure"), Input("net-picked", "data"))
def chart_calls(ids: list[str]) -> Figure:
    made = calls[calls["caller"].isin(ids)] if ids else calls
    return px.histogram(made, x="time", title=f"{len(made):,} calls made", height=280)


if __name__ == "__main__":
    app.run()
