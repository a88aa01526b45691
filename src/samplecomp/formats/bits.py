"""Rows of bits: one concept a line, such as `0110`."""

import re
from collections.abc import Iterator

import numpy as np

from samplecomp.classes import ConceptClass
from samplecomp.classes.words import Words, pack
from samplecomp.formats.contents import Contents, Format, stacked, typed
from samplecomp.formats.writing import Style, dense_rows
from samplecomp.runtime.text import counted, shown
from samplecomp.tables.delimited import cleaned
from samplecomp.tables.options import ClassOptions
from samplecomp.tables.source import COMMENTS, NEWLINE, Block, Source


def bare(line: str) -> str:
    """The line without its comment and its spaces."""
    return "" if line.lstrip().startswith(COMMENTS) else "".join(line.partition("#")[0].split())


def is_heading(line: str) -> bool:
    """Whether a line is a title or names, and not a row with a slip in it."""
    text = bare(line)
    if text.isdigit() and text in line:
        return False
    return 2 * len(re.findall("[01]", text)) < len(text) or not re.search(r"(?<![^\W\d])[01]", text)


def _regular(block: Block, n: int) -> Words | None:
    """The rows of a block that holds nothing but lines of `n` bits."""
    if len(block.data) % (n + 1):
        return None
    lines = block.array.reshape(-1, n + 1)
    cells = lines[:, :n] ^ ord("0")
    return pack(cells) if (lines[:, n] == NEWLINE).all() and cells.max(initial=0) <= 1 else None


def _tidied(source: Source, block: Block, n: int) -> Block:
    rows = []
    for number, line in block.lines():
        if row := bare(line):
            if stray := row.strip("01"):
                raise source.error(f"{shown(line)} holds {stray[0]!r}; a row of bits holds 0 and 1", number)
            if len(row) != n:
                cause = f"the rows are ragged: this one has {counted(len(row), 'bit')} and the first has {n}"
                raise source.error(cause, number)
            rows.append(row + "\n")
    return Block(block.line, "".join(rows).encode())


def read(source: Source, options: ClassOptions) -> Contents:
    """Rows of bits, under an optional title and an optional line that names the points."""
    lines = [(number, line) for number, line in source.head if bare(line)]
    first = next((i for i, (_, line) in enumerate(lines) if not is_heading(line)), 0)
    if not lines:
        raise source.error("there are no rows of bits")
    start, n = lines[first][0], len(bare(lines[first][1]))
    parts, comments = [], sum(at < start and not bare(line) for at, line in source.head)
    for block in source.packed(n).blocks(start):
        if (words := _regular(block, n)) is None:
            comments += sum(line.lstrip().startswith(COMMENTS) for _, line in block.lines())
            words = pack(_tidied(source, block, n).array.reshape(-1, n + 1)[:, :n] & 1)
        parts.append(words)
    contents = Contents(stacked(parts, n), n, ["rows of bits"])
    names = cleaned(lines[first - 1][1]).replace(",", " ").split() if first else []
    if len(names) == len(set(names)) == n and options.header is not False:
        contents.points = typed(names)
        contents.notes.append(f"points named on line {lines[first - 1][0]}")
        first -= 1
    contents.notes += [f"{counted(first, 'title line')} skipped"] * bool(first)
    contents.notes += [f"{counted(comments, 'comment line')} skipped"] * bool(comments)
    return contents


def write(C: ConceptClass, style: Style) -> Iterator[bytes]:
    """One line a concept."""
    yield style.comment("#")
    if C.points:
        yield from rows_in(C, b"01")


def rows_in(C: ConceptClass, symbols: bytes) -> Iterator[bytes]:
    """The rows, spelled in two `symbols`."""
    for _, cells in dense_rows(C):
        lines = np.full((len(cells), cells.shape[1] + 1), NEWLINE, np.uint8)
        np.add(cells * np.uint8(symbols[1] - symbols[0]), np.uint8(symbols[0]), out=lines[:, :-1])
        yield lines.tobytes()


BITS = Format("bits", read, (".bits",), write=write)
