"""From a sample to a certificate: keep some rows, rebuild a model, and count its errors on the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import log
from typing import Any

import numpy as np

from samplecomp import bounds
from samplecomp.errors import SampleCompError
from samplecomp.learners.compressed import Array, Compressed, Indices, plain_json
from samplecomp.learners.decoder import decoder_named
from samplecomp.learners.labels import count_classes
from samplecomp.learners.splits import Candidate
from samplecomp.runtime.arguments import probability, whole
from samplecomp.tables.schema import Schema
from samplecomp.tables.table import Table


def log_schema_chance(schema: Schema, read: Sequence[int]) -> float:
    """ln of the prior chance of a schema. A decoder that reads all kept columns depends on which are kept."""
    left_out = schema.left_out
    return schema.log_prior([*read, *left_out] if len(read) + len(left_out) == schema.width else read)


class Reconstruction:
    """The model that a `Compressed` stands for. It has seen no other row.

    Parameters
    ----------
    compressed : Compressed

    Attributes
    ----------
    decoder : Decoder
    theorem : Theorem

    References
    ----------
    N. Littlestone and M. Warmuth, Relating data compression and learnability, manuscript, 1986.

    Examples
    --------
    >>> from samplecomp.learners import BoxClassifier
    >>> model = BoxClassifier().fit([[0], [2], [3], [4], [9]], [0, 1, 1, 1, 0])
    >>> Reconstruction(model.compressed_).theorem.name
    'wait_and_judge'
    """

    def __init__(self, compressed: Compressed) -> None:
        kind = decoder_named(compressed.learner)
        self.compressed, self.theorem = compressed, kind.theorem(compressed)
        if self.theorem.name != compressed.theorem:
            raise SampleCompError(f"this learner is not certified by {compressed.theorem}")
        self._log_message = self.theorem.prior.log_chance(compressed.message)
        self.decoder = kind(compressed)

    @property
    def log_chance(self) -> float:
        """ln of the part of delta that falls to this model: by its theorem, its message and its schema."""
        return (
            log(self.theorem.share)
            + self._log_message
            + log_schema_chance(self.compressed.schema, self.decoder.columns)
        )

    def read(self, X: Any) -> Table:
        """X under the model's schema. Columns are matched by name where both have names."""
        table = X if isinstance(X, Table) else self.decoder.read(X, self.compressed.schema)
        table.require(self.decoder.columns)
        return table

    def predict(self, X: Any) -> Array:
        """The answer for each row of X.

        Parameters
        ----------
        X : array, sparse matrix or data frame

        Returns
        -------
        ndarray
        """
        answers, classes = self.decoder.predict(self.read(X)), self.compressed.classes
        return answers if classes is None else np.asarray(classes[answers])


def reconstruct(compressed: Compressed) -> Reconstruction:
    """Rebuild a model from its kept rows and its message alone.

    Parameters
    ----------
    compressed : Compressed
        A fitted learner's `compressed_`.

    Returns
    -------
    Reconstruction

    References
    ----------
    N. Littlestone and M. Warmuth, Relating data compression and learnability, manuscript, 1986.

    Examples
    --------
    >>> from samplecomp.learners import BoxClassifier
    >>> model = BoxClassifier().fit([[0], [2], [3], [4], [9]], ["out", "in", "in", "in", "out"])
    >>> reconstruct(model.compressed_).predict([[2.5], [5]]).tolist()
    ['in', 'out']
    """
    return Reconstruction(compressed)


def class_bounds(sizes: Array, kept: Array, errors: Array, delta: float, log_chance: float) -> list[float]:
    """Bounds on the error within each class that hold together.

    Given all the labels, the rows of a class that were not kept are a test set for that class. The union is
    over the same kept sets as for the whole sample, and over the classes.
    """

    def log_choice(m: int, k: int) -> float:
        return bounds.log_zeta(k) - bounds.log_choose(m, k)

    paid = log_chance + log_choice(int(sizes.sum()), int(kept.sum())) - log(len(sizes))
    counts = zip(sizes.tolist(), kept.tolist(), errors.tolist(), strict=True)
    return [
        bounds.binomial_tail(m, k, r, delta, min(paid - log_choice(m, k), 0.0)) if m else 1.0
        for m, k, r in counts
    ]


@dataclass(frozen=True, eq=False)
class Counts:
    """The rows of each class, or of the whole sample if it has no classes.

    Of all `rows`, the `free` ones were given to the learner whatever they held, and the `kept` ones were
    chosen. `errors` counts the mistakes on the others.
    """

    rows: Array
    free: Array
    kept: Array
    errors: Array


@dataclass(frozen=True, eq=False)
class FittedModel:
    """A rebuilt model with the counts behind its certificate.

    Attributes
    ----------
    rebuilt : Reconstruction
    support : ndarray
        The numbers of the kept rows, ascending.
    counts : Counts
    details : mapping
        Fitted attributes that the search found and the decoder cannot give.
    candidate : Candidate or None
        How `Certified` came by the model, if it did.
    choices : int
        The number of models from which the user has said that this one was picked.

    Examples
    --------
    >>> from samplecomp.learners import BoxClassifier
    >>> BoxClassifier().fit([[0], [2], [3], [4], [9]], [0, 1, 1, 1, 0]).model_.errors
    0
    """

    rebuilt: Reconstruction
    support: Indices
    counts: Counts
    details: Mapping[str, Any] = field(default_factory=dict)
    candidate: Candidate | None = None
    choices: int = 1

    @property
    def compressed(self) -> Compressed:
        return self.rebuilt.compressed

    @property
    def errors(self) -> int:
        """The mistakes that the certificate counts."""
        return int(self.counts.errors.sum())

    @property
    def is_held_out(self) -> bool:
        return bool(self.candidate and self.candidate.fraction)

    def probabilities(self, X: Any) -> Array:
        """The chance of each class for each row of X, where the decoder estimates that."""
        if not hasattr(self.rebuilt.decoder, "probabilities"):
            raise SampleCompError(f"the model {self.compressed.learner!r} gives no probabilities")
        return self.rebuilt.decoder.probabilities(self.rebuilt.read(X), self)  # type: ignore[no-any-return]

    def paying_for(self, choices: int) -> "FittedModel":
        """The same model, picked from at least so many."""
        return replace(self, choices=max(whole("choices", choices, 1, limit=10**15), self.choices))

    def under(self, theorem: str) -> "FittedModel":
        """The same model, claimed under another of its learner's theorems."""
        return replace(self, rebuilt=Reconstruction(replace(self.compressed, theorem=theorem)))

    def level(self, delta: float | None) -> float:
        """`delta`, or for None the one that the learner aimed at."""
        return self.compressed.settings.get("delta", 0.05) if delta is None else delta

    def log_chance(self, delta: float, choices: int) -> float:
        """ln of the part of `delta` that falls to this model."""
        probability("delta", delta)
        share = self.candidate.share if self.candidate else 1.0
        own = 0.0 if self.is_held_out else self.rebuilt.log_chance
        return own + log(share) - log(self.paying_for(choices).choices)

    def certificate(self, delta: float = 0.05, *, choices: int = 1) -> bounds.Certificate:
        """A bound on the chance of a mistake that holds with chance at least 1 - `delta` over the sample."""
        counts, log_chance = self.counts, self.log_chance(delta, choices)
        m, k = int((counts.rows - counts.free).sum()), int(counts.kept.sum())
        if self.candidate and self.is_held_out:  # the rows that it was fitted on are kept, and cost nothing
            whole_sample = self.candidate.groups or int(counts.rows.sum())
            risk = bounds.held_out(m, self.errors, delta * float(np.exp(log_chance)))
            assumes = (
                "a row of a new group, independent groups" if self.candidate.groups else "independent rows"
            )
            return bounds.Certificate(
                risk, whole_sample, whole_sample - m, self.errors, delta, "held_out", f"{assumes}{_UNTOUCHED}"
            )
        theorem = self.rebuilt.theorem
        risk = theorem.bound(m, k, self.errors, delta, log_chance)
        return bounds.Certificate(
            risk, m, k, self.errors, delta, theorem.name, f"independent rows{_UNTOUCHED}"
        )

    def class_risk_bounds(self, delta: float = 0.05, *, choices: int = 1) -> dict[Any, float]:
        """For each class, a bound on the chance of a mistake on its rows. All hold together."""
        counts, log_chance = self.counts, self.log_chance(delta, choices)
        sizes = counts.rows - counts.free
        if self.is_held_out:
            level = delta * float(np.exp(log_chance)) / len(sizes)
            each = [
                bounds.held_out(m, r, level) if m else 1.0 for m, r in zip(sizes, counts.errors, strict=True)
            ]
        else:
            each = class_bounds(sizes, counts.kept, counts.errors, delta, log_chance)
        return dict(zip(self.compressed.classes.tolist(), each, strict=True))


_UNTOUCHED = ", and nothing fitted to them or chosen by them beforehand"


@dataclass(frozen=True, eq=False)
class Sample:
    """What a learner's `compress` is given.

    Attributes
    ----------
    table : Table
        The rows.
    targets : ndarray
        For a classifier, each row's position in `classes`.
    classes : ndarray or None
    learner : str
    settings : mapping
        The learner's name and parameters, which the decoder is told too.
    held_out : bool
        Whether other rows will test the model, so that it need not be written in terms of kept rows.
    groups : ndarray or None
        Each row's group.

    Examples
    --------
    >>> sample = Sample(Table.learn([[0], [2], [4], [9]]), np.array([0, 1, 1, 0]), np.array(["out", "in"]),
    ...                 "box", {"inside": None, "missing": None})
    >>> sample.keep([1, 2]).errors
    0
    """

    table: Table
    targets: Array
    classes: Any
    learner: str
    settings: Mapping[str, Any]
    held_out: bool = False
    groups: Any = None

    def __len__(self) -> int:
        return len(self.targets)

    def count(self, among: Any = None) -> Array:
        """How many rows each class has: in all, or `among` those that a mask or a list of numbers gives."""
        if self.classes is None:
            return np.array([len(self if among is None else self.targets[among])])
        return count_classes(self.targets, len(self.classes), among)

    def keep(
        self,
        rows: Any,
        message: Mapping[str, Any] | None = None,
        *,
        labeled: bool = True,
        theorem: str = "binomial_tail",
        free: Any = (),
    ) -> FittedModel:
        """The model that is rebuilt from these rows and this message, with its errors on the other rows.

        Parameters
        ----------
        rows : sequence of int
            Ascending, since any other order is a message.
        message : dict, optional
            JSON values that the theorem's prior counts.
        labeled : bool
            Whether the decoder is shown the rows' targets.
        theorem : str
            The name of the decoder's theorem.
        free : sequence of int
            More rows for the decoder, which were chosen without looking at any.

        Returns
        -------
        FittedModel
        """
        paid, given = np.asarray(rows, np.intp), np.asarray(free, np.intp)
        if np.any(np.diff(paid) <= 0) or np.any(paid < 0):
            raise SampleCompError("the kept rows must be listed once each, in the sample's order")
        support = np.union1d(paid, given)
        compressed = Compressed(
            self.learner,
            self.settings,
            self.classes,
            self.table.schema,
            self.table.take(support),
            self.targets[support] if labeled else None,
            plain_json(message or {}),
            theorem,
        )
        rebuilt = Reconstruction(compressed)
        wrong = rebuilt.decoder.mistakes(self.table, self.targets)
        wrong[support] = False
        return FittedModel(
            rebuilt, support, Counts(self.count(), self.count(given), self.count(paid), self.count(wrong))
        )

    def state(
        self, message: Mapping[str, Any], rows: Any = None, theorem: str = "binomial_tail"
    ) -> FittedModel:
        """A model given outright, by a message and made-up `rows`. Only held-out rows can certify it."""
        rows = np.zeros((0, self.table.shape[1])) if rows is None else rows
        compressed = Compressed(
            self.learner,
            self.settings,
            self.classes,
            self.table.schema,
            rows,
            None,
            plain_json(message),
            theorem,
        )
        counts, none = self.count(), self.count(np.zeros(0, np.intp))
        return FittedModel(
            Reconstruction(compressed), np.zeros(0, np.intp), Counts(counts, none, none, counts)
        )

    def finished(self, model: FittedModel) -> FittedModel:
        """The model with what `predict` should know of the columns that it reads, which changes no value."""
        rebuilt = model.rebuilt
        schema = self.table.described(rebuilt.decoder.columns, rebuilt.compressed.schema)
        return replace(model, rebuilt=Reconstruction(replace(rebuilt.compressed, schema=schema)))
