"""Lines in the plane, with the set of each cell."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from samplecomp.catalog import arrangement
from samplecomp.catalog.arguments import exact_rows
from samplecomp.classes import ConceptClass
from samplecomp.classes.domain import Point
from samplecomp.errors import LimitError, SampleCompError
from samplecomp.plot.labels import Cards, PointNames
from samplecomp.plot.lines import draw_to_scale
from samplecomp.plot.sheet import Sheet
from samplecomp.plot.wiring import draw_wiring
from samplecomp.runtime.arguments import instance
from samplecomp.runtime.text import counted
from samplecomp.schemes import Scheme, unlabeled_scheme

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_LINES = 13


def cells_of(normals: Any, offsets: Any, points: Iterable[Point] | None = None) -> ConceptClass:
    """The class of an arrangement, unless it cannot be drawn."""
    shape = np.array(normals, object).shape
    if len(shape) != 2 or shape[1] != 2 or not shape[0]:
        raise SampleCompError("a picture needs lines in the plane: three numbers a b c for each ax + by = c")
    if shape[0] > MOST_LINES:
        raise LimitError(
            f"this picture has room for {MOST_LINES} lines, not for {shape[0]:,}; leave some out"
        )
    return arrangement(normals, offsets, points)


def line_arrangement(
    normals: Any,
    offsets: Any,
    points: Iterable[Point] | None = None,
    *,
    scheme: Scheme | None = None,
    wiring: bool = False,
    title: str | None = None,
    caption: str | None = None,
) -> "Figure":
    """Draw lines in the plane, with the set that represents each cell.

    Parameters
    ----------
    normals, offsets, points
        As for `samplecomp.catalog.arrangement`: up to 13 lines, with no two parallel and no three
        through one place.
    scheme : Scheme, optional
        A scheme for the cells. By default the recursive one.
    wiring : bool
        Bend the lines into a wiring diagram, which has the same cells, all of them large. That is also done
        when some cell would be too small to see.
    title, caption : str, optional
        Text in place of the picture's own title, and of the notes below it. An empty one leaves them out.

    Returns
    -------
    matplotlib.figure.Figure

    References
    ----------
    D. Kuzmin and M. Warmuth, Unlabeled compression schemes for maximum classes, COLT 2005.

    Examples
    --------
    >>> figure = line_arrangement([[1, 0], [0, 1], [1, 1]], [0, 0, 1])
    >>> sorted(text.get_text() for text in figure.axes[0].texts if "set" in str(text.get_gid()))
    ['{x1, x2}', '{x1, x3}', '{x1}', '{x2, x3}', '{x2}', '{x3}', '∅']
    """
    if scheme is not None:
        instance("scheme", scheme, Scheme)
    C = cells_of(normals, offsets, scheme.points if points is None and scheme is not None else points)
    scheme = scheme or unlabeled_scheme(C)
    if scheme.concept_class != C:
        raise SampleCompError("the scheme belongs to another class than the cells of these lines")
    lines = np.hstack([np.array(exact_rows(normals, "normals")), np.array(exact_rows(offsets, "offsets"))])
    table, sets = scheme.concept_class.to_numpy(), scheme.representatives()
    sheet, names = Sheet(title, caption), PointNames(C.points, 6)
    cards = Cards(table, names, sets, labeled=scheme.labeled)
    brief = Cards(table, names, sets, labeled=scheme.labeled, with_bits=False)
    note = None if wiring else draw_to_scale(sheet, lines, table, names, cards, brief)
    if note is None:
        draw_wiring(sheet, lines, table, names, cards)
        note = "A wiring diagram: the lines are bent, and the cells are the same."
        note += "" if wiring else " To scale, some would be too small to see."
    notes = ["A small arrow points to the side that a line labels 1.", note]
    heading = f"{counted(len(lines), 'line')}, {len(C)} cells: {scheme._headline}"
    return sheet.finish(heading, notes, names.needed_key)
