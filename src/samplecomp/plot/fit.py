"""A fitted model: its regions or its band, its sample and the rows that it kept."""

from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from samplecomp.bounds.certificate import Certificate
from samplecomp.errors import SampleCompError
from samplecomp.plot.canvas import BLUE, GREEN, INK, ORANGE, PURPLE, RED, SKY, figure_on, plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from samplecomp.learners import CompressionLearner

MOST_POINTS = 3000
_GRID = 500


def _points(model: "CompressionLearner", table: Any) -> Any:
    if model.n_features_in_ != 2:
        raise SampleCompError(f"a picture needs a model of two columns, not {model.n_features_in_:,}")
    if not (table.schema[0].is_numeric and table.schema[1].is_numeric):
        raise SampleCompError("a picture needs two columns of numbers or dates")
    points = np.column_stack([table.numbers(0), table.numbers(1)])
    if isinstance(missing := model.compressed_.settings.get("missing"), int | float):
        points = np.where(np.isnan(points), missing, points)
    if not np.isfinite(points).all(axis=1).any():
        raise SampleCompError("a picture needs a row with a number in both columns")
    return points


def _values(model: "CompressionLearner", points: Any) -> Any:
    from samplecomp.tables.table import Table

    return Table.of_values(points, model.schema_)


def _show_dates(axis: Any) -> None:
    """Label an axis of days since 1970 with dates that are short enough not to overlap."""
    from matplotlib.dates import ConciseDateFormatter

    axis.axis_date()
    axis.set_major_formatter(ConciseDateFormatter(axis.get_major_locator()))  # type: ignore[no-untyped-call]


def _draw_regions(ax: "Axes", model: "CompressionLearner", points: Any, colours: list[str]) -> None:
    low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
    border = np.where(high > low, 0.06 * (high - low), np.maximum(0.1 * np.abs(low), 0.5))
    across, up = np.linspace(low - border, high + border, _GRID).T
    grid = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
    predicted = model.predict(_values(model, grid)).reshape(_GRID, _GRID)
    for label, colour in zip(getattr(model, "classes_", [1]), colours, strict=True):
        region = (predicted == label).astype(float)
        ax.contourf(across, up, region, [0.5, 1.5], colors=[colour], alpha=0.14)
        if 0 < region.mean() < 1:
            ax.contour(across, up, region, [0.5], colors=[INK], linewidths=0.8)
    if getattr(model, "margin_", 0):
        scores = model.decision_function(_values(model, grid)).reshape(_GRID, _GRID)
        ax.contour(across, up, scores, [-1, 1], colors=[INK], linewidths=0.6, linestyles="dashed")
    first, second = map(plain, model.compressed_.column_names)
    ax.set(xlim=across[[0, -1]], ylim=up[[0, -1]], xlabel=first, ylabel=second)
    for j, axis in enumerate((ax.xaxis, ax.yaxis)):
        if model.schema_[j].type == "date":
            _show_dates(axis)


def _draw_band(ax: "Axes", band: Any, table: Any, targets: Any, name: str) -> Any:
    """Draw the band along the one column or, if there are more, along the prediction. Give the points."""
    schema, ends = table.schema, band.interval(table)
    j, label = schema.kept[0], f"predicted {name}"
    across = band.predict(table)
    if len(schema.kept) == 1 and schema[j].is_numeric and not table.gaps(j).any():
        across, label = table.numbers(j), plain(schema.name(j))
        if schema[j].type == "date":
            _show_dates(ax.xaxis)
    order = np.argsort(across)
    ax.fill_between(across[order], *ends[order].T, color=BLUE, alpha=0.14, linewidth=0)
    ax.plot(across[order], ends[order], color=INK, linewidth=0.8)
    ax.set(xlabel=label, ylabel=name)
    return np.column_stack([across, targets])


def fitted_model(
    model: "CompressionLearner",
    X: Any,
    y: Any = None,
    *,
    certificate: Certificate | None = None,
    target: str | None = None,
    ax: "Axes | None" = None,
) -> "Figure":
    """Draw a model on two columns of numbers, or a band on any columns, with rings on its kept rows.

    Parameters
    ----------
    model
        Any fitted learner.
    X, y
        Its training data. Errors are crosses. Of more than 3,000 rows, an even selection is drawn.
    certificate
        The certificate to put in the title, by default ``model.certificate()``.
    target
        For a band, the name of y. By default that of a Series.
    ax
        The axes to draw on, in place of a new figure.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> from samplecomp.learners import BoxClassifier
    >>> X, y = [[1, 1], [2, 4], [3, 2], [5, 2]], [1, 1, 1, 0]
    >>> fitted_model(BoxClassifier().fit(X, y), X, y).axes[0].get_xlabel()
    'x1'
    """
    from samplecomp.learners.checking import targets_of
    from samplecomp.learners.regions.decoders import Band
    from samplecomp.working_set import spread

    certificate, fitted = certificate or model.certificate(), model.model_
    decoder, table = fitted.rebuilt.decoder, fitted.rebuilt.read(X)
    targets = targets_of(model, y, len(table))
    if not len(table) == len(targets) == (m := fitted.counts.rows.sum()):
        raise SampleCompError(f"X and y must be the {m:,} rows that the model was fitted on")
    figure, ax = figure_on(ax, (7, 5.4))
    kept = model.support_[: len(model.support_) * (not fitted.counts.free.any())]
    shown = np.union1d(spread(len(table), MOST_POINTS), kept[:MOST_POINTS])
    if isinstance(decoder, Band):
        table, name = table.part(shown), target or getattr(y, "name", None) or "y"
        drawn = _draw_band(ax, decoder, table, targets[shown], plain(name))
        groups, codes = [("inside", BLUE)], np.zeros(len(shown))
    else:
        points, codes = _points(model, table), targets[shown]
        table, drawn = _values(model, points[shown]), points[shown]
        labels = ["inside"] if model.compressed_.classes is None else model.classes_
        groups = list(zip(labels, cycle([BLUE, ORANGE, GREEN, PURPLE, RED, SKY])))
        _draw_regions(ax, model, points, [colour for _, colour in groups])
    wrong, entries, size = decoder.mistakes(table, targets[shown]), [], 16 if len(shown) <= 1000 else 7

    def scatter(rows: Any, **style: Any) -> Any:
        return ax.scatter(rows[:, 0], rows[:, 1], **style)

    for code, (label, colour) in enumerate(groups):
        own = codes == code
        entries.append((scatter(drawn[own & ~wrong], s=size, color=colour, linewidths=0), plain(label)))
        cross = colour if len(groups) > 1 else INK
        scatter(drawn[own & wrong], s=1.8 * size, color=cross, marker="x", linewidths=1.2)
    if wrong.any():
        name = "error" if len(groups) > 1 else "outside"
        entries.append((scatter(drawn[:0], s=28, color=INK, marker="x", linewidths=1.2), name))
    rings = scatter(drawn[np.isin(shown, kept)], s=120, facecolors="none", edgecolors=INK, label="kept")
    handles, texts = zip(*entries, *[(rings, "kept")] * bool(len(kept)), strict=True)
    ax.legend(handles, texts, loc="upper left", bbox_to_anchor=(1.01, 1), borderaxespad=0, frameon=False)
    ax.set_title(str(certificate).replace(" (", "\n("), fontsize="small")
    return figure
