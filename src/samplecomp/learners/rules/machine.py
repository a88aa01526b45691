"""What the Set Covering Machine and the Decision List Machine share: settings, search and pricing."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from math import inf
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from samplecomp import bounds
from samplecomp.errors import LimitError, SampleCompError
from samplecomp.learners.base import CompressionClassifier
from samplecomp.learners.compressed import Array
from samplecomp.learners.fitted import FittedModel, Sample, class_bounds
from samplecomp.learners.priors import UnpaidMessageError
from samplecomp.learners.rules import greedy
from samplecomp.learners.rules.decoders import RuleList, RulesPrior, with_outcome_counts
from samplecomp.learners.rules.families import families
from samplecomp.learners.rules.greedy import Draft, Plan
from samplecomp.learners.rules.rowsets import Labels, representatives
from samplecomp.learners.theorems import SEARCH_DELTA
from samplecomp.runtime.arguments import choice, real, refusal, whole

_MOST_CLASSES = 256
_PENALTIES = (0.5, 1.0, 2.0, 4.0, inf)
_WEIGHT_SCALE = 720_720  # has many divisors, so that simple ratios stay exact
_SIDE_ROWS = 3  # about as many errors as raise the bound by what one more kept row does


class RuleClassifier(CompressionClassifier):
    """A learner whose decoder is a `RuleDecoder`."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags

    def predict_proba(self, X: Any) -> Array:
        """The chance of each class: from the points, or its share of the training rows at the same rule.

        It is an estimate, and no certificate covers it. The predicted class always has the largest.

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


class RuleMachine(RuleClassifier):
    """A learner that covers the sample greedily with rules from one family."""

    rules: str
    p: float | str
    max_rules: int | None
    class_weight: Any

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.rules in [
            name for name, family in families().items() if family.names_columns and name != "boolean"
        ]
        return tags

    @abstractmethod
    def plans(self, sample: Sample, labels: Labels) -> list[Plan]:
        """The greedy runs to try."""

    @abstractmethod
    def frame(self, draft: Draft) -> dict[str, Any]:
        """The part of the message beside its rules."""

    def settings(self) -> dict[str, Any]:
        p, weights = self.p, self.class_weight
        choice("rules", self.rules, families())
        if p != "auto":
            real("p", p, above=0, infinite=True, alternative='infinity or "auto"')
        if self.max_rules is not None:
            whole("max_rules", self.max_rules, alternative="None")
        for weight in weights.values() if isinstance(weights, dict) else []:
            real("a class_weight", weight, above=0)
        if not (
            weights is None
            or isinstance(weights, dict)
            or (isinstance(weights, str) and weights == "balanced")
        ):
            raise refusal("class_weight", 'None, "balanced" or a dict of positive numbers', weights)
        # JSON has no infinity, and its keys are text.
        listed = list(weights.items()) if isinstance(weights, dict) else weights
        return super().settings() | {"p": "inf" if p == inf else p, "class_weight": listed}

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        machine = super().from_settings(settings)
        if machine.p == "inf":
            machine.p = inf
        if isinstance(machine.class_weight, list):
            machine.class_weight = dict(machine.class_weight)
        return machine

    def _weights(self, sample: Sample) -> Array:
        """The class weights as whole numbers, to six digits of the largest."""
        if self.class_weight is None:
            return np.ones(len(sample.classes), np.int64)
        if self.class_weight == "balanced":
            weights = 1 / np.maximum(sample.count(), 1)
        else:
            given, classes = self.class_weight, sample.classes.tolist()
            keys = [label if label in given else str(label) for label in classes]
            if not set(keys) >= set(given) and not set(keys) <= set(given):
                raise SampleCompError(f"class_weight names {list(given)}, but the classes are {classes}")
            weights = np.array([given.get(key, 1) for key in keys], np.float64)
        return np.asarray(np.maximum(np.rint(weights / weights.max() * _WEIGHT_SCALE), 1), np.int64)

    def penalties(self, labels: Labels, label: int | None = None) -> list[float]:
        """The values of p to try, in a run whose rules give the class `label`."""
        if self.p != "auto":
            return [float(self.p)]
        if label is None or len(labels.members) == 1:
            return list(_PENALTIES)
        # Below the odds of a class, covering every row is useful, and the best rule tends to do just that.
        own, other = labels.weigh(labels.everything, label)
        odds = [2 * own / other] if 2 * own > _PENALTIES[-2] * other > 0 else []
        return sorted([*_PENALTIES, *odds])

    def _encode(self, draft: Draft) -> tuple[list[int], dict[str, Any]]:
        """The rows to keep, and the message in terms of them. Errors go first, as kept ones do not count."""
        covers = [step.cover for step in draft.steps]
        picked = representatives([rows for cover in covers for rows in cover.witnesses], draft.wrong)
        support = sorted(set(picked))
        places = iter(np.searchsorted(support, picked).tolist())
        return support, {
            **self.frame(draft),
            "rules": [cover.rule.encode([next(places) for _ in cover.witnesses]) for cover in covers],
        }

    def _bound(self, draft: Draft, labels: Labels, n: int) -> float:
        support, message = self._encode(draft)
        m, k, kept = labels.m, len(support), sum(1 << row for row in support)
        classes = len(labels.members) if self.decoder is RuleList else None
        try:
            log_chance = RulesPrior(families()[self.rules], k, n, classes).log_chance(message)
        except UnpaidMessageError:  # a refitted rule has become the copy of another
            return inf
        if self.class_weight is None:
            return bounds.binomial_tail(m, k, (draft.wrong & ~kept).bit_count(), SEARCH_DELTA, log_chance)
        sizes, errors = labels.counts(labels.everything), labels.counts(draft.wrong & ~kept)
        each = class_bounds(sizes, labels.counts(kept), errors, SEARCH_DELTA, log_chance)
        return float(np.average(each, weights=sizes * labels.weights))

    def _choose(self, sample: Sample, labels: Labels) -> Draft:
        plans, length = self.plans(sample, labels), self.max_rules
        if np.count_nonzero(sample.count()) == 1:
            return greedy.constant(labels, plans[0])
        price = _SIDE_ROWS * int(labels.weights.min()) if length is None else 0
        search = families()[self.rules].search(sample.table, labels, price)

        def bound(draft: Draft) -> float:
            return self._bound(draft, labels, sample.table.shape[1])

        if length is None or (self.p == "auto" and self.decoder is RuleList):
            drafts = greedy.greedy_prefixes(search, labels, plans, bound, length)
            best = (
                greedy.improved(drafts, search, labels, bound) if self.p == "auto" else min(drafts, key=bound)
            )
            if length is None or best.steps:
                return best
        drafts = greedy.run_to_length(search, labels, plans, length)
        if self.p == "auto":
            return greedy.improved(drafts, search, labels, bound, prunes=False)
        return min(drafts, key=lambda draft: (labels.counts(draft.wrong) @ labels.weights, bound(draft)))

    def compress(self, sample: Sample) -> FittedModel:
        if len(sample.classes) > _MOST_CLASSES:
            raise LimitError(
                f"the labels have {len(sample.classes):,} classes, and a decision list takes "
                f"{_MOST_CLASSES}; "
                "is the target an identifier or a measurement?"
            )
        draft = self._choose(sample, Labels(sample.targets, self._weights(sample)))
        model = with_outcome_counts(sample.keep(*self._encode(draft)), sample)
        ties = [step.cover.ties() for step in draft.steps]
        return replace(model, details={**model.details, "p_": draft.plan.p, "tied_rules_": ties})
