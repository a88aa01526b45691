"""The hypotheses of the bound, against their definitions, and the bound against known risks."""

import numpy as np
import pytest

from samplecomp import bounds
from samplecomp.scenario.model import Model
from samplecomp.scenario.scenarios import Scenarios
from samplecomp.scenario.support import Search, after_discarding
from tests.scenario.programs import PROGRAMS, halfspaces

DELTA = 0.1
WAYS = {"plain": {}, "penalty": {"penalty": 0.19}, "discard": {"discard": 5}}


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_optimum_is_that_of_one_solve_on_all_scenarios(name):
    program = PROGRAMS[name]
    design = program.solve(S := program.draw(np.random.default_rng(1), 1500))
    assert program.excess(S).max() <= design.tolerance <= 1e-7
    assert len(design.support) <= 20
    assert design.value == pytest.approx(program.direct(S), abs=1e-7)


@pytest.mark.parametrize("penalty", [None, 0.19])
@pytest.mark.parametrize("name", PROGRAMS)
def test_deleting_other_rows_changes_neither_the_support_nor_the_solution(name, penalty):
    program, rng = PROGRAMS[name], np.random.default_rng(2)
    rows = Scenarios(program.draw(rng, 400))
    model = Model(program.objective, program.constraints, program.fixed, rows, None)
    model.penalty = penalty
    found = Search(model, rows).support()
    others = np.setdiff1d(np.arange(len(rows)), found.rows)
    assert np.isin(found.violated, found.rows).all()
    for share in (0.5, 0.95, 1):
        again = Search(model, rows, others[rng.random(len(others)) < share]).support()
        assert again.rows.tolist() == found.rows.tolist()
        for variable, value in found.answer.solution.items():
            assert np.array_equal(again.answer.solution[variable], value)


@pytest.mark.parametrize("name", ["continuous", "ties", "free variables"])
def test_moving_other_rows_inside_changes_no_stage_of_discarding(name):
    program = PROGRAMS[name]
    S = program.draw(np.random.default_rng(3), 200)

    def stages(S):
        model = Model(program.objective, program.constraints, program.fixed, Scenarios(S), None)
        [(_, support, gone)] = after_discarding(model, Scenarios(S), [10])
        return support.tolist(), gone.tolist()

    support, gone = stages(S)
    assert len(gone) == 10
    assert stages(np.where(np.isin(np.arange(200), support)[:, None], S, 0.0)) == (support, gone)


def simulate(program, runs, **options):
    rng = np.random.default_rng(4)
    designs = [program.solve(program.draw(rng, 60), **options) for _ in range(runs)]
    return designs, np.array(list(map(program.risk, designs)))


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", ["continuous", "repeats", "ties", "a rare column", "no objective"])
def test_the_certificate_holds(name, way):
    designs, risks = simulate(PROGRAMS[name], 10, **WAYS[way])
    certified = np.array([design.certificate(DELTA).risk_bound for design in designs])
    assert np.mean(risks > certified) <= DELTA
    assert certified.mean() < 0.5


def test_counting_only_the_active_scenarios_fails():
    """The controls: discarded scenarios are not counted, nor those picked where the optimum is not unique."""
    designs, risks = simulate(PROGRAMS["continuous"], 8, discard=30)
    last = [len(design.support) - len(design.discarded) for design in designs]
    assert np.mean(risks > [bounds.wait_and_judge(60, k, DELTA) for k in last]) > 0.5
    assert all(risks < [design.certificate(DELTA).risk_bound for design in designs])
    normals = np.random.default_rng(5).normal(size=(5000, 12))
    designs, risks = simulate(halfspaces(np.c_[normals, 4 * normals.sum(axis=1) + normals[::-1, 0] ** 2]), 8)
    assert np.mean(risks > bounds.wait_and_judge(60, 0, DELTA)) > 0.5
    assert all(risks < [design.certificate(DELTA).risk_bound for design in designs])


def test_the_interval_holds_and_is_refused_where_it_would_not():
    designs, risks = simulate(PROGRAMS["continuous"], 25, penalty=1 / 15.5)
    lower, upper = np.array([design.risk_interval(DELTA, nondegenerate=True) for design in designs]).T
    assert np.mean((risks < lower) | (risks > upper)) <= DELTA
    assert lower.min() > 0.1
    # The control: where many scenarios tie at the top, the risk is 0 however many are discarded.
    clipped = PROGRAMS["clipped"]
    design = clipped.solve(np.full((200, 3), 9.0), discard=30)
    assert clipped.risk(design) == 0 < bounds.wait_and_judge_interval(200, len(design.support), DELTA)[0]
    with pytest.raises(ValueError, match="no proved lower bound"):
        design.risk_interval(nondegenerate=True)
