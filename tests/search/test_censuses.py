import json
import shutil
from contextlib import suppress
from math import factorial
from pathlib import Path
from unittest.mock import patch

import pandas as pd
import pytest

import samplecomp as sc
from samplecomp.runtime.envelope import Envelope
from samplecomp.search import censuses

STORED = Path(__file__).parent / "stored" / "journal.jsonl"
DOCS = Path(__file__).parents[2] / "docs"


def recorded(folder):
    """The orbits in the finished lines of a journal, with any repeats."""
    with suppress(FileNotFoundError):
        lines = (folder / "journal.jsonl").read_text().split("\n")[1:-1]
        return [row[0] for line in lines for row in json.loads(line)[1]]
    return []


def test_c5_comes_out_by_itself(tmp_path):
    result = sc.census(5, 2, tmp_path, n_jobs=1)
    table = pd.read_csv(result.path)
    pd.testing.assert_frame_equal(table, result.table)
    assert result.complete
    (code,) = table.code[table.unlabeled > 2]
    assert sc.is_isomorphic(sc.census_class(code), sc.catalog.c5())
    for row in table.itertuples():
        C = sc.census_class(row.code)
        assert (row.concepts, row.orbit_size) == (len(C), sc.orbit_size(C))
        assert (row.maximum, row.ample) == (sc.is_maximum(C), sc.is_ample(C))
        assert row.corner_peeling == (sc.corner_peeling(C) is not None)
        assert row.non_clashing == sc.non_clashing_dimension(C)
        assert (row.unlabeled, row.labeled) == tuple(
            sc.smallest_scheme(C, flag).size for flag in (False, True)
        )


def test_the_published_counterexamples():
    table, page = pd.read_csv(DOCS / "counterexamples.csv"), (DOCS / "census.md").read_text("utf-8")
    for row in table.groupby(["n", "d"]).head(1).itertuples():
        C = sc.census_class(row.code)
        assert (len(C), sc.orbit_size(C) * row.symmetries) == (row.concepts, factorial(row.n) << row.n)
        assert f"| {row.n} | {row.d} | `{row.code}` | {row.concepts} | {row.symmetries} |" in page
        assert (len(C.points), sc.vc_dimension(C), sc.is_maximal(C)) == (row.n, row.d, True)
        assert sc.find_scheme(C, row.d).status == "impossible"
        assert all(sc.find_scheme(C.drop(x), row.d) for x in C.points)


def test_resumes_from_a_cut_anywhere_and_repeats_nothing(tmp_path):
    whole = sc.census(5, 2, tmp_path, sample=20, n_jobs=1).table
    text = (tmp_path / "journal.jsonl").read_bytes()
    header, first, _ = (len(line) + 1 for line in text.splitlines())
    for length in header, header + 5, header + first, len(text) - 1, len(text):
        (tmp_path / "journal.jsonl").write_bytes(text[:length])
        assert sc.census(5, 2, tmp_path, sample=20, n_jobs=1).table.equals(whole)
        assert sorted(recorded(tmp_path)) == list(whole.orbit)


def test_a_sample_grows_into_the_whole(tmp_path):
    some = sc.census(5, 2, tmp_path, sample=20, n_jobs=1)
    assert (len(some.table), some.complete, some.stopped) == (20, False, False)
    stopped = sc.census(5, 2, tmp_path, n_jobs=1, time_limit=0)
    assert (len(stopped.table), stopped.stopped) == (20 + censuses.BATCH, True)
    with patch.object(censuses, "_examine", side_effect=KeyboardInterrupt):
        assert sc.census(5, 2, tmp_path, n_jobs=1).stopped
    assert sc.census(5, 2, tmp_path, n_jobs=1).complete
    assert sorted(recorded(tmp_path)) == list(range(72))


@pytest.mark.bounds_checked
@pytest.mark.parametrize("name", ["journal.jsonl", "journal-2.jsonl"])
def test_a_stored_journal_of_each_version_resumes(tmp_path, name):
    shutil.copy(STORED.with_name(name), tmp_path / "journal.jsonl")
    before = (tmp_path / "journal.jsonl").read_text().splitlines()[1:]
    assert len(set(recorded(tmp_path))) == 3
    table = sc.census(4, 2, tmp_path, n_jobs=1).table
    assert table.equals(sc.census(4, 2, tmp_path / "fresh", n_jobs=1).table)
    header, *lines = (tmp_path / "journal.jsonl").read_text().splitlines()
    assert (json.loads(header)[1]["version"], lines[: len(before)]) == (2, before)
    assert sc.census(4, 2, tmp_path, n_jobs=1, time_limit=0).table.equals(table)


def test_findings_of_version_1_are_kept_and_only_completed(tmp_path):
    shutil.copy(STORED, tmp_path)
    with patch.object(censuses, "_examine", side_effect=KeyboardInterrupt):
        stopped = sc.census(4, 2, tmp_path, n_jobs=1)
    assert (tmp_path / "journal.jsonl").read_bytes() == STORED.read_bytes()
    assert (list(stopped.table.unlabeled), stopped.table.non_clashing.count()) == ([2] * 3, 0)
    assert (stopped.stopped, stopped.complete, stopped.summary()["non_clashing"]) == (True, False, {})
    with patch.object(censuses, "corner_peeling", side_effect=AssertionError):
        completed = sc.census(4, 2, tmp_path, sample=1, n_jobs=1)
    assert (list(completed.table.non_clashing), completed.stopped) == ([2] * 3, False)


def test_what_restrictions_settle_agrees_with_a_search_of_each_class(tmp_path):
    for row in sc.census(6, 2, tmp_path, sample=8, n_jobs=1).table.itertuples():
        assert row.unlabeled == sc.smallest_scheme(sc.census_class(row.code)).size
    tables = [int(code[3:], 16) for code in ("n6-52020c915282", "n6-8640402582050")]
    findings = censuses._examine(6, 2, [(0, table, None) for table in tables])
    assert [(found.unlabeled, found.restricted) for found in findings] == [(3, 3), (3, 2)]


def test_other_work_in_the_folder_is_left_alone(tmp_path):
    (tmp_path / "census.csv").write_text("mine")
    with pytest.raises(sc.SampleCompError, match="no journal"):
        sc.census(4, 2, tmp_path, n_jobs=1)
    shutil.copy(STORED, tmp_path)
    with pytest.raises(sc.SampleCompError, match="n = 4, d = 2"):
        sc.census(4, 1, tmp_path, n_jobs=1)
    with (
        patch("samplecomp.search.census_journal.ENVELOPE", Envelope("census", 0)),
        pytest.raises(sc.FormatError, match="upgrade"),
    ):
        sc.census(4, 2, tmp_path, n_jobs=1)
    assert (tmp_path / "census.csv").read_text() == "mine"


@pytest.mark.parametrize("code", ["", "n7-1", "n2-1f", "177f", None])
def test_bad_codes(code):
    with pytest.raises(sc.SampleCompError):
        sc.census_class(code)
