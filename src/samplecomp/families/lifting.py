"""The lift of a point x, which is the vector (g(x), f(x)) of a linear family, in doubles and exactly."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from operator import mul
from typing import Any, NamedTuple

import numpy as np

from samplecomp.errors import SampleCompError
from samplecomp.families.exact import Digits, ExactRows, carried, difference, row_products, split
from samplecomp.runtime.threads import slices
from samplecomp.working_set.rows import Array, Floats

TINY = 1e-300  # This is more than underflow can take from any sum here.
_ROWS_A_CALL = 1536  # This is a multiple of the numbers of rows that BLAS works on at once.
_NOT_REAL = "`features` and `offset` must give finite real numbers for every point"
_HUGE = 2**1023
_EXACT_CELLS = 1 << 16  # The digits of so many cells stay in the cache.
Parts = list[tuple[Sequence[int], Digits]]


class Estimate(NamedTuple):
    """Each score lies within `error` of `values` - `level`. Where the error is NaN, nothing is known."""

    values: Floats
    level: float
    error: Any


class Lifting(ABC):
    """A family's g and f, of which there are d. Place 0 of a lift holds g.

    If the family is `movable`, then measuring all points from another origin changes only the coordinates of
    its members. That keeps the lifts of points with a huge offset from cancelling.
    """

    d: int
    movable = True

    @property
    def rounding(self) -> float:
        """A bound on the relative error of a lift's entry, together with that of a sum of d + 1 products."""
        return (2 * self.d + 8) * 2.0**-52

    @abstractmethod
    def lift(self, X: Floats) -> Floats:
        """The lifts, with a column for each row of X."""

    @abstractmethod
    def exact_lift(self, X: Floats, origin: Floats | None) -> ExactRows:
        """The lifts of X - origin."""

    def zero_member(self, origin: list[Fraction]) -> list[Any]:
        """The w that the member with w = 0 has when points are measured from `origin`."""
        return [0] * (self.d - 1) + [origin[-1]]

    def estimate(self, X: Floats, weights: Floats, radii: Floats, by_row: bool | None) -> Estimate:
        """The scores of any vector within `radii` of `weights`.

        A bound `by_row` is tighter than one for all rows, and may cost more. With None, no bound is wanted.
        """
        lifts = self.lift(X)
        return Estimate(weights @ lifts, 0.0, radii @ np.abs(lifts, out=lifts) + TINY)

    def is_whole(self, X: Floats) -> bool:
        """Whether the lifts of the rows are known to be whole numbers."""
        return bool((np.trunc(X[:8]) == X[:8]).all() and (np.trunc(X) == X).all())

    def _with_constant(self, parts: Parts, n: int) -> ExactRows:
        return ExactRows([*parts, ([self.d], {0: np.ones((n, 1))})], n, self.d + 1)


class Affine(Lifting):
    """g is the last coordinate, and f is the others and 1."""

    def __init__(self, width: int) -> None:
        self.d, self._places = width, np.arange(1, width + 1) % width

    def lift(self, X: Floats) -> Floats:
        lifts = np.empty((self.d + 1, len(X)))
        lifts[0], lifts[1:-1], lifts[-1] = X[:, -1], X[:, :-1].T, 1
        return lifts

    def exact_lift(self, X: Floats, origin: Floats | None) -> ExactRows:
        return self._with_constant([(self._places.tolist(), difference(X, origin))], len(X))

    def estimate(self, X: Floats, weights: Floats, radii: Floats, by_row: bool | None) -> Estimate:
        values = X @ weights[self._places]
        if by_row is None:
            return Estimate(values, -weights[-1], 0.0)
        if by_row:
            return Estimate(values, -weights[-1], abs(X) @ radii[self._places] + radii[-1])
        cells = X.ravel("K")
        reach = (cells.dot(cells) + TINY) ** 0.5  # No cell is larger than the norm of them all.
        return Estimate(values, -weights[-1], sum(radii[:-1].tolist()) * reach + radii[-1])


class Squares(Lifting):
    """g is -|x|^2, and f is x and 1."""

    _scale = 1  # -g is at least so many times |x|^2.

    def __init__(self, width: int) -> None:
        self.d = width + 1

    def _squares(self, X: Floats) -> Floats:
        """-g. On short rows einsum is the slower way."""
        squares: Floats = np.square(X) @ np.ones(self.d - 1) if self.d <= 5 else np.einsum("ij,ij->i", X, X)
        return squares

    def _exact_squares(self, digits: Digits) -> Digits:
        return row_products(digits, digits)

    def _slopes(self, x: list[Fraction]) -> list[Fraction]:
        """Half the gradient of -g."""
        return x

    def lift(self, X: Floats) -> Floats:
        lifts = np.empty((self.d + 1, len(X)))
        lifts[0], lifts[1:-1], lifts[-1] = -self._squares(X), X.T, 1
        return lifts

    def exact_lift(self, X: Floats, origin: Floats | None) -> ExactRows:
        digits = difference(X, origin)
        g = {level: -digit for level, digit in self._exact_squares(digits).items()}
        return self._with_constant([([0], g), (range(1, self.d), digits)], len(X))

    def zero_member(self, origin: list[Fraction]) -> list[Any]:
        slopes = self._slopes(origin)
        return [*(-2 * slope for slope in slopes), -sum(map(mul, origin, slopes))]

    def estimate(self, X: Floats, weights: Floats, radii: Floats, by_row: bool | None) -> Estimate:
        squares = self._squares(X)
        if by_row:
            error = radii[0] * squares + abs(X) @ radii[1:-1]
        else:
            top = squares.max(initial=0) + TINY
            error = radii[0] * top + sum(radii[1:-1].tolist()) * (top / self._scale) ** 0.5
        squares *= -weights[0]
        squares += X @ weights[1:-1]
        return Estimate(squares, -weights[-1], error + radii[-1])


class StretchedSquares(Squares):
    """g is -|a|^2 |x|^2 - (a . x)^2 for a = (1, 2, 3, ...), and f is x and 1.

    The first term alone is affine on 0/1 rows and on rows of unit length, so that one member would tie them
    all. It is never the smaller term, which keeps the relative error of g within `rounding`.
    """

    def __init__(self, width: int) -> None:
        super().__init__(width)
        self._a = np.arange(1.0, width + 1)
        self._scale = int(self._a @ self._a)

    def _squares(self, X: Floats) -> Floats:
        squares, along = super()._squares(X), X @ self._a
        squares *= self._scale
        along *= along
        squares += along
        return squares

    def _exact_squares(self, digits: Digits) -> Digits:
        along = carried((level, digit @ self._a[:, None]) for level, digit in digits.items())
        scaled = [(level, digit * self._scale) for level, digit in row_products(digits, digits).items()]
        return carried([*carried(scaled).items(), *row_products(along, along).items()])

    def _slopes(self, x: list[Fraction]) -> list[Fraction]:
        along = sum(i * cell for i, cell in enumerate(x, 1))
        return [self._scale * cell + i * along for i, cell in enumerate(x, 1)]


class Powers(Lifting):
    """For the point (t, y), g is y, and f is the powers of t from the highest down to 1."""

    def __init__(self, degree: int) -> None:
        self.d = degree + 1

    def lift(self, X: Floats) -> Floats:
        lifts = np.empty((self.d + 1, len(X)))
        lifts[0], lifts[-1] = X[:, 1], 1
        for place in range(self.d - 1, 0, -1):
            np.multiply(lifts[place + 1], X[:, 0], out=lifts[place])
        return lifts

    def exact_lift(self, X: Floats, origin: Floats | None) -> ExactRows:
        t, y = (difference(X[:, [j]], None if origin is None else origin[[j]]) for j in range(2))
        parts: Parts = [([0], y)]
        for place in range(self.d - 1, 0, -1):
            parts.append(([place], t if len(parts) == 1 else row_products(parts[-1][1], t)))
        return self._with_constant(parts, len(X))


class Given(Lifting):
    """The user's own functions, whose doubles count as exact. If `flat`, they take one vector of points.

    They always get arrays of one shape, because BLAS rounds a row's products differently in other shapes.
    """

    movable = False

    def __init__(
        self, features: Callable[[Floats], Any], offset: Callable[[Floats], Any], flat: bool
    ) -> None:
        self._features, self._offset, self._flat = features, offset, flat

    def is_whole(self, X: Floats) -> bool:
        return super().is_whole(self.lift(X))

    def values(self, X: Floats) -> tuple[Floats, Floats]:
        """g, and f with a row for each point, on the rows of X repeated to make a full call."""
        n = _ROWS_A_CALL
        full = np.ascontiguousarray(X) if len(X) == n else X.take(np.arange(n) % len(X), axis=0)
        shown = full[:, 0] if self._flat else full.view()
        shown.flags.writeable = False
        g, f = np.asarray(self._offset(shown)), np.asarray(self._features(shown))
        if f.ndim not in (1, 2) or len(f) != n:
            raise SampleCompError(f"for m = {n} points, `features` gave the shape {f.shape}, not (m, d)")
        if g.shape not in ((), (n,), (n, 1)):
            raise SampleCompError(f"for m = {n} points, `offset` gave the shape {g.shape}, not (m,)")
        if not {g.dtype.kind, f.dtype.kind} <= set("biuf"):
            raise SampleCompError(_NOT_REAL)
        return g.ravel(), f.reshape(n, -1)

    def lift(self, X: Floats) -> Floats:
        lifts = np.empty((self.d + 1, len(X)))
        for part in slices(len(X), _ROWS_A_CALL):
            (g, f), n = self.values(X[part]), part.stop - part.start
            if f.shape[1] != self.d:
                raise SampleCompError(f"`features` gave {f.shape[1]} columns, and the family has {self.d}")
            lifts[0, part], lifts[1:, part] = g[:n], f[:n].T
        if not np.isfinite(lifts).all():
            raise SampleCompError(_NOT_REAL)
        return lifts

    def exact_lift(self, X: Floats, origin: Floats | None) -> ExactRows:
        return ExactRows([(range(self.d + 1), split(self.lift(X).T))], len(X), self.d + 1)


def _is_far(X: Floats) -> bool:
    if all(abs(a) <= 256 * abs(a - b) for a, b in zip(X[0].tolist(), X[-1].tolist(), strict=True)):
        return False  # Two rows usually tell.
    return bool((abs(X[0]) > 256 * abs(X - X[0]).max(axis=0)).any())


class Frame:
    """A lifting with an origin: the first of some points if they are far from 0 for their spread, or None."""

    def __init__(self, lifting: Lifting, X: Floats) -> None:
        far = lifting.movable and len(X) > 1 and _is_far(X)
        self.lifting, self.origin = lifting, X[0] if far else None

    def moved(self, X: Floats) -> Floats:
        """X as measured from the origin."""
        if self.origin is None:
            return X
        moved = np.tile(self.origin, (len(X), 1))  # NumPy is slow to broadcast a short row.
        np.subtract(X, moved, out=moved)
        return moved

    def lift(self, X: Floats) -> Floats:
        return self.lifting.lift(self.moved(X))

    def exact_lift(self, X: Floats) -> ExactRows:
        return self.lifting.exact_lift(X, self.origin)

    def exact_scores(self, X: Floats, weights: Floats) -> Floats:
        return np.concatenate([part.scores(weights) for part in self._exact_parts(X, 1)])

    def exact_signs(self, X: Floats, edges: Array) -> Floats:
        """For each of some whole vectors, numbers with the signs of its products with the lifts."""
        return np.concatenate([part.dot(edges).values for part in self._exact_parts(X, len(edges))], axis=1)

    def _exact_parts(self, X: Floats, results: int) -> Iterator[ExactRows]:
        return (
            self.exact_lift(X[part]) for part in slices(len(X), _EXACT_CELLS // max(results, self.lifting.d))
        )

    @cached_property
    def zero_member(self) -> list[Any]:
        """(1, w) for the member whose own w is 0, exactly. The anchors fix w to this."""
        if self.origin is None:
            return [1] + [0] * self.lifting.d
        return [1, *self.lifting.zero_member(list(map(Fraction, self.origin.tolist())))]

    def rounded_zero_member(self) -> list[float]:
        return [float(entry) if -_HUGE < entry < _HUGE else np.nan for entry in self.zero_member]
