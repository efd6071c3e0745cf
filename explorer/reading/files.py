"""Paths, folders and archives as files of bytes, and bytes as UTF-8."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path, PurePosixPath
from types import SimpleNamespace
from typing import IO, Any

import pyarrow as pa

from explorer.core.errors import InputError
from explorer.core.provenance import is_own_output
from explorer.reading import limits

BLOCK_BYTES = 1 << 21
ZIP_MAGIC = b"PK\x03\x04"
# These are offered when a file does not decode. Any name that Python knows may be given.
ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "gb18030", "big5", "cp932", "cp949")
_UNPACKERS: dict[bytes, Any] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda stream: pa.CompressedInputStream(stream, "zstd"),
}
# zipfile reports a password as a RuntimeError, and so an unknown method of compression.
ARCHIVE_DAMAGE = (
    OSError,
    ValueError,
    EOFError,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
)
# Spark's marks, such as _SUCCESS, count as hidden. A Maildir's folders, such as .Sent, do not.
_HIDDEN = re.compile(
    r"(?i)(?:^|/)(?:\.(?![^/]*/(?:cur|new)/)|_[^.]*$|~\$|thumbs\.db$|desktop\.ini$)"
)
_BESIDE_THE_DATA = {
    # WhatsApp names its export _chat.txt.
    r"(?:^|/)_(?!chat\.txt)": "its name or its folder's begins with an underscore",
    r"(?:^|/)(?:readme|licen[cs]e|citing|citation\.cff|meta\.|ent\.)": "it describes the data",
    r"(?:^|/)gprops\.csv$": "it describes Netzschleuder's data set",
    r"\.(?:pdf|docx?|pptx?|rtf|md|rst|html?|bib|tex)$": "it is a document",
    r"\.(?:png|jpe?g|gif|svg|eps|bmp|tiff?|webp|hei[cf])$": "it is a picture",
    r"\.(?:mp[34]|m4[av]|mov|3gpp?|avi|mkv|webm|opus|og[ga]|aac|amr|wav)$": "it is a recording",
    r"\.vcf$": "it is a contact card",
    r"\.msf$": "it is Thunderbird's index of a mailbox",
    r"\.(?:py|ipynb|r|rmd|m|sh|js|css)$": "it is a program",
    r"\.(?:clu|vec|per|cls)$": "it holds Pajek's values for vertices, and no network",
}
_TABLE_FORMATS = {
    r"(?:^|/)_delta_log/": "a Delta Lake",
    r"(?:^|/)metadata/.*\.metadata\.json$": "an Iceberg",
    r"(?:^|/)\.hoodie/": "a Hudi",
}


@dataclass
class File:
    """A file on disk, or one member of an archive. Compression is undone on the way."""

    name: str
    path: Path
    member: zipfile.ZipInfo | tarfile.TarInfo | bytes | None = None
    share: float = 1.0  # of its archive's allowance
    left_out: str = ""  # why it is passed over in its folder or archive
    encoding: str | None = None  # as the user gave it, or once it has been detected
    code_page: "CodePage | None" = None

    @property
    def suffix(self) -> str:
        """The ending that tells the format: ".csv" for "Calls.CSV.gz"."""
        endings = PurePosixPath(self.name.lower()).suffixes[::-1]
        return next((end for end in endings if end not in (".gz", ".bz2", ".xz", ".zst")), "")

    @property
    def size(self) -> int:
        """The bytes that it takes in its folder, or in its archive once that is unpacked."""
        match self.member:
            case None:
                return self.path.stat().st_size
            case zipfile.ZipInfo():
                return self.member.file_size
            case tarfile.TarInfo():
                return self.member.size
        return len(self.member)

    @property
    def allowance(self) -> float:
        """The bytes by which `limits` measures what it may declare or unpack to."""
        return self.share * (self.path.stat().st_size + limits.FREE_BYTES)

    def blocks(self, size: int | None = None) -> Iterator[tuple[bytes, float]]:
        """The unpacked bytes, each block with the fraction of the file that has been read."""
        with refusing(self.name, *ARCHIVE_DAMAGE), ExitStack() as stack:
            stream, stored = stack.enter_context(self._opened(stack)), self.size
            start, unpacking, unpacked = stream.read(8), stream, 0
            stream.seek(0)
            for magic, unpacker in _UNPACKERS.items():
                if start.startswith(magic):
                    unpacking = stack.enter_context(unpacker(stream))
            while block := unpacking.read(size or BLOCK_BYTES):
                unpacked += len(block)
                fraction = stream.tell() / max(stored, 1)
                so_far = fraction * self.allowance + (1 - fraction) * limits.FREE_BYTES
                limits.check_unpacked(self.name, unpacked, so_far)
                yield block, fraction

    def head(self, size: int) -> bytes:
        return next(self.blocks(size), (b"", 0))[0]

    def utf8_blocks(self, size: int | None = None) -> Iterator[tuple[bytes, float]]:
        """The same as UTF-8. The first block that is not plain ASCII tells the encoding."""
        decoder = None
        for block, fraction in chain(self.blocks(), [(b"", 1.0)]):
            if decoder is None and (self.encoding or not block.isascii() or b"\0" in block):
                self.encoding = self.encoding or self._detected(block)
                decoder = self._decoder(self.encoding)
            if decoder:
                try:
                    block = decoder.decode(block, final=not block).removeprefix("\ufeff").encode()
                except UnicodeError as error:
                    raise self._undecodable(f"it is not all text in {self.encoding}") from error
                if b"\0" in block:
                    raise self._undecodable(f"as {self.encoding} it holds NUL characters")
            step = size or BLOCK_BYTES
            for start in range(0, len(block), step):
                yield block[start : start + step], fraction

    def whole(self, *, as_utf8: bool = True) -> bytes:
        content = bytearray()
        for block, _ in self.utf8_blocks() if as_utf8 else self.blocks():
            content += block
            limits.check_document(self.name, len(content))
        return bytes(content)

    def lines(self) -> list[str]:
        content = self.whole().rstrip(b"\x1a")  # with which DOS ended its files
        return [line.decode() for line in content.splitlines()]

    def legacy_encoding(self) -> str | None:
        """The encoding of the text that has been read, unless it is Unicode."""
        name = self.encoding and codecs.lookup(self.encoding).name
        return None if not name or name.startswith(("utf", "ascii")) else name

    def _opened(self, stack: ExitStack) -> IO[bytes]:
        match self.member:
            case None:
                return self.path.open("rb")
            case zipfile.ZipInfo():
                return stack.enter_context(zipfile.ZipFile(self.path)).open(self.member.filename)
            case tarfile.TarInfo():
                archive = stack.enter_context(tarfile.TarFile.open(self.path))
                return archive.extractfile(self.member) or io.BytesIO()
        return io.BytesIO(self.member)

    def _detected(self, block: bytes) -> str:
        if b"\0" in block:  # as in UTF-16
            return _detected(self.name, block)
        if not _is_code_page(block):
            return "utf-8"
        page = self.code_page or CodePage([])
        page.name = page.name or _detected(self.name, page.sample(block))
        return page.name

    def _decoder(self, encoding: str) -> codecs.IncrementalDecoder:
        try:
            "a".encode(encoding)  # which fails too for codecs that are not for text, such as "hex"
        except (LookupError, ValueError) as error:
            raise self._undecodable(f'there is no encoding "{encoding}"') from error
        return codecs.getincrementaldecoder(encoding)()

    def _undecodable(self, cause: str) -> InputError:
        remedy = "Choose the encoding that it was saved in, or save it as UTF-8."
        return InputError(f"{self.name}: {cause}. {remedy}", "encoding", ENCODINGS)


@dataclass
class CodePage:
    """One guess for all files that came together and are not in Unicode.

    Short files give poor guesses, and the same bytes must be the same name in each of them.
    """

    paths: list[Path]
    name: str | None = None

    def sample(self, block: bytes) -> bytes:
        heads = [block]
        for path in self.paths:
            with suppress(InputError):
                heads += [file.head(1 << 16) for file in files_in(path) if not file.left_out]
        whole_lines = dict.fromkeys(head[: head.rfind(b"\n") + 1] or head for head in heads)
        return b"".join([*filter(_is_code_page, whole_lines)] or [block])


def _is_code_page(block: bytes) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(block)
    except UnicodeError:
        return b"\0" not in block
    return False


def _detected(name: str, block: bytes) -> str:
    import chardet

    # Cells in plain ASCII say nothing of the encoding, and would drown the few names in a log.
    sample = re.sub(rb"(?<=[,;\t\r\n])[\x01-\x7f]*[,;\t\r\n]", b"", block)
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(sample, encoding_era=era, max_bytes=len(sample), prefer_superset=True)
    if found["encoding"] is None:
        raise InputError(
            f"{name}: this is not text in any known encoding, or it holds NUL characters "
            f"(its type is {found['mime_type']}). Save it as CSV in UTF-8."
        )
    return found["encoding"]


@contextmanager
def refusing(
    name: str, *errors: type[BaseException], remedy: str = "Check the file, or export it again."
) -> Iterator[None]:
    """Turn a library's complaint about a file into a message that names the file."""
    try:
        yield
    except InputError:
        raise
    except errors as error:
        cause = getattr(error, "strerror", None) or str(error).strip() or type(error).__name__
        cause = cause.splitlines()[0][:200].rstrip(".")
        raise InputError(f"{name}: it cannot be read ({cause}). {remedy}") from error


def files_in(path: Path) -> list[File]:
    """The file itself, or the files in a folder or an archive, apart from the hidden ones."""
    with refusing(path.name or str(path), *ARCHIVE_DAMAGE, remedy="Check the path."):
        if path.is_dir():
            found = _unpacked_once(_folder_files(path))
        elif path.exists() and not path.is_file():
            raise InputError(f"{path.name}: this is a pipe or a device. Save it to a file first.")
        else:
            path.open("rb").close()
            found = _members(File(path.name, path))
    if all(file.left_out for file in found):
        reasons = "".join(f" {file.name} was left out: {file.left_out}." for file in found[:3])
        raise InputError(f"{path.name}: there are no data files in it.{reasons}")
    return found


def input_files(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """The files on disk that these inputs would be read from."""
    found = []
    for path in map(Path, paths):
        files = _folder_files(path) if path.is_dir() else [File(path.name, path)]
        found += [file.path for file in files if not file.left_out]
    return found


def _folder_files(folder: Path) -> list[File]:
    inside = sorted(child for child in folder.rglob("*") if child.is_file())
    return [
        replace(file, left_out="Density Explorer wrote it") if is_own_output(file.path) else file
        for file in _sifted(
            folder.name, [File(path.relative_to(folder).as_posix(), path) for path in inside]
        )
    ]


def _sifted(name: str, files: list[File]) -> list[File]:
    """The files that are not hidden, with a mark on those that only stand beside the data."""
    for mark, format in _TABLE_FORMATS.items():
        if any(re.search(mark, file.name) for file in files):
            raise InputError(
                f"{name}: this is {format} table, whose files also keep rows that were deleted. "
                "Export its current rows as CSV or Parquet."
            )
    reasons = dict(_BESIDE_THE_DATA)
    if any(re.search(r"(?:^|/)out\.(?!csv$)", file.name) for file in files):
        reasons[r"(?:^|/)rel\.(?!csv$)"] = "it holds KONECT's values for edges, and no edges"

    def reason(path: str) -> str:
        return next((why for like, why in reasons.items() if re.search(like, path.lower())), "")

    shown = (file for file in files if not _HIDDEN.search(file.name))
    return [replace(file, left_out=reason(file.name)) for file in shown]


def _unpacked_once(files: list[File]) -> list[File]:
    """A folder's files with those in its archives, which often lie unpacked beside them too."""
    loose, found = {(file.path.name, file.size) for file in files}, []
    for file in files:
        members = [file]
        if not file.left_out:
            with suppress(InputError):  # which comes again when this one file is opened
                members = _members(file)
        for each in members:
            if each is not file and (each.name.rpartition("/")[2], each.size) in loose:
                each.left_out = "it lies unpacked in the folder too"
            found.append(each)
    return found


def _members(file: File) -> list[File]:
    """The files in a zip or tar archive, or else the file itself."""
    with refusing(file.name, *ARCHIVE_DAMAGE):
        if file.head(512)[257:].startswith((b"ustar\0", b"ustar  \0")):
            members = dict(_tar_members(file))
        elif file.head(4) == ZIP_MAGIC:
            members = _zip_members(file)
            if "[Content_Types].xml" in members or "mimetype" in members:  # a workbook
                return [file]
        else:
            return [file]
    inside = [File(str(PurePosixPath(name)), file.path, members[name]) for name in sorted(members)]
    total = sum(each.size + 1 for each in inside)
    for each in inside:  # by size, but never less than an equal part
        each.share = max((each.size + 1) / total, 1 / len(inside))
    return [replace(each, name=f"{file.name}/{each.name}") for each in _sifted(file.name, inside)]


def _zip_members(file: File) -> dict[str, Any]:
    with zipfile.ZipFile(file.path) as archive:
        members = archive.infolist()
    limits.check_members(file.name, len(members))
    limits.check_unpacked(file.name, sum(member.file_size for member in members), file.allowance)
    return {member.filename: member for member in members if not member.is_dir()}


def _tar_members(file: File) -> Iterator[tuple[str, Any]]:
    """Small members come as their bytes, since finding one again unpacks all that is before it."""
    blocks = (block for block, _ in file.blocks(1 << 16))
    stream: Any = SimpleNamespace(read=lambda _: next(blocks, b""))
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for count, member in enumerate(archive, 1):
            limits.check_members(file.name, count)
            if member.isfile() and not member.issparse():
                content = archive.extractfile(member) if member.size < BLOCK_BYTES else None
                yield member.name, content.read() if content else member
