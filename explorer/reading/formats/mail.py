"""Mailboxes (mbox) and messages in files of their own, as a log with a row for each message."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from email.errors import MessageError
from email.header import decode_header, make_header
from email.message import Message
from email.parser import HeaderParser
from email.utils import getaddresses, parsedate_to_datetime
from itertools import chain

import numpy as np
import pyarrow as pa

from explorer.core.errors import InputError
from explorer.reading.files import File
from explorer.reading.formats.elements import printable
from explorer.reading.table import Table, typed_table

# A line of the text may begin with "From " too, but no time and no header follow it.
_SENDER_AND_TIME = rb"(?:\S+ at )?\S+ +(\w{3} \w{3} [ \d]?\d \d\d:[^\r\n]*)\r?\n(?=[\w-]+:)"
MAILBOX_OPENING = rb"\s*From " + _SENDER_AND_TIME
_HEADERS = re.compile(rb"(?:\xef\xbb\xbf)?([!-9;-~]++:.*+(?:\n[^\r\n].*+)*+)")
_NEXT_MESSAGE = re.compile(rb"From (?<![^\n]From )" + _SENDER_AND_TIME)  # at the start of a line
_HEADER_BYTES = 1 << 20
_COLUMNS = pa.schema(
    [(name, pa.large_string()) for name in ("from", "to")]
    + [("date", pa.timestamp("s", "UTC"))]
    + [(name, pa.large_string()) for name in ("subject", "in copy")]
)


def is_message(file: File) -> bool:
    """Whether it begins with the headers of a mail, as .eml files and those of a Maildir do."""
    headers = _headers(file.head(1 << 16))
    has_sender = re.search(r"(?im)^from:.*(?:\n[ \t].*)*@", headers)
    return bool(has_sender and re.search(r"(?im)^(?:date|to):", headers))


def messages_table(name: str, files: list[File]) -> Table:
    rows = [_row(_headers(file.head(_HEADER_BYTES))) for file in files]
    table = pa.Table.from_pylist(rows, _COLUMNS)
    table = table.append_column("message", pa.array([file.name for file in files]))
    return _log(name, table, "message", range(1, len(rows) + 1))


def mailbox_table(file: File) -> Table:
    lines, rows = [], []
    for line, delivered, headers in _messages(file):
        lines.append(line)
        rows.append(_row(headers, delivered))
    return _log(file.name, pa.Table.from_pylist(rows, _COLUMNS), "line", lines)


def _log(name: str, rows: pa.Table, counted: str, numbers: Iterable[int]) -> Table:
    if not any(rows["to"].to_pylist()):
        raise InputError(
            f"{name}: no message in this mailbox names a recipient, as in the archive of a mailing "
            "list, so it ties nobody. Export it with its To and Cc headers."
        )
    origin = f"{name}, {counted}", np.fromiter(numbers, np.int64)
    stated = {"source": "from", "target": "to", "time": "date"}
    return replace(typed_table(name, "mailbox", rows, origin=origin), stated=stated)


def _messages(file: File) -> Iterator[tuple[int, str, str]]:
    """Each message's line, time of delivery and headers.

    The library's `mailbox` needs a plain file on disk, and this one may be packed or in an archive.
    """
    text, line = b"", 1
    for block, _ in chain(file.blocks(), [(b"", 1.0)]):
        text += block
        # The last headers may go on in the next block, so the end waits for that.
        end = text.rfind(b"\n", 0, max(len(text) - _HEADER_BYTES, 0)) + 1 if block else len(text)
        counted = 0
        for found in _NEXT_MESSAGE.finditer(text):
            if found.start() >= end:
                break
            line, counted = line + text.count(b"\n", counted, found.start()), found.start()
            yield line, found[1].decode(errors="replace"), _headers(text, found.end())
        line, text = line + text.count(b"\n", counted, end), text[end:]


def _headers(text: bytes, start: int = 0) -> str:
    found = _HEADERS.match(text, start)
    return found[1].decode(errors="replace") if found else ""


def _row(written: str, delivered: str = "") -> dict[str, object]:
    headers = HeaderParser().parsestr(written)
    recipients = {field: _addresses(headers, field) for field in ("To", "Cc", "Bcc")}
    everyone = dict.fromkeys(chain(*recipients.values()))
    copies = [
        f"{field}: {', '.join(recipients[field])}" for field in ("Cc", "Bcc") if recipients[field]
    ]
    return {
        "from": next(iter(_addresses(headers, "From")), ""),
        "to": ", ".join(everyone),
        "date": _time(headers.get("Date", "")) or _time(delivered),
        "subject": _decoded(headers.get("Subject", "")),
        "in copy": "; ".join(copies),
    }


def _addresses(headers: Message, field: str) -> list[str]:
    with suppress(RecursionError):  # the library recurses into nested comments
        named = getaddresses(headers.get_all(field, []))
        return [address.lower() for _, address in named if "@" in address]
    return []


def _time(written: str) -> datetime | None:
    """A time without a zone is in UTC, which is what "-0000" and a mailbox's own lines mean."""
    with suppress(ValueError, OverflowError):
        time = parsedate_to_datetime(written)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    return None


def _decoded(header: str) -> str:
    """The text behind "=?utf-8?q?caf=C3=A9?=", or the header as it stands if that is damaged."""
    with suppress(LookupError, ValueError, MessageError):
        header = str(make_header(decode_header(header)))
    return printable(" ".join(header.split()))
