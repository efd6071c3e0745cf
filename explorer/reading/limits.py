"""The sizes past which input is refused."""

from explorer.errors import InputError

DECLARED_VERTICES = 20_000_000  # that a header may claim without listing them
DECLARED_PER_BYTE = 2  # so that a small file stays cheap
DECLARED_FREELY = 200_000
LINE_BYTES = 4 << 20
COLUMNS = 20_000
DOCUMENT_BYTES = 1 << 30  # of a file that must be held whole: XML, JSON, GML, Pajek, a workbook
CELLS = 100_000_000  # of a workbook's sheets, or of a graph file's attributes
AREA_PER_CELL = 50  # the cells that a table may span for each one that is filled
AREA_FREELY = 1_000_000
NESTING = 100
ARCHIVE_MEMBERS = 10_000
UNPACKED_RATIO = 200  # real logs unpack to 3 to 30 times their size
UNPACKED_FREELY = 8 << 20  # the ratio is not held against less than this


def check(name: str, what: str, amount: int, limit: int, remedy: str) -> None:
    if amount > limit:
        raise InputError(f"{name}: {what} is past the limit of {limit:,}. {remedy}")


def check_declared(
    name: str, count: int, file_bytes: int = DECLARED_VERTICES, what: str = "vertices"
) -> None:
    limit = min(max(DECLARED_FREELY, DECLARED_PER_BYTE * file_bytes), DECLARED_VERTICES)
    if count > limit:
        raise InputError(
            f"{name}: it declares {count:,} {what}, past the limit of {limit:,} for its size. "
            "If that is right, give its edges as CSV or Parquet."
        )


def check_area(name: str, what: str, area: int, filled: int, remedy: str) -> None:
    """A few cells can span a huge table, all of which would have to be made."""
    check(name, what, area, min(max(AREA_FREELY, AREA_PER_CELL * filled), CELLS), remedy)


def check_members(name: str, count: int) -> None:
    check(name, "the number of files", count, ARCHIVE_MEMBERS, "Unpack it and open the folder.")


def check_document(name: str, size: int) -> None:
    remedy = "Save the edges as CSV or Parquet, which may have any size."
    check(name, "its size in bytes", size, DOCUMENT_BYTES, remedy)


def check_unpacked(name: str, unpacked: int, packed: float) -> None:
    if unpacked > max(UNPACKED_FREELY, UNPACKED_RATIO * packed):
        raise InputError(
            f"{name}: it unpacks to more than {UNPACKED_RATIO} times its size, which is the limit. "
            "If you trust the file, unpack it first."
        )
