"""Exact arithmetic on many rows at once.

A double is cut into digits of 20 bits, each held in a double. Sums of products of such digits stay below
2^53, so NumPy and BLAS compute them with no rounding, in whatever order they add.
"""

from collections.abc import Iterable, Sequence
from math import frexp
from typing import Any, NamedTuple

import numpy as np

from samplecomp.working_set.rows import Array, Floats

BITS = 20
_MOST_BITS = BITS + 2  # A difference or a carried sum of digits has at most so many.

# An array of numbers as the sum over levels of digits[level] * 2^(BITS * level). Zeros have no level.
Digits = dict[int, Floats]


def split(values: Floats) -> Digits:
    """The digits of finite doubles."""
    digits: Digits = {}
    while top := max(values.max(initial=0), -values.min(initial=0)):
        level = (frexp(top)[1] - 1) // BITS
        if level > 0:  # Scaling down could lose the last bits of a tiny value.
            digits[level] = np.trunc(np.ldexp(values, -BITS * level))
            values = values - np.ldexp(digits[level], BITS * level)
            continue
        rest = np.ldexp(values, -BITS * level) if level else values
        while (rest != (digit := np.trunc(rest))).any():
            digits[level], level, rest = digit, level - 1, rest - digit
            rest *= 2.0**BITS
        return digits | {level: digit}
    return digits


def difference(X: Floats, origin: Floats | None) -> Digits:
    """The digits of X - origin."""
    digits = split(X)
    for level, digit in ({} if origin is None else split(origin)).items():
        digits[level] = digits.get(level, np.zeros_like(X)) - digit
    return {level: digit for level, digit in digits.items() if origin is None or digit.any()}


def carried(parts: Iterable[tuple[int, Floats]]) -> Digits:
    """The digits of a sum, each of whose parts is a level and whole numbers below 2^53."""
    total: Digits = {}
    for level, values in parts:
        for above, digit in split(values).items():
            total[level + above] = total[level + above] + digit if level + above in total else digit
    return total


def row_products(A: Digits, B: Digits) -> Digits:
    """The product of each row of A with the same row of B, as one column. A row has under 2^10 cells."""
    products = [(i + j, np.einsum("ij,ij->i", A[i], B[j])[:, None]) for i in A for j in B]
    total: Digits = {}
    for level, product in products:  # Each of these parts has at most 32 bits, so their sums are exact too.
        high = np.trunc(product * 2.0**-BITS)
        total[level] = total.get(level, 0) + (product - high * 2.0**BITS)
        total[level + 1] = total.get(level + 1, 0) + high
    return carried(total.items())


def whole_multiple(numbers: Iterable[Any]) -> Array:
    """Doubles, or fractions with powers of 2 below, times the least power of 2 that makes them whole."""
    ratios = [number.as_integer_ratio() for number in numbers]
    unit = max(bottom for _, bottom in ratios)
    return np.array([top * (unit // bottom) for top, bottom in ratios], object)


class Scaled(NamedTuple):
    """The numbers values * 2^exponents, which may lie far outside the range of doubles."""

    values: Floats
    exponents: Array


class ExactRows:
    """n vectors of one `width`, held as whole numbers times one power of 2.

    Each of the `parts` gives some places in the vectors, and digits with a row for each vector and a column
    for each of those places.
    """

    def __init__(self, parts: Sequence[tuple[Sequence[int], Digits]], n: int, width: int) -> None:
        terms = [(places, level, digit) for places, digits in parts for level, digit in digits.items()]
        lowest = min((level for _, level, _ in terms), default=0)
        self._digits = np.concatenate([np.zeros((0, n)), *(digit.T for _, _, digit in terms)])
        self._places = np.array([place for places, _, _ in terms for place in places], np.intp)
        self._shifts = np.array(
            [BITS * (level - lowest) for places, level, _ in terms for _ in places], object
        )
        self._width, self._exponent = width, BITS * lowest

    def integers(self) -> Array:
        """The whole numbers, as rows of Python's integers."""
        rows = np.zeros((self._width, self._digits.shape[1]), object)
        np.add.at(rows, self._places, self._digits.astype(np.int64).astype(object) << self._shifts[:, None])
        return rows.T

    def scores(self, weights: Floats) -> Floats:
        """Each vector's product with finite doubles, rounded only at the end."""
        numbers = whole_multiple([1, *weights.tolist()])
        values, exponents = self.dot(numbers[None, 1:])
        scores: Floats = np.ldexp(values[0], exponents[0] + (self._exponent + 1 - numbers[0].bit_length()))
        return scores

    def dot(self, weights: Array) -> Scaled:
        """Each row of whole `weights` times each row of `integers`, with the exact sign."""
        bits, n = 53 - _MOST_BITS - len(self._places).bit_length(), self._digits.shape[1]
        factors = weights[:, self._places] << self._shifts
        sizes, signs = abs(factors), np.sign(factors).astype(np.float64)
        total, exponents = np.zeros((len(weights), n)), np.zeros((len(weights), n), np.int32)
        shifts = range(0, int(sizes.max(initial=0)).bit_length(), bits)[::-1]
        # Horner's rule rounds only once the total is past 2^53, and then no later limb can change its sign.
        # A total that has grown far past that is left as it is, so that it cannot overflow.
        for start in range(0, len(shifts), 16):
            group = np.array(shifts[start : start + 16], object)[:, None, None]
            limbs = (sizes >> group & (1 << bits) - 1).astype(np.float64) * signs
            more = total.copy()
            for sums in (limbs.reshape(-1, len(self._places)) @ self._digits).reshape(len(group), -1, n):
                more *= 2.0**bits
                more += sums
            if start:
                settled = abs(total) > 2.0**128
                more[settled] = total[settled]
                exponents[settled] += bits * len(group)
            total = more
        return Scaled(total, exponents)


def exchange(rows: Array, columns: Iterable[int]) -> tuple[Array, int, dict[int, int]]:
    """Solve y = rows @ x for as many of the x[columns] as possible, taken in that order, in whole numbers.

    The result is (table, denominator, places). Where places[j] = i, x[j] has been solved for, and is
    table[i] @ z / denominator. Here z is x with y[places[j]] in place of each such x[j].

    >>> table, denominator, places = exchange(np.array([[1, 2]], object), [1])
    >>> table.tolist(), denominator, places
    ([[-1, 1]], 2, {1: 0})
    """
    table, denominator, places, left = rows, 1, {}, list(range(len(rows)))
    for j in columns:
        if (i := next((i for i in left if table[i, j]), None)) is not None:
            row, column, pivot = table[i], table[:, j], table[i, j]
            # The division leaves no remainder, by Sylvester's identity.
            table = (table * pivot - column[:, None] * row) // denominator
            table[i], table[:, j] = -row, column
            table[i, j], denominator, places[j] = denominator, pivot, i
            left.remove(i)
    return (table, denominator, places) if denominator > 0 else (-table, -denominator, places)
