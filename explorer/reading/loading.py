"""The two ways through the pipeline: straight to a graph, or to records that keep every row."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from explorer.core.arrays import FloatArray
from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.core.options import COUNT, TIES, ReadOptions, RowFilter
from explorer.progress import Progress
from explorer.reading.accumulating import PairAccumulator
from explorer.reading.building import assemble, build_graph
from explorer.reading.inputs import Inputs, chosen_weight
from explorer.reading.records import NO_WEIGHT, Records
from explorer.reading.regrouping import regrouped
from explorer.reading.rows import RowReader, Values
from explorer.reading.times import TimeFormat
from explorer.reading.weighing import CROWDED, DROPS, Weigher, has_period, period_of
from explorer.reading.workers import cluster, current_client, threads


def read_graph(
    sources: Any,
    options: ReadOptions | None = None,
    row_filter: RowFilter | None = None,
    progress: Progress | None = None,
    scheduler: Any = None,
) -> Graph:
    """Reduce the rows to pairs as they are read, on this machine or on a Dask cluster."""
    reading, selection = options or ReadOptions(), row_filter or RowFilter()
    if selection.where or selection.words or reading.shared or reading.periods:
        if scheduler:
            raise InputError("These options need all rows here. Leave out the scheduler.")
        return build_graph(read_records(sources, reading, progress), selection)
    scheduler = scheduler or current_client(sources)
    with cluster(scheduler) if scheduler else threads() as workers:
        inputs = Inputs(sources, reading)
        if not selection.weight and (question := inputs.open_weight()):
            raise question
        wanted = selection.weight or inputs.default_weight
        weight = chosen_weight(wanted, [TIES, COUNT, *inputs.numeric_columns], inputs.name)
        if fault := inputs.lack_of_weight(weight) or (
            has_period(selection) and inputs.lack_of_time()
        ):
            raise fault
        readers = inputs.readers([weight], with_time=has_period(selection))
        period = period_of(selection, any(time.calendar for time in _time_formats(readers)))
        weigher = Weigher(period, tests_mirrors=not inputs.are_timed and reading.mirrored is None)
        accumulator = PairAccumulator(reading, weigher, workers, progress or Progress())
        network, tally = accumulator.run(inputs, readers)
    return assemble(network, tally.pairs(), accumulator.skipped, weight, selection)


def read_records(
    sources: Any, options: ReadOptions | None = None, progress: Progress | None = None
) -> Records:
    """Read every row of what `load` takes, for `build_graph` to select from."""
    options = options or ReadOptions()
    inputs = Inputs(sources, options)
    readers = inputs.readers(inputs.numeric_columns, with_time=True)
    readers = [
        replace(reader, kept=each.others)
        for reader, each in zip(readers, inputs.edges, strict=True)
    ]
    with threads() as workers:
        accumulator = PairAccumulator(options, None, workers, progress or Progress())
        network, tally = accumulator.run(inputs, readers)
    pairs = tally.pairs()
    pieces = [piece for table in accumulator.values for piece in table]
    starts = np.cumsum([0, *map(len, pieces)])[:-1]

    def column(parts: list[FloatArray | None]) -> FloatArray:
        own = zip(pieces, parts, strict=True)
        return np.concatenate(
            [np.full(len(of), np.nan) if part is None else part for of, part in own]
        )

    numbers, faults, nothing = {}, {}, np.empty(0, np.int64)
    for name in inputs.numeric_columns:
        numbers[name] = column([piece.numbers.get(name) for piece in pieces])
        found = [inputs.lack_of_weight(name), *(piece.faults.get(name) for piece in pieces)]
        if fault := next(filter(None, found), None):
            faults[name] = fault
    if question := inputs.open_weight():
        faults[NO_WEIGHT] = question
    time_faults = [inputs.lack_of_time(), *(piece.time_fault for piece in pieces)]
    sizes = [sum(map(len, table)) for table in accumulator.values]
    has_spells = any(piece.until is not None for piece in pieces)
    records = Records(
        ids=network.ids,
        attributes=network.attributes,
        source=pairs.source,
        target=pairs.target,
        time=column([piece.time for piece in pieces]) if inputs.are_timed else None,
        calendar=any(time.calendar for time in _time_formats(readers)),
        numbers=numbers,
        default_weight=inputs.default_weight,
        files=tuple(each.table.name for each in inputs.edges),
        file=np.repeat(np.arange(len(sizes), dtype=np.int32), sizes),
        line=np.concatenate([piece.lines for piece in pieces]),
        dropped={
            reason: np.concatenate(
                [
                    piece.dropped.get(reason, nothing) + start
                    for piece, start in zip(pieces, starts, strict=True)
                ]
            )
            for reason in (*DROPS, CROWDED)
        },
        faults=faults,
        time_fault=next(filter(None, time_faults), None),
        notes=network.notes,
        mirrored=options.mirrored,
        phone_region=options.region,
        sides=network.sides,
        directed=any(each.schema.directed for each in inputs.edges),
        columns=_written_columns(pieces),
        in_utc=any(time.in_utc for time in _time_formats(readers)),
        until=column([_until(piece) for piece in pieces]) if has_spells else None,
    )
    return regrouped(records, replace(options, shared=inputs.shared))


def _time_formats(readers: list[RowReader]) -> list[TimeFormat]:
    return [reader.schema.time for reader in readers if reader.schema.time]


def _until(piece: Values) -> FloatArray | None:
    return piece.time if piece.until is None else piece.until


def _written_columns(pieces: list[Values]) -> pd.DataFrame:
    """Columns whose values repeat become categoricals; a file that lacks one leaves it empty."""
    columns = {}
    for name in dict.fromkeys(name for piece in pieces for name in piece.written):
        blank = pa.scalar("", pa.large_string())
        parts = [piece.written.pop(name, None) or pa.repeat(blank, len(piece)) for piece in pieces]
        cells = pa.chunked_array(parts, pa.large_string())
        if len(cells[:10_000].unique()) <= 5_000:
            cells = cells.dictionary_encode()
        columns[name] = cells.to_pandas()
    return pd.DataFrame(columns, pd.RangeIndex(sum(map(len, pieces))), copy=False)
