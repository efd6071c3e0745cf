"""HTML from the templates. Everything put into them is escaped, so users' text stays text."""

import json
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from explorer.case.nouns import counted
from explorer.core.resources import TEMPLATES
from explorer.results.wording import multiple, percentage

TERMS = {
    "community": "A set with far more ties inside than chance would give it.",
    "level": "The rank of a load: level 1 is the densest part, and each later level adds a layer.",
    "density": "The total weight of a subgraph's ties, divided by its number of vertices.",
    "load": "What a vertex carries when ties are shared out evenly: the density its layer adds.",
    "layer": "The vertices that join at exactly this level.",
    "group": "A connected piece of one layer.",
    "cluster": "A connected piece of the highlighted subgraph.",
    "centrality": "A vertex's share with its whole cluster as one dominant set; the top is 1.",
    "dominant set": "A tight circle that no outsider could strengthen; without weights, a clique.",
    "share": "How much of its dominant set a member makes up; a set's shares sum to 1.",
    "cohesiveness": "The mean weight of a tie between two members drawn by their shares.",
    "centroid": "The member with the largest share.",
    "dynamics": "The process that finds dominant sets. Infection is the quickest.",
    "granularity": "α, in units of the strongest tie: the larger it is, the larger the sets.",
    "broker": "Betweenness: for how many pairs of others it lies on the shortest path.",
    "weight": "What a tie weighs: 1 for each pair, the count of its rows, or a column's sum.",
}


def _number(value: Any) -> str:
    if pd.isna(value):
        return "–"
    whole = abs(value) < (1e8 if isinstance(value, float) else 1e15) and (
        abs(value) >= 1000 or value == int(value)
    )
    return f"{value:,.0f}" if whole else f"{value:.4g}"


def _figure(value: Any) -> str:
    """A number in a table, where it may be a code or a year: whole ones are shown as they are."""
    if pd.isna(value) or abs(value) >= 1000 or value % 1 == 0:
        return as_cell(value if pd.isna(value) else round(value, 2))
    return f"{value:.4g}"


def as_cell(value: Any) -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if pd.api.types.is_bool(value):
        return "yes" if value else "no"
    return f"{value:.15g}" if isinstance(value, float) else str(value)


_environment = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_environment.globals |= {"terms": TERMS, "counted": counted}
_environment.filters |= {"number": _number, "cell": as_cell, "json": json.dumps}
_environment.filters |= {"figure": _figure, "percentage": percentage, "multiple": multiple}


def render(template: str, **values: Any) -> str:
    return _environment.get_template(f"{template}.html").render(values)
