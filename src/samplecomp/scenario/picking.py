"""Pick-to-Learn: solve on the picked scenarios, pick those that are violated most, and repeat.

A pick is the worst of the rows by a rank that reads only the row, its tag and the earlier picks. So deleting
rows that are never picked changes no pick, whatever the solver does: that is the preference property.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from typing import Any

import numpy as np

from samplecomp.errors import SampleCompError
from samplecomp.runtime.arguments import real, refusal, whole
from samplecomp.runtime.progress import task
from samplecomp.scenario.design import Design
from samplecomp.scenario.scenarios import Scenarios, by_tag
from samplecomp.working_set.rows import Floats, Indices


@dataclass(frozen=True, eq=False)
class Answer:
    """What a solver gives for some rows. A row is violated if its violation is above `tolerance`.

    An optimiser adds the `value` that it made least, and the violations of its `own` rows.
    """

    solution: Any
    tolerance: float
    value: float = 0.0
    own: Floats = field(default_factory=lambda: np.zeros(0))


@dataclass(frozen=True, eq=False)
class Picked:
    """Rows in the order of their tags, their answer, and the violation of every row."""

    rows: Indices
    answer: Answer
    violations: Floats

    @property
    def violated(self) -> Indices:
        return np.flatnonzero(self.violations > self.answer.tolerance)


def _worst(violations: Floats, rows: Indices, count: int) -> Indices:
    """The `count` most violated of these rows."""
    # The last bits can depend on a row's place in a block, and a rank may not.
    with np.errstate(over="ignore"):
        ranks = violations[rows].astype(np.float32)
    if len(rows) <= count:
        return rows
    last = np.partition(ranks, -count)[-count]
    return np.concatenate([rows[ranks > last], by_tag(rows[ranks == last])])[:count]


def pick_rows(
    solve: Callable[[Indices], Answer],
    scan: Callable[[Answer], Floats],
    rows: Indices,
    answer: Answer | None = None,
    batch_size: int | None = None,
    max_rounds: float = inf,
    least: int = 1,
) -> Picked:
    """Add to `rows`, whose `answer` may be known, until no other row is violated.

    By default a round picks `least` rows, and one more for every eight that earlier rounds have picked.
    """
    first, rounds = len(rows), 0
    with task("Picking scenarios") as advance:
        while True:
            rows = by_tag(rows)
            answer = answer or solve(rows)
            found = Picked(rows, answer, scan(answer))
            is_other = found.violations > answer.tolerance
            is_other[rows] = False
            if rounds == max_rounds or not is_other.any():
                return found
            count = batch_size or least + (len(rows) - first) // 8
            rows = np.concatenate([rows, _worst(found.violations, np.flatnonzero(is_other), count)])
            answer, rounds = None, rounds + 1
            advance(1)


def agree(ours: Floats, theirs: Floats, tolerance: float) -> bool:
    """Whether two computations of some violations differ only by rounding."""
    scale = np.abs(theirs[np.abs(theirs) < 1e300]).max(initial=0)
    return bool(np.allclose(ours, theirs, rtol=0, atol=tolerance + 1e-6 * scale))


def _measured(violation: Callable[[Any, Any], Any], solution: Any, block: Any) -> Floats:
    given = violation(solution, block)
    values = np.asarray(given)
    if values.dtype.kind not in "biuf" or values.shape[:1] != (len(block),) or not values.size:
        wanted = f"a number, or a row of numbers, for each of the {len(block):,} scenarios that it is given"
        raise refusal("the result of `violation`", wanted, given)
    values = np.where(values, inf, 0) if values.dtype.kind == "b" else values.astype(np.float64)
    worst = values.reshape(len(block), -1).max(axis=1)
    return np.where(np.isnan(worst), inf, worst)


def pick(
    solve: Callable[[Any], Any],
    violation: Callable[[Any, Any], Any],
    scenarios: Any,
    *,
    tolerance: float = 0.0,
    start: int = 1,
    batch_size: int | None = None,
    max_rounds: int | None = None,
) -> Design:
    """A design with a certificate from any deterministic solver, convex or not, by Pick-to-Learn.

    It solves on a few scenarios, adds those that the solution violates most, and repeats until no other is
    violated. The solver need not be optimal, or satisfy the scenarios that it is given.

    Parameters
    ----------
    solve : callable
        ``solve(S)`` gives a solution of any type for the scenarios S. It must not see any others, and must
        give the same again: fix its seed.
    violation : callable
        ``violation(solution, S)`` gives a number for each scenario of S, from that scenario alone. A number
        above `tolerance`, True and NaN are violations. Of a row of numbers the largest counts.
    scenarios : array, memory map, Dask array, pandas frame or list
        Independent draws, along the first axis.
    tolerance : float
        Set it above the solver's own error, or scenarios that tie with a picked one are picked too.
    start : int
        The number of scenarios, chosen by a fixed shuffle, that the first solve is given.
    batch_size : int, optional
        The scenarios added in a round. By default one, and one more for every eight that have been added.
    max_rounds : int, optional
        Stop after adding so many batches. The certificate then counts the scenarios still violated.

    Returns
    -------
    Design

    References
    ----------
    D. Paccagnan, M. Campi and S. Garatti, The Pick-to-Learn algorithm, NeurIPS 2023.

    Examples
    --------
    >>> loads = np.random.default_rng(0).gamma(9, size=5000)
    >>> design = pick(lambda S: int(S.max()) + 1, lambda trucks, S: S - trucks, loads)
    >>> len(design.support), design.certificate().risk_bound < 0.002
    (2, True)
    """
    for name, function in (("solve", solve), ("violation", violation)):
        if not callable(function):
            raise refusal(name, "a function", function)
    source, tolerance = Scenarios(scenarios), real("tolerance", tolerance, least=0)
    first = by_tag(np.arange(len(source)))[: whole("start", start, 1)].copy()
    found = pick_rows(
        lambda rows: Answer(solve(source.take(rows)), tolerance),
        lambda answer: source.map(lambda block: _measured(violation, answer.solution, block)),
        first,
        batch_size=None if batch_size is None else whole("batch_size", batch_size, 1, alternative="None"),
        max_rounds=inf if max_rounds is None else whole("max_rounds", max_rounds, alternative="None"),
    )
    # One sample cannot prove the hypotheses, but it catches an unset seed and a statistic of the block.
    probes = np.union1d(found.rows[:16], np.arange(min(len(source), 16)))
    block, scanned = source.take(probes), found.violations[probes]
    if not agree(_measured(violation, found.answer.solution, block), scanned, tolerance):
        raise SampleCompError("`violation` must judge each scenario by itself, and the same way each time")
    if not agree(_measured(violation, solve(source.take(found.rows)), block), scanned, tolerance):
        raise SampleCompError(
            "two solves on the same scenarios differ; the bound needs a deterministic solver"
        )
    obstacle = "Pick-to-Learn may pick scenarios that the final solution does not need"
    return Design(
        found.answer.solution,
        None,
        np.sort(found.rows),
        found.violated,
        len(source),
        tolerance,
        obstacle=obstacle,
    )
