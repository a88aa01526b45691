"""The lexicographic order of points, which breaks ties, and their repeats."""

import numpy as np

from samplecomp.working_set.rows import Array, Floats, Indices


def in_order(X: Floats, rows: list[int] | None = None) -> list[int]:
    """The `rows`, by default all, in the order of their points. This is for a few rows."""
    return sorted(range(len(X)) if rows is None else rows, key=lambda row: X[row].tolist())


def ranks(X: Floats) -> Indices:
    """Each row's place among the distinct rows."""
    # These bytes of a row sort as the row does, and one sort of them is quicker than one for each column.
    words = (X + 0.0).view(np.int64)
    keys = (words ^ (words >> 63 | -(2**63))).astype(">i8", order="C").view(f"S{8 * X.shape[1]}")
    return np.unique(keys.ravel(), return_inverse=True)[1]


def compare(X: Floats, point: Floats) -> tuple[Indices, Indices]:
    """The rows that come before `point` in lexicographic order, and those that equal it."""
    before, equal = [np.flatnonzero(X[:, 0] < point[0])], np.flatnonzero(X[:, 0] == point[0])
    for j in range(1, len(point)):
        if not len(equal):
            break
        cells = X[:, j].take(equal)
        before.append(equal.compress(cells < point[j]))
        equal = equal.compress(cells == point[j])
    return np.concatenate(before), equal


def hashes(values: Floats, bits: int) -> Array:
    """A number of so many bits for each double, the same for both zeros."""
    mixed = (values + 0.0).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed >> np.uint64(64 - bits)).view(np.int64)


def distinct(X: Floats) -> tuple[Floats, Array | slice]:
    """Fewer rows, with the place of each row of X among them. Most repeats are merged if there are many."""
    if len(X) < 64:
        return X, slice(None)
    mixed = X @ np.cos(1000 * np.sqrt(np.arange(2.5, X.shape[1] + 2)))  # Distinct rows seldom share this sum.
    if len(set(probe := mixed[:: len(X) // 256 + 1].tolist())) > 0.98 * len(probe):
        return X, slice(None)
    bits = min(len(X).bit_length() + 2, 18)
    buckets = hashes(mixed, bits)
    table, numbers = np.empty(1 << bits, np.int32), np.arange(len(X), dtype=np.int32)
    table[buckets] = numbers
    twins = table.take(buckets)
    clashes = np.flatnonzero(X.take(twins, axis=0) != X) // X.shape[1]
    twins[clashes] = clashes
    chosen = np.flatnonzero(twins == numbers)
    numbers[chosen] = np.arange(len(chosen))
    return X.take(chosen, axis=0), numbers.take(twins)
