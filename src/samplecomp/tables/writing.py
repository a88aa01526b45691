"""Writing bytes and rows of cells, to a file or to standard output."""

import bz2
import gzip
import lzma
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext, suppress
from functools import partial
from itertools import chain
from pathlib import PurePath
from typing import IO, Any

from samplecomp.runtime.files import FilePath, check_ending, replacing
from samplecomp.runtime.progress import task
from samplecomp.runtime.threads import slices
from samplecomp.tables import excel
from samplecomp.tables.delimited import is_integer, is_number, protected
from samplecomp.tables.source import COMMENTS, ending_of

_COMPRESSIONS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": lambda file: gzip.GzipFile("", "wb", 3, file, mtime=0),
    ".bz2": lambda file: bz2.BZ2File(file, "wb"),
    ".xz": partial(lzma.LZMAFile, mode="wb", preset=1),
}
# A cell needs no preparing unless it has another mark than these, or starts as a formula and is no number.
_SPECIAL = (
    re.compile(r"[^\w\n. :/-]"),
    re.compile(r"\n-(?!\d+(\.\d*)?(e-?\d+)?$).*[A-Za-z]", re.MULTILINE | re.ASCII),
)


def save(path: FilePath, parts: Iterable[bytes]) -> None:
    """Write `parts` to standard output for "-", and otherwise to a file, compressed if its name says so."""
    if path == "-":
        sys.stdout.flush()
        if hasattr(sys.stdout, "buffer"):
            sys.stdout.buffer.writelines(parts)
        else:  # a notebook's output takes text alone
            sys.stdout.writelines(part.decode(errors="replace") for part in parts)
        sys.stdout.flush()
        return
    compressed = _COMPRESSIONS.get(PurePath(path).suffix.lower(), nullcontext)
    with replacing(path) as file, compressed(file) as stream:
        stream.writelines(parts)


def chunks(length: int, step: int) -> Iterator[slice]:
    """Consecutive rows, `step` at a time, with progress."""
    with task("Writing", length) as advance:
        for rows in slices(length, step):
            yield rows
            advance(rows.stop - rows.start)


def check_table_ending(path: FilePath) -> None:
    """Refuse a name for a table that promises a format other than those of `write_table`."""
    check_ending(path, "a table", ".csv", ".tsv", ".xlsx", ".parquet", compressed=True)


def spelled(values: Sequence[Any], prepare: Callable[[str], str] = protected) -> list[str]:
    """Values as the texts of their cells."""
    texts = ["" if value is None else str(value) for value in values]
    joined = "\n" + "\n".join(texts)
    if joined.count("\n") == len(texts) and not any(pattern.search(joined) for pattern in _SPECIAL):
        return texts
    prepared = {value: prepare(value) for value in set(values) if isinstance(value, str)}
    return [
        prepared[value] if isinstance(value, str) else text for value, text in zip(values, texts, strict=True)
    ]


def _lines(columns: Iterable[Sequence[Any]], separator: str, copied: int) -> bytes:
    def prepare(j: int, text: str) -> str:
        text = text if j < copied and text.startswith("'") else protected(text)  # a copy is protected already
        return (
            '"' + text.replace('"', '""') + '"'
            if re.search(rf'["\r\n{separator}]', text) or (not j and text.startswith(COMMENTS))
            else text
        )

    lines = map(
        separator.join,
        zip(*(spelled(values, partial(prepare, j)) for j, values in enumerate(columns)), strict=True),
    )
    return "".join(f"{line}\n" if line else '""\n' for line in lines).encode(errors="replace")


def _as_number(text: str) -> Any:
    """A copied text as a number, if a workbook then shows the same text."""
    if not text or not is_number(text) or len(text) > 15:
        return text or None
    return (
        int(text)
        if is_integer(text)
        else float(text)
        if repr(float(text)) == text and not text.endswith(".0")
        else text
    )


def _as_array(values: Any) -> Any:
    import pyarrow as pa

    with suppress(pa.ArrowInvalid, pa.ArrowTypeError):
        return pa.array(values) if isinstance(values, list) else values
    return pa.array([value if value is None else str(value) for value in values])


def write_table(
    path: FilePath, names: Sequence[str], columns: Sequence[Any], separator: str = ",", copied: int = 0
) -> None:
    """Write Arrow arrays or lists as columns, in the format that the name says, or else with `separator`.

    The first `copied` columns hold the cells of a text file as they stood.
    """
    check_table_ending(path)
    ending, m = ending_of(path), len(columns[0]) if columns else 0

    def values(rows: slice) -> Iterator[list[Any]]:
        return (cells[rows] if isinstance(cells, list) else cells[rows].to_pylist() for cells in columns)

    if ending == ".parquet":
        import pyarrow as pa
        from pyarrow import parquet

        parquet.write_table(
            pa.table(list(map(_as_array, columns)), names=list(names)), sink := pa.BufferOutputStream()
        )
        save(path, [sink.getvalue().to_pybytes()])
    elif ending == ".xlsx":
        typed = (
            map(_as_number, cells) if j < copied else cells for j, cells in enumerate(values(slice(None)))
        )
        save(path, excel.write_rows(chain([names], zip(*typed, strict=True)), (m + 1, len(names))))
    else:
        separator = "\t" if ending == ".tsv" else separator
        parts = (_lines(values(rows), separator, copied) for rows in chunks(m, 100_000 // max(len(names), 1)))
        save(path, chain([_lines(([name] for name in names), separator, copied)], parts))
