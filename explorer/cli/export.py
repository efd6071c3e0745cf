"""`density-explorer report` and `density-explorer export`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from explorer.cli.inputs import case_from, input_paths
from explorer.core.errors import InputError
from explorer.export.files import refuse_to_overwrite
from explorer.export.saving import checked_suffix, save_case
from explorer.progress import Progress

REPORT_OPTIONS = ("title", "names", "anonymous", "attributes", "notes", "own_words")


def export(
    progress: Progress,
    files: Sequence[Path],
    out: Path,
    level: int | None,
    community: int | None,
    dynamics: str | None,
    alpha: float | None,
    is_report: bool,
    directed: bool = False,
    **options: Any,
) -> None:
    report = {name: options.pop(name) for name in REPORT_OPTIONS if name in options}
    refuse_to_overwrite(input_paths(files, options), [out])
    suffix = ".html" if is_report else checked_suffix(out, directed)
    if directed and options["scheduler"]:
        raise InputError("Directions need all rows here. Leave out the scheduler.")
    case, scoring = case_from(files, options), {"dynamics": dynamics, "alpha": alpha}
    named = save_case(case, out, suffix, progress, level, community, scoring, directed, report)
    print(f"Wrote {out}")
    if named:
        print(f"It names {len(named):,}: {', '.join(named)}.\n--anonymous and --name change who.")
    elif suffix == ".html":
        print("It names nobody.")
