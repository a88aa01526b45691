"""The maximum or ample class of least VC dimension that holds a given class.

A class is ample exactly if any two of its cubes in the same directions are joined by a shortest path of such
cubes (Bandelt and others, 2006). It is then maximum of dimension d if it has a cube in any d directions, and
none in more. The SAT solver gets a variable for each cube, and a clause for two cubes once a model needs it.
"""

from itertools import combinations, count

import numpy as np

from samplecomp.classes import ConceptClass, check_nonempty, sauer_bound
from samplecomp.classes.words import Bits, Ints, from_integers, to_int64
from samplecomp.dimensions import is_ample, is_maximum, vc_dimension
from samplecomp.errors import LimitError
from samplecomp.runtime.arguments import choice
from samplecomp.runtime.deadline import Deadline, OutOfTime
from samplecomp.sat.problem import bits_of
from samplecomp.sat.session import session
from samplecomp.sat.turns import Search, finish
from samplecomp.schemes.completion import completions

MAX_POINTS = 12
_PAIRS_A_SET = 200  # One model gives each set of directions at most so many new clauses.


class _Cubes:
    """Variables: `ids[D][c]` says that the class has the cube through the labeling c in the directions D."""

    def __init__(self, n: int, d: int) -> None:
        self.n, self.d, self._every, self.top = n, d, np.arange(1 << n), 0
        self.sets = {k: [sum(1 << x for x in D) for D in combinations(range(n), k)] for k in range(d + 2)}
        self.ids = {D: self._numbered(~D) for k in range(d + 1) for D in self.sets[k]}

    def _numbered(self, points: int) -> Ints:
        """A new variable for each labeling of `points`, as a table over all labelings."""
        first = self._every & ~points == 0
        numbers, self.top = self.top + first.cumsum(), self.top + int(first.sum())
        return np.asarray(numbers[self._every & points])

    def _bases(self, D: int) -> Ints:
        return np.flatnonzero(self._every & D == 0)

    def definitions(self, D: int) -> list[list[int]]:
        """A cube is there exactly if both its halves are, in whichever direction it is cut."""
        bases, clauses = self._bases(D), []
        for x in (1 << x for x in range(self.n) if D >> x & 1):
            whole, low, high = self.ids[D][bases], self.ids[D ^ x][bases], self.ids[D ^ x][bases | x]
            clauses += (
                np.c_[-whole, low].tolist()
                + np.c_[-whole, high].tolist()
                + np.c_[whole, -low, -high].tolist()
            )
        return clauses

    def unshattered(self, A: int) -> list[list[int]]:
        """Some labeling of `A` is forbidden."""
        forbidden = self._numbered(A)
        return [np.unique(forbidden).tolist(), *np.c_[-forbidden, -self.ids[0]].tolist()]

    def paths(self, D: int, true: Bits) -> list[list[int]]:
        """For the nearest pairs of cubes of which one has no step towards the other, that it has one."""
        ids, flips = self.ids[D], 1 << np.arange(self.n)
        cubes = self._bases(D)[true[ids[self._bases(D)]]]
        steps, apart = (true[ids[cubes[:, None] ^ flips]] @ flips) & ~D, cubes[:, None] ^ cubes
        first, second = np.nonzero((apart & steps[:, None] == 0) & (apart != 0))
        nearest = np.argsort(np.bitwise_count(apart[first, second]), kind="stable")[:_PAIRS_A_SET]
        return [
            [-int(ids[a]), -int(ids[b]), *ids[a ^ flips[bits_of(a ^ b, self.n) == 1]].tolist()]
            for a, b in zip(cubes[first[nearest]], cubes[second[nearest]], strict=True)
        ]


def _by_solver(rows: Ints, n: int, d: int, maximum: bool) -> Search[Ints | None]:
    """The concepts of an ample class of dimension at most `d` that holds `rows`, or None if there is none."""
    cubes = _Cubes(n, d)
    with session() as run:
        yield from run.add(cubes.ids[0][rows, None].tolist())
        for D in cubes.ids:
            yield from run.add(cubes.definitions(D))
        for A in cubes.sets[d + 1]:
            yield from run.add(cubes.unshattered(A))
        if maximum:
            yield from run.add([np.unique(cubes.ids[D]).tolist() for D in cubes.sets[d]])
        while (yield from run.solve()):
            true = np.r_[False, np.array(run.solver.get_model()) > 0]
            if not (clauses := [clause for D in cubes.ids for clause in cubes.paths(D, true)]):
                return np.flatnonzero(true[cubes.ids[0]])
            yield from run.add(clauses)
    return None


def _of_dimension(C: ConceptClass, d: int, maximum: bool, deadline: Deadline) -> ConceptClass | None:
    n = len(C.domain)
    for larger in completions(C, d):
        if not maximum or len(larger) == sauer_bound(n, d):
            return larger
    if n > MAX_POINTS:
        raise LimitError(
            f"the least dimension is at least {d}, and no such class was found; the exact search takes at "
            f"most {MAX_POINTS} points, not {n:,}"
        )
    try:
        search = _by_solver(to_int64(C.sorted_words, n), n, d, maximum)
        rows = finish(search, deadline, f"Searching for dimension {d}")
    except OutOfTime as stop:
        raise LimitError(f"the least dimension is at least {d}, and {stop}; raise `time_limit`") from stop
    return None if rows is None else ConceptClass._from_words(from_integers(rows, n), n, C.domain)


def smallest_superclass(
    C: ConceptClass, kind: str = "maximum", time_limit: float | None = None
) -> ConceptClass:
    """A maximum or ample class on the same points that holds `C`, of the least possible VC dimension.

    The concepts of `C` come first. A heuristic settles many classes of any size. Where it fails, a SAT solver
    decides on up to 12 points. On more, or after the time limit, LimitError gives the lower bound.

    Parameters
    ----------
    C : ConceptClass
    kind : {"maximum", "ample"}
    time_limit : float, optional
        Seconds for the solver. By default there is no limit.

    Returns
    -------
    ConceptClass

    References
    ----------
    J. Rubinstein, B. Rubinstein and P. Bartlett, Bounding embeddings of VC classes into maximum classes, in
    Measures of Complexity, Springer, 2015.

    H.-J. Bandelt, V. Chepoi, A. Dress and J. Koolen, Combinatorics of lopsided sets, European Journal of
    Combinatorics 27, 2006.

    Examples
    --------
    >>> import samplecomp as sc
    >>> larger = smallest_superclass(sc.catalog.c5())
    >>> sc.vc_dimension(larger), sc.is_maximum(larger), sc.catalog.c5() <= larger
    (3, True, True)
    """
    maximum, deadline = choice("kind", kind, ("maximum", "ample")) == "maximum", Deadline(time_limit)
    if (is_maximum if maximum else is_ample)(check_nonempty(C)):
        return C
    attempts = (_of_dimension(C, d, maximum, deadline) for d in count(vc_dimension(C)))
    return C | next(larger for larger in attempts if larger is not None)
