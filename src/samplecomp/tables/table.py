"""Cells under a schema: the one view of a table that every learner reads."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from samplecomp.errors import SampleCompError
from samplecomp.runtime.text import counted, listed
from samplecomp.tables.cells import Cells, as_cells, dense, is_sparse
from samplecomp.tables.column import Distinct, Floats
from samplecomp.tables.deciding import decide
from samplecomp.tables.numerals import EXACT_UP_TO
from samplecomp.tables.options import DataOptions
from samplecomp.tables.schema import Schema
from samplecomp.working_set.rows import is_dask

Indices = NDArray[np.intp]
COMMON_ROWS = 10  # a text that so many rows share is no one person's


def _compilable(array: NDArray[Any]) -> NDArray[Any]:
    """Numbers in a type that kernels take, without a copy if they have one."""
    if array.dtype.kind == "b":
        return array.view(np.uint8)
    usual = array.dtype.kind in "iu" or array.dtype.char in "fd"
    return array if usual and array.dtype.isnative else array.astype(np.float64)


def _is_exact(matrix: Any, schema: Schema) -> bool:
    """Whether a matrix holds its cells' values as they are."""
    if not isinstance(matrix, np.ndarray) or not matrix.size:
        return True
    if matrix.dtype.kind in "iu" and matrix.itemsize == 8:
        return bool(matrix.min() > -EXACT_UP_TO and matrix.max() < EXACT_UP_TO)
    return matrix.dtype.kind != "f" or matrix.itemsize >= 8 or not schema.learnt


class Table:
    """A table's values: floats for numbers, booleans, dates and durations, and texts.

    A column is read when it is first asked for, so a table with names may lack those that nobody reads.

    Attributes
    ----------
    shape : tuple of int
        The rows, and the columns of the schema.
    schema : Schema

    Examples
    --------
    >>> import pandas as pd
    >>> table = Table.learn(pd.DataFrame({"paid": ["$1,250.00", "$80.50"], "town": ["Ely", "Ayr"]}))
    >>> table.numbers(0).tolist(), table.words(1).texts
    ([1250.0, 80.5], ['Ely', 'Ayr'])
    """

    def __init__(self, X: Any, schema: Schema) -> None:
        self.cells, self.schema = as_cells(X), schema
        self.shape = len(self.cells), schema.width
        self._values: dict[int, Any] = {}
        names = self.cells.names
        self._by_name = names is not None and schema.names is not None and names != schema.names
        if not self._by_name and self.cells.shape[1] != schema.width:
            found = self.cells.shape[1]
            raise SampleCompError(
                f"X has {found} features, but samplecomp is expecting {schema.width} features as input"
            )

    @classmethod
    def learn(cls, X: Any) -> Self:
        """A training table, under the schema that it shows."""
        if not (cells := as_cells(X)).shape[1]:
            raise SampleCompError("X has no columns")
        if cells.names and len(set(cells.names)) < len(cells.names):
            raise cells.error(f"two columns are called {Counter(cells.names).most_common(1)[0][0]!r}")
        columns, options = decide(cells), cells.options
        texts = [
            cells.name(j)
            for j, column in columns.items()
            if column.type == "text" and cells.is_declared_text(j)
        ]
        said = {
            "text": tuple(texts),
            "decimal": options.decimal,
            "day_first": options.day_first,
            "identifiers": options.identifiers,
        }
        declared = {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in said.items()
            if value != getattr(DataOptions, name)
        }
        learnt = cells.names is not None or cells.matrix is None
        table = cls(cells, Schema(cells.shape[1], cells.names, columns, learnt, declared))
        if left_out := table.schema.left_out:
            names = listed(map(table.schema.name, left_out))
            if len(left_out) == table.shape[1]:
                raise cells.error(f"no column is left to learn from: {names} only identifies the rows")
            warnings.warn(
                f"{names} identifies the rows by its name and its contents, and is left out", stacklevel=3
            )
        for j in table.schema.kept if table.matrix is None else []:
            if table.schema[j].is_numeric:
                table._refuse_merged(j)
        return table

    def learn_again(self, rows: Indices) -> "Table":
        """Some rows, under the schema that they show by themselves."""
        with warnings.catch_warnings(action="ignore"):  # the whole table has given these warnings
            return self.learn(self.cells.take(rows))

    def part(self, rows: Indices) -> Self:
        """Some rows, under the same schema."""
        table = copy(self)
        table.cells, table.shape = self.cells.take(rows), (len(rows), self.shape[1])
        table._values = {
            j: v._replace(codes=v.codes[rows]) if isinstance(v, Distinct) else v[rows]
            for j, v in self._values.items()
        }
        table.matrix = None if self.matrix is None else table.cells.matrix
        return table

    def under(self, schema: Schema) -> Self:
        """This table under a schema that gives its cells the same values."""
        table = copy(self)
        table.schema = schema
        return table

    def _refuse_merged(self, j: int) -> None:
        """Refuse whole numbers so large that two of them have become one float."""
        values, raw = self.numbers(j), self.cells.column(j)
        if len(large := np.flatnonzero((abs(values) >= EXACT_UP_TO) & np.isfinite(values))):
            texts = set(
                map(str, raw[large].tolist() if isinstance(raw, np.ndarray) else raw.take(large).to_pylist())
            )
            if all(text.strip("+- ").isdigit() for text in texts) and len(texts) > len(set(values[large])):
                raise self.cells.error(
                    f"column {self.schema.name(j)!r} holds whole numbers past 2^53, which floats merge; "
                    "subtract a constant, leave the column out or have it read as text",
                    int(large[0]),
                )

    @classmethod
    def of_values(cls, rows: NDArray[Any], schema: Schema) -> Self:
        """The table of rows that `take` gave."""
        table = cls(Cells(rows.shape, None, None if rows.dtype == object else rows), schema)
        for j in range(schema.width) if rows.dtype == object else schema.columns:
            if schema[j].type == "text":
                places: dict[str, int] = {}
                codes = [places.setdefault(c, len(places)) if isinstance(c, str) else -1 for c in rows[:, j]]
                table._values[j] = Distinct(np.array(codes, np.int64), list(places))
            else:
                table._values[j] = np.array(rows[:, j], np.float64)
        return table

    def __len__(self) -> int:
        return self.shape[0]

    @cached_property
    def _places(self) -> dict[str, int]:
        times = Counter(self.cells.names)
        return {name: j for j, name in enumerate(self.cells.names or ()) if times[name] == 1}

    def place(self, j: int) -> int:
        """Where a column of the schema stands among the cells."""
        name = self.schema.name(j)
        return (
            j
            if not self._by_name
            else self._places[name]
            if name in self._places
            else self.cells.places([name])[0]
        )

    def require(self, columns: Iterable[int]) -> None:
        """Refuse a table that lacks some of these columns, and name them all."""
        if self._by_name:
            self.cells.places(list(map(self.schema.name, columns)))

    @cached_property
    def matrix(self) -> Any:
        """The table as it came, if that is one matrix of its values, and else None."""
        matrix, columns = self.cells.matrix, self.schema.columns.values()
        plain = not self._by_name and all(column.type in ("number", "boolean") for column in columns)
        return matrix if plain and matrix is not None and _is_exact(matrix, self.schema) else None

    def numbers(self, j: int) -> Floats:
        """A column that is not text, with NaN for its gaps.

        Parameters
        ----------
        j : int
            The place of the column.

        Returns
        -------
        ndarray of float
        """
        if j in self._values:
            return self._values[j]  # type: ignore[no-any-return]
        values = self.schema[j].numbers(self.cells, self.place(j))
        if self.cells.matrix is None:
            self._values[j] = values
        return values

    def words(self, j: int) -> Distinct:
        """A column of text, as each row's place among its distinct texts, or -1 for a gap.

        Parameters
        ----------
        j : int
            The place of the column.

        Returns
        -------
        Distinct
        """
        if j not in self._values:
            self._values[j] = self.schema[j].words(self.cells, self.place(j))
        return self._values[j]  # type: ignore[no-any-return]

    def gaps(self, j: int) -> NDArray[np.bool_]:
        """Which cells of a column are missing.

        Parameters
        ----------
        j : int
            The place of the column.

        Returns
        -------
        ndarray of bool
        """
        if j not in self._values and isinstance(raw := self.cells.column(self.place(j)), np.ndarray):
            return np.isnan(raw) if raw.dtype.kind == "f" else np.zeros(len(raw), np.bool_)
        return np.isnan(self.numbers(j)) if self.schema[j].is_numeric else self.words(j).codes < 0

    def parts(self) -> Iterator[tuple[Indices, Any]]:
        """The places of columns that are alike, with their values as one matrix, or None if they are text."""
        if (matrix := self.matrix) is not None:
            if is_sparse(matrix) and not (matrix := matrix.tocsc()).has_canonical_format:
                (matrix := matrix.copy()).sum_duplicates()
            dense = isinstance(matrix, np.ndarray) or is_dask(matrix)
            yield np.arange(self.shape[1]), _compilable(np.asarray(matrix)) if dense else matrix
            return
        groups = defaultdict(list)
        for j in self.schema.kept:
            raw = self.cells.column(self.place(j))
            small = isinstance(raw, np.ndarray) and raw.itemsize == 1
            groups[raw.dtype.str if small else "numbers" if self.schema[j].is_numeric else "text"].append(j)
        for kind, columns in groups.items():
            read = self.numbers if kind == "numbers" else lambda j: self.cells.column(self.place(j))
            yield (
                np.array(columns),
                None if kind == "text" else _compilable(np.array(list(map(read, columns))).T),
            )

    def take(self, rows: Indices) -> NDArray[Any]:
        """Some rows as floats or, if a column is text, as floats, strings and None. Identifiers are gaps."""
        if self.matrix is not None:
            return dense(self.matrix[rows]) if len(rows) else np.zeros((0, self.shape[1]))
        taken = self.schema.rows_of(len(rows))
        for j in self.schema.kept:
            if self.schema[j].is_numeric:
                taken[:, j] = self.numbers(j)[rows]
            elif self.schema[j].type == "text":
                codes, texts = self.words(j)
                taken[:, j] = [None if code < 0 else texts[code] for code in codes[rows].tolist()]
        return taken

    def described(self, read: Iterable[int], schema: Schema) -> Schema:
        """The `schema`, with what `predict` should know of the columns that a model reads."""
        columns = dict(schema.columns)
        for j in read if self.schema.learnt else []:
            column = self.schema[j]
            if column.type == "text":
                codes, texts = self.words(j)
                common = np.flatnonzero(np.bincount(codes + 1)[1:] >= COMMON_ROWS)
                columns[j] = replace(
                    column, gaps=bool((codes < 0).any()), common=tuple(sorted(texts[i] for i in common))
                )
            elif column.is_numeric:
                values = self.numbers(j)
                present = values[~np.isnan(values)]
                kind = (
                    "any"
                    if (np.floor(present) != present).any()
                    else "binary"
                    if ((present == 0) | (present == 1)).all()
                    else "whole"
                )
                columns[j] = replace(column, gaps=len(present) < len(values), values=kind)
        return replace(schema, columns=columns)

    def unfamiliar(self, read: Iterable[int]) -> list[str]:
        """Lines on what the columns that are read hold, and training did not: gaps, and rare or new texts."""
        lines = []
        for j in read:
            if self.schema.learnt and not self.schema[j].gaps and (gaps := int(self.gaps(j).sum())):
                lines.append(
                    f"{self.schema.name(j)} is missing in {counted(gaps, 'row')}, and never was in training"
                )
            if (common := self.schema[j].common) is not None:
                codes, texts = self.words(j)
                if rare := sorted(set(texts) - set(common)):
                    rows = int(np.isin(codes, np.flatnonzero(np.isin(texts, rare))).sum())
                    lines.append(
                        f"{self.schema.name(j)} has texts that were rare or absent in training, "
                        f"in {counted(rows, 'row')}: {listed(map(repr, rare), 5)}"
                    )
        return lines
