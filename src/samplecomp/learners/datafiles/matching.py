"""Which column of a file is which of a model's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from samplecomp.errors import SampleCompError
from samplecomp.learners.fitted import FittedModel
from samplecomp.learners.labels import match_labels
from samplecomp.learners.storage import ModelFile
from samplecomp.runtime.text import counted, listed
from samplecomp.tables.cells import Cells
from samplecomp.tables.delimited import folded
from samplecomp.tables.table import Table


def find_column(wanted: str, names: Sequence[str]) -> str:
    """The column that a user means by a name, a place counted from 1, "first" or "last"."""
    if wanted in names:
        return wanted
    word = folded(wanted)
    if len(alike := [name for name in names if folded(name) == word]) == 1:
        return alike[0]
    places = {"first": names[0], "last": names[-1]} | {str(j + 1): name for j, name in enumerate(names)}
    if word not in places:
        raise SampleCompError(
            f"there is no column {wanted!r}. Give one of {listed(names, 20)}, or its number, first or last"
        )
    return places[word]


def _by_name(found: Sequence[str], known: Sequence[str]) -> list[str]:
    """`found`, with a known name in place of the one column that differs from it only in letter case."""
    times, spelled, exact = Counter(map(folded, found)), {folded(name): name for name in known}, set(known)
    return [
        name if name in exact or times[folded(name)] > 1 else spelled.get(folded(name), name)
        for name in found
    ]


def _by_place(cells: Cells, saved: ModelFile, target: str | None) -> list[str] | None:
    """The training table's names for columns that have none: all, all but the target, or the model's."""
    compressed, record, width = saved.model.compressed, saved.record, cells.shape[1]
    used = list(compressed.column_names)
    if not record.columns:
        if target is not None and width == len(used) + 1:
            used.insert(cells.places([target])[0], target if target not in used else "the target")
        return used if len(used) == width else None
    labeled = [name for name in record.columns if name in {*used, record.target}]
    if (
        record.target
        and len(labeled) == width == len(record.columns) - 1
        and (
            compressed.classes is None
            or not match_labels(cells, labeled.index(record.target), compressed.classes)[1]
        )
    ):
        return None  # the column that is gone may be the target, or the one that was ignored
    unlabeled = [name for name in record.columns if name != record.target]
    return next((names for names in (record.columns, unlabeled, used) if len(names) == width), None)


def renamed(
    cells: Cells, saved: ModelFile, needed: Sequence[str], target: str | None
) -> tuple[Cells, str | None]:
    """A table under the names that the model knows, and its target column, if it has one."""
    compressed, record, found, header = (
        saved.model.compressed,
        saved.record,
        list(cells.names or ()),
        cells.options.header,
    )
    assert cells.origin
    target, has_header = target and find_column(target, found), cells.origin.header
    names: list[str] | None = _by_name(found, record.columns or compressed.column_names)
    if cells.origin.absent_are_zero and (absent := sorted(set(needed) - set(names or ()))):
        columns = [*map(cells.column, range(len(found))), *[np.zeros(len(cells))] * len(absent)]
        names, cells = (
            [*found, *absent],
            replace(cells, shape=(len(cells), len(columns)), matrix=None, columns=columns),
        )
    if not (has_header and set(needed) <= set(names or ())):
        had_header = record.header if record.columns else compressed.columns is not None
        if has_header and (had_header or (record.columns and not header)):
            lacking = listed([repr(name) for name in needed if name not in (names or ())])
            way = "" if had_header else "; pass `header=True` to take the columns in order, or `header=False`"
            raise cells.error(f"the model needs the columns {lacking}, which are not here{way}")
        if (names := _by_place(cells, saved, target)) is None:
            way = f"add a header that names {listed(compressed.column_names, 20)}" + (
                "" if record.columns or not saved.model.rebuilt.decoder.has_target else ", or pass `target`"
            )
            raise cells.error(
                f"its {counted(len(found), 'column')} cannot be matched to the model's by their order; {way}"
            )
    assert names is not None
    target = names[found.index(target)] if target else record.target
    return replace(cells, names=tuple(names)), target if target in names else None


def table_for(model: FittedModel, cells: Cells) -> Table:
    schema = model.compressed.schema
    return Table(cells, replace(schema, names=model.compressed.column_names))
