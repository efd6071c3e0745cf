"""The Plotly figures, as plain dictionaries. The style sheet gives them the theme's colours."""

import html
from typing import Any

from explorer.dominant.history import ShareHistory
from explorer.drawing.colours import NEUTRAL
from explorer.drawing.labels import short_forms

Figure = dict[str, Any]

NAMED_SHARES = 8


def plain_figure(data: list[Figure], x: Figure, y: Figure, **layout: Any) -> Figure:
    axis = {"fixedrange": True, "zeroline": False, "showgrid": False}
    return {
        "data": data,
        "layout": {
            "xaxis": axis | x,
            "yaxis": axis | y,
            "margin": {"l": 44, "r": 44, "t": 6, "b": 22},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "font": {"family": "inherit", "size": 11},
            "showlegend": False,
            "hovermode": "closest",
        }
        | layout,
    }


def _whole_ticks(last: int) -> Figure:
    return {"tickformat": ",d"} | ({"dtick": 1} if last < 6 else {})


def shares_figure(history: ShareHistory, names: list[str], size: int, colour: str) -> Figure:
    """One line per vertex: members rise to their shares, and their rivals die out.

    `size` is that of the set, which may have more members than the history follows.
    """
    iterations, shares, is_member = history.iterations, history.shares, history.is_member.tolist()
    data = [
        {
            "x": iterations.tolist(),
            "y": line.tolist(),
            "mode": "lines",
            "line": {"color": colour if member else NEUTRAL, "width": 1.8 if member else 1},
            "hovertext": html.escape(name, quote=False),  # Plotly reads tags in its labels
            "hoverinfo": "text+y",
        }
        for line, name, member in zip(shares.T, names, is_member, strict=True)
    ]
    x = {"title": {"text": "iteration", "standoff": 4}} | _whole_ticks(int(iterations[-1]))
    y = {"title": {"text": "share", "standoff": 4}, "rangemode": "tozero", "showgrid": True}
    margin = {"l": 46, "r": 100, "t": 8, "b": 34}
    members = [name for name, member in zip(names, is_member, strict=True) if member]
    return plain_figure(data, x, y, margin=margin, annotations=_end_labels(members, size))


def _end_labels(members: list[str], size: int) -> list[Figure]:
    """The leading members' names, in the order of their lines. Equal shares would overlap."""
    texts = [html.escape(name, quote=False) for name in short_forms(members[:NAMED_SHARES], 15)]
    if size > len(texts):
        texts[-1] = f"{size - len(texts) + 1:,} more"
    place = {"xref": "paper", "yref": "paper", "x": 1.02, "xanchor": "left", "yanchor": "top"}
    return [
        place | {"y": 1.05, "yshift": -14 * row, "text": text, "showarrow": False}
        for row, text in enumerate(texts)
    ]
