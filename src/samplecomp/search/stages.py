"""The work of a search for a counterexample, and its journal.

The classes on one number of points make a *stage*, which is cut into jobs. Jobs end in any order, so a
counterexample stands only once all the jobs before its own have ended.
"""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from samplecomp.classes import ConceptClass
from samplecomp.classes.words import to_integers
from samplecomp.dimensions import vc_dimension
from samplecomp.errors import FormatError
from samplecomp.runtime.arguments import instance, whole
from samplecomp.runtime.deadline import Deadline
from samplecomp.runtime.envelope import Envelope
from samplecomp.runtime.files import FilePath
from samplecomp.runtime.progress import task
from samplecomp.runtime.text import counted
from samplecomp.runtime.threads import slices
from samplecomp.search.claims import Claim, Function
from samplecomp.search.journal import Journal
from samplecomp.search.small_classes import KINDS, drawn, listed
from samplecomp.search.truth_tables import to_class
from samplecomp.search.workers import Run

ENVELOPE = Envelope("counterexample search", 1)
MAX_POINTS = 12
FEW_POINTS = 3  # On so few points there are 255 classes. Each is tested, and no process is started for it.
BATCH, LARGE_BATCH = 16, 256  # One job has so many classes. The larger size is for the million on 5 points.


class _Job(NamedTuple):
    """Some classes on `n` points: by their truth `tables`, or else by their numbers among the random ones."""

    place: int
    name: str  # It depends on the classes alone, so the journal knows the job whatever else is asked for.
    n: int
    members: list[int]
    tables: bool


class _Record(NamedTuple):
    """What became of a job. It ends at its first counterexample, whose concepts are the numbers `rows`."""

    name: str
    tested: int
    undecided: int
    rows: list[int]
    reason: str
    undecided_rows: Sequence[int] = ()  # The concepts of its first undecided class.


@dataclass(frozen=True)
class Classes:
    """The classes that a claim is about, and the seed of the random ones."""

    kind: str
    d: int | None
    seed: int

    def holds(self, C: ConceptClass) -> bool:
        return len(C) > 0 and len(C.domain) > 0 and self.d in (None, vc_dimension(C)) and KINDS[self.kind](C)

    def listed_jobs(self, n: int, orbits: bool) -> Iterator[_Job]:
        batch = LARGE_BATCH if self.kind == "all" and (n == 5 or not orbits) else BATCH
        lists = listed(self.kind, n, self.d, orbits)
        for place, tables in enumerate(part[rows] for part in lists for rows in slices(len(part), batch)):
            name = f"{n} points from {tables[0]:x}, {zlib.crc32(tables.astype('<u8').tobytes()):x}"
            yield _Job(place, name, n, tables.tolist(), True)

    def random_jobs(self, n: int, draws: int) -> Iterator[_Job]:
        for start in range(0, draws, BATCH):
            end = min(start + BATCH, draws)
            yield _Job(start, f"{n} points, draws {start} to {end}", n, list(range(start, end)), False)


def examine_job(
    claim: Claim, classes: Classes, check: Callable[[], None] | None, job: _Job
) -> tuple[int, _Record]:
    """The place and the record of a job. In the caller's own process, `check` keeps the time limit."""
    undecided, first = 0, list[int]()
    for tested, member in enumerate(job.members, 1):
        if check is not None:
            check()
        C = (
            to_class(member, job.n)
            if job.tables
            else drawn(classes.kind, job.n, classes.d, classes.seed, member)
        )
        answer = claim.test(C)
        if answer.verdict == "undecided":
            undecided, first = undecided + 1, first or to_integers(C.words, job.n)
        if answer.verdict == "fails":
            rows = to_integers(C.words, job.n)
            return job.place, _Record(job.name, tested, undecided, rows, answer.reason, first)
    return job.place, _Record(job.name, len(job.members), undecided, [], "", first)


class Records:
    """The records of the jobs that have ended, by name. With a `folder`, they are kept in its journal."""

    def __init__(self, folder: FilePath | None, claim: Claim, classes: Classes) -> None:
        self.known: dict[str, _Record] = {}
        self._file = None
        if folder is not None:
            self._path, self._work = (
                Path(folder, "journal.jsonl"),
                {"claim": claim.fingerprint(), **asdict(classes)},
            )
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._file = Journal(self._path, ENVELOPE, lambda: self._work, self._begin, self._recall)

    def _begin(self, header: dict[str, Any]) -> None:
        if other := [name for name, value in self._work.items() if header[name] != value]:
            raise FormatError(self._path, f"this search had another {other[0]}; use another folder")

    def _recall(self, row: Any) -> None:
        name, tested, undecided, rows, reason, first = _Record(*instance("a record", row, list))
        n = int(instance("a name", name, str).partition(" ")[0])
        rows, first = (
            [whole("a concept", c, 0, (1 << min(n, MAX_POINTS)) - 1) for c in instance("a class", part, list)]
            for part in (rows, first or [])
        )
        counts = whole("a count", tested, 1, LARGE_BATCH), whole("a count", undecided, 0, tested)
        self.known[name] = _Record(name, *counts, rows, instance("a reason", reason, str), first)

    def add(self, record: _Record) -> None:
        self.known[record.name] = record
        if self._file is not None:
            self._file.add(record)


class Stage:
    """The classes on `n` points, of which the text says `what` they are."""

    def __init__(self, n: int, what: str, jobs: Iterator[_Job], is_listed: bool) -> None:
        self.n, self.is_listed, self._what, self._jobs = n, is_listed, what, jobs
        self._ended: dict[int, _Record] = {}
        self._first: int | None = None  # This is the place of the first job known to have a counterexample.
        self.finished = False

    def _note(self, place: int, record: _Record) -> None:
        self._ended[place] = record
        if record.rows and (self._first is None or place < self._first):
            self._first = place

    def run(self, run: Run, examine: Function, records: Records, deadline: Deadline) -> None:
        running: set[int] = set()

        def fresh() -> Iterator[_Job]:
            for job in takewhile(lambda _: self._first is None, self._jobs):
                if job.name in records.known:
                    self._note(job.place, records.known[job.name])
                else:
                    running.add(job.place)
                    yield job

        with task(f"Testing classes on {counted(self.n, 'point')}") as advance:
            for place, record in run(examine, fresh()):
                records.add(record)
                self._note(place, record)
                running.remove(place)
                advance(record.tested)
                if self._first is not None and self._first < min(running, default=self._first + 1):
                    break
                deadline.check()
        self.finished = True

    @property
    def failure(self) -> _Record | None:
        return None if self._first is None else self._ended[self._first]

    @property
    def records(self) -> list[_Record]:
        """The records in order, up to the counterexample if there is one."""
        return [
            self._ended[place] for place in sorted(self._ended) if self._first is None or place <= self._first
        ]

    @property
    def counts(self) -> tuple[int, int]:
        """The classes tested and undecided in those records."""
        ended = self.records
        return sum(record.tested for record in ended), sum(record.undecided for record in ended)

    def __str__(self) -> str:
        (tested, undecided), whole_list = (
            self.counts,
            self.is_listed and self.finished and self._first is None,
        )
        scope = ("all " if whole_list else "") + f"{tested:,} {self._what.format('es' * (tested != 1))}"
        return f"{counted(self.n, 'point')}: {scope}" + f", {undecided:,} undecided" * (undecided > 0)


def stages(
    classes: Classes, points: range, listed_points: int, draws: int, up_to_symmetry: bool
) -> Iterator[Stage]:
    """The stage for each number of `points`: listed classes up to `listed_points`, and then random ones."""
    noun = ("" if classes.kind == "all" else f"{classes.kind} ") + "class{}"
    noun += "" if classes.d is None else f" of dimension {classes.d}"
    for n in points:
        if n <= listed_points:
            orbits = n > FEW_POINTS + (not up_to_symmetry)
            yield Stage(n, noun + ", up to symmetry" * orbits, classes.listed_jobs(n, orbits), True)
        elif draws:
            yield Stage(n, f"random {noun}", classes.random_jobs(n, draws), False)
