"""The support of a convex program with a constraint for each row, whether or not its optimum is unique.

Call a row *binding* if it is active or violated at every optimum on the sample U, and write B(U) for those.
In exact arithmetic, with <= for inclusion:

1. By convexity some optimum leaves all other rows strictly satisfied. Any in the relative interior of the set
   of optima does. Call it *central*: it is where an interior-point solver ends.
2. Near that optimum the other rows have no effect. So B(V) = B(U) whenever B(U) <= V <= U.
3. Pick-to-Learn among the binding rows, from those violated and the first few active ones, gives a set P.
   Its central optimum is one for B(U), so all of P is binding for P. Whenever P <= V <= U, therefore,
   P <= B(V) <= B(U), the same rows are violated, and V gives the same picks. Unless rows tie, P is B(U).
4. Pick-to-Learn among all rows, from P, gives the support. If the optimum is unique it adds nothing.

So deleting rows outside the support changes neither the support nor the solution, which is the solver's
answer for the support alone and violates no other row. Those are the hypotheses of `bounds.wait_and_judge`.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from math import inf
from typing import Any, Protocol

import numpy as np

from samplecomp import working_set
from samplecomp.errors import SampleCompError
from samplecomp.runtime.progress import task
from samplecomp.runtime.text import counted, listed
from samplecomp.runtime.threads import slices
from samplecomp.scenario.picking import Answer, Picked, pick_rows
from samplecomp.scenario.scenarios import Blocks, Scenarios, by_tag
from samplecomp.working_set import lowest, spread
from samplecomp.working_set.rows import Floats, Indices

_NO_ROWS: Indices = np.zeros(0, np.intp)
_TAKEN_AT_ONCE = 1 << 14


class InfeasibleError(SampleCompError):
    """No solution satisfies all the scenarios.

    Attributes
    ----------
    scenarios : list of int
        The numbers of some that conflict, and from which none can be dropped. It is empty if the fixed
        constraints conflict by themselves.

    Examples
    --------
    >>> print(InfeasibleError([]))
    the program is infeasible: the constraints in `fixed` conflict, with no scenario at all
    """

    def __init__(self, scenarios: Iterable[int]) -> None:
        self.scenarios = sorted(map(int, scenarios))
        super().__init__(self.scenarios)

    def __str__(self) -> str:
        if not self.scenarios:
            return "the program is infeasible: the constraints in `fixed` conflict, with no scenario at all"
        return (
            f"the program is infeasible: no solution satisfies {counted(len(self.scenarios), 'scenario')} "
            f"({listed(self.scenarios, 12)}, counting from 0); to allow violations at a price, pass `penalty`"
        )


class Program(Protocol):
    """A convex program. Every attribute is fixed before the rows are seen."""

    penalty: float | None  # the price of a unit of violation in one row, or None if none is allowed
    least_rows: int  # the rows without which it is unbounded
    activity: float  # a row this close to its boundary is active
    working_size: int

    @property
    def most_active(self) -> int:
        """If more rows than this are active, they tie."""

    def solve(self, block: Any, weight: float = 1.0) -> Answer | None:
        """A central optimum with `weight` times the penalty, or None if there is no solution.

        If it is unbounded, the answer is a solution far out, with the value minus infinity.
        """

    def violations(self, solution: Any, block: Any) -> Floats:
        """By how much each row's constraint fails. It is negative where there is room."""


def _is_below(value: float, other: float) -> bool:
    return value < other - 1e-7 * max(1.0, abs(other))


class Search:
    """A program on a sample, without the rows that are `discarded`."""

    def __init__(self, program: Program, rows: Blocks, discarded: Indices = _NO_ROWS) -> None:
        self.program, self.rows, self.discarded = program, rows, discarded
        self._working, self._kept, self._best_value, self.has_ties = _NO_ROWS, _NO_ROWS, -inf, False

    def _answer(self, rows: Indices) -> Answer:
        if (answer := self.program.solve(self.rows.take(rows))) is None:
            raise InfeasibleError(self._conflict(rows) if len(rows) else [])
        return answer

    def _conflict(self, rows: Indices) -> Indices:
        """A least part of infeasible rows, by deleting ever shorter runs of them."""
        held, places, step = Scenarios(self.rows.take(rows)), np.arange(len(rows)), len(rows)
        while step:
            for run in [places[each] for each in slices(len(places), step)]:
                if self.program.solve(held.take(rest := np.setdiff1d(places, run))) is None:
                    places = rest
            step //= 2
        return rows[places]

    def _scan(self, answer: Answer, among: Indices | None = None) -> Floats:
        """Each row's violation, or minus infinity if it is discarded or not `among` those asked for."""
        measure = partial(self.program.violations, answer.solution)
        if among is None:
            violations = self.rows.map(measure)
            violations[self.discarded] = -inf
            return violations
        violations = np.full(len(self.rows), -inf)
        for part in slices(len(among), _TAKEN_AT_ONCE):
            violations[among[part]] = measure(self.rows.take(among[part]))
        return violations

    def solve(self, rows: Indices, first: int) -> tuple[Answer, Indices]:
        """For `working_set.solve`. Rows are dropped only after the value has risen, so no round recurs."""
        answer = self._answer(rows)
        has_risen = answer.value > -inf and _is_below(self._best_value, answer.value)
        is_kept = (
            answer.own >= -max(self.program.activity, 1e3 * answer.tolerance) if has_risen else rows >= 0
        )
        self._working, self._kept = rows, rows[is_kept]
        self._best_value = max(self._best_value, answer.value)
        return answer, np.sort(self._kept)

    def slack(self, solution: Answer) -> Floats:
        """For `working_set.solve`. The rows that were solved on are dealt with, even if they are violated."""
        self._violations = np.zeros(0)  # so that the last round's are freed before the scan
        if len(self._working) == len(self.rows):
            self._violations = solution.own[np.argsort(self._working)]
        else:
            self._violations = self._scan(solution)
        with np.errstate(over="ignore"):
            slack = np.subtract(
                solution.tolerance, self._violations, out=np.empty(len(self.rows), np.float32)
            )
        slack[self._working] = np.maximum(slack[self._working], 0)
        slack[self._kept] = inf
        return slack

    def _penalised_start(self) -> tuple[Indices, int]:
        """Rows that should include all those violated, and the rows to add in a round.

        A small sample whose penalty is raised to stand for all rows tells which and how many they are.
        """
        program, m, count, violated = self.program, len(self.rows), self.program.working_size, 0
        while count < m:
            if (rough := program.solve(self.rows.take(spread(m, count)), m / count)) is None:
                break
            violated = int(np.count_nonzero(rough.own > -program.activity) * m / count)
            if violated < 4 * count or violated * count > 30 * program.most_active * m:
                size = program.working_size + violated // 2
                return np.argpartition(-self._scan(rough), min(3 * size, m - 1))[: 3 * size], size
            count *= 3
        return spread(m, count), count

    def _optimum(self, hint: Floats | None) -> Answer:
        """Some optimum on all rows, whose violations are left in `_violations`."""
        program = self.program
        if program.penalty is not None:
            others, size = self._penalised_start()
        elif hint is None:
            others, size = spread(len(self.rows), program.working_size), program.working_size
        else:  # little has changed since these violations were found
            others = lowest(-hint, size := 3 * program.most_active + 16)
        support = _NO_ROWS
        while True:
            found = working_set.solve(self, support, np.setdiff1d(others, self.discarded), size)
            if found is not None and found.settled:
                break
            support, size = self._working, 2 * size
            others = lowest(-self._violations, size)
        if found.solution.value == -inf:
            way = "" if program.penalty is None else "raise `penalty`, or "
            raise SampleCompError(
                f"the program is unbounded, even with every scenario; {way}bound its variables in `fixed`"
            )
        return found.solution

    def _first(self, active: Indices, count: int) -> Indices:
        """The first `count` of these rows by tag. Without a penalty a copy adds nothing, and is skipped."""
        active = by_tag(active)
        if self.program.penalty is not None:
            return active[:count]
        seen: dict[bytes, int] = {}
        for part in slices(len(active), _TAKEN_AT_ONCE):
            block = self.rows.take(active[part])
            if isinstance(block, list) or (block := np.asarray(block)).dtype == object:
                return active[:count]
            for row, cells in zip(active[part], block, strict=True):
                seen.setdefault(cells.tobytes(), row)
                if len(seen) == count:
                    return np.array(list(seen.values()), np.intp)
        return np.array(list(seen.values()), np.intp)

    def _binding(self, optimum: Answer, violations: Floats, activity: float) -> tuple[Indices, Answer] | None:
        """The set P of step 3 with its answer, or None if some binding row is not within `activity`."""
        program = self.program
        near = np.flatnonzero(violations >= -activity)
        while True:
            is_everything = len(near) == len(self.rows) - len(self.discarded)
            is_violated = (violations[near] > activity) & (program.penalty is not None)
            count = max(program.most_active, program.least_rows - int(is_violated.sum()))
            rows = np.concatenate([near[is_violated], self._first(near[~is_violated], count)])
            self.has_ties = len(rows) < len(near)
            among = near if self.has_ties else _NO_ROWS
            # Where many rows are violated each solve is large, and a few more picks hardly move the bound.
            least = 1 + len(rows) // 128
            found = pick_rows(self._answer, partial(self._scan, among=among), rows, least=least)
            if _is_below(found.answer.value, optimum.value) and not is_everything:
                return None
            # A row that has room at this optimum was active at the first one by chance, and is not binding.
            again = found.violations
            again[found.rows] = found.answer.own
            if again[found.rows].min(initial=0) >= -activity:
                return found.rows, found.answer
            near = near[again[near] >= -activity]

    def support(self, hint: Floats | None = None) -> Picked:
        """The support and its answer. `has_ties` then says whether a row was picked or passed over."""
        optimum = self._optimum(hint)
        violations, activity = self._violations, self.program.activity
        while (binding := self._binding(optimum, violations, activity)) is None:
            activity = min(100 * activity, 1e301)  # the solver is less accurate on this scale
        del violations, self._violations
        found = pick_rows(self._answer, self._scan, *binding)
        self.has_ties |= len(found.rows) > len(binding[0])
        return found


def after_discarding(
    program: Program, rows: Blocks, counts: Iterable[int]
) -> Iterator[tuple[Picked, Indices, Indices]]:
    """For each of ascending `counts`: the last support, all supports together, and the discarded rows.

    Each stage discards the support of the rows that are left, or the first rows of it that make up the count.
    Deleting rows outside all the supports changes no stage, so their union has the preference property.
    """
    discarded, stage = _NO_ROWS, Search(program, rows).support()
    for count in counts:
        with task("Discarding scenarios", count - len(discarded)) as advance:
            while 0 < len(stage.rows) <= count - len(discarded):
                advance(len(stage.rows))
                discarded = np.concatenate([discarded, stage.rows])
                stage = Search(program, rows, discarded).support(stage.violations)
        gone = np.concatenate([discarded, stage.rows[: count - len(discarded)]])
        last = Search(program, rows, gone).support(stage.violations) if len(gone) > len(discarded) else stage
        yield last, np.unique(np.concatenate([gone, stage.rows, last.rows])), np.sort(gone)
