"""A one-inclusion graph whose concepts have their places: its boxes, edges, arrows and the edges' names."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from samplecomp.graph import OneInclusionGraph
from samplecomp.plot.labels import Cards, PointNames
from samplecomp.plot.sheet import ARROW, PAPER, Floats, Sheet, TakenAreas, reach

_SLIDES = np.array(sorted(np.linspace(-1, 1, 21), key=abs))  # These run from an edge's middle outwards.


def _clear_of(middles: Floats, half: Floats, segments: Floats) -> Any:
    """For each of `middles`, whether the box around it meets none of the segments."""
    along = (segments[:, 1] - segments[:, 0]) / 2
    offset = middles[:, None] - segments.mean(axis=1)
    beside = np.abs(offset[..., 0] * along[:, 1] - offset[..., 1] * along[:, 0]) > np.abs(along) @ half[::-1]
    return (beside | (np.abs(offset) > np.abs(along) + half).any(axis=2)).all(axis=1)


def _unit(vector: Floats) -> Floats:
    return np.asarray(vector / np.hypot(*vector))


def senses_of(graph: OneInclusionGraph, sets: Any) -> Any:
    """For each edge: 1 if only its first row's set holds its point, -1 if only its second's, and else 0."""
    holds = sets[graph.edges, graph.edge_points[:, None]]
    return holds[:, 0].astype(int) - holds[:, 1]


class Drawing:
    """A graph with `cards` at `places`. An edge of sense 1 points to its second row, and of -1 to its first.

    Attributes
    ----------
    segments : array of shape (edges, 2, 2)
        The part of each edge that shows between its boxes.
    name_places : list
        Where each edge's name lies on that edge and on nothing else. If nowhere, it is None, and the edge's
        colour and slope must serve.
    """

    def __init__(
        self, graph: OneInclusionGraph, points: PointNames, cards: Cards, places: Floats, senses: Any = 0
    ) -> None:
        self._graph, self._points, self._cards, self._places = graph, points, cards, places
        self._senses, self.segments = np.broadcast_to(senses, len(graph.edges)), places[graph.edges]
        taken = TakenAreas()
        taken.add(places, cards.half + 1)
        for ends, sense in zip(self.segments, self._senses, strict=True):
            direction = _unit(ends[1] - ends[0])
            ends += np.outer((1, -1), reach(cards.half + 0.3, direction) * direction)
            if sense:
                taken.add(ends[int(sense > 0)] - 0.6 * ARROW * sense * direction, 0.45 * ARROW)
        self.name_places = [self._name_place(e, taken) for e in range(len(graph.edges))]

    def _name_place(self, e: int, taken: TakenAreas) -> Floats | None:
        ends, half = self.segments[e], self._points.halves[self._graph.edge_points[e]]
        along = (ends[1] - ends[0]) / 2
        middles = ends.mean(axis=0) + _SLIDES[:, None] * along * max(0, 1 - reach(half + 4, along))
        good = taken.free(middles, half) & _clear_of(middles, half, np.delete(self.segments, e, axis=0))
        if not good.any():
            return None
        taken.add(middles[good.argmax()], half)
        return np.asarray(middles[good.argmax()])

    def draw(
        self, sheet: Sheet, *, fills: Any = None, colours: Sequence[str] | None = None, prefix: str = ""
    ) -> None:
        """Draw it, with a fill for each concept and a colour for each point. Each id starts with `prefix`."""
        for row, place in enumerate(self._places):
            self._cards.draw(sheet, row, place, PAPER if fills is None else fills[row], prefix)
        for e, j in enumerate(self._graph.edge_points):
            self._draw_edge(sheet, e, (colours or self._points.colours)[j], prefix)

    def _draw_edge(self, sheet: Sheet, e: int, colour: str, prefix: str) -> None:
        (u, v), j, place = self._graph.edges[e], self._graph.edge_points[e], self.name_places[e]
        arrow, way = bool(self._senses[e]), self._senses[e] or 1
        (tail, head), (start, end), name = (u, v)[::way], self.segments[e, ::way], self._points.short[j]
        direction = _unit(end - start)
        with sheet.tikz.muted():
            if arrow:
                sheet.arrowhead(end, direction, colour, f"{prefix}arrow-{tail}-{head}")
            sheet.line(
                [start, end - 0.8 * ARROW * arrow * direction], colour, gid=f"{prefix}edge-{tail}-{head}"
            )
            if place is not None:
                sheet.box(place, self._points.halves[j], PAPER, corner=3, zorder=2.2)
                sheet.text(place, name, colour=colour, gid=f"{prefix}point-{u}-{v}")
        share = None if place is None else (place - start) @ direction / ((end - start) @ direction)
        sheet.tikz.edge([f"{prefix}c{row + 1}" for row in (tail, head)], colour, arrow, name, share)
