"""The (w, b) that makes |w|^2 / 2 + cost * b least, by Goldfarb and Idnani's dual active-set method.

The method keeps a set of independent constraints that hold with equality and have positive multipliers.
When no other constraint is violated, that set is a basis: it alone determines the optimum.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import qr, qr_delete
from scipy.linalg.lapack import dtrtrs

from samplecomp.learners.compressed import Array, Floats, Indices
from samplecomp.runtime.progress import task

EPSILON = 2.0**-52


class _ActiveSet:
    """The optimum u = (w, b) under the active constraints, whose normals are the columns of Q R."""

    def __init__(self, normals: Floats, levels: Floats, cost: float) -> None:
        self.normals, self.levels = normals, levels
        n, most = normals.shape[1], min(normals.shape)
        self.Q, self.R = np.zeros((n, most), order="F"), np.zeros((most, most), order="F")
        self.u, self.multipliers = np.zeros(n), np.zeros(most + 1)
        self.rows: list[int] = []
        # b needs one active constraint to pin it down. The row at the origin does that with w = 0.
        origin = int(normals[:, -1].argmax())
        self.u[-1], self.multipliers[0] = levels[origin], cost
        self._append(origin, np.zeros(0), normals[origin])

    def _append(self, row: int, along: Floats, across: Floats) -> None:
        k, length = len(self.rows), np.sqrt(across @ across)
        self.Q[:, k], self.R[:k, k], self.R[k, k] = across / length, along, length
        self.rows.append(row)

    def _remove(self, place: int) -> None:
        k = len(self.rows)
        if place < k - 1:
            Q, R = self.Q[:, :k], self.R[:k, :k]
            Q, R = qr_delete(Q, R, place, which="col", overwrite_qr=True, check_finite=False)
            self.Q[:, : k - 1], self.R[: k - 1, : k - 1] = Q[:, : k - 1], R[: k - 1]
        self.multipliers[place:k] = self.multipliers[place + 1 : k + 1]
        del self.rows[place]

    def _split(self, normal: Floats) -> tuple[Floats, Floats]:
        """Coordinates in the span of the active normals, and the rest: zero if it is only rounding."""
        Q = self.Q[:, : len(self.rows)]
        along = normal @ Q
        across = normal - Q @ along
        again = across @ Q  # With only one pass, Q loses its orthogonality within a few hundred exchanges.
        across -= Q @ again
        if Q.shape[1] == len(normal) or across @ across <= (16 * EPSILON) ** 2 * (normal @ normal):
            across[:] = 0
        return along + again, across

    def _directions(self, along: Floats, across: Floats) -> tuple[Floats, Floats, float]:
        """Per unit of a new multiplier: the move of u, the fall of the others, and the gain in slack."""
        k = len(self.rows)
        last = self.Q[-1, :k]
        shift = across[-1] / (last @ last)
        move = across - shift * (self.Q[:, :k] @ last)
        move[-1] += shift
        return move, dtrtrs(self.R[:, :k], along + shift * last)[0], across @ across + shift * across[-1]

    def enforce(self, row: int) -> bool:
        """Make a violated constraint active, dropping those in its way. False if it cannot be met."""
        normal = self.normals[row]
        self.multipliers[len(self.rows)] = 0
        while self.rows:
            k, (along, across) = len(self.rows), self._split(normal)
            move, fall, gain = self._directions(along, across)
            full = (self.levels[row] - normal @ self.u) / gain if gain > 0 else np.inf
            room = np.where(fall > 0, self.multipliers[:k] / fall, np.inf)
            place = int(room.argmin())
            step = min(full, room[place])
            if not step < np.inf:
                return False
            self.u += step * move
            self.multipliers[:k] -= step * fall
            self.multipliers[k] += step
            if step == full:
                self._append(row, along, across)
                return True
            self._remove(place)
        return False


def signed_normals(points: Floats, signs: Array) -> tuple[Floats, float]:
    """sign * (point, 1) for each point, measured from the first positive one, and the unit of length used."""
    normals = np.empty((len(points), points.shape[1] + 1), order="F")
    centred = np.subtract(points, points[signs.argmax()], out=normals[:, :-1])
    unit = max(centred.max(initial=0), -centred.min(initial=0))
    centred /= unit
    normals[:, -1] = 1
    normals *= signs[:, None]
    return normals, unit


def find_basis(
    normals: Floats,
    levels: Floats,
    first: int,
    *,
    cost: float = 0.0,
    most_rows: float = np.inf,
    most_norm: float = np.inf,
) -> Indices | None:
    """The constraints that determine the optimum under ``normals @ (w, b) >= levels``, for `signed_normals`.

    The `first` constraints are settled before the others, which saves most steps when they were the basis of
    a similar problem. None if the constraints cannot be met, or if the method passes `most_rows` active
    constraints or the squared norm `most_norm`.
    """
    reach = np.maximum(normals.max(axis=0), -normals.min(axis=0)) * (32 * EPSILON)
    if not np.isfinite(reach).all():  # the points coincide, or their distances overflow
        return None
    active = _ActiveSet(normals, levels, cost)

    def settle(count: int, advance: Callable[[float], None]) -> bool:
        for _ in range(100 * min(normals.shape) + 200):  # far more steps than any but a cycle takes
            slack = normals[:count] @ active.u - levels[:count]
            slack[active.rows] = 0
            row, w = int(slack.argmin()), active.u[:-1]
            if slack[row] >= -(np.abs(active.u) @ reach):
                return True
            if w @ w > most_norm or not active.enforce(row) or len(active.rows) > most_rows:
                break
            advance(1)
        return False

    with task("Finding the rows to keep") as advance:
        if not (settle(first, advance) and settle(len(levels), advance)):
            return None
    firm = active.multipliers[: len(active.rows)] > 0
    return np.array(active.rows, np.intp)[firm]


def solve_equalities(normals: Floats, levels: Floats) -> tuple[Floats, Floats]:
    """The u of least norm with ``normals @ u == levels``, and the a with ``u == a @ normals``."""
    k, n = normals.shape
    if k > n or not np.isfinite(normals).all():
        raise np.linalg.LinAlgError("the kept rows are too many, or too large, to be independent")
    u, a = np.zeros(n), np.zeros(k)
    if k:
        # Householder's method copes with columns on very different scales when the largest come first.
        order = np.argsort(-np.abs(normals).max(axis=0), kind="stable")
        Q, R, pivots = qr(normals.T[order], mode="economic", pivoting=True, check_finite=False)
        if not R.diagonal().all():
            raise np.linalg.LinAlgError("the kept rows are not independent")
        for _ in range(2):
            coordinates = dtrtrs(R, (levels - normals @ u)[pivots], trans=1)[0]
            u[order] += Q @ coordinates
            a[pivots] += dtrtrs(R, coordinates)[0]
    return u, a
