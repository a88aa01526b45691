"""A working set that only grows, for solvers that are exact.

Unlike `solving.solve`, it needs no measure of slack and no limit on the rounds: each adds a row, so it ends.
"""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from samplecomp.working_set.rows import Indices

S = TypeVar("S")


def grow(working: Indices, solve: Callable[[Indices], S], scan: Callable[[S], Indices]) -> S:
    """The solution on all rows, from a first `working` set.

    `solve` is given the working set, in which every row keeps its place from round to round. `scan` gives no
    row if the solution violates none, and else some violated rows, with any others that may soon matter.

    >>> values = np.array([3, 9, 4, 7])
    >>> int(grow(np.array([0]), lambda rows: values[rows].max(), lambda top: np.flatnonzero(values > top)))
    9
    """
    while len(more := scan(solution := solve(working))):
        working = np.concatenate([working, more])
    return solution
