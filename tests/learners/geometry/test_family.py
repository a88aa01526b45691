from itertools import combinations_with_replacement

import numpy as np
import pytest

from samplecomp.families import Balls, FromForbiddenLabelings, Linear
from samplecomp.learners import FamilyClassifier
from tests.learners import simulation
from tests.learners.contract import LearnerContract
from tests.learners.simulation import DELTA, failure_rate, in_ball


class TestBalls(LearnerContract):
    learner, concept = FamilyClassifier("balls"), staticmethod(in_ball)


@pytest.mark.parametrize("situation", ["rare noise", "noisy ties", "tiny"])
def test_the_bound_fails_no_more_often_than_delta(situation):
    outcomes = simulation.simulate(TestBalls.learner, *simulation.situations(in_ball)[situation])
    assert failure_rate(outcomes) <= DELTA


def test_a_clean_sample_keeps_the_familys_points_with_either_class_inside():
    X = np.random.default_rng(0).uniform(-1, 1, (300, 2))
    for inside, outside in "ab", "ba":
        model = FamilyClassifier(Balls(2)).fit(X, np.where(in_ball(X), inside, outside))
        assert (model.inside_, model.certificate().theorem) == (inside, "wait_and_judge")
        assert model.support_.tolist() == sorted(Balls(2).support(X, in_ball(X)))


def test_intervals_make_the_fewest_errors():
    rng = np.random.default_rng(0)
    ends = np.array(list(combinations_with_replacement(range(11), 4)))
    for _ in range(10):
        x, y = rng.integers(10, size=40), rng.integers(2, size=40)
        errors = ((ends[:, :, None] <= x).sum(axis=1) % 2 != y).sum(axis=1)
        model = FamilyClassifier("intervals:2").fit(x[:, None], y)
        assert np.sum(model.predict(x[:, None]) != y) == (errors if model.inside_ else 40 - errors).min()


@pytest.mark.parametrize(
    "family",
    [
        FromForbiddenLabelings(lambda three: [1, 0, 1], [9.0, 8.0]),
        Linear(lambda X: np.c_[np.sin(X), np.cos(X)], dimension=2),
    ],
    ids=repr,
)
def test_your_own_family_sets_noise_aside(family):
    rng = np.random.default_rng(0)
    X = rng.uniform(-3, 3, (300, 1))
    truth = abs(X[:, 0] - 0.5) < np.pi / 2
    model = FamilyClassifier(family).fit(X, truth ^ (rng.random(300) < 0.08))
    assert model.score(X, truth) > 0.98
    assert model.certificate().theorem == "binomial_tail"
    assert len(model.support_) <= 2
