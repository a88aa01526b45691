"""What every family offers. A subclass says how to compress, and what a kept set stands for."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samplecomp import bounds
from samplecomp.classes import ConceptClass, sauer_bound
from samplecomp.errors import LimitError, SampleCompError
from samplecomp.families.points import Bits, DependentPointsError, Points, by_name, label_bits
from samplecomp.runtime.arguments import boolean, probability
from samplecomp.runtime.progress import task
from samplecomp.runtime.text import counted
from samplecomp.working_set.rows import Array, Indices

MOST_CONCEPTS = 100_000  # A restriction rebuilds each of its concepts from a kept set.
MOST_POINTS = 2_000

Rule = Callable[[Points], Bits]


class Predictor:
    """The labels that a kept set stands for, on the whole space. `Family.reconstruct` makes one.

    Attributes
    ----------
    family : Family
    kept : ndarray
        The points that it was built from. It has seen no others.
    labels : ndarray or None
        Their labels, in the labeled scheme.
    columns : tuple of str, or None
        The names of the coordinates, if it comes from a file that has them.

    References
    ----------
    D. Kuzmin and M. Warmuth, Unlabeled compression schemes for maximum classes, COLT 2005.

    Examples
    --------
    >>> from samplecomp.families import Intervals
    >>> Intervals(1).reconstruct([2, 5])
    <Predictor of Intervals(1), from 2 kept points>
    """

    columns: tuple[str, ...] | None = None

    def __init__(self, family: "Family", kept: Array, labels: Bits | None, rule: Rule) -> None:
        self.family, self.kept, self._rule = family, kept, rule
        self.labels = None if labels is None else labels.astype(np.int8)

    def predict(self, X: Any) -> NDArray[np.int8]:
        """The label of each point.

        Parameters
        ----------
        X : array of shape (m, D)
            Points as for `Family.compress`, with the columns in the same order. If the predictor has
            `columns`, those of a data frame are found by name.

        Returns
        -------
        ndarray of shape (m,)
            0 or 1.
        """
        X = by_name(X, self.columns) if self.columns else X
        width = None if not len(self.kept) else self.kept[0:1].size
        points = self.family._points(X, width=width)
        return self._rule(points).view(np.int8) if len(points) else np.zeros(0, np.int8)

    def __repr__(self) -> str:
        return f"<Predictor of {self.family!r}, from {counted(len(self.kept), 'kept point')}>"


class Family(ABC):
    """A maximum class on a domain of any size, with Kuzmin and Warmuth's unlabeled scheme.

    A *member* is one of its concepts. A sample is a table X with a point in each row, and a label y of 0 or 1
    for each. X may be an array, a data frame, a memory map or a Dask array, and one vector if a point is one
    number. Points may repeat, and need not be in general position.

    Attributes
    ----------
    dimension : int
        The VC dimension d of the maximum class, and the most points that are kept.

    References
    ----------
    D. Kuzmin and M. Warmuth, Unlabeled compression schemes for maximum classes, COLT 2005.

    Examples
    --------
    >>> from samplecomp.families import Balls
    >>> X, y = [[1, 5], [3, 5], [2, 6], [2, 4], [9, 9], [2, 5]], [1, 1, 1, 0, 0, 1]
    >>> kept = Balls(2).compress(X, y)
    >>> kept.tolist()
    [[2, 4], [3, 5]]
    >>> Balls(2).reconstruct(kept).predict(X).tolist()
    [1, 1, 1, 0, 0, 1]
    """

    dimension: int
    _width: int | None = None  # the coordinates of a point, if the family fixes their number

    @abstractmethod
    def _support(self, points: Points, labels: Bits, among: Bits | None = None) -> Indices:
        """The rows to keep, in the order of their points, for the sample or the part that `among` marks."""

    @abstractmethod
    def _labeled_support(self, points: Points, labels: Bits) -> Indices:
        """The rows that Floyd and Warmuth's scheme keeps."""

    @abstractmethod
    def _rule(self, kept: Points, labels: Bits | None = None) -> Rule:
        """What at most d distinct points stand for: alone, or with their labels in the labeled scheme."""

    @abstractmethod
    def _anchored_concepts(self, points: Points) -> Iterator[Bits]:
        """The concepts on the anchors and then these distinct points, some rows at a time."""

    def _points(self, X: Any, name: str = "X", width: int | None = None) -> Points:
        return Points(X, self._width or width, name)

    def _sample(self, X: Any, y: Any) -> tuple[Points, Bits]:
        points = self._points(X)
        return points, label_bits(y, len(points))

    def support(self, X: Any, y: Any) -> Indices:
        """The numbers of the rows that `compress` keeps. Of several copies of a point, any one may be named.

        Parameters
        ----------
        X : array of shape (m, D)
        y : array of shape (m,)

        Returns
        -------
        ndarray
        """
        points, labels = self._sample(X, y)
        return self._support(points, labels) if len(points) else np.arange(0)

    def compress(self, X: Any, y: Any) -> Array:
        """At most d points of the sample, without labels, from which all its labels come back.

        The result does not depend on the order of the rows, nor on the rows that are not kept. Every sample
        that a member fits compresses. Any other either compresses just as well, or raises
        `UnrealizableSampleError`, whose `witness` maps at most d + 1 row numbers to labels that no member
        gives.

        Parameters
        ----------
        X : array of shape (m, D)
        y : array of shape (m,)
            0 or 1, or booleans.

        Returns
        -------
        ndarray
            Rows of X, in lexicographic order.
        """
        points, labels = self._sample(X, y)
        return points.take(self._support(points, labels) if len(points) else slice(0))

    def compress_labeled(self, X: Any, y: Any) -> tuple[Array, NDArray[np.int8]]:
        """Floyd and Warmuth's scheme: d points with their labels, where the points alone label all others.

        Fewer are kept only if the sample has no d points that the family shatters. Unlike that of `compress`,
        the result may depend on the order of the rows.

        Parameters
        ----------
        X : array of shape (m, D)
        y : array of shape (m,)

        Returns
        -------
        kept, labels : ndarray
            The arguments for `reconstruct`.
        """
        points, labels = self._sample(X, y)
        rows = self._labeled_support(points, labels) if len(points) else np.arange(0)
        return points.take(rows), labels[rows].view(np.int8)

    def reconstruct(self, kept: Any, labels: Any = None) -> Predictor:
        """The predictor that some kept points stand for.

        Parameters
        ----------
        kept : array of shape (k, D)
            The result of `compress`, in any order.
        labels : array of shape (k,), optional
            With the points of `compress_labeled`, their labels.

        Returns
        -------
        Predictor
        """
        points = self._points(kept, "kept")
        if len(points) and len(points) > (d := self._dimension_on(points)):
            raise SampleCompError(f"{self!r} keeps at most {counted(d, 'point')}, not {len(points):,}")
        if len(set(points.keys())) < len(points):
            raise SampleCompError("`kept` holds a point twice")
        own = None if labels is None else label_bits(labels, len(points), "labels")
        return Predictor(self, points.take(slice(None)).copy(), own, self._rule(points, own))

    def _dimension_on(self, points: Points) -> int:
        """`dimension`, for a family that learns it from the first points that it sees."""
        return self.dimension

    def certificate(self, X: Any, y: Any, delta: float = 0.05) -> bounds.Certificate:
        """A bound, with confidence 1 - `delta`, on the rebuilt predictor's error on new rows.

        The rows must be independent draws, and the family must have been chosen before them. The scheme is
        stable, so the bound is `bounds.wait_and_judge` at the number of points that were kept.

        Parameters
        ----------
        X : array of shape (m, D)
        y : array of shape (m,)
        delta : float

        Returns
        -------
        Certificate
        """
        probability("delta", delta)
        points, labels = self._sample(X, y)
        if not len(points):
            raise SampleCompError("a certificate needs a sample of at least one point")
        return stable_certificate(len(points), len(self._support(points, labels)), delta)

    def predict(self, X: Any, y: Any, X_new: Any) -> NDArray[np.int8]:
        """The one-inclusion prediction for each new point, whose mean error is at most d / (m + 1).

        If two concepts on the sample and a new point fit the sample, just one has that point in its kept set,
        and the other is predicted. That is the label which compressing and rebuilding give.

        Parameters
        ----------
        X : array of shape (m, D)
        y : array of shape (m,)
        X_new : array of shape (n, D)

        Returns
        -------
        ndarray of shape (n,)
        """
        return self.reconstruct(self.compress(X, y)).predict(X_new)

    def leave_one_out_error(self, X: Any, y: Any) -> Fraction:
        """The share of the rows that `predict` gets wrong from all the others, which is at most d / m.

        They are the kept points that the sample holds only once.

        Parameters
        ----------
        X : array of shape (m, D)
        y : array of shape (m,)

        Returns
        -------
        Fraction
        """
        points, labels = self._sample(X, y)
        if not len(points):
            raise SampleCompError("the leave-one-out error needs a sample of at least one point")
        kept = points.take(self._support(points, labels)).reshape(-1, points.width)
        copies = np.zeros(len(kept), np.intp)
        for part in points.blocks():
            block = points.take(part).reshape(-1, points.width)
            copies += [np.count_nonzero((block[block[:, 0] == x[0]] == x).all(axis=1)) for x in kept] or 0
        return Fraction(int(np.count_nonzero(copies == 1)), len(points))

    def restrict(self, X: Any, anchors: bool = False) -> ConceptClass:
        """The table of all labelings of a few points that compress, for the tools of finite classes.

        On n points in general position it is maximum, with Phi(n, d) concepts, of which there may be 100,000.
        On any points it holds every member's labeling.

        Parameters
        ----------
        X : array of shape (n, D)
            Its rows become the points x1 to xn.
        anchors : bool
            Put the anchors a1 to ad before them. The table's recursive scheme is then this one.

        Returns
        -------
        ConceptClass
        """
        points = self._points(X)
        if not 0 < len(points) <= MOST_POINTS:
            kind = LimitError if len(points) else SampleCompError
            raise kind(f"a table needs 1 to {MOST_POINTS:,} points, not {len(points):,}")
        keys, d = points.keys(), self._dimension_on(points)
        rows = {key: row for row, key in enumerate(keys)}
        first = d * boolean("anchors", anchors)
        if (size := sauer_bound(len(rows) + first, d)) > MOST_CONCEPTS:
            raise LimitError(
                f"the table would have up to {size:,} concepts, and the limit is {MOST_CONCEPTS:,}"
            )
        distinct = self._points(points.take(np.array(list(rows.values()))))
        concepts = set[bytes]()
        with task("Listing concepts", size) as advance:
            for some in self._anchored_concepts(distinct) if anchors else self._concepts(distinct):
                before = len(concepts)
                concepts.update(map(bytes, np.atleast_2d(some)))
                advance(len(concepts) - before)
        table = np.frombuffer(b"".join(sorted(concepts)), np.bool_).reshape(len(concepts), -1)
        places = {key: first + place for place, key in enumerate(rows)}
        names = [f"a{i + 1}" for i in range(first)] + [f"x{j + 1}" for j in range(len(keys))]
        return ConceptClass(table[:, [*range(first), *(places[key] for key in keys)]], names)

    def _concepts(self, points: Points) -> Iterator[Bits]:
        """What each set of at most d of these distinct points stands for on them."""
        for size in range(min(self.dimension, len(points)) + 1):
            for rows in combinations(range(len(points)), size):
                with suppress(DependentPointsError):
                    yield self._rule(self._points(points.take(np.array(rows, np.intp))))(points)


class NamedFamily(Family):
    """A family that its type and one whole number, its `size`, determine. Files can name such a family."""

    def __init__(self, size: int, width: int, dimension: int) -> None:
        self._size, self._width, self.dimension = size, width, dimension

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._size})"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and repr(other) == repr(self)

    def __hash__(self) -> int:
        return hash(repr(self))


def stable_certificate(m: int, kept: int, delta: float, share: float = 1.0) -> bounds.Certificate:
    """The certificate of a sample that compressed, in a way that had this `share` of delta in advance."""
    risk = bounds.wait_and_judge(m, kept, probability("delta", delta) * share)
    return bounds.Certificate(risk, m, kept, 0, delta, "wait_and_judge")
