"""What a learner hands to its decoder."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samplecomp.errors import SampleCompError
from samplecomp.tables.schema import Schema

Array = NDArray[Any]
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Embedded:
    """An estimator among settings or in a message, which otherwise hold JSON's values only."""

    estimator: Any

    def __repr__(self) -> str:
        return " ".join(repr(self.estimator).split())


def plain_json(value: Any) -> Any:
    """`value` as it would come back from a JSON file."""
    if isinstance(value, Mapping) and any(isinstance(item, Embedded) for item in value.values()):
        return {key: item if isinstance(item, Embedded) else plain_json(item) for key, item in value.items()}

    def convert(item: Any) -> Any:
        if isinstance(item, np.ndarray | np.generic) and item.dtype.kind in "biufUO":
            return item.tolist()
        raise SampleCompError(f"a model can hold only numbers, text and lists of them, not {item!r}")

    return json.loads(json.dumps(value, default=convert))


@dataclass(frozen=True, eq=False)
class Compressed:
    """All that a model is rebuilt from. The certificate pays for `rows`, `labels`, `message` and `schema`.

    Attributes
    ----------
    learner : str
        The learner's name, such as "box".
    settings : mapping
        Its parameters, as JSON values.
    classes : ndarray or None
        The class labels, which are taken as known. None if the model is no classifier.
    schema : Schema
        How each column is read.
    rows : ndarray of shape (k, n)
        The kept rows in the sample's order. After loading, a cell that the decoder does not read is a gap.
    labels : ndarray or None
        Their targets, for a classifier as positions in `classes`. None if the decoder is not shown them.
    message : mapping
        Whatever else the decoder is told, as JSON values.
    theorem : str
        The name of the bound that the learner claims.

    References
    ----------
    N. Littlestone and M. Warmuth, Relating data compression and learnability, manuscript, 1986.

    Examples
    --------
    >>> from samplecomp.learners import BoxClassifier
    >>> BoxClassifier().fit([[0], [2], [3], [4], [9]], [0, 1, 1, 1, 0]).compressed_.rows.tolist()
    [[2.0], [4.0]]
    """

    learner: str
    settings: Mapping[str, Any]
    classes: Any
    schema: Schema
    rows: Array
    labels: Array | None
    message: Mapping[str, Any]
    theorem: str = "binomial_tail"

    @property
    def columns(self) -> tuple[str, ...] | None:
        """The names of the columns, or None if the sample had none."""
        return self.schema.names

    @property
    def column_names(self) -> tuple[str, ...]:
        """`columns`, or x1 to xn."""
        return self.columns or tuple(map(self.schema.name, range(self.schema.width)))
