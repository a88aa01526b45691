"""Every public call of the finite wing refuses bad arguments in our own words."""

import inspect
import re
from collections.abc import Iterator

import networkx as nx
import numpy as np
import pytest

import samplecomp as sc

PUBLIC = {
    f"{package.__name__}.{name}": getattr(package, name)
    for package in (sc, sc.bounds, sc.catalog, sc.plot)
    for name in package.__all__
    if callable(getattr(package, name))
}
ELSEWHERE = re.compile(r"samplecomp\.(formats|tables|plot\.fit)")  # These take files or models.
PUBLIC = {name: thing for name, thing in PUBLIC.items() if not ELSEWHERE.match(thing.__module__)}
FUNCTIONS = [name for name, thing in PUBLIC.items() if inspect.isfunction(thing)]

C = sc.catalog.thresholds(2)
SCHEME, GRAPH, SAMPLE = sc.unlabeled_scheme(C), sc.one_inclusion_graph(C), {"x1": 0}
OBJECTS = [C, C[0], SCHEME, GRAPH, GRAPH.peel(), sc.OneInclusionPredictor(sc.catalog.c5())]
METHODS = {
    f"{type(owner).__name__}.{name}": getattr(owner, name)
    for owner in OBJECTS
    for base in type(owner).__mro__
    if base in PUBLIC.values()
    for name in vars(base)
    if not name.startswith("_") and inspect.ismethod(getattr(owner, name))
}
CALLS = {name: PUBLIC[name] for name in FUNCTIONS if "show_progress" not in name} | METHODS
CALLS |= {kind.__name__: kind for kind in (sc.ConceptClass, sc.OneInclusionGraph, sc.OneInclusionPredictor)}

# A good value for each parameter that has no default, by its name.
GOOD = dict.fromkeys(["C", "A", "B", "given", "table", "other"], C) | dict.fromkeys(["x", "point"], "x1")
GOOD |= dict.fromkeys(["d", "k", "size", "a", "count", "errors"], 1) | {"n": 2, "m": 20, "row": 0}
GOOD |= dict.fromkeys(["delta", "epsilon", "loss"], 0.1) | dict.fromkeys(["concept", "source", "target"], 0)
GOOD |= dict.fromkeys(["points", "kept"], ("x1",)) | dict.fromkeys(["normals", "coordinates"], np.eye(2))
GOOD |= {"subject": SCHEME, "representatives": SCHEME, "sample": SAMPLE, "samples": [[0, 1]], "rows": [0]}
GOOD |= {"offsets": [0, 0], "bound": "binomial_tail", "code": "n2-b", "sets": [["x1"]], "G": nx.path_graph(2)}
GOOD |= {"family": sc.families.Intervals(1), "X": [1, 2], "y": [0, 1]}
GOOD |= {"folder": "census", "path": "out", "figure": None, "designs": None}
JUNK = [[[0, 1]], None, "junk", -1.5, np.zeros((2, 3)), {"a": [1]}, object()]
# Any value has a truth, and text would be an address to connect to.
UNTRIED = {"labeled", "proper", "plain", "closed", "corners", "wiring", "scheduler"}


@pytest.mark.parametrize("name", CALLS)
def test_junk_gives_a_result_or_our_own_error(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    parameters = inspect.signature(CALLS[name]).parameters
    good = {key: GOOD[key] for key, parameter in parameters.items() if parameter.default is parameter.empty}
    good |= {"n_jobs": 1} if "n_jobs" in parameters else {}
    escaped = []
    for key in parameters.keys() - UNTRIED:
        for junk in (junk for junk in JUNK if junk is not parameters[key].default):
            try:
                if isinstance(result := CALLS[name](**good | {key: junk}), Iterator):
                    next(result, None)
            except (sc.SampleCompError, FileNotFoundError):
                pass
            except Exception as error:
                escaped.append(f"{key}={junk!r}: {error!r}")
    assert escaped == []


@pytest.mark.parametrize(
    "name", [name for name in FUNCTIONS if "C" in inspect.signature(PUBLIC[name]).parameters]
)
def test_a_table_is_not_taken_for_a_class(name):
    parameters = inspect.signature(PUBLIC[name]).parameters
    good = {key: GOOD[key] for key, parameter in parameters.items() if parameter.default is parameter.empty}
    with pytest.raises(sc.SampleCompError, match="must be a ConceptClass"):
        PUBLIC[name](**good | {"C": [[0, 1]]})


@pytest.mark.parametrize(
    "call",
    [
        sc.catalog.cube,
        lambda k: sc.catalog.random_ample(3, k, k, k),
        lambda k: sc.sauer_bound(k, k),
        lambda k: sc.growth_function(C, k),
        lambda k: list(sc.shattered_sets(C, k)),
        lambda k: sc.largest_shattered_set(C, n_jobs=k),
        lambda k: sc.find_scheme(C, k, conflict_limit=k).scheme.size,
        lambda k: sc.maximal_classes(k, k),
        lambda k: sc.bounds.binomial_tail(1e6, k, k, 0.05),
        lambda k: sc.verify(SCHEME, samples=k, seed=k),
        lambda k: SCHEME.certificate(SAMPLE, k),
        C.index,
    ],
)
def test_one_rule_for_whole_numbers(call):
    assert call(2.0) == call(np.int8(2)) == call(2)
    for value in True, 2.5:
        with pytest.raises(sc.SampleCompError, match="whole number"):
            call(value)


@pytest.mark.parametrize("ending", [".csv", ".JSON", ".tex", ".npz.bz2"])
def test_no_writer_takes_another_formats_ending(tmp_path, ending):
    figure = sc.plot.compare_bounds(1, names=["stable"])
    for write in SCHEME.save, GRAPH.write, GRAPH.peel().write, lambda path: sc.plot.save(figure, path):
        with pytest.raises(sc.SampleCompError, match="cannot be written as"):
            write(tmp_path / f"out{ending}")
    assert list(tmp_path.iterdir()) == []
