"""Numba's disk cache, made to survive damage, a full disk and edits to a neighbouring file.

These classes extend Numba's internals, which is why its version is bounded closely.
"""

import hashlib
import pickle
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

from numba.core.caching import (
    CompileResultCacheImpl,
    FunctionCache,
    IndexDataCacheFile,
    InTreeCacheLocator,
    UserProvidedCacheLocator,
)

from explorer.core.folders import kernels_folder

COMPILING = "Compiling kernels. This happens only once; later starts are quick."
_compiling: set[Any] = set()  # the kernels that the cache lacked and that are not ready yet
has_compiled = threading.Event()


def is_compiling() -> bool:
    return bool(_compiling)


@cache
def _folder_stamp(folder: Path) -> bytes:
    """Numba stamps one file only, though a kernel holds the code of its callees too."""
    sources = (path.read_bytes() for path in sorted(folder.glob("*.py")))
    return hashlib.sha256(b"".join(text for text in sources if b"@kernel" in text)).digest()


class _CheckedFiles(IndexDataCacheFile):
    """Treats a damaged file as a missing one. zlib's checksum keeps bad code from running."""

    def _load_index(self) -> dict[Any, str]:
        try:
            return super()._load_index()
        except Exception:  # unpickling damaged bytes can raise anything
            return {}

    @contextmanager
    def _open_for_write(self, filepath: str) -> Iterator[IO[bytes]]:
        with super()._open_for_write(filepath) as file:
            Path(file.name).chmod(0o600)
            yield file

    def _save_data(self, name: str, data: Any) -> None:
        with self._open_for_write(self._data_path(name)) as file:
            file.write(zlib.compress(self._dump(data), 1))

    def _load_data(self, name: str) -> Any:
        with suppress(zlib.error):
            return pickle.loads(zlib.decompress(Path(self._data_path(name)).read_bytes()))


class _PrivateLocator(InTreeCacheLocator):
    """For an install that cannot be written. Numba passes over a locator that raises OSError."""

    def ensure_cache_path(self) -> None:
        self._cache_path = str(kernels_folder() / self.get_suitable_cache_subpath(self._py_file))
        super().ensure_cache_path()


class _Locations(CompileResultCacheImpl):
    _locator_classes = [UserProvidedCacheLocator, InTreeCacheLocator, _PrivateLocator]  # noqa: RUF012


class KernelCache(FunctionCache):
    """Raises RuntimeError if there is no place for it."""

    _impl_class = _Locations

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = _folder_stamp(Path(function.__code__.co_filename).parent)
        self._cache_file = _CheckedFiles(self._cache_path, self._impl.filename_base, stamp)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        loaded = super().load_overload(sig, target_context)
        if loaded is None:
            _compiling.add(self)
            has_compiled.set()
        return loaded

    def save_overload(self, sig: Any, data: Any) -> None:
        _compiling.discard(self)
        with suppress(OSError):  # a full disk costs the next start its head start, no more
            super().save_overload(sig, data)
