"""From each released version of the format to the next. Add a function for every new version."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from explorer.case import PageState, Scope, VertexSet
from explorer.core.options import RowFilter
from explorer.reading import Records, build_graph
from explorer.reading.records import upgrade_version_1
from explorer.results import analyze

Manifest = dict[str, Any]
Tables = dict[str, pd.DataFrame]


def _from_version_1(manifest: Manifest, tables: Tables) -> tuple[Manifest, Tables]:
    """Its choices become settings and notes, and its cluster in focus becomes the scope."""
    tables, facts = upgrade_version_1(tables, manifest["records"])
    choices = manifest["choices"]
    same = ("level", "anchor", "dynamics", "colour", "size", "sort")
    settings: dict[str, Any] = {name: choices[name] for name in same} | {
        "alpha": float(choices["alpha"]),
        "options": manifest["options"],
        "filter": manifest["selection"],
        "laid_out_by": manifest["laid_out_by"],
        "layout": "rings" if manifest["rings"] else "network",
        "picked": choices["vertex"] and {"ids": [choices["vertex"]]},
    }
    tables["positions/network"], shown = tables.pop("positions"), tables.pop("shown_positions")
    if manifest["focus"]:
        members = VertexSet.of(shown["id"], "Cluster in focus")
        scope = {"members": {"ids": members.ids, "name": members.name}}
        graph = build_graph(Records.from_tables(tables, facts), RowFilter(**settings["filter"]))
        whole = analyze(graph)
        inside = graph.ids.isin(members.ids)
        # The slider ran over the whole network's chain, and now runs over the scope's own.
        lit = int((whole.chain.level[inside] <= choices["level"]).sum())
        level = whole.within(inside.nonzero()[0]).chain.level_for_size(lit)
        settings |= {"scopes": [scope | {"outer_level": choices["level"]}], "level": level}
        name = PageState(scopes=(Scope(members),), layout=settings["layout"]).layout_name
        tables[f"positions/{name}"] = shown
    notes = {"watch": choices["watch"]}
    return manifest | {
        "records": facts,
        "alpha": None,
        "settings": settings,
        "notes": notes,
    }, tables


def _from_version_2(manifest: Manifest, tables: Tables) -> tuple[Manifest, Tables]:
    return manifest | {"settings": without_nodes(manifest["settings"])}, tables


def without_nodes(settings: dict[str, Any]) -> dict[str, Any]:
    """There was one table of names at most, whose path was saved as null."""
    return settings | {"options": settings["options"] | {"nodes": []}}


MIGRATIONS: dict[int, Callable[[Manifest, Tables], tuple[Manifest, Tables]]] = {
    1: _from_version_1,
    2: _from_version_2,
}
VERSION = max(MIGRATIONS) + 1


def migrated(manifest: Manifest, tables: Tables) -> tuple[Manifest, Tables]:
    for version in range(manifest["version"], VERSION):
        manifest, tables = MIGRATIONS[version](manifest, tables)
    return manifest, tables
