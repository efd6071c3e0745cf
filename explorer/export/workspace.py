"""Workspaces: a zip of one JSON manifest and Parquet tables. `docs/workspace.md` has the format."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from explorer.errors import InputError
from explorer.options import ReadOptions, RowFilter
from explorer.progress import Progress
from explorer.reading import Records, limits, upgrade_version_1
from explorer.reading.files import refusing
from explorer.viewing.choices import Choices
from explorer.viewing.recipe import Arrangement, Checksum, Dataset, Focus, Placement, Recipe, Source
from explorer.viewing.studio import Studio

FORMAT, VERSION = "density-explorer workspace", 1
MANIFEST = "workspace.json"
SAVED_CHOICES = (
    "level",
    "vertex",
    "anchor",
    "dynamics",
    "alpha",
    "colour",
    "size",
    "sort",
    "watch",
)


def settings_of(recipe: Recipe) -> dict[str, Any]:
    """The reading options without the saver's folders."""
    options = recipe.options
    return asdict(options) | {"nodes": options.nodes and Path(options.nodes).name}


def _arrangements(recipe: Recipe) -> dict[str, Arrangement]:
    return {"positions": Arrangement(recipe.laid_out_by), "shown_positions": recipe.arrangement}


def write_workspace(studio: Studio, recipe: Recipe, choices: Choices, file: IO[bytes]) -> None:
    progress, focus = Progress(), recipe.focus
    dataset = studio.dataset(recipe, progress)
    tables, facts = dataset.records.to_tables()
    for name, arrangement in _arrangements(recipe).items():
        ids, positions = studio.placement(recipe, arrangement, progress)
        tables[name] = pd.DataFrame({"id": ids, "x": positions[:, 0], "y": positions[:, 1]})
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "name": recipe.source.name,
        "noun": recipe.source.noun,
        "inputs": [checksum._asdict() for checksum in dataset.checksums],
        "options": settings_of(recipe),
        "records": facts,
        "selection": asdict(recipe.selection),
        "laid_out_by": asdict(recipe.laid_out_by),
        "rings": recipe.rings,
        "focus": focus and focus._asdict() | {"selection": asdict(focus.selection)},
        "choices": {name: getattr(choices, name) for name in SAVED_CHOICES},
    }
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
        for name, table in tables.items():
            with archive.open(f"{name}.parquet", "w", force_zip64=True) as member:
                pq.write_table(
                    pa.Table.from_pandas(table, preserve_index=False), member, use_dictionary=False
                )


def open_workspace(path: Path) -> tuple[Recipe, dict[str, Any]]:
    """The saved recipe and choices. The tables are read when the recipe is first used."""

    def read(options: ReadOptions, progress: Progress) -> Dataset:
        progress.report(f"Reading {path.name}")
        with _opened(path) as (archive, current):
            if current != manifest:
                raise InputError(f"{path.name} has changed since it was opened. Open it again.")
            tables = {name: _table(path, archive, name) for name in ("vertices", "rows")}
            saved = {
                arrangement: _placement(_table(path, archive, name))
                for name, arrangement in _arrangements(recipe).items()
            }
            checksums = [Checksum(**entry) for entry in manifest["inputs"]]
            return Dataset(
                Records.from_tables(*upgrade_version_1(tables, manifest["records"])),
                checksums,
                saved,
            )

    with _opened(path) as (_, manifest):
        one, many = map(str, manifest["noun"])
        focus = manifest["focus"]
        recipe = Recipe(
            Source(str(manifest["name"]), read, noun=(one, many)),
            ReadOptions(**manifest["options"]),
            RowFilter(**manifest["selection"]),
            RowFilter(**manifest["laid_out_by"]),
            bool(manifest["rings"]),
            focus
            and Focus(RowFilter(**focus["selection"]), str(focus["vertex"]), int(focus["level"])),
        )
        choices = {name: manifest["choices"][name] for name in SAVED_CHOICES}
        return recipe, choices | {"level": int(choices["level"])}


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    remedy = "The workspace is damaged: open another copy, or the original files."
    # Damage can surface as any error of the zip, JSON or Parquet reader, or as a missing field.
    with refusing(path.name, Exception, remedy=remedy), zipfile.ZipFile(path) as archive:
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
        yield archive, manifest


def _table(path: Path, archive: zipfile.ZipFile, name: str) -> pd.DataFrame:
    file = pq.ParquetFile(pa.BufferReader(archive.read(f"{name}.parquet")))
    facts = file.metadata
    stated = sum(facts.row_group(group).total_byte_size for group in range(facts.num_row_groups))
    limits.check_unpacked(
        path.name, max(stated, facts.num_rows * facts.num_columns), path.stat().st_size
    )
    return file.read().to_pandas()


def _placement(table: pd.DataFrame) -> Placement:
    positions = np.array(table[["x", "y"]], np.float32, order="C")
    if not (np.abs(positions) < 1e7).all():
        raise ValueError("a position is out of range")
    return Placement(pd.Index(table["id"], dtype="str"), positions)
