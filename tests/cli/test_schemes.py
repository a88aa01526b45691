import shlex
from pathlib import Path

import pytest

import samplecomp as sc

EXAMPLES = Path(__file__).parents[2] / "examples"
FIGURE_2, MAP = EXAMPLES / "figure2.txt", EXAMPLES / "figure2.map"


def test_build_marks_the_kept_positions(cli):
    assert "c5   0   1  [0] [1]  {x3, x4}" in cli("build", FIGURE_2).out.splitlines()
    facts = cli("build", FIGURE_2, "--json").json
    assert (facts["method"], facts["size"], facts["vc_dimension"]) == ("recursive", 2, 2)


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--order", "x4,x3,x2,x1"],
        ["--method", "peeling"],
        ["--method", "halving"],
        ["--labeled"],
        ["--method", "moran-warmuth"],
        ["--method", "surest", "--labeled"],
        ["--superclass", FIGURE_2],
    ],
)
def test_a_saved_scheme_answers_as_its_class_does(cli, tmp_path, options):
    assert cli("build", FIGURE_2, "-o", saved := tmp_path / "scheme", *options).status == 0
    kept = cli("compress", FIGURE_2, "x2=1", "x3=0", "x4=1", *options).out
    assert cli("compress", saved, "x2=1,x3=0,x4=1").out == kept
    assert cli("reconstruct", saved, kept.strip(), "--json").json["concept"][1:] == "101"
    assert cli("verify", saved, "--json").json["valid"]
    assert cli("compress", saved, "--order", "x1,x2,x3,x4").status == 2


def test_halls_class(cli, tmp_path):
    cli("generate", "hall", "-o", file := tmp_path / "hall.txt")
    labels = file.read_text().split()[100]
    kept = cli("compress", file, *(f"x{j + 1}={label}" for j, label in enumerate(labels)), "--json").json[
        "kept"
    ]
    assert len(kept) <= 3
    assert cli("reconstruct", file, *kept, "--json").json["concept"] == labels
    assert (cli("verify", file).status, cli("build", file, "--method", "peeling").status) == (0, 1)


def test_awkward_names(cli, tmp_path):
    names = ["a=b", "c, d", "[red]\x1b[2J", 7]
    sc.unlabeled_scheme(sc.ConceptClass(sc.catalog.cube(4).to_numpy(), names)).save(
        saved := tmp_path / "s.npz"
    )
    assert cli("compress", saved, *(f"{name}=1" for name in names), "--json").json["kept"] == names
    assert cli("reconstruct", saved, "c, d", "7", "--json").json["concept"] == "0101"
    assert r"[red]\x1b[2J" in cli("build", saved).out


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["compress", FIGURE_2, "x1=1", "x2=1", "x3=1"], 1, "x1=1 x2=1 x3=1 is forbidden"),
        (["compress", FIGURE_2, "x9=1"], 2, "unknown point 'x9'"),
        (["compress", FIGURE_2, "x1=2"], 2, "POINT=0 or POINT=1"),
        (["compress", FIGURE_2, "x1=0", "x1=1"], 2, "both labels"),
        (["reconstruct", FIGURE_2, "x1", "x2", "x3"], 2, "represents nothing"),
        (["reconstruct", FIGURE_2, "x1", "--labeled"], 2, "POINT=0"),
        (["build", FIGURE_2, "--labeled", "--method", "recursive"], 2, "must be one of"),
        (["build", FIGURE_2, "--map", MAP, "--labeled"], 2, "--map is taken as it is"),
        (["build", FIGURE_2, "--method", "product"], 2, "no product"),
        (["verify", FIGURE_2, "--size", "2"], 2, "goes with --map"),
        (["verify", FIGURE_2, "--functions", MAP], 2, "running it raises SyntaxError"),
        (["generate", "graph-balls", FIGURE_2], 2, "need a graph"),
        (["build", EXAMPLES / "absent.txt"], 2, "No such file"),
        (["build", FIGURE_2, "-o", EXAMPLES / "absent" / "s.npz"], 2, "s.npz: No such file"),
        (["generate", "nothing"], 2, "choose from"),
        (["generate", "arrangement", "4"], 2, "arrangement N D"),
        (["generate", "cube", "100"], 2, "limit"),
    ],
)
def test_errors_are_one_plain_line(cli, arguments, status, cause):
    result = cli(*arguments)
    assert (result.status, result.out, result.err.count("\n")) == (status, "", 1)
    assert cause in result.err


def test_an_unrealizable_sample_in_json(cli):
    result = cli("compress", FIGURE_2, "x1=1", "x2=1", "x3=1", "x4=0", "--json")
    assert (result.status, result.json) == (1, {"kept": None, "forbidden": {"x1": 1, "x2": 1, "x3": 1}})


def test_names_with_commas_print_quoted_and_read_back(cli, tmp_path):
    C = sc.ConceptClass(sc.catalog.figure2().to_numpy(), ["Lee, A", "{b}", "New York", "d"])
    sc.write_class(C, file := tmp_path / "people.csv")
    assert 'shattering {"Lee, A", "{b}"}' in cli("info", file).out
    kept = cli("compress", file, "Lee, A=1", "{b}=1").out.strip()
    labels = cli("reconstruct", file, kept).out.strip()
    assert (kept, labels) == ('{"Lee, A", "{b}"}', '"Lee, A"=1 "{b}"=1 "New York"=0 d=0')
    assert cli("compress", file, labels).out == cli("compress", file, *shlex.split(labels)).out == f"{kept}\n"
    assert '"Lee, A"=1 "{b}"=1 d=1 is forbidden' in cli("compress", file, "Lee, A=1", "{b}=1", "d=1").err


@pytest.mark.parametrize(
    "arguments",
    [
        ["build", "absent.txt", "-o", "out.csv"],
        ["search", "absent.txt", "-o", "out.json"],
        ["draw", "absent.txt", "-o", "out.json"],
        ["bound", "-m", 0, "-k", 1, "--plot", "out.npz"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_another_formats_ending_is_refused_before_any_work(cli, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    result = cli(*arguments)
    assert (result.status, "cannot be written as" in result.err, list(tmp_path.iterdir())) == (2, True, [])


def test_build_shows_the_other_hypotheses_and_says_why(cli, tmp_path):
    (file := tmp_path / "two.txt").write_text("011\n101\n110\n")
    lines = cli("build", file, "--method", "closure").out.splitlines()
    assert "h1  1   1   1   {}" in lines
    assert "(closure: inside an intersection-closed class" in lines[-1]
    assert "<td>h1</td>" in sc.unlabeled_scheme(sc.read_class(file), "closure")._repr_html_()


def test_verify_runs_a_file_of_functions(cli, tmp_path):
    (file := tmp_path / "own.py").write_text(
        "def compress(sample):\n    return {p for p in sample if sample[p]}\n\n"
        "def reconstruct(kept):\n    return [f'x{j}' in kept for j in (1, 2, 3, 4)]\n"
    )
    assert cli("verify", FIGURE_2, "--functions", file, "--json").json["size"] == 3
    result = cli("verify", FIGURE_2, "--functions", file, "--size", 2)
    assert (result.status, "keeps more than 2 points" in result.out) == (1, True)
