"""Labels, treated alike for every learner."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from samplecomp.errors import SampleCompError
from samplecomp.learners.compressed import Array, Floats
from samplecomp.runtime.text import counted
from samplecomp.tables.cells import Cells
from samplecomp.tables.column import TRUTHS, Column, decimal_mark
from samplecomp.tables.dates import read_date
from samplecomp.tables.delimited import folded, is_integer
from samplecomp.tables.numerals import read_numeral
from samplecomp.tables.table import Table


def label_vector(y: Any) -> Array:
    """`y` as a vector with no missing label."""
    if y is None:
        raise SampleCompError("this learner requires y to be passed, but the target y is None")
    labels: Array = np.asarray(y)
    if labels.ndim != 1 or labels.dtype.kind == "c":
        from sklearn.utils.validation import column_or_1d

        labels = column_or_1d(labels, warn=True)
    if labels.dtype.kind in "fO":
        import pandas as pd

        absent = ~np.isfinite(labels) if labels.dtype.kind == "f" else pd.isna(labels)
        if absent.any():
            raise SampleCompError(f"y contains NaN or infinity: row {absent.argmax()} has no label")
    return labels


def number_vector(y: Any) -> Floats:
    """`y` as a vector of finite floats."""
    labels = label_vector(y)
    with suppress(ValueError, TypeError):
        if labels.dtype.kind not in "mM":
            return label_vector(labels.astype(np.float64, copy=False))
    raise SampleCompError(
        f"Unknown label type: a regression needs finite numbers in y, not {labels[:3].tolist()}"
    )


def encode_labels(labels: Array) -> tuple[Array, Array]:
    """The sorted classes, and each row's position among them: uint8 for up to 256 classes, else int32."""
    import pandas as pd

    if not len(labels):
        return labels, np.zeros(0, np.uint8)
    differs = labels != labels[:1]
    pair = labels[[0, differs.argmax()]]
    if np.array_equal(differs, labels == pair[1:]):  # two classes, found without sorting the rows
        try:
            ascending = bool(pair[0] < pair[1])
        except TypeError:
            ascending = str(pair[0]) < str(pair[1])
        return (pair, differs.view(np.uint8)) if ascending else (pair[::-1].copy(), (~differs).view(np.uint8))
    codes, classes = pd.factorize(labels, sort=True)
    if len(classes) > 2 and labels.dtype.kind == "f" and np.any(classes % 1):
        raise SampleCompError(
            "Unknown label type: continuous. The labels must be classes; "
            'for measurements use IntervalRegressor (the model "interval"), or a regressor in Certified'
        )
    return np.asarray(classes, labels.dtype), codes.astype(np.uint8 if len(classes) <= 256 else np.int32)


def count_classes(codes: Array, classes: int, among: Array | None = None) -> Array:
    """How many rows have each code: of all rows, or of those that a mask or a list of numbers gives."""
    if classes != 2 or (among is not None and among.dtype != np.bool_):
        return np.bincount(codes if among is None else codes[among], minlength=classes)
    # bincount would first widen every code to 8 bytes.
    total = len(codes) if among is None else np.count_nonzero(among)
    ones = np.count_nonzero(codes if among is None else codes & among)
    return np.array([total - ones, ones])


def _spellings(cells: Cells, j: int) -> tuple[Array, list[Any]]:
    """A column as each row's place among its distinct cells, with -1 for a gap."""
    if not isinstance(raw := cells.column(j), np.ndarray):
        return Column("text", texts="literal" if cells.is_declared_text(j) else "cleaned").words(cells, j)
    values, codes = np.unique(raw, return_inverse=True)
    present = values[values == values].tolist()
    whole = all(type(value) is float and value.is_integer() for value in present)
    return np.where(codes < len(present), codes, -1), list(map(int, present)) if whole else present


def _number(cell: Any, cells: Cells) -> float | None:
    if not isinstance(cell, str):
        return float(cell)
    numeral = read_numeral(cell)
    if not numeral or numeral.unit:
        return None
    return (
        numeral.comma
        if numeral.marks == "," or (numeral.is_ambiguous and decimal_mark(cells) == ",")
        else numeral.point
    )


def read_labels(cells: Cells, j: int) -> Array:
    """A file's column of classes: numbers if that loses nothing of their spelling, and else the texts."""
    codes, found = _spellings(cells, j)
    if (codes < 0).any():
        cause = (
            f"the target column {cells.name(j)!r} has no value in {counted(int((codes < 0).sum()), 'row')}"
        )
        raise cells.error(
            f"{cause}; if a text such as NA is a class, pass `text={cells.name(j)!r}`", int(codes.argmin())
        )
    values = [None if cells.is_declared_text(j) else _number(cell, cells) for cell in found]
    if not all(isinstance(cell, str) for cell in found):
        return np.array(found)[codes]
    if all(value is not None and value.is_integer() and abs(value) < 2**53 for value in values):
        if all(
            is_integer(text.lstrip("+").split(".")[0].split(",")[0]) or "e" in text.lower() for text in found
        ):
            return np.array(values).astype(np.int64)[codes]
    elif None not in values and (len(found) > 20 or (len(found) <= 2 and found == list(map(str, values)))):
        return np.array(values)[codes]  # so many fractions are measurements
    spelled: dict[str, str] = {}
    for label in found:
        if (other := spelled.setdefault(folded(label), label)) != label:
            raise cells.error(f"the target has both {other!r} and {label!r}; spell each class one way")
    return np.array(found, object)[codes]


def read_numbers(cells: Cells, j: int, gaps: bool = False) -> Floats:
    """A file's column of measurements, read as any other column of numbers is. It may have `gaps`, as NaN."""
    column = replace(cells, options=replace(cells.options, identifiers=False)).select([j])
    column.memo["mark"] = decimal_mark(cells)  # the other columns may show the decimal mark
    table, name = Table.learn(column), cells.name(j)
    if (kind := table.schema[0].type) not in ("number", "boolean"):
        raise cells.error(f"this model predicts a number, and the target column {name!r} has the type {kind}")
    values = table.numbers(0)
    if (bad := np.isinf(values) | (np.isnan(values) & (not gaps))).any():
        cause = f"the target column {name!r} has no finite value in {counted(int(bad.sum()), 'row')}"
        raise cells.error(cause, int(bad.argmax()))
    return values


def match_labels(cells: Cells, j: int, classes: Array) -> tuple[Array, list[Any]]:
    """Each row's position among a model's `classes`, and the labels that are none of them.

    A gap is -1 and an unknown label is -2. A label matches by its text or, where that leaves no doubt, in
    another letter case or by its value.
    """

    def keys(label: Any) -> list[Any]:
        text = str(label)
        truth = TRUTHS.get(text.lower()) if text.lower() in ("true", "false") else None
        value = _number(label, cells) if truth is None else truth
        return [text, folded(text), ("value", value if value is not None else (read_date(text) or text))]

    known = [keys(label) for label in classes.tolist()]
    declared = Column("text", texts="literal").words(cells, j) if "NA" in classes.tolist() else None
    codes, found = declared or _spellings(cells, j)

    def position(label: Any) -> int:
        for level, key in enumerate(keys(label)):
            if len(matches := [i for i, own in enumerate(known) if own[level] == key]) == 1:
                return matches[0]
        return -2

    positions = [position(label) for label in found]
    return np.array([*positions, -1])[codes], [
        label for label, at in zip(found, positions, strict=True) if at == -2
    ]
