from itertools import groupby

import numpy as np
import pytest

import samplecomp as sc
from samplecomp.families import Intervals


@pytest.mark.parametrize("k", [1, 3, 40])
def test_it_keeps_the_changes(k):
    rng = np.random.default_rng(k)
    x = rng.integers(-300, 300, 2000) * rng.choice([1.0, -1.0], 2000)  # There are repeats, and both zeros.
    y = np.sort(rng.uniform(-300, 300, 2 * k)).searchsorted(x) % 2
    runs = groupby([(-np.inf, 0), *sorted(zip(x, y, strict=True))], key=lambda row: row[1])
    kept = Intervals(k).compress(x, y)
    assert kept.tolist() == [next(run)[0] for _, run in runs][1:]
    assert np.array_equal(Intervals(k).reconstruct(kept).predict(x), y)
    assert np.array_equal(
        Intervals(k + 9).reconstruct(*Intervals(k + 9).compress_labeled(x, y)).predict(x), y
    )


@pytest.mark.parametrize("k", [1, 40])
def test_a_witness_alternates(k):
    rng = np.random.default_rng(0)
    x, y = rng.random(500), rng.integers(2, size=500)
    with pytest.raises(sc.UnrealizableSampleError) as refusal:
        Intervals(k).compress(x, y)
    rows = sorted(refusal.value.witness, key=x.__getitem__)
    assert y[rows].tolist() == [1, 0] * k + [1]


def test_its_table_is_the_catalogues():
    assert Intervals(2).restrict(np.arange(8)) == sc.catalog.intervals(8, 2)
