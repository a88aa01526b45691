"""Any maximum class, given by its forbidden labelings. Inside, a point is a value or a tuple of values."""

from bisect import bisect
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, count
from math import inf, isqrt
from typing import Any

import numpy as np

from samplecomp.errors import LimitError, NotMaximumError, SampleCompError
from samplecomp.families.base import Family, Rule
from samplecomp.families.points import Bits, Points, unrealizable
from samplecomp.runtime.arguments import refusal
from samplecomp.runtime.progress import task
from samplecomp.working_set import grow, spread
from samplecomp.working_set.rows import Indices

_SPARE_CALLS = 10**5  # The pivots may call the oracle so often, beyond many times their usual need.
_BITS = {0: False, 1: True}
Forbidden = Callable[[list[Any]], list[bool]]


def _sorted(points: Iterable[Any]) -> list[Any]:
    try:
        return sorted(points)
    except TypeError:
        raise SampleCompError("the points and the anchors must be of one kind, which can be sorted") from None


class _Concept:
    """What a kept set stands for, in the closed form of Kuzmin and Warmuth's recursion.

    The first k anchors fill the set up to d points. Those label every other point y, with the opposite of
    y's part in the labeling that they and y are forbidden.
    """

    def __init__(self, forbidden: Forbidden, anchors: Sequence[Any], kept: frozenset[Any]) -> None:
        d = len(anchors)
        k = next(
            k for k in count() if k == d or (len(kept.union(anchors[:k])) == d and anchors[k] not in kept)
        )
        self.kept, self.cube, self._forbidden = kept, _sorted(kept.union(anchors[:k])), forbidden
        self.own = {anchor: anchor in kept for anchor in anchors[:k]}
        if k < d:
            points = _sorted([*self.cube, anchors[k]])
            labels = dict(zip(points, forbidden(points), strict=True))
            self.own = {point: labels[point] for point in self.cube} | self.own

    def label(self, point: Any) -> bool:
        if point in self.own:
            return self.own[point]
        place = bisect(self.cube, point)
        return not self._forbidden([*self.cube[:place], point, *self.cube[place:]])[place]

    def labels(self, points: Points) -> Bits:
        labels = np.empty(len(points), np.bool_)
        with task("Labelling", len(points)) as advance:
            for part in points.blocks():
                keys = points.keys(part)
                found = {key: self.label(key) for key in _sorted({*self.cube, *keys})}
                labels[part] = list(map(found.get, keys))
                advance(len(keys))
        return labels


class _Search:
    """Clarkson's method, with pivots on the working set.

    Whatever the oracle says, a kept set is returned only after it has labelled every row rightly.
    """

    def __init__(
        self, forbidden: Forbidden, anchors: list[Any], points: Points, labels: Bits, among: Bits | None
    ) -> None:
        self._oracle, self.anchors = forbidden, anchors
        self.points, self.labels, self.among = points, labels, among
        self.rows: dict[Any, int] = {}  # Each point of the working set has one row here.
        self._taken, self._rounds, self._calls_left = 0, 0, inf
        self.concept = _Concept(self._forbidden, anchors, frozenset())

    def run(self) -> _Concept:
        rows = np.arange(len(self.points)) if self.among is None else np.flatnonzero(self.among)
        first = rows[spread(len(rows), max(2 * isqrt(len(self.anchors) * len(rows)), 256))]
        return self._solve(first) if len(first) == len(rows) else grow(first, self._solve, self._scan)

    def _forbidden(self, points: list[Any]) -> list[bool]:
        self._calls_left -= 1
        if self._calls_left < 0:
            raise LimitError("the pivots do not come to an end; check that `forbidden` gives a maximum class")
        return self._oracle(points)

    def _label(self, point: Any) -> bool:
        return bool(self.labels[self.rows[point]])

    def _solve(self, working: Indices) -> _Concept:
        new, d = working[self._taken :], len(self.anchors)
        for key, row in zip(self.points.keys(new), new.tolist(), strict=True):
            if self.labels[self.rows.setdefault(key, row)] != self.labels[row]:
                raise unrealizable([self.rows[key], row], self.labels)
        _sorted([*self.anchors, *self.rows])
        self._taken = len(working)
        self._calls_left = _SPARE_CALLS + 20 * (d + 1) * (len(self.rows) + 10 * d * d)
        # Pivots are not known never to cycle. A cycle's points are pinned: later sets must fit them all.
        pinned, path, mended = set[Any](), dict[frozenset[Any], Any](), True
        order = np.random.default_rng(0).permutation(len(self.rows)).tolist()
        points = list(map(list(self.rows).__getitem__, order))
        while mended:
            mended = False
            for point in points:
                if self.concept.label(point) != self._label(point):
                    path[self.concept.kept], mended = point, True
                    self.concept = self._pivot(pinned | self.concept.kept, point)
                    if self.concept.kept in path:
                        pinned.update(list(path.values())[list(path).index(self.concept.kept) :])
                        path.clear()
                        self._refit(pinned)
        self._calls_left = inf
        return self.concept

    def _refit(self, pinned: Collection[Any]) -> None:
        fitted = set(self.concept.kept)
        for point in _sorted(pinned):
            if self.concept.label(point) != self._label(point):
                self.concept = self._pivot(fitted, point)
            fitted.add(point)

    def _pivot(self, fitted: Collection[Any], wrong: Any) -> _Concept:
        """The concept for some points that the present one fits, and one more. Its set holds that one."""
        d, others = len(self.anchors), _sorted(fitted)
        for some in combinations(others, d):
            points = _sorted([*some, wrong])
            if self._forbidden(points) == list(map(self._label, points)):
                raise unrealizable(map(self.rows.get, points), self.labels)
        for size in range(min(d - 1, len(others)), -1, -1):
            for some in combinations(others, size):
                concept = _Concept(self._forbidden, self.anchors, frozenset([*some, wrong]))
                if all(concept.label(point) == self._label(point) for point in [wrong, *some, *others]):
                    return concept
        rows = sorted(self.rows[point] for point in [*others, wrong])
        raise NotMaximumError(
            f"`forbidden` gives no maximum class: it allows the rows {rows}, yet no set fits them"
        )

    def _scan(self, concept: _Concept) -> Indices:
        wrong = concept.labels(self.points) != self.labels
        rows = np.flatnonzero(wrong if self.among is None else wrong & self.among)
        # In a maximum class the wrong rows hold one more point of the final set, or of a witness.
        self._rounds += 1
        if len(rows) and self._rounds > len(self.anchors) + 2:
            raise NotMaximumError(
                "`forbidden` gives no maximum class: more and more rows are labelled wrongly"
            )
        return rows


class FromForbiddenLabelings(Family):
    """Your own maximum class of dimension d, which lacks just one labeling of any d + 1 points.

    A point is a number, a name or a row of those. The oracle is called about once for each point in each of
    a few passes. If it gives no maximum class, then `compress` raises an error or still gets every label
    right.

    Parameters
    ----------
    forbidden : callable
        It takes an array of d + 1 distinct points in ascending order, and gives their forbidden labels in
        that order, or as a mapping from the points. It must give the same answer each time.
    anchors : array of d points
        Any d distinct points of the domain. They stand for the first d points of a table's order, and a
        sample may hold them too.

    References
    ----------
    S. Floyd and M. Warmuth, Sample compression, learnability, and the Vapnik-Chervonenkis dimension, Machine
    Learning 21, 1995.

    D. Kuzmin and M. Warmuth, Unlabeled compression schemes for maximum classes, COLT 2005.

    Examples
    --------
    An interval cannot hold two words and miss one between them.

    >>> words = FromForbiddenLabelings(lambda three: [1, 0, 1], anchors=["zzz", "zz"])
    >>> kept = words.compress(["ant", "bee", "cat", "dog", "eel"], [0, 1, 1, 1, 0])
    >>> kept.tolist(), words.reconstruct(kept).predict(["cow", "fox"]).tolist()
    (['bee', 'eel'], [1, 0])
    """

    def __init__(self, forbidden: Callable[[Any], Any], anchors: Any) -> None:
        if not callable(forbidden):
            raise refusal("forbidden", "a function", forbidden)
        given = Points(anchors, None, "anchors", real=False)
        self._oracle, self._anchors, self.dimension = forbidden, given.keys(), len(given)
        self._width, self._shape = given.width if len(given) else None, given.source.shape[1:]
        if len(_sorted(set(self._anchors))) < len(given):
            raise SampleCompError("`anchors` holds a point twice")

    def __repr__(self) -> str:
        return f"FromForbiddenLabelings(dimension={self.dimension})"

    def _points(self, X: Any, name: str = "X", width: int | None = None) -> Points:
        return Points(X, self._width or width, name, real=False)

    def _forbidden(self, points: list[Any]) -> list[bool]:
        shown = np.array(points)
        found = self._oracle(shown[:, None] if self._shape == (1,) else shown)
        with suppress(TypeError, ValueError, KeyError):
            labels = found.tolist() if isinstance(found, np.ndarray) else found
            labels = [labels[point] for point in points] if isinstance(labels, Mapping) else labels
            if len(bits := [_BITS[label] for label in labels]) == len(points):
                return bits
        raise refusal(f"the result of `forbidden` for {points}", f"{len(points)} labels of 0 or 1", found)

    def _support(self, points: Points, labels: Bits, among: Bits | None = None) -> Indices:
        search = _Search(self._forbidden, self._anchors, points, labels, among)
        return np.array([search.rows[point] for point in sorted(search.run().kept)], np.intp)

    def _labeled_support(self, points: Points, labels: Bits) -> Indices:
        """With the sample's first d points for anchors, the d that label the rest are in the sample."""
        first: dict[Any, int] = {}
        for part in points.blocks():
            for row, key in enumerate(points.keys(part), part.start):
                if len(first) < self.dimension:
                    first.setdefault(key, row)
            if len(first) == self.dimension:
                search = _Search(self._forbidden, list(first), points, labels, None)
                cube = search.run().cube
                return np.array([(search.rows | first)[point] for point in cube], np.intp)
        self._support(points, labels)  # This refuses a point with both labels.
        return np.array([first[point] for point in sorted(first)], np.intp)

    def _rule(self, kept: Points, labels: Bits | None = None) -> Rule:
        keys = kept.keys()
        if labels is not None and len(keys) < self.dimension:  # This is a whole sample.
            keys, labels = kept.keys(self._support(kept, labels)), None
        concept = _Concept(self._forbidden, self._anchors, frozenset(keys))
        if labels is not None:
            concept.own = dict(zip(keys, labels.tolist(), strict=True))
        return concept.labels

    def _anchored_concepts(self, points: Points) -> Iterator[Bits]:
        if not set(self._anchors).isdisjoint(keys := points.keys()):
            raise SampleCompError("X holds an anchor already; leave it out, or leave out `anchors=True`")
        return self._concepts(self._points(self._anchors + keys))
