"""The workbench for open problems"""

from functools import partial
from itertools import count, islice
from unittest.mock import patch

import numpy as np

import samplecomp as sc
from benchmarks.harness import Feature, Target, best_time
from samplecomp.sat import local_search
from samplecomp.sat.problem import Problem, Samples
from samplecomp.sat.solver import Budget, decide
from samplecomp.search import censuses
from samplecomp.search.maximal import maximal_tables
from samplecomp.search.truth_tables import to_class


def within(name, seconds, job):
    return Target(f"{name}, against {seconds:g} s", best_time(job, 1), seconds, at_most=1)


def decided(C, size, status):
    assert sc.find_scheme(C, size, time_limit=120).status == status


def by_itself(table):
    """The least sizes of one orbit of (6, 3), with no help from its restrictions."""
    samples = Samples.of(C := to_class(table, 6))
    sc.is_ample(C)
    for labeled, least in (False, 3), (True, 0):
        next(k for k in count(least) if decide(Problem(samples, k, labeled), Budget()) is not None)


def census_targets(rng):
    tables = rng.permutation(maximal_tables(6, 3)).tolist()

    def examine(some):
        for start in range(0, len(some), censuses.BATCH):
            censuses._examine(6, 3, [(0, table, None) for table in some[start : start + censuses.BATCH]])

    # The restrictions are settled once for the whole census, and their share of it is added.
    once = best_time(partial(censuses._restricted_sizes, np.array(tables, np.uint64), 6), 1)
    examine(tables[-50:])
    whole = best_time(partial(examine, tables[:4000]), 1) / 4000 + once / len(tables)
    with patch.object(censuses, "least_non_clashing_size", len):
        schemes = best_time(partial(examine, tables[:4000]), 1) / 4000 + once / len(tables)
    with patch.object(local_search, "applies", lambda problem: not problem.has_tight_set):
        floor = best_time(lambda: list(map(by_itself, tables[:2000])), 1) / 2000
    yield Target(
        "the schemes of an orbit of (6, 3), against a search of each by itself", schemes, floor, at_least=4
    )
    yield Target("the same with its non-clashing dimension, which the floor leaves out", whole, floor)


def sauer(C):
    return len(C) <= sc.sauer_bound(len(C.points), sc.vc_dimension(C))


def reach_targets():
    square, cycle = sc.catalog.c5().product(sc.catalog.c5()), sc.catalog.chen_cheng_tang()
    decided(sc.catalog.w6(), 3, "found")  # This loads the compiled code.
    yield within(
        "refuting size 3 for Chen, Cheng and Tang's class", 120, partial(decided, cycle, 3, "impossible")
    )
    yield within("finding size 5 for C5 times C5", 120, partial(decided, square, 5, "found"))
    upper = sc.smallest_scheme(square, labeled=True, time_limit=5).upper
    yield Target("the labeled size that 5 s reach for C5 times C5, against 3", upper, 3, at_most=1, unit="")


def instant_targets():
    singletons, two = sc.ConceptClass(np.eye(1000)), sc.ConceptClass([[0] * 128, [1] * 128])
    sc.maximality(sc.ConceptClass(np.eye(900)))
    yield within("`maximality` of 1,000 singletons", 0.2, partial(sc.maximality, singletons))
    yield within("`canonical_form` of two concepts on 128 points", 0.2, partial(sc.canonical_form, two))


def claim_target():
    search = partial(sc.find_counterexample, sauer, max_points=5)
    return within("Sauer's lemma on all 1.2 million orbits on up to 5 points, two workers", 60, search)


def targets(rng):
    yield from reach_targets()
    yield from instant_targets()
    yield from census_targets(rng)
    yield claim_target()


def features(rng, scale, folder):
    """Classes of dimension 2 on 4, 6 and 8 points for exact searches, and on 4, 19 and 62 for the rest."""
    n, seed = {0: 4, 1: 6, 10: 8}[scale], int(rng.integers(2**31))
    C, cells = (
        sc.catalog.random_maximal(n, 2, seed),
        sc.catalog.random_arrangement({0: 4, 1: 19, 10: 62}[scale], 2, seed),
    )
    sc.write_class(C, file := folder / "class.txt")
    (claim := folder / "claim.py").write_text("def predicate(C):\n    return len(C) > 0\n")
    yield Feature("`find_scheme`, stable and labeled", partial(sc.find_scheme, C, 2, True, stable=True))
    symmetric = sc.catalog.small_sets(n, 2)
    swap = sc.Isomorphism({"x1": "x2", "x2": "x1"}, frozenset())
    yield Feature("`find_scheme` under a symmetry", partial(sc.find_scheme, symmetric, 3, symmetries=[swap]))
    yield Feature("`non_clashing_dimension`", partial(sc.non_clashing_dimension, C))
    yield Feature("`non_clashing_dimension`, arrangement", partial(sc.non_clashing_dimension, cells))
    for kind in "maximum", "ample":
        yield Feature(f"`smallest_superclass`, {kind}", partial(sc.smallest_superclass, C, kind))
    yield Feature("`shift`", partial(sc.shift, cells))
    yield Feature("`corner_swaps`, the first 100", lambda: list(islice(sc.corner_swaps(cells), 100)))
    walker = sc.catalog.random_arrangement(n + 2, 3, seed)
    yield Feature("`fewest_corners`, a million moves", partial(sc.fewest_corners, walker, 10**6))
    yield Feature("`trace_recursion`", partial(sc.trace_recursion, cells))
    yield Feature("`peeling_scheme` with ties", partial(sc.peeling_scheme, cells, range(len(cells))))
    listed = {0: 4, 1: 11, 10: 14}[scale]
    yield Feature("`maximum_classes`, of 3, 551 and 7,741", partial(sc.maximum_classes, listed, 1))
    draws = 100 * scale or 1
    options = "--listed-points", 4, "--max-points", 6, "--draws", draws, "--jobs", 1
    yield Feature("command `counterexample`, 100 draws of each size", ["counterexample", claim, *options])
    yield Feature("command `derive ample-superclass`", ["derive", "ample-superclass", file])
    yield Feature("command `info --non-clashing`", ["info", file, "--non-clashing"])
