"""`density-explorer changes`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from explorer.api import logs
from explorer.cli.inputs import input_paths
from explorer.export.files import refuse_to_overwrite
from explorer.export.tables import write_csv_folder
from explorer.progress import Progress

TABLES = ("breaks", "successors")
SHOWN = 20


def changes(
    progress: Progress, files: Sequence[Path], out: Path | None, as_json: bool, **options: Any
) -> None:
    if out:
        refuse_to_overwrite(input_paths(files, options), [out / f"{name}.csv" for name in TABLES])
    found = logs.changes(list(files), progress=progress, **options)
    tables = {name: getattr(found, name) for name in TABLES}
    if out:
        write_csv_folder(tables, out, progress)
    if as_json:
        print(json.dumps({name: _plain(table) for name, table in tables.items()}, indent=1))
    else:
        print(_listed("Breaks", found.breaks))
        print(_listed("\nPossible successors (leads to check, not proof)", found.successors))


def _plain(table: pd.DataFrame) -> list[dict[str, Any]]:
    return json.loads(table.to_json(orient="records", date_format="iso", date_unit="s"))


def _listed(title: str, table: pd.DataFrame) -> str:
    lines = [f"{rank:3}. {text}" for rank, text in enumerate(table["sentence"].head(SHOWN), 1)]
    if len(table) > SHOWN:
        lines.append(f"     ... and {len(table) - SHOWN:,} more. --out and --json give them all.")
    return "\n".join([f"{title}:", *lines]) if lines else f"{title}: none found."
