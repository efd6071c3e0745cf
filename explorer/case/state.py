"""Every setting of the page, declared once: how long it is kept, and what it invalidates."""

import hashlib
import sys
from bisect import bisect_left
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, fields, replace
from enum import IntEnum
from functools import cache, cached_property
from typing import Any, NamedTuple

import msgspec

from explorer.core.errors import InputError
from explorer.core.options import ReadOptions, RowFilter

Bounds = tuple[float, float, float, float]  # left, top, right and bottom, in layout units
LAST_LEVEL = sys.maxsize  # becomes the last level of whichever chain it is used with


@dataclass(frozen=True)
class VertexSet:
    """Vertices by id, which outlasts a filter where their numbers do not."""

    ids: tuple[str, ...]
    name: str = field(default="", compare=False)

    @classmethod
    def of(cls, ids: Iterable[str], name: str = "") -> "VertexSet":
        """Sorted, so that the same members make the same set however they were picked."""
        return cls(tuple(sorted(set(ids))), name)

    @cached_property
    def _hash(self) -> int:
        return hash(self.ids)  # a set may have a million ids, and is part of every cache key

    @cached_property
    def digest(self) -> str:
        """A short name for these members, which is the same in every run."""
        return hashlib.sha256("\n".join(self.ids).encode()).hexdigest()[:16]

    def __contains__(self, vertex_id: str) -> bool:
        place = bisect_left(self.ids, vertex_id)
        return self.ids[place : place + 1] == (vertex_id,)

    def __hash__(self) -> int:
        return self._hash


@dataclass(frozen=True)
class Scope:
    """One step of the breadcrumb, with the place from which the user entered it."""

    members: VertexSet
    outer_level: int = field(default=1, compare=False)
    outer_camera: Bounds | None = field(default=None, compare=False)
    outer_picked: VertexSet | None = field(default=None, compare=False)
    outer_anchor: str | None = field(default=None, compare=False)


class Baseline(NamedTuple):
    """The filter and level before the last change of filter, to tell who entered and left."""

    filter: RowFilter
    level: int


class Period(NamedTuple):
    """Both ends as a filter has them. None leaves an end open."""

    since: str | None
    until: str | None


class Contrast(NamedTuple):
    """What is compared: an earlier and a later period, or else an `other` case with this one."""

    title: str
    periods: tuple[Period, ...] = ()
    other: Any = None  # that `Case` and its `PageState`; once saved, only its id


class TableView(NamedTuple):
    """The table in the drawer: its kind, the ids that it is about, and its order."""

    kind: str
    about: tuple[str, ...] = ()
    sort: str | None = None
    descending: bool = False


class Lifetime(IntEnum):
    """How long a setting is kept. Each includes those before it."""

    IN_TAB = 0
    IN_VIEWS = 1  # and in workspaces
    AUTOMATICALLY = 2  # and comes back with the case


class Invalidates(IntEnum):
    """What a change of a setting makes necessary. Each includes those before it."""

    PANELS = 0
    PAINT = 1
    LAYOUT = 2  # from here on, a change is a job that can be cancelled
    GRAPH = 3


def setting(
    default: Any,
    kept: Lifetime,
    redoes: Invalidates,
    reset_by: tuple[str, ...] = (),
    typed: bool = False,
) -> Any:
    """A field of `PageState`.

    It returns to its default when one of `reset_by` changes. If it is `typed`, a control may
    set it directly; all others change through commands.
    """
    facts = {"kept": kept, "redoes": redoes, "reset_by": reset_by, "typed": typed}
    return field(default=default, metadata=facts)


_TAB, _VIEWS, _ALWAYS = Lifetime
_PANELS, _PAINT, _LAYOUT, _GRAPH = Invalidates
_NETWORK = ("options", "filter", "scopes")
_SCORES = (*_NETWORK, "level", "dynamics", "alpha", "sort", "side")


@dataclass(frozen=True)
class PageState:
    """What one browser tab shows of a case."""

    options: ReadOptions = setting(ReadOptions(), _ALWAYS, _GRAPH)
    filter: RowFilter = setting(RowFilter(), _ALWAYS, _GRAPH)
    # Positions and colours come from this filter's graph, so that later filters change neither.
    laid_out_by: RowFilter = setting(RowFilter(), _ALWAYS, _LAYOUT)
    scopes: tuple[Scope, ...] = setting((), _VIEWS, _LAYOUT, ("options",))
    layout: str = setting("network", _ALWAYS, _LAYOUT, typed=True)
    level: int = setting(1, _VIEWS, _PANELS, typed=True)
    camera: Bounds | None = setting(None, _VIEWS, _PANELS, ("options", "scopes", "layout"))

    picked: VertexSet | None = setting(None, _VIEWS, _PAINT, ("options", "scopes", "chosen_set"))
    # A member of the dominant set whose shares are charted. That set is then what is picked.
    chosen_set: str | None = setting(None, _VIEWS, _PAINT, (*_NETWORK, "level", "picked"), True)
    anchor: str | None = setting(None, _VIEWS, _PANELS, ("options",))  # its cluster is scored
    baseline: Baseline | None = setting(None, _TAB, _PANELS, _NETWORK)
    contrast: Contrast | None = setting(None, _VIEWS, _PANELS, ("options",))
    # Whether plain times are read as seconds and shown as days. None: if they have a daily rhythm.
    in_days: bool | None = setting(None, _TAB, _PANELS, ("options",), True)
    paths: str = setting("ties", _VIEWS, _PANELS, typed=True)  # or "direction", or "time"

    colour: str = setting("community", _ALWAYS, _PAINT, typed=True)
    size: str = setting("degree", _ALWAYS, _PAINT, typed=True)
    folded: bool = setting(False, _VIEWS, _PAINT, typed=True)  # each community is one node
    all_ties: bool = setting(False, _ALWAYS, _PAINT, typed=True)  # the weak ones are drawn too
    dynamics: str = setting("infection", _ALWAYS, _PANELS, typed=True)
    alpha: float | None = setting(None, _ALWAYS, _PANELS, typed=True)  # None: as the data suggest
    sort: str = setting("centrality", _ALWAYS, _PANELS, typed=True)
    columns: tuple[str, ...] | None = setting(None, _ALWAYS, _PANELS)  # of the table of the scope

    panel: str = setting("scores", _TAB, _PANELS, typed=True)
    shows_sets: bool = setting(False, _TAB, _PANELS, typed=True)  # dominant sets, in Scores
    inspected: str | None = setting(None, _TAB, _PANELS, typed=True)  # the file whose rows show
    query: str = setting("", _TAB, _PANELS, ("picked", "scopes"), True)
    # The bound that was typed to reach this level: "density" or "size", and its text.
    bound: tuple[str, str] | None = setting(None, _TAB, _PANELS, (*_NETWORK, "level"))
    step: int | None = setting(None, _TAB, _PANELS)  # in a talk, the saved view on show
    table: TableView | None = setting(None, _VIEWS, _PANELS, ("options",), True)
    # The place in `filter_columns` of the one whose values are on offer.
    filter_column: int = setting(-1, _TAB, _PANELS, ("options",), True)
    score_page: int | None = setting(None, _TAB, _PANELS, _SCORES, True)
    # None: the page on which the chosen set or the picked vertex stands.
    set_page: int | None = setting(None, _TAB, _PANELS, (*_SCORES, "anchor"), True)
    table_page: int | None = setting(None, _TAB, _PANELS, (*_NETWORK, "table", "picked"), True)
    # The communities whose rows are opened, so that all those inside them are listed.
    opened: frozenset[int] = setting(frozenset(), _TAB, _PANELS, ("options", "filter"))
    side: int = setting(0, _VIEWS, _PANELS, ("options",), True)  # whose scores are listed
    value_page: int | None = setting(None, _TAB, _PANELS, ("options", "filter_column"), True)
    community_page: int | None = setting(None, _TAB, _PANELS, ("options", "filter"), True)

    @property
    def scope(self) -> VertexSet | None:
        """What the screen is about; None for the whole network."""
        return self.scopes[-1].members if self.scopes else None

    @property
    def layout_name(self) -> str:
        """What saved and dragged positions are filed under."""
        return f"{self.layout}-{self.scope.digest}" if self.scope else self.layout

    def changed(self, **changes: Any) -> "PageState":
        """The state after `changes`, without the settings that lapse with them."""
        differing = {name for name, value in changes.items() if value != getattr(self, name)}
        lapsed: dict[str, Any] = {
            each.name: each.default
            for each in fields(self)
            if differing.intersection(each.metadata["reset_by"])
        }
        return replace(self, **lapsed | changes)

    def key(self, least: Invalidates) -> Hashable:
        """Equal for two states if nothing differs that redoes `least` or more."""
        return tuple(getattr(self, name) for name in _names("redoes", least))

    def kept(self, least: Lifetime) -> dict[str, Any]:
        """The settings that are kept at least that long, without any path of this machine."""
        values = {name: getattr(self, name) for name in _names("kept", least)}
        if (contrast := values.get("contrast")) and isinstance(contrast.other, tuple):
            values["contrast"] = contrast._replace(other=contrast.other[0].id)
        return values | {"options": replace(self.options, nodes=())}

    def without_other_case(self) -> "PageState":
        """A comparison with another case means nothing where only that case's id is known."""
        is_with_other = self.contrast and isinstance(self.contrast.other, str)
        return replace(self, contrast=None, table=None) if is_with_other else self

    def to_json(self, least: Lifetime) -> dict[str, Any]:
        return msgspec.json.decode(msgspec.json.encode(self.kept(least)))


@cache
def _names(fact: str, least: int) -> list[str]:
    return [each.name for each in fields(PageState) if each.metadata[fact] >= least]


def parse_settings(given: dict[str, Any], allowed: Iterable[str] | None = None) -> dict[str, Any]:
    """Settings from JSON, checked against their declared types."""
    types = {each.name: each.type for each in fields(PageState)}
    if unknown := set(given).difference(types if allowed is None else allowed):
        raise InputError(f'There is no setting "{min(unknown)}".')
    try:
        return {name: msgspec.convert(given[name], types[name], strict=False) for name in given}
    except msgspec.ValidationError as error:
        raise InputError(f"A setting has a wrong value: {error}.") from None


TYPED = _names("typed", True)
