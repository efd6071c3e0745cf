"""The XML of the app SMS Backup & Restore: one phone's messages or calls, as its owner's log."""

import re
import sys
from dataclasses import replace
from typing import Any
from xml.parsers import expat

import numpy as np
import pyarrow as pa

from explorer.core.options import NONE
from explorer.reading.files import File, refusing
from explorer.reading.formats.elements import malformed, xml_parser
from explorer.reading.table import Table, typed_table

BACKUP_OPENING = rb"(?:\s|<\?[^>]*+>|<!--(?s:.*?)-->)*+<(?:smses|calls\s+count|calls\s*>\s*<call\s)"
_CALLS = {"3": "missed call", "4": "voicemail", "5": "rejected call", "6": "blocked call"}
_RECEIVED, _SENT = "1", "2"  # other messages, such as drafts, never left the phone
_SENDER = "137"  # among the addresses of an MMS
_NO_VALUE = ("null", "(Unknown)", "insert-address-token")
_COLUMNS = pa.schema(
    [(name, pa.large_string()) for name in ("number", "direction")]
    + [("time", pa.timestamp("ms", "UTC")), ("duration", pa.int64())]
    + [(name, pa.large_string()) for name in ("kind", "contact", "text")]
)


def backup_table(file: File) -> Table:
    """The file is streamed, since the pictures in it can make it larger than the memory."""
    backup, held = _Backup(file.name), b""
    with refusing(file.name, expat.ExpatError):
        for block, _ in file.utf8_blocks():
            # An emoji is written in two halves that XML forbids, so `_text` resolves such codes.
            block = held + block
            held = b"&" * block.endswith(b"&")
            backup.parser.Parse(block.removesuffix(held).replace(b"&#", b"&amp;#"))
        backup.parser.Parse(held, True)
    rows = pa.Table.from_pylist(backup.rows, _COLUMNS)
    rows = rows.drop_columns([name for name in ("duration", "text") if not rows[name].drop_null()])
    origin = f"{file.name}, line", np.array(backup.lines, np.int64)
    notes = (f"{file.name}: messages that were never sent, left out: {backup.unsent:,}.",)
    table = typed_table(file.name, "SMS Backup & Restore", rows, origin=origin)
    stated = {"source": NONE, "target": "number", "direction": "direction", "time": "time"}
    return replace(table, notes=notes if backup.unsent else (), stated=stated)


class _Backup:
    """Collects a row for each other party of each call or message while Expat walks the file."""

    def __init__(self, name: str) -> None:
        self.rows: list[dict[str, Any]] = []
        self.lines: list[int] = []
        self.unsent, self._name, self._line = 0, name, 0
        self._event: dict[str, str] = {}
        self._texts: list[str] = []
        self._addresses: list[tuple[bool, str]] = []  # whether it is the sender's, and the number
        self.parser = xml_parser(name)
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end

    def _start(self, tag: str, given: dict[str, str]) -> None:
        if tag in ("call", "sms", "mms"):
            self._event, self._line = given, self.parser.CurrentLineNumber
            self._texts, self._addresses = [_text(given, "body"), _text(given, "sub")], []
        elif tag == "part" and given.get("ct") == "text/plain":
            self._texts.append(_text(given, "text"))
        elif tag == "addr" and (address := _text(given, "address")):
            self._addresses.append((given.get("type") == _SENDER, address))

    def _end(self, tag: str) -> None:
        if tag not in ("call", "sms", "mms"):
            return
        event = self._event
        kind = event.get("msg_box" if tag == "mms" else "type", "")
        if tag != "call" and kind not in (_RECEIVED, _SENT):
            self.unsent += 1
            return
        # Of a group message that came in, the other recipients cannot be told from the owner.
        parties = [each for is_sender, each in self._addresses if is_sender == (kind != _SENT)]
        parties = parties or _text(event, "number" if tag == "call" else "address").split("~")
        row = {
            "direction": "outgoing" if kind == _SENT else "incoming",
            "time": self._whole_number("date"),
            "duration": self._whole_number("duration"),
            "kind": _CALLS.get(kind, "call") if tag == "call" else tag.upper(),
            "contact": _text(event, "contact_name"),
            "text": " ".join(filter(None, self._texts)) or None,
        }
        for party in dict.fromkeys(parties):
            self.rows.append(row | {"number": party})
            self.lines.append(self._line)

    def _whole_number(self, key: str) -> int | None:
        if (written := _text(self._event, key)) and not re.fullmatch(r"-?[0-9]{1,14}", written):
            raise malformed(self._name, self._line, f'the {key} "{written[:40]}" is no number')
        return int(written) if written else None


def _text(given: dict[str, str], key: str) -> str:
    text = given.get(key, "")
    if "&#" in text:
        text = re.sub(r"&#(?:([0-9]{1,7})|x([0-9a-fA-F]{1,6}));", _character, text)
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return "" if text in _NO_VALUE else text


def _character(code: re.Match[str]) -> str:
    number = int(code[1]) if code[1] else int(code[2], 16)
    return chr(number) if 0 < number <= sys.maxunicode else ""
