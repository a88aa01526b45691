"""A table as it came, from a file, a data frame or an array, before its cells are given a meaning."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from samplecomp.errors import FormatError, SampleCompError
from samplecomp.runtime.text import listed
from samplecomp.tables.delimited import as_numpy
from samplecomp.tables.numerals import unambiguous
from samplecomp.tables.options import DataOptions
from samplecomp.tables.packed import PackedBits
from samplecomp.working_set.rows import is_dask


class CellTypeError(SampleCompError, TypeError):
    """A cell that is neither a number nor text. scikit-learn's conventions want a TypeError for it."""


@dataclass(frozen=True, eq=False)
class Origin:
    """The file that a table came from, and how it was read."""

    file: str
    notes: list[str]
    header: bool = True
    separator: str = ","
    lines: NDArray[Any] | None = None  # of each row
    row_names: Any = None  # the cells of a first column with no name, which is not part of the data
    sheet: list[list[Any]] | None = None  # for each row, a workbook's own values
    absent_are_zero: bool = False  # whether the file leaves out the columns that hold only zeros


def is_sparse(matrix: Any) -> bool:
    return hasattr(matrix, "tocsc")


def dense(block: Any) -> NDArray[np.float64]:
    """Part of a matrix of any kind as an array of floats."""
    return np.asarray(block.toarray() if is_sparse(block) else block, np.float64)


def _spelled(cell: Any) -> str:
    if isinstance(cell, dict | list | set | np.ndarray | complex):
        raise CellTypeError(
            f"each cell of the argument must be a string, a date or a number, not {cell!r:.40}"
        )
    return cell if isinstance(cell, str) else unambiguous(str(cell))


def _from_objects(cells: Any) -> Any:
    """Python's objects as the texts that a CSV file would hold."""
    import pandas as pd

    if pd.api.types.infer_dtype(cells) == "string":
        return pa.array(cells, pa.large_string(), from_pandas=True)
    return pa.array(
        [None if gap else _spelled(c) for c, gap in zip(cells, pd.isna(cells), strict=True)],
        pa.large_string(),
    )


def _from_arrow(cells: Any) -> Any:
    cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    kind, types = cells.type, pa.types
    if types.is_dictionary(kind):
        return _from_objects(np.array(cells.dictionary.to_pylist(), object)).take(cells.indices)
    if types.is_floating(kind) or (
        (types.is_integer(kind) or types.is_boolean(kind)) and not cells.null_count
    ):
        return as_numpy(cells)
    if types.is_string(kind) or types.is_large_string(kind):
        return cells
    if types.is_string_view(kind) or types.is_integer(kind) or types.is_date(kind) or types.is_null(kind):
        return cells.cast(pa.large_string())
    if types.is_timestamp(kind):
        return pc.replace_substring_regex(cells.cast(pa.large_string()), r"\.0+$", "")
    return _from_objects(np.fromiter(cells.to_pylist(), object, len(cells)))


def _plain(cells: Any) -> Any:
    """A column of any library as NumPy's numbers or as Arrow's texts."""
    if isinstance(cells, pa.Array | pa.ChunkedArray):
        return _from_arrow(cells)
    if isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "biuf":
        return np.asarray(cells)
    if cells.dtype.kind == "c":
        raise SampleCompError("Complex data not supported: a number must be real")
    if cells.dtype == object or cells.dtype.name.startswith(
        ("period", "interval", "Sparse", "category", "bytes")
    ):
        return _from_objects(np.asarray(cells, object))
    return _from_arrow(pa.array(cells, from_pandas=True))


def _is_categorical(cells: Any) -> bool:
    if isinstance(cells, pa.Array | pa.ChunkedArray):
        return bool(pa.types.is_dictionary(cells.type))
    return bool(cells.dtype.name == "category")


@dataclass(frozen=True, eq=False)
class Cells:
    """Rows and columns of cells: one `matrix` of numbers, or else a list of `columns`.

    `options` and `known` hold what the user or an earlier reading has said of the columns.
    """

    shape: tuple[int, int]
    names: tuple[str, ...] | None
    matrix: Any = None
    columns: Sequence[Any] = ()
    origin: Origin | None = None
    options: DataOptions = field(default_factory=DataOptions)
    known: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    source: Any = None  # the caller's own object, for an estimator that is to be given just that
    memo: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)  # what was costly to find

    def __len__(self) -> int:
        return self.shape[0]

    def name(self, j: int) -> str:
        return f"x{j + 1}" if self.names is None else self.names[j]

    def column(self, j: int) -> Any:
        """One column: a NumPy vector of numbers, or an Arrow array of texts."""
        if self.matrix is not None:
            return (
                self.matrix[:, [j]].toarray()[:, 0]
                if is_sparse(self.matrix)
                else np.asarray(self.matrix[:, j])
            )
        if j not in self.memo:
            self.memo[j] = _plain(self.columns[j])
        return self.memo[j]

    def is_declared_text(self, j: int) -> bool:
        """Whether the column is text by the user's word or by its type, whatever its cells look like."""
        name = self.name(j)
        said = name in self.options.text or self.known.get(name, {}).get("type") == "text"
        return said or (self.matrix is None and _is_categorical(self.columns[j]))

    def select(self, columns: Sequence[int]) -> "Cells":
        """Some columns, in a new order."""
        shape, names = (len(self), len(columns)), self.names and tuple(self.names[j] for j in columns)
        if self.matrix is None:
            return replace(self, shape=shape, names=names, columns=[self.columns[j] for j in columns])
        return replace(self, shape=shape, names=names, matrix=self.matrix[:, list(columns)])

    def take(self, rows: NDArray[Any]) -> "Cells":
        """Some rows, by their numbers."""
        origin, shape = self.origin, (len(rows), self.shape[1])
        if origin and origin.lines is not None:
            origin = replace(origin, lines=origin.lines[rows])
        part = replace(self, shape=shape, origin=origin, columns=[cells.take(rows) for cells in self.columns])
        if self.source is not None:
            from sklearn.utils import _safe_indexing

            part = replace(part, source=_safe_indexing(self.source, rows))
        if (matrix := self.matrix) is not None:
            part = replace(
                part, matrix=matrix._part(rows) if isinstance(matrix, PackedBits) else matrix[rows]
            )
        part.memo.update({j: cells.take(rows) for j, cells in self.memo.items() if isinstance(j, int)})
        return part

    def places(self, names: Sequence[str]) -> list[int]:
        """The place of each named column, which must be there once."""
        times, place = Counter(self.names), {name: j for j, name in enumerate(self.names or ())}
        if absent := [repr(name) for name in names if name not in place]:
            raise self.error(f"the data lacks the model's columns {listed(absent, 5)}")
        if repeated := [name for name in names if times[name] > 1]:
            raise self.error(f"columns cannot be matched by name, because two are called {repeated[0]!r}")
        return [place[name] for name in names]

    def error(self, cause: str, row: int | None = None) -> SampleCompError:
        """An error that names the file and the line of `row`, where the cells have those."""
        origin = self.origin
        if origin and origin.lines is not None and row is not None:
            return FormatError(origin.file, cause, int(origin.lines[row]))
        cause = cause if row is None else f"row {row + 1:,}, counting from 1: {cause}"
        return FormatError(origin.file, cause) if origin else SampleCompError(cause)


def _from_pandas(frame: Any) -> Cells:
    names, known, types = tuple(map(str, frame.columns)), frame.attrs.get("columns"), set(frame.dtypes)
    known = known if isinstance(known, dict) else {}
    if len(types) == 1 and isinstance(dtype := types.pop(), np.dtype) and dtype.kind in "biuf":
        return Cells(frame.shape, names, frame.to_numpy(), known=known)
    return Cells(frame.shape, names, columns=[cells for _, cells in frame.items()], known=known)


def _from_array(X: Any) -> Cells:
    if isinstance(X, PackedBits):
        return Cells(X.shape, None, X)
    if is_dask(X):
        if len(X.shape) != 2 or X.dtype.kind not in "biuf":
            raise SampleCompError(
                f"a Dask array must be a table of real numbers, not {X.ndim}-dimensional {X.dtype}"
            )
        X = X.copy().compute_chunk_sizes() if np.isnan(X.shape).any() else X
        return Cells(X.shape, None, X)
    from sklearn.utils import check_array

    checks = {"accept_sparse": ["csc", "csr"], "ensure_all_finite": False, "ensure_min_samples": 0}
    try:
        array = check_array(X, dtype=None, **checks)
    except ValueError as error:
        raise SampleCompError(str(error)) from None
    if array.dtype.kind in "biuf":
        return Cells(array.shape, None, array)
    # NumPy turns the numbers of a list into text if one cell is text.
    return Cells(
        array.shape, None, columns=list((array if array.dtype.kind in "mM" else np.asarray(X, object)).T)
    )


def as_cells(X: Any) -> Cells:
    """The cells of a pandas, polars or pyarrow table, an array, a sparse matrix or nested lists."""
    if isinstance(X, Cells):
        return X
    if hasattr(X, "iloc") and X.ndim == 2 and not hasattr(X, "dask"):
        cells = _from_pandas(X)
    elif hasattr(X, "__arrow_c_stream__") and hasattr(X, "columns"):
        table = pa.table(X)
        cells = Cells(table.shape, tuple(table.column_names), columns=table.columns)
    else:
        cells = _from_array(X)
    return cells
