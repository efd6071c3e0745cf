"""Puts the report together. Whatever it takes from the data passes through a `DiscreetView`."""

import re
from collections.abc import Iterator
from typing import IO

from explorer import __version__
from explorer.core.resources import ASSETS
from explorer.export.report import contents
from explorer.export.report.naming import Disclosure, DiscreetView
from explorer.export.report.pictures import picture_of
from explorer.viewmodel.captions import composed_caption
from explorer.viewmodel.listing import Row
from explorer.viewmodel.markup import render
from explorer.viewmodel.outline import outline_of
from explorer.viewmodel.view import View

SHARPNESS, VIEW_SHARPNESS = 2.0, 1.5
MODULES = ("dom.js", "theme.js", "colours.js", "summary.js", "level_map.js", "report/report.js")
STYLES = ("theme.css", "report/report.css")
OUTLINE = ("noun", "vertices", "edges", "clusters", "density", "digits")  # for the summary line


def write_report(sender: View, allowed: Disclosure, file: IO[bytes]) -> None:
    view = DiscreetView.over(sender, allowed)
    findings = contents.findings(view)  # first, so that the letters begin here
    clusters, cluster_count = contents.scored_clusters(view)
    communities, community_count = contents.listed_communities(view)
    trail = [allowed.said(sender.case.name), contents.scope_title(view)]
    subject = " › ".join(filter(None, trail))
    checksums = view.case.dataset(view.state, view.progress).checksums
    outline = outline_of(view)
    page = render(
        "report",
        view=view,
        title=allowed.title.strip() or subject or "Report",
        subject=subject,
        size=contents.size_in_words(view),
        filters=contents.filters_in_words(view),
        findings=findings,
        picture=picture_of(view, SHARPNESS),
        featured=contents.featured_rows(view, list(dict.fromkeys(allowed.featured))),
        notes=list(contents.notes(view)),
        communities=communities,
        community_count=community_count,
        first_communities=contents.FIRST_COMMUNITIES,
        steps=list(_steps(sender, view)) if allowed.with_views else [],
        clusters=clusters,
        cluster_count=cluster_count,
        inputs=[each._replace(name=allowed.said(each.name)) for each in checksums],
        settings=list(contents.settings(view)),
        remarks=allowed.said(contents.remarks(view)),
        outline={name: outline[name] for name in OUTLINE},
        # One inline script cannot import, so the modules are joined in the order of their need.
        scripts=re.sub(r"(?m)^import [^;]*;$|^export ", "", _joined(MODULES)),
        styles=_joined(STYLES),
        version=__version__,
    )
    file.write(page.encode())


def _steps(sender: View, view: DiscreetView) -> Iterator[Row]:
    for caption, step in contents.steps_of(sender, view):
        said = view.allowed.said(caption)
        if step is None:
            yield {"caption": said, "picture": None}
            continue
        level = f"Level {step.state.level} of {step.analysis.chain.level_count}"
        about = [level, contents.scope_title(step), *contents.filters_in_words(step)]
        yield {
            "caption": said or composed_caption(step, step.name_in_finding),
            "picture": picture_of(step, VIEW_SHARPNESS),
            "about": list(filter(None, about)),
        }


def _joined(names: tuple[str, ...]) -> str:
    return "\n".join((ASSETS / name).read_text(encoding="utf-8") for name in names)
