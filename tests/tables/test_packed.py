"""Packed bits against the table that they stand for."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from samplecomp import PackedBits
from samplecomp.learners import BoxClassifier, Certified, SetCoveringMachine

LAYOUTS = pytest.mark.parametrize(
    ("axis", "bitorder"), [(0, "big"), (0, "little"), (1, "big"), (1, "little")]
)


def packed(bits, axis, bitorder):
    return PackedBits(np.packbits(bits, axis, bitorder), bits.shape[axis], axis=axis, bitorder=bitorder)


@LAYOUTS
def test_a_part_of_a_part_has_those_rows_and_copies_nothing(axis, bitorder):
    rng = np.random.default_rng(0)
    bits, first, second = (
        rng.integers(2, size=(37, 21), dtype=np.uint8),
        rng.permutation(37)[:19],
        [4, 0, 18, 4],
    )
    part = (X := packed(bits, axis, bitorder))._part(first)._part(np.array(second))
    assert part.packed is X.packed
    for table in part, part._compact():
        for key in np.s_[:], np.s_[1], np.s_[[3, 1]], np.s_[:, 9], np.s_[:, 3:17], np.s_[:, [20, 0]]:
            assert np.array_equal(table[key], bits[first][second][key])


@LAYOUTS
@pytest.mark.parametrize(
    "inner", [None, SetCoveringMachine(), BoxClassifier(), DecisionTreeClassifier(max_depth=2)]
)
def test_holding_out_gives_the_model_of_the_plain_table(inner, axis, bitorder):
    rng = np.random.default_rng(1)
    bits = rng.integers(2, size=(300, 21), dtype=np.uint8)
    y = bits[:, 3] & bits[:, 17] ^ (rng.random(300) < 0.05)
    ours, plain = (Certified(inner).fit(X, y) for X in (packed(bits, axis, bitorder), bits))
    assert (ours.describe(), ours.certificate()) == (plain.describe(), plain.certificate())
