"""The analysis of one graph: its chain and hierarchy, and all else on request."""

import operator
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from explorer.community import Communities, communities
from explorer.community.modularity import Partitions, multilevel_partitions
from explorer.core.arrays import IntegerArray
from explorer.core.display import notebook_html
from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.core.kernels import in_parallel
from explorer.core.memo import Memo
from explorer.density import Chain, Hierarchy, decompose, hierarchy
from explorer.links.brokers import Betweenness, betweenness_scores
from explorer.progress import Progress
from explorer.results.facts import SetFacts, set_facts
from explorer.results.findings import Finding, findings_table, network_findings, part_findings
from explorer.results.memberships import membership_table
from explorer.results.scores import Scores, Scoring, score_level
from explorer.results.wording import Noun
from explorer.temporal import Changes, Log

SUMMARISED_COMMUNITIES = 10
WORTH_TWO_CORES = 200_000  # edges


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """A graph with its results. `explorer.analyze` makes one.

    Attributes
    ----------
    graph : Graph
    chain : Chain
    hierarchy : Hierarchy
    """

    graph: Graph
    chain: Chain
    hierarchy: Hierarchy
    # For a part of a network: the analysis of the whole, and the part's vertices by number there.
    _part_of: "tuple[Analysis, IntegerArray] | None" = None
    _scores: Memo[Scores] = field(
        default_factory=lambda: Memo(4e6, lambda scores: 1e5 + scores.graph.edge_count)
    )
    _results: Memo[Any] = field(default_factory=lambda: Memo(np.inf))

    @property
    def size(self) -> int:
        return self.graph.edge_count

    @property
    def whole(self) -> "Analysis":
        """The network that this is a part of, or else itself."""
        return self._part_of[0] if self._part_of else self

    @property
    def vertices(self) -> IntegerArray:
        """The numbers of this graph's vertices in the whole network."""
        return self._part_of[1] if self._part_of else np.arange(self.graph.vertex_count)

    @cached_property
    def facts(self) -> SetFacts:
        """How tight this part is, beside the whole network."""
        return set_facts(self.whole.graph, self.vertices)

    def within(self, vertices: IntegerArray, progress: Progress | None = None) -> "Analysis":
        """Analyse the subgraph of some vertices, given by their numbers, as a graph of its own."""
        keep = np.zeros(self.graph.vertex_count, bool)
        keep[vertices] = True
        part = replace(self.graph.subgraph(keep), account=self.graph.account)
        return replace(analyze(part, progress), _part_of=(self.whole, self.vertices[keep]))

    def places_of(self, vertices: IntegerArray) -> IntegerArray:
        """The numbers here of vertices of the whole network, and -1 for those outside."""
        if not self._part_of:
            return vertices
        place = np.minimum(self.vertices.searchsorted(vertices), len(self.vertices) - 1)
        return np.where(self.vertices[place] == vertices, place, -1)

    def partitions(self, progress: Progress | None = None) -> Partitions:
        """The modularity partitions that the communities and the layout share."""
        return _once(self._results, multilevel_partitions, self.graph, progress)

    def communities(self, progress: Progress | None = None) -> Communities:
        """The communities of the whole network, by its vertex numbers."""
        return _communities(self.whole._results, self.whole.graph, progress)

    def primary_communities(self, progress: Progress | None = None) -> pd.arrays.IntegerArray:
        """The community that gives each vertex its colour, if any."""
        primary = self.communities(progress).primary[self.vertices].astype(np.int64)
        return pd.arrays.IntegerArray(primary, primary == 0)

    def betweenness(self, progress: Progress | None = None) -> Betweenness:
        return _once(self._results, betweenness_scores, self.graph, progress)

    def findings(
        self,
        noun: Noun,
        progress: Progress,
        log: Log | None = None,
        changes: Changes | None = None,
    ) -> list[Finding]:
        """What is most worth a look, the most telling first. There is always at least one."""
        if self._part_of:
            return part_findings(self.chain, self.facts, noun, progress)
        found = self.communities(progress)
        return network_findings(self.chain, found, noun, progress, log, changes)

    def findings_table(
        self,
        log: Log | None = None,
        noun: Noun = ("vertex", "vertices"),
        progress: Progress | None = None,
    ) -> pd.DataFrame:
        """The table of `explorer.findings`. The graph's `log` adds what changed."""
        findings = self.findings(noun, progress or Progress(), log)
        return findings_table(findings, self.chain, self.communities(progress))

    def checked_level(self, level: int | None) -> int:
        """`level`, or the last one for None."""
        last = self.chain.level_count
        if level is not None and not 1 <= level <= last:
            raise InputError(f"There is no level {level}. Choose one from 1 to {last}.")
        return level or last

    def scores(
        self, level: int | None, scoring: Scoring, progress: Progress | None = None
    ) -> Scores:
        """Centrality and dominant sets of every cluster at `level`."""
        k, watcher = self.checked_level(level), progress or Progress()
        return self._scores.get(
            (k, scoring), lambda: score_level(self.chain, k, scoring, watcher), watcher
        )

    def cluster_of(self, vertex: int | None, level: int) -> int:
        """The cluster of `vertex` at `level`; without one, the cluster of the densest part."""
        forest = self.hierarchy
        inside = vertex is not None and self.chain.level[vertex] <= level
        cluster = int(forest.branch[vertex]) if inside else 1
        while forest.last_level[cluster] < level:
            cluster = int(forest.parent[cluster])
        return cluster

    def vertex_table(self, scores: Scores, **more: Any) -> pd.DataFrame:
        """A row per vertex. The scores are empty outside their level; attributes come last."""
        labels = scores.sets.labels
        scored = pd.DataFrame(
            {
                "cluster": pd.array(scores.cluster, "Int64"),
                "centrality": scores.centrality,
                "dominant_set": pd.arrays.IntegerArray(labels.astype(np.int64), labels == 0),
                "share": np.where(labels > 0, scores.sets.share, np.nan),
            },
            index=scores.vertices,
        )
        chain, group = self.chain, self.hierarchy.group
        table = pd.DataFrame(
            {"id": self.graph.ids, "level": chain.level, "load": chain.load, "group": group}
        )
        table = table.join(scored).assign(**more)
        for name, values in self.graph.attributes.items():
            while name in table:
                name = f"{name}_attribute"
            table[name] = values.array
        return table

    def community_table(self, progress: Progress | None = None) -> pd.DataFrame:
        """The communities of the whole network that lie entirely in this graph."""
        found = self.communities(progress)
        community, vertex = found.memberships
        reaching_out = community[self.places_of(vertex.astype(np.int64)) < 0]
        return found.table[~found.table["community"].isin(reaching_out)]

    def tables(
        self,
        level: int | None = None,
        *,
        dynamics: str = "infection",
        alpha: float | None = None,
        progress: Progress | None = None,
    ) -> dict[str, pd.DataFrame]:
        """The tables that `density-explorer analyze --out` writes, by name.

        Parameters
        ----------
        level : int, optional
            The level whose clusters are scored. By default the last, which holds every vertex.
        dynamics : {"infection", "replicator", "exponential"}
            How dominant sets are found.
        alpha : float, optional
            The granularity of the dominant sets, which grow with it.
        progress : Progress, optional
            Is told of each stage, and can cancel the work.

        Examples
        --------
        >>> tables = analyze(Graph.from_edges([0, 0, 1, 2], [1, 2, 2, 3], [2, 2, 2, 1])).tables(1)
        >>> tables["vertices"]["dominant_set"].tolist()
        [1, 1, 1, <NA>]
        """
        scoring, progress = Scoring(dynamics, alpha), progress or Progress()
        scores, listed = self.scores(level, scoring, progress), self.community_table(progress)
        members = self.communities(progress).memberships
        return {
            "vertices": self.vertex_table(scores),
            "levels": self.chain.levels,
            "clusters": self.hierarchy.clusters,
            "dominant_sets": scores.set_table(),
            "communities": listed,
            "memberships": membership_table(
                self.whole.graph, members, listed["community"].to_numpy(), scoring, progress
            ),
        }

    def summary(self, findings: pd.DataFrame | None = None) -> dict[str, Any]:
        """What `density-explorer analyze --json` prints. Given `findings` are used as they are."""
        findings = self.findings_table() if findings is None else findings
        graph, densest, listed = self.graph, self.chain.levels.iloc[0], self.community_table()
        rows = asdict(graph.account)
        notes = rows.pop("notes")
        return {
            "findings": findings.to_dict("records"),
            "vertices": graph.vertex_count,
            "edges": graph.edge_count,
            "total_weight": graph.total_weight,
            "levels": self.chain.level_count,
            "densest": {
                "vertices": int(densest["vertices"]),
                "weight": float(densest["weight"]),
                "density": float(densest["density"]),
            },
            "clusters": self.hierarchy.cluster_count,
            "communities": len(listed),
            "best_communities": listed.head(SUMMARISED_COMMUNITIES).to_dict("records"),
            "rounding_error": self.chain.rounding_error,
            "rows": rows,
            "notes": list(notes),
        }

    def __repr__(self) -> str:
        return (
            f"<Analysis: {self.graph.vertex_count:,} vertices, {self.graph.edge_count:,} edges, "
            f"{self.chain.level_count:,} levels, {self.hierarchy.cluster_count:,} clusters>"
        )

    def _repr_html_(self) -> str:
        return notebook_html(self, levels=self.chain.levels)


def analyze(
    graph: Graph, progress: Progress | None = None, *, community: int | None = None
) -> Analysis:
    """Compute the chain and the hierarchy. Scores and communities follow when they are asked for.

    Parameters
    ----------
    graph : Graph
    progress : Progress, optional
        Is told of each stage, and can cancel the work.
    community : int, optional
        Analyse this community alone. Its number is that in `explorer.communities(graph).table`.

    Returns
    -------
    Analysis

    Examples
    --------
    >>> analyze(Graph.from_edges([0, 0, 1, 2], [1, 2, 2, 3], [2, 2, 2, 1]))
    <Analysis: 4 vertices, 4 edges, 2 levels, 1 clusters>
    """
    if not graph.vertex_count:
        raise InputError("No vertices are left. Exclude fewer of them.")
    progress = progress or Progress()
    progress.report("Finding the levels")
    chain = decompose(graph, progress)
    progress.report("Building the hierarchy")
    whole = Analysis(graph, chain, hierarchy(chain))
    if community is None:
        return whole
    return whole.within(whole.communities(progress).members(community).astype(np.int64), progress)


def analyze_with_communities(graph: Graph, progress: Progress) -> Analysis:
    """For whoever needs both: the chain is found on one core, and the communities on another."""
    if graph.edge_count < WORTH_TWO_CORES:
        return analyze(graph, progress)
    results: Memo[Any] = Memo(np.inf)
    tasks: list[Any] = [
        partial(analyze, graph, progress),
        partial(_communities, results, graph, progress),
    ]
    whole, _ = in_parallel(operator.call, tasks)
    return replace(whole, _results=results)


def _communities(results: Memo[Any], graph: Graph, progress: Progress | None) -> Communities:
    partitions = _once(results, multilevel_partitions, graph, progress)
    return _once(results, communities, graph, progress, partitions=partitions)


def _once(
    results: Memo[Any], compute: Any, graph: Graph, progress: Progress | None, **more: Any
) -> Any:
    watcher = progress or Progress()
    return results.get(compute, lambda: compute(graph, watcher, **more), watcher)
