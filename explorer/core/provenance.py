"""Knowing our own outputs, so that one saved beside the data is not read as more data."""

import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

CREATOR = "Density Explorer"
GRAPHML_MARK = f"<desc>Written by {CREATOR}</desc>"
GEXF_MARK = f"<meta><creator>{CREATOR}</creator></meta>"
REPORT_MARK = f'<meta name="generator" content="{CREATOR}">'
PARQUET_MARK = {b"creator": CREATOR.encode()}
EXCEL_MARK = f"Written by {CREATOR}"  # the workbook's comment
CSV_MARK = "density_explorer"  # a last column, which holds the version
WORKSPACE = ".density"

# A table that begins with these columns needs no mark, so its columns stay as documented. Each
# entry must be long enough that no table of a user's begins in the same way.
LEADING_COLUMNS = {
    "vertices": "id,level,load",
    "levels": "level,load,vertices,edges",
    "clusters": "cluster,parent,first_level,last_level",
    "dominant sets": "dominant_set,cluster,size,cohesiveness",
    "communities": "community,parent,vertices",
    "memberships": "community,id,level,centrality",
    "points": "id,dominant_set,share,outlier",
    "dominant sets of points": "dominant_set,size,cohesiveness",
    "prototypes": "dominant_set,prototype",
    "breaks": "time,score,ties_ended,ties_began",
    "successors": "old,new,score,shared_contacts",
    "evidence": "file,line,source,target",
}

# After each mark comes what identifies a file of version 0.1, which wrote no marks.
_TEXT_MARKS = {
    ".graphml": (GRAPHML_MARK, 'attr.type="double"/>\n<key id="k0" for="node" attr.name="level"'),
    ".gexf": (GEXF_MARK, 'title="level" type="long"/>\n<attribute id="1" title="load"'),
    ".png": (f"Software\0{CREATOR}",),
    ".html": (REPORT_MARK, f" · {CREATOR}</title>"),
}
_UNMARKED_SHEETS = [b"vertices", b"levels", b"clusters", b"dominant_sets"]
_HEAD_BYTES, _HEADER_BYTES = 1 << 13, 1 << 18

ORIGINAL_ID = "original_id"  # the key that a graph file declares if its ids are escaped
ESCAPED_CHARACTER = re.compile(r"_x([0-9A-F]{4}|00(?:0[0-9A-F]|10)[0-9A-F]{4})_")


def is_workspace(paths: Iterable[Path]) -> bool:
    return any(path.suffix.lower() == WORKSPACE for path in paths)


def is_own_output(path: Path) -> bool:
    """Whether this program wrote the file. One that cannot be read does not count as ours."""
    suffix = path.suffix.lower()
    try:
        if not path.is_file():  # reading a pipe would wait for ever
            return False
        if suffix == ".xlsx":
            return _is_own_workbook(path)
        if suffix == ".parquet":
            return _is_own_parquet(path)
        with path.open("rb") as file:
            head = file.read(_HEADER_BYTES if suffix == ".csv" else _HEAD_BYTES)
        text = head.decode("utf-8-sig", errors="replace")
    except Exception:  # a damaged file can raise anything, and its reader will say what is wrong
        return False
    if suffix == ".csv":  # a spreadsheet may have saved it again, with quotes or semicolons
        return is_own_table(re.split(r"[,;]", text.partition("\n")[0].replace('"', "").strip()))
    # A report may have been given any name.
    marks = _TEXT_MARKS.get(".html" if text.lstrip().startswith("<!DOCTYPE html>") else suffix, ())
    return suffix == WORKSPACE or any(mark in text for mark in marks)


def unescaped_id(xml_id: str) -> str:
    """The vertex id behind a node id of a graph file that declares the key `ORIGINAL_ID`.

    >>> unescaped_id("_x002B_44_x0020_7700")
    '+44 7700'
    """
    return ESCAPED_CHARACTER.sub(lambda match: chr(int(match[1], 16)), xml_id)


def is_own_table(columns: list[str]) -> bool:
    header = ",".join(columns) + ","
    is_known = any(header.startswith(f"{leading},") for leading in LEADING_COLUMNS.values())
    return is_known or CSV_MARK in columns


def _is_own_parquet(path: Path) -> bool:
    import pyarrow.parquet

    schema = pyarrow.parquet.read_schema(path)
    return PARQUET_MARK.items() <= (schema.metadata or {}).items() or is_own_table(schema.names)


def _is_own_workbook(path: Path) -> bool:
    with zipfile.ZipFile(path) as book:
        sheets = re.findall(rb'<sheet name="(.*?)"', book.open("xl/workbook.xml").read(_HEAD_BYTES))
        properties = book.open("docProps/core.xml").read(_HEAD_BYTES)
    return EXCEL_MARK.encode() in properties or sheets == _UNMARKED_SHEETS
