"""A file or standard input, compressed or not, that can be read more than once."""

import bz2
import gzip
import hashlib
import io
import lzma
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any, NamedTuple

import pyarrow as pa

from reportgen.core.data.frozen import frozen
from reportgen.errors import InputError, did_you_mean
from reportgen.read.generated_labels import term

SIGNATURE_BYTES = 16
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, pa.ArrowException)
BATCH_OUTPUT_SUFFIX = ".out"
"""SageMaker adds it to the name of each input file."""


def _only_member(stream: IO[bytes]) -> IO[bytes]:
    archive = zipfile.ZipFile(stream)
    members = [item for item in archive.infolist() if not item.is_dir() and not item.filename.startswith("__MACOSX")]
    if len(members) != 1:
        raise zipfile.BadZipFile(f"the archive holds {len(members)} files, not one")
    try:
        return archive.open(members[0])
    except RuntimeError:
        raise zipfile.BadZipFile("the archive needs a password, or is packed by an unknown method") from None


def _through_arrow(codec: str, stream: IO[bytes]) -> IO[bytes]:
    return io.BufferedReader(pa.CompressedInputStream(stream, codec))


class Compression(NamedTuple):
    open: Callable[[Any], Any]
    signature: bytes
    """A pattern for the first bytes."""
    is_unmistakable: bool = True
    """Whether the signature is enough without the suffix."""


# The suffix alone is never enough: in "x.parquet.gz" it often names the codec inside the Parquet file.
COMPRESSIONS = {
    ".gz": Compression(gzip.open, b"\x1f\x8b"),
    ".bz2": Compression(bz2.open, b"BZh", is_unmistakable=False),
    ".xz": Compression(lzma.open, b"\xfd7zXZ"),
    # A skippable frame may come first, as pzstd writes it (RFC 8878, 3.1.2).
    ".zst": Compression(partial(_through_arrow, "zstd"), rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"),
    ".lz4": Compression(partial(_through_arrow, "lz4"), b"\x04\x22\x4d\x18"),
    ".deflate": Compression(partial(_through_arrow, "gzip"), b"\x78", is_unmistakable=False),
    ".zip": Compression(_only_member, b"PK", is_unmistakable=False),
}


@contextmanager
def reading(name: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        reason = str(getattr(error, "strerror", None) or error).partition("\n")[0].rstrip(".")
        raise InputError(f"Cannot read {name}: {reason}.", "Check that the file is whole and readable.") from None


def _standard_input(name: str) -> bytes:
    if sys.stdin is None:
        raise InputError(f"Cannot read {name}: it is closed.", "Pipe the predictions in, or name their file.")
    with reading(name):
        return sys.stdin.buffer.read()


@frozen
class File:
    name: str
    content: Path | bytes
    """The bytes themselves for a pipe, which can be read only once."""
    is_part: bool = False
    """Whether it is one of the files of a folder."""

    @classmethod
    def at(cls, source: "str | os.PathLike[str]") -> "File":
        if source == "-":
            name = term("standard_input")
            return cls(name, _standard_input(name))
        path = Path(os.path.expanduser(source))  # noqa: PTH111 - Path.expanduser raises on a file named "~x"
        with reading(str(path)):
            try:
                path.stat()
            except FileNotFoundError:
                beside = [other.name for other in path.parent.glob("*")]
                raise InputError(f"There is no file {path}.{did_you_mean(path.name, beside)}") from None
            content = path if path.is_file() or path.is_dir() else path.read_bytes()
            return cls(path.name or path.resolve().name, content)

    @cached_property
    def _compression(self) -> Compression | None:
        with reading(self.name), _raw(self.content) as raw:
            start = raw.read(SIGNATURE_BYTES)
        for suffix, compression in COMPRESSIONS.items():
            is_named = self.name.lower().endswith(suffix)
            if re.match(compression.signature, start) and (compression.is_unmistakable or is_named):
                return compression
        return None

    @property
    def is_compressed(self) -> bool:
        return self._compression is not None

    @property
    def suffix(self) -> str:
        """The one that names the format."""
        path = Path(self.name.lower())
        if path.suffix in COMPRESSIONS or path.suffix == BATCH_OUTPUT_SUFFIX:
            return Path(path.stem).suffix
        return path.suffix

    @contextmanager
    def open(self) -> Iterator[tuple[IO[bytes], Callable[[], float]]]:
        """The decompressed bytes, and a way to ask what share of the file has been read."""
        with reading(self.name), _raw(self.content) as raw:
            size = len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size
            stream = self._compression.open(raw) if self._compression else raw
            yield stream, lambda: raw.tell() / max(size, 1)

    def start(self) -> bytes:
        with self.open() as (stream, _):
            return stream.read(SIGNATURE_BYTES).removeprefix(b"\xef\xbb\xbf")


def _raw(content: Path | bytes) -> IO[bytes]:
    return io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")


def sha256(files: Sequence[Path | bytes]) -> str:
    """Of the files' bytes, one after another."""
    digest = hashlib.sha256()
    for file in files:
        with _raw(file) as raw:
            while block := raw.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()
