"""The sentence for a saved view that has no caption. It is composed when shown, and never saved."""

import numpy as np

from explorer.case.nouns import counted
from explorer.results.facts import set_facts
from explorer.results.findings import Naming, VertexRef, spelled
from explorer.results.wording import about_set
from explorer.viewmodel.findings import findings_in
from explorer.viewmodel.view import View


def composed_caption(view: View, name: Naming) -> str:
    """About what is picked, or else the first finding."""
    graph, picked = view.whole.graph, view.picked_in_whole
    if len(picked) == 1:
        contacts = counted(np.diff(graph.adjacency.start)[picked[0]], ("contact", "contacts"))
        return f"{name(VertexRef(graph.ids[picked[0]]))} has {contacts}."
    if len(picked):
        return about_set(set_facts(graph, picked), view.noun)
    return spelled(findings_in(view)[0].words, name)
