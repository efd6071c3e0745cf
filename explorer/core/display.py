"""How a notebook shows a graph or a result."""

from html import escape

import pandas as pd

SHOWN_ROWS = 10


def notebook_html(result: object, **tables: pd.DataFrame) -> str:
    """For `_repr_html_`: the first line of the result's `repr`, and the start of each table."""
    summary = repr(result).partition("\n")[0].strip("<>")
    parts = [f"<p><b>{escape(summary)}</b></p>"]
    for name, table in tables.items():
        shown = table.head(SHOWN_ROWS)
        extent = f": the first {len(shown)} of {len(table):,}" if len(shown) < len(table) else ""
        parts += [f"<p>{name}{extent}</p>", shown.to_html(index=False, border=0, na_rep="")]
    return "\n".join(parts)
