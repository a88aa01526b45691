from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import samplecomp as sc
from tests import literal as paper
from tests.search import literal


@settings(max_examples=40)
@given(literal.classes(most=3), st.integers(0, 2), st.booleans(), st.booleans())
def test_counts_follow_the_definition(C, size, labeled, proper):
    size = min(size, 1) if len(C.points) == 3 else size
    expected = sum(1 for _ in literal.schemes(C, size, labeled, proper))
    assert sc.count_schemes(C, size, labeled, proper) == expected
    assert all(map(sc.verify, islice(sc.all_schemes(C, size, labeled, proper), 3)))


def test_listing_gives_each_scheme_once():
    C = sc.catalog.figure3()
    listed = [scheme._hypotheses.tobytes() for scheme in sc.all_schemes(C, 2)]
    assert len(listed) == len(set(listed)) == sc.count_schemes(C, 2)


@pytest.mark.parametrize(
    ("n", "count"), [(1, 2), (2, 12), pytest.param(3, 744, marks=pytest.mark.bounds_checked), (4, 5_541_744)]
)
def test_maps_of_the_cube(n, count):
    """They are the unique sink orientations."""
    assert sc.count_representation_maps(sc.catalog.cube(n)) == count


def test_maps_are_the_schemes_of_a_maximum_class():
    C = sc.ConceptClass(sc.catalog.figure2().to_numpy()[::-1])
    maps = list(sc.representation_maps(C))
    assert len({r.tobytes() for r in maps}) == len(maps) == sc.count_schemes(C, 2)
    assert not any(paper.clashes(paper.as_map(C, r)) for r in maps)
    assert any((r == sc.unlabeled_scheme(C).representatives()).all() for r in maps)


def test_counting_and_the_solver_agree_on_5_points():
    for C in sc.maximal_classes(5, 2):
        assert bool(sc.count_schemes(C, 2)) == bool(sc.find_scheme(C, 2))


def test_refusals():
    with pytest.raises(sc.NotMaximumError):
        sc.representation_maps(sc.catalog.c5())
    with pytest.raises(sc.LimitError, match="at most 8 points"):
        sc.all_schemes(sc.catalog.thresholds(9), 1)
    with pytest.raises(sc.LimitError, match="time limit"):
        sc.count_schemes(sc.catalog.cube(5), 5, time_limit=0.01)
