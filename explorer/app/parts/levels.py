"""Around the slider: the chart of densities, and typing a bound to reach a level."""

import math

from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.core.errors import InputError
from explorer.drawing.density_curve import density_curve
from explorer.viewmodel.markup import render
from explorer.viewmodel.outline import level_at_density, level_at_size


@part("finding")
def finding(session: Session) -> str:
    view, step = session.view, session.state.step
    is_talk = step is not None and step < len(view.notes.views)
    return render("talk" if is_talk else "finding", view=view, step=step)


@part("density-chart")
def density_chart(session: Session) -> str:
    density = session.view.analysis.chain.levels["density"].to_numpy()
    return render("density_chart", curve=density_curve(density))


@part("bounds")
def bounds(session: Session) -> str:
    return render("bounds", typed=dict([session.state.bound] if session.state.bound else []))


def typed_number(text: str) -> float:
    """A number as the page shows it, with or without commas between the thousands."""
    whole, _, fraction = text.strip().partition(".")
    groups = whole.split(",")
    try:
        if any(len(group) != 3 for group in groups[1:]):
            raise ValueError
        number = float("".join(groups) + (f".{fraction}" if fraction else ""))
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise InputError(f"“{text}” is no number of 0 or more. Write it like 1250.5.")
    return number


@command
def go_to_bound(session: Session, density: str = "", size: str = "") -> None:
    chain = session.view.analysis.chain
    if density.strip():
        level = level_at_density(chain, typed_number(density))
        session.change(level=level, bound=("density", density))
    elif size.strip():
        session.change(level=level_at_size(chain, typed_number(size)), bound=("size", size))
    else:
        session.change(bound=None)
