"""The witnesses that the manual publishes, by the checker that it names."""

import runpy
from pathlib import Path

import pytest

import samplecomp as sc

ROOT = Path(__file__).parents[2]
WITNESSES = ROOT / "docs" / "witnesses"
check = runpy.run_path(str(ROOT / "examples" / "check_witness.py"))["main"]


def test_c5_times_c5_has_size_4_and_the_checker_can_fail(tmp_path, capsys):
    file, table = WITNESSES / "c5-times-c5.txt", WITNESSES / "c5-times-c5.map"
    assert sc.read_class(file) == sc.ConceptClass(sc.catalog.c5().product(sc.catalog.c5()).to_numpy())
    check(file, table)
    assert "an unlabeled scheme of size 4 for all 30,976 samples" in capsys.readouterr().out
    lines = table.read_text().splitlines()
    for wrong, message in (lines[1:], "no set serves"), ([*lines, "0000011111 {}"], "two hypotheses"):
        (tmp_path / "wrong").write_text("\n".join(wrong))
        with pytest.raises(SystemExit, match=message):
            check(file, tmp_path / "wrong")


def test_chen_cheng_and_tangs_class_has_size_4():
    C = sc.read_class(WITNESSES / "chen-cheng-tang.txt")
    result = sc.verify(C, sc.read_map(WITNESSES / "chen-cheng-tang.map", C), size=4)
    assert (C, bool(result), result.sampled) == (sc.catalog.chen_cheng_tang(), True, False)


@pytest.mark.parametrize(("n", "corners"), [(8, 3), (9, 3), (10, 2), (11, 2)])
def test_the_classes_with_few_corners(n, corners, capsys):
    check(WITNESSES / f"corners-{n}.txt")
    assert f"on {n} points: VC dimension 3, maximum, {corners} corners" in capsys.readouterr().out


def test_the_checker_tells_the_kinds_apart(tmp_path, capsys):
    for text in "000 001 011", "00 11", "00 01 11":
        (tmp_path / "class").write_text(text)
        check(tmp_path / "class")
    kinds = [line.split(", ", 1)[1] for line in capsys.readouterr().out.splitlines()]
    assert kinds == ["ample, 2 corners", "not ample, 2 corners", "maximum, 2 corners"]
