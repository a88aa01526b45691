"""A file or standard input that readers go through a block of lines at a time."""

import io
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from math import inf
from pathlib import PurePath
from typing import IO, NamedTuple

import numpy as np

from samplecomp.errors import FormatError, LimitError, SampleCompError
from samplecomp.runtime.arguments import check_path
from samplecomp.runtime.files import FilePath
from samplecomp.runtime.progress import task
from samplecomp.tables.archives import DAMAGE, unwrap
from samplecomp.tables.options import FileOptions

BLOCK = 1 << 18  # characters at a time: what is made of them stays in the processor's cache
MAX_LINE = 1 << 27
MAX_POINTS = 20_000_000  # also bounds the rows that a sparse file may claim
HEAD_LINES = 300
SPARE_LINES = 2_000_000  # of comments and empty lines: above the data, or beyond what a header promises
_ALWAYS_UNPACKED, _MOST_EXPANSION = 1 << 28, 100

NEWLINE = ord("\n")
COMMENTS = ("#", "%", "```", "sep=")  # the last two: a pasted code fence, and a hint to Excel


class Block(NamedTuple):
    """Whole lines in UTF-8, each ending in a line feed, and the number of the first."""

    line: int
    data: bytes

    @property
    def array(self) -> "np.typing.NDArray[np.uint8]":
        return np.frombuffer(self.data, np.uint8)

    @property
    def length(self) -> int:
        """The number of lines."""
        return int(np.count_nonzero(self.array == NEWLINE))

    def lines(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.data.decode().split("\n")[:-1], self.line)


def ending_of(path: FilePath) -> str:
    """The file name's ending in lower case, under that of any compression."""
    return PurePath(re.sub(r"\.(gz|bz2|xz)$", "", os.fspath(path).lower())).suffix


def _line_ranges(text: object) -> list[range]:
    """The lines that a text such as "2,5-7,120-" names."""
    parts = [re.fullmatch(r"\s*(\d{1,18})(-(\d{0,18}))?\s*", part) for part in str(text).split(",")]
    if not all(parts):
        raise SampleCompError(f"`skip_lines` takes line numbers, as in 2,3 or 1-4 or 120-, not {text!r}")
    return [range(int(p[1]), int((p[3] or 10**18) if p[2] else p[1]) + 1) for p in parts if p]


@dataclass
class Source:
    """An open file that can be read from its start any number of times, by one reader at a time."""

    name: str
    file: IO[bytes]
    encoding: str = "utf-8"
    report: Callable[[], None] = lambda: None
    member: str = ""  # the file's name inside its archive
    skipped: list[range] = field(default_factory=list)  # lines that readers see as empty
    origin: str = ""  # the sheet or format, if the text was made from a file that is not text
    remark: str = ""  # a workbook's description of itself
    most_lines: float = inf
    most_bytes: float = inf  # of unpacked text, so that a small archive cannot fill the memory

    @property
    def ending(self) -> str:
        return ending_of(self.member or self.name)

    @property
    def magic(self) -> bytes:
        """The first bytes, by which many formats announce themselves."""
        return self.binary().read(4096)

    @property
    def notes(self) -> list[str]:
        """What the output should say of the archive, and of the lines that the user had passed over."""
        return [f"{self.member} in the archive"] * bool(self.member) + ["lines skipped as asked"] * bool(
            self.skipped
        )

    def check_claim(self, count: int, what: str, limit: int = MAX_POINTS) -> None:
        """Refuse a header's count before anything is allocated for it."""
        if count > limit:
            raise LimitError(f"{self.name} claims {count:,} {what}, past the limit of {limit:,}")

    def without(self, first: int, last: int) -> "Source":
        """This source with some more lines passed over."""
        return replace(self, skipped=[*self.skipped, range(first, last + 1)])

    def error(self, cause: str, line: int | None = None) -> FormatError:
        return FormatError(f"{self.name} ({self.member})" if self.member else self.name, cause, line)

    @contextmanager
    def parsing(self, what: str) -> Iterator[None]:
        """Blame the file for what a library's parser raises: on damaged input that may be anything."""
        try:
            yield
        except (SampleCompError, MemoryError):
            raise
        except Exception as error:
            raise self.error(f"cannot be read as {what}: {str(error).strip()[:200]}") from None

    def expecting(self, lines: int) -> "Source":
        """This source, to be refused as soon as it is far longer than `lines`, even double-spaced."""
        return replace(self, most_lines=2 * lines + SPARE_LINES)

    def packed(self, n: int) -> "Source":
        """This source, for a reader that keeps a bit for each of `n` cells a line, and so can take more."""
        return replace(self, most_bytes=self.most_bytes * min(max(n / 8, 1), 8))

    def binary(self) -> IO[bytes]:
        """The bytes, from the start."""
        self.file.seek(0)
        return self.file

    def blocks(self, start: int = 1) -> Generator[Block, None, None]:
        """The text from line `start` on."""
        # Bytes that do not decode are let through here and caught by `_encoded`, which knows their line.
        text = io.TextIOWrapper(self.binary(), self.encoding, "surrogateescape")
        line = 1
        try:
            while part := text.read(BLOCK):
                part += text.readline(MAX_LINE)
                if len(part) >= BLOCK + MAX_LINE:
                    raise self.error(f"a line is longer than the limit of {MAX_LINE:,} characters")
                if line > self.most_lines:
                    raise self.error(f"the file goes on far past its expected end, to line {line:,}")
                if self.file.tell() > self.most_bytes:
                    raise LimitError(
                        f"{self.name} unpacks to over {_MOST_EXPANSION} times its size; if it is sound, "
                        "unpack it first"
                    )
                data = self._encoded(part.removeprefix("\ufeff") if line == 1 else part, line)
                block = self._thinned(Block(line, data if data.endswith(b"\n") else data + b"\n"))
                line += block.length
                self.report()
                if block.line >= start:
                    yield block
                elif line > start:
                    yield Block(start, block.data.split(b"\n", start - block.line)[-1])
        except UnicodeError:
            raise self._not_text() from None
        finally:
            if not text.closed:
                text.detach()

    def _thinned(self, block: Block) -> Block:
        if not any(
            span.start < block.line + block.length and span.stop > block.line for span in self.skipped
        ):
            return block
        lines = ("" if any(at in span for span in self.skipped) else line for at, line in block.lines())
        return Block(block.line, "".join(f"{line}\n" for line in lines).encode())

    def _encoded(self, part: str, line: int) -> bytes:
        if "\0" in part:
            raise self._not_text(line + part.count("\n", 0, part.index("\0")), " (it holds a NUL)")
        try:
            return part.encode()
        except UnicodeEncodeError as error:
            raise self._not_text(line + part.count("\n", 0, error.start)) from None

    def _not_text(self, line: int | None = None, detail: str = "") -> FormatError:
        return self.error(
            f"this is not text in the encoding {self.encoding}{detail}; "
            "name its encoding with `encoding`, such as latin-1, cp1252 or utf-16",
            line,
        )

    def text(self) -> str:
        """The whole text, for a parser that needs it at once."""
        return b"".join(block.data for block in self.blocks()).decode()

    def lines(self) -> Iterator[tuple[int, str]]:
        """Every line, with its number."""
        return (line for block in self.blocks() for line in block.lines())

    def opening(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, for a reader that looks for a header or the first rows."""
        for number, line in self.lines():
            if number > SPARE_LINES:
                raise self.error(f"the first {SPARE_LINES:,} lines are nearly all blank or comments")
            if line.strip():
                yield number, line

    @cached_property
    def head(self) -> list[tuple[int, str]]:
        """The first lines that are not blank: enough to tell how the file is laid out."""
        head, size = [], 0
        for line in islice(self.opening(), HEAD_LINES):
            if len(line[1]) > MAX_POINTS and max(map(line[1].count, ",;|\t ")) > MAX_POINTS:
                raise LimitError(f"{self.name}, line {line[0]}: a row has at most {MAX_POINTS:,} cells")
            head.append(line)
            size += len(line[1])
            if size > BLOCK and len(head) >= 12:
                break
        return head


@contextmanager
def opened(path: FilePath, options: FileOptions) -> Iterator[Source]:
    """The source at `path`, which is "-" for standard input."""
    check_path("path", path)
    encoding, skipped = options.encoding, _line_ranges(options.skip_lines) if options.skip_lines else []
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except (LookupError, ValueError):
        raise SampleCompError(f"unknown encoding {encoding!r}; try utf-8, latin-1 or utf-16") from None
    with ExitStack() as stack:
        name = "standard input" if path == "-" else os.fspath(path)
        raw: IO[bytes] = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
        if path == "-" or not raw.seekable():
            copy = stack.enter_context(tempfile.SpooledTemporaryFile(1 << 26))
            shutil.copyfileobj(raw, copy)
            raw = copy
        size = raw.seek(0, os.SEEK_END)
        advance, done = stack.enter_context(task(f"Reading {name}", size)), 0

        def report() -> None:
            nonlocal done
            advance(-done + (done := raw.tell()))

        try:
            file, member = unwrap(stack, name, raw, options.member)
            most = max(_ALWAYS_UNPACKED, _MOST_EXPANSION * size)
            yield Source(name, file, encoding, report, member, skipped, most_bytes=most)
        except DAMAGE as error:
            if getattr(error, "filename", None):
                raise
            raise FormatError(name, f"the file is damaged or cut short ({error})") from None
