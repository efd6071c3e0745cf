"""Version 1 of the notes in the user's folder: one JSON file for each set of input files."""

from pathlib import Path
from typing import Any

import msgspec

from explorer.case import entries as kinds
from explorer.case.entries import NAME, Entries
from explorer.case.notes import Notes
from explorer.case.state import PageState, parse_settings
from explorer.case.workspace.migrations import without_nodes


class _Version1(msgspec.Struct):
    name: str
    settings: dict[str, Any]
    notes: Notes


def entries_of(path: Path) -> Entries:
    """It knew its files only by their identity, which is its name. Raises ValueError if damaged."""
    old = msgspec.json.decode(path.read_bytes(), type=_Version1)
    state = PageState(**parse_settings(without_nodes(old.settings)))
    return (
        {NAME: old.name, ("known_by", path.stem): True}
        | kinds.decision_entries(state)
        | kinds.setting_entries(state)
        | kinds.note_entries(old.notes)
    )
