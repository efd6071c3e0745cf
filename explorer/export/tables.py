"""Tables as CSV and Parquet."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from pandas.api.types import infer_dtype

from explorer import __version__
from explorer.core.provenance import CSV_MARK, PARQUET_MARK, is_own_table
from explorer.export.files import replacing_all
from explorer.progress import Progress

_FORMULA_START = r"^[=+\-@\t\r]"
_PLAIN_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"


def _defused(text: pa.Array) -> pa.Array:
    """Put an apostrophe before text that a spreadsheet would evaluate."""
    risky = pc.and_not(
        pc.match_substring_regex(text, _FORMULA_START),
        pc.match_substring_regex(text, _PLAIN_NUMBER),
    )
    return pc.if_else(risky, pc.utf8_replace_slice(text, 0, 0, "'"), text)


def _csv_column(values: pd.Series) -> pa.Array:
    """Whatever is no number, truth value or time is text."""
    if values.dtype.kind == "M" and not (values.dt.microsecond > 0).any():
        values = values.dt.as_unit("s")  # or each would end in ".000000"
    if values.dtype.kind == "f":
        values = _without_noise(values)
    return pa.array(values) if values.dtype.kind in "iufbM" else _defused(_as_text(values))


def _without_noise(values: pd.Series) -> pd.Series:
    """Floating point makes 237.99999999999997 of 238. Other numbers keep all their digits."""
    short = values.round(6)
    return values.mask(((values - short).abs() < 1e-14 * values.abs()) & (values % 1 != 0), short)


def _as_text(values: pd.Series | pd.Index) -> pa.Array:
    return pa.array(values.astype("str"), pa.large_string())


def write_csv(table: pd.DataFrame, file: IO[bytes]) -> None:
    if not is_own_table(list(map(str, table.columns))):
        table = table.assign(**{CSV_MARK: __version__})
    columns = [_csv_column(values) for _, values in table.items()]
    names = _defused(_as_text(table.columns)).to_pylist()
    file.write(pd.DataFrame(columns=names).to_csv(index=False, lineterminator="\n").encode())
    options = pyarrow.csv.WriteOptions(include_header=False)
    pyarrow.csv.write_csv(pa.table(columns, names), file, options)


def write_csv_folder(tables: Mapping[str, pd.DataFrame], folder: Path, progress: Progress) -> None:
    """All or none: a failure leaves the earlier tables as they were."""
    progress.report("Writing the tables")
    with replacing_all([folder / f"{name}.csv" for name in tables], place=folder) as files:
        for table, file in zip(tables.values(), files, strict=True):
            write_csv(table, file)
            progress.check()


def write_parquet(table: pd.DataFrame, file: IO[bytes]) -> None:
    from pyarrow import parquet

    mixed = [name for name, values in table.items() if infer_dtype(values).startswith("mixed")]
    arrow = pa.Table.from_pandas(table.astype(dict.fromkeys(mixed, "str")), preserve_index=False)
    marked = arrow.replace_schema_metadata(arrow.schema.metadata | PARQUET_MARK)
    parquet.write_table(marked, file)


def as_valid_json(value: object) -> str:
    """JSON has no NaN and no infinity, so they become null."""
    return json.dumps(json.loads(json.dumps(value), parse_constant=lambda _: None), indent=1)
