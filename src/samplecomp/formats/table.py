"""Tables of yes and no in any file that holds a table, with or without names for points and concepts."""

import io
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from samplecomp.classes import ConceptClass
from samplecomp.classes.cells import as_sparse
from samplecomp.classes.words import Words, pack, unpack
from samplecomp.formats.columns import Columns, find_columns, layout_of
from samplecomp.formats.contents import Contents, Format, stacked, typed
from samplecomp.formats.truth import BLANK, DASH, MINUS, YES, ZERO, meaning
from samplecomp.formats.writing import Style, concept_names, dense_rows
from samplecomp.runtime.text import counted, shown
from samplecomp.tables import excel
from samplecomp.tables.delimited import as_numpy, choose_separator, cleaned, protected, quoted, record_blocks
from samplecomp.tables.layout import Head, Layout, is_total
from samplecomp.tables.options import ClassOptions
from samplecomp.tables.source import Block, Source
from samplecomp.tables.typed_files import TYPED_FORMATS

_STRAY = 255  # the code of a cell that says neither yes nor no


def _zeros_line(separator: str, n: int) -> Any:
    """A line of `n` zeros, as one number for each digit with the mark after it."""
    return np.frombuffer((separator.join("0" * n) + "\n").encode(), "<u2")


class _Body:
    """The rows under the header, block by block."""

    def __init__(self, layout: Layout, columns: Columns) -> None:
        self.names: list[str] = []
        self.ends_empty = False  # whether the last concept is a row without any cell
        self.skipped = 0
        self._layout, self._columns = layout, columns
        self._no, self._no_spelt = YES, ""  # the way in which the table says no; YES until it has said so

    def _single_digits(self, block: Block) -> Words | None:
        """The rows of a block that holds nothing but 0s and 1s, as we write them."""
        n = self._layout.width
        if len(self._columns.points) < n or len(block.data) % (2 * n) or self._no not in (YES, ZERO):
            return None
        cells = block.array.view("<u2").reshape(-1, n) ^ _zeros_line(self._layout.separator, n)
        if cells.max() > 1:
            return None
        self._no, self._no_spelt = (self._no, self._no_spelt) if cells.all() else (ZERO, "0")
        return pack(cells.astype(np.uint8))

    def words(self, block: Block) -> Words:
        """The packed rows of a block."""
        if (words := self._single_digits(block)) is not None:
            return words
        layout, columns = self._layout, self._columns
        records, filled = layout.rows(block, 1 if columns.blank_is_no else columns.points[-1] + 1)
        wanted = (filled > 0) | (columns.blank_is_no and columns.named < 0)
        records, self.skipped = (
            records.where(wanted),
            self.skipped + int((~wanted).sum()) * (layout.width > 1),
        )
        if not wanted.any():
            return pack(np.zeros((0, len(columns.points)), np.bool_))
        places, n = records.starts[:, None] + (columns.points + columns.empty), len(columns.points)
        encoded = (
            records.cells if places.shape[1] == layout.width == n else records.cells.take(places.ravel())
        ).dictionary_encode()
        texts, indices = [text.strip() for text in encoded.dictionary.to_pylist()], as_numpy(encoded.indices)
        known = np.array([said.value if (said := meaning(text)) else _STRAY for text in texts], np.uint8)
        codes = known[indices].reshape(places.shape)
        if self._no == YES:
            way = max((ZERO, MINUS, DASH, BLANK), key=lambda way: np.count_nonzero(codes[:, :n] == way))
            if (codes[:, :n] == way).any():
                self._no, self._no_spelt = way, texts[int(np.argmax(known == way))]
        wrong = np.c_[(codes[:, :n] != YES) & (codes[:, :n] != self._no), codes[:, n:] != BLANK]
        if wrong.any():
            i, j = np.argwhere(wrong)[0]
            row = [cell.strip() for cell in records.cells[records.starts[i] :][: layout.width].to_pylist()]
            line = int(records.lines[i])
            raise layout.source.error(self._complaint(row, line, places[i, j] - records.starts[i]), line)
        if columns.named >= 0:
            self.names += map(cleaned, records.cells.take(records.starts + columns.named).to_pylist())
        self.ends_empty = not filled[wanted][-1]
        return pack(codes[:, :n] == YES)

    def _complaint(self, row: list[str], line: int, j: int) -> str:
        layout, columns, cell = self._layout, self._columns, row[j]
        if columns.named >= 0 and is_total(row[columns.named]):
            return f"the row {shown(row[columns.named])} is a total and not a concept; remove it"
        found = f"{layout.place(j)} " + (f"holds {shown(cell)}" if cell else "is empty")
        if j in columns.empty:
            return f"{found}, but is empty in the first rows and has no name"
        if meaning(cell):
            no = shown(self._no_spelt) if self._no_spelt else "an empty cell"
            return f"{found}, but this table says no with {no}; a concept needs a label for every point"
        found += "; a cell is 0 or 1 (or true/false, yes/no, x/blank, +1/-1)"
        if line == layout.body[0].line and not layout.header:
            return f"{found}. If this line names the points, pass `header=True`"
        if j == columns.points[0] and columns.named < 0:
            return f"{found}. If this column names the concepts, pass `row_names=True`"
        return found


def read(source: Source, options: ClassOptions) -> Contents:
    """A table under optional titles and an optional header."""
    layout = layout_of(Head(source, choose_separator(source, options.separator)), options)
    columns = find_columns(layout, options)
    labels = [layout.labels[j] or f"x{i + 1}" for i, j in enumerate(columns.points)]
    if labels and labels[0].startswith("# ") and " " not in labels[0][2:]:  # as numpy.savetxt writes a header
        labels[0] = labels[0][2:]
    layout.refuse_repeats(labels)
    if not labels or (options.guessed and not any(row.filled for row in layout.body)):
        raise source.error("there are no rows of data" if labels else "there are no columns of 0s and 1s")
    if columns.blank_is_no and layout.width == 1:
        raise source.error("in a table of one column, an empty cell does not show; write 0 and 1")
    body, n = _Body(layout, columns), len(labels)
    words = stacked([body.words(block) for block in record_blocks(source.packed(n), layout.start)], n)
    notes = layout.notes + ["an empty cell is 0"] * columns.blank_is_no
    notes += [f"{counted(body.skipped, 'empty row')} skipped"] * bool(body.skipped)
    if columns.named >= 0:
        notes.append(f"concepts named in column {columns.named + 1}")
        last = body.names[-1] if layout.labels[columns.named] and len(words) > 1 else ""
        if is_total(last) and (unpack(words[:-1], n).sum(axis=0) == unpack(words[-1:], n)[0]).all():
            raise source.error(f"the last row, {shown(last)}, is a total; remove it")
    doubts = [f"{layout.place(j)} holds text and is left out" for j in columns.text]
    for doubt in doubts + ["the last row has no marks and is read as the empty concept"] * body.ends_empty:
        warnings.warn(f"{source.name}: {doubt}", stacklevel=2)
    points = None if not layout.header else typed(labels) if options.labels is None else labels
    return Contents(words, n, notes + doubts, points, body.names if any(body.names) else None)


def _read_typed(name: str, source: Source, options: ClassOptions) -> Contents:
    """A file that states its columns, by way of CSV text. A LIBSVM file's labels are not among the points."""
    import pyarrow as pa
    from pyarrow import csv

    cells = TYPED_FORMATS[name].read(source)
    assert cells.origin
    assert cells.names
    if cells.matrix is not None:
        with source.parsing("a class"):
            return Contents(
                as_sparse(cells.matrix[:, 1:]),
                cells.shape[1] - 1,
                ["LIBSVM, labels left out"],
                cells.names[1:],
            )
    columns = [cells.column(j) for j in range(cells.shape[1])]
    csv.write_csv(pa.table(columns, names=list(cells.names)), text := io.BytesIO())
    as_text = Source(source.name, text, origin=cells.origin.notes[0], member=source.member)
    return read(as_text, replace(options, header=True))


def write(C: ConceptClass, style: Style) -> Iterator[bytes]:
    """A header and rows of 0 and 1. The concepts' names, if they have any, stand under an empty corner."""
    yield style.comment("#")
    if not C.points:
        return
    separator, n = style.separator or ",", len(C.points)
    corner = [] if C.names is None else [""]
    yield (separator.join(corner + [quoted(protected(label)) for label in style.labels]) + "\n").encode()
    for rows, cells in dense_rows(C):
        lines = (cells + _zeros_line(separator, n)).astype("<u2", copy=False)
        if C.names is None:
            yield lines.tobytes()
        else:
            names = ((quoted(protected(name)) + separator).encode() for name in concept_names(C, rows))
            yield b"".join(
                chain.from_iterable(zip(names, lines.view(f"S{2 * n}").ravel().tolist(), strict=True))
            )


def write_workbook(C: ConceptClass, style: Style) -> Iterator[bytes]:
    """The same table as one sheet."""

    def rows() -> Iterator[list[object]]:
        named = C.names is not None
        if C.points:
            yield [*[None] * named, *style.labels]
            for part, cells in dense_rows(C):
                for name, row in zip(concept_names(C, part), cells.tolist(), strict=True):
                    yield [name] * named + row

    return excel.write_rows(rows(), (len(C) + 1, len(C.points) + (C.names is not None)), style.note)


def _typed_format(name: str) -> Format:
    return Format(name, partial(_read_typed, name), *TYPED_FORMATS[name][:2], is_binary=name == "parquet")


TABLE = Format("table", read, (".csv", ".tsv"), write=write, spells_points=True)
WORKBOOK = Format("xlsx", read, (".xlsx",), write=write_workbook, spells_points=True)
PARQUET, ARFF, LIBSVM = map(_typed_format, ["parquet", "arff", "libsvm"])
