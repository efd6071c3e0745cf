"""Workspaces: a whole case in one file. `docs/cases.md` has the format."""

from explorer.case.workspace.archive import read_workspace, write_workspace
from explorer.case.workspace.opening import case_of_files, open_case

__all__ = ["case_of_files", "open_case", "read_workspace", "write_workspace"]
