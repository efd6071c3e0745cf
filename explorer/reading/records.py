"""All rows of an input, kept in memory so that any selection of them is built at once."""

from dataclasses import dataclass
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
from explorer.reading.weighing import DROPS, has_period

# These prefixes set the input's own columns apart in a stored table.
_NUMBER, _WRITTEN = "number:", "written:"
# A graph file that mixes directed and undirected edges gets this column, with these values.
WAY, ONE_WAY, BOTH_WAYS = "way", "one way", "both ways"
NO_WEIGHT = ""  # among the faults, the key of the question to ask if no weight is chosen


@dataclass(frozen=True, eq=False, repr=False)
class Records:
    ids: pd.Index
    attributes: pd.DataFrame
    source: IndexArray  # numbers into `ids`; -1 for an empty end
    target: IndexArray
    time: FloatArray | None  # NaN where it is unreadable; minus infinity for an open start
    calendar: bool  # whether times are seconds since 1970 (UTC) rather than plain numbers
    numbers: dict[str, FloatArray]  # the columns that can weigh the rows
    default_weight: str
    files: tuple[str, ...]
    file: IndexArray  # numbers into `files`
    line: IntegerArray
    dropped: dict[str, IntegerArray]  # by reason, the rows that no selection uses
    faults: dict[str, InputError]  # why a column cannot be the weight
    time_fault: InputError | None  # why no period can be chosen
    notes: tuple[str, ...]
    mirrored: str | None
    phone_region: str | None
    sides: Sides | None
    directed: bool  # whether it means something which end of a row is its source
    columns: pd.DataFrame  # every column but the ends and the time, as text; "" where blank
    in_utc: bool  # whether the times came with a zone, and so were converted to UTC
    until: FloatArray | None  # the ends of rows that last for a time; an open end is infinite
    sharing: Sharing | None = None  # if set, `source` is a row's person and `target` is -1

    @classmethod
    def of_graph(cls, name: str, graph: Graph) -> "Records":
        """A row for each edge."""
        is_weighted = bool((graph.weight != 1).any())
        return cls(
            ids=graph.ids,
            attributes=graph.attributes,
            source=graph.u,
            target=graph.v,
            time=None,
            calendar=False,
            numbers={"weight": graph.weight} if is_weighted else {},
            default_weight="weight" if is_weighted else TIES,
            files=(name,),
            file=np.zeros(graph.edge_count, np.int32),
            line=np.arange(1, graph.edge_count + 1),
            dropped={reason: np.empty(0, np.int64) for reason in DROPS},
            faults={},
            time_fault=None,
            notes=("The network came as a finished graph, so each of its ties counts as a row.",),
            mirrored="sum",
            phone_region=None,
            sides=graph.sides,
            directed=False,
            columns=pd.DataFrame(index=range(graph.edge_count)),
            in_utc=False,
            until=None,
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
        return things_in(columns, person, self.time, self.sharing)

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
            "source": self.ids.array.take(self.source[chosen], allow_fill=True, fill_value=""),
            "target": self.ids.array.take(self.target[chosen], allow_fill=True, fill_value=""),
        }
        if self.sharing:
            shown["person"], _ = shown.pop("source"), shown.pop("target")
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
            sharing = None
            if stored := facts.get("sharing"):
                within = None if stored["within"] is None else float(stored["within"])
                sharing = Sharing(tuple(stored["columns"]), within, int(stored["largest_group"]))
                known = {ROW, *(name.removeprefix(_WRITTEN) for name in written)}
                if not sharing.columns or not known.issuperset(sharing.columns):
                    raise ValueError("a shared column is missing")
                if within is not None and not within >= 0:
                    raise ValueError("its span of time is negative")
            return cls(
                sharing=sharing,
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
                columns=rows[written].rename(columns=lambda name: name.removeprefix(_WRITTEN)),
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
