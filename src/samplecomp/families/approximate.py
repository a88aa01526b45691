"""A vertex in doubles, with proved bounds on their errors. `vertex.py` defines the terms."""

from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from samplecomp.families.exact import whole_multiple
from samplecomp.families.lifting import TINY, Estimate, Frame
from samplecomp.families.points import Bits
from samplecomp.working_set.rows import Floats, Indices

_NOISE = 1e-9  # A part so small is guessed to be 0. No result rests on such a guess.
_EXACT_ERROR = 2.0**-48  # This bounds the relative error of `ExactRows.scores`.


class Enclosure(NamedTuple):
    """A vector that lies within `radii` of `weights`, none of which is above 1 in size.

    The radii also cover the rounding in a product of the weights with a lift.
    """

    weights: Floats
    radii: Floats


class Approximation:
    """The vertex of at least one kept point, if its `free` places are known, and the points' `own` labels.

    It raises `np.linalg.LinAlgError` unless doubles prove that the points are independent on those places,
    and that every point's edge moves the first of them.
    """

    def __init__(self, frame: Frame, kept: Floats, lifts: Floats, free: slice | Indices) -> None:
        self._frame, self._kept, self._lifts, self._free = frame, kept, lifts, free
        (k, width), rounding = lifts.shape, frame.lifting.rounding
        self.slots = list(range(width)[free]) if isinstance(free, slice) else free.tolist()
        edges, radii, first = np.zeros((width, k + 1)), np.zeros(width), self.slots[0]
        edges[free, 1:] = self._inverse = inverse = np.linalg.inv(lifts[:, free])
        edges[:, 0] = self._zero = frame.rounded_zero_member()
        self._weights = weights = edges[:, 0]
        weights[free] = 0
        weights[free] = inverse.dot(-lifts.dot(weights))
        # Column 0 of `defects` bounds the kept points' true scores, and the rest bounds the G for which the
        # true matrix times `inverse` is I - G. The true inverse is then `inverse` (I + G + G^2 + ...).
        products, sizes = lifts.dot(edges), abs(edges)
        products.flat[1 :: k + 2] -= 1
        self._doubts = rounding * abs(lifts) + TINY
        defects = abs(products) + self._doubts.dot(sizes)
        self._norm, self._lengths = float(defects[:, 1:].sum()), sizes[free, 1:].sum(axis=1)
        radii[free] = self._lengths * (2 * defects[:, 0].max())
        height, radius = weights[first] - self._zero[first], radii[first]
        radii += rounding * sizes[:, 0]
        is_sure = self._norm < 0.25 and sizes[first, 1:].min() > 2 * self._norm * self._lengths[0]
        if not (is_sure and sum(radii.tolist()) < np.inf):
            raise np.linalg.LinAlgError
        margin = rounding * abs(self._zero[first]) + TINY
        if not abs(height) > radius + margin:
            step, errors = self.correction
            margin += errors[first] + rounding * abs(height)
            if not abs(height := height + step[first]) > margin:
                raise np.linalg.LinAlgError
        top = max(sizes[:, 0].tolist())
        self.score = Enclosure(weights / top, radii * (2 / top) + TINY)
        self.own: Bits = inverse[0] > 0 if height > 0 else inverse[0] < 0

    def depends_on_later(self, place: int) -> bool:
        """Whether, on the kept points, a feature is exactly a simple combination of the later free ones."""
        edge, sizes = np.zeros(len(self._weights)), abs(self._lifts).max(axis=0)
        edge[self._free] = (self._inverse @ -self._lifts[:, place]).astype(np.float32)
        edge[abs(edge) * sizes <= _NOISE * sizes[place]] = 0
        edge[:place], edge[place] = 0, 1
        if not np.isfinite(edge).all():
            return False
        return not self._frame.exact_signs(self._kept, whole_multiple(edge.tolist())[None]).any()

    @cached_property
    def correction(self) -> Enclosure:
        """The true vertex less this one, from the exact scores that this one gives the kept points."""
        step, radii = np.zeros((2, len(self._weights)))
        scores = self._frame.exact_scores(self._kept, self._weights)
        step[self._free] = self._inverse @ -scores
        defects = abs(self._lifts @ step + scores) + self._doubts @ abs(step) + 2 * _EXACT_ERROR * abs(scores)
        radii[self._free] = self._lengths * 2 * (defects.max() + TINY)
        radii = 2 * (radii + self._frame.lifting.rounding * abs(step)) + TINY
        return Enclosure(step, radii if abs(step).max() <= 1 else np.full_like(radii, np.inf))

    def corrected(self, X: Floats) -> Estimate:
        """The scores of the rows, to about twice the digits of a double."""
        scores = self._frame.exact_scores(X, self._weights)
        values, level, error = self._frame.lifting.estimate(self._frame.moved(X), *self.correction, True)
        return Estimate(scores + (values - level), 0.0, error + 2 * _EXACT_ERROR * abs(scores))

    def heights(self) -> Floats:
        """What each anchor scores at the corrected vertex."""
        return (self._weights - self._zero + self.correction.weights)[1:]

    def edge_signs(self, x: Floats) -> Floats | None:
        """The sign of the change in x's score along each edge, if no anchor is left and no sign is open."""
        if len(self.slots) < self._frame.lifting.d:
            return None
        features = self._frame.lift(x[None])[1:, 0]
        error = (
            2 * (self._norm + self._frame.lifting.rounding) * (abs(features) + TINY) @ self._lengths + TINY
        )
        return np.sign(changes) if (abs(changes := features @ self._inverse) > error).all() else None


def _independent_places(lifts: Floats) -> Indices:
    """A guess at the free places: from the last down, each feature that the ones before it do not give."""
    rest, places = lifts / (abs(lifts).max(axis=0) + TINY), list[int]()
    for place in range(lifts.shape[1] - 1, 0, -1):
        if len(places) < len(lifts) and (length := np.linalg.norm(column := rest[:, place])) > _NOISE:
            rest = rest - np.outer(column, column @ rest / length**2)
            places.append(place)
    return np.array(places[::-1], np.intp)


def approximation(frame: Frame, kept: Floats) -> Approximation | None:
    """The vertex of some kept points, if doubles can prove it. A constant or repeated column is no bar."""
    lifts = frame.lift(kept).T
    with suppress(np.linalg.LinAlgError):
        return Approximation(frame, kept, lifts, slice(-len(kept), None))
    if len(free := _independent_places(lifts)) == len(kept):
        with suppress(np.linalg.LinAlgError):
            found = Approximation(frame, kept, lifts, free)
            if all(map(found.depends_on_later, set(range(free[0], lifts.shape[1])).difference(found.slots))):
                return found
    return None
