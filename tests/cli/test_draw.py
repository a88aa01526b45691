import pickle
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import samplecomp as sc
from samplecomp import catalog, plot
from samplecomp.runtime import extras

LINES = [[1, 0], [0, 1], [1, 1]], [0, 0, 1]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).parents[2] / "examples" / "figure2.txt", tmp_path / "c.txt")
    monkeypatch.chdir(tmp_path)
    Path("lines.csv").write_text("name,a,b,c\np,1,0,0\nq,0,1,0\nr,1,1,1\n")
    Path("places.csv").write_text("x,y\n0,0\n1,3\n2,1\n4,2\n")
    Path("named.csv").write_text("point,x,y\nx4,4,2\nx1,0,0\nx2,1,3\nx3,2,1\n")
    Path("map.txt").write_text("".join(f"{c} {{{', '.join(c.ones)}}}\n" for c in catalog.figure2()))
    sc.unlabeled_scheme(catalog.figure2(), "peeling").save("s.npz")


PLACES = [[0, 0], [1, 3], [2, 1], [4, 2]]
SAME = {
    "c.txt": plot.oriented_graph,
    "c.txt --method halving": lambda C: plot.oriented_graph(sc.unlabeled_scheme(C, "halving")),
    "c.txt --order x4,x3,x2,x1": lambda C: plot.oriented_graph(sc.unlabeled_scheme(C, order=C.points[::-1])),
    "c.txt --labeled": lambda C: plot.oriented_graph(sc.labeled_scheme(C)),
    "c.txt --restrict x2,x4": lambda C: plot.oriented_graph(C.restrict(["x2", "x4"])),
    "c.txt --map map.txt": lambda C: plot.oriented_graph(C, [c.ones for c in C]),
    "s.npz": lambda C: plot.oriented_graph(sc.unlabeled_scheme(C, "peeling")),
    "s.npz --picture peeling": plot.peeling_order,
    "c.txt --picture peeling --method peeling": plot.peeling_order,
    "c.txt --picture split --point x3": lambda C: plot.reduction_and_tail(C, "x3"),
    "c.txt --picture matching": lambda C: plot.tail_matching(C, "x1"),
    "c.txt x3=1 x4=0": lambda C: plot.compressed_sample(C, {"x3": 1, "x4": 0}),
    "c.txt x3=1 --coordinates places.csv": lambda C: plot.compressed_sample(C, {"x3": 1}, PLACES),
    "c.txt x3=1 --coordinates named.csv": lambda C: plot.compressed_sample(C, {"x3": 1}, PLACES),
    "lines.csv --picture lines": lambda C: plot.line_arrangement(*LINES, "pqr"),
    "lines.csv --picture wiring": lambda C: plot.line_arrangement(*LINES, "pqr", wiring=True),
}


@pytest.mark.parametrize("arguments", SAME)
def test_the_command_draws_what_the_call_does(cli, arguments):
    assert cli("draw", *arguments.split(), "-o", "command.svg").out == "wrote command.svg\n"
    plot.save(SAME[arguments](catalog.figure2()), "call.svg")
    assert Path("command.svg").read_bytes() == Path("call.svg").read_bytes()


TEXTS = {"title": "T", "caption": ""}
GRID = [[row % 4, row // 4] for row in range(11)]
SAME_TEXT = {
    "a.html c.txt": plot.explore,
    "a.HTM s.npz x3=1 --title T --caption=": lambda C: plot.explore(sc.peeling_scheme(C), {"x3": 1}, **TEXTS),
    "a.html c.txt --labeled --restrict x2,x4": lambda C: plot.explore(
        sc.labeled_scheme(C.restrict(["x2", "x4"]))
    ),
    "a.html c.txt --map own.map": lambda C: plot.explore(sc.table_scheme(C, sc.read_map("own.map", C))),
    "a.html c.txt --positions grid.csv": lambda C: plot.explore(C, positions=GRID),
    "a.tex c.txt --positions grid.csv --title T --caption=": lambda C: plot.oriented_graph(
        C, positions=GRID, **TEXTS
    ),
    "a.tex c.txt --picture table --title T --caption=": lambda C: plot.scheme_table(C, **TEXTS),
}


@pytest.mark.parametrize("arguments", SAME_TEXT)
def test_the_command_writes_the_page_or_latex_that_the_call_does(cli, arguments):
    C, output = catalog.figure2(), Path(arguments.split()[0])
    shutil.copy(Path(__file__).parents[2] / "examples" / "figure2.map", "own.map")
    Path("grid.csv").write_text("".join(f"{c};{x};{y}\n" for c, (x, y) in zip(C, GRID, strict=True)))
    assert cli("draw", "-o", *arguments.split()).status == 0
    plot.save(SAME_TEXT[arguments](C), f"call{output.suffix}")
    assert output.read_bytes() == Path(f"call{output.suffix}").read_bytes()


def test_positions_are_written_and_read_back(cli):
    C = catalog.figure2()
    assert cli("draw", "c.txt", "-o", "p.csv").status == 0
    assert cli("draw", "c.txt", "--positions", "p.csv", "-o", "a.html").status == 0
    assert Path("a.html").read_text("utf-8") == plot.explore(C, positions=plot.concept_positions(C)).html


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"), ("a.svg", b"<?xml")])
def test_formats(cli, name, start):
    assert cli("draw", "c.txt", "-o", name, "--json").json == {
        "output": name,
        "picture": "graph",
        "concepts": 11,
        "points": 4,
    }
    assert Path(name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("c.txt -o old.jpg", 2, "cannot be written as .jpg"),
        ("c.txt -o nowhere/a.png", 2, "nowhere/a.png"),
        ("c.txt --point x1", 2, "--point goes with --picture split or matching"),
        ("c.txt x1=1 --picture split", 2, "a sample goes with --picture sample or explorer"),
        ("c.txt --picture peeling --method halving", 2, "--method goes with"),
        ("c.txt --picture split --point y", 2, "unknown point 'y'"),
        ("c.txt --map map.txt --labeled", 2, "leave --labeled out"),
        ("c.txt --picture lines", 2, "lines in the plane"),
        ("c.txt --coordinates lines.csv", 2, "'x1' has no coordinates"),
        ("lines.csv --picture lines --transpose", 2, "takes no --format"),
        ("s.npz --restrict x1", 2, "cannot be restricted"),
        ("s.npz --method halving", 2, "finished"),
        ("c.txt --picture explorer", 2, "the explorer cannot be written as .png"),
        ("c.txt --picture table -o a.html", 2, "cannot be written as .html"),
        ("c.txt -o a.html --map map.txt", 2, "no set for the sample"),
        ("c.txt --picture table --positions places.csv", 2, "--positions goes with"),
        ("c.txt --positions places.csv", 2, "--positions must have two numbers for each of 11"),
        ("c.txt x1=1 x2=1 x3=1", 1, "no concept fits"),
    ],
)
def test_a_refusal_leaves_the_old_picture(cli, arguments, status, message):
    Path("old.png").write_text("old")
    result = cli("draw", "-o", "old.png", *arguments.split())
    assert (result.status, Path("old.png").read_text()) == (status, "old")
    assert message in result.err


def test_a_large_class_is_refused_and_its_restriction_drawn(cli):
    sc.write_class(catalog.intervals(30), "large.txt")
    assert "restrict" in cli("draw", "large.txt", "-o", "a.svg").err
    assert cli("draw", "large.txt", "-o", "a.svg", "--restrict", "x3,x9,x20", "--json").json["concepts"] == 7


def test_points_that_are_numbers(cli):
    Path("path.edges").write_text("0 1\n1 2\n2 3\n")
    assert cli("draw", "path.edges", "--picture", "split", "--point", "0", "-o", "a.svg").status == 0
    assert "The split at 0" in Path("a.svg").read_text()


@pytest.mark.parametrize("name", ["a.png", "a.pdf", "a.svg"])
def test_names_stay_text(name):
    names = [r"$\nosuch{$", "--><script>", "]]>&amp;\0"]
    plot.save(
        plot.oriented_graph(sc.ConceptClass(catalog.thresholds(3).to_numpy(), names, names=[*names, "$$"])),
        name,
    )
    assert Path(name).stat().st_size > 1000
    if name.endswith("svg"):
        assert not [node for node in ElementTree.parse(name).iter() if node.tag.endswith("script")]


def test_missing_matplotlib_is_named(cli, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda module: None)
    assert '".[plot]"' in cli("draw", "c.txt", "-o", "a.png").err


def test_a_figure_survives_pickling():
    assert (
        pickle.loads(pickle.dumps(plot.oriented_graph(catalog.figure2())))._repr_png_()[0][:4] == b"\x89PNG"
    )


def test_a_notebook_shows_figures_without_pyplot_and_a_new_process_draws_the_same():
    script = """
import sys, samplecomp as sc
sc.plot
assert "matplotlib" not in sys.modules
figure = sc.plot.oriented_graph(sc.catalog.cube(3))
assert figure._repr_png_()[0].startswith(b"\\x89PNG") and sc.plot.compare_bounds(3)._repr_png_()
assert "matplotlib.pyplot" not in sys.modules
sc.plot.save(sc.plot.oriented_graph(sc.catalog.cube(3)), "there.pdf")
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    plot.save(plot.oriented_graph(catalog.cube(3)), "here.pdf")
    assert Path("here.pdf").read_bytes() == Path("there.pdf").read_bytes()


def test_checking_a_file_name_loads_no_picture():
    script = """
import sys, samplecomp.plot.canvas
assert not {"samplecomp.catalog", "samplecomp.plot.graphs", "samplecomp.schemes"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
