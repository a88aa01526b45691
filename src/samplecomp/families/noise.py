"""Which rows to trust when no member fits them all, for families that no linear model can guide.

Nothing here reaches a decoder. The binomial tail bound covers the choice of kept rows however it is made.
"""

import numpy as np

from samplecomp.errors import UnrealizableSampleError
from samplecomp.families.base import Family
from samplecomp.families.points import Bits, Points
from samplecomp.working_set import spread
from samplecomp.working_set.rows import Floats, Indices

_VOTERS, _VOTED_ON = 21, 2000
_MOST_CELLS = 1 << 25  # of the table of best counts, which has a row for each end of an interval


def best_intervals(k: int, points: Points, labels: Bits) -> Indices:
    """The rows that the union of k intervals with the fewest errors gets right.

    It is the best on all rows if their number times 2k is at most 2^25, and else on an even selection.
    """
    rows = spread(len(points), max(_MOST_CELLS // (2 * k), 64))
    x = points.rows.take(rows)[:, 0]
    order = x.argsort()
    rows, x = rows[order], x[order]
    cuts = np.flatnonzero(np.diff(x, prepend=-np.inf, append=np.inf))  # An end lies between distinct points.
    surplus = np.append(0, np.where(labels[rows], 1, -1).cumsum())[cuts].astype(np.int32)
    # gains[j][i] is the most by which 1s outnumber 0s inside the intervals, if end number j is at cut i.
    gains = [-surplus]
    for j in range(1, 2 * min(k, len(cuts))):
        gains.append(np.maximum.accumulate(gains[-1]) + (surplus if j % 2 else -surplus))
    inside, end = np.zeros(len(rows) + 1, np.bool_), len(cuts)
    for gain in reversed(gains):
        end = int(gain[: end + 1].argmax())
        inside[cuts[end]] ^= True
    return rows.compress(np.logical_xor.accumulate(inside)[:-1] == labels[rows])


def _fit_most(family: Family, points: Points, labels: Bits, among: Bits, trust: Floats | None) -> Bits:
    """Some rows that a member fits. Each witness loses its row of least `trust`, or else all its rows."""
    while among.any():
        try:
            family._support(points, labels, among)
            break
        except UnrealizableSampleError as error:
            rows = np.array(list(error.witness))
            among[rows if trust is None else rows[trust[rows].argmin()]] = False
    return among


def agreed_rows(family: Family, points: Points, labels: Bits) -> Indices:
    """Rows that a member fits, among those that most fits of small random parts of the sample get right."""
    rows, rng = spread(len(points), _VOTED_ON), np.random.default_rng(0)
    part, labels, votes = family._points(points.take(rows)), labels[rows], np.zeros(len(rows))
    for _ in range(_VOTERS):
        some = rng.permutation(len(rows)) < min(15 * (family._dimension_on(part) + 1), 1 + len(rows) // 2)
        trusted = _fit_most(family, part, labels, some, None)
        votes += family.predict(part.source[trusted], labels[trusted], part.source) == labels
    return rows[_fit_most(family, part, labels, 2 * votes > _VOTERS, votes)]
