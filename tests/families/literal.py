"""Linear families by their definitions, in fractions, and samples of the kinds that people have."""

from fractions import Fraction
from itertools import combinations

import numpy as np

from samplecomp.families import Balls, Halfspaces, Linear, Polynomials, PositiveHalfspaces

THROUGH_THE_ORIGIN = Linear(lambda X: X, 0, dimension=2)
WITHOUT_A_CONSTANT = Linear(lambda X: X[:, 1:], lambda X: X[:, 0], dimension=2)


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def lift(family, point):
    """(g, f) of a point."""
    x = [Fraction(cell) for cell in point]
    if isinstance(family, Balls):
        return -dot(x, x), [*x, 1]
    if isinstance(family, Halfspaces):
        a = range(1, len(x) + 1)
        return -dot(a, a) * dot(x, x) - dot(a, x) ** 2, [*x, 1]
    if isinstance(family, PositiveHalfspaces):
        return x[-1], [*x[:-1], 1]
    if isinstance(family, Polynomials):
        return x[1], [x[0] ** power for power in reversed(range(family.dimension))]
    return (0, x) if family is THROUGH_THE_ORIGIN else (x[0], x[1:])


def coefficients(vectors, target):
    """`target` as a combination of independent `vectors`, or None."""
    rows = [[Fraction(vector[i]) for vector in [*vectors, target]] for i in range(len(target))]
    for j in range(len(vectors)):
        i = next(i for i in range(j, len(rows)) if rows[i][j])
        rows[i], rows[j] = rows[j], rows[i]
        rows[j] = [cell / rows[j][j] for cell in rows[j]]
        rows = [
            row if row is rows[j] else [a - row[j] * b for a, b in zip(row, rows[j], strict=True)]
            for row in rows
        ]
    return None if any(row[-1] for row in rows[len(vectors) :]) else [row[-1] for row in rows[: len(vectors)]]


def is_independent(family, kept):
    vectors = [lift(family, x)[1] for x in kept]
    return all(coefficients(vectors[:i], vectors[i]) is None for i in range(len(kept)))


def label(family, kept, point):
    """The label that a list of kept tuples gives a tuple."""
    if point in kept:
        return 1 - label(family, [x for x in kept if x != point], point)
    basis = [lift(family, x)[1] for x in kept]
    for unit in np.eye(family.dimension, dtype=int).tolist():
        if coefficients(basis, unit) is None:
            basis.append(unit)
    g, f = lift(family, point)
    shares = dict(zip(kept, coefficients(basis, f), strict=False))
    if score := g - sum(share * lift(family, x)[0] for x, share in shares.items()):
        return int(score > 0)
    first = min([point, *(x for x in kept if shares[x])])
    return int(first == point or shares[first] < 0)


def tuples(X):
    return list(map(tuple, np.asarray(X).tolist()))


def labelings(family, X):
    """Each independent set of at most d of the points, under the labeling that it stands for."""
    points = sorted(set(tuples(X)))
    sets = (list(kept) for size in range(family.dimension + 1) for kept in combinations(points, size))
    found = [(tuple(label(family, p, x) for x in tuples(X)), p) for p in sets if is_independent(family, p)]
    assert len(dict(found)) == len(found), "two sets stand for one labeling"
    return dict(found)


def has_member(family, X, y):
    """Whether some w fits, by Fourier and Motzkin's elimination. A constraint is (strict, [g, *f])."""
    rows = [
        (not own, [(2 * int(own) - 1) * c for c in (g, *f)])
        for x, own in zip(tuples(X), y, strict=True)
        for g, f in [lift(family, x)]
    ]
    for _ in range(family.dimension):
        joined = [
            (s or t, [p * -b[-1] + q * a[-1] for p, q in zip(a, b, strict=True)])
            for s, a in rows
            for t, b in rows
            if a[-1] > 0 > b[-1]
        ]
        rows = [(strict, row[:-1]) for strict, row in rows + joined if not row[-1]]
    return all(row[0] > 0 or (row[0] == 0 and not strict) for strict, row in rows)


def member_labels(family, X, rng):
    """The labels of a member whose boundary runs through some of the points, so that ties are common."""
    lifts, chosen = [lift(family, x) for x in tuples(X)], []
    for row in rng.integers(len(X), size=family.dimension - rng.integers(2)):
        if coefficients([f for _, f in chosen], lifts[row][1]) is None:
            chosen.append(lifts[row])
    for f in rng.permutation(np.eye(family.dimension, dtype=int)).tolist():
        if coefficients([f for _, f in chosen], f) is None:
            chosen.append((int(rng.integers(-2, 3)), f))
    w = coefficients(list(zip(*(f for _, f in chosen), strict=True)), [-g for g, _ in chosen])
    return np.array([g + dot(w, f) >= 0 for g, f in lifts])


def _on_a_line(t, rng, D):
    return t[:, None] * rng.integers(-2, 3, D) + rng.integers(-3, 4, D)


KINDS = {
    "general position": lambda rng, m, D: rng.normal(size=(m, D)),
    "grid": lambda rng, m, D: rng.integers(-2, 3, (m, D)),
    "decimal grid": lambda rng, m, D: rng.integers(0, 8, (m, D)) / 10,
    "zeros and ones": lambda rng, m, D: rng.random((m, D)) < 0.5,
    "repeats": lambda rng, m, D: rng.normal(size=(D + 4, D))[rng.integers(D + 4, size=m)],
    "collinear": lambda rng, m, D: _on_a_line(rng.integers(-50, 50, m), rng, D),
    "nearly collinear": lambda rng, m, D: _on_a_line(rng.normal(size=m), rng, D) * 0.3,
    "dependent columns": lambda rng, m, D: (
        rng.normal(size=(m, D))[:, rng.integers(D, size=D)] * rng.choice([0, 1, 2, 3], D)
    ),
    "unit length": lambda rng, m, D: (X := rng.normal(size=(m, D))) / np.linalg.norm(X, axis=1)[:, None],
    "huge offset": lambda rng, m, D: rng.normal(size=(m, D)) + 1e9 * rng.integers(-2, 3, D),
    "grid at the last bit": lambda rng, m, D: rng.integers(0, 6, (m, D)) + 2.0**52,
    "mixed scales": lambda rng, m, D: rng.normal(size=(m, D)) * 10.0 ** rng.integers(-12, 13, D),
    "heavy tails": lambda rng, m, D: rng.normal(size=(m, D)) * 10.0 ** rng.integers(-9, 10, (m, 1)),
    "ends of the doubles": lambda rng, m, D: (
        rng.integers(-3, 4, (m, D)) * rng.choice([5e-324, 1e-170, 1, 1e170, 5e307], D)
    ),
}
FAMILIES = [
    (PositiveHalfspaces(1), 1),
    (PositiveHalfspaces(2), 2),
    (PositiveHalfspaces(4), 4),
    (Balls(1), 1),
    (Balls(2), 2),
    (Halfspaces(3), 3),
    (Polynomials(0), 2),
    (Polynomials(3), 2),
    (THROUGH_THE_ORIGIN, 2),
    (WITHOUT_A_CONSTANT, 3),
]
