"""Estimators from JSON values. A value can name one of scikit-learn's own estimators, and no other code."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from sklearn.utils import all_estimators

from samplecomp.errors import SampleCompError
from samplecomp.learners.compressed import Embedded

# These change no model, and a file has no business starting processes or printing.
_LEFT_OUT = ("n_jobs", "verbose")


@cache
def _estimators() -> dict[str, type]:
    return dict(all_estimators(type_filter=["classifier", "regressor"]))


def read(value: Any) -> Any:
    """The estimator, or the setting, that a JSON value names.

    >>> read({"SVC": {"C": 10, "class_weight": {"dict": [[1, 5]]}}})
    SVC(C=10, class_weight={1: 5})
    """
    if isinstance(value, list):
        return [read(item) for item in value]
    if not isinstance(value, Mapping):
        return value
    if len(value) != 1:
        raise SampleCompError('an estimator is written as its name with its settings: {"SVC": {"C": 10}}')
    [(name, content)] = value.items()
    containers: dict[str, Any] = {"tuple": tuple, "dict": dict, "array": np.array}
    if name in containers:
        return containers[name](read(content))
    if name not in _estimators():
        known = ", ".join(_estimators())
        raise SampleCompError(
            f"{name!r} is not one of scikit-learn's classifiers and regressors, which are {known}"
        )
    return _estimators()[name](**{key: read(item) for key, item in content.items() if key not in _LEFT_OUT})


def with_estimator(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Settings with an estimator in place of its name or recipe, and with `estimator__C` and so on set."""
    own = {name: value for name, value in settings.items() if not name.startswith("estimator__")}
    inner = {name.removeprefix("estimator__"): read(settings[name]) for name in settings if name not in own}
    given = own.get("estimator")
    if given is None and inner:
        raise SampleCompError(
            f"estimator__{next(iter(inner))} needs an estimator, as in estimator=LogisticRegression"
        )
    if given is not None:
        estimator = (
            given.estimator
            if isinstance(given, Embedded)
            else read({given: {}} if isinstance(given, str) else given)
        )
        own["estimator"] = estimator.set_params(**inner)
    return own
