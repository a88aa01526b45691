"""A linear family's kept set on a sample of any size, in a few passes."""

from collections.abc import Callable
from functools import partial
from math import isqrt
from typing import Any

import numpy as np

from samplecomp.families.lifting import Estimate, Lifting
from samplecomp.families.ordering import distinct, in_order
from samplecomp.families.points import Bits
from samplecomp.families.vertex import FEW, Vertex
from samplecomp.families.working import Basis, WorkingSet
from samplecomp.working_set import Rows, grow, spread
from samplecomp.working_set.rows import Floats, Indices


class _Search:
    """Clarkson's method on all rows, or on those that `among` marks."""

    def __init__(self, lifting: Lifting, rows: Rows, labels: Bits, among: Bits | None) -> None:
        self.lifting, self.rows, self.labels, self.among = lifting, rows, labels, among
        self.m = len(rows) if among is None else int(np.count_nonzero(among))
        self.size = max(3 * isqrt(lifting.d * self.m), 2048)
        self.basis: Basis | None = None
        self.working: Indices = np.arange(0)

    def run(self) -> Indices:
        working = spread(self.m, self.size)
        working = working if self.among is None else np.flatnonzero(self.among)[working]
        self.X = self.rows.take(working)  # This is always the working set's points.
        basis = self._solve(working)
        if self.m > self.size:
            basis = grow(self._narrow(basis), self._solve, self._scan)
        return self.working[basis.rows]

    def _solve(self, working: Indices) -> Basis:
        if self.basis is None or working is not self.working:
            self.working = working
            self.basis = WorkingSet(self.lifting, self.X, working, self.labels).solve(self.basis)
        return self.basis

    def _narrow(self, basis: Basis) -> Indices:
        """A better working set: the basis, the wrong rows, and the ties or five times as many near rows."""
        vertex, rank = basis.vertex, min(5 * self.lifting.d + 8, self.size - 1)
        kept = self.working[basis.rows]
        estimate: Callable[[Floats], Estimate] = partial(vertex.estimate, bounded=False)
        band, ties = _band(vertex.estimate(self.X), rank)
        if ties > rank and 2 * len(distinct(self.X)[0]) < len(self.X):
            return self.working  # With so many repeats, it may well hold every point already.
        if ties > max(rank, 4 * self.size**2 // self.m):  # All ties would not fit a working set.
            if vertex.approximation and not self.lifting.is_whole(self.X):
                band, ties = _band((estimate := vertex.approximation.corrected)(self.X), rank)
            if ties > rank:
                return self.working
        near = self._marked(vertex, lambda X, y, others: _suspects(estimate(X), band, y) & others, kept)
        working = np.concatenate([kept, near[spread(len(near), 8 * self.size)]])
        self.X, self.basis = self.rows.take(working), Basis(list(range(len(kept))), vertex)
        return working

    def _marked(
        self, vertex: Vertex, mark: Callable[[Floats, Bits, Bits], Bits], skipped: Indices
    ) -> Indices:
        others = np.ones(len(self.rows), np.bool_) if self.among is None else self.among.copy()
        others[skipped] = False
        return vertex.scan(self.rows, mark, self.labels, others).nonzero()[0]

    def _scan(self, basis: Basis) -> Indices:
        """Some wrong rows, among others that doubles could not prove right."""

        def mark(block: Floats, labels: Bits, others: Bits) -> Bits:
            found = _suspects(estimate := vertex.estimate(block), estimate.error, labels) & others
            is_few = np.count_nonzero(found) <= len(block) // FEW
            return found if is_few else (vertex.labels(block, estimate) ^ labels) & others

        marked = self._marked(vertex := basis.vertex, mark, self.working)
        parts = -(-len(marked) // (8 * self.size))
        for some in (marked[start::parts] for start in range(parts)):
            X = self.rows.take(some)
            if (vertex.labels(X) != self.labels[some]).any():
                self.X = np.concatenate([self.X, X])
                return some
        return marked[:0]


def _band(estimate: Estimate, rank: int) -> tuple[float, int]:
    """The size of the score of this `rank`, but at least the error, and how many scores may be ties."""
    sizes, error = abs(estimate.values - estimate.level), float(np.max(estimate.error))
    return max(error, np.partition(sizes, rank)[rank]), len(sizes) - int(np.count_nonzero(sizes > error))


def _suspects(estimate: Estimate, margin: Any, labels: Bits) -> Bits:
    """Which rows are not on the side of their label by more than the `margin`."""
    values, level, _ = estimate
    # On booleans, a > b is "a and not b", and a >= b is "a or not b".
    found: Bits = (labels > (values > level + margin)) >= (labels | (values < level - margin))
    return found


def support(lifting: Lifting, rows: Rows, labels: Bits, among: Bits | None) -> Indices:
    """The rows that the sample compresses to, in the lexicographic order of their points."""
    with np.errstate(all="ignore"):
        return _Search(lifting, rows, labels, among).run()


def labeled_support(lifting: Lifting, rows: Rows, labels: Bits, kept: Indices) -> Indices:
    """The `kept` rows, filled up to the sample's rank so that their vertex is right on all other rows.

    While an anchor is left, the vertex moves along its edge until it meets a row, which takes its place. That
    row is the one at whose own vertex no other row has changed its label.
    """

    def vertex_of(chosen: Indices) -> Vertex:
        order = in_order(X := rows.take(chosen))
        return Vertex(lifting, X[order], labels[chosen[order]])

    with np.errstate(all="ignore"):
        while len(kept) < lifting.d:
            leaves = vertex_of(kept).independent
            some = spread(len(rows), 256)
            met = some[leaves(rows.take(some))]
            if not len(met := met if len(met) else rows.map(leaves).nonzero()[0]):
                break
            while len(met):
                X = rows.take(met := met[spread(len(met), 4096)])
                while len(met):
                    vertex = vertex_of(trial := np.append(kept, met[len(met) // 2]))
                    passed = (vertex.labels(X) != labels[met]) & (met != trial[-1])
                    X, met = X[passed], met[passed]
                met = np.flatnonzero(vertex.predict(rows) != labels)
            kept = trial
    return kept[in_order(rows.take(kept))]
