"""Pick-to-Learn around a user's solver."""

import numpy as np
import pytest

from samplecomp import SampleCompError, bounds
from samplecomp.scenario import pick

DELTA = 0.1


def cells(S):
    """A solver that is not convex and learns its rows by heart: the set of cells that they lie in."""
    return np.unique(S // 1)


def is_elsewhere(known, S):
    return ~np.isin(S // 1, known)


def test_each_round_adds_the_worst_scenarios():
    S, seen = np.random.default_rng(0).random(500), []

    def solver(given):
        seen.append(set(given))
        return len(given) / 10

    design = pick(solver, lambda level, S: S - level, S, batch_size=2, max_rounds=3)
    ranked = [value for value in sorted(S, reverse=True) if value not in seen[0]]
    assert seen[:4] == [seen[0] | set(ranked[:count]) for count in (0, 2, 4, 6)]
    certificate, others = design.certificate(), np.delete(S, design.support)
    assert (certificate.kept, certificate.errors) == (7, np.sum(others > 0.7))
    assert certificate.risk_bound == bounds.wait_and_judge(500, 7 + certificate.errors, 0.05)


def test_changing_other_scenarios_changes_no_pick():
    S = np.random.default_rng(1).exponential(8, 400)
    design = pick(cells, is_elsewhere, S)
    first = pick(cells, is_elsewhere, S, max_rounds=0).support
    changed = np.where(np.isin(np.arange(400), design.support), S, S[first])
    assert pick(cells, is_elsewhere, changed).support.tolist() == design.support.tolist()


@pytest.mark.parametrize("options", [{}, {"max_rounds": 5}, {"start": 9, "batch_size": 4}], ids=str)
@pytest.mark.parametrize("spread", [0.2, 5, 25], ids=["ties", "repeats", "by heart"])
def test_the_certificate_holds(spread, options):
    rng, edges = np.random.default_rng(2), np.arange(2000)
    designs = [pick(cells, is_elsewhere, rng.exponential(spread, 150), **options) for _ in range(40)]
    masses = np.exp(-edges / spread) - np.exp(-(edges + 1) / spread)
    risks = np.array([masses[is_elsewhere(design.solution, edges)].sum() for design in designs])
    assert np.mean(risks > [design.certificate(DELTA).risk_bound for design in designs]) <= DELTA
    if spread == 25:  # The control takes the scenarios that were not picked for a test set.
        tested = [(each.m - each.kept, each.errors) for each in (design.certificate() for design in designs)]
        assert "max_rounds" in options or np.mean(risks > [bounds.held_out(*n, DELTA) for n in tested]) > 0.9


def test_scenarios_of_any_type_and_violations_of_several_numbers():
    words = ["a" * n for n in range(1, 200)]
    design = pick(lambda S: max(map(len, S)), lambda room, S: [[-1, len(s) - room] for s in S], words)
    assert (design.solution, design.value, design.violated.tolist()) == (199, None, [])
    assert pick(max, lambda top, S: top < S, np.arange(9), tolerance=5).solution == 8
    failed = pick(max, lambda top, S: np.where(S == 3, np.nan, S - top), np.arange(9))
    assert failed.violated.tolist() == [3]
    for call in design.assign, lambda: design.risk_interval(nondegenerate=True):
        with pytest.raises(SampleCompError, match=r"[pP]ick"):
            call()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"solve": lambda S, rng=np.random.default_rng(0): S.max() + rng.random()}, "deterministic"),  # noqa: B008
        ({"violation": lambda top, S: S - S.mean() - top}, "by itself"),
        ({"violation": lambda top, S: (S - top).max()}, "for each of the 100 scenarios"),
        ({"violation": lambda top, S: None}, "for each"),
        ({"solve": 3}, "a function"),
        ({"batch_size": 0}, "`batch_size`"),
        ({"start": 0}, "`start`"),
    ],
)
def test_what_has_no_certificate_is_refused(changes, cause):
    with pytest.raises(SampleCompError, match=cause):
        pick(**{"solve": max, "violation": lambda top, S: S - top, "scenarios": np.arange(100.0)} | changes)
