"""Which rows to set aside when no surface fits them all: those that a noise-tolerant fit gets wrong.

Nothing here reaches a decoder. It only steers the choice of kept rows, which the binomial tail bound covers
however it is made, so it is free to scale the columns and to work on part of the sample.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import diags_array
from scipy.special import expit

from samplecomp.learners.compressed import Array, Floats, Indices
from samplecomp.runtime.threads import slices
from samplecomp.working_set import BLOCK_CELLS, Rows, lowest, spread

_FLIP = 0.1  # the chance of a wrong label that the loss allows for
_DOUBTED = (0.0, 0.04, 0.2, 0.5, 0.8, 0.95, 0.99)  # parts of the rightly classified rows to set aside too


@dataclass(frozen=True, eq=False)
class Features:
    """The features ``lift(X) @ scaling``, `width` to a row, on a scale at which unit weights are modest."""

    lift: Callable[[Floats], Floats]
    scaling: Any
    width: int


def standardised(sample: Floats, squares: bool = False) -> Features:
    """The columns, and with `squares` the squared length too, each with unit variance on `sample`."""
    lift = partial(_centred, sample.mean(axis=0), squares)
    deviations = lift(sample).std(axis=0)
    scales = np.divide(1, deviations, out=np.zeros_like(deviations), where=deviations > 0)
    return Features(lift, diags_array(scales), len(scales))


def _centred(centre: Floats, squares: bool, block: Floats) -> Floats:
    block = block - centre
    return np.column_stack([block, np.einsum("ij,ij->i", block, block)]) if squares else block


def guiding_sample(m: int, width: int) -> Indices:
    """As many rows as a search can look at again and again."""
    return spread(m, max((1 << 18) // (width + 2), 2048))


def _descend(F: Floats, signs: Array, start: Floats, flip: float, penalty: float) -> Floats:
    """Weights, with the intercept last, of a logistic model whose labels are flipped with chance `flip`."""

    def loss(weights: Floats) -> tuple[float, Floats]:
        w = weights[:-1]
        sure = expit(np.maximum(signs * (F @ w + weights[-1]), -700))
        right = flip + (1 - 2 * flip) * sure
        pull = signs * sure * (1 - sure) * (1 - 2 * flip) / right
        return penalty * (w @ w) / 2 - np.log(right).sum(), np.append(penalty * w - pull @ F, -pull.sum())

    best: Floats = minimize(
        loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 100, "ftol": 1e-7}
    ).x
    return best


def _margins(features: Features, weights: Floats, rows: Rows, signs: Array) -> Array:
    direction = features.scaling @ weights[:-1]

    def margins(block: Floats, signs: Array) -> Array:
        parts = slices(len(block), BLOCK_CELLS // features.width)
        scores = np.concatenate([features.lift(block[part]) @ direction for part in parts])
        return np.asarray(signs * (scores + weights[-1]), np.float32)

    return rows.map(margins, signs)


def _sharpen(weights: Floats, F: Floats, signs: Array) -> Floats:
    """Refit on rows near the boundary, with the present score as one more feature, at their own scale."""
    scores = F @ weights[:-1] + weights[-1]
    unit = np.abs(scores).mean() or 1.0
    start = np.zeros(len(weights) + 1)
    start[0] = 1
    found = _descend(np.column_stack([scores / unit, F]), signs, start, _FLIP, 0.01)
    sharper: Floats = found[0] / unit * weights + found[1:]
    return sharper


def guided_margins(features: Features, rows: Rows, signs: Array) -> Array:
    """sign * score on each row, under a linear function of `features` that makes few errors."""

    def featured(indices: Indices) -> tuple[Floats, Array]:
        return features.lift(rows.take(indices)) @ features.scaling, signs[indices].astype(np.float64)

    sample = guiding_sample(len(rows), features.width)
    F, labels = featured(sample)
    weights = _descend(F, labels, np.zeros(F.shape[1] + 1), 0.0, 1.0)
    weights = _descend(F, labels, weights, _FLIP, 0.25)
    margins = _margins(features, weights, rows, signs)
    band = len(sample)
    for _ in range(3 if len(rows) > band else 0):
        sharper = _sharpen(weights, *featured(np.sort(lowest(np.abs(margins), band))))
        rival = _margins(features, sharper, rows, signs)
        if np.count_nonzero(rival > 0) > np.count_nonzero(margins > 0):
            weights, margins = sharper, rival
        band = max(band // 4, 4 * features.width)
    return margins


def trusted_rows(margins: Array, signs: Array) -> Iterator[tuple[Array, Array]]:
    """Ever fewer rows that the guide separates: their signs, 0 elsewhere, and a hint of which will matter."""
    seen = margins[spread(len(margins), 1 << 14)]
    if not (seen > 0).any():
        return
    cuts = np.quantile(seen[seen > 0], _DOUBTED, method="lower")
    cuts[0] = 1e-6 * cuts[3]
    for cut in np.unique(cuts):
        trusted = margins >= cut
        yield signs * trusted, np.where(trusted, margins, np.inf)
