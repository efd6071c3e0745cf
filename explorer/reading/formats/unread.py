"""Formats that are known but not read. They are refused by name, lest one pass for an edge list."""

import re

from explorer.core.errors import InputError
from explorer.reading.files import File

_EXPORT = "Export the edges as CSV, GraphML or GML."
_REMEDIES = {
    "Graphviz DOT": "Convert it to GML, which Graphviz's gv2gml does.",
    "a chat's text export": "A chat names no recipients. Make a table of who wrote to whom.",
    "Outlook": "Export the mail as mbox or as .eml files.",
    "7-Zip": "Unpack it first.",
    "RAR": "Unpack it first.",
    "Git LFS pointer": 'It only stands for the data: fetch that with "git lfs pull".',
}
# By name: how the bytes begin, and the suffixes that tell the format where its content does not.
_BINARY = {
    "7-Zip": (rb"7z\xbc\xaf", ""),
    "Arrow or Feather": (rb"ARROW1|FEA1", ""),
    "Avro": (rb"Obj\x01", ""),
    "graph-tool": (rb"\xe2\x9b\xbe gt", ""),
    "HDF5": (rb"\x89HDF", ""),
    "MATLAB": (rb"MATLAB \d\.\d MAT", ""),
    "NumPy": (rb"\x93NUMPY", ""),
    "Outlook": (rb"!BDN", ".pst .ost .msg .olm"),
    "PDF": (rb"%PDF-", ""),
    "Python pickle": (rb"\x80[\x02-\x05]", ".pkl .pickle .gpickle"),
    "R data": (rb"RD[ABX]\d\n|X\n\0\0\0", ".rds .rda .rdata"),
    "RAR": (rb"Rar!\x1a", ""),
    "SPSS": (rb"\$FL[23]", ".sav"),
    "SQLite": (rb"SQLite format 3", ""),
    "Stata": (rb"<stata_dta>", ".dta"),
    "UCINET binary": (None, ".##h .##d"),
}
_REMARKS = rb"(?:\s|(?:#|//|--)[^\r\n]*+|/\*(?s:.*?)\*/)*+"
# As WhatsApp writes "14/03/2031, 20:10 - Ora: hello", or "[14.03.31, 8:10:05 PM] Ora: hello".
_DATE = rb"\d{1,4}[-./]\d\d?[-./]\d{1,4}\.?"
_MOMENT = rb"[^\w\r\n]{0,4}" + _DATE + rb",? [^\d,;\t]{0,9}\d\d?[:.]\d\d[^,;\t\r\n]{0,16}?"
_CHAT = rb"(?:" + _MOMENT + rb"(?: -|\]) .*+\n){0,5}" + _MOMENT + rb"(?: -|\]) [^:\r\n]{1,80}: "
_TEXT = {
    "a chat's text export": (_CHAT + rb"|\[LINE\] |(?:.*\n){0,3}\[?\d\d:\d\d\S* <\S+> ", ""),
    "ARFF": (rb"(?:\s|%[^\r\n]*+)*+@relation\s", ""),
    "BibTeX": (rb"\s*@\w+\{", ".bib"),
    "Cypher": (_REMARKS + rb"(?::begin\b|(?:create|merge|match)\s*\()", ".cypher .cql .cyp"),
    "GEDCOM": (rb"0 HEAD\s", ".ged"),
    "Git LFS pointer": (rb"version https://git-lfs", ""),
    "graph6 or sparse6": (rb">>(?:graph|sparse|digraph)6<<", ".g6 .s6 .d6"),
    "Graphviz DOT": (
        _REMARKS + rb'(?:strict\s+)?(?:di)?graph\b\s*(?:"[^"]*"|[^\s{,;]+)?\s*\{',
        ".dot .gv",
    ),
    "Harwell-Boeing": (None, ".hb .rb .rua .rsa .psa .pua"),
    "hMETIS hypergraph": (None, ".hgr"),
    "LEDA": (_REMARKS + rb"LEDA\.GRAPH", ""),
    "LEMON": (_REMARKS + rb"@(?:nodes|arcs|edges)[ \t]*[\r\n]", ".lgf"),
    "Mermaid": (rb"\s*(?:graph|flowchart) (?-i:TD|TB|BT|LR|RL)\b", ".mmd"),
    "Network Workbench": (_REMARKS + rb"\*nodes\b", ".nwb"),
    "PlantUML": (rb"\s*@startuml", ""),
    "RDF": (_REMARKS + rb"(?:@?prefix\s+\w*:\s*<|<\w+:[^\s>]+> <\w+:)", ".ttl .nt .nq .n3 .trig"),
    "rich text": (rb"\{\\rtf", ""),
    "SQL": (_REMARKS + rb"(?:create table|drop table|insert into)\s", ".sql"),
    "SteinLib": (rb"33D32945", ""),
    "TSPLIB": (rb"NAME\s*:.*\s+(?:TYPE|COMMENT)\s*:", ".tsp .hcp .atsp"),
    "Tulip": (rb"\s*\(tlp\s", ".tlp"),
    "vCard": (rb"BEGIN:VCARD", ""),
    "YAML": (rb"%YAML|(?:---\s+)?(?:nodes|edges|links):\s+- ", ".yaml .yml"),
}


def check_binary(file: File) -> None:
    _check(file, file.head(64), _BINARY, re.NOFLAG)


def check_text(file: File, opening: bytes) -> None:
    _check(file, opening, _TEXT, re.IGNORECASE)


def _check(
    file: File, opening: bytes, formats: dict[str, tuple[bytes | None, str]], flags: re.RegexFlag
) -> None:
    for format, (pattern, suffixes) in formats.items():
        if file.suffix in suffixes.split() or (pattern and re.match(pattern, opening, flags)):
            remedy = _REMEDIES.get(format, _EXPORT)
            raise InputError(f"{file.name}: its format, {format}, is not read. {remedy}")
