"""The scheme on real points"""

from functools import partial
from statistics import geometric_mean

import dask.array as da
import numpy as np
import pandas as pd

import samplecomp as sc
from benchmarks.harness import Feature, Target, added_memory, baseline, best_time
from samplecomp.families import (
    Balls,
    FromForbiddenLabelings,
    Halfspaces,
    Intervals,
    Linear,
    Polynomials,
    PositiveHalfspaces,
)

LP_SHAPES = [(100_000, 3), (100_000, 10), (1_000_000, 3), (1_000_000, 10), (100_000, 50)]
PIVOT_SHAPES = [(1_000, 3), (1_000_000, 3), (1_000_000, 10), (100_000, 20), (100_000, 40)]
DEGENERATE_SHAPES = [(1_000_000, 2), (1_000_000, 10), (100_000, 20)]


def _grid(rng, m, D):
    return rng.integers(0, round(m ** (1 / D)) + 1, (m, D)).astype(float)


def _unit_length(rng, m, D):
    X = rng.normal(size=(m, D))
    return X / np.linalg.norm(X, axis=1)[:, None]


DEGENERATE = {
    "grid": _grid,
    "grid of tenths": lambda rng, m, D: _grid(rng, m, D) / 10,
    "0/1 rows": lambda rng, m, D: rng.integers(0, 2, (m, D)).astype(float),
    "100 points, repeated": lambda rng, m, D: rng.normal(size=(100, D))[rng.integers(100, size=m)],
    "collinear": lambda rng, m, D: rng.integers(-(10**6), 10**6, (m, 1)) * rng.integers(1, 5, D) + 7.0,
    "collinear but for rounding": lambda rng, m, D: rng.normal(size=(m, 1)) * rng.normal(size=D) + 0.3,
    "offset 10^9": lambda rng, m, D: rng.normal(size=(m, D)) + 1e9,
    "scales 10^-6 to 10^6": lambda rng, m, D: rng.normal(size=(m, D)) * np.logspace(-6, 6, D),
    "unit length but for rounding": _unit_length,
}


def above_a_hyperplane(rng, X):
    """Labels of a positive halfspace that cuts the points in two, with no point within rounding of it."""
    w = rng.normal(size=X.shape[1])
    scores = (X - X[0]) @ (np.append(w[:-1], abs(w[-1])) / X.std(axis=0))
    return (scores > np.median(scores) + 1e-7 * np.pi).astype(int)


def on_or_above_a_hyperplane(rng, X):
    """The same for whole numbers, with small whole weights, so that many points lie on the boundary."""
    scores = X @ np.append(rng.integers(-3, 4, X.shape[1] - 1), rng.integers(1, 4))
    return (scores >= np.median(scores)).astype(int)


def _against(name, cases, goal):
    """Each case is (shape, ours, floor). The goal is for the geometric mean."""
    pairs = []
    for (m, D), ours, floor in cases:
        runs = 30 if m * D < 10**4 else 5
        pairs.append((best_time(ours, runs), best_time(floor, 1 if D > 20 else runs)))
        yield Target(f"{m:,} x {D}, against {name}", *pairs[-1])
    yield Target(
        f"geometric mean against {name}", *map(geometric_mean, zip(*pairs, strict=True)), at_least=goal
    )


def _lp_cases(rng):
    floor = baseline("halfspace_lp")
    for m, D in LP_SHAPES:
        X, y = floor.separable(m, D, rng.integers(2**32))
        yield (m, D), partial(Halfspaces(D).compress, X, (y > 0).astype(int)), partial(floor.separate, X, y)


def _pivot_cases(rng):
    floor = baseline("oracle_pivot")
    for m, d in PIVOT_SHAPES:
        lifts, y = floor.sample(m, d, rng.integers(2**32))
        X, labels = np.column_stack([lifts[:, 1:-1], lifts[:, 0]]), (y > 0).astype(int)
        assert sorted(PositiveHalfspaces(d).support(X, labels)) == floor.compress(lifts, y)
        yield (m, d), partial(PositiveHalfspaces(d).compress, X, labels), partial(floor.compress, lifts, y)


def _degenerate_targets(rng):
    """The worst of the shapes for each kind of input. Each time is a geometric mean over four labelings."""

    def seconds(family, X, labeling=above_a_hyperplane):
        jobs = (partial(family.compress, X, labeling(rng, X)) for _ in range(4))
        return geometric_mean(best_time(job, 2) for job in jobs)

    cases = [(name, make, above_a_hyperplane) for name, make in DEGENERATE.items()]
    for name in "grid", "0/1 rows":
        cases.append((f"{name} with many on the boundary", DEGENERATE[name], on_or_above_a_hyperplane))
    for kind in Halfspaces, Balls, PositiveHalfspaces:
        general = {(m, D): seconds(kind(D), rng.normal(size=(m, D))) for m, D in DEGENERATE_SHAPES}
        for name, make, labeling in cases:
            times = {(m, D): seconds(kind(D), make(rng, m, D), labeling) for m, D in general}
            m, D = max(times, key=lambda shape: times[shape] / general[shape])
            title = f"{kind.__name__}, {name}, against general position, at its worst in {m:,} x {D}"
            yield Target(title, times[m, D], general[m, D], at_most=5)


def _in_intervals(rng, m, k):
    x = rng.random(m)
    return x, np.sort(rng.random(2 * k)).searchsorted(x) % 2


def targets(rng):
    yield from _against("any separator by LP", _lp_cases(rng), 2)
    yield from _against("plain pivoting", _pivot_cases(rng), 20)
    yield from _degenerate_targets(rng)
    for m, k in [(100_000, 2), (1_000_000, 2), (1_000_000, 16), (1_000_000, 1000), (10_000_000, 2)]:
        x, y = _in_intervals(rng, m, k)
        times = best_time(partial(Intervals(k).compress, x, y), 5), best_time(partial(np.sort, x), 5)
        yield Target(f"Intervals({k}), {m:,} points, against a sort", *times, at_most=3)
    X = rng.standard_normal((10_000_000, 10))
    y = (X @ rng.normal(size=10) > 0.3).astype(int)
    used = added_memory(lambda: Halfspaces(10).reconstruct(Halfspaces(10).compress(X, y)).predict(X))
    yield Target(
        "10,000,000 x 10, there and back: memory, against a vector of m floats",
        used,
        8 * len(y),
        at_most=3,
        unit="B",
    )


def features(rng, scale, folder):
    """Usually 1,000,000 points in the plane. The oracle has 20,000, files 100,000 and the table 20."""
    m = 1_000_000 * scale or 100
    X = rng.uniform(-1, 1, (m, 2))
    y, above, balls = np.hypot(*(X - 0.2).T) < 0.7, X[:, 1] > X[:, 0] ** 3 - X[:, 0] / 2, Balls(2)
    waves = Linear(lambda X: np.c_[np.sin(X[:, 0]), np.cos(X[:, 0])], lambda X: X[:, 1])
    x, inside = _in_intervals(rng, m, 3)
    few = max(m // 50, 100)
    oracle = FromForbiddenLabelings(lambda points: [1, 0, 1], [3.0, 2.0])
    for family, sample in [
        (balls, (X, y)),
        (Polynomials(3), (X, above)),
        (waves, (X, X[:, 1] > np.sin(X[:, 0] + 0.2))),
        (Intervals(3), (x, inside)),
        (oracle, (x[:few], abs(x[:few] - 0.5) < 0.2)),
    ]:
        name, rebuilt = type(family).__name__, family.reconstruct(family.compress(*sample))
        yield Feature(f"{name}.compress", partial(family.compress, *sample))
        yield Feature(f"{name}: predict", partial(rebuilt.predict, sample[0]))
        yield Feature(f"{name}.compress_labeled", partial(family.compress_labeled, *sample))
    kept = balls.compress(X, y)
    yield Feature("Balls.reconstruct", partial(balls.reconstruct, kept))
    yield Feature("Balls: predict, one point", partial(balls.reconstruct(kept).predict, X[:1]))
    yield Feature("Balls.certificate", partial(balls.certificate, X, y))
    yield Feature("Balls.leave_one_out_error", partial(balls.leave_one_out_error, X, y))
    yield Feature("Balls.restrict", partial(balls.restrict, X[: {0: 5, 1: 20, 10: 43}[scale]]))
    np.save(folder / "X.npy", X)
    yield Feature("Balls.compress, memory map", partial(balls.compress, np.load(folder / "X.npy", "r"), y))
    yield Feature("Balls.compress, Dask array", partial(balls.compress, da.from_array(X, (m // 4, 2)), y))
    for family, points, labels in [(balls, X, y), (Intervals(3), x[:, None], inside > 0)]:
        fit = partial(sc.learners.FamilyClassifier(family).fit, points, labels ^ (rng.random(m) < 0.1))
        yield Feature(f"FamilyClassifier.fit, {family}, 10% noise", fit)
    yield Feature(
        "plot.kept_points", lambda: sc.plot.save(sc.plot.kept_points(balls, X, y), folder / "kept.png")
    )

    data, saved, rows = folder / "data.csv", folder / "kept.json", max(m // 10, 100)
    pd.DataFrame(X[:rows], columns=["a", "b"]).assign(label=y[:rows].astype(int)).to_csv(data, index=False)
    yield Feature("samplecomp keep", ["keep", data, "--family", "balls", "--target", "label", "-o", saved])
    yield Feature("samplecomp label", ["label", saved, data, "-o", folder / "labelled.csv"])
