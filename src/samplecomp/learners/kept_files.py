"""From a table of labelled points to a file of kept points, and from that to another table's labels."""

from collections.abc import Collection
from dataclasses import dataclass
from math import exp
from typing import Any, cast

import numpy as np

from samplecomp.bounds import Certificate
from samplecomp.errors import SampleCompError, UnrealizableSampleError
from samplecomp.families.base import stable_certificate
from samplecomp.families.naming import family_named, name_of
from samplecomp.families.points import Bits, RowPoints
from samplecomp.families.storage import KeptFile
from samplecomp.learners.compressed import Compressed, Floats, Indices
from samplecomp.learners.datafiles.matching import find_column
from samplecomp.learners.datafiles.predicting import Predictions, predict_file
from samplecomp.learners.datafiles.training import Training
from samplecomp.learners.fitted import Counts, FittedModel, Reconstruction, log_schema_chance
from samplecomp.learners.labels import encode_labels, match_labels
from samplecomp.learners.member import full_rows
from samplecomp.learners.storage import ModelFile, Record
from samplecomp.runtime.files import FilePath
from samplecomp.runtime.text import listed
from samplecomp.tables.cells import as_cells
from samplecomp.tables.options import DataOptions
from samplecomp.tables.table import Table


class UnrealizableFileError(UnrealizableSampleError):
    """No member fits a table. The witness gives the classes of some rows, which are counted from 1."""

    def __init__(self, witness: dict[Any, Any], message: str) -> None:
        super().__init__(witness)
        self.args, self._message = (witness, message), message

    def __str__(self) -> str:
        return self._message


@dataclass(frozen=True)
class KeptSample:
    """A compressed table: its points and their labels, the rows that were kept, and what that proves."""

    file: KeptFile
    X: Floats
    labels: Bits
    rows: Indices
    certificate: Certificate
    notes: list[str]


def _point_table(data: Training, columns: Collection[str]) -> tuple[Table, float]:
    """The columns that were asked for, in that order, or else all but identifiers; and their prior chance."""
    names = list(data.X.names or ())
    parts = [part for each in columns for part in ([each] if each in names else each.split(","))]
    asked = dict.fromkeys(find_column(part, data.record.columns) for part in parts)
    table = Table.learn(data.X.select([names.index(name) for name in asked or names if name in names]))
    chance = exp(log_schema_chance(table.schema, table.schema.kept))
    return Table.learn(table.cells.select(table.schema.kept)) if table.schema.left_out else table, chance


def _classes(data: Training, inside: str | None) -> list[tuple[Any, Any]]:
    """The ways to try of naming the labels 0 and 1."""
    assert data.y is not None
    values = dict.fromkeys(data.y.tolist())
    is_bits = set(values) <= {0, 1}
    if len(values) != 2 and not is_bits:
        raise SampleCompError(
            f"the target {data.record.target!r} must have two classes, and has {len(values):,}: "
            f"{listed(values, 4)}; pass `target` to name another column"
        )
    found = encode_labels(data.y)[0]
    classes = np.arange(2).astype(found.dtype) if is_bits else found
    zero, one = classes.tolist()
    if inside is None:
        return [(zero, one)] + [(one, zero)] * (not is_bits)
    if (place := match_labels(as_cells(np.array([[inside]], object)), 0, classes)[0][0]) < 0:
        raise SampleCompError(f"`inside` must be one of the classes {zero} and {one}, not {inside!r}")
    return [(zero, one) if place else (one, zero)]


def keep_file(
    path: FilePath,
    options: DataOptions,
    family_name: str,
    target: str,
    *,
    columns: Collection[str] = (),
    ignore: Collection[str] = (),
    inside: str | None = None,
    delta: float = 0.05,
) -> KeptSample:
    """Compress a table. The family's label 1 is the class `inside`, or else 1, or else one that fits."""
    family_named(family_name)
    data = Training.read(path, options, target, columns=columns, ignore=ignore)
    (table, chance), ways, record = _point_table(data, columns), _classes(data, inside), data.record
    points = RowPoints(full_rows(table))
    family, schema = family_named(family_name, points.width), table.described(table.schema.kept, table.schema)
    witnesses, causes = [], []
    for classes in ways:
        try:
            rows = family._support(points, labels := data.y == classes[1])
        except UnrealizableSampleError as error:
            witnesses.append({cast(int, row) + 1: classes[label] for row, label in error.witness.items()})
            named = listed((f"{row} ({own})" for row, own in witnesses[-1].items()), 20)
            causes.append(f"with {classes[1]} inside, none fits even the rows {named}")
            continue
        kept = KeptFile(
            family.reconstruct(points.take(rows)),
            schema,
            classes,
            tuple(record.columns),
            record.target,
            record.header,
        )
        certificate = stable_certificate(len(points), len(rows), delta, chance / len(ways))
        notes = data.X.origin.notes if data.X.origin else []
        return KeptSample(kept, points.take(slice(None)), labels, rows, certificate, notes)
    raise UnrealizableFileError(witnesses[0], f"no member of {family!r} fits the table: {'; '.join(causes)}")


def label_file(kept: KeptFile, path: FilePath, options: DataOptions) -> Predictions:
    """The class of each row of a table, whose columns are found as those of a saved model are."""
    predictor, none = kept.predictor, np.zeros(2, np.intp)
    settings = {"family": name_of(predictor.family), "missing": "refuse"}
    classes = np.array(kept.classes, object if isinstance(kept.classes[0], str) else None)
    rows = predictor.kept.reshape(-1, kept.schema.width)
    compressed = Compressed("family", settings, classes, kept.schema, rows, None, {"inside": 1})
    model = FittedModel(Reconstruction(compressed), none[:0], Counts(none, none, none, none))
    nothing_proved = Certificate(1.0, 0, 0, 0, 0.05, "none")
    record = Record(list(kept.names), kept.header, kept.target)
    return predict_file(ModelFile(model, nothing_proved, record), path, options)
