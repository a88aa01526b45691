import zlib
from collections import Counter
from functools import cache

import numpy as np
import pytest

import samplecomp as sc
from samplecomp.families import FromForbiddenLabelings, oracle


def family_of(C, d):
    """The class of a table, whose points are the numbers of its columns."""

    @cache
    def forbidden(columns):
        [labeling] = sc.forbidden_labelings(C, [C.points[j] for j in columns])
        return [labeling[C.points[j]] for j in columns]

    return FromForbiddenLabelings(lambda points: forbidden(tuple(points.tolist())), range(d))


@pytest.mark.parametrize(
    ("make", "d"),
    [(sc.catalog.hall, 3), (sc.catalog.figure2, 2), (lambda: sc.catalog.random_maximum(8, 4, seed=0), 4)],
    ids=["Hall's", "Fig. 2", "random"],
)
def test_it_is_the_tables_scheme_also_where_samples_hold_anchors(make, d):
    C, rng = make(), np.random.default_rng(0)
    family, n, names = family_of(C, d), len(C.points), np.array(C.points)
    scheme, labeled = sc.unlabeled_scheme(C, "recursive"), sc.labeled_scheme(C)
    assert (
        family.restrict(range(n))
        == C
        == family.restrict(range(d, n), anchors=True).__class__(
            family.restrict(range(d, n), anchors=True).to_numpy(), C.points
        )
    )
    for concept, representative in zip(C.to_numpy(), scheme.representatives(), strict=True):
        assert family.compress(range(n), concept).tolist() == np.flatnonzero(representative).tolist()
        assert np.array_equal(family.reconstruct(np.flatnonzero(representative)).predict(range(n)), concept)
        X = np.flatnonzero(rng.random(n) < 0.5)
        sample = dict(zip(names[X].tolist(), concept[X].tolist(), strict=True))
        assert set(names[family.compress(X, concept[X])]) == scheme.compress(sample)
        kept, labels = family.compress_labeled(X, concept[X])
        assert dict(zip(names[kept], labels, strict=True)) == labeled.compress(sample)
        expected = labeled.reconstruct(labeled.compress(sample))
        assert family.reconstruct(kept, labels).predict(range(n)).tolist() == list(expected.values())
    for y in rng.integers(2, size=(60, n)):
        if dict(zip(C.points, y.tolist(), strict=True)) not in C:
            with pytest.raises(sc.UnrealizableSampleError) as refusal:
                family.compress(range(n), y)
            assert len(witness := refusal.value.witness) == d + 1
            assert not C.fits({C.points[j]: label for j, label in witness.items()}).any()


def hashed(seed, flips):
    """The intervals' oracle, with labels flipped at random but the same way each time."""

    def forbidden(points):
        noise = np.random.default_rng(zlib.crc32(points.tobytes(), seed)).random(len(points)) < flips
        return (np.arange(len(points)) % 2 == 0) ^ noise

    return forbidden


def test_an_oracle_that_is_not_maximum_gives_no_wrong_label():
    rng, outcomes = np.random.default_rng(0), Counter()
    for seed in range(150):
        forbidden, m = (
            hashed(seed, rng.choice([0.002, 0.05, 0.5])),
            rng.choice([6, 12, 300], p=[0.45, 0.45, 0.1]),
        )
        family, X = FromForbiddenLabelings(forbidden, [-1, -2]), rng.permutation(m)
        y = (m // 4 < X) & (m // 2 + 2 > X)
        try:
            assert np.array_equal(family.reconstruct(family.compress(X, y)).predict(X), y)
            outcomes["right"] += 1
        except sc.UnrealizableSampleError as error:
            rows = sorted(error.witness, key=X.__getitem__)
            assert np.array_equal(forbidden(X[rows]), y[rows])
            outcomes["witness"] += 1
        except sc.NotMaximumError:
            outcomes["not maximum"] += 1
    assert len(outcomes) == 3


def test_a_cycle_of_pivots_ends():
    """In this class of dimension 1 each point fits the one before it, so the pivots go round 1, 2, 3."""
    beats = {(1, 2): [1, 0], (2, 3): [1, 0], (1, 3): [0, 1]}
    family = FromForbiddenLabelings(lambda two: beats.get(tuple(two), [0, 1]), [0])
    with pytest.raises(sc.NotMaximumError, match=r"rows \[0, 1, 2\]"):
        family.compress([1, 2, 3], [1, 1, 1])


def test_pivots_that_get_nowhere_end(monkeypatch):
    monkeypatch.setattr(oracle, "_SPARE_CALLS", 0)
    monkeypatch.setattr(oracle._Search, "_pivot", lambda self, *_: self.concept)
    with pytest.raises(sc.LimitError, match="do not come to an end"):
        FromForbiddenLabelings(lambda points: [1, 1], [-1]).compress(range(5), np.ones(5))


def test_more_and_more_wrong_rows_show_a_class_that_is_not_maximum():
    """Each kept point is right on all points below it, and wrong on just the next."""

    def forbidden(two):
        return [1, 1] if two[0] < 0 else [0, 1] if two[1] - two[0] == 1 else [0, 0]

    with pytest.raises((sc.NotMaximumError, sc.LimitError)):
        FromForbiddenLabelings(forbidden, [-1]).compress(range(3000), np.ones(3000))


def test_points_may_be_rows_and_the_labels_a_mapping():
    family = FromForbiddenLabelings(
        lambda rows: dict(zip(map(tuple, rows[::-1]), [0, 1], strict=True)), [[9, 9]]
    )
    X = [[1, 5], [1, 2], [0, 7], [3, 0]]
    assert family.compress(X, [1, 0, 0, 1]).tolist() == [[1, 5]]


def test_dimension_zero():
    family = FromForbiddenLabelings(lambda one: one % 2, [])
    assert len(family.compress([1, 2], [0, 1])) == 0
    assert family.reconstruct([]).predict([3, 4]).tolist() == [0, 1]


@pytest.mark.parametrize("answer", [None, [1, 0], [1, 0, 2], "101", {5: 1}, [[1, 0, 1]]], ids=str)
def test_a_bad_answer_is_named(answer):
    with pytest.raises(sc.SampleCompError, match="must be 3 labels of 0 or 1"):
        FromForbiddenLabelings(lambda points: answer, [8, 9]).compress([1, 2], [0, 1])


def test_bad_points():
    with pytest.raises(sc.SampleCompError, match="twice"):
        FromForbiddenLabelings(len, [1, 1])
    family = FromForbiddenLabelings(lambda points: [1, 0], [9])
    with pytest.raises(sc.SampleCompError, match="one kind"):
        family.compress(["a"], [1])
    with pytest.raises(sc.SampleCompError, match="one kind"):
        family.reconstruct([]).predict(["a"])
