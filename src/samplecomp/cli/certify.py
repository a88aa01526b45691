"""`samplecomp certify`: the certificate for rules that were found in any way."""

from typing import Annotated

import typer

import samplecomp as sc
from samplecomp.cli._models import DataPath, Delta, Output, Outputs, Report, Sql, Target, account
from samplecomp.cli._output import Json, answer
from samplecomp.cli._reading import reads_table
from samplecomp.errors import FormatError
from samplecomp.tables.options import DataOptions, FileOptions


@reads_table
def command(
    rules: Annotated[
        str, typer.Argument(metavar="RULES", help="A text file of rules, in the form that fit prints.")
    ],
    path: DataPath,
    reading: DataOptions,
    target: Target,
    output: Output = None,
    delta: Delta = 0.05,
    report: Report = None,
    sql: Sql = None,
    as_json: Json = False,
) -> None:
    """Certify rules on all rows, however they were found. The bound counts every column of the table."""
    from samplecomp.learners.datafiles.training import Training
    from samplecomp.tables.source import opened

    outputs, data = Outputs(output, report, sql), Training.read(path, reading, target)
    with opened(rules, FileOptions(encoding=reading.encoding)) as source:
        text = source.expecting(0).text()
    try:
        saved = data.saved(sc.learners.certify_rules(text, data.X, data.y).model_, delta)
    except FormatError as error:
        raise source.error(error.cause, error.line) if error.file == "the rules" else error from None
    outputs.write(saved, data, (output, path), reading)
    answer(as_json, *account(saved, data, []))
