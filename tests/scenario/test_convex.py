"""`solve` and `trade_off` on the ways in which users write a program, and on programs that have no answer."""

import pickle
import subprocess
import sys
import tracemalloc

import cvxpy as cp
import dask.array as da
import numpy as np
import pandas as pd
import pytest

from samplecomp import SampleCompError, bounds
from samplecomp.scenario import InfeasibleError, solve, trade_off
from tests.scenario.programs import PROGRAMS

S = np.random.default_rng(0).normal(size=(300, 3))
x, t, P = cp.Variable(2), cp.Variable(), cp.Variable((2, 2), symmetric=True)
LEAST = cp.Minimize(t)


def matrix(s):
    return np.outer(s[:2], s[:2])


# For each way of writing constraints, the fixed ones that go with it.
FORMS = {
    "one constraint, not in a list": (lambda S: cp.abs(S[:, :2] @ x - S[:, 2]) <= t, []),
    "rows on the second axis": (lambda S: [S[:, :2].T - x[:, None] <= t], [cp.sum(x) == 0]),
    "a loop": (lambda S: [cp.norm(s[:2] - x) <= t for s in S], []),
    "two loops": (lambda S: [s[0] <= t + x[0] for s in S] + [s[1] <= t - x[0] for s in S], []),
    "a generator of pairs": (lambda S: ((s[0] <= t + x[0], s[1] <= t - x[0]) for s in S), []),
    "flattened": (lambda S: [S.ravel() <= t], []),
    "a cone": (lambda S: [cp.SOC(t * np.ones(len(S)), S[:, :2] - x[None, :], axis=1)], []),
    "matrices": (lambda S: [P >> matrix(s) for s in S], [cp.trace(P) <= t]),
    "a stack of matrices": (lambda S: [P - S[:, :2, None] * S[:, None, :2] >> 0], [cp.trace(P) <= t]),
    "logarithms": (lambda S: [cp.log(t - S[:, 0]) >= S[:, 1]], []),
    "an implied domain": (lambda S: [cp.inv_pos(t - 5 * S[:, 0]) <= 100 + S[:, 1]], []),
    "a domain for all rows": (lambda S: [S[:, 0] + cp.power(x[0], 3) + x[0] <= t], []),
    "not every row": (lambda S: [s[1] <= t for s in S if s[0] > 0], []),
    "not the first row": (lambda S: [s[1] <= t for s in S if s[0] < 0], []),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("penalty", [None, 0.3])
def test_each_form_gives_the_optimum_of_one_solve(form, penalty):
    constraints, fixed = FORMS[form]
    rows = S[:300] if "logarithm" in form or "domain" in form else S[:70]
    design = solve(LEAST, constraints, rows, fixed, penalty=penalty)
    assert t.value == design.value == design.solution[t]
    assert 0 < len(design.support) < 20
    if penalty is None:
        given = constraints(rows)
        every = [given] if isinstance(given, cp.Constraint) else list(np.ravel(list(given)))
        assert design.value == pytest.approx(cp.Problem(LEAST, fixed + every).solve(cp.CLARABEL), abs=1e-5)
    else:
        assert design.value < solve(LEAST, constraints, rows, fixed).value + 1e-6


def test_a_stack_of_matrices_is_penalised_as_the_loop_is():
    loop, stack = (
        solve(LEAST, FORMS[form][0], S[:70], FORMS[form][1], penalty=0.3)
        for form in ("matrices", "a stack of matrices")
    )
    assert (loop.value, loop.support.tolist()) == (pytest.approx(stack.value), stack.support.tolist())
    least = [np.linalg.eigvalsh(P.value - matrix(s))[0] for s in S[:70]]
    assert stack.violated.tolist() == np.flatnonzero(np.less(least, -stack.tolerance)).tolist() != []


def test_a_penalty_gives_the_optimum_of_one_solve_with_a_slack_for_each_row():
    rows, paid = np.random.default_rng(1).normal(size=(2000, 3)), cp.Variable(2000, nonneg=True)
    design = solve(LEAST, FORMS["one constraint, not in a list"][0], rows, penalty=1 / 100.5)
    excess = abs(rows[:, :2] @ x.value - rows[:, 2]) - t.value
    assert design.violated.tolist() == np.flatnonzero(excess > design.tolerance).tolist()
    assert design.support.tolist() == np.flatnonzero(excess > -1e-6).tolist()
    relaxed = [cp.abs(rows[:, :2] @ x - rows[:, 2]) <= t + paid]
    cp.Problem(cp.Minimize(t + cp.sum(paid) / 100.5), relaxed).solve(cp.CLARABEL)
    assert design.value == pytest.approx(t.value)


@pytest.mark.parametrize("scale", [1e-4, 1e3, 1e6])
def test_other_units_give_the_same_optimum(scale):
    program = PROGRAMS["continuous"]
    plain, scaled = program.solve(S), program.solve(S * [1, 1, scale])
    assert scaled.value == pytest.approx(scale * plain.value, rel=1e-4)
    assert set(plain.support) <= set(scaled.support)
    assert len(scaled.support) <= 8
    assert program.excess(S * [1, 1, scale]).max() <= scaled.tolerance
    assert f"above {scaled.tolerance:g}" in str(scaled.certificate())


def test_a_rare_scenario_bounds_the_program():
    rows = np.zeros((5000, 2))
    rows[1234] = 1, 7
    design = solve(cp.Maximize(t), lambda S: [S[:, 0] * t <= S[:, 1]], np.add(rows, [0, 1]))
    assert (design.value, design.support.tolist()) == (pytest.approx(8), [1234])


def test_no_scenario_need_matter():
    design = solve(LEAST, lambda S: [S[:, 0] <= t], S, [t >= 50])
    assert (design.value, design.support.tolist()) == (pytest.approx(50), [])
    assert design.certificate(0.01).risk_bound == bounds.wait_and_judge(300, 0, 0.01)


def test_every_container_gives_the_same_design(tmp_path):
    np.save(tmp_path / "S.npy", cube := np.random.default_rng(2).integers(999, size=(900, 2, 2)))
    sources = (
        cube,
        np.load(tmp_path / "S.npy", mmap_mode="r"),
        da.from_array(cube, (200, 1, 2)),
        cube.tolist(),
    )
    expected = [int(cube.sum(axis=(1, 2)).argmax())]
    for source in sources:
        assert solve(LEAST, lambda S: [S.sum(axis=(1, 2)) <= t], source).support.tolist() == expected
    frame = pd.DataFrame({"load": cube.sum(axis=(1, 2)), "town": "Ely"}, index=np.arange(900)[::-1])
    assert solve(LEAST, lambda S: [S["load"].to_numpy() <= t], frame).support.tolist() == expected
    records = frame.to_dict("records")
    assert solve(LEAST, lambda S: [s["load"] <= t for s in S], records).support.tolist() == expected


def test_a_memory_map_is_not_copied(tmp_path):
    np.save(tmp_path / "S.npy", np.random.default_rng(3).normal(size=(400_000, 20)))
    rows = np.load(tmp_path / "S.npy", mmap_mode="r")
    tracemalloc.start()
    solve(LEAST, lambda S: [S[:, :2] @ x + S[:, -1] <= t], rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6 * 8 * len(rows)


def test_an_infeasible_program_names_a_least_conflict():
    def constraints(S):
        return [S[:, :2] @ x <= S[:, 2] + 2]

    with pytest.raises(InfeasibleError, match="pass `penalty`") as caught:
        solve(cp.Minimize(x[0]), constraints, S)
    conflict = pickle.loads(pickle.dumps(caught.value)).scenarios
    statuses = [
        (problem := cp.Problem(cp.Minimize(0), constraints(S[rows])), problem.solve(cp.HIGHS))[0].status
        for rows in [conflict, *(np.delete(conflict, i) for i in range(len(conflict)))]
    ]
    assert statuses == ["infeasible"] + ["optimal"] * len(conflict)
    assert len(solve(cp.Minimize(x[0]), constraints, S, penalty=1).violated)
    with pytest.raises(InfeasibleError, match="`fixed` conflict"):
        solve(LEAST, lambda S: [S[:, 0] <= t], S, [t >= 1, t <= 0])


def above(S):
    return [S[:, 0] <= t]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"objective": cp.Maximize(t)}, "unbounded, even with every scenario"),
        ({"penalty": 1e-3}, "raise `penalty`"),
        ({"fixed": [t == cp.Variable(integer=True)]}, "integer and boolean .* `scenario.pick`"),
        ({"fixed": [t >= cp.Variable(boolean=True)]}, "`scenario.pick`"),
        ({"fixed": [cp.FiniteSet(t, [1, 9])]}, "`scenario.pick`"),
        ({"constraints": lambda S: [S[:, 0] <= cp.square(t)]}, "not convex"),
        ({"constraints": lambda S: [S[:, 0] <= t + cp.Variable(len(S), nonpos=True)]}, "new variables"),
        ({"constraints": lambda S: [S[:, 0].mean() <= t]}, "an entry for each scenario"),
        ({"constraints": lambda S: [*above(S), t >= 0]}, "in `fixed`"),
        ({"constraints": lambda S: [S[:, 0] - S[:, 0].mean() <= t]}, "that scenario alone"),
        ({"constraints": lambda S: [np.sort(S[:, 0]) <= t]}, "that scenario alone"),
        ({"constraints": lambda S: [s[0] / len(S) <= t for s in S]}, "that scenario alone"),
        ({"constraints": lambda S: [True]}, "CVXPY constraints"),
        ({"constraints": lambda S: None}, "CVXPY constraints"),
        ({"constraints": above(S)}, "a function"),
        ({"constraints": lambda S: [S[:, 0] <= t + cp.Parameter()]}, "CVXPY cannot take|new variables"),
        ({"constraints": lambda S: [1e300 * S[:, 0] <= 1e-300 * t]}, "nearer to 1"),
        ({"objective": t}, "Minimize"),
        ({"scenarios": 1e-9 * S}, "would hide real violations"),
        ({"scenarios": (S, S[:, 0])}, "a tuple of arrays"),
        ({"scenarios": []}, "at least one"),
        ({"scenarios": "file.csv"}, "an array"),
        ({"scenarios": np.where(np.arange(300)[:, None] == 7, np.nan, S)}, "scenario 7, counting from 0"),
        ({"penalty": 0}, "above 0"),
        ({"penalty": 1, "discard": 1}, "not both"),
        ({"discard": 300}, "from 0 to 299"),
        ({"tolerance": -1}, "`tolerance`"),
    ],
)
def test_what_has_no_certificate_is_refused(changes, cause):
    with pytest.raises(SampleCompError, match=cause):
        solve(**{"objective": LEAST, "constraints": above, "scenarios": S} | changes)


def test_a_variable_of_few_scenarios_keeps_no_value_from_before():
    rare = cp.Variable(value=99.0)

    def constraints(S):
        return [s[0] <= (rare if s[1] > 2 else t) for s in S]

    with pytest.raises(SampleCompError, match="bound it in `fixed`"):
        solve(LEAST, constraints, S)
    assert rare in solve(LEAST, constraints, S, [rare <= 9]).solution


@pytest.mark.parametrize("options", [{}, {"penalty": 0.019}, {"discard": 9}], ids=str)
def test_a_coarse_tolerance_changes_only_what_is_called_a_violation(options):
    """An early stop would leave a support that depends on the rows that the search happened to start from."""
    program = PROGRAMS["continuous"]
    rows = program.atoms[:3000]
    exact, coarse = program.solve(rows, **options), program.solve(rows, tolerance=1, **options)
    assert (coarse.support.tolist(), coarse.value) == (exact.support.tolist(), exact.value)
    assert coarse.violated.tolist() == np.flatnonzero(program.excess(rows) > coarse.tolerance).tolist()
    assert coarse.tolerance == 1
    with pytest.raises(SampleCompError, match="no proved lower bound"):
        coarse.risk_interval(nondegenerate=True)


def test_small_numbers_take_a_small_tolerance():
    assert solve(LEAST, above, 1e-9 * S, tolerance=1e-12).value == pytest.approx(1e-9 * S[:, 0].max(), 1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_the_smallest_ellipsoid_is_found_though_long_steps_stall(seed):
    rows, center = np.random.default_rng(seed).normal(size=(5000, 3)) * [1, 5, 20], cp.Variable((1, 3))
    A = cp.Variable((3, 3), PSD=True)
    solve(cp.Maximize(cp.log_det(A)), lambda S: [cp.norm(S @ A - center, axis=1) <= 1], rows)
    assert np.linalg.norm(rows @ A.value - center.value, axis=1).max() == pytest.approx(1)


def test_a_failed_solve_is_our_error(monkeypatch):
    def fail(*arguments, **options):
        raise cp.SolverError

    monkeypatch.setattr(cp.Problem, "solve", fail)
    with pytest.raises(SampleCompError, match="the solver failed"):
        solve(LEAST, above, S)


def test_the_curve_pays_for_the_choice():
    designs, tops = trade_off(LEAST, above, S, penalty=[1 / 5.5], discard=[20, 0, 3]), np.sort(S[:, 0])[::-1]
    assert [design.value for design in designs] == pytest.approx(tops[[5, 20, 0, 3]])
    for design, count in zip(designs, [5, 20, 0, 3], strict=True):
        assert len(design.violated) == count
        assert design.certificate(0.04).risk_bound == bounds.wait_and_judge(300, count + 1, 0.01)
        assert design.certificate(0.08, choices=2).risk_bound == design.certificate(0.04).risk_bound
        design.assign()
        assert t.value == design.value
    assert designs[1].discarded.tolist() == solve(LEAST, above, S, discard=20).discarded.tolist()
    for wrong in {}, {"penalty": 0.5}, {"discard": "12"}:
        with pytest.raises(SampleCompError, match="a list"):
            trade_off(LEAST, above, S, **wrong)


def test_a_lower_end_needs_the_users_word_and_no_evidence_against_it():
    design = solve(LEAST, above, S, penalty=1 / 30.5)
    assert design.risk_interval(0.01, nondegenerate=True) == bounds.wait_and_judge_interval(300, 31, 0.01)
    with pytest.raises(SampleCompError, match="nondegenerate=True"):
        design.risk_interval()
    for design in solve(LEAST, above, S.clip(max=1)), solve(LEAST, above, S, discard=3):
        with pytest.raises(SampleCompError, match="no proved lower bound"):
            design.risk_interval(nondegenerate=True)


def test_scenarios_that_are_only_near_their_boundary_do_not_raise_the_lower_end():
    """On this scale the 21 highest scenarios pass for active, though only the highest is."""
    rows, idle = np.arange(1000)[:, None] * 4.9e-8, cp.Variable(40)
    design = solve(cp.Minimize(t + cp.sum_squares(idle)), above, rows)
    lower, upper = (bounds.wait_and_judge_interval(1000, k, 0.05) for k in (1, 21))
    assert design.risk_interval(nondegenerate=True) == (lower[0], upper[1])
    assert upper[0] > 0.005


def test_only_solving_needs_cvxpy():
    script = """
import sys
sys.modules["cvxpy"] = None
import samplecomp as sc
sc.scenario.pick(max, lambda top, S: S - top, [1, 2, 3])
try:
    sc.scenario.solve(None, None, [1])
except sc.MissingExtraError as error:
    print(error)
"""
    assert ".[scenario]" in subprocess.check_output([sys.executable, "-c", script], text=True)


@pytest.mark.parametrize("unit", [1e-12, 1e12])
@pytest.mark.parametrize("penalty", [None, 0.05])
def test_the_unit_of_the_cost_changes_nothing(unit, penalty):
    band = FORMS["one constraint, not in a list"][0]
    plain, scaled = (solve(cp.Minimize(u * t), band, S, penalty=penalty and u * penalty) for u in (1, unit))
    assert scaled.value / unit == pytest.approx(plain.value)
    assert scaled.certificate() == plain.certificate()
