"""The census: the least schemes of every maximal class of one dimension on a few points."""

import re
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from samplecomp.classes import ConceptClass, sauer_bound
from samplecomp.classes.words import Words
from samplecomp.errors import SampleCompError
from samplecomp.runtime.arguments import check_path, whole
from samplecomp.runtime.deadline import Deadline
from samplecomp.runtime.files import FilePath, replacing
from samplecomp.runtime.progress import task
from samplecomp.runtime.threads import slices
from samplecomp.sat.problem import Problem, Samples, bits_of
from samplecomp.sat.solver import Budget, decide
from samplecomp.search.census_journal import UNKNOWN, CensusJournal, Findings
from samplecomp.search.corners import corner_peeling
from samplecomp.search.maximal import check_case, maximal_tables
from samplecomp.search.non_clashing import least_non_clashing_size
from samplecomp.search.truth_tables import concepts, normalise, restrictions, shattered_counts, to_class
from samplecomp.search.workers import workers
from samplecomp.symmetry import cube_symmetries

BATCH = 16  # One job has so many orbits.


@dataclass(frozen=True)
class Census:
    """The state of a census.

    Attributes
    ----------
    n, d : int
    orbits : int
        How many there are in all.
    table : DataFrame
        A row for each orbit that is done.
    path : Path
        The table as a CSV file.
    stopped : bool
        Whether the time limit or Ctrl-C ended the run before all that was asked for was done.

    References
    ----------
    D. Kuzmin and M. Warmuth, Unlabeled compression schemes for maximum classes, COLT 2005.

    Examples
    --------
    >>> import samplecomp as sc
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     result = sc.census(3, 1, folder, n_jobs=1)
    >>> result.orbits, result.complete, result.summary()["classes"]
    (2, True, 32)
    """

    n: int
    d: int
    orbits: int
    table: Any = field(repr=False)
    path: Path
    stopped: bool

    @property
    def complete(self) -> bool:
        """Whether every orbit is done."""
        return bool(self.table["non_clashing"].count() == self.orbits)

    def summary(self) -> dict[str, Any]:
        """The totals over the orbits that are done, and the codes of those that need a size above d.

        Such a counterexample is *minimal* if it has an unlabeled scheme of size d without any one point.

        Returns
        -------
        dict
            What the command prints as JSON.
        """
        table = self.table
        totals = {name: int(table[name].sum()) for name in ("maximum", "ample", "corner_peeling")}
        sizes = {
            name: {int(size): int(orbits) for size, orbits in table[name].value_counts().sort_index().items()}
            for name in ("unlabeled", "labeled", "non_clashing")
        }
        larger = table[table["unlabeled"] > self.d]
        return {
            "n": self.n,
            "d": self.d,
            "orbits": self.orbits,
            "done": len(table),
            "complete": self.complete,
            "classes": int(table["orbit_size"].sum()),
            **totals,
            **sizes,
            "counterexamples": larger["code"].tolist(),
            "minimal_counterexamples": larger["code"][larger["restricted"] <= self.d].tolist(),
            "table": str(self.path),
        }


def census_class(code: str) -> ConceptClass:
    """The class that a `code` in a census table stands for.

    After the number of points comes a hexadecimal number, whose bit c is set if c in binary is a concept.

    Parameters
    ----------
    code : str
        Such as "n4-177f".

    Returns
    -------
    ConceptClass

    Examples
    --------
    >>> [str(c) for c in census_class("n2-b")]
    ['00', '01', '11']
    """
    match = re.fullmatch(r"n([1-6])-([0-9a-f]+)", str(code).strip().lower())
    if not match or int(match[2], 16) >> (1 << int(match[1])):
        raise SampleCompError(f"{code!r} is not the code of a class in a census, such as 'n4-177f'")
    return to_class(int(match[2], 16), int(match[1]))


def _least_size(samples: Samples, labeled: bool, least: int, enough: int) -> int:
    solved = (k for k in range(least, enough) if decide(Problem(samples, k, labeled), Budget()) is not None)
    return next(solved, enough)


def _restricted_sizes(tables: Words, n: int) -> list[list[int]]:
    """For each class and each point, the least unlabeled size of the class without that point."""
    if n == 1:
        return [[0]] * len(tables)
    return [[_size_of_restriction(part, n - 1) for part in row] for row in restrictions(tables, n).tolist()]


def _unlabeled_size(samples: Samples, restricted: list[int]) -> int:
    """A class needs as much as any restriction, and at most one point more: the one that was dropped."""
    # A class that lacks some labeling lies in a maximum class of dimension n - 1, which has a scheme.
    enough = min(min(restricted) + 1, samples.n - (len(samples.rows) < 1 << samples.n))
    return _least_size(samples, False, max(restricted), enough)


@cache  # Many classes share a restriction.
def _size_of_restriction(table: int, n: int) -> int:
    return _unlabeled_size(Samples(concepts(table), n), *_restricted_sizes(np.array([table], np.uint64), n))


def _examine(n: int, d: int, job: list[tuple[int, int, Findings | None]]) -> list[Findings]:
    """The findings for some orbits, each given by its number, its truth table and what is known of it."""
    batch, tables = [], np.array([table for _, table, _ in job], np.uint64)
    facts = zip(job, shattered_counts(tables, n).tolist(), _restricted_sizes(tables, n), strict=True)
    for (orbit, table, found), shattered, restricted in facts:
        rows = concepts(table)
        if found is None:
            samples, ample = Samples(rows, n), len(rows) == shattered
            peels = ample and corner_peeling(to_class(table, n)) is not None
            unlabeled = _unlabeled_size(samples, restricted)
            # Only one labeled set is empty, and 2n have one point.
            labeled = _least_size(samples, True, (len(rows) > 1) + (len(rows) > 2 * n + 1), unlabeled)
            found = Findings(orbit, len(rows) == sauer_bound(n, d), ample, peels, unlabeled, labeled)
        non_clashing = least_non_clashing_size(bits_of(rows, n).astype(np.bool_))
        batch.append(found._replace(restricted=max(restricted), non_clashing=non_clashing))
    return batch


def _table(journal: CensusJournal) -> Any:
    import pandas as pd

    n, rows = journal.n, sorted(journal.findings.values())
    frame = pd.DataFrame(rows, columns=Findings._fields, dtype=np.int64)
    tables = np.array([journal.tables[row.orbit] for row in rows], np.uint64)
    frame.insert(1, "code", [f"n{n}-{table:x}" for table in tables.tolist()])
    frame.insert(2, "concepts", np.bitwise_count(tables).astype(np.int64))
    frame.insert(3, "orbit_size", cube_symmetries(n) // normalise(tables, n))
    if (frame["non_clashing"] == UNKNOWN).any():
        later = ["restricted", "non_clashing"]
        frame[later] = frame[later].astype("Int64").mask(frame[later] == UNKNOWN)
    return frame.astype(dict.fromkeys(["maximum", "ample", "corner_peeling"], bool))


def census(
    n: int,
    d: int,
    folder: FilePath,
    *,
    sample: int | None = None,
    n_jobs: int | None = None,
    scheduler: str | None = None,
    time_limit: float | None = None,
) -> Census:
    """Examine one maximal class of VC dimension `d` on `n` points from each orbit, and write `census.csv`.

    A run goes on from whatever `folder` holds. The orbits are taken in a fixed random order.

    Parameters
    ----------
    n, d : int
        `n` is at most 6.
    folder : path
    sample : int, optional
        Take only so many orbits, each as likely as any other.
    n_jobs : int, optional
        Local processes. By default one for each core.
    scheduler : str, optional
        The address of a Dask scheduler whose workers do the work instead.
    time_limit : float, optional
        Seconds after which no further batch is awaited, even if a cluster has lost all its workers. Ctrl-C
        stops the run as well.

    Returns
    -------
    Census

    Raises
    ------
    SampleCompError
        If a local worker process or the scheduler is lost. The journal keeps all that was finished.

    References
    ----------
    D. Kuzmin and M. Warmuth, Unlabeled compression schemes for maximum classes, COLT 2005.

    D. Palvolgyi and G. Tardos, Unlabeled compression schemes exceeding the VC-dimension, Discrete Applied
    Mathematics 276, 2020.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     census(4, 2, folder, n_jobs=1).table[["concepts", "orbit_size", "unlabeled"]].tail(2)
       concepts  orbit_size  unlabeled
    3        10          64          2
    4        10          48          2
    """
    (n, d), deadline = check_case(n, d), Deadline(time_limit)
    sample = None if sample is None else whole("sample", sample, 1)
    check_path("folder", folder)
    path, log = Path(folder, "census.csv"), Path(folder, "journal.jsonl")
    if path.exists() and not log.exists():
        raise SampleCompError(f"{path} has no journal beside it, and would be lost; use another folder")
    with workers(n_jobs, scheduler, deadline) as run:
        Path(folder).mkdir(parents=True, exist_ok=True)
        journal = CensusJournal(log, n, d, lambda: maximal_tables(n, d, n_jobs).tolist())
        # RandomState, unlike Generator, promises the same order in every release of NumPy.
        wanted = np.random.RandomState(0).permutation(len(journal.tables))[:sample].tolist()
        orbits = [orbit for orbit in dict.fromkeys([*journal.findings, *wanted]) if not journal.has(orbit)]
        jobs = (
            [(orbit, journal.tables[orbit], journal.findings.get(orbit)) for orbit in orbits[part]]
            for part in slices(len(orbits), BATCH)
        )
        with deadline, task("Taking the census", len(orbits)) as advance:
            for batch in run(partial(_examine, n, d), jobs):
                journal.add(batch)
                advance(len(batch))
                deadline.check()
    table = _table(journal)
    with replacing(path) as file:
        table.to_csv(file, index=False)
    return Census(n, d, len(journal.tables), table, path, not all(map(journal.has, orbits)))
