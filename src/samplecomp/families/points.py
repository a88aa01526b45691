"""The points and labels that a family is given, checked once."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samplecomp.classes.cells import column_names
from samplecomp.errors import SampleCompError, UnrealizableSampleError
from samplecomp.runtime.arguments import refusal
from samplecomp.runtime.text import listed
from samplecomp.runtime.threads import slices
from samplecomp.working_set import Rows
from samplecomp.working_set.rows import Array, Indices, is_dask

Bits = NDArray[np.bool_]

_KEYS_A_BLOCK = 1 << 16


class DependentPointsError(SampleCompError):
    """Points that the family does not shatter, so that no sample compresses to them."""


def _array(name: str, X: Any) -> Any:
    if is_dask(X):
        return X.copy().compute_chunk_sizes() if np.isnan(X.shape).any() else X
    if getattr(X, "mask", None).__class__ is np.ndarray and X.mask.any():
        raise SampleCompError(f"`{name}` has a masked cell")
    try:
        return np.asarray(X)
    except ValueError:
        raise SampleCompError(f"the rows of `{name}` must have one length") from None


def _as_doubles(name: str, source: Any) -> Any:
    """`source`, or its objects as doubles, once no cell is known to change on becoming a double."""
    kind = source.dtype.kind
    if kind not in "biufO":
        raise SampleCompError(f"`{name}` must hold real numbers, not {source.dtype}")
    if kind == "b" or not source.size or source.dtype.itemsize < 8 or source.dtype == np.float64:
        return source
    if kind in "iu" and source.min() >= -(2**53) and source.max() <= 2**53:
        return source
    try:
        with np.errstate(all="ignore"):
            doubles = source.astype(np.float64)
            same = (doubles.astype(source.dtype) == source) | np.isnan(doubles)
    except (TypeError, ValueError, OverflowError):
        raise SampleCompError(f"`{name}` must hold real numbers only") from None
    if not same.all():
        raise SampleCompError(
            f"`{name}` holds a value that no double equals, such as text or a whole number past 2^53; "
            "subtract a constant, or convert it to floats yourself"
        )
    return doubles if kind == "O" else source


class Points:
    """A point in each row of `source`, which is never copied as a whole. A `flat` source is one vector.

    `width` is the number of coordinates, if the family fixes it. Points that need not be `real` may be
    anything that NumPy holds, such as names.
    """

    def __init__(self, X: Any, width: int | None, name: str = "X", real: bool = True) -> None:
        source = _array(name, X)
        if source.ndim == 1 and not len(source) and (width or 1) > 1:
            source = source.reshape(0, width)
        self.name, self.flat = name, source.ndim == 1
        self.width: int = source.shape[1] if source.ndim == 2 else int(self.flat)
        if not self.width or self.width != (width or self.width):
            wanted = f"(m, {width or 'D'})" + " or (m,)" * ((width or 1) == 1)
            raise refusal(name, f"an array of shape {wanted}", source.shape if source.ndim else X)
        if real and source.dtype == np.float64:  # Joining whole numbers with floats may have rounded them.
            if isinstance(X, list | tuple) and (abs(source) >= 2**53).any():
                _as_doubles(name, np.array(X, object))
            for column in X.columns if hasattr(X, "dtypes") and not self.flat else ():
                _as_doubles(name, np.asarray(X[column]))
        self.source = _as_doubles(name, source) if real else source

    def __len__(self) -> int:
        return int(self.source.shape[0])

    @cached_property
    def rows(self) -> Rows:
        """The points as rows of doubles, for passes."""
        return Rows(self.source[:, None] if self.flat else self.source)

    def take(self, rows: Indices | slice) -> Array:
        """Some points, in the type and the shape that they came in."""
        return np.asarray(self.source[rows])

    def keys(self, rows: Indices | slice = slice(None)) -> list[Any]:
        """Some points as Python's values: one value if there is one coordinate, and else a tuple."""
        block = self.take(rows)
        if (block != block).any():
            raise SampleCompError(f"`{self.name}` has a missing cell (NaN)")
        return block.ravel().tolist() if self.width == 1 else list(map(tuple, block.tolist()))

    def blocks(self) -> Iterator[slice]:
        """Consecutive rows, as many at a time as are worth holding as Python's values."""
        return iter(slices(len(self), _KEYS_A_BLOCK // self.width))


class RowPoints(Points):
    """Points that are rows of doubles already."""

    def __init__(self, rows: Rows) -> None:
        self.name, self.flat, self.width, self.source, self.rows = "X", False, rows.shape[1], rows, rows

    def take(self, rows: Indices | slice) -> Array:
        return self.rows.take(rows)


def by_name(X: Any, columns: Sequence[str]) -> Any:
    """These columns of a data frame of pandas, polars or pyarrow. A table without names is left as it is."""
    if not (names := {str(name): name for name in column_names(X) or ()}):
        return X
    if lacking := [repr(name) for name in columns if name not in names]:
        raise SampleCompError(f"`X` lacks the columns {listed(lacking)}; an array would go by their order")
    own = [names[name] for name in columns]
    return X.select(own) if hasattr(type(X), "select") else X[own]


def label_bits(y: Any, m: int, name: str = "y") -> Bits:
    """The m labels as booleans."""
    labels = np.asarray(_array(name, y))
    if labels.shape not in ((m,), (m, 1)):
        raise SampleCompError(f"`{name}` must be a vector of {m:,} labels, one for each point")
    labels = labels.reshape(m)
    if labels.dtype.kind == "b":
        return labels
    if (
        labels.dtype.kind in "iu"
        and labels.dtype.isnative
        and labels.view(f"u{labels.itemsize}").max(initial=0) <= 1
    ):
        return labels.astype(np.bool_)
    try:
        ones: Bits = labels == 1
        if np.count_nonzero(ones) + np.count_nonzero(labels == 0) == m:
            return ones
    except TypeError:  # pandas' missing value is neither equal nor unequal.
        raise SampleCompError(f"`{name}` has a missing label") from None
    row = int(np.argmin(ones | (labels == 0)))
    raise SampleCompError(
        f"a label is 0 or 1, but {name}[{row}] is {labels[row : row + 1].tolist()[0]!r:.40}; "
        f"compare `{name}` with the class that is to be 1"
    )


def unrealizable(rows: Any, labels: Bits) -> UnrealizableSampleError:
    """The error whose witness is these rows of the sample, by their numbers."""
    error = UnrealizableSampleError({int(row): int(labels[row]) for row in sorted(rows)})
    error.add_note("The witness names rows of X, counted from 0. learners.FamilyClassifier allows errors.")
    return error
