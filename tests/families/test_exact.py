from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from samplecomp.families.approximate import approximation
from samplecomp.families.exact import BITS, ExactRows, difference, exchange, row_products, split
from samplecomp.families.lifting import Frame
from tests.families.literal import FAMILIES, KINDS, coefficients, lift, tuples

DOUBLES = st.floats(allow_nan=False, allow_infinity=False)
exactly = np.vectorize(Fraction, otypes=[object])


def value(digits):
    assert all(abs(digit).max() <= 4 << BITS and (digit % 1 == 0).all() for digit in digits.values())
    return sum(exactly(digit) * Fraction(2) ** (BITS * level) for level, digit in digits.items())


@settings(max_examples=40)
@given(arrays(float, (2, 3), elements=DOUBLES), arrays(float, 3, elements=DOUBLES))
def test_digits(X, origin):
    assert np.all(value(split(X)) == exactly(X))
    moved, expected = difference(X, origin), exactly(X) - exactly(origin)
    assert np.all(value(moved) == expected)
    assert np.all(value(row_products(moved, split(X))) == (expected * exactly(X)).sum(axis=1)[:, None])


@pytest.mark.parametrize("bits", [3, 60, 3000])
def test_products_that_cancel(bits):
    rng = np.random.default_rng(bits)
    X = rng.normal(size=(6, 3)) * 10.0 ** rng.integers(-40, 40, (6, 3))
    rows = ExactRows([(range(3), split(X))], 6, 3)
    (a, b, c), large = rows.integers()[0], 3**bits
    weights = np.array([[b * large, -a * large, nudge] for nudge in (0, 1, -1)], object)
    expected = weights @ rows.integers().T
    assert expected[:, 0].tolist() == [0, c, -c]
    values, exponents = rows.dot(weights)
    assert (abs(exactly(values) * 2 ** exponents.astype(object) - expected) * 2**48 <= abs(expected)).all()


def test_exchange_solves_for_the_first_independent_columns():
    rows = np.array([[3, 2, 4, 0], [1, 5, 10, 0]], object)
    table, denominator, places = exchange(rows, [3, 2, 1, 0])
    assert list(places) == [2, 0]
    x = np.array([7, -3, 2, 11], object)
    z = [(rows @ x)[places[j]] if j in places else x[j] for j in range(4)]
    assert [table[i] @ z for i in places.values()] == [denominator * x[j] for j in places]


@pytest.mark.parametrize("kind", KINDS)
def test_error_bounds_hold(kind):
    """The true scores lie within both estimates, of which the first is known only up to a positive factor."""
    rng, checked = np.random.default_rng(0), 0
    for family, D in FAMILIES[:8] * 3:
        X = KINDS[kind](rng, family.dimension + 4, D).astype(float)
        kept, lifting = X[: family.dimension], family._lifting
        with np.errstate(all="ignore"):
            if not (found := approximation(frame := Frame(lifting, kept), kept)):
                continue
            rough = [lifting.estimate(frame.moved(X), *found.score, by_row) for by_row in (False, True)]
            estimates = [(found.corrected(X), 1), *((each, found.score.weights[0]) for each in rough)]
        g, f = zip(*(lift(family, x) for x in tuples(X)), strict=True)
        w = coefficients(list(zip(*f[: len(kept)], strict=True)), [-own for own in g[: len(kept)]])
        scores = np.array(g) + np.array(f, object) @ w
        for (values, level, error), factor in estimates:
            for score, own, bound in zip(scores, values, np.broadcast_to(error, len(X)), strict=True):
                if np.isfinite(bound) and factor > 1e-300:
                    assert abs(Fraction(own) - Fraction(level) - score * Fraction(factor)) <= bound
                    checked += 1
    assert checked
