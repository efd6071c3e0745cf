"""`density-explorer analyze`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from explorer.api.loading import load
from explorer.cli.inputs import input_paths
from explorer.export.files import refuse_to_overwrite
from explorer.export.tables import as_valid_json, write_csv_folder
from explorer.progress import Progress
from explorer.results import Analysis, analyze
from explorer.results.finding import finding

TABLES = ("vertices", "levels", "clusters", "dominant_sets", "communities", "memberships")
SHOWN_LEVELS = SHOWN_COMMUNITIES = 10
COMMUNITY_COLUMNS = ["community", "parent", "vertices", "share_of_ties", "times_chance", "leader"]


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
    analysis = analyze(
        load(list(files), progress=progress, **options), progress, community=community
    )
    level = analysis.checked_level(level)
    if out:
        tables = analysis.tables(
            level, dynamics=dynamics or "infection", alpha=alpha, progress=progress
        )
        write_csv_folder(tables, out, progress)
    analysis.communities(progress)
    print(as_valid_json(analysis.summary()) if as_json else _in_words(analysis, level))


def _in_words(analysis: Analysis, level: int) -> str:
    graph, chain, account = analysis.graph, analysis.chain, analysis.graph.account
    skipped = "".join(
        f", {count:,} skipped ({reason})" for reason, count in account.skipped.items()
    )
    rounded = f" for the rounded weights (relative error {chain.rounding_error:.1e})"
    levels = chain.levels
    shown = levels[(levels["level"] <= SHOWN_LEVELS) | levels["level"].isin([level, len(levels)])]
    lines = [
        f"{graph.vertex_count:,} vertices, {graph.edge_count:,} edges, "
        f"total weight {graph.total_weight:,.10g}",
        f"{account.read:,} rows read: {account.used:,} used{skipped}",
        *account.notes,
        f"{chain.level_count:,} levels, exact{rounded if chain.rounding_error else ''}",
        "",
        shown.to_string(index=False, float_format="{:.7g}".format),
        "",
        finding(analysis, ("vertex", "vertices")),
    ]
    if len(listed := analysis.community_table()):
        shown = listed.head(SHOWN_COMMUNITIES)[COMMUNITY_COLUMNS]
        lines += ["", shown.to_string(index=False, float_format="{:.4g}".format)]
    return "\n".join(lines)
