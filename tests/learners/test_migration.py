"""A model file of each format version opens, gives the answers that it gave, and passes its check."""

import json

import numpy as np
import pandas as pd
import pytest

from samplecomp.learners import check_model, load_model, save_model
from tests.learners.forging import STORED, fields_of

FOLDER = STORED / "spellings"
DATA, ANSWERS = FOLDER / "data.csv", json.loads((FOLDER / "answers.json").read_text())
ANSWERS_2 = json.loads((STORED / "version_2" / "answers.txt").read_text())


@pytest.mark.parametrize("name", ["dlm", "margin", "p2l"])
def test_a_model_of_version_1_on_a_file_with_decimal_commas_and_dates(name, cli, tmp_path):
    save_model(load_model(FOLDER / f"{name}.json"), tmp_path / "again.json")
    stated = fields_of(FOLDER / f"{name}.json")["certificate"]["risk_bound"]
    for path in FOLDER / f"{name}.json", tmp_path / "again.json":
        assert "".join(word[0] for word in cli("predict", path, DATA).out.split()) == ANSWERS[name]
        assert cli("check", path, DATA, "--target", "y", "--json").json["risk_bound"] == pytest.approx(stated)


def test_a_model_of_version_1_from_a_frame():
    X = pd.read_csv(DATA, sep=";", decimal=",", thousands=".", keep_default_na=False, parse_dates=["day"])
    X, y = X.drop(columns="y").assign(rate=X.rate.astype(np.float32), smoker=X.smoker == "yes"), X.y
    model, stated = load_model(FOLDER / "frame.json"), fields_of(FOLDER / "frame.json")["certificate"]
    assert "".join(word[0] for word in model.predict(X)) == ANSWERS["frame"]
    assert check_model(model, X, y).certificate.risk_bound == pytest.approx(stated["risk_bound"])


@pytest.mark.parametrize("name", ANSWERS_2)
def test_a_model_of_version_2(name, cli):
    """The stored answers are the first letter of each class, or the ends of the first eight intervals."""
    path = STORED / "version_2" / f"{name}.json"
    found, fields = cli("predict", path, DATA, "--json").json, fields_of(path)
    if "lower" in found:
        assert np.allclose([found["lower"][:8], found["upper"][:8]], ANSWERS_2[name], rtol=0, atol=1e-3)
    else:
        assert "".join(str(answer)[0] for answer in found["predictions"]) == ANSWERS_2[name]
    assert load_model(path).certificate().risk_bound == pytest.approx(fields["certificate"]["risk_bound"])
    if not fields["candidate"] and name != "p2l":  # the others are checked by running a heuristic again
        assert cli("check", path, DATA).status == 0
