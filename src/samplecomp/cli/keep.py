"""`samplecomp keep`: a table of labelled points, compressed to a few points without labels."""

import shlex
from dataclasses import asdict
from typing import Annotated

import typer

from samplecomp.cli._models import DataPath, Delta, Target, option
from samplecomp.cli._output import NO, Json, answer, tell
from samplecomp.cli._reading import reads_table
from samplecomp.runtime.text import counted, listed
from samplecomp.tables.options import DataOptions

_FAMILIES = "halfspaces, positive-halfspaces, balls, intervals:K or polynomials:DEGREE."


@reads_table
def command(
    path: DataPath,
    reading: DataOptions,
    family: Annotated[str, option("--family", metavar="NAME", help=_FAMILIES)],
    target: Target = "last",
    output: Annotated[
        str | None, option("--output", "-o", metavar="KEPT", help="Save the kept points, as JSON.")
    ] = None,
    columns: Annotated[
        list[str] | None, option("--columns", metavar="COLUMNS", help="The coordinates in order, as in x,y.")
    ] = None,
    ignore: Annotated[
        list[str] | None, option("--ignore", metavar="COLUMNS", help="Leave these out, as in id,name.")
    ] = None,
    inside: Annotated[
        str | None,
        option("--inside", metavar="CLASS", help="The class inside or above. By default 1, or else either."),
    ] = None,
    delta: Delta = 0.05,
    plot: Annotated[
        str | None,
        option("--plot", metavar="PICTURE", help="Draw one or two columns: .png, .svg or .pdf."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Compress labelled points to a few of them, without labels. The target is by default the last column."""
    from samplecomp.families.storage import check_kept_ending
    from samplecomp.learners.kept_files import UnrealizableFileError, keep_file
    from samplecomp.plot.canvas import format_of, save
    from samplecomp.plot.families import draw_kept
    from samplecomp.runtime.arguments import probability

    probability("delta", delta)
    if output:
        check_kept_ending(output)
    if plot:
        format_of(plot)
    try:
        found = keep_file(
            path,
            reading,
            family,
            target,
            columns=columns or (),
            ignore=ignore or (),
            inside=inside,
            delta=delta,
        )
    except UnrealizableFileError as error:
        if as_json:
            answer(True, {"kept": None, "forbidden": error.witness}, [], NO)
        tell(f"samplecomp: {error}")
        noisy = f"fit --model family --set family={shlex.quote(family)}"
        tell(f"Choose the class inside with --inside, or allow errors with: samplecomp {noisy}")
        raise typer.Exit(NO) from None
    kept, schema = found.file, found.file.schema
    predictor, names = kept.predictor, list(schema.names or ())
    if plot:
        save(draw_kept(predictor, found.X, found.labels, schema, kept.classes), plot)
    if output:
        kept.write(output)
    points = predictor.kept.tolist()
    fields = {
        "read_as": "; ".join(found.notes),
        "family": repr(predictor.family),
        "dimension": predictor.family.dimension,
        "columns": names,
        "target": kept.target,
        "inside": kept.classes[1],
        "kept": points,
        "rows": found.rows + 1,
        "certificate": asdict(found.certificate),
    }
    claim, assumes = str(found.certificate).split("\n")
    lines = [
        f"read as:     {fields['read_as']}",
        f"data:        {counted(len(found.X), 'row')} of {listed(names)}, labelled by {kept.target}",
        f"family:      {fields['family']}, of dimension {fields['dimension']}, with {kept.classes[1]} inside",
        f"kept:        {counted(len(points), 'point')} and no labels, which give back every label",
        *(
            f"  row {row + 1}: "
            + ", ".join(f"{names[j]} = {schema[j].spell(x)}" for j, x in enumerate(point))
            for row, point in zip(found.rows, points, strict=True)
        ),
        f"certificate: {claim}",
        f"             {assumes}",
    ]
    answer(as_json, fields, lines)
