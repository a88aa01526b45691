"""Pictures of the one-inclusion graph."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from samplecomp.classes import ConceptClass
from samplecomp.classes.domain import Point
from samplecomp.classes.entries import Entries, entries_of, is_table
from samplecomp.classes.words import Bits, row_sizes, unpack
from samplecomp.errors import SampleCompError
from samplecomp.graph import OneInclusionGraph, Orientation, Peeling, one_inclusion_graph
from samplecomp.plot.canvas import BLUE, GREEN, ORANGE
from samplecomp.plot.drawing import Drawing, senses_of
from samplecomp.plot.labels import Cards, PointNames
from samplecomp.plot.layout import arrange
from samplecomp.plot.positions import Layout, drawable, longest_name
from samplecomp.plot.sheet import NORMAL, Floats, Sheet, tint
from samplecomp.runtime.text import counted
from samplecomp.schemes import Scheme, unlabeled_scheme
from samplecomp.schemes.peeling import PeelingScheme
from samplecomp.verifier import verify
from samplecomp.verifier.maps import sets_of_map

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_CONCEPTS, MOST_POINTS = 100, 24
_OTHER = "#777777"


def drawable_as_graph(given: Any) -> ConceptClass:
    """A class, or that of a scheme, unless it is too large for a picture of its graph."""
    return drawable(given, MOST_CONCEPTS, MOST_POINTS)


def column_or_first(C: ConceptClass, x: Point | None) -> int:
    """The column of the point `x`, or for None the first."""
    if not C.points:
        raise SampleCompError("this picture needs a class with at least one point")
    return 0 if x is None else C.domain.column(x)


def _with_sets(
    sheet: Sheet,
    layout: Layout,
    sets: Bits,
    verdict: str,
    notes: Sequence[str],
    labeled: bool = False,
    numbers: Any = None,
) -> "Figure":
    C, senses = layout.graph.concept_class, senses_of(layout.graph, sets)
    points = PointNames(C.points, longest_name(C))
    cards = Cards(C.to_numpy(), points, sets, labeled=labeled, names=C.names, numbers=numbers)
    drawing = Drawing(layout.graph, points, cards, layout.places_for(cards, points), senses)
    drawing.draw(sheet)
    if senses.any():
        notes = [*notes, "An arrow leaves the concept whose set holds the edge's point."]
    if not senses.all():
        notes = [*notes, "An edge has no arrow where both sets hold its point, or neither."]
    all_named = all(place is not None for place in drawing.name_places)
    return sheet.finish(f"{size_of(C)}: {verdict}", notes, points.needed_key if all_named else points.key)


def size_of(C: ConceptClass) -> str:
    """How titles name a class."""
    return f"{counted(len(C), 'concept')} on {counted(len(C.domain), 'point')}"


def _smallest_sets(C: ConceptClass, table: Entries) -> Bits:
    """Each concept's smallest set in a table."""
    order = np.argsort(row_sizes(table.kept), kind="stable")
    holds = (C.words[:, None] == table.hypotheses[order]).all(axis=2)
    if not holds.any(axis=1).all():
        raise SampleCompError(f"the table has no set for the concept {C[int(holds.any(axis=1).argmin())]}")
    return unpack(table.kept[order[holds.argmax(axis=1)]], len(C.domain))


def oriented_graph(
    given: ConceptClass | Scheme | Orientation,
    sets: Any = None,
    *,
    positions: Any = None,
    title: str | None = None,
    caption: str | None = None,
) -> "Figure":
    """Draw the one-inclusion graph with each concept's set, as in Fig. 4 of Kuzmin and Warmuth.

    The edges of one point are parallel. An arrow leaves the end whose set holds the edge's point. Under a
    representation map, or halving, every edge has one.

    Parameters
    ----------
    given : ConceptClass, Scheme or Orientation
        A class gets its `unlabeled_scheme`. An orientation's sets are the points of the edges that leave.
    sets : optional
        Your own map or table for a class, in any form that `verify` takes. It is drawn whether valid or not.
    positions : mapping or table, optional
        An x and a y for each concept, under its bits, its name or its row's number, or as a row of a table.
        The unit is free. By default `concept_positions(C)`.
    title, caption : str, optional
        Text in place of the picture's own title, and of the notes below it. An empty one leaves them out.

    Returns
    -------
    matplotlib.figure.Figure

    Raises
    ------
    LimitError
        Past 100 concepts or 24 points.

    References
    ----------
    D. Kuzmin and M. Warmuth, Unlabeled compression schemes for maximum classes, COLT 2005.

    Examples
    --------
    >>> import samplecomp as sc
    >>> figure = oriented_graph(sc.catalog.figure2())
    >>> [text.get_text() for text in figure.axes[0].texts if text.get_gid() in ("bits-4", "set-4")]
    ['0101', '{x3, x4}']
    """
    C = drawable_as_graph(given.graph if isinstance(given, Orientation) else given)
    sheet, layout = Sheet(title, caption), Layout(C, positions)
    notes = ["A box has a concept's labels and its set. The set's points are underlined."]
    if sets is not None:
        if given is not C:
            raise SampleCompError("a map of your own goes with a class, and not with a scheme or orientation")
        verdict = "a valid" if verify(C, sets) else "an invalid"
        if not is_table(sets):
            return _with_sets(
                sheet, layout, unpack(sets_of_map(C, sets), len(C.domain)), f"{verdict} map", notes
            )
        table = entries_of(C.domain, sets)
        notes += ["The table has more sets than these, which its own picture shows."] * (
            len(table.kept) > len(C)
        )
        return _with_sets(sheet, layout, _smallest_sets(C, table), f"{verdict} table", notes, table.labeled)
    if isinstance(given, Orientation):
        verdict = f"out-degree at most {given.max_out_degree}"
        return _with_sets(sheet, layout, given.representatives(), verdict, notes)
    scheme = given if isinstance(given, Scheme) else unlabeled_scheme(C)
    notes += [scheme._reason_note] * bool(scheme.reason)
    return _with_sets(sheet, layout, scheme.representatives(), scheme._headline, notes, scheme.labeled)


def peeling_order(
    given: ConceptClass | Scheme | Peeling,
    *,
    positions: Any = None,
    title: str | None = None,
    caption: str | None = None,
) -> "Figure":
    """Draw the oriented graph with each concept's place in the order of min-degree peeling.

    Parameters
    ----------
    given : ConceptClass, Scheme or Peeling
        A class gets the peeling scheme, or NoCornerError. To see the plain peeling of any class,
        whether it gives a scheme or not, pass ``one_inclusion_graph(C).peel()``.
    positions : mapping or table, optional
        As for `oriented_graph`.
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
    >>> import samplecomp as sc
    >>> figure = peeling_order(sc.catalog.thresholds(2))
    >>> sorted(text.get_text() for text in figure.axes[0].texts if "step" in str(text.get_gid()))
    ['1', '2', '3']
    """
    C = drawable_as_graph(given.graph if isinstance(given, Peeling) else given)
    peeled = unlabeled_scheme(C, "peeling") if given is C else given
    if isinstance(peeled, Peeling):
        order, verdict = peeled.order, f"peeled with degree at most {peeled.max_out_degree}"
    elif isinstance(peeled, PeelingScheme):
        order, verdict = peeled.removal_order, str(peeled)
    else:
        raise SampleCompError(f"the {peeled} was not made by peeling; give its class in its place")
    notes = ["Concepts are removed in the order of their numbers."]
    numbers = (np.argsort(order) + 1).tolist()
    sheet, layout = Sheet(title, caption), Layout(C, positions)
    return _with_sets(sheet, layout, peeled.representatives(), verdict, notes, numbers=numbers)


def _vectors(graph: OneInclusionGraph, places: Floats) -> Floats:
    """For each point, the mean of its edges, taken from the label 0 to the label 1, or 0 if it has none."""
    table, (u, v), points = graph.concept_class.to_numpy(), graph.edges.T, graph.edge_points
    sums = np.zeros((table.shape[1], 2))
    np.add.at(sums, points, (places[v] - places[u]) * np.where(table[v, points], 1, -1)[:, None])
    return np.asarray(sums / np.bincount(points, minlength=len(sums)).clip(1)[:, None])


def reduction_and_tail(
    C: ConceptClass,
    x: Point | None = None,
    *,
    positions: Any = None,
    title: str | None = None,
    caption: str | None = None,
) -> "Figure":
    """Draw `C` split into two copies of its reduction and its tail, and beside it C - x, as in Fig. 5.

    Parameters
    ----------
    C : ConceptClass
    x : point, optional
        By default the first.
    positions : mapping or table, optional
        As for `oriented_graph`.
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
    >>> import samplecomp as sc
    >>> figure = reduction_and_tail(sc.catalog.figure2(), "x1")
    >>> [text.get_text() for text in figure.axes[0].texts if text.get_gid() == "title"]
    ['The split at x1: 11 = 2 · 4 in the reduction + 3 in the tail']
    """
    C = drawable_as_graph(C)
    j, sheet, table = column_or_first(C, x), Sheet(title, caption), C.to_numpy()
    points, layout = PointNames(C.points, longest_name(C)), Layout(C, positions)
    name, low, high, alone = points.short[j], tint(BLUE, 0.25), tint(GREEN, 0.3), tint(ORANGE, 0.35)
    # With x set to 0 everywhere, the graph is that of C - x and the points keep their columns.
    cleared = table & (np.arange(len(C.domain)) != j)
    rest = ConceptClass(cleared, C.domain)
    merged = (rest.to_numpy()[:, None] == cleared).all(axis=2)
    doubled = merged.sum(axis=1) == 2
    paired = merged[doubled].any(axis=0)
    cards = Cards(table, points, names=C.names)
    places = layout.places_for(cards, points)
    whole = Drawing(layout.graph, points, cards, places)
    colours = [points.colours[j] if k == j else _OTHER for k in range(len(C.domain))]
    whole.draw(sheet, fills=np.where(paired, np.where(table[:, j], high, low), alone), colours=colours)
    left, (right, top) = sheet.low[0], sheet.high
    # The edges of C - x keep the slopes and lengths that they have in C, if there is room for that.
    graph, cards = one_inclusion_graph(rest), Cards(np.delete(rest.to_numpy(), j, axis=1), points)
    places = arrange(graph, cards.half, points.halves, _vectors(layout.graph, places))
    places += (right + 40 + cards.half[0] - places[:, 0].min(), top - cards.half[1] - places[:, 1].max())
    part = Drawing(graph, points, cards, places)
    part.draw(sheet, fills=np.where(doubled, low, alone), colours=colours, prefix="restricted-")
    sheet.text(((left + right) / 2, top + 16), "C", NORMAL)
    sheet.text(((right + 40 + sheet.high[0]) / 2, top + 16), f"C - {name}", NORMAL)
    parts = [(low, f"reduction, {name} = 0"), (high, f"reduction, {name} = 1"), (alone, "tail")]
    counts = f"{len(C)} = 2 · {paired.sum() // 2} in the reduction + {(~paired).sum()} in the tail"
    note = f"The tail has no edge on {name}. Dropping {name} merges the two copies of the reduction."
    return sheet.finish(f"The split at {name}: {counts}", [note], parts, points.needed_key)
