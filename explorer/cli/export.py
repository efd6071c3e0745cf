"""`density-explorer report` and `density-explorer export`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from explorer.cli.inputs import case_from, input_paths
from explorer.export.files import refuse_to_overwrite
from explorer.export.saving import checked_suffix, save_case
from explorer.progress import Progress


def export(
    progress: Progress,
    files: Sequence[Path],
    out: Path,
    level: int | None,
    community: int | None,
    dynamics: str | None,
    alpha: float | None,
    is_report: bool,
    **options: Any,
) -> None:
    refuse_to_overwrite(input_paths(files, options), [out])
    suffix = ".html" if is_report else checked_suffix(out)
    case = case_from(files, options)
    save_case(case, out, suffix, level, community, progress, dynamics=dynamics, alpha=alpha)
    print(f"Wrote {out}")
