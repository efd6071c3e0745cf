"""`density-explorer cluster`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from explorer.core.options import ReadOptions
from explorer.dominant import cluster_points
from explorer.export.files import refuse_to_overwrite
from explorer.export.tables import as_valid_json, write_csv_folder
from explorer.progress import Progress
from explorer.reading import read_points

TABLES = ("points", "dominant_sets", "prototypes")
SHOWN_SETS = 20


def cluster(
    progress: Progress,
    points: Path,
    out: Path | None,
    as_json: bool,
    features: Sequence[str],
    classes: str | None,
    decimal: str | None,
    encoding: str | None,
    sheet: str | None,
    header: bool | None,
    **options: Any,
) -> None:
    if out:
        refuse_to_overwrite([points], [out / f"{name}.csv" for name in TABLES])
    read = read_points(
        points,
        ReadOptions(decimal=decimal, encoding=encoding, sheet=sheet, header=header),
        features,
        classes,
    )
    given = {name: value for name, value in options.items() if value is not None}
    found = cluster_points(read.features, classes=read.classes, progress=progress, **given)
    if out:
        tables = dict(zip(TABLES, (found.points, found.sets, found.prototypes), strict=True))
        write_csv_folder(tables, out, progress)
    summary = found.summary() | {"features": list(read.features)}
    if as_json:
        print(as_valid_json(summary))
        return
    print(f"{summary['points']:,} points with the features {', '.join(summary['features'])}")
    print(
        f"σ = {found.sigma:.4g}, granularity {found.alpha:.4g}: {summary['sets']:,} dominant sets, "
        f"{summary['outliers']:,} outliers\n"
    )
    print(found.sets.to_string(index=False, max_rows=SHOWN_SETS, float_format="{:.4g}".format))
