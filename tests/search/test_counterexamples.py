import json
import shutil
import subprocess
import sys
import zlib
from functools import partial
from pathlib import Path
from unittest.mock import patch

import pytest

import samplecomp as sc
from samplecomp.search import counterexamples, small_classes
from samplecomp.search.claims import Claim
from tests.search.literal import rows

STORED = Path(__file__).parent / "stored" / "counterexample-search.jsonl"
find = partial(sc.find_counterexample, n_jobs=1)


def halving(C, sample):
    return sc.unlabeled_scheme(C, "halving").compress(sample)


def unhalving(C, kept):
    return sc.unlabeled_scheme(C, "halving").reconstruct(kept)


@pytest.mark.parametrize("kind", small_classes.KINDS)
@pytest.mark.parametrize("d", [None, 1])
def test_the_classes_tested_are_those_of_the_kind_in_order(kind, d):
    seen = []
    result = find(lambda C: not seen.append(C), kind=kind, d=d, listed_points=3, max_points=6, draws=3)
    assert (result.status, result.tested, bool(result)) == ("none", len(seen), False)
    assert all(small_classes.KINDS[kind](C) and d in (None, sc.vc_dimension(C)) for C in seen)
    sizes = [(len(C.points), len(C)) for C in seen]
    assert (sizes[:-9], [n for n, _ in sizes[-9:]]) == (sorted(sizes[:-9]), [4] * 3 + [5] * 3 + [6] * 3)
    every = [sc.census_class(f"n3-{table:x}") for table in range(1, 256)]
    wanted = [rows(C) for C in every if small_classes.KINDS[kind](C) and d in (None, sc.vc_dimension(C))]
    assert sorted(map(sorted, wanted)) == sorted(sorted(rows(C)) for C in seen if len(C.points) == 3)


def test_orbits_or_every_class_on_4_points():
    options = {"kind": "maximum", "d": 2, "min_points": 4, "max_points": 4}
    assert find(bool, **options).extent == ["4 points: all 3 maximum classes of dimension 2, up to symmetry"]
    assert find(bool, **options, up_to_symmetry=False).tested == 400


def test_the_first_counterexample_stands_in_whatever_order_jobs_end():
    def backwards(function, jobs):
        return map(function, list(jobs)[::-1])

    def claim(C):
        return len(C.points) < 4 or len(C) < 7 or sc.is_ample(C)

    result = find(claim)
    assert (len(result.concept_class), result.smallest, claim(result.concept_class)) == (7, True, False)
    with patch.object(counterexamples, "workers") as workers:
        workers.return_value.__enter__.return_value = backwards
        assert find(claim) == result
    assert find(claim, n_jobs=2) == result


def test_a_random_counterexample_is_shrunk():
    result = find(lambda C: sc.vc_dimension(C) < 3, listed_points=2, min_points=6, draws=20)
    assert (result.concept_class, result.smallest) == (sc.catalog.cube(3), False)


def test_your_own_scheme():
    result = find(compress=halving, reconstruct=unhalving, max_points=3)
    C = result.concept_class
    assert (len(C), result.smallest) == (4, True)
    assert sc.unlabeled_scheme(C, "halving").size > sc.vc_dimension(C)
    assert "keeps more than 1 point" in result.reason
    assert not find(
        compress=halving, reconstruct=unhalving, size=lambda C: len(C).bit_length() - 1, max_points=2
    )
    assert len(find(compress=halving, reconstruct=lambda C, kept: C[0], size=9).concept_class) == 2


def test_no_answer_is_no_counterexample(tmp_path):
    result = find(lambda C: sc.find_scheme(C, 1, time_limit=0), max_points=2)
    assert result.undecided > 0
    assert not result.smallest
    assert find(lambda C: None, max_points=2).extent[-1] == "2 points: all 15 classes, 15 undecided"
    assert (find(bool, time_limit=0).status, find(bool, time_limit=0).stopped) == ("unknown", True)
    for _ in range(2):  # The second run has only the journal to go by.
        result = find(lambda C: len(C) < 3 or None, max_points=3, folder=tmp_path)
        assert (result.status, result.stopped) == ("unknown", False)
        assert rows(result.first_undecided) == {(0, 0), (0, 1), (1, 0)}


def test_what_a_predicate_may_do():
    def asserting(C):
        assert len(C) < 2, "too many"
        return True

    assert find(asserting).reason.startswith("too many")
    with pytest.raises(sc.SampleCompError, match="on the class 0: ZeroDivisionError"):
        find(lambda C: 1 / 0)
    with pytest.raises(sc.SampleCompError, match="True, False or None, not 1"):
        find(len)


@pytest.mark.parametrize(
    "options",
    [{}, {"compress": len}, {"predicate": bool, "size": 1}, {"predicate": 1},
     *({"predicate": bool, name: 13} for name in ("kind", "listed_points", "max_points", "d"))],
)  # fmt: skip
def test_bad_arguments_make_no_folder(options, tmp_path):
    with pytest.raises(sc.SampleCompError):
        find(**options, folder=tmp_path / "new")
    assert not list(tmp_path.iterdir())


def test_a_journal_resumes_grows_and_belongs_to_one_claim(tmp_path):
    def below(limit):
        return lambda C: len(C) < limit

    options, journal = (
        {"kind": "maximal", "d": 2, "listed_points": 4, "draws": 20},
        tmp_path / "journal.jsonl",
    )
    whole = find(below(17), **options)
    assert not find(below(17), **options, max_points=5, folder=tmp_path)
    journal.write_bytes(journal.read_bytes()[:-5])
    with patch.object(Claim, "test", autospec=True, side_effect=Claim.test) as calls:
        assert not find(below(17), **options, max_points=5, folder=tmp_path)
    assert calls.call_count == 4
    for _ in range(2):
        assert find(below(17), **options, folder=tmp_path) == whole
    for claim, seed, name in (below(18), 0, "claim"), (below(17), 1, "seed"):
        with pytest.raises(sc.FormatError, match=f"another {name}"):
            find(claim, **options, seed=seed, folder=tmp_path)


def test_a_stored_journal_resumes_and_a_damaged_one_is_refused(tmp_path):
    journal = Path(shutil.copy(STORED, tmp_path / "journal.jsonl"))
    with patch.object(Claim, "fingerprint", return_value="stored"):
        result = find(lambda C: 1 / 0, folder=tmp_path)
        assert (rows(result.concept_class), result.tested) == ({(0, 0), (0, 1), (1, 0)}, 14)
        ends = [], [2, [], ""], [0, [4], ""], [1, [], "", [4]]
        for row in 5, ["x", 1, 0, [], ""], *(["2 points", 1, *end] for end in ends):
            text = json.dumps(row)
            journal.write_text(f"{STORED.read_text()}[{zlib.crc32(text.encode())},{text}]\n")
            with pytest.raises(sc.FormatError, match="line 4"):
                find(bool, folder=tmp_path)


SCRIPT = """
import functools, numpy as np
LIMITS, WEIGHTS = [{"a", "b", "c"}, 3], np.arange(2000)
class Rule:
    def fits(self, C): return len(C) > 1
@functools.cache
def helper(C): return Rule().fits(C) or helper(C) or WEIGHTS
def predicate(C, k=2): return any(helper(C) for _ in LIMITS)
"""


def test_a_fingerprint_follows_what_the_function_uses():
    def fingerprint(text):
        exec(text, scope := {"__name__": "mine"})
        return Claim(scope["predicate"], None, None, None).fingerprint()

    edits = [
        ("> 1", "> 2"),
        ("k=2", "k=3"),
        ("}, 3]", "}, 4]"),
        ("any(", "all("),
        ("(2000)", "(2000) != 999"),
    ]
    prints = [fingerprint(SCRIPT), *(fingerprint(SCRIPT.replace(*edit)) for edit in edits)]
    assert len(set(prints)) == len(prints)
    assert fingerprint(f"# a comment\nunused = 1{SCRIPT}") == prints[0]
    script = f"{SCRIPT}from samplecomp.search.claims import Claim\n"
    script += "print(Claim(predicate, None, None, None).fingerprint())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == prints[0]
