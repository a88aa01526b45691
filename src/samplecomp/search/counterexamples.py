"""Testing a claim on all small classes, and then on random larger ones."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Literal

import numpy as np

from samplecomp.classes import ConceptClass
from samplecomp.classes.words import from_integers
from samplecomp.errors import SampleCompError
from samplecomp.runtime.arguments import boolean, check_path, choice, whole
from samplecomp.runtime.deadline import Deadline, OutOfTime
from samplecomp.runtime.files import FilePath
from samplecomp.search.claims import Claim, Function
from samplecomp.search.small_classes import KINDS, LISTED_POINTS
from samplecomp.search.stages import FEW_POINTS, MAX_POINTS, Classes, Records, Stage, examine_job, stages
from samplecomp.search.workers import workers


@dataclass(frozen=True)
class CounterexampleSearch:
    """How a search for a counterexample ended. It is truthy when one was found.

    Attributes
    ----------
    status : {"found", "none", "unknown"}
        "none" says that the claim held on all that was asked for. "unknown" says that the search was stopped,
        or that some class stayed undecided.
    concept_class : ConceptClass or None
        The counterexample.
    reason : str
        Why the claim fails on it, where the claim gives a reason.
    smallest : bool
        Whether the claim held on every listed class with fewer points, or as many and fewer concepts.
    extent : list of str
        What was tested, with a line for each number of points.
    tested, undecided : int
        How many classes were tested, and on how many of them the predicate gave no answer.
    first_undecided : ConceptClass or None
        The first class on which it gave none.
    stopped : bool
        Whether the time limit or Ctrl-C ended the testing.

    References
    ----------
    D. Kuzmin and M. Warmuth, Unlabeled compression schemes for maximum classes, COLT 2005.

    Examples
    --------
    >>> import samplecomp as sc
    >>> result = sc.find_counterexample(lambda C: len(C) < 3, n_jobs=1)
    >>> result.status, result.concept_class, result.smallest
    ('found', <ConceptClass: 3 concepts on 2 points>, True)
    """

    status: Literal["found", "none", "unknown"]
    concept_class: ConceptClass | None
    reason: str
    smallest: bool
    extent: list[str] = field(repr=False)
    tested: int
    undecided: int
    first_undecided: ConceptClass | None = field(repr=False)
    stopped: bool = field(repr=False)

    def __bool__(self) -> bool:
        return self.status == "found"


def _class(rows: Sequence[int], n: int) -> ConceptClass:
    return ConceptClass._from_words(from_integers(list(rows), n), n)


def _shrunk(
    C: ConceptClass, reason: str, claim: Claim, classes: Classes, deadline: Deadline
) -> tuple[ConceptClass, str]:
    """A counterexample that stops being one if any point or any concept is dropped, time allowing."""
    with suppress(OutOfTime, KeyboardInterrupt):
        while True:
            fewer_points = (ConceptClass(C.drop(x).to_numpy()) for x in C.points)
            fewer_concepts = (C.subclass(np.arange(len(C)) != row) for row in range(len(C)))
            for smaller in filter(classes.holds, chain(fewer_points, fewer_concepts)):
                deadline.check()
                if (answer := claim.test(smaller)).verdict == "fails":
                    C, reason = smaller, answer.reason
                    break
            else:
                break
    return C, reason


def find_counterexample(
    predicate: Function | None = None,
    *,
    compress: Function | None = None,
    reconstruct: Function | None = None,
    size: int | Function | None = None,
    kind: str = "all",
    d: int | None = None,
    min_points: int = 1,
    listed_points: int = 5,
    max_points: int = 8,
    draws: int = 1000,
    up_to_symmetry: bool = True,
    seed: int = 0,
    folder: FilePath | None = None,
    n_jobs: int | None = None,
    scheduler: str | None = None,
    time_limit: float | None = None,
) -> CounterexampleSearch:
    """Test a claim on all small classes and then on random larger ones, and give a smallest that fails.

    Classes on fewer points come first, and then those with fewer concepts. A random counterexample is shrunk
    until no point and no concept can be dropped. The result is the same on any number of cores.

    Parameters
    ----------
    predicate : callable, optional
        Takes a class. Returns True, False, or None for no answer; or what `find_scheme` or `verify` returns.
        A failed `assert` counts as False.
    compress, reconstruct : callable, optional
        Instead of a predicate, a scheme for every class: `compress(C, sample)` and `reconstruct(C, kept)`.
        Apart from the class they are as for `verify`.
    size : int or callable, optional
        The most points that this scheme may keep, or a function of the class. By default the VC dimension.
    kind : {"all", "maximal", "maximum", "ample"}
        The classes that the claim is about. None is empty.
    d : int, optional
        Only classes of this VC dimension.
    min_points, listed_points, max_points : int
        From `min_points` to `listed_points` all classes are tested, and from there to `max_points` random
        ones. Lists go up to 5 points, and to 6 for maximal and maximum classes. Random classes go up to 12.
    draws : int
        How many random classes for each number of points.
    up_to_symmetry : bool
        From 4 points on, the lists have one class from each orbit under permuting and flipping points. That
        is not enough for a claim that depends on the order or on the labels. False tests all on 4 points.
    seed : int
        The same seed gives the same random classes.
    folder : path, optional
        Keep a journal there, and go on from whatever it holds.
    n_jobs : int, optional
        Local processes. By default one for each core.
    scheduler : str, optional
        The address of a Dask scheduler whose workers do the work instead.
    time_limit : float, optional
        Seconds after which the status is "unknown". Ctrl-C gives that too.

    Returns
    -------
    CounterexampleSearch

    References
    ----------
    D. Kuzmin and M. Warmuth, Unlabeled compression schemes for maximum classes, COLT 2005.

    Examples
    --------
    >>> import samplecomp as sc
    >>> result = find_counterexample(lambda C: sc.find_scheme(C, 2), kind="maximal", d=2, n_jobs=1)
    >>> sc.is_isomorphic(result.concept_class, sc.catalog.c5()), result.smallest
    (True, True)
    """
    claim, deadline = Claim(predicate, compress, reconstruct, size), Deadline(time_limit)
    classes = Classes(choice("kind", kind, KINDS), None if d is None else whole("d", d), whole("seed", seed))
    first, last = whole("min_points", min_points, 1), whole("max_points", max_points, 1, limit=MAX_POINTS)
    listed_points = whole("listed_points", listed_points, limit=LISTED_POINTS[kind])
    points = range(max(first, classes.d or 0), last + 1)
    planned = list(
        stages(
            classes, points, listed_points, whole("draws", draws), boolean("up_to_symmetry", up_to_symmetry)
        )
    )
    if not planned:
        raise SampleCompError("there is no class to test; raise `max_points` or `draws`")
    if folder is not None:
        check_path("folder", folder)
    begun: list[Stage] = []
    with workers(n_jobs, scheduler, deadline) as run:
        records = Records(folder, claim, classes)
        with deadline:
            for stage in planned:
                begun.append(stage)
                here = run is map or stage.n <= FEW_POINTS
                examine = partial(examine_job, claim, classes, deadline.check if here else None)
                stage.run(map if here else run, examine, records, deadline)
                if stage.failure is not None:
                    break
    stage, (tested, undecided) = begun[-1], map(sum, zip(*(stage.counts for stage in begun), strict=True))
    left = (_class(r.undecided_rows, s.n) for s in begun for r in s.records if r.undecided_rows)
    progress = list(map(str, begun)), tested, undecided, next(left, None), not stage.finished
    if stage.failure is None:
        decided = stage.finished and not undecided
        return CounterexampleSearch("none" if decided else "unknown", None, "", False, *progress)
    C, reason = _class(stage.failure.rows, stage.n), stage.failure.reason
    smallest = stage.is_listed and stage.finished and first == 1 and not undecided
    if not smallest:
        C, reason = _shrunk(C, reason, claim, classes, deadline)
    return CounterexampleSearch("found", C, reason, smallest, *progress)
