"""The base of every learner: scikit-learn's estimator around a `compress` and a `Decoder`."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from samplecomp.bounds import Certificate
from samplecomp.errors import SampleCompError
from samplecomp.learners.compressed import Array, plain_json
from samplecomp.learners.decoder import LEARNERS, Decoder
from samplecomp.learners.fitted import FittedModel, Sample
from samplecomp.learners.labels import encode_labels, label_vector, number_vector


class CompressionLearner(BaseEstimator):  # type: ignore[misc]
    """A learner whose model is rebuilt from a few training rows, and so comes with a bound on its mistakes.

    A subclass is declared with ``name="..."``, names its `decoder` and supplies `compress`. The rebuilt model
    is the one that predicts, and its mistakes are the ones that `certificate` counts.

    Attributes
    ----------
    support_ : ndarray
        The numbers of the kept rows, ascending.
    compressed_ : Compressed
        The kept rows and the message, for `reconstruct`.
    schema_ : Schema
        How each column is read.
    n_errors_ : int
        The mistakes that the certificate counts.
    model_ : FittedModel
        The rebuilt model with its counts.

    References
    ----------
    N. Littlestone and M. Warmuth, Relating data compression and learnability, manuscript, 1986.

    Examples
    --------
    >>> from samplecomp.learners import BoxClassifier
    >>> issubclass(BoxClassifier, CompressionLearner)
    True
    """

    name: ClassVar[str]
    decoder: ClassVar[type[Decoder]]

    def __init_subclass__(cls, name: str | None = None, **options: Any) -> None:
        super().__init_subclass__(**options)
        if name is not None:
            cls.name, LEARNERS[name] = name, cls

    def compress(self, sample: Sample) -> FittedModel:
        """Choose the rows and the message, and return `sample.keep` of them.

        Parameters
        ----------
        sample : Sample

        Returns
        -------
        FittedModel
        """
        if self.decoder.search is None:
            raise NotImplementedError
        return self.decoder.search(sample)  # type: ignore[no-any-return]

    def settings(self) -> dict[str, Any]:
        """The parameters as JSON values. This is the place to refuse a bad one."""
        return dict(self.get_params(deep=False))

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        """An unfitted learner from the result of `settings`, or from what a user typed."""
        return cls().set_params(**settings)  # type: ignore[no-any-return]

    def encode(self, y: Any, m: int) -> tuple[Any, Array]:
        """The classes, or None if there are none, and the targets of the m rows as the decoder takes them."""
        return None, number_vector(y)

    def sample(self, X: Any, y: Any) -> Sample:
        """The training data, read and checked."""
        settings, table = plain_json(self.settings()), self.decoder.read(X, None)
        classes, targets = self.encode(y, len(table))
        if len(table) != len(targets) or not len(targets):
            raise SampleCompError(f"X has {len(table):,} samples and y has {len(targets):,} labels")
        return Sample(table, targets, classes, self.name, settings)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Compress the sample, and adopt the model that is rebuilt from the result.

        Parameters
        ----------
        X : array, sparse matrix or data frame
            One row for each observation. A frame may hold text, dates and gaps.
        y : array-like
            The target of each row.

        Returns
        -------
        self
        """
        sample = self.sample(X, y)
        return self.adopt(sample.finished(self.compress(sample)))

    def adopt(self, model: FittedModel) -> Self:
        """Set every fitted attribute from `model`, after a fit or a load."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        compressed, schema = model.compressed, model.compressed.schema
        self.model_, self.compressed_, self.schema_ = model, compressed, schema
        self.support_, self.n_errors_, self.n_features_in_ = model.support, model.errors, schema.width
        if schema.names is not None:
            self.feature_names_in_ = np.array(schema.names, dtype=object)
        if compressed.classes is not None:
            self.classes_ = compressed.classes
            self.class_counts_, self.class_errors_ = model.counts.rows, model.counts.errors
        for name, value in (model.rebuilt.decoder.attributes() | dict(model.details)).items():
            setattr(self, name, value)
        return self

    def predict(self, X: Any) -> Array:
        """The answer for each row of X. Named columns are matched by name, and only those in use are read.

        Parameters
        ----------
        X : array, sparse matrix or data frame

        Returns
        -------
        ndarray
        """
        check_is_fitted(self)
        return self.model_.rebuilt.predict(X)

    def ask(self, method: str, X: Any) -> Any:
        """What a method of the decoder gives for the rows of X."""
        check_is_fitted(self)
        return getattr(self.model_.rebuilt.decoder, method)(self.model_.rebuilt.read(X))

    def describe(self) -> str:
        """The fitted model in words.

        Returns
        -------
        str
        """
        check_is_fitted(self)
        return "\n".join(self.model_.rebuilt.decoder.describe())

    def certificate(self, delta: float | None = None, *, choices: int = 1) -> Certificate:
        """A bound on the true error that holds with chance at least 1 - `delta` over the sample.

        Parameters
        ----------
        delta : float, optional
            The chance of failure: by default the learner's own `delta` if it has one, and else 0.05. Fix it
            before you see the result.
        choices : int
            The number of models, listed in advance, from which you picked this one after seeing the data.
            A loaded model pays for at least the number that it was saved with.

        Returns
        -------
        Certificate
        """
        check_is_fitted(self)
        return self.model_.certificate(self.model_.level(delta), choices=choices)


class CompressionClassifier(ClassifierMixin, CompressionLearner):  # type: ignore[misc]
    """A `CompressionLearner` whose mistake is a wrong class.

    Attributes
    ----------
    classes_, class_counts_, class_errors_ : ndarray
        The labels, how many training rows had each, and the errors among those that the certificate counts.

    References
    ----------
    N. Littlestone and M. Warmuth, Relating data compression and learnability, manuscript, 1986.

    Examples
    --------
    >>> from samplecomp.learners import BoxClassifier
    >>> BoxClassifier().fit([[0], [2], [3], [4], [9]], [0, 1, 1, 1, 0]).class_counts_.tolist()
    [2, 3]
    """

    multiclass: ClassVar[bool] = True

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self.multiclass
        return tags

    def encode(self, y: Any, m: int) -> tuple[Any, Array]:
        classes, codes = encode_labels(label_vector(y))
        if len(classes) > 2 and not self.multiclass:
            raise SampleCompError(
                f"Only binary classification is supported. The labels have {len(classes):,} classes, such as "
                f"{', '.join(map(repr, classes[:4].tolist()))}: "
                'Certified and DecisionListMachine (the model "dlm") take more than two'
            )
        return classes, codes

    def class_risk_bounds(self, delta: float = 0.05, *, choices: int = 1) -> dict[Any, float]:
        """For each class, a bound on the chance that a new row of that class is misclassified.

        With chance at least 1 - `delta` over the sample, all of them hold.

        Parameters
        ----------
        delta, choices
            As for `certificate`.

        Returns
        -------
        dict
            From each class to its bound.
        """
        check_is_fitted(self)
        return self.model_.class_risk_bounds(delta, choices=choices)
