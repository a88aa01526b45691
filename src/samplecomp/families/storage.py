"""A file of kept points: all that is needed to label any table, and nothing else of the sample."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from samplecomp.errors import FormatError, LimitError, SampleCompError
from samplecomp.families.base import Predictor
from samplecomp.families.naming import family_named, name_of
from samplecomp.families.points import Points
from samplecomp.runtime.arguments import check_path, format_ending, instance, refusal, whole
from samplecomp.runtime.envelope import Envelope
from samplecomp.runtime.files import FilePath, replacing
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
            text = file.read(_MOST_BYTES + 1)
        if len(text) > _MOST_BYTES:
            raise LimitError(f"{path}: a file of kept points may hold at most {_MOST_BYTES:,} bytes")
        try:
            fields = json.loads(text)
        except (ValueError, RecursionError):
            raise FormatError(path, "this is not a samplecomp kept set, which is a small JSON file") from None
        with KEPT.reading(path):
            fields = KEPT.unseal(path, fields)
            table, (zero, one) = fields.get("table"), fields["classes"]
            if zero == one or type(zero) is not type(one) or not isinstance(zero, str | int | float):
                raise ValueError("its classes are not two labels")
            schema = _schema(fields["columns"], fields.get("spellings", {}), learnt=bool(table))
            predictor = family_named(fields["family"], schema.width).reconstruct(fields["kept"])
            predictor.columns = schema.names
            if not table:
                return cls(predictor, schema, (zero, one))
            names = _names(table["columns"])
            if not {table["target"], *map(schema.name, range(schema.width))} <= set(names):
                raise ValueError("its table lacks some of its columns")
            return cls(predictor, schema, (zero, one), names, table["target"], bool(table["header"]))


def _schema(columns: Any, spellings: Any, learnt: bool) -> Schema:
    """The schema of the coordinates, of which a file gives the names or just the number."""
    names = None if isinstance(columns, int) else _names(columns)
    width = whole("the number of columns", columns, 1) if names is None else len(names)
    spelled = {int(j): Column.from_json(own) for j, own in spellings.items()}
    if not all(0 <= j < width and column.is_numeric for j, column in spelled.items()):
        raise ValueError("a spelling is not that of a coordinate")
    return Schema(width, names, spelled, learnt)


def _names(names: Any) -> tuple[str, ...]:
    if not isinstance(names, list) or set(map(type, names)) != {str} or len(set(names)) < len(names):
        raise ValueError("its columns do not have distinct names")
    return tuple(names)


def check_kept_ending(path: FilePath) -> None:
    format_ending(path, "a kept set", ".json")


def save_kept(predictor: Predictor, path: FilePath, columns: Any = None) -> None:
    """Write a predictor's family and kept points as a small JSON file, for `load_kept` or the command line.

    Parameters
    ----------
    predictor : Predictor
        An unlabeled one, of any family but `Linear` and `FromForbiddenLabelings`, whose functions no file
        holds.
    path : path
        It must end in .json.
    columns : list of str, optional
        The names by which the coordinates are found in a table. Without names they go by their order.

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
    width, names = family._width or 0, predictor.columns
    if columns is not None:
        names = () if isinstance(columns, str) or not np.iterable(columns) else tuple(map(str, columns))
        if not len(names) == len(set(names)) == width:
            raise refusal("columns", f"a list of {counted(width, 'distinct name')}", columns)
    KeptFile(predictor, Schema(width, names, learnt=False)).write(path)


def load_kept(path: FilePath) -> Predictor:
    """The predictor in a file of kept points.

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
