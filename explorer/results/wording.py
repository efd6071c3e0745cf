"""Figures in plain words."""

from explorer.results.facts import SetFacts

Noun = tuple[str, str]  # what one vertex is called, and what several are


def percentage(share: float) -> str:
    """Short, but never 100% or 0% unless that is so."""
    if 0 < share < 0.001:
        return "<0.1%"
    text = f"{100 * share:.1f}".removesuffix(".0") if share < 0.1 else f"{100 * share:.0f}"
    return (">99" if text == "100" and share < 1 else text) + "%"


def multiple(times: float) -> str:
    return f"{times:.1f}" if times < 10 else f"{times:,.0f}"


def about_set(facts: SetFacts, noun: Noun) -> str:
    if facts.vertices == 1:
        return f"This is a single {noun[0]}."
    return f"These {facts.vertices:,} {noun[1]} have {tightness(facts)}."


def tightness(facts: SetFacts) -> str:
    """What the members of a set have, beside chance."""
    if not facts.edges:
        return "no ties among them"
    chance = f"{multiple(facts.times_chance)} times what chance would give"
    if facts.density != facts.edges / facts.vertices:
        chance = f"and {multiple(facts.times_chance)} times the weight that chance would give"
    return f"{percentage(facts.share_of_ties)} of their possible ties, {chance}"
