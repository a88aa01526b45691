"""A solution, with the scenarios that it rests on."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from samplecomp import bounds
from samplecomp.bounds.arguments import confidence
from samplecomp.errors import SampleCompError
from samplecomp.runtime.arguments import boolean
from samplecomp.working_set.rows import Indices


@dataclass(frozen=True, eq=False)
class Design:
    """A solution and its support. Its *risk* is the chance that it violates a new scenario.

    Attributes
    ----------
    solution
        From `pick`, what the solver returned. Otherwise a dict from each CVXPY variable to its value.
    value : float or None
        The objective, without any penalty. None from `pick`.
    support : ndarray
        The numbers of the scenarios that the solution rests on, ascending. They include those discarded.
    violated : ndarray
        The numbers of the scenarios that the solution violates, ascending.
    m : int
        The number of scenarios.
    tolerance : float
        A scenario is violated if one of its constraints fails by more than this, in the constraint's units.
    penalty : float or None
    discarded : ndarray
        The price of a violation, and the numbers of the scenarios that were set aside.
    choices : int
        The number of designs that were made together. The certificate pays for a choice among them.
    obstacle : str or None
        Why the risk can have no lower bound.
    doubtful : int
        How many scenarios of the support are only near their boundary. The lower bound does not count them.

    References
    ----------
    M. Campi and S. Garatti, Compression, generalization and learning, JMLR 24, 2023.

    Examples
    --------
    >>> from samplecomp.scenario import pick
    >>> design = pick(max, lambda level, floods: floods - level, np.linspace(0, 5, 1000))
    >>> print(design.certificate())
    true error <= 0.008818 with confidence 0.95 (wait_and_judge: 1,000 rows, 2 kept, 0 errors)
    assuming independent scenarios, and a problem fixed before they were seen; an error is a violation above 0
    """

    solution: Any
    value: float | None
    support: Indices
    violated: Indices
    m: int
    tolerance: float
    penalty: float | None = None
    discarded: Indices = field(default_factory=lambda: np.zeros(0, np.intp))
    choices: int = 1
    obstacle: str | None = None
    doubtful: int = 0

    def certificate(self, delta: float = 0.05, *, choices: int = 1) -> bounds.Certificate:
        """A bound on the risk that holds with chance at least 1 - `delta` over the scenarios.

        Parameters
        ----------
        delta : float
            The chance of failure. Fix it before you see the result.
        choices : int
            The number of calls, listed in advance, among whose results you chose this one.

        Returns
        -------
        Certificate
        """
        kept, errors = len(self.support), len(np.setdiff1d(self.violated, self.support, assume_unique=True))
        risk = bounds.wait_and_judge(self.m, kept + errors, self._level(delta, choices))
        assumes = (
            "independent scenarios, and a problem fixed before they were seen; "
            f"an error is a violation above {self.tolerance:g}"
        )
        return bounds.Certificate(risk, self.m, kept, errors, delta, "wait_and_judge", assumes)

    def _level(self, delta: float, choices: int) -> float:
        shares = confidence(delta, choices) * self.choices
        return delta / shares

    def risk_interval(
        self, delta: float = 0.05, *, nondegenerate: bool = False, choices: int = 1
    ) -> tuple[float, float]:
        """A lower and an upper bound on the risk, for `solve` with nothing discarded.

        Parameters
        ----------
        delta, choices
            As for `certificate`. Both ends hold together.
        nondegenerate : bool
            Your word, which no computation can check, that the scenarios are continuous and that a new one
            has no chance of lying on the boundary of a given solution, or within the solver's accuracy of it.

        Returns
        -------
        (float, float)
        """
        if self.obstacle:
            raise SampleCompError(f"this risk has no proved lower bound, because {self.obstacle}")
        if not boolean("nondegenerate", nondegenerate):
            raise SampleCompError(
                "a lower bound needs continuous scenarios, none of which lies on a solution's boundary "
                "by chance; if yours are such, pass `nondegenerate=True`"
            )
        most, level = len(self.support), self._level(delta, choices)
        lower = bounds.wait_and_judge_interval(self.m, most - self.doubtful, level)[0]
        return lower, bounds.wait_and_judge_interval(self.m, most, level)[1]

    def assign(self) -> None:
        """Put this solution into its CVXPY variables, as after `solve`."""
        if self.value is None:
            raise SampleCompError("a design from `pick` has no CVXPY variables; its result is `solution`")
        for variable, value in self.solution.items():
            variable.save_value(value.copy())
