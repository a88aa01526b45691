from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import samplecomp as sc
from samplecomp.search import superclasses
from samplecomp.search.truth_tables import dimensions, shattered_counts, to_class

EVERY = np.arange(1 << 16, dtype=np.uint64)
AMPLE = EVERY[shattered_counts(EVERY, 4) == np.bitwise_count(EVERY)]


@settings(max_examples=60)
@given(st.sets(st.integers(0, 15), min_size=1), st.sampled_from(["maximum", "ample"]), st.booleans())
def test_against_all_classes_on_4_points(concepts, kind, solver_alone):
    table = sum(1 << c for c in concepts)
    above = AMPLE[AMPLE & np.uint64(table) == table]
    sizes = zip(dimensions(above, 4).tolist(), np.bitwise_count(above).tolist(), strict=True)
    least = min(d for d, size in sizes if kind == "ample" or size == sc.sauer_bound(4, d))
    C = sc.ConceptClass(to_class(table, 4).to_numpy()[::-1], "abcd")
    with patch.object(
        superclasses, "completions", (lambda C, d: []) if solver_alone else superclasses.completions
    ):
        larger = sc.smallest_superclass(C, kind)
    assert (sc.is_maximum if kind == "maximum" else sc.is_ample)(larger)
    assert (sc.vc_dimension(larger), list(larger)[: len(C)]) == (least, list(C))


def test_an_ample_class_can_need_a_maximum_class_of_a_higher_dimension():
    C = sc.census_class("n6-270480caafce")
    assert sc.is_ample(C)
    assert [sc.vc_dimension(sc.smallest_superclass(C, kind)) for kind in ("ample", "maximum")] == [2, 3]


def test_large_classes_and_limits():
    C = sc.catalog.intervals(40)
    assert sc.smallest_superclass(C.subclass(np.arange(len(C)) != 99)) == C
    with pytest.raises(sc.LimitError, match=r"at least 2.*time limit"):
        sc.smallest_superclass(sc.catalog.c5(), time_limit=0)
    with pytest.raises(sc.LimitError, match=r"at least 2.*12 points"):
        sc.smallest_superclass(sc.ConceptClass(np.tile(sc.catalog.c5().to_numpy(), 3)))
