"""Scenario programs, intervals and regions"""

import tempfile
import warnings
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import cvxpy as cp
import dask.array as da
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

from benchmarks.harness import Feature, Target, added_memory, baseline, best_time
from samplecomp import plot, scenario
from samplecomp.learners import Certified, EnclosingRegion, IntervalRegressor

PROGRAMS = "band", "portfolio", "ball"
MANY, WIDTH = 10_000_000, 11


def against_one_solve(rng, name, m):
    """Both times, for programs that are built anew. The two optima must agree."""
    floor, seed, values = baseline("scenario_direct"), rng.integers(2**32), []
    program = getattr(floor, name)

    def timed(solve, runs):
        made = [program(m, seed) for _ in range(runs)]
        return best_time(lambda: values.append(solve(*made.pop())), runs)

    ours = timed(
        lambda objective, rows, fixed, S: scenario.solve(objective, rows, S, fixed).value,
        3 if m > 200 else 15,
    )
    with warnings.catch_warnings(action="ignore"):
        theirs = timed(floor.solve, 1 if m > 200 else 15)
    if not np.allclose(values, values[0], rtol=1e-6):
        raise RuntimeError(f"{name}: the optima differ: {values}")
    return ours, theirs


def narrowest_band(width):
    """The objective and the constraints for rows whose last column is the target."""
    w, b, t = cp.Variable(width - 1), cp.Variable(), cp.Variable()
    return cp.Minimize(t), lambda S: [cp.abs(S[:, :-1] @ w + b - S[:, -1]) <= t]


def targets(rng):
    pairs = [against_one_solve(rng, name, 100_000) for name in PROGRAMS]
    for name, pair in zip(PROGRAMS, pairs, strict=True):
        yield Target(f"{name}, 100,000 scenarios, against one solve on all", *pair)
    yield Target(
        "100,000 scenarios, geometric mean", *map(geometric_mean, zip(*pairs, strict=True)), at_least=20
    )
    for name in PROGRAMS:
        yield Target(
            f"{name}, 200 scenarios, against one solve", *against_one_solve(rng, name, 200), at_most=3
        )
    with tempfile.TemporaryDirectory() as folder:
        mapped = np.lib.format.open_memmap(Path(folder) / "S.npy", "w+", np.float64, (MANY, WIDTH))
        rng.standard_normal(out=mapped)
        chunked = da.random.default_rng(rng.integers(2**32)).standard_normal(
            mapped.shape, chunks=(100_000, -1)
        )
        for kind, S in ("a memory map", mapped), ("a Dask array", chunked):
            job = partial(scenario.solve, *narrowest_band(WIDTH), S)
            title = f"band, 10,000,000 x {WIDTH} from {kind}"
            yield Target(
                f"{title}: memory, against a vector of m floats",
                added_memory(job),
                8 * MANY,
                at_most=4,
                unit="B",
            )
            yield Target(
                f"{title}, against summing it", best_time(job, 1), best_time(lambda S=S: float(S.sum()), 1)
            )


def features(rng, scale, folder):
    """Usually 100,000 scenarios or rows of 10 columns, of which a penalty violates 1% and 100 are discarded.
    The loop has 1,000 scenarios, and files have 20,000 rows."""
    m = 100_000 * scale or 1000
    S = rng.normal(size=(m, 11))
    S[:, -1] += S[:, :-1].sum(axis=1)
    solve = partial(scenario.solve, *narrowest_band(11), S)
    yield Feature("scenario.solve", solve)
    yield Feature("scenario.solve, with a penalty", partial(solve, penalty=100 / m))
    yield Feature("scenario.solve, discarding", partial(solve, discard=100))
    yield Feature("scenario.solve, with ties", partial(scenario.solve, *narrowest_band(11), np.sign(S)))
    P = cp.Variable((3, 3), symmetric=True)
    matrices = (
        cp.Minimize(cp.trace(P)),
        lambda S: [P >> np.outer(s, s) for s in S],
        S[: max(m // 100, 100), :3],
    )
    yield Feature("scenario.solve, a loop of matrix inequalities", partial(scenario.solve, *matrices))
    curve = partial(scenario.trade_off, *narrowest_band(11), S, discard=range(0, 101, 20))
    yield Feature(
        "scenario.trade_off and its picture", lambda: plot.save(plot.cost_and_risk(curve()), folder / "a.png")
    )
    yield Feature(
        "scenario.pick, a box", partial(scenario.pick, partial(np.max, axis=0), lambda top, S: S - top, S)
    )

    X, y = S[:, :-1], S[:, -1]
    yield Feature("IntervalRegressor.fit", partial(IntervalRegressor().fit, X, y))
    yield Feature("IntervalRegressor.fit, with ties", partial(IntervalRegressor().fit, np.sign(X), y.round()))
    model = IntervalRegressor(None).fit(X, y)
    yield Feature("IntervalRegressor.predict_interval", partial(model.predict_interval, X))
    yield Feature("IntervalRegressor.predict_interval, one row", partial(model.predict_interval, X[:1]))
    yield Feature("Certified(LinearRegression()).fit", partial(Certified(LinearRegression()).fit, X, y))
    for shape in "box", "ball", "ellipsoid":
        yield Feature(f"EnclosingRegion.fit, {shape}", partial(EnclosingRegion(shape).fit, X))
        yield Feature(
            f"EnclosingRegion.fit, {shape} at risk 0.1", partial(EnclosingRegion(shape, risk=0.1).fit, X)
        )

    data, saved = folder / "data.csv", folder / "interval.json"
    pd.DataFrame(S[: max(m // 5, 1000)].round(5)).add_prefix("c").to_csv(data, index=False)
    yield Feature("samplecomp fit, interval", ["fit", data, "--target", "last", "-o", saved])
    yield Feature("samplecomp predict, interval", ["predict", saved, data])
    yield Feature("samplecomp check, interval", ["check", saved, data])
    yield Feature("samplecomp fit, region", ["fit", data, "--model", "region"])
