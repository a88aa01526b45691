"""Peeling and the recursion, as lists of steps that the page plays.

A step belongs to a *part*, which is the class itself or a smaller one that the recursion meets. A part has
its `points`, and the `rows` of the concepts whose labels on those points make a concept of the part. A step
has its `text` and its `depth`, and the `rows` that it is about. It may give them a set, `kept`, and draw
`arrows`. The page shows the sets and arrows of the steps so far that belong to the same part as the current
one.
"""

from contextlib import suppress
from typing import Any

import numpy as np

from samplecomp.classes import ConceptClass
from samplecomp.classes.words import Bits, to_integers
from samplecomp.dimensions import is_maximum
from samplecomp.errors import NoCornerError
from samplecomp.graph import OneInclusionGraph
from samplecomp.plot.drawing import senses_of
from samplecomp.plot.explorer.answers import masks
from samplecomp.plot.labels import PointNames, bits_text
from samplecomp.runtime.text import counted
from samplecomp.schemes import Scheme
from samplecomp.schemes.peeling import PeelingScheme
from samplecomp.schemes.recursive import RecursiveScheme
from samplecomp.schemes.trace import _Map, _Part, _Recursion
from samplecomp.verifier import verify


def arrows_of(graph: OneInclusionGraph, sets: Bits) -> list[list[list[int]]]:
    """For each concept, the edges whose arrows leave it, each with the end, 0 or 1, that it points to."""
    arrows: list[list[list[int]]] = [[] for _ in sets]
    for e, sense in enumerate(senses_of(graph, sets)):
        if sense:
            arrows[graph.edges[e, int(sense < 0)]].append([e, int(sense > 0)])
    return arrows


def peeling_of(scheme: Scheme, graph: OneInclusionGraph) -> tuple[list[int], Bits, str]:
    """The order of removal, the sets, and what to say of them. A peeling scheme keeps its own order."""
    C, sets_are = scheme.concept_class, "Its set is the points of its edges. These sets make"
    with suppress(NoCornerError):
        peeled = scheme if isinstance(scheme, PeelingScheme) else PeelingScheme.build(C)
        about = (
            "Each step removes a concept with the fewest edges left, among those whose edges span a cube. "
            f"{sets_are} a scheme of size {peeled.size}."
        )
        return peeled.removal_order.tolist(), peeled.representatives(), about
    peeling = graph.peel()
    sets = peeling.representatives()
    verdict = "a scheme" if verify(C, sets) else "no scheme for this class"
    about = f"Each step removes a concept with the fewest edges left. {sets_are} {verdict}."
    return peeling.order.tolist(), sets, about


def peeling_steps(
    graph: OneInclusionGraph, points: PointNames, order: list[int], sets: Bits, about: str
) -> dict[str, Any]:
    """A step for each concept, for what `peeling_of` gave."""
    table = graph.concept_class.to_numpy()
    arrows, kept, steps = arrows_of(graph, sets), masks(sets).tolist(), []
    for row in order:
        text = f"{bits_text(table[row])} has {counted(int(sets[row].sum()), 'edge')} left"
        step = {"text": f"{text} and gets {points.set_text(sets[row])}", "depth": 0, "part": 0}
        steps.append(step | {"rows": [row], "kept": kept[row], "arrows": arrows[row]})
    parts = [{"name": "C", "points": (1 << table.shape[1]) - 1, "rows": list(range(len(table)))}]
    return {"about": about, "parts": parts, "steps": steps}


class _RecordedRecursion(_Recursion):
    """The recursion, which also notes under each step's number the part and the concept or split point."""

    def __init__(self, C: ConceptClass) -> None:
        super().__init__(C)
        self.given: dict[int, tuple[_Part, int, int]] = {}
        self.splits: dict[int, tuple[_Part, set[int], list[int]]] = {}

    def _give(self, r: _Map, depth: int, rule: str, C: _Part, c: int, kept: int, why: str = "") -> None:
        self.given[len(self.steps)] = C, c, kept
        super()._give(r, depth, rule, C, c, kept, why)

    def whole(self, C: _Part, depth: int) -> _Map:
        self.splits[len(self.steps)] = C, C.concepts, C.points[:1]
        return super().whole(C, depth)

    def tail(self, C: _Part, x: int, depth: int) -> _Map:
        self.splits[len(self.steps)] = C, {c for c in C.concepts if c ^ x not in C.concepts}, C.points[-1:]
        return super().tail(C, x, depth)


def recursion_steps(scheme: Scheme, graph: OneInclusionGraph, points: PointNames) -> dict[str, Any]:
    """The steps of `trace_recursion`, in the scheme's order of the points if it has one."""
    C, n = scheme.concept_class, len(scheme.points)
    if not is_maximum(C):
        about = (
            "The recursion needs a maximum class, which has as many concepts as its VC dimension allows. "
            "This class has fewer."
        )
        return {"about": about, "parts": [], "steps": []}
    order = scheme.order if isinstance(scheme, RecursiveScheme) else None
    recursion, rows = _RecordedRecursion(ConceptClass(C.to_numpy(), points.short)), to_integers(C.words, n)
    whole = _Part("C", set(rows), [1 << n - 1 - j for j in C.domain.permutation(order)])
    final = recursion.whole(whole, 0)
    concepts, bits = np.array(rows), 1 << np.arange(n)[::-1]
    arrows = arrows_of(graph, np.array([final[c] for c in rows])[:, None] & bits > 0)

    def mask(members: int) -> int:
        """The trace has the first point in the highest bit, and the page in the lowest."""
        return int(f"{members:0{n}b}"[::-1], 2)

    def rows_in(part: _Part, some: set[int]) -> list[int]:
        return [row for row, c in enumerate((concepts & sum(part.points)).tolist()) if c in some]

    steps, parts, numbers = [], list[dict[str, Any]](), dict[int, int]()
    for k, (depth, rule, text) in enumerate(recursion.steps):
        step: dict[str, Any] = {"text": f"{rule}: {text}", "depth": depth}
        if k in recursion.given:
            part, c, kept = recursion.given[k]
            step |= {"rows": rows_in(part, {c}), "kept": mask(kept)}
            step["arrows"] = arrows[step["rows"][0]] if part is whole else []
        else:
            part, some, split = recursion.splits[k]
            step |= {"rows": rows_in(part, some), "split": mask(sum(split))}
        if id(part) not in numbers:
            numbers[id(part)] = len(parts)
            inside = rows_in(part, part.concepts)
            parts.append({"name": part.name, "points": mask(sum(part.points)), "rows": inside})
        steps.append(step | {"part": numbers[id(part)]})
    about = (
        "Figs. 6 and 7 of Kuzmin and Warmuth. C - x is C without the point x. The reduction C^x has those of "
        "its concepts that C has with both labels on x. The other concepts of C are the tail at x."
    )
    return {"about": about, "parts": parts, "steps": steps}
