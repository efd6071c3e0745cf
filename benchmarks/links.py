"""Finding people, paths, contacts and brokers: `python -m benchmarks.links`."""

from functools import partial

import networkx as nx
import numpy as np
import pandas as pd

from benchmarks.inputs import as_igraph, heavy_tailed, reference_graph, reference_path
from benchmarks.timing import best_times, print_table
from explorer import links
from explorer.core.graph import Graph
from explorer.core.lookup import Matcher


def matching(vertices: int = 1_000_000) -> None:
    ids = pd.Index([f"+44{7700000000 + vertex}" for vertex in range(vertices)], dtype="str")
    names = pd.DataFrame({"name": [f"Zoë Number {vertex}" for vertex in range(vertices)]})
    pasted = "\n".join(f"07700 {vertex:06}" for vertex in range(0, vertices, vertices // 1000))
    matcher = Matcher(ids, names)
    tasks = {
        "first search": lambda: Matcher(ids, names).search("07700 900274"),
        "search for a number": lambda: matcher.search("07700 900274"),
        "search for a name": lambda: matcher.search("zoe number 12"),
        "list of 1,000 numbers": lambda: matcher.match_list(pasted),
    }
    times = best_times(*tasks.values(), rounds=2)
    print_table([{f"{vertices:,} vertices": n, "s": t} for n, t in zip(tasks, times, strict=True)])


def following(graph: Graph) -> None:
    """The slowest of several choices of vertices, the largest hubs among them."""
    degree = np.diff(graph.adjacency.start)
    random = np.random.default_rng(0)
    choices = [np.argsort(-degree)[:5], *random.choice(np.flatnonzero(degree), (5, 5))]
    tasks = {
        "paths between 2": lambda ids: links.shortest_paths(graph, ids[:2]),
        "paths among 5": lambda ids: links.shortest_paths(graph, ids),
        "shared contacts of 5": lambda ids: links.shared_contacts(graph, ids),
        "similar contacts": lambda ids: links.similar_contacts(graph, ids[0]),
        "two hops": lambda ids: links.neighbourhood(graph, ids[0], hops=2),
    }
    rows = []
    for name, task in tasks.items():
        times = best_times(*(partial(task, graph.ids[each]) for each in choices), rounds=2)
        rows.append({f"{graph.edge_count:,} edges": name, "s": max(times)})
    (sampled,) = best_times(lambda: links.betweenness(graph), rounds=2)
    print_table([*rows, {f"{graph.edge_count:,} edges": "betweenness, sampled", "s": sampled}])


def paths_beside_peers(graph: Graph) -> None:
    """All shortest paths between ten random pairs, on graphs that are already built."""
    pairs = np.random.default_rng(0).choice(np.unique(graph.u), (10, 2), replace=False).tolist()
    peer, reference = as_igraph(graph), nx.Graph(np.column_stack([graph.u, graph.v]).tolist())
    tasks = {
        "ours": lambda: [links.paths_among(graph, pair) for pair in pairs],
        "igraph": lambda: [peer.get_all_shortest_paths(*pair) for pair in pairs],
        "NetworkX": lambda: [list(nx.all_shortest_paths(reference, *pair)) for pair in pairs[:1]],
    }
    times = np.divide(best_times(*tasks.values(), rounds=2), [10, 10, 1])
    print_table(
        [
            {"paths between 2": name, "s": time, "ratio": time / times[0]}
            for name, time in zip(tasks, times, strict=True)
        ]
    )


def against_igraph(name: str, graph: Graph) -> dict[str, object]:
    peer = as_igraph(graph)
    scores = {}
    ours, theirs = best_times(
        lambda: scores.update(ours=links.betweenness_scores(graph, sources=graph.vertex_count)[0]),
        lambda: scores.update(theirs=peer.betweenness()),
        rounds=1,
    )
    np.testing.assert_allclose(scores["ours"], scores["theirs"], atol=1e-6)
    sampled = links.betweenness_scores(graph, sources=250).score
    found = np.intersect1d(np.argsort(-sampled)[:20], np.argsort(-scores["ours"])[:20])
    return {
        "exact betweenness": name,
        "edges": graph.edge_count,
        "ours, s": ours,
        "igraph, s": theirs,
        "ratio": theirs / ours,
        "top 20 found from 250 sources": len(found),
    }


def main() -> None:
    matching()
    large = heavy_tailed(1_000_000)
    following(large)
    paths_beside_peers(large)
    graphs = {"heavy-tailed": heavy_tailed(40_000)}
    for name in ("cns-fb", "lastfm-asia", "ego-facebook"):
        if reference_path(name).exists():
            graphs[name] = reference_graph(name)
    print_table([against_igraph(name, graph) for name, graph in graphs.items()])


if __name__ == "__main__":
    main()
