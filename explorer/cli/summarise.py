"""`density-explorer analyze`."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from explorer.api.loading import load
from explorer.api.logs import load_log
from explorer.case.nouns import VERTICES, noun_of
from explorer.cli.inputs import input_paths
from explorer.core.errors import InputError
from explorer.export.files import refuse_to_overwrite
from explorer.export.tables import as_valid_json, write_csv_folder
from explorer.progress import Progress
from explorer.results import Analysis, analyze

TABLES = ("vertices", "levels", "clusters", "dominant_sets", "communities", "memberships")
SHOWN_LEVELS = SHOWN_COMMUNITIES = 10
COMMUNITY_COLUMNS = ["community", "parent", "vertices", "share_of_ties", "times_chance", "leader"]
MOST_BYTES = 50_000_000


def summarise(
    progress: Progress,
    files: Sequence[Path],
    out: Path | None,
    level: int | None,
    as_json: bool,
    community: int | None,
    dynamics: str | None,
    alpha: float | None,
    **options: Any,
) -> None:
    if out:
        refuse_to_overwrite(input_paths(files, options), [out / f"{name}.csv" for name in TABLES])
    log = None
    if _keeps_rows(files, options):
        with suppress(InputError):  # a doubt about the dates need not stop the analysis
            log = load_log(list(files), progress=progress, **options)
    graph = log.graph if log else load(list(files), progress=progress, **options)
    analysis = analyze(graph, progress, community=community)
    level = analysis.checked_level(level)
    if out:
        tables = analysis.tables(
            level, dynamics=dynamics or "infection", alpha=alpha, progress=progress
        )
        write_csv_folder(tables, out, progress)
    findings = analysis.findings_table(log, noun_of(log.records) if log else VERTICES, progress)
    if as_json:
        print(as_valid_json(analysis.summary(findings)))
    else:
        print(_in_words(analysis, findings, level))


def _keeps_rows(files: Sequence[Path], options: dict[str, Any]) -> bool:
    """Rows let the findings tell of changes, but a large input must be reduced as it is read."""
    paths = (path for each in files for path in (each, *each.rglob("*")) if path.is_file())
    is_small = sum(path.stat().st_size for path in paths) <= MOST_BYTES
    return is_small and not options["scheduler"] and not options["shared"]


def _in_words(analysis: Analysis, findings: pd.DataFrame, level: int) -> str:
    graph, chain, account = analysis.graph, analysis.chain, analysis.graph.account
    skipped = "".join(
        f", {count:,} skipped ({reason})" for reason, count in account.skipped.items()
    )
    rounded = f" for the rounded weights (relative error {chain.rounding_error:.1e})"
    levels = chain.levels
    shown = levels[(levels["level"] <= SHOWN_LEVELS) | levels["level"].isin([level, len(levels)])]
    lines = []
    for finding in findings.itertuples():
        lines += [finding.sentence, f"    {finding.evidence}"]
    lines += [
        "",
        f"{graph.vertex_count:,} vertices, {graph.edge_count:,} edges, "
        f"total weight {graph.total_weight:,.10g}",
        f"{account.read:,} rows read: {account.used:,} used{skipped}",
        *account.notes,
        f"{chain.level_count:,} levels, exact{rounded if chain.rounding_error else ''}",
        "",
        shown.to_string(index=False, float_format="{:.7g}".format),
    ]
    if len(listed := analysis.community_table()):
        shown = listed.head(SHOWN_COMMUNITIES)[COMMUNITY_COLUMNS]
        lines += ["", shown.to_string(index=False, float_format="{:.4g}".format)]
    return "\n".join(lines)
