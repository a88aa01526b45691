"""A file as a learner's sample, and the record of it that goes with the model."""

import hashlib
import json
import warnings
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from samplecomp.errors import SampleCompError
from samplecomp.learners.checking import (
    assumptions,
    derived_table,
    unoffered,
)
from samplecomp.learners.compressed import Array
from samplecomp.learners.datafiles.matching import find_column, table_for
from samplecomp.learners.decoder import learner_named
from samplecomp.learners.fitted import FittedModel
from samplecomp.learners.labels import encode_labels, read_labels, read_numbers
from samplecomp.learners.regions.decoders import Region
from samplecomp.learners.rules.decoders import RuleDecoder
from samplecomp.learners.rules.weighted import MOST_CLASSES
from samplecomp.learners.storage import ModelFile, Record
from samplecomp.runtime.files import FilePath
from samplecomp.runtime.text import listed
from samplecomp.tables.cells import Cells, is_sparse
from samplecomp.tables.column import Column
from samplecomp.tables.options import DataOptions
from samplecomp.tables.reading import read_cells
from samplecomp.tables.table import Table

_FEW_VALUES = 20


def new_learner(name: str, settings: dict[str, Any], grouped: bool = False, delta: float = 0.05) -> Any:
    """The unfitted learner of a name, with settings as a user typed them. Groups need `Certified`.

    A learner that aims at a risk does so at `delta`, unless its settings say otherwise.
    """
    kind = learner_named(name)
    known = [*kind().get_params(), *(learner_named("weighted")().get_params() if name == "certified" else ())]
    if unknown := [key for key in settings if key not in known and "__" not in key]:
        raise SampleCompError(f"{name} has no setting {unknown[0]!r}; it has {listed(known, 20)}")
    try:
        (learner := kind.from_settings(settings)).settings()
    except (ValueError, TypeError) as error:
        raise SampleCompError(str(error)) from None
    if "delta" in known and "delta" not in settings and target_kind(learner) != "classes":
        learner.set_params(delta=delta)
    return learner_named("certified")(learner) if grouped and name != "certified" else learner


def target_kind(learner: Any) -> str | None:
    """What a learner predicts: "classes", "numbers" or, if it takes no target, None."""
    tags = learner.__sklearn_tags__()
    if tags.estimator_type == "classifier":
        return "classes"
    return "numbers" if tags.target_tags.required or getattr(learner, "decoder", Region).has_target else None


def _find_columns(lists: Collection[str], names: Sequence[str]) -> set[str]:
    """The columns in texts such as "id,name". A column's own name is never split."""
    return {
        find_column(part, names) for each in lists for part in ([each] if each in names else each.split(","))
    }


def fingerprint(table: Table, y: Array | None, groups: Any = None) -> str:
    """A hash of the cells' values, whatever the file's format or the spelling of its numbers."""
    digest = hashlib.sha256()

    def add(absent: Array, present: Any) -> None:
        digest.update(absent.tobytes())
        is_numeric = present.dtype.kind in "iuf"  # adding 0 makes -0 the same as 0
        digest.update(
            (present + 0.0).astype("<f8").tobytes() if is_numeric else json.dumps(present.tolist()).encode()
        )

    if is_sparse(table.matrix):
        for part in (matrix := table.matrix.tocsc().sorted_indices()).indptr, matrix.indices, matrix.data:
            add(np.zeros(0), part)
    for j in [] if is_sparse(table.matrix) else table.schema.kept:
        absent = table.gaps(j)
        values = (
            table.numbers(j)
            if table.schema[j].is_numeric
            else np.array([*table.words(j).texts, ""], object)[table.words(j).codes]
        )
        add(absent, values[~absent])
    for values in (each for each in (y, groups) if each is not None):
        add(np.zeros(len(values), np.bool_), values)
    return digest.hexdigest()


def read_groups(cells: Cells, name: str | None) -> Array | None:
    if name is None:
        return None
    [j] = cells.places([name])
    if isinstance(raw := cells.column(j), np.ndarray):
        codes = np.where(np.isnan(raw.astype(np.float64)), -1, np.unique(raw, return_inverse=True)[1])
    else:
        codes = Column("text", texts="literal").words(cells, j).codes
    if (codes < 0).any():
        raise cells.error(f"column {name!r} does not say which group this row is in", int(codes.argmin()))
    first, places = np.unique(codes, return_index=True, return_inverse=True)[1:]
    return np.asarray(first[places])


def _are_measurements(values: Array) -> bool:
    """Whether numbers are too many to be classes. Whole ones may be codes, so more of those are allowed."""
    if values.dtype.kind != "f":
        return False
    return len(np.unique(values)) > (_FEW_VALUES if np.any(values % 1) else MOST_CLASSES)


def _targets(cells: Cells, j: int, kind: str | None) -> Array:
    if kind == "any":
        with suppress(SampleCompError), warnings.catch_warnings(action="ignore"):
            kind = "numbers" if _are_measurements(read_numbers(cells, j, gaps=True)) else kind
    if kind == "numbers":
        return read_numbers(cells, j)
    labels = read_labels(cells, j)
    if kind == "any" and labels.dtype.kind in "iuf" and (count := len(np.unique(labels))) > _FEW_VALUES:
        warnings.warn(
            f"the target's {count} whole numbers are taken as classes; if they are measurements, pass "
            '`model="interval"`',
            stacklevel=2,
        )
    return labels


@dataclass(frozen=True)
class Training:
    """A file's table as a learner takes it, and the names of the columns that the learner is not given."""

    X: Cells
    y: Array | None
    groups: Array | None
    record: Record
    others: list[str]

    @classmethod
    def read(
        cls,
        path: FilePath,
        options: DataOptions,
        target: str | None,
        *,
        kind: str | None = "classes",
        columns: Collection[str] = (),
        ignore: Collection[str] = (),
        group: str | None = None,
    ) -> "Training":
        """The table in a file. A column that is asked for is used even if it looks like an identifier.

        `kind` is the learner's `target_kind`, or "any" for classes unless the target holds measurements.
        """
        if kind and target is None:
            raise SampleCompError('pass `target`, the column to predict; only the model "region" needs none')
        if target is not None and not kind:
            raise SampleCompError("this model has no `target`; to leave that column out, name it in `ignore`")
        cells = read_cells(path, options)
        names, origin = list(cells.names or ()), cells.origin
        cells = replace(
            cells,
            options=replace(
                options, text=sorted(_find_columns(options.text, names)), identifiers=not columns
            ),
        )
        target, group = (
            target if target is None else find_column(target, names),
            group and find_column(group, names),
        )
        used = (_find_columns(columns, names) or set(names)) - _find_columns(ignore, names) - {target, group}
        if not used:
            raise SampleCompError("no column is left to learn from")
        X = cells.select([j for j, name in enumerate(names) if name in used])
        y = None if target is None else _targets(cells, names.index(target), kind)
        record = Record(names, bool(origin and origin.header), target, None, group)
        return cls(
            X,
            y,
            read_groups(cells, group),
            record,
            [name for name in names if name not in used and name not in (target, group)],
        )

    @property
    def has_measurements(self) -> bool:
        """Whether the target holds so many numbers that they are no classes."""
        return self.y is not None and _are_measurements(self.y)

    def saved(self, model: FittedModel, delta: float) -> ModelFile:
        """The model with its certificate, and with the record of this data."""
        sha256 = fingerprint(self._values(model), self.y, self.groups)
        return ModelFile(model, model.certificate(delta), replace(self.record, sha256=sha256))

    def spread(self, saved: ModelFile) -> dict[str, Any]:
        """A numeric target's range, and the half width of a constant with the model's share of errors."""
        if self.y is None:
            return {}
        counts, y = saved.model.counts, np.sort(self.y)
        outside = min(int(len(y) * counts.errors[0] / max(counts.rows[0] - counts.free[0], 1)), len(y) - 1)
        half_width = float((y[len(y) - 1 - outside :] - y[: outside + 1]).min() / 2)
        return {"target_range": y[[0, -1]].tolist(), "constant_half_width": half_width}

    def is_constant(self, model: FittedModel) -> bool:
        """Whether a model of rules gives every row here one answer."""
        decoder = model.rebuilt.decoder
        return isinstance(decoder, RuleDecoder) and len(np.unique(decoder.predict(self._values(model)))) == 1

    def _values(self, model: FittedModel) -> Table:
        return derived_table(model, table_for(model, self.X))

    def page(self, saved: ModelFile, command: str) -> str:
        """The auditor's report."""
        from samplecomp.learners.report import page_of

        model, delta = saved.model, saved.certificate.delta
        trusted = [*assumptions(model), *unoffered(model, self.others, delta)]
        targets = np.zeros(len(self.X)) if self.y is None else self.y
        targets = targets if model.compressed.classes is None else encode_labels(targets)[1]
        return page_of(model, self._values(model), targets, delta, command, trusted)
