"""`samplecomp derive`"""

from typing import Annotated, Any

import typer

import samplecomp as sc
from samplecomp.cli._output import OUT_OF_TIME, Json, answer, tell
from samplecomp.cli._reading import ClassFile, Reading, reads_class
from samplecomp.errors import LimitError, SampleCompError
from samplecomp.runtime.arguments import choice
from samplecomp.runtime.deadline import OutOfTime
from samplecomp.runtime.text import counted

# The options that each operation takes.
_OPERATIONS = {
    "maximum-superclass": {"time_limit"},
    "ample-superclass": {"time_limit"},
    "shift": {"points"},
    "fewest-corners": {"steps", "seed", "time_limit"},
    "canonical-form": set(),
}


def _derived(
    operation: str, C: "sc.ConceptClass", options: dict[str, Any]
) -> tuple["sc.ConceptClass", dict[str, int]]:
    """The new class, and what there is to say of it."""
    from samplecomp.classes.notation import parse_points

    if operation == "shift":
        return sc.shift(C, parse_points(C.points, [options["points"]]) if options else None), {}
    if operation == "canonical-form":
        return sc.canonical_form(C), {}
    if operation == "fewest-corners":
        D = sc.fewest_corners(C, **options)
        return D, {"corners": len(sc.one_inclusion_graph(D).corners())}
    D = sc.smallest_superclass(C, operation.removesuffix("-superclass"), **options)
    return D, {"vc_dimension": sc.vc_dimension(D)}


@reads_class
def command(
    operation: Annotated[str, typer.Argument(metavar="OPERATION", help="One of those above.")],
    file: ClassFile,
    reading: Reading,
    points: Annotated[str | None, typer.Option(metavar="LIST", help="The points to shift on: x3,x1.")] = None,
    steps: Annotated[int | None, typer.Option(metavar="COUNT", help="Moves to try, by default 10^8.")] = None,
    seed: Annotated[int | None, typer.Option(help="For the moves, by default 0.")] = None,
    time_limit: Annotated[float | None, typer.Option(metavar="SECONDS", help="Stop after this.")] = None,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE", help="Its ending picks the format.")
    ] = "-",
    as_json: Json = False,
) -> None:
    """Make a new class from a given one.

    \b
    maximum-superclass  a maximum class that holds it, of the least VC dimension
    ample-superclass    an ample class that holds it, of the least VC dimension
    shift               the class shifted down on all points, or on --points
    fewest-corners      an ample class of the same size with few corners, by random swaps
    canonical-form      the one class that stands for its orbit under permuting and flipping
    """
    from samplecomp.formats.files import format_to_write

    operation = choice("the operation", operation.lower().replace("_", "-"), _OPERATIONS)
    given = {"points": points, "steps": steps, "seed": seed, "time_limit": time_limit}
    options = {name: value for name, value in given.items() if value is not None}
    if extra := sorted(options.keys() - _OPERATIONS[operation]):
        raise SampleCompError(f"{operation} takes no `{extra[0]}`")
    if as_json and output == "-":
        raise SampleCompError("--json describes the file that is written; name one with -o")
    format_to_write(output)
    try:
        C, facts = _derived(operation, reading.read(file).concept_class, options)
    except LimitError as error:
        if not isinstance(error.__cause__, OutOfTime):
            raise
        tell(f"samplecomp: {error}")
        raise typer.Exit(OUT_OF_TIME) from None
    sc.write_class(C, output)
    line = f"{counted(len(C), 'concept')} on {counted(len(C.domain), 'point')}"
    for key, value in facts.items():
        line += f", with {counted(value, 'corner')}" if key == "corners" else f", of VC dimension {value}"
    if output == "-":
        tell(line)
    else:
        fields = {"concepts": len(C), "points": len(C.domain), **facts, "output": output}
        answer(as_json, fields, [f"wrote {line}{',' * len(facts)} to {output}"])
