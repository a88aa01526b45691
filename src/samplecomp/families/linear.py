"""Linear families: the label of x is 1 where g(x) + w . f(x) >= 0, and each w in R^d gives a member."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations, product
from typing import Any

import numpy as np

from samplecomp.errors import SampleCompError
from samplecomp.families.base import Family, NamedFamily, Rule
from samplecomp.families.lifting import Affine, Given, Lifting, Powers, Squares, StretchedSquares
from samplecomp.families.ordering import in_order
from samplecomp.families.points import Bits, DependentPointsError, Points
from samplecomp.families.solving import labeled_support, support
from samplecomp.families.vertex import Vertex
from samplecomp.runtime.arguments import real, refusal, whole
from samplecomp.working_set import spread
from samplecomp.working_set.rows import Floats, Indices

MOST_FEATURES = 1000
MOST_DEGREE = 50


def _rebuilt(vertex: Vertex, points: Points) -> Bits:
    return vertex.predict(points.rows)


class LinearFamily(Family):
    """A family with a `Lifting`. Anchor i is an added point, whose label is the sign of w_i."""

    _lifting: Lifting

    def _lifting_on(self, points: Points) -> Lifting:
        return self._lifting

    def _support(self, points: Points, labels: Bits, among: Bits | None = None) -> Indices:
        return support(self._lifting_on(points), points.rows, labels, among)

    def _labeled_support(self, points: Points, labels: Bits) -> Indices:
        return labeled_support(self._lifting_on(points), points.rows, labels, self._support(points, labels))

    def _rule(self, kept: Points, labels: Bits | None = None) -> Rule:
        if not len(kept):
            return self._zero_member
        X = kept.rows.take(slice(None))
        order = in_order(X)
        with np.errstate(all="ignore"):
            vertex = Vertex(self._lifting_on(kept), X[order], None if labels is None else labels[order])
        return partial(_rebuilt, vertex)

    def _zero_member(self, points: Points) -> Bits:
        return _rebuilt(Vertex(self._lifting_on(points), np.zeros((0, points.width))), points)

    def _anchored_concepts(self, points: Points) -> Iterator[Bits]:
        """Each concept is a cell of an arrangement, and so one of the 2^d cells around some vertex."""
        lifting, X = self._lifting_on(points), points.rows.take(slice(None))
        d, around = lifting.d, np.array(list(product([False, True], repeat=lifting.d)))
        for tight in combinations(range(d + len(X)), d):
            rows = in_order(X, [j - d for j in tight if j >= d])
            free = [i + 1 for i in range(d) if i not in tight]
            with suppress(DependentPointsError), np.errstate(all="ignore"):
                vertex = Vertex(lifting, X[rows], np.ones(len(rows), np.bool_), free)
                concepts = np.zeros((len(around), d + len(X)), np.bool_)
                concepts[:, [i - 1 for i in free]] = list(map(vertex.exact.anchor_label, free))
                concepts[:, d:] = vertex.labels(X)
                concepts[:, list(tight)] = around
                yield concepts


class _Shapes(NamedFamily, LinearFamily):
    def __init__(self, size: int, width: int, lifting: Lifting) -> None:
        super().__init__(size, width, lifting.d)
        self._lifting = lifting


class PositiveHalfspaces(_Shapes):
    """The points of R^D on or above a hyperplane, where up is the last coordinate. The dimension is D.

    Here g(x) = x_D, and f(x) = (x_1, ..., x_(D-1), 1). On the line these are the thresholds.

    Parameters
    ----------
    D : int

    References
    ----------
    S. Floyd and M. Warmuth, Sample compression, learnability, and the Vapnik-Chervonenkis dimension, Machine
    Learning 21, 1995.

    Examples
    --------
    >>> X, y = [[0, 1], [0, 0], [2, 3], [2, 2], [1, 5]], [1, 0, 1, 0, 1]
    >>> PositiveHalfspaces(2).compress(X, y).tolist()
    [[0, 1], [2, 2]]
    """

    def __init__(self, D: int) -> None:
        D = whole("D", D, 1, limit=MOST_FEATURES)
        super().__init__(D, D, Affine(D))


class Balls(_Shapes):
    """The closed balls of R^D, with 1 inside. The dimension is D + 1.

    Here g(x) = -|x|^2, and f(x) = (x, 1). The rebuilt ball is the one that fits with the least |centre_1|,
    then the least |centre_2|, and so on.

    Parameters
    ----------
    D : int

    References
    ----------
    R. Dudley, Balls in R^k do not cut all subsets of k + 2 points, Advances in Mathematics 31, 1979.

    Examples
    --------
    >>> Balls(2).reconstruct([[1, 5], [2, 4], [3, 5]]).predict([[2, 5], [2, 4], [4, 4]]).tolist()
    [1, 0, 0]
    """

    def __init__(self, D: int) -> None:
        D = whole("D", D, 1, limit=MOST_FEATURES)
        super().__init__(D, D, Squares(D))


class Halfspaces(_Shapes):
    """All halfspaces of R^D. The dimension is D + 1.

    They are not a maximum class, but they lie in one of the same dimension: a large ellipsoid of a fixed
    shape fits any sample that a halfspace fits. So the rebuilt region is such an ellipsoid, which is the
    flatter the more points lie near the boundary, and `restrict` gives the ellipsoids' table.

    Here g(x) = -|a|^2 |x|^2 - (a . x)^2 for a = (1, ..., D), and f(x) = (x, 1). Balls would serve too, but
    are slower on 0/1 rows and on rows of unit length, which all lie on one sphere.

    Parameters
    ----------
    D : int

    References
    ----------
    S. Ben-David and A. Litman, Combinatorial variability of Vapnik-Chervonenkis classes with applications to
    sample compression schemes, Discrete Applied Mathematics 86, 1998.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(1000, 2))
    >>> y = X @ [2, -1] > 0.3
    >>> kept = Halfspaces(2).compress(X, y)
    >>> len(kept), bool((Halfspaces(2).reconstruct(kept).predict(X) == y).all())
    (3, True)
    """

    def __init__(self, D: int) -> None:
        D = whole("D", D, 1, limit=MOST_FEATURES)
        super().__init__(D, D, StretchedSquares(D))


class Polynomials(_Shapes):
    """The points (t, y) on or above the graph of a polynomial in t. The dimension is `degree` + 1.

    Here g = y, and f = (t^degree, ..., t, 1). The powers are exact.

    Parameters
    ----------
    degree : int
        The highest degree.

    References
    ----------
    S. Floyd and M. Warmuth, Sample compression, learnability, and the Vapnik-Chervonenkis dimension, Machine
    Learning 21, 1995.

    Examples
    --------
    >>> X = [[t, y] for t in range(-3, 4) for y in range(10)]
    >>> kept = Polynomials(2).compress(X, [y >= t * t for t, y in X])
    >>> Polynomials(2).reconstruct(kept).predict([[2, 4], [2, 3]]).tolist()
    [1, 0]
    """

    def __init__(self, degree: int) -> None:
        degree = whole("degree", degree, limit=MOST_DEGREE)
        super().__init__(degree, 2, Powers(degree))


def _side_by_side(functions: Sequence[Callable[[Any], Any]], X: Floats) -> Any:
    columns = [np.asarray(function(X)) for function in functions]
    if any(column.shape not in ((), (len(X),), (len(X), 1)) for column in columns):
        raise SampleCompError("each of the `features` must give one number for each point")
    return np.column_stack([np.broadcast_to(column.ravel(), len(X)) for column in columns])


def _constant(value: float, X: Floats) -> float:
    return value


class Linear(LinearFamily):
    """Your own linear family: the label of x is 1 where ``offset(x) + w @ features(x) >= 0``.

    The functions get blocks of points as doubles, shaped as X is and filled up with repeats, and may be
    called from several threads. The doubles that they give count as exact. So a point's values must not
    depend on the rest of its block.

    Parameters
    ----------
    features : callable, or list of d callables
        One function that gives an array of shape (m, d) for m points, or a function for each column.
    offset : callable or float
        A function that gives m numbers, or one number for all points. With 0, the family is the signs of
        ``w @ features(x)``.
    dimension : int, optional
        d. By default, one function shows it on the first points that the family is given.

    References
    ----------
    S. Floyd and M. Warmuth, Sample compression, learnability, and the Vapnik-Chervonenkis dimension, Machine
    Learning 21, 1995.

    Examples
    --------
    The points above a wave of any height and phase:

    >>> waves = Linear(lambda X: np.c_[np.sin(X[:, 0]), np.cos(X[:, 0])], lambda X: X[:, 1])
    >>> X = np.random.default_rng(0).uniform(-5, 5, (1000, 2))
    >>> y = X[:, 1] >= 3 * np.sin(X[:, 0] + 1)
    >>> kept = waves.compress(X, y)
    >>> len(kept), waves.dimension, bool((waves.reconstruct(kept).predict(X) == y).all())
    (2, 2, True)
    """

    def __init__(
        self,
        features: Callable[[Any], Any] | Sequence[Callable[[Any], Any]],
        offset: Callable[[Any], Any] | float = 0.0,
        dimension: int | None = None,
    ) -> None:
        if isinstance(features, list | tuple) and features and all(map(callable, features)):
            dimension = len(features) if dimension is None else dimension
            features = partial(_side_by_side, tuple(features))
        if not callable(features):
            raise refusal("features", "a function, or a list of functions", features)
        self._features = features
        self._offset = (
            offset
            if callable(offset)
            else partial(_constant, real("offset", offset, alternative="a function"))
        )
        self._d = None if dimension is None else whole("dimension", dimension, 1, limit=MOST_FEATURES)

    def __repr__(self) -> str:
        return f"Linear(dimension={self._d})"

    @property
    def dimension(self) -> int:  # type: ignore[override]
        """The number of features."""
        if self._d is None:
            raise SampleCompError(
                "the family has seen no point, so it cannot count its features; pass `dimension`"
            )
        return self._d

    def _lifting_on(self, points: Points) -> Lifting:
        lifting = Given(self._features, self._offset, points.flat)
        if self._d is None:
            d = lifting.values(points.rows.take(slice(1)))[1].shape[1]
            self._d = whole("the number of features", d, 1, limit=MOST_FEATURES)
        lifting.d = self._d
        return lifting

    def _dimension_on(self, points: Points) -> int:
        return self._lifting_on(points).d

    def _support(self, points: Points, labels: Bits, among: Bits | None = None) -> Indices:
        lifting, X = self._lifting_on(points), points.rows.take(spread(len(points), 64))
        halves = [lifting.lift(half) for half in np.array_split(X, 2)]
        if not np.array_equal(lifting.lift(X), np.concatenate(halves, axis=1)):
            raise SampleCompError(
                "`features` or `offset` gave one point two values; they must not be random, nor depend on "
                "the other points, as centring does"
            )
        return super()._support(points, labels, among)
