"""Following links: shared and similar contacts, shortest paths and betweenness.

The functions for users take ids or names. Each has a twin that takes vertex numbers, and every
table of vertices is indexed by their numbers.
"""

from explorer.links.brokers import betweenness, betweenness_scores
from explorer.links.contacts import (
    contacts_of,
    most_similar_to,
    neighbourhood,
    shared_by,
    shared_contacts,
    similar_contacts,
    within_hops,
)
from explorer.links.paths import Paths, paths_among, shortest_paths

__all__ = [
    "Paths",
    "betweenness",
    "betweenness_scores",
    "contacts_of",
    "most_similar_to",
    "neighbourhood",
    "paths_among",
    "shared_by",
    "shared_contacts",
    "shortest_paths",
    "similar_contacts",
    "within_hops",
]
