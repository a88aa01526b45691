"""Cost against risk, for the designs of a scenario program."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from samplecomp.plot.canvas import BLUE, GREY, ORANGE, figure_on
from samplecomp.runtime.arguments import refusal

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from samplecomp.scenario import Design

_MOST_LABELS = 12


def cost_and_risk(designs: "Sequence[Design]", delta: float = 0.05, *, ax: "Axes | None" = None) -> "Figure":
    """Draw each design's objective against its certified risk. All the bounds hold together.

    Parameters
    ----------
    designs : list of Design
        From `samplecomp.scenario.trade_off`. Designs from several calls are paid for as one list.
    delta : float
        The chance that any of the bounds is false.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on, in place of a new figure.

    Returns
    -------
    matplotlib.figure.Figure

    References
    ----------
    S. Garatti and M. Campi, Risk and complexity in scenario optimization, Mathematical Programming 191, 2022.

    Examples
    --------
    >>> import cvxpy as cp
    >>> from samplecomp.scenario import trade_off
    >>> level = cp.Variable()
    >>> designs = trade_off(cp.Minimize(level), lambda S: [S <= level], range(500), discard=[0, 5, 20])
    >>> cost_and_risk(designs).axes[0].lines[0].get_ydata().round().tolist()
    [499.0, 494.0, 479.0]
    """
    if not (
        isinstance(designs, list | tuple)
        and designs
        and all(getattr(each, "value", None) is not None for each in designs)
    ):
        raise refusal("designs", "the list that `scenario.trade_off` gives", designs)
    risks = [each.certificate(delta, choices=-(-len(designs) // each.choices)).risk_bound for each in designs]
    figure, ax = figure_on(ax, (7, 4.5))
    for has_penalty, name, colour in ((True, "penalty", BLUE), (False, "discard", ORANGE)):
        own = sorted(
            (risk, each.value, f"{each.penalty:.3g}" if has_penalty else f"{len(each.discarded):,}")
            for risk, each in zip(risks, designs, strict=True)
            if (each.penalty is not None) == has_penalty
        )
        if own:
            ax.plot(*list(zip(*own, strict=True))[:2], "o-", color=colour, markersize=4, label=name)
        for risk, value, setting in own[:: -(-len(own) // _MOST_LABELS) or 1]:
            offset, ha, va = ((-4, -4), "right", "top") if has_penalty else ((4, 4), "left", "bottom")
            ax.annotate(
                setting,
                (risk, value or 0),
                offset,
                textcoords="offset points",
                color=colour,
                size="small",
                ha=ha,
                va=va,
            )
    ax.set(xlabel=f"certified risk, with confidence {1 - delta:.10g} for all together", ylabel="objective")
    ax.margins(0.1)
    ax.grid(color=GREY, alpha=0.25)
    ax.legend(frameon=False)
    return figure
