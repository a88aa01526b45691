"""`samplecomp predict`: a saved model's answer for each row of a table."""

from typing import Annotated, Any

import typer

from samplecomp.cli._models import DataPath, ModelPath, Trusted, option
from samplecomp.cli._output import Json, answer, tell
from samplecomp.cli._reading import reads_table
from samplecomp.runtime.text import counted
from samplecomp.tables.options import DataOptions


@reads_table
def command(
    model_path: ModelPath,
    path: DataPath,
    reading: DataOptions,
    output: Annotated[
        str | None,
        option("--output", "-o", metavar="FILE", help="Write the table with a column of predictions."),
    ] = None,
    proba: Annotated[bool, typer.Option("--proba", help="Add the estimated chance of each class.")] = False,
    trusted: Trusted = None,
    as_json: Json = False,
) -> None:
    """Print the answer that a saved model gives each row. Columns are matched by name, or else by order."""
    from samplecomp.learners.datafiles.predicting import predict_file
    from samplecomp.learners.storage import read_model_file
    from samplecomp.tables.writing import check_table_ending, spelled

    check_table_ending(output or "")
    saved = read_model_file(model_path, trusted or ())
    found = predict_file(saved, path, reading)
    fields: dict[str, Any] = {"rows": len(found.answers), "predictions": found.answers, "notes": found.notes}
    others = saved.model.rebuilt.decoder.other_answers(found.table)
    fields, added = fields | others, {"predicted": found.answers.tolist()}
    added |= {name: values.tolist() for name, values in others.items()}
    if proba:
        fields["probabilities"] = chances = saved.model.probabilities(found.table)
        labels = saved.model.compressed.classes.tolist()
        added |= {
            f"chance of {label}": own.round(4).tolist() for label, own in zip(labels, chances.T, strict=True)
        }
    for note in found.notes:
        tell(f"note: {note}")
    if found.labeled is not None:
        fields |= {"labeled": found.labeled, "errors": found.errors}
        tell(f"{counted(fields['errors'], 'error')} on the {counted(found.labeled, 'row')} with a label")
    if output:
        found.write(output, added)
    if output != "-":
        answer(
            as_json, fields, [] if output else map(" ".join, zip(*map(spelled, added.values()), strict=True))
        )
