"""Parquet files and folders of parts, read batch by batch."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc

from explorer.reading import limits
from explorer.reading.files import File, refusing
from explorer.reading.table import (
    PIECE_ROWS,
    SAMPLE_ROWS,
    Part,
    Table,
    column_names,
    no_edges,
    sample_of,
    typed_piece,
)
from explorer.reading.text import as_text, text_of

_DAMAGE = (pa.ArrowException, OSError, ValueError)
_ROW_BYTES = 4
_TEXT_ALLOWANCE = 8  # repeated texts pack far better here than in an archive
_SMALL_BYTES = 1 << 20
_PARTITION = re.compile(r"([^/=]+)=([^/]*)/")
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def dataset_name(file: File) -> str:
    """The name that all parts of one table share, or the file's own if it is no part."""
    found = re.search(r"[^/=]+=[^/]*/|(?<![^/])part[-._]?\d[^/]*$", file.name)
    return f"{file.name[: found.start()]}*.parquet" if found else file.name


def parquet_table(name: str, files: list[File]) -> Table:
    """One table of all the parts, with the columns that their folders' names hold first."""
    rows, stored_names = 0, dict[str, None]()
    for file in files:
        with refusing(file.name, *_DAMAGE), _opened(file) as stored:
            groups = map(stored.metadata.row_group, range(stored.num_row_groups))
            unpacked, count = sum(each.total_byte_size for each in groups), stored.metadata.num_rows
            # Any number of equal values can be stored as one, so count a few bytes for each row.
            limits.check_unpacked(file.name, max(unpacked, _ROW_BYTES * count), file.allowance)
            stored_names |= dict.fromkeys([*_partition(file), *stored.schema_arrow.names])
            rows += count
    names = [column for column in stored_names if not column.startswith("__index_")]
    if not names:
        raise no_edges(name)

    def batches(size: int) -> Iterator[tuple[str, pa.Table, int, float]]:
        done = 0
        for file in files:
            first, unpacked = 1, 0
            with refusing(file.name, *_DAMAGE), _opened(file) as stored:
                for batch in stored.iter_batches(size):
                    batch.validate(full=True)
                    done, unpacked = done + len(batch), unpacked + _text_bytes(batch)
                    limits.check_unpacked(file.name, unpacked // _TEXT_ALLOWANCE, file.allowance)
                    whole = _completed(batch, names, _partition(file))
                    yield f"{file.name}, row", whole, first, done / max(rows, done)
                    first += len(batch)

    def parts(size: int = PIECE_ROWS) -> Iterator[Part]:
        return (partial(typed_piece, *batch) for batch in batches(size))

    samples = [[text_of([])] * len(names)]
    for part in parts(SAMPLE_ROWS):
        samples.append(list(sample_of(part(), len(names))))
        if sum(len(each[0]) for each in samples) >= SAMPLE_ROWS:
            break
    sample = tuple(pa.concat_arrays(cells)[:SAMPLE_ROWS] for cells in zip(*samples, strict=True))
    return Table(name, "Parquet", column_names(names), sample, parts)


def _partition(file: File) -> dict[str, str]:
    return {
        unquote(key): "" if value == _NULL_PARTITION else unquote(value)
        for key, value in _PARTITION.findall(file.name)
    }


def _completed(batch: pa.RecordBatch, names: list[str], partition: dict[str, str]) -> pa.Table:
    stored = dict(zip(batch.column_names, batch.columns, strict=True))
    return pa.table(
        {
            name: stored[name] if name in stored else pa.repeat(partition.get(name, ""), len(batch))
            for name in names
        }
    )


def _text_bytes(batch: pa.RecordBatch) -> int:
    """What the columns that are dictionaries will take once they are spelled out."""
    coded = (cells for cells in batch.columns if pa.types.is_dictionary(cells.type))
    lengths = (pc.binary_length(as_text(cells.dictionary)).take(cells.indices) for cells in coded)
    return sum(pc.sum(each, min_count=0).as_py() for each in lengths)


def _opened(file: File) -> Any:
    from pyarrow.parquet import ParquetFile

    with file.path.open("rb") as stream:
        is_packed = stream.read(4) != b"PAR1"
    source = pa.BufferReader(file.whole(as_utf8=False)) if is_packed else pa.OSFile(str(file.path))
    stored = ParquetFile(source, pre_buffer=False)
    if file.size > _SMALL_BYTES:
        return stored
    # A small file may repeat one long text a million times, so its texts stay dictionaries.
    texts = [each.name for each in stored.schema_arrow if "string" in str(each.type)]
    return ParquetFile(source, pre_buffer=False, read_dictionary=texts)
