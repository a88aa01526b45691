"""How the box, the widest margin and the ball choose a model."""

import warnings
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from samplecomp.errors import SampleCompError
from samplecomp.learners.base import CompressionClassifier
from samplecomp.learners.compressed import Array, Floats, Indices
from samplecomp.learners.fitted import FittedModel, Sample
from samplecomp.learners.geometry.guide import Features, guided_margins, trusted_rows
from samplecomp.learners.geometry.points import as_rows, fill_from, typical_rows
from samplecomp.learners.geometry.shape import signs_of
from samplecomp.learners.theorems import SEARCH_DELTA, BinomialTail, WaitAndJudge
from samplecomp.runtime.arguments import real
from samplecomp.runtime.threads import one_blas_thread
from samplecomp.working_set import GapError, Rows

_MANY_ROWS = 200  # A program that keeps more is slow.


@dataclass(frozen=True, eq=False)
class Points:
    """A sample as points. The rows that fill its gaps are kept in any case, and take no part in the shape."""

    sample: Sample
    rows: Rows
    fill_rows: Indices | None = None
    gaps: Sequence[int] = ()

    @property
    def signs(self) -> Array:
        signs = signs_of(self.sample.targets)
        signs[[] if self.fill_rows is None else self.fill_rows] = 0
        return signs

    def keep(
        self, rows: Any, message: Mapping[str, Any], labeled: bool = True, exact: bool = False
    ) -> FittedModel:
        """The model of these rows. It gets the wait-and-judge bound if it is `exact` and makes no error."""
        if self.fill_rows is not None:
            rows, exact = np.union1d(np.asarray(rows, np.intp), self.fill_rows), False
            message = {**message, "fill_rows": np.searchsorted(rows, self.fill_rows)}
        model = self.sample.keep(
            rows, message, labeled=labeled, theorem=(WaitAndJudge if exact else BinomialTail).name
        )
        return model.under(BinomialTail.name) if exact and model.errors else model


class GeometricClassifier(CompressionClassifier):
    """A learner of shapes. It fits every row if it can, and otherwise sets rows aside as errors.

    Half of delta goes to the wait-and-judge bound, for an exact fit with a unique basis, and half to the
    binomial tail, for everything else.
    """

    multiclass: ClassVar[bool] = False
    missing: float | str | None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.missing != "refuse"
        return tags

    @abstractmethod
    def exact_fits(self, points: Points) -> Iterable[FittedModel]:
        """Shapes that should fit every row."""

    @abstractmethod
    def inexact_fits(self, points: Points) -> Iterable[FittedModel]:
        """Shapes that fit most rows."""

    def settings(self) -> dict[str, Any]:
        if self.missing not in (None, "refuse"):
            real("missing", self.missing, alternative='None or "refuse"')
        return super().settings()

    def encode(self, y: Any, m: int) -> tuple[Any, Array]:
        way = 'for a region around rows of one class, use EnclosingRegion (the model "region")'
        if y is None:
            raise SampleCompError(f"this learner requires y to be passed, but the target y is None; {way}")
        classes, codes = super().encode(y, m)
        if len(classes) == 1:
            warnings.warn(f"the labels have one class, so the model always gives that; {way}", stacklevel=4)
        return classes, codes

    def compress(self, sample: Sample) -> FittedModel:
        table, n = sample.table, len(sample.table.schema.kept)
        try:
            fill = None if self.missing in (None, "refuse") else np.full(n, self.missing, np.float64)
            return self._best(Points(sample, as_rows(table, fill)))
        except GapError:
            if self.missing is not None:
                raise
        gaps, fill_rows = typical_rows(table)
        places, schema = table.schema.kept, table.schema
        marked = {places[i]: replace(schema[places[i]], gaps=True) for i in gaps}
        table = table.under(replace(schema, columns={**schema.columns, **marked}))
        fill = fill_from(np.asarray(table.take(fill_rows)[:, places], np.float64), gaps)
        return self._best(Points(replace(sample, table=table), as_rows(table, fill, gaps), fill_rows, gaps))

    def _best(self, points: Points) -> FittedModel:
        m, ones = len(points.rows), int(np.count_nonzero(points.sample.targets))
        models: list[FittedModel] = []
        with np.errstate(all="ignore"), one_blas_thread():
            if 0 < ones < m:
                models += self.exact_fits(points)
                models = [model for model in models if not model.errors] or [
                    *models,
                    *self.inexact_fits(points),
                ]
        useful = [model for model in models if model.errors < min(ones, m - ones)]
        if len(useful) > 1:
            return min(
                useful,
                key=lambda model: (
                    model.certificate(SEARCH_DELTA).risk_bound,
                    model.errors,
                    len(model.support),
                ),
            )
        return useful[0] if useful else points.keep([], {"constant": int(2 * ones > m)})

    def decision_function(self, X: Any) -> Floats:
        """A score for each row of X, positive exactly where `predict` gives ``classes_[1]``.

        Parameters
        ----------
        X : array, sparse matrix or data frame

        Returns
        -------
        ndarray
        """
        return self.ask("decision_function", X)  # type: ignore[no-any-return]


class SurfaceClassifier(GeometricClassifier):
    """A geometric learner whose shape is the optimum of a convex program."""

    @abstractmethod
    def separate(self, points: Points, signs: Array, hint: Array | None) -> Iterable[FittedModel]:
        """The models of the learner's programs on the rows whose sign is not 0: all rows, with no `hint`."""

    @abstractmethod
    def features(self, rows: Rows) -> Features:
        """Features whose linear functions are the learner's surfaces."""

    def parameter_count(self, width: int) -> float:
        """How many numbers fix a surface on `width` columns. A program keeps at most about so many rows."""
        return width + 1

    def exact_fits(self, points: Points) -> Iterable[FittedModel]:
        return self.separate(points, points.signs, None)

    def inexact_fits(self, points: Points) -> Iterable[FittedModel]:
        signs, successes = points.signs, 0
        # If a slow program keeps nearly as many rows as it can, setting more aside gains little.
        enough = max(_MANY_ROWS, 0.9 * self.parameter_count(points.rows.shape[1]))
        for trusted, hint in trusted_rows(
            guided_margins(self.features(points.rows), points.rows, signs), signs
        ):
            model = None
            for model in self.separate(points, trusted, hint):
                yield model
                if len(model.support) > enough:
                    return
            successes += model is not None
            if successes == 3:
                return
