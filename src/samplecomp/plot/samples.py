"""Pictures of a sample with its kept points: as a table, and in the plane."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING, Any

import numpy as np

from samplecomp.catalog.arguments import exact_rows
from samplecomp.classes import ConceptClass
from samplecomp.classes.domain import Sample
from samplecomp.classes.words import Bits
from samplecomp.errors import SampleCompError
from samplecomp.plot import tex
from samplecomp.plot.canvas import BLUE, GREY, INK, ORANGE, RED
from samplecomp.plot.labels import PointNames, shortened
from samplecomp.plot.positions import drawable
from samplecomp.plot.sheet import DIM, FAINT, NORMAL, PAPER, Floats, Sheet, TakenAreas, tint, width
from samplecomp.runtime.text import counted
from samplecomp.schemes import Scheme, unlabeled_scheme

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_POINTS, MOST_ROWS = 60, 32
_ROW, _RING = 18.0, 10.0
_SIDES = (280, 360, 460, 600)
_AROUND = np.array([(0, 1.4), (0, -1.4), (1.4, 0), (-1.4, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)])


@dataclass
class _RoundTrip:
    """For each point: whether the sample has it, whether it is kept, and its rebuilt label."""

    seen: Bits
    kept: Bits
    rebuilt: Bits


def _concept_rows(
    sheet: Sheet, scheme: Scheme, sample: Sample, trip: _RoundTrip, points: PointNames, step: float
) -> tuple[list[str], list[list[str]]]:
    """Draw the concepts, or of a large class the first that fit. Returns a note, and the rows in LaTeX."""
    C, n = scheme.concept_class, len(scheme.points)
    fits = C.fits(sample)
    rows = np.arange(len(C)) if len(C) <= MOST_ROWS else np.flatnonzero(fits)[:MOST_ROWS]
    table, source = C.subclass(rows).to_numpy(), []
    for k, (i, labels, kept) in enumerate(zip(rows, table, scheme.compress_many(table), strict=True)):
        y, colour = -_ROW * (k + 4.6), INK if fits[i] else GREY
        kept = kept >= 0 if scheme.labeled else kept
        name, is_rebuilt = shortened(C.name(int(i)), 24), (labels == trip.rebuilt).all()
        if fits[i]:
            border = RED if is_rebuilt else "none"
            middle, half = (step * (n - 1) / 2, y), (step * n / 2, _ROW / 2 - 1)
            sheet.box(middle, half, tint(BLUE, 0.18), border, linewidth=1.4, gid=f"fits-{i}")
        sheet.text((-step / 2 - 8, y), name, colour=colour, align="right")
        for j in range(n):
            sheet.text((step * j, y), f"{labels[j]:d}", NORMAL, colour, mono=True, gid=f"label-{i}-{j}")
            if kept[j]:
                sheet.line([(step * j - 3.5, y - 6), (step * j + 3.5, y - 6)], colour, 1.1, zorder=4)
        text = points.set_text(kept, labels if scheme.labeled else None)
        sheet.text((step * (n - 0.5) + 8, y), text, colour=colour, align="left", gid=f"set-{i}")
        cells = [tex.text(name), *tex.digits(labels, kept), tex.text(text)]
        form = r"\textbf{\boldmath %s}" if is_rebuilt else "%s" if fits[i] else r"\textcolor{gray}{%s}"
        source.append([form % cell for cell in cells] + ["rebuilt" if is_rebuilt else "fits" * int(fits[i])])
    shown = "" if fits.sum() <= len(rows) else f", of which {len(rows)} are shown"
    note = f"The sample is consistent with {counted(int(fits.sum()), 'concept')}{shown}."
    if (table == trip.rebuilt).all(axis=1).any():
        note += " The one that is rebuilt stands out."
    return [note], source


def _source(trip: _RoundTrip, points: PointNames, labeled: bool, concepts: list[list[str]]) -> str:
    """The table in LaTeX."""
    labels = np.array([f"{label:d}" for label in trip.rebuilt], str)
    rows = {
        "sample": np.where(trip.seen, labels, ""),
        "kept": np.where(trip.kept, labels if labeled else r"$\bullet$", ""),
        "rebuilt": labels,
    }
    return tex.tabular(
        f"r|{'c' * len(labels)}|ll",
        [["", *map(tex.text, points.short), "set"]],
        [[name, *cells, ""] for name, cells in rows.items()],
        concepts,
    )


def _table(sheet: Sheet, trip: _RoundTrip, points: PointNames, labeled: bool) -> float:
    """Draw the sample, what is kept and the rebuilt labels. Returns the width of a column."""
    step = max([22, *(width(name, bold=True) + 8 for name in points.short)])
    for k, name in enumerate(("sample", "kept", "rebuilt"), 1):
        sheet.text((-step / 2 - 8, -_ROW * k), name, align="right", bold=True)
    for j, name in enumerate(points.short):
        x, label, seen = step * j, f"{trip.rebuilt[j]:d}", bool(trip.seen[j])
        sheet.text((x, 0), name, colour=INK if seen else DIM, bold=seen)
        if seen:
            sheet.box((x, -1.5 * _ROW), (step / 2 - 1, 2 * _ROW), tint(ORANGE, 0.22), zorder=1)
            sheet.text((x, -_ROW), label, NORMAL, mono=True, gid=f"sample-{j}")
        if trip.kept[j]:
            sheet.dot((x, -2 * _ROW), 7.5 if labeled else 5, RED, gid=f"kept-{j}")
            if labeled:
                sheet.text((x, -2 * _ROW), label, NORMAL, PAPER, mono=True, bold=True)
        sheet.text((x, -3 * _ROW), label, NORMAL, mono=True, gid=f"rebuilt-{j}")
    return step


def _unit_square(C: ConceptClass, coordinates: Any) -> Floats:
    if isinstance(coordinates, Mapping):
        if missing := [point for point in C.points if point not in coordinates]:
            raise SampleCompError(f"the point {missing[0]!r} has no coordinates")
        coordinates = [coordinates[point] for point in C.points]
    exact = np.array(exact_rows(coordinates, "coordinates"))
    if exact.shape not in ((len(C.domain), 1), (len(C.domain), 2)):
        raise SampleCompError(f"expected one or two coordinates for each of the {len(C.domain)} points")
    exact = np.column_stack([exact, 0 * exact])[:, :2]
    exact -= exact.min(axis=0)
    spans = exact.max(axis=0)
    # Both axes have one scale, unless the picture would then be a sliver.
    scale = [max(spans) if 4 * span >= max(spans) else span for span in spans]
    return np.array(exact / [unit or 1 for unit in scale], np.float64)


def _name_places(places: Floats, halves: Floats) -> Floats | None:
    """A place for each point's name beside it, or None if the points are too close."""
    taken, found = TakenAreas(), []
    for place in places:
        if not taken.free(place[None], 0.75 * _RING)[0]:
            return None
        taken.add(place, 0.75 * _RING)
    for place, half in zip(places, halves, strict=True):
        choices = place + _AROUND * (0.85 * _RING) + np.sign(_AROUND) * half
        if not (free := taken.free(choices, half + 0.5)).any():
            return None
        # The name goes where the other points are farthest, so that it is not read as theirs.
        others = np.abs(choices[:, None] - places[(places != place).any(axis=1)]) - half
        room = others.max(axis=2).min(axis=1, initial=3 * _RING)
        found.append(choices[np.where(free, room, -inf).argmax()])
        taken.add(found[-1], half)
    return np.array(found)


def _parted(places: Floats, halves: Floats) -> tuple[Floats, Floats]:
    """The points, each moved as little as gives it room with its name on its right, and the names' places."""
    steps = 4.0 * np.mgrid[-50:51, -50:51].reshape(2, -1).T
    steps = steps[np.argsort(np.hypot(*steps.T), kind="stable")]
    taken, moved, across = TakenAreas(), [], halves * (1, 0)
    for place, shift in zip(places, across, strict=True):
        choices, half = place + steps, shift + _RING + 1.5
        moved.append(choices[taken.free(choices + shift, half).argmax()])
        taken.add(moved[-1] + shift, half)
    return np.array(moved), moved + across + (_RING + 1.5, 0)


def _plane(sheet: Sheet, trip: _RoundTrip, points: PointNames, square: Floats) -> list[str]:
    """Draw the points at their places. Returns notes on them."""
    notes = ["Filled points are the sample, and rings mark the kept ones. Hollow points have rebuilt labels."]
    halves = np.array([(width(name) / 2, 5.5) for name in points.short])
    for side in _SIDES:
        if (names := _name_places(places := side * square, halves)) is not None:
            break
    else:
        places, names = _parted(places, halves)
        notes.append("Points that were too close to tell apart have been moved.")
    for j, place in enumerate(places):
        colour = BLUE if trip.rebuilt[j] else ORANGE
        if trip.seen[j]:
            sheet.dot(place, 6.5, colour, gid=f"sample-{j}")
        else:
            sheet.dot(place, 6.5, PAPER, tint(colour, 0.6), linewidth=0.8)
        ink = DIM if not trip.seen[j] else PAPER if trip.rebuilt[j] else INK
        sheet.text(place, f"{trip.rebuilt[j]:d}", 8.5, ink, bold=bool(trip.seen[j]), gid=f"rebuilt-{j}")
        if trip.kept[j]:
            sheet.dot(place, _RING, "none", RED, linewidth=1.8, gid=f"kept-{j}")
        sheet.text(names[j], points.short[j], colour=DIM, gid=f"name-{j}")
    sheet.box((sheet.low + sheet.high) / 2, (sheet.high - sheet.low) / 2 + 8, "none", FAINT, zorder=0)
    return notes


def drawable_for_sample(given: ConceptClass | Scheme) -> ConceptClass:
    """A class, or that of a scheme, unless it has too many points for a picture of a sample."""
    return drawable(given, inf, MOST_POINTS)


def compressed_sample(
    given: ConceptClass | Scheme,
    sample: Sample,
    coordinates: Any = None,
    *,
    title: str | None = None,
    caption: str | None = None,
) -> "Figure":
    """Draw a sample, the points that are kept of it, and the labels that are rebuilt from those.

    Parameters
    ----------
    given : ConceptClass or Scheme
        A class gets its `unlabeled_scheme`. It may have any number of concepts, on up to 60 points.
    sample : mapping from points to 0 or 1
    coordinates : table or mapping, optional
        One or two numbers for each point. Without them the picture is a table, as in Fig. 2 of Kuzmin and
        Warmuth.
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
    >>> figure = compressed_sample(sc.catalog.figure2(), {"x3": 1, "x4": 0})
    >>> [text.get_text() for text in figure.axes[0].texts if text.get_gid() == "title"]
    ['A sample of 2 points compresses to {x3}']
    """
    C = drawable_for_sample(given)
    scheme, sheet = given if isinstance(given, Scheme) else unlabeled_scheme(C), Sheet(title, caption)
    kept, points = scheme.compress(sample), PointNames(C.points, 10 if len(C.domain) <= 12 else 4)
    rebuilt = scheme.reconstruct(kept)
    trip = _RoundTrip(
        *(
            np.array([p in part for p in C.points], np.bool_)
            for part in (set(sample.keys()), kept, rebuilt.ones)
        )
    )
    if coordinates is None:
        step = _table(sheet, trip, points, scheme.labeled)
        notes, concepts = _concept_rows(sheet, scheme, sample, trip, points, step)
        table = _source(trip, points, scheme.labeled, concepts)
    else:
        notes, table = _plane(sheet, trip, points, _unit_square(C, coordinates)), ""
    result = points.set_text(trip.kept, trip.rebuilt if scheme.labeled else None)
    result = result if len(result) <= 50 else counted(len(kept), "point")
    heading = f"A sample of {counted(len(sample), 'point')} compresses to {result}"
    return sheet.finish(
        heading,
        [*notes, f"{scheme._headline.capitalize()}. {scheme._reason_note}"],
        points.needed_key,
        table=table,
    )
