"""Convex scenario programs, written in CVXPY."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from samplecomp.errors import SampleCompError
from samplecomp.runtime.arguments import real, refusal, whole
from samplecomp.runtime.extras import require
from samplecomp.scenario.design import Design
from samplecomp.scenario.picking import Picked
from samplecomp.scenario.scenarios import Scenarios
from samplecomp.scenario.support import Search, after_discarding

if TYPE_CHECKING:
    from samplecomp.scenario.model import Model


def _model(objective: Any, constraints: Any, rows: Scenarios, fixed: Any, tolerance: float | None) -> "Model":
    require("cvxpy", "scenario")
    from samplecomp.scenario.model import Model

    rows.require_finite()
    tolerance = None if tolerance is None else real("tolerance", tolerance, above=0, alternative="None")
    return Model(objective, constraints, fixed, rows, tolerance)


def _design(model: "Model", rows: Scenarios, found: Picked, obstacle: str | None) -> Design:
    answer = found.answer
    model.confirm(rows, found)
    tolerance = model.tolerance or answer.tolerance
    if tolerance > max(answer.tolerance, model.activity):
        obstacle = obstacle or "the support counts violations that are within `tolerance`"
    violated = np.flatnonzero(found.violations > tolerance)
    design = Design(answer.solution, 0.0, np.sort(found.rows), violated, len(rows), tolerance)
    design.assign()
    value, doubtful = float(model.objective.value), int(np.count_nonzero(answer.own < -answer.tolerance))
    return replace(design, value=value, penalty=model.penalty, obstacle=obstacle, doubtful=doubtful)


def _solved(model: "Model", rows: Scenarios, penalty: float | None) -> Design:
    model.penalty = penalty
    found = (search := Search(model, rows)).support()
    return _design(
        model, rows, found, "scenarios tie, or the optimum is not unique" if search.has_ties else None
    )


def _discarding(model: "Model", rows: Scenarios, counts: Iterable[Any]) -> list[Design]:
    counts, designs = [whole("discard", count, 0, len(rows) - 1) for count in counts], {}
    ascending = sorted(set(counts))
    for count, (last, support, gone) in zip(ascending, after_discarding(model, rows, ascending), strict=True):
        design = _design(model, rows, last, "a discarded scenario need not be violated")
        own = model.violations(design.solution, rows.take(gone)) if len(gone) else np.zeros(0)
        violated = np.union1d(design.violated, gone[own > design.tolerance])
        designs[count] = replace(design, support=support, violated=violated, discarded=gone)
    return [designs[count] for count in counts]


def solve(
    objective: Any,
    constraints: Callable[[Any], Any],
    scenarios: Any,
    fixed: Iterable[Any] = (),
    *,
    penalty: float | None = None,
    discard: int = 0,
    tolerance: float | None = None,
) -> Design:
    """The optimum of a convex program under every scenario, with its support and its certificate.

    It solves on a few scenarios at a time, and scans the others. The optimum need not be unique, and
    scenarios may tie or repeat. Afterwards the CVXPY variables hold the solution.

    Parameters
    ----------
    objective : cvxpy.Minimize or cvxpy.Maximize
        It must not depend on the scenarios, and no variable may be integer or boolean.
    constraints : callable
        ``constraints(S)`` lists the constraints of the scenarios S, each from its own scenario alone. That is
        fastest as expressions with an axis for the scenarios, but a loop over S works too.
    scenarios : array, memory map, Dask array, pandas frame or list
        Independent draws, along the first axis.
    fixed : list of constraints
        Those that do not depend on the scenarios.
    penalty : float, optional
        Let scenarios be violated, at this price for each unit of each one's largest violation.
    discard : int
        Set so many scenarios aside: the support, then the support of the rest, and so on.
    tolerance : float, optional
        A constraint that fails by no more than this is not violated. By default 1e-8, or a higher power of
        ten where the solver is less accurate. The design and its certificate state it. A larger one changes
        neither the optimum nor the bound.

    Returns
    -------
    Design

    Raises
    ------
    InfeasibleError
        If no solution satisfies all the scenarios. It names some that conflict.

    References
    ----------
    M. Campi and S. Garatti, Compression, generalization and learning, JMLR 24, 2023.

    M. Campi and S. Garatti, A theory of the risk for optimization with relaxation and its application to
    support vector machines, JMLR 22, 2021.

    Examples
    --------
    >>> import cvxpy as cp
    >>> low, high = cp.Variable(), cp.Variable()
    >>> design = solve(cp.Minimize(high - low), lambda S: [low <= S, S <= high], np.arange(1000.0))
    >>> round(design.value, 3), design.support.tolist(), round(design.certificate().risk_bound, 3)
    (999.0, [0, 999], 0.009)
    """
    rows = Scenarios(scenarios)
    if whole("discard", discard, 0, len(rows) - 1):
        if penalty is not None:
            raise SampleCompError("pass either `penalty` or `discard`, not both")
        return _discarding(_model(objective, constraints, rows, fixed, tolerance), rows, [discard])[0]
    penalty = None if penalty is None else real("penalty", penalty, above=0, alternative="None")
    return _solved(_model(objective, constraints, rows, fixed, tolerance), rows, penalty)


def trade_off(
    objective: Any,
    constraints: Callable[[Any], Any],
    scenarios: Any,
    fixed: Iterable[Any] = (),
    *,
    penalty: Iterable[float] | None = None,
    discard: Iterable[int] | None = None,
    tolerance: float | None = None,
) -> list[Design]:
    """A design for each of several penalties or numbers to discard, whose certificates all hold together.

    So you may choose among them after you have seen them. Call `Design.assign` on the one that you take.

    Parameters
    ----------
    objective, constraints, scenarios, fixed, tolerance
        As for `solve`.
    penalty, discard : list, optional
        The values to try, listed before the scenarios were seen. Give either or both.

    Returns
    -------
    list of Design
        Those for `penalty` and then those for `discard`, in the order given.

    References
    ----------
    S. Garatti and M. Campi, Risk and complexity in scenario optimization, Mathematical Programming 191, 2022.

    Examples
    --------
    >>> import cvxpy as cp
    >>> level = cp.Variable()
    >>> designs = trade_off(cp.Minimize(level), lambda S: [S <= level], np.arange(1000.0), discard=[0, 10])
    >>> [(round(each.value), round(each.certificate().risk_bound, 3)) for each in designs]
    [(999, 0.008), (989, 0.024)]
    """

    def values(name: str, given: Any) -> list[Any]:
        if isinstance(given, str) or not isinstance(given, Iterable | None):
            raise refusal(name, "a list of numbers", given)
        return [] if given is None else list(given)

    prices, counts = (
        [real("penalty", each, above=0) for each in values("penalty", penalty)],
        values("discard", discard),
    )
    if not prices and not counts:
        raise SampleCompError("pass a list of values as `penalty` or as `discard`")
    rows = Scenarios(scenarios)
    model = _model(objective, constraints, rows, fixed, tolerance)
    discarding = _discarding(model, rows, counts) if counts else []
    designs = [*(_solved(model, rows, price) for price in prices), *discarding]
    designs[-1].assign()
    return [replace(design, choices=len(designs)) for design in designs]
