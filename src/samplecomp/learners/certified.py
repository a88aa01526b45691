"""A certificate for any estimator, from the best of a few ways to spend the rows."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Self

from sklearn.base import ClassifierMixin, RegressorMixin, clone, is_classifier, is_regressor
from sklearn.utils import get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from samplecomp.errors import SampleCompError
from samplecomp.learners.base import CompressionClassifier, CompressionLearner
from samplecomp.learners.compressed import Array
from samplecomp.learners.estimators.settings import kind_of
from samplecomp.learners.fitted import FittedModel
from samplecomp.learners.holding_out import fit_candidate
from samplecomp.learners.regions.decoders import Band
from samplecomp.learners.risk import shortfall, warn_of_shortfall
from samplecomp.learners.rules.estimators import WeightedRules
from samplecomp.learners.splits import PLAIN, candidates, group_codes
from samplecomp.learners.theorems import SEARCH_DELTA
from samplecomp.runtime.arguments import whole


def _has(method: str) -> Any:
    def has(certified: "Certified") -> bool:
        estimator = getattr(certified, "estimator_", certified.estimator)
        return hasattr(WeightedRules() if estimator is None else estimator, method)

    return has


def _rank(model: FittedModel) -> tuple[float, float]:
    """Candidates go by their bounds, but bands that reach their risk by their widths."""
    decoder = model.rebuilt.decoder
    if isinstance(decoder, Band) and model.compressed.settings["risk"]:
        return shortfall(model), decoder.half_width
    return model.certificate(SEARCH_DELTA).risk_bound, 0.0


class Certified(CompressionClassifier, name="certified"):
    """Any classifier or regressor with a proved bound on its error, and by default a small model of rules.

    The rows are shuffled with a recorded seed. The estimator is fitted on most of them and tested on the
    rest, and again on half. One of samplecomp's own learners is also certified on all rows. Each of these
    candidates has its share of delta, and the one with the least bound is the model, with no refit.

    A regressor's error is a target outside `predict_interval`. The test rows set the width of that interval,
    as in split conformal prediction, and the narrowest candidate that reaches the risk is the model.

    Parameters
    ----------
    estimator : classifier or regressor, optional
        It may be a pipeline or a search. Put all that learns from the data inside it: scalers, selectors,
        resamplers and grids. It is given the rows of X as they are. If it refuses their text or gaps, it gets
        a 0/1 column for each word and the mean in each gap. An unset seed in it becomes 0.
    random_state : int
        The seed of the shuffle. To try another is a choice, for which `certificate(choices=...)` pays.
    risk, delta : float, optional
        For a regressor, the bound to reach and the chance that it is false. By default 0.1 and 0.05, or those
        of an `IntervalRegressor`.

    Attributes
    ----------
    estimator_
        The fitted estimator.
    half_width_ : float
        For a regressor, how far an interval reaches to either side.
    candidate_ : Candidate
        How the model was fitted. `candidate_.parts(len(X), groups)` gives its fitting and its test rows.

    References
    ----------
    J. Langford, "Tutorial on practical prediction theory for classification", JMLR 6, 2005.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    >>> Certified().fit(X, y).certificate().risk_bound < 0.12
    True
    """

    def __init__(
        self,
        estimator: Any = None,
        random_state: int = 0,
        *,
        risk: float | None = None,
        delta: float | None = None,
    ) -> None:
        self.estimator, self.random_state, self.risk, self.delta = estimator, random_state, risk, delta

    def __sklearn_tags__(self) -> Any:
        tags, own = (
            super().__sklearn_tags__(),
            get_tags(WeightedRules() if self.estimator is None else self.estimator),
        )
        tags.input_tags.sparse = own.input_tags.sparse
        tags.input_tags.allow_nan = own.input_tags.allow_nan or not isinstance(
            self.estimator, CompressionLearner
        )
        tags.classifier_tags.multi_class = not own.classifier_tags or own.classifier_tags.multi_class
        if own.estimator_type != "classifier":
            tags.estimator_type = "regressor" if own.estimator_type == "regressor" else None
            tags.classifier_tags, tags.regressor_tags = None, own.regressor_tags
            tags.target_tags.required = own.target_tags.required
        return tags

    def _learner(self) -> CompressionLearner:
        learner = WeightedRules() if self.estimator is None else self.estimator
        if isinstance(learner, Certified) or not isinstance(learner, CompressionLearner):
            from samplecomp.learners.estimators.plain import PlainEstimator, PlainRegressor

            learner = (PlainRegressor if kind_of(learner) == "regressor" else PlainEstimator)(learner)
        else:
            learner = clone(learner)
        asked = {name: value for name in ("risk", "delta") if (value := getattr(self, name)) is not None}
        if asked and "risk" not in learner.get_params(deep=False):
            raise SampleCompError(
                f"`{next(iter(asked))}` sets the width of a regressor's intervals, and this is a classifier"
            )
        return learner.set_params(**asked)  # type: ignore[no-any-return]

    def encode(self, y: Any, m: int) -> tuple[Any, Array]:
        return self._learner().encode(y, m)

    def settings(self) -> dict[str, Any]:
        self._learner().settings()
        return {
            "estimator": self.estimator,
            "random_state": whole("random_state", self.random_state, most=2**32),
        }

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        from samplecomp.learners.estimators.recipes import with_estimator

        own = {
            name: value
            for name, value in settings.items()
            if name in ("random_state", "risk", "delta") or name.startswith("estimator")
        }
        if (
            rest := {name: value for name, value in settings.items() if name not in own}
        ) and "estimator" not in own:
            return cls(WeightedRules.from_settings(rest), **own)
        return super().from_settings(with_estimator(settings))

    def fit(self, X: Any, y: Any = None, groups: Any = None) -> Self:
        """Fit the candidates, and adopt the one with the least bound.

        Parameters
        ----------
        X, y
            The sample.
        groups : array-like, optional
            For each row its subject, if a subject may have several rows. The subjects are then split, and the
            bound is for a random row of a new subject.

        Returns
        -------
        self
        """
        learner, seed = self._learner(), self.settings()["random_state"]
        sample = learner.sample(X, y)
        count = None if groups is None else int(group_codes(groups, len(sample)).max()) + 1
        if (count or len(sample)) < 2:
            raise SampleCompError(
                f"holding out needs two {'groups' if count else 'rows'}, and there is 1 sample"
            )
        first, *others = candidates(len(sample), seed, count, learner.name, self.estimator is None)
        models = [fit_candidate(sample, learner.compress, first, groups)]
        for candidate in others:
            with suppress(SampleCompError):  # half of the rows may be too few for the estimator
                models.append(fit_candidate(sample, learner.compress, candidate, groups))
        best = min(models, key=_rank)
        if isinstance(best.rebuilt.decoder, Band):
            warn_of_shortfall(best)
        return self.adopt(best)

    def adopt(self, model: FittedModel) -> Self:
        super().adopt(model)
        self.candidate_ = model.candidate
        if not hasattr(self, "estimator_") or model.compressed.learner not in PLAIN:
            self.estimator_ = self._learner().adopt(model)
        return self

    @available_if(is_classifier)  # type: ignore[untyped-decorator]
    def class_risk_bounds(self, delta: float = 0.05, *, choices: int = 1) -> dict[Any, float]:
        return super().class_risk_bounds(delta, choices=choices)

    @available_if(is_regressor)  # type: ignore[untyped-decorator]
    def predict_interval(self, X: Any) -> Any:
        """The lower and the upper end for each row of X, as an array of shape (m, 2).

        Parameters
        ----------
        X : array or data frame

        Returns
        -------
        ndarray
        """
        return self.ask("interval", X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> Any:
        """The accuracy of a classifier, or the R^2 of a regressor."""
        return (RegressorMixin if is_regressor(self) else ClassifierMixin).score(self, X, y, sample_weight)

    @available_if(_has("predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Any:
        """The estimator's chances for the classes. No certificate covers them.

        Parameters
        ----------
        X : array, sparse matrix or data frame

        Returns
        -------
        ndarray
            A row for each of X, and a column for each of `classes_`.
        """
        check_is_fitted(self)
        return self.model_.probabilities(X)

    @available_if(_has("decision_function"))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Any:
        """The estimator's scores.

        Parameters
        ----------
        X : array, sparse matrix or data frame

        Returns
        -------
        ndarray
        """
        return self.ask("decision_function", X)
