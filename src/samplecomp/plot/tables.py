"""The picture of a whole scheme: each kept set with its hypothesis."""

from math import ceil, sqrt
from typing import TYPE_CHECKING, Any

import numpy as np

from samplecomp.classes import ConceptClass
from samplecomp.classes.entries import Entries, entries_of, is_table
from samplecomp.classes.words import find, keys, row_sizes, unpack
from samplecomp.errors import LimitError, SampleCompError
from samplecomp.plot import tex
from samplecomp.plot.canvas import BLUE, INK, ORANGE
from samplecomp.plot.graphs import size_of
from samplecomp.plot.labels import PointNames, shortened
from samplecomp.plot.positions import RESTRICT, drawable
from samplecomp.plot.sheet import DIM, NORMAL, Sheet, tint, width
from samplecomp.schemes import Scheme, unlabeled_scheme
from samplecomp.verifier import verify
from samplecomp.verifier.maps import sets_of_map

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_ENTRIES, MOST_POINTS = 160, 16
_ROW, _GAP = 17.0, 30.0
_CONCEPT, _OTHER = tint(BLUE, 0.18), tint(ORANGE, 0.3)


def drawable_as_table(given: ConceptClass | Scheme) -> ConceptClass:
    """A class, or that of a scheme, unless its table is sure to be too large for the picture."""
    return drawable(given, MOST_ENTRIES, MOST_POINTS)


def _entries(given: ConceptClass | Scheme, table: Any) -> tuple[Entries, str, str]:
    """What to draw, with what the title calls it and a note on it."""
    C = drawable_as_table(given)
    if table is None:
        scheme = given if isinstance(given, Scheme) else unlabeled_scheme(C)
        return entries_of(C.domain, scheme.table()), scheme._headline, scheme._reason_note
    if given is not C:
        raise SampleCompError("a table of your own goes with a class, and not with a scheme")
    entries = (
        entries_of(C.domain, table) if is_table(table) else Entries(sets_of_map(C, table), C.words, False)
    )
    result = verify(C, table)
    fault = "" if result else f"It is invalid: {shortened(result.counterexample, 300)}."
    return entries, f"{'a valid' if result else 'an invalid'} table of size {result.size}", fault


def scheme_table(
    given: ConceptClass | Scheme, table: Any = None, *, title: str | None = None, caption: str | None = None
) -> "Figure":
    """Draw a whole scheme: a row for each kept set, with the hypothesis that it stands for.

    Parameters
    ----------
    given : ConceptClass or Scheme
        A class gets its `unlabeled_scheme`.
    table : optional
        Your own table or map for a class, in any form that `verify` takes. It is drawn whether valid or not.
    title, caption : str, optional
        Text in place of the picture's own title, and of the notes below it. An empty one leaves them out.

    Returns
    -------
    matplotlib.figure.Figure

    Raises
    ------
    LimitError
        Past 160 kept sets or 16 points.

    References
    ----------
    D. Palvolgyi and G. Tardos, Unlabeled compression schemes exceeding the VC-dimension, Discrete Applied
    Mathematics 276, 2020.

    Examples
    --------
    >>> figure = scheme_table(ConceptClass([[0, 1], [1, 0]]), [([], "00"), (["x1"], "10"), (["x2"], "01")])
    >>> [text.get_text() for text in figure.axes[0].texts if "set-" in str(text.get_gid())]
    ['∅', '{x1}', '{x2}']
    """
    C, ((kept, hypotheses, labeled), verdict, note) = drawable_as_table(given), _entries(given, table)
    if len(kept) > MOST_ENTRIES:
        raise LimitError(
            f"this picture has room for {MOST_ENTRIES} kept sets, not for {len(kept):,}; {RESTRICT}"
        )
    sheet, points, n = Sheet(title, caption), PointNames(C.points, 4), len(C.domain)
    sets, labels, places = unpack(kept, n), unpack(hypotheses, n), find(C.sorted_words, hypotheses)
    rows = np.argsort(keys(C.words))
    names = [shortened(C.name(int(rows[place])), 16) if place >= 0 else "" for place in places]
    texts = [points.set_text(*entry if labeled else entry[:1]) for entry in zip(sets, labels, strict=True)]
    step = max([20, *(width(name, bold=True) + 6 for name in points.short)])
    left, right = max(map(width, [*texts, "kept set"])) + 12, max(map(width, names)) + 8
    across = left + step * n + right + _GAP
    height = ceil(len(kept) / max(1, round(sqrt(_ROW * len(kept) / across))))
    order = np.argsort(row_sizes(kept), kind="stable").tolist()
    for k, i in enumerate(order):
        x, y = across * (k // height), -_ROW * (k % height + 1)
        if k % height == 0:
            sheet.text((x - 10, 0), "kept set", align="right", bold=True)
            for j, name in enumerate(points.short):
                sheet.text((x + step * (j + 0.5), 0), name, bold=True)
        sheet.text((x - 10, y), texts[i], align="right", gid=f"set-{i}")
        fill = _CONCEPT if places[i] >= 0 else _OTHER
        sheet.box((x + step * n / 2, y), (step * n / 2, _ROW / 2 - 1), fill, gid=f"hypothesis-{i}")
        for j in range(n):
            middle = x + step * (j + 0.5), y
            sheet.text(
                middle, f"{labels[i, j]:d}", NORMAL, mono=True, bold=bool(sets[i, j]), gid=f"label-{i}-{j}"
            )
            if sets[i, j]:
                sheet.box(middle, (6.5, _ROW / 2 - 2), "none", INK, 2, zorder=4, gid=f"mark-{i}-{j}")
        sheet.text((x + step * n + 8, y), names[i], colour=DIM, align="left", gid=f"name-{i}")
    key = [(_CONCEPT, "a concept, with its name"), *[(_OTHER, "not in the class")] * bool((places < 0).any())]
    notes = ["A sample compresses to a kept set inside it whose hypothesis fits it. Kept points are marked."]
    header = ["kept set", *map(tex.text, points.short), "concept"]
    cells = [
        [tex.text(texts[i]), *tex.digits(labels[i], sets[i]), tex.text(names[i] or "none")] for i in order
    ]
    blocks = (
        tex.tabular(f"r|{'c' * n}|l", [header], cells[k : k + height]) for k in range(0, len(cells), height)
    )
    notes += [note] * bool(note)
    return sheet.finish(
        f"{size_of(C)}: {verdict}", notes, key, points.needed_key, table="\\quad\n".join(blocks)
    )
