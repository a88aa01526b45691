"""Rules that are given, printed or written as SQL mean what `predict` does, and their prior sums to 1."""

import sqlite3
from itertools import product
from math import exp

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.tree import DecisionTreeClassifier

from samplecomp import SampleCompError, bounds
from samplecomp.learners import (
    Certified,
    DecisionListMachine,
    SetCoveringMachine,
    WeightedRules,
    certify_rules,
    check_model,
    html_report,
    load_model,
    save_model,
    to_sql,
)
from samplecomp.learners.rules.program import ProgramPrior
from tests.learners import simulation


def awkward(seed, classes=2, m=500):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "size and weight": np.where(rng.random(m) < 0.1, np.nan, rng.normal(size=m).round(2)),
            "size": rng.integers(20, size=m),
            'town "<b>"': rng.choice(np.array(["Ely", "it's: or", None]), m),
            "not": rng.random(m) < 0.5,
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(30, size=m), "D"),
            "at": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(100, size=m), "h"),
        }
    )
    parts = [
        X.iloc[:, 0] > 0.3,
        X["size"] > 9,
        X.iloc[:, 2] == "it's: or",
        X["not"],
        X.day > "2020-01-12",
        X["at"] > "2020-01-03",
    ]
    score = np.array(parts).T @ rng.choice([1, 2, 4], 6)
    return X, np.array(["low", "o'high", "mid, 3"])[
        np.digitize(score, np.quantile(score, np.arange(1, classes) / classes))
    ]


MODELS = [
    (SetCoveringMachine(model_type="conjunction", p=1, max_rules=3), 2),
    (SetCoveringMachine("boxes", model_type="conjunction"), 2),
    (SetCoveringMachine("boxes", model_type="disjunction"), 2),
    (DecisionListMachine(p=3, max_rules=12), 3),
    (WeightedRules(), 2),
    (WeightedRules(1), 2),
    (Certified(), 3),
]


def by_sqlite(model, X):
    with sqlite3.connect(":memory:") as database:
        X.to_sql("data", database, index=False)
        return pd.read_sql(to_sql(model, "data"), database)["predicted"].tolist()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("model", "classes"), MODELS)
def test_printed_rules_and_sql_give_the_models_answers(model, classes, seed):
    (X, y), new = awkward(seed, classes), awkward(seed + 10)[0]
    model.fit(X, y)
    certified = certify_rules(model.describe(), X, y)
    assert np.array_equal(certified.predict(X), model.predict(X))
    assert certify_rules(certified.describe(), X, y).describe() == certified.describe()
    for each in model, certified:
        assert by_sqlite(each, new) == each.predict(new).tolist()
        assert np.array_equal(each.classes_[each.predict_proba(new).argmax(axis=1)], each.predict(new))


@pytest.mark.parametrize("rules", ["balls", "halfspaces"])
def test_regions_as_sql(rules):
    X, y = load_iris(return_X_y=True, as_frame=True)
    model = DecisionListMachine(rules).fit(X, y)
    assert by_sqlite(model, X) == model.predict(X).tolist()


@pytest.mark.parametrize("seed", range(4))
def test_a_tree_keeps_its_answers_on_the_sample(seed, tmp_path):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        np.c_[rng.normal(size=(400, 2)), 1 + rng.integers(50, size=400) * 3e-8, rng.integers(2, size=400)]
    ).add_prefix("c")
    X.loc[rng.random(400) < 0.2, "c0"] = np.nan
    y = (X.c0.isna() + (X.c1 > 0) * 1 + (X.c2 > 1 + 7e-7) + X.c3 + (rng.random(400) < 0.1)).astype(int) % 3
    tree = DecisionTreeClassifier(max_leaf_nodes=20, random_state=0).fit(X.iloc[:300, ::-1], y[:300])
    model = certify_rules(tree, X, y)
    assert np.array_equal(model.predict(X), tree.predict(X.iloc[:, ::-1]))
    assert all(c.value is None or c.value in set(X[c.name]) for c in model.conditions_)
    save_model(model, tmp_path / "model.json")
    found = check_model(load_model(tmp_path / "model.json"), X, y).certificate
    assert (
        bounds.binomial_tail(400, found.kept, found.errors, 0.05)
        < found.risk_bound
        == model.certificate().risk_bound
    )


@pytest.mark.parametrize(
    ("typed", "moved"),
    [
        ("x <= 25", "x <= 20"),
        ("x > 25", "x > 20"),
        ("x < 25", "x < 30"),
        ("X >= 25", "x >= 30"),
        ("x <= 5", "x < 10"),
        ("x < 99", "x <= 40"),
        ("x = 20", "x == 20"),
    ],
)
def test_a_threshold_moves_to_a_row(typed, moved):
    model = certify_rules(
        f"IF {typed}: Yes\r\n\r\nELSE: no", pd.DataFrame({"x": [10, 20, 30, 40]}), ["yes", "yes", "no", "no"]
    )
    assert model.describe() == f"if {moved}: yes\nelse: no"


def test_every_column_is_counted():
    X, y = awkward(0)
    few, many = (
        certify_rules("if size > 9: low\nelse: o'high", table, y).certificate() for table in (X[["size"]], X)
    )
    assert few.risk_bound < many.risk_bound


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("if height > 3: low\nelse: o'high", "line 1: expected one of the columns"),
        ("if size > 3: low", "line 1: .* end them with else"),
        ("if size > 3: low\nelse: high", "line 2: 'high' is not one of the classes"),
        ("if size > three: low\nelse: o'high", "'three' is not a number"),
        ("if size > 3: low\nif size > 5: low\nelse: low", "line 2: .* use elif"),
        ("if size > 3:\n  if not: low\nelse: low", "line 2: .* end them with else"),
        ("else: low", "no place"),
        ('if town "<b>" > 3: low\nelse: low', "takes only == and !="),
        ('if town "<b>" == Hay: low\nelse: low', "no row has the value"),
        ("start: +1\nif size > 3: +1.5", "whole points"),
        (
            "start: +1\nif size > 3: -2\nanswer low if the points are above 0, and else o'high",
            "cannot be changed",
        ),
        ("if " + "(" * 500, "too deep"),
        ("", "there are none"),
    ],
)
def test_bad_rules(text, cause):
    with pytest.raises(SampleCompError, match=cause):
        certify_rules(text, *awkward(0))


def test_the_prior_sums_to_at_most_one_at_each_step():
    """Each part of a program has a total of at most 1 if the parts inside it do, so the whole has."""
    prior, flags = ProgramPrior(2, 3, 3), [False, True]

    def chance(price, *arguments):
        try:
            return exp(price(*arguments))
        except SampleCompError:
            return 0

    kinds = ["threshold", "below", "equals", "boolean", "missing", "ball"]
    conditions = [
        dict(zip(["kind", "column", "rows", "negated", "or_missing"], each, strict=True))
        for each in product(kinds, range(4), [[], [0], [1], [2], [0, 1]], flags, flags)
    ]
    one, own = conditions[4], chance(prior._test, conditions[4], 0)
    joined = sum(
        chance(prior._test, {word: [one] * n}, 0) / own**n for word in ("and", "or") for n in range(30)
    )
    tests = (
        sum(chance(prior._test, each, 0) for each in conditions)
        + joined
        + chance(prior._test, {"not": one}, 0) / own
    )
    assert 0.95 < tests <= 1
    for price, leaf in (prior._deciding, {"label": 0}), (prior._scoring, {"points": [0, 0, 0]}):
        inner = chance(price, leaf, 0)
        chains = [
            ([[one, leaf]] * n + [[None, leaf]] * last, own**n * inner ** (n + last))
            for n in range(30)
            for last in (0, 1)
        ]
        if "label" in leaf:
            total = sum(chance(price, {"label": c}, 0) for c in range(4))
            total += sum(chance(price, {"chains": [chain]}, 0) / parts for chain, parts in chains)
        else:
            ratio = (
                sum(chance(price, leaf | {"chains": [chain]}, 0) / parts for chain, parts in chains) / inner
            )
            total = inner * 8 / (1 - ratio)  # three points of 0 have the chance 1 / 8
        assert 0.95 < total <= 1 + 1e-9


def test_a_tree_grown_on_coin_flips_gets_no_bound():
    X, y = simulation.PureNoise(5).draw(np.random.default_rng(0), 300)
    for leaves in 2, 8, 60:
        assert (
            certify_rules(DecisionTreeClassifier(max_leaf_nodes=leaves).fit(X, y), X, y)
            .certificate()
            .risk_bound
            > 0.5
        )


def test_the_command_and_the_report(cli, tmp_path, monkeypatch):
    (X, y), rules, page = awkward(0), tmp_path / "rules.txt", tmp_path / "report.html"
    X.assign(y=y).to_csv(data := tmp_path / "data.csv", index=False)
    rules.write_text('  if town "<b>" == Ely\n    or size > 9.5: o\'high\n  else: low\n')
    found = cli(
        "certify", rules, data, "--target", "y", "-o", tmp_path / "m.json", "--report", page, "--json"
    ).json
    assert found["risk_bound"] == certify_rules(rules.read_text(), X, y).certificate().risk_bound
    command = page.read_text().rpartition("<pre>")[2].partition("</pre>")[0].split()
    assert str(tmp_path) not in page.read_text()
    monkeypatch.chdir(tmp_path)
    assert cli(*command[1:]).status == 0
    covered = (X.iloc[:, 2] == "Ely") | (X["size"] > 9)
    for text in page.read_text(), html_report(load_model(tmp_path / "m.json"), X, y):
        assert f"<td>{covered.sum()}</td><td>{(y[covered] == 'low').sum()}</td>" in text
        assert '"<b>"' not in text
    rules.write_text("\nif size ~ 3: low")
    assert "rules.txt, line 2" in cli("certify", rules, data, "--target", "y").err
