"""Which rows to trust when no member fits them all, for families that no linear model can guide.

Nothing here reaches a decoder. The binomial tail bound covers the choice of kept rows however it is made.
"""

import numpy as np

from samplecomp.errors import UnrealizableSampleError
from samplecomp.families.base import Family
from samplecomp.families.points import Bits, Points
from samplecomp.working_set import spread
from samplecomp.working_set.rows import Indices

_STEPS, _SEARCHED_ROWS = 300, 2000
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


def fitted_rows(family: Family, points: Points, labels: Bits) -> Indices:
    """Of an even selection of rows, those that the best predictor of a local search gets right.

    Each step compresses one wrong row together with some random rows. The first steps take those from all
    rows. The later ones take the present kept rows and other right ones, so that they change little else.
    """
    rows, rng = spread(len(points), _SEARCHED_ROWS), np.random.default_rng(0)
    part, labels = family._points(points.take(rows)), labels[rows]

    def right_rows(kept: Indices) -> Bits:
        return np.equal(family.reconstruct(part.take(kept)).predict(part.source), labels)

    right = right_rows(kept := rows[:0])
    for step in range(_STEPS):
        if right.all():
            break
        some = rng.random(len(rows)) * len(rows) < (family.dimension + 1) * 100 ** rng.random()
        if step >= _STEPS // 5:
            some &= right
            some[kept] = True
        wrong = rng.choice(np.flatnonzero(~right))
        for _ in range(2):  # The first witness is set aside, and a second ends the step.
            some[wrong] = True
            try:
                found = family._support(part, labels, some)
            except UnrealizableSampleError as error:
                some[np.array(list(error.witness))] = False
                continue
            if (trial := right_rows(found)).sum() >= right.sum():
                kept, right = found, trial
            break
    return rows[right]
