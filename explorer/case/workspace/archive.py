"""Reading and writing the zip archive, which holds one JSON manifest and Parquet tables."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from explorer.case import Case, Notes, PageState
from explorer.case.checksums import Checksum, checksums_of, identity_of, unchanged
from explorer.case.sources import Dataset, Placement, Source
from explorer.case.state import Lifetime, parse_settings
from explorer.case.workspace.migrations import VERSION, Tables, migrated
from explorer.case.workspace.saved_rows import with_bad_cells_skipped
from explorer.core.errors import InputError
from explorer.core.options import ReadOptions, RowFilter
from explorer.progress import Progress
from explorer.reading import Records, limits
from explorer.reading.files import refusing

FORMAT, MANIFEST = "density-explorer workspace", "workspace.json"
POSITIONS = "positions/"  # before a layout's name
REMEDY = "The workspace is damaged: open another copy, or the original files."


def write_workspace(
    case: Case, state: PageState, placements: dict[str, Placement], file: IO[bytes]
) -> None:
    dataset = case.dataset(state, Progress())
    tables, facts = dataset.records.to_tables()
    for name, (ids, positions, _) in (
        dataset.placements_under(state.laid_out_by) | placements
    ).items():
        x, y = positions.T
        tables[POSITIONS + name] = pd.DataFrame({"id": ids, "x": x, "y": y})
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "name": case.name,
        "noun": case.source.noun or dataset.noun,
        "inputs": [checksum._asdict() for checksum in dataset.checksums],
        "records": facts,
        "alpha": dataset.alpha,
        "settings": state.to_json(Lifetime.IN_VIEWS),
        "notes": msgspec.to_builtins(case.notes),
    }
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
        for name, table in tables.items():
            with archive.open(f"{name}.parquet", "w", force_zip64=True) as member:
                arrow = pa.Table.from_pandas(table, preserve_index=False)
                pq.write_table(arrow, member, use_dictionary=False)


def read_workspace(path: Path) -> Case:
    # Damage can surface as any error of the zip, JSON or Parquet reader, or as a missing field.
    with refusing(path.name, Exception, remedy=REMEDY):
        check = unchanged([path])
        manifest, tables = _contents(path)
        first_read = [_dataset(manifest, tables)]
        one, many = map(str, manifest["noun"])
        start = PageState(**parse_settings(manifest["settings"])).without_other_case()
        notes = msgspec.convert(manifest["notes"], Notes)
        name = str(manifest["name"])

    def read(options: ReadOptions, progress: Progress) -> Dataset:
        """The cache may drop the rows, so they are handed over once and then read anew."""
        if first_read:
            dataset = first_read.pop()
        else:
            progress.report(f"Reading {path.name}")
            with refusing(path.name, Exception, remedy=REMEDY):
                check()
                dataset = _dataset(*_contents(path))
        if options.skip_bad_rows:
            return replace(dataset, records=with_bad_cells_skipped(dataset.records))
        return dataset

    source = Source(
        name, identity_of(checksums_of([path])), read, noun=(one, many), is_workspace=True
    )
    return Case(source, start, notes)


def _contents(path: Path) -> tuple[dict[str, Any], Tables]:
    """The manifest and the tables, in the current version of the format."""
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        limits.check_unpacked(path.name, unpacked, path.stat().st_size)
        manifest = json.loads(archive.read(MANIFEST))
        if manifest["format"] != FORMAT:
            raise ValueError("it is no workspace")
        if manifest["version"] > VERSION:
            raise InputError(
                f"{path.name} has format version {manifest['version']}, and this program reads "
                f"up to {VERSION}. Update Density Explorer."
            )
        names = [name for name in archive.namelist() if name != MANIFEST]
        tables = {name.removesuffix(".parquet"): _table(path, archive.read(name)) for name in names}
    return migrated(manifest, tables)


def _table(path: Path, packed: bytes) -> pd.DataFrame:
    file = pq.ParquetFile(pa.BufferReader(packed))
    facts = file.metadata
    stated = sum(facts.row_group(group).total_byte_size for group in range(facts.num_row_groups))
    limits.check_unpacked(
        path.name, max(stated, facts.num_rows * facts.num_columns), path.stat().st_size
    )
    return file.read().to_pandas()


def _dataset(manifest: dict[str, Any], tables: Tables) -> Dataset:
    placements = {
        name.removeprefix(POSITIONS): _placement(table)
        for name, table in tables.items()
        if name.startswith(POSITIONS)
    }
    checksums = [Checksum(**entry) for entry in manifest["inputs"]]
    records = Records.from_tables(tables, manifest["records"])
    laid_out_by = msgspec.convert(manifest["settings"].get("laid_out_by", {}), RowFilter)
    return Dataset(records, checksums, placements, manifest["alpha"], laid_out_by=laid_out_by)


def _placement(table: pd.DataFrame) -> Placement:
    positions = np.array(table[["x", "y"]], np.float32, order="C")
    if not (np.abs(positions) < 1e7).all():
        raise ValueError("a position is out of range")
    return Placement(pd.Index(table["id"], dtype="str"), positions)
