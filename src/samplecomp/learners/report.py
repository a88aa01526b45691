"""A model for an auditor: one page with all that its certificate rests on, and its rules as SQL."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from samplecomp.bounds.certificate import upper_digits
from samplecomp.errors import SampleCompError
from samplecomp.learners.checking import assumptions, targets_of
from samplecomp.learners.compressed import Array
from samplecomp.learners.fitted import FittedModel
from samplecomp.learners.rules.decoders import RuleDecoder
from samplecomp.learners.storage import fitted_model_of
from samplecomp.runtime.text import counted
from samplecomp.tables import sql
from samplecomp.tables.table import Table

if TYPE_CHECKING:
    from samplecomp.learners.base import CompressionLearner

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 56rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2rem; font-size: 1.15rem }
pre { background: #f4f4f4; padding: .75rem; overflow-x: auto }
table { border-collapse: collapse }
th, td { padding: .25rem .75rem; border-bottom: 1px solid #ddd; text-align: right; white-space: nowrap }
th:first-child, td:first-child { text-align: left; white-space: normal; overflow-wrap: anywhere }
.claim { font-size: 1.25rem; border-left: 4px solid #0072b2; padding-left: 1rem }
"""


def sql_of(model: FittedModel, table: str | None) -> str:
    decoder = model.rebuilt.decoder
    if not isinstance(decoder, RuleDecoder):
        raise SampleCompError(
            f"only rules can be written as SQL, and this model is {model.compressed.learner!r}"
        )
    return (
        decoder.sql() if table is None else f"SELECT *,\n{decoder.sql()} AS predicted\nFROM {sql.name(table)}"
    )


def to_sql(model: "CompressionLearner", table: str | None = None) -> str:
    """A model of rules as SQL, for a table with typed values, NULL in its gaps and durations in seconds.

    Parameters
    ----------
    model : CompressionLearner
        A fitted model of rules.
    table : str, optional
        The name of the table.

    Returns
    -------
    str
        An expression for the class or, given `table`, a query that adds it as the column `predicted`.

    Examples
    --------
    >>> from samplecomp.learners import certify_rules
    >>> print(to_sql(certify_rules("if x1 <= 2: low\\nelse: high", [[1], [2], [5]], ["low", "low", "high"])))
    CASE
      WHEN COALESCE("x1" <= 2, FALSE) THEN 'low'
      ELSE 'high' END
    """
    return sql_of(fitted_model_of(model), table)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        texts = (
            f"{cell:,}" if isinstance(cell, int | np.integer) and i else str(cell)
            for i, cell in enumerate(cells)
        )
        return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"

    return "<table>" + "\n".join([line("th", header), *(line("td", row) for row in rows)]) + "</table>"


def page_of(
    model: FittedModel, table: Table, targets: Array, delta: float, command: str, trusted: Sequence[str]
) -> str:
    """The report, for the model's training rows."""
    decoder, compressed, certificate, counts = (
        model.rebuilt.decoder,
        model.compressed,
        model.certificate(delta),
        model.counts,
    )
    tested = f"{counted(certificate.m - certificate.kept, 'row')} that " + (
        "it was not fitted on" if model.is_held_out else "it did not keep"
    )
    sections = {
        "The model": f"<pre>{escape(chr(10).join(decoder.describe()))}</pre>"
        f"<p>The columns, by type:</p><p>{escape(str(compressed.schema))}</p>"
    }
    if isinstance(decoder, RuleDecoder):
        wrong = decoder.mistakes(table, targets)
        rows = [
            (words, int(reached.sum()), int((reached & wrong).sum()))
            for words, reached in decoder.parts(table)
        ]
        sections["Each rule"] = (
            f"<p>On all {len(table):,} rows: those that each rule acts on, and the model's errors among "
            "them.</p>" + _table(["rule", "rows", "errors"], rows)
        )
    if compressed.classes is not None:
        each = map(upper_digits, model.class_risk_bounds(delta).values())
        rows_by_class = zip(
            compressed.classes.tolist(),
            counts.rows,
            counts.rows - counts.free - counts.kept,
            counts.errors,
            each,
            strict=True,
        )
        sections["Each class"] = (
            "<p>The chance of an error on a new row of each class. These bounds hold together, with the "
            "same confidence.</p>"
            + _table(["class", "rows", "rows tested", "errors", "true error at most"], rows_by_class)
        )
    sections["What the bound assumes"] = (
        "<ul>" + "".join(f"<li>{escape(line[0].upper() + line[1:])}.</li>" for line in trusted) + "</ul>"
    )
    sections["Check it yourself"] = f"<p>With the model file and the data:</p><pre>{escape(command)}</pre>"
    return f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>A certified model</title><style>{_STYLE}</style></head><body>
<h1>A certified model</h1>
<p class="claim">With confidence {1 - delta:.10g}, the chance of an error on a new row is at most
<b>{upper_digits(certificate.risk_bound)}</b>.</p>
<p>An error is {escape(decoder.mistake)}.
The model makes {counted(certificate.errors, "error")} on the {tested}.
The theorem is stated under <code>bounds.{certificate.theorem}</code> in the manual of samplecomp.</p>
{"".join(f"<h2>{title}</h2>{body}" for title, body in sections.items())}
</body></html>
"""


def html_report(
    model: "CompressionLearner", X: Any, y: Any = None, delta: float | None = None, *, choices: int = 1
) -> str:
    """One self-contained page with the model, each rule's rows and errors, the bounds and their assumptions.

    Parameters
    ----------
    model : CompressionLearner
        A fitted model.
    X, y
        What it was fitted on.
    delta, choices
        As for `CompressionLearner.certificate`.

    Returns
    -------
    str
        The HTML.

    Examples
    --------
    >>> from samplecomp.learners import certify_rules
    >>> X, y = [[1], [2], [5]], ["low", "low", "high"]
    >>> "x1 &lt;= 2: low" in html_report(certify_rules("if x1 <= 2: low\\nelse: high", X, y), X, y)
    True
    """
    fitted = fitted_model_of(model).paying_for(choices)
    table = fitted.rebuilt.read(X)
    command = "samplecomp check MODEL.json DATA.csv" + " --target COLUMN" * fitted.rebuilt.decoder.has_target
    if len(table) != fitted.counts.rows.sum():
        raise SampleCompError(
            f"X and y must be the {fitted.counts.rows.sum():,} rows that the model was fitted on"
        )
    return page_of(
        fitted,
        table,
        targets_of(model, y, len(table)),
        fitted.level(delta),
        command,
        list(assumptions(fitted)),
    )
