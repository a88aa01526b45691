import dask.array as da
import numpy as np
import pytest

from samplecomp import SampleCompError
from samplecomp.working_set import GapError, Rows, lowest, spread

X = np.random.default_rng(0).normal(size=(70_000, 4))


@pytest.fixture(params=["array", "columns first", "strided", "float32", "memory map", "Dask"])
def source(request, tmp_path):
    np.save(tmp_path / "X.npy", X)
    return {
        "array": X,
        "columns first": np.asfortranarray(X),
        "strided": np.repeat(X, 2, axis=1)[:, ::2],
        "float32": X.astype(np.float32),
        "memory map": np.load(tmp_path / "X.npy", "r"),
        "Dask": da.from_array(X, ((30_000, 0, 40_000), 3)),
    }[request.param]


def test_every_source_gives_the_same_rows_in_order(source):
    rows, expected, numbers = Rows(source), np.asarray(source, np.float64), np.arange(len(X))
    assert (len(rows), rows.shape) == (len(X), X.shape)
    for chosen in np.array([69_999, 3, 3, 31_000]), slice(29_990, 30_010), numbers[:0]:
        assert rows.take(chosen).dtype == np.float64
        assert np.array_equal(rows.take(chosen), expected[chosen])
    for scan in rows.map, rows.skim:
        assert np.array_equal(scan(lambda block, own: block[:, 1] + own, numbers), expected[:, 1] + numbers)


def test_a_pass_holds_a_block_at_a_time():
    def sizes(block):
        return np.array([block.size])

    assert Rows(X).map(sizes).max() <= 1 << 17 < X.size
    assert Rows(X).skim(sizes, cells=4000, n_jobs=1).tolist() == [4000] * 70
    assert Rows(X[:0]).map(sizes).tolist() == [0]


@pytest.mark.parametrize(("cell", "error"), [(np.nan, GapError), (np.inf, SampleCompError)])
def test_a_cell_that_is_not_finite_is_named_by_a_map_even_after_a_skim(cell, error):
    spoilt = X.copy()
    spoilt[-1, 2] = cell
    rows = Rows(spoilt, names="abcd")
    assert len(rows.skim(lambda block: block[:, 0])) == len(X)
    for read in lambda: rows.map(lambda block: block[:, 0]), lambda: rows.take(np.array([len(X) - 1])):
        with pytest.raises(error, match="column 'c'"):
            read()


def test_gaps_are_filled_and_marked():
    rows = Rows(np.array([[1, np.nan], [np.nan, 2]]), fill=np.array([7.0, 8.0]), indicators=[1])
    assert rows.shape == (2, 3)
    assert rows.take(np.arange(2)).tolist() == rows.map(np.copy).tolist() == [[1, 8, 1], [7, 2, 0]]
    with pytest.raises(GapError, match="x2"):
        Rows(np.array([[1, np.nan]]), fill=np.array([7.0, np.nan])).map(np.copy)


@pytest.mark.parametrize(("m", "count"), [(0, 3), (5, 9), (10, 9), (10**6, 1000), (10**9, 5000)])
def test_spread_takes_one_row_from_each_stretch(m, count):
    chosen, n = spread(m, count), min(m, count)
    assert np.array_equal((np.arange(n + 1) * m // max(n, 1)).searchsorted(chosen, "right"), np.arange(n) + 1)


def test_spread_follows_no_period():
    assert all(len(set(spread(10**6, 1000) % period)) == period for period in (2, 5, 10))


@pytest.mark.parametrize("count", [3, 640, 100_000])
def test_lowest_gives_the_least_finite_values(count):
    values = np.where(X[:, 0] > 2, np.inf, X[:, 1])
    places, finite = lowest(values, count), np.isfinite(values).sum()
    assert min(count, finite) // 2 <= len(places) <= count
    assert np.array_equal(np.sort(values[places]), np.sort(values)[: min(len(places), finite)])
