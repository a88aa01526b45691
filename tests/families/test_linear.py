"""Linear families against their definition in fractions."""

from itertools import combinations, product

import numpy as np
import pytest

import samplecomp as sc
from samplecomp.families import Balls, Halfspaces, Linear, Polynomials, PositiveHalfspaces, simplex, working
from samplecomp.families.vertex import Vertex
from tests.families import literal
from tests.families.literal import FAMILIES, KINDS, has_member, member_labels, tuples


def comes_back(family, X, y):
    """The kept points, once they are known to rebuild every label."""
    kept = family.compress(X, y)
    assert len(kept) <= family.dimension
    assert set(tuples(kept)) <= set(tuples(X))
    assert np.array_equal(family.reconstruct(kept[::-1]).predict(X), y)
    return kept


def witness_of(family, X, y):
    with pytest.raises(sc.UnrealizableSampleError) as refusal:
        family.compress(X, y)
    rows = list(refusal.value.witness)
    assert 0 < len(rows) <= family.dimension + 1
    assert list(refusal.value.witness.values()) == y[rows].tolist()
    return rows


@pytest.mark.parametrize("kind", KINDS)
def test_a_members_sample_compresses_as_the_definition_says(kind):
    rng = np.random.default_rng(list(KINDS).index(kind))
    for family, D in FAMILIES:
        X = KINDS[kind](rng, 30, D)
        y = member_labels(family, X, rng)
        kept = comes_back(family, X, y)
        order = rng.permutation(len(X))
        assert np.array_equal(family.compress(X[order], y[order]), kept)
        some = np.concatenate([kept, X[:2], KINDS[kind](rng, 1, D)])
        expected = [literal.label(family, tuples(kept), x) for x in tuples(some)]
        assert family.reconstruct(kept).predict(some).tolist() == expected


@pytest.mark.parametrize("kind", KINDS)
def test_any_other_sample_comes_back_or_has_a_true_witness(kind):
    rng, refused = np.random.default_rng(len(kind)), 0
    for family, D in FAMILIES:
        X, y = KINDS[kind](rng, 9, D), rng.random(9) < 0.5
        try:
            comes_back(family, X, y)
        except sc.UnrealizableSampleError:
            rows = witness_of(family, X, y)
            assert not has_member(family, X[rows], y[rows])
            refused += 1
    assert refused


DEGENERATE = [
    (Balls(2), [[0, 1], [1, 0], [0, -1], [-1, 0], [0, 0], [0, 2]]),
    (Halfspaces(3), [[0, 0, 0], [0, 0, 1], [0, 1, 0], [0, 1, 1], [1, 0, 0], [1, 1, 1]]),
    (PositiveHalfspaces(3), [[0, 0, 0], [0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 2], [2, 2, 4]]),
    (Polynomials(1), [[0, 0], [1, 1], [2, 2], [3, 3], [1, 0], [1, 2]]),
    (literal.WITHOUT_A_CONSTANT, [[0, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -2, 0], [1, 1, 1], [2, 2, 2]]),
]


def _no_proposal(self, rows, anchors, slots):
    return [], None


@pytest.mark.parametrize("doubles", [True, False], ids=["doubles first", "fractions alone"])
@pytest.mark.parametrize(("family", "points"), DEGENERATE, ids=lambda value: str(value)[:20])
def test_every_labeling_of_a_degenerate_set(family, points, doubles, monkeypatch):
    if not doubles:
        monkeypatch.setattr(working.WorkingSet, "_pivot", _no_proposal)
    X, sets = np.array(points), literal.labelings(family, points)
    assert set(tuples(family.restrict(X).to_numpy())) == set(sets)
    for labeling in product([0, 1], repeat=len(X)):
        y = np.array(labeling)
        if labeling in sets:
            assert tuples(family.compress(X, y)) == sets[labeling]
        else:
            rows = witness_of(family, X, y)
            assert not has_member(family, X[rows], y[rows])


def test_wrong_proposals_change_nothing(monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.integers(0, 4, (60, 3))
    y = member_labels(Balls(3), X, rng)
    expected = Balls(3).compress(X, y)
    monkeypatch.setattr(
        working.WorkingSet, "_pivot", lambda *_: (rng.integers(60, size=4).tolist(), rng.integers(60))
    )
    assert np.array_equal(Balls(3).compress(X, y), expected)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "ends of the doubles"])
def test_passes_over_a_large_sample(kind):
    """The labels are those of another kept set, so that they are exact and the boundary has rows on it."""
    rng = np.random.default_rng(1)
    for family, D in [(PositiveHalfspaces(3), 3), (Balls(3), 3), (Polynomials(2), 2)]:
        X = KINDS[kind](rng, 12_000, D)
        y = family.reconstruct(family.compress(X[:12], member_labels(family, X[:12], rng))).predict(X)
        try:
            rows = family.support(X, y)
        except sc.UnrealizableSampleError as error:
            pytest.fail(f"{family}: {error}")
        found, some = family.reconstruct(X[rows]).predict(X), rng.integers(len(X), size=4)
        assert np.array_equal(found, y)
        assert found[some].tolist() == [literal.label(family, tuples(X[rows]), x) for x in tuples(X[some])]
        y = np.append(y, 1 - y[-1])
        rows = witness_of(family, np.concatenate([X, X[-1:]]), y)
        assert not has_member(family, np.concatenate([X, X[-1:]])[rows], y[rows])


@pytest.mark.parametrize("unit", [1, 0.1])
def test_a_boundary_through_many_distinct_points(unit):
    Z = np.random.default_rng(0).integers(0, 40, (20_000, 4))
    X, y = Z * unit, Z @ [1, -2, 1, 1] >= 20
    for family in PositiveHalfspaces(4), Halfspaces(4):
        assert np.array_equal(family.compress(X[::-1], y[::-1]), comes_back(family, X, y))


@pytest.mark.parametrize("whole", [True, False], ids=["whole", "tenths"])
def test_many_ties_at_once_are_labelled_as_each_is_alone(whole):
    X = np.array(list(product([0, 1], repeat=11))) * (1 if whole else 0.1)
    for y in (X @ np.arange(11, 0, -1) > 30.5 * X.max(), X[:, 0] > 0):
        rebuilt = Balls(11).reconstruct(comes_back(Balls(11), X, y))
        many = np.tile(X, (3, 1))
        assert np.array_equal(rebuilt.predict(many), np.tile(y, 3))
        assert [rebuilt.predict([x])[0] for x in X[::97]] == y[::97].tolist()


def test_a_point_one_bit_from_the_boundary():
    kept = np.array([[0.1, 0.3], [0.7, 0.9]])
    t = np.random.default_rng(0).uniform(-3, 3, 200)
    X = np.concatenate([np.c_[t, np.nextafter(t + 0.2, side)] for side in (-9, t + 0.2, 9)])
    expected = [literal.label(PositiveHalfspaces(2), tuples(kept), x) for x in tuples(X)]
    assert PositiveHalfspaces(2).reconstruct(kept).predict(X).tolist() == expected
    assert (X[:, 1] - X[:, 0] - 0.2 >= 0).tolist() != expected


def test_general_position_needs_no_inverse_in_whole_numbers(monkeypatch):
    monkeypatch.setattr("samplecomp.families.vertex.exchange", None)
    rng = np.random.default_rng(0)
    X = rng.normal(size=(20_000, 30))
    for points in (
        X,
        X + 1e9,
        X * np.logspace(-6, 6, 30),
        X / np.linalg.norm(X, axis=1)[:, None],
        X[:300].repeat(9, 0),
        np.c_[X[:, :9], np.full(len(X), 0.3), X[:, 9:28], -2 * X[:, 20]],
    ):
        scores = (points - points[0]) @ (rng.normal(size=30) / points.std(axis=0))
        comes_back(Halfspaces(30), points, scores > np.median(scores) + 1e-5)
    witness_of(Halfspaces(30), X, rng.random(len(X)) < 0.5)


def test_halfspaces_do_not_tie_all_rows_of_zeros_and_ones():
    X = np.array(list(product([0, 1], repeat=8)))
    for sign in 1, -1:
        y = sign * (X @ [5, 3, -2, 7, 1, -4, 6, 2] - 8.5) > 0
        vertex = Vertex(Halfspaces(8)._lifting, comes_back(Halfspaces(8), X, y).astype(float))
        assert np.count_nonzero(vertex.frame.exact_signs(X * 1.0, vertex.exact.edges[:1]) == 0) < 30


def test_doubles_give_up_on_a_cycle(monkeypatch):
    monkeypatch.setattr(simplex, "_TOLERANCE", -1.0)
    X = np.random.default_rng(0).normal(size=(40, 2))
    comes_back(Balls(2), X, (X * X).sum(axis=1) < 1)


def test_it_equals_the_floor(shared):
    from benchmarks.harness import baseline

    floor = baseline("oracle_pivot")
    for d in range(1, 8):
        lifts, y = floor.sample(5000, d, seed=d)
        own = Linear(lambda X: X[:, 1:], lambda X: X[:, 0])
        assert sorted(own.support(lifts, y > 0)) == floor.compress(lifts, y)


def test_dependent_points_are_no_kept_set():
    with pytest.raises(sc.SampleCompError, match="dependent"):
        Balls(2).reconstruct([[0, 0], [1, 1], [2, 2]])


def test_the_labeled_scheme_keeps_as_many_points_as_the_rank():
    rng = np.random.default_rng(0)
    for kind in "grid", "collinear", "zeros and ones", "huge offset":
        for family, D in FAMILIES:
            X = KINDS[kind](rng, 7, D)
            y = member_labels(family, X, rng)
            kept, labels = family.compress_labeled(X, y)
            assert np.array_equal(family.reconstruct(kept, labels).predict(X), y)
            assert not any(literal.is_independent(family, [*tuples(kept), x]) for x in tuples(X))


def test_the_labeled_scheme_looks_at_every_row_for_an_independent_one():
    X = np.zeros((9000, 2))
    X[:, 0], X[4567, 1] = np.arange(9000), 1
    kept, labels = Balls(2).compress_labeled(X, np.zeros(9000))
    assert len(kept) == 3
    assert not Balls(2).reconstruct(kept, labels).predict(X).any()


def test_own_features_in_every_form():
    t = np.linspace(-3, 3, 50)
    y = t * t - t - 1 >= 0
    forms = [
        Linear(lambda t: np.c_[t, np.ones_like(t)], lambda t: t * t),
        Linear([lambda t: t, lambda t: 1], np.square),
    ]
    assert forms[1].dimension == 2
    with pytest.raises(sc.SampleCompError, match="pass `dimension`"):
        _ = forms[0].dimension
    assert not Linear(lambda t: np.c_[t, t], -1).reconstruct([]).predict(t).any()
    kept = [comes_back_flat(family, t, y) for family in forms]
    assert kept[0] == kept[1]
    assert forms[0].dimension == 2


def comes_back_flat(family, t, y):
    kept = family.compress(t, y)
    assert np.array_equal(family.reconstruct(kept).predict(t), y)
    return kept.tolist()


def test_points_with_equal_features_stay_apart():
    family = Linear([np.abs, lambda t: 1], 0)
    for y in product([0, 1], repeat=4):
        try:
            comes_back_flat(family, np.array([-2.0, -1, 1, 2]), np.array(y))
        except sc.UnrealizableSampleError:
            assert y != y[::-1]


@pytest.mark.parametrize(
    ("features", "offset", "message"),
    [
        (lambda X: X.T, 0, "shape"),
        (lambda X: X * np.nan, 0, "finite real"),
        (lambda X: X * 1j, 0, "finite real"),
        (lambda X: X, lambda X: X, "`offset` gave the shape"),
        (lambda X: X[:, : 1 + int(X.max() > 5)], 0, "columns"),
        (lambda X: X - X.mean(axis=0), 0, "one point two values"),
        (lambda X: X, lambda X: X[:, 0] / X.max(), "one point two values"),
        ([lambda X: X], 0, "one number for each point"),
    ],
)
def test_bad_features(features, offset, message):
    with pytest.raises(sc.SampleCompError, match=message):
        Linear(features, offset).compress(np.arange(12.0).reshape(6, 2), [0, 0, 0, 1, 1, 1])


def test_features_from_a_matrix_product_are_the_same_in_every_block():
    rng = np.random.default_rng(0)
    for _ in range(3):
        A, X = rng.normal(size=(12, 12)), rng.integers(0, 5, (3001, 12))
        scores = X @ rng.integers(1, 3, 12)
        comes_back(Linear(lambda X, A=A: np.c_[X @ A, np.ones(len(X))]), X, scores >= np.median(scores))


def test_features_cannot_change_the_points():
    X = np.arange(6.0)
    with pytest.raises(ValueError, match="read-only"):
        Linear(lambda t: t.__iadd__(1)).compress(X, X > 2)
    assert X.tolist() == list(range(6))


def test_the_halfspaces_table_holds_every_halfplane():
    X = np.random.default_rng(0).normal(size=(7, 2))
    table = Halfspaces(2).restrict(X)
    for a, b in combinations(X, 2):
        side = (X - a) @ [b[1] - a[1], a[0] - b[0]]
        assert {tuple(side > 1e-9), tuple(side < 1e-9)} <= set(tuples(table.to_numpy()))
