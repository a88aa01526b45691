import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import samplecomp as sc
from samplecomp.families import Balls, Intervals, Linear, load_kept, save_kept, storage
from tests.families.literal import FAMILIES, KINDS, member_labels

STORED = Path(__file__).parent / "stored"
GRID = [[a, b] for b in range(-1, 4) for a in range(-2, 3)]


@pytest.mark.parametrize(
    ("name", "X", "labels"),
    [
        ("intervals", [1, 2, 4, 4.5, 6, 9], "011011"),
        ("halfspaces", GRID, "00000 00000 01110 01000 00000"),
        ("polynomials", GRID, "00000 00100 00100 01110 01110"),
        ("coverage", [[10.5, 12], [2.1, 17.4], [4.29, 8.35], [17.33, 7.1], [17.59, 8.37]], "10011"),
        ("bookings", [[19737, 120], [19831, 150], [19784, 135.5], [19784, 134.5]], "1010"),
    ],
)
def test_files_of_version_1_give_the_labels_that_they_gave(name, X, labels):
    assert "".join(map(str, load_kept(STORED / f"{name}.json").predict(X))) == labels.replace(" ", "")


@pytest.mark.parametrize("kind", ["general position", "ends of the doubles", "zeros and ones"])
def test_every_bit_survives_the_file(kind, tmp_path):
    rng = np.random.default_rng(0)
    for family, D in (pair for pair in FAMILIES if not isinstance(pair[0], Linear)):
        X = KINDS[kind](rng, 3, D)
        for kept in family.compress(X, member_labels(family, X, rng)), X[:0]:
            save_kept(family.reconstruct(kept), tmp_path / "kept.json")
            loaded = load_kept(tmp_path / "kept.json")
            assert loaded.family == family
            assert loaded.kept.tolist() == kept.tolist()


def test_a_data_frame_goes_by_the_files_names(tmp_path):
    save_kept(load_kept(STORED / "coverage.json"), tmp_path / "copy.json")
    predictor, X = load_kept(tmp_path / "copy.json"), pd.DataFrame({"north_km": [17, 8], "east_km": [8, 17]})
    assert predictor.predict(X.assign(note="a")).tolist() == [0, 1]
    assert predictor.predict(pa.table(X)).tolist() == [0, 1]
    assert predictor.predict(X.to_numpy()).tolist() == [1, 0]
    with pytest.raises(sc.SampleCompError, match="lacks the columns 'east_km'"):
        predictor.predict(X.rename(columns={"east_km": "east"}))


def test_what_no_file_holds(tmp_path):
    path, disk = tmp_path / "kept.json", Balls(2).reconstruct([[0, 1]])
    for arguments, message in [
        ((Linear(np.sin, dimension=1).reconstruct([]), path), "no file holds the functions"),
        ((Intervals(1).reconstruct([1, 2], [0, 1]), path), "holds no labels"),
        (([[0, 1]], path), "`predictor`"),
        ((disk, tmp_path / "kept.csv"), r"\.json"),
        *(((disk, path, columns), "2 distinct names") for columns in ("ab", ["a"], ["a", "a"], 2)),
    ]:
        with pytest.raises(sc.SampleCompError, match=message):
            save_kept(*arguments)
    assert not list(tmp_path.iterdir())


def test_damage_is_noticed(tmp_path):
    text, path = (STORED / "coverage.json").read_bytes(), tmp_path / "kept.json"
    for damaged, message in [
        *((text[:size], "not a samplecomp kept set") for size in (0, 1, len(text) // 2)),
        (b"[" * 10**5, "not a samplecomp kept set"),
        (b"\xff\x00\x81", "not a samplecomp kept set"),
        (text.replace(b"4.29", b"4.28"), "checksum differs"),
        (text.replace(b'"version": 1', b'"version": 2'), "upgrade samplecomp"),
    ]:
        path.write_bytes(damaged)
        with pytest.raises(sc.FormatError, match=message):
            load_kept(path)


def test_an_oversized_file_is_refused(tmp_path):
    with (tmp_path / "kept.json").open("wb") as file:
        file.truncate(1 << 27)
    with pytest.raises(sc.LimitError, match="at most"):
        load_kept(tmp_path / "kept.json")


JUNK = [None, "junk", -1.5, [[]], {"a": 1}, [1, "a"]]
WRONG = {
    "family": ["intervals:1", "balls:2", "polynomials:9999"],
    "columns": [0, 10**9, ["day", "day"], ["day", "cost"]],
    "kept": [[[1, 2]] * 2, [[1, 2], [1, 3]], [[i, i * i] for i in range(3)], [["1", "2"]], [[1, np.inf]]],
    "classes": [[1, 1], [0, 1, 2], [None, 1], [[0], [1]]],
    "spellings": [{"0": {"type": "text"}}, {"2": {}}, {"-1": {}}],
    "table": [{"columns": ["day", "price"], "target": "outcome", "header": True}],
}


@pytest.mark.parametrize("field", WRONG)
def test_wrong_contents_under_a_right_checksum_are_refused(field, tmp_path):
    fields, path = json.loads((STORED / "bookings.json").read_text()), tmp_path / "kept.json"
    del fields["checksum"]
    for value in WRONG[field] + JUNK[field == "table" :]:
        path.write_text(json.dumps(storage.KEPT.seal(fields | {field: value})))
        with pytest.raises((sc.FormatError, sc.LimitError)):
            load_kept(path)
