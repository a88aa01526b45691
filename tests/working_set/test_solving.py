import numpy as np

from samplecomp.working_set import grow, solve, spread, working_size

VALUES = np.random.default_rng(0).normal(size=50_000)


class Range:
    """The shortest interval that holds all values, of at most `longest`, with one end too far `inward`."""

    def __init__(self, longest=np.inf, inward=0.0):
        self.longest, self.inward, self.sizes = longest, inward, []

    def solve(self, rows, first):
        assert len(set(rows)) == len(rows) >= first
        self.sizes.append(len(rows))
        support = rows[[VALUES[rows].argmin(), VALUES[rows].argmax()]]
        low, high = VALUES[support]
        return None if high - low > self.longest else ((low + self.inward, high), support)

    def slack(self, solution):
        return np.minimum(VALUES - solution[0], solution[1] - VALUES)


def test_it_finds_the_solution_on_all_rows_from_few():
    outcome = solve(problem := Range(), np.array([0]), np.arange(5), 100)
    assert outcome.settled
    assert outcome.solution == (VALUES.min(), VALUES.max())
    assert outcome.support.tolist() == [VALUES.argmin(), VALUES.argmax()]
    assert max(problem.sizes) <= 2 + 100 + 25


def test_a_problem_with_no_solution():
    assert solve(Range(longest=6), np.arange(0), spread(len(VALUES), 20), 100) is None


def test_a_support_that_recurs_is_not_settled():
    assert not solve(Range(inward=1e-9), np.arange(0), np.arange(5), 100).settled


def test_the_working_set_fits_in_the_room_of_one_vector():
    assert all(d < working_size(m, d) <= m // d for m, d in [(10**6, 3), (10**7, 10), (10**6, 100)])


def test_a_growing_set_keeps_its_rows_in_place():
    seen = []

    def largest(rows):
        seen.append(rows.tolist())
        return VALUES[rows].max()

    assert grow(np.array([7]), largest, lambda top: np.flatnonzero(top < VALUES)[:1]) == VALUES.max()
    assert len(seen) > 3
    assert all(rows == seen[-1][: len(rows)] for rows in seen)
