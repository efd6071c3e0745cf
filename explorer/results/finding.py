"""What an analysis found, in one plain sentence."""

from collections.abc import Callable

from explorer.results.analysis import Analysis
from explorer.results.facts import SetFacts


def percentage(share: float) -> str:
    """Short, but never 100% or 0% unless that is so."""
    if 0 < share < 0.001:
        return "<0.1%"
    text = f"{100 * share:.1f}".removesuffix(".0") if share < 0.1 else f"{100 * share:.0f}"
    return (">99" if text == "100" and share < 1 else text) + "%"


def multiple(times: float) -> str:
    return f"{times:.1f}" if times < 10 else f"{times:,.0f}"


def finding(analysis: Analysis, noun: tuple[str, str], name_of: Callable[[str], str] = str) -> str:
    """`noun` is what one and many vertices are called, and `name_of` gives a name for an id."""
    if analysis.whole is not analysis:
        return about_set(analysis.facts, noun)
    table = analysis.communities().table
    if table.empty:
        return f"No set of {noun[1]} here is denser than chance would make it."
    best = table.iloc[0]
    is_weighted = best["weight"] != best["edges"]
    lead = (
        "One community stands out:"
        if len(table) == 1
        else f"{len(table):,} communities stand out. The first:"
    )
    return (
        f"{lead} {best['vertices']:,} {noun[1]} around {name_of(best['leader'])} have "
        f"{_tightness(best['share_of_ties'], best['times_chance'], is_weighted)}."
    )


def about_set(facts: SetFacts, noun: tuple[str, str]) -> str:
    if facts.vertices == 1:
        return f"This is a single {noun[0]}."
    these = f"These {facts.vertices:,} {noun[1]} have"
    if not facts.edges:
        return f"{these} no ties among them."
    is_weighted = facts.density != facts.edges / facts.vertices
    return f"{these} {_tightness(facts.share_of_ties, facts.times_chance, is_weighted)}."


def _tightness(share: float, times: float, is_weighted: bool) -> str:
    chance = f"{multiple(times)} times what chance would give"
    if is_weighted:
        chance = f"and {multiple(times)} times the weight that chance would give"
    return f"{percentage(share)} of their possible ties, {chance}"
