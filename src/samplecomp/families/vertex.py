"""What a kept set stands for in a linear family, whose label is 1 where g(x) + w . f(x) >= 0.

Anchor i is the point whose label is the sign of w_i. The *vertex* of a kept set is the w that gives every
kept point the score 0, and has w_i = 0 for as many anchors as that leaves room for, the earliest first. The
other places of w are *free*. Each kept point and each of those anchors has an *edge*: the direction in which
its own score rises while the others stay 0.

Ties are broken as if g(x) were raised by e^i, for an infinitesimal e > 0 and the rank i of x in lexicographic
order. That keeps every labeling of the family, and puts no point on the boundary but the kept ones.

A sign is taken from doubles only where a bound on their error proves it, and else from whole numbers.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from math import gcd, lcm

import numpy as np

from samplecomp.families.approximate import Enclosure, approximation
from samplecomp.families.exact import exchange, whole_multiple
from samplecomp.families.lifting import TINY, Affine, Estimate, Frame, Given, Lifting
from samplecomp.families.ordering import compare, distinct
from samplecomp.families.points import Bits, DependentPointsError
from samplecomp.runtime.threads import slices
from samplecomp.working_set import BLOCK_CELLS, Rows
from samplecomp.working_set.rows import Array, Floats, Indices

FEW = 32  # One row in so many is few enough to be read a second time.


class ExactVertex:
    """A vertex in whole numbers. The kept points come in lexicographic order.

    `edges[0]` is (1, w), and `edges[i]` is the edge of anchor i or, if place i is free, of the kept point
    whose entry in `slots` is i. Each is known up to a positive factor. `heights[i - 1]` holds what anchor i
    scores on each of them. The free places are the first independent ones among `places`.
    """

    def __init__(self, frame: Frame, kept: Floats, places: Iterable[int]) -> None:
        rows = frame.exact_lift(kept).integers()
        units = np.array([gcd(*column) or 1 for column in rows.T], object)
        table, denominator, solved = exchange(rows // units, places)
        if len(solved) < len(kept):
            raise DependentPointsError(
                "no sample compresses to these points, since their features are dependent"
            )
        self.slots = sorted(solved, key=solved.__getitem__)
        edges = np.diag(np.full(len(units), denominator, object))
        edges[:, self.slots] = table.T
        edges *= lcm(*units) // units
        zero = whole_multiple(frame.zero_member)
        fixed = [i for i in range(len(units)) if i not in solved]
        edges[0] = (zero * units)[fixed] @ edges[fixed]
        self.edges = edges // np.array([[gcd(*edge)] for edge in edges], object)
        self.heights = (self.edges * zero[0] - self.edges[:, :1] * zero).T[1:]

    def anchor_label(self, place: int) -> bool:
        """The label of the anchor of a free place: raising g(x) by e moves w by -e times the edge of x."""
        heights = self.heights[place - 1]
        return bool(next(filter(None, [heights[0], *-heights[self.slots]])) > 0)

    def own_labels(self) -> Bits:
        """For each kept point, the opposite of the label that the others give it.

        Their vertex lies on its edge, where the first place that the edge moves comes to its anchor.
        """
        leads = [next(i for i, x in enumerate(self.edges[slot]) if x) for slot in self.slots]
        pairs = zip(self.slots, leads, strict=True)
        return np.array([self.anchor_label(i) == (self.edges[slot, i] > 0) for slot, i in pairs], np.bool_)


class Vertex:
    """The labels that the points `kept`, in lexicographic order, stand for.

    Their `own` labels come from the points alone, unless they are given. With `free` places given too, the
    anchors of all other places are the ones that score 0.
    """

    def __init__(
        self, lifting: Lifting, kept: Floats, own: Bits | None = None, free: Iterable[int] | None = None
    ) -> None:
        self.lifting, self.kept, self._places = lifting, kept, free
        self.frame = Frame(lifting, kept if free is None else kept[:0])
        self.approximation = approximation(self.frame, kept) if free is None and len(kept) else None
        if found := self.approximation:
            self.score, found_own, self.slots = found.score, found.own, found.slots
        elif len(kept):
            self.score, found_own, self.slots = self._enclose(0), self.exact.own_labels(), self.exact.slots
        else:
            self.score, self.slots = self._enclosure(np.eye(1, lifting.d + 1)[0]), []
            found_own = np.zeros(0, np.bool_)
        self._is_hard = False  # This is whether doubles have left many signs open. It steers only the speed.
        self.own = found_own if own is None else own
        # One bound for a whole block is too loose if a large weight meets a small column.
        reach = list(filter(None, abs(self.frame.moved(kept)).max(axis=0, initial=0).tolist())) or [0]
        self._by_row = max(reach) > 256 * min(reach)

    @cached_property
    def exact(self) -> ExactVertex:
        places = range(self.lifting.d, 0, -1) if self._places is None else self._places
        return ExactVertex(self.frame, self.kept, places)

    def _enclose(self, slot: int) -> Enclosure:
        edge = self.exact.edges[slot]
        return self._enclosure((edge / max(map(abs, edge))).astype(np.float64))

    def _enclosure(self, weights: Floats) -> Enclosure:
        return Enclosure(weights, 2 * self.lifting.rounding * abs(weights) + TINY)

    def estimate(self, X: Floats, bounded: bool = True) -> Estimate:
        """The scores of the rows as far as doubles give them, with an error that holds if it is `bounded`."""
        return self.lifting.estimate(self.frame.moved(X), *self.score, self._by_row if bounded else None)

    def scan(self, rows: Rows, function: Callable[..., Array], *vectors: Array) -> Array:
        """A pass of a `function` that starts from `estimate`."""
        if isinstance(self.lifting, Given):  # Every other estimate is unsure of a row that is not finite.
            return rows.map(function, *vectors)
        is_plain = self.frame.origin is None and not self._by_row and not self._is_hard
        if is_plain and isinstance(self.lifting, Affine):  # Nearly all its work is on BLAS's own threads.
            return rows.skim(function, *vectors, cells=8 * BLOCK_CELLS, n_jobs=1)
        return rows.skim(function, *vectors, cells=2 * BLOCK_CELLS)  # On so few cells BLAS starts none.

    def labels(self, X: Floats, estimate: Estimate | None = None) -> Bits:
        """The label of each row."""
        ones, unsure = _sure_signs(estimate or self.estimate(X))
        if len(unsure):
            rows, copies = distinct(_take(X, unsure))
            ones[unsure] = self._close_labels(rows)[copies]
        return ones

    def predict(self, rows: Rows) -> Bits:
        """`labels` in one pass. The few rows that a block leaves open wait, to be settled together."""

        def codes(block: Floats) -> Array:
            ones, unsure = _sure_signs(estimate := self.estimate(block))
            if len(unsure) > len(block) // FEW or len(block) == len(rows):
                return self.labels(block, estimate).view(np.int8)
            ones.view(np.int8)[unsure] = 2
            return ones.view(np.int8)

        found = self.scan(rows, codes)
        waiting = np.flatnonzero(found == 2)
        for part in slices(len(waiting), 4 * BLOCK_CELLS // rows.shape[1]):
            with np.errstate(all="ignore"):
                found[waiting[part]] = self.labels(rows.take(waiting[part]))
        return found.view(np.bool_)

    def _estimate_by_row(self, X: Floats) -> Estimate:
        return self.lifting.estimate(self.frame.moved(X), *self.score, True)

    def _close_labels(self, X: Floats, tier: int = 0) -> Bits:
        """The labels of rows that 1 + `tier` estimates left open, as they always do the kept points."""
        if len(X) <= 4 * len(self.kept):
            known = dict(zip(map(tuple, self.kept.tolist()), self.own.tolist(), strict=True))
            if None not in (found := [known.get(tuple(x)) for x in X.tolist()]):
                return np.array(found)
        if not np.isfinite(X).all():
            Rows(X).take(slice(None))  # This raises the error that names the column.
        is_whole = self.lifting.is_whole(X) and self.lifting.is_whole(self.kept)
        self._is_hard |= len(X) > 4 * len(self.kept)
        if self.approximation and not (is_whole and "exact" in vars(self)):
            # More digits may spare the inverse in whole numbers, which is slow in many dimensions.
            for estimate in (self._estimate_by_row, self.approximation.corrected)[tier:]:
                ones, unsure = _sure_signs(estimate(X))
                tier += 1
                if len(unsure) < len(X):
                    ones[unsure] = self._close_labels(X[unsure], tier) if len(unsure) else False
                    return ones
        scores = self._whole_products(0, X) if is_whole else None
        scores = self.frame.exact_signs(X, self.exact.edges[:1])[0] if scores is None else scores
        ones, tied = scores >= 0, np.flatnonzero(scores == 0)
        if len(tied) == len(X):
            return self._tie_labels(X, 0, is_whole)
        ones[tied] = self._tie_labels(_take(X, tied), 0, is_whole)
        return ones

    def _whole_products(self, slot: int, X: Floats) -> Floats | None:
        """An edge's product with whole lifts, if its terms are so small that doubles add them exactly."""
        if max(map(abs, self.exact.edges[slot])) > 2**40:
            return None
        weights = self.exact.edges[slot].astype(np.float64)
        values, level, size = self.lifting.estimate(self.frame.moved(X), weights, abs(weights), self._by_row)
        return values - level if np.max(size) < 2**52 else None

    def _tie_labels(self, X: Floats, first: int, is_whole: bool) -> Bits:
        """The labels of rows of score 0 that the edges of the kept points before number `first` leave at 0.

        A tie goes by the earliest of the row itself and the kept points whose edges change its score.
        """
        slots = self.exact.slots[first:]
        if not len(X) or not slots:
            return np.ones(len(X), np.bool_)
        if len(X) * len(slots) > 4096:  # The next edge settles most rows.
            signs, (before, equal) = self._edge_signs(slots[0], X, is_whole), compare(X, self.kept[first])
            ones: Bits = signs < 0
            ones[before], ones[equal], signs[before] = True, self.own[first], 1
            rest = np.flatnonzero(signs == 0)
            ones[rest] = self._tie_labels(_take(X, rest), first + 1, is_whole)
            return ones
        changes, every = self.frame.exact_signs(X, self.exact.edges[slots]), np.arange(len(X))
        earliest = (changes != 0).argmax(axis=0)
        points, changes = self.kept[first + earliest], changes[earliest, every]
        places = (points != X).argmax(axis=1)
        ours, theirs = X[every, places], points[every, places]
        return np.asarray(
            np.where(ours == theirs, self.own[first + earliest], (ours < theirs) | (changes <= 0))
        )

    def _edge_signs(self, slot: int, X: Floats, is_whole: bool = False) -> Array:
        """Numbers with the sign of the change in each row's score along one edge."""
        if is_whole and (changes := self._whole_products(slot, X)) is not None:
            return changes
        estimate = self.lifting.estimate(self.frame.moved(X), *self._enclose(slot), self._by_row)
        ones, unsure = _sure_signs(estimate)
        signs: Array = ones.view(np.int8) * np.int8(2) - np.int8(1)
        if len(unsure):
            signs[unsure] = np.sign(self.frame.exact_signs(_take(X, unsure), self.exact.edges[[slot]])[0])
        return signs

    def independent(self, X: Floats) -> Bits:
        """Which rows have features outside the span of the kept points' features."""
        found = np.zeros(len(X), np.bool_)
        for slot in set(range(1, self.lifting.d + 1)).difference(self.exact.slots):
            found |= self._edge_signs(slot, X) != 0
        return found

    def blocking(self, x: Floats, label: bool) -> Indices | None:
        """The kept points that, with their own labels, keep the wrongly labelled point x from its `label`.

        It is None if some edge that keeps their labels leads to it.
        """
        if len(same := np.flatnonzero((self.kept == x).all(axis=1))):
            return same
        signs = self.approximation.edge_signs(x) if self.approximation else None
        if signs is None:
            changes = np.sign(self.exact.edges @ self.frame.exact_lift(x[None]).integers()[0])
            signs = changes[self.exact.slots].astype(np.float64)
            if np.count_nonzero(changes[1:]) > np.count_nonzero(signs):
                return None
        return None if (np.where(self.own == label, signs, -signs) > 0).any() else np.flatnonzero(signs)


def _take(X: Floats, rows: Indices) -> Floats:
    return X if len(rows) == len(X) else X.take(rows, axis=0)


def _sure_signs(estimate: Estimate) -> tuple[Bits, Indices]:
    """Which scores are surely positive, and the places of those whose sign is not sure."""
    values, level, error = estimate
    ones = values > level + error
    return ones, (ones == (values < level - error)).nonzero()[0]
