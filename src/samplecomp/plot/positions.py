"""One layout for all pictures of a class: where its concepts stand, by default or as the user says.

The layout is made for the largest boxes that the class usually needs, with widths that are estimated. So it
depends on no scheme, picture or font. A picture with still larger boxes enlarges all of it alike.
"""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from samplecomp.catalog.arguments import exact_rows
from samplecomp.classes import ConceptClass, check_nonempty
from samplecomp.classes.words import keys
from samplecomp.dimensions import vc_dimension
from samplecomp.errors import LimitError, SampleCompError
from samplecomp.graph import one_inclusion_graph
from samplecomp.plot.labels import Cards, PointNames, estimated_width
from samplecomp.plot.layout import SPACING, arrange, enlarged, needed_scale
from samplecomp.plot.sheet import Floats
from samplecomp.runtime.text import counted, listed

MOST_CONCEPTS, MOST_POINTS = 400, 24
RESTRICT = "use `restrict` to keep fewer points"
_LONGEST_SIDE = 8000  # This is in typographer's points, of which TeX can measure about twice as many.


def drawable(given: Any, most_concepts: float, most_points: int, what: str = "this picture") -> ConceptClass:
    """A class, or that of a scheme, unless it is too large."""
    C = check_nonempty(getattr(given, "concept_class", given))
    for count, most, noun in ((len(C), most_concepts, "concept"), (len(C.domain), most_points, "point")):
        if count > most:
            raise LimitError(f"{what} has room for {most} {noun}s, not for {count:,}; {RESTRICT}")
    return C


def longest_name(C: ConceptClass) -> int:
    """The most letters that a point's name may have, for the boxes of the graph to stay small."""
    return max(3, (30 if len(C) <= 24 else 12) // max(vc_dimension(C), 3))


def _of_frame(frame: Any) -> Any:
    """The rows of a data frame, under their concepts if another column or the index has those."""
    headers = [str(name).strip().lower() for name in frame.columns]
    if headers.count("x") == headers.count("y") == 1:
        axes = [headers.index("x"), headers.index("y")]
    elif len(headers) in (2, 3) and "concept" not in headers[-2:] and not {"x", "y"} & set(headers):
        axes = [len(headers) - 2, len(headers) - 1]
    else:
        raise SampleCompError(
            f"`positions` must have the columns concept, x and y, not {listed(frame.columns)}"
        )
    places, others = frame.iloc[:, axes], [j for j in range(len(headers)) if j not in axes]
    if (gaps := places.isna().any(axis=1)).any():
        raise SampleCompError(f"`positions` lacks a number in row {gaps.argmax() + 1}")
    concepts = frame.index.tolist()
    if others:  # Whole numbers in a column are bits or names. Only an index holds numbers of rows.
        concepts = list(
            map(str, frame.iloc[:, headers.index("concept") if "concept" in headers else others[0]])
        )
    elif concepts == list(range(len(frame))):
        return places.to_numpy()
    if twice := [concept for concept, count in Counter(concepts).items() if count > 1]:
        raise SampleCompError(f"`positions` has {twice[0]!r} twice")
    return dict(zip(concepts, places.to_numpy(), strict=True))


def _in_order(C: ConceptClass, positions: Mapping[Any, Any]) -> list[Any]:
    """The values of a mapping from concepts, row for row with the class."""
    by_bits = {str(c): row for row, c in enumerate(C)}
    by_name = {str(C.name(row)): row for row in range(len(C))}
    # A spreadsheet drops the zeros at the start of a string of bits.
    kinds = [by_bits, by_name, {bits.lstrip("0") or "0": row for bits, row in by_bits.items()}]
    if all(isinstance(key, int | np.integer) for key in positions):
        kinds.insert(2, {str(row): row for row in range(len(C))})
    rows = max(kinds, key=lambda rows: sum(str(key) in rows for key in positions))
    if unknown := [key for key in positions if str(key) not in rows]:
        raise SampleCompError(f"`positions` has {unknown[0]!r}, which is no concept of the class")
    found = {rows[str(key)]: place for key, place in positions.items()}
    if missing := [row for row in range(len(C)) if row not in found]:
        raise SampleCompError(f"`positions` lacks the concept {C[missing[0]]} ({C.name(missing[0])})")
    return [found[row] for row in range(len(C))]


def _given_places(C: ConceptClass, positions: Any) -> Floats:
    positions = _of_frame(positions) if hasattr(positions, "iloc") and positions.ndim == 2 else positions
    exact = np.array(
        exact_rows(_in_order(C, positions) if isinstance(positions, Mapping) else positions, "`positions`")
    )
    if exact.shape != (len(C), 2):
        raise SampleCompError(f"`positions` must have two numbers for each of {counted(len(C), 'concept')}")
    _, first, same = np.unique(list(map(str, exact.tolist())), return_index=True, return_inverse=True)
    if len(twins := np.flatnonzero(first[same] != np.arange(len(C)))):
        raise SampleCompError(f"`positions` puts {C[first[same[twins[0]]]]} and {C[twins[0]]} in one place")
    exact -= exact.min(axis=0)
    # The numbers may be in any unit. They are brought into a range in which floats are safe.
    span = exact.max() or 1
    return np.array(exact * (min(max(span, 1), _LONGEST_SIDE) / span), np.float64)


class Layout:
    """The `graph` of a class, with the `places` of the middles of boxes that can hold the `widest_sets`."""

    def __init__(self, C: ConceptClass, positions: Any = None) -> None:
        self.graph, table = one_inclusion_graph(C), C.to_numpy()
        points = PointNames(C.points, longest_name(C), estimated_width)
        self.widest_sets = widest = np.zeros_like(table)
        widest[:, np.argsort(-points.halves[:, 0])[: vc_dimension(C)]] = True
        # A small class leaves room for the numbers of peeling, which would make a large one too wide.
        self._half = Cards(
            table, points, widest, names=C.names, numbers=[len(C)] if len(C) <= 24 else None
        ).half
        if positions is None:
            # The search runs on the sorted class, so that the order of the rows does not matter.
            order = np.argsort(keys(C.words))
            self.places = np.empty((len(C), 2))
            self.places[order] = arrange(one_inclusion_graph(C.subclass(order)), self._half, points.halves)
            return
        self.places = _given_places(C, positions)
        scale = needed_scale(self.graph, self.places, self._half, points.halves)
        if not 0.4 < scale < 1.01:
            if not SPACING * scale * self.places.max() < _LONGEST_SIDE:
                raise SampleCompError("`positions` has concepts too close to part, so far are others apart")
            self.places *= SPACING * scale

    def places_for(self, cards: Cards, points: PointNames) -> Floats:
        """The places, moved apart if these boxes or names are larger than usual."""
        return enlarged(self.graph, self.places, self._half, cards.half, points.halves)


def concept_positions(C: ConceptClass) -> dict[str, tuple[float, float]]:
    """Where each concept stands in the pictures of a class's graph, to be changed and passed as `positions`.

    Parameters
    ----------
    C : ConceptClass
        Up to 400 concepts on 24 points.

    Returns
    -------
    dict
        From each concept's bits to its x and y, in typographer's points. The y axis points up.

    Examples
    --------
    >>> positions = concept_positions(ConceptClass([[0], [1]]))
    >>> list(positions), positions["0"][1] == positions["1"][1]
    (['0', '1'], True)
    """
    C = drawable(C, MOST_CONCEPTS, MOST_POINTS, "a layout")
    places = Layout(C).places
    return {
        str(c): (x, y) for c, (x, y) in zip(C, (places - places.min(axis=0)).round(2).tolist(), strict=True)
    }


def positions_csv(C: ConceptClass) -> str:
    """The `concept_positions` as a table that a user can edit."""
    return "concept,x,y\n" + "".join(f"{c},{x},{y}\n" for c, (x, y) in concept_positions(C).items())
