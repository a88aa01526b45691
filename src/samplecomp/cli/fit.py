"""`samplecomp fit`: a model, and a bound on its error, from a table of data."""

import json
from functools import partial
from typing import Annotated, Any

import typer

import samplecomp as sc
from samplecomp.cli._models import (
    DataPath,
    Delta,
    Group,
    Output,
    Outputs,
    Report,
    Sql,
    account,
    option,
)
from samplecomp.cli._output import Json, answer
from samplecomp.cli._reading import reads_table
from samplecomp.errors import SampleCompError
from samplecomp.tables.options import DataOptions


def _setting(pair: str) -> tuple[str, Any]:
    name, equals, text = pair.partition("=")
    if not equals:
        raise SampleCompError(f"--set takes NAME=VALUE, not {pair!r}")
    try:
        return name.strip().replace("-", "_"), json.loads(
            {"None": "null", "True": "true", "False": "false"}.get(text, text)
        )
    except (ValueError, RecursionError):
        return name.strip().replace("-", "_"), text


@reads_table
def command(
    path: DataPath,
    reading: DataOptions,
    target: Annotated[
        str | None,
        option("--target", metavar="COLUMN", help="What to predict: a name, a number, first or last."),
    ] = None,
    model: Annotated[
        str | None,
        option(
            "--model",
            metavar="NAME",
            help="certified (the default), weighted, scm, dlm, box, margin, ball, family or p2l; "
            "interval (the default for measurements); region, with no target.",
        ),
    ] = None,
    output: Output = None,
    ignore: Annotated[
        list[str] | None, option("--ignore", metavar="COLUMNS", help="Leave these out, as in id,name.")
    ] = None,
    columns: Annotated[
        list[str] | None, option("--columns", metavar="COLUMNS", help="Use only these.")
    ] = None,
    group: Group = None,
    settings: Annotated[
        list[str] | None,
        option(
            "--set",
            metavar="NAME=VALUE",
            help="A learner's parameter, as in kernel=rbf. Without --model, scm's.",
        ),
    ] = None,
    missing: Annotated[
        float | None,
        option("--missing", metavar="NUMBER", help="For box, margin, ball and region: read a gap as this."),
    ] = None,
    risk: Annotated[
        float | None,
        option("--risk", metavar="P", help="For intervals and regions: the chance of a miss to certify."),
    ] = None,
    delta: Delta = 0.05,
    choices: Annotated[
        int, typer.Option(metavar="J", help="Pay for picking this fit from J listed in advance.")
    ] = 1,
    plot: Annotated[
        str | None,
        option("--plot", metavar="PICTURE", help="Draw a band, or a fit on two columns: .png, .svg or .pdf."),
    ] = None,
    report: Report = None,
    sql: Sql = None,
    as_json: Json = False,
) -> None:
    """Fit a small model, and certify its error on new rows."""
    from samplecomp.bounds.arguments import confidence
    from samplecomp.learners.datafiles.training import Training, new_learner, target_kind
    from samplecomp.plot.canvas import format_of

    confidence(delta, choices)
    outputs, given = Outputs(output, report, sql), dict(map(_setting, settings or []))
    if plot:
        format_of(plot)
    is_default = not (model or given or risk is not None)
    name = (model or ("scm" if given else "certified" if is_default else "interval")).lower()
    given |= {key: value for key, value in (("missing", missing), ("risk", risk)) if value is not None}
    learner_of = partial(new_learner, settings=given, grouped=group is not None, delta=delta / choices)
    learner = learner_of(name)
    kind = "any" if is_default else target_kind(learner)
    data = Training.read(
        path, reading, target, kind=kind, columns=columns or (), ignore=ignore or (), group=group
    )
    learner = learner_of("interval") if is_default and data.has_measurements else learner
    if plot and target_kind(learner) != "numbers" and data.X.shape[1] != 2:
        raise SampleCompError(
            f"a picture needs two columns, not {data.X.shape[1]:,}: name them with --columns"
        )
    learner.fit(data.X, data.y, **({} if group is None else {"groups": data.groups}))
    saved = data.saved(learner.model_.paying_for(choices), delta)
    if plot:
        sc.plot.save(
            sc.plot.fitted_model(
                learner, data.X, data.y, certificate=saved.certificate, target=data.record.target
            ),
            plot,
        )
    outputs.write(saved, data, (output, path), reading)
    answer(as_json, *account(saved, data, [f"{key}={value}" for key, value in given.items()]))
