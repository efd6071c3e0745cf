"""Any source as sheets, each of which opens as a table. Content tells a format before the name."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from explorer.core.errors import InputError
from explorer.core.options import POINTS, VERTICES, ReadOptions
from explorer.reading.files import ZIP_MAGIC, CodePage, File, files_in
from explorer.reading.formats import lists, mail, neo4j, unread
from explorer.reading.formats.delimited import delimited_table
from explorer.reading.formats.elements import Networks
from explorer.reading.formats.gml import gml_table
from explorer.reading.formats.json_graphs import json_tables
from explorer.reading.formats.matrices import market_table
from explorer.reading.formats.objects import object_table
from explorer.reading.formats.pajek import pajek_networks
from explorer.reading.formats.parquet import dataset_name, parquet_table
from explorer.reading.formats.phone_backups import BACKUP_OPENING, backup_table
from explorer.reading.formats.ucinet import dl_networks, gdf_table, vna_table
from explorer.reading.formats.workbooks import OLD_EXCEL_MAGIC, workbook_sheets
from explorer.reading.formats.xml_graphs import declared_encoding, xml_table
from explorer.reading.names import squashed
from explorer.reading.table import Sheet, Table

_OPENING_BYTES = 1 << 16
_COMMENTS = rb"(?:\s|[%#][^\r\n]*+|/\*[^\r\n]*+)*+"
_PAJEK = rb"\*\s*(?:vertices|network|partition|vector|permutation|cluster|description)\b"
_JSON_SUFFIXES = (".json", ".cyjs", ".jsonl", ".ndjson")
_SEVERAL_NETWORKS = {
    rb'\s*(?:\{\s*["}]|\[\s*[\[{\]])': json_tables,
    _COMMENTS + _PAJEK + rb"|(?s:.*)[\r\n]\*vertices +\d": pajek_networks,
    rb"\s*dl\b[\s,:]*+(?:n[rcm]?[\s=]+\d|format\b|(?:row |col\w* )?labels\b|data:)": dl_networks,
}
_OPENINGS = {
    BACKUP_OPENING: backup_table,
    rb"\s*<(?:[?!]|(?:\w+:)?(?:graphml|gexf|html)\b)": xml_table,
    rb"\s*<[\w:]+(?:\s+[\w:]+=[\"']|>(?:\r?\n\s*)?<)": xml_table,
    rb'(?:\s|#[^\r\n]*+|(?!graph\b)\w+[ \t]+(?:"[^"]*+"|[\d.]++))*+graph\s*\[': gml_table,
    rb"\s*\*(?:node|tie) (?:data|properties)": vna_table,
    _COMMENTS + rb"(?:node|edge)def>": gdf_table,
    rb"(?:\s|c\b[^\r\n]*+)*+p[ \t]+[a-z]+[ \t]+\d+[ \t]+\d": lists.dimacs_table,
    rb"(?:[\w.-]++:(?:[ \t][^:\r\n]*+)?(?:\r?\n|\Z)){3,}+[\w.-]*\s*\Z": lists.adjacency_table,
}
# Formats without a mark of their own, and damaged files, which must not pass for edge lists.
_SUFFIXES = {
    ".graphml .gexf .xml": xml_table,
    ".gml": gml_table,
    ".sif": lists.sif_table,
    ".adjlist .adjacencylist": lists.adjacency_table,
    ".lgl": lists.lgl_table,
    ".tgf": lists.tgf_table,
    ".metis": lists.metis_table,
    ".vna": vna_table,
    ".gdf": gdf_table,
}


def sheets_of(source: Any, options: ReadOptions, code_page: CodePage | None = None) -> list[Sheet]:
    """Every file and sheet of a path or an object, also those that are left out.

    What is wrong with one file is raised only when its sheet is opened.
    """
    if not isinstance(source, str | os.PathLike):
        table = object_table(source, options.two_mode)
        return [Sheet(table.name, None, lambda _: table)]
    sheets, datasets, messages = list[Sheet](), dict[str, list[File]](), list[File]()
    for file in files_in(Path(source)):
        file.code_page = code_page
        try:
            if file.left_out:
                raise InputError(f"{file.name}: {file.left_out}. Open it alone to read it.")
            if file.head(4) == b"PAR1":
                datasets.setdefault(dataset_name(file), []).append(file)
            elif mail.is_message(file):
                messages.append(file)
            else:
                sheets += _file_sheets(file, options.of(file.name))
        except InputError as fault:
            sheets.append(Sheet(file.name, None, partial(_raise, fault), file.left_out))
    for name, parts in datasets.items():
        name = name if len(parts) > 1 else parts[0].name
        sheets.append(_sheet(name, partial(parquet_table, name, parts)))
    if messages:
        name = Path(source).name
        sheets.append(_sheet(name, partial(mail.messages_table, name, messages)))
    return sheets


def _raise(fault: InputError, _: ReadOptions) -> Table:
    raise fault


def _sheet(name: str, read: Callable[[], Table]) -> Sheet:
    return Sheet(name, None, lambda _: read())


def _file_sheets(file: File, options: ReadOptions) -> list[Sheet]:
    unread.check_binary(file)
    if file.head(4) in (ZIP_MAGIC, OLD_EXCEL_MAGIC):
        return workbook_sheets(file)
    if re.match(mail.MAILBOX_OPENING, file.head(1024)) or file.suffix in (".mbox", ".eml"):
        return [_sheet(file.name, partial(mail.mailbox_table, file))]
    file.encoding = options.encoding or declared_encoding(file)
    opening = next(file.utf8_blocks(_OPENING_BYTES), (b"", 0))[0]
    for pattern, networks in _SEVERAL_NETWORKS.items():
        if re.match(pattern, opening, re.IGNORECASE):
            return _network_sheets(file, networks(file), options.sheet)
    if file.suffix in _JSON_SUFFIXES:
        return _network_sheets(file, json_tables(file), options.sheet)
    return [Sheet(file.name, None, partial(_text_table, file, opening))]


def _network_sheets(file: File, networks: Networks, wanted: str | None) -> list[Sheet]:
    """The networks of one file are about different things, so one must be chosen."""
    titles = tuple(networks)
    alike = [title for title in titles if wanted and squashed(title) == squashed(wanted)]
    chosen = wanted if wanted in titles else next(iter(alike), None)
    if len(titles) > 1 and chosen is None:
        raise InputError(
            f"{file.name}: it holds {len(titles):,} networks, relations or lists. Choose one: "
            f"{', '.join(titles[:20])}.",
            "sheet",
            titles,
        )

    def opened(title: str, name: str, _: ReadOptions) -> Table:
        return replace(networks[title](name), encoding=file.legacy_encoding)

    sheets = []
    for title in titles:
        left_out = "" if title == chosen or len(titles) == 1 else "another network was chosen"
        read = partial(opened, title, Sheet.title_of(file.name, title or None))
        sheets.append(Sheet(file.name, title or None, read, left_out))
    return sheets


def _text_table(file: File, opening: bytes, options: ReadOptions) -> Table:
    return replace(_read_text(file, opening, options), encoding=file.legacy_encoding)


def _read_text(file: File, opening: bytes, options: ReadOptions) -> Table:
    if re.match(rb"(?i)\s*%+\s*MatrixMarket", opening):
        return market_table(file, options.two_mode)
    for pattern, read in _OPENINGS.items():
        if re.match(pattern, opening, re.IGNORECASE):
            return read(file)
    unread.check_text(file, opening)
    for suffixes, read in _SUFFIXES.items():
        if file.suffix in suffixes.split():
            return read(file)
    if file.suffix == ".mtx":
        return market_table(file, options.two_mode)
    if re.match(neo4j.CSV_OPENING, opening):
        return neo4j.csv_table(delimited_table(file, replace(options, header=True), True))
    if konect := re.match(lists.KONECT_OPENING, opening):
        table = delimited_table(file, replace(options, header=False), True)
        return lists.as_konect(table, konect[1])
    if options.layout is None and lists.is_metis(file, opening):
        return lists.metis_table(file)
    return delimited_table(file, options, options.layout not in (VERTICES, POINTS))
