"""A linear family's kept set on rows in memory. Doubles propose one, and only its exact labels decide."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import compress
from math import inf
from typing import NamedTuple

import numpy as np

from samplecomp.families.lifting import Frame, Lifting
from samplecomp.families.ordering import in_order
from samplecomp.families.points import Bits, DependentPointsError, unrealizable
from samplecomp.families.simplex import Simplex
from samplecomp.families.vertex import Vertex
from samplecomp.working_set import spread
from samplecomp.working_set.rows import Array, Floats, Indices

Coordinates = tuple[Floats, Floats]  # These are the `rows` and the `anchors` of a `Simplex`.


class Basis(NamedTuple):
    """Some rows, in the order of their vertex's points, whose own labels are those of the sample."""

    rows: list[int]
    vertex: Vertex

    @property
    def slots(self) -> dict[int, int]:
        return dict(zip(self.vertex.slots, self.rows, strict=True))


def _unit_columns(lifts: Floats, labels: Bits) -> Floats:
    """The lifts, negated where the label is 0, with features of one length."""
    lifts *= (labels - 0.5) / np.sqrt(np.einsum("ij,ij->j", lifts[1:], lifts[1:]) + 1e-200)
    return lifts


class WorkingSet:
    """Rows in memory, with their labels and their `numbers` in the sample, whose labels are `all_labels`."""

    def __init__(self, lifting: Lifting, X: Floats, numbers: Indices, all_labels: Bits) -> None:
        self.lifting, self.X, self.labels = lifting, X, all_labels[numbers]
        self._numbers, self._all_labels = numbers, all_labels

    def solve(self, start: Basis | None) -> Basis:
        """The basis that is right on every row.

        Pivots on the lifts in doubles nearly always find it. Else they go on from their result, in
        coordinates in which what rounding hid is large. If that leaves no fewer rows wrong than ever before,
        pivots in fractions take a step. So the search ends.
        """
        basis, wrong = self._checked(*self._pivot(*self._lifts(), start.slots if start else {}))
        fewest, taken = inf, set[int]()
        while len(wrong):
            fewest = min(fewest, len(wrong))
            for coordinates in self._finer_coordinates(basis.vertex, wrong):
                if len((found := self._checked(*self._pivot(*coordinates, basis.slots)))[1]) < fewest:
                    break
            else:
                kept = set(map(tuple, basis.vertex.kept.tolist()))
                for row in (row for row in wrong if tuple(self.X[row].tolist()) in kept):
                    self._refuse(basis, row)
                taken.update(basis.rows, wrong[spread(len(wrong), 2 * self.lifting.d + 2)].tolist())
                found = self._checked(*self._pivot_exactly(basis, sorted(taken)))
            basis, wrong = found
        return basis

    def _lifts(self) -> Coordinates:
        frame = Frame(self.lifting, self.X[:: len(self.X) // 32 + 1])
        heights = None if frame.origin is None else np.negative(frame.rounded_zero_member()[1:])
        return self._balanced(frame.lift(self.X), heights)

    def _balanced(self, lifts: Floats, heights: Floats | None, unit: float = 0) -> Coordinates:
        """Features of about the size 1, and scores in a `unit`. At w = 0 the anchors score `heights`."""
        sizes = abs(lifts[:, :: len(self.X) // 32 + 1]).sum(axis=1)
        sizes[0] = unit or sizes[0]
        sizes[sizes == 0] = 1
        lifts *= (1 / sizes)[:, None]
        anchors = np.eye(self.lifting.d, len(lifts), 1)
        if heights is not None:
            anchors[:, 0] = heights * sizes[1:] / sizes[0]
        return _unit_columns(lifts, self.labels), anchors

    def _finer_coordinates(self, vertex: Vertex, wrong: Indices) -> Iterator[Coordinates]:
        """First with the vertex as the origin, which is cheap, and then with its edges as the axes too."""
        if vertex.approximation:
            scores, _, errors = vertex.approximation.corrected(self.X)
            lifts = vertex.frame.lift(self.X)
            lifts[0] = np.where(abs(scores) > errors, scores, 0)
            if unit := 32 * abs(lifts[0, wrong]).max():
                yield self._balanced(lifts, vertex.approximation.heights(), unit)
        yield self._along_edges(vertex, wrong)

    def _along_edges(self, vertex: Vertex, wrong: Indices) -> Coordinates:
        """The lifts and the anchors in the coordinates of the edges, each entry right to its last bits."""
        exact = vertex.exact
        products = vertex.frame.exact_lift(self.X).dot(exact.edges)
        values, exponents = np.frexp(products.values)
        exponents += products.exponents
        # The worst violation gets the size 1, and so does the usual change along each edge.
        units = [
            np.median(own[row != 0]) if row.any() else 0 for row, own in zip(values, exponents, strict=True)
        ]
        violations = exponents[0, wrong][values[0, wrong] != 0]
        units[0] = violations.max() if len(violations) else units[0] - 64
        shifts = np.array(units).astype(int)
        rows = np.ldexp(values, np.clip(exponents - shifts[:, None], -200, 200))
        anchors = np.array([_scaled(heights, shifts.tolist()) for heights in exact.heights.tolist()])
        return _unit_columns(rows, self.labels), anchors

    def _pivot(self, rows: Floats, anchors: Floats, slots: dict[int, int]) -> tuple[list[int], int | None]:
        blocked = None
        with suppress(np.linalg.LinAlgError):
            blocked = Simplex(rows, anchors, self.X, self.labels, slots).run()
        return list(slots.values()), blocked

    def _pivot_exactly(self, basis: Basis, taken: list[int]) -> tuple[list[int], int | None]:
        exact, labels = basis.vertex.exact, self.labels[taken]
        rows: Array = exact.edges.dot(basis.vertex.frame.exact_lift(self.X[taken]).integers().T)
        slots = dict(zip(exact.slots, map(taken.index, basis.rows), strict=True))
        simplex = Simplex(np.where(labels, rows, -rows), exact.heights, self.X[taken], labels, slots)
        blocked = simplex.run()
        return [taken[column] for column in slots.values()], None if blocked is None else taken[blocked]

    def _checked(self, rows: list[int], blocked: int | None) -> tuple[Basis, Indices]:
        """A basis among the proposed `rows`, and the rows that it gets wrong, unless there is a witness."""
        rows = in_order(self.X, rows)
        while True:
            try:
                vertex = Vertex(self.lifting, self.X.take(rows, axis=0))
            except DependentPointsError:
                rows = rows[:-1]
                continue
            if all(right := (vertex.own == self.labels.take(rows)).tolist()):
                break
            rows = list(compress(rows, right))
        basis, mistakes = Basis(rows, vertex), vertex.labels(self.X) != self.labels
        if blocked is not None and mistakes[blocked]:
            self._refuse(basis, blocked)
        return basis, mistakes.nonzero()[0]

    def _refuse(self, basis: Basis, row: int) -> None:
        """Raise if the basis and a row that it gets wrong hold a witness."""
        if (others := basis.vertex.blocking(self.X[row], self.labels[row])) is not None:
            raise unrealizable(self._numbers[[row, *(basis.rows[i] for i in others)]], self._all_labels)


def _scaled(heights: list[int], shifts: list[int]) -> list[float]:
    """heights * 2^-shifts as doubles, times the factor that gives its largest feature about the size 1."""
    sizes = [height.bit_length() - shift for height, shift in zip(heights, shifts, strict=True)]
    top = max(size for size, height in zip(sizes[1:], heights[1:], strict=True) if height)
    return [
        height / (1 << height.bit_length()) * 2.0 ** max(min(size - top, 200), -200)
        for height, size in zip(heights, sizes, strict=True)
    ]
