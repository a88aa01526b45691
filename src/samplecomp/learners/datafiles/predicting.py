"""A saved model's answers for the rows of a file."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from samplecomp.errors import SampleCompError
from samplecomp.learners.compressed import Array
from samplecomp.learners.datafiles.matching import renamed, table_for
from samplecomp.learners.labels import match_labels, read_numbers
from samplecomp.learners.storage import ModelFile
from samplecomp.runtime.files import FilePath
from samplecomp.runtime.text import counted, listed
from samplecomp.tables.cells import Cells
from samplecomp.tables.options import DataOptions
from samplecomp.tables.reading import read_cells
from samplecomp.tables.table import Table
from samplecomp.tables.writing import write_table


@dataclass(frozen=True)
class Predictions:
    """A model's answers on a file's `cells`, with `notes` for the user and the errors on its labels."""

    cells: Cells
    table: Table
    answers: Array
    notes: list[str]
    labeled: int | None = None
    errors: int | None = None

    def write(self, path: FilePath, added: dict[str, list[Any]]) -> None:
        """Write the file's own cells as they stood, and then the `added` columns, under new names."""
        cells, origin = self.cells, self.cells.origin
        assert origin
        names = [""] * (origin.row_names is not None) + list(
            (cells if origin.header else self.table.cells).names or ()
        )
        if origin.sheet is not None:
            columns: list[Any] = [list(column) for column in zip(*origin.sheet, strict=True)]
        else:
            own = [origin.row_names] * (origin.row_names is not None) + list(
                cells.columns or map(cells.column, range(cells.shape[1]))
            )
            columns = [
                pa.array(each, from_pandas=True) if isinstance(each, np.ndarray) else each for each in own
            ]
        for name in added:
            while name in names:
                name += "_"
            names.append(name)
        separator = origin.separator if origin.separator in ";|" else ","
        write_table(
            path,
            names,
            [*columns, *added.values()],
            separator,
            copied=len(columns) * (origin.lines is not None and not origin.sheet),
        )


def _known_targets(cells: Cells, target: str, classes: Array | None) -> tuple[Array, Array]:
    """The targets as a decoder takes them, and which rows have one."""
    [j] = cells.places([target])
    if classes is None:
        return (values := read_numbers(cells, j, gaps=True)), ~np.isnan(values)
    labels, strange = match_labels(cells, j, classes)
    if strange:
        verb = "is not one" if len(strange) == 1 else "are none"
        raise SampleCompError(
            f"{listed(map(repr, strange), 4)} in column {target!r} {verb} of "
            f"the classes {listed(classes.tolist())}"
        )
    return labels, labels >= 0


def predict_file(saved: ModelFile, path: FilePath, options: DataOptions) -> Predictions:
    """One answer for each row of a file. Only the columns that the model uses are read."""
    model, compressed = saved.model, saved.model.compressed
    used = model.rebuilt.decoder.columns
    needed = list(map(compressed.schema.name, used))

    def is_row_of_gaps(cells: Cells) -> bool:
        table = table_for(model, renamed(cells, saved, needed, None)[0])
        return bool(used) and all(compressed.schema[j].gaps or table.gaps(j).any() for j in used)

    original = read_cells(
        path, options, needed if saved.record.header or not saved.record.columns else (), is_row_of_gaps
    )
    cells, target = renamed(original, saved, needed, None)
    table = table_for(model, cells)
    codes, own_notes = model.rebuilt.decoder.predict(table), original.origin.notes if original.origin else []
    notes = [f"read as {'; '.join(own_notes)}"] * any(
        "skipped" in note for note in own_notes
    ) + table.unfamiliar(used)
    if isinstance(fill := compressed.settings.get("missing"), int | float):
        gaps = {
            name: count for j, name in zip(used, needed, strict=True) if (count := int(table.gaps(j).sum()))
        }
        notes += [f"{counted(sum(gaps.values()), 'missing cell')} in {listed(gaps)} read as {fill:g}"] * bool(
            gaps
        )
    found = Predictions(
        original, table, codes if compressed.classes is None else compressed.classes[codes], notes
    )
    if target is None:
        return found
    try:
        targets, known = _known_targets(cells, target, compressed.classes)
    except SampleCompError as error:
        notes.append(f"no errors are counted, because {getattr(error, 'cause', error)}")
        return found
    wrong = (
        targets != codes if compressed.classes is not None else model.rebuilt.decoder.mistakes(table, targets)
    )
    return replace(found, labeled=int(known.sum()), errors=int(wrong[known].sum())) if known.any() else found
