"""`fit`, `predict` and `check`, as an analyst and an auditor use them."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from samplecomp.learners import MaxMarginClassifier, load_model, save_model
from tests.learners.test_storage import forge

LOANS = Path(__file__).parents[2] / "examples" / "loans.csv"
MODELS = ["box", "margin", "ball", "scm", "dlm", "p2l"]


@pytest.fixture(autouse=True)
def loans(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pd.read_csv(LOANS)[:200]
    frame.to_csv("loans.csv", index=False)
    return frame


@pytest.fixture
def fit(cli):
    def run(model="margin", *more, data="loans.csv", target="outcome", ignore="id"):
        left_out = ["--ignore", ignore] if ignore else []
        result = cli(
            "fit", data, "--target", target, *left_out, "--model", model, "-o", "m.json", "--json", *more
        )
        assert result.status == 0, result.err
        return result.json

    return run


@pytest.mark.parametrize("model", MODELS)
def test_fit_predict_check(cli, fit, loans, model):
    fitted = fit(model, "--delta", 0.01, "--choices", 3)
    assert fitted["risk_bound"] == load_model("m.json").certificate(0.01, choices=3).risk_bound
    predicted = np.array(cli("predict", "m.json", "loans.csv").out.split())
    assert np.delete(predicted != loans.outcome, fitted["support"]).sum() == fitted["errors"]
    checked = cli("check", "m.json", "loans.csv", "--json")
    assert (checked.status, checked.json["risk_bound"]) == (0, fitted["risk_bound"])
    assert checked.json["replayed"] == (fitted["theorem"] == "wait_and_judge")
    assert checked.json["unused_columns"] == ["id"]


@pytest.mark.parametrize("model", MODELS[:3])
def test_the_uci_files_as_they_are(cli, fit, shared, model):
    for path in (shared / "data" / "uci").iterdir():
        fitted = fit(model, data=path, target="first" if "votes" in path.name else "last", ignore=None)
        assert fitted["errors"] < fitted["majority_error"] * fitted["m"], path
        assert fitted["m"] == len(path.read_text().strip().splitlines()) - path.name.startswith(
            ("bupa", "house")
        )
        assert cli("check", "m.json", path).status == 0
        assert len(cli("predict", "m.json", path, "--json").json["predictions"]) == fitted["m"]


def test_a_constant_is_called_one(cli, shared):
    printed = cli("fit", shared / "data" / "uci" / "haberman.csv", "--target", "x4", "--model", "scm").out
    assert "a constant has the least bound" in printed
    assert "majority class, has error 0.2647" in printed


def test_an_identifier_is_pointed_out(cli):
    assert "id identifies the rows" in cli("fit", "loans.csv", "--target", "last").err
    assert "identifier" not in cli("fit", "loans.csv", "--target", "last", "--ignore", "1").err


@pytest.mark.parametrize("change", ["kept cell", "idle cell", "label", "row gone", "row added", "order"])
def test_changed_data_is_noticed(cli, fit, loans, change):
    support = fit()["support"]
    other = min(set(range(9)) - set(support))
    if change.endswith("cell"):
        loans.loc[support[0] if change == "kept cell" else other, "income"] += 1e-9
    elif change == "label":
        loans.loc[other, "outcome"] = {"repaid": "default", "default": "repaid"}[loans.outcome[other]]
    rows = {"row gone": loans[:-1], "row added": pd.concat([loans, loans[:1]]), "order": loans[::-1]}
    rows.get(change, loans).to_csv("changed.csv", index=False)
    result = cli("check", "m.json", "changed.csv", "--json")
    assert (result.status, result.json["valid"]) == (1, False)


def test_the_same_data_in_another_form_passes(cli, fit, loans):
    fit()
    loans.iloc[:, ::-1].astype({"years": float}).to_csv("german.csv", index=False, sep=";", decimal=",")
    loans.drop(columns="id").rename(columns=str.upper).to_excel("book.xlsx", index=False)
    assert cli("check", "m.json", "german.csv").status == cli("check", "m.json", "book.xlsx").status == 0


def test_an_edited_model_is_noticed(cli, fit):
    fit()
    Path("m.json").write_text(Path("m.json").read_text().replace('"delta": 0.05', '"delta": 0.01'))
    assert cli("check", "m.json", "loans.csv").status == 1
    assert "changed after it was saved" in cli("predict", "m.json", "loans.csv").err


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        (("certificate", "risk_bound"), 0.01, "another certificate"),
        (("certificate", "errors"), 0, "another certificate"),
        (("certificate", "delta"), 0.001, "another certificate"),
        (("theorem",), "wait_and_judge", "run again"),
        (("counts", "errors"), [0, 0], "errors in each class"),
        (("counts", "rows", 0), 5000, "200 rows"),
        (("cells", 0, 2), 50.25, "not the row"),
    ],
)
def test_an_edited_model_with_a_fresh_checksum_is_noticed(cli, fit, place, value, cause):
    fit()
    forge(Path("m.json"), place, value)
    result = cli("check", "m.json", "loans.csv")
    assert result.status == 1
    assert cause in result.out


@pytest.mark.parametrize("named", [True, False])
def test_a_model_saved_from_python(cli, loans, named):
    X = loans[["income", "debt"]]
    model = MaxMarginClassifier().fit(X if named else X.to_numpy(), loans.outcome)
    save_model(model, "m.json")
    loans[["outcome", "income", "debt"]].to_csv("train.csv", index=False)
    X.to_csv("new.csv", index=False)
    assert "--target" in cli("check", "m.json", "train.csv").err
    checked = cli("check", "m.json", "train.csv", "--target", "outcome", "--json").json
    assert (checked["valid"], checked["fingerprinted"]) == (True, False)
    assert cli("predict", "m.json", "new.csv").out.split() == model.predict(X).tolist()


@pytest.mark.parametrize("model", ["margin", "scm"])
def test_columns_without_names_are_matched_by_their_order(cli, fit, loans, model):
    def saved(columns):
        loans[columns].to_csv("plain.csv", index=False, header=False)
        return "plain.csv"

    loans["id"], used = range(200), ["income", "debt", "years"]
    fit(model, data=saved(["outcome", "id", *used]), target="1", ignore="x2")
    expected = cli("predict", "m.json", "plain.csv").out
    for columns in (["id", *used], used):
        assert cli("predict", "m.json", saved(columns)).out == expected
    for columns in (["outcome", *used], used[1:]):
        assert "cannot be matched" in cli("predict", "m.json", saved(columns)).err


def test_a_gap_in_a_lone_row_shifts_no_column(cli, fit, loans):
    loans[["income", "years", "debt", "outcome"]].to_csv("plain.csv", index=False, header=False)
    fit("margin", "--missing", 0, data="plain.csv", target="last", ignore=None)
    Path("new.csv").write_text("40,?,90,default\n")
    assert cli("predict", "m.json", "new.csv").out == "default\n"


def test_missing_cells(cli, fit, loans):
    loans.assign(debt=loans.debt.mask(loans.index < 3)).to_csv("gaps.csv", index=False, na_rep="?")
    fit()
    assert "column 'debt'" in cli("predict", "m.json", "gaps.csv").err
    assert "a missing debt counts as" in fit(data="gaps.csv")["description"]
    assert fit("box", "--missing", 18, data="gaps.csv")["m"] == 200
    assert "3 missing cells in debt read as 18" in cli("predict", "m.json", "gaps.csv").err


def test_a_text_column_stays_text_where_new_rows_hold_only_digits(cli, fit):
    plans = ["01", "1", "none", "trial"] * 30
    pd.DataFrame({"plan": plans, "left": [plan == "01" for plan in plans]}).to_csv("plans.csv", index=False)
    fit("scm", data="plans.csv", target="left", ignore=None)
    Path("new.csv").write_text("plan\n01\n1\n")
    assert cli("predict", "m.json", "new.csv").out == "True\nFalse\n"


def test_predictions_go_beside_the_rows_as_text(cli, fit, loans):
    loans.assign(outcome=loans.outcome.map({"repaid": "=1+1", "default": "\x1b[2J"})).to_csv(
        "odd.csv", index=False
    )
    fit(data="odd.csv")
    Path("new.csv").write_text("debt,id,years,income\n1,007,3,90\n80,010,3,20\n")
    assert cli("predict", "m.json", "new.csv").out == "'=1+1\n\\x1b[2J\n"
    assert cli("predict", "m.json", "new.csv", "-o", "out.csv").out == ""
    assert Path("out.csv").read_text().splitlines()[:2] == [
        "debt,id,years,income,predicted",
        "1,007,3,90,'=1+1",
    ]
    assert "\x1b" not in cli("check", "m.json", "odd.csv").out


def test_rules_show_their_ties_and_need_only_their_own_columns(cli, loans):
    loans.assign(owed=loans.debt, outcome=loans.debt > 20).to_csv("twins.csv", index=False)
    printed = cli(
        "fit", "twins.csv", "--target", "outcome", "--ignore", "id", "-o", "m.json", "--model", "scm"
    ).out
    assert "was no better than owed" in printed
    Path("new.csv").write_text("debt\n3\n50\n")
    assert cli("predict", "m.json", "new.csv").out == "False\nTrue\n"


def test_settings(fit):
    settings = fit("margin", "--set", "kernel=rbf", "--set", "max-kept=20", "--set", "gamma=1e-3")["settings"]
    assert settings | {"kernel": "rbf", "max_kept": 20, "gamma": 0.001} == settings
    assert json.loads(Path("m.json").read_text())["settings"] == settings


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--target result", "id, income, debt, years, outcome"),
        ("--target outcome --model tree", "choose from"),
        ("--target outcome --model box --columns id,debt", "column 'id'"),
        ("--target outcome --ignore id,income,debt,years", "no column is left"),
        ("--target years --ignore id,outcome --model box", "binary"),
        ("--target income --model dlm", "continuous"),
        ("--target outcome --model box --set depth=3", "no setting 'depth'"),
        ("--target outcome --model box --set a__b=3", "'a'"),
        ("--target outcome --model margin --set kernel", "NAME=VALUE"),
        ("--target outcome --model margin --set gamma=[1]", "`gamma` must"),
        ("--target outcome --missing 0", "no setting 'missing'"),
        ("--target outcome --delta 5", "delta"),
        ("--target outcome --choices 0", "choices"),
        ("--target outcome --plot fit.png", "--columns"),
        ("--target outcome -o loans.csv", "input"),
    ],
)
def test_bad_input_to_fit(cli, arguments, cause):
    before, result = Path("loans.csv").read_bytes(), cli("fit", "loans.csv", *arguments.split())
    assert (result.status, result.out, Path("loans.csv").read_bytes()) == (2, "", before)
    assert cause in result.err


def test_other_bad_input(cli, fit, loans):
    fit()
    loans.drop(columns="debt").to_csv("short.csv", index=False)
    loans.assign(outcome=loans.outcome.mask(loans.index == 4)).to_csv("unlabeled.csv", index=False)
    loans.drop(columns="outcome").to_csv("new.csv", index=False)
    loans.assign(outcome=loans.outcome.mask(loans.index == 4, "REPAID")).to_csv("cased.csv", index=False)
    for arguments, cause in {
        "fit cased.csv --target outcome --model dlm": "'REPAID'",
        "predict m.json short.csv": "'debt'",
        "predict loans.csv m.json": "not a samplecomp model",
        "predict m.json loans.csv -o loans.csv": "input",
        "check m.json new.csv": "target column",
        "fit unlabeled.csv --target outcome": "line 6",
    }.items():
        result = cli(*arguments.split())
        assert result.status == 2
        assert cause in result.err


@pytest.mark.parametrize(
    ("values", "model", "warns"), [(5, "certified", 0), (40, "certified", 1), (300, "interval", 0)]
)
def test_a_target_of_whole_numbers(values, model, warns, cli, tmp_path):
    (data := tmp_path / "a.csv").write_text(
        "x,y\n" + "".join(f"{i},{i * values // 600}\n" for i in range(600))
    )
    done = cli("fit", data, "--target", "y")
    assert f"model:       {model}" in done.out
    assert done.err.count("pass --model interval") == warns
