"""The learners of bands and regions, which are scenario programs with one constraint for each row."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from math import exp, inf
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin

from samplecomp import bounds
from samplecomp.errors import LimitError, SampleCompError
from samplecomp.learners.base import CompressionLearner
from samplecomp.learners.compressed import Array, Floats, Indices
from samplecomp.learners.fitted import FittedModel, Sample, log_schema_chance
from samplecomp.learners.geometry.box import side_rows
from samplecomp.learners.regions import programs
from samplecomp.learners.regions.decoders import SHAPES, STEPS, LinearBand, Region, coordinates, points
from samplecomp.learners.risk import DEFAULT_RISK, aim, most_within, shortfall, warn_of_shortfall
from samplecomp.learners.theorems import WaitAndJudge
from samplecomp.runtime.arguments import choice, real
from samplecomp.runtime.threads import one_blas_thread
from samplecomp.scenario.scenarios import Blocks
from samplecomp.scenario.support import Search
from samplecomp.tables.table import Table
from samplecomp.working_set import GapError, Rows

MOST_COORDINATES = {"band": 1000, "ball": 10_000, "ellipsoid": 40}


def _require_few(shape: str, count: int, advice: str) -> None:
    if count > MOST_COORDINATES.get(shape, count):
        raise LimitError(
            f"this {shape} would have {count:,} coordinates, "
            f"and {MOST_COORDINATES[shape]:,} are the most; {advice}"
        )


def _most_counted(sample: Sample, share: float) -> int:
    """How many rows a certificate with this part of delta may count, and still reach the risk."""
    m, risk, schema = len(sample), sample.settings["risk"], sample.table.schema
    level = sample.settings["delta"] * share * exp(log_schema_chance(schema, schema.kept))
    return 0 if risk is None else most_within(lambda k: bounds.wait_and_judge(m, k, level), m, risk)


def _model(sample: Sample, counted: Indices, is_inside: Array, message: Mapping[str, Any]) -> FittedModel:
    """The model that keeps the counted rows on its boundary. The others are counted as its errors."""
    model = sample.keep(np.sort(counted[is_inside]), message, labeled=False, theorem=WaitAndJudge.name)
    if len(model.support) + model.errors < len(counted):  # rounding has put one of the others inside
        return sample.keep(np.sort(counted), message, labeled=False, theorem=WaitAndJudge.name)
    return model


def _smallest(
    sample: Sample, rows: Blocks, kind: Any, message: Callable[[programs.Solution], dict[str, Any]]
) -> FittedModel:
    """The model that leaves most rows outside and reaches the risk, or else the one with the least bound.

    Each step is paid for, so any may be tried or skipped.
    """
    width, last = len(sample.table.schema.kept), len(STEPS) - 1
    most_counted = cache(partial(_most_counted, sample))
    tried: list[tuple[FittedModel, int]] = []
    for step, share in STEPS.items() if sample.settings["risk"] else [(0, 1.0)]:
        most = most_counted(share)
        outside = most * (last - step) // last if step else max(most - kind(width, 0).most_active, 0)
        if any(outside <= r and not (shortfall(model) and r) for model, r in tried):
            break
        if tried and outside:
            model, r = tried[-1]
            count = len(model.support) + model.errors
            if min(count + outside - r, count * outside / r if r else inf) > most:  # even at a hopeful guess
                continue
        with one_blas_thread():
            found = Search(kind(width, outside), rows).support()
        is_inside = found.violations[found.rows] <= found.answer.tolerance
        entries = message(found.answer.solution) | {"step": step}
        tried.append((_model(sample, found.rows, is_inside, entries), outside))
    return min(tried, key=lambda each: (shortfall(each[0]), -each[1]))[0]


class _Enclosing(CompressionLearner):
    def fit(self, X: Any, y: Any = None) -> Self:
        warn_of_shortfall(super().fit(X, y).model_)
        return self


@dataclass(frozen=True, eq=False)
class _WithTargets:
    """Rows with their targets as one more column."""

    rows: Rows
    targets: Floats

    def __len__(self) -> int:
        return len(self.targets)

    def take(self, indices: Indices) -> Floats:
        return np.column_stack([self.rows.take(indices), self.targets[indices]])

    def map(self, function: Callable[..., Array]) -> Array:
        return self.rows.map(lambda block, y: function(np.column_stack([block, y])), self.targets)


def _columns_with_gaps(table: Table) -> list[int]:
    """Of the numeric columns. A matrix is read once, a block at a time."""
    numeric = [j for j in table.schema.kept if table.schema[j].is_numeric]
    if table.matrix is None:
        return [j for j in numeric if table.gaps(j).any()]
    has_gaps = coordinates(table, [], numeric).map(lambda block: block[:, len(numeric) :].any(axis=0)[None])
    return np.flatnonzero(has_gaps.any(axis=0)).tolist()


class IntervalRegressor(RegressorMixin, _Enclosing, name="interval"):  # type: ignore[misc]
    """A band around a linear function, with a proved bound on the chance that a new target is outside it.

    No rows are held out. The band leaves as many rows outside as the risk allows, and makes the mean distance
    of those rows from its centre least. Each text gets a 0/1 coordinate, as do the gaps of a column.

    Parameters
    ----------
    risk : float or None
        The chance of a miss that the certificate is to reach. If the rows are too few for it, the band holds
        them all, and there is a warning. None asks for that band.
    delta : float
        The chance that this certificate is false.

    Attributes
    ----------
    coef_, intercept_
        The linear function, on the numeric columns. `describe` has the terms for texts and gaps too.
    half_width_ : float

    References
    ----------
    M. Campi and S. Garatti, "A theory of the risk for optimization with relaxation and its application to
    support vector machines", JMLR 22, 2021.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> X = rng.random((5000, 1))
    >>> model = IntervalRegressor().fit(X, 10 * X[:, 0] + rng.normal(size=5000))
    >>> model.predict_interval([[0.5]]).round(1).tolist(), model.certificate().risk_bound <= 0.1
    ([[3.3, 6.7]], True)
    """

    decoder = LinearBand

    def __init__(self, risk: float | None = DEFAULT_RISK, *, delta: float = 0.05) -> None:
        self.risk, self.delta = risk, delta

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def settings(self) -> dict[str, Any]:
        return aim(self.risk, self.delta, optional=True)

    def compress(self, sample: Sample) -> FittedModel:
        # For the bound there is a coordinate for every text and for the gaps of every column. One that is
        # constant on the solver's rows changes nothing, so those that are all 0 are left out.
        table, schema = sample.table, sample.table.schema
        texts = {j: sorted(table.words(j).texts) for j in schema.kept if not schema[j].is_numeric}
        words = [[j, text] for j in texts for text in texts[j]]
        gaps, numbers = _columns_with_gaps(table), len(schema.kept) - len(texts)
        widest = max(texts, key=lambda j: len(texts[j]), default=None)
        advice = (
            "use fewer columns"
            if widest is None
            else f"column {schema.name(widest)!r} has {len(texts[widest]):,} texts"
        )
        _require_few("band", numbers + len(words) + len(gaps), advice)
        if not numbers + len(words):
            raise SampleCompError("no column has a value")

        def message(solution: programs.Solution) -> dict[str, Any]:
            line, is_used = solution.shape, np.ones(numbers + len(words) + len(gaps), np.bool_)
            is_used[numbers:][: len(words)] = line["weights"][numbers:][: len(words)] != 0
            return {
                "words": [word for word, used in zip(words, is_used[numbers:], strict=False) if used],
                "gaps": gaps,
                **{name: line[name][is_used] for name in ("origins", "units", "weights")},
                "height": line["height"],
                "half_width": solution.reach,
            }

        rows = _WithTargets(coordinates(table, words, gaps), sample.targets)
        return _smallest(sample, rows, programs.NarrowestBand, message)

    def predict_interval(self, X: Any) -> Floats:
        """The lower and the upper end for each row of X, as an array of shape (m, 2).

        Parameters
        ----------
        X : array or data frame

        Returns
        -------
        ndarray
        """
        return self.ask("interval", X)  # type: ignore[no-any-return]


class EnclosingRegion(_Enclosing, name="region"):
    """A box, ball or ellipsoid around one class, with a bound on the chance that a new row is outside.

    `predict` gives 1 inside and -1 outside. The certificate says nothing of rows from elsewhere.

    Parameters
    ----------
    shape : {"ball", "box", "ellipsoid"}
        A ball needs columns in like units, and the others do not.
    risk : float, optional
        Leave the outermost rows out, as far as the certificate can still reach this bound. By default the
        region is the smallest that holds every row.
    delta : float
        The chance that this certificate is false.
    missing : float, optional
        The number to read in place of a gap. By default a gap is refused.

    Attributes
    ----------
    lower_, upper_ : ndarray
        The corners of a box.
    center_, radius_, transform_
        A ball has ``|x - center_| <= radius_``, and an ellipsoid the same for ``(x - center_) @ transform_``.

    References
    ----------
    J. Tukey, "Non-parametric estimation II: statistically equivalent blocks and tolerance regions", Annals of
    Mathematical Statistics 18, 1947.

    D. Tax and R. Duin, "Support vector data description", Machine Learning 54, 2004.

    Examples
    --------
    >>> model = EnclosingRegion("ball").fit([[-1, 0], [1, 0], [0, 0.5]])
    >>> model.support_.tolist(), model.predict([[0, -0.9], [0, 1.1]]).tolist()
    ([0, 1], [1, -1])
    """

    decoder = Region

    def __init__(
        self,
        shape: str = "ball",
        *,
        risk: float | None = None,
        delta: float = 0.05,
        missing: float | None = None,
    ) -> None:
        self.shape, self.risk, self.delta, self.missing = shape, risk, delta, missing

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        # scikit-learn's outlier detectors must flag some training rows, and without a risk none is outside.
        tags.estimator_type = None if self.risk is None else "outlier_detector"
        tags.input_tags.allow_nan = self.missing is not None
        return tags

    def settings(self) -> dict[str, Any]:
        return aim(self.risk, self.delta, optional=True) | {
            "shape": choice("shape", self.shape, SHAPES),
            "missing": None if self.missing is None else real("missing", self.missing, alternative="None"),
        }

    def encode(self, y: Any, m: int) -> tuple[Any, Array]:
        return None, np.zeros(m, np.uint8)

    def compress(self, sample: Sample) -> FittedModel:
        rows = points(sample.table, self.missing)
        _require_few(self.shape, rows.shape[1], "use fewer columns, or a box")
        try:
            if self.shape == "box":
                return self._box(sample, rows)
            kind = programs.SmallestBall if self.shape == "ball" else programs.SmallestEllipsoid
            entries = SHAPES[self.shape][:-1]
            return _smallest(
                sample,
                rows,
                kind,
                lambda found: {name: found.shape[name] for name in entries} | {"radius": found.reach},
            )
        except GapError as error:
            raise GapError(f"{error}; fill it in, or pass `missing`") from None

    def _box(self, sample: Sample, rows: Rows) -> FittedModel:
        if (count := _most_counted(sample, 1.0)) > 2 * rows.shape[1]:
            counted, box = programs.trimmed_box(rows, count)
            X = rows.take(counted)
        else:
            X = rows.take(counted := side_rows(rows, np.ones(len(rows), np.bool_)))
            box = {"lower": X.min(axis=0), "upper": X.max(axis=0)}
        return _model(
            sample, counted, ((box["lower"] <= X) & (box["upper"] >= X)).all(axis=1), box | {"step": 0}
        )

    def decision_function(self, X: Any) -> Floats:
        """How far inside the boundary each row of X is. It is negative outside.

        Parameters
        ----------
        X : array or data frame

        Returns
        -------
        ndarray
        """
        return self.ask("decision_function", X)  # type: ignore[no-any-return]

    def score_samples(self, X: Any) -> Floats:
        """The same as `decision_function`.

        Parameters
        ----------
        X : array or data frame

        Returns
        -------
        ndarray
        """
        return self.decision_function(X)

    def fit_predict(self, X: Any, y: Any = None) -> Array:
        """Fit, and give 1 for each row of X that is inside and -1 for the others."""
        return self.fit(X).predict(X)
