"""The one pass over all tables, which numbers the ids and collects what each piece adds."""

from collections import Counter
from collections.abc import Iterator

from explorer.core.options import ReadOptions
from explorer.core.pairs import Pairs
from explorer.progress import Progress
from explorer.reading.building import Network
from explorer.reading.inputs import EdgeTable, Inputs
from explorer.reading.numbering import HashArray, Numbering, repeated
from explorer.reading.repeats import repeats_by_piece
from explorer.reading.rows import Drops, RowReader, Values
from explorer.reading.table import no_edges
from explorer.reading.tally import Job, Tally
from explorer.reading.vertex_index import VertexIndex
from explorer.reading.vertex_tables import vertex_table
from explorer.reading.weighing import Weigher
from explorer.reading.workers import Workers

COMPARED_ROWS = 2_000_000  # identical rows are pointed out in inputs of up to this many


class PairAccumulator:
    """With a weigher the rows are weighed and merged; without one each stays, with its `values`."""

    def __init__(
        self, options: ReadOptions, weigher: Weigher | None, workers: Workers, progress: Progress
    ) -> None:
        self.skipped = Counter[str]()
        self.values: list[list[Values]] = []  # by table and piece
        self._options, self._weigher = options, weigher
        self._workers, self._progress = workers, progress
        self._index = VertexIndex(options)
        self._read = 0
        self._lists_tables = False
        self._notes: list[str] = []
        self._fingerprints: list[HashArray] = []
        self._repeats: Iterator[Drops] = iter(())

    def run(self, inputs: Inputs, readers: list[RowReader]) -> tuple[Network, Tally]:
        """The vertices, and pairs of their numbers in which -1 is an empty end."""
        self._repeats = repeats_by_piece(
            inputs, readers, self._options, self._workers, self._progress
        )
        self._lists_tables = len(inputs.entries) > 1
        tally = Tally(merging=self._weigher is not None)
        for each, reader in zip(inputs.edges, readers, strict=True):
            tally.add(self._table_pairs(each, reader))
        if not self._read:
            raise no_edges(inputs.name)
        if identical := self._identical:
            self._notes.append(
                f"Rows that repeat an earlier row exactly: {identical:,}. They were kept; "
                "you can choose to drop duplicates."
            )
        if self._read > COMPARED_ROWS and not self._options.drop_duplicates:
            self._notes.append(
                "Among so many rows, identical ones are looked for only to drop them."
            )
        known, options = self._index.known, self._options
        described = [vertex_table(entry, known) for entry in inputs.vertices]
        for entry, table in zip(inputs.vertices, described, strict=True):
            if entry.adds_vertices and not inputs.sides:
                self._index.add_if_complete(table.rows)
        pairs = tally.pairs()
        ids, attributes, numbers, sides, notes = self._index.close(
            pairs, inputs.sides, described, self._progress
        )
        sides = None if options.two_mode is False else sides
        notes = (*self._notes, *notes, *inputs.notes())
        network = Network(inputs.name, ids, attributes, notes, options.mirrored, sides)
        tally.add(pairs.renumbered(*numbers))
        return network, tally

    @property
    def _compares_rows(self) -> bool:
        is_needless = self._options.drop_duplicates or self._options.shared
        return not is_needless and self._read <= COMPARED_ROWS

    @property
    def _identical(self) -> int:
        return len(repeated(self._fingerprints)) if self._compares_rows else 0

    def _table_pairs(self, each: EdgeTable, reader: RowReader) -> Pairs:
        table, stage = each.table, f"Reading {each.table.name}"
        numbering, tally, ignored = Numbering(), Tally(merging=self._weigher is not None), 0
        self.values.append([])
        self._progress.report(stage)
        before = self._read
        for count in self._workers.run((self._job(reader), part) for part in table.parts()):
            self._progress.report(stage, count.fraction)
            number = numbering.numbers(count.ids, count.hashes)
            tally.add(count.pairs.renumbered(number, number))
            self.skipped += count.skipped
            self._read, ignored = self._read + count.read, ignored + count.ignored
            if count.fingerprints is not None:
                self._fingerprints.append(count.fingerprints)
            if count.values is not None:
                self.values[-1].append(count.values)
        if self._lists_tables:
            self._notes.append(f"{table.name}: rows read: {self._read - before:,}.")
        self._notes += [*table.notes, *each.schema.notes]
        if ignored:
            self._notes.append(
                f"{table.name}: comments, headers, totals and footers skipped: {ignored:,}."
            )
        return self._index.enrol(table, each.schema, numbering.texts, tally.pairs())

    def _job(self, reader: RowReader) -> Job:
        repeats = next(self._repeats, {})
        return Job(reader, self._weigher, self._compares_rows, repeats, self._workers.remote)
