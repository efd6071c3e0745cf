"""Puts the report together. Whatever it takes from the data passes through a `DiscreetView`."""

import re
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import compress
from typing import IO

from explorer import __version__
from explorer.case import Note, Notes
from explorer.core.errors import InputError
from explorer.core.lookup import positions_in
from explorer.core.resources import ASSETS
from explorer.export.report import contents
from explorer.export.report.disclosure import Disclosure
from explorer.export.report.naming import DiscreetView
from explorer.export.report.pictures import picture_of
from explorer.viewmodel.listing import Row
from explorer.viewmodel.markup import as_cell, render
from explorer.viewmodel.outline import outline_of
from explorer.viewmodel.view import View

SHARPNESS, VIEW_SHARPNESS = 2.0, 1.5
MODULES = ("dom.js", "theme.js", "colours.js", "summary.js", "level_map.js", "report/report.js")
STYLES = ("theme.css", "report/report.css")
OUTLINE = ("noun", "vertices", "edges", "clusters", "density", "digits")  # for the summary line


def write_report(sender: View, disclosure: Disclosure, file: IO[bytes]) -> None:
    notes = sender.notes if disclosure.with_notes else Notes(moved=sender.notes.moved)
    state = sender.state.changed(picked=None, chosen_set=None, camera=None)
    everyone = disclosure.everyone
    view = DiscreetView(sender.case, state, notes, sender.progress, named=frozenset(everyone))
    findings = contents.findings(view)  # first, so that the letters begin here
    clusters, cluster_count = contents.scored_clusters(view)
    communities, community_count = contents.listed_communities(view)
    source, scope = view.redacted(view.case.name), view.redacted(contents.scope_title(view))
    subject = " › ".join(filter(None, [source, scope]))
    outline = outline_of(view)
    page = render(
        "report",
        view=view,
        title=disclosure.title.strip() or subject,
        subject=subject,
        filters=contents.filters_in_words(view),
        findings=findings,
        picture=picture_of(view, everyone, SHARPNESS),
        featured=contents.featured_rows(view, list(dict.fromkeys(disclosure.featured))),
        notes=list(_notes(view)),
        communities=communities,
        community_count=community_count,
        first_communities=contents.FIRST_COMMUNITIES,
        steps=list(_steps(view, sender.notes, everyone)) if disclosure.with_views else [],
        clusters=clusters,
        cluster_count=cluster_count,
        checksums=view.case.dataset(state, view.progress).checksums,
        settings=list(_settings(view)),
        outline={name: outline[name] for name in OUTLINE},
        # One inline script cannot import, so the modules are joined in the order of their need.
        scripts=re.sub(r"(?m)^import [^;]*;$|^export ", "", _joined(MODULES)),
        styles=_joined(STYLES),
        version=__version__,
    )
    file.write(page.encode())


def _steps(view: DiscreetView, notes: Notes, in_line: list[str]) -> Iterator[Row]:
    for saved in notes.views:
        step: Row = {"caption": view.redacted(saved.caption), "picture": None}
        try:
            shown = view.with_state(saved.applied_to(view.state)).clamped()
            lit = shown.analysis.graph.ids[shown.analysis.chain.level <= shown.state.level]
            labelled = list(compress(in_line, positions_in(lit, in_line) >= 0))
            step["picture"] = picture_of(shown, labelled, VIEW_SHARPNESS)
        except InputError:  # the files are now read in another way; the error may hold an id
            yield step
            continue
        level = f"Level {shown.state.level} of {shown.analysis.chain.level_count}"
        about = [view.redacted(contents.scope_title(shown)), *contents.filters_in_words(shown)]
        yield step | {"about": [level, *filter(None, about)]}


def _notes(view: DiscreetView) -> Iterator[tuple[str, Note]]:
    """Those on the named, and on sets that reach into the scope."""
    for note in view.notes.entries:
        ids = note.members.ids
        if len(ids) == 1 and ids[0] in view.named:
            title = view.name_of(ids[0])
        elif len(ids) > 1 and view.analysis.graph.ids.isin(ids).any():
            title = f"{view.redacted(note.alias) or 'A set'} ({len(ids):,} {view.noun[1]})"
        else:
            continue
        yield title, replace(note, tag=view.redacted(note.tag), text=view.redacted(note.text))


def _settings(view: DiscreetView) -> Iterator[tuple[str, str]]:
    """The filters have their own sentence, and the table of names is among the inputs."""

    def shown(option: str, value: object) -> str:
        return (view.redacted_value if option == "owner" else view.redacted)(as_cell(value))

    options = asdict(replace(view.state.options, nodes=None, overrides=()))
    for option, value in options.items():
        if value or (value is False and option in ("header", "two_mode")):
            yield option, shown(option, value)
    for table, option, value in view.state.options.overrides:
        yield f"{option} of {view.redacted(table)}", shown(option, value)
    yield "weight", view.redacted(view.weighting())
    yield "dynamics", view.scoring.dynamics
    yield "granularity", f"{view.scores.sets.alpha:.6g}"


def _joined(names: tuple[str, ...]) -> str:
    return "\n".join((ASSETS / name).read_text(encoding="utf-8") for name in names)
