"""Any estimator, fitted as usual. It has no certificate of its own, and `Certified` holds rows out for it."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import RegressorMixin, clone
from sklearn.dummy import DummyClassifier
from sklearn.model_selection._search import BaseSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags
from threadpoolctl import ThreadpoolController

from samplecomp.errors import SampleCompError
from samplecomp.learners.base import CompressionClassifier, CompressionLearner
from samplecomp.learners.compressed import Array, Compressed, Embedded
from samplecomp.learners.decoder import Decoder
from samplecomp.learners.estimators import recipes
from samplecomp.learners.estimators.features import Features, features_for, typed_frame
from samplecomp.learners.estimators.settings import pinned
from samplecomp.learners.fitted import FittedModel, Sample
from samplecomp.learners.priors import Fields, Recomputed
from samplecomp.learners.regions.decoders import Band
from samplecomp.learners.risk import DEFAULT_RISK, aim
from samplecomp.learners.theorems import NoTheorem, Theorem
from samplecomp.runtime.text import printable
from samplecomp.tables.cells import Cells, as_cells
from samplecomp.tables.options import DataOptions
from samplecomp.tables.packed import PackedBits
from samplecomp.tables.schema import Schema
from samplecomp.tables.table import Table

REFUSALS = (ValueError, LookupError, ArithmeticError)  # what estimators raise on rows that they cannot take
_pools = cache(ThreadpoolController)


@contextmanager
def repeatable() -> Iterator[None]:
    """One thread, so that a replay on another machine adds in the same order, and no warnings.

    An estimator warns of every handful of rows, and what it warns of has no bearing on the bound.
    """
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"), _pools().limit(limits=1):
        yield


def fit_on_features(estimator: Any, table: Table, y: Array, standardize: bool, **parameters: Any) -> Any:
    """A pipeline of `Features` and a fitted copy of the estimator, which sees text if it takes that."""
    schema, fill = table.schema, not get_tags(estimator).input_tags.allow_nan

    def fit(one_hot: bool) -> Any:
        features = features_for(schema, one_hot=one_hot, standardize=standardize, fill=fill).fit(table)
        fitted = clone(estimator).fit(features.transform(table), y, **parameters)
        return Pipeline([("features", features), ("estimator", fitted)])

    # Only a part in front can turn text into numbers. A bare estimator would take digits now and fail later.
    has_parts = any("__" in name for name in estimator.get_params())
    if (
        has_parts
        and schema.names
        and any(c.type in ("text", "date", "duration") for c in schema.columns.values())
    ):
        with suppress(*REFUSALS, TypeError):
            return fit(one_hot=False)
    return fit(one_hot=True)


def answer_codes(answers: Any, classes: Array) -> Array:
    """An estimator's answers as positions in `classes`."""
    codes = pd.Index(classes).get_indexer(np.asarray(answers).ravel())
    if (codes < 0).any():
        raise SampleCompError(
            f"the estimator answered {np.ravel(answers)[codes.argmin()]!r}, which is not a class"
        )
    return np.asarray(codes)


class FittedEstimator(Decoder):
    """A fitted estimator, which the message holds whole, with the types of the frame that it was given."""

    reads_labels = False

    def __init__(self, compressed: Compressed) -> None:
        super().__init__(compressed)
        self.fitted = compressed.message["fitted"].estimator
        self.reads_table = isinstance(self.fitted, Pipeline) and isinstance(self.fitted[0], Features)

    @classmethod
    def theorem(cls, compressed: Compressed) -> Theorem:
        return NoTheorem(Fields(fitted=Recomputed(), dtypes=Recomputed()))

    @classmethod
    def read(cls, X: Any, schema: Schema | None) -> Table:
        """A caller's own X is passed on as it is: no cell is questioned, and it need not be a table."""
        if isinstance(X, Cells):
            return super().read(X, schema)
        if not hasattr(X, "shape"):  # NumPy would turn the numbers of a list into text if one cell is text
            X = np.asarray(X, object) if (array := np.asarray(X)).dtype.kind == "U" else array
        if len(X.shape) != 2:
            return Table(
                Cells((X.shape[0], 1), None, np.zeros((X.shape[0], 1)), source=X), Schema(1, learnt=False)
            )
        X = X.tocsr() if hasattr(X, "tocsr") else X[:] if isinstance(X, PackedBits) else X
        cells = replace(as_cells(X), source=X)
        kinds = [getattr(getattr(column, "dtype", None), "kind", "O") for column in cells.columns]
        texts = [
            cells.name(j)
            for j, kind in enumerate(kinds)
            if kind not in "mMbiuf" and not isinstance(cells.column(j), np.ndarray)
        ]
        return super().read(replace(cells, options=DataOptions(text=texts, identifiers=False)), schema)

    def _input(self, table: Table) -> Any:
        source, names, dtypes = (
            table.cells.source,
            self.compressed.schema.names,
            self.compressed.message.get("dtypes"),
        )
        if self.reads_table:
            return table
        if source is not None and (table.cells.names or not names):
            return (
                source if names in (None, table.cells.names) else _selected(source, table.cells.places(names))
            )
        frame = typed_frame(table)
        for name, dtype in zip(frame.columns, dtypes or [], strict=False):
            with suppress(ValueError, TypeError):  # a column of whole numbers may have a gap now
                frame[name] = (
                    frame[name].astype(dtype)
                    if not dtype.startswith(("int", "uint", "bool"))
                    or (frame[name] == frame[name].astype(dtype)).all()
                    else frame[name]
                )
        return frame if names else frame.to_numpy()

    def training_cells(self, table: Table) -> Cells:
        return replace(super().training_cells(table), source=None if self.reads_table else self._input(table))

    def ask(self, method: str, table: Table) -> Array:
        """What a method of the estimator gives."""
        try:
            return np.asarray(getattr(self.fitted, method)(self._input(table)))
        except SampleCompError:
            raise
        except REFUSALS as error:
            raise SampleCompError(f"the estimator cannot take these rows: {error}") from error

    def predict(self, table: Table) -> Array:
        return (
            answer_codes(self.ask("predict", table), self.compressed.classes)
            if len(table)
            else np.zeros(0, np.intp)
        )

    def probabilities(self, table: Table, model: FittedModel) -> Array:
        """The estimator's own, with 0 for a class that its rows lacked."""
        chances = np.zeros((len(table), len(self.compressed.classes)))
        chances[:, answer_codes(self.fitted.classes_, self.compressed.classes)] = self.ask(
            "predict_proba", table
        )
        return chances

    def decision_function(self, table: Table) -> Array:
        return self.ask("decision_function", table)

    def cells(self) -> list[list[int]]:
        return [[] for _ in self.compressed.rows]

    def describe(self) -> list[str]:
        return [printable(Embedded(self.fitted[-1] if self.reads_table else self.fitted))]

    def attributes(self) -> dict[str, Any]:
        return {"estimator_": self.fitted}


class FittedRegressor(Band, FittedEstimator):
    """A fitted regressor, with a band whose width the held-out rows set."""

    @classmethod
    def theorem(cls, compressed: Compressed) -> Theorem:
        return NoTheorem(Fields(fitted=Recomputed(), dtypes=Recomputed(), half_width=Recomputed()))

    def predict(self, table: Table) -> Array:
        return (
            self.ask("predict", table).astype(np.float64).reshape(len(table)) if len(table) else np.zeros(0)
        )

    def describe(self) -> list[str]:
        return FittedEstimator.describe(self) + super().describe()

    def attributes(self) -> dict[str, Any]:
        return FittedEstimator.attributes(self) | super().attributes()


def _selected(frame: Any, places: list[int]) -> Any:
    """Some columns of a frame of any library."""
    import narwhals

    return narwhals.from_native(frame, eager_only=True)[:, places].to_native()


class EstimatorLearner(CompressionLearner):
    """A learner with an `estimator` among its parameters."""

    estimator: Any

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags

    def settings(self) -> dict[str, Any]:
        kind = get_tags(self).estimator_type
        return super().settings() | {
            "estimator": None if self.estimator is None else Embedded(pinned(self.estimator, kind))
        }

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        return super().from_settings(recipes.with_estimator(settings))


def _fitted(estimator: Any, sample: Sample, y: Array) -> dict[str, Any]:
    """The message for a fitted copy of the estimator."""
    table, source = sample.table, sample.table.cells.source
    parameters = (
        {"groups": sample.groups} if sample.groups is not None and isinstance(estimator, BaseSearchCV) else {}
    )
    fitted, dtypes = None, None
    is_plain = table.matrix is not None and not _has_gaps(table.matrix)
    try:
        if source is not None:
            with suppress(*() if is_plain else (*REFUSALS, TypeError)):  # it may take no text or no gap
                fitted = clone(estimator).fit(source, y, **parameters)
                dtypes = list(map(str, source.dtypes)) if isinstance(source, pd.DataFrame) else None
        fitted = fit_on_features(estimator, table, y, False, **parameters) if fitted is None else fitted
    except REFUSALS as error:
        raise SampleCompError(f"the estimator cannot be fitted: {error}") from error
    return {"fitted": Embedded(fitted), "dtypes": dtypes}


class PlainEstimator(EstimatorLearner, CompressionClassifier, name="estimator"):
    decoder = FittedEstimator

    def __init__(self, estimator: Any = None) -> None:
        self.estimator = estimator

    def compress(self, sample: Sample) -> FittedModel:
        has_one_class = np.count_nonzero(sample.count()) == 1
        estimator = DummyClassifier() if has_one_class else sample.settings["estimator"].estimator
        return sample.state(
            _fitted(estimator, sample, sample.classes[sample.targets]), theorem=NoTheorem.name
        )


class PlainRegressor(RegressorMixin, EstimatorLearner, name="regressor"):  # type: ignore[misc]
    decoder = FittedRegressor

    def __init__(self, estimator: Any = None, risk: float = DEFAULT_RISK, delta: float = 0.05) -> None:
        self.estimator, self.risk, self.delta = estimator, risk, delta

    def settings(self) -> dict[str, Any]:
        return super().settings() | aim(self.risk, self.delta)

    def compress(self, sample: Sample) -> FittedModel:
        message = _fitted(sample.settings["estimator"].estimator, sample, sample.targets)
        return sample.state(message | {"half_width": np.inf}, theorem=NoTheorem.name)


def _has_gaps(matrix: Any) -> bool:
    return isinstance(matrix, np.ndarray) and bool(np.isnan(matrix).any())
