"""All rows of an input, kept in memory so that any selection of them is built at once."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.errors import InputError, Reading
from explorer.core.graph import MOST_VERTICES, Graph, Sides
from explorer.core.memo import cached_property
from explorer.core.options import COUNT, ROW, TIES, ReadOptions, RowFilter
from explorer.reading.files import refusing
from explorer.reading.sharing import SHARED, Sharing, Things, Visits, things_in
from explorer.reading.table import ID, SECOND
from explorer.reading.weighing import has_period

# These prefixes set the input's own columns apart in a stored table.
_NUMBER, _WRITTEN = "number:", "written:"
# A graph file that mixes directed and undirected edges gets this column, with these values.
WAY, ONE_WAY, BOTH_WAYS = "way", "one way", "both ways"
NO_WEIGHT = ""  # among the faults, the key of the question to ask if no weight is chosen


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Records:
    ids: pd.Index
    attributes: pd.DataFrame
    source: IndexArray  # numbers into `ids`; -1 for an empty end
    target: IndexArray
    files: tuple[str, ...]
    file: IndexArray  # numbers into `files`
    line: IntegerArray
    columns: pd.DataFrame  # every column but the ends and the time, as text; "" where blank
    numbers: dict[str, FloatArray]  # the columns that can weigh the rows
    default_weight: str
    notes: tuple[str, ...]
    mirrored: str | None
    sides: Sides | None
    phone_region: str | None = None
    directed: bool = False  # whether it means something which end of a row is its source
    sharing: Sharing | None = None  # if set, `source` is a row's person and `target` is -1

    time: FloatArray | None = None  # NaN where it is unreadable; minus infinity for an open start
    until: FloatArray | None = None  # the ends of rows that last for a time; infinite if open
    calendar: bool = False  # whether times are seconds since 1970 (UTC) rather than plain numbers
    in_utc: bool = False  # whether the times came with a zone, and so were converted to UTC

    dropped: dict[str, IntegerArray] = field(default_factory=dict)  # unusable rows, by reason
    faults: dict[str, InputError] = field(default_factory=dict)  # why a column cannot be the weight
    time_fault: InputError | None = None  # why no period can be chosen

    @classmethod
    def of_graph(cls, name: str, graph: Graph) -> "Records":
        """A row for each edge, or for each of its repeats."""
        is_weighted = bool((graph.weight != 1).any())
        copies = 1 if is_weighted or graph.repeats is None else graph.repeats.astype(np.int64)
        source = graph.u.repeat(copies)
        return cls(
            ids=graph.ids,
            attributes=graph.attributes,
            source=source,
            target=graph.v.repeat(copies),
            files=(name,),
            file=np.zeros(len(source), np.int32),
            line=np.arange(1, len(source) + 1),
            columns=pd.DataFrame(index=range(len(source))),
            numbers={"weight": graph.weight} if is_weighted else {},
            default_weight="weight" if is_weighted else TIES,
            notes=("The network came as a finished graph, so each of its ties counts as a row.",),
            mirrored="sum",
            sides=graph.sides,
        )

    def __len__(self) -> int:
        return len(self.source)

    def __repr__(self) -> str:
        return f"<Records: {len(self):,} rows, {len(self.ids):,} ids, from {', '.join(self.files)}>"

    @property
    def weight_choices(self) -> list[str]:
        return [TIES, COUNT, SHARED] if self.sharing else [TIES, COUNT, *self.numbers]

    @cached_property
    def origin(self) -> IntegerArray:
        """A key for each row's file and line. The rows made from one list have the same."""
        return self.line * len(self.files) + self.file

    @cached_property
    def goes_both_ways(self) -> BoolArray:
        """Which rows are undirected edges among directed ones."""
        if WAY not in self.columns:
            return np.zeros(len(self), np.bool_)
        return (self.columns[WAY] == BOTH_WAYS).to_numpy()

    @cached_property
    def things(self) -> Things:
        """What the people share, in all usable rows. No filter changes the size of a thing."""
        assert self.sharing
        person = self.source.copy()
        for unusable in self.dropped.values():
            person[unusable] = -1
        if self.sharing.within is not None and self.time is not None:
            person[~np.isfinite(self.time)] = -1
        columns = [
            pd.Series(self.origin) if name == ROW else self.columns[name]
            for name in self.sharing.columns
        ]
        return things_in(columns, person, self.time, self.sharing, self.phone_region)

    def name_things(self, visits: Visits) -> pd.DataFrame:
        """The `column` and the `thing` of each visit, as they are written."""
        assert self.sharing
        names, column = self.sharing.columns, self.things.column[visits.thing]
        thing = np.empty(len(visits), object)
        for number, name in enumerate(names):
            rows = visits.row[column == number]
            if name == ROW:
                cells = [f"{self.files[self.file[row]]}, line {self.line[row]}" for row in rows]
            else:
                cells = self.columns[name].iloc[rows].astype("str").tolist()
            thing[column == number] = cells
        titles = np.array(["row" if name == ROW else name for name in names])
        return pd.DataFrame({"column": titles[column], "thing": thing}, dtype="str")

    def shown_times(self, rows: IntegerArray | slice) -> np.ndarray:
        """The rows' times as dates, unless the input had plain numbers."""
        assert self.time is not None
        time = np.where(np.isinf(self.time[rows]), np.nan, self.time[rows])
        return (time * 1e6).round().astype("datetime64[us]") if self.calendar else time

    def raise_fault(self, weight: str, selection: RowFilter) -> None:
        fault = self.faults.get(weight) or (self.time_fault if has_period(selection) else None)
        if fault := fault or self.faults.get(selection.weight or NO_WEIGHT):
            raise _restored(_stored(fault))  # a copy, so that the records keep no traceback

    def rows(self, indices: ArrayLike) -> pd.DataFrame:
        """The given rows as people read them: file, line, ends, time and every other column."""
        chosen = np.asarray(indices, np.int64)
        shown: dict[str, Any] = {
            "file": np.array(self.files)[self.file[chosen]],
            "line": self.line[chosen],
        }
        ends = {"source": self.source, "target": self.target}
        for name, end in ({"person": self.source} if self.sharing else ends).items():
            shown[name] = self.ids.array.take(end[chosen], allow_fill=True, fill_value="")
        if self.time is not None:
            shown["time"] = self.shown_times(chosen)
        others: dict[str, Any] = {str(name): cells.array for name, cells in self.columns.items()}
        others |= {name: values for name, values in self.numbers.items() if name not in others}
        for name, values in others.items():
            shown[f"{name} column" if name in shown else name] = np.asarray(values[chosen])
        return pd.DataFrame(shown)

    def to_tables(self) -> tuple[dict[str, pd.DataFrame], dict[str, Any]]:
        """The tables "vertices" and "rows", and plain facts that fit in JSON."""
        rows: dict[str, Any] = {name: getattr(self, name) for name in _ROW_TYPES}
        times = {"time": self.time, "until": self.until}
        rows |= {name: values for name, values in times.items() if values is not None}
        for reason, indices in self.dropped.items():
            rows[reason] = np.zeros(len(self), np.bool_)
            rows[reason][indices] = True
        rows |= {_NUMBER + name: values for name, values in self.numbers.items()}
        rows |= {f"{_WRITTEN}{name}": cells for name, cells in self.columns.items()}
        vertices = pd.concat([pd.DataFrame({ID: self.ids}), self.attributes], axis=1)
        if self.sides:
            vertices[SECOND] = self.sides.is_second
        facts = {
            "calendar": self.calendar,
            "default_weight": self.default_weight,
            "files": list(self.files),
            "faults": {name: _stored(fault) for name, fault in self.faults.items()},
            "time_fault": self.time_fault and _stored(self.time_fault),
            "notes": list(self.notes),
            "mirrored": self.mirrored,
            "phone_region": self.phone_region,
            "dropped": list(self.dropped),
            "sides": self.sides and list(self.sides.names),
            "directed": self.directed,
            "in_utc": self.in_utc,
            "sharing": self.sharing and self.sharing._asdict(),
        }
        return {"vertices": vertices, "rows": pd.DataFrame(rows, copy=False)}, facts

    @classmethod
    def from_tables(cls, tables: dict[str, pd.DataFrame], facts: dict[str, Any]) -> "Records":
        """The inverse of `to_tables`. Whatever does not fit together raises `InputError`."""
        damage = (KeyError, TypeError, ValueError, AttributeError)
        with refusing("The saved network", *damage, remedy="Open the original files again."):
            vertices, rows = tables["vertices"], tables["rows"]
            ids = pd.Index(vertices[ID], dtype="str").rename(None)
            files = tuple(map(str, facts["files"]))
            numbers = {
                name.removeprefix(_NUMBER): _array(rows[name], np.float64)
                for name in rows.columns
                if name.startswith(_NUMBER)
            }
            if ids.hasnans or not ids.is_unique or len(ids) > MOST_VERTICES:
                raise ValueError("its ids are not distinct")
            ranges = {"source": (-1, len(ids)), "target": (-1, len(ids)), "file": (0, len(files))}
            for name, (low, high) in ranges.items():
                if not rows[name].between(low, high - 1).all():
                    raise ValueError(f"a row's {name} is out of range")
            if facts["default_weight"] not in (TIES, SHARED, *numbers):
                raise ValueError("its weight column is missing")
            region, sides = facts["phone_region"], None
            if facts["sides"]:
                first, second = map(str, facts["sides"])
                sides = Sides((first, second), _array(vertices[SECOND], np.bool_))
                vertices = vertices.drop(columns=SECOND)
            written = [name for name in rows.columns if name.startswith(_WRITTEN)]
            columns = rows[written].rename(columns=lambda name: name.removeprefix(_WRITTEN))
            return cls(
                ids=ids,
                attributes=vertices.drop(columns=ID).reset_index(drop=True),
                time=_array(rows["time"], np.float64) if "time" in rows else None,
                calendar=bool(facts["calendar"]),
                numbers=numbers,
                default_weight=facts["default_weight"],
                files=files,
                dropped={
                    reason: np.flatnonzero(_array(rows[reason], np.bool_))
                    for reason in facts["dropped"]
                },
                faults={name: _restored(fault) for name, fault in facts["faults"].items()},
                time_fault=_restored(facts["time_fault"]) if facts["time_fault"] else None,
                notes=tuple(map(str, facts["notes"])),
                mirrored=ReadOptions(mirrored=facts["mirrored"]).mirrored,
                phone_region=None if region is None else str(region),
                sides=sides,
                directed=bool(facts["directed"]),
                columns=columns,
                sharing=_sharing(facts.get("sharing"), columns),
                in_utc=bool(facts["in_utc"]),
                until=_array(rows["until"], np.float64) if "until" in rows else None,
                **{name: _array(rows[name], kind) for name, kind in _ROW_TYPES.items()},
            )


def upgrade_version_1(
    tables: dict[str, pd.DataFrame], facts: dict[str, Any]
) -> tuple[dict[str, pd.DataFrame], dict[str, Any]]:
    """Add the facts that a workspace of version 1 did not record. Timed rows count as directed."""
    added = {
        "dropped": ["damaged row", "identical row", "empty end"],
        "sides": None,
        "directed": "time" in tables["rows"],
        "in_utc": False,
    }
    return tables, added | facts


_ROW_TYPES = {"source": np.int32, "target": np.int32, "file": np.int32, "line": np.int64}


def _array(column: pd.Series, kind: Any) -> Any:
    return column.to_numpy().astype(kind, casting="same_kind")


def _sharing(stored: dict[str, Any] | None, columns: pd.DataFrame) -> Sharing | None:
    if stored is None:
        return None
    within = None if stored["within"] is None else float(stored["within"])
    options = ReadOptions(shared=stored["columns"], within=within)  # which checks them
    if not options.shared or not {ROW, *columns}.issuperset(options.shared):
        raise ValueError("a shared column is missing")
    return Sharing(options.shared, within, int(stored["largest_group"]))


def _stored(fault: InputError) -> dict[str, Any]:
    return {
        "message": str(fault),
        "option": fault.option,
        "choices": list(fault.choices),
        "readings": list(map(list, fault.readings)),
        "table": fault.table,
    }


def _restored(fault: dict[str, Any]) -> InputError:
    readings = [Reading(*each) for each in fault.get("readings", [])]
    message, option, table = (str(fault.get(key, "")) for key in ("message", "option", "table"))
    return InputError(message, option, tuple(fault["choices"]), readings, table)
