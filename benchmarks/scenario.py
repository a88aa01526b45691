"""Print the widths of bands beside split conformal prediction, or how often certificates fail."""

import argparse
import warnings

import numpy as np
import pandas as pd
from scipy.stats import binom
from sklearn.datasets import load_diabetes
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression

from benchmarks.__main__ import row
from benchmarks.harness import SHARED
from samplecomp import read_frame
from samplecomp.learners import Certified, IntervalRegressor
from tests.learners.regions import test_estimators as regions
from tests.scenario.programs import PROGRAMS
from tests.scenario.test_support import DELTA, WAYS, simulate

RISK, SPLITS = 0.1, 20


def tables():
    """Each table's name, its rows, its target, and how many rows are trained on."""
    folder = SHARED / "data" / "tables"
    plant = read_frame(folder / "ccpp.csv.gz")
    for m in (7000, 1000, 200):
        yield "power plant", plant.drop(columns="PE"), plant["PE"], m
    yield "diabetes", *load_diabetes(return_X_y=True, as_frame=True), 330
    phones = read_frame(folder / "telco.csv.gz").drop(columns="total_charges")
    yield "monthly charges", phones.drop(columns="monthly_charges"), phones["monthly_charges"], 5000
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(12_000, 4))).add_prefix("x")
    yield "linear, normal noise", X, X.sum(axis=1) + rng.normal(size=len(X)), 2000
    yield "linear, skewed noise", X, X.sum(axis=1) + rng.lognormal(size=len(X)), 2000
    yield (
        "linear, 1% wild targets",
        X,
        X.sum(axis=1) + rng.normal(size=len(X)) * np.where(rng.random(len(X)) < 0.01, 300, 1),
        2000,
    )


def split_conformal(X, y, new, share):
    """Least squares on the first `share` of the rows, and the residual of the others that gives the risk."""
    X, new, cut = (
        *np.split(pd.get_dummies(pd.concat([X, new])).to_numpy(float), [len(X)]),
        int(share * len(X)),
    )
    line = LinearRegression().fit(X[:cut], y[:cut])
    residuals = np.sort(abs(line.predict(X[cut:]) - y[cut:]))
    allowed = np.count_nonzero(binom.cdf(np.arange(len(residuals)), len(residuals), RISK) <= 0.05)
    return line.predict(new)[:, None] + np.array([-1, 1]) * (residuals[-allowed] if allowed else np.inf)


def widths():
    methods = {
        "`IntervalRegressor`": lambda X, y, new: IntervalRegressor().fit(X, y).predict_interval(new),
        "split conformal, half held out": lambda *data: split_conformal(*data, 0.5),
        "split conformal, a fifth": lambda *data: split_conformal(*data, 0.8),
        "`Certified` boosting": lambda X, y, new: (
            Certified(HistGradientBoostingRegressor()).fit(X, y).predict_interval(new)
        ),
    }
    row("table", "rows x columns", *methods)
    row(*["---"] * (2 + len(methods)))
    for name, X, y, m in tables():
        found, rng, y = {method: [] for method in methods}, np.random.default_rng(1), y.to_numpy(float)
        for _ in range(SPLITS):
            train, test = np.split(rng.permutation(len(X)), [m])
            for method, intervals in methods.items():
                lower, upper = intervals(X.iloc[train], y[train], X.iloc[test]).T
                found[method].append([np.mean(upper - lower), np.mean((y[test] < lower) | (y[test] > upper))])
        cells = (
            "{:#.3g} ({:.1%})".format(*np.mean(each, axis=0)).replace(". ", " ") for each in found.values()
        )
        row(name, f"{m:,} x {X.shape[1]}", *cells)


def failures(runs):
    """The distributions of the tests, with more runs."""

    def share(certificates, risks):
        return f"{np.mean(risks > [each.risk_bound for each in certificates]):.1%}"

    row("program", *WAYS)
    for name, program in PROGRAMS.items():
        outcomes = (simulate(program, runs, **options) for options in WAYS.values())
        row(
            name,
            *(share([each.certificate(DELTA) for each in designs], risks) for designs, risks in outcomes),
        )
    row("learner", *regions.atoms())
    for name, learner in regions.LEARNERS.items():
        row(
            name, *(share(*regions.simulate(learner, atoms, 200, runs)) for atoms in regions.atoms().values())
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scenario", description=__doc__)
    parser.add_argument("table", choices=["widths", "failures"])
    parser.add_argument("--runs", type=int, default=300, help="the samples for each share of failures")
    options = parser.parse_args()
    with warnings.catch_warnings(action="ignore"):
        widths() if options.table == "widths" else failures(options.runs)
