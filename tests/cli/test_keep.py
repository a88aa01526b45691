"""`keep` and `label`."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import samplecomp as sc

ROOT = Path(__file__).parents[2]
COVERAGE, STORED = ROOT / "examples" / "coverage.csv", ROOT / "tests" / "families" / "stored"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(text):
    Path("data.csv").write_text(text)
    return "data.csv"


def test_the_file_alone_labels_another_table_as_the_library_does(cli):
    data, balls = pd.read_csv(COVERAGE), sc.families.Balls(2)
    X, y = data.iloc[:, :2], data["signal"]
    found = cli("keep", COVERAGE, "--family", "balls", "-o", "kept.json", "--json").json
    assert (
        found["kept"] == balls.compress(X, y).tolist() == X.to_numpy()[np.array(found["rows"]) - 1].tolist()
    )
    assert balls.certificate(X, y).risk_bound <= found["certificate"]["risk_bound"] < 0.03
    assert Path("kept.json").stat().st_size < 400
    again = cli("label", "kept.json", COVERAGE, "--json").json
    assert (again["predictions"], again["errors"]) == (y.tolist(), 0)
    new = pd.DataFrame(np.random.default_rng(0).uniform(0, 20, (50, 2)), columns=X.columns)
    expected = balls.predict(X, y, new).tolist()
    for table, header in (new.iloc[:, ::-1].assign(note="a"), True), (new, False):
        table.to_csv("new.csv", index=False, header=header)
        assert cli("label", "kept.json", "new.csv", "-o", "out.csv").status == 0
        assert pd.read_csv("out.csv")["predicted"].tolist() == expected


def test_all_digits_of_a_table_count(cli):
    x = (1 + np.arange(6) * 2.0**-52).tolist()
    data = written("x,y\n" + "".join(f"{x[i]!r},{int(1 < i < 4)}\n" for i in range(6)))
    assert cli("keep", data, "--family", "intervals:1", "-o", "k.json", "--json").json["kept"] == [
        x[2:3],
        x[4:5],
    ]
    assert cli("label", "k.json", data).out.split() == list("001100")


def test_a_stored_file_reads_dates_and_prices_as_its_table_had_them(cli):
    data = written("price,day\n$130.00,01/02/2024\n$130.00,01/04/2024\n")
    assert cli("label", STORED / "bookings.json", data).out.split() == ["unsold", "sold"]
    assert cli("label", STORED / "bookings.json", STORED / "bookings.csv", "--json").json["errors"] == 0


def test_a_file_from_python_goes_by_names_or_by_order(cli):
    assert cli("label", STORED / "halfspaces.json", written("b,a\n1,0\n0,1\n")).out.split() == ["1", "0"]
    assert cli("label", STORED / "intervals.json", written("3\n5\n")).out.split() == ["1", "0"]


def test_trying_both_classes_inside_is_paid_for(cli):
    data = written("x,kind\n" + "".join(f"{x},{'a' if 9 < x < 20 else 'b'}\n" for x in range(40)))
    keep = "keep", data, "--family", "intervals:1", "--json"
    either, told = cli(*keep).json, cli(*keep, "--inside", "a", "--delta", 0.025).json
    assert (either["inside"], either["kept"]) == ("a", [[10], [20]])
    assert either["certificate"]["risk_bound"] == pytest.approx(told["certificate"]["risk_bound"])
    refused = cli(*keep, "--inside", "b", "-o", "kept.json")
    assert (refused.status, refused.json["forbidden"]) == (1, {"1": "b", "11": "a", "21": "b"})
    assert not Path("kept.json").exists()


def test_the_last_of_the_columns_is_up(cli):
    keep = "keep", written("a,b,y\n0,0,0\n0,1,0\n1,0,1\n1,1,1\n0,2,0\n2,-1,1\n0,9,0\n"), "--family"
    assert cli(*keep, "positive-halfspaces", "--columns", "b,a", "--json").json["columns"] == ["b", "a"]
    assert cli(*keep, "intervals:1", "--ignore", "b", "--json").json["kept"] == [[1]]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a,b,y\n1,,0\n2,3,1\n", [], "line 2: column 'b' has no value"),
        ("a,b,y\n1,u,0\n2,v,1\n", [], "column 'b' holds 'u'"),
        ("a,y\n1,u\n2,v\n3,w\n", [], "must have two classes"),
        ("y,a\n0,0.5\n1,1.5\n1,2.5\n", [], "pass --target"),
        ("a,y\n1,u\n2,v\n", ["--inside", "w"], "--inside must be one of the classes"),
        ("a,y\n1,0\n2,1\n", ["--family", "disks"], "--family must be one of"),
        ("a,y\n1,0\n2,1\n", ["--family", "polynomials:2"], "takes points of 2 columns, not 1"),
        ("a,b,c,y\n1,2,3,0\n2,3,5,1\n", ["--plot", "kept.png"], "one or two columns"),
        ("a,y\n1,0\n2,1\n", ["-o", "kept.csv"], ".json"),
        ("a,y\n1,0\n2,1\n", ["-o", "-"], ".json"),
    ],
)
def test_bad_input(cli, text, options, message):
    result = cli("keep", written(text), "--family", "balls", "-o", "kept.json", *options)
    assert result.status == 2
    assert message in result.err
    assert [path.name for path in Path().iterdir()] == ["data.csv"]


def test_a_row_with_a_gap_gets_no_label(cli):
    result = cli("label", STORED / "coverage.json", written("east_km,north_km\n1,2\n3,\n"))
    assert (result.status, result.out) == (2, "")
    assert "line 3" in result.err


def test_a_stored_model_of_a_family_is_confirmed(cli):
    assert cli("check", STORED / "model.json", ROOT / "examples" / "loans.csv").status == 0


def test_leaving_out_an_identifier_is_paid_for(cli):
    pd.read_csv(COVERAGE).rename_axis("id").to_csv("data.csv")
    told, found = (
        cli("keep", "data.csv", "--family", "balls", "--json", *more).json
        for more in (["--ignore", "id"], [])
    )
    assert found["kept"] == told["kept"]
    assert found["certificate"]["risk_bound"] > told["certificate"]["risk_bound"]
