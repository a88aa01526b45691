"""Seeded random splits of a sample, which are the same on every machine and in every release."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from samplecomp.errors import SampleCompError
from samplecomp.learners.compressed import Array, Indices
from samplecomp.runtime.hashing import tags

PLAIN = (
    "estimator",
    "regressor",
)  # the learners around another library's estimator, with no theorem of their own


def shuffled(count: int, seed: int) -> Indices:
    """The numbers below `count` in the order that `seed` gives them."""
    return np.argsort(tags(np.arange(count), seed))


def group_codes(groups: Any, m: int) -> Array:
    """Each row's group, numbered in the order of first appearance."""
    import pandas as pd

    if (labels := np.asarray(groups)).shape != (m,):
        raise SampleCompError(
            f"`groups` needs one entry for each of the {m:,} rows, and has the shape {labels.shape}"
        )
    codes = pd.factorize(labels)[0]
    if (codes < 0).any():
        raise SampleCompError(f"row {int(np.argmax(codes < 0)) + 1:,}, counting from 1, belongs to no group")
    return np.asarray(codes)


@dataclass(frozen=True)
class Candidate:
    """One of the ways in which `Certified` may fit and bound a model.

    Attributes
    ----------
    fraction : float or None
        The part of the rows, or of the groups, on which the model is fitted. The others test it. None is
        the learner's own certificate on all rows.
    share : float
        Its part of delta.
    seed : int
        The seed of the shuffle.
    groups : int or None
        The number of groups, if the rows came in groups.
    default : bool
        Whether the user gave no estimator.

    Examples
    --------
    >>> [len(rows) for rows in Candidate(0.8, 0.9, 0).parts(50)]
    [40, 10]
    """

    fraction: float | None
    share: float
    seed: int
    groups: int | None = None
    default: bool = False

    def parts(self, m: int, groups: Any = None) -> tuple[Indices, Indices]:
        """The rows to fit on and the rows to test on, ascending. A test group gives one row, at random."""
        codes = np.arange(m) if groups is None else group_codes(groups, m)
        count = int(codes.max()) + 1
        is_fitted = np.zeros(count, np.bool_)
        is_fitted[
            shuffled(count, self.seed)[: min(max(round((self.fraction or 1) * count), 1), count - 1)]
        ] = True
        tested = np.flatnonzero(~is_fitted[codes])
        if groups is not None:
            drawn = tested[shuffled(len(tested), self.seed + 1)]
            tested = np.sort(drawn[np.unique(codes[drawn], return_index=True)[1]])
        return np.flatnonzero(is_fitted[codes]), tested


def candidates(m: int, seed: int, groups: int | None, learner: str, default: bool) -> list[Candidate]:
    """The list, which depends on the number of rows and on nothing that they hold. Its shares sum to 1."""
    all_rows = learner not in PLAIN and groups is None
    shares: dict[float | None, float] = (
        {0.8: 0.9, 0.5: 0.05, None: 0.05} if all_rows else {0.8: 0.9, 0.5: 0.1}
    )
    if (
        default
    ):  # Small rules gain little from more rows, and on few rows one exact rule can win without a test.
        size = groups or m
        shares = {0.7: 0.9, None: 0.1} if all_rows and size <= 250 else {0.7 if size < 1500 else 0.8: 1.0}
    return [Candidate(fraction, share, seed, groups, default) for fraction, share in shares.items()]
