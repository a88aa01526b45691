"""A file of kept points: all that is needed to label any table, and nothing else of the sample."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from samplecomp.errors import FormatError, SampleCompError
from samplecomp.families.base import Predictor
from samplecomp.families.naming import family_named, name_of
from samplecomp.families.points import Points
from samplecomp.runtime.arguments import check_path, instance, refusal, whole
from samplecomp.runtime.envelope import Envelope
from samplecomp.runtime.files import FilePath, check_ending, replacing
from samplecomp.runtime.text import counted
from samplecomp.tables.column import Column
from samplecomp.tables.schema import Schema

KEPT = Envelope("kept set", 1)
_MOST_BYTES = 1 << 26  # This holds the 1,001 points of 1,000 coordinates that the largest ball keeps.


@dataclass(frozen=True)
class KeptFile:
    """A `predictor`, the names of the labels 0 and 1, and how to read the columns of a table.

    `names` holds all the columns of the table that was compressed, `target` the one with its labels, and
    `header` whether its first line named them.
    """

    predictor: Predictor
    schema: Schema
    classes: tuple[Any, Any] = (0, 1)
    names: tuple[str, ...] = ()
    target: str | None = None
    header: bool = False

    def write(self, path: FilePath) -> None:
        check_kept_ending(path)
        predictor, schema = self.predictor, self.schema
        fields: dict[str, Any] = {
            "family": name_of(predictor.family),
            "columns": schema.names or schema.width,
            "kept": Points(predictor.kept, schema.width).rows.take(slice(None)).tolist(),
            "classes": self.classes,
            "spellings": {str(j): own for j, column in schema.columns.items() if (own := column.to_json())},
            "table": self.target and {"columns": self.names, "target": self.target, "header": self.header},
        }
        sealed = KEPT.seal({name: value for name, value in fields.items() if value or name == "kept"})
        lines = (f" {json.dumps(name)}: {json.dumps(value)}" for name, value in sealed.items())
        with replacing(path) as file:
            file.write(("{\n" + ",\n".join(lines) + "\n}\n").encode())

    @classmethod
    def read(cls, path: FilePath) -> "KeptFile":
        check_path("path", path)
        with Path(path).open("rb") as file:
            text = file.read(_MOST_BYTES)
        try:
            fields = KEPT.unseal(path, json.loads(text))
        except FormatError:
            raise
        except (ValueError, RecursionError):
            raise FormatError(path, "this is not a samplecomp kept set, which is a small JSON file") from None
        with KEPT.reading(path):
            columns, table, (zero, one) = fields["columns"], fields.get("table", {}), fields["classes"]
            names = None if isinstance(columns, int) else _texts(columns)
            width = whole("the number of columns", columns, 1) if names is None else len(names)
            spellings = {int(j): Column.from_json(own) for j, own in fields.get("spellings", {}).items()}
            if zero == one or not all(isinstance(label, str | int | float) for label in (zero, one)):
                raise ValueError("its classes are not two labels")
            if not all(column.is_numeric for column in spellings.values()):
                raise ValueError("a column is not numeric")
            family, kept = family_named(fields["family"], width), np.array(fields["kept"], np.float64)
            source = (_texts(table["columns"]), str(table["target"]), bool(table["header"])) if table else ()
            return cls(
                family.reconstruct(kept), Schema(width, names, spellings, bool(table)), (zero, one), *source
            )


def _texts(names: Any) -> tuple[str, ...]:
    if not (
        isinstance(names, list)
        and all(isinstance(name, str) for name in names)
        and len(set(names)) == len(names) > 0
    ):
        raise ValueError("its columns do not have distinct names")
    return tuple(names)


def check_kept_ending(path: FilePath) -> None:
    check_path("path", path)
    check_ending(path, "a kept set", ".json")


def save_kept(predictor: Predictor, path: FilePath, columns: Any = None) -> None:
    """Write a predictor's family and kept points as a small JSON file, for `load_kept` or the command line.

    Parameters
    ----------
    predictor : Predictor
        An unlabeled one, of any family but `Linear` and `FromForbiddenLabelings`, whose functions no file
        holds.
    path : path
    columns : list of str, optional
        The names by which the command line finds the coordinates in a table. By default it goes by their
        order.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from samplecomp.families import Intervals
    >>> with TemporaryDirectory() as folder:
    ...     save_kept(Intervals(1).reconstruct([2, 5]), f"{folder}/kept.json")
    ...     load_kept(f"{folder}/kept.json").predict([1, 3]).tolist()
    [0, 1]
    """
    family = instance("predictor", predictor, Predictor).family
    if name_of(family) is None:
        raise SampleCompError(
            f"no file holds the functions of {family!r}; save the array of kept points yourself"
        )
    if predictor.labels is not None:
        raise SampleCompError("a file of kept points holds no labels; save the result of `compress`")
    width, names = family._width or 0, None
    if columns is not None:
        names = () if isinstance(columns, str) or not np.iterable(columns) else tuple(map(str, columns))
        if not len(names) == len(set(names)) == width:
            raise refusal("columns", f"a list of {counted(width, 'distinct name')}", columns)
    KeptFile(predictor, Schema(width, names, learnt=False)).write(path)


def load_kept(path: FilePath) -> Predictor:
    """The predictor in a file of kept points. Its coordinates are in the order of the file's "columns".

    Parameters
    ----------
    path : path

    Returns
    -------
    Predictor

    Examples
    --------
    >>> load_kept("examples/loans.csv")
    Traceback (most recent call last):
    samplecomp.errors.FormatError: examples/loans.csv: this is not a samplecomp kept set, ...
    """
    return KeptFile.read(path).predictor
