"""Bands and regions as estimators, and their certificates against known risks."""

import pickle

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom
from sklearn.base import clone
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from samplecomp import LimitError, SampleCompError, bounds
from samplecomp.learners import (
    BoxClassifier,
    Certified,
    EnclosingRegion,
    IntervalRegressor,
    check_model,
    html_report,
    load_model,
    save_model,
)
from tests.learners.forging import fields_of, forge

pytestmark = pytest.mark.filterwarnings("ignore:these rows certify")
DELTA = 0.1
BANDS = {
    "interval": IntervalRegressor(0.2, delta=DELTA),
    "interval, all rows": IntervalRegressor(None, delta=DELTA),
    "certified": Certified(KNeighborsRegressor(1), risk=0.2, delta=DELTA),
    "certified interval": Certified(IntervalRegressor(0.2, delta=DELTA)),
}
REGIONS = {
    f"{shape}, {risk}": EnclosingRegion(shape, risk=risk, delta=DELTA)
    for shape in ("box", "ball", "ellipsoid")
    for risk in (None, 0.2)
}
LEARNERS = BANDS | REGIONS


def rows(m=400, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(m, 2)) * [1, 3], columns=["width", "height"])
    return X, 2 * X.width - X.height + rng.normal(size=m)


def misses(model, X, y):
    if isinstance(model, EnclosingRegion):
        return model.predict(X) == -1
    lower, upper = model.predict_interval(X).T
    return np.asarray((y < lower) | (y > upper))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "learner",
    [
        IntervalRegressor(),
        Certified(LinearRegression()),
        EnclosingRegion(),
        EnclosingRegion("box", risk=0.2),
        EnclosingRegion("ellipsoid", risk=0.2),
    ],
    ids=str,
)
def test_scikit_learns_checks(learner):
    results = check_estimator(learner, on_fail=None)
    assert len(results) > 35
    assert {each["check_name"]: each["exception"] for each in results if each["status"] == "failed"} == {}


@pytest.mark.parametrize("name", LEARNERS)
def test_a_model_survives_its_file_and_a_check_notices_changes(name, tmp_path):
    (X, y), new, path = rows(), rows(seed=1), tmp_path / "model.json"
    save_model(model := clone(LEARNERS[name]).fit(X, y), path)
    certificate = model.certificate()
    assert certificate.delta == DELTA
    assert certificate.risk_bound <= 0.2
    if certificate.theorem == "wait_and_judge":
        assert certificate.errors == misses(model, X, y).sum()
        assert certificate.risk_bound > bounds.wait_and_judge(
            400, certificate.kept + certificate.errors, DELTA
        )
    for copy in load_model(path), pickle.loads(pickle.dumps(model)):
        assert np.array_equal(misses(copy, new[0][["height", "width"]], new[1]), misses(model, *new))
        assert (set(vars(copy)), copy.describe(), repr(copy)) == (
            set(vars(model)),
            model.describe(),
            repr(model),
        )
        assert check_model(copy, X, y).certificate == certificate
    assert not check_model(model, X * 1.01, y)
    assert "An error is a " in html_report(model, X, y)
    fields = fields_of(path)
    entry = next(key for key in ("half_width", "radius", "upper") if key in fields["message"])
    for factor in (0.999, 1.001):
        changed = fields["message"] | {entry: (np.array(fields["message"][entry]) * factor).tolist()}
        assert not check_model(load_model(forge(fields | {"message": changed}, path)), X, y)


def atoms():
    rng = np.random.default_rng(2)
    smooth = rng.normal(size=(4000, 3)) @ [[1, 0, 1], [0, 1, 1], [0, 0, 1]]
    return {
        "continuous": smooth,
        "ties": (2 * smooth).round(),
        "repeats": smooth[:200],
        "degenerate": np.c_[smooth[:, 0], rng.random(4000) < 0.02, smooth[:, 0] + (smooth[:, 1] > 1)],
    }


def simulate(learner, population, m, runs):
    rng, (X, y) = np.random.default_rng(3), (population[:, :-1], population[:, -1])
    X = population if isinstance(learner, EnclosingRegion) else X
    models = [clone(learner).fit(X[drawn], y[drawn]) for drawn in rng.integers(len(X), size=(runs, m))]
    return [model.certificate() for model in models], np.array(
        [misses(model, X, y).mean() for model in models]
    )


@pytest.mark.parametrize("population", atoms())
@pytest.mark.parametrize("name", LEARNERS)
def test_the_certificate_holds(name, population):
    certificates, risks = simulate(LEARNERS[name], atoms()[population], 200, 5)
    certified = np.array([each.risk_bound for each in certificates])
    assert np.sum(risks > certified) <= binom.ppf(0.99, len(risks), DELTA)
    assert risks.mean() < certified.mean() <= 0.2


@pytest.mark.parametrize(
    "learner",
    [
        IntervalRegressor(0.5, delta=DELTA),
        *(EnclosingRegion(s, risk=0.5, delta=DELTA) for s in ("box", "ellipsoid")),
    ],
    ids=str,
)
def test_taking_the_training_rows_for_a_test_set_fails(learner):
    """The control: a bound from the rows outside alone, which does not pay for those on the boundary."""
    population = np.random.default_rng(4).normal(size=(4000, 6 if "ellipsoid" in str(learner) else 20))
    certificates, risks = simulate(learner, population, 120, 6)
    assert np.mean(risks > [bounds.held_out(each.m, each.errors, DELTA) for each in certificates]) > 0.5
    assert all(risks < [each.risk_bound for each in certificates])


def test_a_certified_regressor_is_split_conformal_prediction():
    X, y = rows(2000)
    model = Certified(LinearRegression(), risk=0.07, delta=0.02).fit(X, y)
    fitting, tested = model.candidate_.parts(2000)
    residuals = np.sort(abs(LinearRegression().fit(X.iloc[fitting], y[fitting]).predict(X) - y)[tested])
    r = np.flatnonzero(binom.cdf(np.arange(200), len(tested), 0.07) <= 0.02 * model.candidate_.share)[-1]
    assert (model.half_width_, model.certificate().errors) == (pytest.approx(residuals[-1 - r]), r)
    assert 0.06 < model.certificate().risk_bound <= 0.07
    assert model.score(X, y) > 0.9
    assert not hasattr(model, "class_risk_bounds")


def test_ties_among_the_test_rows_do_not_lower_a_certified_regressors_bound():
    """A width that happens to hold every test row is still the one that was chosen to leave r of them out."""
    X = rows(1000)[0]
    model = Certified(LinearRegression()).fit(X, np.zeros(1000))
    assert model.certificate().errors > 0 == model.half_width_


def test_repeated_subjects_need_groups():
    rng = np.random.default_rng(5)
    subjects, (X, y) = np.arange(2000) % 200, (rng.normal(size=(4000, 2)), rng.normal(size=4000))
    learner = Certified(KNeighborsRegressor(1), risk=0.2)
    for groups, holds in (subjects, True), (None, False):
        model = clone(learner).fit(X[subjects], y[subjects], groups)
        assert (misses(model, X[200:], y[200:]).mean() <= model.certificate().risk_bound) == holds
        assert check_model(model, X[subjects], y[subjects], groups=groups)


@pytest.mark.parametrize("learner", [IntervalRegressor(), Certified(RandomForestRegressor(5))], ids=str)
def test_texts_and_gaps(learner, tmp_path):
    X, y = rows(1500)
    X["town"] = np.random.default_rng(6).choice(["Ely", "Ayr", None], 1500)
    y += 20 * (X.town == "Ely") - 2 * X.width * (X.index % 7 == 0) + 9 * (X.index % 7 == 0)
    X.loc[X.index % 7 == 0, "width"] = np.nan
    save_model(clone(learner).fit(X, y), tmp_path / "model.json")
    model = load_model(tmp_path / "model.json")
    assert model.half_width_ < 3.5
    assert misses(model, X, y).mean() < check_model(model, X, y).certificate.risk_bound <= 0.1
    assert np.isfinite(model.predict_interval(X.assign(town="Rye"))).all()
    if isinstance(model, IntervalRegressor):
        assert model.coef_ == pytest.approx([2, -1, 0], abs=0.3)
        assert IntervalRegressor().fit(X[["town"]], y).predict(X[:0]).shape == (0,)
        with pytest.raises(SampleCompError, match="had none in training"):
            model.predict(X.assign(height=np.nan))


@pytest.mark.parametrize("shape", ["box", "ball", "ellipsoid"])
def test_a_region_holds_every_row_and_is_what_its_attributes_say(shape):
    X, new = rows()[0].to_numpy(), rows(2000, 1)[0].to_numpy() * 1.5
    model = EnclosingRegion(shape).fit(X)
    assert (model.predict(X) == 1).all()
    assert (EnclosingRegion(shape).fit(X[model.support_]).predict(new) == model.predict(new)).all()
    if shape == "box":
        inside = ((model.lower_ <= new) & (new <= model.upper_)).all(axis=1)
    else:
        offsets = (new - model.center_) @ getattr(model, "transform_", np.eye(2))
        inside = np.linalg.norm(offsets, axis=1) <= model.radius_
    assert np.array_equal(model.predict(new), np.where(inside, 1, -1))


def test_a_flat_ellipsoid_holds_nothing_off_its_plane():
    X = rows()[0].assign(total=lambda X: X.width + X.height, unit=1.0)
    model = EnclosingRegion("ellipsoid").fit(X)
    assert (model.predict(X) == 1).all()
    assert (model.predict(X.assign(total=X.total + 0.01)) == -1).all()
    assert (model.predict(X.assign(unit=1.001)) == -1).all()


@pytest.mark.parametrize("name", ["interval", "box, 0.2", "ball, None"])
def test_a_memory_map_and_a_dask_array_give_the_same_model(name, tmp_path):
    X, y = rows(3000)
    np.save(tmp_path / "X.npy", X)
    sources = X.to_numpy(), np.load(tmp_path / "X.npy", mmap_mode="r"), da.from_array(X.to_numpy(), 1000)
    assert len({clone(LEARNERS[name]).fit(source, y).certificate() for source in sources}) == 1


@pytest.mark.filterwarnings("ignore:id identifies")
@pytest.mark.parametrize("name", ["interval", "box, 0.2"])
def test_leaving_out_an_identifier_is_paid_for(name):
    """The rows decide whether the column is left out, so that is one of the readings that share delta."""
    X, y = rows()
    model = clone(LEARNERS[name]).fit(X.assign(id=np.arange(400)), y)
    found, level = model.certificate(), DELTA * np.exp(model.schema_.log_prior(range(3)))
    assert model.schema_.left_out == [2]
    assert bounds.wait_and_judge(400, found.kept + found.errors, level) - 1e-12 <= found.risk_bound <= 0.2


def test_too_few_rows_give_the_true_bound_and_a_warning():
    X, y = rows(30)
    for learner in IntervalRegressor(), Certified(LinearRegression()), EnclosingRegion("box", risk=0.1):
        with pytest.warns(UserWarning, match=r"not the 0\.1 that was asked for"):
            assert learner.fit(X, y).certificate().risk_bound > 0.1
        assert learner.certificate().errors == 0


def test_a_box_classifier_with_one_class_points_to_a_region():
    with pytest.warns(UserWarning, match="EnclosingRegion"):
        BoxClassifier().fit(rows()[0], np.ones(400))
    with pytest.raises(SampleCompError, match="EnclosingRegion"):
        BoxClassifier().fit(rows()[0])


def test_bad_input_is_refused():
    X, y = rows(50)
    for learner, data, cause in [
        (IntervalRegressor(10), (X, y), "`risk` must be a number above 0 and below 1"),
        (IntervalRegressor(delta=0), (X, y), "`delta`"),
        (IntervalRegressor(), (X, ["low"] * 50), "finite numbers in y"),
        (IntervalRegressor(), (X * 1e200, y), "up to 1e150"),
        (EnclosingRegion("cube"), (X,), "one of box, ball, ellipsoid"),
        (EnclosingRegion(), (X.assign(width=np.nan),), "pass `missing`"),
        (EnclosingRegion("box"), (X.assign(width=np.nan),), "pass `missing`"),
        (EnclosingRegion("box", risk=0.9), (X.assign(height=np.inf),), "infinity"),
        (EnclosingRegion(), (X.assign(town="Ely"),), "only numbers"),
        (Certified(SVC(), risk=0.1), (X, y > 0), "this is a classifier"),
        (Certified(), (X, y), "IntervalRegressor"),
    ]:
        with pytest.raises(SampleCompError, match=cause):
            learner.fit(*data)
    with pytest.raises(LimitError, match="'name' has 1,500 texts"):
        IntervalRegressor().fit(pd.DataFrame({"name": [f"n{i}" for i in range(1500)]}), np.arange(1500))
    with pytest.raises(LimitError, match="or a box"):
        EnclosingRegion("ellipsoid").fit(np.eye(50))
