"""A CVXPY model as a `Program`: its constraints are read row by row, and Clarabel solves it."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from math import ceil, inf, log10
from typing import Any

import cvxpy as cp
import numpy as np

from samplecomp.errors import SampleCompError
from samplecomp.runtime.arguments import refusal
from samplecomp.scenario.picking import Answer, Picked, agree
from samplecomp.scenario.scenarios import Blocks, Scenarios
from samplecomp.working_set.rows import Floats, spread

# Accuracies, each with the part of the way to a cone's boundary that a step may go. Clarabel returns its best
# point if it falls short of an accuracy. But long steps often stall it on logarithms and determinants.
_ATTEMPTS = ((1e-12, 0.99), (1e-12, 0.8), (1e-10, 0.9), (1e-8, 0.99), (1e-8, 0.6))
_LEAST_TOLERANCE = 1e-8
_LOOKED_AT = 1000
_BOXES = (1e6, 1e12)  # an unbounded program is solved within the first of these that holds a solution
_USE_PICK = "use `scenario.pick`, which takes any solver"
_ROW_BY_ROW = "each scenario's constraints must depend on that scenario alone"


def _listed(name: str, given: Any) -> list[Any]:
    """Constraints, which may come singly or in nested lists, as one list."""
    if isinstance(given, cp.constraints.FiniteSet):
        raise SampleCompError(f"a finite set of values is not convex; {_USE_PICK}")
    if isinstance(given, cp.Constraint):
        return [given]
    if not isinstance(given, list | tuple | Iterator):
        raise refusal(name, "a list of CVXPY constraints", given)
    return [constraint for item in given for constraint in _listed(name, item)]


class _Indefiniteness:
    """Minus the least eigenvalue of a matrix's symmetric part, as CVXPY's atom gives it in twice the time."""

    def __init__(self, matrix: Any) -> None:
        self.args, self.shape, self.ndim = [matrix], matrix.shape[:-2], matrix.ndim - 2

    def _domain(self) -> list[Any]:
        return []

    @property
    def value(self) -> Floats | None:
        if (matrix := self.args[0].value) is None:
            return None
        matrix = matrix.toarray() if hasattr(matrix, "toarray") else matrix
        return np.asarray(np.linalg.eigvalsh(matrix + matrix.swapaxes(-2, -1).conj())[..., 0] / -2)

    def __le__(self, bound: Any) -> Any:
        [matrix] = self.args
        widened = cp.reshape(bound, (*bound.shape, 1, 1), order="C") if self.shape else bound
        return matrix + cp.multiply(widened, np.eye(matrix.shape[-1])) >> 0


def _excess(constraint: Any) -> Any:
    """A convex expression that is at most 0 exactly where the constraint holds."""
    kinds = cp.constraints
    if isinstance(constraint, kinds.Inequality | kinds.NonPos):
        return constraint.expr
    if isinstance(constraint, kinds.NonNeg):
        return -constraint.expr
    if isinstance(constraint, kinds.Equality | kinds.Zero):
        return cp.abs(constraint.expr)
    if isinstance(constraint, kinds.PSD):
        return _Indefiniteness(constraint.expr)
    if isinstance(constraint, kinds.SOC):
        level, vectors = constraint.args
        return cp.norm(vectors, 2, axis=constraint.axis if vectors.ndim == 2 else None) - level
    raise SampleCompError(
        f"a scenario's constraint cannot be a {type(constraint).__name__}; write it with <=, >=, ==, << or >>"
    )


def _domains(expression: Any) -> Iterator[Any]:
    """The conditions that atoms imply, such as x >= 0 for inv_pos(x), whose values ignore them."""
    for argument in expression.args:
        yield from _domains(argument)
    if expression.args:
        for condition in expression._domain():
            if not isinstance(condition, cp.constraints.Equality) and condition.variables():
                yield _excess(condition)


def _entries(expression: Any) -> Floats:
    with np.errstate(all="ignore"):
        if (value := expression.value) is None:
            raise SampleCompError("`constraints` uses a parameter that has no value")
    return np.asarray(value.toarray() if hasattr(value, "toarray") else value, np.float64)


def _row_axis(two: Any, three: Any) -> int | None:
    """The axis with an entry for each row, from an expression for two rows and the same for three."""
    changes = [(j, a, b) for j, (a, b) in enumerate(zip(two.shape, three.shape, strict=False)) if a != b]
    return changes[0][0] if [change[1:] for change in changes] == [(2, 3)] else None


def _unit_of(objective: Any) -> float:
    """The size of the objective's largest coefficient, if that is so far from 1 as to mislead the solver."""
    if not objective.variables():
        return 1.0
    with suppress(ValueError, cp.SolverError, cp.error.ParameterError):  # a solve will name the cause
        data = cp.Problem(objective).get_problem_data(cp.CLARABEL, ignore_dpp=True)[0]
        size = max(abs(data["c"]).max(), abs(data["P"]).max() if "P" in data else 0)
        return float(size) if 0 < size < 1e-3 or 1e6 < size < inf else 1.0
    return 1.0


class Model:
    """A `Program` whose solution is a dict from variables to values."""

    activity, least_rows = 1e-6, 0

    def __init__(
        self,
        objective: Any,
        constraints: Callable[[Any], Any],
        fixed: Any,
        rows: Blocks,
        tolerance: float | None,
    ) -> None:
        if not isinstance(objective, cp.Minimize | cp.Maximize):
            raise refusal("objective", "cvxpy.Minimize(...) or cvxpy.Maximize(...)", objective)
        if not callable(constraints):
            raise refusal("constraints", "a function from some scenarios to their constraints", constraints)
        self.objective, self.constraints, self.tolerance = objective, constraints, tolerance
        self.fixed = _listed("fixed", fixed)
        self.penalty: float | None = None
        held = rows.take(spread(len(rows), _LOOKED_AT))  # some scenarios may bring no constraint
        place = next((i for i in range(len(held)) if self._of(held[i : i + 1])), 0)
        copies = Scenarios(held).take(np.full(3, place))
        two, three = self._of(copies[:2]), self._of(copies)
        problem = self._problem(objective, two)
        self.unknowns, self._unit = problem.variables(), _unit_of(objective)
        self.ids = {variable.id for variable in self.unknowns}
        if {v.id for c in three for v in c.variables()} != {v.id for c in two for v in c.variables()}:
            raise SampleCompError(
                "`constraints` makes new variables, so a scenario cannot be checked without a solve; "
                f"write them in terms of the others, or {_USE_PICK}"
            )
        if 3 * sum(c.size for c in two) != 2 * sum(c.size for c in three):
            raise SampleCompError(
                "each constraint from `constraints` must have an entry for each scenario: write S @ x <= t "
                "for max(S @ x) <= t, and put those that are the same for all scenarios in `fixed`"
            )
        self.axes = self._axes(two, three) or None
        self.size = sum(variable.size for variable in self.unknowns)
        self.working_size = 6 * self.size + (200 if self.axes else 30)

    @property
    def most_active(self) -> int:
        """With a penalty many rows lie near the boundary, and a few more pass for active by chance."""
        return self.size if self.penalty is None else 2 * self.size + 8

    def _of(self, block: Any) -> list[Any]:
        return _listed("the result of `constraints`", self.constraints(block))

    def _known(self, block: Any) -> list[Any]:
        """The constraints of a block. A variable that no solution sets would keep a value from other rows."""
        constraints = self._of(block)
        if any(variable.id not in self.ids for each in constraints for variable in each.variables()):
            raise SampleCompError(
                "only some scenarios use a variable that is in neither the objective nor `fixed`; "
                "bound it in `fixed`"
            )
        return constraints

    def _problem(self, objective: Any, constraints: list[Any]) -> Any:
        problem = cp.Problem(objective, [*self.fixed, *constraints])
        if problem.is_mixed_integer():
            raise SampleCompError(f"integer and boolean variables make the program not convex; {_USE_PICK}")
        if not problem.is_dcp():
            raise SampleCompError(f"the program is not convex by CVXPY's rules; {_USE_PICK}")
        return problem

    @staticmethod
    def _expressions(constraints: Iterable[Any]) -> list[Any]:
        excesses = list(map(_excess, constraints))
        return excesses + [condition for excess in excesses for condition in _domains(excess)]

    def _axes(self, two: list[Any], three: list[Any]) -> list[int | None] | None:
        """The row axis of each expression, or None if the rows must be asked for one at a time.

        An implied condition with no such axis is the same for every row, and the solver has enforced it.
        """
        pairs = zip(self._expressions(two), self._expressions(three), strict=False)
        axes = [_row_axis(*pair) for pair in pairs]
        return axes if len(two) == len(three) and None not in axes[: len(two)] else None

    def _groups(self, block: Any) -> list[tuple[slice, list[Any], list[Any], list[int | None] | None]]:
        """The rows that are built together, with their constraints, expressions and row axes."""
        n = len(block)
        if self.axes and n > 1:
            expressions = self._expressions(constraints := self._known(block))
            if len(expressions) == len(self.axes) and all(
                axis is None or each.shape[axis : axis + 1] == (n,)
                for each, axis in zip(expressions, self.axes, strict=True)
            ):
                return [(slice(n), constraints, expressions, self.axes)]
        singles = (self._known(block[i : i + 1]) for i in range(n))
        return [(slice(i, i + 1), own, self._expressions(own), None) for i, own in enumerate(singles)]

    @staticmethod
    def _measured(groups: Iterable[Any], n: int) -> Floats:
        worst = np.full(n, -1e300)
        for rows, _, expressions, axes in groups:
            for i, expression in enumerate(expressions):
                if axes is None:
                    worst[rows] = np.maximum(worst[rows], _entries(expression).max(initial=-inf))
                elif (axis := axes[i]) is not None:
                    entries = _entries(expression).reshape(expression.shape)
                    worst = np.maximum(worst, np.moveaxis(entries, axis, 0).reshape(n, -1).max(axis=1))
        return np.where(np.isnan(worst), inf, worst)

    def violations(self, solution: dict[Any, Any], block: Any) -> Floats:
        for variable, value in solution.items():
            variable.save_value(value)
        step = len(block) if self.axes else 64  # the expressions of single rows take much room
        parts = (block[start : start + step] for start in range(0, len(block), step))
        return np.concatenate([self._measured(self._groups(part), len(part)) for part in parts])

    def _penalised(self, groups: list[Any], n: int, price: float) -> tuple[Any, list[Any]]:
        """The cost and the constraints, with each row's largest violation paid for."""
        paid, relaxed = cp.Variable(n, nonneg=True), []
        for rows, constraints, expressions, axes in groups:
            for i, excess in enumerate(expressions[: len(constraints)]):
                shape = [n if axes and j == axes[i] else 1 for j in range(excess.ndim)]
                relaxed.append(excess <= (cp.reshape(paid, shape, order="C") if axes else paid[rows.start]))
        return self._cost + price * cp.sum(paid), relaxed

    @property
    def _cost(self) -> Any:
        return self.objective.expr if isinstance(self.objective, cp.Minimize) else -self.objective.expr

    def _status(self, problem: Any) -> str:
        """Solve, and say "optimal", "infeasible" or "unbounded"."""
        for accuracy, step in _ATTEMPTS:
            settings = dict.fromkeys(["tol_gap_abs", "tol_gap_rel", "tol_feas"], accuracy)
            settings["max_step_fraction"] = step
            with suppress(cp.SolverError), warnings.catch_warnings(action="ignore"):
                try:
                    problem.solve(solver=cp.CLARABEL, ignore_dpp=True, warm_start=False, **settings)
                except (ValueError, cp.error.ParameterError) as error:
                    raise SampleCompError(f"CVXPY cannot take the program: {error}") from error
                if problem.status != cp.USER_LIMIT:
                    return str(problem.status).removesuffix("_inaccurate")
        raise SampleCompError(
            f"the solver failed; bring the numbers in the program nearer to 1, or {_USE_PICK}"
        )

    def solve(self, block: Any, weight: float = 1.0) -> Answer | None:
        groups = self._groups(block)
        cost, constraints = self._cost, [each for group in groups for each in group[1]]
        if self.penalty is not None and len(block):
            cost, constraints = self._penalised(groups, len(block), self.penalty * weight)
        objective = cp.Minimize(cost if self._unit == 1 else cost / self._unit)
        problem = self._problem(objective, constraints)
        value = float(problem.value) if (status := self._status(problem)) == cp.OPTIMAL else -inf
        for radius in _BOXES if status == cp.UNBOUNDED else ():
            box = [cp.abs(variable) / radius <= 1 for variable in self.unknowns]
            if (status := self._status(problem := self._problem(objective, constraints + box))) == cp.OPTIMAL:
                break
        if status != cp.OPTIMAL:
            return None
        solved = {variable.id for variable in problem.variables()}
        for variable in (each for each in self.unknowns if each.id not in solved):
            variable.project_and_assign(np.zeros(variable.shape))  # nothing here says what it should be
        solution = {variable: variable.value.copy() for variable in self.unknowns}
        own = self._measured(groups, len(block))
        return Answer(solution, self._tolerance(own, value), value, own)

    def _tolerance(self, own: Floats, value: float) -> float:
        """A power of ten well above the solver's error on its own rows, or the user's if that is finer.

        A coarser one would stop the search short of the optimum, where the support has no proof.
        """
        error = 0.0 if self.penalty is not None else float(own.max(initial=0))
        usual = float(10.0 ** ceil(log10(min(max(4 * error, _LEAST_TOLERANCE), 1e300))))
        return min(usual, self.tolerance) if self.tolerance and value > -inf else usual

    def confirm(self, rows: Blocks, found: Picked) -> None:
        """Refuse an inaccurate answer, too coarse a tolerance, and rows whose violations depend on others."""
        answer = found.answer
        size = max([1.0, *(float(abs(value).max()) for value in answer.solution.values())])
        error = 0.0 if self.penalty is not None else answer.own.max(initial=0)
        if error > (1e-6 * size if self.tolerance is None else self.tolerance):
            raise SampleCompError(
                f"the solver's answer violates its own scenarios by {error:.2g}; "
                "raise `tolerance` above that, or bring the numbers in the program nearer to 1"
            )
        overlooked = found.violations.max(where=found.violations <= answer.tolerance, initial=0)
        room = -found.violations.min(where=found.violations > -1e300, initial=0)
        if self.tolerance is None and room > 1e-10 and overlooked > max(1e-10, 10 * error, 1e-3 * room):
            raise SampleCompError(
                f"no scenario has more room than {room:.2g}, so a tolerance of {answer.tolerance:g} would "
                "hide real violations; bring the numbers in the program nearer to 1, or pass `tolerance`"
            )
        probes = np.r_[found.rows[:1], spread(len(rows), 3)]
        probes = probes[found.violations[probes] > -inf]
        block, scanned = rows.take(probes), found.violations[probes]
        ours, theirs = [answer.own], [found.violations[found.rows]]
        for count in (1, len(probes)) if len(probes) else ():  # one row alone, and the worst of a few
            expressions = self._expressions(constraints := self._of(block[:count]))
            if self.axes and len(expressions) == len(self.axes):
                expressions = [
                    each for each, axis in zip(expressions, self.axes, strict=True) if axis is not None
                ]
            ours.append(self._measured([(slice(1), constraints, expressions, None)], 1))
            theirs.append(scanned[:count].max(keepdims=True))
        if not agree(np.concatenate(ours), np.concatenate(theirs), 1e-6 * size):
            raise SampleCompError(f"a constraint changes with the scenarios beside it; {_ROW_BY_ROW}")
