"""Whether a file is a saved model's training data, and gives its certificate."""

from collections.abc import Collection
from dataclasses import replace
from math import isclose

import numpy as np

from samplecomp.errors import SampleCompError
from samplecomp.learners.checking import (
    NotConfirmedError,
    Verdict,
    assumptions,
    confirm,
    derived_table,
    unoffered,
)
from samplecomp.learners.compressed import Array
from samplecomp.learners.datafiles.matching import find_column, renamed, table_for
from samplecomp.learners.datafiles.training import Training, fingerprint, read_groups
from samplecomp.learners.labels import match_labels, read_numbers
from samplecomp.learners.storage import ModelFile
from samplecomp.runtime.files import FilePath
from samplecomp.runtime.text import listed
from samplecomp.tables.cells import Cells
from samplecomp.tables.column import Column
from samplecomp.tables.options import DataOptions
from samplecomp.tables.reading import read_cells
from samplecomp.tables.schema import Schema
from samplecomp.tables.table import Table


def _fingerprinted(saved: ModelFile, table: Table) -> Table:
    """The table whose values the record's fingerprint is of."""
    if saved.record.text is None:
        return table
    schema = table.schema
    texts = {j: Column("text") for j in range(schema.width) if schema.name(j) in saved.record.text}
    return Table(table.cells, Schema(schema.width, schema.names, texts, learnt=False))


def _targets(cells: Cells, target: str | None, classes: Array | None) -> tuple[Array | None, Array]:
    """The target column as it was fitted on, and as the decoder takes it. An unknown label is below 0."""
    if target is None:
        return None, np.zeros(len(cells), np.uint8)
    [j] = cells.places([target])
    if classes is None:
        return (values := read_numbers(cells, j)), values
    codes = match_labels(cells, j, classes)[0]
    return classes[codes.clip(0)], codes


def check_file(
    saved: ModelFile,
    path: FilePath,
    options: DataOptions,
    target: str | None = None,
    group: str | None = None,
    trusted: Collection[str] = (),
) -> tuple[Verdict, Training]:
    """Recompute a saved model's certificate from its training file, and give that file's table."""
    model, stated, record, compressed = saved.model, saved.certificate, saved.record, saved.model.compressed
    has_target = model.rebuilt.decoder.has_target
    if target is not None and not has_target:
        raise SampleCompError("this model has no `target`")
    if has_target and target is None and record.target is None:
        raise SampleCompError("this model file does not name its target column: pass `target`")
    names = compressed.column_names
    cells, target = renamed(read_cells(path, options, names if record.header else ()), saved, names, target)
    if has_target and target is None:
        raise cells.error(f"the target column {record.target!r} is not here")
    group = find_column(group, cells.names or ()) if group else record.group
    y, targets = _targets(cells, target, compressed.classes)
    others = [name for name in cells.names or () if name not in {*names, target, group}]
    data = Training(
        cells.select(cells.places(names)),
        y,
        read_groups(cells, group),
        replace(record, target=target),
        others,
    )
    try:
        if target in names:
            raise NotConfirmedError(f"the target, {target!r}, is among the model's columns")
        table = derived_table(model, table_for(model, data.X))
        if record.sha256 and (
            (compressed.classes is not None and (targets < 0).any())
            or record.sha256 != fingerprint(_fingerprinted(saved, table), data.y, data.groups)
        ):
            m = int(model.counts.rows.sum())
            sizes = "" if len(cells) == m else f" (it has {len(cells):,} rows, and the model names {m:,})"
            raise NotConfirmedError(
                f"this is not the data that the model was fitted on: its fingerprint differs{sizes}"
            )
        replayed, steps = confirm(model, table, targets, data.groups, trusted)
        found = model.certificate(stated.delta)
        if replace(found, risk_bound=stated.risk_bound, assumes=stated.assumes) != stated or not isclose(
            found.risk_bound, stated.risk_bound
        ):
            raise NotConfirmedError(
                f"the file states another certificate than the data gives, which is: {found}".partition("\n")[
                    0
                ]
            )
    except NotConfirmedError as problem:
        return Verdict(None, str(problem)), data
    steps += ["the data has the fingerprint that was saved with the model"] * bool(record.sha256)
    trust = [*assumptions(model), *unoffered(model, others, stated.delta)] + [
        f"what you named as trusted: {listed(trusted)}"
    ] * bool(trusted)
    return Verdict(found, None, replayed, steps, trust), data
