"""What every family must do, and that its scheme is the one that the table gets."""

import pickle
from fractions import Fraction
from itertools import product

import dask.array as da
import numpy as np
import pandas as pd
import pytest

import samplecomp as sc
from samplecomp.families import (
    Balls,
    FromForbiddenLabelings,
    Halfspaces,
    Intervals,
    Linear,
    Polynomials,
    PositiveHalfspaces,
)


def alternating(points):
    return [1, 0, 1]


def wave(X):
    return np.c_[np.sin(X[:, 0]), np.cos(X[:, 0])]


def height(X):
    return X[:, 1]


# Each family, with the coordinates of a point and one of its members.
CASES = [
    (Intervals(2), 1, lambda X: abs(abs(X[:, 0]) - 1) < 0.5),
    (PositiveHalfspaces(2), 2, lambda X: X @ [2, 1] > 0.3),
    (Halfspaces(2), 2, lambda X: X @ [2, -1] > 0.3),
    (Balls(2), 2, lambda X: ((X - 0.5) ** 2).sum(axis=1) < 1),
    (Polynomials(2), 2, lambda X: X[:, 1] > X[:, 0] ** 2 - 1),
    (Linear(wave, height, dimension=2), 2, lambda X: X[:, 1] > np.sin(X[:, 0] + 1)),
    (FromForbiddenLabelings(alternating, [0.25, -100.0]), 1, lambda X: abs(X[:, 0]) < 0.7),
]


@pytest.fixture(params=CASES, ids=lambda case: repr(case[0]))
def case(request):
    family, D, member = request.param

    def draw(m, seed=0):
        X = np.random.default_rng(seed).normal(size=(m, D))
        return X, member(X).astype(int)

    return family, draw


def test_it_is_the_tables_recursive_scheme(case):
    family, draw = case
    X, d = draw(5)[0], family.dimension
    C = family.restrict(X, anchors=True)
    assert sc.is_maximum(C)
    assert len(C) == sc.sauer_bound(d + 5, d)
    assert C.restrict(C.points[d:]) == family.restrict(X)
    scheme, names = sc.unlabeled_scheme(C, "recursive"), np.array(C.points[d:])
    for labeling in product([0, 1], repeat=5):
        for rows in [0, 1, 2, 3, 4], [1, 3, 4]:
            y = np.array(labeling)[rows]
            sample = dict(zip(names[rows].tolist(), y.tolist(), strict=True))
            if not C.fits(sample).any():
                with pytest.raises(sc.UnrealizableSampleError) as refusal:
                    family.compress(X[rows], y)
                assert not C.fits({names[rows][i]: own for i, own in refusal.value.witness.items()}).any()
                assert len(refusal.value.witness) == d + 1
                continue
            kept = np.array(rows)[family.support(X[rows], y)]
            assert set(names[kept]) == scheme.compress(sample)
            rebuilt = scheme.reconstruct(names[kept].tolist())
            assert family.reconstruct(X[kept]).predict(X).tolist() == [rebuilt[name] for name in names]


def test_one_inclusion_prediction_is_the_tables(case):
    family, draw = case
    X, y = draw(7, seed=3)
    table = sc.OneInclusionPredictor(family.restrict(X, anchors=True))
    sample = {f"x{j + 1}": int(y[j]) for j in range(5)}
    assert family.predict(X[:5], y[:5], X[5:]).tolist() == [table.predict(sample, x) for x in ("x6", "x7")]
    assert family.leave_one_out_error(X[:5], y[:5]) == table.leave_one_out_error(sample)


def test_the_leave_one_out_error_by_its_definition(case):
    family, draw = case
    X, y = draw(15)
    rows = np.append(np.arange(15), family.support(X, y)[0])
    X, y = X[rows], y[rows]
    wrong = [family.predict(np.delete(X, i, 0), np.delete(y, i), X[[i]])[0] != y[i] for i in range(16)]
    assert family.leave_one_out_error(X, y) == Fraction(sum(wrong), 16)


def test_it_is_stable_and_ignores_the_order(case):
    family, draw = case
    X, y = draw(6000)
    rows = family.support(X, y)
    kept, rng = X[rows], np.random.default_rng(1)
    assert np.array_equal(family.reconstruct(rng.permutation(kept)).predict(X), y)
    for some in rng.permutation(6000), X[:, 0].argsort(), np.union1d(rows, rng.integers(6000, size=50)), rows:
        assert np.array_equal(family.compress(X[some], y[some]), kept)


def test_the_labeled_scheme_keeps_d_points_that_label_the_rest_by_themselves(case):
    family, draw = case
    d = family.dimension
    for m, seed in [(1, 0), (d - 1, 1), (d, 2), (9, 3), (9, 4), (5000, 5)]:
        X, member = draw(m, seed)
        for y in member, np.zeros(m, int):
            if isinstance(family, Linear) and not y.any():
                continue
            kept, labels = family.compress_labeled(X, y)
            assert len(kept) == min(d, m)
            assert np.array_equal(family.reconstruct(kept, labels).predict(X), y)
            if m >= d:
                assert (family.reconstruct(kept, 1 - labels).predict(X) != y).sum() == d


def test_the_certificate_holds(case):
    family, draw = case
    new, truth = draw(4000, seed=1000)
    risks, bounds = [], []
    for seed in range(12):
        X, y = draw(60, seed)
        certificate = family.certificate(X, y, delta=0.1)
        assert (certificate.m, certificate.kept) == (60, len(family.compress(X, y)))
        assert certificate.risk_bound == sc.bounds.wait_and_judge(60, certificate.kept, 0.1)
        risks.append(np.mean(family.predict(X, y, new) != truth))
        bounds.append(certificate.risk_bound)
    assert np.mean(np.greater(risks, bounds)) <= 0.1


def test_any_container_gives_the_same_points(case, tmp_path):
    family, draw = case
    X, y = draw(5000)
    X = X.astype(np.float32)
    kept = family.compress(X, y)
    assert kept.dtype == np.float32
    np.save(tmp_path / "X.npy", X)
    forms = [np.load(tmp_path / "X.npy", "r"), da.from_array(X, (1500, 1)), pd.DataFrame(X), X.tolist()]
    rebuilt = pickle.loads(pickle.dumps(family.reconstruct(kept)))
    for form, labels in zip(
        [*forms, np.asfortranarray(X, float)],
        [y, da.from_array(y), pd.Series(y > 0), y.tolist(), y * 1.0],
        strict=True,
    ):
        assert np.array_equal(family.compress(form, labels), kept)
        assert np.array_equal(rebuilt.predict(form), y)


def test_a_point_with_both_labels(case):
    family, draw = case
    X, y = draw(3000)
    for row in *family.support(X, y), 5:
        with pytest.raises(sc.UnrealizableSampleError) as refusal:
            family.compress(np.concatenate([X, X[[row]]]), np.append(y, 1 - y[row]))
        assert 3000 in refusal.value.witness
        assert len(refusal.value.witness) <= family.dimension + 1


def test_no_points(case):
    family, draw = case
    X, y = draw(0)
    assert family.compress(X, y).shape == family.compress_labeled(X, y)[0].shape == X.shape
    assert len(family.support(X, y)) == len(family.reconstruct([]).predict(X)) == 0
    assert family.reconstruct([]).predict(draw(3)[0]).shape == (3,)
    for call in family.certificate, family.leave_one_out_error:
        with pytest.raises(sc.SampleCompError, match="at least one point"):
            call(X, y)


@pytest.mark.parametrize("m", [10, 9000])
def test_a_gap_is_refused_wherever_it_is(case, m):
    family, draw = case
    X, y = draw(m)
    rebuilt = family.reconstruct(family.compress(X, y))
    for gap in [np.nan] + [np.inf, -np.inf] * (not isinstance(family, FromForbiddenLabelings)):
        for column in 0, -1:
            spoilt = X.copy()
            spoilt[m - 3, column] = gap
            for call in rebuilt.predict, lambda X: family.compress(X, y):
                with pytest.raises(sc.SampleCompError, match=r"NaN|infinity"):
                    call(spoilt)


def test_bad_samples_and_kept_sets(case):
    family, draw = case
    X, y = draw(8)
    for labels, message in [
        (y[1:], "vector of 8 labels"),
        (2 * y - 1, r"y\[\d\] is -1"),
        (y + np.nan, "is nan"),
        (["yes"] * 8, "is 'yes'"),
        (pd.Series([True] * 7 + [None], dtype="boolean"), "missing label"),
    ]:
        with pytest.raises(sc.SampleCompError, match=message):
            family.compress(X, labels)
    for kept, message in [(X, "keeps at most"), (X[[0, 0]], "twice"), (X[None], "shape")]:
        with pytest.raises(sc.SampleCompError, match=message):
            family.reconstruct(kept)
    with pytest.raises(sc.SampleCompError, match="shape"):
        family.reconstruct(X[:1]).predict(np.zeros((4, 5)))
    with pytest.raises(sc.LimitError, match="limit"):
        family.restrict(draw(1000)[0])


@pytest.mark.parametrize(
    "junk", [None, "junk", -1.5, {"a": [1]}, object(), [[0, 1], [2]], [[None, 1]], [["a", "b"]]]
)
def test_junk_gets_our_own_error(junk):
    family, X, y = Balls(2), [[0, 1]], [1]
    calls = [
        family.reconstruct,
        family.restrict,
        family.reconstruct(X).predict,
        Balls,
        Intervals,
        Polynomials,
        Linear,
    ]
    calls += [lambda junk: family.compress(junk, y), lambda junk: family.compress(X, junk)]
    calls += [lambda junk: family.certificate(X, y, junk), lambda junk: family.restrict(X, junk)]
    calls += [lambda junk: FromForbiddenLabelings(junk, [0]), lambda junk: Linear(wave, [junk])]
    for call in calls:
        with pytest.raises(sc.SampleCompError):
            call(junk)


def test_no_value_is_rounded_on_its_way_in():
    large = 2**60 + np.arange(3)
    frame = pd.DataFrame({"time": large, "size": [0.5, 1.5, 2.5]})
    thirds = [[Fraction(1, 3), 0]] * 3
    for X in (
        np.c_[large, large],
        frame,
        thirds,
        [[int(x), 0.5] for x in large],
        np.ma.masked_equal([[1, 2]] * 3, 1),
    ):
        with pytest.raises(sc.SampleCompError, match=r"no double equals|masked"):
            Balls(2).compress(X, [0, 1, 0])
    assert Intervals(1).compress(2**60 + 256 * np.arange(3), [0, 1, 1]).tolist() == [2**60 + 256]


def test_a_table_has_a_column_for_each_copy_of_a_point():
    table = Intervals(1).restrict([5, 1, 5]).to_numpy()
    assert len(table) == 4
    assert np.array_equal(table[:, 0], table[:, 2])
