"""What Python works out for the explorer."""

import json
import re
import subprocess
import sys
from itertools import product

import numpy as np
import pytest

import samplecomp as sc
from samplecomp import catalog, plot


def data_of(explorer):
    return json.loads(re.search('type="application/json">(.*?)</script>', explorer.html)[1])


@pytest.mark.parametrize(
    "build",
    [
        lambda: sc.unlabeled_scheme(catalog.random_arrangement(6, 2, 1)),
        lambda: sc.unlabeled_scheme(catalog.c5(), "halving"),
        lambda: sc.labeled_scheme(catalog.c5()),
        lambda: sc.unlabeled_scheme(sc.ConceptClass([[0, 1, 1]])),
        lambda: sc.unlabeled_scheme(catalog.cube(2)),
    ],
)
def test_the_diagram_has_the_answer_to_every_sample(build):
    scheme = build()
    points, diagram = scheme.points, data_of(plot.explore(scheme))["diagram"]

    def mask(some):
        return sum(1 << points.index(x) for x in some)

    for digits in product(range(3), repeat=len(points)):
        node, sample = diagram[-1], {x: digit - 1 for x, digit in zip(points, digits, strict=True) if digit}
        while isinstance(node, list):
            node = diagram[node[1 + digits[node[0]]]]
        try:
            rebuilt = scheme.reconstruct(kept := scheme.compress(sample))
        except sc.UnrealizableSampleError as error:
            expected = {"forbidden": mask(error.witness)}
        else:
            row = next((i for i, c in enumerate(scheme.concept_class) if c == rebuilt), None)
            expected = {"kept": mask(kept), "rebuilt": mask(rebuilt.ones), "row": row}
        assert node == expected


@pytest.mark.parametrize(
    ("C", "message"),
    [
        (catalog.thresholds(17), "16 points, not for 17"),
        (catalog.cube(9), "400 concepts, not for 512"),
        (sc.ConceptClass(np.random.default_rng(0).integers(0, 2, (100, 16))), "4,000,000 samples"),
    ],
    ids=["points", "concepts", "samples"],
)
def test_a_large_class_is_refused_before_a_scheme_is_built(C, message, monkeypatch):
    monkeypatch.setattr("samplecomp.plot.explorer.page.unlabeled_scheme", None)
    with pytest.raises(sc.LimitError, match=f"{message}.*use `restrict`"):
        plot.explore(C)


def test_bad_arguments(tmp_path):
    C = catalog.figure2()
    with pytest.raises(sc.SampleCompError, match="unknown point"):
        plot.explore(C, {"y": 1})
    with pytest.raises(sc.SampleCompError, match="title"):
        plot.explore(C, title=3)
    with pytest.raises(sc.SampleCompError, match=r"cannot be written as \.png"):
        plot.save(plot.explore(C), tmp_path / "a.png")


def test_a_new_process_makes_the_same_page_without_matplotlib(tmp_path):
    script = """
import sys, samplecomp as sc
sys.modules["matplotlib"] = None
sc.plot.save(sc.plot.explore(sc.catalog.figure2()), sys.argv[1])
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "a.html"], check=True)
    assert (tmp_path / "a.html").read_text("utf-8") == plot.explore(catalog.figure2()).html
