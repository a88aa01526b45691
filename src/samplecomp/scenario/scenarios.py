"""The user's scenarios, handed to the user's functions in blocks of the type that they came in."""

from collections.abc import Callable
from contextlib import suppress
from math import prod
from typing import Any, Protocol

import numpy as np

from samplecomp.errors import SampleCompError
from samplecomp.runtime.arguments import refusal
from samplecomp.runtime.hashing import tags
from samplecomp.runtime.threads import slices
from samplecomp.working_set.rows import BLOCK_CELLS, Array, Indices, Rows, is_dask

_TAG_SEED = 1 << 40  # past every seed that a user can give to a split of the same rows


class Blocks(Protocol):
    """Rows that are read as `Rows` are."""

    def __len__(self) -> int: ...

    def take(self, indices: Indices) -> Any: ...

    def map(self, function: Callable[..., Array]) -> Array: ...


def by_tag(rows: Indices) -> Indices:
    """Row numbers in the order that breaks all ties.

    A row's tag is a pseudo-random number that depends on its place alone. Tagged rows are still independent,
    and a rule that reads tags does not change when other rows are deleted.
    """
    return rows[np.argsort(tags(rows, _TAG_SEED))]


class Scenarios:
    """An array of any shape, a memory map, a Dask array, a pandas frame or a list, along its first axis."""

    def __init__(self, source: Any) -> None:
        if isinstance(source, tuple) and any(getattr(part, "ndim", 0) for part in source):
            raise SampleCompError(
                "`scenarios` is a tuple of arrays; if each holds a part of every scenario, join them with "
                "numpy.column_stack or list(zip(...)), and if each is one scenario, pass a list"
            )
        if isinstance(source, list | tuple | range):
            source = list(source)
            with suppress(ValueError):  # items of unequal shapes stay a list, as other objects do
                source = array if (array := np.asarray(source)).dtype.kind in "biufc" else source
        elif not (isinstance(source, np.ndarray) or is_dask(source) or hasattr(source, "iloc")):
            raise refusal("scenarios", "an array, a pandas frame or a list", source)
        if is_dask(source) and np.isnan(source.shape).any():
            source = source.copy().compute_chunk_sizes()
        self.source: Any = source
        self.shape = (len(source),) if isinstance(source, list) else source.shape or (0,)
        if not prod(self.shape):
            raise SampleCompError("`scenarios` needs at least one scenario along its first axis")
        self._chunks = None
        if is_dask(source):
            whole_rows = source.rechunk(dict.fromkeys(range(1, source.ndim), -1))
            self._chunks = Rows(whole_rows.reshape(len(self), prod(self.shape[1:])))

    def __len__(self) -> int:
        return int(self.shape[0])

    def take(self, indices: Indices | slice) -> Any:
        """Some scenarios. A part of an array is read-only, so that no function changes the user's data."""
        source = self.source
        if self._chunks is not None:
            assert not isinstance(indices, slice)
            return self._chunks.take(indices).reshape(-1, *self.shape[1:]).astype(source.dtype)
        if isinstance(source, list):
            return source[indices] if isinstance(indices, slice) else [source[i] for i in indices]
        if not isinstance(source, np.ndarray):
            return source.iloc[indices]
        block = np.asarray(source[indices])
        block.flags.writeable = False
        return block

    def require_finite(self) -> None:
        """Refuse NaN and infinity in an array. Those of a Dask array are refused when they are read."""
        has_floats = isinstance(self.source, np.ndarray) and self.source.dtype.kind == "f"
        if has_floats and self.map(lambda block: np.array([not np.isfinite(block).all()])).any():
            finite = self.map(lambda block: np.isfinite(block).reshape(len(block), -1).all(axis=1))
            raise SampleCompError(f"scenario {finite.argmin():,}, counting from 0, holds NaN or infinity")

    def map(self, function: Callable[..., Array]) -> Array:
        """`function(block)` for each block, concatenated. Only Dask calls it on several threads."""
        if self._chunks is not None:
            shape, dtype = (-1, *self.shape[1:]), self.source.dtype
            return self._chunks.map(lambda block: function(block.reshape(shape).astype(dtype, copy=False)))
        step = max(BLOCK_CELLS // prod(self.shape[1:]), 256)
        return np.concatenate([function(self.take(part)) for part in slices(len(self), step)])
