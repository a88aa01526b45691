"""Bands and regions on the command line, and in pictures."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samplecomp import SampleCompError, plot, scenario
from samplecomp.learners import EnclosingRegion, IntervalRegressor, check_model, load_model, save_model
from tests.learners import forging
from tests.learners.test_storage import forge, places, values

FITS = {
    "the default for measurements": "--target price",
    "interval": "--target price --model interval --risk 0.2 --choices 3",
    "subjects": "--target price --risk 0.3 --group shop",
    "any regressor": "--target price --model certified --set estimator=Ridge --risk 0.2 --delta 0.01",
    "box": "--model region --set shape=box --risk 0.2 --ignore price",
    "ellipsoid": "--model region --set shape=ellipsoid --ignore price",
    "ball for subjects": "--model region --ignore price --group shop",
}


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(50, 9, (600, 2)).round(2), columns=["area", "age"])
    return X.assign(shop=np.arange(600) // 2, price=(3 * X.area - X.age + rng.normal(size=600)).round(2))


@pytest.mark.parametrize("name", FITS)
def test_fit_predict_and_check(name, frame, cli, tmp_path):
    data, model, out = (tmp_path / each for each in ("data.csv", "model.json", "out.csv"))
    frame = frame if "shop" in FITS[name] else frame.drop(columns="shop")
    frame.to_csv(data, index=False)
    files = "-o", model, "--plot", tmp_path / "fit.svg", "--report", tmp_path / "report.html"
    fitted = cli("fit", data, *FITS[name].split(), *files, "--json").json
    assert fitted["risk_bound"] <= (fitted["settings"]["risk"] or 0.2)
    assert (tmp_path / "fit.svg").stat().st_size
    assert "an error is a " in cli("check", model, data).out
    assert cli("check", model, data, "--json").json["risk_bound"] == fitted["risk_bound"]
    told, answers = cli("predict", model, data, "-o", out).err, pd.read_csv(out)
    assert answers.predicted.tolist() == pytest.approx(load_model(model).predict(frame).tolist())
    if "region" not in FITS[name]:
        assert told.startswith(
            f"{(~answers.price.between(answers.lower, answers.upper)).sum()} errors on the 600"
        )
    frame.assign(age=frame.age + (frame.index == 5)).to_csv(data, index=False)
    assert cli("check", model, data).status == 1


def test_a_target_is_read_as_any_column_of_numbers(frame, cli, tmp_path):
    frame, data, model = frame.drop(columns="shop"), tmp_path / "data.csv", tmp_path / "model.json"
    frame.to_csv(data, index=False)
    expected = cli("fit", data, "--target", "price", "-o", model, "--json").json["description"]
    spelled = frame.assign(price=[f"{price:.2f} €".replace(".", ",") for price in frame.price])
    spelled.to_csv(data, index=False)
    assert cli("fit", data, "--target", "price", "--json").json["description"] == expected
    spelled.to_csv(data, index=False, sep=";", decimal=",")
    assert cli("check", model, data).status == 0
    frame.assign(price=frame.price.where(frame.index > 9)).to_csv(data, index=False)
    assert (
        "line 2: the target column 'price' has no finite value in 10 rows"
        in cli("fit", data, "--target", "price").err
    )
    assert "on the 590 rows with a label" in cli("predict", model, data).err
    frame.assign(price="unknown").to_csv(data, index=False)
    assert "no errors are counted" in cli("predict", model, data).err
    assert "has the type text" in cli("fit", data, "--target", "price", "--model", "interval").err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "pass --target"),
        ("--model region --target price", "name it in --ignore"),
        ("--target price --model scm", "IntervalRegressor"),
        ("--target shop --model scm --risk 0.1", "no setting 'risk'"),
        ("--target shop --model certified --risk 0.1", "--risk sets the width"),
        ("--target price --model p2l --set estimator=Ridge", "a scikit-learn classifier"),
        ("--target price --sql out.sql", "only rules"),
        ("--model region --plot out.png", "two columns"),
    ],
)
def test_refusals(arguments, cause, frame, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame.to_csv("data.csv", index=False)
    result = cli("fit", "data.csv", *arguments.split())
    assert (result.status, cause in result.err) == (2, True), result.err


def test_a_region_from_python_is_checked_with_no_target_and_predicts_without_scikit_learn(
    frame, cli, tmp_path
):
    data, model = tmp_path / "data.csv", tmp_path / "model.json"
    frame.to_csv(data, index=False)
    save_model(EnclosingRegion("ellipsoid").fit(frame[["area", "age"]]), model)
    assert cli("check", model, data).status == 0
    command = [sys.executable, "-X", "importtime", "-m", "samplecomp", "predict", model, data]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stdout.split() == ["1"] * 600
    assert "sklearn" not in result.stderr


@pytest.mark.parametrize("name", ["interval", "region"])
@settings(max_examples=30)
@given(data=st.data())
def test_any_changed_entry_gives_a_model_or_our_error(name, data, tmp_path):
    path, stored = tmp_path / "model.json", forging.STORED / "version_2" / f"{name}.json"
    path.write_bytes(stored.read_bytes())
    entries = [place for place in places(forging.fields_of(path)) if place[0] in ("message", "settings")]
    forge(path, data.draw(st.sampled_from(entries)), data.draw(values))
    X = pd.DataFrame({"amount": [1.0], "rate": 2.0, "day": "2020-01-01", "smoker": True, "town": "Ayr"})
    try:
        model = load_model(path)
        assert model.describe()
        assert len(model.predict(X)) == 1
        check_model(model, X, [1.0])
    except SampleCompError:
        pass


def test_a_band_is_drawn_along_its_column_or_its_prediction(frame):
    for columns, label in (["area"], "area"), (["area", "age"], "predicted price"):
        model = IntervalRegressor().fit(frame[columns], frame.price)
        (ax,) = plot.fitted_model(model, frame, frame.price).axes
        lower, upper = (line.get_ydata() for line in ax.lines)
        assert (ax.get_xlabel(), ax.get_ylabel()) == (label, "price")
        assert upper - lower == pytest.approx(2 * model.half_width_)
        assert len(ax.collections[2].get_offsets()) == model.certificate().errors


def test_the_curve_shows_bounds_that_hold_together():
    import cvxpy as cp

    level = cp.Variable()
    designs = [
        scenario.solve(cp.Minimize(level), lambda S: [level >= S], range(300), discard=r) for r in (9, 0)
    ]
    (line,) = plot.cost_and_risk(designs, 0.02).axes[0].lines
    assert line.get_xdata().tolist() == [design.certificate(0.01).risk_bound for design in designs[::-1]]
