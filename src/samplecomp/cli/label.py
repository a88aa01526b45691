"""`samplecomp label`: the labels that a file of kept points gives the rows of a table."""

from typing import Annotated, Any

import typer

from samplecomp.cli._models import DataPath, option
from samplecomp.cli._output import Json, answer, tell
from samplecomp.cli._reading import reads_table
from samplecomp.runtime.text import counted
from samplecomp.tables.options import DataOptions


@reads_table
def command(
    kept_path: Annotated[str, typer.Argument(metavar="KEPT", help="A file of kept points, written by keep.")],
    path: DataPath,
    reading: DataOptions,
    output: Annotated[
        str | None, option("--output", "-o", metavar="FILE", help="Write the table with a column of labels.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Label each row of a table from kept points alone. Columns are matched by name, or else by order."""
    from samplecomp.families.storage import KeptFile
    from samplecomp.learners.kept_files import label_file
    from samplecomp.tables.writing import check_table_ending, spelled

    check_table_ending(output or "")
    found = label_file(KeptFile.read(kept_path), path, reading)
    labels = found.answers.tolist()
    fields: dict[str, Any] = {"rows": len(labels), "predictions": labels, "notes": found.notes}
    for note in found.notes:
        tell(f"note: {note}")
    if found.labeled is not None:
        fields |= {"labeled": found.labeled, "errors": found.errors}
        tell(f"{counted(fields['errors'], 'error')} on the {counted(found.labeled, 'row')} with a label")
    if output:
        found.write(output, {"predicted": labels})
    if output != "-":
        answer(as_json, fields, [] if output else spelled(labels))
