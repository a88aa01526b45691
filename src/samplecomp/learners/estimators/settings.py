"""What an estimator's settings may hold, if a certificate is to rest on their being fixed in advance."""

from collections.abc import Iterator, Mapping
from numbers import Real
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.utils import get_tags

from samplecomp.errors import SampleCompError
from samplecomp.runtime.arguments import refusal

_GRIDS = ("param_grid", "param_distributions")
# Settings whose few numbers say how to fit, and cannot stand in for what a fit would learn.
_SHORT_LISTS = frozenset(
    """Cs alphas l1_ratios hidden_layer_sizes feature_range quantile_range ngram_range degree
    class_weight priors
    class_prior sampling_strategy categorical_features transformers length_scale_bounds constant_value_bounds
    weights""".split()  # noqa: SIM905
)
_MOST_NUMBERS = 256


def _is_estimator(value: Any) -> bool:
    return hasattr(value, "get_params") and not isinstance(value, type)


def parts(value: Any, name: str = "estimator") -> Iterator[tuple[str, Any]]:
    """A setting and all within it, each under the name of the setting that it is or could become."""
    yield name, value
    if _is_estimator(value):
        for key, setting in value.get_params(deep=False).items():
            yield from _grid_parts(setting) if key in _GRIDS else parts(setting, key)
    elif isinstance(value, Mapping | list | tuple | set) or (
        isinstance(value, np.ndarray) and value.dtype == object
    ):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from () if isinstance(item, Real | str) else parts(item, name)


def _grid_parts(grid: Any) -> Iterator[tuple[str, Any]]:
    for options in [grid] if isinstance(grid, Mapping) else grid:
        for key, values in options.items():
            for value in values if hasattr(values, "__len__") else []:
                yield from parts(value, key.rpartition("__")[2])


def _numbers(value: Any) -> int:
    """How many numbers a container holds itself."""
    if isinstance(getattr(value, "shape", None), tuple):
        return int(np.prod(value.shape)) if len(value.shape) else 0
    items = (
        value.values()
        if isinstance(value, Mapping)
        else value
        if isinstance(value, list | tuple | set)
        else ()
    )
    return sum(isinstance(item, Real) and not isinstance(item, bool) for item in items)


def arrays_in(estimator: Any) -> list[str]:
    """The names of the settings that hold arrays of numbers, which could have been learnt from the sample."""
    counts: dict[str, int] = {}
    for name, value in parts(estimator):
        if _numbers(value) > isinstance(value, Mapping) or (
            isinstance(value, str | bytes) and len(value) > 200
        ):
            counts[name] = counts.get(name, 0) + max(_numbers(value), 1)
    return [name for name, count in counts.items() if name not in _SHORT_LISTS or count > _MOST_NUMBERS]


def kind_of(estimator: Any) -> str | None:
    """What scikit-learn takes an object for, such as "classifier" or "regressor"."""
    has_tags = hasattr(estimator, "__sklearn_tags__") and _is_estimator(estimator)
    return get_tags(estimator).estimator_type if has_tags else None


def pinned(estimator: Any, kind: str = "classifier", seed: int = 0) -> Any:
    """An unfitted copy of an estimator of a kind, with all seeds set. One that has seen rows is refused."""
    if kind_of(estimator) != kind:
        raise refusal(
            "estimator",
            f"a scikit-learn {kind}, such as {'SVC' if kind == 'classifier' else 'SVR'}()",
            estimator,
        )
    copy = clone(estimator)
    for name, part in parts(copy):
        if isinstance(part, FrozenEstimator) or (
            _is_estimator(part) and any(key.endswith("_") and key[0] != "_" for key in vars(part))
        ):
            raise SampleCompError(
                f"a frozen or fitted estimator, as in {name!r}, may have seen these rows, which would void "
                "the bound"
            )
        if _is_estimator(part) and "random_state" in (settings := part.get_params(deep=False)):
            if isinstance(settings["random_state"], np.random.RandomState):
                raise SampleCompError("a `random_state` must be a number, so that the fit can be repeated")
            part.set_params(**{"random_state": seed} if settings["random_state"] is None else {})
        elif getattr(part, "random_state", 0) is None and hasattr(
            part, "split"
        ):  # a shuffling cross-validator
            part.random_state = seed
    if get_tags(copy).input_tags.pairwise:
        raise SampleCompError("a precomputed kernel or metric involves the rows not kept; name one instead")
    return copy
