"""The widest margin against exact solutions, and on awkward data."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from sklearn.svm import SVC

from samplecomp import SampleCompError
from samplecomp.learners import MaxMarginClassifier


def separable(rng, m, width):
    X = rng.normal(size=(m, width))
    scores = X @ rng.normal(size=width)
    return X, np.where(scores > np.median(scores), 1, -1)


def solved(system):
    """The solution of an augmented matrix of fractions, or None if it is singular."""
    for j in range(len(system)):
        pivot = j + np.argmax(system[j:, j] != 0)
        if not system[pivot, j]:
            return None
        system[[j, pivot]] = system[[pivot, j]]
        row = system[j] / system[j, j]
        system -= np.outer(system[:, j], row)
        system[j] = row
    return system[:, -1]


def exact_weights(X, y):
    """The hard-margin w, from a set of rows that meets every condition for an optimum in fractions."""
    X, y = np.vectorize(Fraction, otypes=[object])(X), y.astype(object)
    for k in range(2, X.shape[1] + 2):
        for rows in map(list, combinations(range(len(X)), k)):
            system = np.full((k + 1, k + 2), Fraction(0))
            system[:k, :k], system[:k, -1] = X[rows] @ X[rows].T, y[rows] * Fraction(1)
            system[:k, k] = system[k, :k] = Fraction(1)
            if len(set(y[rows])) == 2 and (a := solved(system)) is not None and (a[:k] * y[rows] >= 0).all():
                w = a[:k] @ X[rows]
                if (y * (X @ w + a[k]) >= 1).all():
                    return w.astype(float)
    return None


@pytest.mark.parametrize("kind", ["smooth", "grid", "unscaled", "distant"])
@pytest.mark.parametrize("width", [1, 2, 3])
def test_the_margin_is_that_of_an_exact_program(kind, width):
    rng = np.random.default_rng(width)
    for _ in range(8):
        X, y = separable(rng, 8, width)
        X = {"smooth": X, "grid": X.round(), "unscaled": X * [1e4, 1, 1e-3][:width], "distant": X + 1e6}[kind]
        model, w = MaxMarginClassifier().fit(X, y), exact_weights(X, y)
        if w is None:
            assert model.certificate().theorem == "binomial_tail"
        else:
            assert model.margin_ == pytest.approx(1 / np.linalg.norm(w), rel=1e-9)
            assert model.coef_[0] == pytest.approx(w, abs=1e-8 * np.linalg.norm(w))
            assert (model.n_errors_, model.score(X, y)) == (0, 1)


@pytest.mark.parametrize(("m", "width"), [(60_000, 3), (20_000, 25), (30, 200)])
def test_large_fits_meet_the_conditions_for_an_optimum(m, width):
    X, y = separable(np.random.default_rng(0), m, width)
    model = MaxMarginClassifier().fit(X, y)
    kept, w = model.support_, model.coef_[0]
    assert len(kept) <= width + 1
    assert (y * (X @ w + model.intercept_)).min() == pytest.approx(1)
    assert y[kept] * model.decision_function(X[kept]) == pytest.approx(1, rel=1e-5)
    signed = np.vstack([X[kept].T, np.ones(len(kept))]) * y[kept]
    multipliers = np.linalg.lstsq(signed, np.append(w, 0))[0]
    assert multipliers.min() > 0
    assert signed[:-1] @ multipliers == pytest.approx(w, rel=1e-5)
    assert model.certificate().theorem == "wait_and_judge"


@pytest.mark.parametrize("seed", range(3))
def test_a_narrow_margin_survives_hundreds_of_exchanges(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(100_000, 30))
    model = MaxMarginClassifier().fit(X, X @ rng.normal(size=30) > 0.3)
    assert (model.n_errors_, model.certificate().theorem) == (0, "wait_and_judge")


def test_wide_noisy_rows_near_a_plane_keep_few():
    rng = np.random.default_rng(0)
    factors = rng.normal(size=(20_000, 2))
    X = 10 * factors @ rng.normal(size=(2, 120)) + 0.1 * rng.normal(size=(20_000, 120))
    model = MaxMarginClassifier().fit(X, (factors[:, 0] > 0.2) ^ (rng.random(len(X)) < 0.05))
    assert len(model.support_) < 20
    assert model.certificate().risk_bound < 0.075


@pytest.mark.parametrize("kernel", ["rbf", "poly"])
def test_kernels_agree_with_libsvm(kernel):
    X = np.random.default_rng(0).normal(size=(900, 2))
    X = X[np.abs(X[:, 0] * X[:, 1]) > 0.05]
    y, settings = X[:, 0] * X[:, 1] > 0, {"kernel": kernel, "gamma": 0.5, "degree": 2, "coef0": 1}
    ours, theirs = MaxMarginClassifier(**settings).fit(X, y), SVC(C=1e9, tol=1e-7, **settings).fit(X, y)
    assert ours.decision_function(X) == pytest.approx(theirs.decision_function(X), rel=2e-3, abs=2e-3)


def test_a_noisy_kernel_fit_looks_past_its_first_large_support():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(5000, 10))
    y = (np.sin(X[:, 0]) + np.cos(X[:, 1]) > 0.2) ^ (rng.random(len(X)) < 0.03)
    assert len(MaxMarginClassifier(kernel="rbf").fit(X, y).support_) < 200


def test_a_width_taken_from_the_data_is_paid_for():
    X, y = separable(np.random.default_rng(0), 200, 2)
    learnt = MaxMarginClassifier("rbf").fit(X * 100, y)
    given = MaxMarginClassifier("rbf", gamma=2.0 ** learnt.compressed_.message["log2_gamma"]).fit(X * 100, y)
    assert np.array_equal(learnt.support_, given.support_)
    assert learnt.certificate().risk_bound > given.certificate().risk_bound


def test_a_cap_on_the_kept_rows_trades_them_for_errors():
    rng = np.random.default_rng(0)
    X, y = separable(rng, 300, 4)
    y[:20] *= -1
    model = MaxMarginClassifier("rbf", max_kept=25).fit(X, y)
    assert len(model.support_) <= 25 < len(MaxMarginClassifier("rbf").fit(X, y).support_)
    assert 0 < model.n_errors_ < 60


def test_rows_on_the_margin_that_were_not_kept_forfeit_wait_and_judge():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]] * 10, [0, 0, 1, 1] * 10
    model = MaxMarginClassifier().fit(X, y)
    assert (model.margin_, model.certificate().theorem) == (pytest.approx(0.5), "binomial_tail")


@pytest.mark.parametrize(
    "settings",
    [{"kernel": "sigmoid"}, {"gamma": 0}, {"degree": 1.5}, {"coef0": -1}, {"max_kept": 1}],
    ids=str,
)
def test_bad_settings(settings):
    with pytest.raises(SampleCompError, match=next(iter(settings))):
        MaxMarginClassifier(**settings).fit([[0], [1]], [0, 1])
