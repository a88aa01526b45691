"""The picture of a tail matching."""

from typing import TYPE_CHECKING

import numpy as np

from samplecomp import schemes
from samplecomp.classes import ConceptClass
from samplecomp.classes.domain import Point
from samplecomp.classes.words import unpack
from samplecomp.errors import LimitError
from samplecomp.plot.canvas import BLUE, GREY, ORANGE, RED
from samplecomp.plot.graphs import MOST_POINTS, column_or_first
from samplecomp.plot.labels import Cards, PointNames
from samplecomp.plot.positions import RESTRICT, drawable
from samplecomp.plot.sheet import DIM, PAPER, Sheet, tint, width
from samplecomp.runtime.text import counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_ROWS = 40
_MOST_CONCEPTS = 5000  # A larger class is refused without looking for a second matching.


def _shown(found: schemes.TailMatching) -> tuple[list[int], list[list[int]]]:
    """The rows to draw, in an order in which a unique matching has all others going up, and their edges."""
    import networkx as nx

    rows = list(range(len(found.tail)))
    if len(rows) > MOST_ROWS and found.second is not None:
        rows = [i for i in rows if found.second[i] != found.matching[i]]
    if len(rows) > MOST_ROWS:
        raise LimitError(f"this picture has room for a tail of {MOST_ROWS}, not of {len(rows):,}; {RESTRICT}")
    owner = {found.matching[i]: i for i in rows}
    among = np.isin(found.edges[:, 0], rows) & np.isin(found.edges[:, 1], list(owner))
    edges = found.edges[among].tolist()
    cycles = nx.condensation(nx.DiGraph((owner[j], i) for i, j in edges))
    order = nx.lexicographical_topological_sort(cycles, key=lambda k: min(cycles.nodes[k]["members"]))
    return [i for k in order for i in sorted(cycles.nodes[k]["members"])], edges


def tail_matching(
    C: ConceptClass, x: Point | None = None, *, title: str | None = None, caption: str | None = None
) -> "Figure":
    """Draw `samplecomp.tail_matching(C, x)`: the tail, the forbidden labelings and the matching between them.

    A second matching is dashed. If there is one and the tail has more than 40 concepts, the picture has only
    those on which the two differ.

    Parameters
    ----------
    C : ConceptClass
        A maximum class.
    x : point, optional
        By default the first.
    title, caption : str, optional
        Text in place of the picture's own title, and of the notes below it. An empty one leaves them out.

    Returns
    -------
    matplotlib.figure.Figure

    References
    ----------
    D. Kuzmin and M. Warmuth, Unlabeled compression schemes for maximum classes, COLT 2005.

    J. Chalopin, V. Chepoi, S. Moran and M. Warmuth, Unlabeled sample compression schemes and corner peelings
    for ample and maximum classes, arXiv 1812.02099, 2018.

    Examples
    --------
    >>> import samplecomp as sc
    >>> figure = tail_matching(sc.catalog.figure2(), "x1")
    >>> [text.get_text() for text in figure.axes[0].texts if text.get_gid() == "title"]
    ['The tail at x1: 3 concepts, one perfect matching']
    """
    C = drawable(C, _MOST_CONCEPTS, MOST_POINTS)
    column = column_or_first(C, x)
    sheet, found, points = (
        Sheet(title, caption),
        schemes.tail_matching(C, C.points[column]),
        PointNames(C.points),
    )
    (rows, edges), table = _shown(found), found.tail.to_numpy()
    heading = f"The tail at {points.short[column]}: {counted(len(table), 'concept')}"
    if not rows:
        sheet.text((0, 0), "Every concept has an edge on this point.")
        return sheet.finish(heading, [], points.needed_key)
    sets = np.vstack([unpack(C.domain.encode(found.labelings[j])[0], len(C.domain)) for j in found.matching])
    cards = Cards(table, points, sets, names=found.tail.names, with_set=False)
    texts = {i: points.set_text(sets[i], table[i]) for i in rows}
    half = (max(map(width, texts.values())) / 2 + 6, 10)
    step = 2 * cards.half[1] + 8
    across = max(150, 0.35 * step * len(rows))
    height = {found.matching[i]: -step * k for k, i in enumerate(rows)}
    for i in rows:
        j = found.matching[i]
        cards.draw(sheet, i, (-cards.half[0], height[j]), tint(ORANGE, 0.35))
        sheet.box((across + half[0], height[j]), half, PAPER, DIM, gid=f"forbidden-{j}")
        sheet.text((across + half[0], height[j]), texts[i], gid=f"labeling-{j}")
    for i, j in edges:
        ends = [(0, height[found.matching[i]]), (across, height[j])]
        if j == found.matching[i]:
            sheet.line(ends, BLUE, 2.4, zorder=2.4, gid=f"matched-{i}-{j}")
        elif found.second is not None and j == found.second[i]:
            sheet.line(ends, RED, 1.8, zorder=2.2, linestyle="--", gid=f"second-{i}-{j}")
        else:
            sheet.line(ends, GREY, 0.9, gid=f"contains-{i}-{j}")
    sheet.text((0, step), "tail", colour=DIM, align="right")
    sheet.text((across, step), "forbidden in the reduction", colour=DIM, align="left")

    key = [(BLUE, "the scheme's matching"), (GREY, "other labelings that a concept contains")]
    if found.is_unique:
        notes = ["No edge goes down, so from the top each concept has one choice left."]
        return sheet.finish(f"{heading}, one perfect matching", notes, key, points.needed_key)
    key.insert(1, (RED, "a second matching (dashed)"))
    notes = [f"Only the {len(rows)} concepts on which the two matchings differ are drawn."]
    return sheet.finish(
        f"{heading}, two matchings or more", notes * (len(rows) < len(table)), key, points.needed_key
    )
