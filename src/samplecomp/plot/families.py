"""Real points: a sample with its kept points and the rebuilt region, and the paper's Fig. 1."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from samplecomp.errors import SampleCompError, UnrealizableSampleError
from samplecomp.plot.canvas import BLUE, GREY, INK, ORANGE, figure_on, plain
from samplecomp.plot.fit import MOST_POINTS
from samplecomp.runtime.arguments import instance
from samplecomp.runtime.text import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from samplecomp.families import Family, Predictor
    from samplecomp.tables.schema import Schema

_GRID = 700
_COLOURS = ORANGE, BLUE
_RING: dict[str, Any] = {"s": 170, "fc": "none", "ec": INK, "lw": 1.6, "zorder": 4, "gid": "kept"}


def _limits(points: Any) -> Any:
    low, high = points.min(axis=0), points.max(axis=0)
    if not (abs(points) < 1e300).all():
        raise SampleCompError("a picture needs coordinates below 1e300")
    border = np.where(high > low, 0.06 * (high - low), np.maximum(0.1 * abs(low), 0.5))
    return np.array([low - border, high + border])


def _scatter(ax: "Axes", points: Any, **style: Any) -> Any:
    return ax.scatter(points[:, 0], points[:, 1], **style)


def _legend(ax: "Axes", entries: list[tuple[Any, str]]) -> None:
    handles, texts = zip(*entries, strict=True)
    ax.legend(handles, texts, loc="upper left", bbox_to_anchor=(1.01, 1), borderaxespad=0, frameon=False)


def _shade(ax: "Axes", across: Any, up: Any, region: Any) -> None:
    """Colour each side of a region, which is given by its labels on a grid, and draw its boundary."""
    ax.contourf(across, up, region, [-0.5, 0.5, 1.5], colors=_COLOURS, alpha=0.14)
    if region.any() and not region.all():
        ax.contour(across, up, region, [0.5], colors=[INK], linewidths=0.8)


def draw_kept(
    predictor: "Predictor",
    X: Any,
    labels: Any,
    schema: "Schema",
    classes: Sequence[Any],
    ax: "Axes | None" = None,
) -> "Figure":
    """The picture of `kept_points`, with the columns of a `schema` and the names of the labels 0 and 1."""
    from samplecomp.families import Balls
    from samplecomp.families.points import Points
    from samplecomp.working_set import spread

    if (width := schema.width) > 2:
        raise SampleCompError(f"a picture needs one or two columns, not {width:,}")
    m, rows = len(labels), spread(len(labels), MOST_POINTS)
    kept = Points(predictor.kept, width).rows.take(slice(None))
    points = np.concatenate([Points(X, width).rows.take(rows), kept])
    labels, limits = np.append(labels[rows], predictor.predict(kept)), _limits(points)
    figure, ax = figure_on(ax, (7, 5.4) if width == 2 else (7, 2.4))
    if width == 2:
        across, up = np.linspace(limits[0], limits[1], _GRID).T
        grid = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
        _shade(ax, across, up, predictor.predict(grid).reshape(_GRID, _GRID))
        ax.set(ylim=limits[:, 1], ylabel=plain(schema.name(1)))
        spans = np.ptp(limits, axis=0)
        if isinstance(predictor.family, Balls) and spans.max() < 4 * spans.min():
            ax.set_aspect("equal")
    else:  # Each label has a line of its own, so that no point hides one of the other label.
        across, up = np.union1d(np.linspace(limits[0], limits[1], 8 * _GRID), kept), [-0.7, 1.7]
        _shade(ax, across, up, np.tile(predictor.predict(across), (2, 1)))
        points = np.column_stack([points, labels])
        ax.set(ylim=up, yticks=[0, 1], yticklabels=list(map(plain, classes)))
    entries, size = [], 16 if len(rows) <= 1000 else 6
    for label in 1, 0:
        dots = _scatter(ax, points[labels == label], s=size, color=_COLOURS[label], linewidths=0)
        entries.append((dots, plain(classes[label])))
    _legend(ax, [*entries, (_scatter(ax, points[len(rows) :], **_RING), "kept")])
    ax.set(xlim=limits[:, 0], xlabel=plain(schema.name(0)))
    for j, axis in enumerate((ax.xaxis, ax.yaxis)[:width]):
        if schema[j].type == "date":
            _show_dates(axis)
    drawn = f" ({len(rows):,} drawn)" * (len(rows) < m)
    ax.set_title(f"{counted(m, 'label')}{drawn} from {counted(len(kept), 'unlabeled point')}")
    return figure


def _show_dates(axis: Any) -> None:
    from matplotlib.dates import ConciseDateFormatter

    axis.axis_date()
    axis.set_major_formatter(ConciseDateFormatter(axis.get_major_locator()))  # type: ignore[no-untyped-call]


def kept_points(family: "Family", X: Any, y: Any, *, ax: "Axes | None" = None) -> "Figure":
    """Compress points of the plane or the line, and draw the rebuilt region, with rings on the kept points.

    Parameters
    ----------
    family : families.Family
    X : array of shape (m, 2) or (m,)
        Of more than 3,000 points an even selection is drawn. A data frame's columns name the axes.
    y : array of shape (m,)
    ax : matplotlib.axes.Axes, optional
        The axes to draw on, in place of a new figure.

    Returns
    -------
    matplotlib.figure.Figure

    References
    ----------
    D. Kuzmin and M. Warmuth, Unlabeled compression schemes for maximum classes, COLT 2005.

    Examples
    --------
    >>> from samplecomp.families import Intervals
    >>> kept_points(Intervals(1), [1, 2, 3, 4, 5], [0, 1, 1, 0, 0]).axes[0].get_title()
    '5 labels from 2 unlabeled points'
    """
    from samplecomp.classes.cells import column_names
    from samplecomp.families import Family
    from samplecomp.tables.schema import Schema

    points, labels = instance("family", family, Family)._sample(X, y)
    if not len(points):
        raise SampleCompError("a picture needs at least one point")
    names = tuple(map(str, column_names(X) or ())) or None
    predictor = family.reconstruct(family.compress(points.source, labels))
    return draw_kept(predictor, points.source, labels, Schema(points.width, names), (0, 1), ax)


def _example() -> tuple[Any, Any, Any, Any]:
    """Points in no pattern, their labels, the corners of the rectangle that gave those, and a test point."""
    steps = np.arange(5, 38)[:, None] * [0.7548776662, 0.5698402910]  # These fill the square evenly.
    X, hidden = steps % 1 * [10, 7], np.array([[1.7, 1.2], [8.4, 5.9]])
    X = X[(abs(X - hidden[:, None]) > 0.22).all(axis=(0, 2))]
    return X, _in_rectangle(hidden, X), hidden, [5.6, 5.4]


def _in_rectangle(corners: Any, X: Any) -> Any:
    return ((corners[0] <= X) & (corners[1] >= X)).all(axis=1)


def _rectangle(ax: "Axes", corners: Any, **style: Any) -> Any:
    return ax.plot(corners[[0, 1, 1, 0, 0], 0], corners[[0, 0, 1, 1, 0], 1], linewidth=1.2, **style)[0]


def figure1(
    X: Any = None, y: Any = None, *, hidden: Any = None, test_point: Any = None, ax: "Axes | None" = None
) -> "Figure":
    """Draw the paper's Fig. 1: a sample, its outermost 1s in rings, and the smallest rectangle around those.

    Parameters
    ----------
    X : array of shape (m, 2), optional
        Your own points. By default the picture has a sample, a hidden rectangle and a test point of its own.
    y : array of shape (m,), optional
        Their labels, 0 or 1, which a rectangle with sides along the axes must fit.
    hidden : array of shape (2, 2), optional
        Two opposite corners of the rectangle that gave the labels. It is dashed.
    test_point : pair of numbers, optional
        It is marked with an x.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on, in place of a new figure.

    Returns
    -------
    matplotlib.figure.Figure

    References
    ----------
    D. Kuzmin and M. Warmuth, Unlabeled compression schemes for maximum classes, COLT 2005, Fig. 1.

    Examples
    --------
    >>> figure1().axes[0].get_title()
    '25 labels from the rectangle around 4 kept points'
    """
    from samplecomp.families.points import Points, label_bits
    from samplecomp.working_set import spread

    def doubles(name: str, given: Any) -> Any:
        return Points([] if given is None else given, 2, name).rows.take(slice(None))

    if X is None and y is None:
        X, y, own_hidden, own_point = _example()
        hidden = own_hidden if hidden is None else hidden
        test_point = own_point if test_point is None else test_point
    X, hidden = doubles("X", X), doubles("hidden", hidden)
    test = doubles("test_point", None if test_point is None else [test_point])
    ones = np.flatnonzero(labels := label_bits(y, len(X)))
    if not len(ones) or len(hidden) not in (0, 2):
        raise SampleCompError("the picture needs a point with the label 1, and `hidden` two corners")
    kept = np.unique(ones[[*X[ones].argmin(axis=0), *X[ones].argmax(axis=0)]])
    corners = np.array([X[kept].min(axis=0), X[kept].max(axis=0)])
    if len(wrong := np.flatnonzero(_in_rectangle(corners, X) & ~labels)):
        raise UnrealizableSampleError({int(row): int(labels[row]) for row in sorted([*kept, wrong[0]])})

    figure, ax = figure_on(ax, (7.6, 4.6))
    shown = np.union1d(spread(len(X), MOST_POINTS), kept)
    parts: dict[str, Any] = {}
    for label, marker in (1, "+"), (0, "_"):
        points = X[shown[labels[shown] == label]]
        parts[str(label)] = _scatter(ax, points, s=55, color=_COLOURS[label], marker=marker)
    parts["kept"] = _scatter(ax, X[kept], **_RING)
    parts["rebuilt"] = _rectangle(ax, corners, color=INK)
    if len(hidden):
        parts["hidden"] = _rectangle(ax, hidden, color=GREY, linestyle="dashed")
    if len(test):
        parts["test point"] = _scatter(ax, test, s=55, color=INK, marker="x")
    _legend(ax, [(part, name) for name, part in parts.items()])
    limits = _limits(np.concatenate([X[shown], hidden, test]))
    ax.set(xlim=limits[:, 0], ylim=limits[:, 1])
    ax.set_title(f"{counted(len(X), 'label')} from the rectangle around {counted(len(kept), 'kept point')}")
    return figure
