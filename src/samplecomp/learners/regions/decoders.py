"""Bands and regions, as they predict. Each is a function of the rows that its certificate counts.

Those include the rows outside it, which may be many. So the message holds the result ready-made, a file needs
no row, and a check runs the learner again.
"""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from samplecomp.learners.compressed import Array, Compressed, Floats
from samplecomp.learners.decoder import Decoder
from samplecomp.learners.geometry.points import Vectors, as_rows, coordinate_name
from samplecomp.learners.priors import Fields, OneOf, Recomputed, UnpaidMessageError, is_place
from samplecomp.learners.theorems import Theorem, WaitAndJudge
from samplecomp.runtime.arguments import choice, real
from samplecomp.runtime.text import printable
from samplecomp.tables.table import Table
from samplecomp.working_set import GapError, Rows

# The parts of delta for the numbers of rows that a learner may leave outside. Step 0 is the most that surely
# reach the risk if no rows tie. Step j is 1 - j / 20 of all the rows that its certificate may count.
STEPS = {0: 0.8} | dict.fromkeys(range(1, 21), 0.01)
SHAPES = {
    "box": ("lower", "upper"),
    "ball": ("center", "radius"),
    "ellipsoid": ("origins", "units", "center", "transform", "radius"),
}


def _theorem(compressed: Compressed, entries: Sequence[str]) -> Theorem:
    has_steps = compressed.settings["risk"] is not None and compressed.settings.get("shape") != "box"
    return WaitAndJudge(
        Fields(step=OneOf(STEPS if has_steps else [0]), **dict.fromkeys(entries, Recomputed()))
    )


def _numbers(message: Mapping[str, Any], name: str, *shape: int) -> Floats:
    if (values := np.array(message[name], np.float64)).shape != shape or np.isnan(values).any():
        raise UnpaidMessageError
    return values


def without_nan(distances: Floats) -> Floats:
    """A distance that has overflowed is infinite."""
    return np.asarray(np.fmin(distances, np.inf))


class Band(Decoder):
    """An interval of one width around each prediction. A mistake is a target outside it."""

    reads_labels, mistake = False, "a target outside its interval"
    rounded: ClassVar[tuple[str, ...]] = ("half_width",)

    @property
    def half_width(self) -> float:
        return real("the half width", self.compressed.message["half_width"], least=0, infinite=True)

    def interval(self, table: Table) -> Floats:
        """The two ends for each row. They allow for rounding, which may differ from one batch to another."""
        centers = self.predict(table)
        reach = self.half_width * (1 + 1e-12) + 1e-14 * abs(centers)
        return np.column_stack([centers - reach, centers + reach])

    def mistakes(self, table: Table, targets: Array) -> Array:
        lower, upper = self.interval(table).T
        return np.asarray(~((lower <= targets) & (targets <= upper)))

    def distances(self, table: Table, targets: Array) -> Floats:
        """The half width that each row needs."""
        return without_nan(abs(self.predict(table) - targets))

    def other_answers(self, table: Table) -> dict[str, Array]:
        return dict(zip(["lower", "upper"], self.interval(table).T, strict=True))

    def cells(self) -> list[list[int]]:
        return [[] for _ in self.compressed.rows]

    def describe(self) -> list[str]:
        return [f"give or take {self.half_width!r}"]

    def attributes(self) -> dict[str, Any]:
        return {"half_width_": self.half_width}

    def report(self) -> dict[str, Any]:
        return {"half_width": self.half_width}


def coordinates(table: Table, words: Sequence[Sequence[Any]], gaps: Sequence[int]) -> Rows:
    """The numeric columns, a 0/1 coordinate for each (column, text) of `words`, and one for each of `gaps`.

    A gap in one of those columns is read as 0, which its own coordinate makes up for.
    """
    schema = table.schema
    numeric = [j for j in schema.kept if schema[j].is_numeric]
    fill = np.r_[np.where(np.isin(numeric, gaps), 0.0, np.nan), np.zeros(len(words))] if gaps else None
    indicators = list(map(numeric.index, gaps))
    if len(numeric) == len(schema.kept):
        return as_rows(table, fill, indicators)
    places = {
        j: {text: code for code, text in enumerate(table.words(j).texts)} for j in {j for j, _ in words}
    }
    columns = [
        *map(table.numbers, numeric),
        *(table.words(j).codes == places[j].get(text, -2) for j, text in words),
    ]
    source = Vectors(columns) if columns else np.zeros((len(table), 0))
    return Rows(source, list(map(schema.name, numeric)), fill, indicators)


def centers(line: Mapping[str, Any], block: Floats) -> Floats:
    """A linear function. It is measured from `origins`, where large values such as dates do not cancel."""
    return np.asarray((block - line["origins"]) @ (line["weights"] / line["units"]) + line["height"])


class LinearBand(Band):
    """A band around a linear function of `coordinates`."""

    rounded = ("half_width", "weights", "height")

    def __init__(self, compressed: Compressed) -> None:
        super().__init__(compressed)
        message, schema = compressed.message, compressed.schema
        self.words, self.gaps = message["words"], message["gaps"]
        self.numeric = [j for j in schema.kept if schema[j].is_numeric]
        if not (
            all(
                is_place(j, schema.width) and schema[j].type == "text" and type(text) is str
                for j, text in self.words
            )
            and all(type(j) is int and j in self.numeric for j in self.gaps)
        ):
            raise UnpaidMessageError
        n = len(self.numeric) + len(self.words) + len(self.gaps)
        self.line = {name: _numbers(message, name, n) for name in ("origins", "units", "weights")}
        self.line["height"] = _numbers(message, "height")
        with np.errstate(all="ignore"):
            self.slopes = self.line["weights"] / self.line["units"]
            self.intercept = float(centers(self.line, np.zeros(n)))

    @classmethod
    def theorem(cls, compressed: Compressed) -> Theorem:
        return _theorem(compressed, ["words", "gaps", "origins", "units", *cls.rounded])

    def predict(self, table: Table) -> Floats:
        try:
            rows = coordinates(table, self.words, self.gaps)
            if not rows.shape[1]:
                return np.full(len(table), self.intercept)
            return rows.map(lambda block: centers(self.line, block))
        except GapError as error:
            raise GapError(f"{error}, and had none in training; fill it in") from None

    def describe(self) -> list[str]:
        schema = self.compressed.schema
        names = [coordinate_name(schema, j) for j in self.numeric]
        names += [f"[{printable(schema.name(j))} == {text!r}]" for j, text in self.words]
        names += [f"[{printable(schema.name(j))} is missing]" for j in self.gaps]
        terms = [
            f"  {slope:+} * {name}" for slope, name in zip(self.slopes.tolist(), names, strict=True) if slope
        ]
        return [f"predict {self.intercept!r}", *terms, *super().describe()] + [
            "a missing number counts as 0"
        ] * bool(self.gaps)

    def attributes(self) -> dict[str, Any]:
        slopes = np.zeros(self.compressed.schema.width)
        slopes[self.numeric] = self.slopes[: len(self.numeric)]
        return super().attributes() | {"coef_": slopes, "intercept_": self.intercept}


def distances(shape: Mapping[str, Any], block: Floats) -> Floats:
    """From the centre of a ball or, after its `transform`, of an ellipsoid."""
    if "transform" in shape:
        offsets = ((block - shape["origins"]) / shape["units"] - shape["center"]) @ shape["transform"]
    else:
        offsets = block - shape["center"]
    return without_nan(np.sqrt(np.einsum("ij,ij->i", offsets, offsets)))


def points(table: Table, missing: float | None) -> Rows:
    """A region's view of a table."""
    return as_rows(table, None if missing is None else np.full(len(table.schema.kept), float(missing)))


class Region(Decoder):
    """A box, a ball or an ellipsoid, with its boundary. The answer is 1 inside and -1 outside."""

    reads_labels, has_target, mistake = False, False, "a row outside the region"
    rounded = ("center", "transform", "radius")

    def __init__(self, compressed: Compressed) -> None:
        super().__init__(compressed)
        self.kind, n = compressed.settings["shape"], len(self.columns)
        sizes = {"radius": (), "transform": (n, n)}
        self.shape = {
            name: _numbers(compressed.message, name, *sizes.get(name, [n])) for name in SHAPES[self.kind]
        }
        self.missing = None if (given := compressed.settings["missing"]) is None else real("missing", given)

    @classmethod
    def theorem(cls, compressed: Compressed) -> Theorem:
        return _theorem(compressed, SHAPES[choice("shape", compressed.settings["shape"], SHAPES)])

    def _depths(self, block: Floats) -> Floats:
        if self.kind == "box":
            return np.asarray(
                np.minimum(block - self.shape["lower"], self.shape["upper"] - block).min(axis=1)
            )
        return np.asarray(self.shape["radius"] - distances(self.shape, block))

    def decision_function(self, table: Table) -> Floats:
        try:
            return points(table, self.missing).map(self._depths)
        except GapError as error:
            raise GapError(f"{error}; fill it in, or fit with `missing` set") from None

    def predict(self, table: Table) -> Array:
        return np.where(self.decision_function(table) >= 0, 1, -1)

    def mistakes(self, table: Table, targets: Array) -> Array:
        return ~(self.decision_function(table) >= 0)

    def cells(self) -> list[list[int]]:
        return [[] for _ in self.compressed.rows]

    def report(self) -> dict[str, Any]:
        """The shape in the table's own units. An ellipsoid is where |(x - center) @ transform| <= radius."""
        shape = self.shape
        if self.kind != "ellipsoid":
            return {name: value if value.ndim else float(value) for name, value in shape.items()}
        with np.errstate(all="ignore"):
            center, transform = (
                shape["origins"] + shape["units"] * shape["center"],
                shape["transform"] / shape["units"][:, None],
            )
        return {"center": center, "transform": transform, "radius": float(shape["radius"])}

    def attributes(self) -> dict[str, Any]:
        return {f"{name}_": value for name, value in self.report().items()} | {"offset_": 0.0}

    def describe(self) -> list[str]:
        schema, shape = self.compressed.schema, self.report()
        if self.kind == "box":
            sides = zip(self.columns, shape["lower"].tolist(), shape["upper"].tolist(), strict=True)
            tests = (
                f"  {schema[j].spell(a)} <= {printable(schema.name(j))} <= {schema[j].spell(b)}"
                for j, a, b in sides
            )
            return ["inside if all of", *tests]
        names = [coordinate_name(schema, j) for j in self.columns]
        lines = [f"  {name} = {value!r}" for name, value in zip(names, shape["center"].tolist(), strict=True)]
        if self.kind == "ellipsoid":
            lines += ["after the offsets from there, as a row, are multiplied by"]
            lines += [f"  {row}" for row in shape["transform"].tolist()]
        return [f"inside if within {shape['radius']!r} of", *lines]
