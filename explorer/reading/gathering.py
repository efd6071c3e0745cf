"""The one pass over all tables, which numbers the ids and collects what each piece adds."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import numpy as np

from explorer.arrays import IntegerArray
from explorer.options import ReadOptions
from explorer.pairs import Pairs
from explorer.progress import Progress
from explorer.reading.building import Network
from explorer.reading.inputs import Input, Inputs
from explorer.reading.numbering import HashArray, Numbering, repeated
from explorer.reading.roster import Roster
from explorer.reading.rows import Plan, Values
from explorer.reading.table import Part, no_edges
from explorer.reading.tally import Job, Tally
from explorer.reading.vertex_tables import vertex_frame
from explorer.reading.weighing import Scale
from explorer.reading.workers import Workers

COMPARED_ROWS = 2_000_000  # identical rows are pointed out in inputs of up to this many


class Gathering:
    """With a scale the rows are weighed and merged; without one each stays, with its `values`."""

    def __init__(
        self, options: ReadOptions, scale: Scale | None, workers: Workers, progress: Progress
    ) -> None:
        self.skipped = Counter[str]()
        self.values: list[list[Values]] = []  # by table and piece
        self._options, self._scale = options, scale
        self._workers, self._progress = workers, progress
        self._roster = Roster(options.phone_region)
        self._read = 0
        self._notes: list[str] = []
        self._fingerprints: list[HashArray] = []
        self._repeats: Iterator[IntegerArray] = iter(())

    def run(self, inputs: Inputs, plans: list[Plan]) -> tuple[Network, Tally]:
        """The vertices, and pairs of their numbers in which -1 is an empty end."""
        if self._options.drop_duplicates:
            self._repeats = self._repeats_by_piece(inputs, plans)
        tally = Tally(merging=self._scale is not None)
        for each, plan in zip(inputs.edges, plans, strict=True):
            tally.add(self._table_pairs(each, plan))
        if not self._read:
            raise no_edges(inputs.name)
        if self._compares_rows and (repeats := len(repeated(self._fingerprints))):
            self._notes.append(
                f"Rows that repeat an earlier row exactly: {repeats:,}. They were kept; "
                "--drop-duplicates drops them."
            )
        if self._read > COMPARED_ROWS and not self._options.drop_duplicates:
            self._notes.append(
                "Among so many rows only --drop-duplicates looks for identical ones."
            )
        known, options = self._roster.known, self._options
        described = [(table.name, vertex_frame(table, known, options)) for table in inputs.vertices]
        pairs = tally.pairs()
        ids, attributes, numbers, sides, notes = self._roster.close(
            pairs, inputs.sides, described, self._progress
        )
        sides = None if options.two_mode is False else sides
        notes = (*self._notes, *notes)
        network = Network(
            inputs.name, ids, attributes, notes, options.mirrored, options.phone_region, sides
        )
        tally.add(pairs.renumbered(*numbers))
        return network, tally

    @property
    def _compares_rows(self) -> bool:
        return not self._options.drop_duplicates and self._read <= COMPARED_ROWS

    def _table_pairs(self, each: Input, plan: Plan) -> Pairs:
        table, stage = each.table, f"Reading {each.table.name}"
        numbering, tally, ignored = Numbering(), Tally(merging=self._scale is not None), 0
        self.values.append([])
        self._progress.report(stage)
        for count in self._workers.run((self._job(plan), part) for part in table.parts()):
            self._progress.report(stage, count.fraction)
            number = numbering.numbers(count.ids, count.hashes)
            tally.add(count.pairs.renumbered(number, number))
            self.skipped += count.skipped
            self._read, ignored = self._read + count.read, ignored + count.ignored
            if count.fingerprints is not None:
                self._fingerprints.append(count.fingerprints)
            if count.values is not None:
                self.values[-1].append(count.values)
        self._notes += [*table.notes, *each.roles.notes]
        if ignored:
            self._notes.append(f"{table.name}: comments, headers and totals skipped: {ignored:,}.")
        return self._roster.enrol(table, each.roles, numbering.texts, tally.pairs())

    def _job(self, plan: Plan) -> Job:
        repeats = next(self._repeats, np.empty(0, np.int64))
        return Job(plan, self._scale, self._compares_rows, repeats, self._workers.remote)

    def _repeats_by_piece(self, inputs: Inputs, plans: list[Plan]) -> Iterator[IntegerArray]:
        """A pass of its own, since a row's twin may be in any earlier piece."""
        tasks = (
            (partial(_fingerprints, plan), part)
            for each, plan in zip(inputs.edges, plans, strict=True)
            for part in each.table.parts()
        )
        pieces = []
        for fingerprints in self._workers.run(tasks):
            self._progress.report("Looking for identical rows")
            pieces.append(fingerprints)
        starts, repeats = np.cumsum([0, *map(len, pieces)]), repeated(pieces)
        groups = np.split(repeats, np.searchsorted(repeats, starts[1:]))
        return (group - start for group, start in zip(groups, starts, strict=True))


def _fingerprints(plan: Plan, part: Part) -> HashArray:
    return plan.fingerprints(part())
