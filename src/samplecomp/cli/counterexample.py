"""`samplecomp counterexample`"""

import runpy
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

import samplecomp as sc
from samplecomp.cli._output import NO, OUT_OF_TIME, Json, answer
from samplecomp.cli._workers import Jobs, Scheduler, TimeLimit
from samplecomp.errors import SampleCompError
from samplecomp.runtime.text import counted

_STATUSES = {"found": NO, "none": 0, "unknown": OUT_OF_TIME}
_NAMES = ("predicate", "compress", "reconstruct", "size")


@contextmanager
def _functions(file: str, name: str | None) -> Iterator[dict[str, Any]]:
    """What the user's file defines. It may import its neighbours, and what it prints is not our result."""
    sys.path.insert(0, folder := str(Path(file).resolve().parent))
    try:
        with redirect_stdout(sys.stderr):
            try:
                defined = runpy.run_path(file)
            except OSError:
                raise
            except Exception as error:
                raise SampleCompError(f"{file} could not be run as Python: {error!r}") from None
            if name is not None and name not in defined:
                raise SampleCompError(f"{file} defines no function {name!r}")
            if name is not None or "predicate" in defined:
                yield {"predicate": defined[name or "predicate"]}
            elif defined.keys() >= {"compress", "reconstruct"}:
                yield {key: defined.get(key) for key in _NAMES}
            else:
                raise SampleCompError(
                    f"{file} must define predicate(C), or compress(C, sample) and reconstruct(C, kept); "
                    "name any other predicate with --function"
                )
    finally:
        sys.path.remove(folder)


def _lines(result: "sc.CounterexampleSearch") -> Iterator[str]:
    yield from result.extent
    if (C := result.concept_class) is None:
        ending = f"{result.status}:" + " stopped early, with" * result.stopped
        undecided = f", of which {result.undecided:,} stay undecided" * (result.undecided > 0)
        yield f"{ending} no counterexample among these {result.tested:,}{undecided}"
        if result.first_undecided is not None:
            yield "the predicate gave neither True nor False for " + " ".join(
                map(str, result.first_undecided)
            )
        return
    found = "a smallest counterexample" if result.smallest else "a counterexample, perhaps not the smallest,"
    yield f"found: {found} has {counted(len(C), 'concept')} on {counted(len(C.domain), 'point')}"
    yield " ".join(map(str, C))
    if result.reason:
        yield result.reason


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A Python file with your claim. It is run.")],
    function: Annotated[
        str | None, typer.Option(metavar="NAME", help="The predicate, if it has another name.")
    ] = None,
    kind: Annotated[str, typer.Option(metavar="NAME", help="all, maximal, maximum or ample.")] = "all",
    vc: Annotated[int | None, typer.Option(min=0, metavar="D", help="Only this VC dimension.")] = None,
    min_points: Annotated[int, typer.Option(metavar="N", help="Start with so many points.")] = 1,
    listed_points: Annotated[int, typer.Option(metavar="N", help="Test all classes up to here.")] = 5,
    max_points: Annotated[int, typer.Option(metavar="N", help="Test random classes up to here.")] = 8,
    draws: Annotated[int, typer.Option(metavar="COUNT", help="Random classes for each N.")] = 1000,
    up_to_symmetry: Annotated[
        bool, typer.Option(help="On 4 points, one class from each orbit, or else every class.")
    ] = True,
    seed: Annotated[int, typer.Option(help="For the random classes.")] = 0,
    out: Annotated[str | None, typer.Option(metavar="DIR", help="Keep a journal here, and resume.")] = None,
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="Write the counterexample here.")
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    time_limit: TimeLimit = None,
    as_json: Json = False,
) -> None:
    """Test your claim on all small classes and on random larger ones, and give a smallest that fails.

    FILE defines predicate(C). Or it defines compress(C, sample) and reconstruct(C, kept), and perhaps
    size(C), the most points to keep, which is by default the VC dimension.
    """
    from samplecomp.formats.files import format_to_write

    if output is not None:
        format_to_write(output)
    with _functions(file, function) as functions:
        result = sc.find_counterexample(
            **functions, kind=kind, d=vc, min_points=min_points, listed_points=listed_points,
            max_points=max_points, draws=draws, up_to_symmetry=up_to_symmetry, seed=seed, folder=out,
            n_jobs=jobs, scheduler=scheduler, time_limit=time_limit,
        )  # fmt: skip
    C, lines = result.concept_class, list(_lines(result))
    written = None if C is None else output
    if C is not None and output is not None:
        sc.write_class(C, output)
        lines.append(f"saved to {output}")
    fields = {
        key: getattr(result, key) for key in ("status", "reason", "smallest", "extent", "tested", "undecided")
    }
    for key, found in ("concepts", C), ("first_undecided", result.first_undecided):
        fields[key] = found and list(map(str, found))
    fields |= {"stopped": result.stopped, "output": written}
    answer(as_json, fields, lines, _STATUSES[result.status])
