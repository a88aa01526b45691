"""A table as small bin numbers, in which the search for weighted rules finds its cuts."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from math import floor, log10
from typing import Any, NamedTuple

import numpy as np

from samplecomp.learners.compressed import Array, Floats, Indices
from samplecomp.learners.rules.conditions import Condition
from samplecomp.learners.rules.scanners.splits import refuse_infinity
from samplecomp.runtime.threads import slices
from samplecomp.tables.cells import is_sparse
from samplecomp.tables.table import Table
from samplecomp.working_set import spread

_BINS, _MOST_TEXTS = 32, 250
# A larger table is searched on so many of its rows, and on the columns that tell most by themselves.
_MOST_ROWS, _MOST_CELLS, _MOST_SUMS = 100_000, 1 << 23, 1 << 24
_FEW_CELLS = 1 << 17  # For so many cells, times scores, SciPy's sparse matrices do not repay loading.


def _gains(passing: Floats, total: Floats, ridge: float) -> Floats:
    """Twice the fall in loss that Newton's method promises for cuts, from gradients and then curvatures."""
    n = total.shape[-1] // 2

    def promise(sums: Floats) -> Floats:
        gradient = sums[..., :n]
        return np.einsum("...s,...s->...", gradient, gradient / (abs(sums[..., n:]) + ridge))  # type: ignore[no-any-return]

    return promise(passing) + promise(total - passing) - promise(total)


def _total(values: Floats, rows: Array) -> Floats:
    return np.asarray(np.ones(np.count_nonzero(rows)) @ values.compress(rows, axis=0))


class Cut(NamedTuple):
    """The cells up to `value`, or with that text's code, and the gaps if `with_gaps`; or all others."""

    column: int
    value: float
    with_gaps: bool
    negated: bool = False

    def opposite(self) -> "Cut":
        return self._replace(negated=not self.negated)


def _telling_columns(table: Table, rows: Array, codes: Array, count: int) -> list[int]:
    """The `count` columns of a matrix whose means differ most between the classes, for their spread."""
    members = np.equal.outer(np.unique(codes), codes).astype(np.float32)
    sizes, scores = members.sum(axis=1, keepdims=True), []
    matrix = table.matrix.tocsc() if is_sparse(table.matrix) else table.matrix
    for part in slices(table.shape[1], _MOST_CELLS // len(table) // 8 * 8 + 8):
        block = matrix[:, part][rows]
        block = np.asarray(block.toarray() if is_sparse(block) else block)
        block = (
            np.nan_to_num(block.astype(np.float32)) if block.dtype.kind == "f" else block.astype(np.float32)
        )
        block -= block.mean(axis=0)
        scores.append(
            (np.square(members @ block) / sizes).sum(axis=0) / (np.square(block).sum(axis=0) + 1e-30)
        )
    return sorted(np.argsort(-np.nan_to_num(np.concatenate(scores)), kind="stable")[:count].tolist())


def _roundest(low: float, high: float, whole: bool) -> float:
    """A number with few digits from `low` up to `high`, which it does not reach, and near their middle."""
    middle, width = low / 2 + high / 2, high / 2 - low / 2
    for digits in range(-floor(log10(width)) - 2, 320) if width > 1e-300 else []:
        if abs((value := round(middle, digits)) - middle) <= width / 2 and low <= value < high:
            return float(floor(value)) if whole else value
    return low


class Bins:
    """Some rows and columns of a table, with a bin for each text, and for each value or quantile."""

    def __init__(self, table: Table, targets: Array, classes: int) -> None:
        self.table, self.rows = table, spread(len(table), min(_MOST_ROWS, _MOST_CELLS // classes))
        count = min(_MOST_CELLS // len(self.rows), _MOST_SUMS // (160 * classes * _BINS))
        self.columns = (
            table.schema.kept
            if table.matrix is None or table.shape[1] <= count
            else _telling_columns(table, self.rows, targets[self.rows], max(count, 16))
        )
        self.ordered = np.array([table.schema[j].is_numeric for j in self.columns])
        self.values = [self._values(j) for j in self.columns]
        self.tops = [
            self._tops(values, ordered) for values, ordered in zip(self.values, self.ordered, strict=True)
        ]
        self.starts = np.cumsum([0, *(len(tops) + 1 for tops in self.tops)])
        self._column_of = np.repeat(np.arange(len(self.columns)), np.diff(self.starts))
        self.codes = np.empty((len(self.rows), len(self.columns)), np.int32)
        for i, (values, tops) in enumerate(zip(self.values, self.tops, strict=True)):
            found = np.searchsorted(
                tops, values
            )  # a gap sorts last, and a text that is too rare joins the gaps
            self.codes[:, i] = self.starts[i] + (
                found
                if self.ordered[i]
                else np.where(np.append(tops, np.nan)[found] == values, found, len(tops))
            )
        self.count = int(self.starts[-1]) - 2 * len(self.columns)
        self.everything = np.ones(len(self.rows), np.bool_)
        self.passes = lru_cache(512)(self._passes)
        self._are_whole = [not (np.nan_to_num(values) % 1).any() for values in self.values]

    def _values(self, j: int) -> Floats:
        if self.table.schema[j].is_numeric:
            refuse_infinity(np.isinf(values := self.table.numbers(j)).any())
            return values[self.rows]
        codes = self.table.words(j).codes[self.rows]
        return np.where(codes < 0, np.nan, codes)

    @staticmethod
    def _tops(values: Floats, ordered: bool) -> Floats:
        distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
        if not ordered:
            return np.sort(distinct[np.argsort(-counts, kind="stable")[:_MOST_TEXTS]])
        if len(distinct) <= _BINS:
            return distinct
        # A value that many rows share counts for one bin's worth at most, and so leaves bins for the others.
        ranks = np.cumsum(np.minimum(counts, max(len(values) // _BINS, 1)))
        return np.unique(
            distinct[np.searchsorted(ranks, np.linspace(0, ranks[-1], _BINS + 1)[1:].clip(max=ranks[-1]))]
        )

    def _passes(self, cut: Cut) -> Array:
        values = self.values[cut.column]
        inside = values <= cut.value if self.ordered[cut.column] else values == cut.value
        return np.asarray((inside | (np.isnan(values) & cut.with_gaps)) != cut.negated)

    @cached_property
    def _one_hot(self) -> Any:
        from scipy.sparse import csr_array

        starts = np.arange(0, self.codes.size + 1, self.codes.shape[1], dtype=np.int32)
        return csr_array(
            (np.ones(self.codes.size), self.codes.ravel(), starts), (len(self.codes), self.starts[-1])
        )

    def _sums(self, rows: Indices, values: Floats) -> Floats:
        """The `values` of some rows, summed by bin."""
        if self.codes.size * values.shape[1] > 2 * _FEW_CELLS:
            return self._one_hot[rows].T @ values[rows]  # type: ignore[no-any-return]
        codes, each = self.codes[rows].ravel(), values[rows].T.repeat(self.codes.shape[1], axis=1)
        return np.array([np.bincount(codes, weights, self.starts[-1]) for weights in each], np.float64).T

    def _all_gains(self, passing: list[Indices], parents: Array, values: Floats, ridge: float) -> Floats:
        """The gain by region and bin, without and with the gaps, which are a column's last bin."""
        sums = np.empty((2 * len(passing) - 1, self.starts[-1], values.shape[1]))
        sums[0] = self._sums(passing[0], values)
        for t in range(1, len(passing)):
            sums[2 * t - 1] = self._sums(passing[t], values)
            sums[2 * t] = sums[parents[t]] - sums[2 * t - 1]
        last = self.starts[1:] - 1
        total, gaps = sums[:, : self.starts[1]].sum(axis=1, keepdims=True), sums[:, last]
        is_cut = sums[:, :, -1] > 1e-10
        is_cut[:, last] = False
        for i in np.flatnonzero(self.ordered):
            np.cumsum(part := sums[:, self.starts[i] : last[i]], axis=1, out=part)
        gains, some = np.zeros((*is_cut.shape, 2)), np.flatnonzero(gaps[0, self._column_of, -1] > 0)
        gains[:, :, 0] = _gains(sums, total, ridge)
        gains[:, some, 1] = _gains(sums[:, some] + gaps[:, self._column_of[some]], total, ridge)
        return gains * is_cut[:, :, None]

    def best_cuts(
        self, passing: list[Indices], parents: Array, values: Floats, ridge: float
    ) -> tuple[Floats, Callable[[int], Cut]]:
        """For each region, the gain of its best cut, and a function that gives the cut.

        Region 0 is `passing[0]`. Region 2t - 1 is `passing[t]`, and 2t the rest of region `parents[t]`.
        `values` holds each row's gradients and then its curvatures.
        """
        by_score = values.reshape(len(values), 2, -1)
        parts = slices(by_score.shape[2], _MOST_CELLS // (8 * len(passing) * self.starts[-1]))
        blocks = (by_score[:, :, part].reshape(len(values), -1) for part in parts)
        gains = np.reshape(
            sum(self._all_gains(passing, parents, block, ridge) for block in blocks),
            (2 * len(passing) - 1, -1),
        )
        best = (gains >= gains.max(axis=1, keepdims=True) - 1e-9).argmax(axis=1)

        def cut(r: int) -> Cut:
            i = int(self._column_of[at := best[r] // 2])
            return Cut(i, float(self.tops[i][at - self.starts[i]]), bool(best[r] % 2))

        return gains.max(axis=1), cut

    def exact_cut(self, found: Cut, region: Array, sums: Floats, ridge: float) -> Cut:
        """The best of all thresholds within a bin of the one `found`, at a round number between two rows."""
        if not self.ordered[found.column]:
            return found
        values, tops = (
            self.values[found.column],
            np.concatenate([[-np.inf], self.tops[found.column], [np.inf]]),
        )
        at = int(np.searchsorted(tops, found.value))
        near = np.flatnonzero(region & (values > tops[at - 1]) & (values <= tops[at + 1]))
        near = near[np.argsort(values[near], kind="stable")]
        beyond = values[region & (values > tops[at + 1])].min(initial=np.inf)
        ranked = np.append(values[near], beyond)
        if (
            not len(ends := np.flatnonzero((ranked[:-1] < ranked[1:]) & (ranked[1:] < np.inf)))
            or found.value == tops[-2]
        ):
            return found
        below = (
            _total(sums, region & self.passes(found._replace(value=tops[at - 1])))
            + np.cumsum(sums[near], axis=0)[ends]
        )
        end = ends[_gains(below, _total(sums, region), ridge).argmax()]
        return found._replace(
            value=_roundest(float(ranked[end]), float(ranked[end + 1]), self._are_whole[found.column])
        )

    def condition(self, cut: Cut) -> Condition:
        """The cut as a rule on the table."""
        j, values = self.columns[cut.column], self.values[cut.column]
        name, reading, gaps = self.table.schema.name(j), self.table.schema[j], np.isnan(values)
        if gaps.any() and (self.passes(cut._replace(negated=False)) != gaps).all():
            return Condition("missing", j, name, None, not cut.negated, False, reading)
        or_missing = bool(gaps.any()) and cut.with_gaps != cut.negated
        if not reading.is_numeric:
            return Condition(
                "equals", j, name, self.table.words(j).texts[int(cut.value)], cut.negated, or_missing, reading
            )
        if (
            reading.type in ("number", "boolean")
            and 0 <= cut.value < 1
            and np.isin(values[~gaps], (0, 1)).all()
        ):
            return Condition("boolean", j, name, None, not cut.negated, or_missing, reading)
        return Condition("threshold", j, name, cut.value, cut.negated, or_missing, reading)
