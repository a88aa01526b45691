"""LaTeX files, read back and, where pdfLaTeX with TikZ is installed, compiled."""

import re
import shutil
import subprocess

import numpy as np
import pytest

import samplecomp as sc
from samplecomp import catalog, plot
from tests.plot.reading import middles, parts
from tests.plot.test_positions import PICTURES

pytestmark = pytest.mark.filterwarnings("ignore:Glyph")

NAMES = [
    r"\input{a}",
    "[2pt]",
    "*a",
    "$x$~<b>|",
    'a--b"c"`',
    "名前",
    "ąść Łódź",
    "^^5c",
    "a\nb",
    "]];}",
    "50%#&_",
]


def plain(source):
    return re.sub(r"\\underline|\\kept\{\w+\}|\\texttt|\\(?=[{}])|[${}_ ]", "", source).replace(
        r"\emptyset", ""
    )


def test_the_tikz_graph_is_the_figures():
    C = catalog.figure2()
    scheme, figure = sc.unlabeled_scheme(C), plot.oriented_graph(C)
    nodes = re.findall(r"\(c(\d+)\) at \((.*?), (.*?)\) \{(.*) \\\\ (.*)\};", figure.tex)
    assert [(plain(bits), plain(kept)) for *_, bits, kept in nodes] == [
        (str(c), ",".join(kept)) for _, c, kept in scheme.first_rows(len(C))
    ]
    for row, x, y, *_ in nodes:
        np.testing.assert_allclose((float(x), float(y)), middles(figure)[int(row) - 1], atol=0.06)
    arrows = re.findall(r"->\] \(c(\d+)\) -- .*?\{(\$.*\$)\} \(c(\d+)\);", figure.tex)
    assert {(int(u) - 1, int(v) - 1) for u, _, v in arrows} == set(parts(figure, "arrow"))
    assert all(C[int(u) - 1][plain(x)] != C[int(v) - 1][plain(x)] for u, x, v in arrows)


def test_the_tabular_is_the_schemes_table():
    scheme = sc.unlabeled_scheme(catalog.c5(), "halving")
    rows = [
        line.split("&")
        for line in plot.scheme_table(scheme).tex.splitlines()
        if re.search("& [01]|underline", line)
    ]
    assert [(plain(kept), plain("".join(labels))) for kept, *labels, _ in rows] == [
        (",".join(sorted(kept)), str(hypothesis)) for kept, hypothesis in scheme.table()
    ]


def test_names_stay_text():
    source = plot.scheme_table(sc.ConceptClass(catalog.figure2().to_numpy(), names=NAMES)).tex
    for expected in (
        r"\textbackslash{}input\{a\}",
        r"50\%\#\&\_",
        r"]];\}",
        "{[}2pt]",
        r"\textasciicircum{}5c",
    ):
        assert expected in source


def test_a_figure_without_latex_is_refused(tmp_path):
    with pytest.raises(sc.SampleCompError, match=r"cannot be written as \.tex"):
        plot.save(plot.compare_bounds(3), tmp_path / "a.tex")


def test_the_files_compile_alone_and_in_a_document(tmp_path):
    if (
        not shutil.which("kpsewhich")
        or subprocess.run(["kpsewhich", "tikz.sty"], capture_output=True).returncode
    ):
        pytest.skip("LaTeX with TikZ is not installed")
    odd = sc.ConceptClass(catalog.figure2().to_numpy(), NAMES[:4], names=NAMES)
    figures = {name: draw() for name, draw in PICTURES.items()}
    figures |= {
        "oddgraph": plot.oriented_graph(odd, title=" ".join(NAMES)),
        "oddtable": plot.scheme_table(odd),
    }
    for name, figure in figures.items():
        plot.save(figure, tmp_path / f"{name}.tex")
    inputs = "".join(rf"\input{{{name}}}\newpage" for name in figures)
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{tikz}}\begin{{document}}{inputs}\end{{document}}"
    )
    for name, pages in (("oddgraph", 1), ("oddtable", 1), ("paper", len(figures))):
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", name]
        log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace").stdout
        assert f"{name}.pdf ({pages} page" in log, log
