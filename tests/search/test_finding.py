from itertools import combinations, permutations
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import samplecomp as sc
from benchmarks.search_floors import direct_search
from samplecomp.sat import solver as solving
from samplecomp.schemes import storage
from samplecomp.schemes.stable import StableScheme
from samplecomp.search import finding
from tests.search.literal import bijections_exist, classes, is_stable, rows, stable_scheme_exists


@settings(max_examples=150)
@given(classes(), st.integers(0, 2), st.booleans(), st.booleans(), st.sampled_from([0, 1000]))
def test_agrees_with_the_direct_encoding(C, size, labeled, proper, symmetry_after):
    with patch.object(solving, "SYMMETRY_AFTER", symmetry_after):
        result = sc.find_scheme(C, size, labeled, proper)
    assert result.status == direct_search(C, size, labeled, proper)
    assert bool(result) == (result.scheme is not None) == (result.status == "found")
    if result:
        assert sc.verify(result.scheme)
        assert result.scheme.size <= size
        assert result.scheme.labeled == labeled
        assert not proper or rows(
            sc.ConceptClass._from_words(result.scheme._hypotheses, len(C.points))
        ) <= rows(C)


@pytest.mark.parametrize("proper", [False, True])
def test_every_maximal_class_of_dimension_2_on_5_points_against_the_direct_encoding(proper):
    for C in sc.maximal_classes(5, 2):
        assert sc.find_scheme(C, 2, proper=proper).status == direct_search(C, 2, proper=proper)


def test_known_least_sizes():
    c5, figure3 = sc.catalog.c5(), sc.catalog.figure3()
    assert [sc.smallest_scheme(c5, labeled).size for labeled in (False, True)] == [3, 2]
    assert sc.smallest_scheme(figure3).size == 2
    assert sc.unlabeled_scheme(figure3).size == 2


@settings(max_examples=40)
@given(classes(most=3), st.booleans(), st.booleans())
def test_least_size(C, labeled, proper):
    result = sc.smallest_scheme(C, labeled, proper)
    assert result.size == result.lower == result.upper
    assert sc.verify(result.scheme)
    assert not result.size or direct_search(C, result.size - 1, labeled, proper) == "impossible"


@pytest.mark.bounds_checked
def test_halls_class(hall):
    assert sc.verify(sc.find_scheme(hall, 3).scheme)


def test_scheme_keeps_names_and_saves(tmp_path):
    C = sc.ConceptClass(sc.catalog.figure3().to_numpy(), "abcd")
    scheme = sc.find_scheme(C, 2).scheme
    scheme.save(tmp_path / "s.npz")
    loaded = sc.load_scheme(tmp_path / "s.npz")
    assert sc.verify(loaded)
    assert all(loaded.compress(c) == scheme.compress(c) <= set("abcd") for c in C)


def test_corner_cases():
    assert sc.find_scheme(sc.ConceptClass(np.zeros((1, 0))), 0).scheme.size == 0
    assert sc.verify(sc.find_scheme(sc.ConceptClass([[1, 0, 1]]), 0).scheme)
    assert sc.verify(sc.find_scheme(sc.catalog.cube(2), 99).scheme)


@pytest.mark.parametrize(("n", "d"), [(5, 2), (6, 3)])
def test_order_of_the_rows_does_not_matter(n, d):
    C = sc.catalog.random_maximal(n, d, 1)
    first, second = (
        sc.find_scheme(D, d, conflict_limit=5000).scheme for D in (C, sc.ConceptClass(C.to_numpy()[::-1]))
    )
    assert all(first.compress(c) == second.compress(c) for c in C)


@pytest.mark.parametrize(
    "arguments",
    [{"size": -1}, {"size": 1.5}, {"size": "2"}, {"size": True}, {"time_limit": -1}, {"time_limit": np.nan},
     {"conflict_limit": -1}, {"C": [[0, 1]]}, {"C": sc.ConceptClass(np.zeros((0, 2)))}],
)  # fmt: skip
def test_bad_arguments(arguments):
    with pytest.raises(sc.SampleCompError):
        sc.find_scheme(**{"C": sc.catalog.c5(), "size": 2} | arguments)


def test_every_maximal_class_of_dimension_3_on_5_points_against_plain_counting():
    # `bijections_exist` refutes each of these, but takes half a second for each. So only one is put to it.
    tables = "fc9ba7d7 3ff57eee 56fefe3f 3fb56eff 7f786eff b5c7bbff b7abc7ff be375eff"
    refuted = [sc.census_class(f"n5-{table}") for table in tables.split()]
    assert not bijections_exist(refuted[0], 3)
    for C in sc.maximal_classes(5, 3):
        expected = not any(sc.is_isomorphic(C, D) for D in refuted) and bijections_exist(C, 3)
        assert sc.find_scheme(C, 3).status == ("found" if expected else "impossible")


@settings(max_examples=40)
@given(classes(), st.integers(1, 2), st.booleans())
def test_stable_schemes_against_the_definition(C, size, labeled):
    result = sc.find_scheme(C, size, labeled, stable=True)
    assert bool(result) == stable_scheme_exists(C, size, labeled)
    if result:
        assert result.scheme.stable
        assert is_stable(result.scheme)
        assert sc.verify(result.scheme)


def test_stability_can_cost_a_point_and_is_saved(tmp_path):
    C = sc.catalog.cube(3)
    assert sc.find_scheme(sc.catalog.cube(4), 2, labeled=True)
    scheme = sc.smallest_scheme(C, labeled=True, stable=True).scheme
    assert stable_scheme_exists(C, scheme.size, True)
    assert not stable_scheme_exists(C, scheme.size - 1, True)
    scheme.save(tmp_path / "s.npz")
    loaded = StableScheme.load(storage.read(tmp_path / "s.npz"))
    assert loaded.stable
    assert is_stable(loaded)
    assert sc.verify(sc.load_scheme(tmp_path / "s.npz"))


def respects(scheme, g):
    """Whether the image of each kept set has the image of its hypothesis. The scheme is unlabeled."""
    return all(
        scheme.reconstruct({g.points[x] for x in kept})[g.points[y]] == label ^ (y in g.flipped)
        for k in range(scheme.size + 1)
        for kept in combinations(scheme.points, k)
        for y, label in scheme.reconstruct(kept).items()
    )


@pytest.mark.parametrize(
    "C", [sc.catalog.figure2(), sc.catalog.small_sets(4, 1), sc.catalog.small_sets(3, 2)], ids=repr
)
def test_imposed_symmetries_against_all_schemes(C):
    size, answers = sc.vc_dimension(C), set()
    schemes = list(sc.all_schemes(C, size))
    for order in permutations(C.points):
        g = sc.Isomorphism(dict(zip(C.points, order, strict=True)), frozenset())
        if rows(C.restrict(order)) == rows(C):
            result = sc.find_scheme(C, size, symmetries=[g])
            assert bool(result) == any(respects(scheme, g) for scheme in schemes)
            assert respects(result.scheme, g) if result else "respects the symmetries" in result.reason
            answers.add(result.status)
    assert "found" in answers


def test_a_symmetry_that_flips_a_point_can_leave_a_label_open():
    C, flip = sc.ConceptClass([[0, 0], [1, 1]]), frozenset({"x1", "x2"})
    both = [sc.Isomorphism({}, flip)]
    assert sc.find_scheme(C, 2, symmetries=both).status == "impossible"
    assert sc.verify(sc.find_scheme(C, 1, labeled=True, symmetries=both).scheme)


@pytest.mark.parametrize(
    ("symmetry", "message"),
    [
        (sc.Isomorphism({"x1": "x2", "x2": "x1"}, frozenset()), "no symmetry: it takes"),
        (sc.Isomorphism({"x1": "x2"}, frozenset()), "another image"),
        (sc.Isomorphism({"x1": "y"}, frozenset()), "unknown point"),
        ({"x1": "x2"}, "an Isomorphism"),
    ],
)
def test_what_is_no_symmetry(symmetry, message):
    with pytest.raises(sc.SampleCompError, match=message):
        sc.find_scheme(sc.catalog.c5(), 3, symmetries=[symmetry])


def test_the_upper_end_falls_while_the_lower_one_is_stuck():
    def stuck_at_2(problem, options, search=finding.search):
        for _ in range(200 * (problem.size == 2)):
            yield 10**4
        if problem.size == 2:
            raise KeyboardInterrupt
        return (yield from search(problem, options))

    C = sc.catalog.c5().product(sc.catalog.cube(2))
    with patch.object(finding, "search", stuck_at_2):
        result = sc.smallest_scheme(C, labeled=True)
    assert (result.status, result.lower, result.upper) == ("unknown", 2, 3)
    assert sc.verify(result.scheme)
