"""The sizes past which input is refused.

So that a small file stays cheap, what it may declare or unpack to follows its allowance: the bytes
that it takes on disk, plus `FREE_BYTES`. The files in an archive share the archive's allowance.
"""

from explorer.core.errors import InputError

FREE_BYTES = 20_000
DECLARED_PER_BYTE = 10  # vertices, or other things that a file counts without listing them
DECLARED = 20_000_000
UNPACKED_PER_BYTE = 200  # real logs unpack to 3 to 30 times their size
CELLS_PER_FILLED = 50  # of a workbook's sheets, or of a graph file's table of attributes
FREE_CELLS = 1_000_000
CELLS = 100_000_000
LINE_BYTES = 4 << 20
COLUMNS = 20_000
DOCUMENT_BYTES = 1 << 30  # of a file that must be held whole: a graph file or a workbook
NESTING = 100
ARCHIVE_MEMBERS = 10_000


def check(name: str, what: str, amount: int, limit: int, remedy: str) -> None:
    if amount > limit:
        raise InputError(f"{name}: {what} is past the limit of {limit:,}. {remedy}")


def check_declared(
    name: str, count: int, allowance: float = DECLARED, what: str = "vertices"
) -> None:
    limit = min(int(DECLARED_PER_BYTE * allowance), DECLARED)
    if count > limit:
        raise InputError(
            f"{name}: it declares {count:,} {what}, past the limit of {limit:,} for its size. "
            "If that is right, give its edges as CSV or Parquet."
        )


def check_area(name: str, what: str, area: int, filled: int, remedy: str) -> None:
    """A few cells can span a huge table, all of which would have to be made."""
    check(name, what, area, min(max(FREE_CELLS, CELLS_PER_FILLED * filled), CELLS), remedy)


def check_members(name: str, count: int) -> None:
    check(name, "the number of files", count, ARCHIVE_MEMBERS, "Unpack it and open the folder.")


def check_document(name: str, size: int) -> None:
    remedy = "Save the edges as CSV or Parquet, which may have any size."
    check(name, "its size in bytes", size, DOCUMENT_BYTES, remedy)


def check_unpacked(name: str, unpacked: int, allowance: float) -> None:
    if unpacked > UNPACKED_PER_BYTE * allowance:
        raise InputError(
            f"{name}: it unpacks to more than {UNPACKED_PER_BYTE} times its size, which is the "
            "limit. If you trust the file, unpack it first, or save it as CSV."
        )
