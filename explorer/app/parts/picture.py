"""The View menu, and what a click or a lasso on the picture does."""

from dataclasses import replace

from explorer.app.parts.picking import pick, pick_set
from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.case import VertexSet
from explorer.core.options import RowFilter
from explorer.viewmodel import looks
from explorer.viewmodel.hovering import members_at, members_inside
from explorer.viewmodel.markup import render
from explorer.viewmodel.positions import LAYOUTS


@part("look")
def look(session: Session) -> str:
    view, state = session.view, session.state
    is_folded = looks.is_folded(view)
    selects = [
        ("colour", "colour by", looks.colour_choices(view), looks.chosen_colour(view)),
        ("size", "size by", looks.size_choices(view), looks.chosen_size(view)),
        ("layout", "layout", LAYOUTS, state.layout),
    ]
    return render(
        "look",
        view=view,
        selects=[] if is_folded else selects,
        can_fold=looks.can_fold(view),
        is_folded=is_folded,
        can_lay_out=state.laid_out_by != _for_layout(state.filter) and state.layout == "network",
        moved=view.notes.moved.get(state.layout_name),
    )


@command
def lay_out_again(session: Session) -> None:
    """Let the places and colours follow the present weighting and period."""
    state = session.state
    session.change(laid_out_by=_for_layout(state.filter), level=state.level, camera=None)


def _for_layout(row_filter: RowFilter) -> RowFilter:
    """Without the filters that remove vertices, which need a place when those are lifted."""
    return replace(row_filter, exclude=(), merged=(), where=())


@command
def click(session: Session, x: float, y: float, scale: float, adds: bool = False) -> None:
    pick(session, list(members_at(session.view, x, y, scale).ids), adds)
    session.reveals = False


@command
def lasso(session: Session, corners: list[tuple[float, float]]) -> None:
    """Add those inside a polygon to what is picked."""
    view = session.view
    inside = members_inside(view, corners).ids if corners else ()
    pick_set(session, VertexSet.of([*inside, *(view.picked.ids if view.picked else ())]), False)
