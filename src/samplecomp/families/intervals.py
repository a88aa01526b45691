"""Unions of intervals on the line, where the scheme keeps the points at which the label changes."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from samplecomp.families.base import NamedFamily, Rule
from samplecomp.families.ordering import hashes
from samplecomp.families.points import Bits, Points, unrealizable
from samplecomp.runtime.arguments import whole
from samplecomp.working_set.rows import Floats, Indices

_FEW = 32  # Up to so many points, comparing with each is quicker than a binary search.


def _values(points: Points) -> Floats:
    return points.rows.take(slice(None))[:, 0]


def _odd(ends: Floats, x: Floats) -> Bits:
    """Whether an odd number of the ascending `ends` are at most x."""
    if len(ends) > _FEW:
        return (ends.searchsorted(x, "right") & 1).astype(np.bool_)
    odd = np.zeros(len(x), np.bool_)
    for end in ends:
        odd ^= x >= end
    return odd


def _rebuilt(ends: Floats, own: Bits | None, points: Points) -> Bits:
    def labels(block: Floats) -> Bits:
        found = _odd(ends, x := block[:, 0])
        if own is not None:
            kept = np.isin(x, ends)
            found[kept] = own[ends.searchsorted(x[kept])]
        return found

    return points.rows.map(labels)


def _rows_of(x: Floats, wanted: Floats, among: Bits | None) -> Indices:
    """A row for each of the distinct, ascending `wanted` values."""
    if len(wanted) > _FEW:  # A hash leaves few rows to look up.
        table = np.zeros(1 << 20, np.bool_)
        table[hashes(wanted, 20)] = True
        marked = table.take(hashes(x, 20))
        rows = np.flatnonzero(marked if among is None else marked & among)
        places = wanted.searchsorted(x[rows]).clip(max=len(wanted) - 1)
        found, hits = np.empty(len(wanted), np.intp), wanted[places] == x[rows]
        found[places[hits]] = rows[hits]
        return found
    return np.array([(x == end if among is None else (x == end) & among).argmax() for end in wanted], np.intp)


class Intervals(NamedFamily):
    """Unions of at most k intervals of the real line, with 1 inside. The dimension is 2k.

    From the left, and starting from the label 0, the scheme keeps each point at which the label changes. The
    anchors lie to the right of all points, with the first farthest.

    Parameters
    ----------
    k : int

    References
    ----------
    D. Kuzmin and M. Warmuth, Unlabeled compression schemes for maximum classes, COLT 2005.

    Examples
    --------
    >>> kept = Intervals(2).compress([1, 2, 3, 4, 5, 6, 7], [0, 1, 1, 0, 0, 1, 1])
    >>> kept.tolist()
    [2, 4, 6]
    >>> Intervals(2).reconstruct(kept).predict([3.5, 4.5, 100]).tolist()
    [1, 0, 1]
    """

    def __init__(self, k: int) -> None:
        k = whole("k", k, 1, limit=10**6)
        super().__init__(k, 1, 2 * k)

    def _support(self, points: Points, labels: Bits, among: Bits | None = None) -> Indices:
        x = _values(points)
        sides = [side if among is None else side & among for side in (labels, ~labels)]
        ordered = [x.compress(side) for side in sides]
        for values in ordered:
            values.sort()
        ends: list[float] = []
        while len(ends) <= self.dimension:
            values = ordered[len(ends) % 2]
            if (place := values.searchsorted(ends[-1]) if ends else 0) == len(values):
                return _rows_of(x, np.array(ends), among)
            if ends and values[place] == ends[-1]:  # A point with both labels always ends up here.
                raise unrealizable([((x == ends[-1]) & side).argmax() for side in sides], labels)
            ends.append(values[place])
        parts = [_rows_of(x, np.array(ends[i::2]), side) for i, side in enumerate(sides)]
        raise unrealizable(np.concatenate(parts), labels)

    def _labeled_support(self, points: Points, labels: Bits) -> Indices:
        """The changes and the last points, which have no other point to their right to mislabel."""
        x = _values(points)
        ends = x[self._support(points, labels)]
        last = np.setdiff1d(np.unique(x)[-self.dimension :], ends)[::-1][: self.dimension - len(ends)]
        return _rows_of(x, np.union1d(ends, last), None)

    def _rule(self, kept: Points, labels: Bits | None = None) -> Rule:
        x = _values(kept)
        if labels is not None and len(x) < self.dimension:  # This is a whole sample.
            x, labels = x[self._support(kept, labels)], None
        order = x.argsort()
        return partial(_rebuilt, x[order], None if labels is None else labels[order])

    def _anchored_concepts(self, points: Points) -> Iterator[Bits]:
        ranks = _values(points).argsort().argsort()
        return self._concepts(self._points([*range(len(ranks) + self.dimension, len(ranks), -1), *ranks]))
