"""The base of every model: what is built from kept rows and a message, and sees nothing else."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any, ClassVar

import numpy as np

from samplecomp.errors import SampleCompError
from samplecomp.learners.compressed import Array, Compressed
from samplecomp.learners.splits import PLAIN
from samplecomp.learners.theorems import BinomialTail, Theorem
from samplecomp.runtime.text import printable
from samplecomp.tables.cells import Cells
from samplecomp.tables.schema import Schema
from samplecomp.tables.table import Table


class Decoder(ABC):
    """A model that is built from a `Compressed` alone.

    A subclass supplies `predict`, and `theorem` if it takes a message. The message has passed the theorem's
    prior before the decoder is made.

    Parameters
    ----------
    compressed : Compressed

    Attributes
    ----------
    reads_labels : bool
        Whether a model file must hold the kept rows' labels.
    has_target : bool
        Whether a row has a label or a number to predict.
    mistake : str
        What `mistakes` counts, in words.
    rounded : tuple of str
        The entries of the message that hold computed numbers. A check takes them to six digits.
    search : callable or None
        The learner's `compress`, where that needs no estimator object. `check` then loads no scikit-learn.

    References
    ----------
    N. Littlestone and M. Warmuth, Relating data compression and learnability, manuscript, 1986.

    Examples
    --------
    >>> class Nearest(Decoder):
    ...     def predict(self, table):
    ...         gaps = abs(table.numbers(0)[:, None] - self.compressed.rows[:, 0])
    ...         return self.compressed.labels[gaps.argmin(axis=1)]
    """

    reads_labels: ClassVar[bool] = True
    has_target: ClassVar[bool] = True
    mistake: ClassVar[str] = "a wrong answer"
    rounded: ClassVar[tuple[str, ...]] = ()
    search: ClassVar[Any] = None

    def __init__(self, compressed: Compressed) -> None:
        self.compressed = compressed

    @classmethod
    def theorem(cls, compressed: Compressed) -> Theorem:
        """The theorem that certifies this model, with its prior.

        Parameters
        ----------
        compressed : Compressed

        Returns
        -------
        Theorem
        """
        return BinomialTail()

    @classmethod
    def read(cls, X: Any, schema: Schema | None) -> Table:
        """X under a schema or, for a training table, under the one that it shows."""
        return Table.learn(X) if schema is None else Table(X, schema)

    def training_cells(self, table: Table) -> Cells:
        """A table's cells as the learner was given them: all the schema's columns, in its order."""
        schema, cells = self.compressed.schema, table.cells
        if cells.names is not None and table.schema.names not in (None, cells.names):
            cells = cells.select(cells.places(table.schema.names or ()))
        return cells if cells.names == schema.names else replace(cells, names=schema.names)

    @abstractmethod
    def predict(self, table: Table) -> Array:
        """The answer for each row: for a classifier, the position of its class.

        Parameters
        ----------
        table : Table

        Returns
        -------
        ndarray
        """

    def mistakes(self, table: Table, targets: Array) -> Array:
        """Which rows the model gets wrong. This is the loss that the certificate bounds.

        Parameters
        ----------
        table : Table
        targets : ndarray
            Each row's target, in the form that `predict` gives.

        Returns
        -------
        ndarray of bool
        """
        return np.asarray(self.predict(table) != targets)

    def other_answers(self, table: Table) -> dict[str, Array]:
        """More columns for a table of predictions, by their names."""
        return {}

    def describe(self) -> list[str]:
        """The model in a few lines, in the user's names for columns and classes.

        Returns
        -------
        list of str
        """
        return [f"{self.compressed.learner}, on {len(self.compressed.rows):,} kept rows"]

    @property
    def columns(self) -> Sequence[int]:
        """The places of the columns that the model reads."""
        return self.compressed.schema.kept

    def cells(self) -> Sequence[Sequence[int]]:
        """For each kept row, the columns that the decoder reads in it. A model file holds no other cell.

        Returns
        -------
        list of lists of int
        """
        return [self.columns] * len(self.compressed.rows)

    def attributes(self) -> dict[str, Any]:
        """The fitted attributes of the learner, such as `coef_`.

        Returns
        -------
        dict
        """
        return {}

    def report(self) -> dict[str, Any]:
        """The model's own fields, for a report in JSON."""
        return {}

    def label(self, code: int) -> str:
        """The class at a position, fit for a terminal."""
        return printable(self.compressed.classes[code])


# Where each built-in learner's decoder and estimator are. A file is opened without importing the second.
_BUILT_IN = {
    "box": ("geometry.box.Box", "BoxClassifier"),
    "margin": ("geometry.margin.Halfspace", "MaxMarginClassifier"),
    "ball": ("geometry.ball.Ball", "BallClassifier"),
    "family": ("member.Member", "FamilyClassifier"),
    "scm": ("rules.decoders.RuleSet", "SetCoveringMachine"),
    "dlm": ("rules.decoders.RuleList", "DecisionListMachine"),
    "weighted": ("rules.weighted.WeightedProgram", "WeightedRules"),
    "rules": ("rules.program.RuleProgram", "GivenRules"),
    "interval": ("regions.decoders.LinearBand", "IntervalRegressor"),
    "region": ("regions.decoders.Region", "EnclosingRegion"),
    "certified": ("", "Certified"),
    "p2l": ("estimators.picking.Picked", "PickToLearn"),
    "estimator": ("estimators.plain.FittedEstimator", "estimators.plain.PlainEstimator"),
    "regressor": ("estimators.plain.FittedRegressor", "estimators.plain.PlainRegressor"),
}
LEARNERS: dict[str, Any] = {}  # the subclasses of `CompressionLearner` that have been defined, by name


def _imported(path: str) -> Any:
    module, _, name = f"samplecomp.learners.{path}".rpartition(".")
    return getattr(import_module(module), name)


def learner_named(name: str) -> Any:
    """The class of the learner that model files and the command line call `name`."""
    if name not in LEARNERS and name not in _BUILT_IN:
        known = ", ".join(sorted({*LEARNERS, *_BUILT_IN} - {*PLAIN, "rules"}))
        raise SampleCompError(
            f"there is no model called {name!r}; choose from {known}, or import its class first"
        )
    return _imported(_BUILT_IN[name][1]) if name in _BUILT_IN else LEARNERS[name]


def decoder_named(name: str) -> type[Decoder]:
    """The decoder of that learner."""
    return _imported(_BUILT_IN[name][0]) if name in _BUILT_IN else learner_named(name).decoder  # type: ignore[no-any-return]
