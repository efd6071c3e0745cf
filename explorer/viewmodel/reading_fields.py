"""The controls that correct how one file is read, and how all of them are."""

from typing import NamedTuple

from explorer.core.options import EDGES, FILE_NAME, POINTS, SKIP, VERTICES, ReadOptions
from explorer.reading import Preview
from explorer.reading.files import ENCODINGS
from explorer.viewmodel.readings import encoding_name

ROLES = {
    "source": "from",
    "target": "to",
    "direction": "direction",
    "time": "time",
    "clock": "time of day",
    "weight": "weight",
    "duration": "duration",
    "number": "can be the weight",
}
LAYOUTS = {
    EDGES: "a tie",
    "matrix": "a row of a matrix",
    "neighbours": "a vertex and its neighbours",
    "groups": "a group, all tied",
    VERTICES: "a vertex and its attributes",
    POINTS: "a point",
    SKIP: "left out",
}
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


def column_fields(table: Preview) -> list[Field]:
    """What a row is, and which columns hold what."""
    given, layout = table.given, table.layout
    fields = [_field(given, "layout", "each row is", LAYOUTS, LAYOUTS.get(layout or "", ""))]
    if not table.format or (layout or given.layout) not in (None, EDGES):
        return fields
    columns = dict(zip(table.columns, table.columns, strict=True))
    guesses = dict(zip(table.roles, table.columns, strict=True))
    guesses |= {"source": "its owner"} if given.owner else {}
    for option in ("source", "target", "time", "direction"):
        fields.append(_field(given, option, ROLES[option], columns, guesses.get(option, "")))
    hint = "the file’s name" if given.owner == FILE_NAME else "its owner"
    owner = "" if given.owner == FILE_NAME else given.owner or ""
    return [*fields, Field("owner", "whose log", owner, {}, hint)]


def spelling_fields(table: Preview) -> list[Field]:
    """How its cells are written."""
    if table.layout == SKIP:
        return []
    given, header = table.given, {"true": "the header", "false": "data"}
    guess = header[str(table.has_header).lower()] if table.format else ""
    fields = [
        _field(given, "header", "first row", header, guess),
        _field(given, "decimal", "decimal mark", {".": "point: 1,250.5", ",": "comma: 1.250,5"}),
        _field(given, "date_order", "dates", {"dmy": "day first", "mdy": "month first"}),
    ]
    if table.format in ("Excel", "Parquet"):
        return fields
    encodings = {name: encoding_name(name) for name in ENCODINGS}
    guess = encoding_name(table.encoding or "Unicode") if table.format else ""
    return [*fields, _field(given, "encoding", "encoding", encodings, guess)]


def network_fields(options: ReadOptions, has_sides: bool | None) -> list[Field]:
    kinds = {"false": "one kind", "true": "two kinds (two-mode)"}
    guess = "" if has_sides is None else "two kinds" if has_sides else "one kind"
    region = options.phone_region or ""
    return [
        _field(options, "two_mode", "the ends are of", kinds, guess),
        Field("phone_region", "phone region", region, {}, "such as GB"),
        _field(options, "mirrored", "mirrored rows", {"once": "count once", "sum": "sum"}),
        _field(options, "drop_duplicates", "drop identical rows", _NO_OR_YES),
        _field(options, "skip_bad_rows", "skip bad rows", _NO_OR_YES),
    ]
