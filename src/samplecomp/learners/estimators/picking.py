"""Pick-to-Learn, which turns any deterministic classifier into a compression scheme."""

import zlib
from collections.abc import Iterator, Mapping
from math import inf
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from samplecomp import bounds
from samplecomp.errors import SampleCompError
from samplecomp.learners.base import CompressionClassifier
from samplecomp.learners.compressed import Array, Compressed, Embedded, Floats, Indices
from samplecomp.learners.estimators.features import numbers_and_words
from samplecomp.learners.estimators.plain import (
    REFUSALS,
    EstimatorLearner,
    FittedEstimator,
    answer_codes,
    fit_on_features,
    repeatable,
)
from samplecomp.learners.estimators.settings import pinned
from samplecomp.learners.fitted import FittedModel, Sample
from samplecomp.learners.priors import Fields, OneOf, Recomputed
from samplecomp.learners.splits import Candidate
from samplecomp.learners.theorems import SEARCH_DELTA, Theorem, WaitAndJudge
from samplecomp.runtime.arguments import boolean, real, whole
from samplecomp.runtime.hashing import scrambled
from samplecomp.runtime.progress import task
from samplecomp.runtime.text import counted
from samplecomp.runtime.threads import slices
from samplecomp.tables.schema import Schema
from samplecomp.tables.table import Table

# With no cap given, each cap up to this one is a choice. Stored certificates depend on the number.
_CAPS = 200
# Half of delta goes to the last cap, with which every run that leaves no error agrees.
_STOPS = {False: 1 / 2, True: 1 / (2 * _CAPS)}
# After pretraining there are few rounds, and stopping before the first is often best.
_ROUNDS = 12
_PRETRAINED_STOPS = {0: 1 / 2} | dict.fromkeys(range(1, _ROUNDS + 1), 1 / (2 * _ROUNDS))
_BLOCK_CELLS = 1 << 22
# How far a probe lies between two kept rows. No symmetry puts such a point on the boundary of a class.
_BETWEEN = 0.381966


def _blocks(table: Table, rows: Indices) -> Iterator[Table]:
    """Some rows of the table, in pieces that stay small when they are made dense."""
    return (table.part(rows[some]) for some in slices(len(rows), _BLOCK_CELLS // table.shape[1]))


def row_keys(table: Table) -> NDArray[np.uint64]:
    """A hash of each row's content, which orders rows whatever their places in the sample."""
    salts, parts = scrambled(np.arange(1, len(table.schema.kept) + 1, dtype=np.uint64)), []
    for numbers, words in map(numbers_and_words, _blocks(table, np.arange(len(table)))):
        if np.isinf(numbers).any():
            raise SampleCompError(
                "X contains infinity; give such a cell a finite value, or NaN if it is missing"
            )
        keys = scrambled(np.where(np.isnan(numbers), np.inf, numbers + 0.0).view(np.uint64) + salts).sum(
            axis=1
        )
        for i, (codes, texts) in words.items():
            hashes = np.array([zlib.crc32(text.encode(errors="surrogatepass")) for text in texts], np.uint64)
            keys[codes >= 0] += scrambled(hashes + salts[i])[codes[codes >= 0]]
        parts.append(keys)
    return np.concatenate(parts)


class Hypothesis:
    """An estimator fitted on a multiset of rows or, if it cannot be, their commonest class.

    Attributes
    ----------
    fitted : Pipeline
    refusal : Exception or None
        The estimator's error, if it was given two classes and could not be fitted.
    fingerprint : int
        A hash of its answers between the rows, which tells whether two fits gave the same model.
    """

    def __init__(self, settings: Mapping[str, Any], kept: Table, codes: Array, classes: Array) -> None:
        order = np.lexsort((codes, row_keys(kept)))  # the bound needs a model that ignores the rows' order
        kept, y = kept.part(order), classes[codes[order]]
        given, scaled = settings["estimator"], settings["standardize"]
        estimator = pinned(LogisticRegression()) if given is None else given.estimator
        self.refusal: Exception | None = None
        self.fingerprint, self.is_constant, self._seen = 0, True, np.unique(codes)
        with repeatable():
            try:
                if len(self._seen) > 1:
                    self.fitted = fit_on_features(
                        estimator, kept, y, given is None if scaled is None else scaled
                    )
                    self.fingerprint, self.is_constant = self._fingerprint(kept, classes[self._seen]), False
            except TypeError as error:  # which includes scikit-learn's error for a bad setting
                raise SampleCompError(str(error)) from error
            except SampleCompError:
                raise
            except REFUSALS as error:
                self.refusal = error
            if self.is_constant:
                self.fitted = fit_on_features(DummyClassifier(), kept, y, False)

    def _fingerprint(self, kept: Table, seen: Array) -> int:
        X = self.fitted[0].transform(kept)
        if self.fitted[0].one_hot:
            chain = np.asarray(X)[np.argsort(np.nansum(np.asarray(X), axis=1), kind="stable")]
            probes = chain + _BETWEEN * (np.roll(chain, 1, axis=0) - chain)
            X = type(X)(probes, columns=X.columns) if hasattr(X, "columns") else probes
        answers = np.asarray(self.fitted[-1].predict(X.take(np.r_[: len(X), [0] * 32], axis=0)))
        if np.any(answers[-32:] != answers[-1]):
            raise SampleCompError("the estimator answers at random, and the bound needs a deterministic one")
        return zlib.crc32(answer_codes(answers, seen).astype("<i4").tobytes())

    def ask(self, method: str, table: Table, rows: Indices) -> Array:
        try:
            with repeatable():
                return np.concatenate([getattr(self.fitted, method)(block) for block in _blocks(table, rows)])
        except REFUSALS as error:
            raise SampleCompError(f"the estimator cannot classify these rows: {error}") from error

    def margins(self, table: Table, rows: Indices, codes: Array) -> Floats:
        """How far the own class of each of `rows` trails the best. Zero, if the estimator gives no scores."""
        codes, seen = codes[rows], self._seen
        method = next((m for m in ("decision_function", "predict_proba") if hasattr(self.fitted, m)), None)
        if method is None or self.is_constant:
            return np.zeros(len(codes))
        scores = self.ask(method, table, rows)
        scores = np.c_[-scores, scores] if scores.ndim == 1 else scores
        if scores.shape[1] != len(seen):  # scores for pairs of classes
            return np.zeros(len(codes))
        own = scores[np.arange(len(codes)), np.searchsorted(seen, codes).clip(max=len(seen) - 1)]
        with repeatable():
            # The last bits of a score can depend on the rows beside it, and a row's rank must not.
            gaps = (scores.max(axis=1) - own).astype(np.float32).astype(np.float64)
        return np.where(np.isin(codes, seen) & ~np.isnan(gaps), gaps, np.inf)


class Picked(FittedEstimator):
    """The estimator fitted on the kept rows. The message holds it ready-made, so that a file needs no row."""

    @classmethod
    def theorem(cls, compressed: Compressed) -> Theorem:
        settings = compressed.settings
        stops = (
            [False]
            if settings["max_rounds"] is not None
            else _PRETRAINED_STOPS
            if settings["pretrain"]
            else _STOPS
        )
        return WaitAndJudge(Fields(stop=OneOf(stops), fingerprint=Recomputed(), fitted=Recomputed()))

    @classmethod
    def read(cls, X: Any, schema: Schema | None) -> Table:
        return Table.learn(X) if schema is None else Table(X, schema)

    def ask(self, method: str, table: Table) -> Array:
        with repeatable():
            return np.concatenate(
                [FittedEstimator.ask(self, method, block) for block in _blocks(table, np.arange(len(table)))]
            )

    def describe(self) -> list[str]:
        return [f"{super().describe()[0]}, fitted on {counted(len(self.compressed.rows), 'row')}"]


class _Round(NamedTuple):
    """The rows picked so far, their model, how many are picked or wrong, and the message to stop here."""

    picked: Indices
    hypothesis: Hypothesis
    k: int
    stop: int = False


def _estimator_has(method: str) -> Any:
    def has(learner: Any) -> bool:
        estimator = getattr(learner, "estimator_", learner.estimator)
        return hasattr(LogisticRegression() if estimator is None else estimator, method)

    return has


class PickToLearn(EstimatorLearner, CompressionClassifier, name="p2l"):
    """A certificate for any deterministic classifier.

    The estimator is first fitted on a seeded random part of the rows, which the bound leaves out. Each round
    then adds those of the other rows that it gets most wrong, and fits it again. The bound is
    `bounds.wait_and_judge` for the number of those other rows that are picked or still wrong.

    Parameters
    ----------
    estimator : classifier, optional
        By default logistic regression. It is given a DataFrame if X has names. Text stays text for a pipeline
        that takes it, and else each word gets a 0/1 column. A gap is the mean, if it takes no NaN. An unset
        seed becomes 0. Its settings must not have been tuned on the same rows.
    pretrain : float
        The part of the rows to fit on first. With 0 the model is fitted on the picked rows alone.
    max_rounds : int or None
        Stop after this many rounds, or when no other row is wrong. None takes the best of the first 12
        rounds, or without pretraining of 200, and the certificate pays for that choice.
    batch_size : int or None
        The rows picked in each round. By default one for every 500 rows, and one without pretraining.
    standardize : bool or None
        Centre and scale each column by the rows that are fitted on. None does so for the default estimator
        only.
    random_state : int
        The seed that chooses the rows for pretraining.

    Attributes
    ----------
    estimator_ : Pipeline
        The fitted estimator behind the step that prepares its columns. It takes rows as X has them.

    References
    ----------
    D. Paccagnan, M. Campi and S. Garatti, "The Pick-to-Learn algorithm", NeurIPS 2023.

    Examples
    --------
    >>> from sklearn.datasets import make_moons
    >>> from sklearn.svm import SVC
    >>> X, y = make_moons(2000, noise=0.1, random_state=0)
    >>> PickToLearn(SVC(C=100)).fit(X, y).certificate().risk_bound < 0.03
    True
    """

    decoder = Picked

    def __init__(
        self,
        estimator: Any = None,
        *,
        pretrain: float = 0.75,
        max_rounds: int | None = None,
        batch_size: int | None = None,
        standardize: bool | None = None,
        random_state: int = 0,
    ) -> None:
        self.estimator, self.pretrain, self.max_rounds = estimator, pretrain, max_rounds
        self.batch_size, self.standardize, self.random_state = batch_size, standardize, random_state

    def settings(self) -> dict[str, Any]:
        real("pretrain", self.pretrain, least=0, below=1)
        for name in ("max_rounds", "batch_size"):
            if getattr(self, name) is not None:
                whole(name, getattr(self, name), 1, alternative="None")
        if self.standardize is not None:
            boolean("standardize", self.standardize, alternative="None")
        return super().settings() | {"random_state": whole("random_state", self.random_state, most=2**32)}

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        if settings.get("estimator") is None and any(name.startswith("estimator__") for name in settings):
            settings = {"standardize": True, **settings, "estimator": "LogisticRegression"}
        return super().from_settings(settings)

    def _hypothesis(self, sample: Sample, rows: Indices) -> Hypothesis:
        return Hypothesis(sample.settings, sample.table.part(rows), sample.targets[rows], sample.classes)

    def _rounds(self, sample: Sample, free: Indices) -> Iterator[_Round]:
        """With no `free` rows, every row is wrong at first. A row's rank depends on its content alone."""
        table, codes, keys, picked = (
            sample.table,
            sample.targets,
            row_keys(sample.table),
            np.empty(0, np.intp),
        )
        batch = int(self.batch_size or (1 + len(codes) // 500 if self.pretrain else 1))
        others = wrong = np.setdiff1d(np.arange(len(codes)), free)
        margins = np.zeros(len(wrong))
        while len(wrong):
            if len(free) or len(picked):
                model = self._hypothesis(sample, np.union1d(free, picked))
                wrong = np.setdiff1d(others, picked, assume_unique=True)
                wrong = (
                    wrong[answer_codes(model.ask("predict", table, wrong), sample.classes) != codes[wrong]]
                    if len(wrong)
                    else wrong
                )
                yield _Round(picked, model, len(picked) + len(wrong))
                margins = model.margins(table, wrong, codes) if len(wrong) else np.zeros(0)
            picked = np.union1d(picked, wrong[np.lexsort((codes[wrong], keys[wrong], -margins))[:batch]])

    def _stop(self, rounds: Iterator[_Round], m: int, pretrained: bool) -> tuple[_Round, _Round]:
        """The round to adopt, and the last one that was run."""
        shares: Mapping[Any, float] = _PRETRAINED_STOPS if self.pretrain else _STOPS
        cap, best, least = int(self.max_rounds or (_ROUNDS if self.pretrain else _CAPS)), None, inf
        with task("Picking rows", cap) as advance:
            for number, last in enumerate(rounds, not pretrained):
                advance(1)
                is_last = number == cap or last.k == len(last.picked)
                stop = number if self.pretrain else not is_last
                if self.max_rounds is None and (best is None or last.k < best.k or is_last):
                    bound = bounds.wait_and_judge(m, last.k, SEARCH_DELTA * shares[stop])
                    best, least = (
                        (last._replace(stop=stop), bound)
                        if bound < least or (is_last and bound == least)
                        else (best, least)
                    )
                # No later round keeps fewer rows, so none can win.
                if is_last or (
                    best
                    and len(last.picked) > best.k
                    and bounds.wait_and_judge(m, len(last.picked), SEARCH_DELTA / 2) > least
                ):
                    break
        return best or last, last

    def compress(self, sample: Sample) -> FittedModel:
        m = len(sample)
        free = (
            Candidate(self.pretrain, 1, int(self.random_state)).parts(m)[0]
            if self.pretrain
            else np.empty(0, np.intp)
        )
        stop, last = self._stop(self._rounds(sample, free), m - len(free), bool(len(free)))
        # A refusal may mean that the picked rows are too few, or that any rows would be refused.
        if last.hypothesis.refusal and (refusal := self._hypothesis(sample, np.arange(m)).refusal):
            raise SampleCompError(f"the estimator cannot be fitted: {refusal}") from refusal
        again = self._hypothesis(sample, np.union1d(free, stop.picked))
        message = {"stop": stop.stop, "fingerprint": again.fingerprint, "fitted": Embedded(again.fitted)}
        model = sample.keep(stop.picked, message, theorem=WaitAndJudge.name, free=free)
        if again.fingerprint != stop.hypothesis.fingerprint or model.errors + len(stop.picked) != stop.k:
            raise SampleCompError(
                "two fits on the same rows differ, and the bound needs a deterministic estimator"
            )
        return model

    @available_if(_estimator_has("predict_proba"))  # type: ignore[untyped-decorator]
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

    @available_if(_estimator_has("decision_function"))  # type: ignore[untyped-decorator]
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
