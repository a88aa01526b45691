"""A family of `samplecomp.families` as a classifier, which sets rows aside where no member fits them all."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, Self

import numpy as np

from samplecomp.errors import UnrealizableSampleError
from samplecomp.families import Family, Intervals, Linear
from samplecomp.families.lifting import Frame
from samplecomp.families.linear import LinearFamily
from samplecomp.families.naming import name_of
from samplecomp.families.noise import best_intervals, fitted_rows
from samplecomp.families.points import RowPoints
from samplecomp.learners.compressed import Array, Embedded, Floats
from samplecomp.learners.fitted import FittedModel
from samplecomp.learners.geometry.base import Points, SurfaceClassifier
from samplecomp.learners.geometry.guide import Features, guiding_sample, standardised
from samplecomp.learners.member import Member, family_of
from samplecomp.working_set import Rows


def _centred_lifts(frame: Frame, centre: Any, block: Floats) -> Floats:
    return centre(frame.lift(block).T)  # type: ignore[no-any-return]


class FamilyClassifier(SurfaceClassifier, name="family"):
    """A member of a family, kept as at most d unlabeled rows, for any two classes and for noisy labels.

    Either class may be the family's label 1. Where no member fits every row, it sets rows aside, and its
    errors count in the certificate. A gap is refused.

    Parameters
    ----------
    family : Family or str
        A family of `samplecomp.families`, which gets the rows as doubles. Or one of the names "halfspaces",
        "positive-halfspaces", "balls", "intervals:K" and "polynomials:DEGREE".

    Attributes
    ----------
    inside_
        The class that is the family's label 1.
    predictor_ : families.Predictor or None
        What the kept rows stand for. It is None where a constant is better.

    References
    ----------
    D. Kuzmin and M. Warmuth, "Unlabeled compression schemes for maximum classes", COLT 2005.

    Examples
    --------
    >>> X, y = [[x] for x in range(40)], ["in" if 10 <= x < 30 and x != 20 else "out" for x in range(40)]
    >>> model = FamilyClassifier("intervals:1").fit(X, y)
    >>> model.predictor_.kept.tolist(), model.n_errors_
    ([[10.0], [30.0]], 1)
    """

    decoder = Member
    missing = "refuse"

    def __init__(self, family: Family | str = "halfspaces") -> None:
        self.family = family

    def settings(self) -> dict[str, Any]:
        family = family_of(self.family, None)
        return {"family": name_of(family) or Embedded(family), "missing": self.missing}

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        given = settings.get("family", cls().family)
        return cls(given.estimator if isinstance(given, Embedded) else given)

    def separate(self, points: Points, signs: Array, hint: Array | None) -> Iterable[FittedModel]:
        for inside in 1, 0:
            yield from self._fit(points, inside, None if hint is None else signs != 0)

    def _fit(self, points: Points, inside: int, trusted: Array | None) -> list[FittedModel]:
        """The model that fits the `trusted` rows, or else all rows, if there is one."""
        family, labels = family_of(self.family, points.rows.shape[1]), points.sample.targets == inside
        with suppress(UnrealizableSampleError):
            rows = np.sort(family._support(RowPoints(points.rows), labels, trusted))
            return [points.keep(rows, {"inside": inside}, labeled=False, exact=trusted is None)]
        return []

    def features(self, rows: Rows) -> Features:
        family, sample = family_of(self.family, rows.shape[1]), rows.take(guiding_sample(*rows.shape))
        assert isinstance(family, LinearFamily)
        frame = Frame(family._lifting_on(RowPoints(rows)), sample)
        scaled = standardised(frame.lift(sample).T)
        return Features(partial(_centred_lifts, frame, scaled.lift), scaled.scaling, scaled.width)

    def inexact_fits(self, points: Points) -> Iterable[FittedModel]:
        family, rows = family_of(self.family, points.rows.shape[1]), RowPoints(points.rows)
        if isinstance(family, LinearFamily):
            yield from super().inexact_fits(points)
            if not isinstance(family, Linear):  # The guide has an intercept, which a user's family may lack.
                return
        for inside in 1, 0:
            labels, trusted = points.sample.targets == inside, np.zeros(len(rows), np.bool_)
            if isinstance(family, Intervals):
                trusted[best_intervals(family._size, rows, labels)] = True
            else:
                trusted[fitted_rows(family, rows, labels)] = True
            yield from self._fit(points, inside, trusted) if trusted.any() else ()
