"""Learners that are asked for a risk: the bound that their certificate is to reach at a given delta."""

import warnings
from bisect import bisect_right
from collections.abc import Callable, Mapping
from typing import Any

from samplecomp.bounds.certificate import upper_digits
from samplecomp.learners.fitted import FittedModel
from samplecomp.runtime.arguments import probability, real

DEFAULT_RISK = 0.1


def aim(risk: Any, delta: Any, optional: bool = False) -> dict[str, Any]:
    """The settings `risk` and `delta`, once they are in range."""
    if risk is not None or not optional:
        risk = real("risk", risk, above=0, below=1, alternative="None" * optional)
    return {"risk": risk, "delta": probability("delta", delta)}


def most_within(bound: Callable[[int], float], m: int, risk: float) -> int:
    """The largest count below m whose `bound` is at most `risk`, or 0 if there is none."""
    return max(bisect_right(range(m), risk, key=bound) - 1, 0)


def shortfall(model: FittedModel) -> float:
    """The bound at the delta of the model's settings, if that is above their risk, and else 0."""
    settings: Mapping[str, Any] = model.compressed.settings
    bound = model.certificate(settings["delta"]).risk_bound
    return bound if settings["risk"] is not None and bound > settings["risk"] else 0.0


def warn_of_shortfall(model: FittedModel) -> None:
    if bound := shortfall(model):
        warnings.warn(
            f"these rows certify a risk of {upper_digits(bound)}, "
            f"not the {model.compressed.settings['risk']:g} that was asked for; that takes more rows",
            stacklevel=3,
        )
