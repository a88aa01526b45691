"""What the commands on models share: their options, the account of a model, and the files that go with it."""

import shlex
from dataclasses import asdict, dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING, Annotated, Any

import typer

from samplecomp.cli._output import with_flags
from samplecomp.runtime.files import check_ending, replacing
from samplecomp.runtime.text import counted, listed

if TYPE_CHECKING:
    from samplecomp.learners.datafiles.training import Training
    from samplecomp.learners.storage import ModelFile
    from samplecomp.tables.options import DataOptions


def option(*flags: str, metavar: str, help: str) -> Any:
    return typer.Option(*flags, metavar=metavar, help=help, show_default=False)


ModelPath = Annotated[str, typer.Argument(metavar="MODEL", help="A model file, written by fit or certify.")]
DataPath = Annotated[
    str, typer.Argument(metavar="DATA", help="A table: CSV, TSV, .xlsx, Parquet, ARFF or LIBSVM.")
]
Target = Annotated[
    str, option("--target", metavar="COLUMN", help="The labels: a name, a number, first or last.")
]
Output = Annotated[str | None, option("--output", "-o", metavar="MODEL", help="Save the model, as JSON.")]
Delta = Annotated[float, typer.Option(metavar="P", help="The chance that the bound may fail.")]
Report = Annotated[str | None, option("--report", metavar="FILE.html", help="Write one page for an auditor.")]
Sql = Annotated[
    str | None, option("--sql", metavar="FILE.sql", help="Write the rules as a query on a table named data.")
]
Group = Annotated[
    str | None, option("--group", metavar="COLUMN", help="The subject of each row, where subjects repeat.")
]
Trusted = Annotated[
    list[str] | None,
    option(
        "--trusted",
        "--trust",
        metavar="NAME",
        help="A package, such as xgboost, or a setting that you trust. Repeatable.",
    ),
]


@dataclass(frozen=True)
class Outputs:
    """The files that a command is to write. Their names are checked before any work."""

    model: str | None
    report: str | None
    sql: str | None

    def __post_init__(self) -> None:
        check_ending(self.model or "", "a model", ".json")
        check_ending(self.report or "", "a report", ".html", ".htm")
        check_ending(self.sql or "", "SQL", ".sql")

    def write(
        self, saved: "ModelFile", data: "Training", paths: tuple[str | None, str], reading: "DataOptions"
    ) -> None:
        """`paths` are those of the model file and of the data, which the report names with no folder."""
        from samplecomp.learners import report, storage

        texts = {self.sql: report.sql_of(saved.model, "data") + ";\n"} if self.sql else {}
        if self.report:
            given = (
                with_flags(f"`{name}={value!r}`")
                for name, value in reading.keywords.items()
                if value != getattr(type(reading), name) and name != "text"
            )
            names = (shlex.quote(PurePath(path or "MODEL.json").name) for path in paths)
            words = ["samplecomp check", *names, *given]
            if data.record.target and not saved.record.target:
                words += ["--target", shlex.quote(data.record.target)]
            texts[self.report] = data.page(saved, " ".join(words))
        if self.model:
            storage.write_model_file(saved, self.model)
        for path, text in texts.items():
            with replacing(path) as file:
                file.write(text.encode(errors="replace"))


def _class_fields(saved: "ModelFile") -> dict[str, Any]:
    model, counts = saved.model, saved.model.counts
    return {
        "classes": model.compressed.classes,
        "class_counts": counts.rows,
        "class_errors": counts.errors,
        "class_risk_bounds": list(model.class_risk_bounds(saved.certificate.delta).values()),
        "majority_class": model.compressed.classes[counts.rows.argmax()],
        "majority_error": float(1 - counts.rows.max() / counts.rows.sum()),
    }


def model_fields(saved: "ModelFile", data: "Training") -> dict[str, Any]:
    """The model and its certificate, for JSON."""
    model, compressed = saved.model, saved.model.compressed
    schema, ties = compressed.schema, model.details.get("tied_rules_")
    return {
        "model": "certified" if model.candidate else compressed.learner,
        "settings": compressed.settings,
        "target": data.record.target,
        "unused_columns": [*data.others, *map(schema.name, schema.left_out)],
        "schema": {schema.name(j): schema[j].summary for j in range(schema.width)},
        **(data.spread(saved) if compressed.classes is None else _class_fields(saved)),
        "description": "\n".join(model.rebuilt.decoder.describe()),
        "support": model.support,
        **asdict(saved.certificate),
        "choices": model.choices,
        "candidate": model.candidate and asdict(model.candidate),
        **model.rebuilt.decoder.report(),
        **({} if ties is None else {"tied_rules": [list(map(str, tied)) for tied in ties]}),
    }


def _by_target(saved: "ModelFile", fields: dict[str, Any]) -> tuple[list[str], str, list[str]]:
    """What depends on the kind of target: its line, the errors, and the lines after the certificate."""
    from samplecomp.bounds.certificate import upper_digits

    counts = saved.model.counts
    errors = [f"{r:,} of {n:,}" for r, n in zip(counts.errors, counts.rows - counts.free, strict=True)]
    if "classes" not in fields:
        explained = f"{errors[0]}; an error is {saved.model.rebuilt.decoder.mistake}"
        if "target_range" not in fields:
            return [], explained, []
        return (
            ["target:      {} (from {:g} to {:g})".format(fields["target"], *fields["target_range"])],
            explained,
            [
                "to compare:  a constant, with that share of errors on these rows, needs give or take "
                f"{fields['constant_half_width']:.4g}"
            ],
        )

    def each(form: str, values: Any) -> str:
        return listed(form.format(*pair) for pair in zip(fields["classes"].tolist(), values, strict=True))

    return (
        [f"target:      {fields['target']} ({each('{}: {:,}', counts.rows)})"],
        each("{}: {}", errors),
        [
            f"each class:  {each('{} <= {}', map(upper_digits, fields['class_risk_bounds']))}",
            f"to compare:  always answering {fields['majority_class']}, the majority class, has error "
            f"{fields['majority_error']:.4g} on these rows",
        ],
    )


def model_lines(saved: "ModelFile", fields: dict[str, Any], settings: list[str]) -> list[str]:
    """The same for a reader. `settings` are those worth showing."""
    model, counts, schema = saved.model, saved.model.counts, saved.model.compressed.schema
    left_out = f"; left out: {listed(fields['unused_columns'])}" if fields["unused_columns"] else ""
    claim, assumes = str(saved.certificate).split("\n")
    if model.candidate and model.is_held_out:
        unit = "groups" if model.candidate.groups else "rows"
        drawn = f"{saved.certificate.kept:,} {unit} drawn with seed {model.candidate.seed}"
        kept = f"fitted on:   {drawn}; the others test it"
    else:
        kept = f"kept rows:   {listed((model.support + 1).tolist(), 12) or 'none'}"
    target, errors, closing = _by_target(saved, fields)
    return [
        f"data:        {counted(int(counts.rows.sum()), 'row')}, "
        f"{counted(schema.width - len(schema.left_out), 'column')}{left_out}",
        f"columns:     {schema}",
        *target,
        f"model:       {' '.join([fields['model'], *settings])}",
        *(f"  {line}" for line in fields["description"].split("\n")),
        kept,
        f"errors:      {errors}",
        f"certificate: {claim}" + f", paying for {model.choices:,} choices" * (model.choices > 1),
        f"             {assumes}",
        *closing,
    ]


def account(saved: "ModelFile", data: "Training", settings: list[str]) -> tuple[dict[str, Any], list[str]]:
    """All that `fit` and `certify` print."""
    fields = model_fields(saved, data)
    fields["read_as"] = "; ".join(data.X.origin.notes if data.X.origin else [])
    lines = [f"read as:     {fields['read_as']}", *model_lines(saved, fields, settings)]
    for rule, tied in zip(fields.get("rules", []), fields.get("tied_rules", []), strict=False):
        lines += [f"tied:        {rule} was no better than {listed(tied)}"] if tied else []
    fields["constant"] = fields["description"].startswith("always ") or data.is_constant(saved.model)
    if fields["constant"]:
        lines.append("The model is a constant: of the models tried, a constant has the least bound.")
    elif fields["risk_bound"] >= fields.get("majority_error", 2):
        lines.append("The certificate is too weak to show that the model beats that answer.")
    return fields, lines
