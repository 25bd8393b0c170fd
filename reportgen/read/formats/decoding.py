"""A file's text, whole or in blocks of lines."""

import io
from collections.abc import Iterator
from typing import IO

import numpy as np

from reportgen.errors import InputError
from reportgen.read.formats.files import File
from reportgen.read.table import Progress

LONGEST_LINE = 1 << 24
LONGEST_QUOTATION = 1 << 23
"""A block grows by at most this many characters to reach a closing quotation mark."""
HADOOP_CODECS = (".snappy", ".lz4")
WIDE_CHARACTER_NULS = 3
"""With this many NUL bytes among its first, text has two or four bytes for each character."""


def _not_text(file: File, encoding: str | None) -> InputError:
    if file.name.lower().endswith(HADOOP_CODECS) and not file.is_compressed:
        problem = f"{file.name} is compressed in Hadoop's own blocks, which cannot be read."
        return InputError(problem, "Write it again with gzip or no compression, or as Parquet.")
    return InputError(
        f"{file.name} is not {encoding or 'UTF-8'} text.",
        "Save it as UTF-8, or name its encoding with `encoding`. Excel writes cp1252 or utf-16.",
        encoding="utf-16" if b"\0" in file.start() else "cp1252",
    )


def _check_no_nul(block: str, line: int, file: File, encoding: str | None) -> None:
    place = block.find("\0")
    if place < 0:
        return
    if not encoding and file.start().rstrip(b"\0").count(b"\0") >= WIDE_CHARACTER_NULS:
        raise _not_text(file, encoding)
    line += block.count("\n", 0, place)
    raise InputError(
        f"{file.name}, line {line} holds a NUL byte, which text never does.",
        "The file may be damaged. Write it again, or remove the byte.",
    )


def read_text(file: File, encoding: str | None, most: int) -> str:
    """The first `most` characters."""
    with file.open() as (stream, _):
        try:
            return io.TextIOWrapper(stream, encoding or "utf-8-sig").read(most)
        except UnicodeError:
            raise _not_text(file, encoding) from None


def _completed(block: str, text: IO[str], line: int, file: str) -> str:
    """With the rest of its last line, and of a quotation that is open there."""
    rest = text.readline(LONGEST_LINE)
    if len(rest) == LONGEST_LINE:
        line += block.count("\n")
        problem = f"{file}, line {line} is longer than the limit of {LONGEST_LINE:,} characters."
        raise InputError(problem, "Save fewer columns.")
    parts, quotes, room = [block, rest], rest.count('"'), LONGEST_QUOTATION
    if '"' in block:  # Far quicker than counting.
        quotes += block.count('"')
    while quotes % 2 and room > 0 and rest:
        rest = text.readline(LONGEST_LINE)
        parts.append(rest)
        quotes += rest.count('"')
        room -= len(rest)
    return "".join(parts)


def line_ends(content: bytes) -> int:
    """Three times as fast as `count`, and other threads can run meanwhile."""
    return int(np.count_nonzero(np.frombuffer(content, np.uint8) == ord("\n")))


def read_blocks(file: File, encoding: str | None, progress: Progress, size: int) -> Iterator[tuple[int, str]]:
    """The text in runs of whole lines that end outside quotes, each with the number of its first line."""
    with file.open() as (stream, share_read):
        text, line = io.TextIOWrapper(stream, encoding or "utf-8-sig"), 1
        try:
            while block := text.read(size):
                block = _completed(block, text, line, file.name)
                _check_no_nul(block, line, file, encoding)
                yield line, block.removeprefix("\ufeff") if line == 1 else block
                line += line_ends(block.encode(errors="replace"))
                progress(share_read())
        except UnicodeError:
            raise _not_text(file, encoding) from None
