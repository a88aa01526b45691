"""The decoder of `FamilyClassifier`, which loads without scikit-learn."""

from typing import Any

import numpy as np

from samplecomp.families import Family
from samplecomp.families.naming import family_named, require_width
from samplecomp.learners.compressed import Compressed, Embedded, Floats
from samplecomp.learners.geometry.points import as_rows
from samplecomp.learners.geometry.shape import Forms, Shape
from samplecomp.learners.priors import Either, Fields, OneOf
from samplecomp.learners.theorems import BinomialTail, Theorem, WaitAndJudge
from samplecomp.runtime.arguments import refusal
from samplecomp.runtime.text import counted
from samplecomp.tables.table import Table
from samplecomp.working_set import Rows


def family_of(given: Any, width: int | None) -> Family:
    """The family for a parameter or a setting."""
    given = given.estimator if isinstance(given, Embedded) else given
    if isinstance(given, str):
        return family_named(given, width)
    if not isinstance(given, Family):
        raise refusal("family", "a family or its name", given)
    return require_width(given, width)


def full_rows(table: Table) -> Rows:
    """The table's points. In a file, a gap is refused with its line."""
    rows = as_rows(table)
    for j in table.schema.kept if table.cells.origin else ():
        if (gaps := table.gaps(j)).any():
            cause = f"column {table.schema.name(j)!r} has no value, and a point needs all its coordinates"
            raise table.cells.error(cause, int(gaps.argmax()))
    return rows


class Member(Shape):
    """What the kept rows stand for in a family, with one class as its label 1. Their labels are not read."""

    @classmethod
    def message_forms(cls, compressed: Compressed, n: int) -> Forms:
        return [(1.0, {"inside": OneOf([0, 1])})]

    @classmethod
    def exact_theorem(cls, compressed: Compressed) -> WaitAndJudge:
        return WaitAndJudge(Fields(inside=OneOf([0, 1])), 0.5)  # a compression for each class inside

    @classmethod
    def theorem(cls, compressed: Compressed) -> Theorem:
        if len(compressed.rows) or compressed.theorem == WaitAndJudge.name:
            return super().theorem(compressed)
        # The empty set stands for a member too, which need not be a constant.
        forms = Fields(constant=OneOf([0, 1])), Fields(inside=OneOf([0, 1]))
        return BinomialTail(Either(*((0.5, form) for form in forms)), 0.5)

    def build(self) -> None:
        self.inside = int(self.compressed.message["inside"])
        family = family_of(self.compressed.settings["family"], len(self.columns))
        self.predictor = family.reconstruct(self.points)

    def rows(self, table: Table) -> Rows:
        return full_rows(table)

    def shape_scores(self, block: Floats) -> Floats:
        return np.where(self.predictor.predict(block) == self.inside, 1.0, -1.0)

    def shape_lines(self) -> list[str]:
        kept = counted(len(self.points), "unlabeled point")
        return [
            f"{self.label(self.inside)} in the region that {self.predictor.family!r} rebuilds from {kept}",
            *("  " + ", ".join(map("{} = {!r}".format, self.names, point)) for point in self.points.tolist()),
            f"else {self.label(1 - self.inside)}",
        ]

    def attributes(self) -> dict[str, Any]:
        is_member = self.constant is None
        inside = self.compressed.classes[self.inside if is_member else self.constant]
        return {"inside_": inside, "predictor_": self.predictor if is_member else None}
