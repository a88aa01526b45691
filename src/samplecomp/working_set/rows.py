"""Real-valued rows, read a block at a time from an array, a memory map or a Dask array."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samplecomp.errors import SampleCompError
from samplecomp.runtime.threads import slices, thread_map

Array = NDArray[Any]
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

BLOCK_CELLS = 1 << 17
SKIMMED_CELLS = 1 << 19  # a skim makes no copies of its block, and is over too soon on a small one


class GapError(SampleCompError):
    """A missing cell in a column that has no fill."""


def is_dask(X: Any) -> bool:
    return hasattr(X, "dask") and hasattr(X, "rechunk")


@dataclass(frozen=True, eq=False)
class _Reader:
    """Turns rows of a source into finite floats. It travels to a cluster's workers."""

    names: Sequence[str] | None
    fill: Floats | None
    indicators: Sequence[int]
    known_finite: bool = False
    block_cells: int = BLOCK_CELLS

    def trusting(self) -> "_Reader":
        """A reader that looks at the cells only if it has gaps to fill."""
        return replace(self, known_finite=self.fill is None)

    def read(self, source: Any, rows: slice | Indices) -> Floats:
        block: Floats = np.asarray(source[rows], np.float64)
        if self.fill is not None:
            gaps = np.isnan(block)
            block = np.where(gaps, self.fill, block) if gaps.any() else block
            block = np.column_stack([block, gaps[:, self.indicators]]) if self.indicators else block
        if self.known_finite or np.isfinite(block).all():
            return block
        j = int(np.isfinite(block).all(axis=0).argmin())
        name = self.names[j] if self.names else f"x{j + 1}"
        if np.isinf(block[:, j]).any():
            raise SampleCompError(f"column {name!r} contains infinity")
        raise GapError(f"column {name!r} has a missing cell (NaN)")

    def scan(
        self, function: Callable[..., Array], source: Any, vectors: Sequence[Array], n_jobs: Any
    ) -> Array:
        def visit(part: slice) -> Array:
            with np.errstate(all="ignore"):
                return function(self.read(source, part), *(vector[part] for vector in vectors))

        parts = slices(source.shape[0], max(self.block_cells // source.shape[1], 256)) or [slice(0)]
        return np.concatenate(thread_map(visit, parts, n_jobs, "Reading rows"))


class Rows:
    """A table of finite numbers that is never held, or copied, as a whole.

    `source` is anything with a `shape` that gives rows by a slice or by their numbers. A gap takes its
    column's entry in `fill`, and is refused if that is NaN. Each of the columns `indicators` adds one more,
    which is 1 in its gaps. Messages call the columns by their `names`.
    """

    def __init__(
        self,
        source: Any,
        names: Sequence[str] | None = None,
        fill: Floats | None = None,
        indicators: Sequence[int] = (),
    ) -> None:
        self._source = source.rechunk({1: -1}) if is_dask(source) else source
        self._reader = _Reader(names, fill, list(indicators))
        self.shape: tuple[int, int] = source.shape[0], source.shape[1] + len(indicators)

    def __len__(self) -> int:
        return self.shape[0]

    def take(self, indices: Indices | slice) -> Floats:
        """Some rows: a copy if they are given by their numbers."""
        if is_dask(self._source):
            return self._reader.read(self._source[indices].compute(), slice(None))
        source = self._source
        if isinstance(source, np.ndarray) and source.flags.c_contiguous and not isinstance(indices, slice):
            return self._reader.read(source.take(indices, axis=0), slice(None))  # quicker than indexing
        return self._reader.read(source, indices)

    def map(self, function: Callable[..., Array], *vectors: Array) -> Array:
        """One pass: `function(block, *parts of the vectors)` for each block, concatenated in order."""
        result = self._scan(self._reader, function, vectors)
        self._reader = self._reader.trusting()
        return result

    def skim(
        self,
        function: Callable[..., Array],
        *vectors: Array,
        cells: int = SKIMMED_CELLS,
        n_jobs: int | None = None,
    ) -> Array:
        """`map` for a function that reads few cells. A cell that is not finite is left for a later pass.

        A block has about so many `cells`. A function that runs on BLAS's threads does best with `n_jobs=1`.
        """
        return self._scan(replace(self._reader.trusting(), block_cells=cells), function, vectors, n_jobs)

    def _scan(
        self,
        reader: _Reader,
        function: Callable[..., Array],
        vectors: Sequence[Array],
        n_jobs: int | None = None,
    ) -> Array:
        if not is_dask(self._source):
            return reader.scan(function, self._source, vectors, n_jobs)
        import dask

        ends, scan = np.cumsum(self._source.chunks[0]), dask.delayed(reader.scan)
        jobs = [
            scan(function, chunk, [vector[end - size : end] for vector in vectors], 1)
            for chunk, size, end in zip(
                self._source.to_delayed().flat, self._source.chunks[0], ends, strict=True
            )
            if size
        ]
        return np.concatenate(dask.compute(*jobs))


def spread(m: int, count: int) -> Indices:
    """Up to `count` row numbers, one from each of as many equal stretches, and the same on every run."""
    if m <= count:
        return np.arange(m)
    edges = np.arange(count + 1) * m // count
    jitter = np.arange(count) ** 2 * 2654435761 >> 11  # so that no period in the rows' order is followed
    chosen: Indices = edges[:-1] + jitter % np.diff(edges)
    return chosen


def lowest(values: Array, count: int) -> Indices:
    """The places of about the `count` least finite values, the very least among them, in no order."""
    step = count // 64
    cutoff = np.inf if not 0 < 4 * count < len(values) or not step else np.partition(values[::step], 96)[96]
    places = np.flatnonzero(values <= cutoff if cutoff < np.inf else values < cutoff)
    return places if len(places) <= count else places[np.argpartition(values[places], count)[:count]]
