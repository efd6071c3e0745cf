"""A view: one case as one page's state shows it. Its parts are worked out when first needed."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from explorer.case import Case, Notes, PageState, VertexSet
from explorer.case.case import set_of, vertices_in
from explorer.case.nouns import Noun
from explorer.case.sources import Placement
from explorer.case.state import Invalidates
from explorer.community import Communities
from explorer.core.arrays import IntegerArray
from explorer.core.errors import InputError
from explorer.core.lookup import Matcher, home_domain, names_of, positions_in, vertex_with
from explorer.core.memo import cached_property
from explorer.core.options import RowFilter
from explorer.drawing.community_colours import CommunityColours
from explorer.drawing.picture import Picture
from explorer.progress import Progress
from explorer.reading import Records
from explorer.reading.filtering import persons
from explorer.results import Analysis, Scores, Scoring
from explorer.results.comparing import Change, compare
from explorer.results.ranking import Ranking, Rankings
from explorer.viewmodel.positions import community_colours, placement, positions_of


@dataclass(frozen=True, eq=False)
class View:
    """Vertex numbers are those of the scope, unless a name or a docstring says otherwise."""

    case: Case
    state: PageState
    notes: Notes
    progress: Progress = field(default_factory=Progress)
    accepts_draft: bool = False  # of the layout, as a page does that must not wait

    @classmethod
    def of(cls, case: Case, state: PageState, progress: Progress | None = None) -> "View":
        return cls(case, state, case.notes, progress or Progress())

    def with_state(self, state: PageState) -> Self:
        return replace(self, state=state)

    def clamped(self) -> Self:
        """This view at its own level, or at the last if the chain is shorter."""
        level = min(self.state.level, self.analysis.chain.level_count)
        return self.with_state(replace(self.state, level=level))

    @property
    def noun(self) -> Noun:
        return self.case.source.noun or self.case.dataset(self.state, self.progress).noun

    @cached_property
    def records(self) -> Records:
        return self.case.dataset(self.state, self.progress).records

    @cached_property
    def analysis(self) -> Analysis:
        return self.case.analysis(self.state, self.progress)

    @property
    def whole(self) -> Analysis:
        return self.analysis.whole

    @property
    def communities(self) -> Communities:
        return self.analysis.communities(self.progress)

    def community_names(self, numbers: Iterable[int]) -> list[str]:
        """What the list, the trail and the picture call each: its alias, or else its label."""
        found = self.communities.names(numbers, self.names)
        aliases = {
            self.community_with(note.members): note.alias
            for note in self.notes.entries
            if note.alias and len(note.members.ids) > 1
        }
        return [aliases.get(name.number) or name.label for name in found]

    def community_with(self, members: VertexSet | None) -> int:
        """The community that has exactly these members, or else 0."""

        def make() -> int:
            assert members
            found, ids = self.communities, self.whole.graph.ids
            sizes = found.table["vertices"]
            for number in (np.flatnonzero(sizes == len(members.ids)) + 1).tolist():
                inside = found.members(number)
                if ids[inside[0]] in members and set_of(self.whole.graph, inside) == members:
                    return number
            return 0

        key = self.case.source, self.state.options, self.state.filter, members
        return self.case.cache.get("community with", key, make, self.progress) if members else 0

    def community_set(self, community: int) -> VertexSet:
        """Its name has no number, since a filter numbers the communities anew."""
        members = self.communities.members(community)
        name = f"Community {self.community_names([community])[0]}"
        return set_of(self.whole.graph, members, name)

    @property
    def scoring(self) -> Scoring:
        state = self.state
        suggested = self.case.dataset(state, self.progress).alpha
        scoring = Scoring(state.dynamics, suggested if state.alpha is None else state.alpha)
        return scoring.for_page(self.analysis.graph)

    @property
    def scores(self) -> Scores:
        return self.analysis.scores(self.state.level, self.scoring, self.progress)

    @property
    def rankings(self) -> Rankings:
        key = self.case.source, self.state.options, self.state.filter, self.state.scope
        return self.case.cache.get("rankings", key, lambda: Rankings(self.analysis), self.progress)

    @property
    def ranking(self) -> Ranking:
        """The centralities in `cluster`. Unlike `scores`, it does not wait for dominant sets."""
        return self.rankings.of(self.cluster, self.state.level, self.progress)

    @cached_property
    def cluster(self) -> int:
        """The cluster whose scores are listed."""
        anchor = vertex_with(self.analysis.graph, self.state.anchor)
        return self.analysis.cluster_of(anchor, self.state.level)

    def weighting(self, row_filter: RowFilter | None = None) -> str:
        return (row_filter or self.state.filter).weight or self.records.default_weight

    @cached_property
    def placement(self) -> Placement:
        return placement(self.case, self.state, self.progress, self.accepts_draft)

    @property
    def picture_key(self) -> Hashable:
        moved = self.notes.moved.get(self.state.layout_name, {})
        layout = self.state.key(Invalidates.LAYOUT), self.placement.is_draft
        return self.case.source, layout, tuple(moved.items())

    @cached_property
    def picture(self) -> Picture:
        def make() -> Picture:
            graph, placed = self.analysis.graph, self.placement
            moved = self.notes.moved.get(self.state.layout_name, {})
            return Picture(graph, self.analysis.chain.level, positions_of(graph, placed, moved))

        return self.case.cache.get("picture", self.picture_key, make, self.progress)

    @cached_property
    def colours(self) -> CommunityColours:
        return community_colours(self.case, self.state, self.progress)

    @cached_property
    def chosen_set(self) -> int | None:
        """The label of the dominant set whose shares are charted."""
        if self.state.chosen_set is None:
            return None
        place = self.scores.place_of(vertex_with(self.analysis.graph, self.state.chosen_set))
        return None if place is None else int(self.scores.sets.labels[place]) or None

    @cached_property
    def merged(self) -> dict[str, str]:
        """For each id that was merged into another, the one that stands for it."""
        if not self.state.filter.merged:
            return {}
        ids, person = self.records.ids, persons(self.records, self.state.filter)
        gone = np.flatnonzero(person != np.arange(len(person)))
        return dict(zip(ids[gone], ids[person[gone]], strict=True))

    def persons(self, ids: Iterable[str]) -> list[str]:
        """The ids under which these are in the network."""
        return [self.merged.get(each, each) for each in ids]

    def present(self, members: VertexSet) -> IntegerArray:
        """Their numbers in the whole network, of which at least one must be a part."""
        vertices = vertices_in(self.whole.graph, VertexSet.of(self.persons(members.ids)))
        if not len(vertices):
            who = "is not" if len(members.ids) == 1 else "has nobody"
            raise InputError(
                f"“{self.title_of(members)}” {who} in the network under these filters."
            )
        return vertices

    def number_of(self, vertex_id: str) -> int:
        """In the whole network. An id that was merged has the number of its person."""
        return int(self.present(VertexSet((vertex_id,)))[0])

    @cached_property
    def picked(self) -> VertexSet | None:
        if not self.chosen_set:
            picked = self.state.picked
            if picked and self.merged:
                return VertexSet.of(self.persons(picked.ids), picked.name)
            return picked
        members = self.scores.sets.members(self.chosen_set)
        return set_of(self.scores.graph, members, f"Dominant set {self.chosen_set}")

    @cached_property
    def picked_vertex(self) -> int | None:
        """The vertex that is picked, if it is just one and in the scope."""
        ids = self.persons(self.state.picked.ids[:2]) if self.state.picked else []
        return vertex_with(self.analysis.graph, ids[0]) if len(ids) == 1 else None

    @property
    def subject(self) -> VertexSet | None:
        """What a note or an action is about: what is picked, or else the scope."""
        return self.picked or self.state.scope

    @cached_property
    def picked_in_whole(self) -> IntegerArray:
        """The picked vertices by their numbers in the whole network, in or outside the scope."""
        return vertices_in(self.whole.graph, self.picked) if self.picked else np.empty(0, np.int64)

    @cached_property
    def picked_vertices(self) -> IntegerArray:
        places = self.analysis.places_of(self.picked_in_whole)
        return places[places >= 0]

    @cached_property
    def change(self) -> Change | None:
        """Who entered and left with the last change of filter."""
        if self.state.baseline is None:
            return None
        (old, level), new = self.state.baseline, self.state.filter
        before = self.case.analysis(replace(self.state, filter=old), self.progress)
        # Densities in different units cannot be compared, but sizes can.
        units = [(self.weighting(each), each.log_weights) for each in (old, new)]
        by = "density" if units[0] == units[1] else "vertices"
        return compare(before, level, self.analysis, by)

    @cached_property
    def matcher(self) -> Matcher:
        """Finds vertices by their numbers in `records`, which has the excluded ones too."""
        records, aliases = self.records, self.notes.aliases

        def make() -> Matcher:
            return Matcher(records.ids, records.attributes, aliases)

        key = self.case.source, self.state.options, tuple(aliases.items())
        return self.case.cache.get("matcher", key, make, self.progress)

    def names(self, ids: ArrayLike) -> list[str]:
        """What each id is called: its alias, or else its name, or else the id itself.

        The mail domain that most ids have is left out.
        """
        wanted = [str(each) for each in np.asarray(ids, object)]
        numbers = positions_in(self.records.ids, wanted)
        key = self.case.source, self.state.options
        domain = self.case.cache.get(
            "domain", key, lambda: home_domain(self.records), self.progress
        )
        names = []
        for each, number, name in zip(
            wanted, numbers, names_of(self.records, numbers), strict=True
        ):
            has_name = number >= 0 and name != each
            own = name if has_name else each.removesuffix(domain) or each
            names.append(self.notes.aliases.get(each, own))
        return names

    def name_of(self, vertex_id: str) -> str:
        return self.names([vertex_id])[0]

    def title_of(self, members: VertexSet) -> str:
        """What a set is called in the breadcrumb, in headings and in the names of files."""
        if len(members.ids) == 1:
            return self.name_of(members.ids[0])
        return self.notes.name_of(members) or f"{len(members.ids):,} {self.noun[1]}"
