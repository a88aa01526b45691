"""`samplecomp check`: recompute a saved model's certificate from its training data."""

from dataclasses import replace
from typing import Annotated

from samplecomp.cli._models import (
    DataPath,
    Group,
    ModelPath,
    Outputs,
    Report,
    Sql,
    Trusted,
    model_fields,
    model_lines,
    option,
)
from samplecomp.cli._output import NO, Json, answer, with_flags
from samplecomp.cli._reading import reads_table
from samplecomp.tables.options import DataOptions


def _reject(as_json: bool, problem: object) -> None:
    text = with_flags(str(problem))
    answer(as_json, {"valid": False, "problem": text}, [f"not confirmed: {text}"], NO)


@reads_table
def command(
    model_path: ModelPath,
    path: DataPath,
    reading: DataOptions,
    target: Annotated[
        str | None,
        option("--target", metavar="COLUMN", help="The target, for a model that was saved from Python."),
    ] = None,
    group: Group = None,
    trusted: Trusted = None,
    report: Report = None,
    sql: Sql = None,
    as_json: Json = False,
) -> None:
    """Recompute a model's certificate from its training data. Status 1 if it does not stand."""
    from samplecomp.learners.datafiles.confirming import check_file
    from samplecomp.learners.storage import read_model_file
    from samplecomp.runtime.envelope import ChecksumError

    outputs = Outputs(None, report, sql)
    try:
        saved = read_model_file(model_path, trusted or ())
    except ChecksumError as error:
        return _reject(as_json, error.cause)
    verdict, data = check_file(saved, path, reading, target, group, trusted or ())
    if verdict.certificate is None:
        return _reject(as_json, verdict.problem)
    saved = replace(saved, certificate=verdict.certificate)
    outputs.write(saved, data, (model_path, path), reading)
    fields = model_fields(saved, data)
    lines = [*model_lines(saved, fields, []), "confirmed:", *(f"  {step}" for step in verdict.confirmed)]
    lines += ["taken on trust:", *(f"  {line}" for line in verdict.trusted)]
    checks = {
        "replayed": verdict.replayed,
        "fingerprinted": saved.record.sha256 is not None,
        "trusted": verdict.trusted,
    }
    return answer(as_json, {"valid": True, **checks, **fields}, lines)
