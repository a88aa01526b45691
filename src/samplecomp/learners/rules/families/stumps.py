"""Stumps: tests on one column, of whatever type."""

from collections.abc import Iterable, Iterator, Sequence
from math import log
from typing import Any, NamedTuple

import numpy as np

from samplecomp.errors import SampleCompError
from samplecomp.learners.priors import UnpaidMessageError
from samplecomp.learners.rules.conditions import SIGNS, Condition
from samplecomp.learners.rules.families.base import Cuts, Encoded, Family, Search, log_uniform
from samplecomp.learners.rules.rowsets import Goal, Ints, Labels, Mask, RowSet, from_mask
from samplecomp.learners.rules.scanners.bins import BinScanner
from samplecomp.learners.rules.scanners.bits import BitScanner, PackedScanner, pack_dense, pack_sparse
from samplecomp.learners.rules.scanners.sparse import SparseScanner
from samplecomp.learners.rules.scanners.splits import (
    COMPLETE,
    NEGATED,
    PRESENT,
    WITH_MISSING,
    Scanner,
    Splits,
    TextScanner,
    refuse_infinity,
)
from samplecomp.tables.cells import is_sparse
from samplecomp.tables.packed import PackedBits
from samplecomp.tables.table import Table


class Vocabulary(NamedTuple):
    """Kinds of condition, whether those may hold on missing cells, and the prior chance of this choice."""

    kinds: tuple[str, ...]
    or_missing: bool
    chance: float

    def admits(self, rule: Encoded) -> bool:
        return rule["kind"] in self.kinds and (self.or_missing or not rule["or_missing"])

    def size(self, k: int, n: int) -> int:
        """How many conditions it can name from k kept rows of n columns."""
        return sum(
            2 * n * (k if kind in SIGNS else 1) * (1 + (self.or_missing and kind != "missing"))
            for kind in self.kinds
        )


class Stumps(Family):
    """Thresholds on numbers, tests of boolean columns, equality with a text, and tests for a gap."""

    name, names_columns = "stumps", True
    vocabularies: Sequence[Vocabulary] = (
        Vocabulary(("threshold",), False, 1 / 2),
        Vocabulary(("boolean",), False, 1 / 4),
        Vocabulary(("equals",), False, 1 / 8),
        Vocabulary(("threshold", "boolean", "equals", "missing"), True, 1 / 8),
    )

    def vocabulary(self, rules: Sequence[Encoded], k: int, n: int) -> Vocabulary:
        """The first that has all these conditions."""
        for rule in rules:
            Condition.check(rule, k, n)
        for each in self.vocabularies:
            if all(map(each.admits, rules)):
                return each
        raise UnpaidMessageError(f"its rules are not {self.name}")

    def log_chance(self, rules: Sequence[Encoded], k: int, n: int, ordered: bool) -> float:
        vocabulary = self.vocabulary(rules, k, n)
        return log(vocabulary.chance) + log_uniform(vocabulary.size(k, n), len(rules), ordered)

    def decode(self, rule: Encoded, kept: Table, inverted: bool) -> Condition:
        return Condition.decode(rule, kept)

    def cells(self, rule: Encoded, columns: list[int]) -> Iterable[tuple[int, int]]:
        return [(row, rule["column"]) for row in rule["rows"]]

    def search(self, table: Table, labels: Labels, price: float) -> Search:
        return StumpSearch(table, labels)


class Booleans(Stumps):
    """Tests of columns that hold nothing but 0 and 1."""

    name = "boolean"
    vocabularies = (Vocabulary(("boolean",), False, 1),)

    def search(self, table: Table, labels: Labels, price: float) -> Search:
        return StumpSearch(table, labels, only_boolean=True)


FAMILIES = [Stumps(), Booleans()]


def _zero_or_one(cells: Any) -> Any:
    return (cells == 0) | (cells == 1)


class StumpSearch(Cuts):
    def __init__(self, table: Table, labels: Labels, only_boolean: bool = False) -> None:
        super().__init__()
        self._table, self._labels, self._only_boolean = table, labels, only_boolean
        self._boolean, self._packed = dict[int, bool](), np.zeros(table.shape[1], np.bool_)
        self.scanners = [
            _Renumbered(each, columns)
            for columns, cells in table.parts()
            for each in self._prepare(columns, cells)
        ]

    def _prepare(self, columns: Ints, cells: Any) -> Iterator[Scanner]:
        if cells is None:
            self._require_boolean(columns)
            yield TextScanner([self._table.words(column) for column in columns], self._labels)
        elif isinstance(cells, PackedBits):
            self._packed[:] = True
            yield PackedScanner(cells._compact(), columns, self._labels)
        elif is_sparse(cells):
            yield self._prepare_sparse(cells)
        else:
            packed = np.zeros(len(columns), np.bool_)
            if self._only_boolean or _zero_or_one(cells[:16]).all(axis=0).mean() > 1 / 16:
                words, packed = pack_dense(cells)
                yield BitScanner(
                    words if packed.all() else words[:, packed].copy(), np.flatnonzero(packed), self._labels
                )
            self._packed[columns] = packed
            self._require_boolean(columns[~packed])
            if not packed.all():
                yield BinScanner(cells, np.flatnonzero(~packed), self._labels)

    def _prepare_sparse(self, matrix: Any) -> Scanner:
        strays = np.flatnonzero(~_zero_or_one(matrix.data))
        refuse_infinity(np.isinf(matrix.data[strays]).any())
        self._require_boolean(np.searchsorted(matrix.indptr, strays[:1], "right") - 1)
        self._packed[:] = not len(strays)
        if len(strays) or matrix.shape[0] * matrix.shape[1] > 256 * matrix.nnz:
            return SparseScanner(matrix, self._labels)
        return BitScanner(pack_sparse(matrix), np.arange(matrix.shape[1]), self._labels)

    def _require_boolean(self, others: Ints) -> None:
        if self._only_boolean and len(others):
            raise SampleCompError(
                'rules="boolean" needs 0 or 1 in every cell, and the column '
                f"{self._table.schema.name(others[0])!r} "
                'holds something else; rules="stumps" takes any column'
            )

    def _is_boolean(self, column: int) -> bool:
        if not self._packed[column] and column not in self._boolean:
            cells = self._table.numbers(column)
            self._boolean[column] = bool((_zero_or_one(cells) | np.isnan(cells)).all())
        return self._boolean.get(column, True)

    def rule(self, column: int, value: float, side: int, inverted: bool) -> Condition:
        name, reading = self._table.schema.name(column), self._table.schema[column]
        negated = bool(side & NEGATED) != inverted
        or_missing = not side & COMPLETE and bool(side & WITH_MISSING) != inverted
        if value == PRESENT:
            return Condition("missing", column, name, None, not negated, False, reading)
        if not reading.is_numeric:
            return Condition(
                "equals",
                column,
                name,
                self._table.words(column).texts[int(value)],
                negated,
                or_missing,
                reading,
            )
        if value == 0 and reading.type in ("number", "boolean") and self._is_boolean(column):
            return Condition("boolean", column, name, None, not negated, or_missing, reading)
        return Condition("threshold", column, name, value, negated, or_missing, reading)

    def locate(self, rule: Condition, column: int, value: float) -> tuple[Mask, tuple[RowSet, ...]]:
        if rule.value is None:
            return rule.holds(self._table), ()
        if rule.kind == "equals":
            return rule.holds(self._table), (from_mask(self._table.words(column).codes == value),)
        cells = np.ascontiguousarray(self._table.numbers(column))
        return rule.on_numbers(cells), (from_mask(cells == value),)


class _Renumbered(NamedTuple):
    """A scanner of one part of a table, answering in the table's column numbers."""

    scanner: Scanner
    columns: Ints

    def scan(self, rows: RowSet, goals: list[Goal]) -> list[Splits]:
        return [
            found._replace(columns=self.columns[found.columns]) for found in self.scanner.scan(rows, goals)
        ]
