"""A table's schema: how each of its columns is read, and what a certificate pays for having learnt that."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import log
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from samplecomp.runtime.arguments import whole
from samplecomp.runtime.text import listed
from samplecomp.tables.column import Column
from samplecomp.tables.options import DataOptions

MOST_COLUMNS = 10**8

# Two columns have the same reading if they give every cell that both accept the same value.
_READINGS = {
    "point": 6 / 16,
    "text": 4 / 16,
    "literal text": 1 / 16,
    "comma": 1 / 16,
    "month first": 1 / 16,
    "day first": 1 / 16,
    "duration": 1 / 16,
    "identifier": 1 / 16,
}
_ALL_PLAIN = 0.9


def _reading(column: Column) -> str:
    if column.type in ("number", "boolean"):
        return "comma" if column.decimal == "," else "point"
    if column.type == "date":
        return "day first" if column.day_first else "month first"
    return "literal text" if column.type == "text" and column.texts != "cleaned" else column.type


@dataclass(frozen=True)
class Schema:
    """The type and the spelling of each column that a learner was offered.

    Attributes
    ----------
    width : int
        The number of columns, those that were left out included.
    names : tuple of str, or None
        Their names, if the table had any.
    columns : mapping from int to Column
        The columns that are not plain numbers, by their places. `schema[j]` gives any column.
    learnt : bool
        Whether the sample had a say in it. An array of numbers has nothing to decide.
    priced : bool
        Whether a certificate pays for it. That of a model file of format version 1 does not.
    declared : mapping
        What the user said of the columns, as fields of `DataOptions`. It is taken as fixed in advance.

    Examples
    --------
    >>> print(Schema(3, ("age", "town", "paid"), {1: Column("text"), 2: Column(prefix="$")}))
    number: age; text: town; number ($): paid
    """

    width: int
    names: tuple[str, ...] | None = None
    columns: Mapping[int, Column] = field(default_factory=dict)
    learnt: bool = True
    declared: Mapping[str, Any] = field(default_factory=dict)
    priced: bool = True

    def __getitem__(self, j: int) -> Column:
        return self.columns.get(j) or (Column() if self.learnt else Column(decimal=None))

    def name(self, j: int) -> str:
        """A column's own name, or else x1 for the first."""
        return f"x{j + 1}" if self.names is None else self.names[j]

    @property
    def left_out(self) -> list[int]:
        """The places of the identifiers."""
        return sorted(j for j, column in self.columns.items() if column.type == "identifier")

    @property
    def kept(self) -> list[int]:
        """The places of the other columns."""
        return np.delete(np.arange(self.width), self.left_out).tolist()

    def rows_of(self, k: int, cells: Iterable[tuple[int, int, Any]] = ()) -> NDArray[Any]:
        """k rows of gaps but for some (row, column, value): floats or, if a column is text, objects."""
        has_text = any(column.type == "text" for column in self.columns.values())
        rows = np.full((k, self.width), None if has_text else np.nan)
        for i, j, value in cells:
            rows[i, j] = value if value is None or self[j].type == "text" else float(value)
        return rows

    def log_prior(self, read: Iterable[int]) -> float:
        """ln of the prior chance of the readings of the columns that a decoder reads.

        Most of the chance goes to plain numbers throughout. The rest is shared out by Polya's urn, in which
        a reading becomes likelier with each column that has it, so that many alike cost little more than one.
        """
        readings = [_reading(self[j]) for j in read] if self.priced else []
        if not readings:
            return 0.0
        if set(readings) == {"point"}:
            return log(_ALL_PLAIN)
        total, seen = log(1 - _ALL_PLAIN), Counter[str]()
        for i, reading in enumerate(readings):
            total += log((seen[reading] + _READINGS[reading]) / (i + 1))
            seen[reading] += 1
        return total

    def __str__(self) -> str:
        groups: dict[str, list[str]] = {}
        for j in range(self.width):
            groups.setdefault(self[j].summary, []).append(self.name(j))
        return "; ".join(f"{summary}: {listed(names, 6)}" for summary, names in groups.items())

    def to_json(self) -> dict[str, Any]:
        columns = [[j, self.columns[j].to_json()] for j in sorted(self.columns)]
        return {
            "names": self.names or self.width,
            "learnt": self.learnt,
            "priced": self.priced,
            "declared": self.declared,
            "columns": columns,
        }

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        names = tuple(map(str, fields["names"])) if isinstance(fields["names"], list) else None
        width = whole(
            "the number of columns", fields["names"] if names is None else len(names), 1, MOST_COLUMNS
        )
        if names is not None and len(set(names)) < width:
            raise ValueError(f"it names the column {Counter(names).most_common(1)[0][0]!r} twice")
        columns = {
            whole("a column's place", j, 0, width - 1): Column.from_json(c) for j, c in fields["columns"]
        }
        learnt = fields["learnt"] is not False
        if not learnt and any(c.decimal or c.type not in ("number", "text") for c in columns.values()):
            raise ValueError("its schema has a spelling that is not paid for")
        list(DataOptions(**fields["declared"]).text)
        return cls(
            width, names, columns, learnt, dict(fields["declared"]), learnt or fields["priced"] is not False
        )
