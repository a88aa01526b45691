"""Nested rules: the one form that covers trees, decision lists, conjunctions and rules that add points.

A program is a block, and a block is a dict with these entries:

    "label"     the class of the rows that reach it, or
    "points"    what they add to their score: one number for two classes, and else one for each class
    "chains"    lists of (test, block), in each of which a row enters the first block whose test it passes.
                The test None, which every row passes, may end a chain.

A test is a condition, or {"not": test}, {"and": tests} or {"or": tests}. A program with labels leads every
row to just one. In a program with points, the class with the most wins, and of several the first.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import log
from typing import Any

import numpy as np

from samplecomp.errors import SampleCompError
from samplecomp.learners.compressed import Array, Compressed
from samplecomp.learners.fitted import FittedModel, Sample
from samplecomp.learners.priors import Integers, OneOf, Prior, UnpaidMessageError
from samplecomp.learners.rules.conditions import SIGNS, Condition
from samplecomp.learners.rules.decoders import RuleDecoder, with_outcome_counts
from samplecomp.learners.rules.rowsets import Mask, from_mask, representatives
from samplecomp.learners.theorems import BinomialTail, Theorem
from samplecomp.tables.table import Table

Block = dict[str, Any]
POINTS_PER_LOGIT = 10
MOST_POINTS, MOST_DEPTH = 10**6, 100

_TESTS = OneOf({"condition": 0.7, "and": 0.15, "or": 0.1, "not": 0.05})
_KINDS = OneOf({"threshold": 0.5, "equals": 0.25, "boolean": 0.15, "below": 0.05, "missing": 0.05})
_OR_MISSING = OneOf({False: 0.875, True: 0.125})
_HALF = -log(2)


def _operator(test: Any) -> tuple[str, list[Any]]:
    """A test's kind and its parts. A condition has none."""
    if isinstance(test, Condition) or len(test) != 1:
        return "condition", []
    [(name, parts)] = test.items()
    return name, [parts] if name == "not" else parts


def branch(test: Any, passed: Block, failed: Block) -> Block:
    """The block that leads to one of two blocks with labels. A test that changes no label is left out."""
    if "label" in passed and passed == failed:
        return passed
    return {"chains": [[[test, passed], *(failed["chains"][0] if "chains" in failed else [[None, failed]])]]}


def map_conditions(block: Block, function: Callable[[Any], Any]) -> Block:
    """The program with each condition replaced, in the order in which they print."""

    def mapped(test: Any) -> Any:
        name, parts = _operator(test)
        return (
            function(test)
            if name == "condition"
            else {name: mapped(parts[0]) if name == "not" else list(map(mapped, parts))}
        )

    chains = [
        [[test and mapped(test), map_conditions(inner, function)] for test, inner in chain]
        for chain in block.get("chains", [])
    ]
    return block | ({"chains": chains} if chains else {})


@dataclass(frozen=True)
class ProgramPrior(Prior):
    """Each choice in writing a program down has chances that sum to 1, given what has been written so far."""

    k: int
    n: int
    classes: int

    def with_columns(self, n: int) -> Prior:
        return replace(self, n=n)

    def log_chance(self, value: Any) -> float:
        return _HALF + (self._scoring if "points" in value else self._deciding)(value, 0)

    def _test(self, test: Any, depth: int) -> float:
        name, parts = _operator(test)
        if name != "condition":
            if depth > MOST_DEPTH or len(parts) < 1 + (name != "not"):
                raise UnpaidMessageError
            more = (len(parts) - 1) * _HALF  # after the second part, whether there is another
            return _TESTS.log_chance(name) + more + sum(self._test(part, depth + 1) for part in parts)
        Condition.check(test, self.k, self.n)
        value = -log(self.k) if test["kind"] in SIGNS else 0.0
        gaps = _OR_MISSING.log_chance(test["or_missing"])
        return _TESTS.log_chance(name) + _KINDS.log_chance(test["kind"]) - log(2 * self.n) + value + gaps

    def _chain(self, chain: Any, inner: Callable[[Any, int], float], depth: int) -> float:
        """After each test there is another or not. A chain of points pays for its last block outside."""
        tests = [test for test, _ in chain if test is not None]
        if depth > MOST_DEPTH or not tests or any(test is None for test, _ in chain[:-1]):
            raise UnpaidMessageError
        return sum(_HALF + self._test(test, 0) for test in tests) + sum(
            inner(block, depth + 1) for _, block in chain
        )

    def _deciding(self, block: Any, depth: int) -> float:
        if set(block) == {"label"}:
            return _HALF + OneOf(range(self.classes)).log_chance(block["label"])
        chain = block["chains"][0] if set(block) == {"chains"} and len(block["chains"]) == 1 else []
        if not chain or chain[-1][0] is not None:
            raise UnpaidMessageError("its rules do not give each row one class")
        return _HALF + self._chain(chain, self._deciding, depth)

    def _scoring(self, block: Any, depth: int) -> float:
        points, chains = block["points"], block.get("chains", [])
        if set(block) - {"points", "chains"} or len(points) != (self.classes if self.classes > 2 else 1):
            raise UnpaidMessageError
        each = sum(2 * _HALF + self._chain(chain, self._scoring, depth) for chain in chains)
        return _HALF + each + sum(map(Integers(MOST_POINTS).log_chance, points))


def _holds(test: Any, table: Table) -> Mask:
    name, parts = _operator(test)
    if name == "condition":
        return test.holds(table)  # type: ignore[no-any-return]
    each = [_holds(part, table) for part in parts]
    return np.asarray(
        ~each[0] if name == "not" else np.all(each, axis=0) if name == "and" else np.any(each, axis=0)
    )


def _written(test: Any, in_sql: bool, outermost: bool = True) -> str:
    name, parts = _operator(test)
    if name == "condition":
        return str(test.sql() if in_sql else test)
    word = name.upper() if in_sql else name
    if name == "not":
        return f"{word} ({_written(parts[0], in_sql)})"
    joined = f" {word} ".join(_written(part, in_sql, False) for part in parts)
    return joined if outermost else f"({joined})"


class RuleProgram(RuleDecoder):
    """The model of a program. With labels, its outcomes are the blocks that have one."""

    def __init__(self, compressed: Compressed) -> None:
        super().__init__(compressed)
        kept, self.conditions = Table.of_values(compressed.rows, compressed.schema), list[Condition]()

        def decode(rule: Any) -> Condition:
            self.conditions.append(Condition.decode(rule, kept))
            return self.conditions[-1]

        self.program = map_conditions(dict(compressed.message), decode)
        self.scores_points = "points" in self.program
        self.outcomes = [
            (" and ".join(path) or "all rows", block["label"])
            for block, path in self._blocks(self.program, [])
            if "label" in block
        ]

    @classmethod
    def theorem(cls, compressed: Compressed) -> Theorem:
        return BinomialTail(
            ProgramPrior(len(compressed.rows), compressed.schema.width, len(compressed.classes))
        )

    def _blocks(self, block: Block, path: list[str]) -> Iterator[tuple[Block, list[str]]]:
        """Each block in the order of printing, with the tests that lead to it in words."""
        yield block, path
        for chain in block.get("chains", []):
            for test, inner in chain:
                words = (
                    _written(test, False, False)
                    if test
                    else f"not ({_written(chain[0][0], False)})"
                    if len(chain) == 2
                    else "none of the above"
                )
                yield from self._blocks(inner, [*path, words])

    def reached(
        self, table: Table, block: Block | None = None, rows: Any = None
    ) -> Iterator[tuple[Block, Mask]]:
        """Each block in the order of printing, with the rows that reach it."""
        block, rows = block or self.program, np.ones(len(table), np.bool_) if rows is None else rows
        yield block, rows
        for chain in block.get("chains", []):
            left = rows
            for test, inner in chain:
                entering = left & _holds(test, table) if test else left
                left = left & ~entering
                yield from self.reached(table, inner, entering)

    def parts(self, table: Table) -> Iterator[tuple[str, Mask]]:
        if not self.scores_points:
            yield from super().parts(table)
            return
        for (block, path), (_, rows) in zip(self._blocks(self.program, []), self.reached(table), strict=True):
            if action := self._action(block):
                yield f"{' and '.join(path) or 'all rows'}: {action}", rows

    def outcome(self, table: Table) -> Array:
        found = np.zeros(len(table), np.int32)
        for i, rows in enumerate(rows for block, rows in self.reached(table) if "label" in block):
            found[rows] = i
        return found

    def points(self, table: Table) -> Array:
        """Each row's score for each class. Of two classes, the first has 0."""
        scores = np.zeros((max(len(self.compressed.classes), 2), len(table)), np.int64)
        for block, rows in self.reached(table):
            for own, points in zip(scores[-len(block["points"]) :], block["points"], strict=True):
                own += rows * points if points else 0
        return scores.T[:, : len(self.compressed.classes)]

    def predict(self, table: Table) -> Array:
        return self.points(table).argmax(axis=1) if self.scores_points else super().predict(table)

    def probabilities(self, table: Table, model: FittedModel) -> Array:
        if not self.scores_points:
            return super().probabilities(table, model)
        points = self.points(table)
        weights = np.exp((points - points.max(axis=1, keepdims=True)) / POINTS_PER_LOGIT)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    @property
    def columns(self) -> list[int]:
        return sorted({condition.column for condition in self.conditions})

    def cells(self) -> Sequence[Sequence[int]]:
        read: list[set[int]] = [set() for _ in self.compressed.rows]
        map_conditions(
            dict(self.compressed.message),
            lambda rule: [read[row].add(rule["column"]) for row in rule["rows"]],
        )
        return list(map(sorted, read))

    def _action(self, block: Block) -> str:
        points = block.get("points", [])
        if len(points) == 1:
            return f"{points[0]:+}" if points[0] else ""
        return (
            self.label(block["label"])
            if "label" in block
            else ", ".join(f"{self.label(c)} {p:+}" for c, p in enumerate(points) if p)
        )

    def _lines(self, block: Block, indent: str) -> Iterator[str]:
        for chain in block.get("chains", []):
            for i, (test, inner) in enumerate(chain):
                opening = f"{'elif' if i else 'if'} {_written(test, False)}" if test else "else"
                yield f"{indent}{opening}: {self._action(inner) or '+0' * ('chains' not in inner)}".rstrip()
                yield from self._lines(inner, indent + "  ")

    def describe(self) -> list[str]:
        lines, c = list(self._lines(self.program, "")), len(self.compressed.classes)
        if not lines:
            points = [0] * (c == 2) + self.program.get("points", [])
            return [f"always {self.label(self.program.get('label', int(np.argmax(points[:c] or [0]))))}"]
        if not self.scores_points:
            return lines
        if c == 2:
            last = f"answer {self.label(1)} if the points are above 0, and else {self.label(0)}"
        else:
            order = ", ".join(map(self.label, range(c)))
            last = f"answer the class with the most points, and of several the first of {order}"
        return [f"start: {self._action(self.program) or '+0'}", *lines, last]

    def _sql(self, block: Block, place: int, indent: str) -> str:
        """The label, or the points at one place, that a block gives."""
        terms = (
            [self.sql_label(block["label"])]
            if "label" in block
            else [str(block["points"][place])]
            if "points" in block
            else []
        )
        for chain in block.get("chains", []):
            cases = (
                f"\n{indent}  {f'WHEN {_written(test, True)} THEN' if test else 'ELSE'} "
                f"{self._sql(inner, place, indent + '  ')}"
                for test, inner in chain
            )
            terms.append(f"CASE{''.join(cases)}{' ELSE 0' * bool(chain[-1][0])} END")
        return f"\n{indent}+ ".join(terms)

    def sql(self) -> str:
        c = len(self.compressed.classes)
        if not self.scores_points or c == 1:
            return self._sql(self.program, 0, "") if c > 1 else self.sql_label(0)
        if c == 2:
            first, second = map(self.sql_label, range(2))
            return f"CASE WHEN {self._sql(self.program, 0, '  ')}\n  > 0 THEN {second} ELSE {first} END"
        scores = "\nUNION ALL ".join(
            f"SELECT {code} AS place, {self.sql_label(code)} AS label, "
            f"{self._sql(self.program, code, '  ')} AS points"
            for code in range(c)
        )
        return f"(SELECT label FROM (\n{scores}\n) AS scores ORDER BY points DESC, place LIMIT 1)"

    def attributes(self) -> dict[str, Any]:
        return {"conditions_": list(self.conditions), "used_columns_": self.columns, "outcome_counts_": None}

    def report(self) -> dict[str, Any]:
        return {"conditions": len(self.conditions)}


def _on_a_row(condition: Condition, table: Table) -> tuple[Condition, Mask]:
    """The condition with a row's value and the same answers, and the rows that have that value."""
    j, value = condition.column, condition.value
    assert value is not None
    if isinstance(value, str):
        codes, texts = table.words(j)
        rows = codes == (texts.index(value) if value in texts else -2)
    else:
        cells = table.numbers(j)
        passing = cells <= value if condition.kind == "threshold" else cells < value
        # A threshold moves down to the last value that passes, and "below" up to the first that fails.
        lower, upper = cells[passing], cells[~passing & ~np.isnan(cells)]
        if condition.kind != "equals" and len(lower) + len(upper):
            moves_down = len(lower) and (condition.kind == "threshold" or not len(upper))
            kind, value = ("threshold", float(lower.max())) if moves_down else ("below", float(upper.min()))
            condition = replace(condition, kind=kind, value=value)
        rows = cells == value
    if not rows.any():
        raise SampleCompError(
            f"no row has the value in the rule {condition}, so the rule cannot be written in terms of one"
        )
    return condition, np.asarray(rows)


def keep_program(sample: Sample, program: Block) -> FittedModel:
    """The model of a program whose conditions are `Condition`s, once each has been moved to a row's value."""
    witnesses: list[int] = []

    def move(condition: Condition) -> Condition:
        if condition.value is not None:
            condition, rows = _on_a_row(condition, sample.table)
            witnesses.append(from_mask(rows))
        return condition

    moved = map_conditions(program, move)
    picked = representatives(witnesses, 0)
    support = sorted(set(picked))
    places = iter(np.searchsorted(support, picked).tolist())
    model = sample.keep(
        support, map_conditions(moved, lambda rule: rule.encode([] if rule.value is None else [next(places)]))
    )
    return model if "points" in program else with_outcome_counts(model, sample)


def state_program(sample: Sample, program: Block) -> FittedModel:
    """The model of a program as it stands, whose values stand in made-up rows. It needs held-out rows."""
    values: dict[int, list[Any]] = {}

    def encode(condition: Condition) -> Any:
        if condition.value is None:
            return condition.encode([])
        own = values.setdefault(condition.column, [])
        own += [condition.value] * (condition.value not in own)
        return condition.encode([own.index(condition.value)])

    message = map_conditions(program, encode)
    cells = [(i, j, value) for j, own in values.items() for i, value in enumerate(own)]
    model = sample.state(
        message, sample.table.schema.rows_of(max(map(len, values.values()), default=0), cells)
    )
    return model if "points" in program else with_outcome_counts(model, sample)
