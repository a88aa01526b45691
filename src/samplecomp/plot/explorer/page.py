"""The page: a class, its scheme and all the answers as JSON, beside the script that shows them."""

import json
from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np

from samplecomp.classes import ConceptClass
from samplecomp.classes.domain import Sample
from samplecomp.classes.words import Bits, unpack
from samplecomp.graph import OneInclusionGraph
from samplecomp.plot.canvas import lines_of
from samplecomp.plot.drawing import Drawing
from samplecomp.plot.explorer import Explorer
from samplecomp.plot.explorer.answers import decision_diagram, masks, realizable_samples
from samplecomp.plot.explorer.steps import arrows_of, peeling_of, peeling_steps, recursion_steps
from samplecomp.plot.graphs import size_of
from samplecomp.plot.labels import Cards, PointNames, estimated_width, shortened
from samplecomp.plot.positions import MOST_CONCEPTS, Layout, drawable, longest_name
from samplecomp.schemes import Scheme, unlabeled_scheme

MOST_POINTS = 16
_LONGEST_NAME = 200


def explorable(given: ConceptClass | Scheme) -> tuple[ConceptClass, Bits]:
    """A class, or that of a scheme, with its `realizable_samples`, unless it is too large for the page."""
    C = drawable(given, MOST_CONCEPTS, MOST_POINTS, "the explorer")
    return C, realizable_samples(C)


def _points(C: ConceptClass, points: PointNames) -> list[dict[str, Any]]:
    """How each point is written, and the rows of the concepts that its label 0 and its label 1 rule out."""
    return [
        {
            "name": shortened(point, _LONGEST_NAME),
            "short": points.short[j],
            "width": round(2 * float(points.halves[j, 0]), 1),
            "colour": points.colours[j],
            "rulesOut": [np.flatnonzero(~C.fits({point: label})).tolist() for label in (0, 1)],
        }
        for j, point in enumerate(C.points)
    ]


def _concepts(graph: OneInclusionGraph, sets: Bits) -> list[dict[str, Any]]:
    C = graph.concept_class
    rows = zip(masks(C.to_numpy()).tolist(), masks(sets).tolist(), arrows_of(graph, sets), strict=True)
    return [
        {"name": shortened(C.name(row), _LONGEST_NAME), "labels": labels, "kept": kept, "arrows": arrows}
        for row, (labels, kept, arrows) in enumerate(rows)
    ]


def _graph(layout: Layout, points: PointNames, sets: Bits, labeled: bool, peeled: Bits) -> dict[str, Any]:
    """Where the boxes, edges and names lie, with the y axis pointing down. A box has room for each set."""
    C = layout.graph.concept_class
    choices = [
        Cards(C.to_numpy(), points, some, labeled=with_labels, names=C.names)
        for some, with_labels in ((sets, labeled), (peeled, False), (layout.widest_sets, False))
    ]
    cards = max(choices, key=lambda cards: cards.half[0])
    places = layout.places_for(cards, points)
    drawing = Drawing(layout.graph, points, cards, places)

    def flipped(places: Any) -> Any:
        return None if places is None else (places * (1, -1)).round(1).tolist()

    edges = zip(
        layout.graph.edges, layout.graph.edge_points, drawing.segments, drawing.name_places, strict=True
    )
    return {
        "half": cards.half.round(1).tolist(),
        "places": flipped(places),
        "titles": cards.lines.get("title"),
        "edges": [
            {"rows": rows.tolist(), "point": int(j), "ends": flipped(ends), "name": flipped(name)}
            for rows, j, ends, name in edges
        ],
    }


def _page(data: dict[str, Any], title: list[str], caption: list[str]) -> str:
    page, style, script = (
        files("samplecomp.plot.explorer").joinpath(f"page.{ending}").read_text("utf-8")
        for ending in ("html", "css", "js")
    )
    return Template(page).substitute(
        name=escape(" ".join(title) or "Sample compression"),
        title="".join(f"<h1>{escape(line)}</h1>" for line in title),
        caption="".join(f"<p>{escape(line)}</p>" for line in caption),
        style=style,
        script=script,
        digest=b64encode(sha256(script.encode()).digest()).decode(),
        # Without this character, no name can end the element that holds the data.
        data=json.dumps(data, separators=(",", ":")).replace("<", r"\u003c"),
    )


def explore(
    given: ConceptClass | Scheme,
    sample: Sample | None = None,
    *,
    positions: Any = None,
    title: str | None = None,
    caption: str | None = None,
) -> Explorer:
    """Make a web page on which to label samples, and to step through peeling and the recursion.

    The page holds the scheme's answer to every sample. It needs no matplotlib.

    Parameters
    ----------
    given : ConceptClass or Scheme
        A class gets its `unlabeled_scheme`.
    sample : mapping from points to 0 or 1, optional
        The sample that the page starts with.
    positions : mapping or table, optional
        As for `oriented_graph`.
    title, caption : str, optional
        Text in place of the page's own title, and of the note below it. An empty one leaves them out.

    Returns
    -------
    Explorer

    Raises
    ------
    LimitError
        Past 400 concepts, 16 points, or 4,000,000 samples that some concept fits. No class on 13 points has
        so many samples.

    References
    ----------
    D. Kuzmin and M. Warmuth, Unlabeled compression schemes for maximum classes, COLT 2005.

    Examples
    --------
    >>> import samplecomp as sc
    >>> explore(sc.catalog.figure2(), {"x3": 1, "x4": 0})
    <Explorer: a page of ... kB>
    """
    titles, captions, (C, realizable) = (
        lines_of("title", title),
        lines_of("caption", caption),
        explorable(given),
    )
    seen, ones = (
        unpack(words, len(C.domain))[0] for words in C.domain.encode({} if sample is None else sample)
    )
    layout, points = Layout(C, positions), PointNames(C.points, longest_name(C), estimated_width)
    scheme = given if isinstance(given, Scheme) else unlabeled_scheme(C)
    sets, (order, peeled, about) = scheme.representatives(), peeling_of(scheme, layout.graph)
    data = {
        "labeled": scheme.labeled,
        "sample": np.where(seen, 1 + ones, 0).tolist(),
        "points": _points(C, points),
        "concepts": _concepts(layout.graph, sets),
        "graph": _graph(layout, points, sets, scheme.labeled, peeled),
        "diagram": decision_diagram(scheme, realizable),
        "peeling": peeling_steps(layout.graph, points, order, peeled, about),
        "recursion": recursion_steps(scheme, layout.graph, points),
    }
    titles = [f"{size_of(C)}: {scheme._headline}"] if titles is None else titles
    captions = [scheme._reason_note] * bool(scheme.reason) if captions is None else captions
    return Explorer(_page(data, titles, captions))
