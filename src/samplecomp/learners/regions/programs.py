"""The narrowest band, and the smallest ball, ellipsoid and box, that leave a given number r of rows outside.

The first three are convex programs that pay 1 / (r + 1/2) for each unit by which a row lies outside. Their
multipliers sum to 1, so at most r rows do. Each solver scales the rows that it is given, which moves no
optimum, and sees no others.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from math import ceil, log
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import eigh

from samplecomp.errors import SampleCompError
from samplecomp.learners.compressed import Array, Floats, Indices
from samplecomp.learners.regions import decoders
from samplecomp.learners.regions.interior import minimize
from samplecomp.scenario.picking import Answer
from samplecomp.scenario.scenarios import by_tag
from samplecomp.working_set import Rows

_TOLERANCE = 1e-9  # of the radius
_FLAT = 1e-10  # rows span no direction in which they vary by less than this part of their range
_THICKNESS = 1e-5  # of an ellipsoid in such a direction
Shape = dict[str, Any]


class Solution(NamedTuple):
    """A shape, the distance from its centre that it holds, and the unit of a violation."""

    shape: Shape
    radius: float
    unit: float

    @property
    def reach(self) -> float:
        """The distance up to which a row is not violated."""
        return self.radius + _TOLERANCE * self.unit


def _spanned(X: Floats) -> tuple[Floats, Floats, Floats]:
    """Z of unit covariance, and lengths and orthonormal axes, with X = Z * lengths @ axes for a centred X."""
    left, lengths, axes = np.linalg.svd(X, full_matrices=False)
    rank, root = int(np.count_nonzero(lengths > _FLAT * lengths.max(initial=0))), np.sqrt(len(X))
    return left[:, :rank] * root, lengths[:rank] / root, axes[:rank]


def _ranges(X: Floats) -> tuple[Floats, Floats]:
    if not np.abs(X).max(initial=0) < 1e150:
        raise SampleCompError("this model takes numbers up to 1e150")
    return X.min(axis=0), np.ptp(X, axis=0)


@dataclass(frozen=True)
class Enclosure(ABC):
    """A `scenario.support.Program` that leaves at most `outside` rows out, in a table of `width` columns."""

    width: int
    outside: int
    activity = 1e-7

    @property
    @abstractmethod
    def most_active(self) -> int: ...

    @abstractmethod
    def fit(self, block: Floats, price: float) -> tuple[Shape, float]:
        """The best shape, and the size of the numbers that are rounded in a distance from it."""

    def distances(self, shape: Shape, block: Floats) -> Floats:
        return decoders.distances(shape, block)

    @abstractmethod
    def value(self, shape: Shape, cost: Callable[[int], float], size: float) -> float:
        """The logarithm of what is made least. `cost(p)` is radius^p plus the penalty on distance^p."""

    @property
    def penalty(self) -> float | None:
        return 1 / (self.outside + 0.5) if self.outside else None

    @property
    def least_rows(self) -> int:
        return self.outside + self.most_active

    @property
    def working_size(self) -> int:
        return 4 * self.most_active + 400

    def solve(self, block: Floats, weight: float = 1.0) -> Answer:
        price = min(max(weight / (self.outside + 0.5), 1 / (len(block) - 0.5)), 2)
        with np.errstate(all="ignore"):
            shape, size = self.fit(block, price)
            distances = self.distances(shape, block)
            level = np.sort(distances)[-ceil(1 / price)]

            def cost(power: int) -> float:
                return float(level**power + price * (distances**power - level**power).clip(min=0).sum())

            unit = float(level + 1e-4 * size + 1e-300)
            radius = float(distances[distances <= level + self.activity * unit].max())  # all ties are inside
            value, own = self.value(shape, cost, size), (distances - radius) / unit
        return Answer(Solution(shape, radius, unit), _TOLERANCE, value, own)

    def violations(self, solution: Solution, block: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return (self.distances(solution.shape, block) - solution.radius) / solution.unit


class NarrowestBand(Enclosure):
    """The least t with |w . x + b - y| <= t. A block's last column is y."""

    @property
    def most_active(self) -> int:
        return self.width + 2

    def distances(self, shape: Shape, block: Floats) -> Floats:
        return decoders.without_nan(abs(decoders.centers(shape, block[:, :-1]) - block[:, -1]))

    def fit(self, block: Floats, price: float) -> tuple[Shape, float]:
        origins, spans = _ranges(block)
        varies, y = np.flatnonzero(spans[:-1]), block[:, -1] - origins[-1]
        X = (block[:, varies] - origins[varies]) / spans[varies]
        Z, lengths, axes = _spanned(X - X.mean(axis=0))
        Z = np.column_stack([Z, np.ones(len(Z))])
        rough = y @ Z / len(Z)  # least squares, so that the solver works at the scale of what is left
        scale = float(abs(left := y - Z @ rough).mean()) or 1e-300
        A = np.column_stack([np.r_[Z, -Z], np.full(2 * len(Z), -1.0)])
        cost, flat = np.eye(A.shape[1])[-1], np.zeros((A.shape[1],) * 2)
        found = (
            rough + scale * minimize(lambda _: (cost, flat), A, np.r_[left, -left] / scale, price, cost)[:-1]
        )
        weights = np.zeros(block.shape[1] - 1)
        weights[varies] = found[:-1] / lengths @ axes
        height = float(origins[-1] + found[-1] - X.mean(axis=0) @ weights[varies])
        shape: Shape = {
            "origins": origins[:-1],
            "units": np.where(spans, spans, 1)[:-1],
            "weights": weights,
            "height": height,
        }
        return shape, abs(height) + float(abs(weights) @ (1 + abs(origins[:-1]) / shape["units"]))

    def value(self, shape: Shape, cost: Callable[[int], float], size: float) -> float:
        return log(cost(1)) if cost(1) > 1e-13 * size + 1e-290 else -700.0


class SmallestBall(Enclosure):
    """The least |c|^2 + s with |x|^2 - 2 x . c <= s, which is the squared radius."""

    @property
    def most_active(self) -> int:
        return self.width + 1

    def fit(self, block: Floats, price: float) -> tuple[Shape, float]:
        origins = _ranges(block)[0]
        mean = origins + (block - origins).mean(axis=0)
        Z, lengths, axes = _spanned(block - mean)
        Z *= lengths / (scale := float(np.hypot.reduce(lengths, initial=0)) or 1.0)
        last = np.eye(len(lengths) + 1)[-1]
        curvature, A = np.diag(2 - 2 * last), np.column_stack([-2 * Z, np.full(len(Z), -1.0)])
        found = minimize(lambda x: (curvature @ x + last, curvature), A, -(Z * Z).sum(axis=1), price, last)
        return {"center": mean + scale * found[:-1] @ axes}, float(abs(mean).max())

    def value(self, shape: Shape, cost: Callable[[int], float], size: float) -> float:
        return log(cost(2)) if cost(2) > (1e-13 * size) ** 2 else -1400.0


class SmallestEllipsoid(Enclosure):
    """The least t - ln det H with q' H q <= t, for q = (x, 1), within the affine hull of the rows."""

    @property
    def most_active(self) -> int:
        return self.width * (self.width + 3) // 2

    def fit(self, block: Floats, price: float) -> tuple[Shape, float]:
        origins, spans = _ranges(block)
        units = np.where(spans > 0, spans, 1e-4 * abs(origins) + 1e-100)
        X = (block - origins) / units
        Z, lengths, axes = _spanned(X - X.mean(axis=0))
        Q, n = np.column_stack([Z, np.ones(len(Z))]), len(lengths) + 1
        i, j = np.triu_indices(n)  # x holds these entries of H, and then t
        times = np.where(i == j, 1.0, 2.0)

        def matrix(x: Floats) -> Floats:
            H = np.empty((n, n))
            H[i, j] = H[j, i] = x[:-1]
            return H

        def derivatives(x: Floats) -> tuple[Floats, Floats]:
            K = np.linalg.inv(matrix(x))
            hessian = (K[i][:, i] * K[j][:, j] + K[i][:, j] * K[j][:, i]) * np.outer(times, times / 2)
            return np.append(-times * K[i, j], 1), np.pad(hessian, (0, 1))

        def longest_step(x: Floats, move: Floats) -> float:
            """No axis of H may change by more than half, so that Newton's model of the cost stays good."""
            return 0.5 / max(float(abs(eigh(matrix(move), matrix(x), eigvals_only=True)).max()), 1e-9)

        A = np.column_stack([Q[:, i] * Q[:, j] * times, np.full(len(Q), -1.0)])
        H = matrix(
            minimize(derivatives, A, np.zeros(len(Q)), price, np.append((i == j) / 2, n), longest_step)
        )
        # The transform is the symmetric root of the quadratic form, which does not depend on the axes found.
        turn, stretches, _ = np.linalg.svd(np.linalg.cholesky(H[:-1, :-1]) / lengths[:, None])
        own = turn.T @ axes
        transform = (own.T * stretches) @ own + (np.eye(len(units)) - axes.T @ axes) / _THICKNESS * (
            n <= len(units)
        )
        center = X.mean(axis=0) - np.linalg.solve(H[:-1, :-1], H[:-1, -1]) * lengths @ axes
        edges = np.linalg.qr((own * units).T[np.argsort(-units)]).R.diagonal()
        log_volume = float(np.log(abs(edges) / stretches).sum()) - 1000 * (len(units) + 1 - n)
        return {
            "origins": origins,
            "units": units,
            "center": center,
            "transform": transform,
            "log_volume": log_volume,
        }, 1.0

    def value(self, shape: Shape, cost: Callable[[int], float], size: float) -> float:
        return float(2 * shape["log_volume"] + cost(2))


def trimmed_box(rows: Rows, count: int) -> tuple[Indices, Shape]:
    """Tukey's box: each side in turn takes its part of `count` from the outermost rows that are left.

    A side stands at the last row that it takes. Ties go by tag, so deleting other rows changes nothing.
    """
    n = rows.shape[1]
    is_taken, sides = np.zeros(len(rows), np.bool_), np.empty((n, 2))
    for j in range(n):
        column = (rows.skim if j else rows.map)(lambda block, j=j: block[:, j].copy())
        for side, sign in enumerate((1, -1)):
            share = (count + 2 * j + side) // (2 * n)
            values: Array = np.where(is_taken, np.inf, sign * column)
            last = np.partition(values, share - 1)[share - 1]
            taken = np.concatenate([np.flatnonzero(values < last), by_tag(np.flatnonzero(values == last))])
            is_taken[taken[:share]], sides[j, side] = True, sign * last
    return np.flatnonzero(is_taken), {"lower": sides[:, 0], "upper": sides[:, 1]}
