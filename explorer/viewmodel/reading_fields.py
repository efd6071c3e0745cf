"""The controls that correct how one file is read, and how all of them are."""

from collections import defaultdict
from typing import Any, NamedTuple

from explorer.core.errors import InputError
from explorer.core.options import (
    COLUMN_OPTIONS,
    EDGES,
    FILE_NAME,
    NONE,
    POINTS,
    ROW,
    SKIP,
    TIES,
    VERTICES,
    ReadOptions,
)
from explorer.reading import Preview
from explorer.reading.files import ENCODINGS
from explorer.reading.sharing import LARGEST_GROUP
from explorer.viewmodel.readings import encoding_name

_MORE = "more "  # in front of an end's role, it adds a column to those that the end has
_ROLES = {
    "source": "from",
    "target": "to",
    "more source": "also from",
    "more target": "also to",
    "shared": "shared thing",
    "direction": "direction",
    "weight": "weight",
    "duration": "duration",
    "time": "time",
    "time_of_day": "time of day",
    "end_time": "until",
    "year": "year",
    "month": "month",
    "day": "day",
}
_ROLES_IN_LAYOUT = {None: _ROLES, EDGES: _ROLES, VERTICES: {"key": "id", "label": "name"}}
LAYOUTS = {
    EDGES: "a tie",
    "matrix": "a row of a matrix",
    "neighbours": "a vertex and its neighbours",
    "groups": "a group, all tied",
    VERTICES: "a vertex and its attributes",
    POINTS: "a point",
    SKIP: "left out",
}
_OFFERED_COLUMNS = 50
_DATE_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_SEPARATORS = {",": "commas", ";": "semicolons", "|": "bars", "tab": "tabs", "space": "spaces"}
_NO_OR_YES = {"false": "no", "true": "yes"}


class Field(NamedTuple):
    option: str
    label: str
    value: str
    choices: dict[str, str]  # none: free text
    hint: str = ""


def _field(
    options: ReadOptions, option: str, label: str, choices: dict[str, str], guess: str = ""
) -> Field:
    """A list that offers "automatic" for an option that the reader can work out."""
    given = getattr(options, option)
    value = str(given).lower() if isinstance(given, bool) else given or ""
    if getattr(ReadOptions(), option) is None:
        choices = {"": f"{guess} (automatic)" if guess and not value else "automatic"} | choices
    return Field(option, label, value, choices | {value: choices.get(value, value)})


def roles_in(table: Preview) -> dict[str, str]:
    """The roles that its columns can be given."""
    roles = _ROLES_IN_LAYOUT.get(table.layout or table.given.layout)
    return {"": "–"} | roles if roles and table.format else {}


def with_role(table: Preview, column: str, role: str) -> dict[str, Any]:
    """The options that give a column a role, or none. The ends otherwise stay as they are shown."""
    if column not in table.columns or role not in roles_in(table):
        raise InputError(f'"{column}" cannot be given the role "{role}".')
    held = defaultdict[str, list[str]](list)
    for title, own in zip(table.columns, table.roles, strict=True):
        held[own].append(title)
    former, is_added = table.roles[table.columns.index(column)], role.startswith(_MORE)
    role = role.removeprefix(_MORE)
    held[former].remove(column)
    if {former, role} == {"source", "target"} and not is_added:  # the ends change places
        held[former] += held[role]
    held[role] = [*held[role], column] if is_added or role == "shared" else [column]

    changes: dict[str, Any] = {
        end: "+".join(held[end]) for end in ("source", "target") if held[end]
    }
    changes |= {
        each: "+".join(held[each]) or NONE for each in (former, role) if each in COLUMN_OPTIONS
    }
    if "weight" in (former, role):
        changes["weight"] = column if role == "weight" else TIES
    if role == "shared":
        people = held["source"] or held["target"]
        changes |= {"shared": held["shared"], "source": "+".join(people) or None, "target": None}
    elif role == "target" or former == "shared":
        changes["shared"] = [] if role == "target" else held["shared"]
    return changes


def table_fields(table: Preview) -> list[Field]:
    """What a row is, and whose log they make."""
    given, layout = table.given, table.layout
    fields = [_field(given, "layout", "each row is", LAYOUTS, LAYOUTS.get(layout or "", ""))]
    if roles_in(table).keys() >= _ROLES.keys():
        hint = "the file’s name" if given.owner == FILE_NAME else "its owner"
        owner = "" if given.owner == FILE_NAME else given.owner or ""
        fields.append(Field("owner", "whose log", owner, {}, hint))
        fields.append(Field("time_zone", "time zone", given.time_zone or "", {}, "Europe/Paris"))
    return fields


def spelling_fields(table: Preview) -> list[Field]:
    """How its cells are written."""
    if table.layout == SKIP:
        return []
    given, header = table.given, {"true": "the header", "false": "data"}
    guess = header[str(table.has_header).lower()] if table.format else ""
    fields = [
        _field(given, "header", "first row", header, guess),
        _field(given, "decimal", "decimal mark", {".": "point: 1,250.5", ",": "comma: 1.250,5"}),
        _field(given, "date_order", "dates", _DATE_ORDERS),
    ]
    if table.format in ("Excel", "Parquet"):
        return fields
    if table.format.startswith("text") or not table.format:
        fields.append(_field(given, "separator", "cells end at", _SEPARATORS))
    encodings = {name: encoding_name(name) for name in ENCODINGS}
    guess = encoding_name(table.encoding or "Unicode") if table.format else ""
    return [*fields, _field(given, "encoding", "encoding", encodings, guess)]


def _sharing_fields(options: ReadOptions, tables: list[Preview]) -> list[Field]:
    """The switch between the rows' own ends and ties by what people share."""
    read = [table for table in tables if table.layout in (None, EDGES) and table.columns]
    titles = (
        title
        for wanted in ("shared", "target", "", "source")
        for table in read[:1]
        for title, role in zip(table.columns[:_OFFERED_COLUMNS], table.roles, strict=False)
        if role == wanted
    )
    choices = {"": "the two ends of a row"} | {title: f"the same “{title}”" for title in titles}
    choices[ROW] = "being listed in one row"
    chosen = " or ".join(options.shared)
    choices.setdefault(chosen, f"the same {chosen}")
    fields = [Field("shared", "people are tied by", chosen, choices)] if read else []
    if options.shared:
        within = "" if options.within is None else f"{options.within:g}"
        fields.append(Field("within", "within seconds", within, {}, "at any time"))
    limit = str(options.largest_group or "")
    return [*fields, Field("largest_group", "largest group", limit, {}, f"{LARGEST_GROUP} people")]


def network_fields(
    options: ReadOptions, tables: list[Preview], has_sides: bool | None
) -> list[Field]:
    kinds = {"false": "one kind", "true": "two kinds (two-mode)"}
    guess = "" if has_sides is None else "two kinds" if has_sides else "one kind"
    region = options.phone_region or ""
    fields = _sharing_fields(options, tables)
    if not options.shared:
        fields.insert(1, _field(options, "two_mode", "the ends are of", kinds, guess))
    if options.periods or sum(table.layout not in (VERTICES, SKIP) for table in tables) > 1:
        fields.append(_field(options, "periods", "each file is a period", _NO_OR_YES))
    return [
        *fields,
        Field("phone_region", "phone region", region, {}, "such as GB"),
        _field(options, "mirrored", "mirrored rows", {"once": "count once", "sum": "sum"}),
        _field(options, "drop_duplicates", "drop identical rows", _NO_OR_YES),
        _field(options, "skip_bad_rows", "skip bad rows", _NO_OR_YES),
    ]
