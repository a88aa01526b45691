"""The commands `counterexample`, `orbits`, `derive` and `trace`."""

import pytest

import samplecomp as sc


@pytest.fixture
def file(tmp_path):
    def write(C):
        sc.write_class(C, tmp_path / "class.txt")
        return tmp_path / "class.txt"

    return write


def test_counterexample(cli, tmp_path):
    (tmp_path / "my_limits.py").write_text("MOST = 2")
    claim = tmp_path / "claim.py"
    claim.write_text(
        "from my_limits import MOST\nprint('loaded')\ndef predicate(C): return len(C) <= MOST\nother = bool"
        "\ndef forgets_to_return(C): len(C)"
    )
    result = cli("counterexample", claim, "--jobs", 1, "--json", "-o", tmp_path / "found.txt")
    assert (result.status, result.json["concepts"], result.json["smallest"]) == (1, ["00", "01", "10"], True)
    assert len(sc.read_class(tmp_path / "found.txt")) == 3
    options = claim, "--function", "other", "--jobs", 1, "--max-points", 2
    assert cli("counterexample", *options).out.endswith("none: no counterexample among these 18\n")
    assert cli("counterexample", *options, "--time-limit", 0).status == 3
    result = cli("counterexample", *options, "--function", "forgets_to_return")
    assert (result.status, result.out.endswith("neither True nor False for 0\n")) == (3, True)
    assert "--max-points" in cli("counterexample", *options, "--vc", 3).err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def", "SyntaxError"),
        ("x = 1", "must define"),
        ("predicate = 1", "a function"),
        (None, "No such file"),
    ],
)
def test_a_file_without_a_claim(cli, tmp_path, text, message):
    if text is not None:
        (tmp_path / "claim.py").write_text(text)
    result = cli("counterexample", tmp_path / "claim.py", "--jobs", 1)
    assert (result.status, message in result.err) == (2, True)


def test_orbits(cli):
    assert cli("orbits", "maximum", 8, "--vc", 1, "--count").out == "47\n"
    assert cli("orbits", "ample", 2, "--json").json["classes"] == [
        list(map(str, C)) for C in sc.ample_classes(2)
    ]
    assert len(cli("orbits", "maximal", 4, "--vc", 2).out.splitlines()) == 5
    assert [cli("orbits", *bad).status for bad in (["maximum", 4], ["all", 4], ["ample", 9])] == [2] * 3


def test_derive(cli, file, tmp_path):
    out, C = tmp_path / "out.csv", sc.catalog.c5()
    assert cli("derive", "ample-superclass", file(C), "-o", out, "--json").json["vc_dimension"] == 3
    assert sc.read_class(out) >= C
    assert cli("derive", "shift", file(C), "--points", "x2").out.split() == list(
        map(str, sc.shift(C, ["x2"]))
    )
    assert cli("derive", "canonical-form", file(C)).out.split() == list(map(str, sc.canonical_form(C)))
    assert (
        "with 3 corners"
        in cli("derive", "fewest-corners", file(sc.catalog.small_sets(5, 2)), "--steps", 9999).err
    )
    late = cli("derive", "ample-superclass", file(C), "--time-limit", 0)
    assert (late.status, "at least 2" in late.err, "raise --time-limit" in late.err) == (3, True, True)
    assert "shift takes no --seed" in cli("derive", "shift", file(C), "--seed", 1).err


def test_trace(cli, file):
    C = sc.catalog.figure2()
    assert cli("trace", file(C), "--order", "x4,x3,x2,x1").out == f"{sc.trace_recursion(C, C.points[::-1])}\n"
    assert cli("trace", file(C), "--json").json["steps"][0]["rule"] == "Fig. 6"
    assert cli("trace", file(C), "--peeling", "--ties", "1011").out.startswith("1. 1011 gets {x1, x4}\n")
    assert cli("trace", file(C), "--ties", "1011").status == cli("trace", file(sc.catalog.c5())).status == 2
