"""Mehrotra's interior-point method for a few variables and many linear constraints that may be violated."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve

from samplecomp.errors import SampleCompError
from samplecomp.learners.compressed import Floats

Derivatives = Callable[[Floats], tuple[Floats, Floats]]


def _factored(matrix: Floats) -> Callable[[Floats], Floats]:
    """A solver for a matrix that becomes singular along the set of optima, where no step is needed."""
    for ridge in (1e-15, 1e-13, 1e-11, 1e-8):
        try:
            factor = cho_factor(matrix + np.diag(ridge * matrix.diagonal()), check_finite=False)
        except LinAlgError:
            continue
        return lambda right: cho_solve(factor, right, check_finite=False)
    raise SampleCompError("the solver failed on these rows; bring their numbers nearer to one another")


def _room(values: Floats, changes: Floats) -> float:
    """The longest step that keeps the values positive."""
    return 1 / max(float((-changes / values).max()), 1e-9)


def minimize(
    derivatives: Derivatives,
    A: Floats,
    b: Floats,
    price: float,
    x: Floats,
    longest_step: Callable[[Floats, Floats], float] = lambda x, move: 1.0,
) -> Floats:
    """The x that makes f(x) + `price` * sum(max(A x - b, 0)) least, for a convex f with these `derivatives`.

    Where that x is not unique, the result is in the relative interior of the set of optima. The numbers
    should be near 1. `longest_step` says how far x may go along a move and stay well inside the domain of f.

    References
    ----------
    S. Mehrotra, On the implementation of a primal-dual interior point method, SIAM Journal on Optimization
    2, 1992.
    """
    n, excess = len(b), A @ x - b
    # Row 0 has each constraint's slack and multiplier. Row 1 has its violation, and the rest of the price.
    primal = np.array([np.maximum(-excess, 0), np.maximum(excess, 0)]) + 1
    dual = np.outer([first := min(price / 2, 1 / n), price - first], np.ones(n))
    best, least = x, np.inf
    for _ in range(300):
        gradient, hessian = derivatives(x)
        stationarity, mismatch = gradient + dual[0] @ A, primal[1] - primal[0] + b - A @ x
        gap = float(np.vdot(primal, dual))
        if (error := max(gap, 1e-3 * abs(stationarity).max())) < least:
            best, least = x, error
        if error < 1e-13 or gap < 1e-15:
            break
        scaling = 1 / (primal / dual).sum(axis=0)
        scaled = A * np.sqrt(scaling)[:, None]
        solve, target = _factored(hessian + scaled.T @ scaled), -primal
        # Newton's step for primal * dual = 0, and then for a point on the central path.
        for is_corrector in (False, True):
            shift = target[0] - target[1] - mismatch
            move = solve(-stationarity - (scaling * shift) @ A)
            dual_move = np.outer([1, -1], scaling * (A @ move + shift))
            primal_move = target - primal / dual * dual_move
            step = min(_room(primal, primal_move), _room(dual, dual_move))
            if not is_corrector:
                step = min(step, 1.0, longest_step(x, move))
                reached = np.vdot(primal + step * primal_move, dual + step * dual_move) / gap
                target = (reached**2 * gap / (2 * n) - step * primal_move * dual_move) / dual - primal
        step = min(0.99 * step, 1.0, longest_step(x, move))
        x, primal, dual = x + step * move, primal + step * primal_move, dual + step * dual_move
    return best
