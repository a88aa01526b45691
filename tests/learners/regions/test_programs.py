"""The solvers against CVXPY, and the hypotheses of the bound against their definitions."""

from itertools import product

import cvxpy as cp
import numpy as np
import pytest

from samplecomp.learners.regions.programs import NarrowestBand, SmallestBall, SmallestEllipsoid, trimmed_box
from samplecomp.scenario.support import Search
from samplecomp.working_set import Rows

KINDS = {"band": NarrowestBand, "ball": SmallestBall, "ellipsoid": SmallestEllipsoid}


def tables(m=700):
    rng = np.random.default_rng(0)
    smooth = rng.normal(size=(m, 3)) @ [[1, 0, 1], [0, 2, 1], [0, 0, 1]]
    return {
        "continuous": smooth,
        "ties": smooth.round(),
        "repeats": smooth[rng.integers(40, size=m)],
        "binary": 1.0 * (smooth > 0),
        "collinear": smooth[:, [0, 0, 1]],
        "flat": np.c_[smooth[:, :2], smooth[:, :2].sum(axis=1)],
        "a rare column": np.c_[rng.random(m) < 0.005, smooth[:, 1:]],
        "units": smooth * [1e-8, 1e8, 1] + [0, 0, 1e6],
        "one point": np.full((m, 3), 7.0),
    }


TABLES = tables()


def search(kind, X, outside, deleted=()):
    program, hint = KINDS[kind](X.shape[1] - (kind == "band"), outside), np.zeros(len(X))
    hint[list(deleted)] = -np.inf
    return Search(program, Rows(X), np.array(deleted, np.intp)).support(hint if len(deleted) else None)


@pytest.mark.parametrize("outside", [0, 12])
@pytest.mark.parametrize("name", ["continuous", "ties"])
@pytest.mark.parametrize("kind", KINDS)
def test_the_optimum_is_cvxpys(kind, name, outside):
    X, t = TABLES[name][:500], cp.Variable()
    if kind == "ellipsoid":
        H, Q = cp.Variable((4, 4), PSD=True), np.c_[X, np.ones(len(X))]
        # The last pivot of H is 1 at the optimum, and adds that to the level.
        cost, sizes = t - cp.log_det(H) - 1, cp.sum(cp.multiply(Q @ H, Q), axis=1)
    elif kind == "ball":
        center = cp.Variable(3)
        cost, sizes = t + cp.sum_squares(center), (X * X).sum(axis=1) - 2 * X @ center
    else:
        cost, sizes = t, cp.abs(X[:, :2] @ cp.Variable(2) + cp.Variable() - X[:, 2])
    best = cp.Problem(cp.Minimize(cost + cp.sum(cp.pos(sizes - t)) / (outside + 0.5))).solve(cp.CLARABEL)
    found = search(kind, X, outside)
    assert found.answer.value == pytest.approx(best if kind == "ellipsoid" else np.log(best), abs=1e-5)
    assert len(found.violated) <= outside


@pytest.mark.parametrize(("name", "outside"), [*product(TABLES, [0, 25]), ("ties", 300), ("binary", 300)])
@pytest.mark.parametrize("kind", KINDS)
def test_deleting_other_rows_changes_nothing(kind, name, outside):
    X, rng = TABLES[name], np.random.default_rng(1)
    found = search(kind, X, outside)
    assert np.isin(found.violated, found.rows).all()
    assert len(found.rows) <= 2 * outside + 20
    others = np.setdiff1d(np.arange(len(X)), found.rows)
    for share in (0.6, 1):
        again = search(kind, X, outside, others[rng.random(len(others)) < share])
        assert again.rows.tolist() == found.rows.tolist()
        assert again.answer.solution.radius == found.answer.solution.radius


@pytest.mark.parametrize("name", TABLES)
def test_a_trimmed_box_rests_on_the_rows_that_it_takes(name):
    X = TABLES[name]
    taken, box = trimmed_box(Rows(X), 40)
    others = np.delete(X, taken, axis=0)
    assert len(taken) == 40
    assert ((box["lower"] <= others) & (others <= box["upper"])).all()
    moved = np.where(np.isin(np.arange(len(X)), taken)[:, None], X, (box["lower"] + box["upper"]) / 2)
    assert trimmed_box(Rows(moved), 40)[0].tolist() == taken.tolist()
