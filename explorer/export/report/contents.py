"""The sentences and tables of a report."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import TypeVar

import numpy as np

from explorer.case import Note
from explorer.case.nouns import TIE, counted
from explorer.community.traits import traits_of
from explorer.core.errors import InputError
from explorer.core.lookup import positions_in
from explorer.core.options import CHOICES
from explorer.export.report.naming import DiscreetView
from explorer.results.findings import VertexRef, spelled
from explorer.viewmodel.findings import findings_in
from explorer.viewmodel.frames import cluster_colour
from explorer.viewmodel.listing import (
    Row,
    cluster_rows,
    community_rows,
    filter_list,
    located_rows,
    score_rows,
    set_rows,
)
from explorer.viewmodel.markup import as_cell
from explorer.viewmodel.view import View

MOST_CLUSTERS, MOST_ROWS, MOST_SETS, MOST_TRAITS = 6, 15, 5, 3
FIRST_COMMUNITIES, MOST_COMMUNITIES = 12, 1000  # those after the first are folded away
# These hold figures, dates, the names of columns or fixed choices. Any other may name somebody.
PLAIN_FILTERS = {"exclude", "merged", "since", "until", "weight", "min_weight", "log_weights"}
PLAIN_OPTIONS = {"source", "target", "time", "direction", "shared", "phone_region", "encoding"}

AnyView = TypeVar("AnyView", bound=View)


def size_in_words(view: View) -> str:
    graph, whole = view.analysis.graph, view.whole.graph
    size = f"{counted(graph.vertex_count, view.noun)} and {counted(graph.edge_count, TIE)}"
    return size if graph is whole else f"{size}, out of a network of {whole.vertex_count:,}"


def findings(view: DiscreetView) -> list[tuple[str, str]]:
    """Each one's sentence, and its evidence."""
    name = view.name_in_finding
    return [(spelled(each.words, name), spelled(each.evidence, name)) for each in findings_in(view)]


def scored_clusters(view: View) -> tuple[list[Row], int]:
    """The first clusters with their top scores and best sets, and how many clusters there are."""
    scores, sides = view.scores, view.analysis.graph.sides
    clusters, count = cluster_rows(view, MOST_CLUSTERS)
    headings = list(enumerate(sides.names)) if sides else [(None, "name")]
    for row in clusters:
        row["colour"] = cluster_colour(view, row["cluster"])
        row["rankings"] = [
            (heading, score_rows(view, scores.ranking(row["cluster"], side=side, most=MOST_ROWS)))
            for side, heading in headings
        ]
        row["sets"] = set_rows(view, scores.sets_in(row["cluster"])[:MOST_SETS])
    return clusters, count


def listed_communities(view: DiscreetView) -> tuple[list[Row], int]:
    """Those that lie in the scope, and how many do. Their traits are of the allowed attributes."""
    numbers, graph = _communities_in(view), view.whole.graph
    rows = community_rows(view, numbers[:MOST_COMMUNITIES])
    attributes = graph.attributes.filter(items=view.allowed.attributes)
    for place, row in enumerate(rows):
        row["traits"] = []
        if place < FIRST_COMMUNITIES:
            inside = np.zeros(graph.vertex_count, bool)
            inside[view.communities.members(row["community"])] = True
            row["traits"] = traits_of(attributes, inside)[:MOST_TRAITS]
    return rows, len(numbers)


def _communities_in(view: View) -> np.ndarray:
    return view.analysis.community_table(view.progress)["community"].to_numpy()


def singled_out(view: View) -> list[str]:
    """The ids that the sentences and tables of a report speak of."""
    parts = [part for each in findings_in(view) for part in (*each.words, *each.evidence)]
    ids = [part.id for part in parts if isinstance(part, VertexRef)]
    for name in view.communities.names(_communities_in(view)[:FIRST_COMMUNITIES]):
        ids += name.ids
    for cluster in scored_clusters(view)[0]:
        ids += [row["id"] for _, rows in cluster["rankings"] for row in rows]
        ids += [row["centroid"]["id"] for row in cluster["sets"]]
    return ids


def featured_rows(view: View, ids: list[str]) -> list[Row]:
    rows, scores = located_rows(view, ids), view.scores
    community = view.communities.primary[view.analysis.vertices]
    ties = np.diff(view.analysis.graph.adjacency.start)
    vertices = positions_in(view.analysis.graph.ids, view.persons(ids))
    for row, vertex in zip(rows, vertices, strict=True):
        if vertex >= 0:
            place = scores.place_of(vertex)
            row["centrality"] = np.nan if place is None else scores.centrality[place]
            row["community"], row["ties"] = community[vertex], ties[vertex]
    return rows


def notes(view: DiscreetView) -> Iterator[tuple[str, Note]]:
    """Those on the named, and on sets that reach into the scope, each with a title."""
    for note in view.notes.entries:
        ids, has_words = note.members.ids, note.alias or note.tag or note.text
        if len(ids) == 1 and ids[0] in view.allowed.everyone and (note.tag or note.text):
            yield view.name_of(ids[0]), note
        elif len(ids) > 1 and has_words and view.analysis.graph.ids.isin(ids).any():
            yield f"{note.alias or 'A set'} ({counted(len(ids), view.noun)})", note


def steps_of(sender: View, view: AnyView) -> Iterator[tuple[str, AnyView | None]]:
    """Each of the sender's saved views: its caption, and `view` as that step shows it."""
    for saved in sender.notes.views:
        try:
            step = view.with_state(saved.applied_to(view.state)).clamped()
        except InputError:  # the files have changed since; the error may hold an id
            step = None
        yield saved.caption, step


def scope_title(view: DiscreetView) -> str:
    """Not the name that the scope came with, which may say whose contacts or list it is."""
    if (scope := view.state.scope) is None:
        return ""
    number = view.community_with(scope)
    unnamed = counted(view.analysis.graph.vertex_count, view.noun) + " picked out"
    return view.notes.about(scope).alias or (f"Community {number}" if number else unnamed)


def typed_filters(view: View) -> list[tuple[str, Row]]:
    """The filters that hold values or words, which count as the user's own."""
    return [each for each in filter_list(view) if not PLAIN_FILTERS.issuperset(each[1]["names"])]


def filters_in_words(view: DiscreetView) -> list[str]:
    """The excluded and the merged are only counted."""
    counts = filter_list(view, names_nobody=True)
    texts = [text for text, fields in counts if PLAIN_FILTERS.issuperset(fields["names"])]
    for text, fields in typed_filters(view):
        is_condition = "where" in fields["names"]
        by = view.state.filter.where[fields["place"]].column if is_condition else "content"
        texts.append(view.allowed.said(text) or f"Filtered by {by}")
    return texts


def remarks(view: View) -> str:
    """What reading had to say. That may quote ids, cells and the names of files."""
    return "\n".join(view.whole.graph.account.notes)


def settings(view: DiscreetView) -> Iterator[tuple[str, str]]:
    """The filters have their own sentence, and tables of names are among the inputs."""
    options = asdict(view.state.options)
    given = [
        (option, option, options[option]) for option in options.keys() - {"nodes", "overrides"}
    ]
    for table, option, value in view.state.options.overrides:
        given.append((f"{option} of {view.allowed.said(table) or 'one file'}", option, value))
    for title, option, value in sorted(given, key=str):
        if value or (value is False and option in ("header", "two_mode")):
            is_plain = option in (*PLAIN_OPTIONS, *CHOICES) or isinstance(value, int | float)
            text = ", ".join(value) if isinstance(value, tuple) else as_cell(value)
            yield title, text if is_plain else "given"
    yield "weight", view.weighting()
    yield "dynamics", view.scoring.dynamics
    yield "granularity", f"{view.scores.sets.alpha:.6g}"
